//! Diagnostics, which say why a call failed.

use super::spv_result_t;
use crate::boundary::string;
use crate::heap;
use spvx::drop_in::{Code, Diagnostic};
use std::ffi::{CStr, c_char};
use std::io::Write;

/// A place in the input.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct spv_position_t {
    /// In a text, counting from 0.
    pub line: usize,
    /// In a text, counting from 0.
    pub column: usize,
    /// In a text, the byte. In a binary, the instruction counting from 1, or 0 for none.
    pub index: usize,
}

/// Why a call failed. A function that takes a `spv_diagnostic *` stores null there, or a diagnostic that the caller
/// must destroy. That pointer may itself be null.
#[repr(C)]
pub struct spv_diagnostic_t {
    pub position: spv_position_t,
    pub error: *mut c_char,
    pub isTextSource: bool,
}

pub type spv_position = *mut spv_position_t;
pub type spv_diagnostic = *mut spv_diagnostic_t;

impl spv_diagnostic_t {
    fn new(position: spv_position_t, message: &[u8], is_text: bool) -> spv_diagnostic {
        let error = heap::give_away([message, b"\0"].concat()).cast();
        Box::into_raw(Box::new(spv_diagnostic_t { position, error, isTextSource: is_text }))
    }

    pub fn of(failure: &Diagnostic) -> spv_diagnostic {
        let (line, column) = failure.line_and_column.unwrap_or_default();
        let position = spv_position_t { line, column, index: failure.index };
        Self::new(position, failure.message.as_bytes(), failure.line_and_column.is_some())
    }
}

/// A diagnostic with copies of the position and the message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvDiagnosticCreate(
    position: Option<&spv_position_t>,
    message: *const c_char,
) -> spv_diagnostic {
    // SAFETY: what is not null is a string.
    let message = if message.is_null() { c"" } else { unsafe { CStr::from_ptr(message) } };
    spv_diagnostic_t::new(position.copied().unwrap_or_default(), message.to_bytes(), false)
}

/// Frees a diagnostic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvDiagnosticDestroy(diagnostic: spv_diagnostic) {
    if !diagnostic.is_null() {
        // SAFETY: both are blocks of the heap, which the caller gives up.
        unsafe {
            heap::free((*diagnostic).error);
            heap::free(diagnostic);
        }
    }
}

/// Prints a diagnostic to standard error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvDiagnosticPrint(diagnostic: Option<&spv_diagnostic_t>) -> spv_result_t {
    let Some(diagnostic) = diagnostic else { return spv_result_t::SPV_ERROR_INVALID_DIAGNOSTIC };
    let spv_position_t { line, column, index } = diagnostic.position;
    // SAFETY: a diagnostic's message is a string.
    let message = unsafe { string(diagnostic.error) }.unwrap_or_default();
    let line_and_column = diagnostic.isTextSource.then_some((line, column));
    let text =
        format!("error: {}\n", Diagnostic { line_and_column, index, ..Diagnostic::new(Code::Internal, message) });
    // There is nowhere left to report that standard error is closed.
    _ = std::io::stderr().write_all(text.as_bytes());
    spv_result_t::SPV_SUCCESS
}
