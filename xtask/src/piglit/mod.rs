//! Compiles piglit's OpenCL programs with `spvx cc`, runs them on a Vulkan device, and checks their results.

mod header;
mod values;

use crate::tools;
use anyhow::{Context, Result, bail, ensure};
use header::Test;
use rayon::prelude::*;
use spvx::target::Target;
use spvx_cc::{Compiled, Error, Options};
use spvx_examples::{Gpu, Launch};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Files with these in their names need another device's instructions, or are not OpenCL C 1.2 without images.
const LEFT_OUT: [&str; 4] = ["amdgcn", "image", "sampler", "generic"];
/// Where piglit expects what OpenCL C forbids: the file, the call, piglit's value and the specification's.
const ERRATA: [(&str, &str, [&str; 2]); 9] = [
    ("fdiv-modifiers", "4 / 0", ["NaN", "inf"]),
    ("-copysign-", "copysign(-4, NaN)", ["NaN", "4e0"]),
    ("-fmod-", "fmod(3, inf)", ["NaN", "3e0"]),
    ("-lgamma-", "lgamma(0)", ["NaN", "inf"]),
    ("-lgamma_r-", "lgamma_r(0)", ["NaN", "inf"]),
    ("-lgamma_r-", "the sign of gamma(1.5)", ["0xffffffff", "0x1"]),
    ("-lgamma_r-", "the sign of gamma(0)", ["0x1", "0x0"]),
    ("-tgamma-", "tgamma(0)", ["NaN", "inf"]),
    ("-pow-", "pow(2147483647, -inf)", ["inf", "0e0"]),
];
/// lavapipe's limits.
const MAX_INVOCATIONS: u128 = 1024;
const MAX_GROUPS: u32 = 65_535;

#[derive(clap::Args)]
pub struct Args {
    /// Only the files whose paths hold one of these
    filters: Vec<String>,
    /// Only every Nth file
    #[arg(long, value_name = "N", default_value_t = 1)]
    every: usize,
    #[arg(long, default_value_t = Options::default().target)]
    target_env: Target,
    #[arg(long)]
    device_addresses: bool,
    #[arg(long)]
    vulkan_memory_model: bool,
}

enum Verdict {
    /// With the number of runs.
    Passed(usize),
    /// All is as expected, but for an erratum.
    Corrected(String),
    Refused(String),
    /// It compiles, but asks for a workgroup that no device has.
    TooLarge,
    Failed(anyhow::Error),
}

pub fn run(args: Args) -> Result<()> {
    let root = unpack()?;
    let walks = ["tests/cl/program/execute", "generated_tests/cl"].map(|it| walkdir::WalkDir::new(root.join(it)));
    let mut files = Vec::new();
    for entry in walks.into_iter().flat_map(walkdir::WalkDir::sort_by_file_name) {
        let name = entry?.path().strip_prefix(&root)?.to_string_lossy().into_owned();
        let is_wanted = args.filters.is_empty() || args.filters.iter().any(|filter| name.contains(filter));
        if is_wanted && name.ends_with(".cl") && !LEFT_OUT.iter().any(|word| name.contains(word)) {
            files.push(name);
        }
    }
    let files: Vec<_> = files.into_iter().step_by(args.every.max(1)).collect();
    let Args { target_env: target, device_addresses, vulkan_memory_model, .. } = args;
    let options = Options { target, device_addresses, vulkan_memory_model, ..Options::default() };

    let judge = |gpu: &mut Result<Gpu>, name: &String| {
        let gpu = gpu.as_mut().map_err(|error| anyhow::anyhow!("{error:#}"));
        let verdict = gpu.and_then(|gpu| judge(gpu, &root.join(name), &options)).unwrap_or_else(Verdict::Failed);
        match &verdict {
            Verdict::Passed(_) => {}
            Verdict::Corrected(how) => println!("differs  {name}: {how}"),
            Verdict::Refused(reason) => println!("refused  {name}: {reason}"),
            Verdict::TooLarge => println!("not run  {name}: its workgroup is larger than the device's limit"),
            Verdict::Failed(error) => println!("FAILED   {name}: {error:#}"),
        }
        verdict
    };
    let verdicts: Vec<_> = files.par_iter().map_init(Gpu::new, judge).collect();
    let (mut passed, mut runs, mut corrected, mut refused, mut too_large, mut failed) = (0, 0, 0, 0, 0, 0);
    for verdict in verdicts {
        match verdict {
            Verdict::Passed(count) => (passed, runs) = (passed + 1, runs + count),
            Verdict::Corrected(_) => corrected += 1,
            Verdict::Refused(_) => refused += 1,
            Verdict::TooLarge => too_large += 1,
            Verdict::Failed(_) => failed += 1,
        }
    }
    let total = files.len();
    println!(
        "{total} files: {passed} passed ({runs} runs), {corrected} differ where piglit contradicts the specification, \
         {refused} refused, {too_large} not run, {failed} failed"
    );
    ensure!(failed == 0, "some results are wrong");
    ensure!(total > 0 && passed * 10 >= total * 9, "fewer than 90% passed");
    Ok(())
}

