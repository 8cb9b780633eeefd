//! The core of `libspirv.h`: the same names, layouts and values.

mod context;
mod diagnostic;
mod enums;
mod forms;
mod operands;
mod options;
mod parse;
mod text;
mod validate;

pub use context::*;
pub use diagnostic::*;
pub use enums::*;
pub use options::*;
pub use text::*;
