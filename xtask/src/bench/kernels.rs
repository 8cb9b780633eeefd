//! Times `spvx cc` as a whole process, beside `clang -fsyntax-only`.

use crate::tools;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

#[derive(clap::Args)]
pub struct Args {
    /// OpenCL C files [default: the examples, and piglit's largest programs from applications]
    files: Vec<PathBuf>,
    /// The median of this many rounds counts
    #[arg(long, default_value_t = 41)]
    rounds: usize,
}

const EXAMPLES: [&str; 6] = ["saxpy", "product", "reduce", "histogram", "options", "triangle"];
const FROM_PIGLIT: [&str; 2] = ["gegl-gamma-2-2-to-linear", "pyrit-wpa-psk"];

pub fn run(Args { mut files, rounds }: Args) -> Result<()> {
    if files.is_empty() {
        let (ours, theirs) =
            (tools::workspace().join("crates/spvx-examples/examples/kernels"), crate::piglit::unpack()?);
        files.extend(EXAMPLES.map(|name| ours.join(format!("{name}.cl"))));
        files.extend(FROM_PIGLIT.map(|name| theirs.join(format!("tests/cl/program/execute/{name}.cl"))));
    }
    let (spvx, folder) = (tools::release_build("spvx-cli")?.join("spvx"), tempfile::tempdir()?);
    let header = tools::workspace().join("crates/spvx-cc/include");
    println!("| Kernel | Lines | clang, ms | spvx cc, ms | Ratio |\n|---|--:|--:|--:|--:|");
    for file in files {
        let (mut clang, mut ours) = (Command::new("clang-19"), Command::new(&spvx));
        clang.args(["-fsyntax-only", "-I"]).args([&header, &file]);
        ours.arg("cc").args([&file, Path::new("-o"), &folder.path().join("out.spv")]);
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..rounds.max(1) {
            for (command, times) in [&mut clang, &mut ours].into_iter().zip(&mut times) {
                let start = Instant::now();
                ensure!(command.stderr(Stdio::null()).status()?.success(), "{command:?} failed");
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
        }
        let [theirs, ours] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        });
        let (name, lines) =
            (file.file_name().unwrap_or_default().display(), std::fs::read_to_string(&file)?.lines().count());
        println!("| {name} | {lines} | {theirs:.1} | {ours:.1} | {:.2} |", ours / theirs);
    }
    Ok(())
}
