//! Lays parsed grammar files out as tables.

use super::schema::{self, Common};
use super::{GrammarError, GrammarSource};
use crate::grammar::tables::*;
use crate::grammar::{OperandClass, OperandKind, Quantifier};
use crate::spirv::Version;
use std::collections::HashMap;
use std::hash::Hash;

type Result<T> = std::result::Result<T, GrammarError>;

/// The operand kinds that a file can name: its own, then those of the core.
type Kinds<'s> = HashMap<&'s str, (OperandKind, &'s schema::Kind)>;

pub fn compile(source: &GrammarSource) -> Result<Tables> {
    let mut compiler = Compiler::default();
    let capabilities = source.core.operand_kinds.iter().filter(|kind| kind.kind == "Capability");
    for enumerant in capabilities.flat_map(|kind| &kind.enumerants) {
        for name in enumerant.common.aliases.iter().chain([&enumerant.enumerant]) {
            compiler.capability_values.insert(name, value_of(enumerant)?);
        }
    }
    compiler.gate(&Common::default())?;
    compiler.tables.instructions.to_mut().push(InstructionRow { shape: NEVER_PLAIN, ..Default::default() });

    let core_kinds = compiler.kinds(&source.core, Kinds::new())?;
    let core = compiler.instructions(&source.core, &core_kinds, CORE_SCOPE, false)?;
    for row in core.range() {
        let opcode = usize::from(narrow(compiler.tables.instructions[row].number as usize)?);
        let opcodes = compiler.tables.opcodes.to_mut();
        opcodes.resize(opcodes.len().max(opcode + 1), 0);
        opcodes[opcode] = narrow(row)?;
    }
    for (index, set) in source.sets.iter().enumerate() {
        let kinds = compiler.kinds(&set.file, core_kinds.clone())?;
        let non_semantic = set.import.to_ascii_lowercase().starts_with("nonsemantic.");
        let scope = narrow(usize::from(FIRST_SET_SCOPE) + index)?;
        let instructions = compiler.instructions(&set.file, &kinds, scope, non_semantic)?;
        let import = compiler.text(&set.import)?;
        compiler.tables.sets.to_mut().push(SetRow { import, matching: set.matching, non_semantic, instructions });
    }
    for (tool, name) in &source.generators {
        let name = compiler.text(name)?;
        let generators = compiler.tables.generators.to_mut();
        generators.resize(generators.len().max(usize::from(*tool) + 1), Span::default());
        generators[usize::from(*tool)] = name;
    }
    compiler.finish()
}

const NEVER_PLAIN: Shape = Shape { min: 1, max: 0, ids: 0 };

#[derive(Default)]
struct Compiler<'s> {
    tables: Tables,
    capability_values: HashMap<&'s str, u32>,
    texts: HashMap<String, Span>,
    operand_lists: HashMap<Vec<OperandRow>, Span>,
    capability_lists: HashMap<Vec<u32>, Span>,
    extension_lists: HashMap<Vec<Span>, Span>,
    gates: HashMap<Vec<GateRow>, Span>,
}

