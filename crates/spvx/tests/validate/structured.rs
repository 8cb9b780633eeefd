//! Structured control flow, read literally from the specification (2.11), as an oracle for the fast version.

use crate::case::Case;
use std::collections::BTreeSet;

type Set = BTreeSet<usize>;

/// Without `declared` it is plain, with one block a selection header, and with two a loop header.
#[derive(Clone, Debug, Default)]
struct Block {
    declared: Vec<usize>,
    targets: Vec<usize>,
}

struct Function(Vec<Block>);

impl Function {
    /// The blocks that structured paths from `start` reach without passing `avoided`.
    fn reached(&self, start: usize, avoided: Option<usize>) -> Set {
        let (mut seen, mut pending) = (Set::new(), vec![start]);
        while let Some(block) = pending.pop() {
            if Some(block) != avoided && seen.insert(block) {
                pending.extend(self.0[block].declared.iter().chain(&self.0[block].targets));
            }
        }
        seen
    }

    fn dominated_by(&self, block: usize) -> Set {
        &self.reached(0, None) - &self.reached(0, Some(block))
    }

    fn post_dominates(&self, later: usize, block: usize) -> bool {
        self.reached(block, Some(later))
            .iter()
            .all(|&other| !(self.0[other].targets.is_empty() && self.0[other].declared.is_empty()))
    }

    fn latches(&self, header: usize) -> Vec<usize> {
        self.dominated_by(header).into_iter().filter(|&block| self.0[block].targets.contains(&header)).collect()
    }

    fn continue_construct(&self, header: usize) -> Set {
        let latch = self.latches(header)[0];
        self.dominated_by(self.0[header].declared[1])
            .into_iter()
            .filter(|&block| self.post_dominates(latch, block))
            .collect()
    }

    fn construct(&self, header: usize) -> Set {
        let within = &self.dominated_by(header) - &self.dominated_by(self.0[header].declared[0]);
        if self.is_loop(header) { &within - &self.continue_construct(header) } else { within }
    }

    fn is_loop(&self, block: usize) -> bool {
        self.0[block].declared.len() == 2
    }

