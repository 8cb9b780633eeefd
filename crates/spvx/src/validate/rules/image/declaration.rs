//! Image types, and the pairing of an image with a sampler.

use super::Image;
use crate::spirv::{Dim, ImageFormat as Format};
use crate::validate::rules::prelude::*;

pub fn check_image_type(s: &Site) -> Check {
    let (cx, image) = (s.cx, Image::of(s.cx, s.declared(1)));
    let demand = |holds: bool, word: usize, vuid: u16, demand: &str| {
        require!(holds, s.at(word), Rule::ImageType.vuid(vuid), "{demand}");
        Ok(())
    };
    let (sampled_type, is_void) = (image.sampled_type, image.sampled_type.op == Op::TypeVoid);
    if cx.vulkan {
        let is_half = sampled_type.is(FLOAT.and(Class::BITS_16)) && cx.has(Capability::Float16ImageAMD);
        let is_fit = sampled_type.is(NUMBER.and(Class::BITS_32)) || sampled_type.is(INT.and(Class::BITS_64)) || is_half;
        demand(is_fit, 2, 4656, "in Vulkan the sampled type is a 32-bit float, or a 32- or 64-bit integer")?;
    }
    demand(!cx.opencl || is_void, 2, 0, "in OpenCL the sampled type is void")?;
    demand(is_void || sampled_type.is(NUMBER), 2, 0, "the sampled type is void or a numeric scalar")?;
    for (word, highest) in [(4, 2), (5, 1), (6, 1), (7, 2)] {
        require!(
            s.word(word) <= highest,
            s.at(word),
            Rule::ImageType,
            "{} is at most {highest}, not {}",
            s.subject(word),
            s.word(word)
        );
    }
    match image.dim {
        Dim::SubpassData => {
            demand(image.sampled == 2, 7, 6214, "a subpass input has Sampled 2")?;
            demand(image.format == Format::Unknown, 8, 0, "a subpass input has the format Unknown")?;
            demand(!cx.vulkan || image.arrayed == 0, 5, 6214, "in Vulkan a subpass input is not arrayed")?;
        }
        Dim::TileImageDataEXT => {
            let is_plain = !is_void
                && image.sampled == 2
                && image.format == Format::Unknown
                && image.depth == 0
                && image.arrayed == 0;
            demand(
                is_plain,
                3,
                0,
                "a tile image has a sampled type, Depth 0, Arrayed 0, Sampled 2 and the format Unknown",
            )?;
        }
        _ if image.multisampled == 1 && image.sampled == 2 => {
            s.at(6).expect_capability(
                &[Capability::StorageImageMultisample],
                Rule::TypeCapability,
                "a multisampled storage image",
            )?;
        }
        _ => {}
    }
    if cx.opencl {
        demand(
            image.arrayed == 0 || matches!(image.dim, Dim::Dim1D | Dim::Dim2D),
            5,
            0,
            "in OpenCL only a 1D or 2D image is arrayed",
        )?;
        demand(image.multisampled == 0, 6, 0, "in OpenCL no image is multisampled")?;
        demand(image.sampled == 0, 7, 0, "in OpenCL an image has Sampled 0")?;
        demand(s.has(9), 0, 0, "in OpenCL an image has an access qualifier")?;
    }
    if cx.vulkan {
        demand(image.sampled != 0, 7, 4657, "in Vulkan an image has Sampled 1 or 2")?;
        demand(image.dim != Dim::Rect, 3, 9638, "Vulkan has no Rect images")?;
        if let Some(class) = texel_class(image.format) {
            // An access may state its own signedness, so that is judged there.
            let class = if class.has(Class::INT) {
                class.or(INT.and(Class::of_width(if class.has(Class::BITS_64) { 64 } else { 32 })))
            } else {
                class
            };
            require!(
                sampled_type.is(class),
                s.at(8),
                Rule::ImageType.vuid(4965),
                "the format {} needs a sampled type that is {class}",
                image.format
            );
        }
    }
    Ok(())
}

/// The sampled type that a format stands for (Vulkan, "Image Format and Type Matching").
pub fn texel_class(format: Format) -> Option<Class> {
    match format {
        Format::Unknown => None,
        Format::R64ui => Some(UINT.and(Class::BITS_64)),
        Format::R64i => Some(INT.and(Class::SIGNED).and(Class::BITS_64)),
        _ if format < Format::Rgba32i => Some(FLOAT32),
        _ if format < Format::Rgba32ui => Some(INT32.and(Class::SIGNED)),
        _ => Some(UINT32),
    }
}

pub fn check_sampled_image_type(s: &Site) -> Check {
    s.expect_def(2, &[Op::TypeImage])?;
    let image = Image::of(s.cx, s.declared(2));
    image.expect(s, 2, image.sampled <= 1, 4657, "with Sampled 0 or 1")?;
    image.expect(
        s,
        2,
        s.cx.version < Version::V1_6 || image.dim != Dim::Buffer,
        0,
        "that is not a Buffer, from SPIR-V 1.6 on",
    )
}

pub fn combine(s: &Site) -> Check {
    let (image, stated) = (Image::of(s.cx, s.ty(3)), Image::of(s.cx, s.result()));
    let (given, expected) = (image.declaration, stated.declaration);
    if given.word(2) != expected.word(2)
        || given.word(3) != expected.word(3)
        || given.words_from(5) != expected.words_from(5)
    {
        s.mismatch(
            3,
            format_args!("have the image type of the result, {}, but for its Depth", s.cx.name(expected.id(1))),
        )?;
    }
    image.expect(s, 3, !s.cx.vulkan || image.sampled == 1, 6671, "with Sampled 1, in Vulkan")?;
    image.expect(s, 3, image.dim != Dim::SubpassData, 0, "that is not a subpass input")
}

/// The result of `OpSampledImage` stays in its block, and goes straight into what samples it.
pub fn check_sampled_image_use(s: &Site, word: usize, is_same_block: bool) -> Check {
    let (op, source) = (s.op(), s.cx.at_def(s.id(word)));
    require!(is_same_block, source, Rule::SampledImageUse, "the result of OpSampledImage must be used in its own block"; see_word(s.instruction, word, "used in another here"));
    let samples = (Op::SampledImage..=Op::ImageSampleProjDrefExplicitLod).contains(&super::dense(op))
        || matches!(
            super::dense(op),
            Op::ImageGather | Op::ImageDrefGather | Op::Image | Op::ImageQueryLod | Op::CopyObject
        )
        || (Op::ImageSampleWeightedQCOM..=Op::ImageBlockMatchGatherSADQCOM).contains(&op)
        || matches!(op, Op::ImageSampleFootprintNV | Op::ConvertSampledImageToUNV);
    let is_bindless_store = op == Op::Store && s.cx.has(Capability::BindlessTextureNV);
    require!(samples || is_bindless_store, source, Rule::SampledImageUse, "the result of OpSampledImage cannot go into {op}"; see_word(s.instruction, word, "used here"));
    Ok(())
}
