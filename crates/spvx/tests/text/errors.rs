//! Faulty text.

use crate::SHADER;
use spvx::text::{SyntaxError, assemble};

fn errors(text: impl AsRef<[u8]>) -> Vec<SyntaxError> {
    assemble(text, &Default::default()).unwrap_err().errors
}

#[test]
fn each_error_has_its_place_and_the_nearest_name() {
    let errors = errors(
        "OpCapabilty Shader\nOpMemoryModel Logicl GLSL450\n%t = OpTypeInt 8 0\n%c = OpConstant %t 256\nOpStore %c",
    );
    let seen: Vec<_> =
        errors.iter().map(|error| (error.excerpt.line, error.excerpt.column, error.suggestion.as_deref())).collect();
    assert_eq!(seen, [(1, 1, Some("OpCapability")), (2, 15, Some("Logical")), (4, 20, None), (5, 11, None)]);
    assert_eq!(errors[3].message, "OpStore lacks its Object operand");
}

#[test]
fn a_faulty_type_does_not_fail_its_constants() {
    assert_eq!(errors("%t = OpTypeInt x 0\n%c = OpConstant %t 1").len(), 1);
}

#[test]
fn other_files_are_named() {
    let utf16: Vec<u8> = "OpNop".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (input, cause) in [
        (&b"#version 450\n"[..], "GLSL"),
        (&crate::assemble("OpNop").to_bytes(), "already a binary"),
        (&utf16, "UTF-16"),
        (b"; a\rOpNop\r", "carriage return"),
        (b"\x1B[32m; SPIR-V\n", "colour codes"),
    ] {
        assert!(errors(input)[0].message.contains(cause), "{cause}");
    }
}

#[test]
fn damaged_text_never_panics() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(9), 0);
    for _ in 0..3000 {
        let mut text = SHADER.as_bytes()[..random.usize(1..=SHADER.len())].to_vec();
        for _ in 0..3 {
            let place = random.usize(..text.len());
            text[place] = *random.choice(b"%=!\"\\;|(), \n\0\xFF09Ox-.").unwrap();
        }
        refused += usize::from(assemble(&text, &Default::default()).is_err());
    }
    assert!((1000..3000).contains(&refused), "{refused}");
}

#[test]
fn a_carriage_return_after_a_semicolon_in_a_string_is_no_line_end() {
    let module = spvx::text::assemble("%s = OpString \"a;b\rc\"\rOpNop ; done\r", &Default::default()).unwrap();
    assert_eq!(module.instructions().next().unwrap().string(2).text(), "a;b\rc");
    assert_eq!(module.instruction_count(), 2);
}
