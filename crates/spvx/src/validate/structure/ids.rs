//! Each id is defined once, before its uses, and is used only as what it is.
//!
//! An id carries marks for what is unusual about it, and a row lists the marks that its opcode takes.
//! A plain value that was defined in the same block so costs one look-up.

use super::{Use, Walker};
use crate::grammar::tables::Declares;
use crate::grammar::{ExtSet, Import};
use crate::spirv::{Decoration, Id, Op, StorageClass};
use crate::validate::report::Check;
use crate::validate::rule::Rule;
use crate::validate::rules;
use crate::validate::site::Site;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Marks(u16);

impl Marks {
    pub const NONE: Marks = Marks(0);
    /// Stored inverted, so that an id that has not been met has it.
    pub const FORWARD: Marks = Marks(1);
    pub const TYPE: Marks = Marks(1 << 1);
    /// A label, string, import or other result that has no type.
    pub const UNTYPED: Marks = Marks(1 << 2);
    pub const NON_SEMANTIC: Marks = Marks(1 << 3);
    /// A logical pointer, where their rules apply.
    pub const POINTER: Marks = Marks(1 << 4);
    /// A value with 8- or 16-bit parts that the module may only store.
    pub const SMALL: Marks = Marks(1 << 5);
    pub const FUNCTION: Marks = Marks(1 << 6);
    pub const FUNCTION_TYPE: Marks = Marks(1 << 7);
    pub const GROUP: Marks = Marks(1 << 8);
    /// A result whose every use has a rule: a sampled image, or a conversion with a rounding mode.
    pub const WATCHED: Marks = Marks(1 << 9);
    const GLOBAL_VARIABLE: Marks = Marks(1 << 10);
    /// A pointer type whose storage class only some stages have.
    const STAGE_BOUND: Marks = Marks(1 << 11);

    /// What names, decorations and debug information may refer to.
    pub const ANYTHING: Marks = Marks(!(Marks::FORWARD.0 | Marks::NON_SEMANTIC.0 | Marks::GLOBAL_VARIABLE.0));

    pub const fn or(self, other: Marks) -> Marks {
        Marks(self.0 | other.0)
    }

    pub const fn without(self, other: Marks) -> Marks {
        Marks(self.0 & !other.0)
    }

    #[inline]
    const fn has(self, other: Marks) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    const fn when(self, condition: bool) -> Marks {
        if condition { self } else { Marks::NONE }
    }
}

#[derive(Clone, Copy, Default)]
pub struct State {
    marks: Marks,
    /// For a type, the marks of its values.
    bequeathed: Marks,
    /// The block that defines it, or zero. For a global variable, the entry block of the last function to use it.
    pub block: u32,
}

impl<'a> Walker<'a> {
    /// Checks one reference. False if the id is unfit, so that the instruction's own rule cannot run.
    #[inline(always)]
    pub(super) fn refer(&mut self, s: &Site<'a>, word: usize, id: Id, takes: Marks) -> bool {
        let state = self.ids.get(id);
        let marks = Marks(state.marks.0 ^ Marks::FORWARD.0);
        if word == 1 && s.result_word() == Some(2) {
            return marks == Marks::TYPE || self.refer_to_result_type(s, id, marks).is_ok();
        }
        if marks.has(Marks::FORWARD) && takes.has(Marks::FORWARD) && is_fit_ahead(s, word, id, takes) {
            return true;
        }
        if marks.without(takes) != Marks::NONE || marks.has(Marks::FORWARD) {
            return self.refer_to_unusual(s, word, id, marks, takes).is_ok();
        }
        if state.block != self.block && state.block != 0 {
            self.refer_across_blocks(s, word, state);
        }
        true
    }

    /// Whether the walk has passed the definition of `id`.
    #[inline]
    pub(super) fn has_met(&self, id: Id) -> bool {
        self.ids.get(id).marks.has(Marks::FORWARD)
    }

    #[inline(always)]
    fn refer_across_blocks(&mut self, s: &Site, word: usize, state: State) {
        // The entry block dominates all, and a phi's operands are judged at their parents.
        if state.block != self.entry_block && s.op() != Op::Phi && self.block != 0 {
            self.flow.note_use(s.offset(), word, state.block, self.block, state.marks.has(Marks::UNTYPED));
        }
    }

    #[inline(never)]
    fn refer_to_result_type(&mut self, s: &Site, id: Id, marks: Marks) -> Check {
        if marks.has(Marks::FORWARD) {
            return self.refer_ahead(s, 1, id, false);
        }
        require!(marks.has(Marks::TYPE), s.at(1), Rule::IdKind, "the result type {} is not a type: it comes from {}", s.shown(1), s.def(1).op(); see(s.def(1), "defined here"));
        require!(
            !marks.has(Marks::FUNCTION_TYPE),
            s.at(1),
            Rule::IdKind,
            "the result type {} is a function type, which only OpFunction may name",
            s.shown(1)
        );
        if self.block != 0 {
            rules::limit_by_storage(s, s.result().storage());
        }
        Ok(())
    }

