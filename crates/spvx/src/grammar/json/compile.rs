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
type Kinds = HashMap<String, KindFacts>;

#[derive(Clone)]
struct KindFacts {
    id: OperandKind,
    class: OperandClass,
    /// The two kinds of a pair.
    bases: Vec<String>,
    has_parameters: bool,
}

/// The tables do not keep what a pair is made of.
const PAIRS: [(OperandKind, [&str; 2]); 3] = [
    (OperandKind::PairLiteralIntegerIdRef, ["LiteralInteger", "IdRef"]),
    (OperandKind::PairIdRefLiteralInteger, ["IdRef", "LiteralInteger"]),
    (OperandKind::PairIdRefIdRef, ["IdRef", "IdRef"]),
];

pub fn compile(source: &GrammarSource) -> Result<Tables> {
    let mut compiler = Compiler::default();
    compiler.gate(&Common::default())?;
    compiler.tables.instructions.to_mut().push(InstructionRow { shape: NEVER_PLAIN, ..Default::default() });
    compiler.core(&source.core)?;
    for (index, set) in source.sets.iter().enumerate() {
        compiler.set(index, &set.import, set.matching, &set.file)?;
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
pub struct Compiler {
    tables: Tables,
    core_kinds: Kinds,
    capability_values: HashMap<String, u32>,
    texts: HashMap<String, Span>,
    operand_lists: HashMap<Vec<OperandRow>, Span>,
    capability_lists: HashMap<Vec<u32>, Span>,
    extension_lists: HashMap<Vec<Span>, Span>,
    gates: HashMap<Vec<GateRow>, Span>,
}

/// A name of an enumerant, in the file or in the tables that the file extends.
enum Named<'s> {
    New(&'s schema::Enumerant),
    Inherited(NameRow),
}

impl Compiler {
    /// Goes on from finished tables. Rows are only added, so every kind and set keeps its index.
    pub fn extending(base: &Tables) -> Compiler {
        let mut compiler = Compiler { tables: base.clone(), ..Compiler::default() };
        compiler.tables.text.to_mut().truncate(base.text.len() - TEXT_PADDING);
        let text = |span: Span| base.text[span.range()].to_owned();
        for (index, row) in (0..).zip(&*base.kinds) {
            let id = OperandKind(index);
            let bases = PAIRS.iter().filter(|pair| pair.0 == id).flat_map(|pair| pair.1).map(String::from).collect();
            let has_parameters = base.enumerants[row.enumerants.range()].iter().any(|e| !e.operands.range().is_empty());
            let facts = KindFacts { id, class: row.class, bases, has_parameters };
            compiler.core_kinds.entry(text(row.name)).or_insert(facts);
        }
        for row in base.names.iter().filter(|row| row.scope == OperandKind::Capability.0) {
            compiler.capability_values.insert(text(row.name), base.enumerants[usize::from(row.row)].value);
        }
        compiler
    }

    /// Adds core instructions and enumerants. They take the place of earlier ones with the same number.
    pub fn core(&mut self, file: &schema::File) -> Result<()> {
        let capabilities = file.operand_kinds.iter().filter(|kind| kind.kind == "Capability");
        for enumerant in capabilities.flat_map(|kind| &kind.enumerants) {
            for name in enumerant.common.aliases.iter().chain([&enumerant.enumerant]) {
                self.capability_values.insert(name.clone(), value_of(enumerant)?);
            }
        }
        let kinds = self.kinds(file, true)?;
        for row in self.instructions(file, &kinds, CORE_SCOPE, false)?.range() {
            let opcode = usize::from(narrow(self.tables.instructions[row].number as usize)?);
            let opcodes = self.tables.opcodes.to_mut();
            opcodes.resize(opcodes.len().max(opcode + 1), 0);
            opcodes[opcode] = narrow(row)?;
            let result_words = self.tables.result_words.to_mut();
            result_words.resize(opcodes.len(), 0);
            result_words[opcode] = self.tables.instructions[row].result;
        }
        self.core_kinds = kinds;
        Ok(())
    }

    /// Adds a set after the last, or replaces the one at `index`.
    pub fn set(&mut self, index: usize, import: &str, matching: Matching, file: &schema::File) -> Result<()> {
        let kinds = self.kinds(file, false)?;
        let non_semantic = import.to_ascii_lowercase().starts_with("nonsemantic.");
        let scope = narrow(usize::from(FIRST_SET_SCOPE) + index)?;
        self.tables.names.to_mut().retain(|row| row.scope != scope);
        let instructions = self.instructions(file, &kinds, scope, non_semantic)?;
        let import = self.text(import)?;
        put(self.tables.sets.to_mut(), index, SetRow { import, matching, non_semantic, instructions });
        Ok(())
    }

    /// A kind of the core joins the earlier one of its name; that of a set hides it.
    fn kinds(&mut self, file: &schema::File, is_core: bool) -> Result<Kinds> {
        let (mut kinds, mut next) = (self.core_kinds.clone(), self.tables.kinds.len());
        for (index, kind) in file.operand_kinds.iter().enumerate() {
            let (name, class) = (&kind.kind, class_of(kind));
            let earlier = self.core_kinds.get(name).filter(|_| is_core);
            if file.operand_kinds[..index].iter().any(|other| other.kind == *name) {
                return Err(GrammarError(format!("the operand kind {name:?} is defined twice")));
            } else if earlier.is_some_and(|earlier| earlier.class != class) {
                return Err(GrammarError(format!("the operand kind {name:?} changes its category")));
            } else if next >= Span::MAX_LEN {
                return Err(too_large());
            }
            let id = earlier.map_or(OperandKind(next as u16), |earlier| earlier.id);
            next += usize::from(earlier.is_none());
            let has_parameters = earlier.is_some_and(|earlier| earlier.has_parameters)
                || kind.enumerants.iter().any(|enumerant| !enumerant.parameters.is_empty());
            kinds.insert(name.clone(), KindFacts { id, class, bases: kind.bases.clone(), has_parameters });
        }
        for kind in &file.operand_kinds {
            self.kind(kind, &kinds)?;
        }
        Ok(kinds)
    }

    fn kind(&mut self, kind: &schema::Kind, kinds: &Kinds) -> Result<()> {
        let KindFacts { id: OperandKind(scope), class, .. } = kinds[&kind.kind];
        // A name for several bits, such as `FlagIsPublic`, stands after the rows that are found by value.
        let is_shorthand = |value: u32| class == OperandClass::Mask && value.count_ones() > 1;
        let new = kind.enumerants.iter().map(|enumerant| Ok((value_of(enumerant)?, Named::New(enumerant))));
        let mut sorted = new.collect::<Result<Vec<_>>>()?;
        let inherited = self.tables.names.to_mut().extract_if(.., |row| row.scope == scope);
        sorted.extend(inherited.map(|row| (self.tables.enumerants[usize::from(row.row)].value, Named::Inherited(row))));
        sorted.sort_by_key(|&(value, _)| (is_shorthand(value), value));
        let start = self.tables.enumerants.len();
        let (mut count, mut ranks, mut previous) = (0, 0, None);
        for (value, named) in sorted {
            // A second name for a value is an alias.
            if previous.replace(value) != Some(value) {
                let row = match named {
                    Named::New(enumerant) => self.enumerant(enumerant, value, kinds)?,
                    Named::Inherited(name) => self.tables.enumerants[usize::from(name.row)],
                };
                self.tables.enumerants.to_mut().push(row);
                if !is_shorthand(value) {
                    count += 1;
                    ranks |= 1u64.checked_shl(rank(class, value)).unwrap_or(0);
                }
            }
            let row = self.tables.enumerants.len() - 1;
            match named {
                Named::New(enumerant) => self.names(&enumerant.enumerant, &enumerant.common, scope, row)?,
                Named::Inherited(name) => self.tables.names.to_mut().push(NameRow { row: narrow(row)?, ..name }),
            }
        }
        let enumerants = checked_span(start, count)?;
        let name = self.text(check_name(&kind.kind)?)?;
        put(self.tables.kinds.to_mut(), scope.into(), KindRow { name, class, enumerants, ranks });
        Ok(())
    }

    fn enumerant(&mut self, enumerant: &schema::Enumerant, value: u32, kinds: &Kinds) -> Result<EnumerantRow> {
        for parameter in &enumerant.parameters {
            let kind = find_kind(kinds, &parameter.kind)?;
            let is_result = matches!(kind.class, OperandClass::Result | OperandClass::ResultType);
            if !kind.bases.is_empty() || kind.has_parameters || is_result {
                let name = &enumerant.enumerant;
                return Err(GrammarError(format!("a parameter of {name:?} is a result, a pair or has parameters")));
            }
        }
        let operands = self.operands(&enumerant.parameters, kinds)?;
        Ok(EnumerantRow {
            value,
            name: self.text(&enumerant.enumerant)?,
            operands: intern(self.tables.operands.to_mut(), &mut self.operand_lists, operands)?,
            gate: self.gate(&enumerant.common)?,
        })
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
        if operands[..result.into()].iter().any(|operand| operand.quantifier != Quantifier::One) {
            return Err(GrammarError(format!("{name:?} has a quantifier on its result or result type")));
        }
        if classes[usize::from(result)..].iter().any(misplaced) || (result != 0 && scope != CORE_SCOPE) {
            return Err(GrammarError(format!(
                "{name:?} has a result or result type out of place; only a core grammar, which has a magic_number, lists them"
            )));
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
            let kind = find_kind(kinds, &operand.kind)?;
            let name = self.text(&display_name(operand))?;
            let is_last = index + 1 == operands.len();
            let quantifier = match (operand.quantifier.as_str(), &kind.bases[..]) {
                ("", []) => Quantifier::One,
                ("?", []) => Quantifier::Optional,
                ("*", []) if is_last => Quantifier::Many,
                ("*", [first, second]) if is_last => {
                    for (base, quantifier) in [(first, Quantifier::Pairs), (second, Quantifier::One)] {
                        let KindFacts { id, class, .. } = *find_kind(kinds, base)?;
                        let is_case = quantifier == Quantifier::Pairs && base == "LiteralInteger";
                        let class = if is_case { OperandClass::CaseValue } else { class };
                        rows.push(OperandRow { name, kind: id, class, quantifier });
                    }
                    continue;
                }
                (other, _) => {
                    let written = format!("{}{other}", operand.kind);
                    return Err(GrammarError(format!("cannot read {written:?} in that place")));
                }
            };
            rows.push(OperandRow { name, kind: kind.id, class: kind.class, quantifier });
        }
        Ok(rows)
    }

    fn gate(&mut self, common: &Common) -> Result<u16> {
        let capability = |name: &String| {
            let value = self.capability_values.get(name.as_str());
            value.copied().ok_or_else(|| GrammarError(format!("unknown capability {name:?}")))
        };
        let capabilities = common.capabilities.iter().map(capability).collect::<Result<_>>()?;
        let extensions = common.extensions.iter().map(|name| self.text(check_name(name)?)).collect::<Result<_>>()?;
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
            if scope == CORE_SCOPE && !name.starts_with("Op") {
                return Err(GrammarError(format!("{name:?} is a core instruction, so it must start with Op")));
            }
            let row = NameRow { name: self.text(check_name(name)?)?, scope, row: narrow(row)? };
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

    pub fn finish(mut self) -> Result<Tables> {
        // Where a name is given again, the last one holds.
        let key = |row: &NameRow| (row.scope, &self.tables.text[row.name.range()]);
        let last: HashMap<_, _> = self.tables.names.iter().enumerate().map(|(index, row)| (key(row), index)).collect();
        let kept = self.tables.names.iter().enumerate().filter(|&(index, row)| last[&key(row)] == index);
        self.tables.names = kept.map(|(_, &row)| row).collect();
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

fn check_name(name: &str) -> Result<&str> {
    let is_name = !name.is_empty() && name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
    let fault = || GrammarError(format!("{name:?} is not a name of letters, digits and underscores"));
    is_name.then_some(name).ok_or_else(fault)
}

/// Replaces the row at `index`, or adds it if that is the end.
fn put<T>(table: &mut Vec<T>, index: usize, row: T) {
    table.splice(index..table.len().min(index + 1), [row]);
}

fn find_kind<'k>(kinds: &'k Kinds, name: &str) -> Result<&'k KindFacts> {
    kinds.get(name).ok_or_else(|| GrammarError(format!("unknown operand kind {name:?}")))
}

fn value_of(enumerant: &schema::Enumerant) -> Result<u32> {
    enumerant.value.parse().ok_or_else(|| GrammarError(format!("{:?} has no 32-bit value", enumerant.enumerant)))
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
