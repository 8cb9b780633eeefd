//! The variables that an entry point lists and uses.

use super::reach::Reach;
use crate::binary::{EntryPoint, IdMap};
use crate::spirv::{BuiltIn, Decoration as D, ExecutionModel as Model, StorageClass as S};
use crate::validate::rules::data_type;
use crate::validate::rules::prelude::*;
use crate::validate::structure::Use;

/// The storage classes of which an entry point has at most one variable, with the VUID if only Vulkan says so.
const SINGLE: [(S, u16); 5] = [
    (S::TaskPayloadWorkgroupEXT, 0),
    (S::PushConstant, 6673),
    (S::IncomingRayPayloadKHR, 4700),
    (S::HitAttributeKHR, 4702),
    (S::IncomingCallableDataKHR, 4706),
];

/// `listed` is a table for all entry points, with the number that marks this one's variables.
pub fn check(
    cx: &Context,
    reach: &Reach,
    entry: EntryPoint,
    uses: &[Use],
    (listed, number): (&mut IdMap<u32>, u32),
    is_whole: bool,
) {
    let s = cx.at(entry.instruction);
    let mut is_sound = is_whole;
    let mut singles = [None; SINGLE.len()];
    let mut built_ins = Vec::new();
    for word in entry.interface_word..s.word_count() {
        let is_repeat = std::mem::replace(listed.get_mut(s.id(word)), number) == number;
        if check_listing(&s, word, is_repeat).is_err() {
            is_sound = false;
            continue;
        }
        if !is_repeat {
            _ = check_single(&s, word, &mut singles);
        }
        _ = check_variable(cx, entry, &cx.at_def(s.id(word)), &mut built_ins);
    }
    for used in uses.iter().filter(|used| is_sound && listed.get(used.variable) != number) {
        let variable = cx.at_def(used.variable);
        if cx.version >= Version::V1_4 || matches!(S(variable.word(3)), S::Input | S::Output) {
            let message =
                format_args!("\"{}\" uses {}, so its OpEntryPoint must list it", entry.name, variable.shown(2));
            let fault = variable.fault(Rule::InterfaceMissing, message).see_word(
                cx.module.instruction_at(used.offset as usize),
                0,
                "used here",
            );
            _ = reach.trace(fault, entry, used.offset as usize).report();
        }
    }
    if cx.vulkan && !cx.has(Capability::PushConstantBanksNV) && singles[1] != Some(usize::MAX) {
        _ = check_push_constants(cx, entry, uses);
    }
    _ = check_workgroup_blocks(cx, entry);
}

fn check_listing(s: &Site, word: usize, is_repeat: bool) -> Check {
    let (variable, site, is_old) = (s.def(word), s.at(word), s.cx.version < Version::V1_4);
    require!(variable.op().is_variable(), site, Rule::InterfaceEntry, "an interface lists variables, but {} comes from {}", s.shown(word), variable.op(); see(variable, "defined here"));
    let storage = S(variable.word(3));
    require!(storage != S::Function, site, Rule::InterfaceEntry, "an interface lists global variables, and {} is local", s.shown(word); see(variable, "declared here"));
    require!(!is_old || matches!(storage, S::Input | S::Output), site, Rule::InterfaceEntry, "before SPIR-V 1.4 an interface lists only inputs and outputs, but {} is in {storage}", s.shown(word); see(variable, "declared here"), once_for(s.offset() as u32));
    require!(is_old || !is_repeat, site, Rule::InterfaceEntry, "{} is listed twice", s.shown(word));
    Ok(())
}

/// `first` holds the word of the first variable of each class, or `usize::MAX` once a second is reported.
fn check_single(s: &Site, word: usize, first: &mut [Option<usize>]) -> Check {
    let storage = S(s.def(word).word(3));
    let Some(index) = SINGLE.iter().position(|&(single, vuid)| single == storage && (vuid == 0 || s.cx.vulkan)) else {
        return Ok(());
    };
    let has_banks = storage == S::PushConstant && s.cx.has(Capability::PushConstantBanksNV);
    match *first[index].get_or_insert(word) {
        other if other == word || other == usize::MAX || has_banks => Ok(()),
        other => {
            first[index] = Some(usize::MAX);
            let message = format_args!(
                "an entry point has at most one {storage} variable, but this lists {} and {}",
                s.shown(other),
                s.shown(word)
            );
            s.at(word).fault(Rule::InterfaceSingle.vuid(SINGLE[index].1), message).report()
        }
    }
}

