//! Built-in variables in Vulkan: their declarations, and their use by each entry point.

mod table;

use super::reach::Reach;
use crate::analysis::Applied;
use crate::binary::EntryPoint;
use crate::spirv::{BuiltIn as B, Decoration as D, ExecutionMode as M, ExecutionModel as Model, StorageClass as S};
use crate::validate::rules::data_type;
use crate::validate::rules::prelude::*;
use crate::validate::structure::Use;
use table::{Shape, Spec, spec_of};

fn among(decorations: &[Applied]) -> impl Iterator<Item = Applied> {
    decorations.iter().copied().filter(|applied| applied.decoration == D::BuiltIn)
}

fn of_members<'a>(cx: &'a Context, ty: &Type) -> impl Iterator<Item = Applied> + use<'a> {
    let structure = ty.without_arrays();
    among(if cx.decorations.any_member_has(structure, D::BuiltIn) { cx.decorations.of(structure) } else { &[] })
}

/// The built-ins that a variable is, or holds as members.
fn of_variable<'a>(cx: &'a Context, variable: Instruction) -> impl Iterator<Item = Applied> + use<'a> {
    cx.decorations.find(variable.id(2), D::BuiltIn).into_iter().chain(of_members(cx, data_type(cx, variable)))
}

/// The rule that reports a VUID of the table.
pub fn rule_of(vuid: u16) -> Option<Rule> {
    let built_ins = crate::grammar::Grammar::builtin().enumerants(crate::grammar::OperandKind::BuiltIn);
    built_ins.filter_map(|info| spec_of(B(info.value()))).find_map(|spec| {
        let storage = [spec.storage_vuid, spec.not_input.1, spec.not_output.1];
        let rules = [
            (&[spec.type_vuid][..], Rule::BuiltInType),
            (&[spec.stage_vuid], Rule::BuiltInStage),
            (&storage, Rule::BuiltInStorage),
        ];
        let is_per_primitive = spec.per_primitive.is_some_and(|vuids| vuids.contains(&vuid));
        rules
            .into_iter()
            .find(|(vuids, _)| vuids.contains(&vuid))
            .map(|(_, rule)| rule)
            .or(is_per_primitive.then_some(Rule::MeshOutput))
    })
}

pub fn check_declarations(cx: &Context) {
    for applied in cx.decorations.by_target().flat_map(among) {
        _ = check_type(cx, applied, None);
        let s = cx.at_def(applied.target);
        if s.op().is_variable() && applied.member().is_none() {
            _ = check_storage(&s.at(3), applied);
        }
    }
    for pointer in cx.types().iter().filter(|ty| ty.op == Op::TypePointer) {
        _ = of_members(cx, cx.ty(pointer.element))
            .try_for_each(|applied| check_storage(&cx.at_def(pointer.id).at(2), applied));
    }
}

/// `model` is the stage that uses the built-in. Some have a type only once that is known; the others are judged without.
fn check_type(cx: &Context, applied: Applied, model: Option<Model>) -> Check {
    let (built_in, mut s) = (B(applied.value), cx.at_def(applied.target));
    require!(built_in != B::VertexId, s, Rule::BuiltInEnvironment, "Vulkan has VertexIndex in place of VertexId");
    let Some(spec) = spec_of(built_in).filter(|_| s.has(0) && s.op() != Op::DecorationGroup) else { return Ok(()) };
    let is_per_vertex = matches!(spec.shape, Shape::PerVertex | Shape::PerVertexArray);
    if model.is_some() != (is_per_vertex || spec.per_primitive.is_some()) {
        return Ok(());
    }
    let mut ty = if s.op().is_variable() { data_type(cx, s.instruction) } else { s.result() };
    if let Some(member) = applied.member() {
        s = s.at((member as usize).saturating_add(2));
        require!(
            spec.shape != Shape::Variable,
            s,
            Rule::BuiltInType,
            "{built_in} must be a variable of its own, not a member"
        );
        ty = s.declared(s.marked);
    }
    let is_arrayed = applied.member().is_none()
        && ty.op == Op::TypeArray
        && match spec.shape {
            _ if is_per_vertex && matches!(model, Some(Model::Vertex | Model::Fragment)) => false,
            Shape::PerVertexArray => cx.ty(ty.element).op == Op::TypeArray,
            _ => model.is_some(),
        };
    let value = if is_arrayed { cx.ty(ty.element) } else { ty };
    let holds_class = cx.ty(value.element).is(spec.class);
    let is_fit = match spec.shape {
        Shape::Plain | Shape::Variable | Shape::PerVertex => value.is(spec.class),
        Shape::Array(0) | Shape::PerVertexArray => value.op == Op::TypeArray && holds_class,
        Shape::Array(length) => cx.array_length(value) == Some(length.into()) && holds_class,
        Shape::Transform => value.is(Class::MATRIX.and(Class::LANES_4)) && holds_class,
    };
    let expected = || match spec.shape {
        Shape::Plain | Shape::Variable | Shape::PerVertex => spec.class.to_string(),
        Shape::Array(0) | Shape::PerVertexArray => format!("an array, each element {}", spec.class),
        Shape::Array(length) => format!("an array of {length}, each {}", spec.class),
        Shape::Transform => format!("a matrix of four columns, each {}", spec.class),
    };

    let cause = match spec.per_primitive {
        Some([.., vuid]) if model == Some(Model::MeshEXT) && vuid != spec.type_vuid => Rule::MeshOutput.vuid(vuid),
        _ => Rule::BuiltInType.vuid(spec.type_vuid),
    };
    require!(is_fit, s, cause, "{built_in} must be {}, but this is {}", expected(), cx.name(ty.id); see_word(cx.module.instruction_at(applied.offset()), 0, "decorated here"));
    let is_per_patch =
        cx.decorated(applied.target, D::Patch) || cx.decorations.any_member_has(applied.target, D::Patch);
    require!(
        is_per_patch || !matches!(built_in, B::TessLevelInner | B::TessLevelOuter),
        s,
        Rule::InterfaceDecoration.vuid(10880),
        "{built_in} must be decorated Patch"
    );
    Ok(())
}

