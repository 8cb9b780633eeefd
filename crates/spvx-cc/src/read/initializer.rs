//! Reads initializers. libclang gives them as written, so designators and omitted braces are resolved here.

use super::Reader;
use super::implicit::convert;
use crate::clang::{Cursor, form, node};
use crate::diagnostic::Result;
use crate::tree::{Expression, Initializer, Kind, Location};
use crate::types::Type;

/// An aggregate that is being filled, and the index of its part that comes next.
struct Level {
    ty: Type,
    offset: u32,
    index: u32,
}

/// The bytes of a string literal as clang spells it, which is with C's escapes for all but printable ASCII.
pub fn string_bytes(spelling: &str) -> Vec<u8> {
    let mut rest = spelling.as_bytes().get(1..spelling.len().saturating_sub(1)).unwrap_or_default();
    let mut bytes = Vec::new();
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', a @ b'0'..=b'3', b, c, ..] => ((a & 7) << 6 | (b & 7) << 3 | c & 7, 4),
            [b'\\', letter, ..] => {
                (b"abtnvfr".iter().position(|&it| it == letter).map_or(letter, |at| 7 + at as u8), 2)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// The literal within parentheses and conversions, if it can fill an array of `ty`.
fn string_for<'u>(ty: &Type, cursor: Cursor<'u>) -> Option<Cursor<'u>> {
    match (ty, cursor.kind()) {
        (Type::Array(element, _), node::STRING) if element.number().is_some_and(|it| it.size() == 1) => Some(cursor),
        (Type::Array(..), node::PARENTHESES) => string_for(ty, cursor.children().pop()?),
        _ => None,
    }
}

impl<'u> Reader<'_, 'u> {
    pub(super) fn initializer(&mut self, ty: &Type, cursor: Cursor<'u>) -> Result<Initializer> {
        let mut value = Initializer::default();
        self.fill(ty, 0, cursor, &mut value).map(|()| value)
    }

    fn fill(&mut self, ty: &Type, offset: u32, cursor: Cursor<'u>, value: &mut Initializer) -> Result {
        let at = self.locate(cursor);
        if let (Some(string), Type::Array(element, length)) = (string_for(ty, cursor), ty) {
            let bytes = string_bytes(&string.name()).into_iter().zip(offset..offset + length);
            let part = |byte: u8| Expression::new(at, (**element).clone(), Kind::Constant(byte.into()));
            value.parts.extend(bytes.map(|(byte, offset)| (offset, part(byte))));
            value.has_gaps = true;
            return Ok(());
        }
        if cursor.kind() != node::LIST {
            value.parts.push((offset, convert(self.expression(cursor)?, ty)));
            return Ok(());
        }
        let items = cursor.children();
        match (ty, &items[..]) {
            (_, &[only]) if string_for(ty, only).is_some() => self.fill(ty, offset, only, value),
            (Type::Array(..) | Type::Record(_), _) => self.nested(at, |it| it.aggregate(ty, offset, &items, value)),
            (Type::Number(number), _) if number.lanes > 1 => {
                let mut parts = Vec::new();
                for item in items {
                    let part = self.expression(item)?;
                    let lanes = part.ty.number().map_or(1, |part| part.lanes);
                    parts.push(convert(part, &Type::Number(number.with_lanes(lanes))));
                }
                let kind = if parts.is_empty() { Kind::Constant(0) } else { Kind::Vector(parts) };
                value.parts.push((offset, Expression::new(at, ty.clone(), kind)));
                Ok(())
            }
            (_, &[only]) => self.fill(ty, offset, only, value),
            (_, []) => {
                value.parts.push((offset, Expression::new(at, ty.clone(), Kind::Constant(0))));
                Ok(())
            }
            _ => refuse!(at, "a scalar takes one value"),
        }
    }

    /// The type and offset of the part that a level is at, or none past its end.
    fn part(&self, level: &Level) -> Option<(Type, u32)> {
        match &level.ty {
            Type::Array(element, length) if level.index < *length => {
                Some(((**element).clone(), level.offset + level.index * self.program.size(element)))
            }
            Type::Record(id) => {
                let field = self.program[*id].fields.get(level.index as usize)?;
                Some((field.ty.clone(), level.offset + field.offset))
            }
            _ => None,
        }
    }

    fn is_union(&self, ty: &Type) -> bool {
        matches!(ty, Type::Record(id) if self.program[*id].is_union)
    }

    fn aggregate(&mut self, ty: &Type, offset: u32, items: &[Cursor<'u>], value: &mut Initializer) -> Result {
        let outermost = || Level { ty: ty.clone(), offset, index: 0 };
        let (mut levels, mut has_jumped) = (vec![outermost()], false);
        for &item in items {
            let (at, mut item) = (self.locate(item), item);
            // Only a designator has no type.
            if item.kind() == node::UNEXPOSED
                && item.ty().kind() == form::VOID
                && let [ref designators @ .., designated] = item.children()[..]
            {
                (levels, has_jumped, item) = (vec![outermost()], true, designated);
                self.designate(&mut levels, designators, at)?;
            }
            loop {
                let Some((part, offset)) = levels.last().and_then(|level| self.part(level)) else {
                    refuse!(at, "the initializer has more values than the object has parts")
                };
                let is_whole = !part.is_aggregate() || item.kind() == node::LIST || string_for(&part, item).is_some();
                if is_whole || self.value_type(item.ty(), at)? == part {
                    if has_jumped && part.is_aggregate() {
                        let replaced = offset..offset + self.program.size(&part);
                        value.parts.retain(|(offset, _)| !replaced.contains(offset));
                    }
                    self.fill(&part, offset, item, value)?;
                    break;
                }
                levels.push(Level { ty: part, offset, index: 0 });
            }
            while let Some(level) = levels.last_mut() {
                value.has_gaps |= self.is_union(&level.ty);
                level.index = if self.is_union(&level.ty) { u32::MAX } else { level.index + 1 };
                if self.part(level).is_some() {
                    break;
                }
                levels.pop();
            }
        }
        value.has_gaps |= has_jumped || !levels.is_empty();
        Ok(())
    }

    /// Leaves the innermost level at the part that the designators name.
    fn designate(&mut self, levels: &mut Vec<Level>, designators: &[Cursor<'u>], at: Location) -> Result {
        if self.printed.has_range_designator {
            refuse!(at, "a range of indexes in an initializer is not supported");
        }
        for (count, &designator) in designators.iter().enumerate() {
            if count > 0 {
                let part = levels.last().and_then(|level| self.part(level));
                levels.extend(part.map(|(ty, offset)| Level { ty, offset, index: 0 }));
            }
            let index = match designator.referenced().filter(|_| designator.kind() == node::MEMBER_NAME) {
                Some(field) => {
                    let fields = field.parent().ty().fields();
                    fields.iter().position(|it| it.identity() == field.identity()).map(|index| index as u32)
                }
                None => self.expression(designator)?.integer().map(|index| index as u32),
            };
            let (Some(level), Some(index)) = (levels.last_mut(), index) else {
                refuse!(at, "a designator must be a constant that cannot be specialized")
            };
            level.index = index;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn undoes_escapes() {
        assert_eq!(super::string_bytes(r#""a\n\200\\\"\000\t""#), b"a\n\x80\\\"\0\t");
    }
}
