//! The calls that make types.

use super::buffer::Home;
use super::error::Result;
use super::handles::{Def, Kind};
use super::type_table::TypeInfo;
use super::{Builder, Decorator, Operand, Sign, Storage, Type, Value};
use crate::operands;
use crate::spirv::{AccessQualifier, Dim, Id, ImageFormat, Op, StorageClass};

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
}
