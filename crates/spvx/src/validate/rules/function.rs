//! Functions, their parameters, calls and returns.

use super::composite::{not_void, types_match};
use super::prelude::*;
use crate::spirv::{AddressingModel, LinkageType, StorageClass as S};

pub const TABLE: Table = table! { Op:
    Function => rule(function).taking(Marks::TYPE.or(Marks::FUNCTION_TYPE).or(Marks::UNTYPED)),
    FunctionParameter | FunctionEnd => UNCHECKED,
    FunctionCall => rule(call).with_pointers().taking(Marks::FORWARD.or(Marks::FUNCTION)),
    Return => rule(return_nothing),
    ReturnValue => needs(&[by(not_void)]).then(return_value),
};

fn function(s: &Site) -> Check {
    s.expect_def(4, &[Op::TypeFunction])?;
    s.expect_type(1, s.def(4).id(2), "the return type of its function type")
}

pub fn check_parameter(s: &Site, index: usize) -> Check {
    let function = s.cx.function();
    let signature = s.cx.module.def(function.id(4));
    if signature.op() != Op::TypeFunction {
        return Ok(());
    }
    let count = signature.words_from(3).len();
    require!(index < count, s, Rule::ParameterCount, "this is parameter {}, but the function's type has {count}", index + 1; see(signature, "the function's type"), once_for(function.word(2)));
    s.expect_type(1, signature.id(3 + index), "as the function's type says")
}

/// Whether `id` has `LinkageAttributes` that import it.
pub fn is_imported(cx: &Context, id: Id) -> bool {
    let stated = cx.decorations.find(id, Decoration::LinkageAttributes);
    stated.is_some_and(|applied| {
        cx.module.instruction_at(applied.offset()).words().last() == Some(&LinkageType::Import.0)
    })
}

pub fn check_linkage(s: &Site, is_declaration: bool) -> Check {
    match (is_declaration, is_imported(s.cx, s.id(2))) {
        (true, false) => s
            .at(2)
            .fault(
                Rule::Linkage,
                format_args!("{} has no body, so it must be imported with LinkageAttributes", s.shown(2)),
            )
            .report(),
        (false, true) => {
            s.at(2).fault(Rule::Linkage, format_args!("{} is imported, so it cannot have a body", s.shown(2))).report()
        }
        _ => Ok(()),
    }
}

fn call(s: &Site) -> Check {
    let (cx, callee) = (s.cx, s.def(3));
    s.expect_def(3, &[Op::Function])?;
    s.expect_type(1, callee.id(1), "the return type of the function")?;
    let signature = cx.module.def(callee.id(4));
    if signature.op() != Op::TypeFunction {
        return Ok(());
    }
    let (given, count) = (s.words_from(4).len(), signature.words_from(3).len());
    require!(given == count, s, Rule::ParameterCount, "{} takes {count} arguments, but this call gives {given}", s.shown(3); see(callee, "declared here"));
    for (word, parameter) in (4..s.word_count()).zip(signature.ids_from(3)) {
        let (argument, parameter) = (s.ty(word), cx.ty(parameter));
        let is_close = || {
            argument.op == Op::TypePointer
                && parameter.op == argument.op
                && cx
                    .decorations
                    .own(parameter.id)
                    .iter()
                    .all(|applied| cx.decorations.value(argument.id, applied.decoration) == Some(applied.value))
                && types_match(cx, argument.element, parameter.element, false)
        };
        if argument.id != parameter.id && !(cx.options.before_hlsl_legalization && is_close()) {
            s.expect_type(word, parameter.id, &format!("that of parameter {} of {}", word - 3, s.shown(3)))?;
        }
        if let Some(storage) = parameter.storage().filter(|_| cx.logical_pointers) {
            check_pointer_argument(s, word, storage)?;
        }
    }
    Ok(())
}

#[inline]
fn check_pointer_argument(s: &Site, word: usize, storage: S) -> Check {
    let is_variable = s.cx.allows_variable_pointer(Some(storage));
    match storage {
        S::PhysicalStorageBuffer | S::UniformConstant => return Ok(()),
        S::Function | S::Private | S::Workgroup | S::AtomicCounter | S::TileImageEXT | S::TileAttachmentQCOM => {}
        _ => {
            require!(is_variable, s.at(word), Rule::PointerArgument, "under logical addressing a pointer into {storage} cannot be passed to a function"; help(super::pointers::variable_pointer_help(Some(storage))))
        }
    }
    let op = s.def(word).op();
    require!(
        op.is_variable() || op == Op::FunctionParameter || is_variable,
        s.at(word),
        Rule::PointerArgument,
        "a pointer argument must be a whole variable or parameter, but {} comes from {op}",
        s.shown(word);
        see(s.def(word), "defined here")
    );
    Ok(())
}

fn return_nothing(s: &Site) -> Check {
    let function = s.cx.function();
    let is_void = matches!(s.cx.ty(function.id(1)).op, Op::TypeVoid | Op::Nop);
    require!(is_void, s, Rule::ReturnType, "the function returns {}, so it needs OpReturnValue", s.cx.name(function.id(1)); see_word(function, 1, "declared here"));
    Ok(())
}

fn return_value(s: &Site) -> Check {
    let (cx, function, ty) = (s.cx, s.cx.function(), s.ty(1));
    require!(
        ty.id == function.id(1),
        s.at(1),
        Rule::ReturnType,
        "the function returns {}, but {} has type {}",
        cx.name(function.id(1)),
        s.shown(1),
        cx.name(ty.id);
        see_word(function, 1, "declared here")
    );
    let is_logical = ty.is_pointer() && cx.addressing == AddressingModel::Logical && !cx.relaxes_logical_pointers();
    require!(
        !is_logical || cx.has(Capability::VariablePointersStorageBuffer),
        s.at(1),
        Rule::LogicalPointer,
        "under logical addressing a function cannot return a pointer"
    );
    Ok(())
}
