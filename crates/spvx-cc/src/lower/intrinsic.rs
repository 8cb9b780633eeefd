//! Instructions, types, decorations, storage classes and execution modes that the source gives by number.

use super::Lowerer;
use super::object::Val;
use super::shape::Layout;
use crate::diagnostic::Result;
use crate::tree::{Argument, Attributes, Expression, FunctionId, Kind, Numbered, RecordId};
use crate::types::Type;
use spvx::build::{self, Decorator, Intrinsic, Member, Operand, Passing, Requirements, Storage, Value};
use spvx::spirv::{Capability, Decoration, StorageClass};

/// Runs `apply` with what `attributes` require.
fn requiring<T>(attributes: &Attributes, apply: impl FnOnce(Requirements) -> T) -> T {
    let extensions: Vec<_> = attributes.extensions.iter().map(String::as_str).collect();
    let capabilities: Vec<_> = attributes.capabilities.iter().map(|&number| Capability(number)).collect();
    apply(Requirements::new(&extensions, &capabilities))
}

/// The text of a string literal that is passed as a pointer.
fn string_of(lowerer: &Lowerer, argument: &Expression) -> Option<String> {
    match &argument.kind {
        Kind::Convert(inner) | Kind::Address(inner) => string_of(lowerer, inner),
        Kind::Variable(id) if matches!(argument.ty, Type::Array(..)) => {
            let bytes = lowerer.program[*id].constant.as_ref()?.bytes(lowerer.program.size(&argument.ty))?;
            Some(std::ffi::CStr::from_bytes_until_nul(&bytes).ok()?.to_string_lossy().into())
        }
        _ => None,
    }
}

impl<'e> Lowerer<'e> {
    fn operands(&mut self, numbered: &'e Numbered) -> Vec<Operand<'e>> {
        let operand = |argument: &'e Argument| match argument {
            Argument::Integer(number) => Operand::U32(*number),
            Argument::Float(number) => Operand::F32(*number),
            Argument::String(text) => Operand::String(text),
            Argument::Constant(number) => self.e.uint(*number).value().into(),
            Argument::Type(ty) => self.value_type(ty).into(),
        };
        numbered.operands.iter().map(operand).collect()
    }

    fn value_type(&mut self, ty: &Type) -> build::Type {
        if *ty == Type::Void { self.e.b().void() } else { self.shape(ty, Layout::Hidden).ty }
    }

    /// Declares what `attributes` require. The builder then need not choose among the grammar's alternatives.
    fn require(&self, attributes: &Attributes) {
        let b = &mut *self.e.b();
        attributes.extensions.iter().for_each(|name| b.extension(name));
        attributes.capabilities.iter().for_each(|&number| b.capability(Capability(number)));
    }

    fn decorators(&mut self, attributes: &'e Attributes) -> Vec<Decorator<'e>> {
        self.require(attributes);
        let decorator = |it: &'e Numbered| Decorator::intrinsic(it.number, Requirements::NONE, &self.operands(it));
        let numbered: Vec<_> = attributes.decorations.iter().map(decorator).collect();
        numbered
            .into_iter()
            .chain(attributes.location.map(|location| (Decoration::Location, location).into()))
            .collect()
    }

    pub(super) fn decorate(&mut self, target: Value, attributes: &'e Attributes) {
        self.decorators(attributes).into_iter().for_each(|decorator| self.e.b().decorate(target, decorator));
    }

    pub(super) fn decorated_member(&mut self, member: Member<'e>, attributes: &'e Attributes) -> Member<'e> {
        self.decorators(attributes).into_iter().fold(member, Member::with)
    }

    pub(super) fn decorated_type(&mut self, ty: build::Type, attributes: &'e Attributes) -> build::Type {
        self.decorators(attributes).into_iter().fold(ty, |ty, decorator| self.e.b().decorated(ty, decorator))
    }

