//! The type, stages and direction of each built-in (Vulkan, "Built-In Variables").
//!
//! Each number is that of a VUID; zero where Vulkan has none.

use crate::spirv::{BuiltIn as B, StorageClass as S};
use crate::validate::rules::prelude::*;

#[derive(Clone, Copy)]
pub struct Spec {
    pub class: Class,
    pub shape: Shape,
    pub type_vuid: u16,
    pub stages: Stages,
    pub stage_vuid: u16,
    /// `None` where it may be an input or an output.
    pub storage: Option<S>,
    pub storage_vuid: u16,
    /// The stages in which it cannot be an input, and those in which it cannot be an output.
    pub not_input: (Stages, u16),
    pub not_output: (Stages, u16),
    /// For an output of each primitive of a mesh: that it is `PerPrimitiveEXT`, that an array of it has
    /// an element for each primitive, that an array of blocks with it has, and that it is such an array.
    pub per_primitive: Option<[u16; 4]>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Plain,
    /// As `Plain`, and never a member.
    Variable,
    /// Plain, or as a variable an array of that with an element for each vertex.
    PerVertex,
    /// With this length, or any for zero.
    Array(u32),
    PerVertexArray,
    /// Four columns.
    Transform,
}

const fn spec(
    class: Class,
    stages: Stages,
    storage: Option<S>,
    [stage_vuid, storage_vuid, type_vuid]: [u16; 3],
) -> Spec {
    let none = (Stages::NONE, 0);
    Spec {
        class,
        shape: Shape::Plain,
        type_vuid,
        stages,
        stage_vuid,
        storage,
        storage_vuid,
        not_input: none,
        not_output: none,
        per_primitive: None,
    }
}

/// Most built-ins have three VUIDs in a row: for the stage, the storage class and the type.
const fn input(class: Class, stages: Stages, first: u16) -> Spec {
    spec(class, stages, Some(S::Input), [first, first + 1, first + 2])
}

const fn output(class: Class, stages: Stages, first: u16) -> Spec {
    Spec { storage: Some(S::Output), ..input(class, stages, first) }
}

/// An input of every stage.
const fn common(class: Class, first: u16) -> Spec {
    spec(class, Stages::ALL, Some(S::Input), [0, first, first + 1])
}

impl Spec {
    const fn shaped(self, shape: Shape) -> Spec {
        Spec { shape, ..self }
    }

    const fn not_into(self, stages: Stages, vuid: u16) -> Spec {
        Spec { not_input: (stages, vuid), ..self }
    }

    const fn not_out_of(self, stages: Stages, vuid: u16) -> Spec {
        Spec { not_output: (stages, vuid), ..self }
    }

    const fn per_primitive(self, vuids: [u16; 4]) -> Spec {
        Spec { per_primitive: Some(vuids), ..self }
    }
}

const FRAGMENT: Stages = Stages::FRAGMENT;
const FIRST_STAGES: Stages = Stages::VERTEX.or(Stages::MESH);
const GEOMETRY_STAGES: Stages = FIRST_STAGES.or(Stages::TESSELLATION).or(Stages::GEOMETRY);
const LAYERING: Stages = GEOMETRY_STAGES.without(Stages::TESS_CONTROL);
const TRAVERSAL: Stages = Stages::HIT.or(Stages::MISS);
const SURFACE: Stages = Stages::ANY_HIT.or(Stages::CLOSEST_HIT);
const TILED: Stages = FRAGMENT.or(Stages::COMPUTE);
const VEC2: Class = vector(FLOAT32, 2);
const VEC3: Class = vector(FLOAT32, 3);
const VEC4: Class = vector(FLOAT32, 4);
const IVEC2: Class = vector(INT32, 2);
const IVEC3: Class = vector(INT32, 3);
const IVEC4: Class = vector(INT32, 4);

