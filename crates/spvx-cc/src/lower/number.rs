//! Scalars and vectors as values of the module, with operators.
//!
//! Shaders have vectors of at most four lanes, so one of 8 or 16 is held as several of four.

use crate::types::{Class, Number};
use spvx::build::{Builder, Comparison, Operand, Sign, Type, Value};
use spvx::operands;
use spvx::spirv::{Decoration, GlslStd450, Op};
use std::cell::{Cell, RefCell, RefMut};
use std::collections::BTreeSet;

/// The most lanes of a vector in the module.
pub const NATIVE_LANES: u32 = 4;

/// The builder, shared by all the values so that they can have operators.
pub struct Emitter {
    builder: RefCell<Builder<'static>>,
    /// Whether float arithmetic must happen as written. Unless it is told so, Vulkan may reorder it.
    pub is_exact: Cell<bool>,
    /// The widths of the floats that are computed with.
    pub float_widths: RefCell<BTreeSet<u32>>,
}

/// A scalar or a vector.
#[derive(Clone, Copy)]
pub struct Num<'e> {
    pub e: &'e Emitter,
    pub ty: Number,
    parts: [Value; 4],
}

/// A second operand: a value of the first one's type, or a Rust number that becomes one.
pub trait Like<'e> {
    fn like(self, other: Num<'e>) -> Num<'e>;
}

impl<'e> Like<'e> for Num<'e> {
    fn like(self, other: Num<'e>) -> Num<'e> {
        self.splat(other.ty.lanes)
    }
}

impl<'e> Like<'e> for i128 {
    fn like(self, other: Num<'e>) -> Num<'e> {
        other.e.integer(other.ty, self)
    }
}

impl<'e> Like<'e> for f64 {
    fn like(self, other: Num<'e>) -> Num<'e> {
        other.e.constant(other.ty, other.ty.float_bits(self))
    }
}

fn sign(ty: Number) -> Sign {
    if ty.is_signed() { Sign::Signed } else { Sign::Unsigned }
}

/// The type of each native part of a `ty`, and how many there are.
pub fn parts_of(ty: Number) -> (Number, usize) {
    (ty.with_lanes(ty.lanes.min(NATIVE_LANES)), ty.lanes.div_ceil(NATIVE_LANES) as usize)
}

impl Emitter {
    pub fn new(builder: Builder<'static>) -> Emitter {
        Emitter { builder: builder.into(), is_exact: true.into(), float_widths: RefCell::default() }
    }

    pub fn into_builder(self) -> Builder<'static> {
        self.builder.into_inner()
    }

    /// The builder, for one call. Its arguments must not use the emitter.
    pub fn b(&self) -> RefMut<'_, Builder<'static>> {
        self.builder.borrow_mut()
    }

    /// The type of a `ty` as one value: an array, if it has several parts.
    pub fn ty(&self, ty: Number) -> Type {
        let (b, (part, count)) = (&mut *self.b(), parts_of(ty));
        let lane = match ty.class {
            Class::Bool => b.bool(),
            Class::Float => b.float(ty.bits()),
            _ => b.int(ty.bits(), sign(ty)),
        };
        let part = b.vector(lane, part.lanes);
        if count == 1 { part } else { b.array(part, count as u32) }
    }

    /// A value from its native parts, which `part` makes given their index and type.
    pub fn build(&self, ty: Number, mut part: impl FnMut(usize, Type) -> Value) -> Num<'_> {
        let (native, count) = parts_of(ty);
        let native = self.ty(native);
        if ty.is_float() {
            self.float_widths.borrow_mut().insert(ty.bits());
        }
        Num {
            e: self,
            ty,
            parts: std::array::from_fn(|at| if at < count { part(at, native) } else { Value::default() }),
        }
    }

