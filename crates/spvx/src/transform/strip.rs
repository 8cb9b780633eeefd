//! Removes what a device does not need.

use super::Result;
use super::sweep::{Fate, Sweep};
use crate::binary::{Annotation, Instruction, InstructionBuf, Module};
use crate::edit::Editor;
use crate::grammar::{ExtSet, Import};
use crate::spirv::{Decoration, Id, Op, ShaderDebugInfo};
use std::borrow::Cow;

/// A set of the kinds of thing that [`strip`] removes. Join them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strip(u8);

impl Strip {
    /// Source text, the source language and the record of tools, also the text within debug information.
    pub const SOURCE: Strip = Strip(1);
    /// Line numbers, also those within debug information.
    pub const LINES: Strip = Strip(1 << 1);
    /// `OpName` and `OpMemberName`.
    pub const NAMES: Strip = Strip(1 << 2);
    /// Debug information, and the non-semantic sets that have no kind of their own.
    pub const NON_SEMANTIC: Strip = Strip(1 << 3);
    /// `UserSemantic`, `UserTypeGOOGLE` and `CounterBuffer`, which most Vulkan devices refuse.
    pub const HLSL: Strip = Strip(1 << 4);
    /// Calls of `debugPrintf`.
    pub const DEBUG_PRINTF: Strip = Strip(1 << 5);
    /// The reflection of clspv, without which a runtime cannot launch the kernels.
    pub const CLSPV_REFLECTION: Strip = Strip(1 << 6);
    /// All but the last two, whose loss shows when the module runs.
    pub const ALL: Strip = Strip((1 << 5) - 1);

    fn has(self, kinds: Strip) -> bool {
        self.0 & kinds.0 != 0
    }
}

impl std::ops::BitOr for Strip {
    type Output = Strip;

    fn bitor(self, other: Strip) -> Strip {
        Strip(self.0 | other.0)
    }
}

/// Removes the chosen kinds, with the strings, imports and extensions that only they needed.
pub fn strip<'a>(module: &Module<'a>, kinds: Strip) -> Result<Module<'a>> {
    let goes = |kind| if kinds.has(kind) { Fate::Goes } else { Fate::Stays };
    let removes_ids = kinds.has(Strip(!(Strip::NAMES | Strip::HLSL).0));
    let has_text = kinds.has(Strip::SOURCE)
        && !kinds.has(Strip::NON_SEMANTIC)
        && module.imports().any(|(id, _)| is_debug_set(module, id));
    let module = &*if has_text { Cow::Owned(without_source_text(module)?) } else { Cow::Borrowed(module) };
    let spare_extensions = spare_extensions(module, kinds);
    let fate = |instruction: Instruction| match instruction.op() {
        Op::Source | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed => goes(Strip::SOURCE),
        Op::Line | Op::NoLine => goes(Strip::LINES),
        Op::Name | Op::MemberName => goes(Strip::NAMES),
        Op::String if removes_ids => Fate::Goes,
        Op::ExtInstImport => goes(kind_of_set(module, instruction.id(1))),
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
            goes(kind_of_set(module, instruction.id(3)) | kind_within_set(module, instruction))
        }
        Op::Extension if spare_extensions.iter().any(|&name| instruction.string(1) == name) => Fate::Goes,
        Op::Decorate | Op::DecorateId | Op::DecorateString | Op::MemberDecorate | Op::MemberDecorateString
            if is_hlsl(instruction) =>
        {
            goes(Strip::HLSL)
        }
        _ => Fate::Stays,
    };
    if !removes_ids {
        let mut editor = Editor::new(module);
        module
            .globals()
            .filter(|&instruction| fate(instruction) == Fate::Goes)
            .for_each(|instruction| editor.remove(instruction));
        return Ok(editor.finish()?);
    }
    let stripped = Sweep::new(module, fate, [])?.finish()?;
    without_non_semantic_extensions(stripped, kinds)
}

fn is_hlsl(instruction: Instruction) -> bool {
    let kinds = [Decoration::UserSemantic, Decoration::UserTypeGOOGLE, Decoration::CounterBuffer];
    Annotation::read(instruction).is_some_and(|annotation| kinds.contains(&annotation.decoration))
}

