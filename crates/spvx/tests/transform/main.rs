//! The edits, the linker and the control-flow drawings.

mod corrupted;
mod edits;
mod glslang;
mod graphs;
mod link;
mod specialize;
mod tools;

use spvx::binary::Module;
use spvx::target::Target;
use spvx::text::{self, AssembleOptions};

fn assemble(target: Target, text: &str) -> Module<'static> {
    text::assemble(text, &AssembleOptions { target: Some(target), ..Default::default() })
        .unwrap_or_else(|error| panic!("{error}"))
}

/// Checks the listing for each text in `present`, and against each in `absent`. The module must be valid.
#[track_caller]
fn assert_holds(module: &Module, present: &[&str], absent: &[&str]) {
    let text = tools::listing(module);
    present.iter().for_each(|part| assert!(text.contains(part), "{part} is missing from\n{text}"));
    absent.iter().for_each(|part| assert!(!text.contains(part), "{part} is still in\n{text}"));
    spvx::validate::validate(module, &Default::default()).unwrap_or_else(|report| panic!("{report}\n{text}"));
}
