//! The decorations of each id and member, with groups resolved.

use crate::binary::{Annotation, Instruction, Module, ScratchMap};
use crate::limits::MAX_DECORATIONS;
use crate::scratch::{Scratch, pooled};
use crate::spirv::{Decoration, Id, Op};

/// One decoration as it applies to an id or a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Applied {
    /// What is decorated.
    pub target: Id,
    /// The decoration.
    pub decoration: Decoration,
    /// Its first operand, or zero.
    pub value: u32,
    /// One more than the member's index; zero for the id itself.
    place: u32,
    offset: u32,
}

impl Applied {
    /// The member, if it is one of a structure.
    #[inline]
    pub fn member(self) -> Option<u32> {
        self.place.checked_sub(1)
    }

    /// The word offset of the instruction that states it, for [`Module::instruction_at`].
    #[inline]
    pub fn offset(self) -> usize {
        self.offset as usize
    }
}

/// All decorations, by target.
pub struct Decorations {
    /// Each target's are together: its own first, then its members' in order.
    applied: Scratch<Applied>,
    /// The place in `targets` of each id; place 0 has no decorations.
    target_places: ScratchMap<u32, 1>,
    targets: Scratch<Target>,
    group_uses: Vec<usize>,
    is_complete: bool,
}

#[derive(Clone, Copy, Default)]
struct Target {
    /// Where its decorations start in [`Decorations::applied`], where those of its members do, and where they end.
    /// Before a sort, only the distances are right.
    start: u32,
    middle: u32,
    end: u32,
    /// The [`summary_bit`]s of the id's own decorations, and of its members'.
    own: u64,
    members: u64,
}

pooled!(Applied, Target);

/// The decorations of the core have a bit each; all others share the last.
#[inline]
fn summary_bit(decoration: Decoration) -> u64 {
    1 << decoration.0.min(63)
}

impl Decorations {
    #[inline(always)]
    pub(super) fn new(module: &Module) -> Self {
        let mut targets = Scratch::default();
        targets.push(Target::default());
        let applied = Scratch::default();
        Decorations { applied, target_places: module.scratch_map(), targets, group_uses: Vec::new(), is_complete: true }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, instruction: Instruction) {
        match Annotation::read(instruction) {
            Some(annotation @ Annotation { target, member, decoration, .. }) => {
                let (value, offset) = (annotation.value(), instruction.offset() as u32);
                self.push(Applied { target, decoration, value, place: place_of(member), offset });
            }
            None if matches!(instruction.op(), Op::GroupDecorate | Op::GroupMemberDecorate) => {
                self.group_uses.push(instruction.offset());
            }
            None => {}
        }
    }

    pub(super) fn finish(&mut self, module: &Module) {
        self.sort();
        if self.group_uses.is_empty() {
            return;
        }
        let mut spread = Vec::new();
        for instruction in self.group_uses.iter().map(|&offset| module.instruction_at(offset)) {
            let group = self.own(instruction.id(1));
            let targets =
                instruction.words_from(2).chunks_exact(if instruction.op() == Op::GroupDecorate { 1 } else { 2 });
            if self.applied.len() + spread.len() + group.len() * targets.len() > MAX_DECORATIONS {
                self.is_complete = false;
                return;
            }
            for target in targets {
                let (target, place) = (Id(target[0]), place_of(target.get(1).copied()));
                spread.extend(group.iter().map(|&applied| Applied { target, place, ..applied }));
            }
        }
        spread.into_iter().for_each(|applied| self.push(applied));
        self.sort();
    }

    #[inline(always)]
    fn push(&mut self, applied: Applied) {
        let place = self.target_places.get_mut(applied.target);
        if *place == 0 {
            *place = self.targets.len() as u32;
            self.targets.push(Target::default());
        }
        let target = &mut self.targets[*place as usize];
        *(if applied.place == 0 { &mut target.own } else { &mut target.members }) |= summary_bit(applied.decoration);
        target.middle += u32::from(applied.place == 0);
        target.end += 1;
        self.applied.push(applied);
    }

