//! The instructions that take texels from an image, or put them there.

use super::{Image, dense, is_sparse, operands};
use crate::spirv::{Dim, ImageFormat as Format, ImageOperands, StorageClass as S};
use crate::validate::report::Reported;
use crate::validate::rules::prelude::*;

static SUBPASS: StageLimit = StageLimit::only(Stages::FRAGMENT).because("reading a subpass input", 0);

/// The type of the texel, which must be in `class`. A sparse access gives a residency code before it.
#[inline]
fn texel<'a>(s: &Site<'a>, class: Class) -> Result<&'a Type, Reported> {
    if !is_sparse(s.op()) {
        s.expect(1, class)?;
        return Ok(s.result());
    }
    let (code, texel) = (s.cx.ty(s.def(1).id(2)), s.cx.ty(s.def(1).id(3)));
    if !(s.result().op == Op::TypeStruct && s.result().lanes == 2 && code.is(INT) && texel.is(class)) {
        s.mismatch(1, format_args!("be a structure of an integer and {class}"))?;
    }
    Ok(texel)
}

const FOUR: Class = vector(NUMBER, 4);

fn has_dref(op: Op) -> bool {
    use Op as O;
    matches!(
        dense(op),
        O::ImageSampleDrefImplicitLod
            | O::ImageSampleDrefExplicitLod
            | O::ImageSampleProjDrefImplicitLod
            | O::ImageSampleProjDrefExplicitLod
            | O::ImageDrefGather
    )
}

fn check_dref(s: &Site, image: &Image) -> Check {
    s.expect(5, FLOAT32)?;
    image.expect(s, 3, !(s.cx.vulkan && image.dim == Dim::Dim3D), 4777, "that is not 3D, in Vulkan")?;
    image.expect(s, 3, image.sampled_type.op != Op::TypeVoid, 0, "with a sampled type")
}

pub fn sample(s: &Site) -> Check {
    let (op, image) = (dense(s.op()), Image::of(s.cx, s.ty(3)));
    let (is_dref, is_projective) = (has_dref(op), op >= Op::ImageSampleProjImplicitLod);
    let texel = texel(s, if is_dref { NUMBER } else { FOUR })?;
    image.expect(s, 3, image.multisampled == 0, 0, "that is not multisampled")?;
    if is_projective {
        image.expect(
            s,
            3,
            matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Rect) && image.arrayed == 0,
            0,
            "that is 1D, 2D, 3D or Rect, and not arrayed",
        )?;
    }
    image.expect_texel(s, 1, texel)?;
    s.expect(4, if op == Op::ImageSampleExplicitLod { super::COORDINATES } else { FLOAT32S })?;
    image.expect_coordinates(s, 4, image.plane() + image.arrayed + u32::from(is_projective))?;
    if is_dref {
        check_dref(s, &image)?;
    }
    operands::check(s, &image, texel, 5 + usize::from(is_dref))
}

pub fn fetch(s: &Site) -> Check {
    let (image, texel) = (Image::of(s.cx, s.ty(3)), texel(s, FOUR)?);
    image.expect_texel(s, 1, texel)?;
    image.expect(s, 3, image.dim != Dim::Cube && image.sampled == 1, 0, "with Sampled 1 that is not a Cube")?;
    image.expect_coordinates(s, 4, image.plane() + image.arrayed)?;
    operands::check(s, &image, texel, 5)
}

pub fn gather(s: &Site) -> Check {
    let (image, texel) = (Image::of(s.cx, s.ty(3)), texel(s, FOUR)?);
    image.expect(s, 3, image.multisampled == 0, 0, "that is not multisampled")?;
    image.expect_texel(s, 1, texel)?;
    image.expect(s, 3, matches!(image.dim, Dim::Dim2D | Dim::Cube | Dim::Rect), 4777, "that is 2D, Cube or Rect")?;
    image.expect_coordinates(s, 4, image.plane() + image.arrayed)?;
    if has_dref(s.op()) {
        check_dref(s, &image)?;
    } else {
        s.expect(5, INT32)?;
        if s.cx.vulkan {
            s.expect_constant(5, Rule::ConstantOperand.vuid(4664))?;
        }
    }
    operands::check(s, &image, texel, 6)
}

/// What reading and writing share. The image is at `word`, and its coordinates follow.
fn check_storage_image(s: &Site, image: &Image, word: usize, without_format: Capability) -> Check {
    image.expect(s, word, image.sampled != 1, 0, "with Sampled 0 or 2")?;
    image.expect(s, word, image.dim != Dim::TileImageDataEXT, 0, "that is not a tile image")?;
    let by_dim = match image.dim {
        Dim::Dim1D => Some(Capability::Image1D),
        Dim::Rect => Some(Capability::ImageRect),
        Dim::Buffer => Some(Capability::ImageBuffer),
        Dim::Cube if image.arrayed == 1 => Some(Capability::ImageCubeArray),
        _ => None,
    };
    let by_samples = (image.multisampled == 1 && image.arrayed == 1).then_some(Capability::ImageMSArray);
    for capability in by_dim.into_iter().chain(by_samples).filter(|_| image.sampled == 2) {
        s.at(word).expect_capability(&[capability], Rule::TypeCapability, "access to such a storage image")?;
    }
    if s.cx.vulkan && image.format == Format::Unknown && image.dim != Dim::SubpassData {
        s.at(word).expect_capability(
            &[without_format],
            Rule::TypeCapability,
            "access to a storage image of Unknown format",
        )?;
    }
    // The third coordinate of a cube counts its faces and layers together.
    image.expect_coordinates(s, word + 1, if image.dim == Dim::Cube { 3 } else { image.plane() + image.arrayed })
}

