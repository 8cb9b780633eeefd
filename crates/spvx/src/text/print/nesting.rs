//! Orders and indents a function's blocks by their structured control flow.

use crate::binary::{Instruction, Module};
use crate::spirv::{Id, Op};

/// The blocks of `body`, each with its depth. Reordered, they come in reverse post-order, with a
/// construct's arms before its continue target and merge block, and the unreachable ones last.
pub fn arrange<'b, 'm>(
    module: &Module,
    body: &'b [Instruction<'m>],
    reorder: bool,
) -> Vec<(&'b [Instruction<'m>], usize)> {
    let blocks: Vec<_> = body.chunk_by(|_, next| next.op() != Op::Label).collect();
    let index_of =
        |label: Id| blocks.binary_search_by_key(&module.definition_offset(label)?, |block| block[0].offset()).ok();
    let mut depths = vec![None; blocks.len()];
    let mut entered = vec![false; blocks.len()];
    let mut post_order = Vec::with_capacity(blocks.len());
    let mut stack: Vec<Step> = blocks.first().map(|_| Step::Enter(0)).into_iter().collect();
    let mut successors = Vec::new();
    while let Some(step) = stack.pop() {
        match step {
            Step::Leave(block) => post_order.push(block),
            Step::Enter(block) if entered[block] => {}
            Step::Enter(block) => {
                entered[block] = true;
                stack.push(Step::Leave(block));
                let depth = *depths[block].get_or_insert(0);
                list_successors(module, blocks[block], &mut successors);
                // The merge block and the continue target are last in the list, and claim their depth first.
                for &(label, deeper) in successors.iter().rev() {
                    index_of(label).map(|successor| depths[successor].get_or_insert(depth + deeper));
                }
                stack.extend(successors.iter().filter_map(|&(label, _)| index_of(label)).map(Step::Enter));
            }
        }
    }
    let unreachable = (0..blocks.len()).filter(|&block| !entered[block]);
    let mut order: Vec<_> = post_order.into_iter().rev().chain(unreachable).collect();
    if !reorder {
        order.sort_unstable();
    }
    order.into_iter().map(|block| (blocks[block], depths[block].unwrap_or(0))).collect()
}

enum Step {
    Enter(usize),
    Leave(usize),
}

/// The labels that follow `block` in the order in which they are printed, each with its extra depth.
fn list_successors(module: &Module, block: &[Instruction], successors: &mut Vec<(Id, usize)>) {
    successors.clear();
    let (merge, last) = match *block {
        [_, .., merge, last] if matches!(merge.op(), Op::LoopMerge | Op::SelectionMerge) => (Some(merge), last),
        [.., last] => (None, last),
        [] => return,
    };
    let deeper = if last.op() == Op::Branch && merge.is_none() { 0 } else { 2 };
    module.for_each_target(last, |_, label| successors.push((label, deeper)));
    successors.extend(merge.filter(|merge| merge.op() == Op::LoopMerge).map(|merge| (merge.id(2), 1)));
    successors.extend(merge.map(|merge| (merge.id(1), 0)));
}
