//! What is done with a resource and its members.

use crate::binary::{Instruction, Module};
use crate::grammar::{ExtSet, Import};
use crate::spirv::{GlslStd450, Op};
use std::fmt;

/// Any of read, write and atomic. A resource can be used with none of them, as when only its size is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Access(pub u8);

#[allow(missing_docs)]
impl Access {
    pub const NONE: Access = Access(0);
    pub const READ: Access = Access(1);
    pub const WRITE: Access = Access(2);
    /// Any atomic operation. It does not set the other two.
    pub const ATOMIC: Access = Access(4);
    pub const ALL: Access = Access(7);
}

impl Access {
    /// What code that cannot be followed may do.
    pub(super) const UNKNOWN: Access = Access(Access::READ.0 | Access::WRITE.0);

    /// Whether the two share anything.
    pub fn intersects(self, other: Access) -> bool {
        self.0 & other.0 != 0
    }

    /// Those of `read`, `write` and `atomic` that it holds.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        ["read", "write", "atomic"]
            .into_iter()
            .zip(0..)
            .filter(move |(_, bit)| self.0 >> bit & 1 != 0)
            .map(|(name, _)| name)
    }

    /// What an instruction that yields no pointer or handle does to those that it takes.
    ///
    /// Khronos names instructions by what they do, so the grammar answers for those that are newer than this code.
    pub(super) fn of(module: &Module, instruction: Instruction) -> Access {
        let op = instruction.op();
        if (Op::ImageSampleImplicitLod..=Op::ImageRead).contains(&op) {
            return Access::READ;
        }
        if op.is_ext_inst() {
            let is_glsl = module.import(instruction.id(3)) == Some(Import::Known(ExtSet::GlslStd450));
            let has_output = matches!(GlslStd450(instruction.word(4)), GlslStd450::Modf | GlslStd450::Frexp);
            return if is_glsl && has_output { Access::WRITE } else { Access::UNKNOWN };
        }
        let Some(name) = module.grammar().instruction(op).map(|info| &info.name()[2..]) else { return Access::UNKNOWN };
        let starts = |words: &[&str]| words.iter().any(|word| name.starts_with(word));
        let holds = |words: &[&str]| words.iter().any(|word| name.contains(word));
        if starts(&["Atomic"]) {
            Access::ATOMIC
        } else if starts(&["ImageQuery", "TensorQuery", "Ptr", "Lifetime", "SizeOf"]) {
            Access::NONE
        } else if holds(&["Write", "Store", "Scatter"]) {
            Access::WRITE
        } else if holds(&["Accumulate"]) {
            Access::ATOMIC
        } else if holds(&["Prefetch"]) {
            Access::NONE
        } else {
            Access::READ
        }
    }
}

impl std::ops::BitOr for Access {
    type Output = Access;

    #[inline]
    fn bitor(self, other: Access) -> Access {
        Access(self.0 | other.0)
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&if *self == Access::NONE { "no access".into() } else { self.names().collect::<Vec<_>>().join(", ") })
    }
}

/// What an entry point does with one resource.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// All that is done with any part of it.
    pub access: Access,
    /// For each [`MemberUse`], its access, the length of its path, and the path.
    pub(super) members: Vec<u32>,
}

/// A part of a block that is used as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberUse<'a> {
    /// The index of a member at each level of structures; arrays are passed over. Empty for the block itself.
    pub path: &'a [u32],
    /// What is done with it.
    pub access: Access,
}

impl Usage {
    /// The used parts of a block, in the order of declaration.
    pub fn members(&self) -> impl Iterator<Item = MemberUse<'_>> {
        let mut rest = &self.members[..];
        std::iter::from_fn(move || {
            let (&[access, len], tail) = rest.split_first_chunk()?;
            let path;
            (path, rest) = tail.split_at(len as usize);
            Some(MemberUse { path, access: Access(access as u8) })
        })
    }

    /// What is done with the member at `path`, a part of it, or what holds it; none if it is unused.
    pub fn member(&self, path: &[u32]) -> Option<Access> {
        let overlapping = self.members().filter(|used| used.path.starts_with(path) || path.starts_with(used.path));
        overlapping.map(|used| used.access).reduce(|all, access| all | access)
    }
}
