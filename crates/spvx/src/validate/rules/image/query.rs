//! Queries of an image's size, levels and samples.

use super::Image;
use crate::spirv::Dim;
use crate::validate::rules::prelude::*;

const LEVELLED: &str = "that is 1D, 2D, 3D or Cube";

pub fn not_tile_attachment(s: &Site, word: usize) -> Check {
    let source = s.def(word);
    let is_tile =
        source.op() == Op::Load && s.cx.type_of(source.id(3)).storage() == Some(StorageClass::TileAttachmentQCOM);
    require!(!(s.cx.vulkan && is_tile), s.at(word), Rule::ImageKind.vuid(10697), "a tile attachment cannot be queried");
    Ok(())
}

pub fn format(s: &Site) -> Check {
    let image = Image::of(s.cx, s.ty(3));
    image.expect(s, 3, image.dim != Dim::TileImageDataEXT, 0, "that is not a tile image")
}

fn expect_size(s: &Site, image: &Image) -> Check {
    let (needed, given) = (image.plane() - u32::from(image.dim == Dim::Cube) + image.arrayed, s.result().lanes);
    require!(given == needed, s.at(1), Rule::ImageCoordinate, "the size of this image has {needed} components, not {given}"; see(image.declaration, "the image's type"));
    Ok(())
}

pub fn size_at_level(s: &Site) -> Check {
    let image = Image::of(s.cx, s.ty(3));
    image.expect(s, 3, image.multisampled == 0, 0, "that is not multisampled")?;
    levels(s)?;
    expect_size(s, &image)
}

pub fn size(s: &Site) -> Check {
    let image = Image::of(s.cx, s.ty(3));
    image.expect(
        s,
        3,
        image.has_levels() || matches!(image.dim, Dim::Buffer | Dim::Rect),
        0,
        "that is 1D, 2D, 3D, Cube, Rect or Buffer",
    )?;
    let may_have_levels = image.has_levels() && image.multisampled == 0 && image.sampled == 1;
    image.expect(s, 3, !may_have_levels, 0, "without levels of detail; this one needs OpImageQuerySizeLod")?;
    expect_size(s, &image)
}

pub fn level(s: &Site) -> Check {
    let image = Image::of(s.cx, s.ty(3));
    image.expect(s, 3, image.has_levels(), 0, LEVELLED)?;
    s.expect(4, FLOAT32S)?;
    image.expect_coordinates(s, 4, image.plane())
}

pub fn levels(s: &Site) -> Check {
    let image = Image::of(s.cx, s.ty(3));
    image.expect(s, 3, image.has_levels(), 0, LEVELLED)?;
    image.expect(s, 3, !s.cx.vulkan || image.sampled == 1, 4659, "with Sampled 1, in Vulkan")
}

pub fn samples(s: &Site) -> Check {
    let image = Image::of(s.cx, s.ty(3));
    image.expect(s, 3, image.dim == Dim::Dim2D && image.multisampled == 1, 0, "that is 2D and multisampled")
}
