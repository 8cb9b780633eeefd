//! The disassembler: lays a module's instructions out as lines.

mod buffer;
mod comments;
mod names;
mod nesting;
mod operands;

pub use names::Names;
pub(super) use names::numeral;

use super::exact::{Stamp, TABLE_HEADING};
use super::literal::print_integer;
use crate::binary::{Instruction, Module, OperandError, OperandFault};
use crate::spirv::{Id, Op};
use buffer::Buffer;
use comments::Comments;
use operands::{Color, Printer, Unprintable};
use std::fmt;

/// The flags of `spvx dis`. The default is that of the program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DisassembleOptions {
    /// Start with the header, as comments.
    pub header: bool,
    /// Align the opcodes.
    pub indent: bool,
    /// Name ids after their debug names, types and values.
    pub friendly_names: bool,
    /// Indent blocks by their nesting in structured control flow.
    pub nested_indent: bool,
    /// Print blocks in the order of structured control flow. `exact` overrides it.
    pub reorder_blocks: bool,
    /// Give each instruction's byte offset in a comment.
    pub offsets: bool,
    /// Add section headings, and each id's decorations as a comment.
    pub comments: bool,
    /// Use ANSI colours.
    pub color: bool,
    /// Print instructions that are newer than the grammar as `OpUnknown`, instead of failing.
    pub unknown_opcodes: bool,
    /// Never fail, and keep all that the assembler needs to give back the same bytes.
    pub exact: bool,
    /// Escape the control characters in strings, for a terminal. They then do not assemble back.
    pub escape_controls: bool,
}

impl Default for DisassembleOptions {
    fn default() -> Self {
        DisassembleOptions {
            header: true,
            indent: true,
            friendly_names: true,
            nested_indent: false,
            reorder_blocks: false,
            offsets: false,
            comments: false,
            color: false,
            unknown_opcodes: false,
            exact: false,
            escape_controls: false,
        }
    }
}

/// A module has no faithful text, short of [`DisassembleOptions::exact`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DisassembleError {
    /// The instruction at fault, counting from 1; `None` for the header.
    pub instruction: Option<usize>,
    /// The place, in bytes from the start of the module.
    pub offset: usize,
    /// The cause.
    pub message: String,
}

impl fmt::Display for DisassembleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.instruction {
            Some(number) => write!(f, "instruction {number} at byte {}: {}", self.offset, self.message),
            None => write!(f, "header at byte {}: {}", self.offset, self.message),
        }
    }
}

impl std::error::Error for DisassembleError {}

