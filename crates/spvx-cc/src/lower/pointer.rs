//! Pointers under logical addressing: a root and an offset into it.
//!
//! The roots that a pointer may have are known when compiling. If there are several, a tag tells which at run time.

use super::Lowerer;
use super::facts::{Aim, Holder, RootId, RootKey};
use super::number::Num;
use super::offset::{Offset, gcd};
use super::root::Role;
use crate::diagnostic::Result;
use crate::types::Number;
use spvx::build::Comparison;

#[derive(Clone)]
pub struct Pointer<'e> {
    /// Sorted. There is none in a variable that nothing was stored in.
    pub roots: Vec<RootId>,
    /// Present if there are several roots.
    pub tag: Option<Num<'e>>,
    pub offset: Offset<'e>,
}

impl Pointer<'_> {
    pub fn to(root: RootId) -> Self {
        Pointer { roots: vec![root], tag: None, offset: Offset::default() }
    }

    pub fn aim(&self) -> Aim {
        Aim::new(self.roots.clone(), self.offset.modulus(), self.offset.constant)
    }

    pub fn objects(&self) -> impl Iterator<Item = RootId> {
        self.roots.iter().copied().filter(|&root| root != RootId::NULL)
    }
}

impl<'e> Lowerer<'e> {
    pub(super) fn tag(&self, pointer: &Pointer<'e>) -> Num<'e> {
        pointer.tag.unwrap_or_else(|| self.e.uint(pointer.roots.first().map_or(0, |root| root.0)))
    }

    /// The two numbers that stand for `pointer` among all that have `aim`.
    pub(super) fn encode(&self, pointer: &Pointer<'e>, aim: &Aim) -> Num<'e> {
        let is_fixed = aim.modulus == 0 || pointer.objects().next().is_none();
        let steps = pointer.offset.clone().plus(aim.residue.wrapping_neg());
        self.e.vector(&[self.tag(pointer), if is_fixed { self.e.uint(0) } else { steps.in_units(self.e, aim.modulus) }])
    }

    pub(super) fn decode(&self, encoded: Num<'e>, aim: Aim) -> Pointer<'e> {
        let mut offset = Offset::default().plus(aim.residue);
        if aim.modulus != 0 {
            offset = offset.plus_index(encoded.lane(1), aim.modulus, None);
        }
        Pointer { tag: (aim.roots.len() > 1).then(|| encoded.lane(0)), roots: aim.roots, offset }
    }

    pub(super) fn encode_for(&mut self, holder: Holder, pointer: &Pointer<'e>) -> Num<'e> {
        let aim = self.aim_of(holder, &pointer.aim());
        self.encode(pointer, &aim)
    }

    pub(super) fn aim_of(&mut self, holder: Holder, stored: &Aim) -> Aim {
        self.frame.depends_on_entry |= matches!(holder, Holder::Root(.., None));
        self.facts.aim(self.entry.function, holder, stored)
    }

    /// An aim for an argument that all elements of its array share, so that they share a function too.
    pub(super) fn aim_as_argument(&self, pointer: &Pointer<'e>) -> Aim {
        let aim = pointer.aim();
        let stride = pointer.objects().next().and_then(|root| self.stride_of(root)).unwrap_or(0);
        Aim::new(aim.roots, gcd(aim.modulus, stride.into()), aim.residue)
    }

    pub(super) fn is_not_null(&self, pointer: &Pointer<'e>) -> Num<'e> {
        match pointer.tag {
            Some(tag) => tag.differs(0),
            None => self.e.constant(Number::BOOL, pointer.objects().count() as u64),
        }
    }

    /// `left - right` as an `int`, in elements of `size`.
    pub(super) fn distance(&self, left: &Pointer<'e>, right: &Pointer<'e>, size: u32) -> Num<'e> {
        let parts = [&left.offset, &right.offset].map(|offset| gcd(offset.modulus(), offset.constant));
        let unit = parts.into_iter().fold(size.max(1).into(), gcd);
        let units = (left.offset.in_units(self.e, unit) - right.offset.in_units(self.e, unit)).to(Number::INT);
        if unit >= size.into() { units } else { units / i128::from(i64::from(size) / unit) }
    }

    pub(super) fn compare_pointers(
        &mut self,
        comparison: Comparison,
        left: &Pointer<'e>,
        right: &Pointer<'e>,
    ) -> Result<Num<'e>> {
        // The distance is a whole number of these.
        let unit = left.offset.alignment().min(right.offset.alignment()).min(4);
        if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            return Ok(self.distance(left, right, unit).compare(comparison, 0));
        }
        for (a, b) in left.objects().flat_map(|a| right.objects().map(move |b| (a, b))) {
            if a != b && self.may_be_bound_twice(a)? && self.may_be_bound_twice(b)? {
                let (a, b) = (self.root(a)?.name, self.root(b)?.name);
                refuse!(
                    self.at,
                    "whether `{a}` and `{b}` are one buffer is unknown; make them `restrict`, or use --device-addresses"
                );
            }
        }
        let (tag, same_place) = (self.tag(left), self.distance(left, right, unit).equals(0));
        let is_equal = tag.equals(self.tag(right)) & (same_place | tag.equals(0));
        Ok(if comparison == Comparison::Equal { is_equal } else { !is_equal })
    }

    fn may_be_bound_twice(&mut self, root: RootId) -> Result<bool> {
        let is_restrict = matches!(self.facts.key(root), RootKey::Interface(id) if self.program[*id].is_restrict);
        Ok(!is_restrict && self.root(root)?.role == Role::Buffer)
    }
}
