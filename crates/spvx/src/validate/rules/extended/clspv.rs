//! `NonSemantic.ClspvReflection`. The grammar's operand names say what each operand is.

use super::{FIRST, revision};
use crate::spirv::{ClspvReflection as Clspv, ExecutionModel};
use crate::validate::rules::prelude::*;

/// The newest revision of the set.
const REVISION: u32 = 7;

fn since(instruction: Clspv) -> u32 {
    match instruction {
        _ if instruction <= Clspv::PropertyRequiredWorkgroupSize => 1,
        Clspv::SpecConstantSubgroupMaxSize => 2,
        _ if instruction <= Clspv::ImageArgumentInfoChannelDataTypeUniform => 3,
        Clspv::ArgumentStorageTexelBuffer | Clspv::ArgumentUniformTexelBuffer => 4,
        _ if instruction <= Clspv::PrintfBufferPointerPushConstant => 5,
        _ => 1,
    }
}

pub fn check(s: &Site) -> Check {
    let (cx, instruction, revision) = (s.cx, Clspv(s.word(4)), revision(s.def(3)).unwrap_or(0));
    let import = cx.at(s.def(3)).at(2);
    require!(
        (1..=REVISION).contains(&revision),
        import,
        Rule::UnknownSet,
        "\"{}\" does not end in a known revision of its set",
        import.string(2)
    );
    s.expect_kind(1, Op::TypeVoid)?;
    if instruction.name().is_none() || instruction == Clspv::WorkgroupVariableSize {
        return Ok(());
    }
    let needed = if instruction == Clspv::Kernel && s.has(FIRST + 2) { 5 } else { since(instruction) };
    require!(
        revision >= needed,
        s.at(4),
        Rule::Version,
        "this form of {instruction} needs revision {needed} of its set, but the import is of {revision}"
    );
    for operand in cx.module.operands(s.instruction).flatten().filter(|operand| operand.word >= FIRST) {
        let word = operand.word;
        match operand.info.name() {
            "Kernel" if instruction == Clspv::Kernel => kernel(s)?,
            "Kernel" | "Decl" => expect_sibling(s, word, Clspv::Kernel)?,
            "ArgInfo" => expect_sibling(s, word, Clspv::ArgumentInfo)?,
            "Name" | "Type Name" | "TypeName" | "Attributes" | "Data" | "FormatString" => {
                s.expect_def(word, &[Op::String])?
            }
            "IdRef" => {}
            _ => {
                s.expect_def(word, &[Op::Constant])?;
                s.expect(word, UINT32)?;
            }
        }
    }
    Ok(())
}

fn expect_sibling(s: &Site, word: usize, expected: Clspv) -> Check {
    let other = s.def(word);
    let is_fit = other.op() == Op::ExtInst && other.id(3) == s.id(3) && other.word(4) == expected.0;
    if is_fit { Ok(()) } else { s.wrong_def(word, &format!("{expected} of the same import")) }
}

fn kernel(s: &Site) -> Check {
    s.expect_def(FIRST, &[Op::Function])?;
    let (mut entries, name) = (s.cx.entry_points_of(s.id(FIRST)), s.def(FIRST + 1).string(2));
    let is_fit = entries.clone().all(|entry| entry.model == ExecutionModel::GLCompute)
        && entries.any(|entry| entry.name == name);
    require!(
        is_fit,
        s.at(FIRST),
        Rule::KernelReflection,
        "{} must be a GLCompute entry point named \"{name}\"",
        s.shown(FIRST)
    );
    Ok(())
}