    pub(super) fn global_in(&self, class: StorageClass, ty: build::Type, attributes: &Attributes) -> Value {
        requiring(attributes, |requires| self.e.b().global(Storage::intrinsic(class.0, requires), ty, None))
    }

    pub(super) fn execution_modes(&mut self, function: build::Function, attributes: &'e Attributes) {
        self.require(attributes);
        for mode in &attributes.execution_modes {
            let operands = self.operands(mode);
            requiring(attributes, |requires| self.e.b().intrinsic_mode(function, mode.number, requires, &operands));
        }
    }

    pub(super) fn opaque_type(&mut self, id: RecordId) -> build::Type {
        let attributes = &self.program[id].attributes;
        let Some(declared) = &attributes.opaque_type else { return build::Type::default() };
        let (intrinsic, operands) = (Intrinsic::core(declared.number as u16), self.operands(declared));
        requiring(attributes, |requires| self.e.b().intrinsic_type(&intrinsic.requiring(requires), &operands))
    }

    /// A call of a function that is an instruction.
    pub(super) fn instruction(
        &mut self,
        whole: &'e Expression,
        id: FunctionId,
        arguments: &'e [Expression],
    ) -> Result<Val<'e>> {
        let (e, program, function) = (self.e, self.program, &self.program[id]);
        let strings: Vec<_> = arguments.iter().map(|argument| string_of(self, argument)).collect();
        let (mut operands, mut passing) = (Vec::new(), Vec::new());
        for ((argument, string), &parameter) in arguments.iter().zip(&strings).zip(&function.parameters) {
            let is_literal = program[parameter].attributes.is_literal;
            passing.push(if is_literal { Passing::Literal } else { Passing::Value });
            operands.push(match string {
                Some(text) if argument.ty.pointee().is_some_and(|it| program.size(it) == 1) => Operand::String(text),
                _ => self.instruction_operand(argument)?.into(),
            });
        }
        let intrinsic = match &function.attributes.instruction {
            Some((Some(set), number)) => Intrinsic::extended(set, *number),
            other => Intrinsic::core(other.as_ref().map_or(0, |it| it.1 as u16)),
        };
        let (ty, intrinsic) = (self.value_type(&function.result), intrinsic.taking(&passing));
        let value =
            requiring(&function.attributes, |requires| e.b().intrinsic(&intrinsic.requiring(requires), ty, &operands));
        if function.result != Type::Void {
            self.decorate(value, &function.attributes);
        }
        self.check_builder()?;
        Ok(match (&function.result, self.as_number(&function.result)) {
            (_, Some(number)) => Val::Number(e.wrap(number, value)),
            (Type::Void, _) => Val::Void,
            (Type::Pointer(..), _) => {
                refuse!(self.at, "an instruction cannot give a pointer, whose buffer would be unknown")
            }
            (Type::Opaque(_), _) => Val::Opaque(value),
            (aggregate, _) => {
                let result = self.temporary(whole);
                self.store(&result, aggregate, &Val::Opaque(value)).map(|()| Val::Aggregate(result))?
            }
        })
    }

    fn instruction_operand(&mut self, argument: &'e Expression) -> Result<Value> {
        Ok(match (self.value(argument)?, argument.ty.pointee()) {
            (Val::Number(address), Some(Type::Number(pointee))) => self.physical_pointer(address, *pointee),
            (Val::Number(number), _) => number.value(),
            (Val::Opaque(opaque), _) => opaque,
            (Val::Aggregate(place), _) => {
                let (access, path) = self.exact_part(&place, &argument.ty)?;
                self.read(&access, &path)
            }
            (pointer, pointee) => {
                let (place, pointee) = (self.pointee(pointer, 1)?, pointee.unwrap_or(&Type::Void));
                let (access, path) = self.exact_part(&place, pointee)?;
                self.written.insert(access.id);
                self.chain(&access.root, &path)
            }
        })
    }
}
