//! Keeps each type once, with its facts, and answers questions about it.

use super::buffer::Home;
use super::error::Result;
use super::handles::{Def, Kind};
use super::{Builder, Sign, Type, Value};
use crate::binary::{NumberType, Section};
use crate::limits::MAX_BUILT_DEPTH;
use crate::spirv::{Id, Op, StorageClass};

/// The kinds of number below 32 bits, as a set.
pub type Narrow = u8;
pub const INT_8: Narrow = 1;
pub const INT_16: Narrow = 2;
pub const FLOAT_16: Narrow = 4;
pub const BFLOAT_16: Narrow = 8;

#[derive(Default)]
pub struct TypeInfo {
    pub op: Op,
    /// The opcode of a scalar, or of the components of a vector or matrix.
    pub scalar: Op,
    /// Their bits.
    pub width: u32,
    /// The components, columns or members; 1 for a scalar.
    pub lanes: u32,
    /// The component, column, element, pointee, image or return type.
    pub element: Type,
    pub storage: StorageClass,
    pub narrow: Narrow,
    pub number: Option<NumberType>,
    pub depth: u16,
    /// The bytes of its largest component.
    pub scalar_alignment: u8,
    /// Where it is declared; nowhere for a forward pointer that lacks its pointee.
    pub offset: Option<u32>,
    /// Its decorations and names, as instructions with zero for the target.
    pub attached: Box<[u32]>,
    /// What it was before it was laid out.
    pub origin: Type,
    /// Whether a variant was made of it. It is then left out of the module unless something uses it.
    pub is_draft: bool,
    /// Whether it is an operand of an instruction that declares no type.
    pub is_used: bool,
    /// The pointer to it that was last asked for.
    pub pointer: Option<(StorageClass, Type)>,
}

/// What a type is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum TypeKind {
    Void,
    Bool,
    Int {
        width: u32,
        sign: Sign,
    },
    Float {
        width: u32,
    },
    Vector {
        component: Type,
        lanes: u32,
    },
    Matrix {
        column: Type,
        columns: u32,
    },
    /// A runtime array has no length.
    Array {
        element: Type,
        length: Option<Value>,
    },
    /// [`Builder::member_type`] gives the members.
    Struct {
        members: u32,
    },
    Pointer {
        storage: StorageClass,
        pointee: Type,
    },
    /// Any other type, or `OpNop` for a handle that is none.
    Other(Op),
}

