//! Instructions, types, storage classes and execution modes by number, as in `GL_EXT_spirv_intrinsics`.

use super::buffer::Home;
use super::encode::{Request, Trust};
use super::error::Result;
use super::{Builder, Function, Operand, Type, Value};
use crate::binary::{NumberKind, Section};
use crate::spirv::{Capability, ExecutionMode, Op, StorageClass};

/// What a module must declare once it uses an intrinsic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Requirements<'a> {
    /// The names of extensions.
    pub extensions: &'a [&'a str],
    /// The capabilities, which the grammar need not know.
    pub capabilities: &'a [Capability],
}

impl<'a> Requirements<'a> {
    /// Nothing beyond what the grammar asks for.
    pub const NONE: Self = Requirements::new(&[], &[]);

    /// These extensions and capabilities.
    pub const fn new(extensions: &'a [&'a str], capabilities: &'a [Capability]) -> Self {
        Requirements { extensions, capabilities }
    }
}

/// How an intrinsic takes an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// As an id. A number becomes a constant.
    Value,
    /// As the id of a pointer: `spirv_by_reference`.
    Reference,
    /// As literal words: `spirv_literal`. A constant gives its bits.
    Literal,
}

/// An instruction or a type that is declared by number: `spirv_instruction` and `spirv_type`.
///
/// ```
/// use spvx::build::{Builder, Intrinsic, Passing, Requirements};
/// use spvx::{operands, spirv::Capability, target::Target};
///
/// const CLOCK: Intrinsic = Intrinsic::core(5056)
///     .requiring(Requirements::new(&["SPV_KHR_shader_clock"], &[Capability(5055)]))
///     .taking(&[Passing::Value]);
///
/// let mut b = Builder::new(Target::Universal1_3);
/// let (void, uint) = (b.void(), b.u32());
/// let uvec2 = b.vector(uint, 2);
/// b.begin_function(void, &[]);
/// b.intrinsic(&CLOCK, uvec2, operands![3u32]);
/// b.end_function();
/// assert!(b.finish()?.extensions().any(|name| name == "SPV_KHR_shader_clock"));
/// # Ok::<(), spvx::build::BuildError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Intrinsic<'a> {
    set: Option<&'a str>,
    number: u32,
    requires: Requirements<'a>,
    parameters: Option<&'a [Passing]>,
    section: Option<Section>,
}

impl<'a> Intrinsic<'a> {
    /// The core instruction with this opcode.
    pub const fn core(opcode: u16) -> Self {
        Intrinsic { set: None, number: opcode as u32, requires: Requirements::NONE, parameters: None, section: None }
    }

    /// An instruction of the extended set that is imported as `set`.
    pub const fn extended(set: &'a str, number: u32) -> Self {
        Intrinsic { set: Some(set), number, ..Intrinsic::core(0) }
    }

    /// States what it requires. The builder then adds nothing on the grammar's account.
    pub const fn requiring(self, requires: Requirements<'a>) -> Self {
        Intrinsic { requires, ..self }
    }

    /// States its parameters. Without this it takes any operands, each as it is given.
    pub const fn taking(self, parameters: &'a [Passing]) -> Self {
        Intrinsic { parameters: Some(parameters), ..self }
    }

    /// States the section of a module-level instruction that the grammar does not know.
    pub const fn in_section(self, section: Section) -> Self {
        Intrinsic { section: Some(section), ..self }
    }
}

/// A storage class. A [`StorageClass`] of the grammar converts to it.
#[derive(Clone, Copy, Debug)]
pub struct Storage<'a> {
    class: StorageClass,
    intrinsic: Option<Requirements<'a>>,
}

impl<'a> Storage<'a> {
    /// A storage class by number: `spirv_storage_class`.
    pub const fn intrinsic(number: u32, requires: Requirements<'a>) -> Self {
        Storage { class: StorageClass(number), intrinsic: Some(requires) }
    }
}

impl From<StorageClass> for Storage<'_> {
    fn from(class: StorageClass) -> Self {
        Storage { class, intrinsic: None }
    }
}

