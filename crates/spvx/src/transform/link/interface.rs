//! Completes the interfaces of entry points, which can reach more once they are linked.

use crate::binary::{InstructionBuf, Module};
use crate::edit::Editor;
use crate::spirv::{Id, Op, StorageClass, Version};
use crate::transform::{Result, visit_ids};
use hashbrown::{HashMap, HashSet};

/// Lists each input and output that an entry point can reach, and from SPIR-V 1.4 on each variable, once.
pub fn complete(module: Module) -> Result<Module> {
    if module.entry_points().next().is_none() {
        return Ok(module);
    }
    // For each function and global, the functions and globals that it uses and that can lead to a variable.
    let mut uses: HashMap<Id, Vec<Id>> = HashMap::new();
    let mut last_user = module.id_map::<Option<Id>>();
    module.functions().map(|function| function.id()).for_each(|id| last_user.set(id, Some(Id::NONE)));
    let mut function = None;
    for instruction in module.instructions() {
        let op = instruction.op();
        function =
            if op == Op::Function { instruction.result_id() } else { function.filter(|_| op != Op::FunctionEnd) };
        let Some(user) = function.or(instruction.result_id()) else { continue };
        let mut leads_on = op.is_variable();
        visit_ids(&module, instruction, |_, id| {
            if let Some(last) = last_user.get_mut(id).as_mut().filter(|last| **last != user) {
                (*last, leads_on) = (user, true);
                uses.entry(user).or_default().push(id);
            }
        })?;
        if leads_on && function.is_none() {
            last_user.set(user, Some(Id::NONE));
        }
    }
    let mut editor = Editor::new(&module);
    for entry in module.entry_points() {
        let (mut seen, mut pending) = (HashSet::new(), vec![entry.function]);
        let mut listed: Vec<_> = entry.interface().filter(|&variable| seen.insert(variable)).collect();
        pending.extend(&listed);
        while let Some(user) = pending.pop() {
            for &used in uses.get(&user).into_iter().flatten().filter(|&&used| seen.insert(used)) {
                let definition = module.def(used);
                let is_stage = matches!(StorageClass(definition.word(3)), StorageClass::Input | StorageClass::Output);
                listed.extend(
                    (definition.op().is_variable() && (is_stage || module.header().version >= Version::V1_4))
                        .then_some(used),
                );
                pending.push(used);
            }
        }
        if !entry.interface().eq(listed.iter().copied()) {
            let head = InstructionBuf {
                op: entry.instruction.op(),
                operands: entry.instruction.words()[1..entry.interface_word].to_vec(),
            };
            editor.replace(entry.instruction, &listed.into_iter().fold(head, InstructionBuf::id));
        }
    }
    Ok(editor.finish()?)
}
