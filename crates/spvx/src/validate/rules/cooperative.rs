//! Cooperative matrices and vectors.

use super::memory::{Direction, check_access};
use super::prelude::*;
use crate::spirv::{ComponentType, CooperativeMatrixLayout as MatrixLayout, CooperativeMatrixReduce as Reduce};
use crate::spirv::{CooperativeMatrixUse as Use, StorageClass as S, TensorAddressingOperands as Addressing};

const KHR: Want = kind(Op::TypeCooperativeMatrixKHR);
const NV: Want = kind(Op::TypeCooperativeMatrixNV);
const VECTOR: Want = of(Class::VECTOR);
const OWN_VECTOR: Want = of(Class::ID_VECTOR);
const LAYOUT: Want = of(INT).constant();
const MEMORY: Want = by(|s, word| memory(s, word, false));
const ARRAY: Want = by(|s, word| memory(s, word, true));
const OFFSET: Want = of(INT.and(Class::BITS_32.or(Class::BITS_64)));
const SETTING: Want = of(INT32).constant();
const SWITCH: Want = of(BOOL).constant();
const CALLBACK: Marks = Marks::FORWARD.or(Marks::FUNCTION);

pub const TABLE: Table = table! { Op:
    CooperativeMatrixLoadKHR => gives(KHR, &[MEMORY, LAYOUT, of(INT)]).then(|s| matrix_access(s, 3, 4, Direction::Read)).with_pointers(),
    CooperativeMatrixStoreKHR => needs(&[MEMORY, KHR, LAYOUT, of(INT)]).then(|s| matrix_access(s, 1, 3, Direction::Write)).with_pointers(),
    CooperativeMatrixLoadNV => gives(NV, &[MEMORY, of(INT), SWITCH]).then(|s| access(s, 6, 3, Direction::Read)).with_pointers(),
    CooperativeMatrixStoreNV => needs(&[MEMORY, NV, of(INT), SWITCH]).then(|s| access(s, 5, 1, Direction::Write)).with_pointers(),
    CooperativeMatrixLoadTensorNV => gives(KHR, &[ANY, SAME, kind(Op::TypeTensorLayoutNV)]).then(|s| tensor_access(s, 3, Direction::Read))
        .with_pointers().taking(CALLBACK),
    CooperativeMatrixStoreTensorNV => needs(&[ANY, KHR, kind(Op::TypeTensorLayoutNV)]).then(|s| tensor_access(s, 1, Direction::Write)).with_pointers(),
    CooperativeMatrixMulAddKHR => gives(KHR, &[KHR, KHR, KHR]).then(multiply),
    CooperativeMatrixMulAddNV => gives(of(PLAIN), &[of(PLAIN), of(PLAIN), of(PLAIN)]).then(multiply),
    CooperativeMatrixLengthKHR => gives(of(UINT32), &[by(|s, word| s.expect_def(word, &[Op::TypeCooperativeMatrixKHR]))]).taking(Marks::TYPE.or(Marks::UNTYPED)),
    CooperativeMatrixLengthNV => gives(of(UINT32), &[by(|s, word| s.expect_def(word, &[Op::TypeCooperativeMatrixNV]))]).taking(Marks::TYPE.or(Marks::UNTYPED)),
    CooperativeMatrixConvertNV | CooperativeMatrixTransposeNV => gives(KHR, &[KHR.width_of(RESULT)]).then(change_use),
    CooperativeMatrixReduceNV => gives(KHR, &[KHR.components_of(RESULT)]).then(reduce).taking(CALLBACK),
    CooperativeMatrixPerElementOpNV => gives(KHR, &[SAME]).then(per_element).taking(CALLBACK),
    CooperativeVectorLoadNV => gives(VECTOR, &[ARRAY, OFFSET]).then(|s| access(s, 5, 3, Direction::Read)).with_pointers(),
    CooperativeVectorStoreNV => needs(&[ARRAY, OFFSET, VECTOR]).then(|s| access(s, 4, 1, Direction::Write)).with_pointers(),
    CooperativeVectorOuterProductAccumulateNV => needs(&[ARRAY, OFFSET, OWN_VECTOR, OWN_VECTOR.components_of(3), SETTING, SETTING, of(INT32)]).with_pointers(),
    CooperativeVectorReduceSumAccumulateNV => needs(&[ARRAY, OFFSET, OWN_VECTOR]).with_pointers(),
    CooperativeVectorMatrixMulNV => gives(VECTOR, &[VECTOR, SETTING, ARRAY, OFFSET, SETTING, SETTING, SETTING, SETTING, SWITCH, of(INT32)])
        .then(|s| vector_times_matrix(s, 8)).with_pointers(),
    CooperativeVectorMatrixMulAddNV =>
        gives(VECTOR, &[VECTOR, SETTING, ARRAY, OFFSET, SETTING, ARRAY, OFFSET, SETTING, SETTING, SETTING, SETTING, SWITCH, of(INT32)])
        .then(|s| vector_times_matrix(s, 11)).with_pointers(),
    BitCastArrayQCOM => gives(SLICE, &[SLICE]).then(cast_array),
    ExtractSubArrayQCOM => gives(SLICE, &[SLICE, of(INT32)]).then(sub_array),
    CompositeConstructCoopMatQCOM => gives(KHR, &[kind(Op::TypeArray)]).then(|s| row_of_matrix(s, 1, 3)),
    CompositeExtractCoopMatQCOM => gives(kind(Op::TypeArray), &[KHR]).then(|s| row_of_matrix(s, 3, 1)),
};

