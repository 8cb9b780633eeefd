//! Selects and renames entry points.

use super::{Result, TransformError, prune};
use crate::binary::{EntryPoint, InstructionBuf, Module, push_string};
use crate::edit::Editor;
use crate::spirv::{ClspvReflection, ExecutionModel, Op};
use hashbrown::{HashMap, HashSet};

/// Keeps the entry point with this name, and [prunes](prune) what it does not need. `model` tells apart
/// entry points that share the name.
pub fn keep_entry_point<'a>(module: &Module<'a>, name: &str, model: Option<ExecutionModel>) -> Result<Module<'a>> {
    let is_chosen = |entry: &EntryPoint| entry.name == name && model.is_none_or(|model| model == entry.model);
    let chosen: Vec<_> = module.entry_points().filter(is_chosen).collect();
    let Some(first) = chosen.first() else { return Err(no_entry_point(module, name)) };
    if chosen.iter().any(|entry| entry.model != first.model) {
        let models = chosen.iter().map(|entry| entry.model).collect();
        return Err(TransformError::AmbiguousEntryPoint { name: name.to_owned(), models });
    }
    let mut editor = Editor::new(module);
    module.entry_points().filter(|entry| !is_chosen(entry)).for_each(|entry| editor.remove(entry.instruction));
    let functions: HashSet<_> = chosen.iter().map(|entry| entry.function).collect();
    module
        .execution_modes()
        .filter(|mode| !functions.contains(&mode.function))
        .for_each(|mode| editor.remove(mode.instruction));
    prune(&editor.finish()?)
}

/// Renames every entry point that has the first name of a pair, all at once, so that two can swap names.
/// The reflection of clspv follows.
pub fn rename_entry_points<'a>(module: &Module<'a>, renames: &[(&str, &str)]) -> Result<Module<'a>> {
    let present: HashSet<_> = module.entry_points().map(|entry| entry.name.bytes()).collect();
    let mut names = HashMap::new();
    for &(old, new) in renames {
        if !present.contains(old.as_bytes()) {
            return Err(no_entry_point(module, old));
        } else if names
            .insert(old.as_bytes(), new.split('\0').next().unwrap_or_default())
            .is_some_and(|other| other != new)
        {
            return Err(TransformError::ChangedTwice { what: format!("the entry point `{old}`") });
        }
    }
    let (mut editor, mut owners) = (Editor::new(module), HashMap::new());
    for entry in module.entry_points() {
        let (old, instruction) = (entry.name.bytes(), entry.instruction);
        let new = names.get(&*old).map_or(&*old, |name| name.as_bytes());
        if owners.insert((entry.model, new.to_vec()), old.clone()).is_some_and(|owner| owner != old) {
            return Err(TransformError::EntryPointClash {
                name: String::from_utf8_lossy(new).into_owned(),
                model: entry.model,
            });
        }
        let mut operands = instruction.words()[1..entry.interface_word - entry.name.word_count()].to_vec();
        push_string(&mut operands, new);
        operands.extend(instruction.words_from(entry.interface_word));
        editor.replace(instruction, &InstructionBuf { op: instruction.op(), operands });
    }
    for kernel in super::rebind::clspv_reflection(module).filter(|kernel| kernel.word(4) == ClspvReflection::Kernel.0) {
        let string = module.def(kernel.id(6));
        if let Some(name) = names.get(&*string.string(2).bytes()).filter(|_| string.op() == Op::String) {
            // The old string may name an argument too.
            let (id, mut renamed) = (editor.fresh_id()?, InstructionBuf::from(kernel));
            editor.insert_after(string, &InstructionBuf::new(Op::String).id(id).string(name));
            renamed.operands[5] = id.0;
            editor.replace(kernel, &renamed);
        }
    }
    Ok(editor.finish()?)
}

fn no_entry_point(module: &Module, name: &str) -> TransformError {
    let present = module.entry_points().map(|entry| (entry.model, entry.name.text().into_owned())).collect();
    TransformError::NoEntryPoint { name: name.to_owned(), present }
}