/// `s` has the storage class marked.
fn check_storage(s: &Site, applied: Applied) -> Check {
    let (built_in, storage) = (B(applied.value), S(s.word(s.marked)));
    let Some(spec) = spec_of(built_in) else { return Ok(()) };
    let allowed = spec.storage.map_or([S::Input, S::Output], |only| [only; 2]);
    require!(
        allowed.contains(&storage),
        s,
        Rule::BuiltInStorage.vuid(spec.storage_vuid),
        "{built_in} must be in {}, not {storage}",
        one_of(&allowed[usize::from(spec.storage.is_some())..]);
        see_word(s.cx.module.instruction_at(applied.offset()), 0, "decorated here")
    );
    Ok(())
}

pub fn check_entry_point(cx: &Context, reach: &Reach, entry: EntryPoint, uses: &[Use], workgroup_size: Option<Id>) {
    for used in uses {
        let variable = cx.module.def(used.variable);
        _ = of_variable(cx, variable).try_for_each(|applied| check_use(cx, reach, entry, *used, applied));
    }
    if let Some(constant) = workgroup_size.filter(|_| !Stages::WORKGROUP.intersects(Stages::of(entry.model))) {
        _ = check_workgroup_size_use(cx, reach, entry, constant);
    }
}

fn check_use(cx: &Context, reach: &Reach, entry: EntryPoint, used: Use, applied: Applied) -> Check {
    let (built_in, model, stage) = (B(applied.value), entry.model, Stages::of(entry.model));
    let Some(spec) = spec_of(built_in) else { return Ok(()) };
    let (variable, s) = (cx.module.def(used.variable), cx.at_offset(used.offset as usize));
    let fail = |cause: crate::validate::report::Cause, message: std::fmt::Arguments| {
        let word = s.words().iter().rposition(|&word| word == used.variable.0).unwrap_or(0);
        let fault = s.at(word).fault(cause, message).see(variable, "declared here");
        reach.trace(fault, entry, s.offset()).report()
    };
    let storage = S(variable.word(3));
    let (wrong_way, vuid) = if storage == S::Input { spec.not_input } else { spec.not_output };
    if !spec.stages.intersects(stage) {
        fail(
            Rule::BuiltInStage.vuid(spec.stage_vuid),
            format_args!("{built_in} is only for {}, but \"{}\" is {model}", spec.stages, entry.name),
        )?;
    } else if wrong_way.intersects(stage) && matches!(storage, S::Input | S::Output) {
        fail(Rule::BuiltInStorage.vuid(vuid), format_args!("{built_in} cannot be an {storage} of a {model} shader"))?;
    }
    check_type(cx, applied, Some(model))?;
    if model == Model::MeshEXT {
        check_mesh_output(entry, &cx.at(variable), applied)?;
    }
    let lacks = |capabilities: &[Capability]| !cx.has_any(capabilities);
    let is_early = matches!(model, Model::Vertex | Model::TessellationEvaluation)
        && lacks(&[Capability::ShaderViewportIndexLayerEXT]);
    match built_in {
        B::FragDepth if cx.mode(entry.function, M::DepthReplacing).is_none() => fail(
            Rule::ModeMissing.vuid(4216),
            format_args!("a shader that uses FragDepth needs the execution mode DepthReplacing"),
        ),
        B::Layer if is_early && lacks(&[Capability::ShaderLayer]) => fail(
            Rule::BuiltInStage.vuid(4273),
            format_args!("Layer in a {model} shader needs the capability ShaderLayer or ShaderViewportIndexLayerEXT"),
        ),
        B::ViewportIndex if is_early && lacks(&[Capability::ShaderViewportIndex]) => fail(
            Rule::BuiltInStage.vuid(4405),
            format_args!(
                "ViewportIndex in a {model} shader needs the capability ShaderViewportIndex or ShaderViewportIndexLayerEXT"
            ),
        ),
        B::PrimitiveId
            if model == Model::Fragment
                && lacks(&[
                    Capability::Geometry,
                    Capability::Tessellation,
                    Capability::MeshShadingEXT,
                    Capability::MeshShadingNV,
                ]) =>
        {
            fail(
                Rule::BuiltInStage.vuid(4333),
                format_args!(
                    "PrimitiveId in a Fragment shader needs the capability Geometry, Tessellation or MeshShadingEXT"
                ),
            )
        }
        _ => Ok(()),
    }
}

