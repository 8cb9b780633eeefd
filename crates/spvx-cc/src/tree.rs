//! The program: the entry points and all that they reach, with every conversion spelled out.

use crate::types::{Number, Record, Space, Type};
use std::collections::{BTreeSet, HashMap};
use std::ops::{Index, IndexMut};

/// `CLK_LOCAL_MEM_FENCE`.
pub const LOCAL_FENCE: i128 = 1;
/// `CLK_GLOBAL_MEM_FENCE`.
pub const GLOBAL_FENCE: i128 = 2;

macro_rules! tables {
    ($($id:ident $table:ident $row:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $id(pub usize);

        impl Index<$id> for Program {
            type Output = $row;

            fn index(&self, id: $id) -> &$row {
                &self.$table[id.0]
            }
        }

        impl IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $row {
                &mut self.$table[id.0]
            }
        }
    )*};
}

tables! {
    RecordId records Record;
    VariableId variables Variable;
    FunctionId functions Function;
}

#[derive(Default)]
pub struct Program {
    pub pointer_size: u32,
    pub files: Vec<SourceFile>,
    pub records: Vec<Record>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub entry_points: Vec<FunctionId>,
    /// The built-in functions that are called, each with the lane size of its first argument.
    pub builtins: BTreeSet<(String, u32)>,
    /// Whether a barrier or a fence may cover global memory.
    pub has_global_fence: bool,
    /// Those built-in functions that the maths library defines.
    pub library: HashMap<(String, u32), FunctionId>,
}

impl Program {
    pub fn new(pointer_size: u32) -> Program {
        Program { pointer_size, ..Program::default() }
    }

    /// As in GNU C, `void` has one byte.
    pub fn size(&self, ty: &Type) -> u32 {
        match ty {
            Type::Void => 1,
            Type::Number(number) => number.size(),
            Type::Pointer(..) => self.pointer_size,
            Type::Array(element, length) => self.size(element) * length,
            Type::Record(id) | Type::Opaque(id) => self[*id].size,
        }
    }

    pub fn alignment(&self, ty: &Type) -> u32 {
        match ty {
            Type::Array(element, _) => self.alignment(element),
            Type::Record(id) | Type::Opaque(id) => self[*id].alignment,
            _ => self.size(ty),
        }
    }

    pub fn calls(&self, builtin: &str) -> bool {
        self.builtins.iter().any(|(name, _)| name == builtin)
    }
}

pub struct SourceFile {
    pub path: String,
    pub text: String,
}

/// Line zero is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

/// What the macros of `spvx.h` say about a declaration.
#[derive(Clone, Default)]
pub struct Attributes {
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub spec_id: Option<u32>,
    pub workgroup_size: Option<[u32; 3]>,
    pub execution_model: Option<u32>,
    pub storage_class: Option<u32>,
    pub location: Option<u32>,
    pub decorations: Vec<Numbered>,
    pub execution_modes: Vec<Numbered>,
    /// The extended set, if any, and the number of the instruction that a function is.
    pub instruction: Option<(Option<String>, u32)>,
    pub opaque_type: Option<Numbered>,
    pub is_literal: bool,
    pub extensions: Vec<String>,
    pub capabilities: Vec<u32>,
}

/// A decoration, execution mode or type, by number.
#[derive(Clone)]
pub struct Numbered {
    pub number: u32,
    pub operands: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Integer(u32),
    Float(f32),
    String(String),
    /// `id(4)`: the id of that constant.
    Constant(u32),
    Type(Type),
}

pub struct Variable {
    pub name: String,
    pub at: Location,
    pub ty: Type,
    pub space: Space,
    pub attributes: Attributes,
    /// The value of a variable in the constant space, or the default of a specialization constant.
    pub constant: Option<Initializer>,
    /// Whether it changes after its declaration, or a jump can skip that.
    pub is_assigned: bool,
    pub is_address_taken: bool,
    pub is_restrict: bool,
}

/// The parts of an object that are given, by offset. The rest is zero.
#[derive(Default)]
pub struct Initializer {
    pub parts: Vec<(u32, Expression)>,
    pub has_gaps: bool,
}

pub struct Function {
    pub name: String,
    pub at: Location,
    pub result: Type,
    pub parameters: Vec<VariableId>,
    pub attributes: Attributes,
    pub body: Vec<Statement>,
    /// Whether it belongs to the maths library, which has no lines to show and is never relaxed.
    pub is_library: bool,
}

