//! Ray tracing pipelines, ray queries and hit objects.

use super::prelude::*;
use crate::spirv::{RayFlags, StorageClass as S};

const I: Want = of(INT32);
const U: Want = of(UINT32);
const F: Want = of(FLOAT32);
const B: Want = of(BOOL);
const VEC3: Want = of(vector(FLOAT32, 3));
const FLAGS: Want = I.and(flags);
const SCENE: Want = kind(Op::TypeAccelerationStructureKHR);
const QUERY: Want = by(|s, word| object(s, word, &[Op::TypeRayQueryKHR]));
const HIT: Want = by(|s, word| object(s, word, &[Op::TypeHitObjectNV, Op::TypeHitObjectEXT]));
const WHICH: Want = I.constant();
const PAYLOAD: Want = by(|s, word| variable(s, word, &[S::RayPayloadKHR, S::IncomingRayPayloadKHR]));
const ATTRIBUTES: Want = by(|s, word| variable(s, word, &[S::HitObjectAttributeNV, S::HitObjectAttributeEXT]));
const TRANSFORM: Want = by(transform);
const TRIANGLE: Want = by(|s, word| array(s, word, 3, vector(FLOAT32, 3)));
const SEGMENT: Want = by(|s, word| array(s, word, 2, vector(FLOAT32, 3)));
const RADII: Want = by(|s, word| array(s, word, 2, FLOAT32));

static TRACING: StageLimit = StageLimit::only(Stages::TRACING);
static CALLING: StageLimit = StageLimit::only(Stages::TRACING.or(Stages::CALLABLE));
static INTERSECTION: StageLimit = StageLimit::only(Stages::INTERSECTION);
static ANY_HIT: StageLimit = StageLimit::only(Stages::ANY_HIT);
static GENERATION: StageLimit = StageLimit::only(Stages::RAY_GENERATION);

static REPACKING: StageLimit = StageLimit::not(Stages::MAXIMAL_RECONVERGENCE).because("", 9565);

const fn query(result: Want) -> Row {
    gives(result, &[QUERY, WHICH]).with_pointers()
}

const fn get(result: Want) -> Row {
    gives(result, &[HIT]).only_in(&TRACING).with_pointers()
}

const fn on_hit(operands: &'static [Want]) -> Row {
    needs(operands).only_in(&TRACING).with_pointers()
}

/// An instruction that reorders, and whose last two operands are a hint and its bits, both or neither.
const fn reorder(operands: &'static [Want]) -> Row {
    needs(operands).then(hint_has_bits).only_in(&GENERATION).with_pointers()
}

