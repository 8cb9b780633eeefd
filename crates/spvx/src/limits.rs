//! Every limit of size and nesting that spvx itself sets. Past one, the input is refused.
//!
//! The limits that the specification sets on valid modules are in [`crate::validate::Limits`].
//!
//! ```
//! let error = spvx::text::assemble("OpNope\n".repeat(1000), &Default::default()).unwrap_err();
//! assert_eq!(error.errors.len(), spvx::limits::MAX_ASSEMBLY_ERRORS);
//! ```

/// The largest binary module, in bytes.
pub const MAX_MODULE_BYTES: usize = 1 << 30;

/// The largest assembly text, in bytes.
pub const MAX_TEXT_BYTES: usize = u32::MAX as usize;

/// The most words in one instruction. The format has sixteen bits for the count.
pub const MAX_INSTRUCTION_WORDS: usize = u16::MAX as usize;

/// The assembler stops after this many errors.
pub const MAX_ASSEMBLY_ERRORS: usize = 100;

/// The validator stops after this many findings in one module.
pub const MAX_FINDINGS: usize = 100;

/// The most decorations that a module may apply, once its decoration groups are spread over their targets.
pub const MAX_DECORATIONS: usize = 1 << 24;

/// The validator refuses structures that nest deeper, whatever `--max-struct-depth` says.
pub const MAX_STRUCT_DEPTH: u32 = 512;

/// The most parts of composites that all the `OpSpecConstantOp` of one module may compute.
pub const MAX_COMPUTED_PARTS: usize = 1 << 22;

/// How deep arrays and structures may nest in reflection. A valid module has at most 255 levels of structures.
pub const MAX_NESTING: usize = 256;

/// The steps that reflection may take on any module. Each of its words adds [`STEPS_PER_WORD`].
pub const BASE_STEPS: usize = 1 << 26;

/// See [`BASE_STEPS`].
pub const STEPS_PER_WORD: usize = 16;

/// The most bytes in one generated host type. The output states sizes as C's `int`.
pub const MAX_HOST_SIZE: u64 = i32::MAX as u64;

/// The most generated host types and fields in all.
pub const MAX_HOST_PARTS: usize = 1 << 20;

/// How deep arrays and structures may nest in the builder.
pub const MAX_BUILT_DEPTH: u16 = 512;

/// The limits of the kernel compiler, `spvx-cc`.
pub mod kernels {
    /// How deep expressions, statements and calls may nest, all together.
    pub const MAX_DEPTH: u32 = 10_000;

    /// The largest object, in bytes. Offsets within it are signed numbers of 32 bits.
    pub const MAX_SIZE: i64 = i32::MAX as i64;

    /// The most parts of a constant: what one instruction holds.
    pub const MAX_CONSTANT_PARTS: u32 = 65_532;

    /// The most values that `case low ... high` may span.
    pub const MAX_CASE_RANGE: i128 = 4096;

    /// The most functions in a module. A function has a copy for each set of buffers that it is called with.
    pub const MAX_INSTANCES: usize = 50_000;
}
