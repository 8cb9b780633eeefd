//! Branches, and `if`, loops and `switch` with their merges.

use super::buffer::{Home, Site};
use super::error::{Misuse, Result};
use super::handles::Kind;
use super::{Builder, Label, Operand, Type, Value};
use crate::operands;
use crate::spirv::{LoopControl, Op, SelectionControl};

/// An `if`, loop or `switch` that has begun and not ended.
pub struct Construct {
    merge: Label,
    form: Form,
    pub site: Site,
}

enum Form {
    /// Until there is an `else`, the header branches to the merge block. That is `word` of the code, and `edge`.
    If {
        header: Label,
        word: usize,
        edge: usize,
    },
    Else,
    Loop {
        header: Label,
        next: Label,
        is_continuing: bool,
    },
    /// The header stays open until all cases are known.
    Switch {
        header: Label,
        selector: Value,
        default: Option<Label>,
        cases: Vec<(u64, Label)>,
    },
}

impl Construct {
    pub fn opener(&self) -> &'static str {
        match self.form {
            Form::If { .. } | Form::Else => "begin_if",
            Form::Loop { .. } => "begin_loop",
            Form::Switch { .. } => "begin_switch",
        }
    }

    pub fn unclosed(&self) -> Misuse {
        misuse!("the `{}` at {} has not ended", self.opener(), self.site)
    }
}

