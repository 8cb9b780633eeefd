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
    #[inline(never)]
    pub fn trail(
        &mut self,
        out: &mut Buffer,
        printer: &Printer,
        options: &DisassembleOptions,
        instruction: Instruction,
        line_start: usize,
    ) {
        self.comment.truncate(0);
        if options.comments {
            self.describe(printer, instruction);
        }
        if !options.offsets && self.comment.len() == 0 {
            return self.end_run();
        }
        let line = &out.bytes_mut()[line_start..];
        let has_no_string = printer.module.grammar().row(instruction.op()).shape.fits(instruction.word_count());
        let width = if has_no_string && !options.color { line.len() } else { visible_width(line) };
        let column = (width + 2).max(self.column).max(50).next_multiple_of(4);
        self.column = column.min(256);
        out.spaces_up_to::<64>(column - width);
        out.put(b"; ");
        if options.offsets {
            printer.paint(out, Color::Grey);
            out.put(b"0x");
            out.put(&hexadecimal(instruction.offset() as u32 * 4));
            printer.paint(out, Color::Reset);
        }
        let comment = &self.comment.bytes_mut()[if options.offsets { 0 } else { ", ".len() }..];
        if options.exact && comment.contains(&b'\n') {
            // A decoration's string must not end the comment.
            out.put(printable(&String::from_utf8_lossy(comment)).as_bytes());
        } else if !comment.is_empty() {
            out.put(comment);
        }
    }

    /// Notes a line without a comment.
    pub fn end_run(&mut self) {
        self.column = 0;
    }

    #[inline(never)]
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

/// All eight digits are made at once.
fn hexadecimal(value: u32) -> [u8; 8] {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let spread = |bits: u64, by: u32, kept: u64| (bits | bits << by) & kept;
    let digits =
        spread(spread(spread(value.into(), 16, 0x0000_FFFF_0000_FFFF), 8, 0x00FF_00FF_00FF_00FF), 4, EACH * 15);
    let letters = (digits + EACH * 6) >> 4 & EACH;
    (digits + EACH * u64::from(b'0') + letters * u64::from(b'a' - b'9' - 1)).to_be_bytes()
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