fn check_push_constants(cx: &Context, entry: EntryPoint, uses: &[Use]) -> Check {
    let mut blocks =
        uses.iter().map(|used| cx.at_def(used.variable)).filter(|variable| S(variable.word(3)) == S::PushConstant);
    let Some((first, second)) = blocks.next().zip(blocks.next()) else { return Ok(()) };
    let (first, second) = if first.offset() < second.offset() { (first, second) } else { (second, first) };
    let message = format_args!("\"{}\" uses two push constant blocks; Vulkan has room for one", entry.name);
    second.fault(Rule::InterfaceSingle.vuid(6674), message).see(*first, "the other").report()
}

/// `built_ins` holds those that earlier variables of the interface gave; `None` stands for a block of them.
fn check_variable(cx: &Context, entry: EntryPoint, s: &Site, built_ins: &mut Vec<(S, Option<BuiltIn>, Id)>) -> Check {
    let (id, storage, model) = (s.id(2), S(s.word(3)), entry.model);
    let data = data_type(cx, s.instruction);
    check_untyped_workgroup(s, data)?;
    if !matches!(storage, S::Input | S::Output) {
        return Ok(());
    }
    let is_block = cx.decorations.any_member_has(data.without_arrays(), D::BuiltIn);
    let members = if is_block { cx.decorations.of(data.without_arrays()) } else { &[] };
    let stated = cx
        .decorations
        .own(id)
        .iter()
        .chain(members)
        .filter(|applied| applied.decoration == D::BuiltIn && cx.vulkan)
        // Within an array of blocks, the reference counts only one built-in.
        .filter(|applied| {
            applied.member().is_none() || !data.is_array() || applied.value == BuiltIn::CullPrimitiveEXT.0
        });
    for built_in in stated
        .map(|applied| Some(BuiltIn(applied.value)))
        .chain((is_block && data.op == Op::TypeStruct).then_some(None))
        .take(256)
    {
        if let Some(&(.., other)) =
            built_ins.iter().find(|&&(other_storage, other, _)| (other_storage, other) == (storage, built_in))
        {
            let what = built_in.map_or("block of built-ins".to_owned(), |built_in| built_in.to_string());
            let vuid = match built_in {
                None => 0,
                Some(BuiltIn::CullPrimitiveEXT) => 10591,
                _ if storage == S::Input => 9658,
                _ => 9659,
            };
            s.fault(Rule::BuiltInRepeated.vuid(vuid), format_args!("\"{}\" has a second {storage} {what}", entry.name))
                .see(cx.module.def(other), "the first")
                .report()?;
        } else {
            built_ins.push((storage, built_in, id));
        }
    }
    let is_built_in = if data.op == Op::TypeStruct { is_block } else { cx.decorated(id, D::BuiltIn) };
    if is_built_in {
        let is_located = cx.decorated(id, D::Location) || cx.decorated(id, D::Component);
        require!(
            !(cx.vulkan && is_located),
            s,
            Rule::LocationRepeated.vuid(4915),
            "{} is a built-in, so it has no Location or Component",
            s.shown(2)
        );
        require!(data.op != Op::TypeStruct || cx.decorated(data.id, D::Block), cx.at_def(data.id), Rule::BlockMissing.vuid(4919), "a structure of built-ins must be decorated Block"; see(**s, "the variable"));
    }
    // The task memory of `SPV_NV_mesh_shader` has a layout.
    if cx.decorations.any_member_has(data.id, D::Offset) && !cx.has(Capability::MeshShadingNV) {
        let is_captured = storage == S::Output && cx.has(Capability::TransformFeedback);
        let cause = Rule::LayoutForbidden.vuid(if storage == S::Input { 12509 } else { 4716 });
        require!(is_captured, s, cause, "the members of an {storage} have no Offset, except for transform feedback"; see(cx.module.def(data.id), "declared here"));
    }
    let is_per_primitive = cx.decorated(id, D::PerPrimitiveEXT);
    if is_per_primitive && cx.has(Capability::MeshShadingEXT) {
        let needed = if model == Model::Fragment { S::Input } else { S::Output };
        let is_fit = storage == needed || !matches!(model, Model::Fragment | Model::MeshEXT);
        require!(
            is_fit,
            s,
            Rule::InterfaceDecoration.vuid(if model == Model::MeshEXT { 4336 } else { 0 }),
            "in a {model} shader PerPrimitiveEXT is only for {needed} variables"
        );
    }
    require!(
        model != Model::MeshEXT || storage != S::Output || data.is_array() || cx.decorated(id, D::BuiltIn),
        s,
        Rule::MeshOutput,
        "each output of a mesh shader is an array, of vertices or of primitives"
    );
    if cx.vulkan { check_interpolation(cx, entry, s, storage, data) } else { Ok(()) }
}