    /// The inverse of [`Num::value`].
    pub fn wrap(&self, ty: Number, value: Value) -> Num<'_> {
        self.build(ty, |at, _| if ty.lanes <= NATIVE_LANES { value } else { self.b().extract(value, &[at as u32]) })
    }

    pub fn undefined(&self, ty: Number) -> Num<'_> {
        self.build(ty, |_, native| self.b().undef(native))
    }

    /// A constant with these bits in each lane.
    pub fn constant(&self, ty: Number, bits: u64) -> Num<'_> {
        let lane = self.build(ty.lane(), |_, native| match ty.class {
            Class::Bool => self.b().constant(bits != 0),
            _ => self.b().constant_from_bits(native, bits),
        });
        lane.splat(ty.lanes)
    }

    pub fn integer(&self, ty: Number, value: i128) -> Num<'_> {
        self.constant(ty, ty.integer_bits(value))
    }

    pub fn uint(&self, value: u32) -> Num<'_> {
        self.constant(Number::UINT, value.into())
    }

    /// The vector of these scalars, or the only one.
    pub fn vector<'e>(&'e self, lanes: &[Num<'e>]) -> Num<'e> {
        let values: Vec<_> = lanes.iter().map(|lane| lane.parts[0]).collect();
        self.build(lanes[0].ty.with_lanes(lanes.len() as u32), |at, native| {
            let (b, values) = (&mut *self.b(), values.chunks(NATIVE_LANES as usize).nth(at).unwrap_or_default());
            match values {
                &[only] => only,
                _ if values.iter().all(|&value| b.is_constant(value)) => b.constant_composite(native, values),
                _ => b.construct(native, values),
            }
        })
    }
}

