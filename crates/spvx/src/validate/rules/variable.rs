//! Variables: their types, initializers and storage classes.

use super::prelude::*;
use crate::spirv::{BuiltIn, Dim, StorageClass as S};

pub const TABLE: Table = table! { Op:
    Variable => gives(kind(Op::TypePointer), &[]).then(variable),
    UntypedVariableKHR => gives(kind(Op::TypeUntypedPointerKHR), &[]).then(variable).taking(Marks::TYPE.or(Marks::UNTYPED)),
};

/// The type that a variable holds; [`Type::NONE`] for an untyped one that states none.
#[inline]
pub fn data_type<'a>(cx: &'a Context, variable: Instruction) -> &'a Type {
    cx.ty(if variable.op() == Op::Variable { cx.ty(variable.id(1)).pointee() } else { variable.id(4) })
}

#[inline(always)]
fn variable(s: &Site) -> Check {
    let (cx, storage, data) = (s.cx, S(s.word(3)), data_type(s.cx, s.instruction));
    let is_local = cx.function.get() != 0;
    let stated = s.result().storage().unwrap_or(storage);
    require!(storage == stated, s.at(3), Rule::VariableStorage, "the variable is in {storage}, but its type points into {stated}"; see(s.def(1), "declared here"));
    require!(
        is_local == (storage == S::Function),
        s.at(3),
        Rule::VariableStorage,
        "{}",
        match is_local {
            true => format!("a variable in a function must be in Function storage, not {storage}"),
            false => "a variable in Function storage must stand in a function".to_owned(),
        }
    );
    require!(
        !matches!(storage, S::Generic | S::PhysicalStorageBuffer),
        s.at(3),
        Rule::VariableStorage,
        "no variable can be in {storage}"
    );
    if s.op() == Op::UntypedVariableKHR {
        untyped(s, storage)?;
    }
    let initializer = if s.op() == Op::Variable { 4 } else { 5 };
    if s.has(initializer) {
        check_initializer(s, initializer, storage, data)?;
    }
    // Most variables are local and hold only plain numbers.
    if is_local && !data.holds(UNUSUAL.or(cx.storage_only)) {
        return Ok(());
    }
    check_contents(s, storage, data)?;
    check_small_types(s, storage, data)?;
    if cx.vulkan { check_for_vulkan(s, storage, data) } else { Ok(()) }
}

const UNUSUAL: Contents = Contents::RUNTIME_ARRAY.or(Contents::LOGICAL_POINTER).or(Contents::PHYSICAL_POINTER);

fn untyped(s: &Site, storage: S) -> Check {
    if s.has(4) {
        return s.expect_declared(4);
    }
    require!(
        !matches!(storage, S::Function | S::Private | S::Workgroup),
        s,
        Rule::VariableType,
        "an untyped variable in {storage} must state its data type"
    );
    let built_in = s.cx.decorations.value(s.id(2), Decoration::BuiltIn).map(BuiltIn);
    let is_heap = matches!(built_in, Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT));
    let cause = Rule::VariableType.vuid(if storage == S::UniformConstant { 11347 } else { 11167 });
    require!(
        !s.cx.vulkan || (is_heap && storage == S::UniformConstant),
        s,
        cause,
        "in Vulkan an untyped variable must state its data type, unless it is a descriptor heap"
    );
    Ok(())
}

fn check_initializer(s: &Site, word: usize, storage: S, data: &Type) -> Check {
    let (cx, value) = (s.cx, s.def(word));
    let is_global = value.op().is_variable() && S(value.word(3)) != S::Function;
    require!(is_global || cx.is_constant(s.id(word)), s.at(word), Rule::Initializer, "an initializer must be a constant or a global variable, but {} comes from {}", s.shown(word), value.op(); see(value, "defined here"));
    s.expect_type(word, data.id, "that of the variable")?;
    match storage {
        S::Output | S::Private | S::Function => {}
        S::Workgroup if cx.vulkan => {
            require!(
                value.op() == Op::ConstantNull,
                s.at(word),
                Rule::Initializer.vuid(4734),
                "in Vulkan a Workgroup variable can only be initialized with OpConstantNull"
            );
        }
        _ => require!(
            !cx.vulkan
                && !matches!(
                    storage,
                    S::Input | S::TaskPayloadWorkgroupEXT | S::HitObjectAttributeNV | S::HitObjectAttributeEXT
                ),
            s.at(word),
            Rule::Initializer.vuid(4651),
            "a variable in {storage} cannot have an initializer"
        ),
    }
    Ok(())
}

