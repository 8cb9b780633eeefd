//! Evaluates constants, with or without specialization.
//!
//! A value that the specification leaves undefined, or that only a device knows, is [`Unknown`], never a guess.
//! A composite is known part by part: one part may be unknown and the others still be of use.
//!
//! ```
//! use spvx::analysis::Analysis;
//! use spvx::analysis::evaluate::{Constants, SpecId, Specialization, Unset};
//! use spvx::spirv::Id;
//!
//! let text = "OpDecorate %1 SpecId 7  %2 = OpTypeInt 32 0  %1 = OpSpecConstant %2 4
//!             %3 = OpSpecConstantOp %2 IMul %1 %1";
//! let module = spvx::text::assemble(text, &Default::default())?;
//! let analysis = Analysis::new(&module);
//! let constants = Constants::new(&analysis, &Specialization::new().with(SpecId(7), 5), Unset::Default)?;
//! assert_eq!(constants.scalar(Id(3))?.to_integer(), Some(25));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arithmetic;
mod float;
mod operation;
mod scalar;
mod specialization;

pub use scalar::{Scalar, ScalarKind, ScalarType};
pub use specialization::{Assignment, MapEntry, Setting, SpecId, Specialization, SpecializationError};

use super::Analysis;
use crate::binary::{IdMap, Instruction};
use crate::spirv::{Decoration, Id, Op};
use operation::Operation;
use std::fmt;

/// What becomes of a specialization constant to which the caller gives no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unset {
    /// It takes its default.
    Default,
    /// It stays [open](Reason::Open), and so does all that needs it.
    Open,
}

/// The value of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// A boolean or a number.
    Scalar(Scalar),
    /// A vector, matrix, array or structure. [`Constants::parts`] reads it.
    Composite(Composite),
}

impl Value {
    /// The scalar, if it is one.
    pub fn scalar(self) -> Option<Scalar> {
        if let Value::Scalar(scalar) = self { Some(scalar) } else { None }
    }

    /// The composite, if it is one.
    pub fn composite(self) -> Option<Composite> {
        if let Value::Composite(composite) = self { Some(composite) } else { None }
    }
}

/// Names a composite within its [`Constants`]. Composites share parts, so a full walk can be far longer than the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Composite {
    /// Its type.
    pub ty: Id,
    /// How many parts it has. A cooperative matrix has one, which fills it.
    pub len: u32,
    parts: Parts,
}

impl Composite {
    /// The constant instruction that states it; none if an operation computed it, or it is part of a null.
    pub fn declaration(self) -> Option<Id> {
        if let Parts::Declared(id) = self.parts { Some(id) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Parts {
    /// Read from the instruction when they are asked for, so that a table of numbers costs nothing.
    Declared(Id),
    Null,
    /// They start here in [`Constants::computed`].
    Computed(u32),
}

/// A value, or why there is none.
pub type Evaluated = Result<Value, Unknown>;

/// A value cannot be evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unknown {
    /// The id at which evaluation first failed.
    pub id: Id,
    /// Why it did.
    pub reason: Reason,
}

/// Why a value cannot be evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// A specialization constant was left [open](Unset::Open).
    Open,
    /// It is `OpUndef`, or a component that a shuffle leaves undefined.
    Undefined,
    /// A division or remainder by zero.
    DivisionByZero,
    /// A shift, index, conversion or quotient is out of range.
    OutOfRange,
    /// Only the device knows, as with the size of a descriptor.
    DeviceDecides,
    /// It is a pointer, an opaque value, a number of over 64 bits, or a conversion with a rounding of its own.
    Unsupported,
    /// It would exceed [`crate::limits::MAX_COMPUTED_PARTS`], or has more parts than 32 bits count.
    TooLarge,
    /// It is not a constant, or its operands do not fit it.
    Malformed,
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self.reason {
            Reason::Open => "is a specialization constant without a value",
            Reason::Undefined => "is undefined",
            Reason::DivisionByZero => "divides by zero",
            Reason::OutOfRange => "has an operand that is out of range",
            Reason::DeviceDecides => "has a value that only the device knows",
            Reason::Unsupported => "has a type or an operation that cannot be evaluated",
            Reason::TooLarge => "is too large to evaluate",
            Reason::Malformed => "is not a well-formed constant",
        };
        write!(f, "{} {reason}", self.id)
    }
}

