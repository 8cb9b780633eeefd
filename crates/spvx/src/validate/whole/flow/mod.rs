//! The control-flow graph of one function: block order, phis, and dominance of definitions over uses.

mod structured;

use crate::analysis::{BlockIndex, Dominators, Graph};

use crate::validate::report::Reported;
use crate::validate::rules::prelude::*;
use crate::validate::structure::BlockSpan;

/// What the walk notes of the current function. Blocks are numbered through the module, from 1.
#[derive(Default)]
pub struct Flow {
    first_number: u32,
    blocks: Vec<BlockSpan>,
    uses: Vec<DistantUse>,
    phis: Vec<(u32, BlockIndex)>,
    /// Whether a fault has left the blocks or their edges unknown.
    is_broken: bool,
    branches: Graph,
    /// As `branches`, with an edge from each header to its merge block and continue target before them.
    structural: Graph,
    predecessors: Graph,
    structural_tree: Dominators,
    /// Computed only when the structural tree cannot vouch for something.
    tree: Dominators,
    has_tree: bool,
    reachable: Vec<bool>,
    /// For each block, the last phi that named it.
    named_by: Vec<u32>,
    constructs: structured::Constructs,
}

/// A use in another block than its definition's.
struct DistantUse {
    offset: u32,
    word: u32,
    defined_in: u32,
    used_in: BlockIndex,
}

static SINGLE_ENTRY: StageLimit = StageLimit::not(Stages::MAXIMAL_RECONVERGENCE)
    .because("a block that several others lead to, but no merge instruction names,", 0);

impl Flow {
    pub fn start_module(&mut self) {
        self.start_function();
        self.first_number = 0;
    }

    /// Whether its buffers are small enough to keep for another module.
    pub fn is_small(&self) -> bool {
        self.blocks.capacity().max(self.uses.capacity()).max(self.phis.capacity()) <= 4096
    }

    /// Gives the number of the entry block.
    pub fn start_function(&mut self) -> u32 {
        self.first_number += self.blocks.len() as u32 + 1;
        self.blocks.clear();
        self.uses.clear();
        self.phis.clear();
        (self.is_broken, self.has_tree) = (false, false);
        self.first_number
    }

    #[inline]
    pub fn start_block(&mut self, block: BlockSpan) -> u32 {
        self.blocks.push(block);
        self.first_number + self.blocks.len() as u32 - 1
    }

    #[inline]
    pub fn current_block(&mut self) -> &mut BlockSpan {
        self.blocks.last_mut().expect("only an instruction in a block ends one")
    }

    #[inline]
    pub fn note_use(&mut self, offset: usize, word: usize, defined_in: u32, used_in: u32, is_label: bool) {
        if !is_label {
            self.uses.push(DistantUse {
                offset: offset as u32,
                word: word as u32,
                defined_in,
                used_in: used_in - self.first_number,
            });
        }
    }

    #[inline]
    pub fn note_phi(&mut self, offset: usize) {
        self.phis.push((offset as u32, self.blocks.len() as u32 - 1));
    }

    pub fn give_up(&mut self) {
        self.is_broken = true;
    }

    pub fn give_up_if(&mut self, condition: bool) {
        self.is_broken |= condition;
    }

    /// `number_of` gives the block that defines an id, and zero for one that has not been met.
    #[inline]
    pub fn check_function(&mut self, cx: &Context, number_of: impl Fn(Id) -> u32) {
        let is_trivial = self.blocks.len() == 1
            && self.uses.is_empty()
            && cx.module.instruction_at(self.blocks[0].terminator as usize).op() > Op::Switch;
        if self.is_broken || self.blocks.is_empty() || is_trivial || self.connect(cx, &number_of).is_err() {
            return;
        }
        if self.check_order(cx).is_err() || (cx.shader && structured::check(self, cx).is_err()) {
            return;
        }
        for index in 0..self.uses.len() {
            _ = self.check_use(cx, index);
        }
        let checks_entries = cx.reconverges;
        if !self.phis.is_empty() || checks_entries {
            self.predecessors.reverse_from(&self.branches);
            self.named_by.clear();
            self.named_by.resize(self.blocks.len(), 0);
        }
        for index in 0..self.phis.len() {
            _ = self.check_phi(cx, self.phis[index], &number_of);
        }
        if checks_entries {
            self.limit_merges(cx);
        }
    }

