//! What each entry point reaches through its calls: functions, global variables and stage limits.
//!
//! Each function's summary is merged into its callers' once, so entry points that share a deep call
//! graph do not each walk it.

use crate::analysis::{Call, CallGraph, FunctionIndex};
use crate::binary::{EntryPoint, IdMap};
use crate::validate::report::Fault;
use crate::validate::rules::prelude::*;
use crate::validate::structure::{Code, Use};
use std::ops::Range;

/// How many uses may be merged into callers' lists, for each word of the module. Past that, functions are walked.
const MERGES_PER_WORD: usize = 16;

pub struct Reach<'a> {
    cx: &'a Context<'a>,
    pub graph: CallGraph,
    summaries: Vec<Summary>,
    /// The walk's uses, and after them the merged lists.
    uses: Vec<Use>,
    variables: IdMap<Variable>,
    lists: u32,
}

#[derive(Clone, Copy, Default)]
struct Variable {
    /// The last list that it was put in.
    listed_in: u32,
    /// Whether any entry point has reached it.
    is_used: bool,
}

#[derive(Clone, Default)]
struct Summary {
    uses: Range<usize>,
    /// Whether `uses` covers the callees too.
    is_complete: bool,
    limits: Range<usize>,
    /// Here or in any callee.
    refused: Stages,
    /// A call that closes a cycle, here or in any callee.
    cycle: Option<Call>,
    first_call: Option<Call>,
    walked_for: u32,
    /// The traits whose refusals have been given out, from here down.
    judged_for: Stages,
}

impl<'a> Reach<'a> {
    pub fn new(cx: &'a Context<'a>, code: &Code) -> Self {
        let instructions = code.calls.iter().take(if cx.entry_points.is_empty() { 0 } else { usize::MAX });
        let graph = CallGraph::from_instructions(
            cx.module,
            instructions.map(|&offset| cx.module.instruction_at(offset as usize)),
        );
        let variables = if cx.entry_points.is_empty() { IdMap::default() } else { cx.module.id_map() };
        let (summaries, mut uses) =
            (Vec::with_capacity(graph.functions().len()), Vec::with_capacity(3 * code.uses.len()));
        uses.extend_from_slice(&code.uses);
        let mut reach = Reach { cx, graph, summaries, uses, variables, lists: 0 };
        let limits = cx.stage_limits.met.borrow();
        let (mut use_start, mut limit_start) = (0, 0);
        for function in reach.graph.functions() {
            let end = reach.graph.range(function).end;
            let uses = use_start
                ..use_start + code.uses[use_start..].iter().take_while(|used| (used.offset as usize) < end).count();
            let own = limit_start
                ..limit_start + limits[limit_start..].iter().take_while(|&&(offset, _)| offset < end).count();
            (use_start, limit_start) = (uses.end, own.end);
            let refused = limits[own.clone()].iter().fold(Stages::NONE, |all, (_, limit)| all.or(limit.refused));
            reach.summaries.push(Summary {
                uses,
                limits: own,
                refused,
                is_complete: reach.graph.calls(function).is_empty(),
                ..Summary::default()
            });
        }
        if reach.summaries.iter().any(|summary| !summary.is_complete) {
            reach.merge_callees();
        }
        reach
    }

    fn merge_callees(&mut self) {
        let (order, cycles) = self.graph.callees_first();
        cycles.iter().for_each(|&call| self.summaries[call.caller.get()].cycle = Some(call));
        // One entry point walks each function once anyway.
        let words = self.cx.module.words().len();
        let mut budget = if self.cx.entry_points.len() > 1 { MERGES_PER_WORD * words } else { 0 };
        for function in order {
            let mut longest = 0..0;
            let mut summary = self.summaries[function.get()].clone();
            let (start, mut is_complete) = (self.uses.len(), summary.cycle.is_none());
            self.lists += 1;
            self.list(summary.uses.clone());
            for index in 0..self.graph.calls(function).len() {
                let call = self.graph.calls(function)[index];
                let callee = &mut self.summaries[call.callee.get()];
                callee.first_call.get_or_insert(call);
                (summary.refused, summary.cycle) = (summary.refused.or(callee.refused), summary.cycle.or(callee.cycle));
                let uses = callee.uses.clone();
                is_complete &= callee.is_complete && uses.len() < budget && start < 2 * words;
                if is_complete {
                    budget -= uses.len();
                    longest = if uses.len() > longest.len() { uses.clone() } else { longest };
                    self.list(uses);
                }
            }
            if is_complete && !summary.is_complete {
                // A caller that adds nothing shares the list of its callee.
                let merged = start..self.uses.len();
                (summary.uses, summary.is_complete) =
                    (if merged.len() == longest.len() { longest } else { merged }, true);
            }
            self.uses.truncate(start.max(summary.uses.end));
            summary.first_call = self.summaries[function.get()].first_call;
            self.summaries[function.get()] = summary;
        }
    }

