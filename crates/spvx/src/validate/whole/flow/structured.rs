//! Structured control flow (specification, 2.11).
//!
//! Constructs nest along the tree of structural dominators, so one pass gives each block its
//! innermost construct, and each edge is then judged in constant time.

use super::Flow;
use crate::analysis::BlockIndex;
use crate::validate::report::Reported;
use crate::validate::rules::prelude::*;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Function,
    Selection,
    Switch,
    Case,
    Loop,
    Continue,
}

#[derive(Clone, Copy)]
struct Construct {
    kind: Kind,
    /// The block with the merge instruction; for a case, its first block.
    header: BlockIndex,
    merge: BlockIndex,
    /// Of a loop and its continue construct.
    continue_target: BlockIndex,
    parent: u32,
    /// The nearest loop or continue construct, this included.
    in_loop: u32,
    /// The nearest switch within that.
    in_switch: u32,
    /// The nearest continue construct, through any loops.
    in_continue: u32,
    depth: u32,
    /// For a case, the other case that it falls into.
    falls_into: BlockIndex,
}

#[derive(Clone, Copy)]
struct Place {
    /// The innermost construct that the block is in without heading it.
    within: u32,
    /// The innermost construct that its branch leaves from.
    innermost: u32,
    /// The header that names it as a merge block.
    merged_by: BlockIndex,
    /// For a loop header, the block that branches back to it.
    latch: BlockIndex,
    /// The last switch header that was seen to target it.
    case_of: BlockIndex,
    /// Whether a merge instruction or an earlier branch has named it.
    is_announced: bool,
    is_fallen_into: bool,
}

#[derive(Default)]
pub struct Constructs {
    all: Vec<Construct>,
    places: Vec<Place>,
}

pub fn check(flow: &mut Flow, cx: &Context) -> Check {
    let mut constructs = std::mem::take(&mut flow.constructs);
    let outcome = Structure { flow, cx, constructs: &mut constructs.all, places: &mut constructs.places }.check();
    flow.constructs = constructs;
    outcome
}

struct Structure<'a> {
    flow: &'a Flow,
    cx: &'a Context<'a>,
    constructs: &'a mut Vec<Construct>,
    places: &'a mut Vec<Place>,
}

