//! Values of every type, and how they get into and out of places.

use super::Lowerer;
use super::facts::{Aim, Holder, RootId, RootKey};
use super::memory::{Access, Place};
use super::number::Num;
use super::pointer::Pointer;
use super::root::Role;
use super::shape::{Form, POINTER, Path};
use crate::diagnostic::Result;
use crate::tree::{Attributes, Initializer, VariableId};
use crate::types::{Number, Space, Type};
use spvx::build::Value;
use std::rc::Rc;

/// Arrays of more elements, or with elements of more words, are copied in a loop.
const MAX_UNROLLED: u32 = 8;

#[derive(Clone)]
pub enum Val<'e> {
    Void,
    /// Also a buffer device address.
    Number(Num<'e>),
    Pointer(Pointer<'e>),
    Opaque(Value),
    /// A structure or an array is never a value of the module: it is copied from place to place.
    Aggregate(Place<'e>),
}

impl<'e> Lowerer<'e> {
    /// The number that a value of `ty` is, if it is one.
    pub(super) fn as_number(&self, ty: &Type) -> Option<Number> {
        let is_address = matches!(ty, Type::Pointer(_, Space::Global)) && self.options.device_addresses;
        if is_address { Some(Number::ULONG) } else { ty.number() }
    }

    pub(super) fn zero(&self, ty: &Type) -> Val<'e> {
        match (ty, self.as_number(ty)) {
            (_, Some(number)) => Val::Number(self.e.constant(number, 0)),
            (Type::Pointer(..), _) => Val::Pointer(Pointer::to(RootId::NULL)),
            _ => Val::Void,
        }
    }

    pub(super) fn load(&mut self, place: &Place<'e>, ty: &Type) -> Result<Val<'e>> {
        Ok(match (ty, self.as_number(ty)) {
            (_, Some(number)) => Val::Number(self.load_number(place, number)?),
            (Type::Pointer(..), _) => Val::Pointer(self.load_pointer(place, ty)?),
            (Type::Opaque(_), _) => {
                let (access, path) = self.exact_part(place, ty)?;
                Val::Opaque(self.read(&access, &path))
            }
            (Type::Void, _) => Val::Void,
            _ => Val::Aggregate(place.clone()),
        })
    }

    pub(super) fn store(&mut self, place: &Place<'e>, ty: &Type, value: &Val<'e>) -> Result {
        match value {
            Val::Number(number) => self.store_number(place, *number),
            Val::Pointer(pointer) => self.store_pointer(place, ty, pointer),
            Val::Opaque(opaque) => self.exact_part(place, ty).map(|(access, path)| self.write(&access, &path, *opaque)),
            Val::Aggregate(source) => self.copy(place, Some(source), ty),
            Val::Void => Ok(()),
        }
    }

    fn holder(&self, root: RootId, ty: &Type) -> Holder {
        Holder::Root(root, ty.clone(), self.frame.locals.contains_key(&root).then(|| self.frame.signature.clone()))
    }

    fn load_pointer(&mut self, place: &Place<'e>, ty: &Type) -> Result<Pointer<'e>> {
        self.expect_no_address(place)?;
        let mut all = Aim::default();
        for root in place.pointer.objects() {
            self.root(root)?;
            all = all.join(&self.aim_of(self.holder(root, ty), &Aim::default()));
        }
        let encoded = self.in_root(place, Some(POINTER), |this, access| {
            let (path, aim) =
                (this.pointer_path(access, ty)?, this.aim_of(this.holder(access.id, ty), &Aim::default()));
            let encoded = this.e.wrap(POINTER, this.read(access, &path));
            Ok(Some(if aim == all { encoded } else { this.encode(&this.decode(encoded, aim), &all) }))
        })?;
        Ok(encoded.map_or(Pointer::to(RootId::NULL), |encoded| self.decode(encoded, all)))
    }

    fn store_pointer(&mut self, place: &Place<'e>, ty: &Type, pointer: &Pointer<'e>) -> Result {
        self.expect_no_address(place)?;
        let store = |this: &mut Self, access: &Access<'e>| {
            let (path, encoded) =
                (this.pointer_path(access, ty)?, this.encode_for(this.holder(access.id, ty), pointer));
            this.write(access, &path, encoded.value());
            Ok(None)
        };
        self.in_root(place, None, store).map(drop)
    }

    fn expect_no_address(&self, place: &Place<'e>) -> Result {
        if place.address.is_some() {
            refuse!(self.at, "only global pointers can be kept in a buffer");
        }
        Ok(())
    }

    /// What a pointer's numbers mean depends on the root that holds it, so it cannot be copied as they are.
    fn holds_pointers(&self, ty: &Type) -> bool {
        match ty {
            Type::Pointer(..) => self.as_number(ty).is_none(),
            Type::Array(element, _) => self.holds_pointers(element),
            Type::Record(id) => self.program[*id].fields.iter().any(|field| self.holds_pointers(&field.ty)),
            _ => false,
        }
    }

    fn pointer_path(&mut self, access: &Access<'e>, ty: &Type) -> Result<Path<'e>> {
        match self.find(access, &|_| false)? {
            Some(path) if matches!(&path.end.form, Form::Pointer(there) if there == ty) => Ok(path),
            _ => {
                if self.facts.unit(access.id).is_some() && access.root.role != Role::Buffer {
                    refuse!(
                        self.at,
                        "`{}` holds a pointer, but elsewhere a cast or a computed pointer into it makes it plain bytes; \
                         keep the pointer in a variable of its own",
                        access.root.name
                    );
                }
                let (name, is_global) = (&access.root.name, matches!(ty, Type::Pointer(_, Space::Global)));
                let advice = if is_global { "; use --device-addresses" } else { "" };
                refuse!(self.at, "`{name}` is plain bytes here, so the buffer of a pointer in it is unknown{advice}")
            }
        }
    }

    /// The part of a root that is the object of `ty` at `place`, if the module has it as such.
    fn matching_part(&mut self, place: &Place<'e>, ty: &Type) -> Result<Option<(Access<'e>, Path<'e>)>> {
        let mut found = None;
        if place.pointer.objects().count() == 1 {
            self.in_root(place, None, |this, access| {
                let shape = this.shape(ty, access.root.layout);
                let path = this.find(access, &|part| Rc::ptr_eq(part, &shape))?;
                found = path.filter(|path| Rc::ptr_eq(&path.end, &shape)).map(|path| (access.clone(), path));
                Ok(None)
            })?;
        }
        Ok(found)
    }

    pub(super) fn exact_part(&mut self, place: &Place<'e>, ty: &Type) -> Result<(Access<'e>, Path<'e>)> {
        let Some(found) = self.matching_part(place, ty)? else {
            refuse!(self.at, "this must point into one known variable, at a part of its own type")
        };
        Ok(found)
    }

    /// Copies an object, or without a source sets it to zero.
    fn copy(&mut self, target: &Place<'e>, source: Option<&Place<'e>>, ty: &Type) -> Result {
        if !ty.is_aggregate() {
            let value = source.map_or(Ok(self.zero(ty)), |source| self.load(source, ty))?;
            return self.store(target, ty, &value);
        }
        if let Some(source) = source
            && !self.holds_pointers(ty)
            && let Some((from, from_path)) = self.matching_part(source, ty)?
            && let Some((to, to_path)) = self.matching_part(target, ty)?
            && from_path.end.ty == to_path.end.ty
        {
            let value = self.read(&from, &from_path);
            self.write(&to, &to_path, value);
            return Ok(());
        }
        let program = self.program;
        let copy_part = |this: &mut Self, ty: &Type, part: &dyn Fn(&Place<'e>) -> Place<'e>| {
            this.copy(&part(target), source.map(part).as_ref(), ty)
        };
        match ty {
            Type::Record(id) if program[*id].is_union => {
                let unit = program[*id].alignment.min(4);
                let words = Type::Array(Type::Number(Number::unsigned(unit)).into(), program[*id].size / unit);
                copy_part(self, &words, &Place::clone)
            }
            Type::Record(id) => {
                program[*id].fields.iter().try_for_each(|field| copy_part(self, &field.ty, &|it| it.at(field.offset)))
            }
            Type::Array(element, length) => {
                let stride = program.size(element);
                if *length <= MAX_UNROLLED && stride <= 4 * MAX_UNROLLED {
                    return (0..*length).try_for_each(|index| copy_part(self, element, &|it| it.at(index * stride)));
                }
                let e = self.e;
                self.count(e.uint(0), e.uint(*length), e.uint(1), |this, index| {
                    copy_part(this, element, &|it| it.element(index, stride, *length))
                })
            }
            _ => Ok(()),
        }
    }

    /// Emits `for (uint i = first; i < end; i += step) body(i)`.
    pub(super) fn count(
        &mut self,
        first: Num<'e>,
        end: Num<'e>,
        step: Num<'e>,
        mut body: impl FnMut(&mut Self, Num<'e>) -> Result,
    ) -> Result {
        let (e, uint, first) = (self.e, self.e.ty(Number::UINT), first.value());
        let next = e.b().forward(uint);
        let index = e.b().begin_loop_with(&[(first, next)], &[])[0];
        let index = e.wrap(Number::UINT, index);
        let goes_on = index.below(end).value();
        e.b().break_unless(goes_on);
        body(self, index)?;
        e.b().begin_continuing();
        let sum = (index + step).value();
        e.b().resolve(next, sum);
        e.b().end_loop();
        Ok(())
    }

    pub(super) fn place_of(&mut self, key: RootKey) -> Place<'e> {
        Place::of(self.facts.root(key))
    }

    /// Gives a variable its first value. One that never changes needs no memory.
    pub(super) fn bind(&mut self, id: VariableId, value: Val<'e>) -> Result {
        let variable = &self.program[id];
        let Attributes { storage_class, decorations, .. } = &variable.attributes;
        let is_plain = storage_class.is_none() && decorations.is_empty() && variable.constant.is_none();
        let can_be_held = is_plain || self.frame.has_parameter(self.program, id);
        if can_be_held && !variable.is_assigned && !variable.is_address_taken && !variable.ty.is_aggregate() {
            self.frame.held.insert(id, value);
            return Ok(());
        }
        let place = self.place_of(RootKey::Variable(id));
        self.store(&place, &variable.ty, &value)
    }

    pub(super) fn initialize(&mut self, id: VariableId, first: &'e Initializer) -> Result {
        let ty = &self.program[id].ty;
        if let [(0, whole)] = &first.parts[..]
            && whole.ty == *ty
        {
            let value = self.value(whole)?;
            return self.bind(id, value);
        }
        let place = self.place_of(RootKey::Variable(id));
        if first.has_gaps {
            self.copy(&place, None, ty)?;
        }
        first.parts.iter().try_for_each(|(offset, part)| {
            let value = self.value(part)?;
            self.store(&place.at(*offset), &part.ty, &value)
        })
    }
}
