//! Variables, pointers into them, loads and stores.

use super::buffer::Home;
use super::error::Result;
use super::handles::{Def, Kind};
use super::{Builder, Operand, Storage, Type, Value};
use crate::operands;
use crate::spirv::{BuiltIn, Decoration, Id, MemoryAccess, Op, StorageClass};

impl Builder<'_> {
    /// A variable of the current function. It is declared in the entry block, wherever it is asked for.
    #[track_caller]
    pub fn local(&mut self, ty: Type) -> Value {
        self.run("local", |b| {
            b.expect_storable(ty).and_then(|()| b.start_body())?;
            let (pointer, function) = (b.make_pointer(StorageClass::Function, ty)?, b.cursor.function.0);
            let id = b.define(Def {
                ty: pointer,
                cleared_for: function,
                ..Def::new(Kind::Local, Op::Variable, function.0 as usize)
            });
            let offset =
                b.buffers[Home::Frames].push(b.site, Op::Variable, &[pointer.0.0, id.0, StorageClass::Function.0]);
            b.add_to_frame(offset).map(|()| Value(id))
        })
    }

    /// A global variable that holds a `ty`.
    #[track_caller]
    pub fn global<'a>(&mut self, storage: impl Into<Storage<'a>>, ty: Type, initializer: Option<Value>) -> Value {
        self.run("global", |b| {
            let storage = b.use_storage(storage.into())?;
            b.make_global(storage, ty, initializer)
        })
    }

    /// An input variable at a location.
    #[track_caller]
    pub fn input(&mut self, location: u32, ty: Type) -> Value {
        self.run("input", |b| b.make_bound(StorageClass::Input, ty, &[(Decoration::Location, location)]))
    }

    /// An output variable at a location.
    #[track_caller]
    pub fn output(&mut self, location: u32, ty: Type) -> Value {
        self.run("output", |b| b.make_bound(StorageClass::Output, ty, &[(Decoration::Location, location)]))
    }

    /// The variable of a descriptor.
    #[track_caller]
    pub fn descriptor(&mut self, set: u32, binding: u32, storage: StorageClass, ty: Type) -> Value {
        self.run("descriptor", |b| {
            b.make_bound(storage, ty, &[(Decoration::DescriptorSet, set), (Decoration::Binding, binding)])
        })
    }

    /// The input variable of a built-in, made once.
    #[track_caller]
    pub fn builtin(&mut self, builtin: BuiltIn, ty: Type) -> Value {
        self.run("builtin", |b| b.make_builtin(builtin, StorageClass::Input, ty))
    }

    /// The output variable of a built-in, made once.
    #[track_caller]
    pub fn builtin_output(&mut self, builtin: BuiltIn, ty: Type) -> Value {
        self.run("builtin_output", |b| b.make_builtin(builtin, StorageClass::Output, ty))
    }

    /// Reads through a pointer. A buffer device address is taken to be aligned to its largest component.
    #[track_caller]
    #[inline]
    pub fn load(&mut self, pointer: Value) -> Value {
        self.run("load", |b| match b.pointee(pointer)? {
            (StorageClass::PhysicalStorageBuffer, ty) => {
                let alignment = b.scalar_alignment(ty);
                b.general_code(Op::Load, Some(ty), pointer, &[], &[MemoryAccess::Aligned.0, alignment])
            }
            (_, ty) => b.code_of_any_type(Op::Load, ty, pointer, &[]),
        })
    }

    /// Writes through a pointer, with the alignment that [`Builder::load`] assumes.
    #[track_caller]
    #[inline]
    pub fn store(&mut self, pointer: Value, value: Value) {
        self.run("store", |b| match b.writable(pointer, value)? {
            (StorageClass::PhysicalStorageBuffer, ty) => {
                let alignment = b.scalar_alignment(ty);
                b.general_code(Op::Store, None, pointer, &[value], &[MemoryAccess::Aligned.0, alignment])
            }
            _ => b.code(Op::Store, None, pointer, &[value], &[]),
        });
    }

    /// Reads through a pointer, with a `MemoryAccess` and its parameters.
    #[track_caller]
    pub fn load_with(&mut self, pointer: Value, access: &[Operand]) -> Value {
        self.run("load_with", |b| {
            b.emit_known(Op::Load, Some(b.pointee(pointer)?.1), &[operands![pointer], access].concat()).map(Value)
        })
    }

    /// Writes through a pointer, with a `MemoryAccess` and its parameters.
    #[track_caller]
    pub fn store_with(&mut self, pointer: Value, value: Value, access: &[Operand]) {
        self.run("store_with", |b| {
            b.writable(pointer, value)?;
            b.emit_known(Op::Store, None, &[operands![pointer, value], access].concat())
        });
    }

    /// A pointer to a part of what `base` points to. An index into a structure must be a constant.
    #[track_caller]
    #[inline]
    pub fn access_chain(&mut self, base: Value, indexes: &[Value]) -> Value {
        self.run("access_chain", |b| b.make_chain(base, indexes))
    }

    /// A pointer to the member, element, column or component with this number.
    #[track_caller]
    pub fn member(&mut self, base: Value, index: u32) -> Value {
        self.run("member", |b| {
            let index = b.make_u32(index)?;
            b.make_chain(base, &[index])
        })
    }

    /// `pointer + elements`, as in C.
    #[track_caller]
    pub fn offset(&mut self, pointer: Value, elements: Value) -> Value {
        self.run("offset", |b| {
            b.pointee(pointer).and(b.expect_index(elements))?;
            b.general_code(Op::PtrAccessChain, Some(b.type_of(pointer)), pointer, &[elements], &[])
        })
    }

    /// The length of the runtime array that ends the structure behind `pointer`.
    #[track_caller]
    pub fn array_length(&mut self, pointer: Value) -> Value {
        self.run("array_length", |b| {
            let structure = b.pointee(pointer)?.1;
            let last = b.info(structure)?.lanes.wrapping_sub(1);
            let is_array =
                b.member_type(structure, last).is_some_and(|ty| b.info_or_none(ty).op == Op::TypeRuntimeArray);
            ensure!(is_array, "{} does not end in a runtime array", b.describe(structure));
            let uint = b.make_type(Op::TypeInt, &[32, 0])?;
            b.general_code(Op::ArrayLength, Some(uint), pointer, &[], &[last])
        })
    }

    #[inline(always)]
    fn pointee(&self, pointer: Value) -> Result<(StorageClass, Type)> {
        let (ty, info) = self.typed(pointer)?;
        ensure!(info.op == Op::TypePointer, "{pointer} must be a typed pointer, but is {}", self.describe(ty));
        ensure!(info.element.0 != Id::NONE, "the forward pointer {ty} has no pointee yet");
        Ok((info.storage, info.element))
    }

    #[inline(always)]
    fn writable(&self, pointer: Value, value: Value) -> Result<(StorageClass, Type)> {
        let (storage, ty) = self.pointee(pointer)?;
        let is_read_only =
            matches!(storage, StorageClass::Input | StorageClass::UniformConstant | StorageClass::PushConstant);
        ensure!(!is_read_only, "{storage} memory cannot be written");
        self.expect_type("the value", value, ty).map(|()| (storage, ty))
    }

    #[inline(always)]
    pub(super) fn expect_index(&self, index: Value) -> Result {
        let (ty, info) = self.typed(index)?;
        ensure!(info.op == Op::TypeInt, "an index must be an integer, but {index} is {}", self.describe(ty));
        Ok(())
    }

    #[inline]
    fn make_chain(&mut self, base: Value, indexes: &[Value]) -> Result<Value> {
        let (storage, mut ty) = self.pointee(base)?;
        for &index in indexes {
            self.expect_index(index)?;
            let is_structure = self.info_or_none(ty).op == Op::TypeStruct;
            ty = self.part(ty, if is_structure { self.integer_value(index) } else { None })?;
        }
        let pointer = self.make_pointer(storage, ty)?;
        self.code(Op::AccessChain, Some(pointer), base, indexes, &[])
    }

    fn scalar_alignment(&self, ty: Type) -> u32 {
        self.info_or_none(ty).scalar_alignment.max(1).into()
    }

    fn make_global(&mut self, storage: StorageClass, ty: Type, initializer: Option<Value>) -> Result<Value> {
        ensure!(storage != StorageClass::Function, "a variable of a function is made with `local`");
        self.expect_storable(ty)?;
        let pointer = Some(self.make_pointer(storage, ty)?);
        let id = match initializer {
            Some(value) => {
                self.expect_type("the initializer", value, ty)?;
                self.emit_known(Op::Variable, pointer, operands![storage, value])?
            }
            None => self.emit_known(Op::Variable, pointer, operands![storage])?,
        };
        Ok(Value(id))
    }

    fn make_bound(&mut self, storage: StorageClass, ty: Type, decorations: &[(Decoration, u32)]) -> Result<Value> {
        let variable = self.make_global(storage, ty, None)?;
        decorations.iter().try_for_each(|&pair| self.apply(variable.0, &pair.into())).map(|()| variable)
    }

    fn make_builtin(&mut self, builtin: BuiltIn, storage: StorageClass, ty: Type) -> Result<Value> {
        if let Some(&variable) = self.builtins.get(&(builtin.0, storage)) {
            let held = self.pointee(variable)?.1;
            ensure!(held == ty, "{builtin} was declared as {} before", self.describe(held));
            return Ok(variable);
        }
        let variable = self.make_bound(storage, ty, &[(Decoration::BuiltIn, builtin.0)])?;
        self.builtins.insert((builtin.0, storage), variable);
        Ok(variable)
    }
}
