//! Makes an input mean in the linked module what it meant alone.

use crate::analysis::Analysis;
use crate::binary::{EntryPoint, InstructionBuf, Module, Section};
use crate::edit::{EditError, Editor};
use crate::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel as Model, Id, Op, StorageClass, Version};
use hashbrown::{HashMap, HashSet};
use std::borrow::Cow;

/// Replaces what `version` has removed with its equivalent.
pub fn raised<'m, 'a>(module: &'m Module<'a>, version: Version) -> Result<Cow<'m, Module<'a>>, EditError> {
    let own = module.header().version;
    if own == version {
        return Ok(Cow::Borrowed(module));
    }
    let mut editor = Editor::new(module);
    for instruction in module.code() {
        let op = match instruction.op() {
            Op::AtomicCompareExchangeWeak if version >= Version::V1_4 => Op::AtomicCompareExchange,
            Op::LessOrGreater if version >= Version::V1_6 => Op::FOrdNotEqual,
            _ => continue,
        };
        editor.replace(instruction, &InstructionBuf { op, ..instruction.into() });
    }
    if version >= Version::V1_4 {
        move_buffer_blocks(module, &mut editor)?;
    }
    editor.finish().map(Cow::Owned)
}

/// A `BufferBlock` in `Uniform` memory becomes a `Block` in `StorageBuffer` memory, and so does each pointer into it.
fn move_buffer_blocks<'m>(module: &'m Module, editor: &mut Editor<'m, '_>) -> Result<(), EditError> {
    let analysis = Analysis::new(module);
    for old in module.decorations().filter(|annotation| annotation.decoration == Decoration::BufferBlock) {
        editor.replace(old.instruction, &InstructionBuf::new(Op::Decorate).id(old.target).word(Decoration::Block));
    }
    let (mut moved, mut pointers) = (HashSet::new(), HashMap::new());
    for instruction in module.instructions().filter(|instruction| instruction.word_count() > 3) {
        let ty = analysis.ty(instruction.id(1));
        let moves = match instruction.op() {
            _ if ty.storage() != Some(StorageClass::Uniform) => false,
            Op::Variable => {
                analysis.decorations.has(analysis.ty(ty.pointee()).without_arrays(), Decoration::BufferBlock)
            }
            Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => moved.contains(&instruction.id(3)),
            _ => false,
        };
        if !moves {
            continue;
        }
        if !pointers.contains_key(&ty.id) {
            let id = editor.fresh_id()?;
            let pointer =
                InstructionBuf::new(Op::TypePointer).id(id).word(StorageClass::StorageBuffer).id(ty.pointee());
            editor.insert_after(module.def(ty.id), &pointer);
            pointers.insert(ty.id, id);
        }
        let mut new = InstructionBuf::from(instruction);
        new.operands[0] = pointers[&ty.id].0;
        if instruction.op() == Op::Variable {
            new.operands[2] = StorageClass::StorageBuffer.0;
        }
        moved.insert(instruction.id(2));
        editor.replace(instruction, &new);
    }
    Ok(())
}

pub fn has_workgroups(entry: EntryPoint) -> bool {
    [Model::GLCompute, Model::TaskEXT, Model::MeshEXT, Model::TaskNV, Model::MeshNV].contains(&entry.model)
}

/// A `WorkgroupSize` constant would size the other inputs' entry points too, so it becomes an execution mode.
pub fn with_own_workgroup_size<'a>(module: &Module<'a>) -> Result<Option<Module<'a>>, Box<dyn std::error::Error>> {
    let analysis = Analysis::new(module);
    let mut builtins = module.decorations().filter(|annotation| annotation.decoration == Decoration::BuiltIn);
    let Some(size) =
        builtins.find(|builtin| builtin.value() == BuiltIn::WorkgroupSize.0 && analysis.is_constant(builtin.target))
    else {
        return Ok(None);
    };
    let extents: Option<Vec<_>> =
        module.def(size.target).ids_from(3).map(|id| Some(analysis.integer(id)? as u32)).collect();
    let extents = extents.filter(|extents| extents.len() == 3).ok_or(
        "its WorkgroupSize constant can be specialized, and would size the entry points of the other inputs too; freeze it first",
    )?;
    let mut editor = Editor::new(module);
    editor.remove(size.instruction);
    let mut functions: Vec<Id> =
        module.entry_points().filter(|&entry| has_workgroups(entry)).map(|entry| entry.function).collect();
    functions.sort_unstable();
    functions.dedup();
    for mode in module
        .execution_modes()
        .filter(|mode| matches!(mode.mode, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId))
    {
        editor.remove(mode.instruction);
    }
    for function in functions {
        let mode = InstructionBuf::new(Op::ExecutionMode).id(function).word(ExecutionMode::LocalSize);
        editor.append(Section::ExecutionModes, &extents.iter().fold(mode, |mode, &extent| mode.word(extent)));
    }
    Ok(Some(editor.finish()?))
}
