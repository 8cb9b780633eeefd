//! Reads the call that a build makes for each shader: paths, and at most a target.
//!
//! Setting up the parser for all of the flags takes longer than validating a small shader does.

use spvx::target::Target;
use std::ffi::OsString;
use std::path::PathBuf;

/// None for any other call, right or wrong.
pub fn read(mut arguments: impl Iterator<Item = OsString>) -> Option<(Vec<PathBuf>, Target)> {
    let (mut paths, mut target) = (Vec::new(), Target::default());
    while let Some(argument) = arguments.next() {
        match argument.as_encoded_bytes() {
            b"--target-env" => target = arguments.next()?.to_str()?.parse().ok()?,
            [] | [b'-', ..] => return None,
            _ => paths.push(argument.into()),
        }
    }
    (!paths.is_empty()).then_some((paths, target))
}

#[cfg(test)]
mod tests {
    use crate::Command;
    use clap::Parser;
    use spvx::validate::Options;

    #[test]
    fn what_it_reads_the_full_parser_reads_alike() {
        let words = ["a.spv", "val", "--target-env", "vulkan1.2", "opencl2.0", "--json", "-", "--", ""];
        let (mut taken, mut calls) = (0, vec![vec![]]);
        while let Some(call) = calls.pop() {
            if let Some((paths, target)) = super::read(call.iter().map(Into::into)) {
                let Command::Val(full) = Command::try_parse_from([&["spvx", "val"], &call[..]].concat()).unwrap()
                else {
                    panic!("{call:?}")
                };
                assert_eq!((full.paths, full.json, full.jobs), (paths, false, None), "{call:?}");
                assert_eq!(full.flags.into_options(), Options::new(target), "{call:?}");
                taken += 1;
            }
            calls.extend(words.iter().filter(|_| call.len() < 5).map(|&word| [&call[..], &[word]].concat()));
        }
        assert!(taken > 1000, "{taken}");
    }
}
