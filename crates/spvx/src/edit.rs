//! Inserts, replaces and removes instructions.
//!
//! An [`Editor`] collects patches over a module's words and applies them in one copy. The module
//! itself does not change, so it can be read while the patches are made.
//!
//! ```
//! use spvx::binary::{InstructionBuf, Section};
//! use spvx::edit::Editor;
//! use spvx::spirv::Op;
//!
//! let module = spvx::text::assemble("OpCapability Shader  %void = OpTypeVoid", &Default::default())?;
//! let mut editor = Editor::new(&module);
//! let id = editor.fresh_id()?;
//! editor.append(Section::Declarations, &InstructionBuf::new(Op::TypeBool).id(id));
//! editor.append(Section::Names, &InstructionBuf::new(Op::Name).id(id).string("flag"));
//! let edited = editor.finish()?;
//! let ops: Vec<_> = edited.instructions().map(|instruction| instruction.op()).collect();
//! assert_eq!(ops, [Op::Capability, Op::Name, Op::TypeVoid, Op::TypeBool]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::binary::{ByteOrder, HEADER_WORDS, Header, Instruction, InstructionBuf, Module, ReadError, Section};
use crate::limits::MAX_INSTRUCTION_WORDS;
use crate::spirv::{Id, Op};
use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

/// Pending changes to a module.
pub struct Editor<'m, 'a> {
    module: &'m Module<'a>,
    /// The header to write. [`Editor::fresh_id`] raises its bound.
    pub header: Header,
    patches: Vec<Patch>,
    new_words: Vec<u32>,
    section_ends: Option<SectionEnds>,
    bound_is_checked: bool,
    error: Option<EditError>,
}

type SectionEnds = [usize; Section::Code as usize + 1];

struct Patch {
    offset: usize,
    place: Place,
    removed: usize,
    inserted: Range<usize>,
}

/// The order of patches at one offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    AfterPrevious,
    EndOf(Section),
    BeforeNext,
    InsteadOfNext,
}

