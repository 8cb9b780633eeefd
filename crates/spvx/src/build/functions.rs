//! Functions, their blocks, and the place at which code is emitted.

use super::buffer::{Home, Site};
use super::error::Result;
use super::flow::Construct;
use super::handles::{Def, Kind, NOWHERE};
use super::{Builder, Function, Label, Operand, Type, Value};
use crate::spirv::{FunctionControl, Id, Op};
use std::ops::Range;

pub struct FunctionInfo {
    pub id: Function,
    pub signature: Type,
    pub site: Site,
    /// Its `OpFunction`, parameters, first label and variables, as runs of [`Home::Frames`].
    pub frame: Vec<Range<usize>>,
    /// The first and the last block that was entered, or zero.
    pub entry: u32,
    last_entered: u32,
    /// Whether the caller made blocks of its own, so that the order of entering may not do for the module.
    pub has_own_labels: bool,
    pub constructs: Vec<Construct>,
    pub is_import: bool,
    /// The block that was current when another function took over, and whether it was open.
    parked: (Label, bool),
    /// How many `OpFunctionParameter`s the caller has emitted itself.
    parameters_emitted: usize,
}

#[derive(Default)]
pub struct BlockInfo {
    pub label: Label,
    pub function: Function,
    /// The first and the last run of its code; zero until it is entered.
    pub first_run: u32,
    last_run: u32,
    /// Its merge block and continue target, if it is a header.
    pub merges: [Label; 2],
    /// Its branch targets, within the builder's edges.
    pub targets: Range<u32>,
    pub is_terminated: bool,
    /// False only for a block that the builder made, and that no live block branches to.
    pub is_live: bool,
    /// The block that was first entered after this one.
    pub next: u32,
}

/// Consecutive words of [`Home::CODE`], and the run that follows them in their block.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub start: u32,
    pub end: u32,
    pub next: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub function: Function,
    /// The current block's index, or zero.
    pub block: usize,
    /// Whether that block takes code. If so, its last run is still growing.
    pub is_open: bool,
}

