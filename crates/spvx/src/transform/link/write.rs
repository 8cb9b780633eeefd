//! Writes the linked module: without what was replaced, and with its ids numbered afresh.

use super::join::Joined;
use super::{LinkError, LinkOptions, Replacements, Result, replaced};
use crate::binary::{Annotation, HEADER_WORDS, IdMap, Instruction, Module, Section};
use crate::spirv::{Capability, Decoration, Id, LinkageType, Op};
use crate::transform::renumber::{Numbering, append_mapped};
use crate::transform::{is_continuation, rebuilt, target_of, visit_ids};
use hashbrown::{HashMap, HashSet};

pub fn write<'a>(
    joined: &Joined<'_, 'a>,
    replacements: &Replacements,
    casts: &HashSet<Id>,
    options: &LinkOptions,
) -> Result<Module<'a>> {
    let module = &joined.module;
    let mut words = Vec::with_capacity(module.words().len());
    words.extend_from_slice(&module.words()[..HEADER_WORDS]);
    let mut writer =
        Writer { joined, replacements, numbers: Numbering::new(module, 1), words, progress: module.id_map() };

    // Of a function that gives way, every id does.
    let mut is_gone = module.id_map::<bool>();
    let mut linked = module.decorations().filter(|annotation| annotation.decoration == Decoration::LinkageAttributes);
    linked
        .by_ref()
        .map(|linkage| module.def(linkage.target))
        .filter(|&symbol| symbol.op() == Op::Function && writer.gives_way(symbol))
        .for_each(|function| {
            let body = module
                .instructions_in(function.offset()..usize::MAX)
                .take_while(|instruction| instruction.op() != Op::FunctionEnd);
            body.filter_map(Instruction::result_id).for_each(|id| is_gone.set(id, true));
        });
    let keeps_linkage =
        options.create_library || options.allow_partial_linkage || module.entry_points().next().is_none();
    let forwards: HashMap<_, _> = module
        .globals()
        .filter(|forward| forward.op() == Op::TypeForwardPointer)
        .map(|forward| (forward.id(1), forward))
        .collect();
    let mut stated = HashSet::new();
    for instruction in module.globals() {
        let stays = match (Section::of(instruction.op(), module.grammar()), target_of(instruction)) {
            (Section::Declarations | Section::Code, _) => {
                writer.declare(instruction, &forwards)?;
                continue;
            }
            (Section::Capabilities, _) if instruction.word(1) == Capability::Linkage.0 && !keeps_linkage => false,
            (Section::Capabilities | Section::Extensions | Section::MemoryModel | Section::SamplerAddressing, _) => {
                stated.insert(instruction.words())
            }
            (_, Some(target)) if is_gone.get(target) || replacements.get(target) != Id::NONE => false,
            _ => match Annotation::read(instruction)
                .filter(|annotation| annotation.decoration == Decoration::LinkageAttributes)
            {
                Some(linkage) if linkage.operands.last() == Some(&LinkageType::Import.0) => {
                    options.allow_partial_linkage
                }
                Some(_) => options.create_library,
                None => !writer.gives_way(instruction),
            },
        };
        if stays {
            writer.copy(instruction)?;
        }
    }
    let mut code = module.code();
    while let Some(instruction) = code.next() {
        match instruction.op() {
            Op::Function if writer.gives_way(instruction) => _ = code.find(|next| next.op() == Op::FunctionEnd),
            Op::FunctionCall if casts.contains(&instruction.id(3)) => writer.call_with_casts(instruction)?,
            // Types that differed only in their ids are one now, and this instruction needs two.
            Op::CopyLogical
                if replaced(replacements, instruction.id(1))
                    == replaced(replacements, module.type_of(instruction.id(3))) =>
            {
                let start = writer.words.len();
                writer.copy(instruction)?;
                writer.words[start] = 4 << 16 | u32::from(Op::CopyObject.0);
            }
            _ => writer.copy(instruction)?,
        }
    }
    writer.words[3] = writer.numbers.next;
    Ok(rebuilt(module, writer.words)?)
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    #[default]
    Unwritten,
    /// It waits for what it uses.
    Waiting,
    /// Its `OpTypeForwardPointer` is written.
    Announced,
    Written,
}

