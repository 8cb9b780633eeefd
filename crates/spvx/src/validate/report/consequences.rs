//! Tells a fault of its own from one that only follows from another.

use super::log::Entry;
use crate::binary::{Annotation, Instruction, Section};
use crate::limits::MAX_FINDINGS;
use crate::spirv::{Id, Op};
use crate::validate::context::Context;
use crate::validate::rule::{Reach, Rule};
use hashbrown::HashSet;

/// What the faults so far leave in doubt.
#[derive(Default)]
pub struct Doubts {
    /// Ids that are undefined or wrongly declared. Nothing that refers to one can be judged.
    spoiled: Option<HashSet<Id>>,
    /// Results whose stated type may be the fault.
    doubtful: Vec<Id>,
}

impl Doubts {
    pub fn has_spoiled(&self, id: Id) -> bool {
        self.spoiled.as_ref().is_some_and(|spoiled| spoiled.contains(&id))
    }

    pub fn spoil(&mut self, id: Id) {
        self.spoiled.get_or_insert_default().insert(id);
    }

    /// Notes that `instruction` breaks `rule`. True if that spoils its result.
    pub fn note(&mut self, instruction: Instruction, rule: Rule) -> bool {
        let Some(id) = instruction.result_id() else { return false };
        let is_declaration =
            instruction.result_type().is_none() || instruction.op() == Op::Function || instruction.op().is_variable();
        match rule.reach() {
            Reach::Result if !is_declaration => {
                self.doubtful.extend((self.doubtful.len() < 4 * MAX_FINDINGS).then_some(id));
                false
            }
            Reach::Shape | Reach::Declaration | Reach::Result => {
                self.spoil(id);
                true
            }
            Reach::Place | Reach::Local => false,
        }
    }

    /// Whether `entry` is about something that is spoiled, or has a type that is in doubt.
    pub fn explain(&self, cx: &Context, entry: &Entry) -> bool {
        let (instruction, rule) = (cx.module.instruction_at(entry.offset), entry.cause.rule);
        if rule.reach() == Reach::Shape {
            // A literal's width comes from a type.
            return rule == Rule::WordCount && instruction.result_type().is_some_and(|ty| self.has_spoiled(ty));
        }
        let is_doubtful =
            |word| Some(word) != instruction.result_word() && self.doubtful.contains(&instruction.id(word));
        // A result type or a literal index is judged by the operands.
        let is_derived = rule == Rule::ResultType || rule == Rule::CompositeIndex || rule == Rule::ChainIndex;
        let mut has_doubtful = false;
        _ = cx.module.for_each_id(instruction, |word, _| {
            has_doubtful |= (word == entry.word || is_derived) && is_doubtful(word)
        });
        has_doubtful || self.touches_spoiled(cx, entry)
    }

    pub fn touches_spoiled(&self, cx: &Context, entry: &Entry) -> bool {
        let offsets = entry.related.iter().map(|&(offset, ..)| offset).chain([entry.offset]);
        let touches =
            |spoiled| offsets.map(|offset| cx.module.instruction_at(offset)).any(|start| touches(cx, start, spoiled));
        self.spoiled.as_ref().is_some_and(touches)
    }
}

