//! Entry points and execution modes, each by itself. `whole/entry_points.rs` judges them together.

use super::prelude::*;

use crate::grammar::{OperandClass, OperandKind};
use crate::spirv::{ExecutionMode as M, ExecutionModel, FPFastMathMode as FastMath};

const AHEAD: Marks = Marks::FORWARD.or(Marks::FUNCTION);

pub const TABLE: Table = table! { Op:
    EntryPoint | ConditionalEntryPointINTEL => rule(entry_point).taking(AHEAD).with_pointers(),
    ExecutionMode | ExecutionModeId => rule(mode).taking(AHEAD),
};

fn entry_point(s: &Site) -> Check {
    let word = if s.op() == Op::EntryPoint { 2 } else { 3 };
    s.expect_def(word, &[Op::Function])?;
    let (function, cause) = (s.def(word), Rule::EntrySignature.vuid(4633));
    let is_kernel = ExecutionModel(s.word(word - 1)) == ExecutionModel::Kernel;
    require!(s.cx.ty(function.id(1)).op == Op::TypeVoid, s.at(word), cause, "an entry point must return void, but {} returns {}", s.shown(word), s.cx.name(function.id(1)); see_word(function, 1, "declared here"));
    require!(is_kernel || s.cx.module.def(function.id(4)).word_count() == 3, s.at(word), cause, "the entry point of a shader takes no parameters"; see_word(function, 4, "declared here"));
    Ok(())
}

/// The stages that have a mode, and the VUID that says so.
fn stages_of(cx: &Context, mode: M) -> (Stages, u16) {
    let mesh =
        if cx.has_any(&[Capability::MeshShadingNV, Capability::MeshShadingEXT]) { Stages::MESH } else { Stages::NONE };
    let stages = match mode {
        M::Invocations | M::InputPoints | M::InputLines | M::InputLinesAdjacency | M::InputTrianglesAdjacency => {
            Stages::GEOMETRY
        }
        M::OutputLineStrip | M::OutputTriangleStrip => Stages::GEOMETRY,
        M::OutputPoints => Stages::GEOMETRY.or(mesh),
        M::SpacingEqual | M::SpacingFractionalEven | M::SpacingFractionalOdd | M::VertexOrderCw | M::VertexOrderCcw => {
            Stages::TESSELLATION
        }
        M::PointMode | M::Quads | M::Isolines => Stages::TESSELLATION,
        M::Triangles => Stages::GEOMETRY.or(Stages::TESSELLATION),
        M::OutputVertices => Stages::GEOMETRY.or(Stages::TESSELLATION).or(mesh),
        M::OutputLinesEXT | M::OutputTrianglesEXT | M::OutputPrimitivesEXT => Stages::MESH,
        M::QuadDerivativesKHR => Stages::FRAGMENT.or(Stages::COMPUTE),
        M::PixelCenterInteger
        | M::OriginUpperLeft
        | M::OriginLowerLeft
        | M::EarlyFragmentTests
        | M::RequireFullQuadsKHR => Stages::FRAGMENT,
        M::PostDepthCoverage | M::StencilRefReplacingEXT => Stages::FRAGMENT,
        M::NonCoherentTileAttachmentReadQCOM if cx.vulkan => return (Stages::FRAGMENT, 10687),
        M::TileShadingRateQCOM if cx.vulkan => return (Stages::COMPUTE, 10688),
        _ if (M::DepthReplacing..=M::DepthUnchanged).contains(&mode) || INTERLOCKS.contains(&mode) => Stages::FRAGMENT,
        _ if (M::NonCoherentColorAttachmentReadEXT..=M::NonCoherentStencilAttachmentReadEXT).contains(&mode) => {
            Stages::FRAGMENT
        }
        _ if (M::StencilRefUnchangedFrontAMD..=M::StencilRefLessBackAMD).contains(&mode)
            || mode == M::EarlyAndLateFragmentTestsAMD =>
        {
            Stages::FRAGMENT
        }
        M::LocalSizeHint | M::VecTypeHint | M::ContractionOff | M::LocalSizeHintId => Stages::KERNEL,
        M::LocalSize | M::LocalSizeId => Stages::KERNEL.or(Stages::WORKGROUP),
        _ => Stages::ALL,
    };
    (stages, 0)
}

