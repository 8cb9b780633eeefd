//! Moves descriptors to other sets and bindings.

use super::groups::ungrouped;
use super::{Result, TransformError};
use crate::analysis::Analysis;
use crate::binary::{Instruction, InstructionBuf, Module, Section, Value};
use crate::edit::Editor;
use crate::grammar::{ExtSet, Import};
use crate::spirv::{Decoration, Id, Op};
use hashbrown::HashMap;
use std::fmt;

/// The place of a descriptor. It is written `SET:BINDING`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.set, self.binding)
    }
}

/// Moves what is in the first slot of each pair to the second, all at once, so that two can swap places.
///
/// Variables that share a slot move together. A variable without a set, as in OpenGL, is in set 0.
/// The reflection of clspv follows.
pub fn rebind<'a>(module: &Module<'a>, moves: &[(Slot, Slot)]) -> Result<Module<'a>> {
    let module = &*ungrouped(module, |analysis, target| analysis.decorations.has(target, Decoration::Binding))?;
    let analysis = Analysis::new(module);
    let decorations = &analysis.decorations;
    let slot_of = |id| {
        Some(Slot {
            set: decorations.value(id, Decoration::DescriptorSet).unwrap_or(0),
            binding: decorations.value(id, Decoration::Binding)?,
        })
    };
    let variables: Vec<_> =
        module.variables().filter_map(|variable| Some((variable.id(2), slot_of(variable.id(2))?))).collect();
    let reflected: Vec<_> =
        clspv_reflection(module).filter_map(|instruction| reflected_slot(&analysis, instruction)).collect();

    let mut present: Vec<_> = variables.iter().map(|row| row.1).chain(reflected.iter().map(|row| row.2)).collect();
    present.sort_unstable();
    present.dedup();
    let mut targets = HashMap::new();
    for &(from, to) in moves {
        if present.binary_search(&from).is_err() {
            return Err(TransformError::NoDescriptor { slot: from, present });
        } else if targets.insert(from, to).is_some_and(|other| other != to) {
            return Err(TransformError::ChangedTwice { what: format!("the descriptor at {from}") });
        }
    }
    let target = |slot: Slot| targets.get(&slot).copied().unwrap_or(slot);
    let mut sources = HashMap::new();
    for &from in &present {
        if let Some(other) = sources.insert(target(from), from) {
            let describe = |slot| describe(module, slot, variables.iter().find(|row| row.1 == slot).map(|row| row.0));
            return Err(TransformError::BindingClash {
                slot: target(from),
                first: describe(other),
                second: describe(from),
            });
        }
    }

    let mut editor = Editor::new(module);
    for &(variable, from) in &variables {
        let to = target(from);
        for (decoration, value) in [(Decoration::DescriptorSet, to.set), (Decoration::Binding, to.binding)] {
            let new = InstructionBuf::new(Op::Decorate).id(variable).word(decoration).word(value);
            let stated =
                decorations.own(variable).iter().filter(|applied| applied.decoration == decoration && to != from);
            stated.for_each(|applied| editor.replace(module.instruction_at(applied.offset()), &new));
            if value != 0 && !decorations.has(variable, decoration) {
                editor.append(Section::Annotations, &new);
            }
        }
    }
    for (instruction, word, from) in reflected.into_iter().filter(|row| target(row.2) != row.2) {
        let mut moved = InstructionBuf::from(instruction);
        for (word, value) in [(word, target(from).set), (word + 1, target(from).binding)] {
            let (old, id) = (module.def(instruction.id(word)), editor.fresh_id()?);
            editor.insert_after(old, &InstructionBuf::new(Op::Constant).id(old.id(1)).id(id).word(value));
            moved.operands[word - 1] = id.0;
        }
        editor.replace(instruction, &moved);
    }
    Ok(editor.finish()?)
}

pub(super) fn clspv_reflection<'m>(module: &'m Module) -> impl Iterator<Item = Instruction<'m>> {
    let is_clspv = |set| module.import(set) == Some(Import::Known(ExtSet::ClspvReflection));
    let all = module.imports().any(|(set, _)| is_clspv(set)).then(|| module.instructions());
    all.into_iter().flatten().filter(move |instruction| instruction.op() == Op::ExtInst && is_clspv(instruction.id(3)))
}

/// The word of the set, which that of the binding follows, and the slot that they state.
fn reflected_slot<'m>(analysis: &Analysis, instruction: Instruction<'m>) -> Option<(Instruction<'m>, usize, Slot)> {
    let mut operands = analysis.module.operands(instruction).flatten();
    let word =
        operands.find(|operand| matches!(operand.value, Value::Id(_)) && operand.info.name() == "DescriptorSet")?.word;
    let value = |word| u32::try_from(analysis.integer(Id(instruction.get(word)?))?).ok();
    Some((instruction, word, Slot { set: value(word)?, binding: value(word + 1)? }))
}

fn describe(module: &Module, slot: Slot, variable: Option<Id>) -> String {
    let is_its_name = |name: &crate::binary::DebugName| Some(name.target) == variable && name.name != "";
    match module.debug_names().find(is_its_name) {
        Some(name) => format!("`{}` (from {slot})", name.name),
        None => format!("the descriptor from {slot}"),
    }
}
