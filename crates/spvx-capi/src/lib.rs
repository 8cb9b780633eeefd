//! `libspvx_capi`: the core of SPIRV-Tools' `libspirv.h`, and the `spvx_` functions for what that lacks.
//!
//! `include/spvx.h` is generated from this source, so the comments of public items are written for C.
//!
//! # Safety
//!
//! Every function trusts its caller in the same way. A pointer is null, or valid for its type and its count
//! throughout the call. A string ends in a nul. An object is destroyed once, by the function that is named for it.

#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]

mod boundary;
mod extra;
mod heap;
// Some of its types are there only for the header.
#[allow(dead_code)]
mod libspirv;
