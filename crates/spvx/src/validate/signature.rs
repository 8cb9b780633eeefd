//! The types that an instruction takes and gives, as data, and their one interpreter.

use super::report::Check;
use super::rule::Rule;
use super::site::Site;
use super::unroll::try_each;
use crate::analysis::{Class, Type};
use crate::spirv::Op;

/// What one operand, or the result, must be.
#[derive(Clone, Copy)]
pub struct Want {
    class: Class,
    relations: u8,
    /// What the relations compare with: 0 for the result, or else an operand, counting from 1.
    other: u8,
    /// The opcode that must declare the type; `OpNop` for any.
    kind: Op,
    /// A condition that the relations cannot state.
    rule: Option<fn(&Site, usize) -> Check>,
}

const SAME_TYPE: u8 = 1;
const SAME_LANES: u8 = 1 << 1;
const SAME_WIDTH: u8 = 1 << 2;
const SAME_COMPONENT: u8 = 1 << 3;
const IS_COMPONENT: u8 = 1 << 4;
const CONSTANT: u8 = 1 << 5;
const POINTEE: u8 = 1 << 6;
const REPEATED: u8 = 1 << 7;

/// The result, as the other side of a relation.
pub const RESULT: u8 = 0;

pub const ANY: Want = of(Class::ANY);
/// Of the result's type.
pub const SAME: Want = ANY.same_as(RESULT);

pub const fn of(class: Class) -> Want {
    Want { class, relations: 0, other: RESULT, kind: Op::Nop, rule: None }
}

/// Of a type that `kind` declares.
pub const fn kind(kind: Op) -> Want {
    Want { kind, ..ANY }
}

/// Whatever `rule` accepts at the operand's word.
pub const fn by(rule: fn(&Site, usize) -> Check) -> Want {
    Want { rule: Some(rule), ..ANY }
}

impl Want {
    pub const fn same_as(self, other: u8) -> Want {
        self.related(SAME_TYPE, other)
    }

    /// With as many components as `other`; for cooperative matrices, of its shape.
    pub const fn lanes_of(self, other: u8) -> Want {
        self.related(SAME_LANES, other)
    }

    pub const fn width_of(self, other: u8) -> Want {
        self.related(SAME_WIDTH, other)
    }

    /// With the component type of `other`.
    pub const fn components_of(self, other: u8) -> Want {
        self.related(SAME_COMPONENT, other)
    }

    /// Being the component type of `other`.
    pub const fn component_of(self, other: u8) -> Want {
        self.related(IS_COMPONENT, other)
    }

    pub const fn constant(self) -> Want {
        self.related(CONSTANT, self.other)
    }

    /// A pointer to what this describes. An untyped pointer passes.
    pub const fn pointed_to(self) -> Want {
        self.related(POINTEE, self.other)
    }

    /// For this operand and all after it.
    pub const fn repeated(self) -> Want {
        self.related(REPEATED, self.other)
    }

    pub const fn and(self, rule: fn(&Site, usize) -> Check) -> Want {
        Want { rule: Some(rule), ..self }
    }

    const fn related(self, relation: u8, other: u8) -> Want {
        Want { relations: self.relations | relation, other, ..self }
    }

    /// Checks the operand at `word` of an instruction whose first operand is at `first`.
    #[inline(always)]
    pub fn check(&self, s: &Site, word: usize, first: usize) -> Check {
        let other_word = if self.other == RESULT { 1 } else { first + usize::from(self.other) - 1 };
        let id = s.type_id(word);
        if self.relations & !SAME_LANES == SAME_TYPE
            && self.class == Class::ANY
            && self.rule.is_none()
            && id == s.type_id(other_word)
        {
            return Ok(());
        }
        let ty = s.cx.ty(id);
        let is_plain = self.relations & !(SAME_LANES | SAME_WIDTH | SAME_COMPONENT | IS_COMPONENT) == 0
            && (self.kind == Op::Nop || self.kind == ty.op)
            && ty.is(self.class);
        let agrees = || {
            let other = s.ty(other_word);
            (self.relations & SAME_LANES == 0 || (ty.lanes == other.lanes && ty.lanes != 0))
                && (self.relations & SAME_WIDTH == 0 || ty.width == other.width)
                && (self.relations & SAME_COMPONENT == 0 || ty.leaf == other.leaf)
                && (self.relations & IS_COMPONENT == 0 || ty.id == other.leaf)
        };
        if !(is_plain && (self.relations == 0 || agrees())) {
            self.check_fully(s, word, other_word)?;
        }
        self.rule.map_or(Ok(()), |rule| rule(s, word))
    }

