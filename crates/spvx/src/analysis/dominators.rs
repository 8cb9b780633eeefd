//! Directed graphs over numbered blocks, and their dominator trees.
//!
//! Both are made to be filled again for each function without allocating.

/// The position of a block in its function. Block 0 is the entry.
pub type BlockIndex = u32;

const NONE: u32 = u32::MAX;

/// The edges that leave each block, or enter it.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// Where each block's edges end in `targets`.
    ends: Vec<u32>,
    targets: Vec<BlockIndex>,
}

impl Graph {
    /// Removes all blocks.
    pub fn clear(&mut self) {
        self.ends.clear();
        self.targets.clear();
    }

    /// Adds an edge from the block that is being added.
    #[inline]
    pub fn add_edge(&mut self, to: BlockIndex) {
        self.targets.push(to);
    }

    /// Ends the edges of one block, and starts those of the next.
    #[inline]
    pub fn end_block(&mut self) {
        self.ends.push(self.targets.len() as u32);
    }

    /// Every block.
    #[inline]
    pub fn blocks(&self) -> std::ops::Range<BlockIndex> {
        0..self.ends.len() as u32
    }

    /// Where the edges of `block` lead, in the order in which they were added.
    #[inline]
    pub fn edges(&self, block: BlockIndex) -> &[BlockIndex] {
        let start = self.ends.get((block as usize).wrapping_sub(1)).copied().unwrap_or(0);
        &self.targets[start as usize..self.ends[block as usize] as usize]
    }

    /// Becomes `other` with every edge turned round. Each block's edges are then sorted.
    pub fn reverse_from(&mut self, other: &Graph) {
        self.clear();
        self.ends.resize(other.ends.len(), 0);
        self.targets.resize(other.targets.len(), 0);
        other.targets.iter().for_each(|&to| self.ends[to as usize] += 1);
        let mut start = 0;
        self.ends.iter_mut().for_each(|count| start += std::mem::replace(count, start));
        for from in other.blocks() {
            for &to in other.edges(from) {
                let end = &mut self.ends[to as usize];
                self.targets[*end as usize] = from;
                *end += 1;
            }
        }
    }
}

/// The dominator tree of the blocks that the entry reaches, by the Semi-NCA algorithm.
#[derive(Clone, Debug, Default)]
pub struct Dominators {
    /// The depth-first number of each block.
    numbers: Vec<u32>,
    /// By depth-first number.
    nodes: Vec<Node>,
    post_order: Vec<BlockIndex>,
    retreating: Vec<(BlockIndex, BlockIndex)>,
    predecessors: Graph,
    stack: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    block: BlockIndex,
    /// The depth-first parent, until it becomes the immediate dominator.
    dominator: u32,
    semi: u32,
    ancestor: u32,
    /// The lowest `semi` on the compressed path to `ancestor`.
    label: u32,
    /// Its subtree takes the places `enter..enter + size` in a walk of the tree.
    enter: u32,
    size: u32,
}

impl Dominators {
    /// Computes the tree of `graph`, which must have at least one block.
    pub fn compute(&mut self, graph: &Graph) {
        self.search(graph);
        self.predecessors.reverse_from(graph);
        for number in (1..self.nodes.len()).rev() {
            let mut semi = self.nodes[number].dominator;
            for index in 0..self.predecessors.edges(self.nodes[number].block).len() {
                match self.numbers[self.predecessors.edges(self.nodes[number].block)[index] as usize] {
                    NONE => {}
                    from if from as usize <= number => semi = semi.min(from),
                    from => semi = semi.min(self.lowest_semi(from, number as u32)),
                }
            }
            (self.nodes[number].semi, self.nodes[number].label) = (semi, semi);
        }
        for number in 1..self.nodes.len() {
            let Node { mut dominator, semi, .. } = self.nodes[number];
            while dominator > semi {
                dominator = self.nodes[dominator as usize].dominator;
            }
            self.nodes[number].dominator = dominator;
        }
        for number in (1..self.nodes.len()).rev() {
            let Node { dominator, size, .. } = self.nodes[number];
            // For now `enter` is the place after the parent's own at which the subtree starts.
            self.nodes[number].enter = self.nodes[dominator as usize].size;
            self.nodes[dominator as usize].size += size;
        }
        for number in 1..self.nodes.len() {
            self.nodes[number].enter += self.nodes[self.nodes[number].dominator as usize].enter;
        }
    }

