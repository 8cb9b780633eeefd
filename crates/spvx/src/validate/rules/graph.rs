//! Data graphs (`SPV_ARM_graph`).

use super::prelude::*;

const INDEX: Want = of(INT32).and(constant_index);

pub const TABLE: Table = table! { Op:
    GraphConstantARM => gives(kind(Op::TypeTensorARM), &[]),
    GraphARM => gives(kind(Op::TypeGraphARM), &[]),
    GraphEntryPointARM => rule(entry_point).taking(Marks::FORWARD).with_pointers(),
    GraphInputARM => needs(&[INDEX.repeated()]).then(|s| port(s, 1, 3)),
    GraphSetOutputARM => needs(&[ANY, INDEX.repeated()]).then(|s| port(s, 1, 2)),
    GraphEndARM => UNCHECKED,
};

pub fn check_graph_type(s: &Site) -> Check {
    require!(
        s.words_from(3).len() > s.word(2) as usize,
        s.at(2),
        Rule::GraphInterface,
        "a graph type lists its {} inputs, and then at least one output",
        s.word(2)
    );
    for word in 3..s.word_count() {
        let is_tensor = s.cx.without_array(s.declared(word)).op == Op::TypeTensorARM;
        require!(
            is_tensor,
            s.at(word),
            Rule::GraphInterface,
            "the inputs and outputs of a graph are tensors or arrays of them, which {} is not",
            s.shown(word)
        );
    }
    Ok(())
}

fn constant_index(s: &Site, word: usize) -> Check {
    if s.cx.vulkan {
        s.expect_constant(word, Rule::ConstantOperand.vuid(if s.op() == Op::GraphInputARM { 9931 } else { 9932 }))
    } else {
        Ok(())
    }
}

fn entry_point(s: &Site) -> Check {
    s.expect_def(1, &[Op::GraphARM])?;
    let (cx, first) = (s.cx, 2 + s.string(2).word_count());
    let ports = cx.module.def(s.type_id(1)).ids_from(3);
    require!(
        ports.len() == s.words_from(first).len(),
        s,
        Rule::GraphInterface,
        "the graph has {} inputs and outputs, and each needs one variable",
        ports.len()
    );
    for (word, port) in (first..).zip(ports) {
        s.expect_def(word, &[Op::Variable])?;
        s.expect_storage(word, &[StorageClass::UniformConstant], Rule::GraphInterface)?;
        if s.ty(word).pointee() != port {
            s.mismatch(word, format_args!("point to {}, as the graph's type says", cx.name(port)))?;
        }
    }
    Ok(())
}

/// An input or output, whose value is at `value` and whose index is at `index`.
fn port(s: &Site, value: usize, index: usize) -> Check {
    let (cx, is_input) = (s.cx, s.op() == Op::GraphInputARM);
    let graph_type = cx.module.def(cx.function().id(1));
    let Some(number) = s.integer(index).filter(|_| graph_type.op() == Op::TypeGraphARM) else { return Ok(()) };
    let Some((inputs, outputs)) = graph_type.words_from(3).split_at_checked(graph_type.word(2) as usize) else {
        return Ok(());
    };
    let ports = if is_input { inputs } else { outputs };
    require!(
        number < ports.len() as u64,
        s.at(index),
        Rule::GraphInterface,
        "the graph has {} of these, so none has the index {number}",
        ports.len()
    );
    let mut ty = cx.ty(Id(ports.get(number as usize).copied().unwrap_or(0)));
    if s.has(index + 1) {
        let is_in_range =
            cx.array_length(ty).zip(s.integer(index + 1)).is_none_or(|(length, element)| element < length);
        require!(
            ty.is_array() && is_in_range,
            s.at(index + 1),
            Rule::GraphInterface,
            "{} has no such element",
            cx.name(ty.id)
        );
        ty = cx.ty(ty.element);
    }
    s.expect_type(value, ty.id, "as the graph's type says")
}

/// No input is taken twice, and no output is set twice, whole or by element.
pub fn check_body(cx: &Context, graph: Instruction, end: usize) -> Check {
    let mut ports = Vec::new();
    for instruction in cx.module.instructions_in(graph.end().max(5)..end) {
        let index = match instruction.op() {
            Op::GraphInputARM => 3,
            Op::GraphSetOutputARM => 2,
            _ => continue,
        };
        let element = instruction.get(index + 1).map_or(Some(None), |id| cx.integer(Id(id)).map(Some));
        ports.extend(
            cx.integer(instruction.id(index))
                .zip(element)
                .map(|(number, element)| (index, number, element, instruction.offset())),
        );
    }
    ports.sort_unstable();
    for pair in ports.windows(2) {
        let [(index, number, element, first), (other_index, other_number, other_element, second)] = [pair[0], pair[1]];
        let clashes = (index, number) == (other_index, other_number) && (element.is_none() || element == other_element);
        require!(!clashes, cx.at_offset(first.max(second)).at(index), Rule::GraphInterface, "index {number} is used twice in this graph"; see(cx.module.instruction_at(first.min(second)), "first used here"));
    }
    Ok(())
}
