//! The errors of assembly text.

use crate::diagnostic::Excerpt;
use std::fmt;
use std::ops::Range;

/// One fault in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// What is wrong.
    pub message: String,
    /// The line, with the fault marked.
    pub excerpt: Excerpt,
    /// Where the fault starts, in bytes of the [decoded](crate::text::decode_text) text.
    pub offset: usize,
    /// The known name that is nearest to a misspelt one.
    pub suggestion: Option<String>,
}

impl SyntaxError {
    #[cold]
    pub(crate) fn new(text: &[u8], place: Range<usize>, message: impl Into<String>) -> SyntaxError {
        SyntaxError {
            message: message.into(),
            offset: place.start,
            excerpt: Excerpt::new(text, place),
            suggestion: None,
        }
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.excerpt.line, self.excerpt.column, self.message)?;
        self.suggestion.as_ref().map_or(Ok(()), |name| write!(f, "; did you mean `{name}`?"))
    }
}

/// All faults in a text: at least one, and at most [`MAX_ASSEMBLY_ERRORS`](crate::limits::MAX_ASSEMBLY_ERRORS).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssembleError {
    /// The faults, in the order of the text.
    pub errors: Vec<SyntaxError>,
}

impl From<SyntaxError> for AssembleError {
    fn from(error: SyntaxError) -> Self {
        AssembleError { errors: vec![error] }
    }
}

impl fmt::Display for AssembleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.errors.iter().map(SyntaxError::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for AssembleError {}
