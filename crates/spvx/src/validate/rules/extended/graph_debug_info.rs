//! `NonSemantic.Graph.DebugInfo`. It is newer than the grammar, so its instructions go by number.

use super::{FIRST, revision};
use crate::validate::rules::prelude::*;

const GRAPH: u32 = 1;
const OPERATION: u32 = 2;
const TENSOR: u32 = 3;

pub fn is_imported_by(import: Instruction) -> bool {
    import.string(2).bytes().starts_with(b"NonSemantic.Graph.DebugInfo.")
}

pub fn check_import(s: &Site) -> Check {
    require!(
        revision(s.instruction) == Some(1),
        s.at(2),
        Rule::UnknownSet,
        "\"{}\" does not end in a known revision of its set",
        s.string(2)
    );
    require!(s.cx.has_extension("SPV_ARM_graph"), s.at(2), Rule::Extension, "this set needs the extension SPV_ARM_graph"; once_for_name("SPV_ARM_graph"));
    Ok(())
}

pub fn check(s: &Site) -> Check {
    s.expect_kind(1, Op::TypeVoid)?;
    match s.word(4) {
        GRAPH => s.expect_def(FIRST, &[Op::GraphARM])?,
        OPERATION => operation(s)?,
        TENSOR => tensor(s)?,
        _ => return Ok(()),
    }
    s.expect_def(FIRST + 1, &[Op::String])
}

fn operation(s: &Site) -> Check {
    let (cx, described) = (s.cx, s.def(FIRST));
    if !(described.op().is_ext_inst() && described.id(3) == s.id(3) && described.word(4) == GRAPH) {
        return s.wrong_def(FIRST, "a DebugGraph");
    }
    require!(s.has(FIRST + 2), s, Rule::DebugInfo, "a DebugOperation lists at least one instruction");
    let graph = cx.module.def(described.id(FIRST));
    let graphs = cx
        .caches
        .graphs
        .get_or_init(|| cx.module.code().filter(|other| other.op() == Op::GraphARM).map(Instruction::offset).collect());
    for word in FIRST + 2..s.word_count() {
        let before = graphs.partition_point(|&start| start < s.def(word).offset());
        let is_within = graphs[..before].last() == Some(&graph.offset());
        require!(is_within, s.at(word), Rule::DebugInfo, "{} is not an instruction of this graph", s.shown(word); see(graph, "the graph"));
    }
    Ok(())
}

fn tensor(s: &Site) -> Check {
    let (cx, ty) = (s.cx, s.ty(FIRST));
    let is_tensor = |id| cx.ty(id).op == Op::TypeTensorARM;
    let holds_tensors = if ty.op == Op::TypeStruct {
        ty.lanes > 0 && cx.members(ty.id).all(is_tensor)
    } else {
        ty.is_array() && is_tensor(ty.element)
    };
    if !is_tensor(ty.id) && !holds_tensors {
        s.mismatch(FIRST, format_args!("be a tensor, or an array or structure of tensors"))?;
    }
    require!(
        s.has(FIRST + 2) == holds_tensors,
        s,
        Rule::DebugInfo,
        "a DebugTensor has an index exactly when it describes one of several tensors"
    );
    if holds_tensors {
        s.expect_def(FIRST + 2, &[Op::Constant]).and_then(|()| s.expect(FIRST + 2, UINT32))
    } else {
        Ok(())
    }
}
