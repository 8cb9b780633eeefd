//! Shifts, bitwise operations and bit fields.

use super::prelude::*;

const LIKE_RESULT: Want = of(INTS).lanes_of(RESULT).width_of(RESULT);
const BASE: Want = SAME.and(vulkan_width);

pub const TABLE: Table = table! { Op:
    ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => gives(of(INTS), &[LIKE_RESULT, of(INTS).lanes_of(RESULT)]),
    BitwiseOr | BitwiseXor | BitwiseAnd | Not => gives(of(INTS), &[LIKE_RESULT, LIKE_RESULT]),
    BitFieldInsert => gives(of(INTS), &[BASE, SAME, of(INT), of(INT)]),
    BitFieldSExtract | BitFieldUExtract => gives(of(INTS), &[BASE, of(INT), of(INT)]),
    BitReverse => gives(of(INTS), &[BASE]),
    BitCount => gives(of(INTS), &[of(INTS).lanes_of(RESULT).and(vulkan_width)]),
};

fn vulkan_width(s: &Site, word: usize) -> Check {
    let width = s.ty(word).width;
    let is_free = !s.cx.vulkan || s.cx.options.allow_vulkan_32_bit_bitwise;
    require!(
        is_free || width == 32,
        s.at(word),
        Rule::BitWidth.vuid(10824),
        "in Vulkan {} must have 32 bits, but it has {width}",
        s.subject(word)
    );
    Ok(())
}