/// Whether `start` defines or refers to a spoiled id, directly or through the types that it uses.
fn touches(cx: &Context, start: Instruction, spoiled: &HashSet<Id>) -> bool {
    let mut pending = Vec::from_iter(start.result_id());
    // An entry point lists its variables, but does not depend on them.
    let words = if start.op() == Op::EntryPoint { 3 } else { usize::MAX };
    _ = cx.module.for_each_id(start, |word, id| pending.extend((word < words).then_some(id)));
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

/// How a new fault stands to an earlier one.
#[derive(PartialEq)]
pub enum Relation {
    Independent,
    Follows,
    /// It is the better account of the same fault.
    Supersedes,
}

pub fn relate(cx: &Context, earlier: &Entry, new: &Entry) -> Relation {
    if earlier.offset == new.offset && new.offset != 0 {
        relate_in_place(cx, earlier, new)
    } else if leads_to(cx, earlier, new) {
        Relation::Follows
    } else {
        Relation::Independent
    }
}

/// An instruction has one finding, unless it declares something that several rules of the whole module judge.
fn relate_in_place(cx: &Context, earlier: &Entry, new: &Entry) -> Relation {
    let (old_rule, rule, op) = (earlier.cause.rule, new.cause.rule, cx.module.instruction_at(new.offset).op());
    let has_vuid = |entry: &Entry| cx.vulkan && entry.cause.vuid != 0;
    let is_declaration = op.is_variable() || matches!(op, Op::EntryPoint | Op::TypeStruct | Op::Function);
    let are_local = old_rule.reach() == Reach::Local && rule.reach() == Reach::Local;
    let is_gate = matches!(old_rule, Rule::Capability | Rule::Version | Rule::Extension);
    let is_about_an_operand = matches!(old_rule, Rule::LogicalPointer | Rule::SmallTypeUse);
    match () {
        _ if earlier.cause == new.cause && earlier.message == new.message => Relation::Follows,
        _ if is_declaration && are_local && !is_gate => Relation::Independent,
        _ if has_vuid(new) && has_vuid(earlier) && are_local => Relation::Independent,
        _ if has_vuid(earlier) => Relation::Follows,
        _ if has_vuid(new) && old_rule.reach() == Reach::Local => Relation::Supersedes,
        _ if (is_about_an_operand && rule.reach() != Reach::Local)
            || ((is_gate || old_rule == Rule::IdKind) && rule == Rule::WordCount) =>
        {
            Relation::Supersedes
        }
        _ => Relation::Follows,
    }
}

fn leads_to(cx: &Context, earlier: &Entry, new: &Entry) -> bool {
    use Rule as R;
    let (first, second) = (cx.module.instruction_at(earlier.offset), cx.module.instruction_at(new.offset));
    let is_related = |entry: &Entry, other: &Entry| entry.related.iter().any(|&(offset, ..)| offset == other.offset);
    match (earlier.cause.rule, new.cause.rule) {
        // Outside a function this is zero, and so the fault may be anywhere.
        (
            R::FunctionLayout | R::SectionOrder | R::MergePlacement,
            R::FunctionLayout | R::Linkage | R::VariablePlacement | R::PhiPlacement,
        ) => earlier.offset >= cx.function.get() || new.offset == 0,
        (R::SectionOrder, R::MissingInstruction) => first.op() == Op::MemoryModel,
        // A label is gone.
        (R::IdUndefined, R::FunctionLayout)
            if first.op().is_terminator() || matches!(first.op(), Op::LoopMerge | Op::SelectionMerge) =>
        {
            earlier.offset >= cx.function.get()
        }
        (R::IdUndefined | R::IdKind, R::FunctionLayout) if cx.function.get() == 0 => {
            first.op() == Op::EntryPoint || first.op() == Op::Name
        }
        (R::Capability, R::FunctionLayout) => first.end() == new.offset,
        (R::TypeCapability, R::SmallTypeUse) => true,
        (R::TypeCapability, R::WordCount | R::LiteralExtension) => second.result_type() == first.result_id(),
        (R::ModeTarget | R::GraphLayout, R::MissingInstruction) => true,
        // What went to the wrong place is then missing from the right one.
        (_, R::ModeMissing) if matches!(first.op(), Op::ExecutionMode | Op::ExecutionModeId) => {
            !cx.vulkan || new.cause.vuid == 0
        }
        (
            R::DecorationTarget | R::MemberIndex | R::OperandKind,
            R::LayoutMissing | R::DescriptorBinding | R::LocationMissing | R::BlockMissing,
        ) => Annotation::read(first).is_some_and(|annotation| new.message.contains(&annotation.decoration.to_string())),
        (R::OperandKind, R::ModeTarget) => first.op() == Op::EntryPoint,
        (R::Capability, R::ModeStage | R::Stage | R::BuiltInStage) => {
            first.op() == Op::EntryPoint && is_related(new, earlier)
        }
        // A type that the module cannot have is most likely not the type that was meant.
        (R::Capability | R::Extension | R::StorageClassEnvironment, rule)
            if cx.ty(first.id(1)).exists() && first.result_word() == Some(1) =>
        {
            rule.reach() == Reach::Result && (is_related(new, earlier) || second.result_type() == first.result_id())
        }
        // The target of a faulty name or decoration is judged once.
        (old_rule, rule) if Section::is_annotation(first.op()) || first.op() == Op::MemberName => {
            let is_annotation = Section::is_annotation(second.op()) || second.op() == Op::MemberName;
            is_related(new, earlier)
                || (is_annotation && old_rule == rule && rule == R::OperandKind && first.id(1) == second.id(1))
        }
        _ => false,
    }
}
