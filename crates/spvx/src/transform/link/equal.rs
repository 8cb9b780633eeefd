//! Finds the types, constants and imports that are the same.

use super::{Replacements, replaced};
use crate::analysis::Analysis;
use crate::binary::Instruction;
use crate::grammar::tables::Declares;
use crate::spirv::{Decoration, Id, Op};
use crate::transform::renumber::append_mapped;
use crate::transform::{Result, is_continuation};
use hashbrown::HashMap;

/// After this many rounds, forward pointers are taken to differ.
const MAX_ROUNDS: usize = 64;

/// Replaces each by the first that has the same words and decorations.
///
/// Forward pointers make cycles. All of one storage class start out as equal, and each round splits those whose
/// pointees turned out to differ, until none is split.
pub fn merge(analysis: &Analysis, replacements: &mut Replacements) -> Result<()> {
    let module = analysis.module;
    let is_shared = |instruction: &Instruction| {
        let op = instruction.op();
        (module.grammar().row(op).declares != Declares::Other || matches!(op, Op::ExtInstImport | Op::Undef))
            && !is_continuation(module.instruction_at(instruction.end()).op())
    };
    let declarations: Vec<_> = module.globals().filter(is_shared).collect();
    let forwards: Vec<_> = module.globals().filter(|instruction| instruction.op() == Op::TypeForwardPointer).collect();
    let mut classes = HashMap::new();
    for forward in &forwards {
        replacements.set(forward.id(1), *classes.entry(forward.word(2)).or_insert(forward.id(1)));
    }
    let (mut key, mut firsts) = (Vec::new(), HashMap::<Vec<u32>, Id>::with_capacity(declarations.len()));
    for round in 0..=MAX_ROUNDS {
        firsts.clear();
        let assumption = |id| (id, if round == MAX_ROUNDS { id } else { replaced(replacements, id) });
        let assumed: HashMap<_, _> = forwards.iter().map(|forward| assumption(forward.id(1))).collect();
        for &declaration in &declarations {
            let own = declaration.result_id().unwrap_or_default();
            let class = |id| match assumed.get(&id) {
                _ if id == own => Id::NONE,
                Some(&class) => class,
                None => replaced(replacements, id),
            };
            key.clear();
            append_mapped(module, declaration, &mut key, class)?;
            for words in decorations(analysis, own, |_| true, class)? {
                key.push(words.len() as u32);
                key.extend(words);
            }
            let first = *firsts.entry_ref(&key[..]).or_insert(own);
            replacements.set(own, if first == own { Id::NONE } else { first });
        }
        if assumed.iter().all(|(&id, &class)| replaced(replacements, id) == class) {
            break;
        }
    }
    Ok(())
}

/// The chosen decorations of `id` and its members in a fixed order, each as its member, its kind and its operands.
pub fn decorations(
    analysis: &Analysis,
    id: Id,
    is_wanted: impl Fn(Decoration) -> bool,
    map: impl Fn(Id) -> Id,
) -> Result<Vec<Vec<u32>>> {
    let mut all = Vec::new();
    for applied in analysis.decorations.of(id).iter().filter(|applied| is_wanted(applied.decoration)) {
        let mut words = Vec::new();
        append_mapped(analysis.module, analysis.module.instruction_at(applied.offset()), &mut words, &map)?;
        words.splice(..2 + usize::from(applied.member().is_some()), [applied.member().unwrap_or(u32::MAX)]);
        all.push(words);
    }
    all.sort_unstable();
    all.dedup();
    Ok(all)
}
