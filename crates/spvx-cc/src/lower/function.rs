//! Lowers calls. A function is lowered once for each set of objects that its pointer arguments lead to.

use super::Lowerer;
use super::facts::{Aim, Holder, RootId, RootKey, Signature};
use super::memory::Place;
use super::object::Val;
use super::root::Root;
use super::shape::{Layout, POINTER};
use crate::diagnostic::Result;
use crate::tree::{Expression, FunctionId, Program, VariableId};
use crate::types::Type;
use spvx::build::{self, Value};
use spvx::limits::kernels::MAX_INSTANCES;
use std::collections::HashMap;

/// The function that is being lowered.
pub struct Frame<'e> {
    pub signature: Signature,
    /// The variables that need no memory.
    pub held: HashMap<VariableId, Val<'e>>,
    /// The roots of the `Function` storage class.
    pub locals: HashMap<RootId, Root>,
    /// Whether another entry point would need other code.
    pub depends_on_entry: bool,
}

impl Frame<'_> {
    pub fn new(signature: Signature) -> Self {
        Frame { signature, held: HashMap::new(), locals: HashMap::new(), depends_on_entry: false }
    }

    pub fn has_parameter(&self, program: &Program, variable: VariableId) -> bool {
        program[self.signature.function].parameters.contains(&variable)
    }
}

/// A function of the module.
#[derive(Clone)]
pub struct Instance {
    function: build::Function,
    /// Where the pointer that it returns may point.
    result: Aim,
}