    fn label<'a>(&self, cx: &'a Context, block: BlockIndex) -> Site<'a> {
        cx.at_offset(self.blocks[block as usize].label as usize).at(1)
    }

    #[inline]
    fn terminator<'a>(&self, cx: &'a Context, block: BlockIndex) -> Site<'a> {
        cx.at_offset(self.blocks[block as usize].terminator as usize)
    }

    #[inline]
    fn merge<'a>(&self, cx: &'a Context, block: BlockIndex) -> Site<'a> {
        cx.at_offset(self.blocks[block as usize].merge as usize)
    }

    /// The block of this function that the label at `word` starts.
    #[inline]
    fn target(&self, s: &Site, word: usize, number_of: &impl Fn(Id) -> u32) -> Result<BlockIndex, Reported> {
        let block = number_of(s.id(word)).wrapping_sub(self.first_number);
        match self.blocks.get(block as usize) {
            Some(span) if s.cx.module.definition_offset(s.id(word)) == Some(span.label as usize) => Ok(block),
            _ => Err(foreign_label(s, word)),
        }
    }

    fn connect(&mut self, cx: &Context, number_of: &impl Fn(Id) -> u32) -> Check {
        self.branches.clear();
        self.structural.clear();
        for block in 0..self.blocks.len() as u32 {
            let (merge, terminator) = (self.merge(cx, block), self.terminator(cx, block));
            if cx.shader && merge.has(1) {
                self.structural.add_edge(self.target(&merge, 1, number_of)?);
                if merge.op() == Op::LoopMerge {
                    self.structural.add_edge(self.target(&merge, 2, number_of)?);
                }
            }
            let mut outcome = Ok(());
            cx.module.for_each_target(terminator.instruction, |word, _| {
                match self.target(&terminator, word, number_of) {
                    Ok(to) => {
                        self.branches.add_edge(to);
                        self.structural.add_edge(to);
                    }
                    Err(reported) => outcome = Err(reported),
                }
            });
            outcome?;
            self.branches.end_block();
            self.structural.end_block();
            let function = cx.at(cx.function());
            require!(!self.branches.edges(block).contains(&0), function, Rule::EntryBlock, "the first block of a function cannot be a target"; see_word(*terminator, 0, "targeted here"));
        }
        self.structural_tree.compute(&self.structural);
        Ok(())
    }

    fn tree(&mut self) -> &Dominators {
        if !std::mem::replace(&mut self.has_tree, true) {
            self.tree.compute(&self.branches);
        }
        &self.tree
    }

    /// Finds the reachable blocks, each of which must come after its dominators.
    fn check_order(&mut self, cx: &Context) -> Check {
        self.reachable.clear();
        self.reachable.resize(self.blocks.len(), false);
        self.reachable[0] = true;
        // If a forward edge reaches each block, all its dominators lie on a path of earlier ones.
        let mut is_forward = true;
        for block in self.branches.blocks() {
            if self.reachable[block as usize] {
                for &to in self.branches.edges(block) {
                    is_forward &= std::mem::replace(&mut self.reachable[to as usize], true) || to > block;
                }
            }
        }
        for block in self.branches.blocks().filter(|_| !is_forward) {
            self.reachable[block as usize] = self.tree().reaches(block);
            let dominator = self.tree().immediate(block).unwrap_or(0);
            require!(dominator <= block, self.label(cx, dominator), Rule::BlockOrder, "this block dominates {}, so it must come before it", self.label(cx, block).shown(1); see(*self.label(cx, block), "this comes too early"));
        }
        Ok(())
    }

    /// True also where `block` is unreachable, and nothing is asked.
    #[inline]
    fn is_available(&mut self, defined_in: BlockIndex, block: BlockIndex) -> bool {
        // More edges can only take dominance away.
        self.structural_tree.dominates(defined_in, block)
            || !self.reachable[block as usize]
            || self.tree().dominates(defined_in, block)
    }

    #[inline]
    fn check_use(&mut self, cx: &Context, index: usize) -> Check {
        let DistantUse { offset, word, defined_in, used_in } = self.uses[index];
        let (defined_in, word) = (defined_in.wrapping_sub(self.first_number), word as usize);
        let is_local = (defined_in as usize) < self.blocks.len();
        if is_local && self.is_available(defined_in, used_in) {
            return Ok(());
        }
        let s = cx.at_offset(offset as usize).at(word);
        let is_tolerated = !is_local && !self.reachable[used_in as usize] && s.def(word).op() != Op::FunctionParameter;
        let why = if is_local { "is not defined on every path that leads here" } else { "belongs to another function" };
        require!(is_tolerated, s, Rule::Dominance, "{} {why}", s.shown(word); see(s.def(word), "defined here"), once_for(s.word(word)));
        Ok(())
    }

    fn check_phi(&mut self, cx: &Context, (offset, block): (u32, BlockIndex), number_of: &impl Fn(Id) -> u32) -> Check {
        let s = cx.at_offset(offset as usize);
        let (given, count) =
            (s.words_from(3).len() / 2, self.predecessors.edges(block).chunk_by(|a, b| a == b).count());
        require!(given == count, s, Rule::PhiParents, "{count} blocks lead here, but this phi has values for {given}"; once_for(self.first_number + block));
        for word in (3..s.word_count() - 1).step_by(2) {
            let parent = self.target(&s, word + 1, number_of)?;
            require!(self.predecessors.edges(block).binary_search(&parent).is_ok(), s.at(word + 1), Rule::PhiParents, "{} does not branch to this block", s.shown(word + 1); once_for(self.first_number + block));
            require!(
                std::mem::replace(&mut self.named_by[parent as usize], offset) != offset,
                s.at(word + 1),
                Rule::PhiParents,
                "{} is listed twice",
                s.shown(word + 1)
            );
            if cx.module.definition_offset(s.id(word)) > Some(cx.module.code_start()) {
                let defined_in = number_of(s.id(word)).wrapping_sub(self.first_number);
                let is_fit = self.is_available(defined_in, parent) || !self.reachable[block as usize];
                require!(is_fit, s.at(word), Rule::Dominance, "{} is not defined on every path that leads to {}", s.shown(word), s.shown(word + 1); see(s.def(word), "defined here"));
            }
        }
        Ok(())
    }

    /// Under maximal reconvergence, paths may only meet where a merge instruction or a switch says so.
    fn limit_merges(&mut self, cx: &Context) {
        let mut is_named = vec![false; self.blocks.len()];
        for block in self.branches.blocks() {
            let (edges, is_switch) = (self.structural.edges(block), self.terminator(cx, block).op() == Op::Switch);
            let named = if is_switch { edges.len() } else { edges.len() - self.branches.edges(block).len() };
            edges[..named].iter().for_each(|&to| is_named[to as usize] = true);
            is_named[block as usize] |= self.merge(cx, block).op() == Op::LoopMerge;
        }
        let has_several = |block: &u32| self.predecessors.edges(*block).windows(2).any(|pair| pair[0] != pair[1]);
        if let Some(block) = self.branches.blocks().filter(|&block| !is_named[block as usize]).find(has_several) {
            self.label(cx, block).limit_stages(&SINGLE_ENTRY);
        }
    }
}

#[cold]
fn foreign_label(s: &Site, word: usize) -> Reported {
    let fault = s
        .at(word)
        .fault(Rule::BranchTarget, format_args!("{} is not a block of this function", s.shown(word)))
        .see(s.def(word), "defined here");
    let outcome = if s.def(word).op() == Op::Label { fault.report() } else { fault.report_as_consequence() };
    outcome.expect_err("this rule cannot be allowed")
}
