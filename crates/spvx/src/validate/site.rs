//! An instruction under check, and the vocabulary in which rules are written.

use super::context::Context;
use super::report::{Cause, Check, Fault};
use super::rule::Rule;
use crate::analysis::{Class, Type};
use crate::binary::Instruction;
use crate::diagnostic::one_of;
use crate::spirv::{Capability, Id, Op, StorageClass};

/// Reports a fault at a [`Site`] unless a condition holds. The message is made only then. After a
/// semicolon may follow calls on the [`Fault`].
///
/// The rule goes on if the fault is allowed, so allowing one rule never hides another.
macro_rules! require {
    ($condition:expr, $site:expr, $cause:expr, $($message:expr),+ $(; $($more:ident $arguments:tt),+)?) => {
        if !$condition {
            $site.fault($cause, format_args!($($message),+))$($(.$more $arguments)+)?.report()?;
        }
    };
}

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub cx: &'a Context<'a>,
    pub instruction: Instruction<'a>,
    /// The word that a fault marks; 0 for the opcode.
    pub marked: usize,
    /// Whether the instruction is the one inside an `OpSpecConstantOp`, whose operands stand a word later.
    pub is_inner: bool,
}

impl<'a> std::ops::Deref for Site<'a> {
    type Target = Instruction<'a>;

    #[inline]
    fn deref(&self) -> &Instruction<'a> {
        &self.instruction
    }
}

impl<'a> Site<'a> {
    #[inline]
    pub fn new(cx: &'a Context<'a>, instruction: Instruction<'a>) -> Self {
        Site { cx, instruction, marked: 0, is_inner: false }
    }

