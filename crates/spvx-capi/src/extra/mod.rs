//! The `spvx_` functions: what `libspirv.h` lacks.

mod arena;
mod edit;
mod findings;
mod pipeline;
mod reflect;
mod specialization;

/// Stands for a 32-bit number that is absent, or cannot be evaluated.
pub const SPVX_NONE: u32 = 0xFFFF_FFFF;

/// Likewise for a size, offset or stride of 64 bits.
pub const SPVX_NO_SIZE: u64 = 0xFFFF_FFFF_FFFF_FFFF;
