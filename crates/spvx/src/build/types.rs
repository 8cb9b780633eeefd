//! Makes each type once, and answers questions about it.

use super::buffer::Home;
use super::error::Result;
use super::handles::{Def, Kind};
use super::{Builder, Decorator, Operand, Sign, Storage, Type, Value};
use crate::binary::{NumberType, Section};
use crate::operands;
use crate::spirv::{AccessQualifier, Dim, Id, ImageFormat, Op, StorageClass};

/// How deep arrays and structures may nest.
const MAX_DEPTH: u16 = 512;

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
    depth: u16,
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
    pointer: Option<(StorageClass, Type)>,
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

/// A member of a structure. A plain [`Type`] converts to one.
#[derive(Clone, Debug)]
pub struct Member<'a> {
    ty: Type,
    name: &'a str,
    decorators: Vec<Decorator<'a>>,
}

impl<'a> Member<'a> {
    /// A member with a debug name, unless that is empty.
    pub fn new(name: &'a str, ty: Type) -> Self {
        Member { ty, name, decorators: Vec::new() }
    }

    /// Adds a decoration.
    pub fn with(mut self, decorator: impl Into<Decorator<'a>>) -> Self {
        self.decorators.push(decorator.into());
        self
    }
}

impl From<Type> for Member<'_> {
    fn from(ty: Type) -> Self {
        Member::new("", ty)
    }
}

/// The operands of `OpTypeImage`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Image {
    pub sampled_type: Type,
    pub dim: Dim,
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    /// Whether a shader reads and writes it without a sampler.
    pub storage: bool,
    pub format: ImageFormat,
    /// For kernels only.
    pub access: Option<AccessQualifier>,
}

impl Image {
    /// A plain image of unknown format.
    pub fn new(sampled_type: Type, dim: Dim) -> Image {
        let format = ImageFormat::Unknown;
        Image {
            sampled_type,
            dim,
            depth: false,
            arrayed: false,
            multisampled: false,
            storage: false,
            format,
            access: None,
        }
    }
}

macro_rules! shorthands {
    ($($(#[$doc:meta])* $name:ident = $op:ident $($word:literal)*;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $name(&mut self) -> Type {
            self.run(stringify!($name), |b| b.make_type(Op::$op, &[$($word),*]))
        }
    )*};
}

