//! Follows pointers and handles through the instructions of a function, and records what is done with them.

use super::Access;
use super::places::{Place, Places, Set, Step};
use crate::analysis::{Analysis, Contents, Type};
use crate::binary::{IdMap, Instruction, Module};
use crate::reflect::error::Budget;
use crate::scratch::{Scratch, pooled};
use crate::spirv::{Id, Op, StorageClass};
use std::ops::Range;

/// Something that a function does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Touches(Place, Access),
    /// An image and a sampler.
    Pairs(Place, Place),
    Returns(Place),
    /// It stores a pointer or handle in a private variable, or through a parameter.
    Stores(Id, Place),
}

pub struct Function {
    pub words: Range<usize>,
    pub facts: Range<usize>,
    /// How many of the first facts a caller must repeat with its arguments.
    pub exported: usize,
    /// Whether one pass may not have seen all: it has a call, a phi or a local variable that carries a resource.
    pub needs_more: bool,
}

pub struct Flow<'a> {
    pub analysis: &'a Analysis<'a>,
    pub module: &'a Module<'a>,
    pub budget: &'a Budget,
    pub places: Places<'a>,
    pub facts: Scratch<Fact>,
    /// In the order of the module.
    pub functions: Scratch<Function>,
    /// Each `OpFunctionCall` that has been seen, by word offset.
    pub calls: Scratch<usize>,
    /// Where the facts of the current function start.
    pub first_fact: usize,
    pub needs_more: bool,
    pub has_exports: bool,
    /// Whether an id has come to stand for more; and whether a private variable has.
    pub has_grown: bool,
    pub has_private_grown: bool,
}

pooled!(Fact, Function);

/// Whether a pointer leads to a variable of the shader's own, which can only hold resources.
#[inline]
pub fn is_local(pointer: &Type) -> bool {
    matches!(pointer.storage(), Some(StorageClass::Function | StorageClass::Private))
}

/// By the low byte of an opcode. Another opcode with that byte is only looked at in vain.
static SHAPES_FLOW: [bool; 256] = {
    let mut table = [false; _];
    [table[Op::Function.0 as usize], table[Op::FunctionParameter.0 as usize]] = [true; _];
    [table[Op::FunctionCall.0 as usize], table[Op::Phi.0 as usize]] = [true; _];
    table
};

/// The first instruction from `offset` on that shapes calls or loops, or has a word that looks like a resource's id.
/// Most have none, so the grammar need not be asked which of their words are ids.
#[inline(never)]
fn next_of_interest(words: &[u32], offset: usize, places: &IdMap<Set>) -> usize {
    const WINDOW: usize = 6;
    // The array's length is a power of two. A literal past it may look like any id.
    let Some(places) = places.as_array() else { return offset };
    let mask = places.len() as u32 - 1;
    let (mut rest, places) = (&words[offset..], &places[..mask as usize + 1]);
    let set = |word: u32| places[(word & mask) as usize].bits();
    while let Some((instruction, after)) = rest.first().and_then(|first| rest.split_at_checked(*first as usize >> 16)) {
        let op = Op(rest[0] as u16);
        let names_resource = match rest.first_chunk::<WINDOW>() {
            // A fixed number of tests, since a loop of each instruction's own length ends in a mispredicted branch.
            Some(window) if (1..=WINDOW).contains(&instruction.len()) => {
                let mut found = [0; WINDOW];
                (1..WINDOW).for_each(|word| found[word] = found[word - 1] | set(window[word]));
                found[instruction.len() - 1] != 0
            }
            _ => instruction.get(1..).is_none_or(|operands| operands.iter().any(|&word| set(word) != 0)),
        };
        if names_resource || SHAPES_FLOW[usize::from(op.0 as u8)] {
            break;
        }
        rest = after;
    }
    words.len() - rest.len()
}

