//! Assembles instruction by instruction, and recovers from errors at the next one.

use super::lexer::Lexer;
use super::names::Names;
use super::preamble::Preamble;
use super::symbols::Symbols;
use super::token::Source;
use super::{AssembleError, SyntaxError};
use crate::binary::{HEADER_WORDS, IdMap, LiteralString, NumberType};
use crate::diagnostic::nearest;
use crate::grammar::tables::Declares;
use crate::grammar::{Grammar, Import, InstructionInfo};
use crate::limits::{MAX_ASSEMBLY_ERRORS, MAX_INSTRUCTION_WORDS};
use crate::spirv::{Id, Op, Version};
use crate::text::literal::{self, parse_unsigned};
use hashbrown::{HashMap, HashSet};
use std::ops::Range;

/// An error has been recorded.
pub struct Failed;

pub struct Assembler<'t, 'g> {
    pub(super) source: &'t Source<'t>,
    pub(super) lexer: Lexer<'t>,
    pub(super) grammar: &'g Grammar,
    pub(super) symbols: Symbols<'t>,
    pub(super) words: Vec<u32>,
    /// Where the current instruction starts, in `words` and in `text`.
    pub(super) first_word: usize,
    pub(super) first_byte: usize,
    /// For each id: the offset of the type that it declares, and the offset of the value that it names.
    /// Only a second definition of the same sort is an error here; the rest is for the validator.
    definitions: IdMap<[u32; 2]>,
    pub(super) imports: HashMap<Id, Import>,
    /// The names whose definitions had errors. What follows from that is not reported again.
    pub(super) spoiled: HashSet<Id>,
    /// Whether the text's own lines end in CRLF, so that those in its strings stand for LF.
    pub(super) crlf: bool,
    pub(super) version: Version,
    exact: bool,
    pub(super) errors: Vec<SyntaxError>,
    /// For a source map, `first_word` and `first_byte` of each instruction.
    starts: Option<&'t mut Vec<(u32, u32)>>,
}

impl<'t, 'g> Assembler<'t, 'g> {
    pub fn new(
        source: &'t Source<'t>,
        grammar: &'g Grammar,
        symbols: Symbols<'t>,
        version: Version,
        preamble: &Preamble,
        starts: Option<&'t mut Vec<(u32, u32)>>,
    ) -> Self {
        let text = source.text;
        let mut words = Vec::with_capacity(text.len() / 8 + 16);
        words.resize(HEADER_WORDS, 0);
        Assembler {
            source,
            lexer: Lexer::starting_at(text, preamble.end),
            grammar,
            symbols,
            words,
            first_word: 0,
            first_byte: 0,
            definitions: IdMap::new(text.len() / 24),
            imports: HashMap::new(),
            spoiled: HashSet::new(),
            crlf: memchr::memchr(b'\n', text).is_some_and(|newline| text[..newline].ends_with(b"\r")),
            version,
            exact: preamble.stamp.is_some(),
            errors: Vec::new(),
            starts,
        }
    }

    /// The words, with room for the header, and the bound.
    pub fn run(&mut self) -> Result<(Vec<u32>, u32), AssembleError> {
        while !self.lexer.is_at_end() {
            if self.plain_lines().and_then(|()| self.instruction()).is_err() && !self.recover() {
                break;
            }
        }
        if self.errors.is_empty() {
            Ok((std::mem::take(&mut self.words), self.symbols.bound()))
        } else {
            Err(AssembleError { errors: std::mem::take(&mut self.errors) })
        }
    }

    /// The next instruction, if there is one, however it is written.
    #[inline(never)]
    fn instruction(&mut self) -> Result<(), Failed> {
        if self.lexer.is_at_end() {
            return Ok(());
        }
        (self.first_word, self.first_byte) = (self.words.len(), self.lexer.place().start);
        self.note_start();
        let result = Some(self.lexer.place()).filter(|_| self.lexer.is_at_result());
        if result.is_some() {
            self.lexer.advance();
            self.punctuation(b"=")?;
        }
        let Some(info) = self.names().instruction(self.source.token(self.lexer.place())) else {
            return self.unnamed(result);
        };
        if info.has_result() != result.is_some() || (info.row.gate != 0 && !self.is_available(info)) {
            return Err(self.misused(info, result));
        }
        self.lexer.advance();
        self.words.push(0);
        let result = result.unwrap_or_default();
        self.operands(info, result.clone())?;
        let count = self.words.len() - self.first_word;
        if count > MAX_INSTRUCTION_WORDS {
            let message =
                format!("{} takes {count} words; an instruction has at most {MAX_INSTRUCTION_WORDS}", info.name());
            return Err(self.fail_at(self.first_byte..self.first_byte + 1, message));
        }
        self.finish(info, result)
    }

    #[inline(always)]
    pub(super) fn names(&self) -> Names<'t, 'g> {
        Names { text: self.source.text, grammar: self.grammar }
    }

    #[inline(always)]
    pub(super) fn note_start(&mut self) {
        if let Some(starts) = &mut self.starts {
            starts.push((self.first_word as u32, self.first_byte as u32));
        }
    }