struct Writer<'j, 'a> {
    joined: &'j Joined<'j, 'a>,
    replacements: &'j Replacements,
    numbers: Numbering,
    words: Vec<u32>,
    progress: IdMap<Progress>,
}

impl<'j> Writer<'j, '_> {
    fn gives_way(&self, instruction: Instruction) -> bool {
        instruction.result_id().is_some_and(|id| self.replacements.get(id) != Id::NONE)
    }

    #[inline(always)]
    fn copy(&mut self, instruction: Instruction) -> Result<()> {
        let map = |id| self.numbers.of(replaced(self.replacements, id));
        Ok(append_mapped(&self.joined.module, instruction, &mut self.words, map)?)
    }

    /// Writes a declaration after those that it uses: an imported variable may be defined by a later input.
    fn declare(&mut self, root: Instruction<'j>, forwards: &HashMap<Id, Instruction<'j>>) -> Result<()> {
        let module = &self.joined.module;
        let run = |first: Instruction<'j>| {
            let rest =
                module.instructions_in(first.end()..module.code_start()).take_while(|next| is_continuation(next.op()));
            std::iter::once(first).chain(rest)
        };
        let mut pending = Vec::new();
        let mut next = Some((root, false)).filter(|_| !is_continuation(root.op()) && !self.gives_way(root));
        while let Some((declaration, is_ready)) = next.take().or_else(|| pending.pop()) {
            let is_forward = declaration.op() == Op::TypeForwardPointer;
            let own =
                if is_forward { Some(replaced(self.replacements, declaration.id(1))) } else { declaration.result_id() };
            let goal = if is_forward { Progress::Announced } else { Progress::Written };
            let progress = own.map_or(Progress::Unwritten, |own| self.progress.get(own));
            if progress >= goal {
                continue;
            } else if is_ready || is_forward {
                own.into_iter().for_each(|own| self.progress.set(own, goal));
                run(declaration).try_for_each(|part| self.copy(part))?;
                continue;
            } else if progress == Progress::Waiting {
                let cause =
                    "a variable's initializer depends on itself, through the variables of another input".to_owned();
                return Err(LinkError::Input { file: self.joined.file(own.unwrap_or_default()), cause });
            }
            own.into_iter().for_each(|own| self.progress.set(own, progress.max(Progress::Waiting)));
            pending.push((declaration, true));
            for part in run(declaration) {
                visit_ids(module, part, |_, id| {
                    let used = replaced(self.replacements, id);
                    if self.progress.get(used) >= Progress::Announced {
                        return;
                    }
                    let (first, definition) = (module.def(id), module.def(used));
                    let is_declared = Section::of(definition.op(), module.grammar()) == Section::Declarations
                        && definition.offset() < module.code_start();
                    match forwards.get(&id) {
                        Some(&forward) => pending.push((forward, false)),
                        None if is_declared && first.offset() < declaration.offset() => {
                            pending.push((definition, false))
                        }
                        None => {}
                    }
                })?;
            }
        }
        Ok(())
    }

    fn call_with_casts(&mut self, call: Instruction) -> Result<()> {
        let module = &self.joined.module;
        let signature = module.def(module.def(replaced(self.replacements, call.id(3))).id(4));
        let mut casts = Vec::new();
        for (word, (argument, ty)) in (4..).zip(call.ids_from(4).zip(signature.ids_from(3))) {
            let [argument, from, to] =
                [argument, module.type_of(argument), ty].map(|id| replaced(self.replacements, id));
            if from != to {
                let (to, argument, cast) = (self.numbers.of(to), self.numbers.of(argument), self.numbers.next);
                self.numbers.next += 1;
                self.words.extend([4 << 16 | u32::from(Op::Bitcast.0), to.0, cast, argument.0]);
                casts.push((word, cast));
            }
        }
        let start = self.words.len();
        self.copy(call)?;
        casts.into_iter().for_each(|(word, cast)| self.words[start + word] = cast);
        Ok(())
    }
}