impl Builder<'_> {
    /// Ends the current block with a branch.
    #[track_caller]
    pub fn branch(&mut self, target: Label) {
        self.run("branch", |b| b.own_label(target).and_then(|()| b.terminate(Op::Branch, &[], &[target])));
    }

    /// Ends the current block with a two-way branch, without a merge.
    #[track_caller]
    pub fn branch_if(&mut self, condition: Value, then: Label, otherwise: Label) {
        self.run("branch_if", |b| {
            b.own_label(then).and(b.own_label(otherwise))?;
            b.fork(condition, then, otherwise)
        });
    }

    /// Returns from a `void` function.
    #[track_caller]
    pub fn ret(&mut self) {
        self.run("ret", |b| {
            let result = b.result_type()?;
            ensure!(b.info(result)?.op == Op::TypeVoid, "the function must return {}", b.describe(result));
            b.terminate(Op::Return, &[], &[])
        });
    }

    /// Returns a value.
    #[track_caller]
    pub fn ret_value(&mut self, value: Value) {
        self.run("ret_value", |b| {
            let result = b.result_type()?;
            b.expect_storable(result).and(b.expect_type("the result", value, result))?;
            b.terminate(Op::ReturnValue, &[value], &[])
        });
    }

    /// States that the end of the current block is never reached.
    #[track_caller]
    pub fn unreachable(&mut self) {
        self.run("unreachable", |b| b.terminate(Op::Unreachable, &[], &[]));
    }

    /// Opens a block that nothing leads to, if the current one has its terminator. A front end can then
    /// emit the statements after a `return` or `break` like any others.
    #[track_caller]
    pub fn allow_dead_code(&mut self) {
        self.run("allow_dead_code", |b| {
            if b.cursor.is_open { Ok(()) } else { b.make_label(false).and_then(|dead| b.enter_block(dead)) }
        });
    }

    /// The value that came from whichever block ran before this one. A later value is given as a [`Builder::forward`].
    #[track_caller]
    pub fn phi(&mut self, ty: Type, incoming: &[(Value, Label)]) -> Value {
        self.run("phi", |b| {
            let mut operands = Vec::with_capacity(2 * incoming.len());
            for &(value, label) in incoming {
                b.expect_type("each value", value, ty).and(b.own_label(label))?;
                operands.extend_from_slice(operands![value, label]);
            }
            b.emit_known(Op::Phi, Some(ty), &operands).map(Value)
        })
    }

    /// Starts the code that runs if `condition` holds.
    #[track_caller]
    pub fn begin_if(&mut self, condition: Value) {
        self.run("begin_if", |b| b.open_if(condition, SelectionControl::None));
    }

    /// As [`Builder::begin_if`], with a hint such as `Flatten`.
    #[track_caller]
    pub fn begin_if_with(&mut self, condition: Value, control: SelectionControl) {
        self.run("begin_if_with", |b| {
            b.pass_mask(crate::grammar::OperandKind::SelectionControl, control.0, super::encode::Trust::None)?;
            b.open_if(condition, control)
        });
    }

    /// Starts the code that runs otherwise.
    #[track_caller]
    pub fn begin_else(&mut self) {
        self.run("begin_else", |b| {
            let construct = b.innermost("begin_if")?;
            let (Form::If { header, word, edge }, merge) =
                (std::mem::replace(&mut construct.form, Form::Else), construct.merge)
            else {
                return Err(misuse!("the `if` has its `else` already"));
            };
            let is_live = b.blocks[b.def(header).place as usize].is_live;
            let otherwise = b.make_label(is_live)?;
            (b.buffers[Home::CODE].words[word], b.edges[edge]) = (otherwise.0.0, otherwise);
            let place = b.def(merge).place as usize;
            b.blocks[place].is_live = false;
            b.fall_to(merge)?;
            b.enter_block(otherwise)
        });
    }

    /// Ends the innermost `if`, and goes on where its branches meet.
    #[track_caller]
    pub fn end_if(&mut self) {
        self.run("end_if", |b| {
            let merge = b.end("begin_if")?.merge;
            b.fall_to(merge)?;
            b.enter_block(merge)
        });
    }

    /// Starts a loop that runs until something [leaves](Builder::break_unless) it.
    #[track_caller]
    pub fn begin_loop(&mut self) {
        self.run("begin_loop", |b| b.open_loop(&[], &[]).map(drop));
    }

    /// As [`Builder::begin_loop`], with values that pass from one turn to the next, and with `control`: a
    /// `LoopControl` and its parameters, or nothing.
    ///
    /// Each pair is a first value and a [forward](Builder::forward) value for the next turn. The results
    /// are the values of the current turn.
    #[track_caller]
    pub fn begin_loop_with(&mut self, carried: &[(Value, Value)], control: &[Operand]) -> Vec<Value> {
        let mut values = self.run("begin_loop_with", |b| b.open_loop(carried, control));
        values.resize(carried.len(), Value::default());
        values
    }

    /// Leaves the innermost loop unless `condition` holds: the test of a `while`. After
    /// [`Builder::begin_continuing`] it is the test of a `do`, and must come last.
    #[track_caller]
    pub fn break_unless(&mut self, condition: Value) {
        self.run("break_unless", |b| {
            let construct = b.innermost("begin_loop")?;
            let merge = construct.merge;
            if let Form::Loop { header, is_continuing: true, .. } = construct.form {
                return b.fork(condition, header, merge);
            }
            let body = b.make_label(false)?;
            b.fork(condition, body, merge)?;
            b.enter_block(body)
        });
    }

    /// Starts the code that runs between turns, where `continue` leads: the step of a `for`.
    #[track_caller]
    pub fn begin_continuing(&mut self) {
        self.run("begin_continuing", |b| {
            ensure!(b.enter_continuing()?, "the loop is in its continuing part already");
            Ok(())
        });
    }

    /// Ends the innermost loop, and goes on after it.
    #[track_caller]
    pub fn end_loop(&mut self) {
        self.run("end_loop", |b| {
            b.enter_continuing()?;
            let Construct { merge, form, .. } = b.end("begin_loop")?;
            if let Form::Loop { header, .. } = form {
                b.retarget_phis(header);
                b.fall_to(header)?;
            }
            b.enter_block(merge)
        });
    }

    /// `break`: leaves the innermost loop or `switch`.
    #[track_caller]
    pub fn break_out(&mut self) {
        self.run("break_out", |b| {
            let mut constructs = b.function_info()?.constructs.iter();
            let found = constructs.rfind(|construct| matches!(construct.form, Form::Loop { .. } | Form::Switch { .. }));
            let merge = found.ok_or_else(|| misuse!("no loop or `switch` has begun"))?.merge;
            b.terminate(Op::Branch, &[], &[merge])
        });
    }

    /// `continue`: goes on with the continuing part of the innermost loop.
    #[track_caller]
    pub fn continue_loop(&mut self) {
        self.run("continue_loop", |b| {
            let mut constructs = b.function_info()?.constructs.iter();
            match constructs
                .rfind(|construct| matches!(construct.form, Form::Loop { .. }))
                .map(|construct| &construct.form)
            {
                Some(&Form::Loop { next, is_continuing: false, .. }) => b.terminate(Op::Branch, &[], &[next]),
                _ => Err(misuse!("this is not within the body of a loop")),
            }
        });
    }

    /// Starts a `switch` on an integer. Code must follow a [`Builder::case`] or [`Builder::default_case`].
    #[track_caller]
    pub fn begin_switch(&mut self, selector: Value) {
        self.run("begin_switch", |b| {
            let (ty, info) = b.typed(selector)?;
            ensure!(info.op == Op::TypeInt, "the selector must be an integer, but is {}", b.describe(ty));
            b.expect_open_block()?;
            let (header, merge) = (b.current_label(), b.make_label(false)?);
            b.close_run();
            b.begin(merge, Form::Switch { header, selector, default: None, cases: Vec::new() })
        });
    }

    /// Starts a case. As in C, the case before it falls through unless it has [left](Builder::break_out).
    #[track_caller]
    pub fn case<'a>(&mut self, value: impl Into<Operand<'a>>) {
        self.run("case", |b| b.open_case(Some(value.into())));
    }

    /// Starts the default case.
    #[track_caller]
    pub fn default_case(&mut self) {
        self.run("default_case", |b| b.open_case(None));
    }

    /// Ends the innermost `switch`, and goes on after it.
    #[track_caller]
    pub fn end_switch(&mut self) {
        self.run("end_switch", |b| {
            let Construct { merge, form, .. } = b.end("begin_switch")?;
            let Form::Switch { header, selector, default, cases } = form else { return Ok(()) };
            let mut values: Vec<_> = cases.iter().map(|case| case.0).collect();
            values.sort_unstable();
            if let Some(pair) = values.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(misuse!("the case {} is given twice", pair[0]));
            }
            b.fall_to(merge)?;
            b.enter_block(header)?;
            b.emit_known(Op::SelectionMerge, None, operands![merge, SelectionControl::None])?;
            let width = b.typed(selector)?.1.width;
            let mut operands = operands![selector, default.unwrap_or(merge)].to_vec();
            let literal = |bits: u64| bits << (64 - width) >> (64 - width);
            operands.extend(cases.into_iter().flat_map(|(bits, label)| [Operand::U64(literal(bits)), label.into()]));
            b.emit_known(Op::Switch, None, &operands)?;
            b.enter_block(merge)
        });
    }

    fn open_if(&mut self, condition: Value, control: SelectionControl) -> Result {
        self.expect_open_block()?;
        let (header, then, merge) = (self.current_label(), self.make_label(false)?, self.make_label(false)?);
        self.buffers[Home::CODE].push_short(self.site, Op::SelectionMerge, [merge.0.0, control.0, 0, 0, 0], 2);
        self.blocks[self.cursor.block].merges[0] = merge;
        self.fork(condition, then, merge)?;
        let (word, edge) = (self.buffers[Home::CODE].words.len() - 1, self.edges.len() - 1);
        self.begin(merge, Form::If { header, word, edge })?;
        self.enter_block(then)
    }

    fn open_loop(&mut self, carried: &[(Value, Value)], control: &[Operand]) -> Result<Vec<Value>> {
        let before = self.current_label();
        let [header, body, next, merge] =
            [self.make_label(false)?, self.make_label(false)?, self.make_label(false)?, self.make_label(false)?];
        self.terminate(Op::Branch, &[], &[header])?;
        self.enter_block(header)?;
        let mut values = Vec::with_capacity(carried.len());
        for &(first, later) in carried {
            let ty = self.typed(first)?.0;
            self.expect_type("the next value", later, ty)?;
            values.push(Value(self.emit_known(Op::Phi, Some(ty), operands![first, before, later, next])?));
        }
        if control.is_empty() {
            self.buffers[Home::CODE].push(self.site, Op::LoopMerge, &[merge.0.0, next.0.0, LoopControl::None.0]);
            self.blocks[self.cursor.block].merges = [merge, next];
        } else {
            self.emit_known(Op::LoopMerge, None, &[operands![merge, next], control].concat())?;
        }
        self.terminate(Op::Branch, &[], &[body])?;
        self.begin(merge, Form::Loop { header, next, is_continuing: false })?;
        self.enter_block(body).map(|()| values)
    }

    /// Tells whether the loop was still in its body.
    fn enter_continuing(&mut self) -> Result<bool> {
        let Form::Loop { next, is_continuing: is_continuing @ false, .. } = &mut self.innermost("begin_loop")?.form
        else {
            return Ok(false);
        };
        *is_continuing = true;
        let next = *next;
        self.fall_to(next)?;
        self.enter_block(next).map(|()| true)
    }

    /// Names the block that holds a loop's back edge in the phis of its header, which assumed the continue target.
    fn retarget_phis(&mut self, header: Label) {
        let block = &self.blocks[self.def(header).place as usize];
        let (next, from) = (block.merges[1], self.current_label());
        let words = &mut self.buffers[Home::CODE].words[self.runs[block.first_run as usize].start as usize + 2..];
        for phi in
            words.chunks_exact_mut(7).take_while(|phi| phi[0] == 7 << 16 | u32::from(Op::Phi.0) && phi[6] == next.0.0)
        {
            phi[6] = from.0.0;
        }
    }

    fn open_case(&mut self, value: Option<Operand>) -> Result {
        let Form::Switch { header, selector, .. } = self.innermost("begin_switch")?.form else { return Ok(()) };
        let bits = value.map(|value| value.bits(self.number_type(self.def(selector).ty)?)).transpose()?;
        let is_live = self.blocks[self.def(header).place as usize].is_live;
        // Cases with nothing between them share a block.
        let (current, code) = (&self.blocks[self.cursor.block], self.buffers[Home::CODE].words.len());
        let is_empty = self.cursor.is_open && self.runs[current.first_run as usize].start as usize + 2 == code;
        let current = current.label;
        let is_case = matches!(&self.innermost("begin_switch")?.form, Form::Switch { default, cases, .. }
            if *default == Some(current) || cases.last().is_some_and(|case| case.1 == current));
        let label = if is_empty && is_case { current } else { self.make_label(is_live)? };
        if let Form::Switch { default, cases, .. } = &mut self.innermost("begin_switch")?.form {
            match bits {
                Some(bits) => cases.push((bits, label)),
                None => ensure!(default.replace(label).is_none(), "the `switch` has its default case already"),
            }
        }
        if label != current {
            self.fall_to(label)?;
            self.enter_block(label)?;
        }
        Ok(())
    }

    fn begin(&mut self, merge: Label, form: Form) -> Result {
        let site = self.site;
        self.function_info()?.constructs.push(Construct { merge, form, site });
        Ok(())
    }

    #[inline(always)]
    fn innermost(&mut self, opener: &str) -> Result<&mut Construct> {
        match self.function_info()?.constructs.last_mut() {
            Some(construct) if construct.opener() == opener => Ok(construct),
            Some(other) => Err(other.unclosed()),
            None => Err(misuse!("there is no `{opener}` before it")),
        }
    }

    #[inline]
    fn end(&mut self, opener: &str) -> Result<Construct> {
        self.innermost(opener)?;
        self.function_info()?.constructs.pop().ok_or_else(|| misuse!("nothing has begun"))
    }

    fn own_label(&mut self, label: Label) -> Result {
        self.function_info()?.has_own_labels = true;
        let owner = self.blocks[self.place_of(label, Kind::Label)?].function;
        ensure!(owner == self.cursor.function, "{label} belongs to another function, {owner}");
        Ok(())
    }

    #[inline(always)]
    fn fall_to(&mut self, target: Label) -> Result {
        if self.cursor.is_open { self.terminate(Op::Branch, &[], &[target]) } else { Ok(()) }
    }

    #[inline(always)]
    fn fork(&mut self, condition: Value, then: Label, otherwise: Label) -> Result {
        let (ty, info) = self.typed(condition)?;
        ensure!(info.op == Op::TypeBool, "the condition must be bool, but {condition} is {}", self.describe(ty));
        self.terminate(Op::BranchConditional, &[condition], &[then, otherwise])
    }

    /// Ends the current block. `targets` are at most two labels of the current function.
    #[inline(always)]
    pub(super) fn terminate(&mut self, op: Op, values: &[Value], targets: &[Label]) -> Result {
        self.expect_open_block()?;
        let mut ids = values.iter().map(|value| value.0).chain(targets.iter().map(|target| target.0));
        if !values.iter().all(|&value| self.clear(value)) {
            return self.emit_known(op, None, &ids.map(Operand::Id).collect::<Vec<_>>()).map(drop);
        }
        let buffer = &mut self.buffers[Home::CODE];
        let words = std::array::from_fn(|_| ids.next().unwrap_or_default().0);
        buffer.push_short(self.site, op, words, values.len() + targets.len());
        self.note_terminator(targets);
        Ok(())
    }
}
