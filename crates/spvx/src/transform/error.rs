//! Why an edit is refused.

use super::Slot;
use crate::analysis::evaluate::{SpecId, SpecializationError};
use crate::binary::{HEADER_WORDS, Instruction, Module, OperandError};
use crate::diagnostic::printable;
use crate::edit::EditError;
use crate::limits::MAX_DECORATIONS;
use crate::spirv::ExecutionModel;
use std::fmt;

/// An edit that cannot be made.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum TransformError {
    /// The grammar cannot tell which words of an instruction are ids. `instruction` counts from 1.
    Unreadable { instruction: usize, cause: OperandError },
    /// No entry point has this name, or none of that name has the wanted execution model.
    NoEntryPoint { name: String, present: Vec<(ExecutionModel, String)> },
    /// Entry points of several execution models have this name.
    AmbiguousEntryPoint { name: String, models: Vec<ExecutionModel> },
    /// Two entry points of one execution model would have this name.
    EntryPointClash { name: String, model: ExecutionModel },
    /// No specialization constant has this number.
    NoSpecConstant { id: SpecId, present: Vec<SpecId> },
    /// A value does not suit its specialization constant.
    Specialization(SpecializationError),
    /// The values would make a valid module invalid.
    InvalidSpecialization { finding: String },
    /// No descriptor is in this slot.
    NoDescriptor { slot: Slot, present: Vec<Slot> },
    /// One entry point or descriptor is given two different changes.
    ChangedTwice { what: String },
    /// Two descriptors that were apart would share a slot.
    BindingClash { slot: Slot, first: String, second: String },
    /// The decoration groups spread to more than [`MAX_DECORATIONS`].
    TooManyDecorations,
    /// The result does not fit the format.
    Edit(EditError),
}

impl TransformError {
    #[cold]
    pub(super) fn unreadable(module: &Module, at: Instruction, cause: OperandError) -> Self {
        TransformError::Unreadable { instruction: module.instructions_in(HEADER_WORDS..at.end()).count(), cause }
    }
}

impl From<EditError> for TransformError {
    fn from(error: EditError) -> Self {
        TransformError::Edit(error)
    }
}

/// The first few of `items`, or "none".
pub(super) fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 16;
    let mut items: Vec<_> = items.into_iter().take(SHOWN + 1).map(|item| item.to_string()).collect();
    items.iter_mut().skip(SHOWN).for_each(|item| *item = "...".to_owned());
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}

impl fmt::Display for TransformError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable { instruction, cause } => {
                write!(f, "cannot tell where the ids of instruction {instruction} stand: {cause}")
            }
            Self::NoEntryPoint { name, present } => {
                let present = list(present.iter().map(|(model, name)| format!("`{}` ({model})", printable(name))));
                write!(f, "there is no such entry point as `{}`; the module has {present}", printable(name))
            }
            Self::AmbiguousEntryPoint { name, models } => {
                write!(f, "`{}` is an entry point of several stages: {}", printable(name), list(models))
            }
            Self::EntryPointClash { name, model } => {
                write!(f, "two {model} entry points would be named `{}`", printable(name))
            }
            Self::NoSpecConstant { id, present } => {
                write!(f, "there is no specialization constant {id}; the module has {}", list(present))
            }
            Self::Specialization(error) => error.fmt(f),
            Self::InvalidSpecialization { finding } => write!(f, "these values make the module invalid: {finding}"),
            Self::NoDescriptor { slot, present } => {
                write!(f, "no descriptor is at {slot}; the module uses {}", list(present))
            }
            Self::ChangedTwice { what } => write!(f, "{} is changed twice, in different ways", printable(what)),
            Self::BindingClash { slot, first, second } => write!(f, "{first} and {second} would both be at {slot}"),
            Self::TooManyDecorations => {
                write!(f, "the decoration groups apply more than {MAX_DECORATIONS} decorations")
            }
            Self::Edit(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for TransformError {}
