//! Takes targets out of decoration groups, so that an edit can treat each alone.

use super::{Result, TransformError};
use crate::analysis::Analysis;
use crate::binary::{Instruction, InstructionBuf, Module};
use crate::edit::Editor;
use crate::spirv::{Id, Op};
use hashbrown::HashSet;
use std::borrow::Cow;

/// Gives each target for which `leaves` holds the decorations of its groups as its own.
pub fn ungrouped<'m, 'a>(
    module: &'m Module<'a>,
    leaves: impl Fn(&Analysis, Id) -> bool,
) -> Result<Cow<'m, Module<'a>>> {
    if uses(module).next().is_none() {
        return Ok(Cow::Borrowed(module));
    }
    let analysis = Analysis::new(module);
    if !analysis.decorations.is_complete() {
        return Err(TransformError::TooManyDecorations);
    }
    let mut editor = Editor::new(module);
    let mut stated: HashSet<_> = module
        .decorations()
        .map(|annotation| (annotation.instruction.op(), annotation.instruction.words_from(1).to_vec()))
        .collect();
    for instruction in uses(module) {
        retain_targets(&mut editor, instruction, |target| !leaves(&analysis, target));
        for target in targets(instruction).filter(|target| leaves(&analysis, Id(target[0]))) {
            for applied in analysis.decorations.own(instruction.id(1)) {
                let decoration = module.instruction_at(applied.offset());
                let op = match (target.len(), decoration.op()) {
                    (1, op) => op,
                    (_, Op::DecorateString) => Op::MemberDecorateString,
                    (_, Op::DecorateId) => Op::MemberDecorateIdEXT,
                    _ => Op::MemberDecorate,
                };
                let operands = [target, decoration.words_from(2)].concat();
                if stated.insert((op, operands.clone())) {
                    editor.insert_before(instruction, &InstructionBuf { op, operands });
                }
            }
        }
    }
    Ok(Cow::Owned(editor.finish()?))
}

/// The instructions that apply groups.
pub fn uses<'m>(module: &'m Module) -> impl Iterator<Item = Instruction<'m>> {
    module.globals().filter(|instruction| matches!(instruction.op(), Op::GroupDecorate | Op::GroupMemberDecorate))
}

/// Each is an id, or an id and a member.
fn targets(instruction: Instruction<'_>) -> impl Iterator<Item = &[u32]> {
    instruction.words_from(2).chunks_exact(if instruction.op() == Op::GroupDecorate { 1 } else { 2 })
}

pub fn retain_targets<'m>(editor: &mut Editor<'m, '_>, instruction: Instruction<'m>, stays: impl Fn(Id) -> bool) {
    let kept = targets(instruction).filter(|target| stays(Id(target[0]))).flatten().copied();
    match kept.fold(InstructionBuf::new(instruction.op()).id(instruction.id(1)), InstructionBuf::word) {
        shorter if shorter.operands.len() > 1 => editor.replace(instruction, &shorter),
        _ => editor.remove(instruction),
    }
}
