//! What the targets share.

use spvx::binary::Module;
use spvx::target::Target;
use spvx::validate::{Options, validate};

/// The module in `bytes`, and a word of choices for the target: its generator word, which no tool depends on.
pub fn module(bytes: &[u8]) -> Option<(Module<'_>, u32)> {
    let module = Module::from_bytes(bytes).ok()?;
    let choices = module.header().generator;
    Some((module, choices))
}

pub fn flags<const N: usize>(choices: u32) -> [bool; N] {
    std::array::from_fn(|bit| choices >> bit & 1 != 0)
}

pub fn target(choices: u32) -> Target {
    Target::ALL[(choices >> 16) as usize % Target::ALL.len()]
}

pub fn is_valid(module: &Module) -> bool {
    validate(module, &Options::default()).is_ok()
}
