//! A module's words, and the index of its definitions.

use super::{
    ByteOrder, HEADER_WORDS, Header, IdMap, Instruction, Instructions, MAGIC, NumberType, ReadError, ScratchMap,
};
use crate::grammar::{Grammar, Import};
use crate::limits::MAX_MODULE_BYTES;
use crate::scratch::{Pooled, Scratch, pooled};
use crate::spirv::{Id, Op, Version};
use std::borrow::Cow;
use std::hint::select_unpredictable;
use std::ops::Range;

/// A SPIR-V module whose words divide into instructions. It need not be valid.
#[derive(Clone, Debug)]
pub struct Module<'a> {
    /// In this machine's byte order, whatever that of the file.
    words: Cow<'a, [u32]>,
    byte_order: ByteOrder,
    grammar: &'a Grammar,
    definitions: ScratchMap<Definition>,
    /// Sorted by id.
    imports: Scratch<(Id, Import)>,
    instruction_count: usize,
    /// The offset of the first function or graph, or else the end.
    code_start: usize,
}

/// The first definition of an id. Offset zero means there is none.
#[derive(Clone, Copy, Debug, Default)]
struct Definition {
    offset: u32,
    ty: Id,
}

pooled!(Definition, (Id, Import));

impl<'a> Module<'a> {
    /// Reads a module of either byte order. The bytes are copied only if they are misaligned or
    /// must be swapped.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, ReadError> {
        Self::from_bytes_with(bytes, Grammar::builtin())
    }

    /// As [`Module::from_bytes`], with another grammar.
    pub fn from_bytes_with(bytes: &'a [u8], grammar: &'a Grammar) -> Result<Self, ReadError> {
        check_start(bytes)?;
        let whole = &bytes[..bytes.len() & !3];
        let words = match bytemuck::try_cast_slice(whole) {
            Ok(words) => Cow::Borrowed(words),
            Err(_) => whole.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect(),
        };
        // A cut instruction is the more telling fault, so it is looked for first.
        let module = Self::from_words_with(words, grammar)?;
        if whole.len() == bytes.len() { Ok(module) } else { Err(ReadError::CutWord { bytes: bytes.len() }) }
    }

    /// Reads a module from borrowed or owned words of either byte order.
    pub fn from_words(words: impl Into<Cow<'a, [u32]>>) -> Result<Self, ReadError> {
        Self::from_words_with(words.into(), Grammar::builtin())
    }

    /// As [`Module::from_words`], with another grammar.
    pub fn from_words_with(mut words: Cow<'a, [u32]>, grammar: &'a Grammar) -> Result<Self, ReadError> {
        let byte_order = check_start(bytemuck::cast_slice(&words))?;
        if words[0] != MAGIC {
            words.to_mut().iter_mut().for_each(|word| *word = word.swap_bytes());
        }
        // The bound is only the file's claim, so the length of the file caps what it can allocate.
        let mut definitions = ScratchMap::<Definition>::new((words[3] as usize).min(words.len() + 256));
        let mut imports = Scratch::default();
        let mut code_start = words.len();
        let mut instruction_count = 0;
        let mut offset = HEADER_WORDS;
        loop {
            let count;
            (offset, count) = index_common(&words, offset, grammar, definitions.dense_mut());
            instruction_count += count;
            if offset == words.len() {
                break;
            }
            instruction_count += 1;
            let instruction = Instruction::at(&words, offset, grammar).filter(|it| it.word_count() != 0);
            let instruction = instruction.ok_or_else(|| framing_error(&words[offset..], instruction_count, offset))?;
            if let Some(id) = instruction.result_id() {
                if id != Id::NONE && definitions.get(id).offset == 0 {
                    let ty = instruction.result_type().unwrap_or_default();
                    definitions.set(id, Definition { offset: offset as u32, ty });
                    if instruction.op() == Op::ExtInstImport {
                        imports.push((id, grammar.import(&instruction.string(2).bytes())));
                    }
                }
                if matches!(instruction.op(), Op::Function | Op::GraphARM) {
                    code_start = code_start.min(offset);
                }
            }
            offset = instruction.end();
        }
        imports.sort_unstable_by_key(|&(id, _)| id);
        Ok(Module { words, byte_order, grammar, definitions, imports, instruction_count, code_start })
    }

    /// All words, header included, in this machine's byte order.
    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// As [`Module::words`], without a copy if the module owns them.
    pub fn into_words(self) -> Vec<u32> {
        self.words.into_owned()
    }

    /// The module as a file, in its [byte order](Module::byte_order).
    pub fn to_bytes(&self) -> Vec<u8> {
        self.byte_order.encode(&self.words)
    }

    /// The byte order in which the module was read, and will be written.
    pub fn byte_order(&self) -> ByteOrder {
        self.byte_order
    }

    /// Changes the byte order in which the module will be written.
    pub fn with_byte_order(self, byte_order: ByteOrder) -> Self {
        Module { byte_order, ..self }
    }

    /// The grammar by which its instructions are read.
    #[inline]
    pub fn grammar(&self) -> &'a Grammar {
        self.grammar
    }

    /// The header.
    #[inline]
    pub fn header(&self) -> Header {
        let words = &self.words[..HEADER_WORDS];
        Header { version: Version(words[1]), generator: words[2], bound: words[3], schema: words[4] }
    }

    /// Every instruction, in order.
    #[inline]
    pub fn instructions(&self) -> Instructions<'_> {
        self.instructions_in(HEADER_WORDS..self.words.len())
    }

    /// The instructions before the first function or graph.
    #[inline]
    pub fn globals(&self) -> Instructions<'_> {
        self.instructions_in(HEADER_WORDS..self.code_start)
    }

    /// The instructions from the first function or graph on.
    #[inline]
    pub fn code(&self) -> Instructions<'_> {
        self.instructions_in(self.code_start..self.words.len())
    }

    /// Where [`Module::code`] starts, in words.
    #[inline]
    pub fn code_start(&self) -> usize {
        self.code_start
    }

    /// The instructions within a range of word offsets, which must start at an instruction.
    #[inline]
    pub fn instructions_in(&self, range: Range<usize>) -> Instructions<'_> {
        let words = &self.words[..range.end.min(self.words.len())];
        Instructions { words, offset: range.start, grammar: self.grammar }
    }

    /// The instruction at an [offset](Instruction::offset), or [`Instruction::NONE`] at offset zero
    /// and past the end.
    #[inline(always)]
    pub fn instruction_at(&self, offset: usize) -> Instruction<'_> {
        Instruction::at(&self.words, offset, self.grammar).filter(|_| offset != 0).unwrap_or(Instruction::NONE)
    }

    /// How many instructions there are.
    pub fn instruction_count(&self) -> usize {
        self.instruction_count
    }

    /// The first instruction that defines `id`.
    #[inline(always)]
    pub fn definition(&self, id: Id) -> Option<Instruction<'_>> {
        Instruction::at(&self.words, self.definition_offset(id)?, self.grammar)
    }

    /// As [`Module::definition`], with [`Instruction::NONE`] for an undefined id.
    #[inline(always)]
    pub fn def(&self, id: Id) -> Instruction<'_> {
        self.definition(id).unwrap_or(Instruction::NONE)
    }

    /// Where `id` is first defined, in words.
    #[inline]
    pub fn definition_offset(&self, id: Id) -> Option<usize> {
        Some(self.definitions.get(id).offset as usize).filter(|&offset| offset != 0)
    }

    /// The result type of `id`, or [`Id::NONE`].
    #[inline]
    pub fn type_of(&self, id: Id) -> Id {
        self.definitions.get(id).ty
    }

    /// The set that `id` imports, if it is the result of an `OpExtInstImport`.
    #[inline]
    pub fn import(&self, id: Id) -> Option<Import> {
        self.imports.binary_search_by_key(&id, |&(id, _)| id).ok().map(|index| self.imports[index].1)
    }

    /// The scalar numeric type that `id` declares.
    #[inline]
    pub fn number_type(&self, id: Id) -> Option<NumberType> {
        NumberType::declared_by(self.definition(id)?.words())
    }

    /// An empty table with room for this module's ids.
    #[inline]
    pub fn id_map<T: Copy + Default>(&self) -> IdMap<T> {
        IdMap::new(self.id_room())
    }

    /// How many ids the array of an [`IdMap`] should cover.
    #[inline]
    pub(crate) fn id_room(&self) -> usize {
        self.definitions.dense_len()
    }

    /// As [`Module::id_map`].
    #[inline]
    pub(crate) fn scratch_map<T: Pooled + Copy + Default, const SLOT: usize>(&self) -> ScratchMap<T, SLOT> {
        ScratchMap::new(self.id_room())
    }
}

