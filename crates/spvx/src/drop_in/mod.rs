//! The tools as SPIRV-Tools presents them: one diagnostic for each call, with a result code.
//!
//! The C library and the programs `spirv-val`, `spirv-as` and `spirv-dis` stand on this.
//!
//! ```
//! use spvx::drop_in::{self, Code};
//!
//! let text = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450  OpKill";
//! let words = drop_in::assemble(text.as_bytes(), &Default::default())?;
//! let diagnostic = drop_in::validate(&words, &Default::default()).unwrap_err();
//! assert_eq!((diagnostic.code, diagnostic.index), (Code::InvalidLayout, 4));
//! # Ok::<(), drop_in::Diagnostic>(())
//! ```

mod codes;
mod read;

pub use codes::Code;
pub use read::{Readable, refusal};

use crate::binary::{ByteOrder, Module};
use crate::grammar::Grammar;
use crate::target::{Api, Target};
use crate::text::{self, AssembleOptions, DisassembleOptions};
use crate::validate::{self, Finding, Report, Rule};
use std::fmt;

/// The release of SPIRV-Tools whose interfaces these are.
pub const RELEASE: &str = "2026.4";

/// Names spvx and that release, in the form that build scripts search for.
pub fn version_details() -> String {
    format!("spvx {}, in place of SPIRV-Tools v{RELEASE}", env!("CARGO_PKG_VERSION"))
}

/// A target as `spvTargetEnvDescription` gives it, which scripts look for in the output of `--version`.
pub fn describe(target: Target) -> String {
    let (version, (major, minor)) = (target.spirv_version(), target.api_version());
    let (api, profile) = match target.api() {
        Api::Universal => return format!("SPIR-V {version}"),
        Api::Vulkan => ("Vulkan", ""),
        Api::OpenGl => ("OpenGL", ""),
        Api::OpenCl => ("OpenCL", if target.is_embedded() { " Embedded Profile" } else { " Full Profile" }),
    };
    format!("SPIR-V {version} (under {api} {major}.{minor}{profile} semantics)")
}

/// The first fault of a call. It prints as `spvDiagnosticPrint` does, without the `error: `.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What the call returns.
    pub code: Code,
    /// In a text, the line and the column, counting from 0.
    pub line_and_column: Option<(usize, usize)>,
    /// In a text, the byte. In a binary, the instruction counting from 1, or 0 for none.
    pub index: usize,
    /// The cause, and for a finding the instructions on lines of their own.
    pub message: String,
}

impl Diagnostic {
    /// A fault that has no place.
    pub fn new(code: Code, message: impl ToString) -> Diagnostic {
        Diagnostic { code, line_and_column: None, index: 0, message: message.to_string() }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line_and_column, self.index) {
            (Some((line, column)), _) => {
                write!(f, "{}: {}: {}", line.wrapping_add(1), column.wrapping_add(1), self.message)
            }
            (None, 0) => f.write_str(&self.message),
            (None, index) => write!(f, "{index}: {}", self.message),
        }
    }
}

impl std::error::Error for Diagnostic {}

/// Assembles `text`, which ends at its first nul, as a C string does.
pub fn assemble(text: &[u8], options: &AssembleOptions) -> Result<Vec<u32>, Diagnostic> {
    let text = text::decode_text(text);
    let text = &text[..memchr::memchr(0, &text).unwrap_or(text.len())];
    let (mut words, order) = text::assemble_to_words(text, options, Grammar::builtin()).map_err(|all| {
        let error = &all.errors[0];
        let hint = error.suggestion.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        Diagnostic {
            code: if !options.preserve_numeric_ids && is_unknown_opcode(&text[error.offset.min(text.len())..]) {
                Code::InvalidLookup
            } else {
                Code::InvalidText
            },
            line_and_column: Some((error.excerpt.line.saturating_sub(1), error.excerpt.column.saturating_sub(1))),
            index: error.offset,
            message: error.message.clone() + &hint,
        }
    })?;
    if order != ByteOrder::NATIVE {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    Ok(words)
}

/// Whether `text` starts with a word that looks like an opcode's name, and is none.
fn is_unknown_opcode(text: &[u8]) -> bool {
    let word = text.split(|c| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    matches!(word, [b'O', b'p', b'A'..=b'Z', ..])
        && word != b"OpUnknown"
        && Grammar::builtin().instruction_named(word).is_none()
}

/// The text of `words` up to their first fault, and that fault.
pub fn disassemble(words: &[u32], options: &DisassembleOptions) -> (Vec<u8>, Result<(), Diagnostic>) {
    let Readable { module, rest } = match Readable::new(words) {
        Ok(readable) => readable,
        Err(diagnostic) => return (Vec::new(), Err(diagnostic)),
    };
    match text::disassemble_to_bytes(&module, options) {
        Ok(text) => (text, rest),
        Err(error) => {
            let offset = error.offset / 4;
            let refusal = refusal(&module, module.instruction_at(offset));
            let before = Module::from_words(&words[..offset]).ok();
            let text = before.and_then(|before| text::disassemble_to_bytes(&before, options).ok());
            (text.unwrap_or_default(), Err(refusal.unwrap_or_else(|| Diagnostic::new(Code::InvalidBinary, error))))
        }
    }
}

/// Validates `words`, and gives one finding.
pub fn validate(words: &[u32], options: &validate::Options) -> Result<(), Diagnostic> {
    let module = Module::from_words(words).map_err(Diagnostic::from)?;
    validate::validate(&module, options).map_err(|report| summarize(&module, &report))
}

/// The one diagnostic for all findings about `module`. As in SPIRV-Tools, only the header comes before a fault that
/// stops a parser.
pub fn summarize(module: &Module, report: &Report) -> Diagnostic {
    let first = report.findings.iter().min_by_key(|it| codes::lateness(it.rule)).expect("a report has a finding");
    let is_about_header = matches!(first.rule, Rule::Header | Rule::TargetVersion);
    let refusal = module.instructions().take_while(|_| !is_about_header).find_map(|it| refusal(module, it));
    let (finding, code) = match refusal {
        None => (first, Code::of(module, first)),
        Some(refusal) => match report.findings.iter().find(|finding| finding.instruction() == Some(refusal.index)) {
            Some(finding) => (finding, refusal.code),
            None => return refusal,
        },
    };
    let mut message = message(finding);
    if let more @ 1.. = report.findings.len() - 1 {
        message += &format!("  note: `spvx val` shows {more} more\n");
    }
    Diagnostic { code, line_and_column: None, index: finding.instruction().unwrap_or(0), message }
}

fn message(finding: &Finding) -> String {
    let vuid = finding.vuid.map(|vuid| format!("[{vuid}] ")).unwrap_or_default();
    let mut message = format!("{vuid}{} ({})\n", finding.message, finding.rule);
    message.extend(finding.place.iter().map(|place| format!("  {}\n", place.excerpt.text)));
    message.extend(finding.related.iter().map(|it| format!("  {}  ; {}\n", it.place.excerpt.text, it.note)));
    let source = finding.place.as_ref().and_then(|place| place.source.as_ref());
    message.extend(source.map(|source| format!("  note: compiled from {}:{}\n", source.file, source.line)));
    message.extend(finding.help.iter().map(|help| format!("  help: {help}\n")));
    message
}
