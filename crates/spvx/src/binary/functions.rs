//! Views of functions and their blocks.

use super::{Instruction, Instructions, Module};
use crate::spirv::{Id, Op};

/// The instructions from an `OpFunction` to its `OpFunctionEnd`.
#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    module: &'a Module<'a>,
    /// The `OpFunction`.
    pub declaration: Instruction<'a>,
    end: usize,
}

/// The instructions from an `OpLabel` to its terminator.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    module: &'a Module<'a>,
    /// The `OpLabel`.
    pub label: Instruction<'a>,
    /// The `OpSelectionMerge` or `OpLoopMerge`, if the block is a header.
    pub merge: Option<Instruction<'a>>,
    /// The terminator, or in a faulty module whatever comes last.
    pub last: Instruction<'a>,
}

impl Module<'_> {
    /// The functions, with and without a body. One that lacks its `OpFunctionEnd` runs to the next.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        let mut code = self.code().peekable();
        std::iter::from_fn(move || {
            let declaration = code.find(|instruction| instruction.op() == Op::Function)?;
            let mut last = declaration;
            while let Some(next) = code.next_if(|next| next.op() != Op::Function && last.op() != Op::FunctionEnd) {
                last = next;
            }
            Some(Function { module: self, declaration, end: last.end() })
        })
    }

    /// Calls `visit` with the word and label of each branch target of a terminator, in order.
    #[inline]
    pub fn for_each_target(&self, terminator: Instruction, mut visit: impl FnMut(usize, Id)) {
        let (words, step) = match terminator.op() {
            Op::Branch => (1..2, 1),
            Op::BranchConditional => (2..4, 1),
            Op::Switch => {
                let selector = self.number_type(self.type_of(terminator.id(1)));
                (2..usize::MAX, 1 + selector.map_or(1, |ty| ty.word_count()))
            }
            _ => return,
        };
        let mut word = words.start;
        while word < words.end.min(terminator.word_count()) {
            visit(word, terminator.id(word));
            word += step;
        }
    }
}

impl<'a> Function<'a> {
    /// The id of the function.
    pub fn id(self) -> Id {
        self.declaration.id(2)
    }

    /// Its words within the module.
    pub fn range(self) -> std::ops::Range<usize> {
        self.declaration.offset()..self.end
    }

    /// All its instructions, the first and last included.
    pub fn instructions(self) -> Instructions<'a> {
        self.module.instructions_in(self.range())
    }

    /// Its `OpFunctionParameter` instructions.
    pub fn parameters(self) -> impl Iterator<Item = Instruction<'a>> {
        self.instructions().take_while(|i| i.op() != Op::Label).filter(|i| i.op() == Op::FunctionParameter)
    }

    /// Its blocks; none if it is only declared.
    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        let mut instructions = self.instructions().peekable();
        std::iter::from_fn(move || {
            let label = instructions.find(|instruction| instruction.op() == Op::Label)?;
            let mut block = Block { module: self.module, label, merge: None, last: label };
            while !block.last.op().is_terminator()
                && let Some(next) = instructions.next_if(|next| !matches!(next.op(), Op::Label | Op::FunctionEnd))
            {
                if matches!(next.op(), Op::SelectionMerge | Op::LoopMerge) {
                    block.merge = Some(next);
                }
                block.last = next;
            }
            Some(block)
        })
    }
}

impl<'a> Block<'a> {
    /// The id of the label.
    pub fn id(self) -> Id {
        self.label.id(1)
    }

    /// All its instructions, the label and the terminator included.
    pub fn instructions(self) -> Instructions<'a> {
        self.module.instructions_in(self.label.offset()..self.last.end())
    }
}