const SHARED: &[S] = &[S::Workgroup, S::StorageBuffer, S::PhysicalStorageBuffer];
const PLAIN: Class = Class::COOPERATIVE_MATRIX.and(Class::INT.or(Class::IEEE_FLOAT));
const SLICE: Want = kind(Op::TypeArray).and(slice_element);

/// The parameters of a matrix type; `None` where a specialization constant decides.
#[derive(Clone, Copy)]
struct Shape {
    scope: Option<u64>,
    rows: Option<u64>,
    columns: Option<u64>,
    role: Option<u64>,
}

fn shape(cx: &Context, ty: &Type) -> Shape {
    let [scope, rows, columns, role] = [3, 4, 5, 6].map(|word| cx.integer(cx.module.def(ty.id).id(word)));
    Shape { scope, rows, columns, role }
}

fn agree(s: &Site, word: usize, what: &str, values: &[Option<u64>]) -> Check {
    let mut known = values.iter().flatten();
    let first = known.next();
    if let Some((first, other)) = first.zip(known.find(|&other| Some(other) != first)) {
        s.at(word)
            .fault(
                Rule::MatrixShape,
                format_args!("{} needs matrices that agree in {what}, but they have {first} and {other}", s.op()),
            )
            .report()?;
    }
    Ok(())
}

fn same_extent(s: &Site, word: usize, ty: &Type, other: &Type, is_transposed: bool) -> Check {
    if ty.op != other.op {
        let matrix = if ty.is(Class::COOPERATIVE_MATRIX) { ty } else { other };
        s.mismatch(word, format_args!("be an {} if the other side is, and only then", matrix.op))?;
    }
    let (a, b) = (shape(s.cx, ty), shape(s.cx, other));
    let (rows, columns) = if is_transposed { (b.columns, b.rows) } else { (b.rows, b.columns) };
    agree(s, word, "scope", &[a.scope, b.scope])?;
    agree(s, word, "rows", &[a.rows, rows])?;
    agree(s, word, "columns", &[a.columns, columns])
}

pub fn same_shape(s: &Site, word: usize, ty: &Type, other: &Type) -> Check {
    same_extent(s, word, ty, other, false)?;
    agree(s, word, "use", &[shape(s.cx, ty).role, shape(s.cx, other).role])
}

/// A conversion may also turn an accumulator into an operand.
pub fn converted_shape(s: &Site, word: usize) -> Check {
    let from_accumulator = shape(s.cx, s.ty(word)).role == Some(Use::MatrixAccumulatorKHR.0.into());
    if from_accumulator && s.cx.has(Capability::CooperativeMatrixConversionsNV) {
        return same_extent(s, word, s.ty(word), s.result(), false);
    }
    same_shape(s, word, s.ty(word), s.result())
}