    fn headers(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&block| !self.0[block].declared.is_empty())
    }

    fn has_sound_headers(&self) -> bool {
        let merges: Set = self.headers().map(|header| self.0[header].declared[0]).collect();
        let is_sound = |header: usize| match self.0[header].declared[..] {
            [merge, ..] if merge == header || !self.dominated_by(header).contains(&merge) => false,
            [merge, target] => {
                let is_latch =
                    |latch: usize| self.dominated_by(target).contains(&latch) && self.post_dominates(latch, target);
                merge != target
                    && self.dominated_by(header).contains(&target)
                    && matches!(self.latches(header)[..], [latch] if is_latch(latch))
            }
            _ => true,
        };
        merges.len() == self.headers().count() && self.headers().all(is_sound)
    }

    /// Each construct with its first block and the blocks that it may be left to.
    fn constructs(&self) -> Vec<(usize, Set, Vec<usize>)> {
        let mut all = Vec::new();
        for header in self.headers() {
            let (mut exits, blocks) = (self.0[header].declared.clone(), self.construct(header));
            if let [merge, target] = exits[..] {
                all.push((target, self.continue_construct(header), vec![merge, header]));
            } else {
                let loops =
                    self.headers().filter(|&other| self.is_loop(other) && self.construct(other).contains(&header));
                let innermost = loops.min_by_key(|&other| self.construct(other).len());
                exits.extend(innermost.iter().flat_map(|&other| &self.0[other].declared));
            }
            all.push((header, blocks, exits));
        }
        all
    }

    fn is_structured(&self) -> bool {
        let edges = || (0..self.0.len()).flat_map(|from| self.0[from].targets.iter().map(move |&to| (from, to)));
        // The blocks are in an order in which only back edges lead backwards.
        let is_back_edge = |(from, to)| self.is_loop(to) && self.latches(to).contains(&from);
        if !(edges().filter(|(from, to)| to <= from).all(is_back_edge) && self.has_sound_headers()) {
            return false;
        }
        self.constructs().iter().all(|(first, blocks, exits)| {
            edges().all(|(from, to)| match (blocks.contains(&from), blocks.contains(&to)) {
                (true, false) => exits.contains(&to),
                (false, true) => to == *first,
                _ => true,
            })
        })
    }

    /// Adds structured code to the last block. `exits` are the merge block and continue target of the loop around it.
    fn grow(&mut self, random: &mut fastrand::Rng, depth: u32, exits: &mut Vec<(usize, usize)>) {
        while depth > 0 && self.0.len() < 12 && random.u32(..3) != 0 {
            let (is_loop, mut own_exits) = (random.bool(), Vec::new());
            let header = if is_loop { self.continue_in_new_block() } else { self.0.len() - 1 };
            let body = self.continue_in_new_block();
            self.grow(random, depth - 1, if is_loop { &mut own_exits } else { exits });
            let last = self.0.len() - 1;
            if is_loop {
                let (target, merge) = (self.continue_in_new_block(), self.continue_in_new_block());
                self.0[target].targets = vec![header];
                self.0[header] = Block { declared: vec![merge, target], targets: vec![body, merge] };
                own_exits.into_iter().for_each(|(block, which)| self.0[block].targets = vec![[merge, target][which]]);
            } else {
                let merge = self.continue_in_new_block();
                self.0[header] = Block { declared: vec![merge], targets: vec![body, merge] };
                exits.extend(random.bool().then(|| (last, random.usize(..2))));
            }
        }
    }

    fn continue_in_new_block(&mut self) -> usize {
        let next = self.0.len();
        self.0[next - 1].targets = vec![next];
        self.0.push(Block::default());
        next
    }

    fn text(&self) -> String {
        let block = |(index, Block { declared, targets }): (usize, &Block)| {
            let labels = |blocks: &[usize]| blocks.iter().map(|block| format!(" %b{block}")).collect::<String>();
            let merge = ["", "OpSelectionMerge", "OpLoopMerge"][declared.len()];
            let merge = if merge.is_empty() { String::new() } else { format!("{merge}{} None", labels(declared)) };
            let branch = ["OpReturn", "OpBranch", "OpBranchConditional %yes"][targets.len()];
            format!("%b{index} = OpLabel, {merge}, {branch}{}\n", labels(targets))
        };
        let blocks: String = self.0.iter().enumerate().map(block).collect();
        format!("- spv1.3: %function = OpFunction %void None %fn\n{blocks}OpFunctionEnd")
    }
}

#[test]
fn the_validator_agrees_with_the_literal_rules_on_random_functions() {
    let (mut random, mut verdicts) = (fastrand::Rng::with_seed(11), [0; 2]);
    for _ in 0..4000 {
        let mut function = Function(vec![Block::default()]);
        function.grow(&mut random, 3, &mut Vec::new());
        let (count, block) = (function.0.len(), random.usize(..function.0.len()));
        let Block { declared, targets } = &mut function.0[block];
        let edge = random.choice(declared.iter_mut().filter(|_| count % 2 == 0).chain(targets).collect::<Vec<_>>());
        let Some(edge) = edge else { continue };
        *edge = random.usize(1..count);
        // The specification asks little of what no path reaches, and the order of blocks is another rule.
        let is_in_order =
            function.headers().all(|header| function.0[header].declared.iter().all(|&block| block >= header));
        let is_loop_aware = |&(from, to): &(usize, usize)| to > from || function.dominated_by(to).contains(&from);
        let edges: Vec<_> =
            (0..count).flat_map(|from| function.0[from].targets.iter().map(move |&to| (from, to))).collect();
        let is_plain_loop = |header| {
            !function.is_loop(header)
                || function.0[header].targets.iter().any(|to| function.0[header].declared.contains(to))
        };
        if function.reached(0, None).len() == count
            && is_in_order
            && edges.iter().all(is_loop_aware)
            && function.headers().all(is_plain_loop)
        {
            let outcome = Case::parse(&function.text()).validate(false);
            assert_eq!(outcome.is_ok(), function.is_structured(), "{}\n{outcome:?}", function.text());
            verdicts[usize::from(outcome.is_ok())] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}