    /// The same instruction with `word` marked.
    #[inline]
    pub fn at(&self, word: usize) -> Site<'a> {
        Site { marked: word, ..*self }
    }

    #[inline]
    pub fn has(&self, word: usize) -> bool {
        word < self.word_count()
    }

    /// The result type.
    #[inline]
    pub fn result(&self) -> &'a Type {
        self.declared(1)
    }

    /// The type that the id at `word` declares.
    #[inline]
    pub fn declared(&self, word: usize) -> &'a Type {
        self.cx.ty(self.id(word))
    }

    /// The type of the value at `word`; for word 1 of an instruction with a result, the result type.
    #[inline]
    pub fn ty(&self, word: usize) -> &'a Type {
        self.cx.ty(self.type_id(word))
    }

    #[inline]
    pub fn type_id(&self, word: usize) -> Id {
        if word == 1 && self.result_word() == Some(2) { self.id(1) } else { self.cx.module.type_of(self.id(word)) }
    }

    /// The definition of the id at `word`.
    #[inline]
    pub fn def(&self, word: usize) -> Instruction<'a> {
        self.cx.module.def(self.id(word))
    }

    /// The value of the integer constant at `word`, unless it can be specialized.
    #[inline]
    pub fn integer(&self, word: usize) -> Option<u64> {
        self.cx.integer(self.id(word))
    }

    /// The value at `word` must be of a type in `class`.
    #[inline]
    pub fn expect(&self, word: usize, class: Class) -> Check {
        if self.ty(word).is(class) { Ok(()) } else { self.mismatch(word, format_args!("be {class}")) }
    }

    /// The value at `word` must be of exactly the type `expected`, which `source` describes.
    #[inline]
    pub fn expect_type(&self, word: usize, expected: Id, source: &str) -> Check {
        if self.type_id(word) == expected && expected != Id::NONE {
            return Ok(());
        }
        self.wrong_type(word, expected, source)
    }

    /// The type of the value at `word` must be declared by `op`.
    #[inline]
    pub fn expect_kind(&self, word: usize, op: Op) -> Check {
        if self.ty(word).op == op { Ok(()) } else { self.mismatch(word, format_args!("be of an {op} type")) }
    }

    /// The id at `word` must be defined by one of `ops`.
    #[inline(always)]
    pub fn expect_def(&self, word: usize, ops: &[Op]) -> Check {
        if ops.contains(&self.def(word).op()) { Ok(()) } else { self.not_from(word, ops) }
    }

    #[cold]
    #[inline(never)]
    fn not_from(&self, word: usize, ops: &[Op]) -> Check {
        self.wrong_def(word, &one_of(ops))
    }

    /// The id at `word` must be a type.
    #[inline]
    pub fn expect_declared(&self, word: usize) -> Check {
        if self.declared(word).exists() { Ok(()) } else { self.wrong_def(word, "a type declaration") }
    }

    /// The id at `word` must be a constant, specializable or not.
    #[inline]
    pub fn expect_constant(&self, word: usize, cause: impl Into<Cause>) -> Check {
        require!(
            self.cx.is_constant(self.id(word)),
            self.at(word),
            cause,
            "{} must be a constant, but {} comes from {}",
            self.subject(word),
            self.shown(word),
            self.def(word).op();
            see(self.def(word), "defined here")
        );
        Ok(())
    }

    /// The value at `word` must point into one of `classes`.
    #[inline]
    pub fn expect_storage(&self, word: usize, classes: &[StorageClass], cause: impl Into<Cause>) -> Check {
        self.expect(word, Class::POINTER)?;
        if let Some(storage) = self.ty(word).storage() {
            require!(
                classes.contains(&storage),
                self.at(word),
                cause,
                "{} must point into {}, but it points into {storage}",
                self.subject(word),
                one_of(classes)
            );
        }
        Ok(())
    }

    /// The module must declare one of `capabilities` for `what`.
    #[inline]
    pub fn expect_capability(&self, capabilities: &[Capability], cause: impl Into<Cause>, what: &str) -> Check {
        if self.cx.has_any(capabilities) { Ok(()) } else { self.lacks_capability(capabilities, cause.into(), what) }
    }

    /// A module that may only store its 8- and 16-bit types must not have them in `ty`.
    #[inline]
    pub fn expect_computable(&self, word: usize, ty: &Type) -> Check {
        require!(
            !ty.holds(self.cx.storage_only),
            self.at(word),
            Rule::SmallTypeUse,
            "{} works on {}, whose 8- or 16-bit parts this module may only load, store and convert in width",
            self.op(),
            self.cx.name(ty.id);
            help("declare the Int8, Int16 or Float16 capability")
        );
        Ok(())
    }

    /// `what` must not exceed the universal limit that `--max-{flag}` sets.
    #[inline]
    pub fn expect_within(&self, count: usize, limit: u32, what: &str, flag: &str) -> Check {
        require!(
            count <= limit as usize,
            self,
            Rule::UniversalLimit,
            "{what} is {count}, above the limit of {limit}";
            help(format!("`--max-{flag}` sets the limit")),
            once_for_name(flag)
        );
        Ok(())
    }

    #[cold]
    pub fn lacks_capability(&self, capabilities: &[Capability], cause: Cause, what: &str) -> Check {
        let fault = self.fault(cause, format_args!("{what} needs the capability {}", one_of(capabilities)));
        let first = capabilities.first().copied().unwrap_or_default();
        // `Shader` brings `Matrix`.
        let key = if first == Capability::Matrix { Capability::Shader } else { first };
        fault.help(format!("declare `OpCapability {first}`")).once_for(key.0).report()
    }

    /// Reports that the value at `word` must, for one, "be a pointer".
    #[cold]
    #[inline(never)]
    pub fn mismatch(&self, word: usize, demand: std::fmt::Arguments) -> Check {
        let is_result = word == 1 && self.result_word() == Some(2);
        let rule = if is_result { Rule::ResultType } else { Rule::OperandType };
        let found = match self.type_id(word) {
            ty if is_result => format!("it is {}", self.cx.name(ty)),
            Id::NONE => format!("{} is no value: it comes from {}", self.shown(word), self.def(word).op()),
            ty => format!("{} has type {}", self.shown(word), self.cx.name(ty)),
        };
        let fault = self.at(word).fault(rule, format_args!("{} must {demand}, but {found}", self.subject(word)));
        fault.see(self.def(word), if is_result { "declared here" } else { "defined here" }).report()
    }

    #[cold]
    fn wrong_type(&self, word: usize, expected: Id, source: &str) -> Check {
        match expected {
            Id::NONE => self.mismatch(word, format_args!("have {source}, of which there is none")),
            _ if word == 1 && self.result_word() == Some(2) => {
                self.mismatch(word, format_args!("be {}, {source}", self.cx.name(expected)))
            }
            _ => self.mismatch(word, format_args!("have type {}, {source}", self.cx.name(expected))),
        }
    }

    #[cold]
    pub fn wrong_def(&self, word: usize, expected: &str) -> Check {
        let (subject, name, found) = (self.subject(word), self.shown(word), self.def(word).op());
        let fault = self.at(word).fault(
            Rule::OperandKind,
            format_args!("{subject} must come from {expected}, but {name} comes from {found}"),
        );
        fault.see(self.def(word), "defined here").report()
    }

    #[cold]
    #[inline(never)]
    pub fn fault(&self, cause: impl Into<Cause>, message: std::fmt::Arguments) -> Fault<'a> {
        Fault::new(self.cx, self.offset(), self.outer_word(self.marked), cause.into(), message.to_string())
    }

    /// The name of the id at `word`.
    #[cold]
    pub fn shown(&self, word: usize) -> String {
        self.cx.name(self.id(word))
    }

    /// The operand at `word`, as in "the Pointer of OpLoad".
    #[cold]
    pub fn subject(&self, word: usize) -> String {
        format!("{} of {}", self.operand_name(word), self.title())
    }

    #[cold]
    pub fn operand_name(&self, word: usize) -> String {
        let outer = self.cx.module.instruction_at(self.offset());
        let operand =
            self.cx.module.operands(outer).flatten().take_while(|operand| operand.word <= self.outer_word(word)).last();
        match operand.map_or("", |operand| operand.info.name()) {
            "Result Type" => "the result type".to_owned(),
            "" | "IdRef" | "IdScope" => format!("word {}", self.outer_word(word)),
            name if name.ends_with(|c: char| c.is_ascii_digit()) || name.len() == 1 => name.to_owned(),
            name => format!("the {name}"),
        }
    }

    /// The name of the opcode, or of the extended instruction.
    #[cold]
    pub fn title(&self) -> String {
        let grammar = self.cx.module.grammar();
        let info = match self.cx.set_of(self.instruction) {
            Some(crate::grammar::Import::Known(set)) => grammar.ext_instruction(set, self.word(4)),
            _ => grammar.instruction(self.op()),
        };
        info.map_or_else(|| self.op().to_string(), |info| info.name().to_owned())
    }

    fn outer_word(&self, word: usize) -> usize {
        word + usize::from(self.is_inner && word > 2)
    }
}
