//! The one walk over all instructions: their shape, gating, order and ids, and then each one's own rule.

mod code;
mod common;
mod gating;
mod ids;
mod order;

pub use code::{BlockSpan, Code, Use};
pub use gating::{STORAGE_16, check_capabilities, check_rounding_mode};
pub use ids::Marks;

use super::context::Context;
use super::report::Check;
use super::rule::Rule;
use super::rules;
use super::site::Site;
use super::table::{Row, UNCHECKED};
use super::whole::flow::Flow;
use crate::binary::{IdMap, Instruction, OperandError, OperandFault, Section, Value};
use crate::grammar::Grammar;
use crate::grammar::tables::InstructionRow;
use crate::limits::{MAX_DECORATIONS, MAX_STRUCT_DEPTH};
use crate::spirv::Op;
use std::cell::Cell;

/// Faults after which nothing else can be judged.
pub fn check_header(cx: &Context) -> Check {
    let (header, s) = (cx.module.header(), cx.at_module());
    require!(
        header.version.is_known(),
        s,
        Rule::Header,
        "the header's version word {:#010x} is not SPIR-V 1.0 to 1.6",
        header.version.0
    );
    let depth = cx.types().iter().find(|ty| u32::from(ty.depth) > MAX_STRUCT_DEPTH);
    if let Some(ty) = depth {
        let message = format_args!("structures nest deeper than {MAX_STRUCT_DEPTH}, which is as far as spvx looks");
        cx.at_def(ty.id).fault(Rule::ToolLimit, message).report()?;
    }
    require!(
        cx.decorations.is_complete(),
        s,
        Rule::ToolLimit,
        "decoration groups apply more than {MAX_DECORATIONS} decorations"
    );
    _ = check_version(cx);
    _ = check_bound(cx);
    Ok(())
}

fn check_version(cx: &Context) -> Check {
    let (target, newest) = (cx.options.target, cx.options.target.spirv_version());
    require!(
        cx.version <= newest,
        cx.at_module(),
        Rule::TargetVersion,
        "the module is SPIR-V {}, but {target} takes at most {newest}",
        cx.version
    );
    Ok(())
}

fn check_bound(cx: &Context) -> Check {
    cx.at_module().expect_within(
        cx.module.header().bound as usize,
        cx.options.limits.id_bound,
        "the header's id bound",
        "id-bound",
    )
}

struct Walker<'a> {
    cx: &'a Context<'a>,
    ids: IdMap<ids::State>,
    gates: gating::Passed,
    order: order::Order<'a>,
    code: Code,
    flow: Box<Flow>,
    /// The number of the current block, counting from 1 through the module; 0 outside functions.
    block: u32,
    /// That of the current function's first block, to which its parameters belong too.
    entry_block: u32,
}

thread_local! {
    /// The buffers of the last walk, which spare a small module a third of its allocations. A thread that is ending has none.
    static SPARE_FLOW: Cell<Option<Box<Flow>>> = const { Cell::new(None) };
}

/// Checks every instruction in order, and notes what the rules for the whole module need.
pub fn walk(cx: &Context) -> Code {
    let mut walker = Walker {
        cx,
        ids: cx.module.id_map(),
        gates: gating::Passed::default(),
        order: order::Order::default(),
        code: Code::new(cx.module),
        flow: SPARE_FLOW.try_with(Cell::take).ok().flatten().unwrap_or_default(),
        block: 0,
        entry_block: 0,
    };
    walker.flow.start_module();
    let is_builtin = std::ptr::eq(cx.module.grammar(), Grammar::builtin());
    for instruction in cx.module.globals() {
        let s = &cx.at(instruction);
        if is_builtin { walker.step_global(s) } else { walker.step_any(s, false) }
    }
    for instruction in cx.module.code() {
        let s = &cx.at(instruction);
        if is_builtin {
            walker.step_code(s)
        } else {
            walker.step_any(s, true)
        }
        if instruction.op() == Op::FunctionEnd {
            walker.end_function();
            if cx.log.borrow().is_full() {
                break;
            }
        }
    }
    _ = walker.end_module();
    _ = SPARE_FLOW.try_with(|spare| spare.set(Some(walker.flow).filter(|flow| flow.is_small())));
    walker.code
}

