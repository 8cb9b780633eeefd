//! Adds the functions of the maths library that a program calls.
//!
//! The library is OpenCL C for scalars, written once for `float` and `double`. `spvx_NAME` is the built-in `NAME`,
//! and `spvx_NAME_second` is what that stores through its pointer.

use crate::clang::Unit;
use crate::tree::Program;
use crate::{Error, Options, Severity, read};
use std::collections::{BTreeSet, HashSet};

const SOURCE: &str = concat!(
    include_str!("../library/basics.cl"),
    include_str!("../library/pairs.cl"),
    include_str!("../library/exponential.cl"),
    include_str!("../library/trigonometric.cl"),
    include_str!("../library/exact.cl"),
    include_str!("../library/special.cl"),
);

/// The lane size for which the library computes a function of `bytes`: halves are computed as floats.
pub fn working_size(bytes: u32) -> u32 {
    bytes.max(4)
}

/// The `half_` functions must take a wider range of arguments than Vulkan's own, so they are the full ones.
pub fn precise_name(name: &str) -> &str {
    name.strip_prefix("half_").unwrap_or(name)
}

/// The library without the functions that `builtins` do not need, as clang's time to check it would dwarf a kernel's.
///
/// A function starts a line with its type and name, and comes before its callers.
fn source_for(builtins: &BTreeSet<String>) -> String {
    let wanted: Vec<_> = builtins.iter().map(|name| format!("spvx_{name}")).collect();
    let mut mentioned: HashSet<_> = wanted.iter().map(String::as_str).collect();
    let (mut kept, mut body_start) = (Vec::new(), None);
    for line in SOURCE.lines().rev() {
        if line == "}" {
            body_start = Some(kept.len());
        }
        kept.push(line);
        let is_head = line.starts_with(char::is_alphabetic) && line.contains(") {");
        if let Some(name) = line.split([' ', '(']).nth(1).filter(|_| is_head) {
            let start = body_start.take().unwrap_or(kept.len() - 1);
            if !mentioned.contains(name) {
                kept.truncate(start);
            }
            mentioned
                .extend(kept[start..].iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')));
        }
    }
    kept.reverse();
    kept.join("\n")
}

pub fn link(program: &mut Program, options: &Options) -> Result<(), Error> {
    for size in [4, 8] {
        let is_native = |name: &str| options.fast_math && size == 4 && crate::lower::has_native_form(name);
        let called = program.builtins.iter().filter(|(_, bytes)| working_size(*bytes) == size);
        let called = called.map(|(name, _)| precise_name(name));
        let called = called.filter(|name| !is_native(name) && SOURCE.contains(&format!(" spvx_{name}(")));
        let names: BTreeSet<_> = called.flat_map(|name| [name.to_owned(), format!("{name}_second")]).collect();
        if names.is_empty() {
            continue;
        }
        let literals = if size == 4 { "-cl-single-precision-constant" } else { "-w" };
        let fixed = ["-xcl", "-cl-std=CL1.2", "--target=spir", "-cl-no-stdinc", literals, &format!("-DBYTES={size}")];
        let unit = Unit::parse(&[("spvx-library.cl", source_for(&names).as_bytes())], &fixed.map(String::from))?;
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

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_what_a_function_needs() {
        let source = super::source_for(&["hypot".to_owned()].into());
        assert!(
            source.contains("T spvx_hypot(") && source.contains("Pair ordered_sum(") && source.contains("#define PI")
        );
        assert!(!source.contains("Pair divide(") && !source.contains("spvx_sin"));
        assert_eq!(source.matches('{').count(), source.matches('}').count());
    }
}
