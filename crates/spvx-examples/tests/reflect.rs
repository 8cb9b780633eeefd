//! Holds Vulkan's numbers and the constant evaluator against `ash` and a driver.

use ash::vk;
use spvx::analysis::Analysis;
use spvx::analysis::evaluate::{Constants, ScalarKind, ScalarType, SpecId, Specialization, Unset};
use spvx::reflect::{DescriptorType, Format, Stages};
use spvx::spirv::Op;
use spvx_examples::{Gpu, Job, compile_glsl};

/// As spvx spells a name of Vulkan's.
fn plain(name: impl std::fmt::Debug) -> String {
    let name = format!("{name:?}").to_lowercase();
    ["_khr", "_ext", "_qcom"].iter().fold(name, |name, vendor| name.trim_end_matches(vendor).to_owned())
}

#[test]
fn numbers_are_vulkans() {
    let kinds = [ScalarKind::Unsigned, ScalarKind::Signed, ScalarKind::Float(None)];
    let scalars = kinds.into_iter().flat_map(|kind| [8, 16, 32, 64].map(|width| ScalarType { kind, width }));
    let formats: Vec<_> =
        scalars.flat_map(|scalar| (0..6).filter_map(move |lanes| Format::of(scalar, lanes))).collect();
    assert_eq!(formats.len(), 44);
    formats
        .iter()
        .for_each(|format| assert_eq!(format.to_string(), format!("{:?}", vk::Format::from_raw(format.number()))));
    (0..14).for_each(|bit| assert_eq!(Stages(1 << bit).to_string(), plain(vk::ShaderStageFlags::from_raw(1 << bit))));
    use DescriptorType::*;
    let buffers = [UniformTexelBuffer, StorageTexelBuffer, UniformBuffer, StorageBuffer, AccelerationStructure];
    let images = [
        Sampler,
        CombinedImageSampler,
        SampledImage,
        StorageImage,
        InputAttachment,
        SampleWeightImage,
        BlockMatchImage,
    ];
    for kind in buffers.into_iter().chain(images) {
        assert_eq!(kind.name(), plain(vk::DescriptorType::from_raw(kind as i32)));
    }
}

#[test]
#[ignore = "needs glslang and a Vulkan device"]
fn constants_evaluate_as_on_the_device() {
    let expressions = "A + B; A - B; A * B; A / B; -A; ~A; A >> (B & 31); A << (B & 31); A | B; A ^ B; A < B ? A : B; \
        int(uint(A) / uint(B)); int(uint(A) % uint(B)); int(uint(A) >> (B & 31)); int(uint(A) >= uint(B)); \
        A != B ? 1 : 0";
    let stores: String =
        expressions.split(';').enumerate().map(|(index, it)| format!("values[{index}] = {it};\n")).collect();
    let source = format!(
        "#version 450\nlayout(constant_id = 0) const int A = 1; layout(constant_id = 1) const int B = 1;
         layout(binding = 0) buffer Out {{ int values[]; }}; void main() {{ {stores} }}"
    );
    let module = compile_glsl("comp", &source).unwrap();
    let analysis = Analysis::new(&module);
    let stored: Vec<_> = module.code().filter(|it| it.op() == Op::Store).map(|store| store.id(2)).collect();
    let (mut gpu, mut random) = (Gpu::new().unwrap(), fastrand::Rng::with_seed(1));
    for _ in 0..12 {
        let (a, b) = (random.i32(..) >> random.u32(..32), random.i32(..) >> random.u32(..32) | 1);
        let values = Specialization::new().with(SpecId(0), a).with(SpecId(1), b);
        let constants = Constants::new(&analysis, &values, Unset::Default).unwrap();
        let ours: Vec<_> = stored.iter().map(|&id| constants.scalar(id).unwrap().bits() as i32).collect();
        let job = Job::new(&module).specialize(0, a).specialize(1, b).buffer(0, 0, &vec![0i32; ours.len()]);
        assert_eq!(ours, gpu.run(job).unwrap().read::<i32>(0, 0), "A = {a}, B = {b}");
    }
}
