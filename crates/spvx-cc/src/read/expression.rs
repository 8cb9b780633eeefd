//! Reads expressions. Where all operands are constants, clang evaluates the result.

use super::implicit::convert;
use super::{Reader, printed};
use crate::clang::{Cursor, Evaluated, node, unary};
use crate::diagnostic::Result;
use crate::tree::{
    Expression, GLOBAL_FENCE, Initializer, Kind, Location, Operator, Statement, StatementKind, VariableId,
};
use crate::types::{Class, Number, Space, Type};
use spvx::build::Comparison;

/// The variable that an object is a part of.
pub fn variable_of(object: &Expression) -> Option<VariableId> {
    match &object.kind {
        Kind::Variable(id) | Kind::Literal(id, _) => Some(*id),
        Kind::Member(base, _) | Kind::Element(base, _) | Kind::Swizzle(base, _) => variable_of(base),
        _ => None,
    }
}

fn operator(spelling: &str) -> Option<Operator> {
    Some(match spelling {
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        "%" => Operator::Remainder,
        "&" => Operator::And,
        "|" => Operator::Or,
        "^" => Operator::Xor,
        "<<" => Operator::ShiftLeft,
        ">>" => Operator::ShiftRight,
        _ => return None,
    })
}

fn has_constant_operands(kind: &Kind) -> bool {
    let is_constant = |operand: &Expression| matches!(operand.kind, Kind::Constant(_));
    match kind {
        Kind::Negate(a) | Kind::Complement(a) | Kind::Not(a) => is_constant(a),
        Kind::Binary(_, a, b) | Kind::Compare(_, a, b) | Kind::And(a, b) | Kind::Or(a, b) => {
            is_constant(a) && is_constant(b)
        }
        Kind::Conditional(a, b, c) => is_constant(a) && is_constant(b) && is_constant(c),
        Kind::Builtin(name, arguments) => name.starts_with("__builtin_") && arguments.iter().all(is_constant),
        _ => false,
    }
}

