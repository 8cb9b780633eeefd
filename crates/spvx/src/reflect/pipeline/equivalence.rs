//! Compares types of two modules.

use crate::reflect::{Member, Reflection, TypeIndex, TypeKind};
use hashbrown::HashMap;

/// Remembers its answers, since types share their parts.
pub struct Comparison<'a> {
    modules: [&'a Reflection; 2],
    /// Whether offsets, strides and majorness count.
    has_layout: bool,
    known: HashMap<[TypeIndex; 2], bool>,
}

impl<'a> Comparison<'a> {
    pub fn new(modules: [&'a Reflection; 2], has_layout: bool) -> Self {
        Comparison { modules, has_layout, known: HashMap::new() }
    }

    /// Names do not count, nor what a pointer points to.
    pub fn types(&mut self, a: TypeIndex, b: TypeIndex) -> bool {
        if let Some(&known) = self.known.get(&[a, b]) {
            return known;
        }
        let are_alike = match (&self.modules[0][a].kind, &self.modules[1][b].kind) {
            (
                &TypeKind::Array { element: a, length: m, stride: s },
                &TypeKind::Array { element: b, length: n, stride: t },
            ) => {
                // In a buffer, one side may declare more elements than the other.
                (if self.has_layout { s == t } else { m.get() == n.get() }) && self.types(a, b)
            }
            (TypeKind::Struct { members: a, .. }, TypeKind::Struct { members: b, .. }) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.members(a, b))
            }
            (TypeKind::Pointer { .. }, TypeKind::Pointer { .. }) => true,
            (a, b) => a == b,
        };
        self.known.insert([a, b], are_alike);
        are_alike
    }

    fn members(&mut self, a: &Member, b: &Member) -> bool {
        (!self.has_layout || (a.offset, a.matrix) == (b.offset, b.matrix)) && self.types(a.ty, b.ty)
    }

    /// The first members of two blocks that share bytes and are not alike.
    pub fn clash(&mut self, blocks: [TypeIndex; 2]) -> Option<[&'a Member; 2]> {
        let end = |member: &Member| match member.size {
            Some(0) | None => u64::MAX,
            Some(size) => member.offset.unwrap_or(0).saturating_add(size),
        };
        let [mut left, mut right] = [0, 1].map(|side| {
            let mut members: Vec<&Member> = self.modules[side].members(blocks[side]).iter().collect();
            members.sort_by_key(|member| member.offset);
            members.into_iter().peekable()
        });
        loop {
            let (a, b) = (*left.peek()?, *right.peek()?);
            if a.offset.max(b.offset).unwrap_or(0) < end(a).min(end(b)) && !self.members(a, b) {
                return Some([a, b]);
            }
            if end(a) <= end(b) {
                left.next()
            } else {
                right.next()
            };
        }
    }
}
