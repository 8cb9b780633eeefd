//! Reads a module from a binary, a hex stream or assembly text.

use crate::failure::{Failure, Outcome};
use crate::huge_pages;
use spvx::binary::{ByteOrder, Module, ReadError};
use spvx::grammar::Grammar;
use spvx::limits::{MAX_MODULE_BYTES, MAX_TEXT_BYTES};
use spvx::target::Target;
use spvx::text::{self, AssembleError, AssembleOptions, SourceMap};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

// The `--grammar` flag. A doc comment here would replace the summary of each command that flattens it.
#[derive(clap::Args)]
pub struct GrammarArgs {
    /// Add a newer core grammar or an extended set, in Khronos's JSON format; may be repeated.
    /// A set is imported as NAME, or else as its file is named: extinst.NAME.grammar.json
    #[arg(long = "grammar", value_name = "[NAME=]FILE.json")]
    grammars: Vec<PathBuf>,
}

impl GrammarArgs {
    /// The built-in grammar with the files added. It lasts as long as the program.
    pub fn load(&self) -> Outcome<&'static Grammar> {
        self.grammars.iter().try_fold(Grammar::builtin(), |grammar, argument| {
            let named = argument.to_str().and_then(|text| text.split_once('=')).filter(|_| !argument.exists());
            let path = named.map_or(&**argument, |(_, path)| Path::new(path));
            let bytes = read(path)?;
            let json = text::decode_text(&bytes);
            let json = String::from_utf8_lossy(&json);
            let extended = match named {
                Some((import, _)) => grammar.with_set(import, &json),
                None => grammar.with_file(&path.file_name().unwrap_or_default().to_string_lossy(), &json),
            };
            let extended = extended.map_err(|error| Failure::input(path, format!("not a usable grammar: {error}")))?;
            Ok(&*Box::leak(Box::new(extended)))
        })
    }
}

/// The contents of a file, or of standard input for `-`.
pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    read_bytes(path).map_err(|error| Failure::io("read", path, error))
}

pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    if path == Path::new("-") {
        return read_within_limit(io::stdin().lock(), 0);
    }
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    huge_pages::expect(size);
    read_within_limit(file, size)
}

/// `size` is what the input is known to hold at least.
fn read_within_limit(mut input: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut limit = MAX_TEXT_BYTES as u64;
    if size > MAX_MODULE_BYTES as u64 {
        input.by_ref().take(4).read_to_end(&mut bytes)?;
        limit = if ByteOrder::of(&bytes).is_some() { MAX_MODULE_BYTES as u64 } else { limit };
    }
    if size <= limit {
        bytes.try_reserve_exact(size as usize)?;
        input.take(limit + 1).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len() as u64) > limit {
        return Err(io::Error::other(format!("it is larger than the limit of {limit} bytes")));
    }
    Ok(bytes)
}

/// A module, and its text if it came as assembly.
pub struct Loaded<'a> {
    pub module: Module<'a>,
    pub source: Option<SourceMap>,
}

pub enum LoadError {
    Binary(ReadError),
    Text(AssembleError),
}

impl LoadError {
    pub fn into_failure(self, path: &Path) -> Failure {
        match self {
            LoadError::Binary(error) => Failure::input(path, error),
            LoadError::Text(error) => Failure::syntax(path, &error),
        }
    }
}

/// The module in `bytes`, which were read from `path`.
pub fn module<'a>(path: &Path, bytes: &'a [u8]) -> Outcome<Module<'a>> {
    module_with(path, bytes, Grammar::builtin())
}

/// As [`module`], with another grammar.
pub fn module_with<'a>(path: &Path, bytes: &'a [u8], grammar: &'a Grammar) -> Outcome<Module<'a>> {
    load(bytes, None, grammar).map(|loaded| loaded.module).map_err(|error| error.into_failure(path))
}

/// Assembly text that states no version gets the newest that `target` takes.
pub fn load<'a>(bytes: &'a [u8], target: Option<Target>, grammar: &'a Grammar) -> Result<Loaded<'a>, LoadError> {
    let text = if ByteOrder::of(bytes).is_some() { bytes.into() } else { text::decode_text(bytes) };
    let module = if text::is_hex_stream(&text) {
        let bytes = text::parse_hex_stream(&text).map_err(LoadError::Text)?;
        Module::from_bytes(&bytes).and_then(|module| Module::from_words_with(module.into_words().into(), grammar))
    } else if text::is_assembly(&text) {
        let target = target.filter(|_| text::stated_version(&text).is_none());
        let options = AssembleOptions { target, ..AssembleOptions::default() };
        let (module, source) = text::assemble_with_map(&text, &options, grammar).map_err(LoadError::Text)?;
        return Ok(Loaded { module, source: Some(source) });
    } else {
        Module::from_bytes_with(bytes, grammar).map_err(|error| match error {
            // A foreign text is easier to recognize once it is decoded.
            ReadError::NotSpirv { start, .. } => {
                ReadError::NotSpirv { start, looks_like: spvx::binary::Foreign::guess(&text) }
            }
            error => error,
        })
    };
    Ok(Loaded { module: module.map_err(LoadError::Binary)?, source: None })
}
