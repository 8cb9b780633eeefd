//! Makes single edits to valid modules, and compares the verdicts of spvx and the reference on them.

use crate::reference::{Job, worker};
use crate::{corpus, jobs};
use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;
use spvx::binary::{Instruction, InstructionBuf, Module, Value};
use spvx::edit::Editor;
use spvx::validate::{Finding, Rule, validate};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders of modules; those that the reference refuses are left out [default: corpus/modules]
    paths: Vec<PathBuf>,
    /// How many mutants to compare
    #[arg(long, default_value_t = 100_000)]
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Fail below this share of equal verdicts, in percent
    #[arg(long, default_value_t = 99.9)]
    least: f64,
    /// Write each mutant with a differing verdict into this folder
    #[arg(long)]
    save: Option<PathBuf>,
    /// Also list the pairs of rules that one edit most often breaks together
    #[arg(long)]
    pairs: bool,
}

/// Larger modules add time, not kinds of edit.
const LARGEST_WORDS: usize = 16 << 10;
const BATCH: u64 = 2000;

struct Mutant {
    number: u64,
    job: usize,
    bytes: Vec<u8>,
    /// The reference's complaint; `None` if it accepts the mutant.
    complaint: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    crate::tools::reference()?;
    let jobs = jobs::all();
    let validations: Vec<usize> = (0..jobs.len()).filter(|&job| matches!(jobs[job].1, Job::Validate(_))).collect();
    let paths = if args.paths.is_empty() { vec![corpus::root().join("modules")] } else { args.paths.clone() };
    let modules = paths.iter().map(|path| corpus::modules(path)).collect::<Result<Vec<_>>>()?.concat();
    // Half of the modules go to the first job that takes them, which is Vulkan's, and half to any.
    let pick = |(index, words): (usize, &'_ Vec<u32>)| -> Result<Option<(usize, usize)>> {
        let skipped = if index % 2 == 0 { 0 } else { index / 2 % validations.len() };
        for &job in
            validations.iter().cycle().skip(skipped).take(validations.len()).filter(|_| words.len() <= LARGEST_WORDS)
        {
            if matches!(worker::ask(job, bytemuck::cast_slice(words))?, Some(Ok(_))) {
                return Ok(Some((index, job)));
            }
        }
        Ok(None)
    };
    let sources: Vec<_> =
        modules.par_iter().enumerate().filter_map(|module| pick(module).transpose()).collect::<Result<_>>()?;
    ensure!(!sources.is_empty(), "the reference accepts none of these modules");

    let make = |number: u64| -> Result<Option<Mutant>> {
        let mut random = Rng::with_seed(args.seed << 32 | number);
        let (index, job) = sources[random.usize(..sources.len())];
        let Some(bytes) = mutate(&Module::from_words(&modules[index][..])?, &mut random) else { return Ok(None) };
        Ok(worker::ask(job, &bytes)?.map(|answer| Mutant { number, job, bytes, complaint: answer.err() }))
    };
    let mut tally = Tally::default();
    let mut thinning =
        Thinning { seen: HashMap::new(), quota: (args.count / 200).max(5), random: Rng::with_seed(args.seed) };
    for batch in (0..).take_while(|batch| batch * BATCH < 100 * args.count as u64) {
        let made = (batch * BATCH..(batch + 1) * BATCH).into_par_iter().filter_map(|number| make(number).transpose());
        let kept = made
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .filter(|mutant| thinning.keeps(mutant))
            .take(args.count - tally.compared);
        for mutant in kept.collect::<Vec<_>>() {
            if tally.compare(&mutant, &jobs[mutant.job])
                && let Some(folder) = &args.save
            {
                std::fs::create_dir_all(folder)?;
                std::fs::write(folder.join(format!("{}.spv", mutant.number)), &mutant.bytes)?;
            }
        }
        if tally.compared == args.count {
            break;
        }
    }
    if args.pairs {
        tally.print_pairs();
    }
    tally.print(thinning.seen.len());
    ensure!(tally.agreement() >= args.least, "the verdicts agree on less than {}%", args.least);
    Ok(())
}

/// One edit of one instruction. Every opcode of the module is as likely as any other.
fn mutate(module: &Module, random: &mut Rng) -> Option<Vec<u8>> {
    let all: Vec<Instruction> = module.instructions().collect();
    let mut ops: Vec<_> = all.iter().map(|instruction| instruction.op()).collect();
    ops.sort_unstable();
    ops.dedup();
    let op = random.choice(ops)?;
    let target = random.choice(all.iter().copied().filter(|instruction| instruction.op() == op).collect::<Vec<_>>())?;
    let (mut editor, mut edited) = (Editor::new(module), InstructionBuf::from(target));
    match random.u32(..10) {
        0 => editor.remove(target),
        1 => {
            let near = (all.iter().position(|other| other.offset() == target.offset())? + random.usize(..12))
                .saturating_sub(6);
            editor.remove(target);
            editor.insert_before(*all.get(if random.bool() { near } else { random.usize(..all.len()) })?, &edited);
        }
        2 | 3 => {
            let info = module.grammar().instruction(op)?;
            let is_alike = |other: &spvx::grammar::InstructionInfo| {
                other.operands().map(|o| o.class()).eq(info.operands().map(|o| o.class()))
            };
            let is_enabled = |other: &spvx::grammar::InstructionInfo| {
                other.op().0 < 1000
                    || other.gate().capabilities().any(|needed| module.capabilities().any(|has| has == needed))
            };
            edited.op = random
                .choice(module.grammar().instructions().filter(is_alike).filter(is_enabled).collect::<Vec<_>>())?
                .op();
            editor.replace(target, &edited);
        }
        _ => {
            let (word, value) = mutate_operand(module, &all, target, random)?;
            edited.operands[word - 1] = value;
            editor.replace(target, &edited);
        }
    }
    Some(editor.finish().ok()?.to_bytes()).filter(|bytes| *bytes != module.to_bytes())
}

