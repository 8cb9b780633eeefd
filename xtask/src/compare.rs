//! Runs spvx and the reference over folders, and lists where they differ.

use crate::reference::{Answer, Job, worker};
use crate::{corpus, jobs};
use anyhow::{Result, ensure};
use rayon::prelude::*;
use spvx::binary::Module;
use spvx::text::{self, DisassembleOptions};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders of `*.spv` modules and assembly text [default: the corpus and libclc]
    paths: Vec<PathBuf>,
    /// Run only the jobs whose command line holds this text, such as `val` or `--comment`
    #[arg(long, default_value = "", allow_hyphen_values = true)]
    only: String,
}

enum Verdict {
    BothAccept,
    BothRefuse,
    ReferenceCrashed,
    Differ(String),
}

/// This one has no counterpart in the reference: its result must be the input.
const ROUND_TRIP: &str = "dis --exact, then as";

pub fn run(args: Args) -> Result<()> {
    crate::tools::reference()?;
    let paths = if args.paths.is_empty() { vec![corpus::root(), corpus::LIBCLC.into()] } else { args.paths };
    let is_text =
        |path: &Path| std::fs::read(path).is_ok_and(|bytes| text::is_assembly(&bytes) && !bytes.starts_with(b"%YAML"));
    let lists = paths.iter().map(|path| corpus::files(path, |file| corpus::is_module(file) || is_text(file)));
    let files = lists.collect::<Result<Vec<_>>>()?.concat();
    let jobs = jobs::all();
    let results = files.par_iter().map(|file| compare_file(file, &jobs, &args.only)).collect::<Result<Vec<_>>>()?;

    let mut counts = BTreeMap::<&str, [usize; 4]>::new();
    for (file, verdicts) in files.iter().zip(&results) {
        for (job, verdict) in verdicts {
            counts.entry(job).or_default()[match verdict {
                Verdict::BothAccept => 0,
                Verdict::BothRefuse => 1,
                Verdict::ReferenceCrashed => 2,
                Verdict::Differ(how) => {
                    println!("{}: {job}: {how}", file.display());
                    3
                }
            }] += 1;
        }
    }
    println!("| Job | Same result | Both refuse | Reference crashes | Differ |\n|---|--:|--:|--:|--:|");
    for (job, [accepted, refused, crashed, differ]) in &counts {
        println!("| `{job}` | {accepted} | {refused} | {crashed} | {differ} |");
    }
    let differences: usize = counts.values().map(|count| count[3]).sum();
    ensure!(!counts.is_empty(), "no job matches {:?}", args.only);
    ensure!(differences == 0, "{differences} differences");
    Ok(())
}

/// A module's text is the reference's disassembly, and a text's module is the reference's assembly.
fn compare_file<'j>(file: &Path, jobs: &'j [(String, Job)], only: &str) -> Result<Vec<(&'j str, Verdict)>> {
    let bytes = std::fs::read(file)?;
    let convert = |line: &str| -> Result<_> {
        let job = jobs.iter().position(|(other, _)| other == line).expect("the plain jobs are listed");
        Ok(worker::ask(job, &bytes)?.and_then(Result::ok))
    };
    let (binary, text) = match corpus::is_module(file) {
        true => (
            Some(bytes.clone()),
            if jobs.iter().any(|(line, job)| line.contains(only) && matches!(job, Job::Assemble(_))) {
                convert("dis")?
            } else {
                None
            },
        ),
        false => (convert("as")?, Some(bytes.clone())),
    };
    let mut verdicts = Vec::new();
    for (index, (line, job)) in jobs.iter().enumerate().filter(|(_, (line, _))| line.contains(only)) {
        let Some(input) = (if matches!(job, Job::Assemble(_)) { &text } else { &binary }) else { continue };
        verdicts.push((line.as_str(), judge(job, jobs::run(job, input), worker::ask(index, input)?)));
    }
    if let Some(module) =
        binary.as_deref().and_then(|binary| Module::from_bytes(binary).ok()).filter(|_| ROUND_TRIP.contains(only))
    {
        let text = text::disassemble(&module, &DisassembleOptions { exact: true, ..Default::default() })?;
        let is_same = text::assemble(text, &Default::default()).is_ok_and(|again| Some(again.to_bytes()) == binary);
        verdicts.push((
            ROUND_TRIP,
            if is_same { Verdict::BothAccept } else { Verdict::Differ("the bytes changed".into()) },
        ));
    }
    Ok(verdicts)
}

fn judge(job: &Job, ours: Answer, theirs: Option<Answer>) -> Verdict {
    let first_line = |message: &str| message.lines().next().unwrap_or_default().to_owned();
    match (ours, theirs) {
        (_, None) => Verdict::ReferenceCrashed,
        (Err(_), Some(Err(_))) => Verdict::BothRefuse,
        (Err(ours), Some(Ok(_))) => Verdict::Differ(format!("only spvx refuses: {}", first_line(&ours))),
        (Ok(_), Some(Err(theirs))) => Verdict::Differ(format!("only the reference refuses: {}", first_line(&theirs))),
        (Ok(ours), Some(Ok(mut theirs))) => {
            if matches!(job, Job::Assemble(_)) {
                // spvx has no registered generator word.
                theirs[8..12].fill(0);
            }
            if ours == theirs { Verdict::BothAccept } else { Verdict::Differ(first_difference(job, &ours, &theirs)) }
        }
    }
}

fn first_difference(job: &Job, ours: &[u8], theirs: &[u8]) -> String {
    let byte = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
    if matches!(job, Job::Assemble(_)) {
        return format!("the modules differ at byte {byte}");
    }
    let start = ours[..byte].iter().rposition(|&c| c == b'\n').map_or(0, |newline| newline + 1);
    let line = |text: &[u8]| String::from_utf8_lossy(&text[start..]).lines().next().unwrap_or_default().to_owned();
    format!("spvx prints {:?}, the reference {:?}", line(ours), line(theirs))
}
