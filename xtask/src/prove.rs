//! Shows that each edit keeps a valid module valid, with the same used bindings.

use crate::reference::worker;
use crate::{corpus, jobs};
use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use spvx::analysis::evaluate::{Setting, Specialization, Unset};
use spvx::binary::Module;
use spvx::reflect::Reflection;
use spvx::transform::{self, LinkOptions, Slot, Strip};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders of modules and assembly texts [default: the corpus and libclc]
    paths: Vec<PathBuf>,
    /// Take only every Nth file
    #[arg(long, default_value_t = 1, value_name = "N")]
    every: usize,
}

/// The flags under which a module may be valid. Its edits are judged under the first that accept it.
const FLAGS: [&str; 2] = ["val --target-env vulkan1.4 --scalar-block-layout", "val"];

/// For each edit, on how many modules it was made and how many it changed.
type Counts = BTreeMap<&'static str, [usize; 2]>;

pub fn run(args: Args) -> Result<()> {
    let paths = if args.paths.is_empty() { vec![corpus::root(), corpus::LIBCLC.into()] } else { args.paths };
    let is_input =
        |path: &Path| corpus::is_module(path) || path.components().any(|part| part.as_os_str() == "assembly");
    let files: Vec<_> = paths.iter().map(|path| corpus::files(path, is_input)).collect::<Result<_>>()?;
    let files: Vec<_> = files.concat().into_iter().step_by(args.every).collect();
    let all = jobs::all();
    let judges = FLAGS.map(|flags| all.iter().position(|job| job.0 == flags).expect("the flags are among the jobs"));
    let outcomes: Vec<_> =
        files.par_iter().map(|file| prove(file, judges).with_context(|| file.display().to_string())).collect();

    let (mut counts, mut failures) = (Counts::new(), 0);
    for outcome in outcomes {
        match outcome {
            Ok(edits) => edits.into_iter().for_each(|(edit, changed)| {
                let count = counts.entry(edit).or_default();
                *count = [count[0] + 1, count[1] + usize::from(changed)];
            }),
            Err(error) => {
                failures += 1;
                eprintln!("{error:#}");
            }
        }
    }
    println!("| Edit | Modules | Changed |\n|---|--:|--:|");
    counts.iter().for_each(|(edit, [made, changed])| println!("| {edit} | {made} | {changed} |"));
    ensure!(failures == 0, "{failures} of {} files fail", files.len());
    ensure!(!counts.is_empty(), "no file is a valid module");
    Ok(())
}