fn change_use(s: &Site) -> Check {
    let is_transpose = s.op() == Op::CooperativeMatrixTransposeNV;
    if !(s.ty(3).is(Class::INT) && s.result().is(Class::INT)) {
        KHR.components_of(RESULT).check(s, 3, 3)?;
    }
    same_extent(s, 3, s.ty(3), s.result(), is_transpose)?;
    expect_use(s, 3, &[Use::MatrixAccumulatorKHR])?;
    expect_use(s, 1, &[Use::MatrixAKHR, Use::MatrixBKHR][usize::from(is_transpose)..])
}

fn expect_use(s: &Site, word: usize, uses: &[Use]) -> Check {
    let is_fit = shape(s.cx, s.ty(word)).role.is_none_or(|role| uses.contains(&Use(role as u32)));
    if is_fit { Ok(()) } else { s.mismatch(word, format_args!("be a matrix whose use is {}", one_of(uses))) }
}

fn multiply(s: &Site) -> Check {
    let [result, a, b, c] = [1, 3, 4, 5].map(|word| shape(s.cx, s.ty(word)));
    for (word, role) in
        [(3, Use::MatrixAKHR), (4, Use::MatrixBKHR), (5, Use::MatrixAccumulatorKHR), (1, Use::MatrixAccumulatorKHR)]
    {
        expect_use(s, word, &[role])?;
    }
    agree(s, 0, "scope", &[result.scope, a.scope, b.scope, c.scope])?;
    agree(s, 3, "M", &[result.rows, a.rows, c.rows])?;
    agree(s, 4, "N", &[result.columns, b.columns, c.columns])?;
    agree(s, 4, "K", &[a.columns, b.rows])
}

fn memory(s: &Site, word: usize, is_array: bool) -> Check {
    let (cx, pointer) = (s.cx, s.ty(word));
    let is_anywhere = !cx.vulkan && matches!(s.op(), Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR);
    if is_anywhere {
        s.expect(word, Class::POINTER)
    } else {
        s.expect_storage(word, SHARED, Rule::PointerStorage.vuid(8973))
    }?;
    let pointee = cx.ty(pointer.element);
    let is_fit = if is_array { pointee.is_array() && cx.ty(pointee.element).is(NUMBERS) } else { pointee.is(NUMBERS) };
    if is_fit || pointer.op != Op::TypePointer {
        return Ok(());
    }
    s.mismatch(word, format_args!("point to {}{NUMBERS}", if is_array { "an array, each element " } else { "" }))
}

fn access(s: &Site, word: usize, pointer: usize, direction: Direction) -> Check {
    if s.has(word) { check_access(s, word, &[pointer], direction).map(drop) } else { Ok(()) }
}

fn matrix_access(s: &Site, pointer: usize, layout: usize, direction: Direction) -> Check {
    let (stated, stride) = (s.integer(layout).map(|layout| MatrixLayout(layout as u32)), layout + 1);
    require!(
        s.has(stride) || stated.is_none_or(|layout| layout.name().is_none()),
        s.at(layout),
        Rule::MatrixShape,
        "the layout {} needs a Stride",
        stated.unwrap_or_default()
    );
    if let Some(layout @ (MatrixLayout::RowBlockedInterleavedARM | MatrixLayout::ColumnBlockedInterleavedARM)) = stated
    {
        s.expect_capability(&[Capability::CooperativeMatrixLayoutsARM], Rule::Capability, "an interleaved layout")?;
        s.expect_constant(stride, Rule::ConstantOperand)?;
        let ty = s.ty(if direction == Direction::Read { 1 } else { 2 });
        let (Shape { rows, columns, .. }, block) = (shape(s.cx, ty), 128 / u64::from(ty.width.clamp(8, 128)));
        let divides = |count: Option<u64>, by: u64| count.is_none_or(|count| count % by == 0);
        let is_fit = |stride: u64| {
            let (down, across) =
                if layout == MatrixLayout::RowBlockedInterleavedARM { (1, stride) } else { (stride, 1) };
            matches!(stride, 1 | 2 | 4) && divides(rows, 4 * down) && divides(columns, block * across)
        };
        require!(
            s.integer(stride).is_none_or(is_fit),
            s.at(stride),
            Rule::MatrixShape,
            "the layout {layout} needs a Stride of 1, 2 or 4, and a matrix that divides into that many blocks of 4 rows of 16 bytes"
        );
    }
    access(s, stride + 1, pointer, direction)
}

