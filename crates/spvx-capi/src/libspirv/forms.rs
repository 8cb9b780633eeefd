//! Finds the operands of an instruction, mostly without decoding it.
//!
//! Most instructions hold only ids, plain integers and at most one enumerant. Their opcode, length and enumerant then
//! fix their operands, so the first of each form is decoded, and all others in the process share its array.

use super::operands::spv_parsed_operand_t;
use super::spv_ext_inst_type_t;
use spvx::binary::{Instruction, Module, Value};
use spvx::grammar::{Import, OperandClass};
use spvx::spirv::{Id, Op};
use std::sync::OnceLock;

/// The opcodes above are those of extensions, and rare. So are longer instructions, and higher enumerants.
const OPCODES: usize = 512;
const LONGEST: usize = 8;
const ENUMERANTS: usize = 64;

enum Form {
    Fixed(Fixed),
    /// The enumerant in this word decides.
    Keyed(usize, Box<[OnceLock<Option<Fixed>>; ENUMERANTS]>),
    Other,
}

struct Fixed {
    operands: Box<[spv_parsed_operand_t]>,
    /// Bit n is set if word n refers to an id.
    ids: u8,
}

/// The operands of the instruction at `offset`, or none if it is faulty. `set` is that of an extended instruction.
/// Passing the instruction itself would keep the caller from holding it in registers.
#[inline]
pub fn operands<'s>(
    module: &Module,
    offset: usize,
    set: spv_ext_inst_type_t,
    scratch: &'s mut Vec<spv_parsed_operand_t>,
) -> Option<&'s [spv_parsed_operand_t]> {
    known(module, offset).or_else(move || decode(module, offset, set, scratch))
}

#[inline]
fn known(module: &Module, offset: usize) -> Option<&'static [spv_parsed_operand_t]> {
    type ByLength = [OnceLock<Form>; LONGEST];
    static FORMS: [OnceLock<Box<ByLength>>; OPCODES] = [const { OnceLock::new() }; OPCODES];
    let window: &[u32; LONGEST] = module.words().get(offset..)?.first_chunk()?;
    let by_length = FORMS.get(usize::from(window[0] as u16))?.get_or_init(Box::default);
    let fixed = match by_length
        .get((window[0] >> 16) as usize - 1)?
        .get_or_init(move || Form::of(module, module.instruction_at(offset)))
    {
        Form::Fixed(fixed) => fixed,
        Form::Keyed(word, forms) => forms
            .get(*window.get(*word)? as usize)?
            .get_or_init(move || Fixed::of(module, module.instruction_at(offset), *word))
            .as_ref()?,
        Form::Other => return None,
    };
    // The same work for each length spares a mispredicted branch.
    let zeros = (0..LONGEST).fold(0, |zeros, word| zeros | u8::from(window[word] == 0) << word);
    (zeros & fixed.ids == 0).then_some(&fixed.operands)
}

fn is_plain(class: OperandClass) -> bool {
    matches!(class, OperandClass::ResultType | OperandClass::Result | OperandClass::Id | OperandClass::Integer)
}

impl Form {
    /// A faulty instruction can only make its form `Other`, which is slower but never wrong.
    #[cold]
    fn of(module: &Module, instruction: Instruction) -> Form {
        match module.operands(instruction).flatten().find(|operand| !is_plain(operand.info.class())) {
            None => Fixed::of(module, instruction, 0).map_or(Form::Other, Form::Fixed),
            Some(key) if matches!(key.info.class(), OperandClass::Enumerant | OperandClass::Mask) => {
                Form::Keyed(key.word, Box::new([const { OnceLock::new() }; ENUMERANTS]))
            }
            Some(_) => Form::Other,
        }
    }
}

impl Fixed {
    /// None unless all operands are plain, but for the one in the word `key`.
    #[cold]
    fn of(module: &Module, instruction: Instruction, key: usize) -> Option<Fixed> {
        let (mut operands, mut ids) = (Vec::new(), 0);
        for operand in module.operands(instruction) {
            let operand = operand.ok().filter(|operand| operand.word == key || is_plain(operand.info.class()))?;
            ids |= u8::from(matches!(operand.value, Value::Id(_))) << operand.word;
            operands.push(spv_parsed_operand_t::new(
                operand.info,
                operand.word,
                spv_ext_inst_type_t::SPV_EXT_INST_TYPE_NONE,
            ));
        }
        Some(Fixed { operands: operands.into(), ids })
    }
}

#[inline(never)]
fn decode<'s>(
    module: &Module,
    offset: usize,
    set: spv_ext_inst_type_t,
    operands: &'s mut Vec<spv_parsed_operand_t>,
) -> Option<&'s [spv_parsed_operand_t]> {
    let instruction = module.instruction_at(offset);
    operands.clear();
    for operand in module.operands(instruction) {
        let operand = operand.ok()?;
        let parsed = spv_parsed_operand_t::new(operand.info, operand.word, set);
        operands.push(match operand.value {
            Value::Id(Id::NONE) => return None,
            Value::Number(number) => parsed.with_number(number.ty),
            Value::String(string) => spv_parsed_operand_t { num_words: string.word_count() as u16, ..parsed },
            _ => parsed,
        });
    }
    let is_unknown = instruction.op() == Op::ExtInstImport && module.import(instruction.id(1)) == Some(Import::Unknown);
    (!is_unknown).then_some(operands)
}