impl Builder<'_> {
    shorthands! {
        /// `OpTypeVoid`.
        void = TypeVoid;
        /// `OpTypeBool`.
        bool = TypeBool;
        /// The unsigned integer of 32 bits.
        u32 = TypeInt 32 0;
        /// The float of 32 bits.
        f32 = TypeFloat 32;
        /// `OpTypeSampler`.
        sampler = TypeSampler;
    }

    /// The signed integer of 32 bits.
    #[track_caller]
    pub fn i32(&mut self) -> Type {
        self.run("i32", |b| b.make_int(32, Sign::Signed))
    }

    /// An integer type. Kernels have only unsigned ones, so there `sign` is ignored.
    #[track_caller]
    pub fn int(&mut self, width: u32, sign: Sign) -> Type {
        self.run("int", |b| b.make_int(width, sign))
    }

    /// An IEEE 754 float type.
    #[track_caller]
    pub fn float(&mut self, width: u32) -> Type {
        self.run("float", |b| {
            ensure!(matches!(width, 16 | 32 | 64), "a float has 16, 32 or 64 bits, not {width}");
            b.make_type(Op::TypeFloat, &[width])
        })
    }

    /// A vector type, or `component` itself for one lane.
    #[track_caller]
    pub fn vector(&mut self, component: Type, lanes: u32) -> Type {
        self.run("vector", |b| b.make_vector(component, lanes))
    }

    /// A matrix type.
    #[track_caller]
    pub fn matrix(&mut self, column: Type, columns: u32) -> Type {
        self.run("matrix", |b| {
            let info = b.info(column)?;
            ensure!(
                (info.op, info.scalar) == (Op::TypeVector, Op::TypeFloat),
                "a column cannot be {}",
                b.describe(column)
            );
            ensure!((2..=4).contains(&columns), "a matrix has 2 to 4 columns, not {columns}");
            b.emit_type(Op::TypeMatrix, operands![column, columns])
        })
    }

    /// An array type.
    #[track_caller]
    pub fn array(&mut self, element: Type, length: u32) -> Type {
        self.run("array", |b| {
            let length = b.make_u32(length)?;
            b.make_array(element, length)
        })
    }

    /// An array type whose length is a constant or a specialization constant.
    #[track_caller]
    pub fn array_of(&mut self, element: Type, length: Value) -> Type {
        self.run("array_of", |b| b.make_array(element, length))
    }

    /// An array type whose length the buffer decides.
    #[track_caller]
    pub fn runtime_array(&mut self, element: Type) -> Type {
        self.run("runtime_array", |b| {
            b.expect_storable(element)?;
            b.emit_type(Op::TypeRuntimeArray, operands![element])
        })
    }

    /// A structure type. Its name, which may be empty, and its members' names and decorations are part of its identity.
    #[track_caller]
    pub fn structure<'a>(&mut self, name: &str, members: impl IntoIterator<Item: Into<Member<'a>>>) -> Type {
        self.run("structure", |b| b.make_structure(name, members))
    }

    /// `ty` with one more decoration: another type. Only structures, arrays and pointers can have any.
    #[track_caller]
    pub fn decorated<'a>(&mut self, ty: Type, decorator: impl Into<Decorator<'a>>) -> Type {
        self.run("decorated", |b| b.make_decorated(ty, &decorator.into()))
    }

    /// A pointer type.
    #[track_caller]
    pub fn pointer<'a>(&mut self, storage: impl Into<Storage<'a>>, pointee: Type) -> Type {
        self.run("pointer", |b| {
            let storage = b.use_storage(storage.into())?;
            b.make_pointer(storage, pointee)
        })
    }

    /// A pointer type whose pointee is given later, to [`Builder::complete_pointer`], so that a structure can
    /// point to itself.
    #[track_caller]
    pub fn forward_pointer(&mut self, storage: StorageClass) -> Type {
        self.run("forward_pointer", |b| {
            b.pass_enumerant(crate::grammar::OperandKind::StorageClass, storage.0, super::encode::Trust::None)?;
            b.types.push(TypeInfo { op: Op::TypePointer, storage, scalar_alignment: 8, ..TypeInfo::default() });
            let ty = Type(b.define(Def::new(Kind::Type, Op::TypePointer, b.types.len() - 1)));
            b.emit_type(Op::TypeForwardPointer, operands![ty, storage])
        })
    }

    /// Gives a [forward pointer](Builder::forward_pointer) its pointee. [`Builder::pointer`] finds it from then on.
    #[track_caller]
    pub fn complete_pointer(&mut self, pointer: Type, pointee: Type) {
        self.run("complete_pointer", |b| {
            let (place, target) = (b.place_of(pointer, Kind::Type)?, b.place_of(pointee, Kind::Type)?);
            ensure!(b.types[place].offset.is_none(), "{pointer} is not a forward pointer that lacks its pointee");
            ensure!(b.types[target].op == Op::TypeStruct, "a forward pointer must point to a structure");
            let storage = b.types[place].storage;
            let key = [Op::TypePointer.0.into(), 0, storage.0, pointee.0.0];
            ensure!(
                b.interner.get(&key).is_none(),
                "another pointer to {pointee} was made before this one was complete"
            );
            b.interner.insert(&key, pointer.0);
            let offset =
                b.buffers[Home::DECLARATIONS].push(b.site, Op::TypePointer, &[pointer.0.0, storage.0, pointee.0.0]);
            (b.types[place].offset, b.types[place].element) = (Some(offset as u32), pointee);
            b.imply_from_type(pointer, &key);
            Ok(())
        });
    }

    /// An image type.
    #[track_caller]
    pub fn image(&mut self, image: Image) -> Type {
        self.run("image", |b| {
            let Image { sampled_type, dim, depth, arrayed, multisampled, storage, format, access } = image;
            let sampled = if b.options.is_kernel() { 0 } else { 1 + u32::from(storage || dim == Dim::SubpassData) };
            let mut operands = operands![sampled_type, dim, depth, arrayed, multisampled, sampled, format].to_vec();
            operands.extend(access.map(Operand::from));
            b.emit_type(Op::TypeImage, &operands)
        })
    }

    /// The type of an image with its sampler.
    #[track_caller]
    pub fn sampled_image(&mut self, image: Type) -> Type {
        self.run("sampled_image", |b| {
            ensure!(b.info(image)?.op == Op::TypeImage, "{} is not an image", b.describe(image));
            b.emit_type(Op::TypeSampledImage, operands![image])
        })
    }

    /// As [`Builder::emit`], for any instruction that declares a type.
    #[track_caller]
    pub fn declare_type(&mut self, op: Op, operands: &[Operand]) -> Type {
        self.run("declare_type", |b| {
            let declares_type = b.options.grammar.instruction(op).is_none_or(|info| info.declares_type());
            ensure!(declares_type, "{op} does not declare a type");
            b.emit_type(op, operands)
        })
    }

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

    pub(super) fn emit_type(&mut self, op: Op, operands: &[Operand]) -> Result<Type> {
        self.emit_known(op, None, operands).map(Type)
    }

    /// A type of at most two operands, which the caller has checked and which have no requirements.
    #[inline]
    pub(super) fn make_type(&mut self, op: Op, operands: &[u32]) -> Result<Type> {
        let mut key = [op.0.into(), 0, 0, 0];
        key[2..][..operands.len()].copy_from_slice(operands);
        let key = &key[..2 + operands.len()];
        self.interner.get(key).map_or_else(|| self.intern_type(&mut key.to_vec(), Vec::new()), |id| Ok(Type(id)))
    }

    pub(super) fn make_int(&mut self, width: u32, sign: Sign) -> Result<Type> {
        ensure!(matches!(width, 8 | 16 | 32 | 64), "an integer has 8, 16, 32 or 64 bits, not {width}");
        self.make_type(Op::TypeInt, &[width, u32::from(sign == Sign::Signed && !self.options.is_kernel())])
    }

    pub(super) fn make_vector(&mut self, component: Type, lanes: u32) -> Result<Type> {
        let info = self.info(component)?;
        ensure!(info.op == info.scalar, "a component cannot be {}", self.describe(component));
        let fits = if self.options.is_kernel() { matches!(lanes, 1..=4 | 8 | 16) } else { lanes > 0 };
        ensure!(fits, "a vector cannot have {lanes} components");
        if lanes == 1 { Ok(component) } else { self.make_type(Op::TypeVector, &[component.0.0, lanes]) }
    }

    fn make_array(&mut self, element: Type, length: Value) -> Result<Type> {
        self.expect_storable(element)?;
        let is_integer = self.typed(length)?.1.op == Op::TypeInt && self.def(length).kind.is_constant();
        ensure!(is_integer && self.integer_value(length) != Some(0), "an array's length must be a constant above zero");
        self.make_type(Op::TypeArray, &[element.0.0, length.0.0])
    }

    #[inline(always)]
    pub(super) fn make_pointer(&mut self, storage: StorageClass, pointee: Type) -> Result<Type> {
        let place = self.place_of(pointee, Kind::Type)?;
        match self.types[place].pointer {
            Some((last, pointer)) if last == storage => Ok(pointer),
            _ => self.find_pointer(storage, pointee, place),
        }
    }

    fn find_pointer(&mut self, storage: StorageClass, pointee: Type, place: usize) -> Result<Type> {
        let pointer = match self.interner.get(&[Op::TypePointer.0.into(), 0, storage.0, pointee.0.0]) {
            Some(id) => Type(id),
            None => self.emit_type(Op::TypePointer, operands![storage, pointee])?,
        };
        self.types[place].pointer = Some((storage, pointer));
        Ok(pointer)
    }

    pub(super) fn make_structure<'a>(
        &mut self,
        name: &str,
        members: impl IntoIterator<Item: Into<Member<'a>>>,
    ) -> Result<Type> {
        let (mut words, mut attached) = (vec![Op::TypeStruct.0.into(), 0], Vec::new());
        self.attach_name(&mut attached, None, name)?;
        for (index, member) in (0..).zip(members) {
            let Member { ty, name, decorators } = member.into();
            self.expect_storable(ty)?;
            words.push(ty.0.0);
            self.attach_name(&mut attached, Some(index), name)?;
            decorators.iter().try_for_each(|decorator| self.attach(&mut attached, Some(index), decorator))?;
        }
        ensure!(words.len() <= u16::MAX.into(), "a structure cannot have {} members", words.len() - 2);
        self.intern_type(&mut words, attached)
    }

    pub(super) fn make_decorated(&mut self, ty: Type, decorator: &Decorator) -> Result<Type> {
        let TypeInfo { op, origin, offset, ref attached, .. } = *self.info(ty)?;
        let may_repeat = matches!(
            op,
            Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray | Op::TypePointer | Op::TypeUntypedPointerKHR
        );
        let may_repeat = may_repeat || self.options.grammar.instruction(op).is_none();
        ensure!(
            may_repeat && offset.is_some(),
            "{} can be declared only once, so it takes no decoration",
            self.describe(ty)
        );
        let mut attached = attached.to_vec();
        self.attach(&mut attached, None, decorator)?;
        let decorated = self.intern_type(&mut self.key_of(ty), attached)?;
        if decorated != ty {
            self.mark_draft(ty);
        }
        if origin.0 != Id::NONE {
            let (origin, place) = (self.make_decorated(origin, decorator)?, self.def(decorated).place);
            self.mark_draft(origin);
            self.types[place as usize].origin = origin;
        }
        Ok(decorated)
    }

    pub(super) fn mark_draft(&mut self, ty: Type) {
        let place = self.def(ty).place;
        self.types[place as usize].is_draft = true;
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
        ensure!(info.depth <= MAX_DEPTH, "types nest deeper than the limit of {MAX_DEPTH}");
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
