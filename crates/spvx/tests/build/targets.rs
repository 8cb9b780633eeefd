//! The examples, for every target and preamble.

use crate::tools::assert_reference_accepts;
use crate::{collatz, requirements, triangle};
use spvx::binary::Module;
use spvx::build::{Builder, Options};
use spvx::spirv::{AddressingModel as A, MemoryModel as M, Version};
use spvx::target::{Api, Target};

fn examples() -> Vec<(Options<'static>, Module<'static>)> {
    let mut all = Vec::new();
    for &target in Target::ALL {
        let models: &[_] = match target.api() {
            Api::OpenCl if target.is_embedded() => &[(A::Physical32, M::OpenCL)],
            Api::OpenCl => &[(A::Physical32, M::OpenCL), (A::Physical64, M::OpenCL)],
            Api::Vulkan if target == Target::Vulkan1_0 => {
                &[(A::Logical, M::GLSL450), (A::PhysicalStorageBuffer64, M::GLSL450)]
            }
            Api::Vulkan => &[
                (A::Logical, M::GLSL450),
                (A::Logical, M::Vulkan),
                (A::PhysicalStorageBuffer64, M::GLSL450),
                (A::PhysicalStorageBuffer64, M::Vulkan),
            ],
            _ => &[(A::Logical, M::GLSL450)],
        };
        for &(addressing, memory_model) in models {
            let options = Options { addressing, memory_model, ..Options::new(target) };
            let shaders = [collatz::compute, triangle::vertex, triangle::fragment];
            for build in &shaders[..if options.is_kernel() { 1 } else { 3 }] {
                all.push((options.clone(), build(options.clone()).unwrap_or_else(|error| panic!("{target}: {error}"))));
            }
        }
    }
    all
}

#[test]
fn each_target_gets_its_preamble() {
    for (options, module) in examples() {
        assert_eq!(module.memory_model(), Some((options.addressing, options.memory_model)));
        assert_eq!(module.header().version, options.target().spirv_version());
        let highest = module.instructions().filter_map(|instruction| instruction.result_id()).max().unwrap();
        assert!(highest.0 < module.header().bound);
    }
    let of = |target, addressing, memory_model| {
        requirements(&collatz::compute(Options { addressing, memory_model, ..Options::new(target) }).unwrap())
    };
    assert_eq!(of(Target::Vulkan1_0, A::Logical, M::GLSL450), "SPV_KHR_storage_buffer_storage_class Shader");
    assert_eq!(
        of(Target::Vulkan1_2, A::PhysicalStorageBuffer64, M::Vulkan),
        "PhysicalStorageBufferAddresses Shader VulkanMemoryModel"
    );
    assert_eq!(of(Target::Vulkan1_1, A::Logical, M::Vulkan), "SPV_KHR_vulkan_memory_model Shader VulkanMemoryModel");
    assert_eq!(of(Target::OpenCl1_2, A::Physical32, M::OpenCL), "Addresses Kernel");
    assert_eq!(of(Target::OpenCl2_2, A::Physical64, M::OpenCL), "Addresses Int64 Kernel");
}

#[test]
#[ignore = "needs spirv-val"]
fn the_reference_accepts_the_examples() {
    examples().iter().for_each(|(options, module)| assert_reference_accepts(module, options.target()));
}

#[test]
fn the_interface_grows_in_1_4() {
    let listed =
        |target| triangle::vertex(Options::new(target)).unwrap().entry_points().next().unwrap().interface().len();
    assert_eq!((listed(Target::Vulkan1_1), listed(Target::Vulkan1_1Spirv1_4)), (5, 6));
}

#[test]
fn a_preamble_that_the_target_does_not_take_is_refused() {
    let refusal = |options| Builder::with_options(options).finish().unwrap_err().message;
    assert!(
        refusal(Options { addressing: A::Physical64, ..Options::new(Target::Vulkan1_3) })
            .contains("Physical64 addressing")
    );
    assert!(
        refusal(Options { memory_model: M::Vulkan, ..Options::new(Target::OpenGl4_5) }).contains("Vulkan memory model")
    );
    assert!(refusal(Options { version: Version::V1_4, ..Options::new(Target::Vulkan1_1) }).contains("SPIR-V 1.4"));
}