impl Flow<'_> {
    /// Reads the function that starts at word `start`, up to the next one.
    pub fn scan(&mut self, start: usize) -> Function {
        (self.first_fact, self.needs_more, self.has_exports) = (self.facts.len(), false, false);
        let (words, mut parameters) = (self.module.words(), 0);
        let mut end = self.module.instruction_at(start).end();
        loop {
            end = next_of_interest(words, end, &self.places.of_id);
            let instruction = self.module.instruction_at(end);
            match instruction.op() {
                _ if end == words.len() => break,
                Op::Function => break,
                Op::Load | Op::AccessChain if self.places.of_id.get(instruction.id(3)).is_empty() => {}
                Op::Load => self.load(instruction),
                Op::AccessChain => self.chain(instruction),
                Op::Store => self.store(instruction),
                Op::FunctionParameter => {
                    self.parameter(instruction, parameters);
                    parameters += 1;
                }
                Op::FunctionCall => self.call(instruction),
                Op::Phi if !self.carries(instruction.id(1)) => {}
                op => {
                    self.needs_more |= op == Op::Phi;
                    self.visit(instruction);
                }
            }
            end = instruction.end();
        }
        let exported = if self.has_exports { self.sort_exports() } else { 0 };
        Function { words: start..end, facts: self.first_fact..self.facts.len(), exported, needs_more: self.needs_more }
    }

    /// Whether a value of this type can stand for a resource.
    #[inline]
    pub fn carries(&self, ty: Id) -> bool {
        let holds_one = |ty: &Type| {
            ty.holds(Contents::TEXTURE.or(Contents::ACCELERATION_STRUCTURE).or(Contents::LOGICAL_POINTER))
                || self.analysis.ty(ty.without_arrays()).op == Op::TypeTensorARM
        };
        let ty = self.analysis.ty(ty);
        match ty.storage() {
            None => holds_one(ty),
            Some(StorageClass::Function | StorageClass::Private) => {
                ty.op != Op::TypePointer || holds_one(self.analysis.ty(ty.element))
            }
            // Of these, it is enough to know that the variable is named.
            Some(StorageClass::Input | StorageClass::Output | StorageClass::Workgroup) => false,
            Some(StorageClass::PhysicalStorageBuffer | StorageClass::CrossWorkgroup | StorageClass::Generic) => false,
            Some(_) => true,
        }
    }

    #[inline(always)]
    pub fn touch(&mut self, set: Set, access: Access) {
        match set.single() {
            Some(place) => self.touch_one(place, access),
            None if set.is_empty() => {}
            None => self.touch_each(set, access),
        }
    }

    #[cold]
    fn touch_each(&mut self, set: Set, access: Access) {
        self.places.each(set).for_each(|place| self.touch_one(place, access));
    }

    #[inline]
    fn touch_one(&mut self, place: Place, access: Access) {
        let last = &mut self.places[place].fact;
        if *last as usize > self.first_fact
            && let Some(Fact::Touches(touched, known)) = self.facts.get_mut(*last as usize - 1)
            && *touched == place
        {
            *known = *known | access;
        } else {
            self.facts.push(Fact::Touches(place, access));
            *last = self.facts.len() as u32;
        }
    }

    #[inline]
    pub fn define(&mut self, id: Id, set: Set) {
        self.has_grown |= self.places.extend(id, set);
    }

    pub fn pair(&mut self, images: Set, samplers: Set) {
        for image in self.places.each(images) {
            for sampler in self.places.each(samplers).take_while(|_| self.budget.spend(Budget::RECORD)) {
                self.facts.push(Fact::Pairs(image, sampler));
            }
        }
    }

    fn parameter(&mut self, parameter: Instruction, position: u32) {
        if self.carries(parameter.id(1)) {
            self.has_exports = true;
            if self.places.of_id.get(parameter.id(2)).is_empty() {
                let ty = self.analysis.ty(parameter.id(1));
                let mut data = if ty.is_pointer() { ty.pointee() } else { ty.id };
                if is_local(ty) && self.analysis.ty(data).is_pointer() {
                    data = self.analysis.ty(data).pointee();
                }
                let place = self.places.add(Place(0), Step::Parameter(position), data);
                self.places.extend(parameter.id(2), Set::of(place));
            }
        }
    }

    /// Loading a handle, or a pointer from a local variable, reads nothing of the resource.
    fn load(&mut self, load: Instruction) {
        let set = self.places.of_id.get(load.id(3));
        let (ty, pointer) = (load.id(1), self.analysis.type_of(load.id(3)));
        if pointer.storage() == Some(StorageClass::UniformConstant) && self.carries(ty) {
            let set = self.places.map(set, |places, place| places.view(place, ty).unwrap_or(place));
            self.forward(load.id(2), set);
        } else if !is_local(pointer) {
            self.transfer(pointer, set, ty, Access::READ);
        } else if self.carries(ty) {
            self.forward(load.id(2), set);
        }
    }

    #[inline]
    fn store(&mut self, store: Instruction) {
        let (target, value) = (self.places.of_id.get(store.id(1)), self.places.of_id.get(store.id(2)));
        if !target.is_empty() && !is_local(self.analysis.type_of(store.id(1))) {
            self.transfer(self.analysis.type_of(store.id(1)), target, self.module.type_of(store.id(2)), Access::WRITE);
        }
        if !value.is_empty() {
            self.keep(store.id(1), value);
        }
    }

    fn copy_memory(&mut self, copy: Instruction) {
        for (word, access) in [(1, Access::WRITE), (2, Access::READ)] {
            let (set, pointer) = (self.places.of_id.get(copy.id(word)), self.analysis.type_of(copy.id(word)));
            if word == 2 && self.carries(pointer.pointee()) {
                self.keep(copy.id(1), set);
            } else if !is_local(pointer) {
                self.transfer(pointer, set, Id::NONE, access);
            }
        }
    }

    /// Moves a value of type `ty` through a pointer.
    #[inline(always)]
    fn transfer(&mut self, pointer: &Type, mut set: Set, ty: Id, access: Access) {
        if pointer.op == Op::TypeUntypedPointerKHR {
            let analysis = self.analysis;
            set = self.places.map(set, |places, place| match analysis.ty(places[place].ty) {
                own if own.id == ty || own.leaf == ty && ty != Id::NONE => place,
                _ => places.enclosing_block(place),
            });
        }
        self.touch(set, access);
    }

    #[inline]
    fn forward(&mut self, result: Id, set: Set) {
        self.touch(set, Access::NONE);
        self.define(result, set);
    }

    #[inline(always)]
    fn chain(&mut self, chain: Instruction) {
        let set = self.places.of_id.get(chain.id(3));
        let base = self.analysis.type_of(chain.id(3));
        let has_element = matches!(chain.op(), Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
        if !self.carries(base.id) {
            self.touch(set, Access::NONE);
        } else if is_local(base) {
            self.forward(chain.id(2), set);
        } else {
            self.descend(chain.id(2), set, base.pointee(), chain.words_from(4 + usize::from(has_element)));
        }
    }

    fn untyped_chain(&mut self, chain: Instruction, first_index: usize) {
        let set = self.places.of_id.get(chain.id(4));
        match is_local(self.analysis.ty(chain.id(1))) {
            true => self.forward(chain.id(2), set),
            false => self.descend(chain.id(2), set, chain.id(3), chain.words_from(first_index)),
        }
    }

    /// Defines `result` as the members that `indexes` select in a value of type `base`.
    #[inline(always)]
    fn descend(&mut self, result: Id, set: Set, base: Id, indexes: &[u32]) {
        let analysis = self.analysis;
        let set = self.places.map(
            set,
            #[inline(always)]
            |places, start| {
                let Some(mut place) = places.view(start, base) else { return places.enclosing_block(start) };
                let mut ty = analysis.ty(base);
                for &index in indexes {
                    if ty.is_array() {
                        ty = analysis.ty(ty.element);
                    } else if ty.op == Op::TypeStruct
                        && let Some(index) = analysis.integer(Id(index)).and_then(|index| u32::try_from(index).ok())
                        && let Some(member) = places.member(place, index)
                    {
                        (place, ty) = (member, analysis.ty(analysis.module.def(ty.id).id(2 + index as usize)));
                    } else {
                        break;
                    }
                }
                place
            },
        );
        self.forward(result, set);
    }

    /// The length of a runtime array uses that member, and reads none of it.
    fn array_length(&mut self, pointer: Id, structure: Id, index: u32) {
        let set = self.places.map(self.places.of_id.get(pointer), |places, place| {
            places.view(place, structure).and_then(|block| places.member(block, index)).unwrap_or(place)
        });
        self.touch(set, Access::NONE);
    }

    /// Any other instruction with a word that is the id of a resource.
    fn visit(&mut self, instruction: Instruction) {
        let set = |word| self.places.of_id.get(instruction.id(word));
        match instruction.op() {
            Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain => self.chain(instruction),
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => self.untyped_chain(instruction, 5),
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => self.untyped_chain(instruction, 6),
            Op::CopyMemory | Op::CopyMemorySized => self.copy_memory(instruction),
            Op::ArrayLength => {
                let structure = self.analysis.type_of(instruction.id(3)).pointee();
                self.array_length(instruction.id(3), structure, instruction.word(4));
            }
            Op::UntypedArrayLengthKHR => self.array_length(instruction.id(4), instruction.id(3), instruction.word(5)),
            Op::BufferPointerEXT => {
                let buffers = self.places.map(set(3), |places, place| places.buffer(place, instruction.id(1)));
                self.forward(instruction.id(2), buffers);
            }
            Op::UntypedImageTexelPointerEXT => {
                let images =
                    self.places.map(set(4), |places, place| places.view(place, instruction.id(3)).unwrap_or(place));
                self.forward(instruction.id(2), images);
            }
            Op::SampledImage => {
                self.pair(set(3), set(4));
                self.by_grammar(instruction);
            }
            Op::ReturnValue => {
                let value = set(1);
                self.touch(value, Access::NONE);
                self.facts.extend(self.places.each(value).map(Fact::Returns));
                self.has_exports = true;
            }
            op if op.is_ext_inst()
                && self
                    .module
                    .import(instruction.id(3))
                    .is_some_and(|set| self.module.grammar().is_non_semantic(set)) => {}
            _ => self.by_grammar(instruction),
        }
    }

    /// An instruction that yields a pointer or handle passes on those that it takes. Any other uses them.
    fn by_grammar(&mut self, instruction: Instruction) {
        let module = self.module;
        let result = instruction.result_id().filter(|_| instruction.result_type().is_some_and(|ty| self.carries(ty)));
        let (mut sources, mut others) = (Set::default(), Vec::new());
        let decoded = module.for_each_id(instruction, |_, id| {
            let set = self.places.of_id.get(id);
            if set.is_empty() {
            } else if result.is_none() {
                self.touch(set, Access::of(module, instruction));
            } else if sources.is_empty() {
                sources = set;
            } else {
                others.extend(self.places.each(set));
            }
        });
        if let Some(result) = result {
            let sources = if others.is_empty() { sources } else { self.places.union(sources, others) };
            self.forward(result, sources);
        }
        // Past what the grammar knows, any word may be an id, and anything may be done with it.
        if let Err(error) = decoded {
            for id in instruction.ids_from(error.word.max(1)) {
                self.touch(self.places.of_id.get(id), Access::UNKNOWN);
            }
        }
    }
}
