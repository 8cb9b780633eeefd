//! Records faults, and drops those that only follow from an earlier one.
//!
//! A fault is dropped only once another is in the log, so this can never turn invalid into valid.

use crate::binary::Instruction;
use crate::limits::MAX_FINDINGS;
use crate::spirv::{Id, Op};
use crate::validate::context::Context;
use crate::validate::rule::{Reach, Rule};
use hashbrown::HashSet;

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
}

#[derive(Default)]
pub struct Log {
    pub(super) entries: Vec<Entry>,
    /// Ids that are undefined or wrongly declared. Nothing that refers to one can be judged.
    spoiled: Option<HashSet<Id>>,
    /// Results whose stated type may be the fault.
    doubtful: Vec<Id>,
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

    /// Whether a rule with this reach has been broken.
    pub fn has_reach(&self, reach: Reach) -> bool {
        self.entries.iter().any(|entry| entry.cause.rule.reach() == reach)
    }

    pub fn has_spoiled(&self, id: Id) -> bool {
        self.spoiled.as_ref().is_some_and(|spoiled| spoiled.contains(&id))
    }

    fn follows_from_earlier(&mut self, cx: &Context, entry: &Entry) -> bool {
        let instruction = cx.module.instruction_at(entry.offset);
        let same_place = |other: &Entry| other.offset == entry.offset && entry.offset != 0;
        let repeats = |other: &Entry| match other.cause.rule.reach() {
            _ if other.cause == entry.cause && other.word == entry.word && other.message == entry.message => true,
            Reach::Shape | Reach::Place | Reach::Declaration => entry.cause.rule.reach() != Reach::Shape,
            Reach::Result => entry.cause.rule.reach() == Reach::Result,
            Reach::Local => false,
        };
        if self.entries.iter().any(|other| same_place(other) && repeats(other)) {
            return true;
        }
        if entry.cause.rule.reach() == Reach::Shape {
            return false;
        }
        if entry.word != 0
            && Some(entry.word) != instruction.result_word()
            && self.doubtful.contains(&instruction.id(entry.word))
        {
            return true;
        }
        let related = entry.related.iter().map(|&(offset, ..)| cx.module.instruction_at(offset));
        self.spoiled
            .as_ref()
            .is_some_and(|spoiled| related.chain([instruction]).any(|start| touches(cx, start, spoiled)))
    }

    fn note_consequences(&mut self, instruction: Instruction, rule: Rule) {
        match (rule.reach(), instruction.result_id()) {
            (Reach::Shape | Reach::Declaration, Some(id)) => _ = self.spoiled.get_or_insert_default().insert(id),
            (Reach::Result, Some(id)) if instruction.result_type().is_none() => {
                _ = self.spoiled.get_or_insert_default().insert(id)
            }
            (Reach::Result, Some(id)) if self.doubtful.len() < 4 * MAX_FINDINGS => self.doubtful.push(id),
            _ => {}
        }
    }
}

/// Whether `start` refers to a spoiled id, directly or through the types and constants that it uses.
fn touches(cx: &Context, start: Instruction, spoiled: &HashSet<Id>) -> bool {
    let mut pending = Vec::new();
    _ = cx.module.for_each_id(start, |_, id| pending.push(id));
    // The budget keeps a module with many consequences linear.
    let mut budget = pending.len() + 256;
    while let Some(id) = pending.pop().filter(|_| budget > 0) {
        if spoiled.contains(&id) {
            return true;
        }
        budget -= 1;
        let definition = cx.module.def(id);
        if cx.ty(id).exists() {
            let parts = definition.words().len().min(64);
            _ = cx
                .module
                .for_each_id(definition.with_words(&definition.words()[..parts]), |_, part| pending.push(part));
        } else if definition.op() == Op::Function {
            pending.push(definition.id(4));
        } else {
            pending.extend(definition.result_type());
        }
    }
    false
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
        let entry = Entry { cause, offset, word, message, related: Vec::new(), help: None };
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
        self.cx.log.borrow_mut().note_consequences(instruction, self.entry.cause.rule);
        Err(Reported(()))
    }

    /// Logs the fault. It is `Ok` only if its rule is allowed.
    #[cold]
    pub fn report(self) -> Check {
        let Fault { cx, entry, once_for, spoils } = self;
        let rule = entry.cause.rule;
        if rule.can_be_allowed() && cx.options.allowed.contains(&rule) {
            return Ok(());
        }
        let log = &mut *cx.log.borrow_mut();
        // One missing capability can break several rules.
        let key = once_for.map(|key| (if rule.is_about_capabilities() { Rule::Capability } else { rule }, key));
        let is_new = !log.is_full() && key.is_none_or(|key| !log.said.contains(&key));
        let is_independent = is_new && !log.follows_from_earlier(cx, &entry);
        log.note_consequences(cx.module.instruction_at(entry.offset), rule);
        if let Some(id) = spoils {
            log.spoiled.get_or_insert_default().insert(id);
        }
        if is_independent || log.is_empty() {
            log.said.extend(key);
            log.entries.push(entry);
        }
        Err(Reported(()))
    }
}
