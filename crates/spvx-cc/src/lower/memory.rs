//! Reads and writes numbers of any type at any place.
//!
//! An access that matches a part of its root becomes one access chain. Another is put together from the scalars that
//! are there. Where that cannot be done, the root is marked to be an array of integers in the next pass.

use super::Lowerer;
use super::facts::RootId;
use super::number::{NATIVE_LANES, Num, parts_of};
use super::offset::Offset;
use super::pointer::Pointer;
use super::root::{Role, Root};
use super::shape::{Form, Path, Shape};
use crate::diagnostic::Result;
use crate::types::{Class, Number};
use spvx::build::{Operand, Value};
use spvx::operands;
use spvx::spirv::{MemoryAccess, MemorySemantics, Op, Scope};
use std::rc::Rc;

/// Where an object is.
#[derive(Clone)]
pub struct Place<'e> {
    /// With an `address`, only its offset counts.
    pub pointer: Pointer<'e>,
    /// A buffer device address.
    pub address: Option<Num<'e>>,
    /// What the source promises.
    pub alignment: u32,
    pub is_volatile: bool,
}

impl<'e> Place<'e> {
    pub fn of(root: RootId) -> Self {
        Place { pointer: Pointer::to(root), address: None, alignment: 1 << 31, is_volatile: false }
    }

    fn moved(&self, step: u32, change: impl FnOnce(Offset<'e>) -> Offset<'e>) -> Self {
        let mut place = self.clone();
        place.pointer.offset = change(place.pointer.offset);
        place.alignment = 1 << (self.alignment | step).trailing_zeros();
        place
    }

    pub fn at(&self, bytes: u32) -> Self {
        self.moved(bytes, |offset| offset.plus(bytes.into()))
    }

    /// The element of an array of `length`.
    pub fn element(&self, index: Num<'e>, stride: u32, length: u32) -> Self {
        self.moved(stride, |offset| offset.plus_index(index, stride.into(), Some(length)))
    }
}

/// An access within one root.
#[derive(Clone)]
pub struct Access<'e> {
    pub id: RootId,
    pub root: Root,
    pub offset: Offset<'e>,
    alignment: u32,
    is_volatile: bool,
}

impl Access<'_> {
    fn at(&self, bytes: u32) -> Self {
        let alignment = 1 << (self.alignment | bytes).trailing_zeros();
        Access { offset: self.offset.clone().plus(bytes.into()), alignment, ..self.clone() }
    }
}

