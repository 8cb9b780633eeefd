//! Lowers statements to structured control flow.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::tree::{Expression, Loop, Statement, StatementKind};
use spvx::build::Operand;

/// Refuses a case label that is not a direct part of its `switch`.
fn expect_no_case(statements: &[Statement]) -> Result {
    match statements.iter().find(|it| matches!(it.kind, StatementKind::Case(_) | StatementKind::Default)) {
        Some(case) => refuse!(case.at, "a jump into a loop or an `if` cannot be expressed in structured control flow"),
        None => Ok(()),
    }
}

/// Looks for such a label within a statement that is skipped, in whole or in part.
fn check_skipped(statement: &StatementKind) -> Result {
    let blocks = match statement {
        StatementKind::If(_, then, otherwise) => vec![then, otherwise],
        StatementKind::Loop(parts) => vec![&parts.body],
        _ => Vec::new(),
    };
    blocks.iter().try_for_each(|block| expect_no_case(block))?;
    blocks.into_iter().flatten().try_for_each(|inner| check_skipped(&inner.kind))
}

impl<'e> Lowerer<'e> {
    pub(super) fn statements(&mut self, statements: &'e [Statement]) -> Result {
        expect_no_case(statements)?;
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &'e Statement) -> Result {
        if !self.e.b().is_reachable() {
            return check_skipped(&statement.kind);
        }
        self.nested(statement.at, |this| {
            this.mark_line();
            this.emit_statement(&statement.kind)?;
            this.check_builder()
        })
    }

    fn emit_statement(&mut self, statement: &'e StatementKind) -> Result {
        let e = self.e;
        match statement {
            StatementKind::Evaluate(expression) => drop(self.value(expression)?),
            StatementKind::Declare(variable, first) => self.initialize(*variable, first)?,
            StatementKind::If(test, then, otherwise) if let Some(known) = test.integer() => {
                check_skipped(statement)?;
                self.statements(if known != 0 { then } else { otherwise })?;
            }
            StatementKind::If(test, then, otherwise) => {
                let test = self.condition(test)?.value();
                e.b().begin_if(test);
                self.statements(then)?;
                if !otherwise.is_empty() {
                    e.b().begin_else();
                    self.statements(otherwise)?;
                }
                e.b().end_if();
            }
            StatementKind::Loop(parts) => self.repeat(parts)?,
            StatementKind::Switch(selector, body) => self.switch(selector, body)?,
            StatementKind::Break => e.b().break_out(),
            StatementKind::Continue => e.b().continue_loop(),
            StatementKind::Return(value) => self.leave(value.as_ref())?,
            StatementKind::Case(_) | StatementKind::Default => {}
        }
        Ok(())
    }

    fn test(&mut self, test: Option<&'e Expression>) -> Result {
        if let Some(test) = test.filter(|test| test.integer().is_none_or(|known| known == 0)) {
            let goes_on = self.nested(test.at, |this| {
                this.mark_line();
                this.condition(test)
            })?;
            self.e.b().break_unless(goes_on.value());
        }
        Ok(())
    }

    fn repeat(&mut self, parts: &'e Loop) -> Result {
        self.e.b().begin_loop();
        self.test(parts.test_before.as_ref())?;
        self.statements(&parts.body)?;
        self.e.b().begin_continuing();
        if self.e.b().is_reachable() {
            if let Some(step) = &parts.step {
                self.mark_line();
                self.value(step)?;
            }
            self.test(parts.test_after.as_ref())?;
        }
        self.e.b().end_loop();
        Ok(())
    }

    fn switch(&mut self, selector: &'e Expression, body: &'e [Statement]) -> Result {
        let (e, selector) = (self.e, self.number(selector)?);
        e.b().begin_switch(selector.value());
        for statement in body {
            match &statement.kind {
                StatementKind::Case(values) => {
                    let mask = u64::MAX >> (64 - selector.ty.bits());
                    values.iter().for_each(|bits| e.b().case(Operand::U64(bits & mask)));
                }
                StatementKind::Default => e.b().default_case(),
                _ => self.statement(statement)?,
            }
        }
        e.b().end_switch();
        Ok(())
    }
}