impl<'a> Walker<'a> {
    #[inline(never)]
    fn step_any(&mut self, s: &Site<'a>, in_code: bool) {
        let grammar_row = self.cx.module.grammar().row(s.op());
        self.step(s, in_code, grammar_row, rules::row(s.op()).unwrap_or(&UNCHECKED), |walker, takes| {
            if !grammar_row.shape.fits(s.word_count()) {
                return walker.decode(s, takes).unwrap_or(false);
            }
            let mut is_sound = true;
            grammar_row.shape.for_each_id(s.words(), |word, id| is_sound &= walker.refer(s, word, id, takes));
            is_sound
        });
    }

    /// Checks one instruction. `check_operands` says whether all its ids are sound.
    #[inline(always)]
    fn step(
        &mut self,
        s: &Site<'a>,
        in_code: bool,
        grammar_row: &InstructionRow,
        row: &Row,
        check_operands: impl FnOnce(&mut Self, Marks) -> bool,
    ) {
        _ = if in_code { self.place_code(s, grammar_row.declares) } else { self.place_global(s, grammar_row.declares) };
        if grammar_row.gate != 0 && !self.gates.has(grammar_row.gate) {
            _ = self.gate_opcode(s);
        }
        let carries_another = s.op().is_ext_inst() || s.op() == Op::SpecConstantOp;
        let mut is_sound =
            check_operands(self, if carries_another { rules::operands_taken(s, row.takes) } else { row.takes });
        if let Some(word) = s.result_word() {
            is_sound &= self.define(s, word, grammar_row.declares).is_ok();
        }
        if is_sound {
            _ = row.check(s, s.result_word().unwrap_or(0) + 1);
        }
    }

    /// Checks the operands of an instruction that has more than ids. True if all its ids are sound.
    #[inline(never)]
    fn decode(&mut self, s: &Site<'a>, takes: Marks) -> Result<bool, super::report::Reported> {
        let mut is_sound = true;
        for operand in self.cx.module.operands(s.instruction) {
            let operand = match operand {
                Ok(operand) => operand,
                Err(error) => return self.misshapen(s, &error).map(|()| false),
            };
            match operand.value {
                Value::Id(id) => is_sound &= self.refer(s, operand.word, id, takes),
                Value::Enumerant(info) if info.row.gate != 0 => _ = self.gate_enumerant(s, operand, info),
                Value::Mask(bits) if bits != 0 => _ = self.gate_mask(s, operand, bits),
                Value::Number(number) => require!(
                    number.is_extended(),
                    s.at(operand.word),
                    Rule::LiteralExtension,
                    "the bits above this {}-bit literal must {}",
                    number.ty.width,
                    if number.ty.kind == crate::binary::NumberKind::Signed { "repeat its sign" } else { "be zero" }
                ),
                _ => {}
            }
        }
        Ok(is_sound)
    }

    #[cold]
    fn misshapen(&mut self, s: &Site, error: &OperandError) -> Check {
        let rule = match error.fault {
            OperandFault::UnknownOpcode => Rule::UnknownOpcode,
            OperandFault::UnknownValue | OperandFault::UnknownExtInst | OperandFault::NotSpecOp => Rule::UnknownValue,
            OperandFault::TooFewWords | OperandFault::TooManyWords => Rule::WordCount,
            OperandFault::UnterminatedString => Rule::UnterminatedString,
            OperandFault::UnknownSet | OperandFault::UntypedLiteral => Rule::OperandContext,
        };
        self.flow.give_up();
        let mut fault = s.at(error.word).fault(rule, format_args!("{error}"));
        if rule == Rule::UnknownOpcode || rule == Rule::UnknownValue {
            let release = crate::grammar::Grammar::RELEASE;
            fault =
                fault.help(format!("if this is newer than SPIRV-Headers {release}, load its grammar with `--grammar`"));
        }
        match (rule, s.id(error.word)) {
            // An unknown instruction may define any of its words.
            (Rule::UnknownOpcode, _) => self.code.is_incomplete = true,
            (Rule::OperandContext, id) => {
                let culprit = if s.op() == Op::Switch && self.cx.module.type_of(id).0 != 0 {
                    self.cx.module.type_of(id)
                } else {
                    id
                };
                if self.cx.log.borrow().has_spoiled(culprit) {
                    return fault.report_as_consequence();
                }
                fault = fault.spoils(culprit);
            }
            _ => {}
        }
        fault.report()
    }
}

/// The section of an instruction that stands outside every function.
fn section_of(cx: &Context, instruction: Instruction) -> Section {
    Section::of(instruction.op(), cx.module.grammar())
}
