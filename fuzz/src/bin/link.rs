//! Any two modules are linked or refused.

#![no_main]

use spvx::transform::{LinkOptions, link};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The second module starts at the last magic number. With only one, it is linked with itself.
    let start = bytes.chunks(4).rposition(|word| Some(word) == bytes.get(..4)).unwrap_or(0) * 4;
    let first = spvx_fuzz::module(if start == 0 { bytes } else { &bytes[..start] });
    let Some(((first, choices), (second, _))) = first.zip(spvx_fuzz::module(&bytes[start..])) else { return };
    let [create_library, allow_partial_linkage, allow_pointer_mismatch, use_highest_version] =
        spvx_fuzz::flags(choices);
    let options = LinkOptions { create_library, allow_partial_linkage, allow_pointer_mismatch, use_highest_version };
    _ = link(&[("first", &first), ("second", &second)], &options).map_err(|error| error.to_string());
});
