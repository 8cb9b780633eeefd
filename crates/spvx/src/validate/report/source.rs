//! Finds the line of shader source behind an instruction.

use super::SourceLine;
use crate::binary::Instruction;
use crate::diagnostic::{Excerpt, printable};
use crate::grammar::{ExtSet, Import};
use crate::spirv::{Id, Op, ShaderDebugInfo as Debug};
use crate::validate::context::Context;
use crate::validate::rules::extended::debug_source_text;

/// The offsets at which the current source position changes.
pub struct Sources<'a> {
    cx: &'a Context<'a>,
    /// From each offset on, the instruction that gives the position, or none.
    changes: Vec<(usize, Option<Instruction<'a>>)>,
    /// Each variable or function with the debug instruction that describes it.
    described: Vec<(Id, Instruction<'a>)>,
    sources: Vec<Instruction<'a>>,
}

impl<'a> Sources<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        let mut sources = Sources { cx, changes: Vec::new(), described: Vec::new(), sources: Vec::new() };
        let mut is_open = false;
        for instruction in cx.module.instructions() {
            let is_debug = cx.set_of(instruction) == Some(Import::Known(ExtSet::ShaderDebugInfo));
            let position = match (instruction.op(), is_debug.then_some(Debug(instruction.word(4)))) {
                (Op::Line, _) | (_, Some(Debug::DebugLine)) => Some(instruction),
                (Op::NoLine, _) | (_, Some(Debug::DebugNoLine)) => None,
                (op, _) if is_open && (op.is_terminator() || op == Op::FunctionEnd) => None,
                (op, debug) => {
                    match (op, debug) {
                        (Op::Source, _) => sources.sources.push(instruction),
                        (_, Some(Debug::DebugGlobalVariable)) => {
                            sources.described.push((instruction.id(12), instruction))
                        }
                        (_, Some(Debug::DebugDeclare | Debug::DebugFunctionDefinition)) => {
                            sources.described.push((instruction.id(6), cx.module.def(instruction.id(5))));
                        }
                        _ => {}
                    }
                    continue;
                }
            };
            is_open = position.is_some();
            sources.changes.push((instruction.end(), position));
        }
        sources
    }

    pub fn line_at(&self, offset: usize) -> Option<SourceLine> {
        let (cx, module) = (self.cx, self.cx.module);
        let result = module.instruction_at(offset).result_id();
        let described = self.described.iter().find(|&&(id, _)| Some(id) == result).map(|&(_, description)| description);
        let current = || self.changes[..self.changes.partition_point(|&(start, _)| start <= offset)].last()?.1;
        let position = described.or_else(current)?;
        let (file, text, line, column) = if position.op() == Op::Line {
            (position.id(1), self.text_of_file(position.id(1)), position.word(2), position.word(3))
        } else {
            let [source, line, column] =
                if Debug(position.word(4)) == Debug::DebugLine { [5, 6, 8] } else { [7, 8, 9] };
            let (source, number) = (module.def(position.id(source)), |word| cx.word_constant(position.id(word)));
            (source.id(5), debug_source_text(cx, source), number(line)?, number(column).unwrap_or(0))
        };
        let file = printable(&module.def(file).string(2).text()).into_owned();
        Some(SourceLine { file, line, column, excerpt: excerpt(&text, line, column) })
    }

    fn text_of_file(&self, file: Id) -> Vec<u8> {
        let Some(source) = self.sources.iter().find(|source| source.id(3) == file) else { return Vec::new() };
        let later = self
            .cx
            .module
            .instructions_in(source.end()..usize::MAX)
            .take_while(|next| next.op() == Op::SourceContinued);
        let parts = [source.string(4)].into_iter().chain(later.map(|next| next.string(1)));
        parts.flat_map(|part| part.bytes().into_owned()).collect()
    }
}

fn excerpt(text: &[u8], line: u32, column: u32) -> Option<Excerpt> {
    // glslang puts comments and a `#line 1` before the source that it embeds.
    let is_preamble = text.starts_with(b"// OpModuleProcessed");
    let marker = memchr::memmem::find(text, b"#line 1\n").filter(|_| is_preamble);
    let text = &text[marker.map_or(0, |start| start + b"#line 1\n".len())..];
    let content = text.split(|&byte| byte == b'\n').nth((line as usize).checked_sub(1)?)?.trim_ascii_end();
    let indent = content.len() - content.trim_ascii_start().len();
    let mark = match (column as usize).checked_sub(1).filter(|start| (indent..content.len()).contains(start)) {
        Some(start) => {
            start
                ..start
                    + content[start..].iter().take_while(|c| c.is_ascii_alphanumeric() || **c == b'_').count().max(1)
        }
        None => indent..content.len(),
    };
    (!content.is_empty()).then(|| Excerpt { line: line as usize, ..Excerpt::new(content, mark) })
}
