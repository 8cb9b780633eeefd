//! A caller's values for specialization constants.

use crate::boundary::{Outcome, slice};
use spvx::analysis::evaluate::{MapEntry, SpecId, Specialization};
use spvx::drop_in::{Code, Diagnostic};
use std::ffi::c_void;

/// Has the layout of `VkSpecializationMapEntry`.
#[repr(C)]
pub struct spvx_specialization_entry {
    pub id: u32,
    pub offset: u32,
    pub size: usize,
}

/// Has the layout of `VkSpecializationInfo`, so a pointer to one can be cast. A boolean takes 4 bytes.
#[repr(C)]
pub struct spvx_specialization {
    pub entry_count: u32,
    pub entries: *const spvx_specialization_entry,
    pub data_size: usize,
    pub data: *const c_void,
}

/// # Safety
///
/// The arrays of `values` have their stated lengths.
pub unsafe fn read(values: Option<&spvx_specialization>) -> Outcome<Specialization> {
    let Some(values) = values else { return Ok(Specialization::new()) };
    // SAFETY: the caller says so.
    let (entries, data) = unsafe {
        let entries = slice(values.entries, values.entry_count as usize, "entries")?;
        (entries, slice(values.data.cast::<u8>(), values.data_size, "data")?)
    };
    let entries: Vec<_> =
        entries.iter().map(|it| MapEntry { id: SpecId(it.id), offset: it.offset, size: it.size }).collect();
    Specialization::from_bytes(&entries, data).map_err(|error| Diagnostic::new(Code::InvalidValue, error))
}