fn tensor_access(s: &Site, pointer: usize, direction: Direction) -> Check {
    let cx = s.cx;
    s.expect_storage(pointer, SHARED, Rule::PointerStorage.vuid(8973))?;
    let mask_word = check_access(s, pointer + 3, &[pointer], direction)?;
    let (mask, mut word) = (Addressing(s.word(mask_word)), mask_word + 1);
    if mask.intersects(Addressing::TensorView) {
        s.expect_kind(word, Op::TypeTensorViewNV)?;
        word += 1;
    }
    if mask.intersects(Addressing::DecodeFunc) {
        let dimensions = cx.integer(cx.module.def(s.type_id(pointer + 2)).id(2));
        let is_coordinates = |ty: &Type| {
            ty.op == Op::TypeArray
                && cx.ty(ty.element).is(INT32)
                && cx.array_length(ty).zip(dimensions).is_none_or(|(a, b)| a == b)
        };
        let takes = |parameters: &[&Type]| matches!(parameters, [block, a, b] if block.storage() == Some(S::PhysicalStorageBuffer) && is_coordinates(a) && is_coordinates(b));
        expect_callback(
            s,
            word,
            takes,
            "a PhysicalStorageBuffer pointer, and two arrays with an integer for each dimension",
        )?;
    }
    Ok(())
}

/// The function at `word` must return the matrix's component, and take what `takes` accepts.
fn expect_callback(s: &Site, word: usize, takes: impl Fn(&[&Type]) -> bool, parameters: &str) -> Check {
    s.expect_def(word, &[Op::Function])?;
    let (signature, component) = (s.cx.module.def(s.def(word).id(4)), s.result().element);
    let is_fit =
        signature.id(2) == component && takes(&signature.ids_from(3).map(|id| s.cx.ty(id)).collect::<Vec<_>>());
    require!(is_fit, s.at(word), Rule::Callback, "{} must return {}, and take {parameters}", s.shown(word), s.cx.name(component); see(signature, "its type"));
    Ok(())
}

fn reduce(s: &Site) -> Check {
    let (result, matrix, how) = (shape(s.cx, s.result()), shape(s.cx, s.ty(3)), Reduce(s.word(4)));
    agree(s, 3, "scope", &[result.scope, matrix.scope])?;
    [1, 3].into_iter().try_for_each(|word| expect_use(s, word, &[Use::MatrixAccumulatorKHR]))?;
    let doubled = |count: Option<u64>| count.map(|count| count.saturating_mul(2));
    match how {
        Reduce::Row => agree(s, 3, "rows", &[result.rows, matrix.rows])?,
        Reduce::Column => agree(s, 3, "columns", &[result.columns, matrix.columns])?,
        Reduce::CooperativeMatrixReduce2x2 => {
            agree(s, 3, "rows, once the result's are doubled", &[doubled(result.rows), matrix.rows])?;
            agree(s, 3, "columns, once the result's are doubled", &[doubled(result.columns), matrix.columns])?;
        }
        _ => require!(
            how == Reduce::Row | Reduce::Column,
            s.at(4),
            Rule::MatrixShape,
            "a matrix is reduced by Row, Column, both, or 2x2, not {how}"
        ),
    }
    let component = s.result().element;
    expect_callback(
        s,
        5,
        |parameters| parameters.len() == 2 && parameters.iter().all(|ty| ty.id == component),
        "two of those",
    )
}