impl<'e> Lowerer<'e> {
    /// The value of a variable that has no memory.
    pub(super) fn held(&mut self, id: VariableId) -> Option<Val<'e>> {
        self.frame.held.get(&id).cloned().or_else(|| self.spec_constant(id).map(Val::Number))
    }

    pub(super) fn variable_place(&mut self, id: VariableId) -> Result<Place<'e>> {
        match self.held(id) {
            Some(Val::Aggregate(place)) => Ok(place),
            Some(_) => refuse!(self.at, "a specialization constant has no address; copy it to a variable first"),
            None => Ok(self.place_of(RootKey::Variable(id))),
        }
    }

    /// The type in which a value goes to or comes from a function. An aggregate goes through a root instead.
    fn passed_type(&mut self, ty: &Type) -> Option<build::Type> {
        match self.as_number(ty) {
            Some(number) => Some(self.e.ty(number)),
            None => (*ty != Type::Void && !ty.is_aggregate()).then(|| self.shape(ty, Layout::Hidden).ty),
        }
    }

    fn received(&mut self, value: Value, ty: &Type, aim: impl FnOnce() -> Aim) -> Val<'e> {
        match (self.as_number(ty), ty) {
            (Some(number), _) => Val::Number(self.e.wrap(number, value)),
            (_, Type::Pointer(..)) => Val::Pointer(self.decode(self.e.wrap(POINTER, value), aim())),
            (_, Type::Opaque(_)) => Val::Opaque(value),
            _ => Val::Void,
        }
    }

    pub(super) fn call(
        &mut self,
        whole: &'e Expression,
        id: FunctionId,
        arguments: &'e [Expression],
    ) -> Result<Val<'e>> {
        if self.program[id].attributes.instruction.is_some() {
            return self.instruction(whole, id, arguments);
        }
        let values = arguments.iter().map(|argument| self.value(argument)).collect::<Result<_>>()?;
        let result = self.call_with(id, values)?;
        if !whole.ty.is_aggregate() {
            return Ok(result);
        }
        // The next call of the function would overwrite its result.
        let (returned, kept) = (self.place_of(RootKey::Result(id)), self.temporary(whole));
        self.store(&kept, &whole.ty, &Val::Aggregate(returned)).map(|()| Val::Aggregate(kept))
    }

    pub(super) fn call_with(&mut self, id: FunctionId, values: Vec<Val<'e>>) -> Result<Val<'e>> {
        let (function, mut aims, mut passed) = (&self.program[id], Vec::new(), Vec::new());
        if self.active.contains(&id) {
            refuse!(self.at, "`{}` calls itself, and shaders have no recursion", function.name);
        }
        for (value, &parameter) in values.into_iter().zip(&function.parameters) {
            match value {
                Val::Number(number) => passed.push(number.value()),
                Val::Opaque(opaque) => passed.push(opaque),
                Val::Pointer(pointer) => {
                    let aim = self.aim_as_argument(&pointer);
                    passed.push(self.encode(&pointer, &aim).value());
                    aims.push(aim);
                }
                Val::Aggregate(_) | Val::Void => {
                    let copy = self.place_of(RootKey::Argument(parameter));
                    self.store(&copy, &self.program[parameter].ty, &value)?;
                }
            }
        }
        let instance = self.instance(Signature { function: id, aims })?;
        let result = self.e.b().call(instance.function, &passed);
        Ok(self.received(result, &function.result, || instance.result))
    }

    fn instance(&mut self, signature: Signature) -> Result<Instance> {
        let (shared, own) = ((signature.clone(), None), (signature.clone(), Some(self.entry.function)));
        if let Some(instance) = self.instances.get(&shared) {
            return Ok(instance.clone());
        }
        if let Some(instance) = self.instances.get(&own) {
            self.frame.depends_on_entry = true;
            return Ok(instance.clone());
        }
        if self.instances.len() >= MAX_INSTANCES {
            refuse!(self.at, "the module would have more than {MAX_INSTANCES} functions");
        }
        let (e, caller) = (self.e, self.e.b().current_function());
        let outer = std::mem::replace(&mut self.frame, Frame::new(signature));
        let (instance, was_exact) = (self.define_function(), self.is_exact(outer.signature.function));
        let depends_on_entry = std::mem::replace(&mut self.frame, outer).depends_on_entry;
        let instance = instance?;
        e.is_exact.set(was_exact);
        caller.into_iter().for_each(|caller| e.b().enter_function(caller));
        self.frame.depends_on_entry |= depends_on_entry;
        self.instances.insert(if depends_on_entry { own } else { shared }, instance.clone());
        Ok(instance)
    }

    fn is_exact(&self, id: FunctionId) -> bool {
        !self.options.fast_math || self.program[id].is_library
    }

    fn define_function(&mut self) -> Result<Instance> {
        let (e, program, signature) = (self.e, self.program, self.frame.signature.clone());
        let source = &program[signature.function];
        let types: Vec<_> = source.parameters.iter().filter_map(|&id| self.passed_type(&program[id].ty)).collect();
        let result = self.passed_type(&source.result).unwrap_or_else(|| e.b().void());
        let function = e.b().begin_function(result, &types);
        e.b().name(function, &source.name);
        let (mut values, mut aims) = (e.b().parameters(function), signature.aims.iter().cloned());
        for &id in &source.parameters {
            if program[id].ty.is_aggregate() {
                let copy = self.place_of(RootKey::Argument(id));
                self.frame.held.insert(id, Val::Aggregate(copy));
            } else if let Some(value) = values.next() {
                let value = self.received(value, &program[id].ty, || aims.next().unwrap_or_default());
                self.bind(id, value)?;
            }
        }
        self.body()?;
        Ok(Instance { function, result: self.aim_of(Holder::Result(signature), &Aim::default()) })
    }

    /// Lowers the statements of the frame's function, and ends it.
    pub(super) fn body(&mut self) -> Result {
        let id = self.frame.signature.function;
        self.e.is_exact.set(self.is_exact(id));
        self.active.insert(id);
        self.statements(&self.program[id].body)?;
        self.active.remove(&id);
        if self.e.b().is_reachable() {
            self.leave(None)?;
        }
        self.e.b().end_function();
        Ok(())
    }

    pub(super) fn leave(&mut self, value: Option<&'e Expression>) -> Result {
        let (e, id) = (self.e, self.frame.signature.function);
        let ty = &self.program[id].result;
        let returned = match value.map(|value| self.value(value)).transpose()?.unwrap_or(Val::Void) {
            Val::Number(number) if *ty != Type::Void => Some(number.value()),
            Val::Opaque(opaque) => Some(opaque),
            Val::Pointer(pointer) => {
                Some(self.encode_for(Holder::Result(self.frame.signature.clone()), &pointer).value())
            }
            aggregate @ Val::Aggregate(_) => {
                let result = self.place_of(RootKey::Result(id));
                self.store(&result, ty, &aggregate).map(|()| None)?
            }
            // C lets a function end without a value, as long as the caller does not use it.
            _ => self.passed_type(ty).map(|ty| e.b().undef(ty)),
        };
        match returned {
            Some(value) => e.b().ret_value(value),
            None => e.b().ret(),
        }
        Ok(())
    }
}
