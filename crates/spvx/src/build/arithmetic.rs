//! Arithmetic, comparisons and conversions. Each finds its own result type.

use super::error::Result;
use super::type_table::TypeInfo;
use super::{Builder, Type, Value};
use crate::spirv::{Op, StorageClass};

/// How an integer is read. It is an argument, and not taken from the type, because kernels have no signed types.
/// Operations on floats ignore it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Sign {
    Signed,
    Unsigned,
}

/// A comparison, as in C: with a NaN, only `NotEqual` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// The opcodes of one operation for integers, floats and booleans; `OpNop` where it has none.
type Family = [Op; 3];
const NO: Op = Op::Nop;

impl Sign {
    #[inline]
    fn pick(self, signed: Op, unsigned: Op) -> Op {
        if self == Sign::Signed { signed } else { unsigned }
    }
}

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident($($sign:ident)?) = $family:expr;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        #[inline]
        pub fn $name(&mut self, $($sign: Sign,)? left: Value, right: Value) -> Value {
            self.run(stringify!($name), |b| b.combine($family, left, right))
        }
    )*};
}

impl Builder<'_> {
    operations! {
        /// `left + right`, for scalars or vectors of one type.
        add() = [Op::IAdd, Op::FAdd, NO];
        /// `left - right`.
        sub() = [Op::ISub, Op::FSub, NO];
        /// `left * right`, component by component. See also [`Builder::product`].
        mul() = [Op::IMul, Op::FMul, NO];
        /// `left / right`.
        div(sign) = [sign.pick(Op::SDiv, Op::UDiv), Op::FDiv, NO];
        /// `left % right` as in C, with the sign of `left`.
        rem(sign) = [sign.pick(Op::SRem, Op::UMod), Op::FRem, NO];
        /// `left & right`, for integers or booleans.
        and() = [Op::BitwiseAnd, NO, Op::LogicalAnd];
        /// `left | right`, for integers or booleans.
        or() = [Op::BitwiseOr, NO, Op::LogicalOr];
        /// `left ^ right`, for integers or booleans.
        xor() = [Op::BitwiseXor, NO, Op::LogicalNotEqual];
    }

    /// `-value`.
    #[track_caller]
    pub fn neg(&mut self, value: Value) -> Value {
        self.run("neg", |b| b.apply_to([Op::SNegate, Op::FNegate, NO], value))
    }

    /// `~value` for integers, and `!value` for booleans.
    #[track_caller]
    pub fn not(&mut self, value: Value) -> Value {
        self.run("not", |b| b.apply_to([Op::Not, NO, Op::LogicalNot], value))
    }

    /// `value << count`.
    #[track_caller]
    pub fn shift_left(&mut self, value: Value, count: Value) -> Value {
        self.run("shift_left", |b| b.shift(Op::ShiftLeftLogical, value, count))
    }

    /// `value >> count`.
    #[track_caller]
    pub fn shift_right(&mut self, sign: Sign, value: Value, count: Value) -> Value {
        self.run("shift_right", |b| b.shift(sign.pick(Op::ShiftRightArithmetic, Op::ShiftRightLogical), value, count))
    }

    /// Compares scalars, or vectors component by component.
    #[track_caller]
    #[inline]
    pub fn compare(&mut self, comparison: Comparison, sign: Sign, left: Value, right: Value) -> Value {
        let family = match comparison {
            Comparison::Equal => [Op::IEqual, Op::FOrdEqual, Op::LogicalEqual],
            Comparison::NotEqual => [Op::INotEqual, Op::FUnordNotEqual, Op::LogicalNotEqual],
            Comparison::Less => [sign.pick(Op::SLessThan, Op::ULessThan), Op::FOrdLessThan, NO],
            Comparison::LessOrEqual => [sign.pick(Op::SLessThanEqual, Op::ULessThanEqual), Op::FOrdLessThanEqual, NO],
            Comparison::Greater => [sign.pick(Op::SGreaterThan, Op::UGreaterThan), Op::FOrdGreaterThan, NO],
            Comparison::GreaterOrEqual => {
                [sign.pick(Op::SGreaterThanEqual, Op::UGreaterThanEqual), Op::FOrdGreaterThanEqual, NO]
            }
        };
        self.run("compare", |b| b.make_comparison(family, left, right))
    }

    /// `condition ? then : otherwise`, with both computed. The condition is one boolean, or one for each component.
    #[track_caller]
    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.run("select", |b| b.make_select(condition, then, otherwise))
    }

    /// A product of linear algebra: of a matrix, vector or scalar with another. Two vectors give their dot product.
    #[track_caller]
    pub fn product(&mut self, left: Value, right: Value) -> Value {
        self.run("product", |b| {
            let ((left_type, l), (right_type, r)) = (b.typed(left)?, b.typed(right)?);
            let rows = |matrix: &TypeInfo| b.info_or_none(matrix.element).lanes;
            let (op, ty) = match (l.op, r.op) {
                _ if (l.scalar, r.scalar, l.width) != (Op::TypeFloat, Op::TypeFloat, r.width) => (NO, left_type),
                (Op::TypeFloat, Op::TypeFloat) => (Op::FMul, left_type),
                (Op::TypeVector, Op::TypeFloat) => (Op::VectorTimesScalar, left_type),
                (Op::TypeMatrix, Op::TypeFloat) => (Op::MatrixTimesScalar, left_type),
                (Op::TypeFloat, Op::TypeVector) => {
                    return b.code(Op::VectorTimesScalar, Some(right_type), right, &[left], &[]);
                }
                (Op::TypeFloat, Op::TypeMatrix) => {
                    return b.code(Op::MatrixTimesScalar, Some(right_type), right, &[left], &[]);
                }
                (Op::TypeVector, Op::TypeVector) if l.lanes == r.lanes => (Op::Dot, l.element),
                (Op::TypeMatrix, Op::TypeVector) if l.lanes == r.lanes => (Op::MatrixTimesVector, l.element),
                (Op::TypeVector, Op::TypeMatrix) if l.lanes == rows(r) => {
                    (Op::VectorTimesMatrix, b.make_vector(l.element, r.lanes)?)
                }
                (Op::TypeMatrix, Op::TypeMatrix) if l.lanes == rows(r) => {
                    (Op::MatrixTimesMatrix, b.make_type(Op::TypeMatrix, &[l.element.0.0, r.lanes])?)
                }
                _ => (NO, left_type),
            };
            ensure!(op != NO, "{} cannot be multiplied by {}", b.describe(left_type), b.describe(right_type));
            b.code(op, Some(ty), left, &[right], &[])
        })
    }

    /// Converts as a cast in C does: between booleans, integers and floats of as many components, between
    /// pointers, and between pointers and integers. `from` and `to` say how each side's integers are read.
    #[track_caller]
    pub fn convert(&mut self, value: Value, from: Sign, ty: Type, to: Sign) -> Value {
        self.run("convert", |b| b.make_conversion(value, from, ty, to))
    }

    /// The same bits as another type.
    #[track_caller]
    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        self.run("bitcast", |b| {
            let ((source, from), to) = (b.typed(value)?, b.info(ty)?);
            let is_pointer = |info: &TypeInfo| matches!(info.op, Op::TypePointer | Op::TypeUntypedPointerKHR);
            let bits = |info: &TypeInfo| u64::from(info.width) * u64::from(info.lanes);
            let fits = is_pointer(from) || is_pointer(to) || from.width != 0 && bits(from) == bits(to);
            ensure!(fits, "{} has not the bits of {}", b.describe(source), b.describe(ty));
            if source == ty { Ok(value) } else { b.code(Op::Bitcast, Some(ty), value, &[], &[]) }
        })
    }

    /// The opcode of `family` for `value`, and its type.
    #[inline(always)]
    fn choose(&self, family: Family, value: Value) -> Result<(Op, Type)> {
        let (ty, info) = self.typed(value)?;
        let op = match info.scalar {
            _ if info.op == Op::TypeMatrix => NO,
            Op::TypeInt => family[0],
            Op::TypeFloat => family[1],
            Op::TypeBool => family[2],
            _ => NO,
        };
        ensure!(op != NO, "the operation does not apply to {}, the type of {value}", self.describe(ty));
        Ok((op, ty))
    }

    fn combine(&mut self, family: Family, left: Value, right: Value) -> Result<Value> {
        let (op, ty) = self.choose(family, left)?;
        self.expect_type("the right operand", right, ty)?;
        if matches!(op, Op::UDiv | Op::UMod) {
            return self.unsigned(op, ty, left, &[right]);
        }
        self.code(op, Some(ty), left, &[right], &[])
    }

    /// An instruction that takes only unsigned types, for a result of any sign.
    fn unsigned(&mut self, op: Op, ty: Type, first: Value, rest: &[Value]) -> Result<Value> {
        let TypeInfo { width, lanes, .. } = *self.info(ty)?;
        let scalar = self.make_type(Op::TypeInt, &[width, 0])?;
        let unsigned = if lanes == 0 { ty } else { self.make_vector(scalar, lanes)? };
        let cast = |b: &mut Self, value, ty| {
            if b.type_of(value) == ty { Ok(value) } else { b.code(Op::Bitcast, Some(ty), value, &[], &[]) }
        };
        let result = match *rest {
            [second] => {
                let (first, second) = (cast(self, first, unsigned)?, cast(self, second, unsigned)?);
                self.code(op, Some(unsigned), first, &[second], &[])?
            }
            _ => self.code(op, Some(unsigned), first, &[], &[])?,
        };
        cast(self, result, ty)
    }

    fn apply_to(&mut self, family: Family, value: Value) -> Result<Value> {
        let (op, ty) = self.choose(family, value)?;
        self.code(op, Some(ty), value, &[], &[])
    }

    fn shift(&mut self, op: Op, value: Value, count: Value) -> Result<Value> {
        let ((_, ty), (_, count_type)) = (self.choose([op, NO, NO], value)?, self.choose([op, NO, NO], count)?);
        ensure!(
            self.info(ty)?.lanes == self.info(count_type)?.lanes,
            "the count must have as many components as the value"
        );
        self.code(op, Some(ty), value, &[count], &[])
    }

    fn make_comparison(&mut self, family: Family, left: Value, right: Value) -> Result<Value> {
        let (op, ty) = self.choose(family, left)?;
        self.expect_type("the right operand", right, ty)?;
        let boolean = self.booleans(self.info(ty)?.lanes)?;
        self.code(op, Some(boolean), left, &[right], &[])
    }

    #[inline]
    fn booleans(&mut self, lanes: u32) -> Result<Type> {
        if self.boolean == Type::default() {
            self.boolean = self.make_type(Op::TypeBool, &[])?;
        }
        if lanes == 1 { Ok(self.boolean) } else { self.make_vector(self.boolean, lanes) }
    }

    fn make_select(&mut self, mut condition: Value, then: Value, otherwise: Value) -> Result<Value> {
        let ((ty, info), (condition_type, chooser)) = (self.typed(then)?, self.typed(condition)?);
        self.expect_type("the second choice", otherwise, ty)?;
        let lanes = if info.op == Op::TypeVector { info.lanes } else { 1 };
        let fits = chooser.scalar == Op::TypeBool && (chooser.lanes == 1 || chooser.lanes == lanes);
        ensure!(fits, "{} cannot choose between two of {}", self.describe(condition_type), self.describe(ty));
        if chooser.lanes != lanes && self.options.version < crate::spirv::Version::V1_4 {
            condition = self.make_splat(condition, lanes)?;
        }
        self.code_of_any_type(Op::Select, ty, condition, &[then, otherwise])
    }

    fn make_conversion(&mut self, value: Value, from: Sign, ty: Type, to: Sign) -> Result<Value> {
        let ((source_type, source), target) = (self.typed(value)?, self.info(ty)?);
        let form = |info: &TypeInfo| if info.op == Op::TypeVector { info.scalar } else { info.op };
        let is_same_shape = source.lanes.max(1) == target.lanes.max(1);
        let op = match (form(source), form(target)) {
            _ if source_type == ty => return Ok(value),
            _ if !is_same_shape => NO,
            (Op::TypeBool, Op::TypeInt | Op::TypeFloat) => {
                let (one, zero) = (self.make_uniform(ty, 1.into())?, self.make_uniform(ty, 0.into())?);
                return self.make_select(value, one, zero);
            }
            (Op::TypeInt | Op::TypeFloat, Op::TypeBool) => {
                let zero = self.make_uniform(source_type, 0.into())?;
                return self.make_comparison([Op::INotEqual, Op::FUnordNotEqual, NO], value, zero);
            }
            (Op::TypeInt, Op::TypeInt) if source.width == target.width => Op::Bitcast,
            (Op::TypeInt, Op::TypeInt) => from.pick(Op::SConvert, Op::UConvert),
            (Op::TypeInt, Op::TypeFloat) => from.pick(Op::ConvertSToF, Op::ConvertUToF),
            (Op::TypeFloat, Op::TypeInt) => to.pick(Op::ConvertFToS, Op::ConvertFToU),
            (Op::TypeFloat, Op::TypeFloat) => Op::FConvert,
            (Op::TypePointer, Op::TypeInt) => Op::ConvertPtrToU,
            (Op::TypeInt, Op::TypePointer) => Op::ConvertUToPtr,
            (Op::TypePointer, Op::TypePointer) if source.storage == target.storage => Op::Bitcast,
            (Op::TypePointer, Op::TypePointer) if [source.storage, target.storage].contains(&StorageClass::Generic) => {
                let op =
                    if source.storage == StorageClass::Generic { Op::GenericCastToPtr } else { Op::PtrCastToGeneric };
                let moved = self.make_pointer(target.storage, source.element)?;
                let moved = self.general_code(op, Some(moved), value, &[], &[])?;
                return self.make_conversion(moved, from, ty, to);
            }
            _ => NO,
        };
        ensure!(op != NO, "{} cannot be converted to {}", self.describe(source_type), self.describe(ty));
        match op {
            Op::UConvert | Op::ConvertFToU => self.unsigned(op, ty, value, &[]),
            Op::ConvertPtrToU | Op::ConvertUToPtr => self.general_code(op, Some(ty), value, &[], &[]),
            _ => self.code(op, Some(ty), value, &[], &[]),
        }
    }
}
