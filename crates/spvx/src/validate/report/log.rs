//! Records faults, and drops those that only follow from an earlier one.
//!
//! A fault is dropped only once another is in the log, so this can never turn invalid into valid.

use super::consequences::{Doubts, Relation, relate};
use crate::binary::Instruction;
use crate::limits::MAX_FINDINGS;
use crate::spirv::Id;
use crate::validate::context::Context;
use crate::validate::rule::{Reach, Rule};

/// Proof that the log holds a fault. Only this file can make one.
pub struct Reported(());

pub type Check = Result<(), Reported>;

/// A rule, and the number of its VUID or zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cause {
    pub rule: Rule,
    pub vuid: u16,
}

impl From<Rule> for Cause {
    fn from(rule: Rule) -> Cause {
        rule.vuid(0)
    }
}

impl Rule {
    pub(in crate::validate) const fn vuid(self, vuid: u16) -> Cause {
        Cause { rule: self, vuid }
    }
}

pub struct Entry {
    pub cause: Cause,
    pub offset: usize,
    pub word: usize,
    pub message: String,
    pub related: Vec<(usize, usize, String)>,
    pub help: Option<String>,
    /// Whether it spoils an id, and so may be what other faults follow from.
    spoils: bool,
}

#[derive(Default)]
pub struct Log {
    pub(super) entries: Vec<Entry>,
    doubts: Doubts,

    has_bad_shape: bool,
    /// Causes that are reported once, however often they show.
    said: Vec<(Rule, u32)>,
}

impl Log {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() >= MAX_FINDINGS
    }

    /// Whether an instruction cannot be read, or names what does not exist.
    pub fn has_bad_shape(&self) -> bool {
        self.has_bad_shape
    }

    pub fn has_spoiled(&self, id: Id) -> bool {
        self.doubts.has_spoiled(id)
    }

    /// The faults, without those that have turned out to follow from a later one.
    pub(super) fn into_entries(self, cx: &Context) -> Vec<Entry> {
        let Log { mut entries, doubts, .. } = self;
        if entries.iter().any(|entry| entry.spoils) {
            let is_cause = |entry: &Entry| entry.spoils || entry.cause.rule.reach() == Reach::Shape;
            let is_ahead = |entry: &Entry| entry.related.iter().any(|&(offset, ..)| offset > entry.offset);
            entries.retain(|entry| is_cause(entry) || !is_ahead(entry) || !doubts.touches_spoiled(cx, entry));
        }
        entries
    }

    /// True if `entry` is a fault of its own. Those that it supersedes are removed.
    fn admit(&mut self, cx: &Context, entry: &Entry) -> bool {
        if self.entries.iter().any(|earlier| relate(cx, earlier, entry) == Relation::Follows)
            || self.doubts.explain(cx, entry)
        {
            return false;
        }
        self.entries.retain(|earlier| relate(cx, earlier, entry) != Relation::Supersedes);
        true
    }
}

/// A fault that is being described.
#[must_use]
pub struct Fault<'a> {
    cx: &'a Context<'a>,
    entry: Entry,
    once_for: Option<u32>,
    spoils: Option<Id>,
}

impl<'a> Fault<'a> {
    pub fn new(cx: &'a Context<'a>, offset: usize, word: usize, cause: Cause, message: String) -> Self {
        let entry = Entry { cause, offset, word, message, related: Vec::new(), help: None, spoils: false };
        Fault { cx, entry, once_for: None, spoils: None }
    }

    /// Points to another instruction, with its result marked.
    #[cold]
    pub fn see(self, other: Instruction, note: impl Into<String>) -> Self {
        self.see_word(other, other.result_word().unwrap_or(0), note)
    }

    #[cold]
    pub fn see_word(mut self, other: Instruction, word: usize, note: impl Into<String>) -> Self {
        if other.word_count() != 0 && other.offset() != self.entry.offset {
            self.entry.related.push((other.offset(), word, note.into()));
        }
        self
    }

    #[cold]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.entry.help = Some(help.into());
        self
    }

    /// Reports only the first fault of this rule with this key, such as the missing capability.
    #[cold]
    pub fn once_for(self, key: u32) -> Self {
        Fault { once_for: Some(key), ..self }
    }

    /// As [`Fault::once_for`], with a name as the key.
    #[cold]
    pub fn once_for_name(self, name: &str) -> Self {
        self.once_for(name.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(31) ^ u32::from(byte)))
    }

    /// Nothing that refers to `id` can be judged after this.
    #[cold]
    pub fn spoils(self, id: Id) -> Self {
        Fault { spoils: Some(id), ..self }
    }

    /// Logs the fault only if it would be the first, since it follows from another.
    #[cold]
    pub fn report_as_consequence(self) -> Check {
        if self.cx.log.borrow().is_empty() {
            return self.report();
        }
        let instruction = self.cx.module.instruction_at(self.entry.offset);
        self.cx.log.borrow_mut().doubts.note(instruction, self.entry.cause.rule);
        Err(Reported(()))
    }

    /// Logs the fault. It is `Ok` only if its rule is allowed.
    #[cold]
    pub fn report(self) -> Check {
        let Fault { cx, mut entry, once_for, spoils } = self;
        let rule = entry.cause.rule;
        if rule.can_be_allowed() && cx.options.allowed.contains(&rule) {
            return Ok(());
        }
        let log = &mut *cx.log.borrow_mut();
        // One missing capability can break several rules.
        let key = once_for.map(|key| (if rule.is_about_capabilities() { Rule::Capability } else { rule }, key));
        let is_new = !log.is_full() && key.is_none_or(|key| !log.said.contains(&key));
        let is_independent = is_new && log.admit(cx, &entry);
        entry.spoils = log.doubts.note(cx.module.instruction_at(entry.offset), rule) || spoils.is_some();
        spoils.into_iter().for_each(|id| log.doubts.spoil(id));
        log.has_bad_shape |= rule.reach() == Reach::Shape;
        if is_independent || log.is_empty() {
            log.said.extend(key);
            log.entries.push(entry);
        }
        Err(Reported(()))
    }
}
