//! The logical layout of a module (specification, 2.4), and of its functions, blocks and graphs.

use super::{BlockSpan, Walker, section_of};
use crate::binary::{Instruction, Section};
use crate::grammar::tables::Declares;
use crate::grammar::{ExtSet, Import};
use crate::spirv::{Capability, Id, Op, ShaderDebugInfo as Debug, StorageClass};
use crate::validate::context::Context;
use crate::validate::report::Check;
use crate::validate::rule::Rule;
use crate::validate::rules::graph;
use crate::validate::site::Site;
use hashbrown::HashSet;

/// Where the walk stands within the code.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Outside,
    Parameters,
    Variables,
    Phis,
    Body,
    /// After a merge instruction.
    Merged,
    BetweenBlocks,
    GraphInputs,
    GraphBody,
    GraphOutputs,
}

pub struct Order<'a> {
    section: Section,
    /// The instruction that opened `section`.
    opener: Instruction<'a>,
    /// The offset of the last global or merge instruction.
    previous: usize,
    stage: Stage,
    parameters: usize,
    has_definitions: bool,
    has_graphs: bool,
    has_memory_model: bool,
    has_sampler_addressing: bool,
    /// Whether the last instruction was out of place. A run of them is one fault.
    is_astray: bool,
    pub forward_pointers: HashSet<Id, foldhash::fast::FixedState>,
}

impl Default for Order<'_> {
    fn default() -> Self {
        Order {
            section: Section::Capabilities,
            opener: Instruction::NONE,
            previous: 0,
            stage: Stage::Outside,
            parameters: 0,
            has_definitions: false,
            has_graphs: false,
            has_memory_model: false,
            has_sampler_addressing: false,
            is_astray: false,
            forward_pointers: HashSet::default(),
        }
    }
}

/// Whether `op` may stand anywhere in the body of a block, and leaves the walk there.
#[inline(always)]
fn is_plain_in_body(op: Op) -> bool {
    (Op::Load..=Op::InBoundsPtrAccessChain).contains(&op) || (Op::VectorExtractDynamic..=Op::AtomicXor).contains(&op)
}

/// Where an extended instruction belongs.
#[derive(PartialEq)]
enum Home {
    Block,
    /// Debug information about a place in the code.
    Function,
    /// Debug information about a type or a variable.
    Declarations,
    /// Other non-semantic instructions: in a block, or outside functions.
    Anywhere,
}

#[inline]
fn home_of(cx: &Context, instruction: Instruction) -> Home {
    match (cx.set_of(instruction), Debug(instruction.word(4))) {
        (
            Some(Import::Known(set @ (ExtSet::ShaderDebugInfo | ExtSet::OpenClDebugInfo | ExtSet::DebugInfo))),
            number,
        ) => {
            // The three sets number these four alike.
            let is_local =
                matches!(number, Debug::DebugScope | Debug::DebugNoScope | Debug::DebugDeclare | Debug::DebugValue);
            let is_line = matches!(number, Debug::DebugLine | Debug::DebugNoLine | Debug::DebugFunctionDefinition);
            if is_local || (is_line && set == ExtSet::ShaderDebugInfo) { Home::Function } else { Home::Declarations }
        }
        (Some(set), _) if !cx.module.grammar().is_non_semantic(set) => Home::Block,
        _ => Home::Anywhere,
    }
}

impl<'a> Walker<'a> {
    #[inline(always)]
    pub(super) fn place_global(&mut self, s: &Site<'a>, declares: Declares) -> Check {
        let (op, section) = (s.op(), Section::of_declaring(s.op(), declares));
        let previous = std::mem::replace(&mut self.order.previous, s.offset());
        match op {
            Op::TypeForwardPointer => require!(
                self.order.forward_pointers.insert(s.id(1)),
                s.at(1),
                Rule::ForwardPointer,
                "{} is announced a second time",
                s.shown(1)
            ),
            Op::SourceContinued => {
                let continues = matches!(s.cx.module.instruction_at(previous).op(), Op::Source | Op::SourceContinued);
                require!(
                    continues,
                    s,
                    Rule::SectionOrder,
                    "OpSourceContinued must follow OpSource or another OpSourceContinued"
                );
            }
            Op::MemoryModel | Op::SamplerImageAddressingModeNV => {
                let order = &mut self.order;
                let seen =
                    if op == Op::MemoryModel { &mut order.has_memory_model } else { &mut order.has_sampler_addressing };
                require!(!std::mem::replace(seen, true), s, Rule::SectionOrder, "a module has only one {op}");
            }
            _ if op.is_ext_inst() && matches!(home_of(s.cx, s.instruction), Home::Block | Home::Function) => {
                return self.astray(s, "must stand in a block of a function");
            }
            _ => {}
        }
        if section == self.order.section {
            self.order.is_astray = false;
            return Ok(());
        }
        self.change_section(s, section)
    }

