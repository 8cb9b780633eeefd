//! Each entry point with its execution modes, and with all that it calls.

use super::reach::Reach;
use super::{built_ins, interface, locations};
use crate::analysis::FunctionIndex;
use crate::binary::{EntryPoint, Mode};
use crate::spirv::{BuiltIn, ExecutionMode as M, ExecutionModel as Model};
use crate::validate::rules::INTERLOCKS;
use crate::validate::rules::prelude::*;

pub fn check(cx: &Context, reach: &mut Reach, is_whole: bool) {
    let workgroup_size = cx
        .decorations
        .by_target()
        .flatten()
        .find(|applied| applied.decoration == Decoration::BuiltIn && applied.value == BuiltIn::WorkgroupSize.0);
    let workgroup_size = workgroup_size.map(|applied| applied.target);
    _ = check_names(cx);
    let mut listed = cx.module.id_map();
    for (number, &entry) in (1..).zip(&cx.entry_points) {
        if cx.log.borrow().is_full() {
            return;
        }
        let Some(function) = reach.graph.index_of(cx.module, entry.function) else { continue };
        let modes = Modes { entry, all: cx.modes_of(entry.function), s: cx.at(entry.instruction) };
        _ = modes.check_repeats();
        if is_whole {
            _ = modes.check_choices();
            _ = modes.check_workgroup_size(workgroup_size);
        }
        _ = check_function(cx, reach, entry, function);
        check_stage_limits(cx, reach, &modes, function);
        let uses = reach.variables(function);
        interface::check(cx, reach, entry, &uses, (&mut listed, number), is_whole);
        if cx.vulkan {
            built_ins::check_entry_point(cx, reach, entry, &uses, workgroup_size);
            _ = locations::check(cx, entry);
        }
        if entry.model == Model::MeshEXT {
            _ = check_mesh_counts(cx, reach, &modes, function);
        }
        if modes.has(M::FPFastMathDefault) {
            _ = check_fast_math(cx, reach, &modes, function);
        }
    }
}

fn check_names(cx: &Context) -> Check {
    if cx.entry_points.len() < 2 {
        return Ok(());
    }
    let mut seen = hashbrown::HashMap::new();
    for entry in cx.entry_points.iter().filter(|entry| entry.instruction.op() == Op::EntryPoint) {
        let first = *seen.entry((entry.model, entry.name.bytes())).or_insert(entry.instruction);
        require!(first.offset() == entry.instruction.offset(), cx.at(entry.instruction).at(3), Rule::EntryName, "two {} entry points are named \"{}\"", entry.model, entry.name; see_word(first, 3, "the other"));
    }
    let find = |models: [Model; 2]| cx.entry_points.iter().find(|entry| models.contains(&entry.model));
    if let Some((ext, nv)) = find([Model::MeshEXT, Model::TaskEXT]).zip(find([Model::MeshNV, Model::TaskNV])) {
        let message = format_args!("a module has the EXT or the NV mesh stages, not both");
        cx.at(nv.instruction)
            .at(1)
            .fault(Rule::EntryStage.vuid(7102), message)
            .see_word(ext.instruction, 1, "the other")
            .report()?;
    }
    Ok(())
}

struct Modes<'a> {
    entry: EntryPoint<'a>,
    all: &'a [Mode<'a>],
    s: Site<'a>,
}