    /// A counting sort, in which `middle` and `end` move up as their parts fill.
    fn sort(&mut self) {
        let mut start = 0;
        for target in self.targets.iter_mut() {
            let (own, all) = (target.middle - target.start, target.end - target.start);
            (target.start, target.middle, target.end) = (start, start, start + own);
            start += all;
        }
        let mut unsorted = Scratch::<_, 1>::default();
        unsorted.extend_from_slice(&self.applied);
        for &applied in unsorted.iter() {
            let target = &mut self.targets[self.target_places.get(applied.target) as usize];
            let next = if applied.place == 0 { &mut target.middle } else { &mut target.end };
            self.applied[*next as usize] = applied;
            *next += 1;
        }
        for target in self.targets.iter().filter(|target| target.members != 0) {
            let of_members = &mut self.applied[target.middle as usize..target.end as usize];
            if !of_members.is_sorted_by_key(|applied| applied.place) {
                of_members.sort_by_key(|applied| applied.place);
            }
        }
    }

    #[inline]
    fn target(&self, id: Id) -> &Target {
        &self.targets[self.target_places.get(id) as usize]
    }

    /// False if groups were left unresolved for exceeding [`MAX_DECORATIONS`].
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The decorations of each decorated id, as [`Decorations::of`] gives them.
    pub fn by_target(&self) -> impl Iterator<Item = &[Applied]> {
        self.targets[1..].iter().map(|target| &self.applied[target.start as usize..target.end as usize])
    }

    /// The decorations of `id`, and then those of its members in order.
    #[inline]
    pub fn of(&self, id: Id) -> &[Applied] {
        let target = self.target(id);
        &self.applied[target.start as usize..target.end as usize]
    }

    /// The decorations of `id` itself.
    #[inline]
    pub fn own(&self, id: Id) -> &[Applied] {
        let target = self.target(id);
        &self.applied[target.start as usize..target.middle as usize]
    }

    /// The decorations of one member of a structure.
    #[inline]
    pub fn of_member(&self, structure: Id, member: u32) -> &[Applied] {
        let (all, place) = (self.of(structure), place_of(Some(member)));
        let rest = &all[all.partition_point(|applied| applied.place < place)..];
        &rest[..rest.iter().take_while(|applied| applied.place == place).count()]
    }

    /// The first `decoration` on `id` itself.
    #[inline]
    pub fn find(&self, id: Id, decoration: Decoration) -> Option<Applied> {
        let may_have = self.target(id).own & summary_bit(decoration) != 0;
        may_have.then(|| self.own(id).iter().copied().find(|applied| applied.decoration == decoration))?
    }

    /// Whether `id` itself has `decoration`.
    #[inline]
    pub fn has(&self, id: Id, decoration: Decoration) -> bool {
        self.target(id).own & summary_bit(decoration) != 0 && (decoration.0 < 63 || self.find(id, decoration).is_some())
    }

    /// The first operand of `decoration` on `id` itself.
    #[inline]
    pub fn value(&self, id: Id, decoration: Decoration) -> Option<u32> {
        self.find(id, decoration).map(|applied| applied.value)
    }

    /// The first `decoration` on a member.
    #[inline]
    pub fn find_on_member(&self, structure: Id, member: u32, decoration: Decoration) -> Option<Applied> {
        let may_have = self.target(structure).members & summary_bit(decoration) != 0;
        may_have.then(|| {
            self.of_member(structure, member).iter().copied().find(|applied| applied.decoration == decoration)
        })?
    }

    /// Whether any member of `structure` has `decoration`.
    #[inline]
    pub fn any_member_has(&self, structure: Id, decoration: Decoration) -> bool {
        self.target(structure).members & summary_bit(decoration) != 0
            && (decoration.0 < 63
                || self.of(structure).iter().any(|applied| applied.place != 0 && applied.decoration == decoration))
    }
}

fn place_of(member: Option<u32>) -> u32 {
    member.map_or(0, |member| member.saturating_add(1))
}