impl<'u> Reader<'_, 'u> {
    pub(super) fn expression(&mut self, cursor: Cursor<'u>) -> Result<Expression> {
        let at = self.locate(cursor);
        let mut expression = self.nested(at, |reader| reader.unfolded(cursor, at))?;
        if matches!(expression.kind, Kind::Dereference(..) | Kind::Member(..) | Kind::Element(..)) {
            expression.is_volatile |= cursor.ty().canonical().is_volatile();
        }
        let folded = has_constant_operands(&expression.kind).then(|| self.evaluate(cursor, &expression.ty, at));
        Ok(folded.flatten().unwrap_or(expression))
    }

    pub(super) fn evaluate(&mut self, cursor: Cursor<'u>, ty: &Type, at: Location) -> Option<Expression> {
        let number = ty.number().filter(|number| number.lanes == 1)?;
        let bits = match cursor.evaluate()? {
            Evaluated::Integer(value) => number.integer_bits(value.into()),
            Evaluated::Float(value) => number.float_bits(value),
        };
        Some(Expression::constant(at, number, bits))
    }

    fn constant(&mut self, cursor: Cursor<'u>, at: Location) -> Result<Expression> {
        let ty = self.ty(cursor.ty(), at)?;
        let Some(value) = self.evaluate(cursor, &ty, at) else { refuse!(at, "clang cannot evaluate this constant") };
        Ok(value)
    }

    fn unfolded(&mut self, cursor: Cursor<'u>, at: Location) -> Result<Expression> {
        let children = match cursor.kind() {
            node::UNEXPOSED => return self.unexposed(cursor, at),
            node::INTEGER | node::FLOAT | node::CHARACTER | node::BOOLEAN => return self.constant(cursor, at),
            node::NAME => return self.name(cursor, at),
            node::CALL => return self.call(cursor, at),
            _ => cursor.children(),
        };
        match (cursor.kind(), &children[..]) {
            (node::PARENTHESES, &[inner]) => self.expression(inner),
            (node::SIZE_OF, operand) => {
                // Without parentheses, the operand's accessors are in the printed list.
                if let [operand] = *operand
                    && matches!(operand.kind(), node::UNEXPOSED | node::MEMBER | node::SUBSCRIPT | node::UNARY)
                {
                    self.expression(operand)?;
                }
                self.constant(cursor, at)
            }
            (node::STRING, _) => {
                let ty = self.ty(cursor.ty(), at)?;
                let id = self.add_variable("string".into(), at, ty.clone(), Space::Constant);
                self.program[id].constant = Some(self.initializer(&ty, cursor)?);
                Ok(Expression::new(at, ty, Kind::Variable(id)))
            }
            (node::MEMBER, &[base]) => self.member(cursor, base, at),
            (node::SUBSCRIPT, &[left, right]) => self.subscript(cursor, left, right, at),
            (node::UNARY, &[operand]) => self.unary(cursor, operand, at),
            (node::BINARY | node::COMPOUND_ASSIGNMENT, &[left, right]) => self.binary(cursor, left, right, at),
            (node::CONDITIONAL, &[test, then, otherwise]) => {
                let (ty, test) = (self.value_type(cursor.ty(), at)?, self.expression(test)?);
                let (then, otherwise) =
                    (convert(self.expression(then)?, &ty), convert(self.expression(otherwise)?, &ty));
                Ok(Expression::new(at, ty, Kind::Conditional(test.into(), then.into(), otherwise.into())))
            }
            (node::CAST, &[.., operand]) => self.explicit_cast(cursor, operand, at),
            (node::COMPOUND_LITERAL, &[.., list]) => {
                let ty = self.ty(cursor.ty(), at)?;
                let mut value = self.initializer(&ty, list)?;
                if let Some((_, vector)) =
                    value.parts.pop_if(|(_, part)| part.ty == ty && matches!(part.kind, Kind::Vector(_)))
                {
                    return Ok(vector);
                }
                Ok(self.literal(ty, value, at))
            }
            (node::STATEMENT_EXPRESSION, &[block]) => {
                let (ty, mut statements) = (self.value_type(cursor.ty(), at)?, self.block(block)?);
                let last = match statements.pop_if(|_| ty != Type::Void) {
                    Some(Statement { kind: StatementKind::Evaluate(last), .. }) => last,
                    _ => Expression::new(at, Type::Void, Kind::Constant(0)),
                };
                Ok(Expression::new(at, ty, Kind::After(statements, last.into())))
            }
            _ => refuse!(at, "this kind of expression ({}) is not supported", cursor.kind_name()),
        }
    }

    fn literal(&mut self, ty: Type, value: Initializer, at: Location) -> Expression {
        let id = self.add_variable(String::new(), at, ty.clone(), Space::Private);
        self.program[id].is_assigned = true;
        Expression::new(at, ty, Kind::Literal(id, value))
    }

    fn explicit_cast(&mut self, cursor: Cursor<'u>, operand: Cursor<'u>, at: Location) -> Result<Expression> {
        let (ty, value) = (self.value_type(cursor.ty(), at)?, self.expression(operand)?);
        // clang gives `(int4)flag` lanes of -1 and `(int4)(flag)` lanes of 1, and shows both alike.
        if let (Kind::Convert(flag), Some(Number { lanes: 2.., .. })) = (&value.kind, ty.number())
            && flag.ty == Type::Number(Number::BOOL)
            && operand.kind() == node::UNEXPOSED
        {
            refuse!(at, "a `bool` as a vector can mean 1 or -1; write `flag ? 1 : 0` or `flag ? -1 : 0`");
        }
        Ok(self.cast(cursor, value, &ty))
    }

    fn name(&mut self, cursor: Cursor<'u>, at: Location) -> Result<Expression> {
        match cursor.referenced() {
            Some(declaration) if declaration.kind() == node::ENUM_CONSTANT => self.constant(cursor, at),
            Some(declaration) if matches!(declaration.kind(), node::VARIABLE | node::PARAMETER) => {
                let id = self.variable(declaration)?;
                Ok(Expression::new(at, self.program[id].ty.clone(), Kind::Variable(id)))
            }
            _ => refuse!(at, "`{}` has no value in a shader", cursor.name()),
        }
    }

    fn dereference(&mut self, pointer: Expression, alignment: u32, at: Location) -> Result<Expression> {
        let Some(pointee) = pointer.ty.pointee().cloned() else { refuse!(at, "this is not a pointer to an object") };
        Ok(Expression::new(at, pointee, Kind::Dereference(pointer.into(), alignment)))
    }

    fn member(&mut self, cursor: Cursor<'u>, base: Cursor<'u>, at: Location) -> Result<Expression> {
        let mut record = self.expression(base)?;
        if let Some(pointee) = record.ty.pointee() {
            let alignment = self.program.alignment(pointee);
            record = self.dereference(record, alignment, at)?;
        }
        let (Some(field), Type::Record(id)) = (cursor.referenced(), &record.ty) else {
            refuse!(at, "an opaque type has no members")
        };
        let name = field.name();
        let is_named = !name.is_empty() && !name.contains('(');
        if is_named && self.printed.accessors.pop_front().as_ref() != Some(&name) {
            refuse!(at, "{}", printed::OUT_OF_STEP);
        }
        // libclang skips the nameless structures and unions on the way to a member.
        let (mut offset, mut owner) = (field.field_offset(), field.parent());
        while self.records.get(&owner.identity()) != Some(id) {
            let mut fields = owner.parent().ty().fields().into_iter();
            let holder = fields.find(|it| it.ty().canonical().declaration().identity() == owner.identity());
            let Some(holder) = holder else { refuse!(at, "clang does not tell where `{name}` is") };
            (offset, owner) = (offset + holder.field_offset(), holder.parent());
        }
        Ok(Expression::new(at, self.ty(field.ty(), at)?, Kind::Member(record.into(), offset as u32)))
    }

    fn subscript(
        &mut self,
        cursor: Cursor<'u>,
        left: Cursor<'u>,
        right: Cursor<'u>,
        at: Location,
    ) -> Result<Expression> {
        // Indexing an array in place does not let its address out. With one element, it may be a flexible member.
        let array = Some(left).filter(|left| left.kind() == node::UNEXPOSED).and_then(|left| left.children().pop());
        let array = array.filter(|array| array.ty().canonical().kind() == crate::clang::form::ARRAY);
        let base = self.expression(array.filter(|array| array.ty().canonical().length() > 1).unwrap_or(left))?;
        let index = self.expression(right)?;
        let element = match &base.ty {
            Type::Array(element, _) => (**element).clone(),
            Type::Number(vector) if vector.lanes > 1 => Type::Number(vector.lane()),
            _ => {
                let (pointer, index) = if base.ty.pointee().is_some() { (base, index) } else { (index, base) };
                let sum =
                    Expression::new(at, pointer.ty.clone(), Kind::Binary(Operator::Add, pointer.into(), index.into()));
                return self.dereference(sum, cursor.ty().alignment(), at);
            }
        };
        Ok(Expression::new(at, element, Kind::Element(base.into(), index.into())))
    }

    fn assigned(&mut self, target: Expression) -> Box<Expression> {
        if let Some(id) = variable_of(&target) {
            self.program[id].is_assigned = true;
        }
        target.into()
    }

    fn unary(&mut self, cursor: Cursor<'u>, operand: Cursor<'u>, at: Location) -> Result<Expression> {
        let operand = self.expression(operand)?;
        let kind = match cursor.unary_operator() {
            unary::ADDRESS => return Ok(self.explicit_address(cursor, operand)),
            unary::DEREFERENCE => return self.dereference(operand, cursor.ty().alignment(), at),
            unary::PLUS | unary::EXTENSION => return Ok(operand),
            unary::MINUS => Kind::Negate(operand.into()),
            unary::COMPLEMENT => Kind::Complement(operand.into()),
            unary::NOT => Kind::Not(operand.into()),
            step @ (unary::POST_INCREMENT | unary::POST_DECREMENT | unary::INCREMENT | unary::DECREMENT) => {
                let is_up = matches!(step, unary::POST_INCREMENT | unary::INCREMENT);
                let number = operand.ty.number().filter(|it| it.class != Class::Bool).unwrap_or(Number::INT);
                Kind::Update {
                    operator: if is_up { Operator::Add } else { Operator::Subtract },
                    value: Expression::constant(at, number, number.integer_bits(1)).into(),
                    target: self.assigned(operand),
                    gives_old_value: step <= unary::POST_DECREMENT,
                }
            }
            _ => refuse!(at, "this operator is not supported"),
        };
        Ok(Expression::new(at, self.value_type(cursor.ty(), at)?, kind))
    }

    fn binary(&mut self, cursor: Cursor<'u>, left: Cursor<'u>, right: Cursor<'u>, at: Location) -> Result<Expression> {
        let (left, right, spelling) = (self.expression(left)?, self.expression(right)?, cursor.binary_operator());
        let kind = match spelling.as_str() {
            "," => Kind::After(vec![Statement { at, kind: StatementKind::Evaluate(left) }], right.into()),
            "=" => {
                let value = convert(right, &left.ty);
                Kind::Assign(self.assigned(left), value.into())
            }
            "&&" => Kind::And(left.into(), right.into()),
            "||" => Kind::Or(left.into(), right.into()),
            "==" => Kind::Compare(Comparison::Equal, left.into(), right.into()),
            "!=" => Kind::Compare(Comparison::NotEqual, left.into(), right.into()),
            "<" => Kind::Compare(Comparison::Less, left.into(), right.into()),
            "<=" => Kind::Compare(Comparison::LessOrEqual, left.into(), right.into()),
            ">" => Kind::Compare(Comparison::Greater, left.into(), right.into()),
            ">=" => Kind::Compare(Comparison::GreaterOrEqual, left.into(), right.into()),
            _ => match (operator(&spelling), operator(spelling.trim_end_matches('='))) {
                (Some(operator), _) => Kind::Binary(operator, left.into(), right.into()),
                (_, Some(operator)) => {
                    Kind::Update { operator, target: self.assigned(left), value: right.into(), gives_old_value: false }
                }
                _ => refuse!(at, "the operator `{spelling}` is not supported"),
            },
        };
        Ok(Expression::new(at, self.value_type(cursor.ty(), at)?, kind))
    }

    fn call(&mut self, cursor: Cursor<'u>, at: Location) -> Result<Expression> {
        let mut callee = cursor;
        while callee.kind() != node::NAME
            && let Some(&first) = callee.children().first()
        {
            callee = first;
        }
        let Some(callee) = callee.referenced().filter(|callee| callee.kind() == node::FUNCTION) else {
            refuse!(at, "only a function can be called, by its name")
        };
        let ty = self.value_type(cursor.ty(), at)?;
        let mut arguments = cursor.arguments().into_iter().map(|it| self.expression(it)).collect::<Result<Vec<_>>>()?;
        let is_instruction = self.attributes(callee)?.instruction.is_some();
        let Some(function) = callee.definition().or(is_instruction.then_some(callee)) else {
            let bytes = arguments.first().and_then(|first| first.ty.number()).map_or(0, |number| number.bytes);
            if callee.name() == "barrier" || callee.name().ends_with("mem_fence") {
                let flags = arguments.first().and_then(Expression::integer);
                self.program.has_global_fence |= flags.is_none_or(|flags| flags & GLOBAL_FENCE != 0);
            }
            self.program.has_global_fence |= callee.name() == "wait_group_events";
            self.program.builtins.insert((callee.name(), bytes));
            return Ok(Expression::new(at, ty, Kind::Builtin(callee.name(), arguments)));
        };
        let id = self.function(function)?;
        let parameters = &self.program[id].parameters;
        if parameters.len() != arguments.len() {
            refuse!(at, "`{}` takes {} arguments", callee.name(), parameters.len());
        }
        arguments = arguments.into_iter().zip(parameters).map(|(it, &to)| convert(it, &self.program[to].ty)).collect();
        Ok(Expression::new(at, ty, Kind::Call(id, arguments)))
    }
}
