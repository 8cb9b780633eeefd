//! Gives ids new numbers.

use super::{Result, rebuilt, visit_ids};
use crate::binary::{IdMap, Instruction, Module};
use crate::spirv::Id;

/// Numbers the ids from 1, in the order in which they first appear, and lowers the bound to match.
pub fn compact_ids<'a>(module: &Module<'a>) -> Result<Module<'a>> {
    let (mut words, mut numbers) = (module.words().to_vec(), Numbering::new(module, 1));
    for instruction in module.instructions() {
        map_ids(module, instruction, &mut words[instruction.offset()..], |id| numbers.of(id))?;
    }
    words[3] = numbers.next;
    rebuilt(module, words)
}

/// Hands out consecutive numbers as ids are met.
pub struct Numbering {
    numbers: IdMap<Id>,
    pub next: u32,
}

impl Numbering {
    pub fn new(module: &Module, first: u32) -> Numbering {
        Numbering { numbers: module.id_map(), next: first }
    }

    #[inline(always)]
    pub fn of(&mut self, id: Id) -> Id {
        let number = self.numbers.get_mut(id);
        if *number == Id::NONE {
            *number = Id(self.next);
            self.next += 1;
        }
        *number
    }
}

/// Writes each id of `instruction`, mapped, over its place in `copy`. They are met in the order of their words.
#[inline(always)]
pub fn map_ids(
    module: &Module,
    instruction: Instruction,
    copy: &mut [u32],
    mut map: impl FnMut(Id) -> Id,
) -> Result<()> {
    let result = instruction.result_word().unwrap_or(0).min(instruction.word_count() - 1);
    for (word, id) in copy[1..].iter_mut().zip(instruction.ids_from(1)).take(result) {
        *word = map(id).0;
    }
    visit_ids(module, instruction, |word, id| {
        if word > result {
            copy[word] = map(id).0;
        }
    })
}

/// Appends `instruction` to `words`, with its ids mapped.
#[inline(always)]
pub fn append_mapped(
    module: &Module,
    instruction: Instruction,
    words: &mut Vec<u32>,
    map: impl FnMut(Id) -> Id,
) -> Result<()> {
    let start = words.len();
    words.extend_from_slice(instruction.words());
    map_ids(module, instruction, &mut words[start..], map)
}