/// The text of `module`, with U+FFFD for any bytes of its strings that are not UTF-8. Exact text
/// loses nothing this way.
pub fn disassemble(module: &Module, options: &DisassembleOptions) -> Result<String, DisassembleError> {
    let text = String::from_utf8(disassemble_to_bytes(module, options)?);
    Ok(text.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

/// The text of `module`, with the bytes of its strings as they are.
pub fn disassemble_to_bytes(module: &Module, options: &DisassembleOptions) -> Result<Vec<u8>, DisassembleError> {
    let version = module.header().version;
    if !version.is_known() && !options.exact {
        let message = format!("{:#010x} is not a version of SPIR-V from 1.0 to 1.6", version.0);
        return Err(DisassembleError { instruction: None, offset: 4, message });
    }
    let names = Names::for_listing(module, options);
    let more_for_each_line = 32 * (usize::from(options.offsets) + usize::from(options.color));
    let mut listing = Listing {
        module,
        options,
        printer: Printer::new(module, &names, options),
        comments: Comments::default(),
        out: Buffer::with_capacity(module.words().len() * 14 + module.instruction_count() * more_for_each_line + 256),
    };
    listing.header();
    listing.instructions()?;
    if options.exact {
        listing.id_table(&names);
    }
    Ok(listing.out.into_bytes())
}

/// The column at which opcodes start.
const INDENT: usize = 15;

struct Listing<'a> {
    module: &'a Module<'a>,
    options: &'a DisassembleOptions,
    printer: Printer<'a>,
    comments: Comments,
    out: Buffer,
}

impl Listing<'_> {
    fn header(&mut self) {
        let header = self.module.header();
        if self.options.header {
            let tool = (header.generator >> 16) as u16;
            self.number_after("; SPIR-V\n; Version: ", header.version.major().into());
            self.number_after(".", header.version.minor().into());
            self.out.put(b"\n; Generator: ");
            match self.module.grammar().generator_name(tool) {
                Some(name) => self.out.put(name.as_bytes()),
                None => self.out.put(format!("Unknown({tool})").as_bytes()),
            }
            self.number_after("; ", header.generator & 0xFFFF);
            self.number_after("\n; Bound: ", header.bound);
            self.number_after("\n; Schema: ", header.schema);
            self.out.put(b"\n");
        }
        if self.options.exact {
            self.out.put(Stamp { header, byte_order: self.module.byte_order() }.line().as_bytes());
        }
    }

    fn instructions(&mut self) -> Result<(), DisassembleError> {
        let reorder = self.options.reorder_blocks && !self.options.exact;
        let by_blocks = self.options.nested_indent || reorder;
        let mut body = Vec::new();
        for instruction in self.module.instructions() {
            if self.options.comments {
                self.comments.heading(&mut self.out, &self.printer, self.options, instruction);
            }
            let op = instruction.op();
            if by_blocks && (op == Op::Label || !body.is_empty()) {
                if op != Op::FunctionEnd {
                    body.push(instruction);
                    continue;
                }
                self.body(&body, reorder)?;
                body.clear();
            }
            self.line(instruction, None)?;
        }
        self.body(&body, reorder)
    }

    /// Prints the instructions from a function's first label to before its end.
    #[inline(never)]
    fn body(&mut self, body: &[Instruction], reorder: bool) -> Result<(), DisassembleError> {
        for (block, depth) in nesting::arrange(self.module, body, reorder) {
            for &instruction in block {
                self.line(instruction, self.options.nested_indent.then_some(depth))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn line(&mut self, instruction: Instruction, depth: Option<usize>) -> Result<(), DisassembleError> {
        let (restart, is_label) = (self.out.len(), instruction.op() == Op::Label);
        if depth.is_some() && is_label {
            self.out.put(b"\n");
        }
        let start = self.out.len();
        let indent = if self.options.indent { INDENT } else { 0 };
        let nesting = depth.map_or(0, |depth| 2 * (depth + usize::from(!is_label)));
        if let Err(cause) = self.printer.instruction(&mut self.out, instruction, indent, nesting) {
            self.out.truncate(restart);
            return self.raw_line(instruction, indent, cause);
        }
        if self.options.offsets || self.options.comments {
            self.comments.trail(&mut self.out, &self.printer, self.options, instruction, start);
        }
        self.out.put(b"\n");
        Ok(())
    }

    #[cold]
    fn raw_line(
        &mut self,
        instruction: Instruction,
        indent: usize,
        cause: Unprintable,
    ) -> Result<(), DisassembleError> {
        let is_new = matches!(&cause, Unprintable::Operand(error) if is_newer_than_grammar(error));
        if !(self.options.exact || is_new && self.options.unknown_opcodes) {
            let number = self.module.instructions().take_while(|other| other.offset() <= instruction.offset()).count();
            let message = cause.describe(instruction);
            return Err(DisassembleError { instruction: Some(number), offset: instruction.offset() * 4, message });
        }
        self.out.spaces(indent);
        self.number_after("OpUnknown(", instruction.op().0.into());
        self.number_after(", ", instruction.word_count() as u32);
        self.out.put(b")");
        instruction.words_from(1).iter().for_each(|&word| self.number_after(" ", word));
        match self.module.grammar().instruction(instruction.op()) {
            Some(info) if self.options.exact => self.out.put(format!("  ; {}", info.name()).as_bytes()),
            None if self.options.exact => {}
            _ => self.out.put(b"  ; note: ID bound may be incorrect after reassembly"),
        }
        self.out.put(b"\n");
        self.comments.end_run();
        Ok(())
    }

    fn id_table(&mut self, names: &Names) {
        self.out.put(b"\n");
        self.printer.paint(&mut self.out, Color::Grey);
        self.out.put(TABLE_HEADING.as_bytes());
        let mut ids: Vec<Id> = names.named_ids().filter(|id| (1..self.module.header().bound).contains(&id.0)).collect();
        ids.sort_unstable();
        for id in ids {
            self.out.put(b"\n; %");
            self.out.put(names.get(id).as_bytes());
            self.number_after(" = ", id.0);
        }
        self.printer.paint(&mut self.out, Color::Reset);
        self.out.put(b"\n");
    }

    fn number_after(&mut self, text: &str, number: u32) {
        self.out.put(text.as_bytes());
        print_integer(self.out.bytes_mut(), number);
    }
}

fn is_newer_than_grammar(error: &OperandError) -> bool {
    matches!(error.fault, OperandFault::UnknownOpcode | OperandFault::UnknownValue | OperandFault::UnknownExtInst)
}
