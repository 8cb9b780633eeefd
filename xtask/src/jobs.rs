//! The tools and flags under which spvx is compared with the reference.

use crate::reference::{Answer, Job};
use spvx::binary::Module;
use spvx::grammar::Grammar;
use spvx::target::Target;
use spvx::text::{self, AssembleOptions, DisassembleOptions};
use spvx::validate;

/// Each job with its command line.
pub fn all() -> Vec<(String, Job)> {
    let dis = [
        "",
        "--raw-id",
        "--no-indent --no-header",
        "--color",
        "--offsets",
        "--comment",
        "--nested-indent",
        "--reorder-blocks",
        "--handle-unknown-opcodes",
        "--color --offsets --comment --nested-indent --reorder-blocks",
        "--raw-id --no-indent --comment --nested-indent",
    ];
    let assemble = ["", "--preserve-numeric-ids", "--target-env vulkan1.1"];
    let val = [
        "--target-env vulkan1.4 --scalar-block-layout",
        "",
        "--target-env vulkan1.0",
        "--target-env vulkan1.1",
        "--target-env vulkan1.2 --uniform-buffer-standard-layout",
        "--target-env vulkan1.3",
        "--target-env spv1.3 --relax-logical-pointer --relax-struct-store",
        "--target-env opengl4.5",
        "--target-env opencl2.2",
        "--target-env opencl1.2embedded",
        "--target-env vulkan1.3 --before-hlsl-legalization --skip-block-layout",
    ];
    let lines = |tool: &'static str, flags: &[&str]| {
        flags.iter().map(|flags| format!("{tool} {flags}").trim().to_owned()).collect()
    };
    let lines: [Vec<String>; 3] = [lines("dis", &dis), lines("as", &assemble), lines("val", &val)];
    lines.into_iter().flatten().map(|line| (line.clone(), parse(&line))).collect()
}

fn parse(line: &str) -> Job {
    let has = |flag: &str| line.split(' ').any(|word| word == flag);
    let target = line.split(' ').find_map(|word| word.parse::<Target>().ok());
    if has("dis") {
        Job::Disassemble(DisassembleOptions {
            header: !has("--no-header"),
            indent: !has("--no-indent"),
            friendly_names: !has("--raw-id"),
            nested_indent: has("--nested-indent"),
            reorder_blocks: has("--reorder-blocks"),
            offsets: has("--offsets"),
            comments: has("--comment"),
            color: has("--color"),
            unknown_opcodes: has("--handle-unknown-opcodes"),
            ..DisassembleOptions::default()
        })
    } else if has("as") {
        Job::Assemble(AssembleOptions { target, preserve_numeric_ids: has("--preserve-numeric-ids") })
    } else {
        Job::Validate(validate::Options {
            scalar_block_layout: has("--scalar-block-layout"),
            uniform_buffer_standard_layout: has("--uniform-buffer-standard-layout"),
            skip_block_layout: has("--skip-block-layout"),
            relax_logical_pointer: has("--relax-logical-pointer"),
            relax_struct_store: has("--relax-struct-store"),
            before_hlsl_legalization: has("--before-hlsl-legalization"),
            ..validate::Options::new(target.unwrap_or_default())
        })
    }
}

/// What spvx answers.
pub fn run(job: &Job, input: &[u8]) -> Answer {
    let module = || Module::from_bytes(input).map_err(|error| error.to_string());
    match job {
        Job::Disassemble(options) => text::disassemble_to_bytes(&module()?, options).map_err(|error| error.to_string()),
        Job::Assemble(options) => match text::assemble_to_words(input, options, Grammar::builtin()) {
            Ok((words, order)) => Ok(order.encode(&words)),
            Err(error) => Err(error.errors[0].to_string()),
        },
        Job::Validate(options) => {
            validate::validate(&module()?, options).map(|()| Vec::new()).map_err(|report| report.to_string())
        }
    }
}
