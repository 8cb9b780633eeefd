//! Fills `corpus/` from the project's own examples.

#[allow(dead_code)]
#[path = "../../crates/spvx/tests/validate/case.rs"]
mod case;

use spvx::target::Target;
use std::{fs, io, path::Path};

const SHADERS: [&str; 4] = [
    include_str!("../../examples/tint.spvasm"),
    include_str!("../../crates/spvx/tests/transform/kitchen.spvasm"),
    include_str!("../../crates/spvx-cli/tests/reflect/vertex.spvasm"),
    include_str!("../../crates/spvx-examples/examples/particles/step.spvasm"),
];

fn main() -> io::Result<()> {
    let write = |target: &str, index: usize, bytes: &[u8]| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
        fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join(index.to_string()), bytes))
    };
    let cases = case::Case::all().into_iter().map(|case| (case.text(false), case.target));
    let shaders = SHADERS.iter().cycle().take(4 * 9).map(|text| (text.to_string(), Target::Vulkan1_3));
    let mut previous = Vec::new();
    for (index, (text, target)) in cases.chain(shaders).enumerate() {
        write("assemble", index, text.as_bytes())?;
        let mut bytes = spvx::text::assemble(&text, &Default::default()).expect("the examples assemble").to_bytes();
        let target = Target::ALL.iter().position(|&other| other == target).unwrap_or(0);
        bytes[8..12].copy_from_slice(&((target << 16 | (index + index / 8) % 16) as u32).to_ne_bytes());
        ["read", "disassemble", "validate", "reflect", "edit"]
            .iter()
            .try_for_each(|target| write(target, index, &bytes))?;
        write("link", index, &[&bytes[..], &previous].concat())?;
        previous = bytes;
    }
    // The grammars are the raw strings of their tests.
    let strings = include_str!("../../crates/spvx/tests/build/grammar.rs").split("r#\"").skip(1);
    strings
        .filter_map(|rest| rest.split("\"#").next())
        .enumerate()
        .try_for_each(|(index, json)| write("grammar", index, json.as_bytes()))
}
