//! Builds the module of a [`Program`].
//!
//! Under logical addressing a pointer is not a value that can be added to, cast or stored. So the module has no such
//! pointers: each C pointer is a root and an offset (`pointer`), and only an access turns them into an access chain
//! (`shape`, `memory`). What must be known for that about code that comes later is found by going over the program
//! again (`facts`).

mod address;
mod builtins;
mod constants;
mod entry;
mod expression;
mod facts;
mod function;
mod interface;
mod intrinsic;
mod memory;
mod number;
mod object;
mod offset;
mod pointer;
mod root;
mod shape;
mod statement;

pub use builtins::has_native_form;

use crate::Options;
use crate::diagnostic::{Refusal, Result};
use crate::tree::{FunctionId, Location, Program};
use crate::types::Type;
use facts::{Facts, RootId, Signature};
use number::Emitter;
use spvx::binary::Module;
use spvx::build::{self, BuildError, Builder};
use spvx::limits::kernels::MAX_DEPTH;
use spvx::operands;
use spvx::spirv::{AddressingModel, ExecutionMode, MemoryModel};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

struct Lowerer<'e> {
    e: &'e Emitter,
    program: &'e Program,
    options: &'e Options,
    facts: &'e mut Facts,
    shapes: HashMap<(Type, shape::Layout), Rc<shape::Shape>>,
    globals: HashMap<RootId, root::Root>,
    written: HashSet<RootId>,
    volatile: HashSet<RootId>,
    spec_constants: constants::SpecConstants<'e>,
    /// By signature, and by entry point if they depend on it.
    instances: HashMap<(Signature, Option<FunctionId>), function::Instance>,
    /// The functions from the entry point to the current one.
    active: HashSet<FunctionId>,
    entry: entry::Entry<'e>,
    frame: function::Frame<'e>,
    /// The code that is being lowered.
    at: Location,
    depth: u32,
}

/// The module of a program that has entry points.
pub fn module(program: &Program, options: &Options) -> Result<Module<'static>> {
    let mut facts = Facts::default();
    loop {
        let builder = pass(program, options, &mut facts);
        if !facts.next_pass() {
            return builder?.finish().map_err(|error| {
                // With lines in the module, the validator tells which statement it objects to.
                let with_lines = pass(program, &Options { source_lines: true, ..options.clone() }, &mut facts);
                explain(with_lines.ok().and_then(|builder| builder.finish().err()).unwrap_or(error), program, options)
            });
        }
    }
}

fn explain(error: BuildError, program: &Program, options: &Options) -> Refusal {
    let source = error.finding.as_ref().and_then(|finding| finding.place.as_ref()?.source.as_ref());
    let at = source.and_then(|source| {
        let file = program.files.iter().position(|file| file.path == source.file)? as u32;
        Some(Location { file, line: source.line, column: source.column })
    });
    let reason = error.finding.as_ref().map_or(&error.message, |finding| &finding.message);
    let message = format!("{} does not allow this: {reason}", options.target);
    Refusal { at: at.unwrap_or(program[program.entry_points[0]].at), message }
}

fn pass(program: &Program, options: &Options, facts: &mut Facts) -> Result<Builder<'static>> {
    let mut preamble = build::Options::new(options.target);
    if options.device_addresses {
        preamble.addressing = AddressingModel::PhysicalStorageBuffer64;
    }
    if options.vulkan_memory_model {
        preamble.memory_model = MemoryModel::Vulkan;
    }
    let (e, first) = (Emitter::new(Builder::with_options(preamble)), program.entry_points[0]);
    let mut lowerer = Lowerer {
        e: &e,
        program,
        options,
        facts,
        shapes: HashMap::new(),
        globals: HashMap::new(),
        written: HashSet::new(),
        volatile: HashSet::new(),
        spec_constants: constants::SpecConstants::new(program),
        instances: HashMap::new(),
        active: HashSet::new(),
        entry: entry::Entry::new(first),
        frame: function::Frame::new(Signature { function: first, aims: Vec::new() }),
        at: Location::default(),
        depth: 0,
    };
    lowerer.declare_workgroup_size()?;
    let entries = program.entry_points.iter().map(|&id| lowerer.entry_point(id)).collect::<Result<Vec<_>>>()?;
    drop(lowerer);

    // Unless it is told otherwise, Vulkan may assume that no float is infinite, a NaN or a negative zero.
    let widths = if options.fast_math || options.is_opengl() { Default::default() } else { e.float_widths.take() };
    let mut builder = e.into_builder();
    for (&entry, &width) in entries.iter().flat_map(|entry| widths.iter().map(move |width| (entry, width))) {
        builder.execution_mode(entry, ExecutionMode::SignedZeroInfNanPreserve, operands![width]);
    }
    Ok(builder)
}

impl Lowerer<'_> {
    /// Lowers a part of the source that is at `at`.
    fn nested<T>(&mut self, at: Location, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= 3 * MAX_DEPTH {
            refuse!(at, "the code and its calls nest more than {} deep", MAX_DEPTH);
        }
        let outer = std::mem::replace(&mut self.at, at);
        self.depth += 1;
        let outcome = lower(self);
        (self.at, self.depth) = (outer, self.depth - 1);
        outcome
    }

    fn mark_line(&self) {
        if self.options.source_lines
            && !self.program[self.frame.signature.function].is_library
            && let Some(file) = self.program.files.get(self.at.file as usize)
        {
            self.e.b().line(&file.path, self.at.line, self.at.column);
        }
    }

    /// Turns what the builder has rejected, such as a wrong use of an intrinsic, into a refusal of the current code.
    fn check_builder(&self) -> Result {
        match self.e.b().error() {
            Some(error) => refuse!(self.at, "SPIR-V cannot express this: {}", error.message),
            None => Ok(()),
        }
    }
}
