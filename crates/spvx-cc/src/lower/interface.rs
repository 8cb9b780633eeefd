//! Gives each parameter of an entry point its place: a buffer, workgroup memory, a push constant, an input or an output.

use super::Lowerer;
use super::facts::{RootId, RootKey};
use super::memory::Place;
use super::object::Val;
use super::pointer::Pointer;
use super::root::{Role, Root};
use super::shape::{Form, Layout, Length, Shape};
use crate::diagnostic::Result;
use crate::tree::{Attributes, Function, Variable, VariableId};
use crate::types::{Class, Number, Space, Type};
use spvx::build::{self, Member, Value};
use spvx::operands;
use spvx::spirv::{Decoration, ExecutionModel, Op, StorageClass};
use std::rc::Rc;

fn has_decoration(attributes: &Attributes, decoration: Decoration) -> bool {
    attributes.decorations.iter().any(|it| it.number == decoration.0)
}

/// The storage class that a variable names or implies.
fn storage_class(variable: &Variable) -> Option<StorageClass> {
    let attributes = &variable.attributes;
    let is_stage_data = attributes.location.is_some() || has_decoration(attributes, Decoration::BuiltIn);
    Some(match (attributes.storage_class.map(StorageClass), &variable.ty) {
        (Some(StorageClass::CrossWorkgroup), _) => return None,
        (Some(class), _) => class,
        (None, Type::Pointer(_, Space::Constant)) if is_stage_data => StorageClass::Input,
        (None, Type::Pointer(..)) if is_stage_data => StorageClass::Output,
        (None, _) if is_stage_data => StorageClass::Input,
        (None, Type::Pointer(_, Space::Local)) => StorageClass::Workgroup,
        (None, ty) if matches!(ty.pointee().unwrap_or(ty), Type::Opaque(_)) => StorageClass::UniformConstant,
        _ => return None,
    })
}

/// How many locations a stage's input or output takes, and whether it cannot be interpolated.
fn locations(shape: &Shape) -> (u32, bool) {
    match &shape.form {
        Form::Number(it, _) => ((it.bytes * it.lanes).div_ceil(16), it.class != Class::Float || it.bytes == 8),
        Form::Array(element, length) => (locations(element).0 * length, locations(element).1),
        Form::Record(members) => {
            members.iter().map(|it| locations(&it.1)).fold((0, false), |a, b| (a.0 + b.0, a.1 || b.1))
        }
        Form::Pointer(_) | Form::Opaque => (1, true),
    }
}

impl<'e> Lowerer<'e> {
    pub(super) fn receive_arguments(&mut self, entry: &'e Function) -> Result {
        let mut plain = Vec::new();
        for &id in &entry.parameters {
            let (parameter, root) = (&self.program[id], self.facts.root(RootKey::Interface(id)));
            self.at = parameter.at;
            let value = match (&parameter.ty, storage_class(parameter)) {
                (ty, None) if self.as_number(ty).is_some() || ty.pointee().is_none() => {
                    plain.push(id);
                    continue;
                }
                (ty, Some(StorageClass::PushConstant)) if ty.pointee().is_none() => {
                    plain.push(id);
                    continue;
                }
                (ty @ Type::Pointer(..), _) if self.as_number(ty).is_some() => {
                    refuse!(
                        parameter.at,
                        "with --device-addresses a global pointer is an address, and has no storage class"
                    )
                }
                (Type::Pointer(pointee, _), class) => {
                    match class {
                        None | Some(StorageClass::StorageBuffer) => self.buffer(root, parameter, pointee)?,
                        Some(StorageClass::Workgroup) => self.local_array(root, parameter, pointee),
                        Some(_) => drop(self.interface_root(root, id, pointee)?),
                    }
                    Val::Pointer(Pointer::to(root))
                }
                (ty, _) => self.interface_root(root, id, ty).and_then(|_| self.load(&Place::of(root), ty))?,
            };
            self.bind(id, value)?;
        }
        self.at = entry.at;
        if plain.is_empty() { Ok(()) } else { self.push_constants(&plain) }
    }

    fn block(&self, name: &str, members: Vec<Member>, class: StorageClass) -> (StorageClass, build::Type) {
        let is_old_buffer = class == StorageClass::StorageBuffer && self.options.is_opengl();
        let b = &mut *self.e.b();
        let ty = b.structure(name, members);
        match is_old_buffer {
            true => (StorageClass::Uniform, b.decorated(ty, Decoration::BufferBlock)),
            false => (class, b.decorated(ty, Decoration::Block)),
        }
    }

