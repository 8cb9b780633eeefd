//! No edit panics or hangs on a damaged module, and one that is still valid stays so.

use crate::{assemble, edits, link, specialize};
use spvx::analysis::evaluate::{Specialization, Unset};
use spvx::binary::Module;
use spvx::target::Target;
use spvx::transform::{self, LinkOptions, Slot, Strip};
use spvx::validate::validate;

#[test]
fn damaged_modules_give_errors_or_modules() {
    let originals = [
        edits::kitchen(),
        link::user("%to_uint"),
        link::library("Export"),
        assemble(Target::Universal1_3, specialize::TEXT),
    ];
    let options = LinkOptions {
        create_library: true,
        allow_partial_linkage: true,
        allow_pointer_mismatch: true,
        use_highest_version: true,
    };
    let (mut rng, mut read, mut valid) = (fastrand::Rng::with_seed(7), 0, 0);
    for round in 0..std::env::var("SPVX_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap()) {
        let original = &originals[round % 4];
        let starts: Vec<_> = original.instructions().map(|instruction| instruction.offset()).collect();
        let mut words = original.words().to_vec();
        for _ in 0..rng.u32(1..4) {
            let (word, start) = (rng.usize(1..words.len()), rng.choice(&starts).copied().unwrap());
            match rng.u32(..5) {
                0 => words[start] = words[start] & !0xFFFF | words[*rng.choice(&starts).unwrap()] & 0xFFFF,
                1 => words[start] = words[start] & !0xFFFF | rng.u32(..80),
                2 => words[word] = rng.u32(..),
                _ => words[word] = rng.u32(..original.header().bound),
            }
        }
        let Ok(module) = Module::from_words(words) else { continue };
        read += 1;
        let edits = [
            transform::strip(&module, Strip::ALL | Strip::DEBUG_PRINTF),
            transform::prune(&module),
            transform::compact_ids(&module),
            transform::keep_entry_point(&module, "main", None),
            transform::specialize(&module, &Specialization::new(), Unset::Default),
            transform::rename_entry_points(&module, &[("main", "other")]),
            transform::rebind(&module, &[(Slot { set: 0, binding: 0 }, Slot { set: 1, binding: 1 })]),
        ];
        if validate(&module, &Default::default()).is_ok() {
            valid += 1;
            for (index, edited) in edits.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_ref().ok()?))) {
                validate(edited, &Default::default())
                    .unwrap_or_else(|why| panic!("edit {index}, round {round}: {why}"));
            }
        }
        _ = transform::control_flow_graphs(&module, |_| true);
        for other in [&originals[1], &originals[2]]
            .into_iter()
            .chain([&assemble(Target::Universal1_6, "OpMemoryModel Logical GLSL450")])
        {
            _ = transform::link(&[("a", &module), ("b", other)], &options).map_err(|error| error.to_string());
        }
    }
    assert!(read > 1000 && valid > 100, "{read} read, {valid} valid");
}
