//! The validator, with one diagnostic for each call.

use super::{options_for, spv_const_binary_t, spv_context_t, spv_diagnostic, spv_result_t};
use super::{spv_validator_options_t, target_of};
use crate::boundary::{call, required, words};
use spvx::drop_in;

/// Validates a module for the context's environment. The diagnostic is one finding; `spvx_validate` gives all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidateWithOptions(
    context: Option<&spv_context_t>,
    options: Option<&spv_validator_options_t>,
    binary: Option<&spv_const_binary_t>,
    diagnostic: Option<&mut spv_diagnostic>,
) -> spv_result_t {
    call(diagnostic, || {
        let (options, binary) = (options_for(target_of(context)?, options), required(binary, "binary")?);
        // SAFETY: the caller passes that many words.
        drop_in::validate(&unsafe { words(binary.code, binary.wordCount) }?, &options)
    })
}

/// As `spvValidateWithOptions`, with the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidate(
    context: Option<&spv_context_t>,
    binary: Option<&spv_const_binary_t>,
    diagnostic: Option<&mut spv_diagnostic>,
) -> spv_result_t {
    // SAFETY: the arguments are the caller's.
    unsafe { spvValidateWithOptions(context, None, binary, diagnostic) }
}

/// As `spvValidate`, for bare words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidateBinary(
    context: Option<&spv_context_t>,
    words: *const u32,
    num_words: usize,
    diagnostic: Option<&mut spv_diagnostic>,
) -> spv_result_t {
    // SAFETY: the arguments are the caller's.
    unsafe { spvValidate(context, Some(&spv_const_binary_t { code: words, wordCount: num_words }), diagnostic) }
}