impl Structure<'_> {
    fn check(&mut self) -> Check {
        let place = Place {
            within: 0,
            innermost: 0,
            merged_by: NONE,
            latch: NONE,
            case_of: NONE,
            is_announced: false,
            is_fallen_into: false,
        };
        self.places.clear();
        self.places.resize(self.flow.blocks.len(), place);
        self.constructs.clear();
        self.constructs.push(Construct {
            kind: Kind::Function,
            header: 0,
            merge: NONE,
            continue_target: NONE,
            parent: NONE,
            in_loop: NONE,
            in_switch: NONE,
            in_continue: NONE,
            depth: 0,
            falls_into: NONE,
        });
        let tree = &self.flow.structural_tree;
        self.flow.branches.blocks().try_for_each(|block| self.claim_merge_block(block))?;
        tree.retreating_edges().iter().try_for_each(|&(from, to)| self.back_edge(from, to))?;
        if tree.reverse_post_order().len() < self.places.len() {
            self.unreachable_back_edges()?;
        }
        tree.reverse_post_order().try_for_each(|block| self.place(block))?;
        tree.reverse_post_order().try_for_each(|block| self.check_edges(block))?;
        self.constructs
            .iter()
            .filter(|construct| construct.kind == Kind::Switch)
            .try_for_each(|switch| self.check_case_order(switch))
    }

    fn label(&self, block: BlockIndex) -> Site<'_> {
        self.flow.label(self.cx, block)
    }

    #[cold]
    fn name(&self, block: BlockIndex) -> String {
        self.label(block).shown(1)
    }

    /// The merge block and the continue target that `block` declares.
    #[inline]
    fn declared(&self, block: BlockIndex) -> &[BlockIndex] {
        let edges = self.flow.structural.edges(block);
        &edges[..edges.len() - self.flow.branches.edges(block).len()]
    }

    #[inline]
    fn claim_merge_block(&mut self, header: BlockIndex) -> Check {
        let Some(&merge) = self.declared(header).first() else { return Ok(()) };
        let (other, s) = (
            std::mem::replace(&mut self.places[merge as usize].merged_by, header),
            self.flow.merge(self.cx, header).at(1),
        );
        require!(other == NONE, s, Rule::MergeBlock, "{} is already the merge block of another header", self.name(merge); see_word(*self.flow.merge(self.cx, other), 1, "first named here"));
        require!(
            merge != header || s.op() != Op::LoopMerge,
            s,
            Rule::MergeBlock,
            "a loop's header cannot be its own merge block"
        );
        Ok(())
    }

    fn back_edge(&mut self, from: BlockIndex, header: BlockIndex) -> Check {
        if !self.flow.branches.edges(from).contains(&header) {
            return Ok(());
        }
        let branch = self.flow.terminator(self.cx, from);
        require!(self.declared(header).len() == 2, self.label(from), Rule::BackEdge, "this block branches back to {}, which is not a loop header", self.name(header); see_word(*branch, 0, "the branch"));
        let other = std::mem::replace(&mut self.places[header as usize].latch, from);
        let is_single = other == NONE || other == from || !self.flow.structural_tree.reaches(header);
        require!(is_single, self.label(header), Rule::BackEdge, "exactly one block may branch back to a loop header, but {} and {} both do", self.name(other), self.name(from); see_word(*branch, 0, "the second branch"));
        Ok(())
    }

    /// Even unreachable blocks may only form a cycle through a loop header.
    #[cold]
    fn unreachable_back_edges(&mut self) -> Check {
        let (graph, tree) = (&self.flow.structural, &self.flow.structural_tree);
        let mut has_predecessor = vec![false; self.places.len()];
        graph.blocks().flat_map(|block| graph.edges(block)).for_each(|&to| has_predecessor[to as usize] = true);
        // `Some(true)` while a block is being searched.
        let mut states: Vec<Option<bool>> = graph.blocks().map(|block| tree.reaches(block).then_some(false)).collect();
        let mut stack = Vec::new();
        for root in graph.blocks().filter(|&block| !has_predecessor[block as usize]).chain(graph.blocks()) {
            let mut next = Some(root);
            loop {
                if let Some(block) = next.take().filter(|&block| states[block as usize].is_none()) {
                    states[block as usize] = Some(true);
                    stack.push((block, graph.edges(block).iter()));
                }
                let Some((block, edges)) = stack.last_mut() else { break };
                match edges.next() {
                    Some(&to) if states[to as usize] == Some(true) => self.back_edge(*block, to)?,
                    Some(&to) => next = Some(to),
                    None => {
                        states[*block as usize] = Some(false);
                        stack.pop();
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn open(
        &mut self,
        kind: Kind,
        parent: u32,
        header: BlockIndex,
        merge: BlockIndex,
        continue_target: BlockIndex,
    ) -> u32 {
        let (index, outer) = (self.constructs.len() as u32, self.constructs[parent as usize]);
        let mut construct = Construct { kind, header, merge, continue_target, parent, falls_into: NONE, ..outer };
        construct.depth += u32::from(kind != Kind::Case);
        match kind {
            Kind::Loop => (construct.in_loop, construct.in_switch) = (index, NONE),
            Kind::Continue => (construct.in_loop, construct.in_switch, construct.in_continue) = (index, NONE, index),
            Kind::Switch => construct.in_switch = index,
            _ => {}
        }
        self.constructs.push(construct);
        index
    }

    /// Finds the construct of `block` from that of its dominator, and opens the one that it heads.
    #[inline]
    fn place(&mut self, block: BlockIndex) -> Check {
        let mut within = 0;
        if let Some(dominator) = self.flow.structural_tree.immediate(block) {
            within = self.places[dominator as usize].innermost;
            let outer = self.constructs[within as usize];
            match outer.kind {
                Kind::Function | Kind::Case => {}
                _ if outer.header != dominator => {}
                _ if block == outer.merge => within = outer.parent,
                Kind::Loop if block == outer.continue_target => {
                    within = self.open(Kind::Continue, outer.parent, dominator, outer.merge, block)
                }
                Kind::Switch if self.places[block as usize].case_of == dominator => {
                    within = self.open(Kind::Case, within, block, outer.merge, NONE)
                }
                _ => {}
            }
        }
        let (depth, limit) =
            (self.constructs[within as usize].depth, self.cx.options.limits.control_flow_nesting_depth);
        if depth > limit {
            self.label(block).expect_within(
                depth as usize,
                limit,
                "the nesting depth of this block",
                "control-flow-nesting-depth",
            )?;
        }
        let innermost = match *self.declared(block) {
            [merge, continue_target] => self.open_loop(block, within, merge, continue_target)?,
            [merge] => self.open_selection(block, within, merge)?,
            _ => within,
        };
        (self.places[block as usize].within, self.places[block as usize].innermost) = (within, innermost);
        Ok(())
    }

    fn check_merge_block(&self, header: BlockIndex, merge: BlockIndex) -> Check {
        require!(
            merge != header && self.flow.structural_tree.dominates(header, merge),
            self.label(header),
            Rule::MergeBlock,
            "{} is the merge block of this header, so every path to it must come through here first",
            self.name(merge);
            see(*self.label(merge), "this can be reached another way")
        );
        Ok(())
    }

    fn open_selection(&mut self, header: BlockIndex, within: u32, merge: BlockIndex) -> Result<u32, Reported> {
        self.check_merge_block(header, merge)?;
        if self.flow.terminator(self.cx, header).op() != Op::Switch {
            return Ok(self.open(Kind::Selection, within, header, merge, NONE));
        }
        for &target in self.flow.branches.edges(header).iter().filter(|&&target| target != merge) {
            require!(self.flow.structural_tree.dominates(header, target), self.label(header), Rule::SwitchCase, "{} is a case of this switch, but can be reached without it", self.name(target); see(*self.label(target), "the case"));
            self.places[target as usize].case_of = header;
        }
        Ok(self.open(Kind::Switch, within, header, merge, NONE))
    }

    fn open_loop(
        &mut self,
        header: BlockIndex,
        within: u32,
        merge: BlockIndex,
        continue_target: BlockIndex,
    ) -> Result<u32, Reported> {
        let (tree, latch) = (&self.flow.structural_tree, self.places[header as usize].latch);
        require!(
            latch != NONE,
            self.label(header),
            Rule::BackEdge,
            "exactly one block must branch back to a loop header, but none does"
        );
        self.check_merge_block(header, merge)?;
        require!(tree.dominates(header, continue_target), self.label(continue_target), Rule::ContinueConstruct, "this continue target can be reached from outside its loop"; see(*self.label(header), "the loop's header"));
        require!(
            latch == NONE || tree.dominates(continue_target, latch) && (continue_target != header || latch == header),
            self.label(continue_target),
            Rule::ContinueConstruct,
            "every path from the header back to it must pass this continue target, and then {}",
            self.name(latch);
            see(*self.label(latch), "this branches back")
        );
        Ok(self.open(
            if continue_target == header { Kind::Continue } else { Kind::Loop },
            within,
            header,
            merge,
            continue_target,
        ))
    }

    #[inline]
    fn check_edges(&mut self, block: BlockIndex) -> Check {
        let (index, targets) = (self.places[block as usize].innermost, self.flow.branches.edges(block));
        let construct = self.constructs[index as usize];
        if let Some(outer) = self.constructs.get(construct.in_continue as usize) {
            let latch = self.places[outer.header as usize].latch;
            let is_way_out = |to: &BlockIndex| *to == outer.header || *to == outer.merge;
            let keeps_to_the_path = if block == latch {
                targets.iter().all(is_way_out)
            } else {
                !targets.is_empty() && !targets.iter().any(is_way_out)
            };
            require!(keeps_to_the_path, self.label(outer.continue_target), Rule::ContinueConstruct, "a continue construct may only be left from {}, to its loop's header or merge block", self.name(latch); see_word(*self.flow.terminator(self.cx, block), 0, "it is left here"));
        }
        for &to in targets {
            if self.places[to as usize].within != index || construct.kind == Kind::Switch {
                self.check_crossing(block, to, index)?;
            }
        }
        self.check_selection(block)
    }

    /// An edge that does not stay within one construct.
    fn check_crossing(&mut self, from: BlockIndex, to: BlockIndex, index: u32) -> Check {
        let construct = self.constructs[index as usize];
        let (enclosing_loop, switch) =
            (self.constructs.get(construct.in_loop as usize), self.constructs.get(construct.in_switch as usize));
        let ends_iteration = enclosing_loop.is_some_and(|outer| match outer.kind {
            Kind::Loop => to == outer.merge || to == outer.continue_target,
            _ => construct.kind == Kind::Continue && (to == outer.merge || to == outer.header),
        });
        if to == construct.merge || ends_iteration || switch.is_some_and(|switch| to == switch.merge) {
            return Ok(());
        }
        let target = self.constructs[self.places[to as usize].within as usize];
        if target.kind == Kind::Case && target.header == to {
            if target.parent == index {
                return Ok(());
            } else if construct.kind == Kind::Case && target.parent == construct.parent {
                return self.fall_through(from, to, index);
            }
        }
        let (kind, exits) = match construct.kind {
            Kind::Function => ("", ""),
            Kind::Selection => ("selection", "to its merge block, or by a break or continue"),
            Kind::Switch | Kind::Case => ("case", "to the next case, or by a break or continue"),
            Kind::Loop => ("loop", "to its merge block or continue target"),
            Kind::Continue => ("continue construct", "to its loop's header or merge block"),
        };
        let enters = self.flow.structural_tree.dominates(construct.header, target.header)
            && target.depth > construct.depth
            || kind.is_empty();
        let fault = if enters {
            let message = format_args!(
                "this block branches to {}, into the middle of a construct that it is not part of",
                self.name(to)
            );
            self.label(from)
                .fault(Rule::ConstructEntry, message)
                .see(*self.label(target.header), "that construct starts here")
        } else {
            let message =
                format_args!("this block branches to {}, but a {kind} may only be left {exits}", self.name(to));
            self.label(from)
                .fault(Rule::ConstructExit, message)
                .see(*self.label(construct.header), format!("the {kind} starts here"))
        };
        fault.see_word(*self.flow.terminator(self.cx, from), 0, "the branch").report()
    }

    fn fall_through(&mut self, from: BlockIndex, to: BlockIndex, case: u32) -> Check {
        let Construct { header, falls_into, .. } = self.constructs[case as usize];
        if falls_into == to || (!self.flow.reachable[from as usize] && self.flow.reachable[header as usize]) {
            return Ok(());
        }
        require!(
            falls_into == NONE,
            self.label(header),
            Rule::SwitchCase,
            "this case falls into both {} and {}",
            self.name(falls_into),
            self.name(to)
        );
        require!(!self.places[to as usize].is_fallen_into, self.label(to), Rule::SwitchCase, "more than one case falls into this one"; see(*self.label(header), "this is the second"));
        (self.constructs[case as usize].falls_into, self.places[to as usize].is_fallen_into) = (to, true);
        Ok(())
    }

    /// A case that falls into another must be listed just before it. One that falls into the default counts as
    /// falling into whatever the default does.
    fn check_case_order(&self, switch: &Construct) -> Check {
        let Construct { header, merge, .. } = *switch;
        let [default, cases @ ..] = self.flow.branches.edges(header) else { return Ok(()) };
        let falls_into = |target: BlockIndex| {
            if target == merge {
                NONE
            } else {
                self.constructs[self.places[target as usize].within as usize].falls_into
            }
        };
        let through_default = if cases.contains(default) { *default } else { falls_into(*default) };
        let mut runs = cases.chunk_by(|a, b| a == b).map(|run| run[0]).peekable();
        while let Some(case) = runs.next() {
            let next = if falls_into(case) == *default { through_default } else { falls_into(case) };
            require!(
                next == NONE || runs.peek() == Some(&next),
                self.flow.terminator(self.cx, header),
                Rule::SwitchCase,
                "{} falls into {}, so it must be listed just before it",
                self.name(case),
                self.name(next)
            );
        }
        Ok(())
    }

    /// A branch that opens two new paths needs a merge instruction.
    #[inline]
    fn check_selection(&mut self, block: BlockIndex) -> Check {
        let (edges, targets) = (self.flow.structural.edges(block), self.flow.branches.edges(block));
        if edges.len() == 1 && self.flow.terminator(self.cx, block).op() != Op::Switch {
            return Ok(());
        }
        let declared = edges.len() - targets.len();
        let mut announce = |to: &BlockIndex| !std::mem::replace(&mut self.places[*to as usize].is_announced, true);
        edges[..declared].iter().for_each(|to| _ = announce(to));
        let new_paths = if targets.len() > 1 { targets.iter().filter(|to| announce(to)).count() } else { 0 };
        let s = self.flow.terminator(self.cx, block);
        require!(
            declared == 1 || (new_paths < 2 && s.op() != Op::Switch),
            s,
            Rule::UnstructuredSelection,
            "this {} opens a selection, so it needs an OpSelectionMerge before it",
            s.op()
        );
        Ok(())
    }
}
