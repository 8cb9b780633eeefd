//! All findings of one run of the validator.

use super::arena::{Arena, Owned};
use crate::boundary::{self, call, put, required};
use crate::libspirv::{options_for, spv_context_t, spv_result_t, spv_validator_options_t, target_of};
use spvx::binary::Module;
use spvx::drop_in::{Code, summarize};
use spvx::validate::{Finding, Place, Report, validate};
use std::ffi::c_char;

/// An instruction, and one of its operands.
#[repr(C)]
pub struct spvx_place {
    /// Counting from 1.
    pub instruction: usize,
    /// Where it starts, in words.
    pub offset: usize,
    /// The word of the operand within it; 0 for the instruction as a whole.
    pub word: usize,
    /// The instruction with readable names.
    pub text: *const c_char,
    /// The bytes of `text` that show the operand.
    pub mark_start: usize,
    pub mark_end: usize,
    /// The file that it was compiled from, or null if the module does not say.
    pub source_file: *const c_char,
    /// Counting from 1; 0 if it is not known.
    pub source_line: u32,
    pub source_column: u32,
    /// That line, or null if the module does not hold the source.
    pub source_text: *const c_char,
}

/// A place that explains a finding.
#[repr(C)]
pub struct spvx_related {
    /// Such as "declared here".
    pub note: *const c_char,
    pub place: spvx_place,
}

/// One broken rule. Its strings hold no control characters.
#[repr(C)]
pub struct spvx_finding {
    /// The name that `spvx explain` takes.
    pub rule: *const c_char,
    /// Vulkan's identifier, or null.
    pub vuid: *const c_char,
    /// The code of `libspirv.h` for its kind.
    pub result: spv_result_t,
    pub message: *const c_char,
    /// The option, capability or target under which this would be valid, or null.
    pub help: *const c_char,
    /// Null for the header, and for something that the module lacks.
    pub place: *const spvx_place,
    pub related: *const spvx_related,
    pub related_count: usize,
}

/// The independent faults of a module.
#[repr(C)]
pub struct spvx_report {
    pub findings: *const spvx_finding,
    pub finding_count: usize,
    /// Whether validation stopped at its limit of findings.
    pub is_truncated: bool,
}

/// Validates a module, and stores a report unless it is valid or the call is wrong; else it stores null.
/// The result is that of `spvValidateWithOptions`. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_validate(
    context: Option<&spv_context_t>,
    options: Option<&spv_validator_options_t>,
    words: *const u32,
    word_count: usize,
    mut report: Option<&mut *mut spvx_report>,
) -> spv_result_t {
    put(report.as_deref_mut(), std::ptr::null_mut());
    call(None, || {
        let (options, report) = (options_for(target_of(context)?, options), required(report, "report")?);
        // SAFETY: the caller passes that many words.
        let words = unsafe { boundary::words(words, word_count) }?;
        let module = Module::from_words(&*words);
        let outcome =
            module.as_ref().map_err(|error| Report::from(error.clone())).and_then(|it| validate(it, &options));
        let Err(found) = outcome else { return Ok(()) };
        let code = |finding: &Finding| module.as_ref().map_or(Code::InvalidBinary, |module| Code::of(module, finding));
        let arena = Arena::with_capacity(0);
        let findings = arena.array(&found.findings, |it| finding(&arena, it, code(it)));
        let view = spvx_report { findings, finding_count: found.findings.len(), is_truncated: found.is_truncated };
        *report = Owned::give_away(view, arena);
        Err(summarize(&module?, &found))
    })
}

/// Frees a report, and all that it points to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_report_destroy(report: *mut spvx_report) {
    // SAFETY: `spvx_validate` made it so.
    unsafe { Owned::<_, Arena>::destroy(report) }
}

fn finding(arena: &Arena, finding: &Finding, code: Code) -> spvx_finding {
    spvx_finding {
        rule: arena.string(finding.rule.name()),
        vuid: arena.optional_string(finding.vuid.map(|vuid| vuid.name())),
        result: code.into(),
        message: arena.string(&finding.message),
        help: arena.optional_string(finding.help.as_deref()),
        place: arena.optional(finding.place.as_ref().map(|it| place(arena, it))),
        related: arena.array(&finding.related, |it| spvx_related {
            note: arena.string(&it.note),
            place: place(arena, &it.place),
        }),
        related_count: finding.related.len(),
    }
}

fn place(arena: &Arena, place: &Place) -> spvx_place {
    let source = place.source.as_ref();
    spvx_place {
        instruction: place.instruction,
        offset: place.offset,
        word: place.word,
        text: arena.string(&place.excerpt.text),
        mark_start: place.excerpt.mark.start,
        mark_end: place.excerpt.mark.end,
        source_file: arena.optional_string(source.map(|source| &*source.file)),
        source_line: source.map_or(0, |source| source.line),
        source_column: source.map_or(0, |source| source.column),
        source_text: arena.optional_string(source.and_then(|source| Some(&*source.excerpt.as_ref()?.text))),
    }
}
