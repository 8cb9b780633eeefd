//! The values that a caller gives to specialization constants.

use super::float::Format;
use super::{Scalar, ScalarKind, ScalarType};
use crate::diagnostic::printable;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

/// The number by which a host names a specialization constant: its `SpecId` decoration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpecId(pub u32);

impl fmt::Display for SpecId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A caller's value, before it meets the type of its constant.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// For a boolean.
    Bool(bool),
    /// For an integer type that holds it, for a float, or 0 and 1 for a boolean.
    Integer(i128),
    /// For a float. It is rounded to the nearest value.
    Float(f64),
    /// Read by the constant's type: `true`, `false`, a decimal number, or the bits after `0x`.
    Text(String),
    /// The value as it lies in host memory. A boolean is a `VkBool32`.
    Bytes(Vec<u8>),
}

macro_rules! settings_from {
    ($variant:ident: $($ty:ty),*) => {$(
        impl From<$ty> for Setting {
            fn from(value: $ty) -> Setting {
                Setting::$variant(value.into())
            }
        }
    )*};
}
settings_from!(Bool: bool);
settings_from!(Integer: u8, i8, u16, i16, u32, i32, u64, i64);
settings_from!(Float: f32, f64);

impl Setting {
    /// The value for a constant of type `ty`, if it is one.
    pub fn to_scalar(&self, ty: ScalarType) -> Option<Scalar> {
        let from_bits = |bits| Scalar::new(ty, bits);
        match (self, ty.kind) {
            (&Setting::Bool(value), ScalarKind::Bool) => Some(value.into()),
            (Setting::Bool(_), _) => None,
            (&Setting::Integer(value), ScalarKind::Bool) => matches!(value, 0 | 1).then(|| (value == 1).into()),
            (&Setting::Integer(value), ScalarKind::Float(_)) => Setting::Float(value as f64).to_scalar(ty),
            (&Setting::Integer(value), _) => from_bits(value as u64).filter(|fit| fit.to_integer() == Some(value)),
            (&Setting::Float(value), _) => from_bits(Format::of(ty)?.encode(value))
                .filter(|rounded| rounded.to_float().is_some_and(f64::is_finite) == value.is_finite()),
            (Setting::Bytes(bytes), _) => {
                let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
                let is_little = cfg!(target_endian = "little");
                let bits = if is_little { bytes.iter().rfold(0, push) } else { bytes.iter().fold(0, push) };
                from_bits(bits).filter(|_| bytes.len() == ty.size() as usize)
            }
            (Setting::Text(text), kind) => match (text.strip_prefix("0x").or(text.strip_prefix("0X")), kind) {
                (Some(digits), _) => {
                    let bits = u64::from_str_radix(digits, 16).ok()?;
                    from_bits(bits).filter(|fit| fit.bits() == bits)
                }
                (_, ScalarKind::Float(_)) => {
                    // Parsing at the type's own precision rounds once.
                    let value = if ty.width == 32 { text.parse::<f32>().ok()?.into() } else { text.parse().ok()? };
                    let has_overflowed = f64::is_infinite(value) && text.contains(|c: char| c.is_ascii_digit());
                    Setting::Float(value).to_scalar(ty).filter(|_| !has_overflowed)
                }
                _ => text.parse().map(Setting::Bool).or(text.parse().map(Setting::Integer)).ok()?.to_scalar(ty),
            },
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Setting::Bool(value) => value.fmt(f),
            Setting::Integer(value) => value.fmt(f),
            Setting::Float(value) => write!(f, "{value:?}"),
            Setting::Text(text) => write!(f, "`{}`", printable(text)),
            Setting::Bytes(bytes) => write!(f, "{} bytes", bytes.len()),
        }
    }
}

/// One `ID=VALUE` of a command line.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment(pub SpecId, pub Setting);

impl FromStr for Assignment {
    type Err = SpecializationError;

    fn from_str(text: &str) -> Result<Assignment, SpecializationError> {
        let parts = text.split_once('=').filter(|(_, value)| !value.trim().is_empty());
        parts
            .and_then(|(id, value)| {
                Some(Assignment(SpecId(id.trim().parse().ok()?), Setting::Text(value.trim().into())))
            })
            .ok_or_else(|| SpecializationError::Syntax(text.into()))
    }
}

/// A `VkSpecializationMapEntry`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapEntry {
    /// The constant.
    pub id: SpecId,
    /// Where its value starts in the data.
    pub offset: u32,
    /// How many bytes the value has.
    pub size: usize,
}

/// Values for some specialization constants. As in Vulkan, one that a module lacks is ignored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Specialization {
    settings: BTreeMap<SpecId, Setting>,
}

impl Specialization {
    /// No values.
    pub const fn new() -> Specialization {
        Specialization { settings: BTreeMap::new() }
    }

    /// Reads the two arrays of a `VkSpecializationInfo`.
    pub fn from_bytes(entries: &[MapEntry], data: &[u8]) -> Result<Specialization, SpecializationError> {
        let read = |&entry: &MapEntry| {
            let bytes = data.get(entry.offset as usize..).and_then(|rest| rest.get(..entry.size));
            let bytes = bytes.ok_or(SpecializationError::OutsideData { entry, data_size: data.len() })?;
            Ok(Assignment(entry.id, Setting::Bytes(bytes.into())))
        };
        entries.iter().map(read).collect()
    }

    /// Gives `id` a value, in place of any that it had.
    pub fn with(mut self, id: SpecId, value: impl Into<Setting>) -> Specialization {
        self.settings.insert(id, value.into());
        self
    }

    /// The value of `id`.
    #[inline]
    pub fn get(&self, id: SpecId) -> Option<&Setting> {
        self.settings.get(&id)
    }

    /// The constants that have a value, in rising order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = SpecId> {
        self.settings.keys().copied()
    }
}

/// The last value of an id counts.
impl FromIterator<Assignment> for Specialization {
    fn from_iter<I: IntoIterator<Item = Assignment>>(assignments: I) -> Specialization {
        assignments.into_iter().fold(Specialization::new(), |all, Assignment(id, value)| all.with(id, value))
    }
}

/// A caller's values cannot be used.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum SpecializationError {
    /// The text is not `ID=VALUE`.
    Syntax(String),
    /// A map entry reaches past the data.
    OutsideData { entry: MapEntry, data_size: usize },
    /// A value is not one of its constant's type.
    WrongType { id: SpecId, ty: ScalarType, setting: Setting },
}

impl fmt::Display for SpecializationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax(text) => write!(f, "`{}` is not a constant's number and a value, as in 0=64", printable(text)),
            Self::OutsideData { entry: MapEntry { id, offset, size }, data_size } => {
                write!(f, "specialization constant {id} takes {size} bytes at offset {offset}, of {data_size} in all")
            }
            Self::WrongType { id, ty, setting } => {
                write!(f, "specialization constant {id} has the type {ty}, which cannot take {setting}")
            }
        }
    }
}

impl std::error::Error for SpecializationError {}
