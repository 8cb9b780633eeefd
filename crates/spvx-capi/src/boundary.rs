//! What every function does at the boundary: it reads C's arguments, stops panics, and reports failures.

use crate::libspirv::{spv_diagnostic, spv_diagnostic_t, spv_result_t};
use spvx::drop_in::{Code, Diagnostic};
use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_int};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub type Outcome<T = ()> = Result<T, Diagnostic>;

/// Does the work of one function. `diagnostic` becomes null, or else the failure, which may be a panic.
#[inline]
pub fn call(mut diagnostic: Option<&mut spv_diagnostic>, work: impl FnOnce() -> Outcome) -> spv_result_t {
    put(diagnostic.as_deref_mut(), std::ptr::null_mut());
    // The work only reads what it shares with later calls, so a panic leaves nothing half changed.
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Diagnostic::new(Code::Internal, format!("this is a bug in spvx: {}", cause.unwrap_or("it panicked"))))
    });
    let Err(failure) = outcome else { return spv_result_t::SPV_SUCCESS };
    if let Some(diagnostic) = diagnostic {
        *diagnostic = spv_diagnostic_t::of(&failure);
    }
    failure.code.into()
}

/// Stores a result that the caller need not ask for.
pub fn put<T: Copy>(place: Option<&mut T>, value: T) {
    if let Some(place) = place {
        *place = value;
    }
}

/// An argument that must not be null.
pub fn required<T>(argument: Option<T>, name: &str) -> Outcome<T> {
    argument.ok_or_else(|| Diagnostic::new(Code::InvalidPointer, format!("`{name}` is null")))
}

/// An array, which may be null only if it is empty.
///
/// # Safety
///
/// `items` is null, or valid for `count` items for as long as the result is used.
pub unsafe fn slice<'a, T>(items: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if !items.is_aligned() {
        return Err(Diagnostic::new(Code::InvalidPointer, format!("`{name}` is not aligned for its type")));
    }
    // SAFETY: the pointer is aligned and not null, and the caller vouches for the rest.
    required((!items.is_null()).then(|| unsafe { std::slice::from_raw_parts(items, count) }), name)
}

/// The words of a module. Those of an embedded byte array may be misaligned, and are then copied.
///
/// # Safety
///
/// As for [`slice()`].
pub unsafe fn words<'a>(words: *const u32, count: usize) -> Outcome<Cow<'a, [u32]>> {
    if words.is_null() {
        return Err(Diagnostic::new(Code::InvalidBinary, "there is no module: the pointer to its words is null"));
    }
    // SAFETY: the caller vouches for `count` words, and each way of reading them suits their alignment.
    Ok(unsafe {
        match words.is_aligned() {
            true => std::slice::from_raw_parts(words, count).into(),
            false => (0..count).map(|index| words.add(index).read_unaligned()).collect(),
        }
    })
}

/// # Safety
///
/// `text` is null, or a string that lasts as long as the result is used.
pub unsafe fn string<'a>(text: *const c_char) -> Option<Cow<'a, str>> {
    // SAFETY: the caller says so.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy())
}

/// The number in an enumeration that comes from C, where it may be any `int`.
///
/// Such arguments are `MaybeUninit`, which has the enumeration's ABI and name in the header, but allows any value.
///
/// # Safety
///
/// `value` came from C, so its bytes are set.
pub unsafe fn number<T>(value: MaybeUninit<T>) -> c_int {
    const { assert!(size_of::<T>() == size_of::<c_int>()) };
    // SAFETY: the sizes are equal, and any bytes that are set make an `int`.
    unsafe { std::mem::transmute_copy(&value) }
}

impl From<Code> for spv_result_t {
    fn from(code: Code) -> spv_result_t {
        use spv_result_t::*;
        match code {
            Code::Internal => SPV_ERROR_INTERNAL,
            Code::InvalidPointer => SPV_ERROR_INVALID_POINTER,
            Code::InvalidBinary => SPV_ERROR_INVALID_BINARY,
            Code::InvalidText => SPV_ERROR_INVALID_TEXT,
            Code::InvalidValue => SPV_ERROR_INVALID_VALUE,
            Code::InvalidLookup => SPV_ERROR_INVALID_LOOKUP,
            Code::InvalidId => SPV_ERROR_INVALID_ID,
            Code::InvalidCfg => SPV_ERROR_INVALID_CFG,
            Code::InvalidLayout => SPV_ERROR_INVALID_LAYOUT,
            Code::InvalidCapability => SPV_ERROR_INVALID_CAPABILITY,
            Code::InvalidData => SPV_ERROR_INVALID_DATA,
            Code::MissingExtension => SPV_ERROR_MISSING_EXTENSION,
            Code::WrongVersion => SPV_ERROR_WRONG_VERSION,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::libspirv::spvDiagnosticDestroy;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let mut diagnostic = std::ptr::null_mut();
        assert_eq!(call(Some(&mut diagnostic), || panic!("row {} is missing", 7)), spv_result_t::SPV_ERROR_INTERNAL);
        // SAFETY: the call has made the diagnostic, which is not used after it is destroyed.
        unsafe {
            assert_eq!(string((*diagnostic).error).unwrap(), "this is a bug in spvx: row 7 is missing");
            spvDiagnosticDestroy(diagnostic);
        }
        assert_eq!(call(None, || std::panic::panic_any(7)), spv_result_t::SPV_ERROR_INTERNAL);
    }
}
