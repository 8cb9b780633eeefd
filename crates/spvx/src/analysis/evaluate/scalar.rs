//! Booleans and numbers of up to 64 bits.

use super::float::Format;
use crate::analysis::{Analysis, Class};
use crate::spirv::{FPEncoding, Id, Op};
use std::fmt;

/// How the bits of a scalar are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarKind {
    /// Zero or one.
    Bool,
    /// An unsigned integer.
    Unsigned,
    /// An integer in two's complement.
    Signed,
    /// A float: IEEE 754 unless an encoding is named.
    Float(Option<FPEncoding>),
}

/// The type of a scalar. It prints as `bool`, `u32`, `i8`, `f16`, `bf16` or `f8e4m3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScalarType {
    /// How its bits are read.
    pub kind: ScalarKind,
    /// How many bits it has. A boolean has the 32 of a `VkBool32`.
    pub width: u32,
}

impl ScalarType {
    /// The boolean type.
    pub const BOOL: ScalarType = ScalarType { kind: ScalarKind::Bool, width: 32 };

    /// The scalar type that `id` declares.
    #[inline]
    pub fn of(analysis: &Analysis, id: Id) -> Option<ScalarType> {
        let ty = analysis.ty(id);
        let kind = match ty.op {
            Op::TypeBool => return Some(ScalarType::BOOL),
            Op::TypeInt if ty.is(Class::SIGNED) => ScalarKind::Signed,
            Op::TypeInt => ScalarKind::Unsigned,
            Op::TypeFloat if ty.is(Class::IEEE_FLOAT) => ScalarKind::Float(None),
            Op::TypeFloat => ScalarKind::Float(analysis.module.def(id).get(3).map(FPEncoding)),
            _ => return None,
        };
        Some(ScalarType { kind, width: ty.width })
    }

    /// The bytes that a value takes in memory.
    pub fn size(self) -> u32 {
        self.width.div_ceil(8)
    }

    /// Whether it is an integer type.
    pub fn is_integer(self) -> bool {
        matches!(self.kind, ScalarKind::Unsigned | ScalarKind::Signed)
    }
}

impl fmt::Display for ScalarType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.width;
        match self.kind {
            ScalarKind::Bool => f.write_str("bool"),
            ScalarKind::Unsigned => write!(f, "u{width}"),
            ScalarKind::Signed => write!(f, "i{width}"),
            ScalarKind::Float(None) => write!(f, "f{width}"),
            ScalarKind::Float(Some(FPEncoding::BFloat16KHR)) => write!(f, "bf{width}"),
            ScalarKind::Float(Some(FPEncoding::Float8E4M3EXT)) => write!(f, "f{width}e4m3"),
            ScalarKind::Float(Some(FPEncoding::Float8E5M2EXT)) => write!(f, "f{width}e5m2"),
            ScalarKind::Float(Some(encoding)) => write!(f, "f{width}_{encoding}"),
        }
    }
}

/// A boolean or a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    ty: ScalarType,
    bits: u64,
}

impl Scalar {
    /// The value with the low bits of `bits`, if the type has from 1 to 64.
    #[inline]
    pub fn new(ty: ScalarType, bits: u64) -> Option<Scalar> {
        let bits = if ty.kind == ScalarKind::Bool { u64::from(bits != 0) } else { bits };
        (1..=64).contains(&ty.width).then(|| Scalar { ty, bits: bits & u64::MAX >> (64 - ty.width) })
    }

    /// Its type.
    pub fn ty(self) -> ScalarType {
        self.ty
    }

    /// Its bits, with zeros above its width.
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// Its bits read in two's complement, whatever its type.
    pub fn signed_bits(self) -> i64 {
        (self.bits << (64 - self.ty.width)) as i64 >> (64 - self.ty.width)
    }

    /// The value of a boolean.
    pub fn to_bool(self) -> Option<bool> {
        (self.ty.kind == ScalarKind::Bool).then_some(self.bits != 0)
    }

    /// The value of an integer.
    pub fn to_integer(self) -> Option<i128> {
        match self.ty.kind {
            ScalarKind::Unsigned => Some(self.bits.into()),
            ScalarKind::Signed => Some(self.signed_bits().into()),
            _ => None,
        }
    }

    /// The exact value of a float of a known format.
    pub fn to_float(self) -> Option<f64> {
        Some(Format::of(self.ty)?.decode(self.bits))
    }

    /// The literal of the `OpConstant` that holds this number.
    pub fn words(self) -> impl ExactSizeIterator<Item = u32> {
        let bits = if self.ty.kind == ScalarKind::Signed { self.signed_bits() as u64 } else { self.bits };
        [bits as u32, (bits >> 32) as u32].into_iter().take(self.ty.width.div_ceil(32) as usize)
    }
}

impl From<bool> for Scalar {
    fn from(value: bool) -> Scalar {
        Scalar { ty: ScalarType::BOOL, bits: value.into() }
    }
}

/// A float prints with the fewest digits that give it back as an `f32` or an `f64`.
impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.to_bool(), self.to_integer(), self.to_float()) {
            (Some(value), ..) => value.fmt(f),
            (_, Some(value), _) => value.fmt(f),
            (.., Some(value)) if self.ty.width == 64 => write!(f, "{value:?}"),
            (.., Some(value)) => write!(f, "{:?}", value as f32),
            _ => write!(f, "{:#x}", self.bits),
        }
    }
}
