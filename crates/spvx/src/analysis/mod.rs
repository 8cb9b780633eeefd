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

use crate::binary::{Instruction, Module, ScratchMap, Section};
use crate::grammar::tables::Declares;
use crate::scratch::{Scratch, pooled};
use crate::spirv::{Id, Op};

/// The types, constants and decorations of a module.
pub struct Analysis<'m> {
    /// The module.
    pub module: &'m Module<'m>,
    /// Its decorations.
    pub decorations: Decorations,
    /// The place in `types` of each id; place 0 holds [`Type::NONE`].
    type_places: ScratchMap<u32>,
    types: Scratch<Type>,
}

pooled!(Type);

impl<'m> Analysis<'m> {
    /// Reads the global instructions once.
    pub fn new(module: &'m Module<'m>) -> Self {
        Analysis::observing(module, |_| {})
    }

    /// As [`Analysis::new`], and shows `other` each global instruction that is neither a type nor a decoration.
    #[inline(always)]
    pub fn observing(module: &'m Module<'m>, other: impl FnMut(Instruction<'m>)) -> Self {
        let (decorations, types) = (Decorations::new(module), Scratch::default());
        let mut analysis = Analysis { module, decorations, type_places: module.scratch_map(), types };
        analysis.read(other);
        analysis
    }

    #[inline(never)]
    fn read(&mut self, mut other: impl FnMut(Instruction<'m>)) {
        let module = self.module;
        self.types.push(Type::NONE);
        for instruction in module.globals() {
            // A copy of the code for each common opcode leaves one branch to mispredict.
            match instruction.op() {
                Op::TypePointer => self.declare_type(instruction.known_as(Op::TypePointer)),
                Op::TypeVector => self.declare_type(instruction.known_as(Op::TypeVector)),
                Op::TypeStruct => self.declare_type(instruction.known_as(Op::TypeStruct)),
                Op::TypeFunction => self.declare_type(instruction.known_as(Op::TypeFunction)),
                Op::TypeInt => self.declare_type(instruction.known_as(Op::TypeInt)),
                Op::Decorate => self.decorations.add(instruction.known_as(Op::Decorate)),
                Op::MemberDecorate => self.decorations.add(instruction.known_as(Op::MemberDecorate)),
                Op::Name => other(instruction.known_as(Op::Name)),
                Op::MemberName => other(instruction.known_as(Op::MemberName)),
                Op::Constant => other(instruction.known_as(Op::Constant)),
                Op::Variable => other(instruction.known_as(Op::Variable)),
                op if instruction.result_word() == Some(1) && module.grammar().row(op).declares == Declares::Type => {
                    self.declare_type(instruction)
                }
                Op::TypeForwardPointer => self.declare_forward(instruction),
                op if Section::is_annotation(op) => self.decorations.add(instruction),
                _ => other(instruction),
            }
        }
        self.decorations.finish(module);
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
