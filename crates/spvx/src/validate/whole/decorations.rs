//! The decorations of each id taken together, groups included.

use crate::analysis::Applied;
use crate::spirv::{Decoration as D, FPRoundingMode, MemoryModel, StorageClass as S};
use crate::validate::rules::data_type;
use crate::validate::rules::prelude::*;

/// Pairs that exclude each other on one id or member.
const RIVALS: &[(D, D)] = &[
    (D::Block, D::BufferBlock),
    (D::Restrict, D::Aliased),
    (D::RestrictPointer, D::AliasedPointer),
    (D::RowMajor, D::ColMajor),
    (D::Offset, D::OffsetIdEXT),
    (D::FPFastMathMode, D::NoContraction),
];

pub fn check(cx: &Context) {
    for all in cx.decorations.by_target() {
        let s = cx.at_def(all[0].target);
        if !s.has(0) {
            continue;
        }
        for together in all.chunk_by(|a, b| a.member() == b.member()).filter(|together| together.len() > 1) {
            _ = check_company(&s, together);
        }
        if s.op() != Op::DecorationGroup {
            _ = all.iter().try_for_each(|&applied| check_one(&s, applied));
        }
    }
}

fn stated<'a>(cx: &'a Context, applied: Applied) -> Instruction<'a> {
    cx.module.instruction_at(applied.offset())
}

/// The decorations of one id, or of one member.
fn check_company(s: &Site, together: &[Applied]) -> Check {
    let cx = s.cx;
    // Nearly always the decorations are few, all different, and without a rival.
    let bit = |decoration: D| 1u64 << (decoration.0 % 64);
    let bits = together.iter().fold(0, |bits, applied| bits | bit(applied.decoration));
    if bits.count_ones() as usize == together.len()
        && RIVALS.iter().all(|&(a, b)| bits & bit(a) == 0 || bits & bit(b) == 0)
    {
        return Ok(());
    }
    let is_direct = |applied: &Applied| {
        let instruction = stated(cx, *applied);
        matches!(instruction.op(), Op::Decorate | Op::MemberDecorate | Op::MemberDecorateIdEXT)
            && instruction.id(1) == applied.target
    };
    let mut sorted: Vec<Applied> = together.iter().copied().filter(is_direct).collect();
    sorted.sort_by_key(|applied| applied.decoration);
    let find = |decoration| sorted.iter().find(|applied| applied.decoration == decoration);
    let repeat = sorted.windows(2).find(|pair| {
        pair[0].decoration == pair[1].decoration && !matches!(pair[0].decoration, D::UserSemantic | D::FuncParamAttr)
    });
    let clash =
        repeat.map(|pair| (&pair[0], &pair[1])).or_else(|| RIVALS.iter().find_map(|&(a, b)| find(a).zip(find(b))));
    let Some((&first, &second)) = clash else { return Ok(()) };
    let whom = first
        .member()
        .map_or_else(|| cx.name(first.target), |member| format!("member {member} of {}", cx.name(first.target)));
    let fault = match repeat {
        Some(_) => s.fault(Rule::DecorationRepeated, format_args!("{whom} is decorated {} twice", first.decoration)),
        None => s.fault(
            Rule::DecorationConflict,
            format_args!("{whom} cannot be both {} and {}", first.decoration, second.decoration),
        ),
    };
    fault.see_word(stated(cx, first), 0, "once here").see_word(stated(cx, second), 0, "and again here").report()
}

#[inline]
fn check_one(s: &Site, applied: Applied) -> Check {
    let (cx, decoration) = (s.cx, applied.decoration);
    let demand = |holds: bool, rule: Rule, demand: &str| {
        require!(holds, s, rule, "{decoration} {demand}"; see_word(stated(cx, applied), 0, "decorated here"));
        Ok(())
    };
    let is_member = applied.member().is_some();
    match decoration {
        D::RelaxedPrecision => demand(
            is_member || !cx.ty(applied.target).exists(),
            Rule::DecorationTarget,
            "is for values and members, not for types",
        ),
        D::Coherent | D::Volatile => demand(
            cx.memory_model != Some(MemoryModel::Vulkan),
            Rule::DecorationEnvironment,
            "is replaced by memory operands in the Vulkan memory model",
        ),
        D::Block | D::BufferBlock => {
            demand(s.op() == Op::TypeStruct, Rule::DecorationTarget, "can only be put on a structure type")?;
            check_nested_blocks(s)
        }
        D::Location => demand(
            is_member || s.op().is_variable(),
            Rule::DecorationTarget,
            "can only be put on a variable or a member",
        ),
        D::Component => check_component(s, applied),
        D::NonWritable | D::NonReadable if !is_member => demand(
            is_memory_with_access(s, decoration),
            Rule::DecorationTarget,
            "is only for storage images, tensors and buffers",
        ),
        D::Uniform | D::UniformId => {
            demand(
                !matches!(cx.type_of(applied.target).op, Op::Nop | Op::TypeVoid),
                Rule::DecorationTarget,
                "can only be put on a value",
            )?;
            if decoration == D::UniformId {
                crate::validate::rules::sync::EXECUTION.check(&cx.at(stated(cx, applied)), 3, 1)
            } else {
                Ok(())
            }
        }
        D::NoSignedWrap | D::NoUnsignedWrap => {
            let wraps = matches!(s.op(), Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate)
                || s.op().is_ext_inst();
            demand(
                wraps,
                Rule::DecorationTarget,
                "is only for integer addition, subtraction, multiplication, left shift and negation",
            )
        }
        D::FPRoundingMode => {
            let is_conversion = (Op::ConvertFToU..=Op::ConvertUToF).contains(&s.op());
            demand(
                s.op() == Op::FConvert || (is_conversion && !cx.shader),
                Rule::RoundingMode,
                "is only for conversions of floats",
            )?;
            let mode = FPRoundingMode(applied.value);
            require!(!cx.vulkan || mode <= FPRoundingMode::RTZ, s, Rule::RoundingMode.vuid(4675), "Vulkan rounds by RTE or RTZ, not {mode}"; see_word(stated(cx, applied), 3, "decorated here"));
            Ok(())
        }
        _ => Ok(()),
    }
}