    fn search(&mut self, graph: &Graph) {
        self.numbers.clear();
        self.numbers.resize(graph.blocks().len(), NONE);
        self.nodes.clear();
        self.post_order.clear();
        self.retreating.clear();
        let mut next = Some((0, 0));
        loop {
            if let Some((block, parent)) = next.take() {
                let number = self.nodes.len() as u32;
                self.numbers[block as usize] = number;
                // A size of zero marks a block that is still being searched.
                self.nodes.push(Node {
                    block,
                    dominator: parent,
                    semi: number,
                    ancestor: parent,
                    label: number,
                    enter: 0,
                    size: 0,
                });
                self.stack.push((number, 0));
            }
            let Some((number, edge)) = self.stack.last_mut() else { return };
            let block = self.nodes[*number as usize].block;
            match graph.edges(block).get(*edge as usize).map(|&to| (to, self.numbers[to as usize])) {
                Some((to, NONE)) => next = Some((to, *number)),
                Some((to, seen)) if self.nodes[seen as usize].size == 0 => self.retreating.push((block, to)),
                Some(_) => {}
                None => {
                    self.nodes[*number as usize].size = 1;
                    self.post_order.push(block);
                    self.stack.pop();
                    continue;
                }
            }
            *edge += 1;
        }
    }

    /// The lowest semidominator on the path up from `from` through the blocks after `current`.
    fn lowest_semi(&mut self, from: u32, current: u32) -> u32 {
        let mut number = from;
        while self.nodes[number as usize].ancestor > current {
            self.stack.push((number, 0));
            number = self.nodes[number as usize].ancestor;
        }
        let Node { ancestor, mut label, .. } = self.nodes[number as usize];
        while let Some((number, _)) = self.stack.pop() {
            let node = &mut self.nodes[number as usize];
            label = label.min(node.label);
            (node.ancestor, node.label) = (ancestor, label);
        }
        label
    }

    #[inline]
    fn node(&self, block: BlockIndex) -> Option<&Node> {
        self.nodes.get(*self.numbers.get(block as usize)? as usize)
    }

    /// Whether a path leads from the entry to `block`.
    #[inline]
    pub fn reaches(&self, block: BlockIndex) -> bool {
        self.node(block).is_some()
    }

    /// Whether both are reachable, and every path to `block` passes through `dominator`.
    #[inline]
    pub fn dominates(&self, dominator: BlockIndex, block: BlockIndex) -> bool {
        self.node(dominator)
            .zip(self.node(block))
            .is_some_and(|(outer, inner)| inner.enter.wrapping_sub(outer.enter) < outer.size)
    }

    /// The nearest strict dominator; none for the entry and for unreachable blocks.
    #[inline]
    pub fn immediate(&self, block: BlockIndex) -> Option<BlockIndex> {
        self.node(block).filter(|_| block != 0).map(|node| self.nodes[node.dominator as usize].block)
    }

    /// The reachable blocks, each after its dominators and before all that it leads forward to.
    pub fn reverse_post_order(&self) -> impl ExactSizeIterator<Item = BlockIndex> {
        self.post_order.iter().rev().copied()
    }

    /// The edges that close a cycle in a depth-first search from the entry.
    pub fn retreating_edges(&self) -> &[(BlockIndex, BlockIndex)] {
        &self.retreating
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `block` can be reached without passing `avoided`.
    fn reaches_without(graph: &Graph, block: u32, avoided: u32) -> bool {
        let (mut seen, mut pending) = (vec![false; graph.blocks().len()], vec![0]);
        while let Some(next) = pending.pop() {
            if next != avoided && !std::mem::replace(&mut seen[next as usize], true) {
                pending.extend(graph.edges(next));
            }
        }
        seen[block as usize]
    }

    #[test]
    fn agrees_with_the_definition_on_random_graphs() {
        let (mut random, mut graph, mut tree) = (fastrand::Rng::with_seed(7), Graph::default(), Dominators::default());
        for _ in 0..3000 {
            let count = random.u32(1..14);
            graph.clear();
            for _ in 0..count {
                (0..random.u32(0..4)).for_each(|_| graph.add_edge(random.u32(0..count)));
                graph.end_block();
            }
            tree.compute(&graph);
            for (dominator, block) in graph.blocks().flat_map(|a| graph.blocks().map(move |b| (a, b))) {
                let expected = reaches_without(&graph, block, NONE) && !reaches_without(&graph, block, dominator);
                assert_eq!(tree.dominates(dominator, block), expected, "{dominator} over {block} in {graph:?}");
            }
        }
    }
}
