//! Numbers of every width, in both directions.

use crate::{assemble, listing};
use spvx::binary::Module;
use std::io::Write;
use std::process::{Command, Stdio};

const TYPES: [(&str, u32); 9] = [
    ("OpTypeFloat 16", 16),
    ("OpTypeFloat 16 BFloat16KHR", 16),
    ("OpTypeFloat 32", 32),
    ("OpTypeFloat 64", 64),
    ("OpTypeFloat 8 Float8E4M3EXT", 8),
    ("OpTypeFloat 8 Float8E5M2EXT", 8),
    ("OpTypeInt 8 0", 8),
    ("OpTypeInt 32 1", 32),
    ("OpTypeInt 64 1", 64),
];

/// Constants of random bits, with many at the ends of the exponent's range.
fn random_constants(ty: &str, width: u32) -> Module<'static> {
    let mut random = fastrand::Rng::with_seed(width.into());
    let constant = |index| {
        let bits = random.u64(..) << random.u32(..64);
        let bits = random.choice([bits, bits, bits >> 12, bits | 0x7FF << 52]).unwrap() >> (64 - width);
        let high = if width == 64 { format!("!{}", bits >> 32) } else { String::new() };
        format!("%{index} = OpConstant %t !{} {high}\n", bits as u32)
    };
    assemble(format!("%t = {ty}\n{}", (1..3000).map(constant).collect::<String>()))
}

#[test]
fn literals_have_these_bits() {
    for (ty, literal, expected) in [
        ("OpTypeInt 8 1", "-128", &[0xFFFF_FF80][..]),
        ("OpTypeInt 16 0", "0xFFFF", &[0xFFFF]),
        ("OpTypeInt 64 1", "-2", &[0xFFFF_FFFE, u32::MAX]),
        ("OpTypeFloat 16", "0x1p-24", &[1]),
        ("OpTypeFloat 16 BFloat16KHR", "-1.5", &[0xBFC0]),
        ("OpTypeFloat 32", "0.1", &[0x3DCC_CCCD]),
        ("OpTypeFloat 32", "0x1.8002p+128", &[0x7FC0_0100]),
        ("OpTypeFloat 64", "-0x1p+1024", &[0, 0xFFF0_0000]),
    ] {
        let module = assemble(format!("%t = {ty} %c = OpConstant %t {literal}"));
        assert_eq!(module.instructions().last().unwrap().words_from(3), expected, "{literal}");
    }
}

#[test]
fn printed_literals_parse_to_the_same_bits() {
    for (ty, width) in TYPES {
        let module = random_constants(ty, width);
        assert!(assemble(listing(&module)).words() == module.words(), "{ty}");
    }
}

#[test]
#[ignore = "needs spirv-as and spirv-dis"]
fn the_reference_prints_and_parses_literals_alike() {
    let run = |line: &[&str], input: &[u8]| {
        let mut child =
            Command::new(line[0]).args(&line[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        child.wait_with_output().unwrap().stdout
    };
    let mut random = fastrand::Rng::with_seed(5);
    for (ty, width) in TYPES {
        let module = random_constants(ty, width);
        let theirs =
            String::from_utf8(run(&["spirv-dis", "--no-header", "--no-indent", "-"], &module.to_bytes())).unwrap();
        assert_eq!(
            listing(&module).lines().zip(theirs.lines().chain([""])).find(|(ours, theirs)| ours != theirs),
            None
        );
        let literal = |index| match (ty.contains("Int"), index % 2) {
            (true, _) => random.u32(..128).to_string(),
            (_, 0) => format!("{}e-{}", random.f64() * 200.0 - 100.0, random.u32(..width)),
            _ => format!("0x1.{:x}p{}", random.u64(..) >> random.u32(..64), random.i32(-(width as i32)..6)),
        };
        let constants: String =
            (1..3000).map(literal).zip(1..).map(|(text, id)| format!("%{id} = OpConstant %t {text}\n")).collect();
        let text = format!("%t = {ty}\n{constants}");
        let (ours, theirs) = (assemble(&text), run(&["spirv-as", "-", "-o", "-"], text.as_bytes()));
        let theirs = Module::from_bytes(&theirs).unwrap();
        let mut pairs = text.lines().zip(ours.instructions().zip(theirs.instructions()));
        assert!(
            pairs.clone().count() == 3000 && pairs.all(|(_, (a, b))| a.words() == b.words()),
            "{ty}: {:?}",
            pairs.next()
        );
    }
}
