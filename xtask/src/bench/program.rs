//! Times the program as a whole process, beside the reference's programs.

use crate::{corpus, tools};
use anyhow::{Result, ensure};
use spvx::binary::Module;
use spvx::{text, transform};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders of modules [default: a small shader, corpus/large and libclc]
    paths: Vec<PathBuf>,
    /// The best of this many rounds counts
    #[arg(long, default_value_t = 10)]
    rounds: u32,
}

const SMALL_SHADER: &str = "modules/samples-glsl/conservativeraster/triangle.frag.spv";
const FOLDER_FILES: usize = 50_000;

/// The reference's call, and that of spvx.
const JOBS: [(&str, &str, &str); 6] = [
    ("val", "spirv-val a.spv", "val a.spv"),
    ("dis", "spirv-dis a.spv -o out", "dis a.spv -o out"),
    ("as", "spirv-as a.spvasm -o out", "as a.spvasm -o out"),
    (
        "strip",
        "spirv-opt --skip-validation --strip-debug --strip-nonsemantic a.spv -o out",
        "edit --strip all,debug-printf,clspv-reflection a.spv -o out",
    ),
    ("compact", "spirv-opt --skip-validation --compact-ids a.spv -o out", "edit --compact-ids a.spv -o out"),
    (
        "link",
        "spirv-link --create-library --allow-partial-linkage a.spv b.spv -o out",
        "link --create-library --allow-partial-linkage a.spv b.spv -o out",
    ),
];

pub fn run(Args { mut paths, rounds }: Args) -> Result<()> {
    let installed = tempfile::tempdir()?;
    let (spvx, reference) = (installed.path().join("spvx"), tools::reference()?.join("bin"));
    // A copy, like the reference's programs. The file that the linker has just written takes more page faults to start.
    fs::copy(tools::release_build("spvx-cli")?.join("spvx"), &spvx)?;
    let is_default = paths.is_empty();
    if is_default {
        paths = vec![corpus::root().join(SMALL_SHADER), corpus::root().join("large"), corpus::LIBCLC.into()];
    }
    println!("| Job | Input | Reference, ms | spvx, ms | Ratio | Reference, MiB | spvx, MiB |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for file in paths.iter().map(|path| corpus::files(path, corpus::is_module)).collect::<Result<Vec<_>>>()?.concat() {
        let bytes = fs::read(&file)?;
        let folder = Inputs::of(&Module::from_bytes(&bytes)?)?;
        for (job, theirs, ours) in JOBS {
            let (tool, theirs) = theirs.split_once(' ').unwrap_or_default();
            let calls = [(&*reference.join(tool), theirs), (&*spvx, ours)];
            let [theirs, ours] = folder.best_times(rounds, calls)?.map(milliseconds);
            let [their_memory, our_memory] = [folder.peak_mib(calls[0])?, folder.peak_mib(calls[1])?];
            println!(
                "| {job} | {} KB | {theirs:.1} | {ours:.2} | {:.1}x | {their_memory:.0} | {our_memory:.1} |",
                (bytes.len() as f64 / 100.0).round() / 10.0,
                theirs / ours
            );
        }
    }
    if is_default { threads(&spvx, rounds) } else { Ok(()) }
}

/// Validates copies of the corpus's modules, valid or not, on one thread and on two.
fn threads(spvx: &Path, rounds: u32) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let modules = corpus::files(&corpus::root().join("modules"), corpus::is_module)?;
    for (index, module) in modules.iter().cycle().take(FOLDER_FILES).enumerate() {
        let part = folder.path().join((index / 500).to_string());
        fs::create_dir_all(&part)?;
        fs::copy(module, part.join(format!("{index}.spv")))?;
    }
    // Or else the kernel writes the copies out during the race.
    ensure!(Command::new("sync").status()?.success(), "sync failed");
    let validate = |jobs| {
        let mut command = Command::new(spvx);
        command.args(["val", "--target-env", "vulkan1.4", "--scalar-block-layout", "--jobs", jobs]).arg(folder.path());
        ensure!(command.stderr(Stdio::null()).status()?.code() == Some(1), "some modules should be invalid");
        Ok(())
    };
    let [one, two] = super::best_times(rounds, [&mut || validate("1"), &mut || validate("2")])?.map(milliseconds);
    println!("\n{FOLDER_FILES} files: {one:.0} ms on one thread, {two:.0} ms on two, {:.2}x", one / two);
    Ok(())
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// A program, and its arguments with spaces between them.
type Call<'a> = (&'a Path, &'a str);

/// A folder with a module `a.spv`, its text `a.spvasm`, and `b.spv` to link it with.
pub struct Inputs(tempfile::TempDir);

impl Inputs {
    pub fn of(module: &Module) -> Result<Inputs> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("a.spv"), module.to_bytes())?;
        fs::write(folder.path().join("a.spvasm"), text::disassemble_to_bytes(module, &Default::default())?)?;
        fs::write(folder.path().join("b.spv"), partner(module)?)?;
        Ok(Inputs(folder))
    }

    pub fn best_times<const N: usize>(&self, rounds: u32, calls: [Call; N]) -> Result<[Duration; N]> {
        let mut jobs = calls.map(|(program, arguments)| move || self.run(Command::new(program), arguments).map(drop));
        super::best_times(rounds, jobs.each_mut().map(|job| job as _))
    }

    /// The largest resident set. GNU time measures it, as a child of this process would start with this one's.
    pub fn peak_mib(&self, (program, arguments): Call) -> Result<f64> {
        let mut time = Command::new("time");
        time.args(["--format", "%M"]).arg(program);
        Ok(self.run(time, arguments)?.trim().parse::<f64>()? / 1024.0)
    }

    /// Gives the standard error. The output is new each time: replacing a file makes some file systems write it at once.
    fn run(&self, mut command: Command, arguments: &str) -> Result<String> {
        let output = command.args(arguments.split(' ')).current_dir(&self.0).stdout(Stdio::null()).output()?;
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        ensure!(output.status.success(), "{command:?}: {message}");
        if arguments.ends_with("-o out") {
            fs::remove_file(self.0.path().join("out"))?;
        }
        Ok(message)
    }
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
