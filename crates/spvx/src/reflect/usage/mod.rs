//! Finds what each entry point does with each global variable.
//!
//! One pass over the code gives each function a list of facts. Only functions that hand resources on, through calls,
//! phis or variables, are read again, callees first, until nothing changes.

mod access;
mod calls;
mod flow;
mod places;

pub use access::{Access, MemberUse, Usage};

use super::Error;
use super::error::Budget;
use super::read::Global;
use crate::analysis::{Analysis, CallGraph, FunctionIndex};
use crate::scratch::Scratch;
use crate::spirv::{Id, Op, StorageClass};
use flow::{Fact, Flow};
use places::{Mark, Place, Places, Set, Step};

/// The facts of all functions, and their sum for one entry point at a time. Variables go by their place in the list
/// that [`Uses::read`] is given.
pub(super) struct Uses<'a> {
    flow: Flow<'a>,
    /// None if nothing is called.
    graph: Option<CallGraph>,
    /// The number of the current entry point, from 1.
    entry: u32,
    /// For each function, the last entry point that reached it.
    reached: Scratch<u32, 2>,
    /// The places that the entry point uses, in order.
    used: Scratch<Place, 1>,
    pairs: Vec<(usize, usize)>,
    variable_count: usize,
}

/// Something that is taken from a descriptor heap.
#[derive(Clone, Copy)]
pub(super) struct HeapPlace {
    place: Place,
    /// Its type, or that of a buffer's block.
    pub ty: Id,
    /// The type as which the heap is indexed.
    pub array: Id,
    /// The storage class, if it is a buffer.
    pub buffer: Option<StorageClass>,
}

fn place_of(variable: usize) -> Place {
    Place(variable as u32 + 1)
}

impl<'a> Uses<'a> {
    #[inline(always)]
    pub fn new(analysis: &'a Analysis<'a>, budget: &'a Budget) -> Self {
        Uses {
            flow: Flow {
                analysis,
                module: analysis.module,
                budget,
                places: Places::new(analysis, budget),
                facts: Scratch::default(),
                functions: Scratch::default(),
                calls: Scratch::default(),
                first_fact: 0,
                needs_more: false,
                has_exports: false,
                has_grown: false,
                has_private_grown: false,
            },
            graph: None,
            entry: 0,
            reached: Scratch::default(),
            used: Scratch::default(),
            pairs: Vec::new(),
            variable_count: 0,
        }
    }

    /// Reads the code. `initialized` lists private variables, each with the variable that it starts out pointing to.
    pub fn read(&mut self, variables: &[Global], initialized: &[(Id, Id)]) -> Result<(), Error> {
        let (module, flow) = (self.flow.module, &mut self.flow);
        let places = &mut flow.places;
        places.add(Place(0), Step::Variable, Id::NONE);
        for variable in variables {
            let place = places.add(Place(0), Step::Variable, variable.data);
            places.of_id.set(variable.id, Set::of(place));
        }
        initialized.iter().for_each(|&(holder, target)| _ = places.extend(holder, places.of_id.get(target)));
        let mut start = module.code_start();
        while start < module.words().len() && !variables.is_empty() {
            let function = flow.scan(start);
            start = function.words.end;
            flow.functions
                .extend(Some(function).filter(|it| module.instruction_at(it.words.start).op() == Op::Function));
        }
        self.variable_count = variables.len();
        self.settle()
    }

    fn settle(&mut self) -> Result<(), Error> {
        let flow = &mut self.flow;
        let is_settled = !flow.has_private_grown && flow.functions.iter().all(|function| !function.needs_more);
        if is_settled && flow.calls.is_empty() {
            return Ok(());
        }
        let mut offsets = Scratch::<_, 1>::default();
        offsets.extend(flow.functions.iter().map(|function| function.words.start));
        offsets.extend(flow.calls.iter());
        offsets.sort();
        let instructions = offsets.iter().map(|&offset| flow.module.instruction_at(offset));
        let graph = self.graph.insert(CallGraph::from_instructions(flow.module, instructions));
        self.reached.resize(flow.functions.len(), 0);
        if is_settled {
            return Ok(());
        }
        let (order, cycles) = graph.callees_first();
        loop {
            // Any function may read a private variable.
            let reads_all = std::mem::take(&mut flow.has_private_grown);
            let summaries = |flow: &Flow| flow.functions.iter().map(|function| function.facts.len()).sum::<usize>();
            let before = summaries(flow);
            for function in order.iter().map(|function| function.get()) {
                flow.has_grown = reads_all || flow.functions[function].needs_more;
                while std::mem::take(&mut flow.has_grown) {
                    let words = flow.functions[function].words.clone();
                    flow.functions[function] = flow.scan(words.start);
                    flow.budget.charge(words.len() + flow.functions[function].facts.len() * 4)?;
                }
            }
            if !flow.has_private_grown && (cycles.is_empty() || summaries(flow) == before) {
                return Ok(());
            }
        }
    }

    /// Sums up the entry point that runs `function`, in place of the last one.
    pub fn enter(&mut self, function: Id) -> Result<(), Error> {
        self.entry += 1;
        self.used.clear();
        self.pairs.clear();
        let Some(root) = self.flow.function(function) else { return Ok(()) };
        if let Some(graph) = self.graph.take() {
            let budget = self.flow.budget;
            graph.walk(FunctionIndex(root as u32), |function| {
                let is_new =
                    budget.spend(1) && std::mem::replace(&mut self.reached[function.get()], self.entry) != self.entry;
                if is_new {
                    self.add_facts(function.get());
                }
                is_new
            });
            self.graph = Some(graph);
        } else {
            self.add_facts(root);
        }
        self.used.sort_unstable();
        self.flow.budget.charge(self.used.len() + self.pairs.len() * Budget::RECORD)
    }

