//! The types that C's objects have in the module, and the way from an offset to a part of one.

use super::Lowerer;
use super::number::{Emitter, NATIVE_LANES, parts_of};
use super::offset::Offset;
use crate::tree::RecordId;
use crate::types::{Class, Number, Type};
use spvx::build::{self, Member, Value};
use spvx::spirv::Decoration;
use std::rc::Rc;

/// A pointer in memory: the tag of its root, and an index that its aim gives a meaning.
pub const POINTER: Number = Number { lanes: 2, ..Number::UINT };

/// Whether the host sees the bytes, so that the module must state offsets and strides.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Layout {
    Hidden,
    Explicit,
}

/// A type of the module, with the place of each of its parts in C's layout.
pub struct Shape {
    pub ty: build::Type,
    pub size: u32,
    /// What Vulkan demands of its offset.
    pub alignment: u32,
    pub form: Form,
}

pub enum Form {
    /// A scalar, or a vector with its lane.
    Number(Number, Option<Rc<Shape>>),
    Pointer(Type),
    Opaque,
    /// The length is that of a constant initializer; it is zero where the host decides.
    Array(Rc<Shape>, u32),
    Record(Vec<(u32, Rc<Shape>)>),
}

pub enum Length {
    Fixed(u32),
    Specialized(Value),
    Runtime,
}

/// The way into an object: each step is an offset and the stride that makes it an index.
pub struct Path<'e> {
    pub steps: Vec<(Offset<'e>, i64)>,
    pub end: Rc<Shape>,
    /// The offset within the end, if that is a scalar.
    pub rest: Offset<'e>,
}

impl Shape {
    pub fn number(&self) -> Option<Number> {
        if let Form::Number(number, _) = self.form { Some(number) } else { None }
    }

    pub fn has_narrow_numbers(&self) -> bool {
        match &self.form {
            Form::Number(number, _) => number.bytes < 4,
            Form::Array(element, _) => element.has_narrow_numbers(),
            Form::Record(members) => members.iter().any(|(_, member)| member.has_narrow_numbers()),
            Form::Pointer(_) | Form::Opaque => false,
        }
    }

    /// Goes down to the part at `offset` that `is_goal`, or else to the scalar there. There is no way to padding, or
    /// where a computed offset may be in one member or in another.
    pub fn find<'e>(
        self: &Rc<Self>,
        e: &'e Emitter,
        offset: Offset<'e>,
        is_goal: &dyn Fn(&Rc<Shape>) -> bool,
    ) -> Option<Path<'e>> {
        let mut path = Path { steps: Vec::new(), end: self.clone(), rest: offset };
        if !matches!(self.form, Form::Array(..)) {
            path.rest = path.rest.split(e, self.size.max(1).into()).1;
        }
        while !(path.rest.is_zero() && is_goal(&path.end)) {
            let next = match &path.end.form {
                Form::Number(vector, Some(_)) if path.rest.last()? >= i64::from(vector.lanes * vector.bytes) => {
                    return None;
                }
                Form::Array(element, _) | Form::Number(_, Some(element)) => {
                    let stride = element.size.max(1).into();
                    let (outer, rest) = path.rest.split(e, stride);
                    path.steps.push((outer, stride));
                    path.rest = rest;
                    element
                }
                Form::Record(members) => {
                    let (first, last) = (path.rest.constant, path.rest.last()?);
                    let index = members.partition_point(|member| i64::from(member.0) <= first).checked_sub(1)?;
                    let (start, member) = &members[index];
                    if last >= i64::from(start + member.size) {
                        return None;
                    }
                    path.steps.push((Offset::default().plus(index as i64), 1));
                    path.rest = path.rest.plus(-i64::from(*start));
                    member
                }
                _ => break,
            };
            path.end = next.clone();
        }
        Some(path)
    }

    /// The constant that has `bytes` in C's layout.
    pub fn constant(&self, e: &Emitter, bytes: &[u8]) -> Value {
        let from = |start: u32| bytes.get(start as usize..).unwrap_or_default();
        let bytes = &bytes[..bytes.len().min(self.size as usize)];
        let parts: Vec<_> = match &self.form {
            _ if bytes.iter().all(|&byte| byte == 0) => return e.b().null(self.ty),
            Form::Number(scalar, None) => {
                return e.constant(*scalar, bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))).value();
            }
            Form::Number(Number { lanes: count, .. }, Some(part)) | Form::Array(part, count) => {
                (0..*count).map(|index| part.constant(e, from(index * part.size))).collect()
            }
            Form::Record(members) => members.iter().map(|(start, member)| member.constant(e, from(*start))).collect(),
            Form::Pointer(_) | Form::Opaque => return e.b().null(self.ty),
        };
        e.b().constant_composite(self.ty, &parts)
    }
}