impl<'e> Num<'e> {
    pub fn part(self, at: usize) -> Num<'e> {
        Num { ty: parts_of(self.ty).0, parts: [self.parts[at]; 4], ..self }
    }

    /// As one value, of the type that [`Emitter::ty`] gives.
    pub fn value(self) -> Value {
        if self.ty.lanes <= NATIVE_LANES {
            return self.parts[0];
        }
        let array = self.e.ty(self.ty);
        self.e.b().construct(array, &self.parts[..parts_of(self.ty).1])
    }

    /// The value of a scalar integer that is known now.
    pub fn known(self) -> Option<i128> {
        self.e.b().integer_value(self.parts[0]).map(|bits| self.ty.integer_value(bits))
    }

    pub fn of(self, value: impl Like<'e>) -> Num<'e> {
        value.like(self)
    }

    pub fn lane(self, index: u32) -> Num<'e> {
        let part = self.parts[(index / NATIVE_LANES) as usize];
        let extract = |_, _| if self.ty.lanes == 1 { part } else { self.e.b().extract(part, &[index % NATIVE_LANES]) };
        self.e.build(self.ty.lane(), extract)
    }

    pub fn lanes(self) -> Vec<Num<'e>> {
        (0..self.ty.lanes).map(|index| self.lane(index)).collect()
    }

    /// The lane at a computed `uint` index, which is in range.
    pub fn lane_at(self, index: Num<'e>) -> Num<'e> {
        if let Some(index) = index.known() {
            return self.lane(index as u32 % self.ty.lanes);
        }
        let count = parts_of(self.ty).1;
        let part =
            (1..count).fold(self.part(0), |part, at| (index >> 2).equals(at as i128).select(self.part(at), part));
        let within = if count == 1 { index } else { index & 3 };
        self.e.build(self.ty.lane(), |_, _| self.e.b().extract_lane(part.parts[0], within.parts[0]))
    }

    /// A lane past the end, as `.hi` of three lanes names, may be any.
    pub fn swizzle(self, picked: &[u32]) -> Num<'e> {
        let picked: Vec<_> = picked.iter().map(|lane| lane % self.ty.lanes).collect();
        if self.ty.lanes > NATIVE_LANES || picked.len() > NATIVE_LANES as usize {
            return self.e.vector(&picked.iter().map(|&lane| self.lane(lane)).collect::<Vec<_>>());
        }
        self.e.build(self.ty.with_lanes(picked.len() as u32), |_, _| self.e.b().swizzle(self.parts[0], &picked))
    }

    /// A scalar in each of `lanes`. A vector stays as it is.
    pub fn splat(self, lanes: u32) -> Num<'e> {
        if self.ty.lanes > 1 || lanes == 1 {
            return self;
        }
        let part = self.e.vector(&vec![self; lanes.min(NATIVE_LANES) as usize]);
        Num { ty: self.ty.with_lanes(lanes), parts: [part.parts[0]; 4], ..self }
    }

    /// The instruction `op` on each part of this and of `others`, giving a `ty`.
    pub fn op(self, op: Op, ty: Number, others: &[Num<'e>]) -> Num<'e> {
        self.e.build(ty, |at, native| self.e.b().op(op, native, &self.operands(others, at)))
    }

    /// An instruction of `GLSL.std.450`, likewise, giving this value's type.
    pub fn glsl(self, instruction: GlslStd450, others: &[Num<'e>]) -> Num<'e> {
        let others: Vec<_> = others.iter().map(|other| other.like(self)).collect();
        self.e.build(self.ty, |at, native| self.e.b().glsl(instruction, native, &self.operands(&others, at)))
    }

    fn operands(self, others: &[Num<'e>], at: usize) -> Vec<Operand<'static>> {
        std::iter::once(&self).chain(others).map(|operand| operand.parts[at].into()).collect()
    }

    fn zip(self, other: Num<'e>, ty: Number, combine: impl Fn(&mut Builder, Value, Value) -> Value) -> Num<'e> {
        self.e.build(ty, |at, _| combine(&mut self.e.b(), self.parts[at], other.parts[at]))
    }

    /// Keeps the device from merging the operation that gave this value with others.
    fn keep_apart(self) {
        let parts = self.parts[..parts_of(self.ty).1].iter().filter(|_| self.e.is_exact.get());
        parts.for_each(|&part| self.e.b().decorate(part, Decoration::NoContraction));
    }

    pub fn compare(self, comparison: Comparison, other: impl Like<'e>) -> Num<'e> {
        let ty = Number::BOOL.with_lanes(self.ty.lanes);
        self.zip(other.like(self), ty, |b, left, right| b.compare(comparison, sign(self.ty), left, right))
    }

    /// `self ? then : otherwise`, in each lane.
    pub fn select(self, then: Num<'e>, otherwise: impl Like<'e>) -> Num<'e> {
        let then = then.splat(self.ty.lanes);
        let (otherwise, is_shared) = (otherwise.like(then), self.ty.lanes == 1);
        let pick =
            |at| self.e.b().select(self.parts[if is_shared { 0 } else { at }], then.parts[at], otherwise.parts[at]);
        self.e.build(then.ty, |at, _| pick(at))
    }

    /// Converts each lane as a cast in C does. A scalar goes to all lanes of a vector.
    pub fn to(self, ty: Number) -> Num<'e> {
        let (from, to) = (self.ty, ty.with_lanes(self.ty.lanes));
        let converted = match self.known() {
            _ if from == to => self,
            Some(value) if !to.is_float() => self.e.integer(to, value),
            _ => self.e.build(to, |at, native| self.e.b().convert(self.parts[at], sign(from), native, sign(to))),
        };
        // A driver would otherwise take `(int)(float)x` for `x`.
        if from != to && from.class != Class::Bool && to.class != Class::Bool && (from.is_float() || to.is_float()) {
            converted.keep_apart();
        }
        converted.splat(ty.lanes)
    }

    pub fn with_class(self, class: Class) -> Num<'e> {
        self.reinterpret(self.ty.with_class(class))
    }

    /// The bits of each lane, as an unsigned integer.
    pub fn bits(self) -> Num<'e> {
        self.with_class(Class::Unsigned)
    }

    /// The same bytes as another type of the same size. A `bool` is a byte.
    pub fn reinterpret(self, ty: Number) -> Num<'e> {
        let (from, e) = (self.ty, self.e);
        let is_native = from.lanes.max(ty.lanes) <= NATIVE_LANES && from.lanes * from.bytes == ty.lanes * ty.bytes;
        if from == ty {
            self
        } else if from.class == Class::Bool {
            self.to(from.with_class(Class::Unsigned)).reinterpret(ty)
        } else if ty.class == Class::Bool {
            self.reinterpret(ty.with_class(Class::Unsigned)).to(ty)
        } else if from.lanes == ty.lanes || is_native {
            e.build(ty, |at, native| e.b().bitcast(self.parts[at], native))
        } else if from.lanes == 3 {
            self.swizzle(&[0, 1, 2, 2]).reinterpret(ty)
        } else if ty.lanes == 3 {
            self.reinterpret(ty.with_lanes(4)).swizzle(&[0, 1, 2])
        } else if from.bytes.max(ty.bytes) / from.bytes.min(ty.bytes) > NATIVE_LANES {
            self.reinterpret(Number::UINT.with_lanes(ty.size() / 4)).reinterpret(ty)
        } else {
            let lanes = self.lanes();
            let groups = lanes.chunks((ty.bytes / from.bytes).max(1) as usize);
            let piece = ty.with_lanes((from.bytes / ty.bytes).max(1));
            e.vector(&groups.flat_map(|group| e.vector(group).reinterpret(piece).lanes()).collect::<Vec<_>>())
        }
    }

    /// What C makes of a condition: 1 for a scalar, and -1 in each lane of a vector.
    pub fn truth_as(self, ty: Number) -> Num<'e> {
        if ty.lanes == 1 { self.to(ty) } else { self.select(self.e.integer(ty, -1), 0) }
    }

    pub fn is_nonzero(self) -> Num<'e> {
        self.to(Number::BOOL.with_lanes(self.ty.lanes))
    }

    pub fn has_top_bit(self) -> Num<'e> {
        self.with_class(Class::Signed).below(0)
    }

    /// Combines the lanes, from the first on.
    pub fn reduce(self, combine: impl Fn(Num<'e>, Num<'e>) -> Num<'e>) -> Num<'e> {
        (1..self.ty.lanes).fold(self.lane(0), |all, index| combine(all, self.lane(index)))
    }

    /// For floats, a NaN gives way to a number.
    pub fn min(self, other: impl Like<'e>) -> Num<'e> {
        self.glsl(self.by_class(GlslStd450::SMin, GlslStd450::UMin, GlslStd450::NMin), &[other.like(self)])
    }

    pub fn max(self, other: impl Like<'e>) -> Num<'e> {
        self.glsl(self.by_class(GlslStd450::SMax, GlslStd450::UMax, GlslStd450::NMax), &[other.like(self)])
    }

    pub fn by_class<T>(self, signed: T, unsigned: T, float: T) -> T {
        match self.ty.class {
            Class::Signed => signed,
            Class::Float => float,
            _ => unsigned,
        }
    }

    pub fn is_nan(self) -> Num<'e> {
        self.op(Op::IsNan, Number::BOOL.with_lanes(self.ty.lanes), &[])
    }

    pub fn magnitude(self) -> Num<'e> {
        self.glsl(GlslStd450::FAbs, &[])
    }

    /// The upper half of the product of integers.
    pub fn high_product(self, other: Num<'e>) -> Num<'e> {
        if self.ty.bytes < 4 {
            let wide = self.ty.with_bytes(4);
            return ((self.to(wide) * other.to(wide)) >> i128::from(self.ty.bits())).to(self.ty);
        }
        let op = if self.ty.is_signed() { Op::SMulExtended } else { Op::UMulExtended };
        self.e.build(self.ty, |at, native| {
            let b = &mut *self.e.b();
            let halves = b.structure("", [native, native]);
            let product = b.op(op, halves, operands![self.parts[at], other.parts[at]]);
            b.extract(product, &[1])
        })
    }
}

macro_rules! comparisons {
    ($($name:ident = $comparison:ident)*) => {
        impl<'e> Num<'e> {$(
            pub fn $name(self, other: impl Like<'e>) -> Num<'e> {
                self.compare(Comparison::$comparison, other)
            }
        )*}
    };
}

comparisons!(equals = Equal differs = NotEqual below = Less at_most = LessOrEqual above = Greater at_least = GreaterOrEqual);

macro_rules! operators {
    ($($operator:ident $method:ident = |$b:ident, $sign:pat_param, $left:ident, $right:ident| $emit:expr;)*) => {$(
        impl<'e, T: Like<'e>> std::ops::$operator<T> for Num<'e> {
            type Output = Num<'e>;

            fn $method(self, other: T) -> Num<'e> {
                let $sign = sign(self.ty);
                let result = self.zip(other.like(self), self.ty, |$b, $left, $right| $emit);
                if self.ty.is_float() {
                    result.keep_apart();
                }
                result
            }
        }
    )*};
}

