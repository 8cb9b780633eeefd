//! Grammars that are loaded at run time.

use crate::requirements;
use crate::tools::listing;
use spvx::build::{Builder, Options};
use spvx::grammar::{ExtSet, Grammar, Import, OperandKind};
use spvx::operands;
use spvx::spirv::Op;
use spvx::target::Target;
use spvx::text::assemble_with;

const CORE: &str = r#"{"magic_number": "0x07230203", "instructions": [
    {"opname": "OpTwirlACME", "opcode": 60000, "capabilities": ["TwirlACME"], "version": "None", "operands":
        [{"kind": "IdResultType"}, {"kind": "IdResult"}, {"kind": "IdRef", "name": "Value"}, {"kind": "Spin"}]}],
  "operand_kinds": [
    {"kind": "Spin", "category": "ValueEnum", "enumerants": [{"enumerant": "Left", "value": 0},
        {"enumerant": "Right", "value": 1, "parameters": [{"kind": "LiteralInteger"}]}]},
    {"kind": "Capability", "category": "ValueEnum", "enumerants":
        [{"enumerant": "TwirlACME", "value": 90000, "extensions": ["SPV_ACME_twirl"], "version": "None"}]}]}"#;

const SET: &str = r#"{"instructions": [{"opname": "Blend", "opcode": 3, "capabilities": ["Float64"], "operands":
    [{"kind": "IdRef"}, {"kind": "FPRoundingMode"}]}]}"#;

fn extended() -> Grammar {
    Grammar::builtin().with_file("core.json", CORE).unwrap().with_file("extinst.acme.tricks.grammar.json", SET).unwrap()
}

#[test]
fn new_instructions_assemble_and_print_by_name() {
    let text = "OpCapability TwirlACME\nOpCapability Shader\n%1 = OpExtInstImport \"Acme.Tricks\"\n%float = OpTypeFloat 32\n\
        %3 = OpTwirlACME %float %3 Right 4\n%4 = OpExtInst %float %1 Blend %3 RTZ\n";
    assert!(assemble_with(text.as_bytes(), &Default::default(), Grammar::builtin()).is_err());
    assert_eq!(listing(&assemble_with(text.as_bytes(), &Default::default(), &extended()).unwrap()), text);
}

#[test]
fn what_was_built_in_keeps_its_place() {
    let (old, new) = (Grammar::builtin(), extended());
    assert!(old.instructions().all(|info| new.instruction_named(info.name()).unwrap().op() == info.op()));
    assert!(old.sets().all(|set| old.set_name(set) == new.set_name(set)));
    for info in old.enumerants(OperandKind::Capability) {
        assert_eq!(new.enumerant(OperandKind::Capability, info.value()).unwrap().name(), info.name());
        assert_eq!(new.enumerant_named(OperandKind::Capability, info.name()).unwrap().value(), info.value());
    }
    for replaced in [old.with_set("OpenCL.std", SET), old.with_file("extinst.opencl.std.100.grammar.json", SET)] {
        let replaced = replaced.unwrap();
        assert_eq!(replaced.import(b"OpenCL.std"), Import::Known(ExtSet::OpenClStd));
        assert_eq!(replaced.ext_instruction(ExtSet::OpenClStd, 3).unwrap().name(), "Blend");
    }
}

fn twirl(grammar: &Grammar) -> Builder<'_> {
    let mut b = Builder::with_options(Options { grammar, ..Options::new(Target::Universal1_6) });
    let (void, one) = (b.void(), b.constant(1f32));
    b.begin_function(void, &[]);
    b.op(Op(60_000), b.type_of(one), operands![one, 1, 4]);
    b.ext("Acme.Tricks", 3u32, b.type_of(one), operands![one, 0]);
    b.end_function();
    b
}

#[test]
fn the_builder_infers_from_it() {
    assert_eq!(requirements(&twirl(&extended()).finish().unwrap()), "90000 Float64 Linkage SPV_ACME_twirl Shader");
}

#[test]
fn the_validator_checks_shapes_ids_and_capabilities_by_it() {
    let grammar = extended();
    let text = listing(&twirl(&grammar).finish().unwrap());
    for (from, to) in [
        ("OpCapability TwirlACME", ""),
        ("OpCapability Float64", ""),
        ("%float_1 Right", "%nothing Right"),
        ("Right 4", "!1"),
        ("%float_1 RTE", "%nothing RTE"),
    ] {
        assert!(text.contains(from), "{text}");
        let module = assemble_with(text.replace(from, to).as_bytes(), &Default::default(), &grammar).unwrap();
        assert!(spvx::validate::validate(&module, &Default::default()).is_err(), "{from}");
    }
}

#[test]
fn a_faulty_file_is_named_for_its_fault() {
    let fault =
        |from: &str, to: &str| Grammar::builtin().with_core(&CORE.replacen(from, to, 1)).unwrap_err().to_string();
    assert!(fault("\"Spin\"}", "\"Spun\"}").contains("unknown operand kind \"Spun\""));
    assert!(fault("[\"TwirlACME\"]", "[\"Nope\"]").contains("unknown capability"));
    assert!(fault("OpTwirl", "Twirl").contains("must start with Op"));
    assert!(
        fault("\"Capability\", \"category\": \"ValueEnum", "\"Capability\", \"category\": \"BitEnum")
            .contains("category")
    );
    assert!(fault("\"IdResult\"", "\"IdResult\", \"quantifier\": \"?\"").contains("quantifier"));
    assert!(fault("60000", "70000").contains("opcode"));
    assert!(fault("]}]}", "").contains("line"));
}

#[test]
fn corrupted_files_never_panic() {
    let (mut rng, mut loaded) = (fastrand::Rng::with_seed(1), 0);
    let words: Vec<_> = CORE.split('"').collect();
    for _ in 0..150 {
        let mut changed = words.clone();
        changed[rng.usize(..words.len() / 2) * 2 + 1] = words[rng.usize(..words.len() / 2) * 2 + 1];
        if let Ok(grammar) = Grammar::builtin().with_core(&changed.join("\"")) {
            loaded += 1;
            _ = twirl(&grammar).finish();
        }
    }
    assert!(loaded > 10);
}