impl<'s> Compiler<'s> {
    fn kinds(&mut self, file: &'s schema::File, mut kinds: Kinds<'s>) -> Result<Kinds<'s>> {
        for (index, kind) in file.operand_kinds.iter().enumerate() {
            kinds.insert(&kind.kind, (OperandKind(narrow(self.tables.kinds.len() + index)?), kind));
        }
        for kind in &file.operand_kinds {
            let scope = narrow(self.tables.kinds.len())?;
            let class = class_of(kind);
            // A name for several bits, such as `FlagIsPublic`, stands after the rows that are found by value.
            let is_shorthand = |value: u32| class == OperandClass::Mask && value.count_ones() > 1;
            let mut sorted = kind.enumerants.iter().map(|e| Ok((value_of(e)?, e))).collect::<Result<Vec<_>>>()?;
            sorted.sort_by_key(|&(value, _)| (is_shorthand(value), value));
            let start = self.tables.enumerants.len();
            let (mut count, mut ranks, mut previous) = (0, 0, None);
            for (value, enumerant) in sorted {
                // A second name for a value is an alias.
                if previous.replace(value) != Some(value) {
                    self.enumerant(enumerant, value, &kinds)?;
                    if !is_shorthand(value) {
                        count += 1;
                        ranks |= 1u64.checked_shl(rank(class, value)).unwrap_or(0);
                    }
                }
                self.names(&enumerant.enumerant, &enumerant.common, scope, self.tables.enumerants.len() - 1)?;
            }
            let enumerants = checked_span(start, count)?;
            let name = self.text(&kind.kind)?;
            self.tables.kinds.to_mut().push(KindRow { name, class, enumerants, ranks });
        }
        Ok(kinds)
    }

    fn enumerant(&mut self, enumerant: &schema::Enumerant, value: u32, kinds: &Kinds) -> Result<()> {
        for parameter in &enumerant.parameters {
            let (_, kind) = find_kind(kinds, &parameter.kind)?;
            if !kind.bases.is_empty() || kind.enumerants.iter().any(|inner| !inner.parameters.is_empty()) {
                let name = &enumerant.enumerant;
                return Err(GrammarError(format!("a parameter of {name} has parts or parameters of its own")));
            }
        }
        let operands = self.operands(&enumerant.parameters, kinds)?;
        let row = EnumerantRow {
            value,
            name: self.text(&enumerant.enumerant)?,
            operands: intern(self.tables.operands.to_mut(), &mut self.operand_lists, operands)?,
            gate: self.gate(&enumerant.common)?,
        };
        self.tables.enumerants.to_mut().push(row);
        Ok(())
    }

    fn instructions(&mut self, file: &schema::File, kinds: &Kinds, scope: u16, non_semantic: bool) -> Result<Span> {
        let mut sorted: Vec<_> = file.instructions.iter().collect();
        sorted.sort_by_key(|instruction| instruction.opcode);
        let start = self.tables.instructions.len();
        let mut previous = None;
        for instruction in sorted {
            if previous.replace(instruction.opcode) != Some(instruction.opcode) {
                let mut operands = self.operands(&instruction.operands, kinds)?;
                // A later revision of a non-semantic set may add operands to any instruction.
                let repeats = |row: &OperandRow| matches!(row.quantifier, Quantifier::Many | Quantifier::Pairs);
                if non_semantic && !operands.iter().any(repeats) {
                    let extra = schema::Operand { kind: "IdRef".into(), name: String::new(), quantifier: "*".into() };
                    operands.extend(self.operands(&[extra], kinds)?);
                }
                self.instruction(instruction, operands, scope)?;
            }
            self.names(&instruction.opname, &instruction.common, scope, self.tables.instructions.len() - 1)?;
        }
        checked_span(start, self.tables.instructions.len() - start)
    }

    fn instruction(&mut self, instruction: &schema::Instruction, operands: Vec<OperandRow>, scope: u16) -> Result<()> {
        let name = &instruction.opname;
        let classes: Vec<_> = operands.iter().map(|operand| operand.class).collect();
        let result = match classes[..] {
            [OperandClass::ResultType, OperandClass::Result, ..] => 2,
            [OperandClass::Result, ..] => 1,
            _ => 0,
        };
        let misplaced = |class: &OperandClass| matches!(class, OperandClass::ResultType | OperandClass::Result);
        if classes[usize::from(result)..].iter().any(misplaced) || (result != 0 && scope != CORE_SCOPE) {
            return Err(GrammarError(format!("{name} has a result or result type out of place")));
        }
        let declares = match result {
            1 if name.starts_with("OpType") => Declares::Type,
            2 if instruction.class == "Constant-Creation" => Declares::Constant,
            2 if name.starts_with("OpConstant") || name.starts_with("OpSpecConstant") => Declares::Constant,
            _ => Declares::Other,
        };
        let row = InstructionRow {
            number: instruction.opcode,
            name: self.text(name)?,
            shape: shape_of(&operands, if scope == CORE_SCOPE { 1 } else { 5 }),
            operands: intern(self.tables.operands.to_mut(), &mut self.operand_lists, operands)?,
            gate: self.gate(&instruction.common)?,
            result,
            declares,
        };
        self.tables.instructions.to_mut().push(row);
        Ok(())
    }

    fn operands(&mut self, operands: &[schema::Operand], kinds: &Kinds) -> Result<Vec<OperandRow>> {
        let mut rows = Vec::new();
        for (index, operand) in operands.iter().enumerate() {
            let (id, kind) = find_kind(kinds, &operand.kind)?;
            let name = self.text(&display_name(operand))?;
            let is_last = index + 1 == operands.len();
            let quantifier = match (operand.quantifier.as_str(), &kind.bases[..]) {
                ("", []) => Quantifier::One,
                ("?", []) => Quantifier::Optional,
                ("*", []) if is_last => Quantifier::Many,
                ("*", [first, second]) if is_last => {
                    for (base, quantifier) in [(first, Quantifier::Pairs), (second, Quantifier::One)] {
                        let (id, base) = find_kind(kinds, base)?;
                        let is_case = quantifier == Quantifier::Pairs && base.kind == "LiteralInteger";
                        let class = if is_case { OperandClass::CaseValue } else { class_of(base) };
                        rows.push(OperandRow { name, kind: id, class, quantifier });
                    }
                    continue;
                }
                (other, _) => return Err(GrammarError(format!("cannot read {}{other} in that place", kind.kind))),
            };
            rows.push(OperandRow { name, kind: id, class: class_of(kind), quantifier });
        }
        Ok(rows)
    }

    fn gate(&mut self, common: &Common) -> Result<u16> {
        let capability = |name: &String| {
            let value = self.capability_values.get(name.as_str());
            value.copied().ok_or_else(|| GrammarError(format!("unknown capability {name}")))
        };
        let capabilities = common.capabilities.iter().map(capability).collect::<Result<_>>()?;
        let extensions = common.extensions.iter().map(|name| self.text(name)).collect::<Result<_>>()?;
        let row = GateRow {
            first: version_word(common.version.as_deref().unwrap_or("1.0"))?,
            last: version_word(common.last_version.as_deref().unwrap_or("None"))?,
            capabilities: intern(self.tables.capabilities.to_mut(), &mut self.capability_lists, capabilities)?,
            extensions: intern(self.tables.extensions.to_mut(), &mut self.extension_lists, extensions)?,
        };
        narrow(intern(self.tables.gates.to_mut(), &mut self.gates, vec![row])?.range().start)
    }

    fn names(&mut self, name: &String, common: &Common, scope: u16, row: usize) -> Result<()> {
        for name in [name].into_iter().chain(&common.aliases) {
            if name.is_empty() || !name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_') {
                return Err(GrammarError(format!("{name:?} is not a name of letters, digits and underscores")));
            }
            let row = NameRow { name: self.text(name)?, scope, row: narrow(row)? };
            self.tables.names.to_mut().push(row);
        }
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<Span> {
        if let Some(&span) = self.texts.get(text) {
            return Ok(span);
        }
        let span = checked_span(self.tables.text.len(), text.len())?;
        self.tables.text.to_mut().push_str(text);
        self.texts.insert(text.to_owned(), span);
        Ok(span)
    }

    fn finish(mut self) -> Result<Tables> {
        let mut slots = vec![0; (self.tables.names.len() * 2).next_power_of_two()];
        for (index, row) in self.tables.names.iter().enumerate() {
            let mut slot = hash_name(row.scope, self.tables.text[row.name.range()].as_bytes()) % slots.len();
            while slots[slot] != 0 {
                slot = (slot + 1) % slots.len();
            }
            slots[slot] = narrow(index + 1)?;
        }
        self.tables.name_slots = slots.into();
        self.tables.text.to_mut().push_str(&"~".repeat(TEXT_PADDING));
        Ok(self.tables)
    }
}

