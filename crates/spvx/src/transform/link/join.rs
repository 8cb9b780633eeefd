//! Joins the inputs section by section, with the ids of each in a range of its own.

use super::{LinkError, LinkOptions, Result, upgrade};
use crate::analysis::{Analysis, Applied, CallGraph};
use crate::binary::{HEADER_WORDS, Header, Module, Section};
use crate::edit::EditError;
use crate::limits::MAX_MODULE_BYTES;
use crate::spirv::{Decoration, Id, LinkageType, Op, Version};
use crate::transform::groups::ungrouped;
use crate::transform::rebuilt;
use crate::transform::renumber::{Numbering, append_mapped};
use hashbrown::HashMap;

type Input<'i, 'a> = (&'i str, &'i Module<'a>);

pub struct Joined<'i, 'a> {
    pub module: Module<'a>,
    /// The name and the first id of each input.
    inputs: Vec<(&'i str, u32)>,
}

impl Joined<'_, '_> {
    /// The name of the input from which `id` came.
    pub fn file(&self, id: Id) -> String {
        self.inputs[self.inputs.partition_point(|input| input.1 <= id.0).saturating_sub(1)].0.to_owned()
    }
}

/// Checks what all inputs must agree on.
pub fn common_version(inputs: &[Input], options: &LinkOptions) -> Result<Version> {
    let &(first_name, first) = inputs.first().ok_or(LinkError::NoInputs)?;
    let mut owners = HashMap::new();
    for &(name, module) in inputs {
        let conflict = |what, one: String, other: String| {
            let files = [(first_name.to_owned(), one.clone()), (name.to_owned(), other.clone())];
            if one == other { Ok(()) } else { Err(LinkError::Conflict { what, files }) }
        };
        if module.header().schema != 0 {
            return Err(fault(name, "the reserved word of its header is not zero"));
        }
        let (addressing, memory) = module.memory_model().ok_or_else(|| fault(name, "it has no OpMemoryModel"))?;
        let (first_addressing, first_memory) = first.memory_model().unwrap_or_default();
        if !options.use_highest_version {
            conflict("SPIR-V version", first.header().version.to_string(), module.header().version.to_string())?;
        }
        conflict("addressing model", first_addressing.to_string(), addressing.to_string())?;
        conflict("memory model", first_memory.to_string(), memory.to_string())?;
        for entry in module.entry_points().filter(|entry| entry.instruction.op() == Op::EntryPoint) {
            if let Some(other) = owners.insert((entry.model, entry.name.bytes()), name) {
                let files = [other.to_owned(), name.to_owned()];
                return Err(LinkError::DoubledEntryPoint {
                    name: entry.name.text().into_owned(),
                    model: entry.model,
                    files,
                });
            }
        }
    }
    Ok(inputs.iter().map(|(_, module)| module.header().version).fold(first.header().version, Version::max))
}

pub fn join<'i, 'a>(inputs: &[Input<'i, 'a>], version: Version) -> Result<Joined<'i, 'a>> {
    let size: usize = inputs.iter().map(|(_, module)| module.words().len()).sum();
    if size * 4 > MAX_MODULE_BYTES {
        return Err(EditError::Unreadable(crate::binary::ReadError::TooLarge { bytes: size * 4 }).into());
    }
    let shares_workgroups =
        inputs.iter().filter(|(_, module)| module.entry_points().any(upgrade::has_workgroups)).count() > 1;
    let mut parts = Parts { next: 1, ..Parts::default() };
    parts.definitions.reserve(size + HEADER_WORDS);
    let mut firsts = Vec::new();
    for &(name, module) in inputs {
        firsts.push((name, parts.next));
        let mut add = || -> std::result::Result<(), Box<dyn std::error::Error>> {
            let calls = std::cell::LazyCell::new(|| CallGraph::new(module));
            let module = ungrouped(module, |analysis, id| may_give_way(analysis, &calls, id))?;
            let module = upgrade::raised(&module, version)?;
            let local = if shares_workgroups { upgrade::with_own_workgroup_size(&module)? } else { None };
            parts.add(local.as_ref().unwrap_or(&module))
        };
        add().map_err(|cause| fault(name, cause))?;
    }
    let header = Header { version, generator: 0, bound: parts.next, schema: 0 }.to_words();
    // The definitions are most of the words, so the rest is moved to them.
    let mut words = parts.definitions;
    words.splice(..0, [&header[..], &parts.sections.concat()].concat());
    Ok(Joined { module: rebuilt(inputs[0].1, words)?, inputs: firsts })
}

#[derive(Default)]
struct Parts {
    /// The code here is that of the functions without a body, which must come first.
    sections: [Vec<u32>; Section::Code as usize + 1],
    definitions: Vec<u32>,
    next: u32,
}

impl Parts {
    fn add(&mut self, module: &Module) -> std::result::Result<(), Box<dyn std::error::Error>> {
        let mut numbers = Numbering::new(module, self.next);
        let (mut function_start, mut has_body, mut has_line, mut defined) = (0, false, false, 0);
        for instruction in module.instructions() {
            let (op, is_global) = (instruction.op(), instruction.offset() < module.code_start());
            if let Some(id) = instruction.result_id() {
                if module.definition_offset(id) != Some(instruction.offset()) {
                    return Err(format!("{id} is defined twice").into());
                }
                defined += 1;
            }
            let words = match is_global {
                true => &mut self.sections[Section::of(op, module.grammar()).min(Section::Declarations) as usize],
                false => &mut self.definitions,
            };
            let start = words.len();
            append_mapped(module, instruction, words, |id| numbers.of(id))?;
            match op {
                Op::Line | Op::NoLine if is_global => has_line = op == Op::Line,
                Op::Function => (function_start, has_body) = (start, false),
                Op::Label => has_body = true,
                Op::FunctionEnd if !has_body && !is_global => {
                    self.sections[Section::Code as usize].extend(self.definitions.drain(function_start.min(start)..));
                }
                _ => {}
            }
        }
        if numbers.next - self.next != defined {
            let mut undefined = Id::NONE;
            for instruction in module.instructions() {
                module.for_each_id(instruction, |_, id| {
                    undefined = if module.definition(id).is_none() { id } else { undefined }
                })?;
            }
            return Err(format!("{undefined} is used, but never defined").into());
        }
        // A line must not reach on into the declarations of the next input.
        self.sections[Section::Declarations as usize].extend(has_line.then_some(1 << 16 | u32::from(Op::NoLine.0)));
        self.next = numbers.next;
        Ok(())
    }
}

/// Whether `id` is global, or belongs to a function that another input's may replace.
fn may_give_way(analysis: &Analysis, calls: &CallGraph, id: Id) -> bool {
    let module = analysis.module;
    let is_replaceable =
        |linkage: Applied| module.instruction_at(linkage.offset()).words().last() != Some(&LinkageType::Export.0);
    let Some(offset) = module.definition_offset(id).filter(|&offset| offset >= module.code_start()) else {
        return true;
    };
    let function = calls.enclosing(offset).map(|function| module.instruction_at(calls.range(function).start));
    function
        .and_then(|function| analysis.decorations.find(function.id(2), Decoration::LinkageAttributes))
        .is_some_and(is_replaceable)
}

fn fault(file: &str, cause: impl ToString) -> LinkError {
    LinkError::Input { file: file.to_owned(), cause: cause.to_string() }
}
