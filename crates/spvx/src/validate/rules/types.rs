//! Type declarations.

use super::prelude::*;
use crate::spirv::{ExecutionMode, FPEncoding, Scope, TensorClampMode};
use crate::validate::structure::STORAGE_16;

const fn declares(check: fn(&Site) -> Check) -> Row {
    rule(check).taking(Marks::TYPE)
}

pub const TABLE: Table = table! { Op:
    TypeVoid | TypeBool | TypeSampler | TypeOpaque | TypeEvent | TypeDeviceEvent | TypeReserveId | TypeQueue | TypePipe | TypePipeStorage
        | TypeNamedBarrier | TypeRayQueryKHR | TypeAccelerationStructureKHR | TypeHitObjectNV | TypeHitObjectEXT => UNCHECKED,
    TypeInt => declares(int),
    TypeFloat => declares(float),
    TypeVector => declares(fixed_vector),
    TypeVectorIdEXT => declares(id_vector),
    TypeMatrix => declares(matrix),
    TypeArray | TypeRuntimeArray => declares(array),
    TypeStruct => declares(structure),
    TypePointer => declares(pointer).taking(Marks::FUNCTION_TYPE),
    TypeUntypedPointerKHR => declares(untyped_pointer),
    TypeForwardPointer => declares(forward_pointer).taking(Marks::FORWARD),
    TypeFunction => declares(function),
    TypeImage => declares(super::image::check_image_type),
    TypeSampledImage => declares(super::image::check_sampled_image_type),
    TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV => declares(cooperative_matrix),
    TypeTensorLayoutNV | TypeTensorViewNV => declares(tensor_addressing),
    TypeTensorARM => declares(tensor),
    TypeGraphARM => declares(super::graph::check_graph_type),
    TypeBufferEXT => declares(buffer),
};

/// The type that the id at `word` declares must be in `class`.
fn expect_part(s: &Site, word: usize, class: Class) -> Check {
    require!(s.declared(word).is(class), s.at(word), Rule::TypePart, "{} must be {class}, but it is {}", s.subject(word), s.shown(word); see(s.def(word), "declared here"));
    Ok(())
}

/// The id at `word` must declare a type that has values.
#[inline]
fn expect_value_type(s: &Site, word: usize) -> Check {
    let op = s.declared(word).op;
    require!(
        !matches!(op, Op::Nop | Op::TypeVoid),
        s.at(word),
        Rule::TypePart,
        "{} must be a type other than void, but {} comes from {}",
        s.subject(word),
        s.shown(word),
        s.def(word).op()
    );
    Ok(())
}

fn expect_integer_constant(s: &Site, word: usize, class: Class) -> Check {
    s.expect_constant(word, Rule::TypeOperand)?;
    s.expect(word, class)
}

fn expect_enabled(s: &Site, capabilities: &[Capability], is_otherwise_enabled: bool, what: &str) -> Check {
    if is_otherwise_enabled { Ok(()) } else { s.at(2).expect_capability(capabilities, Rule::TypeCapability, what) }
}

fn int(s: &Site) -> Check {
    let (cx, width, signedness) = (s.cx, s.word(2), s.word(3));

    let storage_8 = [
        Capability::StorageBuffer8BitAccess,
        Capability::StoragePushConstant8,
        Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
    ];
    let any_width = cx.has(Capability::ArbitraryPrecisionIntegersALTERA);
    match width {
        // The reference judges the signedness at no other width.
        32 => {
            require!(
                signedness <= 1,
                s.at(3),
                Rule::TypeOperand,
                "the signedness must be 0 or 1, but it is {signedness}"
            );
            require!(
                signedness == 0 || !cx.has(Capability::Kernel),
                s.at(3),
                Rule::TypeOperand,
                "a kernel's integer types must have the signedness 0"
            );
        }
        4 => expect_enabled(s, &[Capability::Int4TypeINTEL], any_width, "a 4-bit integer")?,
        8 => expect_enabled(s, &[Capability::Int8], cx.has_any(&storage_8), "an 8-bit integer")?,
        16 => expect_enabled(s, &[Capability::Int16], cx.has_any(STORAGE_16), "a 16-bit integer")?,
        64 => expect_enabled(s, &[Capability::Int64], false, "a 64-bit integer")?,
        _ => require!(
            any_width && width != 0,
            s.at(2),
            Rule::TypeOperand,
            "an integer has 8, 16, 32 or 64 bits, not {width}"
        ),
    }
    Ok(())
}