pub const TABLE: Table = table! { Op:
    TraceRayKHR => needs(&[SCENE, FLAGS, I, I, I, I, VEC3, F, VEC3, F, PAYLOAD]).then(repacks).only_in(&TRACING).with_pointers(),
    ExecuteCallableKHR => needs(&[U, by(|s, word| variable(s, word, &[S::CallableDataKHR, S::IncomingCallableDataKHR]))]).then(repacks).only_in(&CALLING).with_pointers(),
    ReportIntersectionKHR => gives(B, &[F, U]).then(repacks).only_in(&INTERSECTION),
    IgnoreIntersectionKHR | TerminateRayKHR => UNCHECKED.only_in(&ANY_HIT),
    TraceMotionNV => UNCHECKED.with_pointers(),
    TraceRayMotionNV => rule(repacks).with_pointers(),

    RayQueryInitializeKHR => needs(&[QUERY, SCENE, FLAGS, I, VEC3, F, VEC3, F]).with_pointers(),
    RayQueryTerminateKHR | RayQueryConfirmIntersectionKHR | RayQueryGenerateIntersectionKHR => needs(&[QUERY, F]).with_pointers(),
    RayQueryProceedKHR | RayQueryGetIntersectionFrontFaceKHR | RayQueryGetIntersectionCandidateAABBOpaqueKHR | RayQueryIsSphereHitNV
        | RayQueryIsLSSHitNV => query(B),
    RayQueryGetRayTMinKHR | RayQueryGetIntersectionTKHR | RayQueryGetIntersectionSphereRadiusNV | RayQueryGetIntersectionLSSHitValueNV => query(F),
    RayQueryGetIntersectionTypeKHR | RayQueryGetRayFlagsKHR | RayQueryGetIntersectionInstanceCustomIndexKHR | RayQueryGetIntersectionInstanceIdKHR
        | RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR | RayQueryGetIntersectionGeometryIndexKHR
        | RayQueryGetIntersectionPrimitiveIndexKHR | RayQueryGetIntersectionClusterIdNV => query(I),
    RayQueryGetIntersectionObjectRayDirectionKHR | RayQueryGetIntersectionObjectRayOriginKHR | RayQueryGetWorldRayDirectionKHR
        | RayQueryGetWorldRayOriginKHR | RayQueryGetIntersectionSpherePositionNV => query(VEC3),
    RayQueryGetIntersectionBarycentricsKHR => query(of(vector(FLOAT32, 2))),
    RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR => query(TRANSFORM),
    RayQueryGetIntersectionTriangleVertexPositionsKHR => query(TRIANGLE),
    RayQueryGetIntersectionLSSPositionsNV => query(SEGMENT),
    RayQueryGetIntersectionLSSRadiiNV => query(RADII),

    HitObjectIsEmptyNV | HitObjectIsHitNV | HitObjectIsMissNV | HitObjectIsEmptyEXT | HitObjectIsHitEXT | HitObjectIsMissEXT
        | HitObjectIsSphereHitNV | HitObjectIsLSSHitNV => get(B),
    HitObjectGetCurrentTimeNV | HitObjectGetRayTMaxNV | HitObjectGetRayTMinNV | HitObjectGetCurrentTimeEXT | HitObjectGetRayTMaxEXT
        | HitObjectGetRayTMinEXT | HitObjectGetSphereRadiusNV => get(F),
    HitObjectGetHitKindNV | HitObjectGetPrimitiveIndexNV | HitObjectGetGeometryIndexNV | HitObjectGetInstanceIdNV
        | HitObjectGetInstanceCustomIndexNV | HitObjectGetShaderBindingTableRecordIndexNV | HitObjectGetHitKindEXT
        | HitObjectGetPrimitiveIndexEXT | HitObjectGetGeometryIndexEXT | HitObjectGetInstanceIdEXT | HitObjectGetInstanceCustomIndexEXT
        | HitObjectGetShaderBindingTableRecordIndexEXT | HitObjectGetRayFlagsEXT | HitObjectGetClusterIdNV => get(I),
    HitObjectGetObjectRayDirectionNV | HitObjectGetObjectRayOriginNV | HitObjectGetWorldRayDirectionNV | HitObjectGetWorldRayOriginNV
        | HitObjectGetObjectRayDirectionEXT | HitObjectGetObjectRayOriginEXT | HitObjectGetWorldRayDirectionEXT | HitObjectGetWorldRayOriginEXT
        | HitObjectGetSpherePositionNV => get(VEC3),
    HitObjectGetWorldToObjectNV | HitObjectGetObjectToWorldNV | HitObjectGetWorldToObjectEXT | HitObjectGetObjectToWorldEXT => get(TRANSFORM),
    HitObjectGetShaderRecordBufferHandleNV | HitObjectGetShaderRecordBufferHandleEXT => get(of(vector(INT32, 2))),
    HitObjectGetIntersectionTriangleVertexPositionsEXT => get(TRIANGLE),
    HitObjectGetLSSPositionsNV => get(SEGMENT),
    HitObjectGetLSSRadiiNV => get(RADII),
    HitObjectRecordEmptyNV | HitObjectRecordEmptyEXT | HitObjectSetShaderBindingTableRecordIndexEXT => on_hit(&[HIT, I]),
    HitObjectGetAttributesNV | HitObjectGetAttributesEXT => on_hit(&[HIT, ATTRIBUTES]),
    HitObjectExecuteShaderNV | HitObjectExecuteShaderEXT => on_hit(&[HIT, PAYLOAD]),
    HitObjectTraceRayNV | HitObjectTraceRayEXT => on_hit(&[HIT, SCENE, I, U, U, U, U, VEC3, F, VEC3, F, PAYLOAD]).then(repacks),
    HitObjectTraceRayMotionNV | HitObjectTraceRayMotionEXT => on_hit(&[HIT, SCENE, I, U, U, U, U, VEC3, F, VEC3, F, F, PAYLOAD]).then(repacks),
    HitObjectRecordHitNV => on_hit(&[HIT, SCENE, I, I, I, U, U, U, VEC3, F, VEC3, F, ATTRIBUTES]),
    HitObjectRecordHitMotionNV | HitObjectRecordHitWithIndexMotionNV | HitObjectRecordMissMotionNV => UNCHECKED.with_pointers(),
    HitObjectRecordHitWithIndexNV => on_hit(&[HIT, SCENE, I, I, I, U, U, VEC3, F, VEC3, F, ATTRIBUTES]),
    HitObjectRecordMissNV => on_hit(&[HIT, U, VEC3, F, VEC3, F]),
    HitObjectRecordMissEXT | HitObjectRecordMissMotionEXT => on_hit(&[HIT, I, U, VEC3, F, VEC3, F, F]),
    HitObjectRecordFromQueryEXT => on_hit(&[HIT, QUERY, I, ATTRIBUTES]),
    ReorderThreadWithHintNV | ReorderThreadWithHintEXT => reorder(&[I, I]),
    ReorderThreadWithHitObjectNV | ReorderThreadWithHitObjectEXT => reorder(&[HIT, I, I]),
    HitObjectReorderExecuteShaderEXT => reorder(&[HIT, PAYLOAD, I, I]),
    HitObjectTraceReorderExecuteEXT => reorder(&[HIT, SCENE, I, U, U, U, U, VEC3, F, VEC3, F, PAYLOAD, I, I]),
    HitObjectTraceMotionReorderExecuteEXT => reorder(&[HIT, SCENE, I, U, U, U, U, VEC3, F, VEC3, F, F, PAYLOAD, I, I]),
};

