//! Checks a module against the SPIR-V specification and that of its environment.
//!
//! The verdicts are those of `spirv-val`. One run reports all independent faults, and none of their
//! consequences.
//!
//! ```
//! use spvx::validate::{Options, Rule, validate};
//!
//! let text = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
//!             %long = OpTypeInt 64 1";
//! let module = spvx::text::assemble(text, &Default::default())?;
//! let report = validate(&module, &Options::default()).unwrap_err();
//! assert_eq!(report.findings[0].rule, Rule::TypeCapability);
//! assert_eq!(report.findings[0].instruction(), Some(4));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[macro_use]
mod site;
#[macro_use]
mod table;

mod context;
mod options;
mod report;
mod rule;
mod rules;
mod signature;
mod stages;
mod structure;
mod unroll;
mod vuid;
mod whole;

pub use options::{Limits, Options};
pub use report::{Finding, Place, Related, Report, SourceLine};
pub use rule::Rule;
pub use vuid::Vuid;

use crate::binary::Module;
use context::Context;

/// Validates `module`, with its grammar.
pub fn validate(module: &Module, options: &Options) -> Result<(), Report> {
    let context = check(module, options);
    if context.log.borrow().is_empty() { Ok(()) } else { Err(report::compose(&context)) }
}

/// Runs every phase, and leaves the faults in the context's log.
fn check<'m>(module: &'m Module<'m>, options: &'m Options) -> Context<'m> {
    let context = Context::new(module, options);
    if structure::check_header(&context).is_ok() {
        let code = structure::walk(&context);
        whole::check(&context, &code);
    }
    context
}
