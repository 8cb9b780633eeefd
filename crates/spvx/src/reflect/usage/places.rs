//! The places that pointers and handles can stand for, and which ids stand for which.

use super::Access;
use crate::analysis::Analysis;
use crate::binary::ScratchMap;
use crate::limits::MAX_NESTING;
use crate::reflect::error::Budget;
use crate::scratch::{Scratch, pooled};
use crate::spirv::{Id, Op};
use hashbrown::HashMap;
use std::ops::{Index, IndexMut};

/// A variable or parameter, or a member of one at any depth. All elements of an array are one place.
///
/// Place 0 is none, and the variables follow in order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(pub u32);

/// How a place comes from its parent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Variable,
    /// By position.
    Parameter(u32),
    Member(u32),
    /// Untyped memory, seen as this type.
    View(Id),
    /// The buffer behind a descriptor in a heap, through a pointer of this type.
    Buffer(Id),
}

#[derive(Clone, Copy)]
pub struct Node {
    pub step: Step,
    pub parent: Place,
    pub root: Place,
    /// Its type without arrays; none if it is untyped.
    pub ty: Id,
    pub depth: u16,
    /// Where its members start in [`Places::members`]; zero until one is reached.
    members: u32,
    /// One more than the place of the last fact that touches it.
    pub fact: u32,
    pub mark: Mark,
    /// The number of the last entry point whose interface lists it.
    pub listed_by: u32,
}

/// What the current entry point does with a place.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    /// The number of the entry point that this is about.
    pub entry: u32,
    /// To the place as a whole.
    pub whole: Access,
    /// To it or any part.
    pub any: Access,
    pub has_used_part: bool,
}

/// A set of places: none, one, or with [`Set::MANY`] the start of a length and a sorted list in [`Places::lists`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Set(u32);

impl Set {
    const MANY: u32 = 1 << 31;

    #[inline]
    pub fn of(place: Place) -> Set {
        Set(place.0)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Zero if it is empty.
    #[inline]
    pub fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub fn single(self) -> Option<Place> {
        (self.0.wrapping_sub(1) < Set::MANY - 1).then_some(Place(self.0))
    }
}

pub struct Places<'a> {
    analysis: &'a Analysis<'a>,
    budget: &'a Budget,
    nodes: Scratch<Node>,
    members: Scratch<Place>,
    views: Option<HashMap<(Place, Step), Place>>,
    lists: Vec<u32>,
    /// What each id may stand for. A function or private variable stands for what is stored in it.
    pub of_id: ScratchMap<Set>,
}

pooled!(Node, Place, Set);

impl<'a> Places<'a> {
    /// Even place 0 is yet to be added.
    #[inline(always)]
    pub fn new(analysis: &'a Analysis<'a>, budget: &'a Budget) -> Self {
        let (nodes, of_id) = (Scratch::default(), ScratchMap::new(analysis.module.id_room().next_power_of_two()));
        Places { analysis, budget, nodes, members: Scratch::default(), views: None, lists: Vec::new(), of_id }
    }

    /// A new place of type `ty`; a root if `parent` is none.
    #[inline]
    pub fn add(&mut self, parent: Place, step: Step, ty: Id) -> Place {
        let (place, ty) = (Place(self.nodes.len() as u32), self.analysis.ty(ty).without_arrays());
        let (root, depth) = if parent.0 == 0 { (place, 0) } else { (self[parent].root, self[parent].depth + 1) };
        self.budget.spend(Budget::RECORD);
        self.nodes.push(Node {
            step,
            parent,
            root,
            ty,
            depth,
            members: 0,
            fact: 0,
            mark: Mark::default(),
            listed_by: 0,
        });
        place
    }

    /// Whether it depends on the arguments of a call.
    #[inline]
    pub fn is_parameter(&self, place: Place) -> bool {
        self[self[place].root].step != Step::Variable
    }

    /// The members of a place that have been reached; place 0 for the others.
    pub fn members(&self, place: Place) -> &[Place] {
        match self[place].members as usize {
            0 => &[],
            start => &self.members[start..start + self.analysis.ty(self[place].ty).lanes as usize],
        }
    }

    #[inline]
    pub fn member(&mut self, place: Place, index: u32) -> Option<Place> {
        let ty = self.analysis.ty(self[place].ty);
        if ty.op != Op::TypeStruct || index >= ty.lanes || usize::from(self[place].depth) > MAX_NESTING {
            return None;
        }
        if self[place].members == 0 {
            self.budget.spend(ty.lanes as usize).then_some(())?;
            let start = self.members.len().max(1);
            self.members.resize(start + ty.lanes as usize, Place(0));
            self[place].members = start as u32;
        }
        let slot = (self[place].members + index) as usize;
        if self.members[slot].0 == 0 {
            let member_type = self.analysis.module.def(ty.id).id(2 + index as usize);
            self.members[slot] = self.add(place, Step::Member(index), member_type);
        }
        Some(self.members[slot])
    }

