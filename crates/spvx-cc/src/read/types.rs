//! Reads types, with the layout that clang gives them.

use super::Reader;
use crate::clang::{ClangType, form, node};
use crate::diagnostic::Result;
use crate::tree::{Location, RecordId};
use crate::types::{Class, Field, Number, Record, Space, Type};
use spvx::limits::kernels::MAX_SIZE;
use std::rc::Rc;

pub fn space(ty: ClangType) -> Space {
    match ty.address_space() {
        1 => Space::Global,
        2 => Space::Local,
        3 => Space::Constant,
        _ => Space::Private,
    }
}

impl<'u> Reader<'_, 'u> {
    pub(super) fn ty(&mut self, ty: ClangType<'u>, at: Location) -> Result<Type> {
        let ty = ty.canonical();
        let scalar = |class| Type::Number(Number::scalar(class, ty.size() as u32));
        if matches!(ty.kind(), form::ARRAY | form::RECORD) && ty.size() > MAX_SIZE {
            refuse!(at, "`{}` is larger than 2 GiB", ty.name());
        }
        Ok(match ty.kind() {
            form::VOID => Type::Void,
            form::BOOL => Type::Number(Number::BOOL),
            form::CHAR_U | form::UCHAR | form::USHORT | form::UINT | form::ULONG => scalar(Class::Unsigned),
            form::CHAR_S | form::SCHAR | form::SHORT | form::INT | form::LONG => scalar(Class::Signed),
            form::HALF | form::FLOAT16 | form::FLOAT | form::DOUBLE => scalar(Class::Float),
            // Copies are done when they return, so an event carries nothing.
            form::EVENT => Type::Number(Number::UINT),
            form::ENUM => self.ty(ty.declaration().enum_type(), at)?,
            form::VECTOR => match (self.ty(ty.element(), at)?, ty.length()) {
                (Type::Number(lane), lanes @ (2..=4 | 8 | 16)) => Type::Number(lane.with_lanes(lanes as u32)),
                _ => refuse!(at, "a vector has 2, 3, 4, 8 or 16 lanes"),
            },
            form::POINTER => Type::Pointer(Rc::new(self.ty(ty.pointee(), at)?), space(ty.pointee())),
            form::ARRAY | form::OPEN_ARRAY => {
                Type::Array(Rc::new(self.ty(ty.element(), at)?), ty.length().max(0) as u32)
            }
            form::RECORD => {
                let id = self.nested(at, |reader| reader.record(ty, at))?;
                if self.program[id].attributes.opaque_type.is_some() { Type::Opaque(id) } else { Type::Record(id) }
            }
            form::FIRST_IMAGE..=form::SAMPLER => refuse!(at, "images and samplers are not supported"),
            _ => refuse!(at, "the type `{}` is not supported", ty.name()),
        })
    }

    /// The type of a parameter or a computed value. libclang reports the pointer that an array parameter has become
    /// as that array.
    pub(super) fn value_type(&mut self, ty: ClangType<'u>, at: Location) -> Result<Type> {
        Ok(match self.ty(ty, at)? {
            Type::Array(element, _) => Type::Pointer(element, space(ty.canonical())),
            other => other,
        })
    }

    fn record(&mut self, ty: ClangType<'u>, at: Location) -> Result<RecordId> {
        let declaration = ty.declaration();
        if let Some(&id) = self.records.get(&declaration.identity()) {
            return Ok(id);
        }
        let name = Some(declaration.name()).filter(|name| !name.contains('(')).unwrap_or_default();
        let record = Record {
            name,
            fields: Vec::new(),
            size: ty.size().max(0) as u32,
            alignment: ty.alignment(),
            is_union: declaration.kind() == node::UNION,
            attributes: self.attributes(declaration)?,
        };
        // The record is known before its fields, which may point to it.
        let id = RecordId(self.program.records.len());
        self.program.records.push(record);
        self.records.insert(declaration.identity(), id);
        for field in ty.fields() {
            let name = Some(field.name()).filter(|name| !name.contains('(')).unwrap_or_default();
            let (ty, attributes) = (self.ty(field.ty(), at)?, self.attributes(field)?);
            self.program[id].fields.push(Field { name, ty, offset: field.field_offset() as u32, attributes });
        }
        Ok(id)
    }
}
