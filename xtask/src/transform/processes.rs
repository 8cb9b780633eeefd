//! Times `spvx edit` and `spvx link` as whole processes, beside `spirv-opt` and `spirv-link`.

use crate::{corpus, tools};
use anyhow::{Result, ensure};
use spvx::binary::Module;
use spvx::transform;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders of modules [default: corpus/large and libclc]
    paths: Vec<PathBuf>,
    /// The best of this many rounds counts
    #[arg(long, default_value_t = 10)]
    rounds: u32,
}

pub fn run(args: Args) -> Result<()> {
    let (spvx, reference) = (tools::release_build("spvx-cli")?.join("spvx"), tools::reference()?.join("bin"));
    let paths =
        if args.paths.is_empty() { vec![corpus::root().join("large"), corpus::LIBCLC.into()] } else { args.paths };
    let folder = tempfile::tempdir()?;
    println!("| Job | Input | Reference, ms | spvx, ms | Ratio |\n|---|---|--:|--:|--:|");
    for file in paths.iter().map(|path| corpus::files(path, corpus::is_module)).collect::<Result<Vec<_>>>()?.concat() {
        let bytes = std::fs::read(&file)?;
        std::fs::write(folder.path().join("a.spv"), &bytes)?;
        std::fs::write(folder.path().join("b.spv"), partner(&Module::from_bytes(&bytes)?)?)?;
        let link = "--create-library --allow-partial-linkage a.spv b.spv";
        let jobs = [
            (
                "strip",
                "spirv-opt",
                "--skip-validation --strip-debug --strip-nonsemantic a.spv",
                "edit --strip all,debug-printf,clspv-reflection a.spv",
            ),
            ("compact", "spirv-opt", "--skip-validation --compact-ids a.spv", "edit --compact-ids a.spv"),
            ("link", "spirv-link", link, &format!("link {link}")),
        ];
        for (job, tool, theirs, ours) in jobs {
            let mut peer = || process(&reference.join(tool), theirs, folder.path());
            let [theirs, ours] =
                super::best_times(args.rounds, [&mut peer, &mut || process(&spvx, ours, folder.path())])?;
            let [theirs, ours] = [theirs, ours].map(|time| time.as_secs_f64() * 1e3);
            println!(
                "| {job} | {} | {theirs:.1} | {ours:.2} | {:.1}x |",
                file.file_name().unwrap_or_default().display(),
                theirs / ours
            );
        }
    }
    Ok(())
}

/// A copy of `module` that links with it: it has other entry points, and exports nothing.
fn partner(module: &Module) -> Result<Vec<u8>> {
    let names: Vec<_> = module.entry_points().map(|entry| (entry.name.text(), format!("{}_2", entry.name))).collect();
    let renamed =
        transform::rename_entry_points(module, &names.iter().map(|(old, new)| (&**old, &**new)).collect::<Vec<_>>())?;
    let options = transform::LinkOptions { allow_partial_linkage: true, ..Default::default() };
    let frozen = transform::specialize(&renamed, &Default::default(), spvx::analysis::evaluate::Unset::Default)?;
    Ok(transform::link(&[("the module", &frozen)], &options)?.to_bytes())
}

/// The output is new each time: replacing a file makes some file systems write it out at once.
fn process(program: &Path, arguments: &str, folder: &Path) -> Result<()> {
    let output =
        Command::new(program).args(arguments.split(' ')).args(["-o", "out.spv"]).current_dir(folder).output()?;
    ensure!(output.status.success(), "{} {arguments}: {}", program.display(), String::from_utf8_lossy(&output.stderr));
    Ok(std::fs::remove_file(folder.join("out.spv"))?)
}