fn check_nested_blocks(s: &Site) -> Check {
    let cx = s.cx;
    let (mut pending, mut seen) = (Vec::new(), hashbrown::HashSet::with_hasher(foldhash::fast::FixedState::default()));
    let mut next = Some(s.id(1)).filter(|&id| cx.ty(id).depth > 1);
    while let Some(structure) = next.take().or_else(|| pending.pop()) {
        for member in cx
            .members(structure)
            .map(|member| cx.ty(cx.ty(member).without_arrays()))
            .filter(|member| member.op == Op::TypeStruct)
        {
            require!(!cx.is_block(member.id), s, Rule::BlockNested, "a block cannot hold another, but this holds {}", cx.name(member.id); see(cx.module.def(member.id), "the inner block"));
            pending.extend(Some(member.id).filter(|&id| member.depth > 1 && seen.insert(id)));
        }
    }
    Ok(())
}

fn is_memory_with_access(s: &Site, decoration: D) -> bool {
    let (cx, pointer) = (s.cx, s.result());
    let pointee =
        cx.without_array(if s.op().is_variable() { data_type(cx, s.instruction) } else { cx.ty(pointer.pointee()) });
    let is_private = matches!(pointer.storage(), Some(S::Function | S::Private)) && s.op().is_variable();
    match pointer.storage() {
        _ if s.op() == Op::RawAccessChainNV => true,
        Some(S::Uniform) if s.op() == Op::BufferPointerEXT => decoration == D::NonReadable,
        _ if is_private && decoration == D::NonWritable && cx.version >= Version::V1_4 => true,
        Some(S::StorageBuffer | S::Uniform)
            if pointer.op == Op::TypeUntypedPointerKHR || s.op() == Op::BufferPointerEXT =>
        {
            true
        }
        Some(S::Uniform) => cx.is_block(pointee.id),
        Some(S::StorageBuffer) => cx.decorated(pointee.id, D::Block),
        Some(S::UniformConstant) if pointee.op == Op::TypeTensorARM => true,
        _ => pointee.op == Op::TypeImage && cx.module.def(pointee.id).word(7) == 2,
    }
}

fn check_component(s: &Site, applied: Applied) -> Check {
    let (cx, component) = (s.cx, applied.value);
    let ty = match applied.member() {
        Some(member) => cx.ty(s.id((member as usize).saturating_add(2))),
        None => {
            let storage = s.result().storage().unwrap_or_default();
            require!(
                !s.op().is_variable() || matches!(storage, S::Input | S::Output),
                s,
                Rule::DecorationStorage,
                "Component is only for inputs and outputs, and this is in {storage}"
            );
            cx.ty(s.result().pointee())
        }
    };
    let ty = cx.ty(ty.without_arrays());
    let demand = |holds: bool, vuid, demand: &str| {
        require!(holds || !cx.vulkan, s, Rule::Component.vuid(vuid), "the Component is {component}, but {demand}"; see_word(stated(cx, applied), 0, "decorated here"));
        Ok(())
    };
    demand(ty.is(NUMBERS), 10583, "only scalars, vectors and arrays of them have one")?;
    demand(component <= 3, 4920, "a location has the components 0 to 3")?;
    let (is_wide, lanes) = (ty.width == 64, u64::from(ty.lanes));
    demand(!is_wide || lanes <= 2, 7703, "a vector of more than two 64-bit numbers has none")?;
    demand(!is_wide || component % 2 == 0, 4923, "a 64-bit number starts at 0 or 2")?;
    demand(
        u64::from(component) + (lanes << u32::from(is_wide)) <= 4,
        if is_wide { 4922 } else { 4921 },
        "the value then runs past component 3",
    )
}