fn float(s: &Site) -> Check {
    let (cx, width, encoding) = (s.cx, s.word(2), s.get(3).map(FPEncoding));
    match (width, encoding) {
        (32, None)
        | (16, Some(FPEncoding::BFloat16KHR))
        | (8, Some(FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT)) => {}
        (16, None) => {
            let by_extension = cx.has_extension("SPV_AMD_gpu_shader_half_float")
                || cx.has_extension("SPV_AMD_gpu_shader_half_float_fetch");
            expect_enabled(
                s,
                &[Capability::Float16, Capability::Float16Buffer],
                by_extension || cx.has_any(STORAGE_16),
                "a 16-bit float",
            )?;
        }
        (64, None) => expect_enabled(s, &[Capability::Float64], false, "a 64-bit float")?,
        (_, None) => s
            .at(2)
            .fault(Rule::TypeOperand, format_args!("a float without an encoding has 16, 32 or 64 bits, not {width}"))
            .report()?,
        (_, Some(encoding)) => {
            s.at(3).fault(Rule::TypeOperand, format_args!("{encoding} is not an encoding of {width} bits")).report()?
        }
    }
    Ok(())
}

fn fixed_vector(s: &Site) -> Check {
    let (cx, lanes) = (s.cx, s.word(3));
    if !(s.declared(2).is_pointer() && cx.has(Capability::MaskedGatherScatterINTEL)) {
        expect_part(s, 2, Class::SCALAR)?;
    }
    match lanes {
        2..=4 => {}
        1.. if cx.has(Capability::LongVectorEXT) => {}
        8 | 16 if !cx.vulkan => s.at(3).expect_capability(
            &[Capability::Vector16, Capability::LongVectorEXT],
            Rule::TypeCapability,
            "a vector this long",
        )?,
        _ => s
            .at(3)
            .fault(Rule::TypeOperand.vuid(12295), format_args!("a vector has 2, 3 or 4 components, not {lanes}"))
            .report()?,
    }
    Ok(())
}

fn id_vector(s: &Site) -> Check {
    expect_part(s, 2, if s.cx.has(Capability::LongVectorEXT) { Class::SCALAR } else { NUMBER })?;
    expect_integer_constant(s, 3, INT32)?;
    require!(s.integer(3) != Some(0), s.at(3), Rule::TypeOperand, "a vector has at least one component");
    Ok(())
}

fn matrix(s: &Site) -> Check {
    expect_part(s, 2, Class::FLOAT.and(Class::FIXED_VECTOR))?;
    require!(
        (2..=4).contains(&s.word(3)),
        s.at(3),
        Rule::TypeOperand,
        "a matrix has 2, 3 or 4 columns, not {}",
        s.word(3)
    );
    Ok(())
}

fn array(s: &Site) -> Check {
    let (cx, element) = (s.cx, s.declared(2));
    expect_value_type(s, 2)?;
    if element.op == Op::TypeStruct && cx.shader && cx.is_block(element.id) {
        let has_stride =
            cx.decorated(s.id(1), Decoration::ArrayStride) || cx.decorated(s.id(1), Decoration::ArrayStrideIdEXT);
        require!(!has_stride, s.at(1), Rule::BlockArrayStride, "an array of blocks has no layout, so {} must not have an ArrayStride", s.shown(1); see(s.def(2), "this is a block"));
    }
    require!(
        !cx.vulkan || element.op != Op::TypeRuntimeArray,
        s.at(2),
        Rule::RuntimeArray.vuid(4680),
        "in Vulkan the elements of an array cannot be runtime arrays"
    );
    if s.op() == Op::TypeArray {
        expect_integer_constant(s, 3, INT)?;
        require!(cx.signed_integer(s.id(3)).is_none_or(|length| length > 0), s.at(3), Rule::TypeOperand, "the length of an array must be at least 1"; see(s.def(3), "defined here"));
    }
    Ok(())
}

