//! Conversions between numbers and pointers.

use super::prelude::*;
use crate::spirv::AddressingModel;

const FROM_FLOAT: &[Want] = &[of(or_cooperative(FLOATS)).and(converted_lanes)];
const FROM_INT: &[Want] = &[of(or_cooperative(INTS)).and(converted_lanes)];
const SPECIFIC: &[StorageClass] =
    &[StorageClass::Workgroup, StorageClass::CrossWorkgroup, StorageClass::Function, StorageClass::CodeSectionINTEL];
const POINTER: Want = of(Class::POINTER);

pub const TABLE: Table = table! { Op:
    ConvertFToU => gives(of(or_cooperative(UINTS)), FROM_FLOAT).then(computable),
    ConvertFToS => gives(of(or_cooperative(INTS)), FROM_FLOAT).then(computable),
    ConvertSToF | ConvertUToF => gives(of(or_cooperative(FLOATS)), FROM_INT).then(computable),
    UConvert => gives(of(or_cooperative(UINTS)), FROM_INT).then(changes_width).taking(Marks::SMALL),
    SConvert => gives(of(or_cooperative(INTS)), FROM_INT).then(changes_width).taking(Marks::SMALL),
    FConvert => gives(of(or_cooperative(FLOATS)), FROM_FLOAT).then(changes_format).taking(Marks::SMALL),
    QuantizeToF16 => gives(of(FLOAT32S), &[SAME]),
    SatConvertSToU | SatConvertUToS => gives(of(INTS), &[of(INTS).lanes_of(RESULT)]),
    ConvertPtrToU => rule(|s| address(s, 3, 1)),
    ConvertUToPtr => rule(|s| address(s, 1, 3)),
    PtrCastToGeneric => gives(POINTER, &[POINTER]).then(|s| generic_cast(s, 1, 3)),
    GenericCastToPtr | GenericCastToPtrExplicit => gives(POINTER, &[POINTER]).then(|s| generic_cast(s, 3, 1)),
    Bitcast => rule(bitcast),
    ConvertUToAccelerationStructureKHR => gives(kind(Op::TypeAccelerationStructureKHR), &[by(uint64_or_pair)]),
};

pub fn uint64_or_pair(s: &Site, word: usize) -> Check {
    let is_fit = s.ty(word).is(UINT.and(Class::BITS_64)) || s.ty(word).is(vector(UINT32, 2));
    if is_fit {
        Ok(())
    } else {
        s.mismatch(word, format_args!("be a 64-bit unsigned integer, or a vector of two 32-bit ones"))
    }
}

fn converted_lanes(s: &Site, word: usize) -> Check {
    if s.result().is(Class::COOPERATIVE_MATRIX) || s.ty(word).is(Class::COOPERATIVE_MATRIX) {
        return super::cooperative::converted_shape(s, word);
    }
    ANY.lanes_of(RESULT).check(s, word, word)
}

fn computable(s: &Site) -> Check {
    s.expect_computable(1, s.result())
}

fn changes_width(s: &Site) -> Check {
    let width = s.result().width;
    require!(
        width != s.ty(3).width,
        s.at(3),
        Rule::IdleConversion,
        "{} must change the width, but both sides have {width} bits",
        s.op()
    );
    Ok(())
}

fn changes_format(s: &Site) -> Check {
    let component = s.result().leaf;
    require!(
        component != s.ty(3).leaf,
        s.at(3),
        Rule::IdleConversion,
        "OpFConvert must change the component type, but both sides have {}",
        s.cx.name(component)
    );
    Ok(())
}