fn mutate_operand(module: &Module, all: &[Instruction], target: Instruction, random: &mut Rng) -> Option<(usize, u32)> {
    let operands = module
        .operands(target)
        .flatten()
        .filter(|operand| !matches!(operand.value, Value::Result(_) | Value::String(_)));
    let operand = random.choice(operands.collect::<Vec<_>>())?;
    let (old, grammar) = (target.word(operand.word), module.grammar());
    let value = match operand.value {
        Value::Id(id) => {
            // Mostly an id of the same sort, so that the edit gets past the first checks.
            let (strictness, definition) = (random.u32(..4), module.def(id));
            let sort = |instruction: Instruction| {
                (instruction.result_type().is_some(), instruction.op() == spvx::spirv::Op::Label)
            };
            let is_near = |other: &&Instruction| match strictness {
                0 => true,
                1 => other.op() == definition.op(),
                _ => {
                    sort(**other) == sort(definition)
                        && (other.offset() < target.offset() || definition.offset() > target.offset())
                }
            };
            random.choice(all.iter().filter(is_near).filter_map(|other| other.result_id()).collect::<Vec<_>>())?.0
        }
        Value::Enumerant(_) | Value::Mask(_) => {
            let values: Vec<u32> = grammar.enumerants(operand.info.kind()).map(|info| info.value()).collect();
            let common = values.iter().filter(|&&value| value < 100).count().max(1);
            let among = if random.u32(..4) == 0 { values.len() } else { common };
            let value = values[random.usize(..among)];
            if matches!(operand.value, Value::Mask(_)) { old ^ value } else { value }
        }
        Value::ExtInst(..) | Value::Opcode(_) => (old + random.u32(..60)).saturating_sub(30),
        _ => random.choice([
            0,
            1,
            2,
            3,
            4,
            8,
            16,
            32,
            64,
            old.wrapping_add(1),
            old.wrapping_sub(1),
            old.wrapping_add(4),
            old.wrapping_mul(2),
            u32::MAX,
        ])?,
    };
    Some((operand.word, value))
}

/// Keeps fewer and fewer of a complaint once it has been seen often.
struct Thinning {
    seen: HashMap<String, usize>,
    quota: usize,
    random: Rng,
}

impl Thinning {
    fn keeps(&mut self, mutant: &Mutant) -> bool {
        let Some(complaint) = &mutant.complaint else { return self.random.bool() };
        let seen = self.seen.entry(gist(complaint)).or_default();
        *seen += 1;
        self.random.usize(..*seen) < self.quota
    }
}

/// The first words of a message, without its ids, numbers and opcodes.
fn gist(message: &str) -> String {
    let is_plain = |word: &&str| !word.contains(|c: char| c == '%' || c.is_ascii_digit()) && !word.starts_with("Op");
    message.lines().next().unwrap_or_default().split(' ').filter(is_plain).take(9).collect::<Vec<_>>().join(" ")
}

#[derive(Default)]
struct Tally {
    compared: usize,
    invalid: usize,
    single_findings: usize,
    /// By gist: how many, and one in full.
    differences: BTreeMap<String, (usize, String)>,
    /// By the rules of the first two findings: how many, and one in full.
    pairs: BTreeMap<[Rule; 2], (usize, String)>,
}

impl Tally {
    /// True if the verdicts differ.
    fn compare(&mut self, mutant: &Mutant, (line, job): &(String, Job)) -> bool {
        let Job::Validate(options) = job else { return false };
        let ours = Module::from_bytes(&mutant.bytes).map_err(Into::into).and_then(|module| validate(&module, options));
        self.compared += 1;
        let (side, message) = match (&mutant.complaint, ours) {
            (None, Ok(())) => return false,
            (Some(_), Err(report)) => {
                self.invalid += 1;
                match &report.findings[..] {
                    [first, second, ..] => {
                        let show = |finding: &Finding| finding.to_string().lines().take(2).collect::<String>();
                        self.pairs
                            .entry([first.rule, second.rule])
                            .or_insert_with(|| (0, format!("{} | {}", show(first), show(second))))
                            .0 += 1;
                    }
                    _ => self.single_findings += 1,
                }
                return false;
            }
            (Some(complaint), Ok(())) => ("only the reference", complaint.clone()),
            (None, Err(report)) => ("only spvx", report.findings[0].to_string()),
        };
        let example = format!("{}, `{line}`: {}", mutant.number, message.lines().take(2).collect::<String>());
        self.differences
            .entry(format!("{side} {}", gist(&message)))
            .or_insert((0, format!("{side} refuses mutant {example}")))
            .0 += 1;
        true
    }

    fn agreement(&self) -> f64 {
        100.0 - 100.0 * self.differences.values().map(|(count, _)| *count).sum::<usize>() as f64 / self.compared as f64
    }

    fn print_pairs(&self) {
        let mut pairs: Vec<_> = self.pairs.values().collect();
        pairs.sort_unstable();
        pairs.iter().rev().take(60).for_each(|(count, example)| println!("{count} like this: {example}"));
    }

    fn print(&self, complaints: usize) {
        self.differences.values().for_each(|(count, example)| println!("{count} like this: {example}"));
        println!("{} mutants, {} refused by both, with {complaints} kinds of complaint", self.compared, self.invalid);
        println!("the same verdict: {:.3}%", self.agreement());
        println!(
            "exactly one finding: {:.1}% of those refused",
            100.0 * self.single_findings as f64 / self.invalid as f64
        );
    }
}