    #[inline(never)]
    fn refer_to_unusual(&mut self, s: &Site<'a>, word: usize, id: Id, marks: Marks, takes: Marks) -> Check {
        if marks.has(Marks::FORWARD) {
            self.refer_ahead(s, word, id, takes.has(Marks::FORWARD) && rules::may_refer_ahead(s, word))?;

            return check_sort(s, word, sort_of(s.def(word).op()).without(takes));
        }
        let state = self.ids.get_mut(id);
        if !marks.has(Marks::GLOBAL_VARIABLE) {
            let state = *state;
            if state.block != self.block && state.block != 0 {
                self.refer_across_blocks(s, word, state);
            }
        } else if self.block != 0 && state.block != self.entry_block {
            state.block = self.entry_block;
            self.code.uses.push(Use { variable: id, offset: s.offset() as u32 });
            rules::limit_by_storage(s, s.cx.type_of(id).storage());
        }
        let unwanted = marks.without(takes).without(Marks::GLOBAL_VARIABLE.or(Marks::STAGE_BOUND));
        if unwanted == Marks::NONE {
            return Ok(());
        }
        check_sort(s, word, unwanted)?;
        // The faults below leave the operand's type as it is, so the instruction's own rule still runs.
        if unwanted.has(Marks::POINTER) {
            _ = rules::pointers::check_operand(s, word);
        }
        if unwanted.has(Marks::SMALL) {
            _ = s.expect_computable(word, s.ty(word));
        }
        if unwanted.has(Marks::WATCHED) {
            _ = rules::check_watched_use(s, word, self.ids.get(id).block == self.block);
        }
        Ok(())
    }

    #[inline]
    fn refer_ahead(&mut self, s: &Site, word: usize, id: Id, is_allowed: bool) -> Check {
        let is_defined = s.cx.module.definition_offset(id).is_some();
        let is_announced = || s.cx.ty(id).is_pointer() && self.order.forward_pointers.contains(&id);
        let is_type = s.cx.module.grammar().row(s.op()).declares == Declares::Type;
        if is_defined && (is_allowed || (is_type && is_announced())) { Ok(()) } else { self.undefined(s, word, id) }
    }

    #[cold]
    fn undefined(&mut self, s: &Site, word: usize, id: Id) -> Check {
        self.flow.give_up_if(s.op().is_terminator() || matches!(s.op(), Op::LoopMerge | Op::SelectionMerge));
        let (name, site) = (s.shown(word), s.at(word));
        let fault = match s.cx.module.definition(id) {
            Some(later) => site
                .fault(Rule::IdOrder, format_args!("{name} is used before it is defined"))
                .see(later, "defined here"),
            None if id == Id::NONE => {
                site.fault(Rule::IdUndefined, format_args!("{} is zero, which is not an id", s.subject(word)))
            }
            None => site.fault(Rule::IdUndefined, format_args!("{name} is not defined")),
        };
        let is_known = s.cx.log.borrow().has_spoiled(id) || self.code.is_incomplete;
        if is_known { fault.report_as_consequence() } else { fault.spoils(id).report() }
    }

    #[inline(always)]
    pub(super) fn define(&mut self, s: &Site<'a>, word: usize, declares: Declares) -> Check {
        let id = s.id(word);
        if self.cx.module.definition_offset(id) != Some(s.offset()) || id.0 >= self.cx.module.header().bound {
            check_result(s, word)?;
        }
        let mut state = State { marks: Marks::FORWARD, bequeathed: Marks::NONE, block: self.block };
        if word == 2 {
            let inherited = self.ids.get(s.id(1)).bequeathed;
            state.marks = state.marks.or(inherited);
            if inherited.has(Marks::POINTER) && !matches!(s.op(), Op::AccessChain | Op::Variable) {
                self.code.has_variable_pointers |= rules::pointers::check_result(s);
            }
            if !is_plain_value(s.op()) {
                self.mark_value(s, &mut state);
            }
        } else if declares == Declares::Type {
            self.mark_type(s, &mut state);
        } else {
            state.marks = state.marks.or(Marks::UNTYPED).or(sort_of(s.op()));
        }
        self.ids.set(id, state);
        Ok(())
    }

