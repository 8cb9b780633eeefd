//! Any module is edited or refused, and a valid one stays valid.

#![no_main]

use spvx::analysis::evaluate::Unset;
use spvx::transform::{self, Slot, Strip};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((module, choices)) = spvx_fuzz::module(bytes) else { return };
    let edited = match choices % 8 {
        0 => transform::prune(&module),
        1 => transform::compact_ids(&module),
        2 => transform::strip(&module, Strip::ALL),
        3 => transform::specialize(&module, &Default::default(), Unset::Default),
        4 => transform::keep_entry_point(&module, "main", None),
        5 => transform::rename_entry_points(&module, &[("main", "a longer name")]),
        6 => transform::rebind(&module, &[(Slot { set: 0, binding: 0 }, Slot { set: 1, binding: 2 })]),
        _ => return drop(transform::control_flow_graphs(&module, |_| true)),
    };
    if let Some(edited) = edited.ok().filter(|_| spvx_fuzz::is_valid(&module)) {
        spvx::validate::validate(&edited, &Default::default()).unwrap();
    }
});