    /// Writes the first word of the current instruction, and notes what it defines.
    #[inline(always)]
    pub(super) fn finish(&mut self, info: InstructionInfo, result: Range<usize>) -> Result<(), Failed> {
        self.words[self.first_word] = ((self.words.len() - self.first_word) as u32) << 16 | info.number();
        if info.has_result() { self.define(info, result) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn is_available(&self, info: InstructionInfo) -> bool {
        self.exact || info.gate().is_reachable_in(self.version)
    }

    #[inline(always)]
    fn define(&mut self, info: InstructionInfo, place: Range<usize>) -> Result<(), Failed> {
        let id = Id(self.words[self.first_word + usize::from(info.row.result)]);
        let sort = match info.op() {
            _ if info.has_result_type() => 1,
            _ if info.row.declares == Declares::Type => 0,
            Op::ExtInstImport => return self.define_import(id, place),
            _ => return Ok(()),
        };
        let definition = &mut self.definitions.get_mut(id)[sort];
        if *definition != 0 {
            return Err(self.redefined(place));
        }
        *definition = self.first_word as u32;
        if matches!(info.op(), Op::TypeInt | Op::TypeFloat) {
            let message = match NumberType::declared_by(&self.words[self.first_word..]) {
                Some(ty) if literal::encoding_fits_width(ty) => return Ok(()),
                Some(ty) => format!("this encoding is not one of a {}-bit float", ty.width),
                None => format!("{} has the wrong number of operands", info.name()),
            };
            return Err(self.fail_at(place, message));
        }
        Ok(())
    }

    #[inline(never)]
    fn define_import(&mut self, id: Id, place: Range<usize>) -> Result<(), Failed> {
        let name = LiteralString::read(&self.words[self.first_word + 2..]).unwrap_or_default();
        match self.grammar.import(&name.bytes()) {
            Import::Unknown => {
                let suggestion = nearest(&name.text(), self.grammar.sets().map(|set| self.grammar.set_name(set)));
                let failed = self.fail_at(place, format!("\"{name}\" is not a known extended instruction set"));
                Err(self.suggest(failed, suggestion))
            }
            import if self.imports.try_insert(id, import).is_ok() => Ok(()),
            _ => Err(self.redefined(place)),
        }
    }

    /// The numeric type that `id` declares.
    #[inline]
    pub(super) fn number_type(&self, id: Id) -> Option<NumberType> {
        let offset = Some(self.definitions.get(id)[0] as usize).filter(|&offset| offset != 0)?;
        NumberType::declared_by(self.words.get(offset..offset + (*self.words.get(offset)? >> 16) as usize)?)
    }

    /// The type of the value `id`.
    pub(super) fn type_of(&self, id: Id) -> Option<Id> {
        let offset = Some(self.definitions.get(id)[1] as usize).filter(|&offset| offset != 0)?;
        self.words.get(offset + 1).copied().map(Id)
    }

    /// An instruction that does not start with a name of the grammar.
    #[inline(never)]
    fn unnamed(&mut self, result: Option<Range<usize>>) -> Result<(), Failed> {
        let token = self.lexer.token();
        match (token, result) {
            (b"OpUnknown", None) => self.unknown(),
            ([b'!', ..], None) => self.free_operands(),
            (b"OpUnknown" | [b'!', ..], Some(place)) => {
                Err(self.fail_at(place, "a raw instruction has no `=`; give its result among its words"))
            }
            ([b'%', ..], None) if !token.contains(&b'=') && !self.is_first_on_line() => Err(self.surplus()),
            ([b'%', ..], None) => Err(self.fail("expected ` = ` and an opcode after this id".to_owned())),
            ([b'O' | b'o', b'p' | b'P', ..], _) | (_, Some(_)) => Err(self.unknown_opcode()),
            _ if self.is_first_on_line() => Err(self.unknown_opcode()),
            _ => Err(self.surplus()),
        }
    }

    /// `OpUnknown(opcode, word count)` and its operands.
    fn unknown(&mut self) -> Result<(), Failed> {
        self.lexer.advance();
        let mut half_after = |opening: &[u8], lowest: u32, what: &str| {
            self.punctuation(opening)?;
            let value = parse_unsigned(self.lexer.token()).ok().filter(|value| (lowest..=0xFFFF).contains(value));
            let value = value.ok_or_else(|| self.expected(&format!("{what} from {lowest} to 65535")))?;
            self.lexer.advance();
            Ok(value)
        };
        let (opcode, count) = (half_after(b"(", 0, "an opcode")?, half_after(b",", 1, "a word count")?);
        self.punctuation(b")")?;
        self.words.push(count << 16 | opcode);
        for given in 0..count - 1 {
            if self.lexer.is_at_boundary() {
                return Err(
                    self.fail_after_previous(format!("OpUnknown has {given} of the {} operands it counts", count - 1))
                );
            }
            self.free_operand()?;
        }
        // Exact text falls back to raw words for a faulty type or value, which later literals still depend on.
        let info = self.grammar.instruction(Op(opcode as u16)).filter(|info| self.exact && info.has_result());
        if let Some(info) = info.filter(|info| count > info.row.result.into()) {
            let errors = self.errors.len();
            _ = self.define(info, 0..0);
            self.errors.truncate(errors);
        }
        Ok(())
    }

    #[inline(always)]
    fn punctuation(&mut self, mark: &[u8]) -> Result<(), Failed> {
        if self.lexer.token() != mark {
            return Err(self.expected(&format!("`{}`", String::from_utf8_lossy(mark))));
        }
        self.lexer.advance();
        Ok(())
    }

    /// Moves to the next instruction; false if there have been too many errors.
    #[cold]
    fn recover(&mut self) -> bool {
        let mut start = self.lexer.at(self.first_byte);
        if start.is_at_result() {
            self.spoiled.extend(self.symbols.checked_id(start.place()));
            (0..2).for_each(|_| start.advance());
        }
        while !self.lexer.is_at_end()
            && (self.lexer.place().start <= start.place().start || !self.lexer.is_at_boundary())
        {
            self.lexer.advance();
        }
        self.errors.len() < MAX_ASSEMBLY_ERRORS
    }

    fn is_first_on_line(&self) -> bool {
        self.source.text[..self.first_byte]
            .iter()
            .rfind(|byte| !matches!(byte, b' ' | b'\t'))
            .is_none_or(|&byte| byte == b'\n')
    }
}