/// The stages, whether one of the modes is required, and the modes of which there may be only one.
const CHOICES: &[(Stages, bool, &[M])] = &[
    (Stages::FRAGMENT, true, &[M::OriginUpperLeft, M::OriginLowerLeft]),
    (Stages::FRAGMENT, false, &[M::DepthGreater, M::DepthLess, M::DepthUnchanged]),
    (Stages::FRAGMENT, false, INTERLOCKS),
    (
        Stages::FRAGMENT,
        false,
        &[M::StencilRefUnchangedFrontAMD, M::StencilRefLessFrontAMD, M::StencilRefGreaterFrontAMD],
    ),
    (Stages::FRAGMENT, false, &[M::StencilRefUnchangedBackAMD, M::StencilRefLessBackAMD, M::StencilRefGreaterBackAMD]),
    (Stages::TESSELLATION, false, &[M::SpacingEqual, M::SpacingFractionalEven, M::SpacingFractionalOdd]),
    (Stages::TESSELLATION, false, &[M::Triangles, M::Quads, M::Isolines]),
    (Stages::TESSELLATION, false, &[M::VertexOrderCw, M::VertexOrderCcw]),
    (
        Stages::GEOMETRY,
        true,
        &[M::InputPoints, M::InputLines, M::InputLinesAdjacency, M::Triangles, M::InputTrianglesAdjacency],
    ),
    (Stages::GEOMETRY, true, &[M::OutputPoints, M::OutputLineStrip, M::OutputTriangleStrip]),
    (Stages::MESH_EXT, true, &[M::OutputPoints, M::OutputLinesEXT, M::OutputTrianglesEXT]),
    (Stages::MESH_EXT, true, &[M::OutputVertices]),
    (Stages::MESH_EXT, true, &[M::OutputPrimitivesEXT]),
];