fn shape_of(operands: &[OperandRow], first_word: u16) -> Shape {
    let mut shape = Shape { min: first_word, max: first_word, ids: 0 };
    for (index, operand) in operands.iter().enumerate() {
        let refers = matches!(operand.class, OperandClass::ResultType | OperandClass::Id);
        let plain = refers || matches!(operand.class, OperandClass::Result | OperandClass::Integer);
        if !plain || shape.max >= 31 || operand.quantifier == Quantifier::Pairs {
            return if operand.quantifier == Quantifier::One { NEVER_PLAIN } else { shape };
        }
        let bits = if operand.quantifier == Quantifier::Many { u32::MAX } else { 1 };
        shape.ids |= if refers { bits << shape.max } else { 0 };
        shape.max = if operand.quantifier == Quantifier::Many { u16::MAX } else { shape.max + 1 };
        if operand.quantifier == Quantifier::One {
            // A required operand after an optional one leaves a gap in the valid lengths.
            if usize::from(shape.min - first_word) != index {
                return NEVER_PLAIN;
            }
            shape.min += 1;
        }
    }
    shape
}

fn class_of(kind: &schema::Kind) -> OperandClass {
    match (kind.category.as_str(), kind.kind.as_str()) {
        (_, "IdResultType") => OperandClass::ResultType,
        (_, "IdResult") => OperandClass::Result,
        (_, "LiteralString") => OperandClass::String,
        (_, "LiteralFloat") => OperandClass::Float,
        (_, "LiteralContextDependentNumber") => OperandClass::Constant,
        (_, "LiteralExtInstInteger") => OperandClass::ExtInst,
        (_, "LiteralSpecConstantOpInteger") => OperandClass::Opcode,
        ("Id", _) => OperandClass::Id,
        ("ValueEnum", _) => OperandClass::Enumerant,
        ("BitEnum", _) => OperandClass::Mask,
        _ => OperandClass::Integer,
    }
}

