//! `SPV_QCOM_image_processing`: its textures are decorated, and serve nothing else.

use crate::validate::rules::prelude::*;

/// The loads of the image and of the sampler behind the sampled image at `word`. They may be one.
fn loads<'a>(s: &Site<'a>, word: usize) -> [Instruction<'a>; 2] {
    let source = s.def(word);
    if source.op() == Op::SampledImage { [3, 4].map(|word| s.cx.module.def(source.id(word))) } else { [source; 2] }
}

fn expect_decorated(s: &Site, word: usize, load: Instruction, decoration: Decoration) -> Check {
    let is_fit = load.op() == Op::Load && s.cx.decorated(load.id(3), decoration);
    require!(is_fit, s.at(word), Rule::ImageProcessing, "{} must be loaded from a variable that is decorated {decoration}", s.subject(word); see(load, "it comes from here"));
    Ok(())
}

pub fn weights(s: &Site, word: usize) -> Check {
    expect_decorated(s, word, loads(s, word)[0], Decoration::WeightTextureQCOM)
}

pub fn block(s: &Site, word: usize) -> Check {
    expect_decorated(s, word, loads(s, word)[0], Decoration::BlockMatchTextureQCOM)
}

pub fn window(s: &Site, word: usize) -> Check {
    block(s, word)?;
    expect_decorated(s, word, loads(s, word)[1], Decoration::BlockMatchSamplerQCOM)
}

#[inline]
pub fn check_texture_use(s: &Site, word: usize) -> Check {
    if !s.cx.has_any(&[
        Capability::TextureSampleWeightedQCOM,
        Capability::TextureBlockMatchQCOM,
        Capability::TextureBlockMatch2QCOM,
    ]) {
        return Ok(());
    }
    let decorations =
        [Decoration::WeightTextureQCOM, Decoration::BlockMatchTextureQCOM, Decoration::BlockMatchSamplerQCOM];
    let is_reserved = |load: &Instruction| {
        load.op() == Op::Load && decorations.iter().any(|&decoration| s.cx.decorated(load.id(3), decoration))
    };
    require!(
        !loads(s, word).iter().any(is_reserved),
        s.at(word),
        Rule::ImageProcessing,
        "this texture is decorated for image processing, so {} cannot use it",
        s.op()
    );
    Ok(())
}