    /// Appends the uses of variables that the current list lacks.
    fn list(&mut self, uses: Range<usize>) {
        for index in uses {
            let used = self.uses[index];
            self.list_one(used);
        }
    }

    #[inline]
    fn list_one(&mut self, used: Use) {
        if std::mem::replace(&mut self.variables.get_mut(used.variable).listed_in, self.lists) != self.lists {
            self.uses.push(used);
        }
    }

    /// One use of each global variable that `root` reaches, directly or through another's initializer.
    pub fn variables(&mut self, root: FunctionIndex) -> Vec<Use> {
        let start = self.uses.len();
        self.lists += 1;
        let (mut next, mut pending) = (Some(root), Vec::new());
        while let Some(function) = next.take().or_else(|| pending.pop()) {
            let summary = &mut self.summaries[function.get()];
            if std::mem::replace(&mut summary.walked_for, self.lists) != self.lists {
                pending
                    .extend(self.graph.calls(function).iter().filter(|_| !summary.is_complete).map(|call| call.callee));
                let uses = summary.uses.clone();
                self.list(uses);
            }
        }
        let mut index = start;
        while let Some(&used) = self.uses.get(index) {
            self.variables.get_mut(used.variable).is_used = true;
            let declaration = self.cx.module.def(used.variable);
            let initializer = declaration.get(if declaration.op() == Op::Variable { 4 } else { 5 }).map(Id);
            if let Some(variable) = initializer.filter(|&id| self.cx.module.def(id).op().is_variable()) {
                self.list_one(Use { variable, ..used });
            }
            index += 1;
        }
        self.uses.split_off(start)
    }

    /// Whether any entry point that has been asked about uses `variable`.
    pub fn is_used(&self, variable: Id) -> bool {
        self.variables.get(variable).is_used
    }

    pub fn cycle(&self, function: FunctionIndex) -> Option<Call> {
        self.summaries[function.get()].cycle
    }

    pub fn first_call(&self, function: FunctionIndex) -> Option<Call> {
        self.summaries[function.get()].first_call
    }

    /// The functions that `root` reaches. This walks them all, so it is for what is rare.
    pub fn functions(&self, root: FunctionIndex) -> Vec<FunctionIndex> {
        let (mut seen, mut found) = (hashbrown::HashSet::new(), Vec::new());
        self.graph.walk(root, |function| {
            let is_new = seen.insert(function);
            found.extend(is_new.then_some(function));
            is_new
        });
        found
    }

    /// The limits that `root` reaches and that refuse one of `traits`, each with its offset. Those that an earlier
    /// call gave for such traits are left out.
    pub fn refusals(&mut self, root: FunctionIndex, traits: Stages) -> Vec<(usize, &'static StageLimit)> {
        let (limits, mut found) = (self.cx.stage_limits.met.borrow(), Vec::new());
        self.graph.walk(root, |function| {
            let summary = &mut self.summaries[function.get()];
            // Summaries are not exact within a cycle.
            let is_open = (summary.refused.intersects(traits) || summary.cycle.is_some())
                && traits.without(summary.judged_for) != Stages::NONE;
            if is_open {
                summary.judged_for = summary.judged_for.or(traits);
                found.extend(
                    limits[summary.limits.clone()].iter().filter(|(_, limit)| limit.refused.intersects(traits)),
                );
            }
            is_open
        });
        found
    }

    /// Points from the instruction at `offset` up through its callers to the entry point.
    #[cold]
    pub fn trace<'f>(&self, mut fault: Fault<'f>, entry: EntryPoint, offset: usize) -> Fault<'f> {
        let ends = self.graph.index_of(self.cx.module, entry.function).zip(self.graph.enclosing(offset));
        let is_wanted = !self.cx.log.borrow().is_full();
        for call in ends
            .filter(|_| is_wanted)
            .map(|(root, function)| self.graph.path(root, function))
            .unwrap_or_default()
            .iter()
            .rev()
            .take(16)
        {
            fault = fault.see_word(self.cx.module.instruction_at(call.offset), 3, "called from here");
        }
        fault.see_word(entry.instruction, 1, "in this entry point")
    }
}