/// Shortens a name such as `'Operand 1', +\n'Operand 2', +\n...` to `Operand`.
fn display_name(operand: &schema::Operand) -> String {
    let first = operand.name.split([',', '\n']).next().unwrap_or_default();
    let first: String = first.chars().filter(|&c| c == ' ' || c == '_' || c.is_ascii_alphanumeric()).collect();
    let words = first.split_whitespace().filter(|word| operand.quantifier != "*" || word.parse::<u32>().is_err());
    match (words.collect::<Vec<_>>().join(" "), operand.kind.as_str()) {
        (name, _) if !name.is_empty() => name,
        (_, "IdResultType") => "Result Type".into(),
        (_, "IdResult") => "Result".into(),
        (_, kind) => kind.into(),
    }
}

fn find_kind<'s>(kinds: &Kinds<'s>, name: &str) -> Result<(OperandKind, &'s schema::Kind)> {
    kinds.get(name).copied().ok_or_else(|| GrammarError(format!("unknown operand kind {name}")))
}

fn value_of(enumerant: &schema::Enumerant) -> Result<u32> {
    enumerant.value.parse().ok_or_else(|| GrammarError(format!("{} has no 32-bit value", enumerant.enumerant)))
}

fn version_word(text: &str) -> Result<u32> {
    if text == "None" {
        return Ok(u32::MAX);
    }
    let parts = text.split_once('.').and_then(|(major, minor)| Some((major.parse().ok()?, minor.parse().ok()?)));
    let (major, minor) = parts.ok_or_else(|| GrammarError(format!("{text:?} is not a version")))?;
    Ok(Version::new(major, minor).0)
}

/// Appends `rows` to `table` unless the same run is there already.
fn intern<T: Clone + Eq + Hash>(table: &mut Vec<T>, seen: &mut HashMap<Vec<T>, Span>, rows: Vec<T>) -> Result<Span> {
    if let Some(&span) = seen.get(&rows) {
        return Ok(span);
    }
    let span = checked_span(table.len(), rows.len())?;
    table.extend_from_slice(&rows);
    seen.insert(rows, span);
    Ok(span)
}

fn checked_span(start: usize, len: usize) -> Result<Span> {
    if start > Span::MAX_START || len > Span::MAX_LEN { Err(too_large()) } else { Ok(span(start, len)) }
}

fn narrow(index: usize) -> Result<u16> {
    u16::try_from(index).map_err(|_| too_large())
}

fn too_large() -> GrammarError {
    GrammarError("an opcode, a name or a list is larger than the tables can hold".into())
}
