//! Compiles OpenCL C 1.2 to SPIR-V for Vulkan and OpenGL.
//!
//! The installed libclang, loaded at run time, parses and checks the source. `read` copies its syntax tree into the
//! small one of `tree`, and `lower` builds the module from that. What cannot be expressed is refused with its place in
//! the source, and every module is validated before it is returned.
//!
//! ```no_run
//! let source = "kernel void twice(global int *values) { values[get_global_id(0)] *= 2; }";
//! let compiled = spvx_cc::compile("twice.cl", source.as_bytes(), &spvx_cc::Options::default())?;
//! assert_eq!(compiled.module.entry_points().count(), 1);
//! # Ok::<(), spvx_cc::Error>(())
//! ```

/// Ends the function with a refusal at a place in the source.
macro_rules! refuse {
    ($at:expr, $($message:tt)+) => {
        return Err($crate::diagnostic::Refusal { at: $at, message: format!($($message)+) })
    };
}

mod clang;
mod diagnostic;
mod library;
mod lower;
mod options;
mod read;
mod tree;
mod types;

pub use diagnostic::{Diagnostic, Error, Place, Severity};
pub use options::Options;

use spvx::binary::Module;
use std::collections::BTreeMap;

/// The text of `<spvx.h>`, which has the attributes for shaders and intrinsics.
pub const HEADER: &str = include_str!("../include/spvx.h");

/// Enough for [`spvx::limits::kernels::MAX_DEPTH`] in an unoptimized build. Only the part in use takes memory.
const STACK_BYTES: usize = 512 << 20;

/// A valid module, and what clang had to say about its source.
#[derive(Debug)]
pub struct Compiled {
    /// The module, with an entry point for each kernel.
    pub module: Module<'static>,
    /// The names of each entry point's parameters, in order, for a host that sets arguments by index.
    pub parameters: BTreeMap<String, Vec<String>>,
    /// The warnings and their notes.
    pub warnings: Vec<Diagnostic>,
}

/// Compiles `source`. Its `path` names it in messages, and is where `#include "..."` starts to look.
pub fn compile(path: &str, source: &[u8], options: &Options) -> Result<Compiled, Error> {
    options.check()?;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let thread = thread.spawn_scoped(scope, || translate(path, source, options));
        let thread = thread.map_err(|error| Error::Setup(format!("cannot start a thread: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn translate(path: &str, source: &[u8], options: &Options) -> Result<Compiled, Error> {
    let source = spvx::text::decode_text(source);
    let files = [(path, &source[..]), (options::HEADER_PATH, HEADER.as_bytes())];
    let unit = clang::Unit::parse(&files, &options.clang_arguments())?;
    let mut diagnostics = unit.diagnostics();
    if diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        return Err(Error::Source(diagnostics));
    }
    let mut program = tree::Program::new(if options.device_addresses { 8 } else { 4 });
    let outcome = read::entry_points(&unit, &mut program, &options.kernels);
    if outcome.is_ok() {
        library::link(&mut program, options)?;
    }
    match outcome.and_then(|()| lower::module(&program, options)) {
        Ok(module) => {
            let entries = program.entry_points.iter().map(|&id| &program[id]);
            let names = |entry: &tree::Function| entry.parameters.iter().map(|&id| program[id].name.clone()).collect();
            let parameters = entries.map(|entry| (entry.name.clone(), names(entry))).collect();
            Ok(Compiled { module, parameters, warnings: diagnostics })
        }
        Err(refusal) => {
            diagnostics.push(refusal.locate(&program.files));
            Err(Error::Source(diagnostics))
        }
    }
}