    #[inline(never)]
    fn change_section(&mut self, s: &Site<'a>, section: Section) -> Check {
        if s.cx.module.grammar().instruction(s.op()).is_none() {
            return Ok(());
        }
        if section == Section::Code {
            if s.op() == Op::GraphEntryPointARM {
                self.order.has_graphs = true;
                self.order.section = section;
                return Ok(());
            }
            self.code.is_incomplete = true;
            return self.astray(s, "must stand in a function");
        }
        let current = self.order.section;
        if section > current {
            // If the instruction after this one goes back again, this one is what is out of place.
            let next = s.cx.module.instruction_at(s.end());
            let next_section = section_of(s.cx, next);
            if next.word_count() == 0 || !(current..section).contains(&next_section) {
                (self.order.section, self.order.opener, self.order.is_astray) = (section, s.instruction, false);
                return Ok(());
            }
            let message =
                format_args!("{} belongs with the {}, after the {}", s.op(), describe(section), describe(next_section));
            return s.fault(Rule::SectionOrder, message).see_word(next, 0, "this must come first").report();
        }
        let message =
            format_args!("{} belongs with the {}, before the {}", s.op(), describe(section), describe(current));
        let fault = s.fault(Rule::SectionOrder, message).see_word(self.order.opener, 0, "those start here");
        fault.once_for(self.order.opener.offset() as u32).report()
    }

    #[cold]
    fn astray(&mut self, s: &Site, demand: &str) -> Check {
        self.flow.give_up();
        let fault = s.fault(Rule::FunctionLayout, format_args!("{} {demand}", s.title()));
        if std::mem::replace(&mut self.order.is_astray, true) { fault.report_as_consequence() } else { fault.report() }
    }

    #[inline(always)]
    pub(super) fn place_code(&mut self, s: &Site<'a>, declares: Declares) -> Check {
        let (op, stage) = (s.op(), self.order.stage);
        if stage == Stage::Body && is_plain_in_body(op) {
            return Ok(());
        }
        if stage == Stage::Merged {
            self.order.stage = Stage::Body;
            _ = self.check_after_merge(s);
        }
        if self.order.has_graphs || matches!(op, Op::GraphARM | Op::GraphEntryPointARM) {
            return self.place_in_graphs(s);
        }
        let in_block = matches!(stage, Stage::Variables | Stage::Phis | Stage::Body | Stage::Merged);
        match op {
            Op::Line | Op::NoLine => return Ok(()),
            Op::Function => return self.start_function(s),
            Op::Label => return self.start_block(s, in_block),
            Op::FunctionParameter if stage == Stage::Parameters => {
                self.order.parameters += 1;
                return crate::validate::rules::function::check_parameter(s, self.order.parameters - 1);
            }
            Op::FunctionParameter => return self.astray(s, "must directly follow OpFunction or another parameter"),
            Op::FunctionEnd => return self.place_function_end(s, in_block),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => match home_of(s.cx, s.instruction) {
                Home::Declarations => return self.astray(s, "must stand among the declarations, before the functions"),
                Home::Function if stage == Stage::Outside => return self.astray(s, "must stand in a function"),
                Home::Anywhere if stage == Stage::Outside => return Ok(()),
                Home::Function
                    if !in_block || s.cx.set_of(s.instruction) != Some(Import::Known(ExtSet::ShaderDebugInfo)) =>
                {
                    return Ok(());
                }
                _ => {}
            },
            _ if !is_plain_in_body(op) && !is_block_instruction(op, declares) => {
                let section = describe(section_of(s.cx, s.instruction));
                let message = format_args!("{op} belongs with the {section}, before the functions");
                return s.fault(Rule::SectionOrder, message).report();
            }
            _ => {}
        }
        if !in_block {
            self.code.is_incomplete |= stage == Stage::Outside;
            return self.astray(s, "must stand in a block, after an OpLabel and before its terminator");
        }
        self.order.is_astray = false;
        self.place_in_block(s)
    }

