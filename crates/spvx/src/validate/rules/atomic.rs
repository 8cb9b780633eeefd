//! Atomic operations.

use super::prelude::*;
use super::sync::{MEMORY, SEMANTICS};
use crate::spirv::StorageClass as S;

const POINTER: Want = of(Class::POINTER).and(pointer);
const UPDATE: &[Want] = &[POINTER, MEMORY, SEMANTICS, SAME];
const PLAIN_NUMBER: Class = Class::INT.or(Class::IEEE_FLOAT).and(Class::SCALAR);

pub const TABLE: Table = table! { Op:
    AtomicLoad => gives(of(PLAIN_NUMBER), UPDATE).with_pointers(),
    AtomicStore => needs(&[POINTER, MEMORY, SEMANTICS]).with_pointers(),
    AtomicExchange => gives(by(|s, word| or_half_vector(s, word, PLAIN_NUMBER)), UPDATE).with_pointers(),
    AtomicCompareExchange | AtomicCompareExchangeWeak => gives(of(INT), &[POINTER, MEMORY, SEMANTICS, SEMANTICS, SAME, SAME]).with_pointers(),
    AtomicIIncrement | AtomicIDecrement | AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin | AtomicSMax | AtomicUMax | AtomicAnd | AtomicOr
        | AtomicXor => gives(of(INT), UPDATE).with_pointers(),
    AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT =>
        gives(by(|s, word| or_half_vector(s, word, Class::IEEE_FLOAT.and(Class::SCALAR))), UPDATE).then(float_capability).with_pointers(),
    AtomicFlagTestAndSet => gives(of(BOOL), UPDATE).with_pointers(),
    AtomicFlagClear => needs(&[POINTER, MEMORY, SEMANTICS]).with_pointers(),
};

pub fn is_atomic(op: Op) -> bool {
    (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
        || matches!(
            op,
            Op::AtomicFlagTestAndSet | Op::AtomicFlagClear | Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT
        )
}

pub fn is_half_vector(cx: &Context, ty: &Type) -> bool {
    let class = Class::IEEE_FLOAT.and(Class::BITS_16).and(Class::VECTOR).and(Class::LANES_2.or(Class::LANES_4));
    ty.is(class) && cx.has(Capability::AtomicFloat16VectorNV)
}

fn or_half_vector(s: &Site, word: usize, class: Class) -> Check {
    if is_half_vector(s.cx, s.ty(word)) { Ok(()) } else { s.expect(word, class) }
}

fn pointer(s: &Site, word: usize) -> Check {
    let (cx, pointer) = (s.cx, s.ty(word));
    let value = if s.op() == Op::AtomicStore { 4 } else { 1 };
    let data = if pointer.op == Op::TypePointer { cx.ty(pointer.element) } else { s.ty(value) };
    match s.op() {
        Op::AtomicFlagTestAndSet | Op::AtomicFlagClear if !(pointer.op == Op::TypePointer && data.is(INT32)) => {
            s.mismatch(word, format_args!("point to {INT32}"))?;
        }
        Op::AtomicFlagTestAndSet | Op::AtomicFlagClear => {}
        Op::AtomicStore if !data.is(NUMBER) => s.mismatch(word, format_args!("point to {NUMBER}"))?,
        _ => s.expect_type(value, data.id, "the type that the Pointer points to")?,
    }
    if data.is(INT.and(Class::BITS_64)) {
        s.expect_capability(&[Capability::Int64Atomics], Rule::TypeCapability, "an atomic on 64 bits")?;
    }
    let (classes, vuid): (&[S], _) = match () {
        _ if cx.shader && cx.vulkan => (
            &[
                S::Uniform,
                S::StorageBuffer,
                S::Workgroup,
                S::Image,
                S::PhysicalStorageBuffer,
                S::TaskPayloadWorkgroupEXT,
            ],
            4686,
        ),
        _ if cx.opencl && cx.options.target == crate::target::Target::OpenCl1_2 => {
            (&[S::Function, S::Workgroup, S::CrossWorkgroup], 0)
        }
        _ if cx.opencl => (&[S::Function, S::Workgroup, S::CrossWorkgroup, S::Generic], 0),
        _ => (&ANYWHERE[usize::from(cx.shader)..], 0),
    };
    s.expect_storage(word, classes, Rule::AtomicStorage.vuid(vuid))
}

/// A shader has all but the first.
const ANYWHERE: &[S] = &[
    S::Function,
    S::Uniform,
    S::StorageBuffer,
    S::Workgroup,
    S::CrossWorkgroup,
    S::Generic,
    S::AtomicCounter,
    S::Image,
    S::PhysicalStorageBuffer,
    S::TaskPayloadWorkgroupEXT,
];

fn float_capability(s: &Site) -> Check {
    use Capability as C;
    let capability = match (s.op() == Op::AtomicFAddEXT, s.result().width) {
        _ if !s.cx.shader || s.result().is(Class::VECTOR) => return Ok(()),
        (true, 16) => C::AtomicFloat16AddEXT,
        (true, 32) => C::AtomicFloat32AddEXT,
        (true, _) => C::AtomicFloat64AddEXT,
        (false, 16) => C::AtomicFloat16MinMaxEXT,
        (false, 32) => C::AtomicFloat32MinMaxEXT,
        (false, _) => C::AtomicFloat64MinMaxEXT,
    };
    s.at(1).expect_capability(&[capability], Rule::TypeCapability, "this atomic on floats")
}
