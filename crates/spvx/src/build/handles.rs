//! The ids that a builder hands out, and what it knows of each.

use super::Operand;
use crate::spirv::{Id, Op};
use std::fmt;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(super) Id);

        impl $name {
            /// Its id in the finished module.
            pub fn id(self) -> Id {
                self.0
            }

            /// The handle for an id from [`Builder::emit`](super::Builder::emit). Its kind is checked at each use.
            pub fn from_id(id: Id) -> Self {
                $name(id)
            }
        }

        impl From<$name> for Id {
            #[inline]
            fn from(handle: $name) -> Id {
                handle.0
            }
        }

        impl From<$name> for Operand<'_> {
            #[inline]
            fn from(handle: $name) -> Self {
                Operand::Id(handle.0)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

handles! {
    /// A type. Two are the same type if their handles are equal.
    Type,
    /// A constant, a variable, a parameter or the result of an instruction.
    Value,
    /// A block.
    Label,
    /// A function.
    Function,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Missing,
    Type,
    Label,
    Function,
    Constant,
    SpecConstant,
    /// A global variable, or another global value that is no constant.
    Global,
    Local,
    /// A value that is yet to be computed.
    Forward,
    /// A string, an import or another id without a type.
    Other,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Kind::Type => "a type",
            Kind::Label => "a label",
            Kind::Function => "a function",
            Kind::Forward => "an unresolved forward value",
            _ => "a value",
        }
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        matches!(self, Kind::Constant | Kind::SpecConstant)
    }
}

#[derive(Clone, Copy)]
pub struct Def {
    /// The type of a value.
    pub ty: Type,
    /// The function that may use the id without further checks, or [`ANYWHERE`], or [`NOWHERE`].
    pub cleared_for: Id,
    /// The index of a type, block, function or forward value; the function of a local; the offset of a global.
    pub place: u32,
    pub op: Op,
    pub kind: Kind,
    /// Whether the id is or leads to a global variable, so that its uses decide the interfaces.
    pub is_tracked: bool,
}

pub const ANYWHERE: Id = Id::NONE;
pub const NOWHERE: Id = Id(u32::MAX);

impl Def {
    pub const MISSING: Def = Def::new(Kind::Missing, Op::Nop, 0);

    #[inline]
    pub const fn new(kind: Kind, op: Op, place: usize) -> Def {
        Def { ty: Type(Id::NONE), cleared_for: NOWHERE, place: place as u32, op, kind, is_tracked: false }
    }
}
