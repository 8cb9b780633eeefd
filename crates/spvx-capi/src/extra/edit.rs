//! The edits and the linker.

use super::specialization::{self, spvx_specialization};
use crate::boundary::{self, Outcome, call, put, required, slice, string};
use crate::libspirv::{spv_binary, spv_binary_t, spv_diagnostic, spv_result_t};
use spvx::binary::Module;
use spvx::drop_in::{Code, Diagnostic};
use spvx::spirv::ExecutionModel;
use spvx::transform::{self, LinkOptions, Slot, Strip, TransformError};
use std::ffi::c_char;

/// The bits of what `spvx_edit` strips.
#[repr(C)]
pub enum spvx_strip {
    /// Source text and the record of tools.
    SPVX_STRIP_SOURCE = 0x1,
    SPVX_STRIP_LINES = 0x2,
    SPVX_STRIP_NAMES = 0x4,
    /// Debug information, and the non-semantic sets that have no bit of their own.
    SPVX_STRIP_NON_SEMANTIC = 0x8,
    /// Semantics, user types and counter buffers.
    SPVX_STRIP_HLSL = 0x10,
    /// All of the above.
    SPVX_STRIP_ALL = 0x1F,
    SPVX_STRIP_DEBUG_PRINTF = 0x20,
    SPVX_STRIP_CLSPV_REFLECTION = 0x40,
}

/// A new name for an entry point.
#[repr(C)]
pub struct spvx_rename {
    pub from: *const c_char,
    pub to: *const c_char,
}

/// A new place for a descriptor.
#[repr(C)]
pub struct spvx_rebind {
    pub from_set: u32,
    pub from_binding: u32,
    pub to_set: u32,
    pub to_binding: u32,
}

/// Edits, in the order in which they are made. Zeros ask for none.
#[repr(C)]
pub struct spvx_edits {
    /// Constants to freeze, or null. One that the module lacks is an error.
    pub specialization: *const spvx_specialization,
    /// Freezes all other constants at their defaults.
    pub freeze_specs: bool,
    /// Bits of `spvx_strip`.
    pub strip: u32,
    /// The one entry point to keep, or null. This prunes too.
    pub entry_point: *const c_char,
    /// Points to its execution model, if several have that name; else null.
    pub entry_point_model: *const u32,
    /// Drops unreachable functions and unused variables, types and constants.
    pub prune: bool,
    pub renames: *const spvx_rename,
    pub rename_count: usize,
    pub rebinds: *const spvx_rebind,
    pub rebind_count: usize,
    /// Numbers the ids from 1, without gaps.
    pub compact_ids: bool,
}

/// Stores an edited copy of a module, in this machine's byte order, for `spvBinaryDestroy` to free; or null.
/// Returns `SPV_ERROR_INVALID_VALUE` if the edits do not suit the module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_edit(
    words: *const u32,
    word_count: usize,
    edits: Option<&spvx_edits>,
    result: Option<&mut spv_binary>,
    diagnostic: Option<&mut spv_diagnostic>,
) -> spv_result_t {
    produce(result, diagnostic, || {
        // SAFETY: the caller passes that many words, and edits whose pointers are as their comments say.
        let (words, edits) = unsafe { (boundary::words(words, word_count)?, read(required(edits, "edits")?)?) };
        let edited = edits.apply(Module::from_words(words)?).map_err(|error| match error {
            TransformError::Unreadable { instruction, .. } => {
                Diagnostic { index: instruction, ..Diagnostic::new(Code::InvalidBinary, error) }
            }
            error => Diagnostic::new(Code::InvalidValue, error),
        });
        Ok(edited?.into_words())
    })
}

