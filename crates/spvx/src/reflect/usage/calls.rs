//! Follows resources across calls and through the shader's own variables.
//!
//! A function's facts speak of its parameters, and each call repeats them with its own arguments. Two callers of one
//! function therefore never share what it does.

use super::Access;
use super::flow::{Fact, Flow, is_local};
use super::places::{Place, Set, Step};
use crate::binary::Instruction;
use crate::reflect::error::Budget;
use crate::spirv::{Id, Op, StorageClass};

impl<'a> Flow<'a> {
    /// The place in [`Flow::functions`] of a function that has been scanned.
    pub fn function(&self, id: Id) -> Option<usize> {
        self.functions.binary_search_by_key(&self.module.definition_offset(id)?, |function| function.words.start).ok()
    }

    pub fn call(&mut self, call: Instruction) {
        if self.calls.last().is_none_or(|&last| last < call.offset()) {
            self.calls.push(call.offset());
        }
        let mut carries = self.carries(call.id(1));
        for argument in call.ids_from(4) {
            carries |= self.carries(self.module.type_of(argument));
            self.touch(self.places.of_id.get(argument), Access::NONE);
        }
        self.needs_more |= carries;
        let Some(callee) = self.function(call.id(3)).filter(|_| carries).map(|index| &self.functions[index]) else {
            return;
        };
        let (start, exported) = (callee.facts.start, callee.facts.start..callee.facts.start + callee.exported);
        // An imported function has no body to tell what it does.
        let is_imported = || !self.module.instructions_in(callee.words.clone()).any(|inner| inner.op() == Op::Label);
        if start == callee.facts.end && is_imported() {
            call.ids_from(4).for_each(|argument| self.touch(self.places.of_id.get(argument), Access::UNKNOWN));
        }
        let budget = self.budget;
        for index in exported.take_while(|_| budget.spend(4)) {
            self.repeat(self.facts[index], call);
        }
    }

    fn repeat(&mut self, fact: Fact, call: Instruction) {
        match fact {
            Fact::Touches(place, access) => {
                let set = self.at_call(place, call);
                self.touch(set, access);
            }
            Fact::Pairs(image, sampler) => {
                let (images, samplers) = (self.at_call(image, call), self.at_call(sampler, call));
                self.pair(images, samplers);
            }
            Fact::Returns(place) => {
                let set = self.at_call(place, call);
                self.define(call.id(2), set);
            }
            Fact::Stores(holder, place) => {
                let set = self.at_call(place, call);
                let function = self.module.def(call.id(3));
                let parameters = self.module.instructions_in(function.end()..usize::MAX);
                let position = parameters
                    .take_while(|next| next.op() != Op::Label && self.budget.spend(1))
                    .filter(|next| next.op() == Op::FunctionParameter)
                    .position(|parameter| parameter.id(2) == holder);
                self.keep(position.map_or(holder, |position| call.id(4 + position)), set);
            }
        }
    }

    /// What a place of the callee is to the caller.
    fn at_call(&mut self, place: Place, call: Instruction) -> Set {
        let Step::Parameter(position) = self.places[self.places[place].root].step else { return Set::of(place) };
        let argument = self.places.of_id.get(call.id(4 + position as usize));
        if self.places[place].depth == 0 {
            argument
        } else {
            self.places.map(argument, |places, to| places.rebase(place, to))
        }
    }

    /// Stores a pointer or handle. The order of loads and stores is not looked at.
    pub fn keep(&mut self, pointer: Id, value: Set) {
        self.touch(value, Access::NONE);
        let Some(holder) = self.holder(pointer) else { return self.touch(value, Access::UNKNOWN) };
        let is_private = self.analysis.type_of(holder.id(2)).storage() == Some(StorageClass::Private);
        let is_shared = is_private && holder.op().is_variable();
        self.needs_more = true;
        if !is_shared {
            self.define(holder.id(2), value);
        }
        if is_shared || holder.op() == Op::FunctionParameter {
            for place in self.places.each(value) {
                if is_shared && !self.places.is_parameter(place) {
                    self.has_private_grown |= self.places.extend(holder.id(2), Set::of(place));
                } else if self.budget.spend(Budget::RECORD) {
                    self.facts.push(Fact::Stores(holder.id(2), place));
                    self.has_exports = true;
                }
            }
        }
    }

    /// The local variable or parameter that `pointer` leads into.
    fn holder(&self, pointer: Id) -> Option<Instruction<'a>> {
        let mut definition = self.module.definition(pointer).filter(|_| is_local(self.analysis.type_of(pointer)))?;
        while self.budget.spend(1) {
            let base = match definition.op() {
                Op::Variable | Op::UntypedVariableKHR | Op::FunctionParameter => return Some(definition),
                Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => definition.id(3),
                Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => definition.id(4),
                _ => break,
            };
            definition = self.module.definition(base).filter(|base| base.offset() < definition.offset())?;
        }
        None
    }

    /// Moves the current function's facts that concern its callers to the front, and counts them.
    pub fn sort_exports(&mut self) -> usize {
        let is_exported = |fact: &Fact| match *fact {
            Fact::Touches(place, _) => self.places.is_parameter(place),
            Fact::Pairs(image, sampler) => self.places.is_parameter(image) || self.places.is_parameter(sampler),
            Fact::Returns(_) | Fact::Stores(..) => true,
        };
        let mut own = self.facts.split_off(self.first_fact);
        own.sort_unstable_by_key(|fact| (!is_exported(fact), *fact));
        own.dedup();
        self.facts.extend_from_slice(&own);
        own.partition_point(is_exported)
    }
}