    fn add_facts(&mut self, function: usize) {
        let Flow { places, facts, functions, budget, .. } = &mut self.flow;
        let own = &facts[functions[function].facts.clone()][functions[function].exported..];
        budget.spend(own.len());
        for &fact in own {
            match fact {
                Fact::Touches(whole, access) if !places.is_parameter(whole) => {
                    let mut place = whole;
                    budget.spend(places[place].depth.into());
                    while place.0 != 0 {
                        let node = &mut places[place];
                        if node.mark.entry != self.entry {
                            node.mark = Mark { entry: self.entry, ..Mark::default() };
                            self.used.push(place);
                        }
                        node.mark.any = node.mark.any | access;
                        match place == whole {
                            true => node.mark.whole = node.mark.whole | access,
                            false => node.mark.has_used_part = true,
                        }
                        place = node.parent;
                    }
                }
                Fact::Pairs(image, sampler) if !places.is_parameter(image) && !places.is_parameter(sampler) => {
                    self.pairs.push((places[image].root.0 as usize - 1, places[sampler].root.0 as usize - 1));
                }
                _ => {}
            }
        }
    }

    /// The variables that the entry point uses, in order.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.used.iter().map(|place| place.0 as usize - 1).take_while(|&index| index < self.variable_count)
    }

    /// Each image variable and sampler variable that meet.
    pub fn pairs(&self) -> &[(usize, usize)] {
        &self.pairs
    }

    pub fn is_used(&self, variable: usize) -> bool {
        self.mark(place_of(variable)).is_some()
    }

    /// Notes that the entry point's interface lists a variable; false if it has before.
    pub fn list(&mut self, variable: usize) -> bool {
        std::mem::replace(&mut self.flow.places[place_of(variable)].listed_by, self.entry) != self.entry
    }

    /// What is done with a variable, within what is `allowed`.
    pub fn usage(&self, variable: usize, is_block: bool, allowed: Access) -> Usage {
        self.usage_of(place_of(variable), is_block, allowed)
    }

    /// As [`Uses::usage`].
    pub fn heap_usage(&self, taken: HeapPlace, allowed: Access) -> Usage {
        self.usage_of(taken.place, taken.buffer.is_some(), allowed)
    }

    /// The descriptors, buffers and data that the entry point takes from a heap.
    pub fn heap_places(&self, variable: usize) -> impl Iterator<Item = HeapPlace> {
        let (places, analysis) = (&self.flow.places, self.flow.analysis);
        let candidates = if self.flow.budget.spend(self.used.len()) { &self.used[..] } else { &[] };
        candidates.iter().filter(move |&&place| places[place].root == place_of(variable)).filter_map(move |&place| {
            let (node, mut array, mut buffer) = (&places[place], Id::NONE, None);
            for above in places.ancestors(place) {
                match places[above].step {
                    Step::View(ty) => array = ty,
                    Step::Buffer(pointer) => (array, buffer) = (Id::NONE, analysis.ty(pointer).storage()),
                    _ => {}
                }
            }
            let is_whole = !node.mark.has_used_part || node.mark.whole != Access::NONE;
            let is_reported = match (node.step, places[node.parent].step) {
                (Step::Buffer(_), _) => node.ty != Id::NONE || is_whole,
                (Step::View(_), Step::Buffer(_)) => true,
                _ => buffer.is_none() && is_whole,
            };
            is_reported.then_some(HeapPlace { place, ty: node.ty, array, buffer })
        })
    }

    fn mark(&self, place: Place) -> Option<Mark> {
        Some(self.flow.places[place].mark).filter(|mark| mark.entry == self.entry)
    }

    fn usage_of(&self, place: Place, is_block: bool, allowed: Access) -> Usage {
        let mut usage = Usage { access: Access(self.flow.places[place].mark.any.0 & allowed.0), members: Vec::new() };
        if is_block && self.flow.places[place].ty != Id::NONE {
            usage.members = Vec::with_capacity(16);
            self.add_members(place, place, allowed, &mut usage.members);
        }
        usage
    }

    /// A place that is only named counts as a whole, unless that was on the way to a part of it.
    fn add_members(&self, block: Place, place: Place, allowed: Access, members: &mut Vec<u32>) {
        let (places, Some(mark)) = (&self.flow.places, self.mark(place)) else { return };
        if mark.whole != Access::NONE || !mark.has_used_part {
            let len = places[place].depth - places[block].depth;
            members.extend([u32::from(mark.whole.0 & allowed.0), len.into()]);
            let start = members.len();
            members.extend(places.ancestors(place).take(len.into()).map(|part| match places[part].step {
                Step::Member(index) => index,
                _ => 0,
            }));
            members[start..].reverse();
            self.flow.budget.spend(Budget::RECORD + usize::from(len));
        }
        if mark.has_used_part && self.flow.budget.spend(places.members(place).len()) {
            places.members(place).iter().for_each(|&member| self.add_members(block, member, allowed, members));
        }
    }
}
