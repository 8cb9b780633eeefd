//! Images: sampling, fetching, reading, writing and querying.

mod access;
mod declaration;
mod operands;
mod processing;
mod query;

pub use declaration::{check_image_type, check_sampled_image_type, check_sampled_image_use};
pub use processing::check_texture_use;

use super::prelude::*;
use crate::spirv::{Dim, ImageFormat};
use access::{fetch, gather, read, sample, texel_pointer, write};

const SAMPLED: Want = kind(Op::TypeSampledImage).and(check_texture_use);
const COORDINATES: Class = NUMBERS.and(Class::BITS_32);
const IMAGE: Want = kind(Op::TypeImage);
const QUERIED: Want = IMAGE.and(query::not_tile_attachment);

pub const TABLE: Table = table! { Op:
    SampledImage => gives(kind(Op::TypeSampledImage), &[IMAGE, kind(Op::TypeSampler)]).then(declaration::combine),
    Image => gives(IMAGE, &[kind(Op::TypeSampledImage)]).then(|s| s.expect_type(1, s.ty(3).element, "the image type of the Sampled Image")),
    ImageTexelPointer => gives(of(Class::POINTER), &[]).then(texel_pointer).with_pointers(),
    UntypedImageTexelPointerEXT => gives(of(Class::POINTER), &[]).then(texel_pointer).with_pointers().taking(Marks::TYPE),
    ImageSampleImplicitLod | ImageSampleProjImplicitLod | ImageSparseSampleImplicitLod | ImageSampleDrefImplicitLod
        | ImageSampleProjDrefImplicitLod | ImageSparseSampleDrefImplicitLod => needs(&[SAMPLED]).then(sample).only_in(&DERIVATIVES),
    ImageSampleExplicitLod | ImageSampleProjExplicitLod | ImageSparseSampleExplicitLod | ImageSampleDrefExplicitLod
        | ImageSampleProjDrefExplicitLod | ImageSparseSampleDrefExplicitLod => needs(&[SAMPLED]).then(sample),
    ImageSparseSampleProjImplicitLod | ImageSparseSampleProjExplicitLod | ImageSparseSampleProjDrefImplicitLod
        | ImageSparseSampleProjDrefExplicitLod => rule(|s| s.fault(Rule::Version, format_args!("{} is reserved: nothing may use it", s.op())).report()),
    ImageFetch | ImageSparseFetch => needs(&[IMAGE, of(INT32S)]).then(fetch),
    ImageGather | ImageSparseGather | ImageDrefGather | ImageSparseDrefGather => needs(&[SAMPLED, of(FLOAT32S)]).then(gather),
    ImageRead | ImageSparseRead => needs(&[IMAGE, of(COORDINATES)]).then(read),
    ImageWrite => needs(&[IMAGE, of(COORDINATES), of(NUMBERS)]).then(write),
    ImageSparseTexelsResident => gives(of(BOOL), &[of(INT)]),
    ImageQueryFormat | ImageQueryOrder => gives(of(INT), &[QUERIED]).then(query::format),
    ImageQuerySizeLod => gives(of(INTS), &[QUERIED, of(INT32)]).then(query::size_at_level),
    ImageQuerySize => gives(of(INTS), &[QUERIED]).then(query::size),
    ImageQueryLod => gives(of(vector(FLOAT, 2)), &[kind(Op::TypeSampledImage).and(query::not_tile_attachment)]).then(query::level).only_in(&DERIVATIVES),
    ImageQueryLevels => gives(of(INT), &[QUERIED]).then(query::levels),
    ImageQuerySamples => gives(of(INT), &[QUERIED]).then(query::samples),
    ColorAttachmentReadEXT => gives(of(NUMBERS), &[IMAGE, of(INT32)]).then(access::color_attachment).only_in(&FRAGMENT_ONLY),
    DepthAttachmentReadEXT => gives(of(FLOAT32), &[of(INT32)]).only_in(&FRAGMENT_ONLY),
    StencilAttachmentReadEXT => gives(of(INT32), &[of(INT32)]).only_in(&FRAGMENT_ONLY),
    ImageSampleWeightedQCOM => needs(&[ANY, ANY, by(processing::weights)]),
    ImageBoxFilterQCOM | ImageSampleFootprintNV => UNCHECKED,
    ImageBlockMatchSSDQCOM | ImageBlockMatchSADQCOM | ImageBlockMatchGatherSSDQCOM | ImageBlockMatchGatherSADQCOM =>
        needs(&[by(processing::block), ANY, by(processing::block)]),
    ImageBlockMatchWindowSSDQCOM | ImageBlockMatchWindowSADQCOM => needs(&[by(processing::window), ANY, by(processing::window)]),
};

