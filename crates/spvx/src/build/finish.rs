//! Puts the sections and the blocks in order, and checks the whole.

use super::buffer::{Home, Site};
use super::error::{BuildError, Misuse};
use super::functions::FunctionInfo;
use super::handles::Kind;
use super::type_table::instructions;
use super::{Builder, Label};
use crate::binary::{HEADER_WORDS, Header, Module, Section, push_string};
use crate::grammar::OperandClass;
use crate::limits::{MAX_INSTRUCTION_WORDS, MAX_MODULE_BYTES};
use crate::spirv::{Id, Op, StorageClass, Version};
use crate::validate::validate;
use std::ops::Range;
use std::panic::Location;

type Finished<T> = Result<T, BuildError>;

/// The words of the module, as runs of the buffers.
#[derive(Default)]
struct Plan(Vec<(Home, Range<usize>)>);

impl Plan {
    fn add_chosen(&mut self, home: Home, words: &[u32], is_chosen: impl Fn(&[u32]) -> bool) {
        let mut start = 0;
        for instruction in instructions(words) {
            if is_chosen(instruction) {
                self.add(home, start..start + instruction.len());
            }
            start += instruction.len();
        }
    }

    #[inline]
    fn add(&mut self, home: Home, range: Range<usize>) {
        match self.0.last_mut() {
            Some((last_home, last)) if *last_home == home && last.end == range.start => last.end = range.end,
            _ => self.0.push((home, range)),
        }
    }
}

