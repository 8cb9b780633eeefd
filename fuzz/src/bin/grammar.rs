//! Any grammar file is loaded or refused, and the tools work with what is loaded.

#![no_main]

use spvx::binary::Module;
use spvx::grammar::Grammar;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(grammar) = Grammar::builtin().with_file("extinst.acme.grammar.json", &String::from_utf8_lossy(bytes)) else {
        return;
    };
    let text = concat!(
        include_str!("../../../examples/tint.spvasm"),
        "%set = OpExtInstImport \"Acme\" !0x0007000C %void %x %set 3 1 1 !0x0005EA60 1 2 1 1"
    );
    let built_in = spvx::text::assemble(include_str!("../../../examples/tint.spvasm"), &Default::default()).unwrap();
    let reread = Module::from_words_with(built_in.words().into(), &grammar).ok();
    for module in spvx::text::assemble_with(text.as_bytes(), &Default::default(), &grammar).into_iter().chain(reread) {
        _ = (spvx::text::disassemble(&module, &Default::default()), spvx_fuzz::is_valid(&module));
    }
});