fn object(s: &Site, word: usize, kinds: &[Op]) -> Check {
    if kinds.contains(&s.cx.ty(s.ty(word).pointee()).op) {
        Ok(())
    } else {
        s.mismatch(word, format_args!("point to an {}", one_of(kinds)))
    }
}

fn variable(s: &Site, word: usize, classes: &[S]) -> Check {
    s.expect_def(word, &[Op::Variable])?;
    s.expect_storage(word, classes, Rule::PointerStorage)
}

fn transform(s: &Site, word: usize) -> Check {
    let is_fit = s.ty(word).is(Class::MATRIX.and(Class::LANES_4)) && s.cx.ty(s.ty(word).element).is(vector(FLOAT32, 3));
    if is_fit { Ok(()) } else { s.mismatch(word, format_args!("be a matrix of four columns of three 32-bit floats")) }
}

fn array(s: &Site, word: usize, length: u64, element: Class) -> Check {
    let is_fit = s.cx.array_length(s.ty(word)) == Some(length) && s.cx.ty(s.ty(word).element).is(element);
    if is_fit { Ok(()) } else { s.mismatch(word, format_args!("be an array of {length}, each {element}")) }
}

fn flags(s: &Site, word: usize) -> Check {
    if s.cx
        .word_constant(s.id(word))
        .is_some_and(|flags| RayFlags(flags).intersects(RayFlags::ForceOpacityMicromap2StateEXT))
    {
        s.at(word).expect_capability(
            &[Capability::RayTracingOpacityMicromapEXT],
            Rule::Capability,
            "the flag ForceOpacityMicromap2StateEXT",
        )?;
    }
    Ok(())
}

fn hint_has_bits(s: &Site) -> Check {
    let operands = s.cx.module.grammar().instruction(s.op()).map_or(0, |info| info.operands().count());
    require!(s.word_count() != operands, s, Rule::WordCount, "{} has a Hint without its Bits", s.op());
    repacks(s)
}

/// An instruction that may regroup invocations cannot promise maximal reconvergence.
fn repacks(s: &Site) -> Check {
    if !matches!(s.op(), Op::HitObjectTraceRayNV | Op::HitObjectTraceRayMotionNV) {
        s.limit_stages(&REPACKING);
    }
    Ok(())
}