impl Lowerer<'_> {
    pub(super) fn shape(&mut self, ty: &Type, layout: Layout) -> Rc<Shape> {
        let key = (ty.clone(), layout);
        if let Some(shape) = self.shapes.get(&key) {
            return shape.clone();
        }
        let (size, alignment) = (self.program.size(ty), self.program.alignment(ty));
        let leaf = |ty, form| Rc::new(Shape { ty, size, alignment, form });
        let shape = match (ty, self.as_number(ty)) {
            (_, Some(Number::BOOL)) if layout == Layout::Explicit => self.integer_shape(1),
            (_, Some(number)) if number.lanes > NATIVE_LANES => {
                let (part, count) = parts_of(number);
                let part = self.shape(&Type::Number(part), layout);
                self.array_shape(part, Length::Fixed(count as u32), layout)
            }
            (_, Some(number)) => {
                let lane = (number.lanes > 1).then(|| self.shape(&Type::Number(number.lane()), layout));
                leaf(self.e.ty(number), Form::Number(number, lane))
            }
            (Type::Pointer(..), _) if layout == Layout::Hidden => leaf(self.e.ty(POINTER), Form::Pointer(ty.clone())),
            (Type::Opaque(id), _) => leaf(self.opaque_type(*id), Form::Opaque),
            (Type::Array(element, length @ 1..), _) if size > 0 => {
                let element = self.shape(element, layout);
                self.array_shape(element, Length::Fixed(*length), layout)
            }
            (Type::Record(id), _) if let Some(shape) = self.record_shape(*id, layout) => shape,
            (Type::Void, _) => self.integer_shape(1),
            _ => self.flat_shape(size, alignment.min(4), layout),
        };
        self.shapes.insert(key, shape.clone());
        shape
    }

    pub(super) fn integer_shape(&mut self, bytes: u32) -> Rc<Shape> {
        self.shape(&Type::Number(Number::scalar(Class::Unsigned, bytes)), Layout::Hidden)
    }

    /// `size` bytes as an array of integers.
    pub(super) fn flat_shape(&mut self, size: u32, unit: u32, layout: Layout) -> Rc<Shape> {
        let element = self.integer_shape(unit);
        self.array_shape(element, Length::Fixed(size.div_ceil(unit).max(1)), layout)
    }

    pub(super) fn array_shape(&mut self, element: Rc<Shape>, length: Length, layout: Layout) -> Rc<Shape> {
        let b = &mut *self.e.b();
        let (mut ty, length) = match length {
            Length::Fixed(length) => (b.array(element.ty, length), length),
            Length::Specialized(length) => (b.array_of(element.ty, length), 0),
            Length::Runtime => (b.runtime_array(element.ty), 0),
        };
        if layout == Layout::Explicit {
            ty = b.decorated(ty, (Decoration::ArrayStride, element.size));
        }
        Rc::new(Shape {
            ty,
            size: element.size * length,
            alignment: element.alignment,
            form: Form::Array(element, length),
        })
    }

    /// None for what a structure cannot mirror: a union, or members that are packed too closely.
    fn record_shape(&mut self, id: RecordId, layout: Layout) -> Option<Rc<Shape>> {
        let (program, record) = (self.program, &self.program[id]);
        let fields: Vec<_> = record.fields.iter().filter(|field| program.size(&field.ty) > 0).collect();
        let members: Vec<_> = fields.iter().map(|field| (field.offset, self.shape(&field.ty, layout))).collect();
        let alignment = members.iter().map(|(_, member)| member.alignment).max()?;
        let is_aligned = members.iter().all(|(offset, member)| offset.is_multiple_of(member.alignment));
        if record.is_union || !is_aligned || !record.size.is_multiple_of(alignment) {
            return None;
        }
        let declared = fields.iter().zip(&members).map(|(field, (offset, shape))| {
            let member = self.decorated_member(Member::new(&field.name, shape.ty), &field.attributes);
            if layout == Layout::Explicit { member.with((Decoration::Offset, *offset)) } else { member }
        });
        let declared: Vec<_> = declared.collect();
        let ty = self.e.b().structure(&record.name, declared);
        let ty = self.decorated_type(ty, &record.attributes);
        Some(Rc::new(Shape { ty, size: record.size, alignment, form: Form::Record(members) }))
    }
}
