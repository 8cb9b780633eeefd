//! What the module as a whole must have, and must not have twice.

use crate::validate::rules::prelude::*;
use crate::validate::structure::Code;
use hashbrown::HashMap;

pub fn check(cx: &Context, code: &Code) {
    _ = check_entry_point_exists(cx, code);
    _ = check_variable_counts(cx, code);
    if !cx.has_extension("SPV_VALIDATOR_ignore_type_decl_unique") {
        check_unique_types(cx);
    }
    if cx.has(Capability::GraphARM) {
        _ = check_graphs(cx);
    }
}

fn check_entry_point_exists(cx: &Context, code: &Code) -> Check {
    let is_library = cx.has_any(&[Capability::Linkage, Capability::GraphARM]);
    let is_unreadable =
        || code.is_incomplete || cx.module.instructions().any(|instruction| instruction.op() == Op::EntryPoint);
    require!(
        !cx.entry_points.is_empty() || is_library || is_unreadable(),
        cx.at_module(),
        Rule::MissingInstruction,
        "the module has no OpEntryPoint";
        help("a library without one declares `OpCapability Linkage`")
    );
    Ok(())
}

fn check_variable_counts(cx: &Context, code: &Code) -> Check {
    let limits = cx.options.limits;
    cx.at_module().expect_within(
        code.globals.len(),
        limits.global_variables,
        "the number of global variables",
        "global-variables",
    )?;
    cx.at_module().expect_within(
        code.local_count,
        limits.local_variables,
        "the number of local variables",
        "local-variables",
    )
}

fn check_unique_types(cx: &Context) {
    let may_repeat =
        |op| matches!(op, Op::TypeArray | Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX | Op::TypeStruct);
    let unique = cx.types().iter().filter(|ty| !ty.is_pointer() && !may_repeat(ty.op));
    // The types are few, so most often one bit of a hash tells them all apart.
    let mut bits = [0u64; 32];
    let is_new = |ty: &Type| {
        let words = cx.module.def(ty.id).words_from(2);
        let hash = words
            .iter()
            .fold(u32::from(ty.op.0), |hash, &word| (hash.rotate_left(11) ^ word).wrapping_mul(0x9E37_79B1));
        let (bits, bit) = (&mut bits[(hash.wrapping_mul(0x9E37_79B1) >> 27) as usize], 1 << (hash >> 10 & 63));
        std::mem::replace(bits, *bits | bit) & bit == 0
    };
    if unique.clone().all(is_new) {
        return;
    }
    let mut seen = HashMap::new();
    for declaration in unique.map(|ty| cx.module.def(ty.id)) {
        let first = *seen.entry((declaration.op(), declaration.words_from(2))).or_insert(declaration.id(1));
        if first != declaration.id(1) {
            let message = format_args!(
                "this is the same type as {}; only arrays, structures and pointers may be declared twice",
                cx.name(first)
            );
            _ = cx
                .at(declaration)
                .at(1)
                .fault(Rule::TypeRepeated, message)
                .see(cx.module.def(first), "first declared here")
                .report();
        }
    }
}

fn check_graphs(cx: &Context) -> Check {
    let mut seen = HashMap::new();
    for instruction in cx.module.instructions() {
        let (word, what) = match instruction.op() {
            Op::GraphConstantARM => (3, "id"),
            Op::GraphEntryPointARM => (2, "name"),
            _ => continue,
        };
        let key = &instruction.words_from(word)
            [..if word == 2 { instruction.string(2).word_count() } else { instruction.words_from(3).len() }];
        let first = *seen.entry((instruction.op(), key)).or_insert(instruction);
        require!(first.offset() == instruction.offset(), cx.at(instruction).at(word), Rule::GraphInterface, "another {} has this {what}", instruction.op(); see_word(first, word, "first used here"));
    }
    let has_entry = seen.keys().any(|&(op, _)| op == Op::GraphEntryPointARM);
    require!(
        has_entry,
        cx.at_module(),
        Rule::MissingInstruction,
        "the module has the capability GraphARM, but no OpGraphEntryPointARM"
    );
    Ok(())
}
