//! Facts about a module: types, constants, decorations, layout, control flow and calls.
//!
//! Analyses state facts and judge nothing. They tolerate invalid input: what is missing or malformed
//! reads as [`Id::NONE`], zero or `None`.
//!
//! ```
//! use spvx::analysis::Analysis;
//! use spvx::spirv::{Id, Op};
//!
//! let text = "%1 = OpTypeFloat 16  %2 = OpTypeVector %1 3";
//! let module = spvx::text::assemble(text, &Default::default())?;
//! let analysis = Analysis::new(&module);
//! let vector = analysis.ty(Id(2));
//! assert_eq!((vector.op, vector.lanes, vector.width), (Op::TypeVector, 3, 16));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calls;
mod class;
mod decorations;
mod dominators;
pub mod evaluate;
mod layout;
mod types;

pub use calls::{Call, CallGraph, FunctionIndex};
pub use class::{Class, Contents};
pub use decorations::{Applied, Decorations};
pub use dominators::{BlockIndex, Dominators, Graph};
pub use layout::{Footprint, Layout, LayoutRule, MatrixLayout, MemberLayout, OpaqueLayouts};
pub use types::Type;

use crate::binary::{IdMap, Instruction, Module, Section};
use crate::grammar::tables::Declares;
use crate::spirv::{Id, Op};

/// The types, constants and decorations of a module.
pub struct Analysis<'m> {
    /// The module.
    pub module: &'m Module<'m>,
    /// Its decorations.
    pub decorations: Decorations,
    /// The place in `types` of each id; place 0 holds [`Type::NONE`].
    type_places: IdMap<u32>,
    types: Vec<Type>,
}

impl<'m> Analysis<'m> {
    /// Reads the global instructions once.
    pub fn new(module: &'m Module<'m>) -> Self {
        Analysis::observing(module, |_| {})
    }

    /// As [`Analysis::new`], and shows `other` each global instruction that is neither a type nor a decoration.
    #[inline(never)]
    pub fn observing(module: &'m Module<'m>, mut other: impl FnMut(Instruction<'m>)) -> Self {
        let mut types = Vec::with_capacity((module.code_start() / 12).min(4096));
        types.push(Type::NONE);
        let mut analysis =
            Analysis { module, decorations: Decorations::new(module), type_places: module.id_map(), types };
        for instruction in module.globals() {
            let op = instruction.op();
            let is_type = || module.grammar().row(op).declares == Declares::Type;
            if instruction.result_word() == Some(1) && is_type() || op == Op::TypeForwardPointer {
                analysis.declare_type(instruction);
            } else if Section::is_annotation(op) {
                analysis.decorations.add(instruction);
            } else {
                other(instruction);
            }
        }
        analysis.decorations.finish(module);
        analysis
    }

    /// The type that `id` declares, or [`Type::NONE`].
    #[inline]
    pub fn ty(&self, id: Id) -> &Type {
        self.types.get(self.type_places.get(id) as usize).unwrap_or(&Type::NONE)
    }

    /// The type of the value `id`, or [`Type::NONE`].
    #[inline]
    pub fn type_of(&self, id: Id) -> &Type {
        self.ty(self.module.type_of(id))
    }

    /// Every type, in the order of declaration.
    pub fn types(&self) -> &[Type] {
        &self.types[1..]
    }

    /// The member types of a structure; none for anything else.
    #[inline]
    pub fn members(&self, structure: Id) -> impl ExactSizeIterator<Item = Id> + Clone + use<'m> {
        let declaration = self.module.def(structure);
        declaration.ids_from(if declaration.op() == Op::TypeStruct { 2 } else { usize::MAX })
    }

    /// The value of an integer `OpConstant` or `OpConstantNull`, as the bits of its words.
    #[inline]
    pub fn integer(&self, id: Id) -> Option<u64> {
        let constant = self.module.def(id);
        match (constant.op(), constant.words_from(3)) {
            _ if self.type_of(id).op != Op::TypeInt => None,
            (Op::Constant, &[low]) => Some(low.into()),
            (Op::Constant, &[low, high]) => Some(u64::from(high) << 32 | u64::from(low)),
            (Op::ConstantNull, _) => Some(0),
            _ => None,
        }
    }

    /// As [`Analysis::integer`], negative if the type is signed and the sign is set.
    #[inline]
    pub fn signed_integer(&self, id: Id) -> Option<i128> {
        let (bits, ty) = (self.integer(id)?, self.type_of(id));
        Some(match (ty.class.has(Class::SIGNED), ty.width) {
            (false, _) => bits.into(),
            (true, ..=32) => (bits as i32).into(),
            (true, _) => (bits as i64).into(),
        })
    }

    /// Whether `id` is a constant of any kind, specializable or not.
    #[inline]
    pub fn is_constant(&self, id: Id) -> bool {
        self.module.grammar().row(self.module.def(id).op()).declares == Declares::Constant
    }
}
