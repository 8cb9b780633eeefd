//! Findings, as the caller gets them.

mod consequences;
mod log;
mod remedies;
mod source;

pub use log::{Cause, Check, Fault, Log, Reported};

use super::context::Context;
use super::{Rule, Vuid};
use crate::binary::ReadError;
use crate::diagnostic::Excerpt;

use std::fmt;

/// Why a module is invalid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// At least one, in the order in which they were found.
    pub findings: Vec<Finding>,
    /// Whether validation stopped at [`MAX_FINDINGS`](crate::limits::MAX_FINDINGS).
    pub is_truncated: bool,
}

/// One broken rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// Vulkan's identifier for it, when the target is Vulkan.
    pub vuid: Option<Vuid>,
    /// What was expected and what was found. It is printable.
    pub message: String,
    /// The instruction at fault; `None` if it is the header, or something that the module lacks.
    pub place: Option<Place>,
    /// Other instructions that bear on it.
    pub related: Vec<Related>,
    /// The flag, capability or target under which this would be valid.
    pub help: Option<String>,
}

/// An instruction, and one of its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The instruction, counting from 1.
    pub instruction: usize,
    /// Where it starts, in words.
    pub offset: usize,
    /// The word of the operand within it; 0 for the instruction as a whole.
    pub word: usize,
    /// The instruction with readable names and that operand marked. Its `line` is `instruction`.
    pub excerpt: Excerpt,
    /// The shader source that it was compiled from, if the module says.
    pub source: Option<SourceLine>,
}

/// A place that explains a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    /// What the place has to do with it, such as "declared here".
    pub note: String,
    /// The place.
    pub place: Place,
}

/// A line of shader source, from `OpLine` or debug information.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// The name of the file. It is printable.
    pub file: String,
    /// The line, counting from 1.
    pub line: u32,
    /// The column, counting from 1; 0 if it is not known.
    pub column: u32,
    /// The line itself, if the module holds the source.
    pub excerpt: Option<Excerpt>,
}

impl Finding {
    /// The instruction at fault, counting from 1.
    pub fn instruction(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.instruction)
    }
}

impl From<ReadError> for Report {
    /// The report for bytes that are not a module at all.
    fn from(error: ReadError) -> Report {
        let message = error.to_string();
        let finding =
            Finding { rule: Rule::Framing, vuid: None, message, place: None, related: Vec::new(), help: None };
        Report { findings: vec![finding], is_truncated: false }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.vuid.map_or(Ok(()), |vuid| write!(f, "[{vuid}] "))?;
        write!(f, "{} ({})", self.message, self.rule)?;
        self.place.as_ref().map_or(Ok(()), |place| write!(f, "\n  {}: {}", place.instruction, place.excerpt.text))?;
        for Related { note, place } in &self.related {
            write!(f, "\n  {}: {}  ; {note}", place.instruction, place.excerpt.text)?;
        }
        self.help.as_ref().map_or(Ok(()), |help| write!(f, "\n  help: {help}"))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.findings.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Report {}

/// Turns the log into findings: numbers the instructions, and adds their text, source and remedies.
#[cold]
pub(super) fn compose(cx: &Context) -> Report {
    let is_truncated = cx.log.borrow().is_full();
    let mut entries = cx.log.take().into_entries(cx);
    remedies::suggest(cx, &mut entries);
    let offsets: Vec<usize> = cx.module.instructions().map(|instruction| instruction.offset()).collect();
    let sources = source::Sources::new(cx);
    let place = |offset: usize, word: usize| {
        let instruction = offsets.binary_search(&offset).ok()? + 1;
        let excerpt =
            Excerpt { line: instruction, ..cx.names().excerpt(cx.module, cx.module.instruction_at(offset), word) };
        Some(Place { instruction, offset, word, excerpt, source: sources.line_at(offset) })
    };
    for Cause { rule, vuid } in entries.iter().map(|entry| entry.cause).filter(|cause| cause.vuid != 0) {
        debug_assert!(
            Vuid::from_number(vuid).is_some_and(|vuid| vuid.rules().any(|listed| listed == rule)),
            "{rule} does not list {vuid}"
        );
    }

    let findings = entries.into_iter().map(|entry| Finding {
        rule: entry.cause.rule,
        vuid: Vuid::from_number(entry.cause.vuid).filter(|_| cx.vulkan),
        message: entry.message,
        place: place(entry.offset, entry.word),
        related: (entry.related.into_iter())
            .filter_map(|(offset, word, note)| Some(Related { note, place: place(offset, word)? }))
            .collect(),
        help: entry.help,
    });
    Report { findings: findings.collect(), is_truncated }
}