operators! {
    Add add = |b, _, left, right| b.add(left, right);
    Sub sub = |b, _, left, right| b.sub(left, right);
    Mul mul = |b, _, left, right| b.mul(left, right);
    Div div = |b, sign, left, right| b.div(sign, left, right);
    BitAnd bitand = |b, _, left, right| b.and(left, right);
    BitOr bitor = |b, _, left, right| b.or(left, right);
    BitXor bitxor = |b, _, left, right| b.xor(left, right);
    Shl shl = |b, _, left, right| b.shift_left(left, right);
    Shr shr = |b, sign, left, right| b.shift_right(sign, left, right);
    Rem rem = |b, sign, left, right| if sign == Sign::Signed {
        // In Vulkan, OpSRem is undefined for negative operands.
        let quotient = b.div(sign, left, right);
        let whole = b.mul(quotient, right);
        b.sub(left, whole)
    } else {
        b.rem(sign, left, right)
    };
}

impl<'e> std::ops::Neg for Num<'e> {
    type Output = Num<'e>;

    fn neg(self) -> Num<'e> {
        self.zip(self, self.ty, |b, value, _| b.neg(value))
    }
}

impl<'e> std::ops::Not for Num<'e> {
    type Output = Num<'e>;

    fn not(self) -> Num<'e> {
        self.zip(self, self.ty, |b, value, _| b.not(value))
    }
}
