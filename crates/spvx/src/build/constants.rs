//! Makes each constant once, and specialization constants as often as asked.

use super::buffer::Home;
use super::error::Result;
use super::handles::{ANYWHERE, Def, Kind, NOWHERE};
use super::operand::extend;
use super::{Builder, Operand, Sign, Type, Value};
use crate::binary::{NumberKind, NumberType};
use crate::spirv::{Decoration, Id, Op};
use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;

/// A Rust type that stands for a SPIR-V scalar type.
pub trait Scalar: Copy {
    /// The type of number; none for `bool`.
    const TYPE: Option<NumberType>;

    /// The bits of the value.
    fn bits(self) -> u64;
}

macro_rules! scalars {
    ($($kind:expr => $($ty:ty),* : $bits:expr;)*) => {$($(
        impl Scalar for $ty {
            const TYPE: Option<NumberType> = Some(NumberType { kind: $kind, width: size_of::<$ty>() as u32 * 8 });

            #[inline]
            fn bits(self) -> u64 {
                let bits: fn($ty) -> u64 = $bits;
                bits(self)
            }
        }
    )*)*};
}

scalars! {
    NumberKind::Unsigned => u8, u16, u32, u64: |value| value as _;
    NumberKind::Signed => i8, i16, i32, i64: |value| value as _;
    NumberKind::Float(None) => f32, f64: |value| value.to_bits() as _;
}

impl Scalar for bool {
    const TYPE: Option<NumberType> = None;

    fn bits(self) -> u64 {
        self.into()
    }
}

/// The numbers that exist.
#[derive(Default)]
pub struct Scalars {
    hasher: DefaultHashBuilder,
    /// Where each is declared.
    numbers: HashTable<u32>,
    /// The types of Rust's numbers, by kind and width, with their exact form.
    types: [Option<(Type, NumberType)>; 12],
}