impl<'g> Builder<'g> {
    /// The module, or the first misuse.
    ///
    /// The module is validated for its target, and a finding is traced to the call that emitted the
    /// instruction. Only a module with intrinsics that the grammar does not know cannot be validated.
    #[track_caller]
    pub fn finish(mut self) -> Finished<Module<'g>> {
        self.site = Location::caller();
        let plan = self.plan()?;
        let module = Module::from_words_with(self.copy(&plan)?.into(), self.options.grammar);
        let module = module.map_err(|error| misuse!("{error}").at("finish", self.site))?;
        let report = (!self.exceeds_grammar).then(|| validate(&module, &self.options.validation).err()).flatten();
        let Some(finding) = report.and_then(|report| report.findings.into_iter().next()) else { return Ok(module) };
        let error = match &finding.place {
            Some(place) => misuse!("{finding}")
                .at(self.op_name(module.instruction_at(place.offset).op()), self.site_at(&plan, place.offset)),
            None => misuse!("{finding}").at("finish", self.site),
        };
        Err(BuildError { finding: Some(finding.into()), ..error })
    }

    /// The words of the module, with the builder's own checks but without the validator's.
    ///
    /// For a compiler whose tests call [`Builder::finish`]. What only the whole module shows, such as a
    /// value that does not dominate its use, goes unnoticed.
    #[track_caller]
    pub fn finish_unvalidated(mut self) -> Finished<Vec<u32>> {
        self.site = Location::caller();
        let plan = self.plan()?;
        self.copy(&plan)
    }

    fn plan(&mut self) -> Finished<Plan> {
        self.park();
        self.error.take().map_or(Ok(()), Err)?;
        self.patch_forwards()?;
        self.write_entry_points()?;
        self.write_preamble().map_err(|misuse| misuse.at("finish", self.site))?;

        use Section::*;
        let mut plan = Plan(Vec::with_capacity(16 + 3 * self.functions.len()));

        let preamble = [Capabilities, Extensions, Imports, MemoryModel, SamplerAddressing, EntryPoints, ExecutionModes];
        let unused = self.unused_drafts();
        self.early.sort_unstable();
        let is_in = |sorted: &[u32], words: &[u32], word: usize| {
            words.get(word).is_some_and(|id| sorted.binary_search(id).is_ok())
        };
        let is_early =
            |words: &[u32]| is_in(&self.early, words, self.options.grammar.result_word(Op(words[0] as u16)).into());
        for section in preamble.into_iter().chain([Sources, Names, Processes, Annotations, Declarations]) {
            let (home, words) = (Home::Section(section), &self.buffers[Home::Section(section)].words);
            if unused.is_empty() && self.early.is_empty() || !matches!(section, Names | Annotations | Declarations) {
                plan.add(home, 0..words.len());
                continue;
            } else if section == Declarations && !self.early.is_empty() {
                plan.add_chosen(home, words, is_early);
            }
            // Word 1 is the target of a name or a decoration, and the result of a type.
            plan.add_chosen(home, words, |words| !is_in(&unused, words, 1) && !is_early(words));
        }
        let end = self.buffers[Home::Frames].push(self.site, Op::FunctionEnd, &[]);
        let mut order = BlockOrder::default();
        let having_bodies = |wanted| self.functions.iter().filter(move |function| (function.entry != 0) == wanted);
        for function in having_bodies(false).chain(having_bodies(true)) {
            if let Some(construct) = function.constructs.last() {
                return Err(misuse!("it has not ended").at(construct.opener(), construct.site));
            } else if (function.entry == 0) != function.is_import {
                let state =
                    if function.is_import { "has a body, but is imported" } else { "has no body, and is not imported" };
                return Err(misuse!("the function {} {state}", function.id).at("declare_function", function.site));
            }
            function.frame.iter().for_each(|range| plan.add(Home::Frames, range.clone()));
            for &index in order.of(self, function) {
                let block = &self.blocks[index as usize];
                if !block.is_terminated {
                    let fault = misuse!("the block {} has no terminator", block.label);
                    return Err(match self.label_sites.iter().find(|row| row.0 == block.label) {
                        Some(&(_, site)) => fault.at("label", site),
                        None => fault.at("begin_function", function.site),
                    });
                }
                let mut next = block.first_run;
                while next != 0 {
                    let run = self.runs[next as usize];
                    plan.add(Home::CODE, run.start as usize..run.end as usize);
                    next = run.next;
                }
            }
            plan.add(Home::Frames, end..end + 1);
        }
        plan.add(Home::Trailer, 0..self.buffers[Home::Trailer].words.len());
        Ok(plan)
    }

    /// The sorted ids of the types that only served to make their laid-out or decorated variants.
    fn unused_drafts(&mut self) -> Vec<u32> {
        if self.types.iter().all(|info| !info.is_draft) {
            return Vec::new();
        }
        let mut is_used = vec![false; self.defs.len()];
        self.defs.iter().for_each(|def| is_used[def.ty.0.0 as usize] = true);
        let declarations = &self.buffers[Home::DECLARATIONS];
        let (drafts, others): (Vec<_>, Vec<_>) = self.types[1..].iter().partition(|info| info.is_draft);
        let mut unused = Vec::new();
        // A draft comes after its parts.
        for info in others.into_iter().chain(drafts.into_iter().rev()) {
            let words = declarations.instruction(info.offset.unwrap_or_default() as usize);
            if info.is_draft && !info.is_used && !is_used[words[1] as usize] {
                unused.push(words[1]);
            } else {
                // Past what the grammar knows, any word may be an id.
                let declaration = self.options.grammar.instruction(info.op);
                let classes = declaration.into_iter().flat_map(|it| it.operands().skip(1).map(|it| it.class()));
                let parts = words[2..].iter().zip(classes.chain(std::iter::repeat(OperandClass::Id)));
                for (&part, _) in parts.filter(|&(_, class)| class == OperandClass::Id) {
                    is_used.get_mut(part as usize).into_iter().for_each(|is_used| *is_used = true);
                }
            }
        }
        unused.sort_unstable();
        unused
    }

    fn copy(&self, plan: &Plan) -> Finished<Vec<u32>> {
        let count = HEADER_WORDS + plan.0.iter().map(|(_, range)| range.len()).sum::<usize>();
        if count * 4 > MAX_MODULE_BYTES {
            return Err(
                misuse!("the module is larger than the limit of {MAX_MODULE_BYTES} bytes").at("finish", self.site)
            );
        }
        let mut words = Vec::with_capacity(count);
        let (version, generator) = (self.options.version, self.options.generator);
        words.extend(Header { version, generator, bound: self.next_id().0, schema: 0 }.to_words());
        plan.0.iter().for_each(|(home, range)| words.extend_from_slice(&self.buffers[*home].words[range.clone()]));
        Ok(words)
    }

    /// The call behind the instruction at a word offset of the finished module.
    fn site_at(&self, plan: &Plan, offset: usize) -> Site {
        let mut start = HEADER_WORDS;
        for (home, range) in &plan.0 {
            if (start..start + range.len()).contains(&offset) {
                return self.buffers[*home].site_at(range.start + offset - start);
            }
            start += range.len();
        }
        self.site
    }

    fn patch_forwards(&mut self) -> Finished<()> {
        for &(home, offset) in &self.forwards.uses {
            let forward = Id(self.buffers[home].words[offset]);
            let (site, _, value) = self.forwards.values[self.def(forward).place as usize];
            let value = value.ok_or_else(|| misuse!("{forward} is used, but never resolved").at("forward", site))?;
            self.buffers[home].words[offset] = value.0.0;
        }
        match self.types[1..].iter().position(|info| info.offset.is_none()) {
            Some(index) => {
                let id = self.defs.iter().position(|def| def.kind == Kind::Type && def.place as usize == index + 1);
                let declarations = &self.buffers[Home::DECLARATIONS];
                let declares =
                    |pair: &[u32]| pair[0] as u16 == Op::TypeForwardPointer.0 && Some(pair[1] as usize) == id;
                let site =
                    declarations.words.windows(2).position(declares).map_or(self.site, |at| declarations.site_at(at));
                Err(misuse!("the pointer is never given its pointee").at("forward_pointer", site))
            }
            None => Ok(()),
        }
    }

    /// Lists the inputs and outputs that each entry point can reach, and from SPIR-V 1.4 on all such variables.
    fn write_entry_points(&mut self) -> Finished<()> {
        self.uses.sort_unstable();
        self.uses.dedup();
        let mut seen = hashbrown::HashSet::new();
        let (mut words, mut pending) = (std::mem::take(&mut self.scratch), Vec::new());
        for entry in &self.entry_points {
            words.clear();
            words.extend([entry.model.0, entry.function.0.0]);
            push_string(&mut words, entry.name.as_bytes());
            let interface = words.len();
            words.extend(&entry.listed);
            seen.clear();
            seen.extend(entry.listed.iter().map(|&id| Id(id)));
            pending.push(entry.function.0);
            while let Some(user) = pending.pop() {
                let uses = self.uses[self.uses.partition_point(|pair| pair.0 < user)..].iter();
                for &(_, used) in uses.take_while(|pair| pair.0 == user).filter(|pair| seen.insert(pair.1)) {
                    let def = self.def(used);
                    let is_stage =
                        matches!(self.info_or_none(def.ty).storage, StorageClass::Input | StorageClass::Output);
                    words.extend(
                        (def.op.is_variable() && (is_stage || self.options.version >= Version::V1_4)).then_some(used.0),
                    );
                    pending.push(used);
                }
            }
            words[interface + entry.listed.len()..].sort_unstable();
            if words.len() >= MAX_INSTRUCTION_WORDS {
                let fault: Misuse = misuse!("the entry point uses more variables than an instruction can list");
                return Err(fault.at("entry_point", entry.site));
            }
            self.buffers[Home::Section(Section::EntryPoints)].push(entry.site, Op::EntryPoint, &words);
        }
        Ok(())
    }
}