/// A conversion between the pointer and the integer at these words.
fn address(s: &Site, pointer: usize, integer: usize) -> Check {
    let (cx, mut pointer_type) = (s.cx, s.ty(pointer));
    let lanes = if cx.has(Capability::MaskedGatherScatterINTEL) { LANES } else { Class::SCALAR };
    s.expect(integer, lanes.and(if integer == 1 { Class::UNSIGNED } else { Class::INT }))?;
    if s.ty(integer).is(Class::VECTOR) || (lanes == LANES && pointer_type.is(Class::VECTOR)) {
        s.expect(pointer, Class::VECTOR)?;
        s.expect(integer, Class::VECTOR)?;
        ANY.lanes_of(RESULT).check(s, 3, 3)?;
        pointer_type = cx.ty(pointer_type.element);
    }
    if !pointer_type.is_pointer() {
        s.expect(pointer, Class::POINTER)?;
    }
    require!(
        cx.addressing != AddressingModel::Logical,
        s,
        Rule::Addressing,
        "{} needs pointers with addresses, but the addressing model is Logical",
        s.op()
    );
    if cx.addressing == AddressingModel::PhysicalStorageBuffer64 {
        let storage = pointer_type.storage().unwrap_or_default();
        require!(
            storage == StorageClass::PhysicalStorageBuffer,
            s.at(pointer),
            Rule::PointerStorage,
            "only a PhysicalStorageBuffer pointer has an address, and this points into {storage}"
        );
        let width = s.ty(integer).width;
        require!(
            !cx.vulkan || width == 64,
            s.at(integer),
            Rule::Addressing.vuid(4710),
            "in Vulkan an address has 64 bits, but this integer has {width}"
        );
    }
    Ok(())
}

fn generic_cast(s: &Site, generic: usize, specific: usize) -> Check {
    s.expect_storage(generic, &[StorageClass::Generic], Rule::PointerStorage)?;
    s.expect_storage(specific, SPECIFIC, Rule::PointerStorage)?;
    if let Some(stated) = s.get(4) {
        s.expect_storage(specific, &[StorageClass(stated)], Rule::PointerStorage)?;
    }
    if s.ty(3).pointee() != s.result().pointee() {
        s.mismatch(3, format_args!("point to the same type as the result"))?;
    }
    Ok(())
}

#[inline(always)]
fn bitcast(s: &Site) -> Check {
    let (cx, result, operand) = (s.cx, s.result(), s.ty(3));
    for word in [1, 3] {
        if !(s.ty(word).is_pointer() || s.ty(word).is(or_cooperative(NUMBERS))) {
            s.mismatch(word, format_args!("be a pointer, or an integer or float scalar or vector"))?;
        }
    }
    if result.is(Class::COOPERATIVE_MATRIX) || operand.is(Class::COOPERATIVE_MATRIX) {
        super::cooperative::same_shape(s, 3, operand, result)?;
    }
    if result.is_pointer() != operand.is_pointer() {
        let number = if result.is_pointer() { 3 } else { 1 };
        let takes_vectors = cx.version >= Version::V1_5 || cx.has_extension("SPV_KHR_physical_storage_buffer");
        if !(takes_vectors && s.ty(number).is(vectors(INT32))) {
            s.expect(number, INT)?;
        }
    } else if !result.is_pointer() {
        let bits = |ty: &Type| u64::from(ty.width) * u64::from(ty.lanes);
        let is_open = bits(result) == 0 || bits(operand) == 0;
        require!(
            is_open || bits(result) == bits(operand),
            s.at(3),
            Rule::BitcastWidth,
            "OpBitcast must keep the number of bits, but it turns {} into {}",
            bits(operand),
            bits(result)
        );
    }
    // A pointer to a small type is as limited here as the type.
    s.expect_computable(1, if result.is_pointer() { cx.ty(result.pointee()) } else { result })
}

/// In a shader, a conversion with a rounding mode serves only to store a 16-bit float.
pub fn check_rounded_use(s: &Site, word: usize) -> Check {
    let cx = s.cx;
    if s.op() == Op::FConvert || cx.has(Capability::Float8EXT) && !s.ty(word).is(Class::IEEE_FLOAT) {
        return Ok(());
    }
    let pointer = s.ty(1);
    let storages = [
        StorageClass::StorageBuffer,
        StorageClass::Uniform,
        StorageClass::PushConstant,
        StorageClass::Input,
        StorageClass::Output,
        StorageClass::PhysicalStorageBuffer,
    ];
    let stores_half = s.op() == Op::Store && word == 2 && cx.ty(pointer.pointee()).is(FLOATS.and(Class::BITS_16));
    require!(
        stores_half && pointer.storage().is_some_and(|storage| storages.contains(&storage)),
        cx.at_def(s.id(word)),
        Rule::RoundingMode,
        "a conversion with FPRoundingMode may only be stored as a 16-bit float, into {}",
        one_of(storages);
        see_word(s.instruction, word, "used otherwise here")
    );
    Ok(())
}