impl std::error::Error for Unknown {}

/// The values of a module's constants under one specialization. No query recurses.
pub struct Constants<'a> {
    analysis: &'a Analysis<'a>,
    /// One more than the place in `specialized` of each scalar specialization constant and operation.
    places: IdMap<u32>,
    specialized: Vec<Evaluated>,
    computed: Vec<Evaluated>,
}

impl<'a> Constants<'a> {
    /// Evaluates what specialization decides. It fails only if a value of the caller's does not fit its constant.
    pub fn new(analysis: &'a Analysis<'a>, values: &Specialization, unset: Unset) -> Result<Self, SpecializationError> {
        Constants::from_instructions(analysis, analysis.module.globals(), values, unset)
    }

    /// As [`Constants::new`], for a caller that has already picked out every `OpSpecConstant...`, in order.
    pub fn from_instructions(
        analysis: &'a Analysis<'a>,
        instructions: impl Iterator<Item = Instruction<'a>>,
        values: &Specialization,
        unset: Unset,
    ) -> Result<Self, SpecializationError> {
        let mut constants = Constants { analysis, places: IdMap::default(), specialized: vec![], computed: vec![] };
        for instruction in instructions {
            let value = match instruction.op() {
                Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant => {
                    constants.specialize(instruction, values, unset)?
                }
                Op::SpecConstantOp => Operation { constants: &mut constants, instruction }.evaluate(),
                _ => continue,
            };
            if constants.specialized.is_empty() {
                constants.places = analysis.module.id_map();
            }
            constants.specialized.push(value);
            if analysis.module.definition_offset(instruction.id(2)) == Some(instruction.offset()) {
                constants.places.set(instruction.id(2), constants.specialized.len() as u32);
            }
        }
        Ok(constants)
    }