impl Builder<'_> {
    /// The type of a value.
    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.def(value).ty
    }

    /// What a type is.
    pub fn kind(&self, ty: Type) -> TypeKind {
        let TypeInfo { op, width, lanes, element, storage, .. } = *self.info_or_none(ty);
        let fourth = self.declaration(ty).get(3).copied();
        match op {
            Op::TypeVoid => TypeKind::Void,
            Op::TypeBool => TypeKind::Bool,
            Op::TypeInt => TypeKind::Int { width, sign: if fourth == Some(0) { Sign::Unsigned } else { Sign::Signed } },
            Op::TypeFloat => TypeKind::Float { width },
            Op::TypeVector => TypeKind::Vector { component: element, lanes },
            Op::TypeMatrix => TypeKind::Matrix { column: element, columns: lanes },
            Op::TypeArray | Op::TypeRuntimeArray => TypeKind::Array { element, length: fourth.map(|id| Value(Id(id))) },
            Op::TypeStruct => TypeKind::Struct { members: lanes },
            Op::TypePointer => TypeKind::Pointer { storage, pointee: element },
            _ => TypeKind::Other(op),
        }
    }

    /// The type of a member, element, column or component, if `index` is within `ty`.
    pub fn member_type(&self, ty: Type, index: u32) -> Option<Type> {
        self.part(ty, Some(index.into())).ok()
    }

    #[inline(always)]
    pub(super) fn info(&self, ty: Type) -> Result<&TypeInfo> {
        Ok(&self.types[self.place_of(ty, Kind::Type)?])
    }

    #[inline(always)]
    pub(super) fn info_or_none(&self, ty: Type) -> &TypeInfo {
        let def = self.def(ty);
        &self.types[if def.kind == Kind::Type { def.place as usize } else { 0 }]
    }

    /// The type of `value`, with its facts.
    #[inline(always)]
    pub(super) fn typed(&self, value: Value) -> Result<(Type, &TypeInfo)> {
        let ty = self.def(value).ty;
        ensure!(ty.0 != Id::NONE, "{value} is not a value of this builder");
        Ok((ty, &self.types[self.def(ty).place as usize]))
    }

    /// The words that declare `ty`.
    #[inline(always)]
    pub(super) fn declaration(&self, ty: Type) -> &[u32] {
        self.info_or_none(ty).offset.map_or(&[], |offset| self.buffers[Home::DECLARATIONS].instruction(offset as usize))
    }

    #[inline]
    pub(super) fn number_type(&self, ty: Type) -> Result<NumberType> {
        self.info(ty)?.number.ok_or_else(|| misuse!("{} is not an integer or float type", self.describe(ty)))
    }

    #[inline(always)]
    pub(super) fn expect_type(&self, role: &str, value: Value, ty: Type) -> Result {
        if self.def(value).ty == ty && ty.0 != Id::NONE { Ok(()) } else { self.wrong_type(role, value, ty) }
    }

    #[cold]
    fn wrong_type(&self, role: &str, value: Value, ty: Type) -> Result {
        let found = self.describe(self.typed(value)?.0);
        Err(misuse!("{role} must be {}, but {value} is {found}", self.describe(ty)))
    }

    #[inline]
    pub(super) fn expect_storable(&self, ty: Type) -> Result {
        ensure!(!matches!(self.info(ty)?.op, Op::TypeVoid | Op::TypeFunction), "no value can be {}", self.describe(ty));
        Ok(())
    }

    /// A type as messages name it.
    #[cold]
    pub(super) fn describe(&self, ty: Type) -> String {
        let brief = |ty| match self.kind(ty) {
            TypeKind::Void => "void".to_owned(),
            TypeKind::Bool => "bool".to_owned(),
            TypeKind::Int { width, sign } => format!("{}{width}", if sign == Sign::Signed { 'i' } else { 'u' }),
            TypeKind::Float { width } => format!("f{width}"),
            TypeKind::Vector { component, lanes } => format!("vec{lanes}<{}>", self.describe(component)),
            _ => format!("{} {ty}", self.op_name(self.info_or_none(ty).op)),
        };
        match self.kind(ty) {
            TypeKind::Pointer { storage, pointee } => format!("a {storage} pointer to {}", brief(pointee)),
            _ => brief(ty),
        }
    }

    /// The declaration of `ty` as [`Builder::intern_type`] takes it.
    pub(super) fn key_of(&self, ty: Type) -> Vec<u32> {
        [&[self.info_or_none(ty).op.0.into(), 0], self.declaration(ty).get(2..).unwrap_or_default()].concat()
    }

    /// `words` are an opcode, a zero and the checked operands.
    pub(super) fn intern_type(&mut self, words: &mut Vec<u32>, attached: Vec<u32>) -> Result<Type> {
        let (op, count) = (Op(words[0] as u16), words.len());
        if op == Op::TypeForwardPointer {
            self.buffers[Home::DECLARATIONS].push(self.site, op, &words[1..]);
            return Ok(Type(Id(words[1])));
        }
        // The order in which decorations were given, and any repeat, make no difference.
        let mut parts: Vec<_> = instructions(&attached).collect();
        parts.sort_unstable_by_key(|part| (part[0] as u16, &part[1..]));
        parts.dedup();
        if !parts.is_empty() {
            words[1] = count as u32;
            parts.iter().for_each(|part| words.extend_from_slice(part));
        }
        if let Some(id) = self.interner.get(words) {
            return Ok(Type(id));
        }
        let mut info = self.facts(&words[..count])?;
        let id = self.define(Def::new(Kind::Type, op, self.types.len()));
        self.interner.insert(words, id);
        words[1] = id.0;
        info.offset = Some(self.buffers[Home::DECLARATIONS].push(self.site, op, &words[1..count]) as u32);
        info.attached = words[count..].into();
        self.types.push(info);
        for part in parts {
            let op = Op(part[0] as u16);
            let buffer = &mut self.buffers[Home::Section(Section::of(op, self.options.grammar))];
            let start = buffer.push(self.site, op, &part[1..]);
            buffer.words[start + 1] = id.0;
        }
        self.imply_from_type(Type(id), &words[..count]);
        Ok(Type(id))
    }

    fn facts(&self, words: &[u32]) -> Result<TypeInfo> {
        let (op, word) = (Op(words[0] as u16), |index: usize| words.get(index).copied().unwrap_or(0));
        let (plain, element) = (TypeInfo { op, ..TypeInfo::default() }, Type(Id(word(2))));
        let info = match op {
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => {
                let narrow = match (op, word(2)) {
                    (Op::TypeInt, 8) => INT_8,
                    (Op::TypeInt, 16) => INT_16,
                    (Op::TypeFloat, 16) if words.len() == 3 => FLOAT_16,
                    (Op::TypeFloat, 16) => BFLOAT_16,
                    _ => 0,
                };
                TypeInfo {
                    scalar: op,
                    width: word(2),
                    lanes: 1,
                    narrow,
                    number: NumberType::declared_by(words),
                    ..plain
                }
            }
            Op::TypeVector
            | Op::TypeMatrix
            | Op::TypeVectorIdEXT
            | Op::TypeCooperativeMatrixKHR
            | Op::TypeCooperativeMatrixNV => {
                let TypeInfo { scalar, width, narrow, depth, .. } = *self.info(element)?;
                let lanes = if matches!(op, Op::TypeVector | Op::TypeMatrix) { word(3) } else { 0 };
                TypeInfo { scalar, width, narrow, lanes, element, depth: depth + 1, ..plain }
            }
            Op::TypeArray | Op::TypeRuntimeArray => {
                let TypeInfo { narrow, depth, .. } = *self.info(element)?;
                TypeInfo { element, narrow, depth: depth + 1, ..plain }
            }
            Op::TypeStruct => words[2..].iter().try_fold(plain, |sum, &member| {
                let member = self.info(Type(Id(member)))?;
                let (narrow, depth) = (sum.narrow | member.narrow, sum.depth.max(member.depth + 1));
                Ok(TypeInfo { narrow, depth, lanes: sum.lanes + 1, ..sum })
            })?,
            Op::TypePointer => {
                let element = Type(Id(word(3)));
                self.info(element)?;
                TypeInfo { storage: StorageClass(word(2)), element, ..plain }
            }
            Op::TypeUntypedPointerKHR => TypeInfo { storage: StorageClass(word(2)), ..plain },
            Op::TypeImage | Op::TypeSampledImage | Op::TypeFunction => {
                self.info(element)?;
                TypeInfo { element, ..plain }
            }
            _ => plain,
        };
        ensure!(info.depth <= MAX_BUILT_DEPTH, "types nest deeper than the limit of {MAX_BUILT_DEPTH}");
        let of_part = |&part: &u32| self.info_or_none(Type(Id(part))).scalar_alignment;
        let scalar_alignment = match op {
            Op::TypePointer | Op::TypeUntypedPointerKHR => 8,
            Op::TypeStruct => words[2..].iter().map(of_part).max().unwrap_or(0),
            _ => of_part(&info.element.0.0).max((info.width / 8) as u8),
        };
        Ok(TypeInfo { scalar_alignment, ..info })
    }
}

/// Splits a run of instructions.
pub fn instructions(mut words: &[u32]) -> impl Iterator<Item = &[u32]> {
    std::iter::from_fn(move || words.split_off(..(words.first()? >> 16) as usize))
}