fn check_mesh_output(entry: EntryPoint, variable: &Site, applied: Applied) -> Check {
    let (cx, built_in) = (variable.cx, B(applied.value));
    let s = cx.at_def(applied.target);
    let size_vuid = match (built_in, spec_of(built_in)) {
        (_, Some(Spec { per_primitive: Some([decoration_vuid, array_vuid, block_vuid, shape_vuid]), .. })) => {
            let is_arrayed = if applied.member().is_some() {
                cx.decorated(applied.target, D::Block)
            } else {
                data_type(cx, variable.instruction).op == Op::TypeArray
            };
            let cause =
                if built_in == B::CullPrimitiveEXT { Rule::BuiltInType } else { Rule::MeshOutput }.vuid(shape_vuid);
            require!(is_arrayed, s, cause, "in a mesh shader {built_in} is an array, or a member of a block");
            let on_member = applied
                .member()
                .and_then(|member| cx.decorations.find_on_member(applied.target, member, D::PerPrimitiveEXT));
            let is_decorated = on_member.is_some() || cx.decorated(variable.id(2), D::PerPrimitiveEXT);
            require!(
                is_decorated,
                s,
                Rule::MeshOutput.vuid(decoration_vuid),
                "in a mesh shader {built_in} must be decorated PerPrimitiveEXT"
            );
            if applied.member().is_some() { block_vuid } else { array_vuid }
        }
        (B::PrimitivePointIndicesEXT | B::PrimitiveLineIndicesEXT | B::PrimitiveTriangleIndicesEXT, Some(spec)) => {
            let mode = [M::OutputPoints, M::OutputLinesEXT, M::OutputTrianglesEXT]
                [(built_in.0 - B::PrimitivePointIndicesEXT.0) as usize];
            require!(
                cx.mode(entry.function, mode).is_some(),
                s,
                Rule::MeshOutput.vuid(spec.stage_vuid + 1),
                "{built_in} goes with the execution mode {mode}"
            );
            spec.stage_vuid + 5
        }
        _ => return Ok(()),
    };
    if let Some((length, mode)) =
        cx.array_length(data_type(cx, variable.instruction)).zip(cx.mode(entry.function, M::OutputPrimitivesEXT))
    {
        let count = mode.instruction.word(3);
        require!(length == u64::from(count), s, Rule::MeshOutput.vuid(size_vuid), "{built_in} has {length} elements, but OutputPrimitivesEXT is {count}"; see_word(mode.instruction, 3, "declared here"));
    }
    Ok(())
}

fn check_workgroup_size_use(cx: &Context, reach: &Reach, entry: EntryPoint, constant: Id) -> Check {
    let functions =
        reach.graph.index_of(cx.module, entry.function).map(|root| reach.functions(root)).unwrap_or_default();
    for instruction in functions.into_iter().flat_map(|function| cx.module.instructions_in(reach.graph.range(function)))
    {
        let mut found: Option<usize> = None;
        _ = cx.module.for_each_id(instruction, |word, id| found = found.or((id == constant).then_some(word)));
        if let Some(word) = found {
            let message = format_args!(
                "WorkgroupSize is only for {}, but \"{}\" is {}",
                Stages::WORKGROUP,
                entry.name,
                entry.model
            );
            reach
                .trace(
                    cx.at(instruction).at(word).fault(Rule::BuiltInStage.vuid(4425), message),
                    entry,
                    instruction.offset(),
                )
                .report()?;
        }
    }
    Ok(())
}
