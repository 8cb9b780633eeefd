//! Removes what no entry point and no export can reach.

use super::strip::is_debug_set;
use super::sweep::{Fate, Sweep};
use super::{Result, TransformError, groups, is_continuation};
use crate::analysis::{Analysis, Applied};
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
    let decorations = Analysis::new(module).decorations;
    if !decorations.is_complete() {
        return Err(TransformError::TooManyDecorations);
    }
    let storage = |variable| StorageClass(module.def(variable).word(3));
    let is_root = |applied: &&Applied| match applied.decoration {
        Decoration::LinkageAttributes => {
            module.instruction_at(applied.offset()).words().last() != Some(&LinkageType::Import.0)
        }
        Decoration::BuiltIn => applied.value == BuiltIn::WorkgroupSize.0,
        // NVIDIA's ray tracing instructions find these by location, not by id.
        Decoration::Location => {
            matches!(storage(applied.target), StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR)
        }
        decoration => decoration == Decoration::SpecId,
    };
    let mut roots: Vec<_> = decorations.by_target().flatten().filter(is_root).map(|applied| applied.target).collect();
    for entry in module.entry_points() {
        roots.push(entry.function);
        roots.extend(entry.interface().filter(|&variable| !is_internal(storage(variable))));
    }
    roots.extend(groups::uses(module).map(|instruction| instruction.id(1)));
    let mut previous = Id::NONE;
    let fate = |instruction: Instruction| {
        let (op, result) = (instruction.op(), instruction.result_id());
        let next = module.instruction_at(instruction.end());
        previous = result.unwrap_or(previous);
        match (op, result) {
            (Op::EntryPoint | Op::GroupDecorate | Op::GroupMemberDecorate, _) => Fate::Lists,
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, _) => fate_of_extended(module, instruction),
            (Op::TypeForwardPointer, _) => Fate::Follows(instruction.id(1)),
            (Op::Line | Op::NoLine, _) if next.op() == Op::Function => Fate::Follows(next.id(2)),
            _ if is_continuation(op) => Fate::Follows(previous),
            (Op::Function, _) => Fate::Goes,
            (_, Some(_)) if Section::of(op, module.grammar()) != Section::Code => Fate::Goes,
            _ => Fate::Stays,
        }
    };
    let sweep = Sweep::new(module, fate, roots)?;
    let pruned = sweep.finish()?;
    let mut editor = Editor::new(&pruned);
    groups::uses(&pruned)
        .for_each(|instruction| groups::retain_targets(&mut editor, instruction, |target| sweep.is_live(target)));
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
