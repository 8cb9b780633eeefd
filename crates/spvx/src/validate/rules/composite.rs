//! Building composites and taking them apart.

use super::prelude::*;

const VECTOR: Want = of(Class::VECTOR);
const MATRIX: Want = of(Class::MATRIX);

pub const TABLE: Table = table! { Op:
    VectorExtractDynamic => gives(of(Class::SCALAR), &[VECTOR.components_of(RESULT), of(INT)]).then(computable),
    VectorInsertDynamic => gives(VECTOR, &[SAME, ANY.component_of(RESULT), of(INT)]).then(computable),
    VectorShuffle => rule(shuffle),
    CompositeConstruct => rule(construct),
    CompositeConstructReplicateEXT => rule(replicate),
    CompositeExtract => rule(extract),
    CompositeInsert => rule(insert),
    CopyObject => gives(by(not_void), &[SAME]).taking(Marks::SMALL).with_pointers(),
    CopyLogical => rule(copy_logical),
    Transpose => gives(MATRIX, &[MATRIX.components_of(RESULT)]).then(transpose),
};

pub fn not_void(s: &Site, word: usize) -> Check {
    if s.ty(word).op == Op::TypeVoid { s.mismatch(word, format_args!("not be void")) } else { Ok(()) }
}

#[inline(always)]
fn computable(s: &Site) -> Check {
    s.expect_computable(1, s.result())
}

/// How many parts a composite has, where that is known.
pub fn part_count(cx: &Context, ty: &Type) -> Option<u64> {
    match ty.op {
        Op::TypeVector | Op::TypeMatrix | Op::TypeStruct => Some(ty.lanes.into()),
        Op::TypeVectorIdEXT => Some(ty.lanes.into()).filter(|&lanes| lanes != 0),
        _ => cx.array_length(ty),
    }
}

/// The type of part `index`, which need not be in range; `None` if `ty` is not a composite.
#[inline]
pub fn part_type(cx: &Context, ty: &Type, index: usize) -> Option<Id> {
    match ty.op {
        Op::TypeStruct => Some(cx.module.def(ty.id).id(index.saturating_add(2))),
        Op::TypeVector | Op::TypeVectorIdEXT | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray => {
            Some(ty.element)
        }
        Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV | Op::TypeNodePayloadArrayAMDX => Some(ty.element),
        _ => None,
    }
}

/// The operands from word 3 on are the parts of the result, one each.
pub fn check_parts(s: &Site) -> Check {
    let (result, given) = (s.result(), s.words_from(3).len() as u64);
    if result.op == Op::TypeRuntimeArray || part_type(s.cx, result, 0).is_none() {
        return s.mismatch(1, format_args!("be a composite"));
    }
    let count = match result.op {
        _ if result.is(Class::COOPERATIVE_MATRIX) => Some(1),
        // The reference counts the parts of a constant only against a 32-bit length.
        Op::TypeArray if s.op() != Op::CompositeConstruct => s.cx.word_constant(s.def(1).id(3)).map(u64::from),
        _ => part_count(s.cx, result),
    };
    expect_count(s, given, count.unwrap_or(given))?;
    let members = s.def(1);
    for word in 3..s.word_count() {
        let expected = if result.op == Op::TypeStruct { members.id(word - 1) } else { result.element };
        if s.type_id(word) != expected {
            s.expect_type(word, expected, &format!("that of part {} of {}", word - 3, s.shown(1)))?;
        }
    }
    Ok(())
}

#[inline]
pub fn expect_count(s: &Site, given: u64, count: u64) -> Check {
    require!(given == count, s, Rule::PartCount, "{} has {count} parts, but {} gives {given}", s.shown(1), s.op(); see(s.def(1), "declared here"));
    Ok(())
}

fn construct(s: &Site) -> Check {
    let result = s.result();
    if !result.is(Class::VECTOR) {
        // The reference asks nothing where the length of an array is specialized.
        if result.op != Op::TypeArray || s.cx.array_length(result).is_some() {
            check_parts(s)?;
        }
        return computable(s);
    }
    let is_enough = s.has(4) || result.op == Op::TypeVectorIdEXT || s.cx.has(Capability::LongVectorEXT);
    require!(is_enough, s, Rule::PartCount, "a vector is built from at least two constituents");
    let (mut given, mut is_open) = (0, result.lanes == 0);
    for word in 3..s.word_count() {
        let part = s.ty(word);
        if part.id != result.element && !(part.is(Class::VECTOR) && part.element == result.element) {
            s.mismatch(word, format_args!("be {}, or a vector of that", s.cx.name(result.element)))?;
        }
        given += if part.is(Class::VECTOR) { u64::from(part.lanes) } else { 1 };
        is_open |= part.is(Class::VECTOR) && part.lanes == 0;
    }
    expect_count(s, given, if is_open { given } else { result.lanes.into() })?;
    computable(s)
}

