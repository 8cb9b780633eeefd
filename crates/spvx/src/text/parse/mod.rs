//! The assembler.

mod error;
mod instructions;
mod lexer;
mod messages;
mod names;
mod operands;
mod plain;
mod preamble;
mod symbols;
mod token;
mod values;

pub use error::{AssembleError, SyntaxError};
pub use preamble::{is_assembly, stated_version};

use crate::binary::{ByteOrder, HEADER_WORDS, Header, Module};
use crate::diagnostic::Excerpt;
use crate::grammar::Grammar;
use crate::limits::MAX_TEXT_BYTES;
use crate::target::Target;
use instructions::Assembler;
use lexer::Lexer;
use preamble::Preamble;
use std::borrow::Cow;
use symbols::Symbols;
use token::Source;

/// The flags of `spvx as`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AssembleOptions {
    /// Gives the version. Without it, that is the one in a leading `; Version: 1.x` comment, or else 1.6.
    pub target: Option<Target>,
    /// Keep the numbers of ids such as `%7`. Other names fill the gaps.
    pub preserve_numeric_ids: bool,
}

/// Assembles `text`, which is UTF-8 or starts with a byte order mark. The module need not be valid.
pub fn assemble(text: impl AsRef<[u8]>, options: &AssembleOptions) -> Result<Module<'static>, AssembleError> {
    assemble_with(text.as_ref(), options, Grammar::builtin())
}

/// As [`assemble`], with another grammar.
pub fn assemble_with<'g>(
    text: &[u8],
    options: &AssembleOptions,
    grammar: &'g Grammar,
) -> Result<Module<'g>, AssembleError> {
    let text = decode_text(text);
    frame(&text, run(&text, options, grammar, None)?, grammar)
}

/// The words of `text`, and the byte order in which to store them. Unlike [`assemble`], this lets `!`
/// immediates make words that do not divide into instructions.
pub fn assemble_to_words(
    text: &[u8],
    options: &AssembleOptions,
    grammar: &Grammar,
) -> Result<(Vec<u32>, ByteOrder), AssembleError> {
    run(&decode_text(text), options, grammar, None)
}

/// As [`assemble_with`], and tells where in the text each instruction came from.
pub fn assemble_with_map<'g>(
    text: &[u8],
    options: &AssembleOptions,
    grammar: &'g Grammar,
) -> Result<(Module<'g>, SourceMap), AssembleError> {
    let mut map = SourceMap { text: decode_text(text).into_owned(), starts: Vec::new() };
    Ok((frame(&map.text, run(&map.text, options, grammar, Some(&mut map.starts))?, grammar)?, map))
}

/// `text` without its byte order mark, and in UTF-8 if that mark said UTF-16.
pub fn decode_text(text: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(text) {
        Some((encoding, mark)) if encoding == encoding_rs::UTF_8 => text[mark..].into(),
        Some((encoding, _)) => encoding.decode(text).0.into_owned().into_bytes().into(),
        None => text.into(),
    }
}

/// The text of a module, and the place of each instruction in it.
#[derive(Clone, Debug)]
pub struct SourceMap {
    text: Vec<u8>,
    /// The word offset of each instruction, and the byte at which its text starts.
    starts: Vec<(u32, u32)>,
}

impl SourceMap {
    /// For each id that the text defines, its name in the disassembler's listing and its name in the text.
    pub fn names(&self, module: &Module) -> Vec<(String, String)> {
        let listed = super::Names::new(module);
        let pair = |&(offset, start): &(u32, u32)| {
            let (id, lexer) =
                (module.instruction_at(offset as usize).result_id()?, Lexer::starting_at(&self.text, start as usize));
            let written = lexer.token().strip_prefix(b"%")?;
            Some((listed.get(id).into_owned(), String::from_utf8_lossy(written).into_owned()))
        };
        self.starts.iter().filter_map(pair).collect()
    }
    /// The line of the instruction at word `offset`, with its first token marked, or the token for `word`
    /// where each word before it is one token.
    pub fn excerpt(&self, module: &Module, offset: usize, word: usize) -> Option<Excerpt> {
        let index = self.starts.partition_point(|&(start, _)| start as usize <= offset).checked_sub(1)?;
        let instruction = module.instruction_at(offset);
        let mut lexer = Lexer::starting_at(&self.text, self.starts[index].1 as usize);
        let mut words: Vec<usize> = module.operands(instruction).flatten().map(|operand| operand.word).collect();
        words.insert(0, 0);
        if let Some(result) = instruction.result_word().filter(|_| lexer.first_byte() == b'%') {
            words.retain(|&other| other != result);
            words.splice(..0, [result, usize::MAX]);
        }
        let position = |word| words.iter().position(|&other| other == word);
        (0..position(word).or(position(0))?).for_each(|_| lexer.advance());
        Some(Excerpt::new(&self.text, lexer.place()))
    }
}

fn frame<'g>(
    text: &[u8],
    (words, order): (Vec<u32>, ByteOrder),
    grammar: &'g Grammar,
) -> Result<Module<'g>, AssembleError> {
    let module = Module::from_words_with(words.into(), grammar);
    Ok(module.map_err(|error| SyntaxError::new(text, 0..0, error.to_string()))?.with_byte_order(order))
}

fn run(
    text: &[u8],
    options: &AssembleOptions,
    grammar: &Grammar,
    starts: Option<&mut Vec<(u32, u32)>>,
) -> Result<(Vec<u32>, ByteOrder), AssembleError> {
    if text.len() > MAX_TEXT_BYTES {
        let message = format!("the text has {} bytes; the limit is {MAX_TEXT_BYTES}", text.len());
        return Err(SyntaxError::new(&[], 0..0, message).into());
    }
    // Text that came from C may still have its terminator.
    let text = text.strip_suffix(b"\0").filter(|text| !text.contains(&0)).unwrap_or(text);
    let source = &Source::new(text);
    let preamble = Preamble::read(text)?;
    let symbols = match preamble.stamp {
        Some(stamp) => Symbols::exact(source, stamp.header.bound)?,
        None if options.preserve_numeric_ids => Symbols::preserving(source),
        None => Symbols::renumbering(source),
    };
    let stamped = preamble.stamp.map(|stamp| stamp.header);
    let version = options.target.map(Target::spirv_version).or(stamped.map(|header| header.version));
    let version = version.or(preamble.version).unwrap_or(Target::default().spirv_version());
    let (mut words, bound) = Assembler::new(source, grammar, symbols, version, &preamble, starts).run()?;
    let header = stamped.map_or(Header { version, generator: 0, bound, schema: 0 }, |header| Header {
        version,
        bound,
        ..header
    });
    words[..HEADER_WORDS].copy_from_slice(&header.to_words());
    Ok((words, preamble.stamp.map_or(ByteOrder::NATIVE, |stamp| stamp.byte_order)))
}