pub fn spec_of(built_in: B) -> Option<Spec> {
    let distance = |first: u16| {
        let spec = spec(FLOAT32, GEOMETRY_STAGES.or(FRAGMENT), None, [first, first + 3, first + 4]);
        spec.shaped(Shape::PerVertexArray).not_into(FIRST_STAGES, first + 1).not_out_of(FRAGMENT, first + 2)
    };
    let position = |class, first: u16| {
        spec(class, GEOMETRY_STAGES, None, [first, first + 2, first + 3])
            .shaped(Shape::PerVertex)
            .not_into(FIRST_STAGES, first + 1)
    };
    let layer = |first: u16| {
        spec(INT32, LAYERING.or(FRAGMENT), None, [first, 0, first + 4])
            .not_into(LAYERING, first + 2)
            .not_out_of(FRAGMENT, first + 3)
    };
    let level = |length, first: u16| {
        let spec = spec(FLOAT32, Stages::TESSELLATION, None, [first, 0, first + 3]).shaped(Shape::Array(length));
        spec.not_into(Stages::TESS_CONTROL, first + 1).not_out_of(Stages::TESS_EVALUATION, first + 2)
    };
    let indices = |class, first: u16| {
        spec(class, Stages::MESH_EXT, Some(S::Output), [first, first + 2, first + 3]).shaped(Shape::Array(0))
    };
    Some(match built_in {
        B::Position => position(VEC4, 4318),
        B::PointSize => position(FLOAT32, 4314),
        B::ClipDistance => distance(4187),
        B::CullDistance => distance(4196),
        B::Layer => layer(4272).per_primitive([7039, 10593, 10594, 10592]),
        B::ViewportIndex => layer(4404).per_primitive([7060, 10602, 10603, 10601]),
        B::PrimitiveId => {
            let readers = Stages::TESSELLATION.or(FRAGMENT).or(Stages::HIT);
            spec(INT32, readers.or(Stages::GEOMETRY).or(Stages::MESH), None, [4330, 0, 4337])
                .not_out_of(readers, 4334)
                .per_primitive([7040, 10596, 10597, 10595])
        }
        B::PrimitiveShadingRateKHR => {
            output(INT32, FIRST_STAGES.or(Stages::GEOMETRY), 4484).per_primitive([7059, 10599, 10600, 10598])
        }
        B::CullPrimitiveEXT => output(BOOL, Stages::MESH_EXT, 7034).per_primitive([7038, 10589, 10590, 7036]),
        B::PrimitivePointIndicesEXT => indices(INT32, 7041),
        B::PrimitiveLineIndicesEXT => indices(IVEC2, 7047),
        B::PrimitiveTriangleIndicesEXT => indices(IVEC3, 7053),
        B::TessLevelOuter => level(4, 4390),
        B::TessLevelInner => level(2, 4394),
        B::TessCoord => input(VEC3, Stages::TESS_EVALUATION, 4387),
        B::PatchVertices => input(INT32, Stages::TESSELLATION, 4308),
        B::InvocationId => input(INT32, Stages::TESS_CONTROL.or(Stages::GEOMETRY), 4257),
        B::VertexIndex => input(INT32, Stages::VERTEX, 4398),
        B::InstanceIndex => input(INT32, Stages::VERTEX, 4263),
        B::BaseVertex => input(INT32, Stages::VERTEX, 4184),
        B::BaseInstance => input(INT32, Stages::VERTEX, 4181),
        B::DrawIndex => input(INT32, FIRST_STAGES.or(Stages::TASK), 4207),
        B::ViewIndex => input(INT32, Stages::ALL.without(Stages::COMPUTE), 4401),
        B::DeviceIndex => common(INT32, 4205),

        B::FragCoord => input(VEC4, FRAGMENT, 4210),
        B::FragDepth => output(FLOAT32, FRAGMENT, 4213),
        B::FragInvocationCountEXT => input(INT32, FRAGMENT, 4217),
        B::FragSizeEXT => input(IVEC2, FRAGMENT, 4220),
        B::FragStencilRefEXT => output(INT, FRAGMENT, 4223),
        B::FrontFacing => input(BOOL, FRAGMENT, 4229),
        B::FullyCoveredEXT => input(BOOL, FRAGMENT, 4232),
        B::HelperInvocation => input(BOOL, FRAGMENT, 4239),
        B::PointCoord => input(VEC2, FRAGMENT, 4311),
        B::SampleId => input(INT32, FRAGMENT, 4354),
        B::SampleMask => spec(INT32, FRAGMENT, None, [4357, 4358, 4359]).shaped(Shape::Array(0)),
        B::SamplePosition => input(VEC2, FRAGMENT, 4360),
        B::ShadingRateKHR => input(INT32, FRAGMENT, 4490),
        B::BaryCoordKHR => input(VEC3, FRAGMENT, 4154),
        B::BaryCoordNoPerspKHR => input(VEC3, FRAGMENT, 4160),
        B::TileOffsetQCOM => input(IVEC2, TILED, 10626),
        B::TileDimensionQCOM => input(IVEC3, TILED, 10629),
        B::TileApronSizeQCOM => input(IVEC2, TILED, 10632),

        B::GlobalInvocationId => input(IVEC3, Stages::WORKGROUP, 4236),
        B::LocalInvocationId => input(IVEC3, Stages::WORKGROUP, 4281),
        B::LocalInvocationIndex => input(INT32, Stages::WORKGROUP, 4284),
        B::NumWorkgroups => input(IVEC3, Stages::WORKGROUP, 4296),
        B::WorkgroupId => input(IVEC3, Stages::WORKGROUP, 4422),
        B::WorkgroupSize => input(IVEC3, Stages::WORKGROUP, 4425),
        B::NumSubgroups => input(INT32, Stages::WORKGROUP, 4293).shaped(Shape::Variable),
        B::SubgroupId => input(INT32, Stages::WORKGROUP, 4367).shaped(Shape::Variable),
        B::SubgroupEqMask => common(IVEC4, 4370).shaped(Shape::Variable),
        B::SubgroupGeMask => common(IVEC4, 4372).shaped(Shape::Variable),
        B::SubgroupGtMask => common(IVEC4, 4374).shaped(Shape::Variable),
        B::SubgroupLeMask => common(IVEC4, 4376).shaped(Shape::Variable),
        B::SubgroupLtMask => common(IVEC4, 4378).shaped(Shape::Variable),
        B::SubgroupLocalInvocationId => common(INT32, 4380).shaped(Shape::Variable),
        B::SubgroupSize => common(INT32, 4382).shaped(Shape::Variable),
        B::WarpsPerSMNV | B::SMCountNV | B::WarpIDNV | B::SMIDNV => spec(INT32, Stages::ALL, Some(S::Input), [0; 3]),
        B::CoreIDARM | B::CoreCountARM | B::CoreMaxIDARM | B::WarpIDARM | B::WarpMaxIDARM => {
            spec(INT32, Stages::ALL, Some(S::Input), [0; 3])
        }
        B::SamplerHeapEXT => {
            spec(Class::ANY, Stages::ALL, Some(S::UniformConstant), [0, 11239, 0]).shaped(Shape::Variable)
        }
        B::ResourceHeapEXT => {
            spec(Class::ANY, Stages::ALL, Some(S::UniformConstant), [0, 11241, 0]).shaped(Shape::Variable)
        }

        B::LaunchIdKHR => input(IVEC3, Stages::RAY, 4266),
        B::LaunchSizeKHR => input(IVEC3, Stages::RAY, 4269),
        B::IncomingRayFlagsKHR => input(INT32, TRAVERSAL, 4248),
        B::CullMaskKHR => input(INT32, TRAVERSAL, 6735),
        B::RayTmaxKHR => input(FLOAT32, TRAVERSAL, 4348),
        B::RayTminKHR => input(FLOAT32, TRAVERSAL, 4351),
        B::WorldRayDirectionKHR => input(VEC3, TRAVERSAL, 4428),
        B::WorldRayOriginKHR => input(VEC3, TRAVERSAL, 4431),
        B::InstanceCustomIndexKHR => input(INT32, Stages::HIT, 4251),
        B::InstanceId => input(INT32, Stages::HIT, 4254),
        B::RayGeometryIndexKHR => input(INT32, Stages::HIT, 4345),
        B::ObjectRayDirectionKHR => input(VEC3, Stages::HIT, 4299),
        B::ObjectRayOriginKHR => input(VEC3, Stages::HIT, 4302),
        B::ObjectToWorldKHR => input(VEC3, Stages::HIT, 4305).shaped(Shape::Transform),
        B::WorldToObjectKHR => input(VEC3, Stages::HIT, 4434).shaped(Shape::Transform),
        B::HitKindKHR => input(INT32, SURFACE, 4242),
        B::HitTNV => input(FLOAT32, SURFACE, 4245),
        B::HitTriangleVertexPositionsKHR => input(VEC3, SURFACE, 8747).shaped(Shape::Array(3)),
        _ => return None,
    })
}