pub fn check_untyped_workgroup(variable: &Site, data: &Type) -> Check {
    let is_untyped =
        variable.op() == Op::UntypedVariableKHR && S(variable.word(3)) == S::Workgroup && variable.cx.shader;
    require!(
        !is_untyped || variable.cx.decorated(data.id, D::Block),
        variable,
        Rule::BlockMissing.vuid(10684),
        "an untyped Workgroup variable must hold a Block"
    );
    Ok(())
}

fn check_interpolation(cx: &Context, entry: EntryPoint, s: &Site, storage: S, data: &Type) -> Check {
    let (id, model) = (s.id(2), entry.model);
    let vuid = match (model, storage) {
        (Model::Vertex, S::Input) => 6202,
        (Model::Fragment, S::Output) => 6201,
        _ => 0,
    };
    let interpolation = [D::Flat, D::NoPerspective, D::Sample, D::Centroid]
        .into_iter()
        .find(|&decoration| vuid != 0 && cx.decorated(id, decoration));
    require!(
        interpolation.is_none(),
        s,
        Rule::InterfaceDecoration.vuid(vuid),
        "a {model} {storage} is not interpolated, so it cannot be {}",
        interpolation.unwrap_or_default()
    );
    let is_per_vertex = cx.decorated(id, D::PerVertexKHR);
    if (model, storage) == (Model::Fragment, S::Input) && (data.is(INTS) || data.is(FLOAT.and(Class::BITS_64))) {
        require!(
            cx.decorated(id, D::Flat),
            s,
            Rule::InterfaceDecoration.vuid(4744),
            "integers and doubles cannot be interpolated, so this fragment input must be Flat"
        );
    }
    require!(
        !is_per_vertex || model == Model::Fragment,
        s,
        Rule::InterfaceDecoration.vuid(6777),
        "PerVertexKHR is only for Fragment, not {model}"
    );
    require!(
        !is_per_vertex || data.is_array(),
        s,
        Rule::InterfaceDecoration.vuid(6778),
        "a PerVertexKHR input is an array, with an element for each vertex"
    );
    let is_fit = !cx.decorated(id, D::Index) || (model, storage) == (Model::Fragment, S::Output);
    require!(is_fit, s, Rule::InterfaceDecoration, "Index is only for the outputs of a fragment shader");
    Ok(())
}

/// Blocks in workgroup memory all start at the same address.
fn check_workgroup_blocks(cx: &Context, entry: EntryPoint) -> Check {
    let variables =
        entry.interface().map(|id| cx.at_def(id)).filter(|s| s.op().is_variable() && S(s.word(3)) == S::Workgroup);
    let is_block = |s: &Site| cx.decorated(data_type(cx, s.instruction).id, D::Block);
    let Some(block) = variables.clone().find(is_block) else { return Ok(()) };
    block.expect_capability(
        &[Capability::WorkgroupMemoryExplicitLayoutKHR],
        Rule::Capability,
        "a Block in Workgroup storage",
    )?;
    if cx.has(Capability::UntypedPointersKHR) || variables.clone().nth(1).is_none() {
        return Ok(());
    }
    for other in variables {
        require!(is_block(&other), other, Rule::WorkgroupBlock, "one Workgroup variable of \"{}\" is a Block, so all must be", entry.name; see(*block, "the block"));
        require!(
            cx.decorated(other.id(2), D::Aliased),
            other,
            Rule::WorkgroupBlock,
            "the Workgroup blocks of \"{}\" overlap, so each must be decorated Aliased",
            entry.name
        );
    }
    Ok(())
}