/// # Safety
///
/// The pointers of `edits` are as their comments say.
unsafe fn read(edits: &spvx_edits) -> Outcome<transform::Edits> {
    use spvx_strip::*;
    let kinds = [
        (SPVX_STRIP_SOURCE, Strip::SOURCE),
        (SPVX_STRIP_LINES, Strip::LINES),
        (SPVX_STRIP_NAMES, Strip::NAMES),
        (SPVX_STRIP_NON_SEMANTIC, Strip::NON_SEMANTIC),
        (SPVX_STRIP_HLSL, Strip::HLSL),
        (SPVX_STRIP_DEBUG_PRINTF, Strip::DEBUG_PRINTF),
        (SPVX_STRIP_CLSPV_REFLECTION, Strip::CLSPV_REFLECTION),
    ];
    check_bits(
        edits.strip,
        SPVX_STRIP_ALL as u32 | SPVX_STRIP_DEBUG_PRINTF as u32 | SPVX_STRIP_CLSPV_REFLECTION as u32,
        "strip",
    )?;
    let strip = kinds.into_iter().filter_map(|(bit, kind)| (edits.strip & bit as u32 != 0).then_some(kind));
    let slots = |it: &spvx_rebind| {
        (Slot { set: it.from_set, binding: it.from_binding }, Slot { set: it.to_set, binding: it.to_binding })
    };
    // SAFETY: the caller says so.
    unsafe {
        let names =
            |it: &spvx_rename| Ok((required(string(it.from), "from")?.into(), required(string(it.to), "to")?.into()));
        Ok(transform::Edits {
            values: specialization::read(edits.specialization.as_ref())?,
            freeze_specs: edits.freeze_specs,
            strip: strip.fold(Strip::default(), |all, kind| all | kind),
            entry_point: string(edits.entry_point).map(String::from),
            model: edits.entry_point_model.as_ref().copied().map(ExecutionModel),
            prune: edits.prune,
            renames: slice(edits.renames, edits.rename_count, "renames")?.iter().map(names).collect::<Outcome<_>>()?,
            moves: slice(edits.rebinds, edits.rebind_count, "rebinds")?.iter().map(slots).collect(),
            compact_ids: edits.compact_ids,
        })
    }
}

/// The bits of the options of `spvx_link`, which are the flags of `spirv-link`.
#[repr(C)]
pub enum spvx_link_option {
    SPVX_LINK_CREATE_LIBRARY = 0x1,
    SPVX_LINK_ALLOW_PARTIAL_LINKAGE = 0x2,
    SPVX_LINK_ALLOW_POINTER_MISMATCH = 0x4,
    SPVX_LINK_USE_HIGHEST_VERSION = 0x8,
}

/// One module to link.
#[repr(C)]
pub struct spvx_link_input {
    /// What messages call it. If this is null, they number it from 1.
    pub name: *const c_char,
    pub words: *const u32,
    pub word_count: usize,
}

/// Stores the linked module, for `spvBinaryDestroy` to free; or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_link(
    inputs: *const spvx_link_input,
    input_count: usize,
    options: u32,
    result: Option<&mut spv_binary>,
    diagnostic: Option<&mut spv_diagnostic>,
) -> spv_result_t {
    use spvx_link_option::*;
    produce(result, diagnostic, || {
        check_bits(options, 2 * SPVX_LINK_USE_HIGHEST_VERSION as u32 - 1, "options")?;
        let has = |option: spvx_link_option| options & option as u32 != 0;
        let options = LinkOptions {
            create_library: has(SPVX_LINK_CREATE_LIBRARY),
            allow_partial_linkage: has(SPVX_LINK_ALLOW_PARTIAL_LINKAGE),
            allow_pointer_mismatch: has(SPVX_LINK_ALLOW_POINTER_MISMATCH),
            use_highest_version: has(SPVX_LINK_USE_HIGHEST_VERSION),
        };
        let mut modules = Vec::new();
        // SAFETY: the caller passes that many inputs.
        for (number, input) in (1..).zip(unsafe { slice(inputs, input_count, "inputs") }?) {
            // SAFETY: each has a string or null, and its count of words.
            let (name, words) = unsafe { (string(input.name), boundary::words(input.words, input.word_count)) };
            let name = name.unwrap_or_else(|| format!("module {number}").into());
            let module = words.and_then(|words| Ok(Module::from_words(words)?));
            let module =
                module.map_err(|fault| Diagnostic { message: format!("{name}: {}", fault.message), ..fault })?;
            modules.push((name, module));
        }
        let inputs: Vec<_> = modules.iter().map(|(name, module)| (&**name, module)).collect();
        let linked = transform::link(&inputs, &options).map_err(|error| Diagnostic::new(Code::InvalidBinary, error))?;
        Ok(linked.into_words())
    })
}

fn check_bits(bits: u32, known: u32, name: &str) -> Outcome {
    match bits & !known {
        0 => Ok(()),
        unknown => Err(Diagnostic::new(Code::InvalidValue, format!("`{name}` has the unknown bits {unknown:#x}"))),
    }
}

fn produce(
    mut result: Option<&mut spv_binary>,
    diagnostic: Option<&mut spv_diagnostic>,
    make: impl FnOnce() -> Outcome<Vec<u32>>,
) -> spv_result_t {
    put(result.as_deref_mut(), std::ptr::null_mut());
    call(diagnostic, || {
        let result = required(result, "result")?;
        *result = spv_binary_t::new(make()?);
        Ok(())
    })
}
