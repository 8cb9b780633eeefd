//! Whatever is read can be walked, and comes back byte for byte.

#![no_main]

use spvx::analysis::{Analysis, CallGraph};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((module, _)) = spvx_fuzz::module(bytes) else { return };
    for instruction in module.instructions() {
        assert!(module.operands(instruction).flatten().all(|operand| operand.word < instruction.word_count()));
    }
    module.functions().flat_map(|function| function.blocks()).for_each(|block| _ = block.instructions().count());
    _ = (
        module.entry_points().count(),
        module.decorations().count(),
        Analysis::new(&module),
        CallGraph::new(&module).callees_first(),
    );
    assert_eq!(spvx::edit::Editor::new(&module).finish().unwrap().to_bytes(), bytes);
});
