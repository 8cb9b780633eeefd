//! The comments by which `dis --exact` text keeps the header and the ids. `docs/text.md` gives the format.

use super::literal::parse_unsigned;
use crate::binary::{ByteOrder, Header};
use crate::spirv::{Id, Version};
use std::ops::Range;

const STAMP: &str = "spvx-exact";
const FORMAT: &str = "1";

/// The line that opens the table of ids, which ends the text.
pub const TABLE_HEADING: &str = "; spvx-exact-ids";

/// What the stamp among the leading comments records.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub header: Header,
    pub byte_order: ByteOrder,
}

impl Stamp {
    pub fn line(self) -> String {
        let Header { version: Version(version), generator, bound, schema } = self.header;
        let order = if self.byte_order == ByteOrder::Big { "big" } else { "little" };
        format!(
            "; {STAMP} {FORMAT} version={version:#010x} generator={generator:#010x} bound={bound} schema={schema} endian={order}\n"
        )
    }

    /// Reads a comment line; `None` if it is not a stamp.
    pub fn parse(line: &[u8]) -> Option<Result<Stamp, &'static str>> {
        let rest = line.trim_ascii_start().strip_prefix(b";")?.trim_ascii_start().strip_prefix(STAMP.as_bytes())?;
        rest.first().is_none_or(u8::is_ascii_whitespace).then_some(())?;
        let mut fields = words(rest);
        if fields.next() != Some(FORMAT.as_bytes()) {
            return Some(Err("this exact text is in a format from a later spvx"));
        }
        let mut value = |key: &str| fields.next()?.strip_prefix(key.as_bytes())?.strip_prefix(b"=");
        let mut read = || {
            let mut number = |key| parse_unsigned(value(key)?).ok();
            let (version, generator) = (Version(number("version")?), number("generator")?);
            let header = Header { version, generator, bound: number("bound")?, schema: number("schema")? };
            match value("endian")? {
                b"little" => Some(Stamp { header, byte_order: ByteOrder::Little }),
                b"big" => Some(Stamp { header, byte_order: ByteOrder::Big }),
                _ => None,
            }
        };
        Some(read().ok_or("expected `version=N generator=N bound=N schema=N endian=little|big`"))
    }
}

/// A name and its id, or the place of a damaged row.
pub type Row<'t> = Result<(&'t [u8], Id), Range<usize>>;

/// The rows of the table; `None` without one.
pub fn table(text: &[u8]) -> Option<impl Iterator<Item = Row<'_>>> {
    // A string of the module may hold the heading too, but the real one comes last.
    let mut start = memchr::memmem::rfind(text, TABLE_HEADING.as_bytes())?;
    let lines = text[start..].split(|&byte| byte == b'\n').map(move |line| {
        let place = start..start + line.len();
        start = place.end + 1;
        (place, line.trim_ascii())
    });
    Some(lines.skip(1).filter_map(|(place, line)| {
        let mut fields = words(line.strip_prefix(b";")?);
        let name = fields.next()?.strip_prefix(b"%")?;
        let id = fields.next().filter(|&word| word == b"=").and_then(|_| parse_unsigned(fields.next()?).ok());
        Some(id.filter(|&id| id != 0 && id != u32::MAX).map(|id| (name, Id(id))).ok_or(place))
    }))
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