/// The operands of an `OpTypeImage`.
#[derive(Clone, Copy)]
struct Image<'a> {
    declaration: Instruction<'a>,
    sampled_type: &'a Type,
    dim: Dim,
    depth: u32,
    arrayed: u32,
    multisampled: u32,
    sampled: u32,
    format: ImageFormat,
}

impl<'a> Image<'a> {
    /// The image type that `ty` is or samples.
    #[inline]
    fn of(cx: &'a Context, ty: &Type) -> Image<'a> {
        let declaration = cx.module.def(if ty.op == Op::TypeSampledImage { ty.element } else { ty.id });
        let [sampled_type, dim, depth, arrayed, multisampled, sampled, format] =
            std::array::from_fn(|index| declaration.word(2 + index));
        let sampled_type = cx.ty(Id(sampled_type));
        Image {
            declaration,
            sampled_type,
            dim: Dim(dim),
            depth,
            arrayed: arrayed.min(1),
            multisampled,
            sampled,
            format: ImageFormat(format),
        }
    }

    /// The coordinates that address a texel within one layer.
    fn plane(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    /// Whether it can have levels of detail.
    fn has_levels(&self) -> bool {
        matches!(self.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube)
    }

    /// The image at `word` must be as `demand` says.
    #[inline]
    fn expect(&self, s: &Site, word: usize, holds: bool, vuid: u16, demand: &str) -> Check {
        require!(holds, s.at(word), Rule::ImageKind.vuid(vuid), "{} needs an image {demand}", s.op(); see(self.declaration, "the image's type"));
        Ok(())
    }

    /// The components of `texel`, the type at `word`, must be of the sampled type.
    #[inline]
    fn expect_texel(&self, s: &Site, word: usize, texel: &Type) -> Check {
        let (expected, found) = (self.sampled_type, texel.leaf);
        require!(
            expected.id == found || expected.op == Op::TypeVoid,
            s.at(word),
            Rule::TexelType,
            "the texels of this image have components of type {}, not {}",
            s.cx.name(expected.id),
            s.cx.name(found);
            see_word(self.declaration, 2, "the image's type")
        );
        Ok(())
    }

    #[inline]
    fn expect_coordinates(&self, s: &Site, word: usize, least: u32) -> Check {
        let given = s.ty(word).lanes;
        require!(given >= least, s.at(word), Rule::ImageCoordinate, "this image needs {least} coordinates, but {} has {given}", s.shown(word); see(self.declaration, "the image's type"));
        if self.dim == Dim::SubpassData {
            let coordinate = s.def(word);
            let is_zero = coordinate.op() == Op::ConstantNull
                || (coordinate.op() == Op::ConstantComposite
                    && coordinate.ids_from(3).map(|id| s.cx.integer(id)).eq([Some(0); 2]));
            require!(
                is_zero,
                s.at(word),
                Rule::ImageCoordinate.vuid(4660),
                "a subpass input is read at the constant (0, 0)"
            );
        }
        Ok(())
    }
}

fn is_sparse(op: Op) -> bool {
    (Op::ImageSparseSampleImplicitLod..=Op::ImageSparseDrefGather).contains(&op) || op == Op::ImageSparseRead
}

/// The opcode without its residency code.
fn dense(op: Op) -> Op {
    match op {
        Op::ImageSparseRead => Op::ImageRead,
        _ if is_sparse(op) => Op(op.0 - Op::ImageSparseSampleImplicitLod.0 + Op::ImageSampleImplicitLod.0),
        _ => op,
    }
}
