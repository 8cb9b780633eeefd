//! Replaces decoration groups by plain decorations, so that an edit can treat each target alone.

use super::{Result, TransformError, target_of};
use crate::analysis::Analysis;
use crate::binary::{InstructionBuf, Module};
use crate::edit::Editor;
use crate::spirv::Op;
use std::borrow::Cow;

pub fn ungrouped<'m, 'a>(module: &'m Module<'a>) -> Result<Cow<'m, Module<'a>>> {
    if !module.globals().any(|instruction| instruction.op() == Op::DecorationGroup) {
        return Ok(Cow::Borrowed(module));
    }
    let decorations = Analysis::new(module).decorations;
    if !decorations.is_complete() {
        return Err(TransformError::TooManyDecorations);
    }
    let mut editor = Editor::new(module);
    for instruction in module.globals() {
        let stride = match instruction.op() {
            Op::GroupDecorate => 1,
            Op::GroupMemberDecorate => 2,
            op => {
                let target = target_of(instruction).map(|target| module.def(target).op());
                if op == Op::DecorationGroup || target == Some(Op::DecorationGroup) {
                    editor.remove(instruction);
                }
                continue;
            }
        };
        editor.remove(instruction);
        for target in instruction.words_from(2).chunks_exact(stride) {
            for applied in decorations.own(instruction.id(1)) {
                let stated = module.instruction_at(applied.offset());
                let op = match (stride, stated.op()) {
                    (1, op) => op,
                    (_, Op::DecorateString) => Op::MemberDecorateString,
                    (_, Op::DecorateId) => Op::MemberDecorateIdEXT,
                    _ => Op::MemberDecorate,
                };
                editor.insert_before(
                    instruction,
                    &InstructionBuf { op, operands: [target, stated.words_from(2)].concat() },
                );
            }
        }
    }
    Ok(Cow::Owned(editor.finish()?))
}
