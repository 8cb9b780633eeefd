//! Reads the expressions that libclang does not name: conversions, swizzles and `as_type`.

use super::{Reader, printed, types};
use crate::clang::Cursor;
use crate::diagnostic::Result;
use crate::tree::{Expression, Kind, Location};
use crate::types::{Number, Type};

/// `value` as a `ty`.
pub fn convert(value: Expression, ty: &Type) -> Expression {
    let at = value.at;
    let kind = match (&value.kind, value.ty.number(), ty) {
        _ if value.ty == *ty => return value,
        (Kind::Constant(0), _, Type::Pointer(..)) => Kind::Constant(0),
        (_, Some(from), &Type::Number(to)) if from.lanes == 1 && to.lanes > 1 => {
            Kind::Convert(convert(value, &Type::Number(to.lane())).into())
        }
        (_, _, Type::Number(to))
            if to.lanes == 1
                && let Some(integer) = value.integer()
                && integer.abs() < 2048 =>
        {
            Kind::Constant(to.integer_bits(integer))
        }
        _ => Kind::Convert(value.into()),
    };
    Expression::new(at, ty.clone(), kind)
}

/// The lanes that `name` picks from a vector of `count`.
fn lanes(name: &str, count: u32) -> Option<Vec<u32>> {
    let all = count.next_power_of_two();
    match name {
        "lo" => Some((0..all / 2).collect()),
        "hi" => Some((all / 2..all).collect()),
        "even" => Some((0..all).step_by(2).collect()),
        "odd" => Some((1..all).step_by(2).collect()),
        _ if name.starts_with(['s', 'S']) => name[1..].chars().map(|digit| digit.to_digit(16)).collect(),
        _ => name.chars().map(|letter| "xyzwrgba".find(letter).map(|at| at as u32 % 4)).collect(),
    }
}

/// Whether this may be an object without an address space, so that reading it looks like a swizzle of all its lanes.
fn is_bare_object(expression: &Expression) -> bool {
    match &expression.kind {
        Kind::Literal(..) | Kind::Vector(_) | Kind::Dereference(..) => true,
        Kind::Member(base, _) | Kind::Element(base, _) | Kind::Swizzle(base, _) => is_bare_object(base),
        _ => false,
    }
}

impl<'u> Reader<'_, 'u> {
    pub(super) fn unexposed(&mut self, cursor: Cursor<'u>, at: Location) -> Result<Expression> {
        let operands: Vec<_> = cursor.children().into_iter().filter(|child| child.is_expression()).collect();
        let ty = self.value_type(cursor.ty(), at)?;
        match operands[..] {
            [operand] if cursor.starts_with(operand) => return self.implicit(cursor, operand, ty, at),
            [test, _, _, otherwise] | [test, otherwise] if cursor.starts_with(test) => {
                refuse!(self.locate(otherwise), "`?:` without its middle operand is not supported")
            }
            _ => {}
        }
        match (cursor.first_token().as_str(), &operands[..]) {
            ("__builtin_astype", &[operand]) => {
                let operand = self.expression(operand)?;
                let kind = match (&operand.kind, operand.ty.number(), ty.number()) {
                    (&Kind::Constant(bits), Some(Number { lanes: 1, .. }), Some(Number { lanes: 1, .. })) => {
                        Kind::Constant(bits)
                    }
                    _ => Kind::Reinterpret(operand.into()),
                };
                Ok(Expression::new(at, ty, kind))
            }
            ("__builtin_convertvector", &[operand]) => Ok(convert(self.expression(operand)?, &ty)),
            ("__builtin_offsetof", _) if let Some(offset) = self.evaluate(cursor, &ty, at) => Ok(offset),
            (token, _) => refuse!(at, "this use of `{token}` is not supported"),
        }
    }

    fn implicit(&mut self, cursor: Cursor<'u>, operand: Cursor<'u>, ty: Type, at: Location) -> Result<Expression> {
        let mut value = self.expression(operand)?;
        if let Type::Array(..) = value.ty {
            return Ok(self.address(value, ty));
        }
        let has_space = |cursor: Cursor| cursor.ty().canonical().address_space() != 0;
        if let (Some(&Type::Number(vector @ Number { lanes: 2.., .. })), Some(result)) =
            (value.ty.pointee(), ty.number())
            && vector.lane() == result.lane()
        {
            let (pointee, alignment) = (Type::Number(vector), operand.ty().canonical().pointee().alignment());
            value = Expression::new(at, pointee, Kind::Dereference(value.into(), alignment));
            return self.swizzle(value, ty, at);
        }
        // A swizzle keeps the address space of its vector, and a conversion drops it.
        let is_swizzle = match (value.ty.number(), ty.number()) {
            (Some(from), Some(to)) if from.lanes > 1 && from.lane() == to.lane() => {
                let is_value = !is_bare_object(&value) || !cursor.has_extent_of(operand);
                from != to || if has_space(operand) { has_space(cursor) } else { is_value }
            }
            _ => false,
        };
        if is_swizzle {
            return self.swizzle(value, ty, at);
        }
        if let Kind::Variable(id) = value.kind
            && let Some(&bits) = self.known.get(&id)
        {
            value.kind = Kind::Constant(bits);
        }
        Ok(self.cast(cursor, value, &ty))
    }

    /// The conversion that `cursor` makes of `value`.
    pub(super) fn cast(&mut self, cursor: Cursor<'u>, value: Expression, ty: &Type) -> Expression {
        let is_foldable = matches!(value.kind, Kind::Constant(_)) && value.ty != *ty;
        is_foldable.then(|| self.evaluate(cursor, ty, value.at)).flatten().unwrap_or_else(|| convert(value, ty))
    }

    fn swizzle(&mut self, vector: Expression, ty: Type, at: Location) -> Result<Expression> {
        let count = |ty: &Type| ty.number().map_or(0, |number| number.lanes);
        let picked = self.printed.accessors.pop_front().and_then(|name| lanes(&name, count(&vector.ty)));
        let Some(picked) = picked.filter(|picked| picked.len() as u32 == count(&ty)) else {
            refuse!(at, "{}", printed::OUT_OF_STEP)
        };
        Ok(Expression { at, ty, is_volatile: vector.is_volatile, kind: Kind::Swizzle(vector.into(), picked) })
    }

    /// `&object`, as a `pointer`.
    pub(super) fn address(&mut self, object: Expression, pointer: Type) -> Expression {
        if let Some(id) = super::expression::variable_of(&object) {
            self.program[id].is_address_taken = true;
        }
        Expression::new(object.at, pointer, Kind::Address(object.into()))
    }

    /// The address of an object that `cursor` takes with `&`.
    pub(super) fn explicit_address(&mut self, cursor: Cursor<'u>, object: Expression) -> Expression {
        let pointer = Type::Pointer(object.ty.clone().into(), types::space(cursor.ty().canonical().pointee()));
        self.address(object, pointer)
    }
}
