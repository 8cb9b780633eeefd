//! Builds modules: a back end for compilers.
//!
//! A [`Builder`] takes instructions in any order and puts each in its section. It makes types and
//! constants once, and works out the capabilities, extensions, imports, interfaces and bound.
//!
//! Calls return plain handles, not `Result`s. The first misuse is kept, later calls do no harm, and
//! [`Builder::finish`] returns it with the name and the source line of the call.
//!
//! ```
//! use spvx::build::{Builder, Comparison, Sign};
//! use spvx::{operands, spirv::*, target::Target};
//!
//! let mut b = Builder::new(Target::Vulkan1_3);
//! let (void, uint) = (b.void(), b.u32());
//! let total = b.global(StorageClass::Workgroup, uint, None);
//!
//! let main = b.begin_function(void, &[]);
//! let index = b.builtin(BuiltIn::LocalInvocationIndex, uint);
//! let (index, zero) = (b.load(index), b.constant(0u32));
//! let is_first = b.compare(Comparison::Equal, Sign::Unsigned, index, zero);
//! b.begin_if(is_first);
//! b.store(total, zero);
//! b.end_if();
//! b.end_function();
//!
//! b.entry_point(ExecutionModel::GLCompute, main, "main");
//! b.execution_mode(main, ExecutionMode::LocalSize, operands![64, 1, 1]);
//! let module = b.finish()?;
//! assert_eq!(module.entry_points().next().unwrap().interface().len(), 2);
//! # Ok::<(), spvx::build::BuildError>(())
//! ```

/// Ends the call with a [`Misuse`](error::Misuse) unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !($condition) {
            return Err(misuse!($($message)+));
        }
    };
}

macro_rules! misuse {
    ($($message:tt)+) => { $crate::build::error::Misuse::new(format_args!($($message)+)) };
}

mod annotations;
mod arithmetic;
mod buffer;
mod composites;
mod constants;
mod emit;
mod encode;
mod error;
mod finish;
mod flow;
mod functions;
mod handles;
mod implied;
mod intrinsics;
mod layout;
mod memory;
mod needs;
mod operand;
mod options;
mod type_table;
mod types;

pub use annotations::Decorator;
pub use arithmetic::{Comparison, Sign};
pub use constants::Scalar;
pub use error::BuildError;
pub use handles::{Function, Label, Type, Value};
pub use intrinsics::{Intrinsic, Passing, Requirements, Storage};
pub use operand::Operand;
pub use options::Options;
pub use type_table::TypeKind;
pub use types::{Image, Member};

use crate::spirv::{Id, StorageClass};
use crate::target::Target;
use buffer::{Buffers, Interner, Site};
use error::Result;
use handles::{Def, Kind};
use hashbrown::HashMap;
use std::panic::Location;

/// A module under construction.
pub struct Builder<'g> {
    options: Options<'g>,
    buffers: Buffers,
    /// By id. The first stands for every id that this builder did not make.
    defs: Vec<Def>,
    types: Vec<type_table::TypeInfo>,
    interner: Interner,
    scalars: constants::Scalars,
    layouts: HashMap<layout::Key, layout::Placed>,
    builtins: HashMap<(u32, StorageClass), Value>,
    functions: Vec<functions::FunctionInfo>,
    blocks: Vec<functions::BlockInfo>,
    /// The runs of code that make up the blocks, and the blocks' branch targets.
    runs: Vec<functions::Run>,
    edges: Vec<Label>,
    /// The calls that made the caller's own labels.
    label_sites: Vec<(Label, Site)>,
    cursor: functions::Cursor,
    forwards: encode::Forwards,
    /// Which function or global refers to which, to find the interfaces.
    uses: Vec<(Id, Id)>,
    entry_points: Vec<annotations::Entry>,
    needs: needs::Needs<'g>,
    /// Scalar constants that a decoration names, and their types. They must come before its target.
    early: Vec<u32>,
    /// The boolean type, once it exists.
    boolean: Type,
    in_graph: bool,
    /// Whether an intrinsic put something in the module that the grammar does not describe.
    exceeds_grammar: bool,
    scratch: Vec<u32>,
    site: Site,
    error: Option<BuildError>,
}

/// A table with room for a small module.
fn starting_with<T>(placeholder: T, capacity: usize) -> Vec<T> {
    let mut table = Vec::with_capacity(capacity);
    table.push(placeholder);
    table
}

impl Builder<'static> {
    /// An empty module with the [default options](Options::new) of `target`.
    #[track_caller]
    pub fn new(target: Target) -> Self {
        Builder::with_options(Options::new(target))
    }
}

impl<'g> Builder<'g> {
    /// An empty module.
    #[track_caller]
    pub fn with_options(options: Options<'g>) -> Self {
        let mut builder = Builder {
            needs: needs::Needs::new(options.grammar),
            options,
            buffers: Buffers::default(),
            defs: starting_with(Def::MISSING, 512),
            types: starting_with(type_table::TypeInfo::default(), 32),
            interner: Interner::default(),
            scalars: constants::Scalars::default(),
            layouts: HashMap::new(),
            builtins: HashMap::new(),
            functions: Vec::new(),
            blocks: starting_with(functions::BlockInfo::default(), 64),
            runs: starting_with(functions::Run::default(), 64),
            edges: Vec::with_capacity(128),
            label_sites: Vec::new(),
            cursor: functions::Cursor::default(),
            forwards: encode::Forwards::default(),
            uses: Vec::new(),
            entry_points: Vec::new(),
            early: Vec::new(),
            boolean: Type::default(),
            in_graph: false,
            exceeds_grammar: false,
            scratch: Vec::with_capacity(32),
            site: Location::caller(),
            error: None,
        };
        builder.run("with_options", |b| b.options.check());
        builder
    }

    /// What the module is built for.
    pub fn options(&self) -> &Options<'g> {
        &self.options
    }

    /// The first misuse so far.
    pub fn error(&self) -> Option<&BuildError> {
        self.error.as_ref()
    }

    /// Runs the body of the public call `name`. A misuse is kept, and gives a handle that nothing accepts.
    #[track_caller]
    #[inline(always)]
    fn run<T: Default>(&mut self, name: &'static str, body: impl FnOnce(&mut Self) -> Result<T>) -> T {
        self.site = Location::caller();
        body(self).unwrap_or_else(|misuse| {
            self.fail(name, misuse);
            T::default()
        })
    }

    #[cold]
    fn fail(&mut self, name: &'static str, misuse: error::Misuse) {
        self.error.get_or_insert_with(|| misuse.at(name, self.site));
    }

    #[inline(always)]
    fn def(&self, id: impl Into<Id>) -> Def {
        *self.defs.get(id.into().0 as usize).unwrap_or(&Def::MISSING)
    }

    #[inline]
    fn next_id(&self) -> Id {
        Id(self.defs.len() as u32)
    }

    #[inline(always)]
    fn define(&mut self, def: Def) -> Id {
        let id = self.next_id();
        self.defs.push(def);
        id
    }

    /// The place of `id` in the table of its kind.
    #[inline(always)]
    fn place_of(&self, id: impl Into<Id> + Copy, kind: Kind) -> Result<usize> {
        let def = self.def(id);
        ensure!(def.kind == kind, "{} is not {} of this builder", id.into(), kind.noun());
        Ok(def.place as usize)
    }
}
