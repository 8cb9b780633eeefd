//! Section headings, and the comments that trail instructions.

use super::buffer::Buffer;
use super::operands::{Color, Printer};
use super::{DisassembleOptions, INDENT};
use crate::binary::{Instruction, Section};
use crate::diagnostic::printable;
use crate::grammar::tables::Declares;
use crate::spirv::{Id, Op};
use crate::text::literal::print_integer;
use hashbrown::HashMap;

#[derive(Default)]
pub struct Comments {
    /// Which of [`HEADINGS`] have been printed.
    printed: [bool; HEADINGS.len()],
    /// The decorations seen so far on each id, each after ", ".
    decorations: HashMap<Id, Buffer>,
    /// The column of the previous line's comment, with which the next aligns.
    column: usize,
    comment: Buffer,
}

const HEADINGS: [&str; 3] = ["; Debug Information\n", "; Annotations\n", "; Types, variables and constants\n"];

impl Comments {
    /// Appends the heading that `instruction` opens, if any.
    pub fn heading(
        &mut self,
        out: &mut Buffer,
        printer: &Printer,
        options: &DisassembleOptions,
        instruction: Instruction,
    ) {
        let (op, grammar) = (instruction.op(), printer.module.grammar());
        let indent = if options.indent { INDENT } else { 0 };
        let heading = match Section::of(op, grammar) {
            Section::Sources | Section::Names | Section::Processes => 0,
            Section::Declarations if matches!(op, Op::Line | Op::NoLine) => 0,
            Section::Annotations if op != Op::DecorationGroup => 1,
            Section::Declarations if grammar.row(op).declares == Declares::Type => 2,
            Section::Code if op == Op::Function => {
                out.put(if options.nested_indent { b"\n\n" } else { b"\n" });
                out.spaces(indent);
                [b"; Function ", printer.names.get(instruction.id(2)).as_bytes(), b"\n"]
                    .iter()
                    .for_each(|part| out.put(part));
                return;
            }
            _ => return,
        };
        if !std::mem::replace(&mut self.printed[heading], true) {
            out.put(b"\n");
            out.spaces(indent);
            out.put(HEADINGS[heading].as_bytes());
        }
    }

    /// Appends the comment of `instruction`, whose text is at `out[line_start..]`.
    pub fn trail(
        &mut self,
        out: &mut Buffer,
        printer: &Printer,
        options: &DisassembleOptions,
        instruction: Instruction,
        line_start: usize,
    ) {
        self.comment.truncate(0);
        if options.offsets {
            self.comment.put(b", ");
            printer.paint(&mut self.comment, Color::Grey);
            let digit = |place: usize| b"0123456789abcdef"[(instruction.offset() * 4) >> (28 - 4 * place) & 15];
            self.comment.put(b"0x");
            self.comment.put(&std::array::from_fn::<u8, 8, _>(digit));
            printer.paint(&mut self.comment, Color::Reset);
        }
        if options.comments {
            self.describe(printer, instruction);
        }
        let Some(comment) = self.comment.bytes_mut().get(", ".len()..) else { return self.end_run() };
        let width = visible_width(&out.bytes_mut()[line_start..]);
        let column = (width + 2).max(self.column).max(50).next_multiple_of(4);
        self.column = column.min(256);
        out.spaces(column - width);
        out.put(b"; ");
        if options.exact && comment.contains(&b'\n') {
            // A decoration's string must not end the comment.
            out.put(printable(&String::from_utf8_lossy(comment)).as_bytes());
        } else {
            out.put(comment);
        }
    }

    /// Notes a line without a comment.
    pub fn end_run(&mut self) {
        self.column = 0;
    }

    fn describe(&mut self, printer: &Printer, instruction: Instruction) {
        match (instruction.op(), instruction.result_id()) {
            (Op::Name, _) => {
                self.comment.put(b", id %");
                print_integer(self.comment.bytes_mut(), instruction.word(1));
            }
            (Op::Decorate, _) => {
                let text = self.decorations.entry(instruction.id(1)).or_default();
                text.put(b",");
                // The instruction has just been printed, so its operands are printable.
                printer
                    .module
                    .operands(instruction)
                    .skip(1)
                    .flatten()
                    .for_each(|operand| _ = printer.operand(text, operand));
            }
            (_, Some(id)) => self.decorations.get_mut(&id).map_or((), |text| self.comment.put(text.bytes_mut())),
            _ => {}
        }
    }
}

/// The length in bytes without colour sequences.
fn visible_width(line: &[u8]) -> usize {
    let (mut width, mut rest) = (0, line);
    while let Some(escape) = memchr::memchr(0x1B, rest) {
        width += escape;
        rest = memchr::memchr(b'm', &rest[escape..]).map_or(&[], |end| &rest[escape + end + 1..]);
    }
    width + rest.len()
}