/// The extensions of the HLSL decorations, but for those that also bring an instruction that stays.
fn spare_extensions(module: &Module, kinds: Strip) -> Vec<&'static str> {
    if !kinds.has(Strip::HLSL) || module.extensions().all(|name| !name.bytes().starts_with(b"SPV_GOOGLE_")) {
        return Vec::new();
    }
    let is_needed = |name: &str| {
        let others = module.decorations().map(|annotation| annotation.instruction).filter(|&other| !is_hlsl(other));
        let mut gates = others.filter_map(|other| Some(module.grammar().instruction(other.op())?.gate()));
        gates.any(|gate| {
            !gate.is_core_in(module.header().version) && gate.extensions().any(|extension| extension == name)
        })
    };
    ["SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type", "SPV_GOOGLE_decorate_string"]
        .into_iter()
        .filter(|name| !is_needed(name))
        .collect()
}

pub(super) fn is_debug_set(module: &Module, set: Id) -> bool {
    matches!(
        module.import(set),
        Some(Import::Known(ExtSet::ShaderDebugInfo | ExtSet::OpenClDebugInfo | ExtSet::DebugInfo))
    )
}

#[inline]
fn kind_of_set(module: &Module, set: Id) -> Strip {
    match module.import(set) {
        Some(Import::Known(ExtSet::DebugPrintf)) => Strip::DEBUG_PRINTF,
        Some(Import::Known(ExtSet::ClspvReflection)) => Strip::CLSPV_REFLECTION,
        Some(import) if module.grammar().is_non_semantic(import) || is_debug_set(module, set) => Strip::NON_SEMANTIC,
        _ => Strip::default(),
    }
}

#[inline]
fn kind_within_set(module: &Module, instruction: Instruction) -> Strip {
    match ShaderDebugInfo(instruction.word(4)) {
        _ if module.import(instruction.id(3)) != Some(Import::Known(ExtSet::ShaderDebugInfo)) => Strip::default(),
        ShaderDebugInfo::DebugLine | ShaderDebugInfo::DebugNoLine => Strip::LINES,
        ShaderDebugInfo::DebugSourceContinued => Strip::SOURCE,
        _ => Strip::default(),
    }
}

/// `DebugSource` has one number in both sets that have it. Its last, optional operand is the text.
fn without_source_text<'a>(module: &Module<'a>) -> Result<Module<'a>> {
    let mut editor = Editor::new(module);
    for source in
        module.instructions().filter(|instruction| instruction.op().is_ext_inst() && instruction.word_count() > 6)
    {
        if is_debug_set(module, source.id(3)) && source.word(4) == ShaderDebugInfo::DebugSource.0 {
            editor.replace(source, &InstructionBuf { op: source.op(), operands: source.words()[1..6].to_vec() });
        }
    }
    Ok(editor.finish()?)
}

fn without_non_semantic_extensions(module: Module, kinds: Strip) -> Result<Module> {
    let is_spare = |instruction: &Instruction| match instruction.string(1) {
        name if name == "SPV_KHR_non_semantic_info" => {
            module.imports().all(|(_, set)| !set.bytes().starts_with(b"NonSemantic."))
        }
        name if name == "SPV_KHR_relaxed_extended_instruction" => {
            module.instructions().all(|other| other.op() != Op::ExtInstWithForwardRefsKHR)
        }
        _ => false,
    };
    let preamble = module.globals().take_while(|instruction| instruction.op() != Op::MemoryModel);
    let spare: Vec<_> = preamble.filter(|instruction| instruction.op() == Op::Extension).filter(is_spare).collect();
    if spare.is_empty() || !kinds.has(Strip::NON_SEMANTIC | Strip::DEBUG_PRINTF | Strip::CLSPV_REFLECTION) {
        return Ok(module);
    }
    let mut editor = Editor::new(&module);
    spare.into_iter().for_each(|extension| editor.remove(extension));
    Ok(editor.finish()?)
}