impl Builder<'_> {
    /// Declares a function, so that it can be called. [`Builder::enter_function`] gives it a body;
    /// without one it must be [imported](Builder::link).
    #[track_caller]
    pub fn declare_function(&mut self, result: Type, parameters: &[Type]) -> Function {
        self.run("declare_function", |b| b.make_signed_function(result, parameters))
    }

    /// Declares a function and enters it.
    #[track_caller]
    pub fn begin_function(&mut self, result: Type, parameters: &[Type]) -> Function {
        self.run("begin_function", |b| {
            let function = b.make_signed_function(result, parameters)?;
            b.switch_to(function)?;
            b.start_body().map(|()| function)
        })
    }

    /// Emits into `function` from now on, where it was left. Any number of functions can be under way.
    #[track_caller]
    pub fn enter_function(&mut self, function: Function) {
        self.run("enter_function", |b| b.switch_to(function).and_then(|()| b.start_body()));
    }

    /// Leaves the current function. If its block is still open, that returns from a `void` function,
    /// or is marked as unreachable if nothing leads to it.
    #[track_caller]
    pub fn end_function(&mut self) {
        self.run("end_function", |b| {
            if b.cursor.is_open {
                let is_void = b.result_type().map(|ty| b.info_or_none(ty).op)? == Op::TypeVoid;
                ensure!(is_void || !b.is_reachable(), "the function ends without returning a value");
                b.terminate(if is_void { Op::Return } else { Op::Unreachable }, &[], &[])?;
            }
            b.leave_function()
        });
    }

    /// Sets hints such as `Inline` on a function.
    #[track_caller]
    pub fn function_control(&mut self, function: Function, control: FunctionControl) {
        self.run("function_control", |b| {
            b.pass_mask(crate::grammar::OperandKind::FunctionControl, control.0, super::encode::Trust::None)?;
            let start = b.functions[b.place_of(function, Kind::Function)?].frame[0].start;
            b.buffers[Home::Frames].words[start + 3] = control.0;
            Ok(())
        });
    }

    /// The parameters of a function.
    pub fn parameters(&self, function: Function) -> impl ExactSizeIterator<Item = Value> + use<> {
        let signature = self.place_of(function, Kind::Function).map(|place| self.functions[place].signature);
        let count = self.declaration(signature.unwrap_or_default()).len().saturating_sub(3) as u32;
        (0..count).map(move |index| Value(Id(function.0.0 + 1 + index)))
    }

    /// One parameter of the current function.
    #[track_caller]
    pub fn parameter(&mut self, index: usize) -> Value {
        self.run("parameter", |b| {
            let function = b.function_info()?.id;
            b.parameters(function).nth(index).ok_or_else(|| misuse!("the function has no parameter {index}"))
        })
    }

    /// Calls a function.
    #[track_caller]
    pub fn call(&mut self, function: Function, arguments: &[Value]) -> Value {
        self.run("call", |b| {
            let signature = b.functions[b.place_of(function, Kind::Function)?].signature;
            let (result, parameters) = (Type(Id(b.declaration(signature)[2])), &b.declaration(signature)[3..]);
            let (wanted, given) = (parameters.len(), arguments.len());
            ensure!(wanted == given, "the function takes {wanted} arguments, but gets {given}");
            for (&argument, &ty) in arguments.iter().zip(parameters) {
                b.expect_type("the argument", argument, Type(Id(ty)))?;
            }
            b.code_of_any_type(Op::FunctionCall, result, Value(function.0), arguments)
        })
    }

    /// A new block of the current function, to branch to before or after it is [entered](Builder::enter).
    #[track_caller]
    pub fn label(&mut self) -> Label {
        self.run("label", |b| {
            b.start_body()?;
            b.make_own_label()
        })
    }

    /// Emits at the end of a block from now on. Blocks may be filled in any order and in turns.
    #[track_caller]
    pub fn enter(&mut self, label: Label) {
        self.run("enter", |b| b.enter_block(label));
    }

    /// The function that code goes to, to [come back](Builder::enter_function) to after writing another.
    pub fn current_function(&self) -> Option<Function> {
        Some(self.cursor.function).filter(|function| function.0 != Id::NONE)
    }

    /// The current block, as an `OpPhi` in one of its successors needs it.
    pub fn current_label(&self) -> Label {
        self.blocks[self.cursor.block].label
    }

    /// Whether there is a current block that lacks its terminator.
    pub fn is_open(&self) -> bool {
        self.cursor.is_open
    }

    /// Whether code emitted now could run. It cannot after a terminator, or after an `if`, loop or `switch`
    /// that nothing leaves.
    pub fn is_reachable(&self) -> bool {
        self.cursor.is_open && self.blocks[self.cursor.block].is_live
    }

    #[inline(always)]
    pub(super) fn function_info(&mut self) -> Result<&mut FunctionInfo> {
        ensure!(self.cursor.function.0 != Id::NONE, "no function is current: begin or enter one first");
        let place = self.def(self.cursor.function).place;
        Ok(&mut self.functions[place as usize])
    }

    pub(super) fn result_type(&mut self) -> Result<Type> {
        let signature = self.function_info()?.signature;
        Ok(self.info(signature)?.element)
    }

    #[inline(always)]
    pub(super) fn expect_open_block(&mut self) -> Result {
        if self.cursor.is_open { Ok(()) } else { self.no_open_block() }
    }

    #[cold]
    fn no_open_block(&mut self) -> Result {
        self.function_info()?;
        ensure!(self.cursor.block != 0, "the function has no block yet");
        ensure!(self.blocks[self.cursor.block].is_terminated, "the code of a `switch` must follow a case");
        Err(misuse!("the block {} has its terminator; enter another first", self.current_label()))
    }

    fn make_signed_function(&mut self, result: Type, parameters: &[Type]) -> Result<Function> {
        parameters.iter().try_for_each(|&ty| self.expect_storable(ty))?;
        let mut key = std::mem::take(&mut self.scratch);
        key.clear();
        key.extend([Op::TypeFunction.0.into(), 0, result.0.0].into_iter().chain(parameters.iter().map(|ty| ty.0.0)));
        ensure!(key.len() <= u16::MAX.into(), "a function cannot have {} parameters", parameters.len());
        let signature = self.intern_type(&mut key, Vec::new())?;
        self.scratch = key;
        self.make_function(signature, 0)
    }

    pub(super) fn make_function(&mut self, signature: Type, control: u32) -> Result<Function> {
        let info = self.info(signature)?;
        ensure!(info.op == Op::TypeFunction, "{} is not a function type", self.describe(signature));
        let result = info.element;
        let id = self.define(Def { is_tracked: true, ..Def::new(Kind::Function, Op::Function, self.functions.len()) });
        let start =
            self.buffers[Home::Frames].push(self.site, Op::Function, &[result.0.0, id.0, control, signature.0.0]);
        for index in 3..self.declaration(signature).len() {
            let ty = Type(Id(self.declaration(signature)[index]));
            let narrow = self.info(ty)?.narrow;
            self.needs.narrow_computed |= narrow;
            let cleared_for = if narrow == 0 { id } else { NOWHERE };
            let parameter =
                self.define(Def { ty, cleared_for, ..Def::new(Kind::Local, Op::FunctionParameter, id.0 as usize) });
            self.buffers[Home::Frames].push(self.site, Op::FunctionParameter, &[ty.0.0, parameter.0]);
        }
        self.functions.push(FunctionInfo {
            id: Function(id),
            signature,
            site: self.site,
            frame: std::iter::once(start..self.buffers[Home::Frames].words.len()).collect(),
            entry: 0,
            last_entered: 0,
            has_own_labels: false,
            constructs: Vec::new(),
            is_import: false,
            parked: Default::default(),
            parameters_emitted: 0,
        });
        Ok(Function(id))
    }

    pub(super) fn next_parameter(&mut self, ty: Type) -> Result<Value> {
        let function = self.function_info()?;
        let (id, index) = (function.id, function.parameters_emitted);
        function.parameters_emitted += 1;
        let parameter =
            self.parameters(id).nth(index).ok_or_else(|| misuse!("the function type has no further parameter"))?;
        self.expect_type("the parameter", parameter, ty).map(|()| parameter)
    }

    /// Makes the instructions from `offset` on part of the current function's frame.
    pub(super) fn add_to_frame(&mut self, offset: usize) -> Result {
        let end = self.buffers[Home::Frames].words.len();
        let frame = &mut self.function_info()?.frame;
        match frame.last_mut() {
            Some(last) if last.end == offset => last.end = end,
            _ => frame.push(offset..end),
        }
        Ok(())
    }

    /// Enters the entry block of the current function, unless it has one.
    pub(super) fn start_body(&mut self) -> Result {
        if self.function_info()?.entry == 0 {
            let entry = self.make_label(true)?;
            self.enter_block(entry)?;
        }
        Ok(())
    }

    pub(super) fn switch_to(&mut self, function: Function) -> Result {
        let (parked, was_open) = self.functions[self.place_of(function, Kind::Function)?].parked;
        if function != self.cursor.function {
            self.park();
            self.cursor.function = function;
            if parked.0 != Id::NONE {
                self.enter_block(parked)?;
            }
            if !was_open {
                self.close_run();
            }
        }
        Ok(())
    }

    pub(super) fn leave_function(&mut self) -> Result {
        if let Some(construct) = self.function_info()?.constructs.last() {
            return Err(construct.unclosed());
        }
        self.park();
        Ok(())
    }

    /// Leaves the current function, if any, in a state to go on from.
    pub(super) fn park(&mut self) {
        let parked = (self.current_label(), self.cursor.is_open);
        self.close_run();
        if self.cursor.function.0 != Id::NONE {
            let place = self.def(self.cursor.function).place;
            self.functions[place as usize].parked = parked;
        }
        self.cursor = Cursor::default();
    }

    #[inline(always)]
    pub(super) fn close_run(&mut self) {
        if std::mem::take(&mut self.cursor.is_open) {
            let run = self.blocks[self.cursor.block].last_run;
            self.runs[run as usize].end = self.buffers[Home::CODE].words.len() as u32;
        }
    }

    pub(super) fn make_own_label(&mut self) -> Result<Label> {
        self.function_info()?.has_own_labels = true;
        self.label_sites.push((Label(self.next_id()), self.site));
        self.make_label(true)
    }

    #[inline(always)]
    pub(super) fn make_label(&mut self, is_live: bool) -> Result<Label> {
        let (index, label) = (self.blocks.len(), Label(self.next_id()));
        self.function_info()?;
        self.define(Def::new(Kind::Label, Op::Label, index));
        let function = self.cursor.function;
        self.blocks.push(BlockInfo { label, function, is_live, ..BlockInfo::default() });
        Ok(label)
    }

    #[inline]
    pub(super) fn enter_block(&mut self, label: Label) -> Result {
        let index = self.place_of(label, Kind::Label)?;
        let function = self.blocks[index].function;
        if function != self.cursor.function {
            self.park();
        }
        self.close_run();
        self.cursor = Cursor { function, block: index, is_open: !self.blocks[index].is_terminated };
        if !self.cursor.is_open {
            return Ok(());
        }
        let (run, start) = (self.runs.len() as u32, self.buffers[Home::CODE].words.len() as u32);
        self.runs.push(Run { start, end: start, next: 0 });
        match std::mem::replace(&mut self.blocks[index].last_run, run) {
            0 => self.blocks[index].first_run = run,
            last => {
                self.runs[last as usize].next = run;
                return Ok(());
            }
        }
        let info = self.function_info()?;
        let previous = std::mem::replace(&mut info.last_entered, index as u32);
        // The function's variables follow the label of its entry block.
        if previous == 0 {
            info.entry = index as u32;
            let offset = self.buffers[Home::Frames].push(self.site, Op::Label, &[label.0.0]);
            return self.add_to_frame(offset);
        }
        self.blocks[previous as usize].next = index as u32;
        self.buffers[Home::CODE].push_short(self.site, Op::Label, [label.0.0, 0, 0, 0, 0], 1);
        Ok(())
    }

    /// Records what an instruction that was just put in the current block does to the control flow.
    pub(super) fn note_flow(&mut self, op: Op, operands: &[Operand]) -> Result {
        let is_merge = matches!(op, Op::SelectionMerge | Op::LoopMerge);
        if !is_merge && !op.is_terminator() {
            return Ok(());
        }
        let skipped = match op {
            Op::Branch | Op::SelectionMerge | Op::LoopMerge => 0,
            Op::BranchConditional | Op::Switch => 1,
            _ => operands.len(),
        };
        let ids = operands[skipped..]
            .iter()
            .filter_map(|operand| if let Operand::Id(id) = operand { Some(Label(*id)) } else { None });
        let labels: Vec<_> = ids.collect();
        labels.iter().try_for_each(|&label| self.place_of(label, Kind::Label).map(drop))?;
        if is_merge {
            self.blocks[self.cursor.block].merges = [0, 1].map(|index| labels.get(index).copied().unwrap_or_default());
        } else {
            self.note_terminator(&labels);
        }
        Ok(())
    }

    /// Marks all that follows a block as live, after a branch back into code that seemed dead.
    #[cold]
    fn revive(&mut self, block: u32) {
        let mut pending = vec![block];
        while let Some(block) = pending.pop() {
            for edge in self.blocks[block as usize].targets.clone() {
                let next = self.def(self.edges[edge as usize]).place;
                pending.extend((!std::mem::replace(&mut self.blocks[next as usize].is_live, true)).then_some(next));
            }
        }
    }

    /// `targets` are known to be labels.
    #[inline(always)]
    pub(super) fn note_terminator(&mut self, targets: &[Label]) {
        let (start, is_live) = (self.edges.len() as u32, self.blocks[self.cursor.block].is_live);
        for &target in targets {
            let place = self.def(target).place;
            let block = &mut self.blocks[place as usize];
            if is_live && !std::mem::replace(&mut block.is_live, true) && block.is_terminated {
                self.revive(place);
            }
            self.edges.push(target);
        }
        let block = &mut self.blocks[self.cursor.block];
        (block.targets, block.is_terminated) = (start..self.edges.len() as u32, true);
        self.close_run();
    }
}