/// Sorts blocks so that each follows those that dominate it.
#[derive(Default)]
struct BlockOrder {
    is_seen: Vec<bool>,
    /// Blocks to visit, and with `true` blocks whose successors are done.
    stack: Vec<(u32, bool)>,
    sorted: Vec<u32>,
}

impl BlockOrder {
    /// Reverse postorder. A merge block is visited first, and so comes after its construct. Blocks that
    /// nothing leads to follow, but for labels that were neither entered nor branched to.
    fn of(&mut self, builder: &Builder, function: &FunctionInfo) -> &[u32] {
        self.sorted.clear();
        let entered = std::iter::successors(Some(function.entry), |&block| Some(builder.blocks[block as usize].next))
            .take_while(|&block| block != 0);
        if !function.has_own_labels {
            self.sorted.extend(entered);
            return &self.sorted;
        }
        self.is_seen.resize(builder.blocks.len(), false);
        for root in entered {
            let start = self.sorted.len();
            self.stack.push((root, false));
            while let Some((index, is_done)) = self.stack.pop() {
                if is_done {
                    self.sorted.push(index);
                } else if !std::mem::replace(&mut self.is_seen[index as usize], true) {
                    self.stack.push((index, true));
                    let block = &builder.blocks[index as usize];
                    let targets = &builder.edges[block.targets.start as usize..block.targets.end as usize];
                    // A kernel may jump into a construct, so there a merge says nothing about dominance.
                    let merges = if builder.options.is_kernel() { [Label::default(); 2] } else { block.merges };
                    for &label in targets.iter().chain(merges.iter().rev().filter(|label| label.0 != Id::NONE)) {
                        let next = builder.def(label).place;
                        self.stack.extend((!self.is_seen[next as usize]).then_some((next, false)));
                    }
                }
            }
            self.sorted[start..].reverse();
        }
        &self.sorted
    }
}