impl Modes<'_> {
    fn find(&self, mode: M) -> Option<Mode<'_>> {
        self.all.iter().copied().find(|other| other.mode == mode)
    }

    fn has(&self, mode: M) -> bool {
        self.find(mode).is_some()
    }

    fn check_repeats(&self) -> Check {
        // These apply to one width or type each.
        let is_by_type = |mode| {
            (M::DenormPreserve..=M::RoundingModeRTZ).contains(&mode)
                || (M::RoundingModeRTPINTEL..=M::FloatingPointModeIEEEINTEL).contains(&mode)
                || mode == M::FPFastMathDefault
        };
        let key = |mode: &Mode| (mode.mode, mode.operands.first().copied().filter(|_| is_by_type(mode.mode)));
        let mut sorted = if self.all.len() > 1 { self.all.to_vec() } else { Vec::new() };
        sorted.sort_by_key(key);
        for pair in sorted.windows(2) {
            require!(key(&pair[0]) != key(&pair[1]), self.s.cx.at(pair[1].instruction).at(2), Rule::ModeRepeated, "{} is declared twice for one entry point", pair[0].mode; see_word(pair[0].instruction, 2, "first declared here"));
        }
        Ok(())
    }

    fn check_choices(&self) -> Check {
        let (cx, model, stage) = (self.s.cx, self.entry.model, Stages::of(self.entry.model));
        for &(_, is_required, modes) in CHOICES.iter().filter(|(stages, ..)| stages.intersects(stage) && cx.shader) {
            let mut chosen = modes.iter().filter_map(|&mode| self.find(mode));
            match (chosen.next(), chosen.next()) {
                (None, _) => require!(
                    !is_required,
                    self.s.at(1),
                    Rule::ModeMissing,
                    "a {model} entry point needs the execution mode {}",
                    one_of(modes)
                ),
                (Some(first), Some(second)) => {
                    let fault = self.s.fault(
                        Rule::ModeConflict,
                        format_args!("this entry point has both {} and {}", first.mode, second.mode),
                    );
                    fault
                        .see_word(first.instruction, 2, "the one")
                        .see_word(second.instruction, 2, "the other")
                        .report()?;
                }
                _ => {}
            }
        }
        let is_tiled = cx.vulkan && cx.has(Capability::TileShadingQCOM);
        require!(
            !is_tiled || Stages::COMPUTE.or(Stages::FRAGMENT).intersects(stage),
            self.s.at(1),
            Rule::EntryStage.vuid(10686),
            "TileShadingQCOM is only for GLCompute and Fragment, not {model}"
        );
        Ok(())
    }

    fn check_workgroup_size(&self, built_in: Option<Id>) -> Check {
        let (cx, stage) = (self.s.cx, Stages::of(self.entry.model));
        let stated = self.find(M::LocalSize).or(self.find(M::LocalSizeId));
        let is_tiled = self.has(M::TileShadingRateQCOM);
        if cx.vulkan && Stages::WORKGROUP.intersects(stage) && self.s.op() == Op::EntryPoint {
            let is_known = stated.is_some() || built_in.is_some() || is_tiled;
            require!(
                is_known,
                self.s.at(1),
                Rule::ModeMissing.vuid(10685),
                "a {} entry point needs LocalSize, LocalSizeId or a WorkgroupSize constant",
                self.entry.model
            );
            require!(
                !(is_tiled && stated.is_some()),
                self.s,
                Rule::ModeConflict.vuid(10692),
                "TileShadingRateQCOM sets the workgroup size, so LocalSize cannot"
            );
        }
        if let Some(mode) = stated.filter(|_| built_in.is_none()) {
            let size = |index: usize| {
                mode.operands
                    .get(index)
                    .and_then(|&word| if mode.mode == M::LocalSize { Some(word.into()) } else { cx.integer(Id(word)) })
            };
            self.check_size(cx.at(mode.instruction).at(2), [0, 1, 2].map(size))?;
        }
        match built_in.map(|id| cx.at_def(id)).filter(|constant| constant.op() == Op::ConstantComposite) {
            Some(constant) => self.check_size(constant, [3, 4, 5].map(|word| constant.integer(word))),
            None => Ok(()),
        }
    }

    fn check_size(&self, s: Site, size: [Option<u64>; 3]) -> Check {
        let [Some(x), Some(y), Some(z)] = size else { return Ok(()) };
        require!(x != 0 && y != 0 && z != 0, s, Rule::WorkgroupSize, "a workgroup of {x} x {y} x {z} is empty");
        let (by_quads, by_runs) = (self.has(M::DerivativeGroupQuadsKHR), self.has(M::DerivativeGroupLinearKHR));
        require!(
            !by_quads || (x % 2 == 0 && y % 2 == 0),
            s,
            Rule::WorkgroupSize.vuid(10151),
            "DerivativeGroupQuadsKHR needs an even width and height, not {x} x {y}"
        );
        require!(
            !by_runs || x.wrapping_mul(y).wrapping_mul(z) % 4 == 0,
            s,
            Rule::WorkgroupSize.vuid(10152),
            "DerivativeGroupLinearKHR needs a multiple of four invocations, not {x} x {y} x {z}"
        );
        Ok(())
    }

    /// The stage, and the other traits by which instructions can refuse an entry point.
    fn traits(&self) -> Stages {
        let stage = Stages::of(self.entry.model);
        let has_group = self.has(M::DerivativeGroupQuadsKHR) || self.has(M::DerivativeGroupLinearKHR);
        let traits = [
            (Stages::WORKGROUP.intersects(stage) && !has_group, Stages::NO_DERIVATIVE_GROUP),
            (!self.all.iter().any(|mode| INTERLOCKS.contains(&mode.mode)), Stages::NO_INTERLOCK),
            (self.has(M::MaximallyReconvergesKHR), Stages::MAXIMAL_RECONVERGENCE),
        ];
        traits.into_iter().fold(stage, |all, (holds, one)| if holds { all.or(one) } else { all })
    }
}

fn check_function(cx: &Context, reach: &Reach, entry: EntryPoint, function: FunctionIndex) -> Check {
    let s = cx.at_def(entry.function);
    if let Some(call) = reach.cycle(function).filter(|_| cx.vulkan) {
        let fault = s.fault(
            Rule::Recursion.vuid(4634),
            format_args!("in Vulkan an entry point cannot reach a function that calls itself"),
        );
        fault.see_word(cx.module.instruction_at(call.offset), 3, "this call closes the cycle").report()?;
    }
    if let Some(call) = reach.first_call(function) {
        let fault =
            s.fault(Rule::EntryCalled, format_args!("{} is an entry point, so it cannot be called", s.shown(2)));
        fault.see_word(cx.module.instruction_at(call.offset), 3, "called here").report()?;
    }
    require!(
        !cx.decorated(entry.function, Decoration::LinkageAttributes),
        s,
        Rule::Linkage,
        "an entry point cannot have LinkageAttributes"
    );
    Ok(())
}