fn check_contents(s: &Site, storage: S, data: &Type) -> Check {
    let cx = s.cx;
    let is_private = matches!(storage, S::Function | S::Private);
    let is_internal = is_private
        || matches!(
            storage,
            S::Workgroup | S::CrossWorkgroup | S::NodePayloadAMDX | S::HitObjectAttributeEXT | S::UniformConstant
        )
        || ((S::CallableDataKHR..=S::TaskPayloadWorkgroupEXT).contains(&storage)
            && storage != S::ShaderRecordBufferKHR);
    if data.holds(Contents::BOOL) && !is_internal {
        let has_built_ins = cx.decorated(s.id(2), Decoration::BuiltIn)
            || cx.decorations.any_member_has(data.without_arrays(), Decoration::BuiltIn);
        let is_built_in = matches!(storage, S::Input | S::Output) && has_built_ins;
        require!(
            is_built_in,
            s.at(1),
            Rule::VariableType.vuid(if matches!(storage, S::Input | S::Output) { 7290 } else { 0 }),
            "a boolean has no size, so a variable in {storage} cannot hold one unless it is a built-in"
        );
    }
    require!(
        !data.holds(Contents::COOPERATIVE_MATRIX) || is_private,
        s.at(3),
        Rule::VariableType,
        "a cooperative matrix can only be held in Function or Private storage, not {storage}"
    );
    let element = cx.ty(data.without_arrays());
    match storage {
        S::TileAttachmentQCOM => check_tile_attachment(s, data)?,
        S::TileImageEXT => {
            let is_tile =
                element.op == Op::TypeImage && Dim(cx.module.def(element.id).word(3)) == Dim::TileImageDataEXT;
            require!(
                is_tile,
                s.at(1),
                Rule::VariableType.vuid(8724),
                "a TileImageEXT variable holds a tile image, but this one holds {}",
                cx.name(data.id)
            );
        }
        _ => {}
    }
    if data.holds(Contents::LOGICAL_POINTER) && cx.logical_pointers {
        let held = super::pointers::first_logical_pointer(cx, data).storage();
        let cause = Rule::PointerInVariable;
        require!(cx.allows_variable_pointer(held), s.at(1), cause, "under logical addressing a variable cannot hold a pointer into {}", held.unwrap_or_default(); help(super::pointers::variable_pointer_help(held)));
        require!(
            is_private,
            s.at(3),
            cause,
            "a variable that holds a logical pointer must be in Function or Private storage, not {storage}"
        );
    }
    Ok(())
}

/// Without arithmetic on 8- or 16-bit types, each storage class needs a capability to hold them.
fn check_small_types<'a>(s: &Site<'a>, mut storage: S, mut data: &'a Type) -> Check {
    use Capability as C;
    let cx = s.cx;
    while let Some((pointer_storage, pointee)) = data.storage().zip(cx.element(data)) {
        (storage, data) = (pointer_storage, pointee);
    }
    for (bits, contents) in [(16, Contents::INT_16), (16, Contents::FLOAT_16), (8, Contents::INT_8)] {
        if !(data.holds(contents) && cx.storage_only.intersects(contents)) {
            continue;
        }
        let is_buffer_block = cx.decorated(cx.without_array(data).id, Decoration::BufferBlock);
        let capability = match (storage, bits) {
            (S::StorageBuffer | S::PhysicalStorageBuffer, 16) => C::StorageBuffer16BitAccess,
            (S::Uniform, 16) if is_buffer_block => C::StorageBuffer16BitAccess,
            (S::Uniform, 16) => C::UniformAndStorageBuffer16BitAccess,
            (S::PushConstant, 16) => C::StoragePushConstant16,
            (S::Input | S::Output, 16) => C::StorageInputOutput16,
            (S::Workgroup, 16) => C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
            (S::StorageBuffer | S::PhysicalStorageBuffer, _) => C::StorageBuffer8BitAccess,
            (S::Uniform, _) if is_buffer_block => C::StorageBuffer8BitAccess,
            (S::Uniform, _) => C::UniformAndStorageBuffer8BitAccess,
            (S::PushConstant, _) => C::StoragePushConstant8,
            (S::Workgroup, _) => C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
            _ if contents == Contents::FLOAT_16 => C::Float16,
            (_, 16) => C::Int16,
            _ => C::Int8,
        };
        s.at(1).expect_capability(
            &[capability],
            Rule::TypeCapability,
            &format!("a {storage} variable with {bits}-bit parts"),
        )?;
    }
    Ok(())
}