/// Records the definitions from `offset` on, up to an instruction that needs more: a faulty one, an import, the start of
/// a function, or one with an extension's opcode or an unusual id. Gives its offset, and how many came before it. So
/// small a loop stays in registers.
#[inline(never)]
fn index_common(words: &[u32], mut offset: usize, grammar: &Grammar, table: &mut [Definition]) -> (usize, usize) {
    let (result_words, mut count) = (&*grammar.tables().result_words, 0);
    let result_words = &result_words[..result_words.len().min(Op::GraphARM.0.into())];
    // Each step waits for the length before it, and that comes sooner from a load of its own than from a shift.
    let halves: &[[u16; 2]] = bytemuck::cast_slice(words);
    let low = usize::from(cfg!(target_endian = "big"));
    while let Some(head) = words.get(offset..offset + 4) {
        let (op, length) = (Op(halves[offset][low]), usize::from(halves[offset][1 - low]));
        let Some(result_word) = result_words.get(usize::from(op.0)).map(|&word| usize::from(word & 3)) else { break };
        // What has no result goes to the id 0, and leaves it undefined: a branch would often be mispredicted.
        let id = select_unpredictable(result_word != 0, head[result_word], 0);
        let Some(free) = table.get_mut(id as usize).filter(|definition| definition.offset == 0) else { break };
        if length <= result_word || offset + length > words.len() || matches!(op, Op::ExtInstImport | Op::Function) {
            break;
        }
        free.offset = select_unpredictable(id != 0, offset as u32, 0);
        free.ty = Id(select_unpredictable(result_word == 2, head[1], 0));
        (offset, count) = (offset + length, count + 1);
    }
    table.first_mut().into_iter().for_each(|none| none.ty = Id::NONE);
    (offset, count)
}

fn check_start(bytes: &[u8]) -> Result<ByteOrder, ReadError> {
    let is_cut_magic = || MAGIC.to_le_bytes().starts_with(bytes) || MAGIC.to_be_bytes().starts_with(bytes);
    match (ByteOrder::of(bytes), bytes.len()) {
        (_, 0) => Err(ReadError::Empty),
        (None, _) if !is_cut_magic() => Err(ReadError::not_spirv(bytes)),
        (_, bytes) if bytes > MAX_MODULE_BYTES => Err(ReadError::TooLarge { bytes }),
        (Some(order), bytes) if bytes >= HEADER_WORDS * 4 => Ok(order),
        (_, bytes) => Err(ReadError::CutHeader { bytes }),
    }
}

#[cold]
fn framing_error(rest: &[u32], instruction: usize, word_offset: usize) -> ReadError {
    let (op, offset) = (Op(rest[0] as u16), word_offset * 4);
    match (rest[0] >> 16) as usize {
        0 => ReadError::ZeroWordCount { instruction, offset, op },
        claimed => ReadError::CutInstruction { instruction, offset, op, claimed, left: rest.len() },
    }
}
