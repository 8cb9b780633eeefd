//! Removes what no entry point and no export can reach.

use super::groups::ungrouped;
use super::strip::is_debug_set;
use super::sweep::{Fate, Sweep};
use super::{Result, is_continuation};
use crate::binary::{Instruction, InstructionBuf, Module, Section, Value};
use crate::edit::Editor;
use crate::grammar::{ExtSet, Import};
use crate::spirv::{BuiltIn, ClspvReflection, Decoration, Id, LinkageType, Op, StorageClass};

/// Drops unreachable functions and unused variables, types, constants, strings and imports, with their names,
/// decorations and debug information.
///
/// What the host or another stage can see stays, used or not: exports, specialization constants, and the
/// inputs and outputs that an entry point lists.
pub fn prune<'a>(module: &Module<'a>) -> Result<Module<'a>> {
    let module = &*ungrouped(module)?;
    let mut is_root = module.id_map::<bool>();
    for annotation in module.decorations() {
        let storage = StorageClass(module.def(annotation.target).word(3));
        *is_root.get_mut(annotation.target) |= match annotation.decoration {
            Decoration::LinkageAttributes => annotation.operands.last() != Some(&LinkageType::Import.0),
            Decoration::BuiltIn => annotation.value() == BuiltIn::WorkgroupSize.0,
            // NVIDIA's ray tracing instructions find these by location, not by id.
            Decoration::Location => matches!(storage, StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR),
            decoration => decoration == Decoration::SpecId,
        };
    }
    let mut previous = Id::NONE;
    let fate = |instruction: Instruction| {
        let (op, result) = (instruction.op(), instruction.result_id());
        let next = module.instruction_at(instruction.end());
        previous = result.unwrap_or(previous);
        match (op, result) {
            // The whole of an exported function stays, so nothing in it may be judged alone.
            (Op::Function, Some(id)) if is_root.get(id) => Fate::Whole,
            (_, Some(id)) if is_root.get(id) => Fate::Stays,
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, _) => fate_of_extended(module, instruction),
            (Op::TypeForwardPointer, _) => Fate::Follows(instruction.id(1)),
            (Op::Line | Op::NoLine, _) if next.op() == Op::Function => Fate::Follows(next.id(2)),
            _ if is_continuation(op) => Fate::Follows(previous),
            (Op::Function, _) => Fate::Goes,
            (_, Some(_)) if Section::of(op, module.grammar()) != Section::Code => Fate::Goes,
            _ => Fate::Stays,
        }
    };
    let sweep = Sweep::new(module, fate, |variable| is_internal(StorageClass(module.def(variable).word(3))))?;
    let pruned = sweep.finish()?;
    if pruned.entry_points().all(|entry| entry.interface().all(|variable| sweep.is_live(variable))) {
        return Ok(pruned);
    }
    let mut editor = Editor::new(&pruned);
    for entry in pruned.entry_points() {
        let mut operands = entry.instruction.words()[1..entry.interface_word].to_vec();
        operands.extend(entry.interface().filter(|&variable| sweep.is_live(variable)).map(|variable| variable.0));
        editor.replace(entry.instruction, &InstructionBuf { op: entry.instruction.op(), operands });
    }
    Ok(editor.finish()?)
}

/// Whether no other stage can tell that an unused variable of this class is gone.
fn is_internal(storage: StorageClass) -> bool {
    use StorageClass as S;
    [S::UniformConstant, S::Uniform, S::StorageBuffer, S::PushConstant, S::Private, S::Workgroup, S::CrossWorkgroup]
        .contains(&storage)
}

/// A module-level extended instruction describes something, and goes with it.
fn fate_of_extended(module: &Module, instruction: Instruction) -> Fate {
    let set = instruction.id(3);
    if !is_debug_set(module, set) {
        let is_clspv = module.import(set) == Some(Import::Known(ExtSet::ClspvReflection));
        return match module.def(instruction.id(5)).op() {
            _ if !module.import(set).is_some_and(|import| module.grammar().is_non_semantic(import)) => Fate::Stays,
            _ if is_clspv && instruction.word(4) == ClspvReflection::ArgumentInfo.0 => Fate::Goes,
            Op::Function | Op::Variable | Op::ExtInst => Fate::Follows(instruction.id(5)),
            _ => Fate::Stays,
        };
    }
    let (mut name, mut subject, mut scope) = ("", None, None);
    for operand in module.operands(instruction).flatten() {
        match (operand.value, operand.info.name()) {
            (Value::ExtInst(_, Some(info)), _) => name = info.name(),
            (Value::Id(id), "Variable" | "Function" | "Entry Point") => subject = Some(id),
            (Value::Id(id), "Parent" | "Scope" | "Target") => scope = Some(id),
            _ => {}
        }
    }
    match subject.or(scope) {
        // In shaders it is the function that points to its description.
        _ if name == "DebugFunction" && subject.is_none() => Fate::Goes,
        Some(id) => Fate::Follows(id),
        None => Fate::Stays,
    }
}