    /// Gives a variable its set and binding: those that it names, or else the next in the entry point's set.
    fn assign_descriptor(&mut self, variable: Value, attributes: &Attributes) -> Result {
        let (entry, taken) = (&self.program[self.entry.function], &mut self.entry.descriptors);
        let set_of = |attributes: &Attributes| attributes.set.or(entry.attributes.set).unwrap_or(0);
        let set = set_of(attributes);
        if set != 0 && self.options.is_opengl() {
            refuse!(self.at, "OpenGL has no descriptor sets");
        }
        let is_foreign = |id| self.program.entry_points.iter().any(|&it| self.program[it].parameters.contains(id));
        let all: Vec<_> = (0..self.program.variables.len())
            .map(VariableId)
            .filter(|&id| self.program[id].attributes.binding.is_some())
            .collect();
        let named = all
            .iter()
            .filter(|id| entry.parameters.contains(id) || !is_foreign(id))
            .map(|&id| &self.program[id].attributes);
        let is_named = |binding| named.clone().any(|it| it.binding == Some(binding) && set_of(it) == set);
        let free = || (0..).find(|&binding| !taken.contains(&(set, binding)) && !is_named(binding));
        let binding = attributes.binding.or_else(free).unwrap_or_default();
        if !taken.insert((set, binding)) {
            refuse!(self.at, "set {set}, binding {binding} is taken");
        }
        self.e.b().decorate(variable, (Decoration::DescriptorSet, set));
        self.e.b().decorate(variable, (Decoration::Binding, binding));
        Ok(())
    }

    fn buffer(&mut self, id: RootId, parameter: &'e Variable, pointee: &Type) -> Result {
        let element = match self.facts.unit(id) {
            Some(unit) => self.integer_shape(unit),
            None => self.shape(pointee, Layout::Explicit),
        };
        let (shape, name) = (self.array_shape(element, Length::Runtime, Layout::Explicit), parameter.name.as_str());
        let members = vec![Member::new(name, shape.ty).with((Decoration::Offset, 0u32))];
        let (class, ty) = self.block(name, members, StorageClass::StorageBuffer);
        let variable = self.e.b().global(class, ty, None);
        self.assign_descriptor(variable, &parameter.attributes)?;
        self.decorate(variable, &parameter.attributes);
        let root =
            Root { variable, is_wrapped: true, shape, layout: Layout::Explicit, role: Role::Buffer, name: name.into() };
        self.add_root(id, root, class);
        Ok(())
    }

    /// Workgroup memory whose length, in elements, is a specialization constant with the parameter's name.
    fn local_array(&mut self, id: RootId, parameter: &'e Variable, pointee: &Type) {
        let (e, uint) = (self.e, self.e.ty(Number::UINT));
        let mut length = self.local_length(parameter).value();
        let element = match self.facts.unit(id) {
            Some(unit) => {
                for (op, by) in [(Op::IMul, self.program.size(pointee)), (Op::IAdd, unit - 1), (Op::UDiv, unit)] {
                    let by = e.uint(by).value();
                    length = e.b().spec_op(op, uint, operands![length, by]);
                }
                self.integer_shape(unit)
            }
            None => self.shape(pointee, Layout::Hidden),
        };
        let shape = self.array_shape(element, Length::Specialized(length), Layout::Hidden);
        let (variable, name) = (e.b().global(StorageClass::Workgroup, shape.ty, None), parameter.name.as_str().into());
        let root = Root { variable, is_wrapped: false, shape, layout: Layout::Hidden, role: Role::Workgroup, name };
        self.add_root(id, root, StorageClass::Workgroup);
    }

