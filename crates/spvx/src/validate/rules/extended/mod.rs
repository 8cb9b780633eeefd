//! Extended instruction sets: their imports, and the dispatch to each set's table.

mod clspv;
mod debug_info;
mod glsl;
mod graph_debug_info;
mod opencl;

pub use debug_info::source_text as debug_source_text;

use super::prelude::*;
use crate::grammar::{ExtSet, Import};
use crate::validate::structure::check_capabilities;

pub const TABLE: Table = table! { Op:
    ExtInstImport => rule(import),
    ExtInst => rule(call).with_pointers().taking(Marks::UNTYPED),
    ExtInstWithForwardRefsKHR => rule(call_with_forward_references).taking(Marks::UNTYPED.or(Marks::FORWARD)),
};

dispatch!(GLSL = &[glsl::TABLE]);
dispatch!(OPENCL = &[opencl::TABLE]);

/// The first operand of an extended instruction.
const FIRST: usize = 5;

fn is_debug_info(set: Import) -> bool {
    matches!(set, Import::Known(ExtSet::ShaderDebugInfo | ExtSet::OpenClDebugInfo | ExtSet::DebugInfo))
}

#[inline]
pub fn operands_taken(s: &Site, takes: Marks) -> Marks {
    match s.cx.set_of(s.instruction) {
        Some(set) if s.cx.module.grammar().is_non_semantic(set) => {
            takes.or(Marks::ANYTHING.without(Marks::SMALL)).or(Marks::NON_SEMANTIC)
        }
        Some(set) if is_debug_info(set) => takes.or(Marks::ANYTHING).or(Marks::FORWARD),
        _ => takes,
    }
}

pub fn may_refer_ahead(s: &Site, word: usize) -> bool {
    match s.cx.set_of(s.instruction) {
        Some(Import::Known(set @ (ExtSet::OpenClDebugInfo | ExtSet::DebugInfo))) => {
            debug_info::may_refer_ahead(s, set, word)
        }
        _ => word >= FIRST,
    }
}

/// The number after the last dot in the name of the set that `import` declares.
fn revision(import: Instruction) -> Option<u32> {
    import.string(2).text().rsplit('.').next()?.parse().ok()
}

fn import(s: &Site) -> Check {
    let (cx, name, set) = (s.cx, s.string(2), s.cx.module.import(s.id(1)).unwrap_or(Import::NonSemantic));
    require!(set != Import::Unknown, s.at(2), Rule::UnknownSet, "\"{name}\" is not a known extended instruction set"; help("`--grammar` loads the grammar of a new set"));
    if cx.module.grammar().is_non_semantic(set)
        && cx.version < Version::V1_6
        && !cx.has_extension("SPV_KHR_non_semantic_info")
    {
        let fault = s.at(2).fault(
            Rule::Extension,
            format_args!("a non-semantic set needs the extension SPV_KHR_non_semantic_info, or SPIR-V 1.6"),
        );
        fault
            .help("declare `OpExtension \"SPV_KHR_non_semantic_info\"`")
            .once_for_name("SPV_KHR_non_semantic_info")
            .report()?;
    }
    let revisions = match set {
        Import::Known(ExtSet::ShaderDebugInfo) => 100..=u32::MAX,

        _ if graph_debug_info::is_imported_by(s.instruction) => return graph_debug_info::check_import(s),
        _ => return Ok(()),
    };
    require!(
        revision(s.instruction).is_some_and(|revision| revisions.contains(&revision)),
        s.at(2),
        Rule::UnknownSet,
        "\"{name}\" does not end in a known revision of its set"
    );
    Ok(())
}

fn call(s: &Site) -> Check {
    let row = match s.cx.set_of(s.instruction) {
        Some(Import::Known(ExtSet::GlslStd450)) => GLSL.get(s.word(4)),
        Some(Import::Known(ExtSet::OpenClStd)) => OPENCL.get(s.word(4)),
        Some(Import::Known(set @ (ExtSet::ShaderDebugInfo | ExtSet::OpenClDebugInfo))) => {
            return debug_info::check(s, set == ExtSet::ShaderDebugInfo);
        }
        Some(Import::Known(ExtSet::ClspvReflection)) => return clspv::check(s),
        Some(Import::Known(ExtSet::DebugPrintf)) => {
            return s.expect_kind(1, Op::TypeVoid).and_then(|()| s.expect_def(FIRST, &[Op::String]));
        }
        _ if s.cx.has(Capability::GraphARM) && graph_debug_info::is_imported_by(s.def(3)) => {
            return graph_debug_info::check(s);
        }
        Some(Import::Known(set)) => {
            let info = s.cx.module.grammar().ext_instruction(set, s.word(4));
            return info.map_or(Ok(()), |info| check_capabilities(&s.at(4), info.gate(), info.name()));
        }
        _ => None,
    };
    row.map_or(Ok(()), |row| row.check(s, FIRST))
}

fn call_with_forward_references(s: &Site) -> Check {
    let is_non_semantic = s.cx.set_of(s.instruction).is_some_and(|set| s.cx.module.grammar().is_non_semantic(set));
    require!(is_non_semantic, s.at(3), Rule::ForwardReferences, "only a non-semantic instruction may refer ahead");
    let refers_ahead = s.ids_from(FIRST).any(|id| s.cx.module.def(id).offset() >= s.offset());
    require!(refers_ahead, s, Rule::ForwardReferences, "no operand refers ahead, so this must be an OpExtInst");
    call(s)
}

#[cfg(test)]
mod tests {
    use crate::grammar::{ExtSet, Grammar};

    #[test]
    fn every_instruction_of_the_standard_sets_has_a_row() {
        let numbers = |set| Grammar::builtin().ext_instructions(set);
        assert_eq!(
            numbers(ExtSet::GlslStd450).find(|info| super::GLSL.get(info.number()).is_none()).map(|info| info.name()),
            None
        );
        assert_eq!(
            numbers(ExtSet::OpenClStd).find(|info| super::OPENCL.get(info.number()).is_none()).map(|info| info.name()),
            None
        );
    }
}
