//! Loads, stores and copies, and their memory operands.

use super::prelude::*;
use crate::spirv::{BuiltIn, MemoryAccess as Access, StorageClass as S};

const POINTER: Want = of(Class::POINTER);

pub const TABLE: Table = table! { Op:
    Load => rule(load).with_pointers(),
    Store => rule(store).with_pointers().taking(Marks::SMALL),
    CopyMemory => needs(&[POINTER, POINTER]).then(copy).with_pointers(),
    CopyMemorySized => needs(&[POINTER, POINTER, of(INT)]).then(copy_sized).with_pointers(),
    LifetimeStart | LifetimeStop => rule(lifetime),
};

/// Which way an access goes, and so which of its operands make sense.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Read,
    Write,
    Both,
}

static MESH_OUTPUT: StageLimit = StageLimit::not(Stages::MESH_EXT).because("reading an Output variable", 7107);
static HIT_ATTRIBUTE: StageLimit =
    StageLimit::not(Stages::ANY_HIT.or(Stages::CLOSEST_HIT)).because("writing a HitAttributeKHR variable", 4703);

#[inline(always)]
fn load(s: &Site) -> Check {
    let (cx, result, pointer) = (s.cx, s.result(), s.ty(3));
    if pointer.pointee() != result.id {
        s.expect(3, Class::POINTER)?;
        if pointer.op == Op::TypePointer {
            s.expect_type(1, pointer.element, "the type that the Pointer points to")?;
        }
    }
    if result.holds(Contents::RUNTIME_ARRAY.or(Contents::TEXTURE).or(Contents::DESCRIPTOR).or(cx.storage_only)) {
        check_loaded_type(s, result)?;
    }
    if cx.relaxes_logical_pointers() || pointer.storage() == Some(S::PhysicalStorageBuffer) {
        super::pointers::check_accessed(s, 3)?;
    }
    match pointer.storage() {
        Some(S::Output) if cx.has(Capability::MeshShadingEXT) => s.limit_stages(&MESH_OUTPUT),
        Some(S::PhysicalStorageBuffer) => return check_access(s, 4, &[3], Direction::Read).map(drop),
        _ => {}
    }
    if s.has(4) { check_access(s, 4, &[3], Direction::Read).map(drop) } else { Ok(()) }
}

fn check_loaded_type(s: &Site, result: &Type) -> Check {
    let cx = s.cx;
    let is_sized = !result.holds(Contents::RUNTIME_ARRAY) || cx.options.before_hlsl_legalization;
    require!(
        is_sized,
        s.at(1),
        Rule::AccessedType,
        "{} is or holds a runtime array, which cannot be loaded whole",
        s.shown(1)
    );
    check_small_access(s, 1)?;
    let (heap, vuid) = match result.op {
        _ if !(cx.vulkan && cx.has(Capability::DescriptorHeapEXT)) => return Ok(()),
        Op::TypeSampler => (BuiltIn::SamplerHeapEXT, 11336),
        Op::TypeImage => (BuiltIn::ResourceHeapEXT, 11337),
        Op::TypeAccelerationStructureKHR => (BuiltIn::ResourceHeapEXT, 11339),
        _ => return Ok(()),
    };
    let base = super::pointers::base_of(cx, s.id(3));
    let id = base.result_id().unwrap_or_default();
    let is_bound = cx.decorated(id, Decoration::DescriptorSet) || cx.decorated(id, Decoration::Binding);
    let is_fit = !base.op().is_variable()
        || S(base.word(3)) != S::UniformConstant
        || is_bound
        || cx.decorations.value(id, Decoration::BuiltIn) == Some(heap.0);
    require!(is_fit, s.at(3), Rule::DescriptorHeap.vuid(vuid), "this descriptor has no binding, so it must come from the {heap} variable"; see(base, "it comes from here"));
    Ok(())
}

fn check_small_access(s: &Site, word: usize) -> Check {
    let ty = s.ty(word);
    if ty.is(LANES.or(Class::MATRIX)) { Ok(()) } else { s.expect_computable(word, ty) }
}

