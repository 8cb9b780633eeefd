//! Adds the functions of the maths library that a program calls.
//!
//! The library is OpenCL C for scalars, written once for `float` and `double`. `spvx_NAME` is the built-in `NAME`,
//! and `spvx_NAME_second` is what that stores through its pointer.

use crate::clang::Unit;
use crate::tree::Program;
use crate::{Error, Options, Severity, read};
use std::collections::BTreeSet;

/// Each part needs only those before it, so clang parses no more than up to the last one in use.
const PARTS: [&str; 6] = [
    include_str!("../library/basics.cl"),
    include_str!("../library/pairs.cl"),
    include_str!("../library/exponential.cl"),
    include_str!("../library/trigonometric.cl"),
    include_str!("../library/exact.cl"),
    include_str!("../library/special.cl"),
];

/// The lane size for which the library computes a function of `bytes`: halves are computed as floats.
pub fn working_size(bytes: u32) -> u32 {
    bytes.max(4)
}

/// The `half_` functions must take a wider range of arguments than Vulkan's own, so they are the full ones.
pub fn precise_name(name: &str) -> &str {
    name.strip_prefix("half_").unwrap_or(name)
}

fn part_with(name: &str) -> Option<usize> {
    let definition = format!(" spvx_{name}(");
    PARTS.iter().position(|part| part.contains(&definition))
}

pub fn link(program: &mut Program, options: &Options) -> Result<(), Error> {
    for size in [4, 8] {
        let is_native = |name: &str| options.fast_math && size == 4 && crate::lower::has_native_form(name);
        let called = program.builtins.iter().filter(|(_, bytes)| working_size(*bytes) == size);
        let called = called.map(|(name, _)| precise_name(name)).filter(|name| !is_native(name));
        let names: BTreeSet<_> = called.flat_map(|name| [name.to_owned(), format!("{name}_second")]).collect();
        let Some(last) = names.iter().filter_map(|name| part_with(name)).max() else { continue };

        let literals = if size == 4 { "-cl-single-precision-constant" } else { "-w" };
        let fixed = ["-xcl", "-cl-std=CL1.2", "--target=spir", "-cl-no-stdinc", literals, &format!("-DBYTES={size}")];
        let unit = Unit::parse(&[("spvx-library.cl", PARTS[..=last].concat().as_bytes())], &fixed.map(String::from))?;
        let diagnostics = unit.diagnostics();
        if diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            return Err(Error::Source(diagnostics));
        }
        let functions = read::library(&unit, program, &names);
        let functions = functions.map_err(|refusal| Error::Source(vec![refusal.locate(&program.files)]))?;
        program.library.extend(functions.into_iter().map(|(name, function)| ((name, size), function)));
    }
    Ok(())
}
