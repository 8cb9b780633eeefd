//! `NonSemantic.Shader.DebugInfo` and `OpenCL.DebugInfo.100`.
//!
//! The two number their instructions alike. What is a literal in the OpenCL set is the id of a
//! constant in the shader set, and a few instructions have one more operand.

use super::{FIRST, revision};
use crate::grammar::{ExtSet, Import};
use crate::spirv::ShaderDebugInfo as D;
use crate::validate::rules::prelude::*;

/// What one operand must be.
#[derive(Clone, Copy, PartialEq)]
enum Is {
    Anything,
    Text,
    /// A literal, or in the shader set a 32-bit unsigned constant.
    Number,
    Constant,
    ConstantOrNone,
    Type,
    TypeOrNone,
    /// A type, or a template parameter that stands for one.
    TypeOrParameter,
    Scope,
    From(&'static [D]),
    /// The OpenCL set has this operand and the shader set does not.
    OpenClOnly(&'static Is),
    /// The last operand again, to the end.
    More,
}

use Is::*;

const SOURCE: Is = From(&[D::DebugSource]);
const BASIC: Is = From(&[D::DebugTypeBasic]);
const COMPOSITE: Is = From(&[D::DebugTypeComposite]);
const EXPRESSION: Is = From(&[D::DebugExpression]);
const LOCAL: Is = From(&[D::DebugLocalVariable]);
const INLINED: Is = From(&[D::DebugInlinedAt]);
const SIGNATURE: Is = From(&[D::DebugTypeFunction]);

fn operands(instruction: D) -> &'static [Is] {
    match instruction {
        D::DebugCompilationUnit => &[Number, Number, SOURCE, Number],
        D::DebugSource => &[Text, Text],
        D::DebugSourceContinued => &[Text],
        D::DebugTypeBasic => &[Text, Constant, Number, Number, Number],
        D::DebugTypePointer => &[TypeOrNone, Number, Number],
        D::DebugTypeQualifier => &[Type, Number],
        D::DebugTypeVector => &[BASIC, Number],
        D::DebugTypeMatrix => &[From(&[D::DebugTypeVector]), Number],
        D::DebugTypeVectorIdEXT | D::DebugTypeCooperativeMatrixKHR => &[BASIC],
        D::DebugTypeArray => &[Type],
        D::DebugTypedef => &[Text, BASIC, SOURCE, Number, Number, Scope],
        D::DebugTypeFunction => &[Number, Anything, TypeOrParameter, More],
        D::DebugTypeEnum => &[Text, Anything, SOURCE, Number, Number, Scope, Constant, Number],
        D::DebugTypeComposite => &[
            Text,
            Anything,
            SOURCE,
            Number,
            Number,
            Scope,
            Text,
            ConstantOrNone,
            Number,
            From(&[D::DebugTypeMember, D::DebugFunction, D::DebugFunctionDeclaration, D::DebugTypeInheritance]),
            More,
        ],
        D::DebugTypeMember => &[
            Text,
            TypeOrParameter,
            SOURCE,
            Number,
            Number,
            OpenClOnly(&COMPOSITE),
            Constant,
            Constant,
            Number,
            Constant,
        ],
        D::DebugTypeInheritance => &[OpenClOnly(&COMPOSITE), COMPOSITE, Constant, Constant, Number],
        D::DebugTypeTemplate => &[
            From(&[D::DebugTypeComposite, D::DebugFunction]),
            From(&[D::DebugTypeTemplateParameter, D::DebugTypeTemplateTemplateParameter]),
            More,
        ],
        D::DebugTypeTemplateParameter => &[Text, TypeOrNone, ConstantOrNone, SOURCE, Number, Number],
        D::DebugGlobalVariable => {
            &[Text, Type, SOURCE, Number, Number, Scope, Text, Anything, Anything, From(&[D::DebugTypeMember])]
        }
        D::DebugFunctionDeclaration => &[Text, SIGNATURE, SOURCE, Number, Number, Scope, Text, Number],
        D::DebugFunction => &[
            Text,
            SIGNATURE,
            SOURCE,
            Number,
            Number,
            Scope,
            Text,
            Number,
            Number,
            OpenClOnly(&Anything),
            From(&[D::DebugFunctionDeclaration]),
        ],
        D::DebugFunctionDefinition => &[From(&[D::DebugFunction])],
        D::DebugLexicalBlock => &[SOURCE, Number, Number, Scope, Text],
        D::DebugScope => &[Scope, INLINED],
        D::DebugInlinedAt => &[Number, Scope, INLINED],
        D::DebugLocalVariable => &[Text, TypeOrParameter, SOURCE, Number, Number, Scope, Number, Number],
        D::DebugDeclare | D::DebugValue => &[LOCAL, Anything, EXPRESSION],
        D::DebugOperation => &[Number, More],
        D::DebugExpression => &[From(&[D::DebugOperation]), More],
        D::DebugLine => &[SOURCE, Number, Number, Number, Number],
        D::DebugBuildIdentifier => &[Text, Number],
        D::DebugStoragePath => &[Text],
        D::DebugEntryPoint => &[From(&[D::DebugFunction]), From(&[D::DebugCompilationUnit]), Text, Text],
        _ => &[],
    }
}

pub fn may_refer_ahead(s: &Site, set: ExtSet, word: usize) -> bool {
    match D(s.word(4)) {
        D::DebugFunction => word == FIRST + 9,
        D::DebugTypeComposite => word >= FIRST + 9 - usize::from(set == ExtSet::DebugInfo),
        _ => false,
    }
}

/// Which debug instruction defines the id at `word`, if one does.
#[inline]
fn origin(s: &Site, word: usize) -> Option<D> {
    let definition = s.def(word);
    let is_debug =
        || matches!(s.cx.set_of(definition), Some(Import::Known(ExtSet::ShaderDebugInfo | ExtSet::OpenClDebugInfo)));
    (definition.op().is_ext_inst() && (definition.id(3) == s.id(3) || is_debug())).then(|| D(definition.word(4)))
}

fn is_type(instruction: D) -> bool {
    (D::DebugTypeBasic..=D::DebugTypeTemplate).contains(&instruction)
        || (D::DebugTypeMatrix..=D::DebugTypeCooperativeMatrixKHR).contains(&instruction)
}

pub fn check(s: &Site, is_shader_set: bool) -> Check {
    let instruction = D(s.word(4));
    s.expect_kind(1, Op::TypeVoid)?;
    let mut word = FIRST;
    let listed = operands(instruction);
    for (index, &operand) in listed.iter().enumerate() {
        match operand {
            _ if !s.has(word) => break,
            OpenClOnly(_) if is_shader_set => continue,
            OpenClOnly(&operand) => check_operand(s, word, operand, false)?,
            More => {
                (word..s.word_count()).try_for_each(|word| check_operand(s, word, listed[index - 1], is_shader_set))?
            }
            _ => check_operand(s, word, operand, is_shader_set)?,
        }
        word += 1;
    }
    check_particulars(s, instruction, is_shader_set)?;
    check_position(s, instruction, is_shader_set)
}

#[inline]
fn check_operand(s: &Site, word: usize, operand: Is, is_shader_set: bool) -> Check {
    let expect = |is_fit: &dyn Fn(D) -> bool, what: &str| {
        if origin(s, word).is_some_and(is_fit) { Ok(()) } else { s.wrong_def(word, what) }
    };
    match operand {
        Text => s.expect_def(word, &[Op::String]),
        Number if is_shader_set => s.expect_def(word, &[Op::Constant]).and_then(|()| s.expect(word, UINT32)),
        ConstantOrNone | TypeOrNone if origin(s, word) == Some(D::DebugInfoNone) => Ok(()),
        Constant | ConstantOrNone => s.expect_def(word, &[Op::Constant]),
        Type | TypeOrNone => expect(&is_type, "a debug type"),
        TypeOrParameter => expect(
            &|d| is_type(d) || matches!(d, D::DebugTypeTemplateParameter | D::DebugTypeTemplateTemplateParameter),
            "a debug type",
        ),
        Scope => expect(
            &|d| matches!(d, D::DebugCompilationUnit | D::DebugFunction | D::DebugLexicalBlock | D::DebugTypeComposite),
            "a lexical scope",
        ),
        From(allowed) if !origin(s, word).is_some_and(|d| allowed.contains(&d)) => s.wrong_def(word, &one_of(allowed)),
        _ => Ok(()),
    }
}

#[inline]
fn number(s: &Site, word: usize, is_shader_set: bool) -> u64 {
    if is_shader_set { s.integer(word).unwrap_or(0) } else { s.word(word).into() }
}

fn check_particulars(s: &Site, instruction: D, is_shader_set: bool) -> Check {
    let (cx, is_none) = (s.cx, |word| origin(s, word) == Some(D::DebugInfoNone));

    match instruction {
        D::DebugTypeVector | D::DebugTypeMatrix => {
            require!(
                (1..=4).contains(&number(s, 6, is_shader_set)),
                s.at(6),
                Rule::DebugInfo,
                "{} must be from 1 to 4",
                s.subject(6)
            )
        }
        D::DebugTypeVectorIdEXT | D::DebugTypeCooperativeMatrixKHR => {
            require!(
                revision(s.def(3)).is_none_or(|revision| revision > 100),
                s.at(4),
                Rule::Version,
                "{instruction} needs revision 101 of its set"
            );
            let last = if instruction == D::DebugTypeVectorIdEXT { 6 } else { 9 };
            (6..=last).try_for_each(|word| of(UINT32).constant().check(s, word, FIRST))?;
        }
        D::DebugTypeArray => (6..s.word_count()).try_for_each(|word| check_count(s, word, is_shader_set))?,
        D::DebugTypeFunction if s.declared(6).op != Op::TypeVoid && !is_none(6) => {
            check_operand(s, 6, TypeOrParameter, is_shader_set)?
        }
        D::DebugTypeEnum => {
            if !is_none(6) {
                check_operand(s, 6, Type, is_shader_set)?;
            }
            require!(
                s.integer(11).is_some_and(|size| size > 0),
                s.at(11),
                Rule::DebugInfo,
                "{} must be a positive integer",
                s.subject(11)
            );
            (13..s.word_count())
                .try_for_each(|word| s.expect_def(word, &[if word % 2 == 1 { Op::Constant } else { Op::String }]))?;
        }
        D::DebugTypeInheritance => {
            for word in FIRST..FIRST + if is_shader_set { 1 } else { 2 } {
                let tag = s.def(word).word(6);
                let is_union = if is_shader_set { cx.integer(Id(tag)) == Some(2) } else { tag == 2 };
                require!(!is_union, s.at(word), Rule::DebugInfo, "a union takes no part in inheritance");
            }
        }
        D::DebugGlobalVariable if !is_none(12) && !cx.is_constant(s.id(12)) => {
            s.expect_def(12, &[Op::Variable, Op::UntypedVariableKHR])?
        }
        D::DebugFunction if !is_shader_set && !is_none(14) => s.expect_def(14, &[Op::Function])?,
        D::DebugFunctionDefinition => {
            s.expect_def(6, &[Op::Function])?;
            let function = cx.function();
            let entry =
                cx.module.instructions_in(function.offset().max(5)..s.offset()).find(|other| other.op() == Op::Label);
            require!(
                entry.is_some_and(|entry| entry.offset() == cx.block.get()),
                s,
                Rule::DebugInfo,
                "DebugFunctionDefinition must stand in a function's first block"
            );
            require!(
                s.id(6) == function.id(2),
                s.at(6),
                Rule::DebugInfo,
                "DebugFunctionDefinition must name the function that it stands in"
            );
        }
        D::DebugDeclare | D::DebugValue => {
            if instruction == D::DebugDeclare && !(is_shader_set && s.def(6).op() == Op::AccessChain) {
                s.expect_def(6, &[Op::Variable, Op::UntypedVariableKHR, Op::FunctionParameter])?;
            }
            let is_variable = |word| matches!(origin(s, word), Some(D::DebugLocalVariable | D::DebugGlobalVariable));
            for word in (8..s.word_count()).filter(|&word| !is_variable(word)) {
                s.expect(word, INT)?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// Whether the id at `word` describes a variable of a 32- or 64-bit unsigned type.
fn is_integer_variable(s: &Site, word: usize, is_shader_set: bool) -> bool {
    const UNSIGNED: u64 = 6;
    let (cx, variable) = (s.cx, s.cx.at(s.def(word)));
    let ty = variable.def(6);
    let encoding = if is_shader_set { cx.integer(ty.id(7)) } else { Some(ty.word(7).into()) };
    matches!(origin(s, word), Some(D::DebugLocalVariable | D::DebugGlobalVariable))
        && origin(&variable, 6) == Some(D::DebugTypeBasic)
        && encoding == Some(UNSIGNED)
        && matches!(cx.integer(ty.id(6)), Some(32 | 64))
}

fn check_count(s: &Site, word: usize, is_shader_set: bool) -> Check {
    let is_constant = s.def(word).op() == Op::Constant || (is_shader_set && s.cx.is_constant(s.id(word)));
    // The shader set gives a runtime array the count 0.
    let is_count = is_constant
        && s.ty(word).is(INT.and(Class::BITS_32.or(Class::BITS_64)))
        && (is_shader_set || s.integer(word) != Some(0));
    require!(
        is_count || is_integer_variable(s, word, is_shader_set),
        s.at(word),
        Rule::DebugInfo,
        "a count must be a 32- or 64-bit integer constant, or describe such a variable"
    );
    Ok(())
}

/// The text of a `DebugSource` and of its continuations.
pub fn source_text(cx: &Context, source: Instruction) -> Vec<u8> {
    let is_continuation = |next: &Instruction| {
        next.op() == Op::ExtInst && next.id(3) == source.id(3) && D(next.word(4)) == D::DebugSourceContinued
    };
    let later =
        cx.module.instructions_in(source.end().max(5)..usize::MAX).take_while(is_continuation).map(|next| next.id(5));
    let mut text = Vec::new();
    [source.id(6)].into_iter().chain(later).for_each(|id| text.extend_from_slice(&cx.module.def(id).string(2).bytes()));
    text
}

/// Lines and columns must lie within the source, where the module holds it.
fn check_position(s: &Site, instruction: D, is_shader_set: bool) -> Check {
    let source = match instruction {
        D::DebugLine | D::DebugLexicalBlock => FIRST,
        D::DebugTypedef | D::DebugTypeEnum | D::DebugTypeComposite | D::DebugTypeMember | D::DebugGlobalVariable => {
            FIRST + 2
        }
        D::DebugFunctionDeclaration | D::DebugFunction | D::DebugLocalVariable => FIRST + 2,
        D::DebugTypeTemplateParameter => FIRST + 3,
        _ => return Ok(()),
    };
    let (first_line, last_line, first_column, last_column) = match instruction {
        D::DebugLine => (source + 1, source + 2, source + 3, source + 4),
        _ => (source + 1, source + 1, source + 2, source + 2),
    };
    let [start, end, from, to] =
        [first_line, last_line, first_column, last_column].map(|word| number(s, word, is_shader_set));
    if instruction == D::DebugLine {
        require!(start != 0, s.at(first_line), Rule::DebugPosition, "lines count from 1");
        require!(
            start < end || (start == end && from <= to),
            s.at(last_line),
            Rule::DebugPosition,
            "the range ends at {end}:{to}, before its start at {start}:{from}"
        );
    }
    if s.def(source).get(6).is_none() {
        return Ok(());
    }
    let mut cache = s.cx.caches.source_lines.borrow_mut();
    let lines = cache.entry(s.id(source)).or_insert_with(|| {
        let text = source_text(s.cx, s.def(source));
        let ends = memchr::memchr_iter(b'\n', &text).chain([text.len()]);
        ends.scan(0, |start, end| Some((end + 1 - std::mem::replace(start, end + 1)) as u32)).collect()
    });
    require!(end <= lines.len() as u64, s.at(last_line), Rule::DebugPosition, "the source has {} lines, so no line {end}", lines.len(); once_for(s.word(source)));
    for (line, column, word) in [(start, from, first_column), (end, to, last_column)] {
        let length = lines.get((line as usize).wrapping_sub(1)).map_or(u64::MAX, |&length| length.into());
        require!(column <= length, s.at(word), Rule::DebugPosition, "line {line} of the source has {length} columns, so no column {column}"; once_for(s.word(source)));
    }
    Ok(())
}
