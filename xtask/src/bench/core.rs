//! The benchmarks of reading, writing, the text tools and the validator.

use super::Bench;
use crate::reference::Library;
use anyhow::Result;
use rspirv::binary::Assemble;
use spvx::binary::{Module, Value};
use spvx::target::Target;
use spvx::text::{self, AssembleOptions, DisassembleOptions};
use spvx::validate;
use std::hint::black_box;

pub fn run(bench: &Bench) -> Result<()> {
    let library = Library::open()?;
    let universal = library.session(&validate::Options::default())?;
    let (dis, asm) = (DisassembleOptions::default(), AssembleOptions::default());
    for (job, options) in [
        ("disassemble", dis.clone()),
        ("disassemble --raw-id", DisassembleOptions { friendly_names: false, ..dis }),
        ("disassemble --comment", DisassembleOptions { comments: true, ..dis }),
        ("disassemble --offsets", DisassembleOptions { offsets: true, ..dis }),
        ("disassemble --color", DisassembleOptions { color: true, ..dis }),
        (
            "disassemble --nested-indent --reorder-blocks",
            DisassembleOptions { nested_indent: true, reorder_blocks: true, ..dis },
        ),
    ] {
        bench.race(
            job,
            Some,
            |words| universal.disassemble(words, &options, |text| _ = black_box(text)).is_ok(),
            |&words| Module::from_words(words).is_ok_and(|it| black_box(text::disassemble(&it, &options)).is_ok()),
        )?;
    }
    bench.race(
        "assemble",
        |words| text::disassemble_to_bytes(&Module::from_words(words).ok()?, &dis).ok(),
        |text| universal.assemble(text, &asm, |words| _ = black_box(words)).is_ok(),
        |text| black_box(text::assemble(text, &asm)).is_ok(),
    )?;
    bench.race(
        "decode",
        Some,
        |words| black_box(universal.parse(words)).is_ok(),
        |words| black_box(decode(words)).is_some(),
    )?;
    bench.race(
        "load and write",
        Some,
        |words| rspirv::dr::load_words(words).is_ok_and(|module| !black_box(module.assemble()).is_empty()),
        |&words| Module::from_words(words).is_ok_and(|module| !black_box(module.to_bytes()).is_empty()),
    )?;
    // Kernels are not for Vulkan.
    let shaders = validate::Options { scalar_block_layout: true, ..validate::Options::new(Target::Vulkan1_4) };
    let vulkan = library.session(&shaders)?;
    let is_for_vulkan = bench.modules.iter().any(|words| vulkan.validate(words).is_ok());
    let (session, options) =
        if is_for_vulkan { (&vulkan, shaders) } else { (&universal, validate::Options::default()) };
    let is_valid = |words| Module::from_words(words).is_ok_and(|module| validate::validate(&module, &options).is_ok());
    bench.race("validate", Some, |words| session.validate(words).is_ok(), |&words| is_valid(words))?;
    // The reference stops at its first fault, and spvx finds and explains all.
    bench.race("refuse invalid modules", Some, |words| session.validate(words).is_err(), |&words| !is_valid(words))
}

/// A sum over every operand, so that none goes undecoded.
fn decode(words: &[u32]) -> Option<u64> {
    let module = Module::from_words(words).ok()?;
    let mut sum = 0u64;
    for instruction in module.instructions() {
        for operand in module.operands(instruction) {
            sum = sum.wrapping_add(match operand.ok()?.value {
                Value::Id(id) | Value::Result(id) => id.0.into(),
                Value::Integer(word) | Value::Mask(word) | Value::ExtInst(word, _) => word.into(),
                Value::Number(number) => number.bits().unwrap_or(0),
                Value::String(string) => string.bytes().len() as u64,
                Value::Enumerant(info) => info.value().into(),
                Value::Opcode(info) => info.number().into(),
            });
        }
    }
    Some(sum)
}