impl Builder<'_> {
    /// Emits an intrinsic. If `ty` is `void`, a core instruction has no result, and no value is given.
    #[track_caller]
    pub fn intrinsic(&mut self, intrinsic: &Intrinsic, ty: Type, arguments: &[Operand]) -> Value {
        self.run("intrinsic", |b| {
            let (trust, operands) = b.prepare(intrinsic, arguments)?;
            let home = intrinsic.section.map(Home::Section);
            if let Some(set) = intrinsic.set {
                return b.emit_ext(set, intrinsic.number, ty, &operands, trust, home);
            }
            let op = Op(intrinsic.number as u16);
            let known = b.options.grammar.instruction(op);
            let is_typed = b.info(ty)?.op != Op::TypeVoid || known.is_some_and(|info| info.has_result_type());
            let request = b.request(op, is_typed.then_some(ty), &operands);
            let (has_result, home) =
                (request.has_result || is_typed, home.filter(|_| known.is_none()).unwrap_or(request.home));
            b.submit(Request { has_result, home, trust, ..request }).map(Value)
        })
    }

    /// A type by number, with constants, literals and types for parameters. Equal ones are one type.
    #[track_caller]
    pub fn intrinsic_type(&mut self, intrinsic: &Intrinsic, parameters: &[Operand]) -> Type {
        self.run("intrinsic_type", |b| {
            let op = Op(intrinsic.number as u16);
            let may_declare = b.options.grammar.instruction(op).is_none_or(|info| info.declares_type());
            ensure!(intrinsic.set.is_none() && may_declare, "that instruction does not declare a type");
            let (trust, operands) = b.prepare(intrinsic, parameters)?;
            let request =
                Request { op, ty: None, has_result: true, operands: &operands, home: Home::DECLARATIONS, trust };
            let mut words = b.encode(request)?.words;
            b.intern_type(&mut words, Vec::new())
        })
    }

    /// An execution mode by number: `spirv_execution_mode`, or with ids `spirv_execution_mode_id`.
    #[track_caller]
    pub fn intrinsic_mode(&mut self, function: Function, number: u32, requires: Requirements, operands: &[Operand]) {
        self.run("intrinsic_mode", |b| {
            let trust = b.merge(requires)?;
            b.add_mode(function, ExecutionMode(number), operands, trust)
        });
    }

    pub(super) fn merge(&mut self, requires: Requirements) -> Result<Trust> {
        for &name in requires.extensions {
            self.emit_known(Op::Extension, None, &[name.into()])?;
        }
        requires.capabilities.iter().for_each(|&capability| self.need(capability));
        Ok(if requires == Requirements::NONE { Trust::Intrinsic } else { Trust::WithRequirements })
    }

    pub(super) fn use_storage(&mut self, Storage { class, intrinsic }: Storage) -> Result<StorageClass> {
        if let Some(requires) = intrinsic {
            let trust = self.merge(requires)?;
            self.needs.intrinsic_storage.retain(|row| row.0 != class);
            self.needs.intrinsic_storage.push((class, trust));
        }
        Ok(class)
    }

    fn prepare<'a>(&mut self, intrinsic: &Intrinsic, arguments: &[Operand<'a>]) -> Result<(Trust, Vec<Operand<'a>>)> {
        let mut operands = arguments.to_vec();
        if let Some(parameters) = intrinsic.parameters {
            let (wanted, given) = (parameters.len(), arguments.len());
            ensure!(wanted == given, "the intrinsic takes {wanted} arguments, but gets {given}");
            for (operand, &passing) in operands.iter_mut().zip(parameters) {
                *operand = self.pass_argument(*operand, passing)?;
            }
        }
        Ok((self.merge(intrinsic.requires)?, operands))
    }

    fn pass_argument<'a>(&mut self, argument: Operand<'a>, passing: Passing) -> Result<Operand<'a>> {
        Ok(match (passing, argument, argument.number_type()) {
            (Passing::Value, Operand::Bool(value), _) => self.make_bool(value)?.into(),
            (Passing::Value, Operand::String(_), _) => self.emit_known(Op::String, None, &[argument])?.into(),
            (Passing::Value, _, Some(number)) => {
                let ty = self.rust_type(number)?.0;
                self.make_uniform(ty, argument)?.into()
            }
            (Passing::Reference, ..) => {
                let ty = if let Operand::Id(id) = argument { self.def(id).ty } else { Type::default() };
                let is_pointer = matches!(self.info_or_none(ty).op, Op::TypePointer | Op::TypeUntypedPointerKHR);
                ensure!(is_pointer, "an argument by reference must be a pointer, but is {argument}");
                argument
            }
            (Passing::Literal, Operand::Id(id), _) => {
                let def = self.def(id);
                match (def.op, self.info_or_none(def.ty).number) {
                    (Op::ConstantTrue | Op::ConstantFalse, _) => (def.op == Op::ConstantTrue).into(),
                    (Op::Constant, Some(number)) => match (number.kind, number.width, self.literal_bits(def)) {
                        (NumberKind::Float(_), 32, bits) => f32::from_bits(bits as u32).into(),
                        (NumberKind::Float(_), 64, bits) => f64::from_bits(bits).into(),
                        (_, ..=32, bits) => (bits as u32).into(),
                        (.., bits) => bits.into(),
                    },
                    _ => return Err(misuse!("a literal argument must be a scalar constant, but {id} is not")),
                }
            }
            _ => argument,
        })
    }
}
