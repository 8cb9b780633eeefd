//! The assembler and the disassembler, and the buffers that they return.

use super::spv_binary_to_text_options_t::{self, *};
use super::spv_text_to_binary_options_t::*;
use super::{spv_context_t, spv_diagnostic, spv_result_t, target_of};
use crate::boundary::{self, call, put, required, slice};
use crate::heap;
use spvx::drop_in::{self, Code, Diagnostic};
use spvx::text::{AssembleOptions, DisassembleOptions};
use std::ffi::c_char;

/// A module that the caller owns.
#[repr(C)]
pub struct spv_const_binary_t {
    pub code: *const u32,
    pub wordCount: usize,
}

/// A module for `spvBinaryDestroy` to free.
#[repr(C)]
pub struct spv_binary_t {
    pub code: *mut u32,
    pub wordCount: usize,
}

/// A text for `spvTextDestroy` to free.
#[repr(C)]
pub struct spv_text_t {
    pub str: *const c_char,
    /// Without the nul that follows it.
    pub length: usize,
}

pub type spv_const_binary = *mut spv_const_binary_t;
pub type spv_binary = *mut spv_binary_t;
pub type spv_text = *mut spv_text_t;

impl spv_binary_t {
    pub fn new(words: Vec<u32>) -> spv_binary {
        Box::into_raw(Box::new(spv_binary_t { wordCount: words.len(), code: heap::give_away(words) }))
    }
}

/// Assembles `length` bytes of text, or those before a nul, into a module of the newest version that the context's
/// environment takes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvTextToBinary(
    context: Option<&spv_context_t>,
    text: *const c_char,
    length: usize,
    binary: Option<&mut spv_binary>,
    diagnostic: Option<&mut spv_diagnostic>,
) -> spv_result_t {
    // SAFETY: the arguments are the caller's.
    unsafe { spvTextToBinaryWithOptions(context, text, length, 0, binary, diagnostic) }
}

/// As `spvTextToBinary`, with bits of `spv_text_to_binary_options_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvTextToBinaryWithOptions(
    context: Option<&spv_context_t>,
    text: *const c_char,
    length: usize,
    options: u32,
    binary: Option<&mut spv_binary>,
    diagnostic: Option<&mut spv_diagnostic>,
) -> spv_result_t {
    // SPIRV-Tools has no diagnostic for this one failure.
    if binary.is_none() && !text.is_null() {
        put(diagnostic, std::ptr::null_mut());
        return spv_result_t::SPV_ERROR_INVALID_POINTER;
    }
    call(diagnostic, || {
        let preserve_numeric_ids = options & SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS as u32 != 0;
        let options = AssembleOptions { target: Some(target_of(context)?), preserve_numeric_ids };
        if text.is_null() {
            let missing = Diagnostic::new(Code::InvalidText, "there is no text: the pointer to it is null");
            return Err(Diagnostic { line_and_column: Some((0, 0)), ..missing });
        }
        // SAFETY: the caller passes that many bytes.
        let words = drop_in::assemble(unsafe { slice(text.cast(), length, "text") }?, &options)?;
        put(binary, spv_binary_t::new(words));
        Ok(())
    })
}

/// Disassembles a module, with bits of `spv_binary_to_text_options_t`. With `SPV_BINARY_TO_TEXT_OPTION_PRINT` the
/// text goes to standard output, and `text` is not used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvBinaryToText(
    context: Option<&spv_context_t>,
    binary: *const u32,
    word_count: usize,
    options: u32,
    text: Option<&mut spv_text>,
    diagnostic: Option<&mut spv_diagnostic>,
) -> spv_result_t {
    call(diagnostic, || {
        target_of(context)?;
        let has = |option: spv_binary_to_text_options_t| options & option as u32 != 0;
        let options = DisassembleOptions {
            header: !has(SPV_BINARY_TO_TEXT_OPTION_NO_HEADER),
            indent: has(SPV_BINARY_TO_TEXT_OPTION_INDENT),
            friendly_names: has(SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES),
            nested_indent: has(SPV_BINARY_TO_TEXT_OPTION_NESTED_INDENT),
            reorder_blocks: has(SPV_BINARY_TO_TEXT_OPTION_REORDER_BLOCKS),
            offsets: has(SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET),
            comments: has(SPV_BINARY_TO_TEXT_OPTION_COMMENT),
            color: has(SPV_BINARY_TO_TEXT_OPTION_COLOR),
            unknown_opcodes: has(SPV_BINARY_TO_TEXT_OPTION_HANDLE_UNKNOWN_OPCODES),
            ..DisassembleOptions::default()
        };
        // SAFETY: the caller passes that many words.
        let (mut listing, outcome) = drop_in::disassemble(&unsafe { boundary::words(binary, word_count) }?, &options);
        if has(SPV_BINARY_TO_TEXT_OPTION_PRINT) {
            print(&listing);
            return outcome;
        }
        outcome?;
        let (text, length) = (required(text, "text")?, listing.len());
        listing.push(0);
        *text = Box::into_raw(Box::new(spv_text_t { str: heap::give_away(listing).cast(), length }));
        Ok(())
    })
}

/// Goes through C's `stdout`, and so stays in order with what the caller prints.
fn print(text: &[u8]) {
    for part in text.chunks(1 << 20) {
        // SAFETY: the format reads at most that many bytes. A listing holds no nul.
        unsafe { libc::printf(c"%.*s".as_ptr(), part.len() as libc::c_int, part.as_ptr()) };
    }
    // SAFETY: null stands for every stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// Frees a text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvTextDestroy(text: spv_text) {
    if !text.is_null() {
        // SAFETY: both are blocks of the heap, which the caller gives up.
        unsafe {
            heap::free((*text).str);
            heap::free(text);
        }
    }
}

/// Frees a module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvBinaryDestroy(binary: spv_binary) {
    if !binary.is_null() {
        // SAFETY: both are blocks of the heap, which the caller gives up.
        unsafe {
            heap::free((*binary).code);
            heap::free(binary);
        }
    }
}
