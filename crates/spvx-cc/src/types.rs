//! The types of OpenCL C, without qualifiers or typedefs.

use crate::tree::{Attributes, RecordId};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
}

/// A scalar or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    pub class: Class,
    /// The size of one lane.
    pub bytes: u32,
    pub lanes: u32,
}

impl Number {
    pub const BOOL: Number = Number::scalar(Class::Bool, 1);
    pub const INT: Number = Number::scalar(Class::Signed, 4);
    pub const UINT: Number = Number::unsigned(4);
    pub const ULONG: Number = Number::unsigned(8);
    pub const HALF: Number = Number::scalar(Class::Float, 2);
    pub const FLOAT: Number = Number::scalar(Class::Float, 4);

    pub const fn scalar(class: Class, bytes: u32) -> Number {
        Number { class, bytes, lanes: 1 }
    }

    pub const fn unsigned(bytes: u32) -> Number {
        Number::scalar(Class::Unsigned, bytes)
    }

    /// The scalar or vector that OpenCL C calls `name`.
    pub fn named(name: &str) -> Option<Number> {
        let scalar = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = if scalar == name { 1 } else { name[scalar.len()..].parse().ok()? };
        let (class, bytes) = match scalar {
            "bool" => (Class::Bool, 1),
            "half" => (Class::Float, 2),
            "float" => (Class::Float, 4),
            "double" => (Class::Float, 8),
            _ => {
                let signed = scalar.strip_prefix('u').unwrap_or(scalar);
                let rank = ["char", "short", "int", "long"].iter().position(|&name| name == signed)?;
                (if signed == scalar { Class::Signed } else { Class::Unsigned }, 1 << rank)
            }
        };
        matches!(lanes, 1..=4 | 8 | 16).then_some(Number { class, bytes, lanes })
    }

    pub fn with_class(self, class: Class) -> Number {
        Number { class, ..self }
    }

    pub fn with_bytes(self, bytes: u32) -> Number {
        Number { bytes, ..self }
    }

    pub fn with_lanes(self, lanes: u32) -> Number {
        Number { lanes, ..self }
    }

    pub fn lane(self) -> Number {
        self.with_lanes(1)
    }

    pub fn bits(self) -> u32 {
        self.bytes * 8
    }

    /// Three lanes take the room of four.
    pub fn size(self) -> u32 {
        self.bytes * self.lanes.next_power_of_two()
    }

    pub fn is_float(self) -> bool {
        self.class == Class::Float
    }

    pub fn is_signed(self) -> bool {
        self.class == Class::Signed
    }

    /// The least and the greatest value of an integer type.
    pub fn range(self) -> (i128, i128) {
        let count = 1i128 << self.bits();
        if self.is_signed() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }

    /// The bits of a lane that holds `value`.
    pub fn integer_bits(self, value: i128) -> u64 {
        match self.class {
            Class::Bool => u64::from(value != 0),
            Class::Float => self.float_bits(value as f64),
            _ => value as u64 & u64::MAX >> (64 - self.bits()),
        }
    }

    /// The bits of a float lane that holds the nearest to `value`.
    pub fn float_bits(self, value: f64) -> u64 {
        match self.bytes {
            2 => half::f16::from_f64(value).to_bits().into(),
            4 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    /// The value of an integer lane with these bits.
    pub fn integer_value(self, bits: u64) -> i128 {
        let spare = 64 - self.bits();
        if self.is_signed() { ((bits << spare) as i64 >> spare).into() } else { (bits << spare >> spare).into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Private,
    Global,
    Constant,
    Local,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Number(Number),
    Pointer(Rc<Type>, Space),
    /// The length of a flexible array member is zero.
    Array(Rc<Type>, u32),
    Record(RecordId),
    /// A SPIR-V type that the record's attributes declare.
    Opaque(RecordId),
}

impl Type {
    pub fn number(&self) -> Option<Number> {
        if let Type::Number(number) = self { Some(*number) } else { None }
    }

    pub fn pointee(&self) -> Option<&Type> {
        if let Type::Pointer(pointee, _) = self { Some(pointee) } else { None }
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Type::Array(..) | Type::Record(_))
    }
}

/// A structure or a union, as clang laid it out.
#[derive(Default)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
    pub size: u32,
    pub alignment: u32,
    pub is_union: bool,
    pub attributes: Attributes,
}

pub struct Field {
    pub name: String,
    pub ty: Type,
    pub offset: u32,
    pub attributes: Attributes,
}
