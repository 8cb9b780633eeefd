//! Tensors, and the layouts and views through which a matrix addresses memory.

use super::prelude::*;
use crate::spirv::TensorOperands as With;

const LAYOUT: Want = kind(Op::TypeTensorLayoutNV);
const VIEW: Want = kind(Op::TypeTensorViewNV);
const VALUES: &[Want] = &[SAME, of(INT32).repeated()];
const TENSOR: Want = kind(Op::TypeTensorARM).and(ranked);

pub const TABLE: Table = table! { Op:
    CreateTensorLayoutNV => gives(LAYOUT, &[]),
    CreateTensorViewNV => gives(VIEW, &[]),
    TensorLayoutSetBlockSizeNV | TensorLayoutSetDimensionNV | TensorLayoutSetStrideNV => gives(LAYOUT, VALUES).then(|s| per_dimension(s, 1)),
    TensorLayoutSliceNV => gives(LAYOUT, VALUES).then(|s| per_dimension(s, 2)),
    TensorLayoutSetClampValueNV => gives(LAYOUT, VALUES),
    TensorViewSetDimensionNV | TensorViewSetStrideNV => gives(VIEW, VALUES).then(|s| per_dimension(s, 1)),
    TensorViewSetClipNV => gives(VIEW, VALUES),
    TensorReadARM => needs(&[TENSOR]).then(|s| access(s, 3, 1, 5)),
    TensorWriteARM => needs(&[TENSOR]).then(|s| access(s, 1, 3, 4)),
    TensorQuerySizeARM => gives(of(INT), &[TENSOR, of(INT).constant()]).then(query_size),
};

fn per_dimension(s: &Site, each: u64) -> Check {
    let given = s.words_from(4).len() as u64;
    let needed = s.cx.integer(s.def(1).id(2)).map_or(given, |dimensions| dimensions.saturating_mul(each));
    require!(given == needed, s, Rule::PartCount, "{} takes {needed} values for this many dimensions, not {given}", s.op(); see(s.def(1), "declared here"));
    Ok(())
}

fn ranked(s: &Site, word: usize) -> Check {
    if s.cx.module.def(s.type_id(word)).get(3).is_some() {
        Ok(())
    } else {
        s.mismatch(word, format_args!("be a tensor with a rank"))
    }
}

fn rank(s: &Site, tensor: usize) -> Option<u64> {
    s.cx.integer(s.cx.module.def(s.type_id(tensor)).id(3))
}

pub fn expect_one_per_dimension(s: &Site, word: usize, rank: Option<u64>) -> Check {
    let array = s.ty(word);
    let is_fit = array.op == Op::TypeArray
        && s.cx.ty(array.element).is(INT)
        && s.cx.array_length(array).zip(rank).is_none_or(|(length, rank)| length == rank);
    if is_fit {
        Ok(())
    } else {
        s.mismatch(word, format_args!("be an array with an integer for each dimension of the tensor"))
    }
}

/// The words of the tensor, whose coordinates follow it, of the value, and of the optional mask.
fn access(s: &Site, tensor: usize, value: usize, mask_word: usize) -> Check {
    let (element, is_read) = (s.ty(tensor).element, value == 1);
    let moved = if s.ty(value).op == Op::TypeArray { s.ty(value).element } else { s.type_id(value) };
    if moved != element {
        s.mismatch(value, format_args!("be {}, the tensor's element type, or an array of that", s.cx.name(element)))?;
    }
    expect_one_per_dimension(s, tensor + 1, rank(s, tensor))?;
    let (mask, site) = (With(s.word(mask_word)), s.at(mask_word));
    let excluded =
        if is_read { With::MakeElementAvailableARM } else { With::MakeElementVisibleARM | With::OutOfBoundsValueARM };
    require!(
        !mask.intersects(excluded),
        site,
        Rule::MemoryOperand,
        "{} cannot have {}",
        s.op(),
        With(mask.0 & excluded.0)
    );
    let is_published = mask.intersects(With::MakeElementAvailableARM | With::MakeElementVisibleARM);
    require!(
        !is_published || mask.intersects(With::NonPrivateElementARM),
        site,
        Rule::MemoryOperand,
        "{mask} needs NonPrivateElementARM too"
    );
    if mask.intersects(With::OutOfBoundsValueARM) {
        s.expect_type(mask_word + 1, element, "the tensor's element type")
    } else {
        Ok(())
    }
}

fn query_size(s: &Site) -> Check {
    if let Some((dimension, rank)) = s.integer(4).zip(rank(s, 3)) {
        require!(
            dimension < rank,
            s.at(4),
            Rule::CompositeIndex,
            "the tensor has {rank} dimensions, so no dimension {dimension}"
        );
    }
    Ok(())
}