/// How one access to a number is made.
enum Plan<'e> {
    Whole(Path<'e>, Number),
    /// As several accesses of this type, end to end.
    Pieces(Number),
    /// Within a wider scalar.
    Within(Path<'e>, Number),
    /// Not in this pass.
    Later,
}

impl<'e> Lowerer<'e> {
    /// Runs `visit` for the root that a place is in, choosing at run time if need be. Its results are of `ty`.
    pub(super) fn in_root(
        &mut self,
        place: &Place<'e>,
        ty: Option<Number>,
        mut visit: impl FnMut(&mut Self, &Access<'e>) -> Result<Option<Num<'e>>>,
    ) -> Result<Option<Num<'e>>> {
        let (e, offset, roots) = (self.e, &place.pointer.offset, place.pointer.objects().collect::<Vec<_>>());
        let mut visit = |this: &mut Self, id| {
            let (alignment, is_volatile) = (place.alignment.max(offset.alignment()), place.is_volatile);
            let access = Access { id, root: this.root(id)?, offset: offset.clone(), alignment, is_volatile };
            visit(this, &access)
        };
        match roots[..] {
            [] => return Ok(ty.map(|ty| e.undefined(ty))),
            [only] => return visit(self, only),
            _ => {}
        }
        let (tag, mut results) = (self.tag(&place.pointer).value(), Vec::new());
        e.b().begin_switch(tag);
        for (count, &id) in roots.iter().enumerate() {
            if count == 0 {
                e.b().default_case()
            } else {
                e.b().case(id.0)
            }
            results.extend(visit(self, id)?.map(|result| (result.value(), e.b().current_label())));
            e.b().break_out();
        }
        e.b().end_switch();
        Ok(ty.map(|ty| {
            let native = e.ty(ty);
            let merged = e.b().phi(native, &results);
            e.wrap(ty, merged)
        }))
    }

    pub(super) fn find(
        &mut self,
        access: &Access<'e>,
        is_goal: &dyn Fn(&Rc<Shape>) -> bool,
    ) -> Result<Option<Path<'e>>> {
        let Access { root, offset, .. } = access;
        let is_inside = offset.constant >= 0 && offset.last().is_some_and(|last| last < root.shape.size.into());
        if root.role == Role::Interface && !is_inside && !matches!(root.shape.form, Form::Array(..)) {
            refuse!(self.at, "`{}` is a single object, and this may lie outside it", root.name);
        }
        Ok(root.shape.find(self.e, offset.clone(), is_goal))
    }

    pub(super) fn chain(&self, root: &Root, path: &Path<'e>) -> Value {
        let steps = path.steps.iter().map(|(offset, stride)| offset.in_units(self.e, *stride));
        let indexes: Vec<_> =
            root.is_wrapped.then(|| self.e.uint(0)).into_iter().chain(steps).map(Num::value).collect();
        if indexes.is_empty() { root.variable } else { self.e.b().access_chain(root.variable, &indexes) }
    }

    /// Gives up a root's C type.
    pub(super) fn flatten(&mut self, access: &Access<'e>) -> Result {
        if access.root.role == Role::Interface {
            refuse!(
                self.at,
                "`{}` is part of the shader's interface, so it must be accessed as its own type",
                access.root.name
            );
        }
        self.facts.flatten(access.id);
        Ok(())
    }

    fn plan(&mut self, access: &Access<'e>, ty: Number, is_store: bool) -> Result<Plan<'e>> {
        let fits = |shape: &Rc<Shape>| shape.number().is_some_and(|it| (it.bytes, it.lanes) == (ty.bytes, ty.lanes));
        if ty.lanes > NATIVE_LANES {
            return Ok(Plan::Pieces(parts_of(ty).0));
        }
        if access.alignment < ty.bytes {
            return Ok(Plan::Pieces(if ty.lanes > 1 { ty.lane() } else { Number::unsigned(access.alignment) }));
        }
        let found = self.find(access, &fits)?.and_then(|path| Some((path.end.number()?, path)));
        Ok(match found {
            Some((there, path)) if fits(&path.end) => Plan::Whole(path, there),
            _ if ty.lanes > 1 => Plan::Pieces(ty.lane()),
            Some((there, _)) if there.bytes < ty.bytes => {
                let is_plain =
                    matches!(&access.root.shape.form, Form::Array(element, _) if element.size == there.bytes);
                if is_plain && there.bytes < 4 && access.root.role != Role::Interface {
                    self.facts.flatten(access.id);
                }
                Plan::Pieces(Number::unsigned(there.bytes))
            }
            // Other invocations may write the neighbouring bytes at the same time.
            Some(_) if is_store && access.root.is_shared() && self.facts.unit(access.id).is_none() => {
                self.flatten(access).map(|()| Plan::Later)?
            }
            Some((there, path)) => Plan::Within(path, there),
            None => self.flatten(access).map(|()| Plan::Later)?,
        })
    }

    /// A buffer may end with its last byte, so there reads limit the unit too.
    fn note_width(&mut self, access: &Access<'e>, ty: Number, is_store: bool) {
        if access.root.role == Role::Buffer || is_store && access.root.is_shared() {
            self.facts.note_narrow_access(access.id, ty.bytes.min(access.alignment));
        }
    }

    pub(super) fn load_number(&mut self, place: &Place<'e>, ty: Number) -> Result<Num<'e>> {
        if let Some(address) = self.address_of(place) {
            return Ok(self.load_at_address(address, place, ty));
        }
        let loaded = self.in_root(place, Some(ty), |this, access| {
            this.note_width(access, ty, false);
            this.load_within(access, ty).map(Some)
        })?;
        Ok(loaded.unwrap_or_else(|| self.e.undefined(ty)))
    }

    pub(super) fn store_number(&mut self, place: &Place<'e>, value: Num<'e>) -> Result {
        if let Some(address) = self.address_of(place) {
            self.store_at_address(address, place, value);
            return Ok(());
        }
        let store = |this: &mut Self, access: &Access<'e>| {
            this.note_width(access, value.ty, true);
            this.store_within(access, value).map(|()| None)
        };
        self.in_root(place, None, store).map(drop)
    }

    fn load_within(&mut self, access: &Access<'e>, ty: Number) -> Result<Num<'e>> {
        Ok(match self.plan(access, ty, false)? {
            Plan::Whole(path, there) => self.e.wrap(there, self.read(access, &path)).reinterpret(ty),
            Plan::Pieces(piece) => {
                let starts = (0..ty.bytes * ty.lanes).step_by(piece.size() as usize);
                let pieces = starts.map(|start| self.load_within(&access.at(start), piece));
                join(&pieces.collect::<Result<Vec<_>>>()?, ty)
            }
            Plan::Within(path, there) => {
                let whole = self.e.wrap(there, self.read(access, &path)).bits();
                (whole >> self.bit_position(&path)).to(Number::unsigned(ty.bytes)).reinterpret(ty)
            }
            Plan::Later => self.e.undefined(ty),
        })
    }

    fn store_within(&mut self, access: &Access<'e>, value: Num<'e>) -> Result {
        match self.plan(access, value.ty, true)? {
            Plan::Whole(path, there) => self.write(access, &path, value.reinterpret(there).value()),
            Plan::Pieces(piece) => {
                for (part, count) in split(value, piece).into_iter().zip(0..) {
                    self.store_within(&access.at(count * piece.size()), part)?;
                }
            }
            Plan::Within(path, there) => {
                let (wide, position) = (there.with_class(Class::Unsigned), self.bit_position(&path));
                let kept = !(self.e.integer(wide, (1 << value.ty.bits()) - 1) << position);
                let added = value.bits().to(wide) << position;
                if access.root.is_shared() && self.facts.has_atomics(access.id) {
                    let (pointer, scope) = (self.chain(&access.root, &path), self.scope_of(&access.root));
                    self.atomic_instruction(Op::AtomicAnd, pointer, scope, &[kept]);
                    self.atomic_instruction(Op::AtomicOr, pointer, scope, &[added]);
                    self.written.insert(access.id);
                } else {
                    let whole = self.e.wrap(there, self.read(access, &path)).bits();
                    self.write(access, &path, (whole & kept | added).reinterpret(there).value());
                }
            }
            Plan::Later => {}
        }
        Ok(())
    }

    fn bit_position(&self, path: &Path<'e>) -> Num<'e> {
        if path.rest.is_constant() {
            self.e.uint(path.rest.constant as u32 * 8)
        } else {
            path.rest.in_units(self.e, 1) << 3
        }
    }

    pub(super) fn read(&mut self, access: &Access<'e>, path: &Path<'e>) -> Value {
        let (pointer, flags) =
            (self.chain(&access.root, path), self.root_flags(access, MemoryAccess::MakePointerVisible));
        self.e.b().load_with(pointer, &flags)
    }

    pub(super) fn write(&mut self, access: &Access<'e>, path: &Path<'e>, value: Value) {
        let (pointer, flags) =
            (self.chain(&access.root, path), self.root_flags(access, MemoryAccess::MakePointerAvailable));
        self.written.insert(access.id);
        self.e.b().store_with(pointer, value, &flags);
    }

    fn root_flags(&mut self, access: &Access<'e>, publish: MemoryAccess) -> Vec<Operand<'static>> {
        if !access.root.is_shared() {
            return Vec::new();
        }
        if access.is_volatile {
            self.volatile.insert(access.id);
        }
        self.access_flags(access.is_volatile, None, publish, self.scope_of(&access.root))
    }

    /// The memory operands of an access to what invocations share.
    pub(super) fn access_flags(
        &self,
        is_volatile: bool,
        alignment: Option<u32>,
        publish: MemoryAccess,
        scope: Scope,
    ) -> Vec<Operand<'static>> {
        let is_modelled = self.options.vulkan_memory_model;
        let flags = [
            (is_volatile, MemoryAccess::Volatile),
            (alignment.is_some(), MemoryAccess::Aligned),
            (is_modelled && is_volatile, publish),
            (is_modelled, MemoryAccess::NonPrivatePointer),
        ];
        let mask = flags.iter().filter(|flag| flag.0).fold(0, |mask, flag| mask | flag.1.0);
        let parameters = [alignment.map(Operand::from), (is_modelled && is_volatile).then_some(scope.into())];
        (mask != 0).then_some(MemoryAccess(mask).into()).into_iter().chain(parameters.into_iter().flatten()).collect()
    }

    /// The scope of all invocations.
    pub(super) fn device_scope(&self) -> Scope {
        if self.options.vulkan_memory_model { Scope::QueueFamily } else { Scope::Device }
    }

    pub(super) fn scope_of(&self, root: &Root) -> Scope {
        if root.role == Role::Workgroup { Scope::Workgroup } else { self.device_scope() }
    }

    /// A relaxed atomic operation on an integer of the operands' type.
    pub(super) fn atomic_instruction(&self, op: Op, pointer: Value, scope: Scope, values: &[Num<'e>]) -> Num<'e> {
        let mut operands = operands![pointer, scope, MemorySemantics(0)].to_vec();
        operands.extend((op == Op::AtomicCompareExchange).then_some(Operand::from(MemorySemantics(0))));
        operands.extend(values.iter().map(|value| Operand::from(value.value())));
        self.e.build(values[0].ty, |_, ty| self.e.b().op(op, ty, &operands))
    }
}

/// The `ty` that `pieces` make end to end. They are its native parts, its lanes, or parts of its lanes.
pub fn join<'e>(pieces: &[Num<'e>], ty: Number) -> Num<'e> {
    let (e, piece) = (pieces[0].e, pieces[0].ty);
    if piece == parts_of(ty).0 {
        return e.build(ty, |at, _| pieces[at].value());
    }
    let lanes = pieces.chunks((ty.bytes / piece.bytes) as usize).map(|lane| e.vector(lane).reinterpret(ty.lane()));
    e.vector(&lanes.collect::<Vec<_>>())
}

/// The inverse of [`join`].
pub fn split(value: Num<'_>, piece: Number) -> Vec<Num<'_>> {
    let (part, count) = parts_of(value.ty);
    if piece == part {
        return (0..count).map(|at| value.part(at)).collect();
    }
    let pieces = piece.with_lanes(value.ty.bytes / piece.bytes);
    value.lanes().into_iter().flat_map(|lane| lane.reinterpret(pieces).lanes()).collect()
}