    /// `place` seen as type `ty`, unless it has another.
    #[inline]
    pub fn view(&mut self, place: Place, ty: Id) -> Option<Place> {
        match self[place].ty {
            own if own == self.analysis.ty(ty).without_arrays() => Some(place),
            Id::NONE => Some(self.child(place, Step::View(ty), ty)),
            _ => None,
        }
    }

    pub fn buffer(&mut self, descriptor: Place, pointer: Id) -> Place {
        self.child(descriptor, Step::Buffer(pointer), self.analysis.ty(pointer).pointee())
    }

    fn child(&mut self, parent: Place, step: Step, ty: Id) -> Place {
        match self.views.as_ref().and_then(|views| views.get(&(parent, step))) {
            Some(&known) => known,
            None if usize::from(self[parent].depth) > MAX_NESTING => parent,
            None => {
                let place = self.add(parent, step, ty);
                self.views.get_or_insert_default().insert((parent, step), place);
                place
            }
        }
    }

    /// The block that holds `place`. Memory that is read as another type may reach into its neighbours.
    pub fn enclosing_block(&self, mut place: Place) -> Place {
        while let Step::Member(_) = self[place].step {
            place = self[place].parent;
        }
        place
    }

    /// `place`, with `argument` for its parameter.
    pub fn rebase(&mut self, place: Place, argument: Place) -> Place {
        let path: Vec<Place> = self.ancestors(place).collect();
        self.budget.spend(path.len());
        let rebased = path.into_iter().rev().skip(1).try_fold(argument, |at, part| {
            let parent_type = self[self[part].parent].ty;
            let next = match self[part].step {
                Step::Member(index) => self.view(at, parent_type).and_then(|at| self.member(at, index)),
                Step::View(ty) => self.view(at, ty),
                Step::Buffer(pointer) => Some(self.buffer(at, pointer)),
                Step::Variable | Step::Parameter(_) => None,
            };
            next.ok_or(at)
        });
        rebased.unwrap_or_else(|last| self.enclosing_block(last))
    }

    /// `place` and then each that holds it.
    pub fn ancestors(&self, place: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(Some(place), |&place| Some(self[place].parent).filter(|parent| parent.0 != 0))
    }

    /// The places of a set; none once the budget is spent. A single place, the usual case, allocates nothing.
    #[inline]
    pub fn each(&self, set: Set) -> impl Iterator<Item = Place> + use<> {
        let many = if set.0 < Set::MANY { Vec::new() } else { self.list(set) };
        set.single().into_iter().chain(many.into_iter().map(Place))
    }

    #[cold]
    fn list(&self, set: Set) -> Vec<u32> {
        let list = &self.lists[(set.0 - Set::MANY) as usize..];
        if self.budget.spend(list[0] as usize) { list[1..=list[0] as usize].to_vec() } else { Vec::new() }
    }

    /// Lets `id` stand for `set` too, and says whether that is news.
    #[inline]
    pub fn extend(&mut self, id: Id, set: Set) -> bool {
        let old = self.of_id.get(id);
        let new = if old.is_empty() || old == set { set } else { self.union(old, self.each(set)) };
        self.of_id.set(id, new);
        new != old
    }

    /// `set` itself, if it holds all of `more`.
    #[cold]
    pub fn union(&mut self, set: Set, more: impl IntoIterator<Item = Place>) -> Set {
        let mut all: Vec<u32> = self.each(set).map(|place| place.0).collect();
        let known = all.len();
        all.extend(more.into_iter().map(|place| place.0));
        all.sort();
        all.dedup();
        match all[..] {
            _ if all.len() == known || !self.budget.spend(all.len()) => set,
            [only] => Set(only),
            _ => {
                let start = self.lists.len() as u32;
                self.lists.push(all.len() as u32);
                self.lists.extend(all);
                Set(Set::MANY | start)
            }
        }
    }

    /// The set of what `change` makes of each place.
    #[inline(always)]
    pub fn map(&mut self, set: Set, mut change: impl FnMut(&mut Self, Place) -> Place) -> Set {
        match set.single() {
            Some(place) => Set::of(change(self, place)),
            None => self.map_each(set, change),
        }
    }

    #[cold]
    fn map_each(&mut self, set: Set, mut change: impl FnMut(&mut Self, Place) -> Place) -> Set {
        let changed: Vec<Place> = self.each(set).map(|place| change(self, place)).collect();
        self.union(Set::default(), changed)
    }
}

impl Index<Place> for Places<'_> {
    type Output = Node;

    #[inline]
    fn index(&self, place: Place) -> &Node {
        &self.nodes[place.0 as usize]
    }
}

impl IndexMut<Place> for Places<'_> {
    #[inline]
    fn index_mut(&mut self, place: Place) -> &mut Node {
        &mut self.nodes[place.0 as usize]
    }
}
