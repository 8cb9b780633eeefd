//! Buffers and descriptors: their Block decorations and their bindings.

use super::reach::Reach;
use crate::spirv::{BuiltIn, Decoration as D, StorageClass as S};

use crate::validate::rules::data_type;
use crate::validate::rules::prelude::*;
use crate::validate::structure::Code;

pub fn check(cx: &Context, code: &Code, reach: &Reach) {
    for s in code.globals.iter().map(|&offset| cx.at_offset(offset as usize).at(2)) {
        _ = check_variable(&s, reach.is_used(s.id(2)));
    }
}

fn check_binding(s: &Site, storage: S) -> Check {
    let missing = [D::DescriptorSet, D::Binding].into_iter().find(|&decoration| !s.cx.decorated(s.id(2), decoration));
    require!(
        missing.is_none(),
        s,
        Rule::DescriptorBinding.vuid(6677),
        "in Vulkan a {storage} variable needs a {}",
        missing.unwrap_or_default()
    );
    Ok(())
}

/// The reference is content with a structure that holds a block.
fn is_or_wraps(cx: &Context, structure: &Type, decoration: D) -> bool {
    let (mut next, mut pending, mut seen) = (Some(structure), Vec::new(), None);
    while let Some(ty) = next.take().or_else(|| pending.pop()) {
        if cx.decorated(ty.id, decoration) {
            return true;
        }
        let members = cx.members(ty.id).take(if ty.depth > 1 { usize::MAX } else { 0 }).map(|id| cx.ty(id));
        pending.extend(members.filter(|member| {
            member.op == Op::TypeStruct && seen.get_or_insert_with(hashbrown::HashSet::new).insert(member.id)
        }));
    }
    false
}

fn check_variable(s: &Site, is_used: bool) -> Check {
    let (cx, id, storage, data) = (s.cx, s.id(2), S(s.word(3)), data_type(s.cx, s.instruction));
    let has_initializer = s.has(if s.op() == Op::Variable { 4 } else { 5 });
    require!(
        !(has_initializer && crate::validate::rules::function::is_imported(cx, id)),
        s,
        Rule::Linkage,
        "an imported variable cannot have an initializer"
    );
    let block = cx.without_array(data);
    if !cx.vulkan {
        return Ok(());
    }
    let is_heap = matches!(
        cx.decorations.value(id, D::BuiltIn).map(BuiltIn),
        Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT)
    );
    if (is_used || !cx.options.before_hlsl_legalization)
        && !is_heap
        && matches!(storage, S::UniformConstant | S::Uniform | S::StorageBuffer)
    {
        _ = check_binding(s, storage);
    }
    let is_block = || is_or_wraps(cx, block, D::Block);
    match storage {
        S::Input | S::Output => require!(
            !data.holds(Contents::PHYSICAL_POINTER),
            s,
            Rule::LocationType.vuid(9557),
            "an input or output cannot hold a buffer address; pass it as integers"
        ),
        _ if block.op != Op::TypeStruct => {}
        S::StorageBuffer if cx.decorated(block.id, D::BufferBlock) => s
            .fault(
                Rule::BlockMissing.vuid(6675),
                format_args!("a StorageBuffer variable holds a Block, not a BufferBlock"),
            )
            .report()?,
        S::StorageBuffer | S::PushConstant => {
            require!(is_block(), cx.at_def(block.id), Rule::BlockMissing.vuid(6675), "the structure of a {storage} variable must be decorated Block"; see(**s, "the variable"));
        }
        S::Uniform => {
            require!(cx.is_block(block.id) || is_block() || is_or_wraps(cx, block, D::BufferBlock), cx.at_def(block.id), Rule::BlockMissing.vuid(6676), "the structure of a Uniform variable must be decorated Block or BufferBlock"; see(**s, "the variable"));
        }
        _ => {}
    }
    Ok(())
}
