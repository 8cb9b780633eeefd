//! Checks the operands of one instruction against the grammar, and turns them into words.

use super::buffer::{Home, Site};
use super::error::Result;
use super::handles::{ANYWHERE, Kind};
use super::{Builder, Operand, Type, Value};
use crate::binary::{NumberType, Section, push_string};
use crate::grammar::tables::{Declares, OperandRow};
use crate::grammar::{Expected, Import, OperandClass, OperandKind, Quantifier, mask_parts};
use crate::limits::MAX_INSTRUCTION_WORDS;
use crate::spirv::{Id, Op};

/// How far an instruction is taken on the caller's word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    None,
    /// It may hold numbers that the grammar does not know.
    Intrinsic,
    /// It may, and the caller has also stated all that it requires.
    WithRequirements,
}

/// An instruction to emit.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub op: Op,
    pub ty: Option<Type>,
    pub has_result: bool,
    /// Those after the result.
    pub operands: &'a [Operand<'a>],
    pub home: Home,
    pub trust: Trust,
}

/// An instruction that is checked, but not yet in its buffer.
pub struct Encoded {
    /// The opcode without a word count, and then the operands, with zero for the result.
    pub words: Vec<u32>,
    /// The words that hold a forward value, or an id that leads to a global variable.
    pub special: Vec<usize>,
    /// The narrow numbers in its operands.
    pub narrow: super::type_table::Narrow,
}

/// Values that were used before they were computed.
#[derive(Default)]
pub struct Forwards {
    /// The call that made each, its function, and the value that it stands for.
    pub values: Vec<(Site, Id, Option<Value>)>,
    /// The words to patch.
    pub uses: Vec<(Home, usize)>,
}

impl<'g> Builder<'g> {
    pub(super) fn encode(&mut self, request: Request) -> Result<Encoded> {
        let Request { op, ty, has_result, operands, trust, .. } = request;
        let grammar = self.options.grammar;
        let mut words = std::mem::take(&mut self.scratch);
        words.clear();
        words.push(op.0.into());
        let mut encoded = Encoded { words, special: Vec::new(), narrow: 0 };
        if let Some(ty) = ty {
            self.info(ty)?;
            encoded.words.push(ty.0.0);
        }
        encoded.words.extend(has_result.then_some(0));

        let info = grammar.instruction(op);
        let mut expected = info.map(|info| Expected::new(grammar, info.row.operands));
        if let Some((info, expected)) = info.zip(expected.as_mut()) {
            let name = info.name();
            ensure!(info.has_result_type() || ty.is_none(), "{name} has no result type");
            ensure!(!info.has_result_type() || ty.is_some(), "{name} needs a result type");
            ensure!(info.has_result() == has_result, "{name} has {} result", if has_result { "no" } else { "a" });
            (1..encoded.words.len()).for_each(|_| _ = expected.next());
            self.pass_instruction(info, trust)?;
        } else {
            ensure!(trust != Trust::None, "{op} is not in the grammar; declare it as an `Intrinsic`");
            self.exceeds_grammar = true;
        }
        for &operand in operands {
            let Some(known) = &mut expected else {
                self.encode_unchecked(request, operand, &mut encoded)?;
                continue;
            };
            let row = known
                .next()
                .ok_or_else(|| misuse!("{} takes no further operand, but gets {operand}", self.op_name(op)))?;
            if !self.encode_operand(request, row, operand, known, &mut encoded)? {
                expected = None;
            }
        }
        if let Some(row) = expected.as_mut().and_then(Expected::next).filter(|row| row.quantifier == Quantifier::One) {
            return Err(misuse!("{} lacks its {} operand", self.op_name(op), grammar.text(row.name)));
        }
        let count = encoded.words.len();
        ensure!(count <= MAX_INSTRUCTION_WORDS, "{op} would have {count} words; the limit is {MAX_INSTRUCTION_WORDS}");
        Ok(encoded)
    }

