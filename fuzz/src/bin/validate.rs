//! Any module gets a verdict under any target.

#![no_main]

use spvx::validate::{Options, Rule, validate};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((module, choices)) = spvx_fuzz::module(bytes) else { return };
    let [scalar_block_layout, relax_logical_pointer, relax_struct_store, before_hlsl_legalization, allows_all] =
        spvx_fuzz::flags(choices);
    let allowed = if allows_all { Rule::ALL.to_vec() } else { Vec::new() };
    let target = Options::new(spvx_fuzz::target(choices));
    let options = Options {
        scalar_block_layout,
        relax_logical_pointer,
        relax_struct_store,
        before_hlsl_legalization,
        allowed,
        ..target
    };
    assert!(validate(&module, &options).err().is_none_or(|report| !report.findings.is_empty()));
});
