//! The variables of the module, each made when it is first used.
//!
//! Without recursion a function is active at most once, so a private object whose address is taken can be a `Private`
//! global. Every root is then in reach of every function, and pointers need be no more than numbers.

use super::Lowerer;
use super::facts::{RootId, RootKey};
use super::shape::{Form, Layout, Shape};
use crate::diagnostic::Result;
use crate::types::{Space, Type};
use spvx::build::Value;
use spvx::limits::kernels::MAX_CONSTANT_PARTS;
use spvx::spirv::StorageClass;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Only one invocation sees it.
    Private,
    Workgroup,
    /// A storage buffer, as an array of any length.
    Buffer,
    /// One object, whose type the host or another stage relies on.
    Interface,
}

#[derive(Clone)]
pub struct Root {
    pub variable: Value,
    /// Whether the variable is a structure around the object.
    pub is_wrapped: bool,
    pub shape: Rc<Shape>,
    pub layout: Layout,
    pub role: Role,
    pub name: Rc<str>,
}

impl Root {
    pub fn is_shared(&self) -> bool {
        matches!(self.role, Role::Workgroup | Role::Buffer)
    }
}

impl Lowerer<'_> {
    pub(super) fn root(&mut self, id: RootId) -> Result<Root> {
        if let Some(root) = self.frame.locals.get(&id).or(self.globals.get(&id)) {
            return Ok(root.clone());
        }
        let (program, key) = (self.program, self.facts.key(id).clone());
        let (ty, name, class, first_value) = match &key {
            RootKey::Variable(variable) => {
                let declared = &program[*variable];
                let class = match declared.space {
                    _ if declared.attributes.storage_class.is_some()
                        && !self.frame.has_parameter(program, *variable) =>
                    {
                        return self.interface_root(id, *variable, &declared.ty);
                    }
                    Space::Local => StorageClass::Workgroup,
                    _ if declared.is_address_taken || declared.constant.is_some() => StorageClass::Private,
                    _ => StorageClass::Function,
                };
                (&declared.ty, declared.name.as_str(), class, declared.constant.as_ref())
            }
            RootKey::Argument(variable) => {
                (&program[*variable].ty, program[*variable].name.as_str(), StorageClass::Private, None)
            }
            RootKey::Result(function) => (&program[*function].result, "", StorageClass::Private, None),
            RootKey::Temporary(_, ty) if ty.is_aggregate() => (ty, "", StorageClass::Private, None),
            RootKey::Temporary(_, ty) => (ty, "", StorageClass::Function, None),
            RootKey::Interface(_) | RootKey::PushConstants(_) => unreachable!("an entry point makes these first"),
        };
        let size = program.size(ty);
        let shape = match self.facts.unit(id) {
            Some(unit) => self.flat_shape(size, unit, Layout::Hidden),
            None => self.shape(ty, Layout::Hidden),
        };
        let first_value = first_value.and_then(|value| value.bytes(size));
        if first_value.is_some() && matches!(shape.form, Form::Array(_, length) if length > MAX_CONSTANT_PARTS) {
            refuse!(self.at, "`{name}` has more than {MAX_CONSTANT_PARTS} elements; pass it as a buffer");
        }
        let first_value = first_value.map(|bytes| shape.constant(self.e, &bytes));
        let variable = match class {
            StorageClass::Function => self.e.b().local(shape.ty),
            _ => self.e.b().global(class, shape.ty, first_value),
        };
        let role = if class == StorageClass::Workgroup { Role::Workgroup } else { Role::Private };
        let root = Root { variable, is_wrapped: false, shape, layout: Layout::Hidden, role, name: name.into() };
        if let RootKey::Variable(declared) = key
            && !self.frame.has_parameter(program, declared)
        {
            self.decorate(variable, &program[declared].attributes);
        }
        Ok(self.add_root(id, root, class))
    }

    pub(super) fn add_root(&mut self, id: RootId, root: Root, class: StorageClass) -> Root {
        if !root.name.is_empty() {
            self.e.b().name(root.variable, &root.name);
        }
        let table = if class == StorageClass::Function { &mut self.frame.locals } else { &mut self.globals };
        table.insert(id, root.clone());
        root
    }

    /// The stride of a root that is an array in the source.
    pub(super) fn stride_of(&self, id: RootId) -> Option<u32> {
        let (RootKey::Variable(variable) | RootKey::Interface(variable)) = self.facts.key(id) else { return None };
        match &self.program[*variable].ty {
            Type::Array(element, _) | Type::Pointer(element, _) => Some(self.program.size(element)),
            _ => None,
        }
    }
}