pub struct Statement {
    pub at: Location,
    pub kind: StatementKind,
}

pub enum StatementKind {
    Evaluate(Expression),
    Declare(VariableId, Initializer),
    If(Expression, Vec<Statement>, Vec<Statement>),
    Loop(Box<Loop>),
    Switch(Expression, Vec<Statement>),
    /// The bits of each value that leads here. It is a direct part of a `Switch`, as is `Default`.
    Case(Vec<u64>),
    Default,
    Break,
    Continue,
    Return(Option<Expression>),
}

#[derive(Default)]
pub struct Loop {
    pub test_before: Option<Expression>,
    pub body: Vec<Statement>,
    pub step: Option<Expression>,
    pub test_after: Option<Expression>,
}

pub struct Expression {
    pub at: Location,
    pub ty: Type,
    pub is_volatile: bool,
    pub kind: Kind,
}

type Operand = Box<Expression>;

/// An expression that names an object gives its value wherever a value is due.
pub enum Kind {
    /// The bits of a scalar. As a pointer it is null.
    Constant(u64),
    Variable(VariableId),
    /// What a pointer points to, and the alignment that the source promises for it.
    Dereference(Operand, u32),
    /// The member at an offset.
    Member(Operand, u32),
    /// An element of an array or a lane of a vector. The index is within its bounds.
    Element(Operand, Operand),
    Swizzle(Operand, Vec<u32>),
    /// A compound literal: a nameless variable, set each time that it is evaluated.
    Literal(VariableId, Initializer),
    /// Scalars and vectors, end to end.
    Vector(Vec<Expression>),
    Address(Operand),
    Convert(Operand),
    Reinterpret(Operand),
    Negate(Operand),
    Complement(Operand),
    Not(Operand),
    Binary(Operator, Operand, Operand),
    Compare(spvx::build::Comparison, Operand, Operand),
    And(Operand, Operand),
    Or(Operand, Operand),
    Assign(Operand, Operand),
    /// `target op= value`, `++target` or `target++`.
    Update {
        operator: Operator,
        target: Operand,
        value: Operand,
        gives_old_value: bool,
    },
    Conditional(Operand, Operand, Operand),
    /// A comma or a statement expression.
    After(Vec<Statement>, Operand),
    Call(FunctionId, Vec<Expression>),
    Builtin(String, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

impl Expression {
    pub fn new(at: Location, ty: Type, kind: Kind) -> Expression {
        Expression { at, ty, is_volatile: false, kind }
    }

    pub fn constant(at: Location, number: Number, bits: u64) -> Expression {
        Expression::new(at, Type::Number(number), Kind::Constant(bits))
    }

    /// The value of an integer constant.
    pub fn integer(&self) -> Option<i128> {
        match (&self.kind, self.ty.number()) {
            (&Kind::Constant(bits), Some(number)) if !number.is_float() => Some(number.integer_value(bits)),
            _ => None,
        }
    }

    /// The bits of each lane of a constant scalar or vector.
    pub fn lanes(&self) -> Option<Vec<u64>> {
        let number = self.ty.number()?;
        match &self.kind {
            &Kind::Constant(bits) => Some(vec![bits; number.lanes as usize]),
            Kind::Vector(parts) => Some(parts.iter().map(Expression::lanes).collect::<Option<Vec<_>>>()?.concat()),
            Kind::Convert(scalar) if scalar.ty == Type::Number(number.lane()) => {
                Some(scalar.lanes()?.repeat(number.lanes as usize))
            }
            _ => None,
        }
    }
}

impl Initializer {
    pub fn is_constant(&self) -> bool {
        self.parts.iter().all(|(_, part)| part.lanes().is_some())
    }

    /// The bytes of an object of `size`, if all parts are constant numbers.
    pub fn bytes(&self, size: u32) -> Option<Vec<u8>> {
        let mut bytes = vec![0; size as usize];
        for (offset, part) in &self.parts {
            let width = part.ty.number()?.bytes as usize;
            for (lane, bits) in bytes.get_mut(*offset as usize..)?.chunks_exact_mut(width).zip(part.lanes()?) {
                lane.copy_from_slice(&bits.to_le_bytes()[..width]);
            }
        }
        Some(bytes)
    }
}
