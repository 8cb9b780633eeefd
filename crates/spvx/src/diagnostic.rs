//! What the messages of all tools share: places in text, safe printing, and suggestions.
//!
//! ```
//! use spvx::diagnostic::{nearest, printable};
//!
//! assert_eq!(nearest("Fragmnet", ["Vertex", "Fragment"]), Some("Fragment"));
//! assert_eq!(printable("a\x1b[2Jb"), "a\\u{1b}[2Jb");
//! ```

use std::borrow::Cow;
use std::ops::Range;

/// A line of text with a part marked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    /// The line, counting from 1.
    pub line: usize,
    /// The character at which the mark starts, counting from 1.
    pub column: usize,
    /// The line, [printable], and shortened around the mark if it is long.
    pub text: String,
    /// The marked bytes of `text`.
    pub mark: Range<usize>,
}

impl Excerpt {
    /// How much of a line is kept on each side of the mark, and of the mark itself.
    const REACH: usize = 160;

    /// The line of `source` on which the bytes `mark` start.
    pub fn new(source: &[u8], mark: Range<usize>) -> Excerpt {
        let start = mark.start.min(source.len());
        let line_start = memchr::memrchr(b'\n', &source[..start]).map_or(0, |newline| newline + 1);
        let line_end = memchr::memchr2(b'\n', b'\r', &source[start..]).map_or(source.len(), |end| start + end);
        let end = mark.end.clamp(start, line_end.min(start + Self::REACH));
        let part =
            |range: Range<usize>| printable(&String::from_utf8_lossy(&source[range]).replace('\t', " ")).into_owned();
        let (from, to) = (line_start.max(start.saturating_sub(Self::REACH)), line_end.min(end + Self::REACH));
        let before = format!("{}{}", if from > line_start { "..." } else { "" }, part(from..start));
        let marked = part(start..end);
        Excerpt {
            line: memchr::memchr_iter(b'\n', &source[..line_start]).count() + 1,
            column: source[line_start..start].iter().filter(|&&byte| byte & 0xC0 != 0x80).count() + 1,
            mark: before.len()..before.len() + marked.len(),
            text: before + &marked + &part(end..to) + if to < line_end { "..." } else { "" },
        }
    }
}

/// Whether a terminal would act on `c` or reorder text for it, instead of showing it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each [unprintable](is_unprintable) character as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_unprintable) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unprintable(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped.into()
}

/// The candidate that `misspelt` most likely stands for, if one is close.
pub fn nearest<'a>(misspelt: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lowercase = misspelt.to_ascii_lowercase();
    let reach = (misspelt.len() / 3).clamp(1, 4);
    // Each letter that one of two names lacks takes an edit, which rules most candidates out cheaply.
    let letters = |name: &str| name.bytes().fold(0u32, |set, byte| set | 1 << (byte % 32));
    let own = letters(misspelt);
    let is_alike = |other: u32| (own & !other).count_ones().max((other & !own).count_ones()) as usize <= reach;
    let close = candidates.into_iter().filter(|it| it.len().abs_diff(misspelt.len()) <= reach && is_alike(letters(it)));
    let scored = close.map(|candidate| (strsim::osa_distance(&lowercase, &candidate.to_ascii_lowercase()), candidate));
    scored.filter(|&(distance, _)| distance <= reach).min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// Joins `items` as in "a, b or c".
pub(crate) fn one_of<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} or {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}
