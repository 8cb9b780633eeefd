//! Any module prints under any flags, and its exact text gives it back.

#![no_main]

use spvx::text::{DisassembleOptions, assemble, disassemble_to_bytes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((module, choices)) = spvx_fuzz::module(bytes) else { return };
    let [nested_indent, reorder_blocks, offsets, comments, color, unknown_opcodes, escape_controls] =
        spvx_fuzz::flags(choices);
    let options = DisassembleOptions {
        nested_indent,
        reorder_blocks,
        offsets,
        comments,
        color,
        unknown_opcodes,
        escape_controls,
        ..Default::default()
    };
    _ = disassemble_to_bytes(&module, &options);
    let text = disassemble_to_bytes(&module, &DisassembleOptions { exact: true, ..Default::default() }).unwrap();
    assert_eq!(assemble(text, &Default::default()).unwrap().to_bytes(), bytes);
});