#[inline(always)]
fn store(s: &Site) -> Check {
    let (cx, pointer, object) = (s.cx, s.ty(1), s.ty(2));
    let storage = pointer.storage();
    if storage != Some(S::Function) {
        s.expect(1, Class::POINTER)?;
        check_writable(s, storage.unwrap_or_default())?;
    }
    if cx.relaxes_logical_pointers() || storage == Some(S::PhysicalStorageBuffer) {
        super::pointers::check_accessed(s, 1)?;
    }
    super::composite::not_void(s, 2)?;
    if pointer.op == Op::TypePointer && pointer.element != object.id {
        let may_differ =
            cx.options.relax_struct_store && super::composite::types_match(cx, pointer.element, object.id, true);
        require!(
            may_differ,
            s.at(2),
            Rule::StoreType,
            "the Object of OpStore must have type {}, which the Pointer points to, but {} has type {}",
            cx.name(pointer.element),
            s.shown(2),
            cx.name(object.id);
            see(s.def(1), "the pointer"),
            see(s.def(2), "the object")
        );
    }
    if object.holds(Contents::TEXTURE.or(Contents::DESCRIPTOR).or(cx.storage_only)) {
        check_small_access(s, 2)?;
        let handles = Contents::TEXTURE.or(Contents::ACCELERATION_STRUCTURE);
        let is_fit = !cx.vulkan || cx.options.before_hlsl_legalization || !object.holds(handles);
        require!(
            is_fit,
            s.at(2),
            Rule::AccessedType.vuid(6924),
            "in Vulkan an image, a sampler or an acceleration structure cannot be stored"
        );
    }
    if s.has(3) || storage == Some(S::PhysicalStorageBuffer) {
        check_access(s, 3, &[1], Direction::Write).map(drop)
    } else {
        Ok(())
    }
}