    /// One object of `ty`, in the storage class of a variable.
    pub(super) fn interface_root(&mut self, id: RootId, declared: VariableId, ty: &Type) -> Result<Root> {
        use StorageClass as S;
        let declared = &self.program[declared];
        let (name, attributes) = (declared.name.as_str(), &declared.attributes);
        let class = storage_class(declared).unwrap_or(S::Private);
        let is_wrapped = matches!(class, S::Uniform | S::StorageBuffer | S::PushConstant | S::ShaderRecordBufferKHR);
        let layout = if is_wrapped { Layout::Explicit } else { Layout::Hidden };
        let shape = self.shape(ty, layout);
        let (class, held) = match is_wrapped {
            true => self.block(name, vec![Member::new(name, shape.ty).with((Decoration::Offset, 0u32))], class),
            false => (class, shape.ty),
        };
        let variable = self.global_in(class, held, attributes);
        self.decorate(variable, attributes);
        let is_parameter = matches!(self.facts.key(id), RootKey::Interface(_));
        let is_descriptor = matches!(class, S::UniformConstant | S::Uniform | S::StorageBuffer);
        let is_located = matches!(class, S::Input | S::Output) && !has_decoration(attributes, Decoration::BuiltIn);
        if !is_parameter
            && (is_descriptor && attributes.binding.is_none() || is_located && attributes.location.is_none())
        {
            refuse!(declared.at, "only a parameter is numbered by its position; give `{name}` a binding or a location");
        }
        if is_descriptor {
            self.assign_descriptor(variable, attributes)?;
        }
        let (count, is_flat) = locations(&shape);
        if is_located {
            let next = &mut self.entry.next_locations[usize::from(class == S::Output)];
            let location = attributes.location.unwrap_or(*next);
            *next = location.saturating_add(count);
            self.e.b().decorate(variable, (Decoration::Location, location));
        }
        let is_fragment = super::entry::model(&self.program[self.entry.function]) == ExecutionModel::Fragment;
        let is_boolean = shape.number() == Some(Number::BOOL);
        if is_flat && is_fragment && class == S::Input && !is_boolean {
            self.e.b().decorate(variable, Decoration::Flat);
        }
        Ok(self.add_root(
            id,
            Root { variable, is_wrapped, shape, layout, role: Role::Interface, name: name.into() },
            class,
        ))
    }

    /// The block has the layout of a C structure with the parameters as its members.
    fn push_constants(&mut self, parameters: &[VariableId]) -> Result {
        let (e, program, mut size, mut members) = (self.e, self.program, 0u32, Vec::new());
        for &id in parameters {
            let (ty, mut shape) = (&program[id].ty, self.shape(&program[id].ty, Layout::Explicit));
            if let Some(pointee) = ty.pointee() {
                // As a pointer, reflection tells it from a `ulong`.
                let pointee = self.shape(pointee, Layout::Explicit);
                // spirv-val takes narrow numbers behind the pointer for push constants, which few devices allow.
                let pointee = if pointee.has_narrow_numbers() { e.ty(Number::UINT) } else { pointee.ty };
                let ty = e.b().pointer(StorageClass::PhysicalStorageBuffer, pointee);
                shape = Rc::new(Shape { ty, size: 8, alignment: 8, form: Form::Opaque });
            }
            let offset = size.next_multiple_of(program.alignment(ty).max(shape.alignment));
            size = offset + shape.size;
            members.push((offset, shape));
        }
        // OpenGL has no push constants, and gives arrays and structures in a uniform block a layout of their own.
        let class = match self.options.is_opengl() {
            false => StorageClass::PushConstant,
            true if members.iter().all(|it| it.1.number().is_some()) => StorageClass::Uniform,
            true => StorageClass::StorageBuffer,
        };
        let declared = parameters.iter().zip(&members);
        let declared = declared
            .map(|(&id, (offset, it))| Member::new(&program[id].name, it.ty).with((Decoration::Offset, *offset)));
        let name = format!("{}_arguments", program[self.entry.function].name);
        let (class, ty) = self.block(&name, declared.collect(), class);
        let variable = e.b().global(class, ty, None);
        if class != StorageClass::PushConstant {
            self.assign_descriptor(variable, &Attributes::default())?;
        }
        let offsets: Vec<_> = members.iter().map(|member| member.0).collect();
        let (id, shape) = (
            self.facts.root(RootKey::PushConstants(self.entry.function)),
            Shape { ty, size, alignment: 1, form: Form::Record(members) },
        );
        let root = Root {
            variable,
            is_wrapped: false,
            shape: shape.into(),
            layout: Layout::Explicit,
            role: Role::Interface,
            name: name.into(),
        };
        self.add_root(id, root, class);
        for ((&parameter, offset), index) in parameters.iter().zip(offsets).zip(0..) {
            self.at = program[parameter].at;
            let value = match &program[parameter].ty {
                Type::Pointer(..) => Val::Number(e.build(Number::ULONG, |_, ulong| {
                    let b = &mut *e.b();
                    let member = b.member(variable, index);
                    let pointer = b.load(member);
                    b.op(Op::ConvertPtrToU, ulong, operands![pointer])
                })),
                ty => self.load(&Place::of(id).at(offset), ty)?,
            };
            self.bind(parameter, value)?;
        }
        Ok(())
    }
}