    /// Tells whether the grammar describes what follows.
    #[inline]
    fn encode_operand(
        &mut self,
        request: Request,
        row: &OperandRow,
        operand: Operand,
        expected: &mut Expected<'g>,
        encoded: &mut Encoded,
    ) -> Result<bool> {
        let (grammar, op, trust) = (self.options.grammar, request.op, request.trust);
        let mismatch = |b: &Self, wanted: &str| {
            misuse!("the {} operand of {} must be {wanted}, but is {operand}", grammar.text(row.name), b.op_name(op))
        };
        let number_type = match (row.class, operand) {
            (OperandClass::Id, _) => {
                let id = self.id_operand(row.kind, operand, trust)?.ok_or_else(|| mismatch(self, "an id"))?;
                return self.encode_id(request, id, encoded).map(|()| true);
            }
            (OperandClass::String, Operand::String(_)) => {
                return self.encode_unchecked(request, operand, encoded).map(|()| true);
            }
            (OperandClass::String, _) => return Err(mismatch(self, "a string")),
            (OperandClass::Enumerant | OperandClass::Mask, Operand::Enumerant(kind, _)) if kind == row.kind => None,
            (OperandClass::Enumerant | OperandClass::Mask, Operand::U32(_) | Operand::I32(_)) => None,
            (OperandClass::Enumerant | OperandClass::Mask, _) => {
                return Err(mismatch(self, &format!("a {}", grammar.kind_name(row.kind))));
            }
            (_, Operand::Id(_) | Operand::String(_)) => return Err(mismatch(self, "a literal number")),
            (OperandClass::Float, _) => Some(NumberType::F32),
            (OperandClass::Constant, _) => Some(self.number_type(request.ty.unwrap_or_default())?),
            (OperandClass::CaseValue, _) => {
                Some(self.number_type(self.def(Id(encoded.words.get(1).copied().unwrap_or(0))).ty)?)
            }
            _ => None,
        };
        let number_type = number_type.unwrap_or(NumberType::U32);
        let bits = operand.bits(number_type)?;
        push_number(&mut encoded.words, bits, number_type);
        let word = bits as u32;
        match row.class {
            OperandClass::Enumerant => match self.pass_enumerant(row.kind, word, trust)? {
                Some(enumerant) => expected.enter_enumerant(enumerant),
                None => return Ok(false),
            },
            OperandClass::Mask => {
                expected.enter_mask(row.kind, word);
                return self.pass_mask(row.kind, word, trust);
            }
            OperandClass::ExtInst => {
                let import = self.import_of(Id(encoded.words.get(3).copied().unwrap_or(0)))?;
                let info = if let Import::Known(set) = import { grammar.ext_instruction(set, word) } else { None };
                expected.enter_ext_inst(info);
                match info {
                    Some(info) => self.pass_instruction(info, trust)?,
                    None if grammar.is_non_semantic(import) => {}
                    None => {
                        ensure!(
                            trust != Trust::None,
                            "the grammar has no instruction {word} in that set; declare it as an `Intrinsic`"
                        );
                        self.exceeds_grammar = true;
                        return Ok(false);
                    }
                }
            }
            OperandClass::Opcode => {
                let info = expected.enter_spec_op(word);
                let info = info.ok_or_else(|| misuse!("{} cannot stand in an OpSpecConstantOp", Op(word as u16)))?;
                self.pass_instruction(info, trust)?;
            }
            _ => {}
        }
        Ok(true)
    }

    /// The id that `operand` stands for. Scopes and memory semantics have requirements, though they are ids.
    #[inline]
    fn id_operand(&mut self, kind: OperandKind, operand: Operand, trust: Trust) -> Result<Option<Id>> {
        let held = match kind {
            OperandKind::IdScope => Some(OperandKind::Scope),
            OperandKind::IdMemorySemantics => Some(OperandKind::MemorySemantics),
            _ => None,
        };
        let id = match operand {
            Operand::Id(id) => id,
            Operand::Enumerant(given, value) if held.is_none_or(|held| held == given) => self.make_u32(value)?.0,
            _ => return Ok(None),
        };
        match held.and_then(|held| Some((held, self.integer_value(Value(id))? as u32))) {
            Some((OperandKind::Scope, scope)) => _ = self.pass_enumerant(OperandKind::Scope, scope, trust)?,
            Some((held, semantics)) => _ = self.pass_mask(held, semantics, trust)?,
            None => {}
        }
        Ok(Some(id))
    }

    pub(super) fn pass_mask(&mut self, kind: OperandKind, bits: u32, trust: Trust) -> Result<bool> {
        let mut is_known = true;
        for bit in mask_parts(bits).filter(|&bit| bit != 0) {
            is_known &= self.pass_enumerant(kind, bit, trust)?.is_some();
        }
        Ok(is_known)
    }

    fn encode_unchecked(&mut self, request: Request, operand: Operand, encoded: &mut Encoded) -> Result {
        match (operand, operand.number_type()) {
            (Operand::Id(id), _) => self.encode_id(request, id, encoded)?,
            (Operand::String(text), _) => {
                ensure!(!text.contains('\0'), "a string cannot hold a nul character, as {text:?} does");
                push_string(&mut encoded.words, text.as_bytes());
            }
            (_, ty) => {
                let ty = ty.unwrap_or(NumberType::U32);
                push_number(&mut encoded.words, operand.bits(ty)?, ty);
            }
        }
        Ok(())
    }

    #[inline]
    fn encode_id(&mut self, request: Request, id: Id, encoded: &mut Encoded) -> Result {
        let def = self.def(id);
        let only_mentions = matches!(request.home, Home::Section(section) if section < Section::Declarations);
        if def.cleared_for != ANYWHERE {
            let owner = match def.kind {
                Kind::Missing => return Err(misuse!("{id} is not an id of this builder")),
                Kind::Type => {
                    let is_use = !only_mentions && self.options.grammar.row(request.op).declares != Declares::Type;
                    self.types[def.place as usize].is_used |= is_use;
                    None
                }
                Kind::Local => Some(Id(def.place)),
                Kind::Label => Some(self.blocks[def.place as usize].function.0),
                Kind::Forward => Some(self.forwards.values[def.place as usize].1),
                _ => None,
            };
            if let Some(owner) = owner.filter(|_| !only_mentions) {
                let in_function = matches!(request.home, Home::CODE | Home::Frames);
                ensure!(in_function, "{id} is local to a function, so a global {} cannot use it", request.op);
                ensure!(owner == self.cursor.function.0, "{id} belongs to another function, {owner}");
            }
            if def.kind == Kind::Forward || def.is_tracked && !only_mentions {
                encoded.special.push(encoded.words.len());
            }
            encoded.narrow |= if only_mentions { 0 } else { self.info_or_none(def.ty).narrow };
        }
        encoded.words.push(id.0);
        Ok(())
    }

    pub(super) fn op_name(&self, op: Op) -> String {
        self.options.grammar.instruction(op).map_or_else(|| op.to_string(), |info| info.name().to_owned())
    }
}

#[inline]
fn push_number(words: &mut Vec<u32>, bits: u64, ty: NumberType) {
    words.push(bits as u32);
    words.extend((ty.width > 32).then_some((bits >> 32) as u32));
}
