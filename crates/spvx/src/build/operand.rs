//! The operands that callers pass, before they are checked and encoded.

use super::error::Result;
use crate::analysis::evaluate::{ScalarKind, ScalarType, Setting};
use crate::binary::{NumberKind, NumberType};
use crate::grammar::OperandKind;
use crate::spirv::{self, Id, Op};
use std::fmt;

/// One operand. Handles, numbers, strings and enumerants all convert to it; see [`operands!`](crate::operands).
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Operand<'a> {
    Id(Id),
    Bool(bool),
    U32(u32),
    I32(i32),
    U64(u64),
    I64(i64),
    F32(f32),
    F64(f64),
    String(&'a str),
    /// An enumerant or a mask. A `Scope` or `MemorySemantics` becomes a constant where an id is due.
    Enumerant(OperandKind, u32),
}

/// A slice of [`Operand`](crate::build::Operand)s, each converted from what is given.
///
/// ```
/// use spvx::{build::Operand, operands, spirv::Scope};
///
/// assert_eq!(operands![Scope::Workgroup, 4u32, "four"][1], Operand::U32(4));
/// ```
#[macro_export]
macro_rules! operands {
    ($($operand:expr),* $(,)?) => { &[$($crate::build::Operand::from($operand)),*] };
}

macro_rules! from_plain {
    ($($variant:ident($source:ty))*) => {$(
        impl<'a> From<$source> for Operand<'a> {
            #[inline]
            fn from(value: $source) -> Self {
                Operand::$variant(value)
            }
        }
    )*};
}
from_plain!(Id(Id) Bool(bool) U32(u32) I32(i32) U64(u64) I64(i64) F32(f32) F64(f64) String(&'a str));

/// For the opcode within an `OpSpecConstantOp`.
impl From<Op> for Operand<'_> {
    fn from(op: Op) -> Self {
        Operand::U32(op.0.into())
    }
}

macro_rules! from_enumerant {
    ($($kind:ident)*) => {$(
        impl From<spirv::$kind> for Operand<'_> {
            #[inline]
            fn from(value: spirv::$kind) -> Self {
                Operand::Enumerant(OperandKind::$kind, value.0)
            }
        }
    )*};
}
from_enumerant! {
    ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemorySemantics MemoryAccess
    KernelProfilingInfo RayFlags FragmentShadingRate RawAccessChainOperands SourceLanguage ExecutionModel
    AddressingModel MemoryModel ExecutionMode StorageClass Dim SamplerAddressingMode SamplerFilterMode ImageFormat
    ImageChannelOrder ImageChannelDataType FPRoundingMode FPDenormMode QuantizationModes FPOperationMode
    OverflowModes LinkageType AccessQualifier HostAccessQualifier FunctionParameterAttribute Decoration BuiltIn Scope
    GroupOperation KernelEnqueueFlags Capability RayQueryIntersection RayQueryCommittedIntersectionType
    RayQueryCandidateIntersectionType PackedVectorFormat CooperativeMatrixOperands CooperativeMatrixLayout
    CooperativeMatrixUse CooperativeMatrixReduce TensorClampMode TensorAddressingOperands InitializationModeQualifier
    LoadCacheControl StoreCacheControl NamedMaximumNumberOfRegisters MatrixMultiplyAccumulateOperands FPEncoding
    CooperativeVectorMatrixLayout ComponentType TensorOperands
}

impl Operand<'_> {
    #[inline]
    fn integer(self) -> Option<i128> {
        Some(match self {
            Operand::Bool(value) => value.into(),
            Operand::U32(value) | Operand::Enumerant(_, value) => value.into(),
            Operand::I32(value) => value.into(),
            Operand::U64(value) => value.into(),
            Operand::I64(value) => value.into(),
            _ => return None,
        })
    }

    /// The type that a number has by itself.
    #[inline]
    pub(super) fn number_type(self) -> Option<NumberType> {
        Some(match self {
            Operand::Bool(_) | Operand::U32(_) | Operand::Enumerant(..) => NumberType::U32,
            Operand::I32(_) => NumberType::I32,
            Operand::F32(_) => NumberType::F32,
            Operand::U64(_) => NumberType { width: 64, ..NumberType::U32 },
            Operand::I64(_) => NumberType { width: 64, ..NumberType::I32 },
            Operand::F64(_) => NumberType { width: 64, ..NumberType::F32 },
            Operand::Id(_) | Operand::String(_) => return None,
        })
    }

    /// The bits of a number as `ty` holds it. An integer must fit the width as signed or as unsigned.
    #[inline]
    pub(super) fn bits(self, ty: NumberType) -> Result<u64> {
        let width = ty.width;
        ensure!((1..=64).contains(&width), "literals of {width} bits are not supported");
        let NumberKind::Float(encoding) = ty.kind else {
            let value = self.integer().ok_or_else(|| misuse!("{self} is not an integer"))?;
            ensure!((-(1 << (width - 1))..1 << width).contains(&value), "{value} does not fit in {width} bits");
            return Ok(extend(value as u64, ty));
        };
        let value = match self {
            Operand::F32(value) if width == 32 => return Ok(value.to_bits().into()),
            Operand::F32(value) => value.into(),
            Operand::F64(value) => value,
            _ => self.integer().ok_or_else(|| misuse!("{self} is not a number"))? as f64,
        };
        Ok(match (encoding, width) {
            (None, 64) => value.to_bits(),
            (None, 32) => (value as f32).to_bits().into(),
            _ => {
                let scalar = Setting::Float(value).to_scalar(ScalarType { kind: ScalarKind::Float(encoding), width });
                scalar.ok_or_else(|| misuse!("{self} has no value in that type; see `constant_from_bits`"))?.bits()
            }
        })
    }
}

/// The low bits of `bits`, with the rest of their last word filled as the specification asks.
#[inline]
pub fn extend(bits: u64, ty: NumberType) -> u64 {
    let spare = 64 - ty.width;
    let bits =
        if ty.kind == NumberKind::Signed { ((bits << spare) as i64 >> spare) as u64 } else { bits << spare >> spare };
    if ty.width > 32 { bits } else { bits & 0xFFFF_FFFF }
}

impl fmt::Display for Operand<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Operand::Id(id) => write!(f, "the id {id}"),
            Operand::String(text) => write!(f, "the string {text:?}"),
            Operand::F32(value) => write!(f, "the float {value}"),
            Operand::F64(value) => write!(f, "the float {value}"),
            Operand::Enumerant(kind, _) => write!(f, "a {}", crate::grammar::Grammar::builtin().kind_name(kind)),
            _ => write!(f, "the literal {}", self.integer().unwrap_or_default()),
        }
    }
}