fn check_for_vulkan(s: &Site, storage: S, data: &Type) -> Check {
    let (cx, element) = (s.cx, s.cx.without_array(data));
    let expect = |is_fit: bool, vuid: u16, what: &str| {
        require!(
            is_fit || !data.exists(),
            s.at(1),
            Rule::VariableType.vuid(vuid),
            "in Vulkan a {storage} variable {what}, but this one holds {}",
            cx.name(data.id)
        );
        Ok(())
    };
    match storage {
        S::UniformConstant => {
            let is_handle = matches!(
                element.op,
                Op::TypeImage
                    | Op::TypeSampler
                    | Op::TypeSampledImage
                    | Op::TypeAccelerationStructureKHR
                    | Op::TypeTensorARM
            );
            expect(
                is_handle,
                4655,
                "holds an image, a sampler, an acceleration structure, a tensor or an array of those",
            )?;
        }
        S::Uniform | S::StorageBuffer => {
            expect(element.op == Op::TypeStruct, 6807, "holds a structure or an array of structures")?
        }
        S::PushConstant => expect(data.op == Op::TypeStruct, 6808, "holds a structure")?,

        S::Input | S::Output => {
            expect(!data.holds(Contents::BFLOAT), 10370, "cannot hold bfloat16")?;
            expect(!data.holds(Contents::SMALL_FLOAT), 10823, "cannot hold 8-bit floats")?;
        }
        _ => {}
    }
    if !matches!(storage, S::Input | S::Output) {
        let is_invariant = cx.decorated(s.id(2), Decoration::Invariant)
            || cx.decorations.any_member_has(data.id, Decoration::Invariant);
        require!(
            !is_invariant,
            s.at(3),
            Rule::DecorationStorage.vuid(4677),
            "in Vulkan only an Input or Output variable may be Invariant, and this is in {storage}"
        );
    }
    if data.holds(Contents::LONG_VECTOR.or(Contents::ID_VECTOR)) && !matches!(storage, S::Function | S::Private) {
        let has_layout = matches!(storage, S::Uniform | S::StorageBuffer | S::PushConstant | S::ShaderRecordBufferKHR);
        expect(
            cx.has(Capability::LongVectorEXT) || !data.holds(Contents::ID_VECTOR),
            0,
            "cannot hold a cooperative vector",
        )?;
        let is_laid_out = has_layout || (storage == S::Workgroup && cx.decorated(data.id, Decoration::Block));
        expect(
            has_layout || storage == S::Workgroup || !data.holds(Contents::LONG_VECTOR),
            12297,
            "cannot hold a vector of more than four components",
        )?;
        expect(
            !is_laid_out || !data.holds(Contents::OPEN_VECTOR),
            12294,
            "with a layout cannot hold a vector whose length is specialized",
        )?;
    }
    if data.holds(Contents::RUNTIME_ARRAY) { check_runtime_array(s, storage, data) } else { Ok(()) }
}