impl Builder<'_> {
    /// A constant of the type that matches Rust's.
    #[track_caller]
    #[inline]
    pub fn constant<T: Scalar>(&mut self, value: T) -> Value {
        self.run("constant", |b| b.make_scalar(value))
    }

    /// A constant of any scalar type, or a vector of them all alike. A float is rounded to the nearest; an
    /// integer must fit the width as signed or as unsigned.
    #[track_caller]
    pub fn constant_of<'a>(&mut self, ty: Type, value: impl Into<Operand<'a>>) -> Value {
        self.run("constant_of", |b| b.make_uniform(ty, value.into()))
    }

    /// A constant of any integer or float type, from the low bits of `bits`.
    #[track_caller]
    pub fn constant_from_bits(&mut self, ty: Type, bits: u64) -> Value {
        self.run("constant_from_bits", |b| {
            let number = b.number_type(ty)?;
            ensure!((1..=64).contains(&number.width), "literals of {} bits are not supported", number.width);
            b.make_number(ty, extend(bits, number))
        })
    }

    /// A constant vector, matrix, array or structure. It can be specialized if a part can.
    #[track_caller]
    pub fn constant_composite(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.run("constant_composite", |b| b.make_composite(ty, parts))
    }

    /// The zero of a type.
    #[track_caller]
    pub fn null(&mut self, ty: Type) -> Value {
        self.run("null", |b| {
            b.expect_storable(ty).and_then(|()| b.emit_known(Op::ConstantNull, Some(ty), &[])).map(Value)
        })
    }

    /// An undefined value of a type.
    #[track_caller]
    pub fn undef(&mut self, ty: Type) -> Value {
        self.run("undef", |b| b.expect_storable(ty).and_then(|()| b.emit_known(Op::Undef, Some(ty), &[])).map(Value))
    }

    /// A new specialization constant with this `SpecId`, whose default is the scalar constant `default`.
    #[track_caller]
    pub fn spec_constant(&mut self, spec_id: u32, default: Value) -> Value {
        self.run("spec_constant", |b| {
            let def = b.def(default);
            let op = match def.op {
                Op::ConstantTrue => Op::SpecConstantTrue,
                Op::ConstantFalse => Op::SpecConstantFalse,
                Op::Constant => Op::SpecConstant,
                _ => return Err(misuse!("the default {default} is not a scalar constant")),
            };
            let id = b.next_id();
            let buffer = &mut b.buffers[Home::DECLARATIONS];
            let words = [&[def.ty.0.0, id.0], &buffer.instruction(def.place as usize)[3..]].concat();
            let place = buffer.push(b.site, op, &words) as u32;
            b.define(Def { op, place, kind: Kind::SpecConstant, ..def });
            b.apply(id, &(Decoration::SpecId, spec_id).into()).map(|()| Value(id))
        })
    }

    /// An operation that is evaluated when the module is specialized.
    #[track_caller]
    pub fn spec_op(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Value {
        self.run("spec_op", |b| {
            b.emit_known(Op::SpecConstantOp, Some(ty), &[&[op.into()], operands].concat()).map(Value)
        })
    }

    /// The bits of an integer constant that cannot be specialized.
    #[inline]
    pub fn integer_value(&self, value: Value) -> Option<u64> {
        self.default_value(value).filter(|_| self.def(value).kind == Kind::Constant)
    }

    /// Whether a value is a constant, specializable or not.
    pub fn is_constant(&self, value: Value) -> bool {
        self.def(value).kind.is_constant()
    }

    #[inline]
    pub(super) fn default_value(&self, value: Value) -> Option<u64> {
        let def = self.def(value);
        let is_number = matches!(def.op, Op::Constant | Op::SpecConstant | Op::ConstantNull);
        (is_number && self.info_or_none(def.ty).op == Op::TypeInt).then(|| self.literal_bits(def))
    }

    #[inline]
    pub(super) fn literal_bits(&self, constant: Def) -> u64 {
        let words = self.buffers[Home::DECLARATIONS].instruction(constant.place as usize);
        words.get(3).map_or(0, |&low| u64::from(low) | words.get(4).map_or(0, |&high| u64::from(high) << 32))
    }

    #[inline]
    pub(super) fn make_u32(&mut self, value: u32) -> Result<Value> {
        self.make_scalar(value)
    }

    #[inline(always)]
    fn make_scalar<T: Scalar>(&mut self, value: T) -> Result<Value> {
        let Some(number) = T::TYPE else { return self.make_bool(value.bits() != 0) };
        let (ty, exact) = self.rust_type(number)?;
        Ok(self.intern_number(ty, number.width, extend(value.bits(), exact)))
    }

    #[inline(always)]
    pub(super) fn rust_type(&mut self, number: NumberType) -> Result<(Type, NumberType)> {
        let kind = match number.kind {
            NumberKind::Unsigned => 0,
            NumberKind::Signed => 4,
            NumberKind::Float(_) => 8,
        };
        let slot = kind + number.width.ilog2() as usize - 3;
        self.scalars.types[slot].map_or_else(|| self.new_rust_type(number, slot), Ok)
    }

    #[cold]
    fn new_rust_type(&mut self, number: NumberType, slot: usize) -> Result<(Type, NumberType)> {
        let ty = match number.kind {
            NumberKind::Unsigned => self.make_int(number.width, Sign::Unsigned)?,
            NumberKind::Signed => self.make_int(number.width, Sign::Signed)?,
            NumberKind::Float(_) => self.make_type(Op::TypeFloat, &[number.width])?,
        };
        let known = (ty, self.number_type(ty)?);
        Ok(*self.scalars.types[slot].insert(known))
    }

    pub(super) fn make_bool(&mut self, value: bool) -> Result<Value> {
        let ty = self.make_type(Op::TypeBool, &[])?;
        self.emit_known(if value { Op::ConstantTrue } else { Op::ConstantFalse }, Some(ty), &[]).map(Value)
    }

    /// `bits` are those of the literal's words.
    pub(super) fn make_number(&mut self, ty: Type, bits: u64) -> Result<Value> {
        let width = self.info(ty)?.width;
        Ok(self.intern_number(ty, width, bits))
    }

    #[inline(always)]
    fn intern_number(&mut self, ty: Type, width: u32, bits: u64) -> Value {
        let (id, count) = (self.next_id(), 3 + usize::from(width > 32));
        let narrow = if width < 32 { self.info_or_none(ty).narrow } else { 0 };
        let words = [ty.0.0, id.0, bits as u32, (bits >> 32) as u32, 0];
        let (Scalars { hasher, numbers, .. }, buffer) = (&mut self.scalars, &mut self.buffers[Home::DECLARATIONS]);
        let key_at = |&offset: &u32| {
            let words = buffer.instruction(offset as usize);
            (words[1], u64::from(words[3]) | words.get(4).map_or(0, |&high| u64::from(high) << 32))
        };
        let (key, offset, rehash) = ((ty.0.0, bits), buffer.words.len(), |at: &u32| hasher.hash_one(key_at(at)));
        if numbers.len() == numbers.capacity() {
            // Eightfold, as moving the entries is most of what a new constant costs.
            numbers.reserve(numbers.len() * 7 + 28, rehash);
        }
        match numbers.entry(hasher.hash_one(key), |at| key_at(at) == key, rehash) {
            Entry::Occupied(known) => return Value(Id(buffer.words[*known.get() as usize + 2])),
            Entry::Vacant(free) => _ = free.insert(offset as u32),
        }
        buffer.push_short(self.site, Op::Constant, words, count);
        self.needs.narrow_computed |= narrow;
        let cleared_for = if narrow == 0 { ANYWHERE } else { NOWHERE };
        Value(self.define(Def { ty, cleared_for, ..Def::new(Kind::Constant, Op::Constant, offset) }))
    }

    pub(super) fn make_uniform(&mut self, ty: Type, value: Operand) -> Result<Value> {
        let info = self.info(ty)?;
        match info.op {
            Op::TypeBool => self.make_bool(value.bits(NumberType { width: 1, ..NumberType::U32 })? != 0),
            Op::TypeVector => {
                let lanes = info.lanes.min(u16::MAX.into()) as usize;
                let part = self.make_uniform(info.element, value)?;
                self.make_composite(ty, &vec![part; lanes])
            }
            _ => self.make_number(ty, value.bits(self.number_type(ty)?)?),
        }
    }

    fn make_composite(&mut self, ty: Type, parts: &[Value]) -> Result<Value> {
        self.expect_parts(ty, parts)?;
        // The address of a global variable is known only when a kernel is loaded.
        let is_late = |kind| kind == Kind::SpecConstant || kind == Kind::Global && self.options.is_kernel();
        let mut op = Op::ConstantComposite;
        for &part in parts {
            let kind = self.def(part).kind;
            ensure!(kind == Kind::Constant || is_late(kind), "{part} is not a constant");
            op = if is_late(kind) { Op::SpecConstantComposite } else { op };
        }
        let operands: Vec<_> = parts.iter().map(|&part| part.into()).collect();
        self.emit_known(op, Some(ty), &operands).map(Value)
    }
}