    #[inline(always)]
    fn place_in_block(&mut self, s: &Site<'a>) -> Check {
        let (op, stage) = (s.op(), self.order.stage);
        match op {
            Op::Phi => {
                self.flow.note_phi(s.offset());
                let fault = || {
                    s.fault(
                        Rule::PhiPlacement,
                        format_args!("OpPhi must come first in its block, which cannot be a function's first"),
                    )
                };
                return if stage == Stage::Phis { Ok(()) } else { fault().once_for(self.block).report() };
            }
            Op::Variable | Op::UntypedVariableKHR if StorageClass(s.word(3)) == StorageClass::Function => {
                let fault = || {
                    s.fault(
                        Rule::VariablePlacement,
                        format_args!("a function's variables must be the first instructions of its first block"),
                    )
                };
                return if stage == Stage::Variables { Ok(()) } else { fault().once_for(self.block).report() };
            }
            Op::Variable | Op::UntypedVariableKHR => return Ok(()),
            Op::SelectionMerge | Op::LoopMerge => {
                self.flow.current_block().merge = s.offset() as u32;
                (self.order.stage, self.order.previous) = (Stage::Merged, s.offset());
                return Ok(());
            }
            Op::FunctionCall => self.code.calls.push(s.offset() as u32),
            _ if op.is_terminator() => {
                self.flow.current_block().terminator = s.offset() as u32;
                self.order.stage = Stage::BetweenBlocks;
                return Ok(());
            }
            _ => {}
        }
        self.order.stage = Stage::Body;
        Ok(())
    }

    #[inline]
    fn check_after_merge(&mut self, s: &Site) -> Check {
        let merge = s.cx.module.instruction_at(self.order.previous);
        let branches = if merge.op() == Op::LoopMerge {
            [Op::Branch, Op::BranchConditional]
        } else {
            [Op::BranchConditional, Op::Switch]
        };
        if !branches.contains(&s.op()) {
            self.flow.give_up();
            let message = format_args!(
                "{} must come directly before {} or {}, but {} follows it",
                merge.op(),
                branches[0],
                branches[1],
                s.op()
            );
            s.cx.at(merge)
                .fault(Rule::MergePlacement, message)
                .see_word(s.instruction, 0, "this follows it")
                .report()?;
        }
        Ok(())
    }

    fn start_function(&mut self, s: &Site<'a>) -> Check {
        let (outer, stage) = (s.cx.module.instruction_at(s.cx.function.replace(s.offset())), self.order.stage);
        (self.order.stage, self.order.parameters, self.order.is_astray) = (Stage::Parameters, 0, false);
        self.code.calls.push(s.offset() as u32);
        self.entry_block = self.flow.start_function();
        self.block = self.entry_block;
        s.cx.stage_limits.enter_function();
        require!(stage == Stage::Outside, s, Rule::FunctionLayout, "this function starts before the last one has ended"; see(outer, "this lacks its OpFunctionEnd"));
        Ok(())
    }

    fn start_block(&mut self, s: &Site<'a>, in_block: bool) -> Check {
        let stage = self.order.stage;
        if stage == Stage::Outside {
            self.code.is_incomplete = true;
            return self.astray(s, "must stand in a function");
        }
        let open = s.cx.module.instruction_at(s.cx.block.replace(s.offset()));
        self.block = self.flow.start_block(BlockSpan { label: s.offset() as u32, merge: 0, terminator: 0 });
        self.order.stage = if stage == Stage::Parameters { Stage::Variables } else { Stage::Phis };
        self.order.has_definitions = true;
        self.flow.give_up_if(in_block);
        if in_block && !self.order.is_astray {
            let message = format_args!("this block starts before the last one has ended with a branch or a return");
            s.fault(Rule::FunctionLayout, message).see(open, "this block has no terminator").report()?;
        }
        Ok(())
    }