fn check_runtime_array(s: &Site, storage: S, data: &Type) -> Check {
    let (cx, cause) = (s.cx, Rule::RuntimeArray.vuid(4680));
    if data.op == Op::TypeRuntimeArray {
        s.at(1).expect_capability(
            &[Capability::RuntimeDescriptorArray],
            cause,
            "a variable that is a runtime array",
        )?;
        let is_descriptor = matches!(storage, S::StorageBuffer | S::Uniform | S::UniformConstant);
        require!(
            is_descriptor,
            s.at(3),
            cause,
            "in Vulkan a variable that is a runtime array must be an array of descriptors, and {storage} holds none"
        );
    } else if cx.members(data.id).any(|member| cx.ty(member).op == Op::TypeRuntimeArray) {
        let is_buffer = match storage {
            S::StorageBuffer | S::ShaderRecordBufferKHR => cx.decorated(data.id, Decoration::Block),
            S::Uniform => true,
            _ => false,
        };
        require!(is_buffer, s.at(1), cause, "in Vulkan a structure that ends in a runtime array must be the block of a buffer"; see(cx.module.def(data.id), "declared here"));
    }
    Ok(())
}

fn check_tile_attachment(s: &Site, element: &Type) -> Check {
    let (cx, id, image) = (s.cx, s.id(2), s.cx.module.def(element.id));
    if element.op == Op::TypeImage {
        require!(
            Dim(image.word(3)) == Dim::Dim2D,
            s.at(1),
            Rule::VariableType.vuid(10693),
            "a tile attachment must be a 2D image"
        );
        require!(
            matches!(image.word(7), 1 | 2),
            s.at(1),
            Rule::VariableType.vuid(10694),
            "the image of a tile attachment must have Sampled 1 or 2"
        );
    }
    let is_bound = cx.decorated(id, Decoration::DescriptorSet) && cx.decorated(id, Decoration::Binding);
    require!(
        is_bound,
        s.at(2),
        Rule::DescriptorBinding.vuid(10695),
        "a tile attachment needs a DescriptorSet and a Binding"
    );
    require!(
        !cx.decorated(id, Decoration::Component),
        s.at(2),
        Rule::DecorationStorage.vuid(10696),
        "a tile attachment cannot have a Component"
    );
    Ok(())
}

macro_rules! storage_limits {
    ($($storage:ident $(in $vulkan:ident)?: $stages:expr, $vuid:literal;)*) => {
        /// The stages that have a storage class, if not all do.
        #[inline]
        pub fn storage_limit(cx: &Context, storage: S) -> Option<&'static StageLimit> {
            match storage {
                $(S::$storage $(if cx.$vulkan)? => {
                    static LIMIT: StageLimit = StageLimit::only($stages).because(concat!(stringify!($storage), " storage"), $vuid);
                    Some(&LIMIT)
                })*
                _ => None,
            }
        }
    };
}

storage_limits! {
    Output in vulkan: Stages::ALL.without(Stages::COMPUTE.or(Stages::RAY)), 4644;
    Workgroup in vulkan: Stages::WORKGROUP, 4645;
    TileImageEXT in vulkan: Stages::FRAGMENT, 8720;
    RayPayloadKHR: Stages::TRACING, 4698;
    IncomingRayPayloadKHR: Stages::ANY_HIT.or(Stages::CLOSEST_HIT).or(Stages::MISS), 4699;
    HitAttributeKHR: Stages::HIT, 4701;
    CallableDataKHR: Stages::TRACING.or(Stages::CALLABLE), 4704;
    IncomingCallableDataKHR: Stages::CALLABLE, 4705;
    ShaderRecordBufferKHR: Stages::RAY, 7119;
    TaskPayloadWorkgroupEXT: Stages::TASK_EXT.or(Stages::MESH_EXT), 0;
    HitObjectAttributeNV: Stages::TRACING, 0;
    HitObjectAttributeEXT: Stages::TRACING, 0;
}

#[inline]
pub fn limit_by_storage(s: &Site, storage: Option<S>) {
    if let Some(limit) = storage.and_then(|storage| storage_limit(s.cx, storage)) {
        s.limit_stages(limit);
    }
}
