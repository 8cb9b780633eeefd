//! Holds reflection against its peers, value by value. A difference passes only if a stated reason predicts it.

mod spirv_cross;
mod spirv_reflect;
mod yaml;

use crate::corpus;
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use spvx::binary::Module;
use spvx::reflect::{Length, Reflection, TypeIndex, TypeKind};
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Modules with SPIRV-Reflect's results beside them as .spv.yaml [default: corpus/reflection]
    #[arg(long, value_name = "PATH")]
    recorded: Option<PathBuf>,
    /// Modules to give to `spirv-cross --reflect` [default: corpus/modules]
    #[arg(long, value_name = "PATH")]
    modules: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let or_corpus = |path: Option<PathBuf>, folder| path.unwrap_or_else(|| corpus::root().join(folder));
    let recorded = compare("SPIRV-Reflect", &or_corpus(args.recorded, "reflection"), spirv_reflect::compare)?;
    let modules = compare("spirv-cross", &or_corpus(args.modules, "modules"), spirv_cross::compare)?;
    ensure!(recorded + modules == 0, "{} differences have no reason", recorded + modules);
    Ok(())
}

/// Compares one module, or gives none if the peer has no answer for it.
type Peer = fn(&Path, &Module, &Reflection) -> Result<Option<Tally>>;

/// Prints the outcome, and counts the differences that have no reason.
fn compare(name: &str, folder: &Path, peer: Peer) -> Result<usize> {
    let files = corpus::files(folder, corpus::is_module)?;
    let one = |path: &Path| {
        let bytes = std::fs::read(path)?;
        let module = Module::from_bytes(&bytes)?;
        peer(path, &module, &Reflection::new(&module)?)
    };
    let tallies: Vec<_> =
        files.par_iter().map(|path| one(path).with_context(|| path.display().to_string())).collect::<Result<_>>()?;
    let (mut modules, mut agreed, mut reasons, mut unexplained) = (0, 0, BTreeMap::new(), 0);
    for (path, tally) in files.iter().zip(tallies).filter_map(|(path, tally)| Some((path, tally?))) {
        (modules, agreed) = (modules + 1, agreed + tally.agreed);
        tally.reasons.into_iter().for_each(|reason| *reasons.entry(reason).or_insert(0) += 1);
        unexplained += tally.unexplained.len();
        tally.unexplained.iter().for_each(|line| println!("{}: {line}", path.display()));
    }
    ensure!(modules != 0, "{name} has an answer for no module in {}", folder.display());
    println!(
        "{name} answers for {modules} of {} modules: {agreed} values agree, {unexplained} differ without a reason",
        files.len()
    );
    reasons.iter().for_each(|(reason, count)| println!("{count:>7}  {reason}"));
    Ok(unexplained)
}

/// The outcome for one module.
#[derive(Default)]
struct Tally {
    agreed: usize,
    reasons: Vec<&'static str>,
    unexplained: Vec<String>,
}

impl Tally {
    fn same<T: PartialEq + Debug>(&mut self, place: &str, what: &str, ours: T, theirs: T) {
        self.same_unless(place, what, ours, theirs, &[]);
    }

    /// Each excuse is whether a reason predicts the peer's value, and that reason.
    fn same_unless<T: PartialEq + Debug>(
        &mut self,
        place: &str,
        what: &str,
        ours: T,
        theirs: T,
        excuses: &[(bool, &'static str)],
    ) {
        match excuses.iter().find(|(holds, _)| *holds) {
            _ if ours == theirs => self.agreed += 1,
            Some((_, reason)) => self.reasons.push(reason),
            None => self.unexplained.push(format!("{what} of {place}: spvx has {ours:?}, the peer {theirs:?}")),
        }
    }
}

/// The length and stride of each array around a type, from the outermost.
fn arrays(shader: &Reflection, ty: TypeIndex) -> impl Iterator<Item = (Length, Option<u64>)> {
    let array = |ty: TypeIndex| match shader[ty].kind {
        TypeKind::Array { element, length, stride } => Some((element, (length, stride))),
        _ => None,
    };
    std::iter::successors(array(ty), move |&(element, _)| array(element)).map(|(_, array)| array)
}

fn lengths(shader: &Reflection, ty: TypeIndex) -> Vec<Length> {
    arrays(shader, ty).map(|(length, _)| length).collect()
}