#[inline]
fn check_writable(s: &Site, storage: S) -> Check {
    let cx = s.cx;
    match storage {
        S::UniformConstant | S::Input | S::PushConstant | S::ShaderRecordBufferKHR => s
            .at(1)
            .fault(Rule::ReadOnly, format_args!("{} points into {storage}, which is read-only", s.shown(1)))
            .see(s.def(1), "defined here")
            .report(),
        S::HitAttributeKHR => {
            s.limit_stages(&HIT_ATTRIBUTE);
            Ok(())
        }
        S::Uniform if cx.vulkan => {
            let base = super::pointers::base_of(cx, s.id(1));
            let is_block = base.op() == Op::Variable
                && cx.decorated(cx.without_array(super::data_type(cx, base)).id, Decoration::Block);
            require!(!is_block, s.at(1), Rule::ReadOnly.vuid(6925), "{} points into a uniform block, which is read-only", s.shown(1); see(base, "the block"));
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Checks the memory operands at `word`, present or not, for the pointers at `pointers`. Gives the word after them.
pub fn check_access(
    s: &Site,
    word: usize,
    pointers: &[usize],
    direction: Direction,
) -> Result<usize, crate::validate::report::Reported> {
    let (cx, mask, site) = (s.cx, Access(s.word(word)), s.at(word.min(s.word_count() - 1)));
    let mut next = word + 1;
    if mask.intersects(Access::Aligned) {
        let alignment = s.word(next);
        require!(
            alignment.is_power_of_two(),
            s.at(next),
            Rule::Alignment,
            "an alignment must be a power of two, but this is {alignment}"
        );
        next += 1;
    }
    for &pointer in pointers.iter().filter(|&&pointer| s.ty(pointer).storage() == Some(S::PhysicalStorageBuffer)) {
        require!(
            mask.intersects(Access::Aligned),
            s.at(pointer),
            Rule::Alignment.vuid(4708),
            "an access through a PhysicalStorageBuffer pointer must have the Aligned operand"
        );
        let accessed = match s.op() {
            Op::Load => s.result(),
            Op::Store => s.ty(2),
            Op::CopyMemory => cx.ty(s.ty(pointer).pointee()),
            _ => continue,
        };
        let (alignment, widest) = (s.word(word + 1), widest_scalar(cx, accessed));
        require!(
            alignment >= widest,
            s.at(word + 1),
            Rule::Alignment.vuid(6314),
            "the alignment is {alignment}, but {} holds a scalar of {widest} bytes",
            cx.name(accessed.id)
        );
    }
    for (flag, excluded) in
        [(Access::MakePointerAvailable, Direction::Read), (Access::MakePointerVisible, Direction::Write)]
    {
        if mask.intersects(flag) {
            require!(
                direction != excluded,
                site,
                Rule::MemoryOperand,
                "{flag} makes no sense on a {}",
                if excluded == Direction::Read { "read" } else { "write" }
            );
            require!(
                mask.intersects(Access::NonPrivatePointer),
                site,
                Rule::MemoryOperand,
                "{flag} needs NonPrivatePointer too"
            );
            super::sync::memory_scope(s, next)?;
            next += 1;
        }
    }
    if mask.intersects(Access::NonPrivatePointer) {
        let shared = [
            S::Uniform,
            S::Workgroup,
            S::CrossWorkgroup,
            S::Generic,
            S::Image,
            S::StorageBuffer,
            S::PhysicalStorageBuffer,
        ];
        pointers.iter().try_for_each(|&pointer| s.expect_storage(pointer, &shared, Rule::MemoryOperand))?;
    }
    Ok(next
        + [Access::AliasScopeINTELMask, Access::NoAliasINTELMask].iter().filter(|&&flag| mask.intersects(flag)).count())
}

fn widest_scalar(cx: &Context, ty: &Type) -> u32 {
    let own = |ty: &Type| if ty.is_pointer() { 8 } else { ty.width / 8 };
    if !ty.holds(Contents::STRUCT) {
        return own(cx.ty(ty.without_arrays()));
    }
    let table = cx.caches.widest_scalars.get_or_init(|| {
        let mut table = cx.module.id_map::<u32>();
        for ty in cx.types() {
            let of_parts =
                cx.members(ty.id).chain(ty.is_array().then_some(ty.element)).map(|part| table.get(part)).max();
            table.set(ty.id, of_parts.unwrap_or(own(ty)));
        }
        table
    });
    table.get(ty.id)
}

fn copy(s: &Site) -> Check {
    let (target, source) = (s.ty(1), s.ty(2));
    let typed = [(1, target), (2, source)].into_iter().filter(|(_, pointer)| pointer.op == Op::TypePointer);
    require!(
        typed.clone().count() > 0,
        s,
        Rule::AccessedType,
        "OpCopyMemory takes its size from a typed pointer, but both are untyped"
    );
    for (word, pointer) in typed.clone() {
        require!(
            s.cx.ty(pointer.element).op != Op::TypeVoid,
            s.at(word),
            Rule::AccessedType,
            "{} points to void, which has no size",
            s.shown(word)
        );
    }
    if typed.count() == 2 && target.element != source.element {
        s.mismatch(2, format_args!("point to {}, like the Target", s.cx.name(target.element)))?;
    }
    s.expect_computable(1, s.cx.ty(target.pointee()))?;
    check_copy_accesses(s, 3)
}

fn copy_sized(s: &Site) -> Check {
    use Capability as C;
    let cx = s.cx;
    let Some(size) = cx.signed_integer(s.id(3)) else { return check_copy_accesses(s, 4) };
    require!(size > 0, s.at(3), Rule::CopySize, "the size of a copy must be positive, but it is {size}");
    // The smallest unit that the module may access in the storage class.
    let unit = |word| {
        let (bytes, halves): (&[C], &[C]) = match s.ty(word).storage().unwrap_or_default() {
            S::StorageBuffer => (&[C::StorageBuffer8BitAccess], &[C::StorageBuffer16BitAccess]),
            S::Uniform => (&[C::UniformAndStorageBuffer8BitAccess], &[C::UniformAndStorageBuffer16BitAccess]),
            S::PushConstant => (&[C::StoragePushConstant8], &[C::StoragePushConstant16]),
            S::Workgroup => {
                (&[C::WorkgroupMemoryExplicitLayout8BitAccessKHR], &[C::WorkgroupMemoryExplicitLayout16BitAccessKHR])
            }
            S::Input | S::Output => (&[], &[C::StorageInputOutput16]),
            _ => (&[], &[]),
        };
        if cx.has_any(bytes) || cx.has(C::Int8) {
            1
        } else if cx.has_any(halves) || cx.has(C::Int16) {
            2
        } else {
            4
        }
    };
    let unit = unit(1).max(unit(2));
    require!(
        !cx.shader || size % unit == 0 || s.ty(3).width != 32,
        s.at(3),
        Rule::CopySize.vuid(11165),
        "the size is {size}, but this module can only copy such memory in units of {unit} bytes"
    );
    check_copy_accesses(s, 4)
}

/// One set of memory operands serves both pointers; of two, the first is the target's.
fn check_copy_accesses(s: &Site, word: usize) -> Check {
    let parameters = Access::Aligned
        | Access::MakePointerAvailable
        | Access::MakePointerVisible
        | Access::AliasScopeINTELMask
        | Access::NoAliasINTELMask;
    let second = word + 1 + (s.word(word) & parameters.0).count_ones() as usize;
    if !s.has(second) {
        return check_access(s, word, &[1, 2], Direction::Both).map(drop);
    }
    require!(
        s.cx.version >= Version::V1_4,
        s.at(second),
        Rule::Version,
        "a second set of memory operands needs SPIR-V 1.4"
    );
    check_access(s, word, &[1], Direction::Write)?;
    check_access(s, second, &[2], Direction::Read).map(drop)
}

fn lifetime(s: &Site) -> Check {
    s.expect_kind(1, Op::TypePointer)?;
    s.expect_storage(1, &[S::Function], Rule::PointerStorage)?;
    if s.word(2) != 0 {
        s.at(2).expect_capability(&[Capability::Addresses], Rule::Capability, "a lifetime with a size")
    } else {
        Ok(())
    }
}
