//! Any text gives a module or errors that can be shown.

#![no_main]

use spvx::grammar::Grammar;
use spvx::text::{self, AssembleOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = text::parse_hex_stream(bytes);
    let options = AssembleOptions { preserve_numeric_ids: bytes.len() % 2 == 1, ..Default::default() };
    match text::assemble_with_map(bytes, &options, Grammar::builtin()) {
        Ok((module, map)) => {
            map.names(&module);
            module.instructions().take(9).for_each(|instruction| _ = map.excerpt(&module, instruction.offset(), 2));
        }
        Err(error) => _ = error.to_string(),
    }
});
