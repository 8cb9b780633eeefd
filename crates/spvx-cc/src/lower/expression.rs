//! Lowers expressions: as values, as conditions, and as places.

use super::Lowerer;
use super::facts::{RootId, RootKey};
use super::memory::Place;
use super::number::Num;
use super::object::Val;
use super::pointer::Pointer;
use crate::diagnostic::Result;
use crate::tree::{Expression, Kind, Operator};
use crate::types::{Class, Number, Space, Type};

/// What an assignment changes: an object, or some lanes of a vector.
struct Target<'e> {
    place: Place<'e>,
    lanes: Option<(Number, Vec<u32>)>,
}

/// An operator on numbers of one type, but for a shift's count.
fn apply<'e>(operator: Operator, left: Num<'e>, right: Num<'e>) -> Num<'e> {
    // OpenCL C takes a shift's count modulo the width.
    let count = || {
        let mask = i128::from(left.ty.bits() - 1);
        right.known().map_or_else(|| right & mask, |count| left.e.uint((count & mask) as u32))
    };
    match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Remainder => left % right,
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
        Operator::ShiftLeft => left << count(),
        Operator::ShiftRight => left >> count(),
    }
}

/// How many elements an index into an array or a vector may reach. Against C's rule, kernels go through all of a
/// matrix as `rows[0][i]`.
fn reach(whole: &Expression) -> u32 {
    match (&whole.ty, &whole.kind) {
        (Type::Array(_, length), Kind::Element(rows, index)) if index.integer() == Some(0) => length * reach(rows),
        (Type::Array(_, length), _) => *length,
        (other, _) => other.number().map_or(1, |vector| vector.lanes),
    }
}