    fn place_function_end(&mut self, s: &Site, in_block: bool) -> Check {
        let stage = std::mem::take(&mut self.order.stage);
        if stage == Stage::Outside {
            return self.astray(s, "has no function to end");
        }
        self.flow.give_up_if(in_block);
        require!(!in_block, s, Rule::FunctionLayout, "the function ends before its last block has ended with a branch or a return"; see(s.cx.block(), "this block has no terminator"));
        let is_declaration = stage == Stage::Parameters;
        let function = s.cx.at(s.cx.function());
        require!(!(is_declaration && self.order.has_definitions), s, Rule::SectionOrder, "a function without a body must come before all functions with one"; see(*function, "declared here"));
        crate::validate::rules::function::check_linkage(&function, is_declaration)
    }

    pub(super) fn end_function(&mut self) {
        let ids = &self.ids;
        self.flow.check_function(self.cx, |id| ids.get(id).block);
        self.cx.function.set(0);
        self.block = 0;
    }

    #[cold]
    fn place_in_graphs(&mut self, s: &Site<'a>) -> Check {
        let (op, stage) = (s.op(), self.order.stage);
        self.order.has_graphs = true;
        let (allowed, next): (&[Stage], _) = match op {
            Op::GraphEntryPointARM => (&[Stage::Outside], stage),
            Op::GraphARM => (&[Stage::Outside], Stage::GraphInputs),
            Op::GraphInputARM => (&[Stage::GraphInputs], stage),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR if home_of(s.cx, s.instruction) == Home::Anywhere => {
                return Ok(());
            }
            Op::ExtInst | Op::CompositeExtract => (&[Stage::GraphInputs, Stage::GraphBody], Stage::GraphBody),
            Op::GraphSetOutputARM => {
                (&[Stage::GraphInputs, Stage::GraphBody, Stage::GraphOutputs], Stage::GraphOutputs)
            }
            Op::GraphEndARM => (&[Stage::GraphOutputs], Stage::Outside),
            _ => (&[], stage),
        };
        self.order.stage = next;
        require!(allowed.contains(&stage), s, Rule::GraphLayout, "{op} is out of place: a graph has its inputs, its operations, at least one output, and its end"; once_for(0));
        match op {
            Op::GraphARM => s.cx.function.set(s.offset()),
            Op::GraphEndARM => graph::check_body(s.cx, s.cx.module.instruction_at(s.cx.function.take()), s.offset())?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn end_module(&mut self) -> Check {
        let (cx, s) = (self.cx, self.cx.at_module());
        if cx.log.borrow().is_full() {
            return Ok(());
        }
        if self.order.stage != Stage::Outside {
            let end = if self.order.has_graphs { Op::GraphEndARM } else { Op::FunctionEnd };
            _ = s
                .fault(Rule::FunctionLayout, format_args!("the module ends without {end}"))
                .see(cx.function(), "this is still open")
                .report();
        }
        require!(self.order.has_memory_model, s, Rule::MissingInstruction, "the module has no OpMemoryModel");
        let is_bindless = cx.has(Capability::BindlessTextureNV);
        require!(
            !is_bindless || self.order.has_sampler_addressing,
            s,
            Rule::MissingInstruction,
            "BindlessTextureNV needs an OpSamplerImageAddressingModeNV"
        );
        Ok(())
    }
}

#[inline(always)]
fn is_block_instruction(op: Op, declares: Declares) -> bool {
    let is_graph_part = (Op::GraphConstantARM..=Op::GraphEndARM).contains(&op);
    let is_code = Section::is_shared(op) || Section::of_declaring(op, declares) == Section::Code;
    // The reference takes a pipe storage constant in a block.
    op == Op::ConstantPipeStorage || (declares == Declares::Other && !is_graph_part && is_code)
}

fn describe(section: Section) -> &'static str {
    match section {
        Section::Capabilities => "capabilities",
        Section::Extensions => "extensions",
        Section::Imports => "imports",
        Section::MemoryModel => "memory model",
        Section::SamplerAddressing => "sampler addressing mode",
        Section::EntryPoints => "entry points",
        Section::ExecutionModes => "execution modes",
        Section::Sources => "strings and sources",
        Section::Names => "debug names",
        Section::Processes => "OpModuleProcessed instructions",
        Section::Annotations => "decorations",
        Section::Declarations => "types, constants and global variables",
        Section::Code => "functions and graphs",
    }
}
