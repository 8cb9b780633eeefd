//! What the comments before the first instruction say, and whether the text is assembly at all.

use super::SyntaxError;
use super::lexer::Lexer;
use crate::binary::{ByteOrder, Foreign};
use crate::spirv::Version;
use crate::text::exact::Stamp;

#[derive(Default)]
pub struct Preamble {
    pub version: Option<Version>,
    pub stamp: Option<Stamp>,
    /// Where the first token starts.
    pub end: usize,
}

impl Preamble {
    pub fn read(text: &[u8]) -> Result<Preamble, SyntaxError> {
        let lexer = Lexer::starting_at(text, 0);
        if !(lexer.is_at_boundary() || lexer.first_byte() == b'!') || text.get(1) == Some(&0) {
            refuse_other_formats(text)?;
        }
        if has_endless_comment(text) {
            return Err(SyntaxError::new(
                &[],
                0..0,
                "the lines end in a lone carriage return, so a comment never ends; save the text with LF or CRLF",
            ));
        }
        let mut preamble = Preamble { end: lexer.place().start, ..Preamble::default() };
        let (mut start, comments) = (0, &text[..preamble.end]);
        for end in memchr::memchr_iter(b'\n', comments).chain([comments.len()]) {
            let line = &comments[start..end];
            let comment = line.trim_ascii_start();
            if let Some(stamp) = Stamp::parse(comment) {
                preamble.stamp =
                    Some(stamp.map_err(|message| SyntaxError::new(text, start..start + line.len(), message))?);
            }
            preamble.version = preamble.version.or_else(|| version_in(comment));
            start += line.len() + 1;
        }
        Ok(preamble)
    }
}

/// Whether [decoded](super::decode_text) text starts as assembly does: with a comment or an instruction.
pub fn is_assembly(text: &[u8]) -> bool {
    matches!(text.trim_ascii_start(), [b';' | b'%' | b'!', ..] | [b'O', b'p', ..])
}

/// The version that the leading comments of [decoded](super::decode_text) text state.
pub fn stated_version(text: &[u8]) -> Option<Version> {
    let preamble = Preamble::read(text).ok()?;
    preamble.stamp.map(|stamp| stamp.header.version).or(preamble.version)
}

/// Whether a comment swallows lines that end in a lone carriage return.
fn has_endless_comment(text: &[u8]) -> bool {
    if memchr::memchr(b'\n', text).is_some() || !text.contains(&b'\r') {
        return false;
    }
    let (mut lexer, mut end) = (Lexer::starting_at(text, 0), 0);
    while !lexer.is_at_end() {
        end = lexer.place().end;
        lexer.advance();
    }
    text[end..].trim_ascii().contains(&b'\r')
}

fn version_in(comment: &[u8]) -> Option<Version> {
    let stated = comment.strip_prefix(b";")?.trim_ascii_start().strip_prefix(b"Version:")?.trim_ascii_start();
    let [b'1', b'.', minor @ b'0'..=b'9', rest @ ..] = stated else { return None };
    Some(Version::new(1, minor - b'0'))
        .filter(|version| version.is_known() && !rest.first().is_some_and(u8::is_ascii_digit))
}

#[cold]
fn refuse_other_formats(text: &[u8]) -> Result<(), SyntaxError> {
    let cause = match (Foreign::guess(text), text) {
        _ if ByteOrder::of(text).is_some() => "it is already a binary module".to_owned(),
        (Some(foreign), _) => foreign.to_string(),
        (None, [0, 1..=127, 0, 1..=127, ..] | [1..=127, 0, 1..=127, 0, ..]) => {
            "it looks like UTF-16 without a byte order mark".to_owned()
        }
        (None, _) if text.contains(&0) => "it is binary data".to_owned(),
        (None, _) => return Ok(()),
    };
    Err(SyntaxError::new(&[], 0..0, format!("this is not SPIR-V assembly: {cause}")))
}