/// Each edit that was made, and whether it changed the module.
fn prove(file: &Path, judges: [usize; 2]) -> Result<Vec<(&'static str, bool)>> {
    let bytes = std::fs::read(file)?;
    let module = Module::from_bytes(&bytes).ok().or_else(|| spvx::text::assemble(&bytes, &Default::default()).ok());
    let Some(module) = module else { return Ok(Vec::new()) };
    let mut judge = None;
    for job in judges {
        if judge.is_none() && matches!(worker::ask(job, &module.as_bytes())?, Some(Ok(_))) {
            judge = Some(job);
        }
    }
    let Some(judge) = judge else { return Ok(Vec::new()) };
    let before = Reflection::new(&module).ok();
    let mut made = Vec::new();
    let mut check =
        |name: &'static str, edited: Result<Module>, expected: Option<Vec<String>>, same: &dyn Fn(Slot) -> Slot| {
            let mut check = || {
                let edited = edited.as_ref().map_err(|error| anyhow::anyhow!("{error}"))?;
                let is_changed = edited.words() != module.words();
                made.push((name, is_changed));
                if is_changed
                    && let Err(finding) = worker::ask(judge, &edited.as_bytes())?.context("the reference crashes")?
                {
                    bail!("{finding}");
                }
                if let Some(expected) = &expected {
                    let found = used_bindings(&Reflection::new(edited)?, same);
                    ensure!(found == *expected, "the used bindings were {expected:?}, and are {found:?}");
                }
                Ok(())
            };
            check().context(name)
        };
    let keep = |slot| slot;
    let used = before.as_ref().map(|reflection| used_bindings(reflection, &keep));
    let mut plain = |name, edited| check(name, edited, used.clone(), &keep);

    let everything = Strip::ALL | Strip::DEBUG_PRINTF | Strip::CLSPV_REFLECTION;
    let kinds = [
        ("--strip source", Strip::SOURCE),
        ("--strip lines", Strip::LINES),
        ("--strip names", Strip::NAMES),
        ("--strip non-semantic", Strip::NON_SEMANTIC),
        ("--strip hlsl", Strip::HLSL),
        ("--strip all", Strip::ALL),
        ("--strip all,debug-printf,clspv-reflection", everything),
    ];
    for (name, kinds) in kinds {
        plain(name, transform::strip(&module, kinds).map_err(Into::into))?;
    }
    plain("--prune", transform::prune(&module).map_err(Into::into))?;
    plain("--compact-ids", transform::compact_ids(&module).map_err(Into::into))?;
    let frozen = || transform::specialize(&module, &Specialization::new(), Unset::Default);
    plain("--freeze-specs", frozen().map_err(Into::into))?;
    let all = || Ok(transform::compact_ids(&transform::prune(&transform::strip(&frozen()?, everything)?)?)?);
    plain("freeze, strip, prune and compact", all())?;
    let options = LinkOptions { create_library: true, allow_partial_linkage: true, ..LinkOptions::default() };
    plain("link", transform::link(&[("it", &module)], &options).map_err(Into::into))?;

    if let Some(entry) = module.entry_points().last() {
        let name = entry.name.text();
        let renamed = transform::rename_entry_points(&module, &[(&name, "another name")]);
        plain("--rename-entry", renamed.map_err(Into::into))?;
        let last = used.as_ref().map(|used| used[used.len() - 1..].to_vec());
        check(
            "--entry",
            transform::keep_entry_point(&module, &name, Some(entry.model)).map_err(Into::into),
            last,
            &keep,
        )?;
    }
    let Some(before) = before else { return Ok(made) };
    if let Some(constant) = before.spec_constants.first() {
        let bytes = constant.default.bits().to_ne_bytes()[..constant.default.ty().size() as usize].to_vec();
        let values = Specialization::new().with(constant.id, Setting::Bytes(bytes));
        let expected = used_bindings(&Reflection::specialized(&module, &values)?, &keep);
        check(
            "--spec",
            transform::specialize(&module, &values, Unset::Open).map_err(Into::into),
            Some(expected),
            &keep,
        )?;
    }
    if !before.bindings.is_empty() {
        let flip = |slot: Slot| Slot { set: slot.set ^ 1, binding: slot.binding ^ 3 };
        let moves: Vec<_> = before
            .bindings
            .iter()
            .map(|it| Slot { set: it.set, binding: it.binding })
            .map(|slot| (slot, flip(slot)))
            .collect();
        // Only clspv's reflection can name a slot that no variable has, and that one is not moved.
        match transform::rebind(&module, &moves) {
            Err(transform::TransformError::BindingClash { .. })
                if module.imports().any(|set| set.1.text().contains("Clspv")) => {}
            moved => check("--rebind", moved.map_err(Into::into), used, &flip)?,
        }
    }
    Ok(made)
}

/// What each entry point uses, with each slot mapped, and without names or ids.
fn used_bindings(reflection: &Reflection, map: &dyn Fn(Slot) -> Slot) -> Vec<String> {
    let describe = |entry: &spvx::reflect::EntryPoint| {
        let mut used: Vec<_> = (entry.bindings.iter())
            .map(|used| {
                let it = &reflection[used.binding];
                let block = it.block.map(|block| (block.size, block.runtime_stride));
                let slot = map(Slot { set: it.set, binding: it.binding });
                format!("{slot} {:?} {:?} {block:?} {:?}", it.descriptor_type, it.count.get(), used.usage)
            })
            .collect();
        used.sort();
        format!("{}: {}", entry.model, used.join(", "))
    };
    reflection.entry_points.iter().map(describe).collect()
}