    #[inline(always)]
    fn mark_value(&mut self, s: &Site, state: &mut State) {
        let marks = match s.op() {
            Op::Function => {
                *state = State { marks: Marks::FORWARD, block: 0, ..*state };
                Marks::FUNCTION
            }
            Op::SampledImage => Marks::WATCHED,
            Op::FConvert => Marks::WATCHED.when(s.cx.shader && s.cx.decorated(s.id(2), Decoration::FPRoundingMode)),
            Op::Variable | Op::UntypedVariableKHR if self.block == 0 => {
                self.code.globals.push(s.offset() as u32);
                Marks::GLOBAL_VARIABLE
            }
            Op::Variable | Op::UntypedVariableKHR => {
                self.code.local_count += 1;
                if rules::data_type(s.cx, s.instruction).op >= Op::TypeArray {
                    self.code.aggregate_locals.push(s.offset() as u32);
                }
                Marks::NONE
            }
            _ => {
                let set = s.cx.set_of(s.instruction).unwrap_or(Import::Unknown);
                let is_opaque_debug = matches!(set, Import::Known(ExtSet::DebugInfo | ExtSet::OpenClDebugInfo));
                Marks::NON_SEMANTIC.when(!is_opaque_debug && s.cx.module.grammar().is_non_semantic(set))
            }
        };
        state.marks = state.marks.or(marks);
    }

    #[inline]
    fn mark_type(&mut self, s: &Site, state: &mut State) {
        let (cx, ty) = (s.cx, s.declared(1));
        let is_stage_bound = ty.storage().is_some_and(|storage| rules::storage_limit(cx, storage).is_some());
        state.marks = state.marks.or(Marks::TYPE).or(sort_of(s.op())).or(Marks::STAGE_BOUND.when(is_stage_bound));
        state.block = 0;
        let is_logical = ty.storage().is_some_and(|storage| storage != StorageClass::PhysicalStorageBuffer);
        let is_small = ty.holds(cx.storage_only);
        state.bequeathed = Marks::POINTER.when(cx.logical_pointers && is_logical).or(Marks::SMALL.when(is_small));
    }
}

#[inline(always)]
fn is_plain_value(op: Op) -> bool {
    !(matches!(op, Op::Function | Op::SampledImage | Op::FConvert) || op.is_variable() || op.is_ext_inst())
}

/// The marks that follow from the defining opcode alone, and that bind even a reference ahead.
#[inline]
fn sort_of(op: Op) -> Marks {
    match op {
        Op::Function => Marks::FUNCTION,
        Op::TypeFunction => Marks::FUNCTION_TYPE,
        Op::DecorationGroup => Marks::GROUP,
        _ => Marks::NONE,
    }
}

#[inline(always)]
fn is_fit_ahead(s: &Site, word: usize, id: Id, takes: Marks) -> bool {
    let takes_any_sort = Marks::FUNCTION.or(Marks::FUNCTION_TYPE).or(Marks::GROUP).without(takes) == Marks::NONE;
    s.cx.module.definition_offset(id).is_some()
        && rules::may_refer_ahead(s, word)
        && (takes_any_sort || sort_of(s.cx.module.def(id).op()).without(takes) == Marks::NONE)
}

fn check_sort(s: &Site, word: usize, unwanted: Marks) -> Check {
    // These results have no type, yet any instruction may name them.
    let is_exempt = || {
        matches!(
            s.def(word).op(),
            Op::String | Op::ExtInstImport | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL
        )
    };
    let sort = match unwanted {
        _ if unwanted.has(Marks::FUNCTION_TYPE) => "a function type, which only OpFunction may name",
        _ if unwanted.has(Marks::TYPE) => "a type, where a value is needed",
        _ if unwanted.has(Marks::GROUP) => "a decoration group, which only names and decorations may refer to",
        _ if unwanted.has(Marks::UNTYPED) && !is_exempt() => "no value: it has no type",
        _ if unwanted.has(Marks::FUNCTION) => "a function, which is no value",
        _ if unwanted.has(Marks::NON_SEMANTIC) => "a non-semantic result, which only non-semantic instructions may use",
        _ => return Ok(()),
    };
    let message = format_args!("{} is {}, {sort}", s.subject(word), s.shown(word));
    s.at(word).fault(Rule::IdKind, message).see(s.def(word), "defined here").report()
}

#[cold]
fn check_result(s: &Site, word: usize) -> Check {
    let (id, bound) = (s.id(word), s.cx.module.header().bound);
    // A result word that is missing has been reported as such.
    if !s.has(word) {
        return s.fault(Rule::WordCount, format_args!("{} has no result", s.op())).report_as_consequence();
    }
    require!(id != Id::NONE, s.at(word), Rule::IdBound, "{} defines the id 0, which is never valid", s.op());
    require!(s.def(word).offset() == s.offset(), s.at(word), Rule::IdRedefined, "{} is defined a second time", s.shown(word); see(s.def(word), "first defined here"));
    let message = format_args!("{} is id {}, but the header says that all ids are below {bound}", s.shown(word), id.0);
    _ = s.at(word).fault(Rule::IdBound, message).once_for(0).report();
    Ok(())
}
