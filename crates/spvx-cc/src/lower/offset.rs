//! Offsets in bytes, kept as sums so that they can become indexes again without division.

use super::number::{Emitter, Num};
use crate::types::Number;

pub fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// `index * stride`.
#[derive(Clone, Copy)]
struct Term<'e> {
    /// A `uint`. Arithmetic on it wraps, so it may stand for a negative number.
    index: Num<'e>,
    stride: i64,
    /// What the index is known to stay below, without being negative.
    bound: Option<u32>,
}

/// A constant plus terms.
#[derive(Clone, Default)]
pub struct Offset<'e> {
    pub constant: i64,
    terms: Vec<Term<'e>>,
}

impl<'e> Offset<'e> {
    pub fn plus(mut self, bytes: i64) -> Self {
        self.constant = self.constant.wrapping_add(bytes);
        self
    }

    /// Adds `index * stride`, for an integer of any type.
    pub fn plus_index(mut self, index: Num<'e>, stride: i64, bound: Option<u32>) -> Self {
        let index = index.to(Number::UINT);
        match index.known() {
            Some(index) => return self.plus(i64::from(index as i32) * stride),
            None if stride != 0 => self.terms.push(Term { index, stride, bound }),
            None => {}
        }
        self
    }

    /// A pointer may go one past the end of an array, and come back.
    pub fn without_bounds(mut self) -> Self {
        self.terms.iter_mut().for_each(|term| term.bound = None);
        self
    }

    pub fn is_constant(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn is_zero(&self) -> bool {
        self.constant == 0 && self.is_constant()
    }

    /// What all that the terms add is a multiple of.
    pub fn modulus(&self) -> i64 {
        self.terms.iter().fold(0, |all, term| gcd(all, term.stride))
    }

    /// The greatest power of two that divides it for certain.
    pub fn alignment(&self) -> u32 {
        1 << (self.modulus() | self.constant).trailing_zeros().min(31)
    }

    /// The greatest value, if all terms have bounds.
    pub fn last(&self) -> Option<i64> {
        self.terms.iter().try_fold(self.constant, |sum, term| Some(sum + (i64::from(term.bound?) - 1) * term.stride))
    }

    /// The value as a `uint` in units of `unit`, which divides every stride.
    pub fn in_units(&self, e: &'e Emitter, unit: i64) -> Num<'e> {
        let scaled = |term: &Term<'e>| {
            if term.stride == unit { term.index } else { term.index * i128::from(term.stride / unit) }
        };
        let constant = i128::from(self.constant.div_euclid(unit));
        match self.terms.iter().map(scaled).reduce(|sum, term| sum + term) {
            Some(sum) if constant == 0 => sum,
            Some(sum) => sum + constant,
            None => e.integer(Number::UINT, constant),
        }
    }

    /// Splits an offset into an array into the element's, which `stride` divides, and that within the element.
    pub fn split(self, e: &'e Emitter, stride: i64) -> (Offset<'e>, Offset<'e>) {
        let (whole, partial) = self.terms.iter().partition(|term| term.stride % stride == 0);
        let within = Offset { constant: self.constant.rem_euclid(stride), terms: partial };
        if within.last().is_some_and(|last| last < stride) {
            return (Offset { constant: self.constant - within.constant, terms: whole }, within);
        }
        let unit = gcd(stride, within.modulus());
        let (units, count) = (self.in_units(e, unit), stride / unit);
        let element = Offset::default().plus_index(units / i128::from(count), stride, None);
        let start = Offset::default().plus(within.constant % unit);
        (element, start.plus_index(units % i128::from(count), unit, Some(count as u32)))
    }
}
