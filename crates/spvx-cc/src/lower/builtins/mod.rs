//! The built-in functions of OpenCL C. clang has chosen the overload, and converted the arguments to it.

mod atomic;
mod conversion;
mod float;
mod integer;
mod maths;
mod relational;
mod transfer;
mod work;

pub use conversion::convert;
pub use maths::has_native_form;

use super::Lowerer;
use super::memory::Place;
use super::number::Num;
use super::object::Val;
use crate::diagnostic::Result;
use crate::tree::Expression;
use crate::types::{Number, Space, Type};

/// A pointer argument.
struct Reference<'e> {
    pointer: Val<'e>,
    pointee: &'e Type,
    is_local: bool,
}

/// A call, with its arguments sorted by kind.
struct Call<'e> {
    name: &'e str,
    numbers: Vec<Num<'e>>,
    references: Vec<Reference<'e>>,
    result: Option<Number>,
}

impl<'e> Lowerer<'e> {
    pub(super) fn builtin(&mut self, name: &'e str, arguments: &'e [Expression], ty: &Type) -> Result<Val<'e>> {
        if name == "printf" {
            refuse!(self.at, "`printf` is not supported");
        }
        let mut call = Call { name, numbers: Vec::new(), references: Vec::new(), result: ty.number() };
        for argument in arguments {
            match (self.value(argument)?, argument.ty.pointee()) {
                (pointer, Some(pointee)) => {
                    let is_local = matches!(argument.ty, Type::Pointer(_, Space::Local));
                    call.references.push(Reference { pointer, pointee, is_local });
                }
                (Val::Number(number), None) => call.numbers.push(number),
                _ => refuse!(self.at, "`{name}` is declared, but never defined"),
            }
        }
        let groups = [Self::work_item, Self::atomic, Self::transfer, Self::maths, Self::pure];
        for group in groups {
            match group(self, &call)? {
                Some(Val::Number(value)) if Some(value.ty) != call.result => break,
                Some(value) => return Ok(value),
                None => {}
            }
        }
        refuse!(self.at, "`{name}` is never defined, and is no built-in function that is supported")
    }

    /// The functions that only compute.
    fn pure(&mut self, call: &Call<'e>) -> Result<Option<Val<'e>>> {
        let (Some(ty), Some(first), []) = (call.result, call.numbers.first(), &call.references[..]) else {
            return Ok(None);
        };
        let by_class = if first.ty.is_float() { float::call } else { integer::call };
        let groups = [conversion::call, relational::call, by_class];
        Ok(groups.iter().find_map(|group| group(call.name, &call.numbers, ty)).map(Val::Number))
    }

    /// The element at `index` of the array that a pointer leads to.
    fn referenced(&self, reference: &Reference<'e>, index: Option<(Num<'e>, u32)>) -> Result<Place<'e>> {
        let (pointer, size) = (reference.pointer.clone(), self.program.size(reference.pointee));
        let moved =
            index.into_iter().fold(pointer, |it, (index, count)| self.advance(it, index, (size * count).into()));
        self.pointee(moved, self.program.alignment(reference.pointee))
    }
}
