//! Merges the bindings of several shaders, and compares their blocks.

use super::equivalence::Comparison;
use super::{Finding, FindingKind, LayoutBinding, SetLayout, Shader, quoted};
use crate::reflect::{Access, Binding, DescriptorType, Image, Length, Reflection, TypeIndex, TypeKind};

/// One shader's claim on a binding.
#[derive(Clone, Copy)]
struct Claim<'a> {
    shader: usize,
    module: &'a Reflection,
    binding: &'a Binding,
    /// None if the shader only lists it.
    access: Option<Access>,
}

impl Claim<'_> {
    fn describe(&self, shaders: &[Shader]) -> String {
        format!("the {} stage's{}", shaders[self.shader].1.stage_name(), quoted(self.module.label(self.binding)))
    }

    fn image(&self) -> Option<Image> {
        match self.module[self.module.without_arrays(self.binding.ty)].kind {
            // Whether it holds depths makes no difference to Vulkan.
            TypeKind::Image(image) | TypeKind::SampledImage(image) => Some(Image { is_depth: None, ..image }),
            _ => None,
        }
    }
}

pub fn merge(shaders: &[Shader], findings: &mut Vec<Finding>) -> Vec<SetLayout> {
    let mut claims = Vec::new();
    for (shader, &(module, entry)) in shaders.iter().enumerate() {
        let used = entry.bindings.iter().map(|used| (used.binding, Some(used.usage.access)));
        let all = used.chain(entry.listed_bindings.iter().map(|&listed| (listed, None)));
        claims.extend(all.map(|(index, access)| Claim { shader, module, binding: &module[index], access }));
    }
    claims.sort_by_key(|claim| (claim.binding.set, claim.binding.binding, claim.access.is_none()));
    let sets = claims.chunk_by(|a, b| a.binding.set == b.binding.set).map(|set| {
        let slots = set.chunk_by(|a, b| a.binding.binding == b.binding.binding);
        SetLayout { set: set[0].binding.set, bindings: slots.map(|slot| merge_slot(shaders, slot, findings)).collect() }
    });
    sets.collect()
}

fn merge_slot(shaders: &[Shader], claims: &[Claim], findings: &mut Vec<Finding>) -> LayoutBinding {
    let first = claims[0];
    let name = match &first.module[first.module.without_arrays(first.binding.ty)].kind {
        TypeKind::Struct { name, .. } if first.binding.name.is_empty() => name,
        _ => &first.binding.name,
    };
    let mut merged = LayoutBinding {
        binding: first.binding.binding,
        name: name.clone(),
        descriptor_type: first.binding.descriptor_type,
        count: first.binding.count,
        stages: Default::default(),
        access: Access::NONE,
        is_used: first.access.is_some(),
    };
    // Aliases within a module are meant; there is nothing to hold another module's view against.
    let is_plain = |claim: &Claim| !claim.binding.is_aliased && claim.access.is_some();
    let mut finding = None;
    for claim in claims {
        merged.stages = merged.stages | shaders[claim.shader].1.stage();
        merged.access = merged.access | claim.access.unwrap_or_default();
        let found = |kind, cause: String| {
            let message = format!("set {}, binding {}: {cause}", first.binding.set, merged.binding);
            Finding {
                kind,
                is_error: kind == FindingKind::BindingConflict,
                shaders: [first.shader, claim.shader],
                message,
            }
        };
        let Some(both) = serving_both(merged.descriptor_type, claim.binding.descriptor_type) else {
            if claim.access.is_some() && finding.as_ref().is_none_or(|known: &Finding| !known.is_error) {
                let [a, b] =
                    [&first, claim].map(|it| format!("{} ({})", it.describe(shaders), it.binding.descriptor_type));
                finding = Some(found(FindingKind::BindingConflict, format!("{a} is in conflict with {b}")));
            }
            continue;
        };
        merged.descriptor_type = both;
        let rank = |count: Length| count.get().ok_or(count == Length::Unknown);
        merged.count = std::cmp::max_by_key(claim.binding.count, merged.count, |&count| rank(count));
        if finding.is_none() && !std::ptr::eq(first.binding, claim.binding) && is_plain(&first) && is_plain(claim) {
            finding = difference(&first, claim).map(|[a, b]| {
                let (x, y) = (first.describe(shaders), claim.describe(shaders));
                found(FindingKind::BindingMismatch, format!("{x} has {a}, but {y} has {b}"))
            });
        }
    }
    findings.extend(finding);
    merged
}

/// The kind of descriptor that can back variables of both kinds.
fn serving_both(a: DescriptorType, b: DescriptorType) -> Option<DescriptorType> {
    use DescriptorType::{CombinedImageSampler, SampledImage, Sampler};
    match (a, b) {
        _ if a == b => Some(a),
        (Sampler | SampledImage | CombinedImageSampler, Sampler | SampledImage | CombinedImageSampler) => {
            Some(CombinedImageSampler)
        }
        _ => None,
    }
}

/// What each of two claims says, where they disagree.
fn difference(a: &Claim, b: &Claim) -> Option<[String; 2]> {
    let counts = a.binding.count.get().zip(b.binding.count.get());
    if let Some((m, n)) = counts.filter(|(m, n)| m != n) {
        return Some([m, n].map(|count| format!("a count of {count}")));
    }
    // The elements of an array of descriptors may be images of different types.
    if let Some((x, y)) = a.image().zip(b.image()).filter(|(x, y)| x != y && counts == Some((1, 1))) {
        return Some([x, y].map(|image| format!("the type image{image}")));
    }
    block_difference([a.module, b.module], [a.binding.block?.ty, b.binding.block?.ty])
}

fn block_difference(modules: [&Reflection; 2], blocks: [TypeIndex; 2]) -> Option<[String; 2]> {
    let members = Comparison::new(modules, true).clash(blocks)?;
    Some([0, 1].map(|side| {
        let (member, module) = (members[side], modules[side]);
        let order = if member.matrix.is_some_and(|matrix| matrix.row_major) { "row-major " } else { "" };
        let stride = match module[member.ty].kind {
            TypeKind::Array { stride: Some(stride), .. } => format!(" with stride {stride}"),
            _ => String::new(),
        };
        let (ty, name) = (module.type_name(member.ty), quoted(&member.name));
        format!("{order}{ty}{name}{stride} at offset {}", member.offset.unwrap_or(0))
    }))
}

/// Compares the first block of each stage with that of each other stage.
pub fn check_push_constants(shaders: &[Shader], findings: &mut Vec<Finding>) {
    let mut blocks: Vec<(usize, TypeIndex)> = Vec::new();
    for (index, (module, entry)) in shaders.iter().enumerate() {
        let Some(used) = &entry.push_constants else { continue };
        if entry.stage().0 == 0 || blocks.iter().any(|&(other, _)| shaders[other].1.stage() == entry.stage()) {
            continue;
        }
        findings.extend(blocks.iter().find_map(|&(other, block)| {
            let [a, b] = block_difference([shaders[other].0, module], [block, used.block.ty])?;
            let (x, y) = (shaders[other].1.stage_name(), entry.stage_name());
            let message = format!("push constants: the {x} stage has {a}, but the {y} stage has {b}");
            Some(Finding { kind: FindingKind::PushConstantMismatch, is_error: false, shaders: [other, index], message })
        }));
        blocks.push((index, used.block.ty));
    }
}
