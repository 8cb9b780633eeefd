//! Writes results. A file is replaced whole or not at all.

use crate::failure::{Failure, Outcome};
use anstream::{AutoStream, ColorChoice, adapter::strip_str};
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Writes `bytes` to a file, or to standard output for `-`.
pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    let written = if is_stdout(path) { write_stdout(bytes) } else { replace(path, bytes) };
    written.map_err(|error| Failure::io("write", path, error))
}

/// As [`write`], but keeps a module's words off a terminal.
pub fn write_binary(path: &Path, bytes: &[u8]) -> Outcome {
    if is_stdout(path) && io::stdout().is_terminal() {
        return Err(Failure::usage("a binary module is not for a terminal; redirect it, or name a file with -o"));
    }
    write(path, bytes)
}

/// Writes to standard error in one piece, without its colours where they are not wanted.
pub fn message(text: &str) -> io::Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    match AutoStream::choice(&io::stderr()) {
        ColorChoice::Never => io::stderr().write_all(strip_str(text).to_string().as_bytes()),
        _ => anstream::stderr().write_all(text.as_bytes()),
    }
}

fn write_stdout(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        found => Some(found?),
    };
    // A device or a pipe must stay what it is.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }
    // A symbolic link stays too: the file behind it is replaced, or made.
    if let Ok(target) = fs::read_link(path) {
        return replace(&path.with_file_name(target), bytes);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |path: &Path| fs::OpenOptions::new().write(true).create_new(true).open(path);
    let mut temporary = tempfile::Builder::new().prefix(".spvx-").make_in(folder, create)?;
    temporary.as_file_mut().write_all(bytes)?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}