/// An edit that cannot be applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditError {
    /// A new instruction has more words than the format can count.
    TooLong(Op, usize),
    /// The instruction to edit belongs to another module.
    ForeignInstruction(Op),
    /// The bound cannot rise further.
    OutOfIds,
    /// The result is not a readable module, as when it is too large.
    Unreadable(ReadError),
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            EditError::TooLong(op, words) => {
                write!(f, "the new {op} has {words} words; the limit is {MAX_INSTRUCTION_WORDS}")
            }
            EditError::ForeignInstruction(op) => write!(f, "the {op} to edit is not an instruction of this module"),
            EditError::OutOfIds => write!(f, "no id is left: the bound is already {}", u32::MAX),
            EditError::Unreadable(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for EditError {}

impl<'m, 'a> Editor<'m, 'a> {
    /// An editor without changes.
    pub fn new(module: &'m Module<'a>) -> Self {
        Editor {
            module,
            header: module.header(),
            patches: Vec::new(),
            new_words: Vec::new(),
            section_ends: None,
            bound_is_checked: false,
            error: None,
        }
    }

    /// An id that nothing defines, even if the module's bound was too low.
    pub fn fresh_id(&mut self) -> Result<Id, EditError> {
        if !std::mem::replace(&mut self.bound_is_checked, true) {
            let highest = self.module.instructions().filter_map(Instruction::result_id).max().unwrap_or(Id::NONE);
            self.header.bound = self.header.bound.max(highest.0.saturating_add(1));
        }
        let id = Id(self.header.bound);
        self.header.bound = id.0.checked_add(1).ok_or(EditError::OutOfIds)?;
        Ok(id)
    }

    /// Puts `new` before `anchor`, after anything that was put there earlier.
    pub fn insert_before(&mut self, anchor: Instruction<'m>, new: &InstructionBuf) {
        self.check_owner(anchor);
        self.patch(anchor.offset(), Place::BeforeNext, 0, Some(new));
    }

    /// Puts `new` after `anchor`, and after anything that was put there earlier.
    pub fn insert_after(&mut self, anchor: Instruction<'m>, new: &InstructionBuf) {
        self.check_owner(anchor);
        self.patch(anchor.end(), Place::AfterPrevious, 0, Some(new));
    }

    /// Puts `new` at the end of `section`.
    pub fn append(&mut self, section: Section, new: &InstructionBuf) {
        let offset = self.section_ends.get_or_insert_with(|| section_ends(self.module))[section as usize];
        self.patch(offset, Place::EndOf(section), 0, Some(new));
    }

    /// Puts `new` in place of `old`. Of several replacements and removals of one instruction, the last holds.
    pub fn replace(&mut self, old: Instruction<'m>, new: &InstructionBuf) {
        self.check_owner(old);
        self.patch(old.offset(), Place::InsteadOfNext, old.word_count(), Some(new));
    }

    /// Takes `old` out. What was inserted beside it stays.
    pub fn remove(&mut self, old: Instruction<'m>) {
        self.check_owner(old);
        self.patch(old.offset(), Place::InsteadOfNext, old.word_count(), None);
    }

    /// The edited module, in the byte order of the original.
    pub fn finish(mut self) -> Result<Module<'a>, EditError> {
        self.error.map_or(Ok(()), Err)?;
        self.patches.sort_by_key(|patch| (patch.offset, patch.place));
        let old = self.module.words();
        let mut words = Vec::with_capacity(old.len() + self.new_words.len());
        words.extend(self.header.to_words());
        let mut copied = HEADER_WORDS;
        for (index, patch) in self.patches.iter().enumerate() {
            if patch.removed != 0 && self.patches.get(index + 1).is_some_and(|next| next.offset == patch.offset) {
                continue;
            }
            words.extend_from_slice(&old[copied..patch.offset]);
            words.extend_from_slice(&self.new_words[patch.inserted.clone()]);
            copied = patch.offset + patch.removed;
        }
        words.extend_from_slice(&old[copied..]);
        let edited = Module::from_words_with(words.into(), self.module.grammar()).map_err(EditError::Unreadable)?;
        Ok(edited.with_byte_order(self.module.byte_order()))
    }

    fn check_owner(&mut self, instruction: Instruction) {
        let own = self.module.words().get(instruction.offset()..instruction.end());
        if instruction.word_count() == 0 || !own.is_some_and(|own| std::ptr::eq(own, instruction.words())) {
            self.error.get_or_insert(EditError::ForeignInstruction(instruction.op()));
        }
    }

    fn patch(&mut self, offset: usize, place: Place, removed: usize, new: Option<&InstructionBuf>) {
        let start = self.new_words.len();
        if let Some(new) = new {
            let count = new.operands.len() + 1;
            if count > MAX_INSTRUCTION_WORDS {
                self.error.get_or_insert(EditError::TooLong(new.op, count));
            }
            self.new_words.push((count as u32) << 16 | u32::from(new.op.0));
            self.new_words.extend_from_slice(&new.operands);
        }
        self.patches.push(Patch { offset, place, removed, inserted: start..self.new_words.len() });
    }
}

impl Module<'_> {
    /// As [`Module::to_bytes`], without a copy if the module has this machine's byte order.
    pub fn as_bytes(&self) -> Cow<'_, [u8]> {
        if self.byte_order() == ByteOrder::NATIVE {
            bytemuck::cast_slice(self.words()).into()
        } else {
            self.to_bytes().into()
        }
    }
}

/// For each section, the offset after the last instruction of it or of an earlier one.
fn section_ends(module: &Module) -> SectionEnds {
    let mut ends = [HEADER_WORDS; Section::Code as usize + 1];
    for instruction in module.globals() {
        ends[Section::of(instruction.op(), module.grammar()) as usize] = instruction.end();
    }
    for section in 1..ends.len() {
        ends[section] = ends[section].max(ends[section - 1]);
    }
    // Unknown opcodes count as code, but before the first function they may well be declarations.
    ends[Section::Declarations as usize] = ends[Section::Code as usize];
    ends[Section::Code as usize] = module.words().len();
    ends
}