fn per_element(s: &Site) -> Check {
    let result = s.result();
    for word in (5..s.word_count()).filter(|&word| s.ty(word).is(Class::COOPERATIVE_MATRIX)) {
        s.expect_type(word, result.id, "the result type")?;
    }
    let extras =
        (5..s.word_count()).map(|word| if s.type_id(word) == result.id { result.element } else { s.type_id(word) });
    let takes = |parameters: &[&Type]| {
        matches!(parameters, [row, column, element, rest @ ..]
            if row.is(INT32) && column.is(INT32) && element.id == result.element && rest.iter().map(|ty| ty.id).eq(extras.clone()))
    };
    expect_callback(s, 4, takes, "a row, a column, an element, and the further operands")
}

/// `rows` is the word of M, which K follows.
fn vector_times_matrix(s: &Site, rows: usize) -> Check {
    let lanes = |word| Some(u64::from(s.ty(word).lanes)).filter(|&lanes| lanes != 0);
    s.expect(1, vectors(NUMBER))?;
    agree(s, rows, "M and the components of the result", &[s.integer(rows), lanes(1)])?;
    let is_packed = |how: u64| {
        matches!(ComponentType(how as u32), ComponentType::SignedInt8PackedNV | ComponentType::UnsignedInt8PackedNV)
    };
    match s.integer(4) {
        Some(how) if !is_packed(how) => {
            agree(s, rows + 1, "K and the components of the Input", &[s.integer(rows + 1), lanes(3)])
        }
        _ => Ok(()),
    }
}

fn slice_element(s: &Site, word: usize) -> Check {
    let element = s.cx.ty(s.ty(word).element);
    let is_fit = element.is(NUMBER.and(Class::BITS_32)) || element.is(FLOAT.and(Class::BITS_16));
    if is_fit { Ok(()) } else { s.mismatch(word, format_args!("be an array of 32-bit numbers or of 16-bit floats")) }
}

fn cast_array(s: &Site) -> Check {
    let bits = |ty: &Type| s.cx.array_length(ty).map(|length| length.saturating_mul(s.cx.ty(ty.element).width.into()));
    let sizes = bits(s.ty(3)).zip(bits(s.result()));
    require!(
        sizes.is_none_or(|(from, to)| from == to),
        s.at(3),
        Rule::BitcastWidth,
        "{} must keep the number of bits",
        s.op()
    );
    Ok(())
}

fn sub_array(s: &Site) -> Check {
    if s.ty(3).element == s.result().element {
        Ok(())
    } else {
        s.mismatch(3, format_args!("have the elements of the result"))
    }
}

/// Each invocation holds one row of the matrix, or for matrix B one column, as an array that may be packed into words.
fn row_of_matrix(s: &Site, matrix: usize, array: usize) -> Check {
    let (cx, shape, component) = (s.cx, shape(s.cx, s.ty(matrix)), s.cx.ty(s.ty(matrix).element));
    let Some(role) = shape.role.map(|role| Use(role as u32)) else { return Ok(()) };
    let (element, is_accumulator) = (cx.ty(s.ty(array).element), role == Use::MatrixAccumulatorKHR);
    let integer = INT.and(if is_accumulator { Class::BITS_32 } else { Class::BITS_8 });
    if !(component.is(integer) || component.is(FLOAT.and(Class::BITS_16.or(Class::BITS_32)))) {
        s.mismatch(matrix, format_args!("have components that are 16- or 32-bit floats, or each {integer}"))?;
    }
    if element.id != component.id && !element.is(UINT32) {
        s.mismatch(array, format_args!("have the matrix's components as elements, or 32-bit unsigned integers"))?;
    }
    let count = if role == Use::MatrixBKHR { shape.rows } else { shape.columns };
    let bits = count.map(|count| count.saturating_mul(component.width.into()));
    require!(
        is_accumulator || bits.is_none_or(|bits| bits == 256),
        s.at(matrix),
        Rule::MatrixShape,
        "each invocation must hold 256 bits of this matrix"
    );
    let held = cx.array_length(s.ty(array)).map(|length| length.saturating_mul(element.width.into()));
    require!(
        held.zip(bits).is_none_or(|(held, bits)| held == bits),
        s.at(array),
        Rule::MatrixShape,
        "the array must hold exactly one invocation's share of the matrix"
    );
    Ok(())
}
