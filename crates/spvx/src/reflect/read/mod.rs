//! Builds a [`Reflection`] from a module.

mod entry;
mod globals;
mod interface;
mod resources;
mod types;

use super::error::Budget;
use super::usage::Uses;
use super::{BindingIndex, Error, Generator, Reflection, TypeIndex};
use crate::analysis::Analysis;
use crate::analysis::evaluate::{Constants, Specialization, Unset};
use crate::binary::Module;
use crate::spirv::{BuiltIn, Id, StorageClass};
use globals::Globals;

/// A global variable that the host or a neighbouring stage can see.
#[derive(Clone, Copy)]
pub(super) struct Global {
    pub id: Id,
    /// The type of its contents; none for an untyped variable that does not say.
    pub data: Id,
    storage: StorageClass,
    role: Role,
}

/// Where a variable went in the result.
#[derive(Clone, Copy)]
enum Role {
    Binding(BindingIndex),
    PushBlock(u32),
    Heap(BuiltIn),
    Other,
}

/// It borrows its large parts, as moving them shows in the time of a small module.
struct Reader<'r, 'a> {
    analysis: &'a Analysis<'a>,
    constants: &'r Constants<'a>,
    globals: &'r mut Globals<'a>,
    budget: &'a Budget,
    /// Pointers whose pointees are yet to be read.
    open_pointers: Vec<TypeIndex>,
    out: &'r mut Reflection,
}

pub fn reflect(module: &Module, values: &Specialization) -> Result<Reflection, Error> {
    let (header, budget) = (module.header(), &Budget::new(module.words().len()));
    let mut out = Reflection {
        version: header.version,
        generator: Generator { tool: (header.generator >> 16) as u16, version: header.generator as u16 },
        source: None,
        capabilities: Vec::with_capacity(6),
        extensions: Vec::new(),
        bindings: Vec::new(),
        unbound: Vec::new(),
        push_blocks: Vec::new(),
        spec_constants: Vec::new(),
        entry_points: Vec::new(),
        types: Vec::new(),
    };
    let mut globals = Globals::new(module);
    let analysis = &Analysis::observing(
        module,
        #[inline(always)]
        |instruction| globals.add(instruction, &mut out),
    );
    if !analysis.decorations.is_complete() {
        return Err(Error::TooManyDecorations);
    }
    globals.finish(analysis);
    let constants = Constants::from_instructions(analysis, globals.specialized.iter().copied(), values, Unset::Default);
    let constants = constants.as_ref().map_err(|error| Error::Specialization(error.clone()))?;
    let mut uses = Uses::new(analysis, budget);
    uses.read(&globals.variables, &globals.initialized)?;
    let mut reader =
        Reader { analysis, constants, globals: &mut globals, budget, open_pointers: Vec::new(), out: &mut out };
    reader.spec_constants();
    reader.resources()?;
    reader.entry_points(&mut uses)?;
    reader.close_pointers()?;
    Ok(out)
}
