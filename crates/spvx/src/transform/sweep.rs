//! Removes instructions, and with them what only they needed. No id is left dangling.

use super::{Result, rebuilt, target_of, visit_ids};
use crate::binary::{IdMap, Instruction, Module};
use crate::spirv::{Id, Op};
use hashbrown::HashMap;
use std::ops::Range;

/// What becomes of an instruction. Whatever its fate, it stays if something that stays uses its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Stays,
    /// It stays, but keeps nothing: the caller takes what goes off its list.
    Lists,
    Goes,
    /// It stays if this id does.
    Follows(Id),
}

/// The ids and the instructions that stay.
pub struct Sweep<'m, 'a> {
    module: &'m Module<'a>,
    is_live: IdMap<bool>,
    /// Whether the definition is doomed, so that a use must bring it back.
    is_doomed: IdMap<bool>,
    revived: Vec<Id>,
    /// The followers that use other ids, by the id that they follow.
    followers: HashMap<Id, Vec<Instruction<'m>>>,
    /// The word ranges that may go, each with the id that saves it.
    candidates: Vec<(u32, u32, Id)>,
}

impl<'m, 'a> Sweep<'m, 'a> {
    /// Names and decorations follow their targets, unless `fate` says that they go. The fate of an
    /// `OpFunction` is that of the whole function; if it stays, each instruction in it has its own.
    /// The `roots` stay in any case.
    #[inline]
    pub fn new(
        module: &'m Module<'a>,
        mut fate: impl FnMut(Instruction<'m>) -> Fate,
        roots: impl IntoIterator<Item = Id>,
    ) -> Result<Self> {
        let (is_live, is_doomed) = (module.id_map(), module.id_map());
        let mut sweep = Sweep {
            module,
            is_live,
            is_doomed,
            revived: Vec::new(),
            followers: HashMap::new(),
            candidates: Vec::new(),
        };
        roots.into_iter().for_each(|root| sweep.is_live.set(root, true));
        let mut instructions = module.instructions();
        while let Some(instruction) = instructions.next() {
            let (op, result) = (instruction.op(), instruction.result_id().unwrap_or(Id::NONE));
            let leader = match (fate(instruction), target_of(instruction)) {
                (Fate::Stays, None) => {
                    sweep.is_live.set(result, true);
                    visit_ids(module, instruction, |_, id| sweep.is_live.set(id, true))?;
                    continue;
                }
                (Fate::Lists, _) => continue,
                (Fate::Stays, Some(leader)) | (Fate::Follows(leader), _) => Some(leader),
                (Fate::Goes, _) => None,
            };
            let mut end = instruction.end();
            if op == Op::Function {
                end = instructions
                    .find(|next| next.op() == Op::FunctionEnd)
                    .map_or(module.words().len(), Instruction::end);
            }
            let savior = if result == Id::NONE { leader.unwrap_or(Id::NONE) } else { result };
            sweep.candidates.push((instruction.offset() as u32, end as u32, savior));
            if result != Id::NONE {
                sweep.is_doomed.set(result, true);
                sweep.revived.push(result);
            }
            let uses_nothing = matches!(op, Op::Name | Op::MemberName | Op::Decorate | Op::MemberDecorate);
            if let Some(leader) = leader.filter(|_| !uses_nothing) {
                sweep.followers.entry(leader).or_default().push(instruction);
            }
        }
        for &leader in sweep.followers.keys() {
            sweep.is_doomed.set(leader, true);
            sweep.revived.push(leader);
        }
        sweep.revived.retain(|&id| sweep.is_live.get(id));
        sweep.spread()?;
        sweep.doom_insides();
        if !sweep.revived.is_empty() {
            sweep.spread()?;
        }
        Ok(sweep)
    }

    /// An id within a function that goes may be in use outside it, and must then bring the function back.
    fn doom_insides(&mut self) {
        for &(start, end, savior) in &self.candidates {
            if !self.is_live(savior) {
                let insides = self.module.instructions_in(start as usize..end as usize).skip(1);
                for id in insides.filter_map(Instruction::result_id) {
                    self.is_doomed.set(id, true);
                    self.revived.extend(self.is_live.get(id).then_some(id));
                }
            }
        }
    }

    fn spread(&mut self) -> Result<()> {
        let module = self.module;
        let mut is_done = module.id_map::<bool>();
        while let Some(id) = self.revived.pop() {
            if std::mem::replace(is_done.get_mut(id), true) {
                continue;
            }
            match module.definition_offset(id).and_then(|offset| self.candidate_around(offset)) {
                Some((words, savior)) if savior == id => {
                    module.instructions_in(words).try_for_each(|it| self.keep(it))?
                }
                Some((_, function)) => self.mark(function),
                None => {}
            }
            self.followers.remove(&id).into_iter().flatten().try_for_each(|follower| self.keep(follower))?;
        }
        Ok(())
    }

    fn candidate_around(&self, offset: usize) -> Option<(Range<usize>, Id)> {
        let &(start, end, savior) =
            self.candidates.get(self.candidates.partition_point(|row| row.1 as usize <= offset))?;
        (start as usize <= offset).then_some((start as usize..end as usize, savior))
    }

    #[inline(always)]
    fn keep(&mut self, instruction: Instruction) -> Result<()> {
        if let Some(result) = instruction.result_id() {
            self.mark(result);
        }
        visit_ids(self.module, instruction, |_, id| self.mark(id))
    }

    #[inline(always)]
    fn mark(&mut self, id: Id) {
        if !std::mem::replace(self.is_live.get_mut(id), true) && self.is_doomed.get(id) {
            self.revived.push(id);
        }
    }

    pub fn is_live(&self, id: Id) -> bool {
        id != Id::NONE && self.is_live.get(id)
    }

    /// The module without what goes.
    pub fn finish(&self) -> Result<Module<'a>> {
        let old = self.module.words();
        let (mut words, mut copied) = (Vec::with_capacity(old.len()), 0);
        for &(start, end, _) in self.candidates.iter().filter(|row| !self.is_live(row.2)) {
            words.extend_from_slice(&old[copied..start as usize]);
            copied = end as usize;
        }
        words.extend_from_slice(&old[copied..]);
        rebuilt(self.module, words)
    }
}