    /// The value of any constant.
    pub fn value(&self, id: Id) -> Evaluated {
        if let Some(place) = self.places.get(id).checked_sub(1) {
            return self.specialized[place as usize];
        }
        let constant = self.analysis.module.def(id);
        let (ty, unknown) = (constant.id(1), |reason| Err(Unknown { id, reason }));
        match constant.op() {
            Op::Constant | Op::ConstantTrue | Op::ConstantFalse => self.literal(id).map(Value::Scalar),
            Op::ConstantNull => self.null(ty, id),
            Op::ConstantComposite | Op::SpecConstantComposite => {
                let len = constant.words_from(3).len() as u32;
                Ok(Value::Composite(Composite { ty, len, parts: Parts::Declared(id) }))
            }
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
                Ok(Value::Composite(Composite { ty, len: self.length(ty, id)?, parts: Parts::Declared(id) }))
            }
            Op::Undef => unknown(Reason::Undefined),
            Op::ConstantSizeOfEXT => unknown(Reason::DeviceDecides),
            _ if self.analysis.is_constant(id) => unknown(Reason::Unsupported),
            _ => unknown(Reason::Malformed),
        }
    }

    /// The value of a scalar constant.
    #[inline]
    pub fn scalar(&self, id: Id) -> Result<Scalar, Unknown> {
        match self.places.get(id).checked_sub(1) {
            Some(place) => self.specialized[place as usize]?.scalar().ok_or(Unknown { id, reason: Reason::Malformed }),
            None => match self.analysis.module.def(id).op() {
                Op::Constant | Op::ConstantTrue | Op::ConstantFalse => self.literal(id),
                // This must not look at a composite, whose length is a scalar again.
                Op::ConstantNull if let Some(zero) = self.zero(self.analysis.module.type_of(id)) => Ok(zero),
                Op::Undef => Err(Unknown { id, reason: Reason::Undefined }),
                Op::ConstantSizeOfEXT => Err(Unknown { id, reason: Reason::DeviceDecides }),
                _ => Err(Unknown { id, reason: Reason::Malformed }),
            },
        }
    }

    /// The value of an integer constant that counts something, and so cannot be negative.
    #[inline]
    pub fn count(&self, id: Id) -> Result<u64, Unknown> {
        let integer = self.scalar(id)?.to_integer().ok_or(Unknown { id, reason: Reason::Malformed })?;
        u64::try_from(integer).or(Err(Unknown { id, reason: Reason::OutOfRange }))
    }

    /// The value that a scalar constant's own instruction states: for a specialization constant, its default.
    pub fn literal(&self, id: Id) -> Result<Scalar, Unknown> {
        let constant = self.analysis.module.def(id);
        let (bits, ty) = match (constant.op(), constant.words_from(3), ScalarType::of(self.analysis, constant.id(1))) {
            (Op::ConstantTrue | Op::SpecConstantTrue, ..) => return Ok(true.into()),
            (Op::ConstantFalse | Op::SpecConstantFalse, ..) => return Ok(false.into()),
            (Op::Constant | Op::SpecConstant, &[low, ref high @ ..], Some(ty)) => {
                (u64::from(high.first().copied().unwrap_or(0)) << 32 | u64::from(low), ty)
            }
            _ => return Err(Unknown { id, reason: Reason::Malformed }),
        };
        Scalar::new(ty, bits).ok_or(Unknown { id, reason: Reason::Unsupported })
    }

    /// One part of a composite; none past its end.
    pub fn part(&self, composite: Composite, index: u32) -> Option<Evaluated> {
        (index < composite.len).then(|| match composite.parts {
            Parts::Computed(start) => self.computed[(start + index) as usize],
            Parts::Null => self.null(self.part_type(composite.ty, index), composite.ty),
            Parts::Declared(id) => {
                // A replicated composite lists one part for all.
                let constant = self.analysis.module.def(id);
                self.value_before(constant.id((3 + index as usize).min(constant.word_count() - 1)), constant)
            }
        })
    }

    /// The parts of a composite, in order.
    pub fn parts(&self, composite: Composite) -> impl Iterator<Item = Evaluated> {
        (0..composite.len).filter_map(move |index| self.part(composite, index))
    }

    /// The type of one part of a composite type.
    pub fn part_type(&self, ty: Id, index: u32) -> Id {
        match self.analysis.ty(ty) {
            ty if ty.op == Op::TypeStruct => self.analysis.module.def(ty.id).id(2 + index as usize),
            ty => ty.element,
        }
    }

    fn specialize(
        &self,
        constant: Instruction,
        values: &Specialization,
        unset: Unset,
    ) -> Result<Evaluated, SpecializationError> {
        let (result, default) = (constant.id(2), self.literal(constant.id(2)));
        let id = self.analysis.decorations.value(result, Decoration::SpecId).map(SpecId);
        Ok(match (id, id.and_then(|id| values.get(id)), default.map(Scalar::ty)) {
            (Some(id), Some(setting), Ok(ty)) => {
                let wrong_type = || SpecializationError::WrongType { id, ty, setting: setting.clone() };
                Ok(Value::Scalar(setting.to_scalar(ty).ok_or_else(wrong_type)?))
            }
            (Some(_), None, _) if unset == Unset::Open => Err(Unknown { id: result, reason: Reason::Open }),
            _ => default.map(Value::Scalar),
        })
    }

    /// Refusing later definitions keeps values free of cycles.
    fn value_before(&self, id: Id, user: Instruction) -> Evaluated {
        match self.analysis.module.definition_offset(id) {
            Some(offset) if offset < user.offset() => self.value(id),
            _ => Err(Unknown { id: user.id(2), reason: Reason::Malformed }),
        }
    }

    fn zero(&self, ty: Id) -> Option<Scalar> {
        Scalar::new(ScalarType::of(self.analysis, ty)?, 0)
    }

    fn null(&self, ty: Id, place: Id) -> Evaluated {
        match self.zero(ty) {
            Some(zero) => Ok(Value::Scalar(zero)),
            None => Ok(Value::Composite(Composite { ty, len: self.length(ty, place)?, parts: Parts::Null })),
        }
    }

    /// How many parts a composite type has. A failure is put down to `place`.
    fn length(&self, ty: Id, place: Id) -> Result<u32, Unknown> {
        let (ty, unknown) = (self.analysis.ty(ty), |reason| Unknown { id: place, reason });
        match ty.op {
            Op::TypeVector | Op::TypeMatrix | Op::TypeStruct => Ok(ty.lanes),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => Ok(1),
            Op::TypeArray | Op::TypeVectorIdEXT => {
                u32::try_from(self.count(self.analysis.module.def(ty.id).id(3))?).or(Err(unknown(Reason::TooLarge)))
            }
            _ => Err(unknown(Reason::Unsupported)),
        }
    }
}