impl<'e> Lowerer<'e> {
    pub(super) fn value(&mut self, expression: &'e Expression) -> Result<Val<'e>> {
        self.nested(expression.at, |this| this.evaluate(expression))
    }

    pub(super) fn number(&mut self, expression: &'e Expression) -> Result<Num<'e>> {
        match self.value(expression)? {
            Val::Number(number) => Ok(number),
            _ => refuse!(expression.at, "this must be a number"),
        }
    }

    fn evaluate(&mut self, expression: &'e Expression) -> Result<Val<'e>> {
        let (e, ty) = (self.e, &expression.ty);
        let number = self.as_number(ty);
        Ok(Val::Number(match (&expression.kind, number) {
            (Kind::Constant(bits), Some(number)) => e.constant(number, *bits),
            (Kind::Constant(_), None) => return Ok(self.zero(ty)),
            (Kind::Variable(id), _) if let Some(value) = self.held(*id) => return Ok(value),
            (Kind::Literal(id, first), _) if !ty.is_aggregate() && !self.program[*id].is_address_taken => {
                return first.parts.first().map_or(Ok(Val::Void), |(_, only)| self.value(only));
            }
            (Kind::Element(vector, index), _) if vector.ty.number().is_some() => {
                self.number(vector)?.lane_at(self.number(index)?.to(Number::UINT))
            }
            (
                Kind::Variable(_) | Kind::Dereference(..) | Kind::Member(..) | Kind::Element(..) | Kind::Literal(..),
                _,
            ) => {
                return self.place(expression).and_then(|place| self.load(&place, ty));
            }
            (Kind::Swizzle(vector, lanes), _) => self.number(vector)?.swizzle(lanes),
            (Kind::Vector(_), Some(number)) if let Some(lanes) = expression.lanes() => {
                e.vector(&lanes.into_iter().map(|bits| e.constant(number.lane(), bits)).collect::<Vec<_>>())
            }
            (Kind::Vector(parts), _) => {
                let lanes = parts.iter().map(|part| self.number(part).map(Num::lanes));
                e.vector(&lanes.collect::<Result<Vec<_>>>()?.concat())
            }
            (Kind::Address(object), _) => return self.place(object).map(|place| self.address(place)),
            (Kind::Convert(operand), _) => return self.convert(operand, ty),
            (Kind::Reinterpret(operand), Some(number)) => self.number(operand)?.reinterpret(number),
            (Kind::Negate(operand), _) => -self.number(operand)?,
            (Kind::Complement(operand), _) => !self.number(operand)?,
            (Kind::Not(_) | Kind::Compare(..) | Kind::And(..) | Kind::Or(..), Some(number)) => {
                self.condition(expression)?.truth_as(number)
            }
            (Kind::Binary(operator, left, right), _) => {
                let (a, b) = (self.value(left)?, self.value(right)?);
                return self.binary(*operator, (a, &left.ty), (b, &right.ty), ty);
            }
            (Kind::Assign(target, value), _) => {
                let (value, target) = (self.value(value)?, self.target(target)?);
                return self.assign(&target, ty, &value).map(|()| value);
            }
            (Kind::Update { operator, target, value, gives_old_value }, _) => {
                let (old, new) = self.update(*operator, target, value)?;
                return Ok(if *gives_old_value { old } else { new });
            }
            (Kind::Conditional(test, then, otherwise), _) => {
                return self.conditional(expression, test, then, otherwise);
            }
            (Kind::After(statements, last), _) => {
                self.statements(statements)?;
                if !e.b().is_reachable() {
                    refuse!(expression.at, "a statement expression must be able to reach its end");
                }
                return self.value(last);
            }
            (Kind::Call(function, arguments), _) => return self.call(expression, *function, arguments),
            (Kind::Builtin(name, arguments), _) => return self.builtin(name, arguments, ty),
            (_, None) => refuse!(expression.at, "only numbers can be reinterpreted"),
        }))
    }

    /// A `bool`, or one for each lane of a vector, that tells whether `expression` is not zero.
    pub(super) fn condition(&mut self, expression: &'e Expression) -> Result<Num<'e>> {
        self.nested(expression.at, |this| match &expression.kind {
            Kind::Not(operand) => Ok(!this.condition(operand)?),
            Kind::Compare(comparison, left, right) => match (this.value(left)?, this.value(right)?) {
                (Val::Number(left), Val::Number(right)) => Ok(left.compare(*comparison, right.to(left.ty))),
                (Val::Pointer(left), Val::Pointer(right)) => this.compare_pointers(*comparison, &left, &right),
                _ => refuse!(expression.at, "these cannot be compared"),
            },
            Kind::And(left, right) => this.logical(true, left, right),
            Kind::Or(left, right) => this.logical(false, left, right),
            Kind::Convert(operand) if operand.ty == Type::Number(Number::BOOL) => this.condition(operand),
            _ => match this.value(expression)? {
                Val::Number(number) => Ok(number.is_nonzero()),
                Val::Pointer(pointer) => Ok(this.is_not_null(&pointer)),
                _ => refuse!(expression.at, "this is not a condition"),
            },
        })
    }

    /// Whether `expression` is cheap, and harmless to evaluate where C would not.
    fn is_trivial(&self, expression: &Expression, depth: u32) -> bool {
        let is_trivial = |operand| depth > 0 && self.is_trivial(operand, depth - 1);
        match &expression.kind {
            Kind::Constant(_) => true,
            Kind::Variable(id) => self.program[*id].space != Space::Local,
            Kind::Convert(a) | Kind::Negate(a) | Kind::Not(a) | Kind::Swizzle(a, _) => is_trivial(a),
            Kind::Compare(_, a, b) | Kind::And(a, b) | Kind::Or(a, b) => is_trivial(a) && is_trivial(b),
            _ => false,
        }
    }

    fn logical(&mut self, is_and: bool, left: &'e Expression, right: &'e Expression) -> Result<Num<'e>> {
        let (e, first) = (self.e, self.condition(left)?);
        let has_lanes = |operand: &Expression| operand.ty.number().is_some_and(|number| number.lanes > 1);
        if has_lanes(left) || has_lanes(right) || self.is_trivial(right, 3) {
            let second = self.condition(right)?;
            let first = first.splat(second.ty.lanes);
            return Ok(if is_and { first & second } else { first | second });
        }
        let (goes_on, before) = (if is_and { first } else { !first }.value(), e.b().current_label());
        e.b().begin_if(goes_on);
        let (first, second) = (first.value(), self.condition(right)?.value());
        Ok(e.build(Number::BOOL, |_, boolean| {
            let b = &mut *e.b();
            let after = b.current_label();
            b.end_if();
            b.phi(boolean, &[(first, before), (second, after)])
        }))
    }

    pub(super) fn temporary(&mut self, expression: &'e Expression) -> Place<'e> {
        self.place_of(RootKey::Temporary(std::ptr::from_ref(expression).addr(), expression.ty.clone()))
    }

    fn conditional(
        &mut self,
        whole: &'e Expression,
        test: &'e Expression,
        then: &'e Expression,
        otherwise: &'e Expression,
    ) -> Result<Val<'e>> {
        let is_by_lane = test.ty.number().is_some_and(|number| number.lanes > 1);
        let chooses = if is_by_lane { self.number(test)?.has_top_bit() } else { self.condition(test)? };
        if is_by_lane || whole.ty.number().is_some() && self.is_trivial(then, 3) && self.is_trivial(otherwise, 3) {
            return Ok(Val::Number(chooses.select(self.number(then)?, self.number(otherwise)?)));
        }
        let (e, result) = (self.e, self.temporary(whole));
        e.b().begin_if(chooses.value());
        self.value(then).and_then(|value| self.store(&result, &whole.ty, &value))?;
        e.b().begin_else();
        self.value(otherwise).and_then(|value| self.store(&result, &whole.ty, &value))?;
        e.b().end_if();
        self.load(&result, &whole.ty)
    }

    fn convert(&mut self, operand: &'e Expression, ty: &Type) -> Result<Val<'e>> {
        if *ty == Type::Number(Number::BOOL) {
            return self.condition(operand).map(Val::Number);
        }
        Ok(match (self.value(operand)?, self.as_number(ty), ty) {
            (_, _, Type::Void) => Val::Void,
            (Val::Number(from), Some(to), _) if from.ty.lanes == 1 || from.ty.lanes == to.lanes => {
                Val::Number(super::builtins::convert(from, to))
            }
            (Val::Number(from), Some(to), _) if from.ty.size() == to.size() => Val::Number(from.reinterpret(to)),
            (pointer @ Val::Pointer(_), None, Type::Pointer(..)) => pointer,
            (Val::Pointer(pointer), Some(_), _) if pointer.roots == [RootId::NULL] && pointer.offset.is_zero() => {
                self.zero(ty)
            }
            (Val::Number(zero), None, Type::Pointer(..)) if zero.known() == Some(0) => self.zero(ty),
            (Val::Pointer(_), Some(_), _) => {
                refuse!(self.at, "this pointer has no address; only global pointers do, with --device-addresses")
            }
            (Val::Number(_), None, Type::Pointer(..)) => {
                refuse!(
                    self.at,
                    "the buffer of a pointer made from an integer is unknown; global pointers can be, with --device-addresses"
                )
            }
            _ => refuse!(self.at, "this conversion is not supported"),
        })
    }

    /// `pointer + count`, for elements of `stride`.
    pub(super) fn advance(&self, pointer: Val<'e>, count: Num<'e>, stride: i64) -> Val<'e> {
        match pointer {
            Val::Number(address) => Val::Number(address + count.to(Number::ULONG) * i128::from(stride)),
            Val::Pointer(it) => Val::Pointer(Pointer { offset: it.offset.plus_index(count, stride, None), ..it }),
            other => other,
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: (Val<'e>, &Type),
        right: (Val<'e>, &Type),
        ty: &Type,
    ) -> Result<Val<'e>> {
        let size = |ty: &Type| ty.pointee().map(|pointee| self.program.size(pointee));
        let direction = if operator == Operator::Subtract { -1 } else { 1 };
        Ok(match (left.0, size(left.1), right.0, size(right.1), ty.number()) {
            (Val::Number(a), None, Val::Number(b), None, _) => Val::Number(apply(operator, a, b)),
            (pointer, Some(size), Val::Number(count), None, _) | (Val::Number(count), None, pointer, Some(size), _) => {
                self.advance(pointer, count, direction * i64::from(size))
            }
            (Val::Number(a), Some(size), Val::Number(b), _, Some(ty)) => {
                Val::Number((a - b).to(ty) / i128::from(size.max(1)))
            }
            (Val::Pointer(a), Some(size), Val::Pointer(b), _, Some(ty)) => {
                Val::Number(self.distance(&a, &b, size).to(ty))
            }
            _ => refuse!(self.at, "this operator does not apply here"),
        })
    }

    /// Gives the old value and the new.
    fn update(
        &mut self,
        operator: Operator,
        object: &'e Expression,
        operand: &'e Expression,
    ) -> Result<(Val<'e>, Val<'e>)> {
        let (value, target, ty) = (self.value(operand)?, self.target(object)?, &object.ty);
        let old = match &target.lanes {
            Some((vector, lanes)) => Val::Number(self.load_number(&target.place, *vector)?.swizzle(lanes)),
            None => self.load(&target.place, ty)?,
        };
        let new = match (&old, value, ty.number()) {
            (Val::Number(old), Val::Number(value), Some(number)) => {
                // clang has brought the operand to the type of the computation, unless that is a shift.
                let is_shift = matches!(operator, Operator::ShiftLeft | Operator::ShiftRight);
                let working = match number {
                    Number { lanes: 2.., .. } => number,
                    _ if !is_shift => value.ty,
                    Number { bytes: ..4, .. } | Number { class: Class::Bool, .. } => Number::INT,
                    _ => number,
                };
                let value = if is_shift { value } else { value.to(working) };
                Val::Number(super::builtins::convert(apply(operator, old.to(working), value), number))
            }
            (_, value, _) => self.binary(operator, (old.clone(), ty), (value, &operand.ty), ty)?,
        };
        self.assign(&target, ty, &new).map(|()| (old, new))
    }

    fn target(&mut self, object: &'e Expression) -> Result<Target<'e>> {
        let Kind::Swizzle(vector, picked) = &object.kind else {
            return Ok(Target { place: self.place(object)?, lanes: None });
        };
        let Target { place, lanes } = self.target(vector)?;
        let lanes = match lanes {
            Some((whole, outer)) => Some((
                whole,
                picked.iter().map(|&lane| outer.get(lane as usize).copied().unwrap_or(whole.lanes)).collect(),
            )),
            None => vector.ty.number().map(|whole| (whole, picked.clone())),
        };
        Ok(Target { place, lanes })
    }

    fn assign(&mut self, target: &Target<'e>, ty: &Type, value: &Val<'e>) -> Result {
        let (Some((vector, lanes)), Val::Number(value)) = (&target.lanes, value) else {
            return self.store(&target.place, ty, value);
        };
        // One by one, as other invocations may write the other lanes.
        let mut real = lanes.iter().zip(0..).filter(|&(&lane, _)| lane < vector.lanes);
        real.try_for_each(|(lane, from)| self.store_number(&target.place.at(lane * vector.bytes), value.lane(from)))
    }

    fn address(&self, place: Place<'e>) -> Val<'e> {
        match self.address_of(&place) {
            Some(address) => Val::Number(address),
            None => Val::Pointer(Pointer { offset: place.pointer.offset.without_bounds(), ..place.pointer }),
        }
    }

    pub(super) fn pointee(&self, pointer: Val<'e>, alignment: u32) -> Result<Place<'e>> {
        let (pointer, address) = match pointer {
            Val::Pointer(pointer) => (pointer, None),
            Val::Number(address) => (Pointer::to(RootId::NULL), Some(address)),
            _ => refuse!(self.at, "this must be a pointer"),
        };
        Ok(Place { pointer, address, alignment, is_volatile: false })
    }

    fn place(&mut self, object: &'e Expression) -> Result<Place<'e>> {
        let mut place = self.nested(object.at, |this| match &object.kind {
            Kind::Variable(id) => this.variable_place(*id),
            Kind::Dereference(pointer, alignment) => this.value(pointer).and_then(|it| this.pointee(it, *alignment)),
            Kind::Member(record, offset) => Ok(this.place(record)?.at(*offset)),
            Kind::Element(whole, index) => {
                Ok(this.place(whole)?.element(this.number(index)?, this.program.size(&object.ty), reach(whole)))
            }
            Kind::Literal(id, first) => this.initialize(*id, first).and_then(|()| this.variable_place(*id)),
            _ if object.ty.is_aggregate()
                && let Val::Aggregate(place) = this.evaluate(object)? =>
            {
                Ok(place)
            }
            _ => refuse!(object.at, "this has no place in memory; put it in a variable first"),
        })?;
        place.is_volatile |= object.is_volatile;
        Ok(place)
    }
}