fn check_stage_limits(cx: &Context, reach: &mut Reach, modes: &Modes, function: FunctionIndex) {
    let (entry, traits) = (modes.entry, modes.traits());
    for (offset, limit) in reach.refusals(function, traits) {
        let s = cx.at_offset(offset);
        let what = if limit.what.is_empty() { s.title() } else { limit.what.to_owned() };
        let (name, model) = (entry.name, entry.model);
        let message = match limit.refused {
            refused if refused.intersects(Stages::of(model)) => {
                format!("{what} is only for {}, but \"{name}\" is {model}", Stages::ALL.without(refused))
            }
            refused if refused.intersects(Stages::NO_DERIVATIVE_GROUP) => {
                format!(
                    "{what} needs derivatives, which {model} has only with DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR"
                )
            }
            refused if refused.intersects(Stages::NO_INTERLOCK) => {
                format!("{what} needs an interlock execution mode, which \"{name}\" lacks")
            }
            _ => format!("{what} is not allowed under MaximallyReconvergesKHR, which \"{name}\" has"),
        };
        // All that one entry point cannot do usually follows from one wrong stage or mode.
        let fault = s
            .fault(limit.cause, format_args!("{message}"))
            .once_for((entry.instruction.offset() as u32) << 14 ^ u32::from(limit.cause.vuid));
        _ = reach.trace(fault, entry, offset).report();
    }
}

fn reached<'a>(cx: &'a Context, reach: &'a Reach, root: FunctionIndex) -> impl Iterator<Item = Site<'a>> {
    reach
        .functions(root)
        .into_iter()
        .flat_map(|function| cx.module.instructions_in(reach.graph.range(function)))
        .map(|instruction| cx.at(instruction))
}

fn check_mesh_counts(cx: &Context, reach: &Reach, modes: &Modes, function: FunctionIndex) -> Check {
    for s in reached(cx, reach, function).filter(|s| s.op() == Op::SetMeshOutputsEXT) {
        for (word, mode) in [(1, M::OutputVertices), (2, M::OutputPrimitivesEXT)] {
            if let Some((count, mode)) = s.integer(word).zip(modes.find(mode)) {
                let limit = mode.instruction.word(3);
                require!(count <= limit.into(), s.at(word), Rule::MeshOutput, "{} is {count}, but {} is {limit}", s.subject(word), mode.mode; see_word(mode.instruction, 3, "declared here"));
            }
        }
    }
    Ok(())
}

fn check_fast_math(cx: &Context, reach: &Reach, modes: &Modes, function: FunctionIndex) -> Check {
    for other in [M::ContractionOff, M::SignedZeroInfNanPreserve].into_iter().filter_map(|mode| modes.find(mode)) {
        let s = cx.at(modes.find(M::FPFastMathDefault).unwrap_or(other).instruction);
        s.at(2)
            .fault(Rule::ModeConflict, format_args!("FPFastMathDefault replaces {}", other.mode))
            .see_word(other.instruction, 2, "declared here")
            .report()?;
    }
    let (mut pending, mut seen): (Vec<_>, _) = (reached(cx, reach, function).collect(), hashbrown::HashSet::new());
    while let Some(s) = pending.pop() {
        _ = cx.module.for_each_id(s.instruction, |_, id| {
            if cx.module.def(id).op() == Op::SpecConstantOp && seen.insert(id) {
                pending.push(cx.at_def(id));
            }
        });
        let id = s.result_id().unwrap_or_default();
        let is_fast = cx
            .decorations
            .value(id, Decoration::FPFastMathMode)
            .is_some_and(|mode| mode & crate::spirv::FPFastMathMode::Fast.0 != 0);
        if s.op() != Op::Function && (is_fast || cx.decorated(id, Decoration::NoContraction)) {
            let message =
                format_args!("under FPFastMathDefault no result is decorated NoContraction, or with the mode Fast");
            reach.trace(s.fault(Rule::FastMath, message), modes.entry, s.offset()).report()?;
        }
    }
    Ok(())
}