/// The folder of piglit's tests, from Debian's package. That is unpacked among the tools, as installing it would
/// bring much else.
pub fn unpack() -> Result<PathBuf> {
    let folder = tools::folder().join("piglit");
    let root = folder.join(format!("usr/lib/{}-linux-gnu/piglit", std::env::consts::ARCH));
    if !folder.join("installed").exists() {
        std::fs::create_dir_all(&folder)?;
        let script = "apt-get download --quiet=2 piglit && dpkg-deb --fsys-tarfile piglit_*.deb \
            | tar --extract --wildcards '*tests/cl/*' && rm piglit_*.deb && touch installed";
        let status = Command::new("sh").args(["-c", script]).current_dir(&folder).status()?;
        ensure!(status.success(), "cannot download and unpack Debian's piglit package");
    }
    Ok(root)
}

fn judge(gpu: &mut Gpu, path: &Path, options: &Options) -> Result<Verdict> {
    let source = std::fs::read_to_string(path)?;
    let compiled = match spvx_cc::compile(&path.to_string_lossy(), source.as_bytes(), options) {
        Ok(compiled) => compiled,
        Err(Error::Source(messages)) => {
            let error =
                messages.iter().find(|it| it.severity == spvx_cc::Severity::Error).context("no error is given")?;
            let line = error.place.as_ref().context("the refusal has no line")?.line;
            return Ok(Verdict::Refused(format!("line {line}: {}", error.message)));
        }
        Err(error) => bail!(error),
    };
    cross_check(&compiled, options.target)?;
    let (tests, mut corrections) = (header::tests(&source)?, 0);
    let errata: Vec<_> = ERRATA.iter().filter(|erratum| path.to_string_lossy().contains(erratum.0)).collect();
    let differences: Vec<_> = errata.iter().map(|erratum| erratum.2).collect();
    for test in &tests {
        if test
            .local_size
            .is_some_and(|size| size.iter().map(|&it| u128::from(it.max(1))).product::<u128>() > MAX_INVOCATIONS)
        {
            return Ok(Verdict::TooLarge);
        }
        corrections += run_test(gpu, &compiled, test, &differences).with_context(|| test.name.clone())?;
    }
    let how = errata.iter().map(|(_, call, [expected, right])| format!("{call} is {right}, not {expected}"));
    Ok(if corrections == 0 {
        Verdict::Passed(tests.len())
    } else {
        Verdict::Corrected(how.collect::<Vec<_>>().join("; "))
    })
}

/// Has the reference validator look at the module too.
fn cross_check(compiled: &Compiled, target: Target) -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, compiled.module.to_bytes())?;
    let mut command = Command::new(tools::reference()?.join("bin/spirv-val"));
    let output = command.args(["--target-env", target.name()]).arg(file.path()).output()?;
    ensure!(output.status.success(), "spirv-val: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

/// Tells how many values differ as an erratum says.
fn run_test(gpu: &mut Gpu, compiled: &Compiled, test: &Test, errata: &[[&str; 2]]) -> Result<usize> {
    let names = compiled.parameters.get(&test.kernel).context("there is no such kernel")?;
    let name = |index: usize| names.get(index).context("there is no such parameter");
    let used = |sizes: [u32; 3]| [0, 1, 2].map(|at| if at < test.dimensions { sizes[at] } else { 1 });
    let global = used(test.global_size);
    let least = |size: u32| (1..).find(|&local| size.is_multiple_of(local) && size / local <= MAX_GROUPS).unwrap_or(1);
    let mut local = test.local_size.map_or(global.map(least), used);
    // Vulkan has fewer groups than one test asks for; its kernel does not look at them.
    local = [0, 1, 2].map(|at| if global[at] / local[at] > MAX_GROUPS { least(global[at]) } else { local[at] });

    let mut launch = Launch::new(&compiled.module, &test.kernel)
        .local_size(local)
        .groups([0, 1, 2].map(|at| global[at] / local[at]));
    launch = launch.constant("work_dim", test.dimensions as u32);
    for (axis, offset) in ["x", "y", "z"].into_iter().zip(test.global_offset).take(test.dimensions) {
        launch = launch.constant(&format!("global_offset_{axis}"), offset);
    }
    // An output that is left unwritten must not pass for zeros.
    for output in &test.outputs {
        launch = launch.buffer(name(output.index)?, &vec![0xA5u8; output.values.size()]);
    }
    for input in &test.inputs {
        let (name, bytes) = (name(input.index)?, input.values.to_bytes());
        launch = match input.is_buffer {
            true if input.values.is_null() => launch.constant(name, input.values.length as u32).buffer(name, &bytes),
            true => launch.buffer(name, &bytes),
            false => launch.value_bytes(name, &bytes),
        };
    }
    let buffers = gpu.launch(launch)?;
    test.outputs.iter().try_fold(0, |corrections, output| {
        let name = name(output.index)?;
        Ok(corrections + output.values.check(&buffers.0[name], errata).with_context(|| format!("`{name}`"))?)
    })
}
