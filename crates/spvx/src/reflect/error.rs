//! Why a module cannot be reflected, and the budget that keeps reflection quick.

use crate::analysis::evaluate::SpecializationError;
use crate::limits::{BASE_STEPS, MAX_DECORATIONS, MAX_NESTING, STEPS_PER_WORD};
use crate::spirv::Id;
use std::fmt;

/// A module cannot be reflected.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A value of the caller's does not fit its constant.
    Specialization(SpecializationError),
    /// This type nests deeper than [`MAX_NESTING`], or holds itself.
    TooDeep(Id),
    /// The range of this push-constant variable cannot be evaluated, or does not fit in 32 bits.
    PushRange(Id),
    /// Decoration groups apply more than [`MAX_DECORATIONS`].
    TooManyDecorations,
    /// The description would take more steps than [`BASE_STEPS`] allows.
    TooComplex,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Specialization(error) => error.fmt(f),
            Error::TooDeep(id) => write!(f, "the type {id} holds itself, or nests more than {MAX_NESTING} deep"),
            Error::PushRange(id) => {
                write!(f, "the push-constant block {id} has a size that cannot be evaluated, or of 4 GiB or more")
            }
            Error::TooManyDecorations => write!(f, "decoration groups apply more than {MAX_DECORATIONS} decorations"),
            Error::TooComplex => write!(
                f,
                "the module's entry points, calls and blocks multiply to more than the limit of {BASE_STEPS} steps \
                 and {STEPS_PER_WORD} for each word"
            ),
        }
    }
}

impl std::error::Error for Error {}

/// The steps that are left. Work that can outgrow the module spends them, and stops when they run out.
pub(super) struct Budget(std::cell::Cell<usize>);

impl Budget {
    /// The price of anything that stays in memory.
    pub const RECORD: usize = 32;

    pub fn new(words: usize) -> Budget {
        Budget(words.saturating_mul(STEPS_PER_WORD).saturating_add(BASE_STEPS).into())
    }

    /// Whether any steps are left after these.
    #[inline]
    pub fn spend(&self, steps: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(steps));
        self.0.get() != 0
    }

    #[inline]
    pub fn charge(&self, steps: usize) -> Result<(), Error> {
        if self.spend(steps) { Ok(()) } else { Err(Error::TooComplex) }
    }
}
