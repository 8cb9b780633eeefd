//! Any text gives a module or errors that can be shown, and the short cut for plain lines changes nothing.

#![no_main]

use spvx::grammar::Grammar;
use spvx::text::{self, AssembleOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = text::parse_hex_stream(bytes);
    let options = AssembleOptions { preserve_numeric_ids: bytes.len() % 2 == 1, ..Default::default() };
    let assembled = text::assemble_with_map(bytes, &options, Grammar::builtin());
    if bytes.is_ascii() {
        let general = text::assemble(with_tabs(bytes), &options);
        assert_eq!(assembled.as_ref().ok().map(|it| it.0.words()), general.as_ref().ok().map(|it| it.words()));
    }
    match assembled {
        Ok((module, map)) => {
            map.names(&module);
            module.instructions().take(9).for_each(|instruction| _ = map.excerpt(&module, instruction.offset(), 2));
        }
        Err(error) => _ = error.to_string(),
    }
});

/// A tab in place of each space between tokens.
fn with_tabs(text: &[u8]) -> Vec<u8> {
    let (mut is_comment, mut is_string, mut is_escaped) = (false, false, false);
    let change = |&byte: &u8| {
        match byte {
            _ if is_comment => is_comment = byte != b'\n',
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_string = !is_string,
            b';' => is_comment = !is_string,
            b' ' if !is_string => return b'\t',
            _ => {}
        }
        byte
    };
    text.iter().map(change).collect()
}