    #[inline(never)]
    fn check_fully(&self, s: &Site, word: usize, other_word: usize) -> Check {
        let has = |relation: u8| self.relations & relation != 0;
        let (mut ty, other) = (s.ty(word), s.ty(other_word));
        let (be, have) = if has(POINTEE) { ("point to", "point to a value with") } else { ("be", "have") };
        if has(POINTEE) {
            s.expect(word, Class::POINTER)?;
            if ty.op != Op::TypePointer {
                return Ok(());
            }
            ty = s.cx.ty(ty.element);
        }
        let name = |id| s.cx.name(id);
        let source = || s.operand_name(other_word);
        if !ty.is(self.class) {
            s.mismatch(word, format_args!("{be} {}", self.class))?;
        }
        if self.kind != Op::Nop && ty.op != self.kind {
            s.mismatch(word, format_args!("{be} a value of an {} type", self.kind))?;
        }
        if has(SAME_TYPE) && ty.id != other.id {
            if ty.op == Op::TypeCooperativeMatrixKHR && other.op == ty.op && ty.is(Class::FLOAT) && has(SAME_LANES) {
                return super::rules::cooperative::same_shape(s, word, ty, other);
            }
            let whose =
                if other_word == 1 && self.other == RESULT { source() } else { format!("that of {}", source()) };
            s.mismatch(word, format_args!("{have} type {}, {whose}", name(other.id)))?;
        }
        if has(SAME_LANES) {
            same_lanes(s, word, ty, other, other_word)?;
        }
        if has(SAME_WIDTH) && ty.width != other.width {
            s.mismatch(word, format_args!("{have} {}-bit components, like {}", other.width, source()))?;
        }
        if has(SAME_COMPONENT) && ty.leaf != other.leaf {
            s.mismatch(word, format_args!("{have} components of type {}, like {}", name(other.leaf), source()))?;
        }
        if has(IS_COMPONENT) && ty.id != other.leaf {
            s.mismatch(word, format_args!("{have} type {}, the component type of {}", name(other.leaf), source()))?;
        }
        if has(CONSTANT) { s.expect_constant(word, Rule::ConstantOperand) } else { Ok(()) }
    }
}

fn same_lanes(s: &Site, word: usize, ty: &Type, other: &Type, other_word: usize) -> Check {
    if ty.is(Class::COOPERATIVE_MATRIX) || other.is(Class::COOPERATIVE_MATRIX) {
        return super::rules::cooperative::same_shape(s, word, ty, other);
    }
    // A specialization constant may give any count, but only to a vector that is declared by id.
    let is_open = ty.is(Class::ID_VECTOR) && other.is(Class::ID_VECTOR) && (ty.lanes == 0 || other.lanes == 0);
    if ty.lanes == other.lanes || is_open {
        return Ok(());
    }
    let components = if other.lanes == 1 { "1 component".to_owned() } else { format!("{} components", other.lanes) };
    s.mismatch(word, format_args!("have {components}, like {}", s.operand_name(other_word)))
}

/// Checks the operands from word `first` on. Those that are absent are optional.
#[inline(always)]
pub fn check_operands(s: &Site, wants: &[Want], first: usize) -> Check {
    try_each(
        wants,
        #[inline(always)]
        |index, want| if s.has(first + index) { want.check(s, first + index, first) } else { Ok(()) },
    )?;
    match wants.last() {
        Some(last) if last.relations & REPEATED != 0 => {
            (first + wants.len()..s.word_count()).try_for_each(|word| last.check_repeated(s, word, first))
        }
        _ => Ok(()),
    }
}

impl Want {
    #[inline(never)]
    fn check_repeated(&self, s: &Site, word: usize, first: usize) -> Check {
        Want { relations: self.relations & !REPEATED, ..*self }.check(s, word, first)
    }
}
