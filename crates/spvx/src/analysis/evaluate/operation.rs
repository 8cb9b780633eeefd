//! Evaluates one `OpSpecConstantOp` from the values before it.

use super::{Composite, Constants, Evaluated, Parts, Reason, Scalar, ScalarType};
use super::{Unknown, Value, arithmetic};
use crate::binary::Instruction;
use crate::limits::MAX_COMPUTED_PARTS;
use crate::spirv::{Decoration, FPRoundingMode, Id, Op};

/// One instruction under evaluation.
pub struct Operation<'c, 'a> {
    pub constants: &'c mut Constants<'a>,
    pub instruction: Instruction<'a>,
}

/// The word of the first operand after the opcode.
const FIRST: usize = 4;

impl Operation<'_, '_> {
    pub fn evaluate(&mut self) -> Evaluated {
        let op = Op(u16::try_from(self.instruction.word(3)).map_err(|_| self.unknown(Reason::Malformed))?);
        match op {
            Op::CompositeExtract => {
                let indexes = self.instruction.words_from(FIRST + 1);
                indexes.iter().try_fold(self.operand(0)?, |whole, &index| self.part(whole, index))
            }
            Op::CompositeInsert => self.insert(),
            Op::VectorShuffle => self.shuffle(),
            Op::Select => self.select(),
            Op::Bitcast => self.bitcast(),
            Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV => Err(self.unknown(Reason::DeviceDecides)),
            _ => self.by_component(op),
        }
    }

    fn unknown(&self, reason: Reason) -> Unknown {
        Unknown { id: self.instruction.id(2), reason }
    }

    fn result_type(&self) -> Id {
        self.instruction.id(1)
    }

    fn length(&self, ty: Id) -> Result<u32, Unknown> {
        self.constants.length(ty, self.instruction.id(2))
    }

    fn operand(&self, index: usize) -> Evaluated {
        self.constants.value_before(self.instruction.id(FIRST + index), self.instruction)
    }

    fn composite(&self, value: Value) -> Result<Composite, Unknown> {
        value.composite().ok_or(self.unknown(Reason::Malformed))
    }

    fn scalar(&self, value: Value) -> Result<Scalar, Unknown> {
        value.scalar().ok_or(self.unknown(Reason::Malformed))
    }

    fn part(&self, whole: Value, index: u32) -> Evaluated {
        self.constants.part(self.composite(whole)?, index).unwrap_or(Err(self.unknown(Reason::OutOfRange)))
    }

    /// One component of a vector; a scalar stands for each.
    fn lane(&self, value: Value, lane: u32) -> Evaluated {
        if value.scalar().is_some() { Ok(value) } else { self.part(value, lane) }
    }

    fn component_type(&self) -> Result<ScalarType, Unknown> {
        let analysis = self.constants.analysis;
        ScalarType::of(analysis, analysis.ty(self.result_type()).leaf).ok_or(self.unknown(Reason::Unsupported))
    }

    /// A composite of type `ty`, or its only part if that is a scalar type.
    fn build(&mut self, ty: Id, part: impl Fn(&Self, u32) -> Evaluated) -> Evaluated {
        if ScalarType::of(self.constants.analysis, ty).is_some() {
            return part(self, 0);
        }
        let (start, len) = (self.constants.computed.len(), self.length(ty)?);
        if len as usize > MAX_COMPUTED_PARTS - start {
            return Err(self.unknown(Reason::TooLarge));
        }
        for index in 0..len {
            let part = part(self, index);
            self.constants.computed.push(part);
        }
        Ok(Value::Composite(Composite { ty, len, parts: Parts::Computed(start as u32) }))
    }

    fn by_component(&mut self, op: Op) -> Evaluated {
        let count = arithmetic::operand_count(op).ok_or(self.unknown(Reason::Unsupported))?;
        let is_altered = self.constants.analysis.decorations.own(self.instruction.id(2)).iter().any(|applied| {
            matches!(
                applied.decoration,
                Decoration::SaturatedConversion | Decoration::SaturatedToLargestFloat8NormalConversionEXT
            ) || applied.decoration == Decoration::FPRoundingMode && applied.value != FPRoundingMode::RTE.0
        });
        if is_altered {
            return Err(self.unknown(Reason::Unsupported));
        }
        let (a, b, result) = (self.operand(0)?, self.operand(count - 1)?, self.component_type()?);
        self.build(self.result_type(), |this, lane| {
            let (a, b) = (this.scalar(this.lane(a, lane)?)?, this.scalar(this.lane(b, lane)?)?);
            arithmetic::apply(op, result, a, b).map(Value::Scalar).map_err(|reason| this.unknown(reason))
        })
    }

    /// Only the chosen operand must be known.
    fn select(&mut self) -> Evaluated {
        let chosen = |this: &Self, condition| this.operand(if this.scalar(condition)?.bits() != 0 { 1 } else { 2 });
        match self.operand(0)? {
            condition @ Value::Scalar(_) => chosen(self, condition),
            conditions => self
                .build(self.result_type(), |this, lane| this.part(chosen(this, this.part(conditions, lane)?)?, lane)),
        }
    }

    fn shuffle(&mut self) -> Evaluated {
        let first_type = self.constants.analysis.module.type_of(self.instruction.id(FIRST));
        let first_len = self.length(first_type)?;
        self.build(self.result_type(), |this, lane| match this.instruction.get(FIRST + 2 + lane as usize) {
            None => Err(this.unknown(Reason::Malformed)),
            Some(u32::MAX) => Err(this.unknown(Reason::Undefined)),
            Some(index) if index < first_len => this.part(this.operand(0)?, index),
            Some(index) => this.part(this.operand(1)?, index - first_len),
        })
    }

    fn insert(&mut self) -> Evaluated {
        // The whole may be unknown, as when a vector is filled from `OpUndef`.
        let (mut path, mut whole, mut ty) = (Vec::new(), self.operand(1), self.result_type());
        for &index in self.instruction.words_from(FIRST + 2) {
            if index >= self.length(ty)? {
                return Err(self.unknown(Reason::OutOfRange));
            }
            path.push((whole, ty, index));
            (whole, ty) = (whole.and_then(|whole| self.part(whole, index)), self.constants.part_type(ty, index));
        }
        let mut inserted = self.operand(0);
        for (whole, ty, place) in path.into_iter().rev() {
            inserted =
                Ok(self.build(ty, |this, index| if index == place { inserted } else { this.part(whole?, index) })?);
        }
        inserted
    }

    /// Lower components hold lower bits.
    fn bitcast(&mut self) -> Evaluated {
        let (source, result) = (self.operand(0)?, self.component_type()?);
        let source_width = self.scalar(self.lane(source, 0)?)?.ty().width;
        self.build(self.result_type(), |this, lane| {
            let (start, mut bits) = (lane.saturating_mul(result.width), 0);
            for done in (0..result.width.min(64)).step_by(source_width as usize) {
                let piece = this.scalar(this.lane(source, start.saturating_add(done) / source_width)?)?;
                bits |= piece.bits() >> (start % source_width) << done;
            }
            Scalar::new(result, bits).map(Value::Scalar).ok_or(this.unknown(Reason::Unsupported))
        })
    }
}