pub const INTERLOCKS: &[M] = &[
    M::PixelInterlockOrderedEXT,
    M::PixelInterlockUnorderedEXT,
    M::SampleInterlockOrderedEXT,
    M::SampleInterlockUnorderedEXT,
    M::ShadingRateInterlockOrderedEXT,
    M::ShadingRateInterlockUnorderedEXT,
];

fn mode(s: &Site) -> Check {
    let (cx, mode) = (s.cx, M(s.word(2)));
    let entries = cx.entry_points_of(s.id(1));
    require!(entries.clone().count() > 0, s.at(1), Rule::ModeTarget, "{} is not an entry point, so it has no execution modes", s.shown(1); once_for(s.word(1)));
    let info = cx.module.grammar().enumerant(OperandKind::ExecutionMode, mode.0);
    let takes_ids = info.is_some_and(|info| info.operands().any(|operand| operand.class() == OperandClass::Id));
    let needed = if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
    require!(s.op() == needed, s.at(2), Rule::ModeForm, "{mode} is declared with {needed}");
    if mode == M::FPFastMathDefault {
        fast_math_default(s)?;
    } else if takes_ids {
        let is_string = |word| matches!(s.def(word).op(), Op::ConstantStringAMDX | Op::SpecConstantStringAMDX);
        (3..s.word_count())
            .filter(|&word| !is_string(word))
            .try_for_each(|word| s.expect_constant(word, Rule::ConstantOperand))?;
    }
    let (stages, vuid) = stages_of(cx, mode);
    for entry in entries {
        require!(stages.intersects(Stages::of(entry.model)), s.at(2), Rule::ModeStage.vuid(vuid), "{mode} is only for {stages}, but \"{}\" is {}", entry.name, entry.model; see_word(entry.instruction, 1, "the entry point"));
    }
    check_for_environment(s, mode)?;

    Ok(())
}

fn check_for_environment(s: &Site, mode: M) -> Check {
    let (cx, cause) = (s.cx, Rule::ModeEnvironment);
    match mode {
        _ if !cx.vulkan => {}
        M::OriginLowerLeft => {
            s.at(2).fault(cause.vuid(4653), format_args!("Vulkan has only OriginUpperLeft")).report()?
        }
        M::PixelCenterInteger => {
            s.at(2).fault(cause.vuid(4654), format_args!("Vulkan does not have PixelCenterInteger")).report()?
        }
        M::LocalSizeId => require!(
            cx.options.allow_local_size_id || cx.options.target.api_version() >= (1, 3),
            s.at(2),
            cause,
            "{} does not have LocalSizeId",
            cx.options.target
        ),
        M::TileShadingRateQCOM => require!(
            s.words_from(3).iter().take(2).all(|size| size.count_ones() <= 1),
            s.at(3),
            Rule::ModeOperand,
            "the x and y of TileShadingRateQCOM must be powers of two"
        ),
        M::OutputVertices | M::OutputPrimitivesEXT if cx.has(Capability::MeshShadingEXT) => {
            require!(
                s.word(3) != 0,
                s.at(3),
                Rule::ModeOperand.vuid(if mode == M::OutputVertices { 7330 } else { 7331 }),
                "{mode} of a mesh shader must be at least 1"
            );
        }
        _ => {}
    }
    Ok(())
}

fn fast_math_default(s: &Site) -> Check {
    require!(
        s.declared(3).is(FLOAT),
        s.at(3),
        Rule::FastMath,
        "FPFastMathDefault is for a float scalar type, which {} is not",
        s.shown(3)
    );
    let flags = s.cx.word_constant(s.id(4)).map(FastMath);
    require!(
        flags.is_some(),
        s.at(4),
        Rule::ConstantOperand,
        "the default must be a 32-bit integer constant that cannot be specialized"
    );
    let flags = flags.unwrap_or_default();
    let known = FastMath::NotNaN
        | FastMath::NotInf
        | FastMath::NSZ
        | FastMath::AllowRecip
        | FastMath::AllowContract
        | FastMath::AllowReassoc
        | FastMath::AllowTransform;
    require!(flags.0 & !known.0 == 0, s.at(4), Rule::FastMath, "the default is {flags}, but it may only hold {known}");
    super::annotation::check_fast_math(s, 4, flags)
}
