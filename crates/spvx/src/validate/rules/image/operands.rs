//! The optional operands of an image access (specification, 3.14).

use super::{Image, declaration::texel_class, dense, is_sparse};
use crate::grammar::mask_parts;
use crate::spirv::{Dim, ImageOperands as With};
use crate::validate::rules::prelude::*;

/// Checks the mask at `word`, which may be absent, and the operands after it.
#[inline]
pub(super) fn check(s: &Site, image: &Image, texel: &Type, word: usize) -> Check {
    let mask = With(s.word(word));
    let has_sample = image.multisampled == 0 || mask.intersects(With::Sample);
    require!(has_sample, s, Rule::ImageOperand, "the image is multisampled, so {} needs the operand Sample", s.op(); see(image.declaration, "the image's type"));
    if s.cx.vulkan && image.sampled_type.is(INT) {
        check_signedness(s, image, mask, word)?;
    }
    if mask == With::None { Ok(()) } else { check_each(s, image, texel, word, mask) }
}

fn check_signedness(s: &Site, image: &Image, mask: With, word: usize) -> Check {
    let is_signed = mask.intersects(With::SignExtend)
        || (!mask.intersects(With::ZeroExtend) && image.sampled_type.is(Class::SIGNED));
    require!(
        texel_class(image.format).is_none_or(|class| class.has(Class::SIGNED) == is_signed),
        s.at(if s.has(word) { word } else { 0 }),
        Rule::TexelType.vuid(4965),
        "this access is {}, but the image's format is {}",
        if is_signed { "signed" } else { "unsigned" },
        image.format;
        see_word(image.declaration, 8, "the image's type")
    );
    Ok(())
}

fn check_each(s: &Site, image: &Image, texel: &Type, mask_word: usize, mask: With) -> Check {
    let (cx, op) = (s.cx, dense(s.op()));
    let is_sampling = op <= Op::ImageSampleProjDrefExplicitLod;
    let (is_implicit, is_explicit) = (
        is_sampling && op.0 % 2 == Op::ImageSampleImplicitLod.0 % 2,
        is_sampling && op.0 % 2 != Op::ImageSampleImplicitLod.0 % 2,
    );
    let is_gather = matches!(op, Op::ImageGather | Op::ImageDrefGather);
    let is_amd_gather = op == Op::ImageGather && cx.has(Capability::ImageGatherBiasLodAMD);
    let is_amd_access = matches!(op, Op::ImageRead | Op::ImageWrite) && cx.has(Capability::ImageReadWriteLodAMD);
    let offsets = With::Offset | With::ConstOffset | With::ConstOffsets | With::Offsets;
    let floats =
        if cx.has(Capability::Float16ImageAMD) { FLOATS.and(Class::BITS_16.or(Class::BITS_32)) } else { FLOAT32S };

    let mut word = mask_word + 1;
    for operand in mask_parts(mask.0).map(With) {
        let demand = |holds: bool, demand: &str| {
            require!(holds, s.at(mask_word), Rule::ImageOperand, "the operand {operand} {demand}");
            Ok(())
        };
        let expect_plane = |word| {
            let given = s.ty(word).lanes;
            require!(
                given == image.plane(),
                s.at(word),
                Rule::ImageCoordinate,
                "{operand} needs {} components for this image, not {given}",
                image.plane()
            );
            Ok(())
        };
        if operand.intersects(With::Bias | With::Lod | With::MinLod) {
            demand(
                image.has_levels() && image.multisampled == 0,
                "needs a 1D, 2D, 3D or Cube image that is not multisampled",
            )?;
        }
        if operand.intersects(offsets) {
            demand((mask.0 & offsets.0).count_ones() == 1, "excludes the other kinds of offset")?;
            demand(image.dim != Dim::Cube || operand == With::Offsets, "does not apply to a Cube image")?;
        }
        match operand {
            With::Bias => {
                demand(is_implicit || is_amd_gather, "is only for sampling with an implicit level of detail")?;
                s.expect(word, floats.and(Class::SCALAR))?;
            }
            With::Lod => {
                demand(
                    is_explicit || op == Op::ImageFetch || is_amd_gather || is_amd_access,
                    "is only for fetching, and for sampling with an explicit level of detail",
                )?;
                demand(!mask.intersects(With::Grad), "excludes Grad")?;
                s.expect(word, if is_explicit || is_amd_gather { floats.and(Class::SCALAR) } else { INT32 })?;
            }
            With::Grad => {
                demand(is_explicit, "is only for sampling with an explicit level of detail")?;
                (word..word + 2).try_for_each(|word| s.expect(word, floats).and_then(|()| expect_plane(word)))?;
                word += 1;
            }
            With::ConstOffset | With::Offset => {
                s.expect(word, INT32S)?;
                expect_plane(word)?;
                check_offset(s, operand, word, is_gather)?;
            }
            With::ConstOffsets => {
                demand(is_gather, "is only for gathering")?;
                if cx.array_length(s.ty(word)) != Some(4) || !cx.ty(s.ty(word).element).is(vector(INT32, 2)) {
                    s.mismatch(word, format_args!("be an array of four vectors of two 32-bit integers"))?;
                }
                s.expect_constant(word, Rule::ConstantOperand)?;
            }
            With::Sample => {
                demand(
                    matches!(op, Op::ImageFetch | Op::ImageRead | Op::ImageWrite),
                    "is only for fetching, reading and writing",
                )?;
                demand(image.multisampled != 0, "needs a multisampled image")?;
                s.expect(word, INT32)?;
            }
            With::MinLod => {
                demand(is_implicit || mask.intersects(With::Grad), "needs an implicit level of detail, or Grad")?;
                s.expect(word, floats.and(Class::SCALAR))?;
            }
            With::MakeTexelAvailable | With::MakeTexelVisible => {
                let is_write = operand == With::MakeTexelAvailable;
                demand(
                    op == if is_write { Op::ImageWrite } else { Op::ImageRead },
                    if is_write { "is only for writing" } else { "is only for reading" },
                )?;
                demand(mask.intersects(With::NonPrivateTexel), "needs NonPrivateTexel too")?;
                crate::validate::rules::sync::memory_scope(s, word)?;
            }
            With::SignExtend | With::ZeroExtend => {
                let (class, needed) = if operand == With::SignExtend {
                    (Class::INT, "needs an integer result")
                } else {
                    (Class::UNSIGNED, "needs an unsigned result")
                };
                demand(op == Op::ImageWrite || is_sparse(s.op()) || texel.is(class), needed)?;
                continue;
            }
            With::Offsets => {}
            _ => continue,
        }
        word += 1;
    }
    Ok(())
}

fn check_offset(s: &Site, operand: With, word: usize, is_gather: bool) -> Check {
    let (cx, cause) = (s.cx, Rule::ImageOperandEnvironment);
    if operand == With::ConstOffset {
        require!(
            !(cx.opencl && matches!(s.op(), Op::ImageRead | Op::ImageSampleExplicitLod)),
            s.at(word),
            cause,
            "OpenCL does not have ConstOffset"
        );
        return s.expect_constant(word, Rule::ConstantOperand);
    }
    let is_free =
        is_gather || !cx.vulkan || cx.options.allow_offset_texture_operand || cx.options.before_hlsl_legalization;
    require!(is_free, s.at(word), cause.vuid(10213), "in Vulkan an Offset that is not constant is only for gathering");
    Ok(())
}
