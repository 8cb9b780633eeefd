//! Draws control-flow graphs in the language of Graphviz.

use crate::binary::{Block, Function, Module, Number, NumberKind};
use crate::diagnostic::printable;
use crate::spirv::{Id, Op};
use crate::text::Names;
use std::fmt::{self, Write};

const MERGE: &str = "#1f6fb2";
const CONTINUE: &str = "#2b8a3e";

/// One graph with a cluster for each function that has a body and for which `is_wanted` holds.
///
/// Branches are solid arrows. A dashed arrow leads from a header to its merge block, and a dotted one to its
/// continue target. Blocks have the names that the disassembler gives them.
pub fn control_flow_graphs(module: &Module, mut is_wanted: impl FnMut(Function) -> bool) -> String {
    let mut drawing = Drawing {
        module,
        names: Names::new(module),
        roles: module.id_map(),
        titles: Default::default(),
        out: String::new(),
    };
    for entry in module.entry_points() {
        _ = write!(
            drawing.titles.entry(entry.function).or_default(),
            "\\n{} entry point {}",
            entry.model,
            escaped(&entry.name.text())
        );
    }
    drawing.out += "digraph {\n  graph [fontname=Helvetica]\n  node [fontname=Helvetica, shape=box, style=filled, fillcolor=white]\n";
    drawing.out += "  edge [fontname=Helvetica, fontsize=10]\n";
    for function in module.functions().filter(|&function| function.blocks().next().is_some() && is_wanted(function)) {
        // Writing to a string cannot fail.
        _ = drawing.function(function);
    }
    drawing.out + "}\n"
}

struct Drawing<'m> {
    module: &'m Module<'m>,
    names: Names,
    /// Whether each block is a merge block, and whether it is a continue target.
    roles: crate::binary::IdMap<[bool; 2]>,
    titles: hashbrown::HashMap<Id, String>,
    out: String,
}

impl Drawing<'_> {
    fn function(&mut self, function: Function) -> fmt::Result {
        let (id, blocks) = (function.id(), function.blocks().collect::<Vec<_>>());
        let title = self.titles.get(&id).map_or("", String::as_str);
        writeln!(self.out, "  subgraph cluster_{} {{\n    label=\"%{}{title}\"", id.0, escaped(&self.names.get(id)))?;
        for merge in blocks.iter().filter_map(|block| block.merge) {
            self.roles.get_mut(merge.id(1))[0] = true;
            if merge.op() == Op::LoopMerge {
                self.roles.get_mut(merge.id(2))[1] = true;
            }
        }
        blocks.iter().enumerate().try_for_each(|(index, &block)| self.node(block, index == 0))?;
        blocks.iter().try_for_each(|&block| self.edges(block))?;
        writeln!(self.out, "  }}")
    }

    fn node(&mut self, block: Block, is_entry: bool) -> fmt::Result {
        let ([is_merge, is_continue], header) = (self.roles.get(block.id()), block.merge.map(|merge| merge.op()));
        let is_exit = !matches!(block.last.op(), Op::Branch | Op::BranchConditional | Op::Switch);
        let notes = [
            (is_entry, "entry"),
            (is_merge, "merge"),
            (is_continue, "continue"),
            (header == Some(Op::LoopMerge), "loop header"),
            (header == Some(Op::SelectionMerge), "selection header"),
            (
                is_exit,
                if block.last.op().is_terminator() {
                    block.last.op().name().unwrap_or_default()
                } else {
                    "no terminator"
                },
            ),
        ];
        write!(self.out, "    {} [label=\"%{}", block.id().0, escaped(&self.names.get(block.id())))?;
        notes.iter().filter(|note| note.0).try_for_each(|(_, note)| write!(self.out, "\\n{note}"))?;
        let fill = match (is_continue, is_merge) {
            (true, _) => ", fillcolor=\"#d9f2dd\"",
            (_, true) => ", fillcolor=\"#dcebf9\"",
            _ => "",
        };
        writeln!(self.out, "\"{fill}{}]", if is_entry || is_exit { ", penwidth=2" } else { "" })
    }

    fn edges(&mut self, block: Block) -> fmt::Result {
        let (from, last) = (block.id().0, block.last);
        let selector = self.module.number_type(self.module.type_of(last.id(1)));
        let mut targets = Vec::new();
        self.module.for_each_target(last, |word, target| {
            let label = match (last.op(), word, selector) {
                (Op::BranchConditional, ..) => (word == 2).to_string(),
                (Op::Switch, 2, _) => "default".to_owned(),
                (Op::Switch, _, Some(ty)) => {
                    let bits = Number { ty, words: &last.words()[word - ty.word_count()..word] }.bits().unwrap_or(0);
                    match (ty.kind, ty.width) {
                        (NumberKind::Signed, ..=32) => (bits as i32).to_string(),
                        (NumberKind::Signed, _) => (bits as i64).to_string(),
                        _ => bits.to_string(),
                    }
                }
                _ => String::new(),
            };
            targets.push((target, label));
        });
        // The cases that share a block share an arrow.
        targets.sort_by_key(|(target, _)| *target);
        for arrow in targets.chunk_by(|a, b| a.0 == b.0) {
            write!(self.out, "    {from} -> {}", arrow[0].0.0)?;
            match super::error::list(arrow.iter().map(|(_, label)| label)) {
                label if label.is_empty() => writeln!(self.out)?,
                label => writeln!(self.out, " [label=\" {label}\"]")?,
            }
        }
        let Some(merge) = block.merge else { return Ok(()) };
        let arrows = [(1, "merge", "dashed", MERGE), (2, "continue", "dotted", CONTINUE)];
        for (word, label, style, color) in arrows.into_iter().take(if merge.op() == Op::LoopMerge { 2 } else { 1 }) {
            let look = format!("style={style}, color=\"{color}\", fontcolor=\"{color}\", arrowhead=empty");
            writeln!(self.out, "    {from} -> {} [label=\" {label}\", {look}]", merge.word(word))?;
        }
        Ok(())
    }
}

/// Text for a quoted label, in which Graphviz would act on backslashes and on entities. It is cut short of
/// the length at which Graphviz gives up.
fn escaped(text: &str) -> String {
    let text: String = text.chars().take(200).collect();
    printable(&text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
