//! Which function calls which.

use crate::binary::{Instruction, Module};
use crate::scratch::{Scratch, pooled};
use crate::spirv::{Id, Op};
use std::ops::Range;

/// The position of a function among those of its module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionIndex(pub u32);

impl FunctionIndex {
    /// The position, to index a table of functions.
    #[inline]
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// One `OpFunctionCall` of a function that the module defines or declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// The function that it stands in.
    pub caller: FunctionIndex,
    /// The function that it calls.
    pub callee: FunctionIndex,
    /// The word offset of the instruction.
    pub offset: usize,
}

/// The static call graph. It may have cycles. No query recurses.
#[derive(Clone, Debug, Default)]
pub struct CallGraph {
    /// The offset of each `OpFunction`, and where its calls start in `calls`.
    functions: Scratch<(usize, usize)>,
    calls: Scratch<Call>,
}

pooled!((usize, usize), Call, (usize, Id, usize));

impl CallGraph {
    /// Reads the functions of `module`.
    pub fn new(module: &Module) -> CallGraph {
        CallGraph::from_instructions(module, module.code())
    }

    /// As [`CallGraph::new`], for a caller that has already picked out every `OpFunction` and `OpFunctionCall`.
    pub fn from_instructions<'m>(module: &Module, instructions: impl Iterator<Item = Instruction<'m>>) -> CallGraph {
        let mut graph = CallGraph::default();
        let mut sites = Scratch::<_>::default();
        for instruction in instructions {
            match instruction.op() {
                Op::Function => graph.functions.push((instruction.offset(), 0)),
                Op::FunctionCall => sites.push((graph.functions.len(), instruction.id(3), instruction.offset())),
                _ => {}
            }
        }
        let mut sites = sites.iter().copied().skip_while(|&(callers, ..)| callers == 0).peekable();
        for index in 0..graph.functions.len() {
            graph.functions[index].1 = graph.calls.len();
            while let Some((_, callee, offset)) = sites.next_if(|&(callers, ..)| callers == index + 1) {
                let callee = graph.index_of(module, callee);
                graph.calls.extend(callee.map(|callee| Call { caller: FunctionIndex(index as u32), callee, offset }));
            }
        }
        graph
    }

    /// Every function, in the order of the module.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = FunctionIndex> + use<> {
        (0..self.functions.len() as u32).map(FunctionIndex)
    }

    /// The function that `id` names.
    pub fn index_of(&self, module: &Module, id: Id) -> Option<FunctionIndex> {
        let index = self.functions.binary_search_by_key(&module.definition_offset(id)?, |&(offset, _)| offset).ok()?;
        Some(FunctionIndex(index as u32))
    }

    /// The last function that starts at or before a word offset.
    pub fn enclosing(&self, offset: usize) -> Option<FunctionIndex> {
        let index = self.functions.partition_point(|&(start, _)| start <= offset).checked_sub(1)?;
        Some(FunctionIndex(index as u32))
    }

    /// The words from the start of `function` to that of the next, for [`Module::instructions_in`].
    pub fn range(&self, function: FunctionIndex) -> Range<usize> {
        self.functions[function.get()].0..self.functions.get(function.get() + 1).map_or(usize::MAX, |next| next.0)
    }

    /// The calls that `function` makes, in order.
    #[inline]
    pub fn calls(&self, function: FunctionIndex) -> &[Call] {
        let end = self.functions.get(function.get() + 1).map_or(self.calls.len(), |next| next.1);
        &self.calls[self.functions[function.get()].1..end]
    }

    /// Visits `root` and all that it calls, at any depth, except what `enter` declines. `enter` must
    /// decline a function that it has seen.
    #[inline]
    pub fn walk(&self, root: FunctionIndex, mut enter: impl FnMut(FunctionIndex) -> bool) {
        let mut pending = Vec::new();
        let mut next = enter(root).then_some(root);
        while let Some(function) = next {
            pending.extend(self.calls(function).iter().map(|call| call.callee).filter(|&callee| enter(callee)));
            next = pending.pop();
        }
    }

    /// Every function after those that it calls, and the calls that close a cycle and so break that order.
    pub fn callees_first(&self) -> (Vec<FunctionIndex>, Vec<Call>) {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            Open,
            Done,
        }
        let mut states = vec![State::New; self.functions.len()];
        let (mut order, mut cycles, mut stack) = (Vec::with_capacity(states.len()), Vec::new(), Vec::new());
        for root in self.functions() {
            let mut next = Some(root).filter(|root| states[root.get()] == State::New);
            loop {
                if let Some(function) = next.take() {
                    states[function.get()] = State::Open;
                    stack.push((function, self.calls(function).iter()));
                }
                let Some((function, calls)) = stack.last_mut() else { break };
                match calls.next().map(|call| (call, states[call.callee.get()])) {
                    Some((call, State::New)) => next = Some(call.callee),
                    Some((call, State::Open)) => cycles.push(*call),
                    Some((_, State::Done)) => {}
                    None => {
                        states[function.get()] = State::Done;
                        order.push(*function);
                        stack.pop();
                    }
                }
            }
        }
        (order, cycles)
    }

    /// The fewest calls that lead from `from` to `to`; none if they are the same or there is no way.
    pub fn path(&self, from: FunctionIndex, to: FunctionIndex) -> Vec<Call> {
        let mut reached_by: Vec<Option<Call>> = vec![None; self.functions.len()];
        let mut queue = std::collections::VecDeque::from([from]);
        while let Some(function) = queue.pop_front().filter(|&function| function != to) {
            for &call in self.calls(function) {
                if call.callee != from && reached_by[call.callee.get()].is_none() {
                    reached_by[call.callee.get()] = Some(call);
                    queue.push_back(call.callee);
                }
            }
        }
        let mut path: Vec<_> =
            std::iter::successors(reached_by[to.get()], |call| reached_by[call.caller.get()]).collect();
        path.reverse();
        path
    }
}
