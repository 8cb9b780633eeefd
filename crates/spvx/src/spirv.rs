//! The numbers of the format: ids, versions, opcodes and enumerants.
//!
//! Opcodes and enumerants are open newtypes with constants named as in the specification, so a
//! value newer than the grammar survives.
//!
//! ```
//! use spvx::spirv::{Op, StorageClass};
//!
//! assert_eq!(Op::TypeVoid.to_string(), "OpTypeVoid");
//! assert_eq!(StorageClass::Uniform, StorageClass(2));
//! assert_eq!(StorageClass(70_000).name(), None);
//! ```

use crate::grammar::{Grammar, OperandKind};
use std::fmt;

/// The name of a result, unique in its module.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl Id {
    /// Zero, which no instruction may define. Look-ups on faulty modules answer with it.
    pub const NONE: Id = Id(0);
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

/// A version of SPIR-V, as the header's word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u32);

#[allow(missing_docs)]
impl Version {
    pub const V1_0: Version = Version::new(1, 0);
    pub const V1_1: Version = Version::new(1, 1);
    pub const V1_2: Version = Version::new(1, 2);
    pub const V1_3: Version = Version::new(1, 3);
    pub const V1_4: Version = Version::new(1, 4);
    pub const V1_5: Version = Version::new(1, 5);
    pub const V1_6: Version = Version::new(1, 6);
}

impl Version {
    /// The version `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Version {
        Version((major as u32) << 16 | (minor as u32) << 8)
    }

    /// The number before the dot.
    pub const fn major(self) -> u8 {
        (self.0 >> 16) as u8
    }

    /// The number after the dot.
    pub const fn minor(self) -> u8 {
        (self.0 >> 8) as u8
    }

    /// Whether the word names a released version, with its two reserved bytes zero.
    pub fn is_known(self) -> bool {
        self.0 & 0xFF00_00FF == 0 && (Version::V1_0..=Version::V1_6).contains(&self)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major(), self.minor())
    }
}

/// An opcode.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Op(pub u16);

impl Op {
    /// The name with its `Op` prefix, if the built-in grammar has one.
    pub fn name(self) -> Option<&'static str> {
        Grammar::builtin().instruction(self).map(|info| info.name())
    }

    /// Whether the instruction ends a block.
    pub fn is_terminator(self) -> bool {
        matches!(self, Op::Branch | Op::BranchConditional | Op::Switch | Op::Return | Op::ReturnValue)
            || self.is_abort()
    }

    /// Whether the instruction ends a block without branching or returning.
    pub fn is_abort(self) -> bool {
        matches!(
            self,
            Op::Kill
                | Op::Unreachable
                | Op::TerminateInvocation
                | Op::TerminateRayKHR
                | Op::IgnoreIntersectionKHR
                | Op::EmitMeshTasksEXT
                | Op::AbortKHR
        )
    }

    /// Whether the instruction calls into an extended instruction set.
    pub fn is_ext_inst(self) -> bool {
        matches!(self, Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
    }

    /// Whether the instruction declares a variable, typed or not.
    pub fn is_variable(self) -> bool {
        matches!(self, Op::Variable | Op::UntypedVariableKHR)
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "opcode {}", self.0),
        }
    }
}

macro_rules! debug_as_display {
    ($($name:ident),*) => {$(
        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}
debug_as_display!(Id, Version, Op);

/// What enumerations and masks share.
macro_rules! open_newtype {
    ($(#[$doc:meta])* $name:ident { $($constant:ident = $value:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        #[allow(missing_docs, non_upper_case_globals)]
        impl $name {
            $(pub const $constant: Self = Self($value);)*
        }

        impl From<$name> for u32 {
            fn from(value: $name) -> u32 {
                value.0
            }
        }

        impl From<u32> for $name {
            fn from(word: u32) -> Self {
                Self(word)
            }
        }

        debug_as_display!($name);
    };
}

macro_rules! named {
    ($name:ident, $lookup:expr) => {
        impl $name {
            /// The name, if the built-in grammar has one.
            pub fn name(self) -> Option<&'static str> {
                $lookup(Grammar::builtin(), self.0)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.name() {
                    Some(name) => f.pad(name),
                    None => self.0.fmt(f),
                }
            }
        }
    };
}

macro_rules! enumeration {
    ($(#[$doc:meta])* $name:ident $constants:tt) => {
        open_newtype!($(#[$doc])* $name $constants);
        named!($name, |grammar: &'static Grammar, value| Some(grammar.enumerant(OperandKind::$name, value)?.name()));
    };
}

macro_rules! extended_set {
    ($(#[$doc:meta])* $name:ident $constants:tt) => {
        open_newtype!($(#[$doc])* $name $constants);
        named!($name, |grammar: &'static Grammar, number| {
            Some(grammar.ext_instruction(crate::grammar::ExtSet::$name, number)?.name())
        });
    };
}

macro_rules! mask {
    ($(#[$doc:meta])* $name:ident $constants:tt) => {
        open_newtype!($(#[$doc])* $name $constants);

        impl $name {
            /// Whether any bit of `other` is set here.
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write_mask(f, OperandKind::$name, self.0)
            }
        }
    };
}

fn write_mask(f: &mut fmt::Formatter<'_>, kind: OperandKind, bits: u32) -> fmt::Result {
    for (index, bit) in crate::grammar::mask_parts(bits).enumerate() {
        f.write_str(if index == 0 { "" } else { "|" })?;
        match Grammar::builtin().enumerant(kind, bit) {
            Some(info) => f.write_str(info.name())?,
            None => write!(f, "{bit:#x}")?,
        }
    }
    Ok(())
}

include!("grammar/generated/names.rs");
