//! Reads statements. Blocks are flattened, as each variable is known by its declaration.

use super::{Reader, printed};
use crate::clang::{Cursor, node};
use crate::diagnostic::Result;
use crate::tree::{Expression, Initializer, Kind, Location, Loop, Statement, StatementKind, VariableId};
use crate::types::Space;
use spvx::limits::kernels::MAX_CASE_RANGE;

impl<'u> Reader<'_, 'u> {
    pub(super) fn block(&mut self, cursor: Cursor<'u>) -> Result<Vec<Statement>> {
        let mut all = Vec::new();
        self.statement(cursor, &mut all).map(|()| all)
    }

    pub(super) fn statement(&mut self, cursor: Cursor<'u>, all: &mut Vec<Statement>) -> Result {
        let at = self.locate(cursor);
        if let Some(kind) = self.nested(at, |reader| reader.statement_kind(cursor, at, all))? {
            all.push(Statement { at, kind });
        }
        Ok(())
    }

    fn statement_kind(
        &mut self,
        cursor: Cursor<'u>,
        at: Location,
        all: &mut Vec<Statement>,
    ) -> Result<Option<StatementKind>> {
        if cursor.is_expression() {
            return Ok(Some(StatementKind::Evaluate(self.expression(cursor)?)));
        }
        let children = cursor.children();
        let repeat = |parts| StatementKind::Loop(Box::new(parts));
        Ok(Some(match (cursor.kind(), &children[..]) {
            (node::EMPTY | node::BLOCK | node::LABEL, _) => {
                return children.iter().try_for_each(|&child| self.statement(child, all)).map(|()| None);
            }
            (node::ATTRIBUTED, &[.., inner]) => return self.statement(inner, all).map(|()| None),
            (node::DECLARATIONS, _) => {
                let mut variables = children.iter().filter(|child| child.kind() == node::VARIABLE);
                return variables.try_for_each(|&variable| self.declare(variable, all)).map(|()| None);
            }
            (node::IF, &[test, then, ref otherwise @ ..]) => {
                let (test, then) = (self.expression(test)?, self.block(then)?);
                StatementKind::If(test, then, otherwise.first().map_or(Ok(Vec::new()), |&it| self.block(it))?)
            }
            (node::WHILE, &[test, body]) => {
                repeat(Loop { test_before: Some(self.expression(test)?), body: self.block(body)?, ..Loop::default() })
            }
            (node::DO, &[body, test]) => {
                repeat(Loop { body: self.block(body)?, test_after: Some(self.expression(test)?), ..Loop::default() })
            }
            (node::FOR, &[ref head @ .., body]) => repeat(self.for_loop(head, body, at, all)?),
            (node::SWITCH, &[selector, body]) => {
                let (selector, body) = (self.expression(selector)?, self.block(body)?);
                for statement in &body {
                    if let StatementKind::Declare(id, _) = statement.kind {
                        self.program[id].is_assigned = true;
                    }
                }
                StatementKind::Switch(selector, body)
            }
            (node::CASE | node::DEFAULT, &[ref bounds @ .., labelled]) => {
                let kind = if bounds.is_empty() { StatementKind::Default } else { self.case(bounds, at)? };
                all.push(Statement { at, kind });
                return self.statement(labelled, all).map(|()| None);
            }
            (node::BREAK, _) => StatementKind::Break,
            (node::CONTINUE, _) => StatementKind::Continue,
            (node::RETURN, value) => StatementKind::Return(value.first().map(|&it| self.expression(it)).transpose()?),
            (node::GOTO | node::INDIRECT_GOTO, _) => {
                refuse!(at, "`goto` cannot be expressed in a shader's structured control flow")
            }
            _ => refuse!(at, "this kind of statement ({}) is not supported", cursor.kind_name()),
        }))
    }

    fn for_loop(
        &mut self,
        head: &[Cursor<'u>],
        body: Cursor<'u>,
        at: Location,
        all: &mut Vec<Statement>,
    ) -> Result<Loop> {
        let present = self.printed.loops.pop_front();
        let Some(present) = present.filter(|it| it.iter().filter(|&&part| part).count() == head.len()) else {
            refuse!(at, "{}", printed::OUT_OF_STEP)
        };
        let mut head = head.iter().copied();
        let [start, test, step] = present.map(|is_present| if is_present { head.next() } else { None });
        if let Some(start) = start {
            self.statement(start, all)?;
        }
        let test_before = test.map(|test| self.expression(test)).transpose()?;
        let step = step.map(|step| self.expression(step)).transpose()?;
        Ok(Loop { test_before, step, body: self.block(body)?, ..Loop::default() })
    }

    fn case(&mut self, bounds: &[Cursor<'u>], at: Location) -> Result<StatementKind> {
        let bounds = bounds.iter().map(|&bound| Ok(self.expression(bound)?.integer())).collect::<Result<Vec<_>>>()?;
        let (Some(&Some(low)), Some(&Some(high))) = (bounds.first(), bounds.last()) else {
            refuse!(at, "a case must be a constant that cannot be specialized")
        };
        if high - low >= MAX_CASE_RANGE {
            refuse!(at, "a case may span at most {MAX_CASE_RANGE} values");
        }
        Ok(StatementKind::Case((low..=high).map(|value| value as u64).collect()))
    }

    fn declare(&mut self, cursor: Cursor<'u>, all: &mut Vec<Statement>) -> Result {
        let id = self.variable(cursor)?;
        match cursor.initializer().map(|value| self.define(id, cursor, value)).transpose()?.flatten() {
            Some(value) => all.push(Statement { at: self.program[id].at, kind: StatementKind::Declare(id, value) }),
            None => self.program[id].is_assigned = true,
        }
        Ok(())
    }

    /// Reads a variable's first value, and gives it back unless the module can hold it from the start.
    pub(super) fn define(
        &mut self,
        id: VariableId,
        cursor: Cursor<'u>,
        value: Cursor<'u>,
    ) -> Result<Option<Initializer>> {
        let (ty, declared) = (self.program[id].ty.clone(), cursor.ty().canonical());
        let value = self.initializer(&ty, value)?;
        let variable = &mut self.program[id];
        let is_fixed = variable.space == Space::Constant || declared.is_const() && !declared.is_volatile();
        let scalar = match value.parts[..] {
            [(_, Expression { kind: Kind::Constant(bits), .. })] if ty.number().is_some() && is_fixed => Some(bits),
            _ => None,
        };
        match (scalar, variable.attributes.spec_id) {
            (None, Some(_)) => {
                refuse!(variable.at, "a specialization constant is a constant scalar with a constant value")
            }
            (Some(bits), None) => self.known.extend([(id, bits)]),
            _ => {}
        }
        let is_table = is_fixed && ty.is_aggregate() && value.is_constant();
        if variable.space == Space::Constant || variable.attributes.spec_id.is_some() || is_table {
            variable.constant = Some(value);
            return Ok(None);
        }
        Ok(Some(value))
    }
}