fn structure(s: &Site) -> Check {
    let (cx, ty, limits) = (s.cx, s.declared(1), s.cx.options.limits);
    for word in 2..s.word_count() {
        expect_value_type(s, word)?;
        let member = s.declared(word);
        if member.op == Op::TypeStruct {
            let has_built_ins = cx.decorations.any_member_has(member.id, Decoration::BuiltIn);
            require!(
                !has_built_ins,
                s.at(word),
                Rule::BuiltInBlock,
                "{} has built-in members, so it cannot be a member of another structure",
                s.shown(word)
            );
        } else if member.op == Op::TypeRuntimeArray && cx.vulkan {
            let cause = Rule::RuntimeArray.vuid(4680);
            require!(
                word + 1 == s.word_count(),
                s.at(word),
                cause,
                "in Vulkan only the last member of a structure may be a runtime array"
            );
            require!(
                cx.is_block(ty.id),
                s.at(word),
                cause,
                "in Vulkan a structure with a runtime array must be decorated Block or BufferBlock"
            );
        }
    }
    s.expect_within(ty.lanes as usize, limits.struct_members, "the number of members", "struct-members")?;
    s.expect_within(ty.depth.into(), limits.struct_depth, "the depth of nested structures", "struct-depth")?;
    if cx.decorations.any_member_has(ty.id, Decoration::BuiltIn) {
        let plain =
            (0..ty.lanes).find(|&member| cx.decorations.find_on_member(ty.id, member, Decoration::BuiltIn).is_none());
        if let Some(member) = plain {
            let message = format_args!(
                "some members of {} are built-ins, so all must be, but member {member} is not",
                s.shown(1)
            );
            s.at(member as usize + 2).fault(Rule::BuiltInBlock, message).report()?;
        }
    }
    if cx.vulkan && !cx.options.before_hlsl_legalization {
        let (is_heap, is_bindless) = (cx.has(Capability::DescriptorHeapEXT), cx.has(Capability::BindlessTextureNV));
        let opaque = Contents::KERNEL_OBJECT.or(match (is_heap, is_bindless) {
            (_, true) => Contents::NONE,
            (true, false) => Contents::SAMPLED_IMAGE,
            (false, false) => Contents::TEXTURE,
        });
        if let Some(word) = (2..s.word_count()).find(|&word| ty.holds(opaque) && s.declared(word).holds(opaque)) {
            let message =
                format_args!("in Vulkan a structure cannot hold an opaque type, as {} is or holds", s.shown(word));
            s.at(word).fault(Rule::OpaqueMember.vuid(if is_heap { 11482 } else { 4667 }), message).report()?;
        }
    }
    Ok(())
}

#[inline(always)]
fn pointer(s: &Site) -> Check {
    require!(
        s.declared(3).exists(),
        s.at(3),
        Rule::TypePart,
        "a pointer must point to a type, but {} comes from {}",
        s.shown(3),
        s.def(3).op()
    );
    if s.declared(3).op == Op::TypeFunction {
        s.at(3).expect_capability(
            &[Capability::FunctionPointersINTEL],
            Rule::TypeCapability,
            "a pointer to a function",
        )?;
    }
    super::environment::check_storage_class(s, 2)
}

fn untyped_pointer(s: &Site) -> Check {
    use StorageClass as S;
    match S(s.word(2)) {
        _ if !s.cx.vulkan => {}
        S::Workgroup => {
            s.at(2).expect_capability(
                &[Capability::WorkgroupMemoryExplicitLayoutKHR],
                Rule::TypeCapability,
                "an untyped pointer into Workgroup",
            )?;
        }
        S::StorageBuffer | S::PhysicalStorageBuffer | S::Uniform | S::PushConstant => {}
        storage => require!(
            matches!(storage, S::UniformConstant | S::Image) && s.cx.has(Capability::DescriptorHeapEXT),
            s.at(2),
            Rule::StorageClassEnvironment.vuid(11417),
            "in Vulkan an untyped pointer must point into memory with an explicit layout, which {storage} is not"
        ),
    }
    Ok(())
}

fn forward_pointer(s: &Site) -> Check {
    let (pointer, storage) = (s.declared(1), StorageClass(s.word(2)));
    s.expect_def(1, &[Op::TypePointer, Op::TypeUntypedPointerKHR])?;
    require!(pointer.storage() == Some(storage), s.at(2), Rule::ForwardPointer, "this announces {storage}, but the pointer is declared otherwise"; see(s.def(1), "declared here"));
    let is_struct = s.cx.module.def(pointer.element).op() == Op::TypeStruct;
    require!(pointer.op != Op::TypePointer || is_struct, s.at(1), Rule::ForwardPointer, "a forward pointer must point to a structure"; see(s.def(1), "declared here"));
    let is_physical = storage == StorageClass::PhysicalStorageBuffer;
    require!(
        !s.cx.vulkan || is_physical,
        s.at(2),
        Rule::ForwardPointer.vuid(4711),
        "in Vulkan a forward pointer must point into PhysicalStorageBuffer, not {storage}"
    );
    Ok(())
}

