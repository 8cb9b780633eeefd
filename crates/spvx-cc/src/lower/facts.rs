//! What one pass over the program learns for the next.
//!
//! Lowering starts from hopeful assumptions: that each variable can keep its C type, and that each pointer variable
//! points nowhere. Where code proves one wrong after other code has relied on it, the fact is widened and the module is
//! built again. Facts only ever widen, so this ends; most kernels take one pass or two.

use super::offset::gcd;
use crate::tree::{FunctionId, VariableId};
use crate::types::Type;
use std::collections::HashMap;

/// A root: an object that is no part of another. Each is one variable of the module. The number is the tag by which
/// pointers name it at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RootId(pub u32);

impl RootId {
    pub const NULL: RootId = RootId(0);
}

/// Names a root in the same way in every pass.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum RootKey {
    Variable(VariableId),
    /// What a parameter of an entry point points to, or takes its value from.
    Interface(VariableId),
    /// Where a caller leaves the structure that it passes.
    Argument(VariableId),
    /// The plain arguments of an entry point.
    PushConstants(FunctionId),
    /// Where a function leaves the structure that it returns.
    Result(FunctionId),
    /// The value of the expression at this address.
    Temporary(usize, Type),
}

/// Where a pointer may point: into one of `roots`, at `residue` plus a multiple of `modulus`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Aim {
    /// Sorted.
    pub roots: Vec<RootId>,
    pub modulus: i64,
    pub residue: i64,
}

impl Aim {
    pub fn new(roots: Vec<RootId>, modulus: i64, offset: i64) -> Aim {
        Aim { roots, modulus, residue: if modulus == 0 { offset } else { offset.rem_euclid(modulus) } }
    }

    pub fn has_object(&self) -> bool {
        self.roots.iter().any(|&root| root != RootId::NULL)
    }

    pub fn join(&self, other: &Aim) -> Aim {
        let mut roots = [&self.roots[..], &other.roots[..]].concat();
        roots.sort_unstable();
        roots.dedup();
        match (self.has_object(), other.has_object()) {
            (true, true) => {
                let modulus = gcd(gcd(self.modulus, other.modulus), self.residue.wrapping_sub(other.residue));
                Aim::new(roots, modulus, self.residue)
            }
            (true, false) => Aim { roots, ..*self },
            (false, _) => Aim { roots, ..*other },
        }
    }
}

/// A function, with the aims of its pointer arguments. Each is lowered to a function of its own.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub function: FunctionId,
    pub aims: Vec<Aim>,
}

/// What holds pointers, within one entry point.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Holder {
    /// The parts of a root that have this type. A root of the `Function` storage class is that of one signature.
    Root(RootId, Type, Option<Signature>),
    Result(Signature),
}

/// How a root is accessed.
#[derive(Clone, Copy)]
struct Use {
    /// Whether its C type does not fit all accesses, so that it must be an array of integers.
    is_flat: bool,
    /// The most bytes that one of those integers may have.
    narrowest: u32,
    /// The sizes of atomic accesses, as a mask.
    atomics: u32,
}

impl Use {
    fn unit(self) -> Option<u32> {
        self.is_flat.then_some(if self.atomics == 0 { self.narrowest } else { 1 << self.atomics.trailing_zeros() })
    }
}

#[derive(Default)]
pub struct Facts {
    ids: HashMap<RootKey, RootId>,
    roots: Vec<(RootKey, Use)>,
    /// Each aim, and whether this pass has relied on it.
    aims: HashMap<(FunctionId, Holder), (Aim, bool)>,
    is_stale: bool,
}

impl Facts {
    /// Tells whether the pass that has ended relied on something untrue, and starts the next.
    pub fn next_pass(&mut self) -> bool {
        self.aims.values_mut().for_each(|(_, is_relied_on)| *is_relied_on = false);
        std::mem::take(&mut self.is_stale)
    }

    pub fn root(&mut self, key: RootKey) -> RootId {
        *self.ids.entry(key).or_insert_with_key(|key| {
            self.roots.push((key.clone(), Use { is_flat: false, narrowest: 4, atomics: 0 }));
            RootId(self.roots.len() as u32)
        })
    }

    pub fn key(&self, root: RootId) -> &RootKey {
        &self.roots[root.0 as usize - 1].0
    }

    /// The size of the integers that a root consists of, unless it keeps its C type.
    pub fn unit(&self, root: RootId) -> Option<u32> {
        self.roots[root.0 as usize - 1].1.unit()
    }

    pub fn has_atomics(&self, root: RootId) -> bool {
        self.roots[root.0 as usize - 1].1.atomics != 0
    }

    fn change(&mut self, root: RootId, change: impl FnOnce(&mut Use)) {
        let fact = &mut self.roots[root.0 as usize - 1].1;
        let before = fact.unit();
        change(fact);
        self.is_stale |= fact.unit() != before;
    }

    pub fn flatten(&mut self, root: RootId) {
        self.change(root, |fact| fact.is_flat = true);
    }

    pub fn note_narrow_access(&mut self, root: RootId, bytes: u32) {
        self.change(root, |fact| fact.narrowest = fact.narrowest.min(bytes));
    }

    pub fn note_atomic(&mut self, root: RootId, bytes: u32) {
        self.change(root, |fact| fact.atomics |= bytes);
    }

    /// The aim of what `holder` holds, once it takes in `stored`.
    pub fn aim(&mut self, entry: FunctionId, holder: Holder, stored: &Aim) -> Aim {
        let (aim, is_relied_on) = self.aims.entry((entry, holder)).or_default();
        let joined = stored.join(aim);
        self.is_stale |= *is_relied_on && joined != *aim;
        (*aim, *is_relied_on) = (joined.clone(), true);
        joined
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_join_covers_both_offsets() {
        let (a, b) = (vec![RootId(1)], vec![RootId(2)]);
        let joined = Aim::new(a.clone(), 0, 4).join(&Aim::new(b, 24, -20));
        assert_eq!((&joined.roots[..], joined.modulus, joined.residue), (&[RootId(1), RootId(2)][..], 24, 4));
        let nullable = Aim::new(vec![RootId::NULL], 0, 0).join(&Aim::new(a, 0, 12));
        assert_eq!((nullable.modulus, nullable.residue), (0, 12));
    }
}