pub fn read(s: &Site) -> Check {
    let (cx, image, texel) = (s.cx, Image::of(s.cx, s.ty(3)), texel(s, NUMBERS)?);
    require!(
        !cx.vulkan || texel.lanes == 4,
        s.at(1),
        Rule::TexelType.vuid(4780),
        "in Vulkan a read gives four components, not {}",
        texel.lanes
    );
    if cx.opencl {
        let class = if image.depth != 0 { FLOAT } else { FOUR };
        require!(texel.is(class), s.at(1), Rule::TexelType, "in OpenCL a read of this image gives {class}");
    }
    if image.dim == Dim::SubpassData {
        image.expect(s, 3, !is_sparse(s.op()), 0, "that is not a subpass input")?;
        s.limit_stages(&SUBPASS);
    }
    image.expect_texel(s, 1, texel)?;
    check_storage_image(s, &image, 3, Capability::StorageImageReadWithoutFormat)?;
    operands::check(s, &image, texel, 5)
}

pub fn write(s: &Site) -> Check {
    let (image, texel) = (Image::of(s.cx, s.ty(1)), s.ty(3));
    image.expect(s, 1, image.dim != Dim::SubpassData, 0, "that is not a subpass input")?;
    check_storage_image(s, &image, 1, Capability::StorageImageWriteWithoutFormat)?;
    image.expect_texel(s, 3, texel)?;
    require!(
        !(s.cx.opencl && s.has(4)),
        s.at(4),
        Rule::ImageOperandEnvironment,
        "in OpenCL a write has no image operands, but this has {}",
        ImageOperands(s.word(4))
    );
    operands::check(s, &image, texel, 4)
}

pub fn color_attachment(s: &Site) -> Check {
    let image = Image::of(s.cx, s.ty(3));
    image.expect(s, 3, image.dim == Dim::TileImageDataEXT, 0, "that is a tile image")?;
    image.expect_texel(s, 1, s.result())
}

pub fn texel_pointer(s: &Site) -> Check {
    let (cx, is_untyped) = (s.cx, s.op() == Op::UntypedImageTexelPointerEXT);
    let word = if is_untyped { 4 } else { 3 };
    s.expect_storage(1, &[S::Image], Rule::PointerStorage)?;
    s.expect(word, Class::POINTER)?;
    let image_type = if is_untyped { s.declared(3) } else { cx.ty(s.ty(3).pointee()) };
    if image_type.op != Op::TypeImage {
        return if is_untyped {
            s.wrong_def(3, "OpTypeImage")
        } else {
            s.mismatch(3, format_args!("point to an image"))
        };
    }
    let (image, pointee) = (Image::of(cx, image_type), cx.ty(s.result().pointee()));
    let is_half_vector = crate::validate::rules::atomic::is_half_vector(cx, pointee)
        && image.format == if pointee.lanes == 2 { Format::Rg16f } else { Format::Rgba16f };
    if s.result().op == Op::TypePointer && pointee.id != image.sampled_type.id && !is_half_vector {
        s.mismatch(1, format_args!("point to {}, the sampled type of the image", cx.name(image.sampled_type.id)))?;
    }
    image.expect(
        s,
        3,
        !matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT),
        0,
        "that is neither a subpass input nor a tile image",
    )?;
    image.expect(
        s,
        3,
        image.arrayed == 0 || matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Cube),
        0,
        "that is 1D, 2D or Cube if it is arrayed",
    )?;
    s.expect(word + 1, INT32S)?;
    let (needed, given) =
        (if image.dim == Dim::Cube { 3 } else { image.plane() + image.arrayed }, s.ty(word + 1).lanes);
    require!(
        given == needed,
        s.at(word + 1),
        Rule::ImageCoordinate,
        "this image needs exactly {needed} coordinates, not {given}"
    );
    s.expect(word + 2, INT)?;
    require!(
        image.multisampled != 0 || s.integer(word + 2) == Some(0),
        s.at(word + 2),
        Rule::ImageCoordinate,
        "the image is not multisampled, so the Sample must be the constant 0"
    );
    let is_atomic = matches!(image.format, Format::R64i | Format::R64ui | Format::R32f | Format::R32i | Format::R32ui)
        || is_half_vector;
    image.expect(
        s,
        3,
        !cx.vulkan || is_atomic,
        if is_untyped { 11416 } else { 4658 },
        "of the format R32f, R32i, R32ui, R64i or R64ui, in Vulkan",
    )
}