fn function(s: &Site) -> Check {
    s.expect_declared(2)?;
    (3..s.word_count()).try_for_each(|word| expect_value_type(s, word))?;
    s.expect_within(s.word_count() - 3, s.cx.options.limits.function_args, "the number of parameters", "function-args")
}

fn cooperative_matrix(s: &Site) -> Check {
    let (cx, component) = (s.cx, s.declared(2));
    expect_part(s, 2, NUMBER)?;
    expect_enabled(
        s,
        &[Capability::BFloat16CooperativeMatrixKHR],
        !component.is(Class::BFLOAT),
        "a cooperative matrix of bfloat16",
    )?;
    expect_enabled(
        s,
        &[Capability::Float8CooperativeMatrixEXT],
        !component.is(Class::SMALL_FLOAT),
        "a cooperative matrix of 8-bit floats",
    )?;
    (3..s.word_count()).try_for_each(|word| expect_integer_constant(s, word, INT))?;
    let Some(scope) = s.integer(3).map(|scope| Scope(scope as u32)) else { return Ok(()) };
    let is_fit = matches!(scope, Scope::Workgroup | Scope::Subgroup);
    require!(
        is_fit,
        s.at(3),
        Rule::ScopeEnvironment.vuid(12243),
        "a cooperative matrix has the scope Workgroup or Subgroup, not {scope}"
    );
    // The workgroup's size decides the share of each invocation, so it must be known by here.
    for entry in cx.entry_points.iter().filter(|_| scope == Scope::Workgroup) {
        let by_id = cx.mode(entry.function, ExecutionMode::LocalSizeId);
        let is_late = |&id: &u32| cx.module.def(Id(id)).offset() > s.offset();
        let is_known = by_id.map_or(cx.mode(entry.function, ExecutionMode::LocalSize).is_some(), |mode| {
            !mode.operands.iter().any(is_late)
        });
        require!(is_known, s.at(3), Rule::TypeOperand, "a matrix of Workgroup scope needs LocalSize, or a LocalSizeId whose constants come before it"; see_word(entry.instruction, 2, "this entry point has neither"));
    }
    Ok(())
}

fn tensor_addressing(s: &Site) -> Check {
    s.expect(2, INT32)?;
    let dimensions = s.integer(2);
    require!(
        dimensions.is_none_or(|count| (1..=5).contains(&count)),
        s.at(2),
        Rule::TypeOperand,
        "{} must be from 1 to 5",
        s.subject(2)
    );
    if s.op() == Op::TypeTensorLayoutNV {
        s.expect(3, INT32)?;
        let is_known = s.integer(3).is_none_or(|mode| TensorClampMode(mode as u32).name().is_some());
        require!(is_known, s.at(3), Rule::TypeOperand, "{} must be a TensorClampMode", s.subject(3));
        return Ok(());
    }
    s.expect(3, BOOL)?;
    (4..s.word_count()).try_for_each(|word| s.expect(word, INT32))?;
    let count = s.words_from(4).len() as u64;
    let mut values: Vec<u64> = (4..s.word_count()).filter_map(|word| s.integer(word)).collect();
    values.sort_unstable();
    let is_permutation = values.iter().all(|&value| value < count)
        && (values.len() as u64 != count || values.iter().copied().eq(0..count));
    require!(
        dimensions.is_none_or(|dimensions| dimensions == count) && is_permutation,
        s,
        Rule::TypeOperand,
        "a tensor view lists each of its dimensions once, in any order"
    );
    Ok(())
}

fn tensor(s: &Site) -> Check {
    expect_part(s, 2, Class::SCALAR)?;
    if s.has(3) {
        expect_integer_constant(s, 3, INT)?;
        require!(s.integer(3) != Some(0), s.at(3), Rule::TypeOperand, "the rank of a tensor must be at least 1");
    }
    if s.has(4) {
        s.expect_constant(4, Rule::TypeOperand)?;
        super::tensor::expect_one_per_dimension(s, 4, s.integer(3))?;
        let has_zero = s.def(4).ids_from(3).any(|size| s.cx.integer(size) == Some(0));
        require!(!has_zero, s.at(4), Rule::TypeOperand, "each dimension of a tensor must be at least 1");
    }
    Ok(())
}

fn buffer(s: &Site) -> Check {
    let storage = StorageClass(s.word(2));
    require!(
        matches!(storage, StorageClass::Uniform | StorageClass::StorageBuffer),
        s.at(2),
        Rule::TypeOperand,
        "a buffer is Uniform or StorageBuffer, not {storage}"
    );
    Ok(())
}