/// The operand at word 3 is every part of the result.
pub fn replicate(s: &Site) -> Check {
    let result = s.result();
    match result.op {
        Op::TypeStruct => {
            s.cx.members(result.id).try_for_each(|member| s.expect_type(3, member, "that of each member of the result"))
        }
        Op::TypeTensorARM => s.expect_type(3, result.element, "the element type of the result"),
        _ if result.op == Op::TypeRuntimeArray || part_type(s.cx, result, 0).is_none() => {
            s.mismatch(1, format_args!("be a composite"))
        }
        _ => s.expect_type(3, result.element, "the element type of the result"),
    }
}

/// The type that the literal indexes after `composite` select.
#[inline(always)]
fn select(s: &Site, composite: usize) -> Result<Id, crate::validate::report::Reported> {
    let (cx, indexes) = (s.cx, s.words_from(composite + 1));
    require!(
        (1..=255).contains(&indexes.len()),
        s,
        Rule::CompositeIndex,
        "{} takes from 1 to 255 indexes, not {}",
        s.op(),
        indexes.len()
    );
    let mut id = s.type_id(composite);
    for (word, &index) in (composite + 1..).zip(indexes) {
        let ty = cx.ty(id);
        let count = part_count(cx, ty).unwrap_or(u64::MAX);
        let part = part_type(cx, ty, index as usize);
        require!(part.is_some(), s.at(word), Rule::CompositeIndex, "this index goes into {}, which has no parts", cx.name(id); see(s.def(composite), "the composite"));
        require!(u64::from(index) < count, s.at(word), Rule::CompositeIndex, "index {index} is out of range: {} has {count} parts", cx.name(id); see(cx.module.def(id), "declared here"));
        id = part.unwrap_or_default();
    }
    Ok(id)
}

#[inline(always)]
fn extract(s: &Site) -> Check {
    s.expect_type(1, select(s, 3)?, "the type that the indexes select")?;
    computable(s)
}

fn insert(s: &Site) -> Check {
    s.expect_type(4, s.id(1), "the result type")?;
    s.expect_type(3, select(s, 4)?, "the type that the indexes select")?;
    computable(s)
}

fn shuffle(s: &Site) -> Check {
    let (result, components) = (s.result(), s.words_from(5));
    s.expect(1, Class::VECTOR)?;
    expect_count(
        s,
        components.len() as u64,
        if result.lanes == 0 { components.len() as u64 } else { result.lanes.into() },
    )?;
    for word in 3..5 {
        if !s.ty(word).is(Class::VECTOR) || s.ty(word).element != result.element {
            s.mismatch(word, format_args!("be a vector of {}, like the result", s.cx.name(result.element)))?;
        }
    }
    let (first, second) = (u64::from(s.ty(3).lanes), u64::from(s.ty(4).lanes));
    for (word, &component) in (5..).zip(components) {
        let is_fit = u64::from(component) < first + second || component == u32::MAX || first == 0 || second == 0;
        require!(
            is_fit,
            s.at(word),
            Rule::CompositeIndex,
            "component {component} is out of range: the two vectors have {} together",
            first + second
        );
    }
    computable(s)
}

fn transpose(s: &Site) -> Check {
    let size = |ty: &Type| (ty.lanes, s.cx.ty(ty.element).lanes);
    let ((columns, rows), (other_columns, other_rows)) = (size(s.result()), size(s.ty(3)));
    require!(
        (columns, rows) == (other_rows, other_columns),
        s.at(3),
        Rule::MatrixShape,
        "the transpose of {other_columns} columns of {other_rows} rows does not have {columns} columns of {rows}"
    );
    computable(s)
}

fn copy_logical(s: &Site) -> Check {
    if s.type_id(3) == s.id(1) {
        s.mismatch(3, format_args!("have another type than the result, or else use OpCopyObject"))?;
    } else if !types_match(s.cx, s.type_id(3), s.id(1), false) {
        s.mismatch(3, format_args!("have the members and lengths of {}", s.shown(1)))?;
    }
    computable(s)
}

/// Whether two types are the same but for decorations (specification, "logically match"). With
/// `in_layout`, members that both place must have the same offset.
pub fn types_match(cx: &Context, first: Id, second: Id, in_layout: bool) -> bool {
    let mut known = cx.caches.matching_types.borrow_mut();
    let (mut pending, mut assumed) = (vec![(first, second)], Vec::new());
    while let Some((first, second)) = pending.pop() {
        if first == second || !known.insert((first, second, in_layout)) {
            continue;
        }
        assumed.push((first, second, in_layout));
        let (a, b) = (cx.module.def(first), cx.module.def(second));
        let offset =
            |ty, member| cx.decorations.find_on_member(ty, member, Decoration::Offset).map(|applied| applied.value);
        let agree = |member| offset(first, member).zip(offset(second, member)).is_none_or(|(a, b)| a == b);
        match (a.op(), b.op()) {
            (Op::TypeArray, Op::TypeArray) if a.id(3) == b.id(3) && !in_layout => pending.push((a.id(2), b.id(2))),
            (Op::TypeStruct, Op::TypeStruct)
                if a.word_count() == b.word_count() && (!in_layout || (0..a.word_count() as u32).all(agree)) =>
            {
                pending.extend(a.ids_from(2).zip(b.ids_from(2)));
            }
            _ => {
                assumed.iter().for_each(|pair| _ = known.remove(pair));
                return false;
            }
        }
    }
    true
}
