//! `spvBinaryParse`, which shows a module to callbacks.

use super::operands::{set_type, spv_parsed_operand_t};
use super::spv_ext_inst_type_t::{self, SPV_EXT_INST_TYPE_NONE};
use super::{forms, spv_context_t, spv_diagnostic, spv_endianness_t, spv_result_t, target_of};
use crate::boundary::{self, Outcome, call, number, put};
use spvx::binary::{ByteOrder, Module};
use spvx::drop_in::{Readable, refusal};
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// The five words of a header.
#[repr(C)]
pub struct spv_parsed_header_t {
    pub magic: u32,
    pub version: u32,
    pub generator: u32,
    pub bound: u32,
    pub reserved: u32,
}

/// One instruction. It and its arrays last only until the callback returns.
#[repr(C)]
pub struct spv_parsed_instruction_t {
    /// In this machine's byte order.
    pub words: *const u32,
    pub num_words: u16,
    pub opcode: u16,
    /// The set of an extended instruction.
    pub ext_inst_type: spv_ext_inst_type_t,
    /// Zero if it has none.
    pub type_id: u32,
    /// Zero if it has none.
    pub result_id: u32,
    pub operands: *const spv_parsed_operand_t,
    pub num_operands: u16,
}

/// Is shown the header, and returns `SPV_SUCCESS` to go on.
pub type spv_parsed_header_fn_t = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        endian: spv_endianness_t,
        magic: u32,
        version: u32,
        generator: u32,
        id_bound: u32,
        reserved: u32,
    ) -> MaybeUninit<spv_result_t>,
>;

/// Is shown an instruction, and returns `SPV_SUCCESS` to go on.
pub type spv_parsed_instruction_fn_t = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        parsed_instruction: &spv_parsed_instruction_t,
    ) -> MaybeUninit<spv_result_t>,
>;

/// Shows the header and then each instruction to the callbacks, which may be null and must not throw. It stops at
/// the first fault. It also stops if a callback returns anything but `SPV_SUCCESS`, and returns that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvBinaryParse(
    context: Option<&spv_context_t>,
    user_data: *mut c_void,
    words: *const u32,
    num_words: usize,
    parse_header: spv_parsed_header_fn_t,
    parse_instruction: spv_parsed_instruction_fn_t,
    diagnostic: *mut spv_diagnostic,
) -> MaybeUninit<spv_result_t> {
    // SAFETY: the pointer is null or writable. No reference to it lives while a callback, which may know it, runs.
    let report = |value| put(unsafe { diagnostic.as_mut() }, value);
    report(std::ptr::null_mut());
    let (mut failure, mut stop) = (std::ptr::null_mut(), None);
    let result = call(Some(&mut failure).filter(|_| !diagnostic.is_null()), || {
        target_of(context)?;
        // SAFETY: the caller passes that many words.
        let words = unsafe { boundary::words(words, num_words) }?;
        let Readable { module, rest } = Readable::new(&words)?;
        // SAFETY: the answer comes from C.
        let unless_success = |answer| Some(answer).filter(|&answer| unsafe { number(answer) } != 0);
        let [magic, version, generator, bound, reserved] = module.header().to_words();
        let endian = match module.byte_order() {
            ByteOrder::Little => spv_endianness_t::SPV_ENDIANNESS_LITTLE,
            ByteOrder::Big => spv_endianness_t::SPV_ENDIANNESS_BIG,
        };
        // SAFETY: the callback is the caller's, and gets the caller's data.
        let header =
            parse_header.map(|show| unsafe { show(user_data, endian, magic, version, generator, bound, reserved) });
        stop = match header.and_then(unless_success) {
            // SAFETY: likewise, and the instruction's arrays outlast the callback.
            None => walk(&module, |parsed| unless_success(unsafe { parse_instruction?(user_data, parsed) }))?,
            stop => stop,
        };
        if stop.is_some() { Ok(()) } else { rest }
    });
    if !failure.is_null() {
        report(failure);
    }
    stop.unwrap_or(MaybeUninit::new(result))
}

/// Shows each instruction, until `show` gives something.
fn walk<T>(module: &Module, mut show: impl FnMut(&spv_parsed_instruction_t) -> Option<T>) -> Outcome<Option<T>> {
    let mut scratch = Vec::with_capacity(32);
    for instruction in module.instructions() {
        let (op, words, offset) = (instruction.op(), instruction.words(), instruction.offset());
        let set = if op.is_ext_inst() { set_type(module, instruction.id(3)) } else { SPV_EXT_INST_TYPE_NONE };
        let operands = forms::operands(module, offset, set, &mut scratch);
        let result = instruction.result_id();
        let is_first = result.is_none_or(|id| module.definition_offset(id) == Some(offset));
        let Some(operands) = operands.filter(|_| is_first) else {
            return Err(refusal(module, module.instruction_at(offset)).expect("both look for the same faults"));
        };
        let stop = show(&spv_parsed_instruction_t {
            words: words.as_ptr(),
            num_words: words.len() as u16,
            opcode: op.0,
            ext_inst_type: set,
            type_id: instruction.result_type().unwrap_or_default().0,
            result_id: result.unwrap_or_default().0,
            operands: operands.as_ptr(),
            num_operands: operands.len() as u16,
        });
        if stop.is_some() {
            return Ok(stop);
        }
    }
    Ok(None)
}
