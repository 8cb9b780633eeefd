//! Any module is described or refused, in every form.

#![no_main]

use spvx::reflect::emit::{Language, Options, emit};
use spvx::reflect::{Pipeline, Reflection, Requirements};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(Ok(reflection)) = spvx_fuzz::module(bytes).map(|(module, _)| Reflection::new(&module)) else { return };
    _ = serde_json::to_writer(std::io::sink(), &reflection);
    _ = [Language::Rust, Language::C].map(|language| emit([&reflection], &Options::new(language)));
    _ = (
        Requirements::of([&reflection]),
        Pipeline::new(&reflection.shaders().take(4).collect::<Vec<_>>()),
        reflection.findings(),
    );
});
