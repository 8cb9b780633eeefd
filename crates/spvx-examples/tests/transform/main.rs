//! Built, edited and linked shaders on a Vulkan device.

#[path = "../../../spvx/examples/shaders/collatz.rs"]
mod collatz;

use anyhow::Result;
use spvx::analysis::LayoutRule;
use spvx::analysis::evaluate::{SpecId, Specialization, Unset};
use spvx::binary::Module;
use spvx::build::{Builder, Options, Sign};
use spvx::operands;
use spvx::spirv::{BuiltIn, ExecutionMode, ExecutionModel, LinkageType, StorageClass};
use spvx::target::Target;
use spvx::transform::{self, LinkOptions, Slot, Strip};
use spvx_examples::{Gpu, Job, compile_glsl};

#[test]
#[ignore = "needs a Vulkan device"]
fn the_built_shader_counts_collatz_steps() -> Result<()> {
    let numbers: Vec<u32> = (1..=256).collect();
    let step = |&n: &u32| (n > 1).then_some(if n % 2 == 1 { 3 * n + 1 } else { n / 2 });
    let expected: Vec<_> = numbers.iter().map(|&n| std::iter::successors(Some(n), step).count() as u32 - 1).collect();
    let mut gpu = Gpu::new()?;
    for target in [Target::Vulkan1_0, Target::Vulkan1_1, Target::Vulkan1_2, Target::Vulkan1_3] {
        let module = collatz::compute(Options::new(target))?;
        assert_eq!(gpu.run(Job::new(&module).buffer(0, 0, &numbers).groups([4, 1, 1]))?.read::<u32>(0, 0), expected);
    }
    Ok(())
}

/// Each reads binding 0 and writes binding 1. Constant 0 is a count, and 1 a switch.
const SHADERS: [&str; 3] = [
    "layout(local_size_x_id = 0) in;
     shared uint tile[gl_WorkGroupSize.x];
     void main() {
         tile[gl_LocalInvocationIndex] = given[gl_GlobalInvocationID.x];
         barrier();
         made[gl_GlobalInvocationID.x] = tile[(gl_LocalInvocationIndex + 1) % gl_WorkGroupSize.x] + uint(FLAG);
     }",
    "layout(local_size_x = 8) in;
     layout(constant_id = 0) const int N = 3;
     const ivec2 PAIR = ivec2(N * N, -N) / 2;
     const uint MASK = FLAG ? ~uint(N) >> 3 : uint(PAIR.y % 5);
     void main() {
         uint history[N + 1], i = gl_GlobalInvocationID.x;
         history[0] = given[i];
         for (int k = 0; k < N; k++) history[k + 1] = history[k] * PAIR.x ^ MASK;
         made[i] = history[N] + history.length();
     }",
    "layout(local_size_x = 8) in;
     layout(constant_id = 0) const uint N = 2;
     struct Pair { uint low, high; };
     uint unused(uint x) { return x * 3; }
     Pair split(uint x) { return Pair(x & 15, x >> N); }
     void main() {
         Pair p = split(given[gl_GlobalInvocationID.x]);
         switch (p.low % 3) { case 0: p.high += N; case 1: if (FLAG) break; default: p.high *= p.low; }
         made[gl_GlobalInvocationID.x] = p.high;
     }",
];

#[test]
#[ignore = "needs glslang and a Vulkan device"]
fn edited_shaders_compute_the_same() -> Result<()> {
    let mut gpu = Gpu::new()?;
    let mut rng = fastrand::Rng::with_seed(3);
    let given: Vec<u32> = (0..32).map(|_| rng.u32(..)).collect();
    let mut run = |module: &Module, entry, swap: u32, count: Option<u32>| -> Result<Vec<u32>> {
        let job =
            Job::new(module).entry(entry).buffer(0, swap, &given).buffer(0, 1 - swap, &[0u32; 32]).groups([4, 1, 1]);
        Ok(gpu.run(count.into_iter().fold(job, |job, count| job.specialize(0, count)))?.read(0, 1 - swap))
    };
    for body in SHADERS {
        let head = "#version 460
            layout(binding = 0) buffer Given { uint given[]; };
            layout(binding = 1) buffer Made { uint made[]; };
            layout(constant_id = 1) const bool FLAG = true;\n";
        let module = compile_glsl("comp", &format!("{head}{body}"))?;
        let (plain, seven) = (run(&module, "main", 0, None)?, run(&module, "main", 0, Some(7))?);
        assert_ne!(plain, seven);
        let frozen = transform::specialize(&module, &Specialization::new(), Unset::Default)?;
        let small = transform::compact_ids(&transform::prune(&transform::strip(&module, Strip::ALL)?)?)?;
        let chosen = transform::specialize(&module, &Specialization::new().with(SpecId(0), 7), Unset::Open)?;
        let other = transform::specialize(&module, &Specialization::new().with(SpecId(1), true), Unset::Open)?;
        let [zero, one] = [0, 1].map(|binding| Slot { set: 0, binding });
        assert_eq!(run(&frozen, "main", 0, Some(7))?, plain);
        assert_eq!(run(&small, "main", 0, Some(7))?, seven);
        assert_eq!(run(&chosen, "main", 0, None)?, seven);
        assert_eq!(run(&other, "main", 0, Some(7))?, seven);
        assert_eq!(run(&transform::rebind(&module, &[(zero, one), (one, zero)])?, "main", 1, None)?, plain);

        let renamed = transform::rename_entry_points(&chosen, &[("main", "seven")])?;
        let both = transform::link(&[("plain", &frozen), ("seven", &renamed)], &LinkOptions::default())?;
        assert_eq!((run(&both, "main", 0, None)?, run(&both, "seven", 0, None)?), (plain, seven.clone()));
        assert_eq!(run(&transform::keep_entry_point(&both, "seven", None)?, "seven", 0, None)?, seven);
    }
    Ok(())
}

#[test]
#[ignore = "needs a Vulkan device"]
fn a_linked_library_runs() -> Result<()> {
    // The library is the older, and alone uses the buffer and the built-in.
    let mut b =
        Builder::with_options(Options { version: spvx::spirv::Version::V1_0, ..Options::new(Target::Universal1_5) });
    let (void, int, uint) = (b.void(), b.i32(), b.u32());
    let array = b.runtime_array(int);
    let block = b.block("Numbers", [array], LayoutRule::Base);
    let buffer = b.descriptor(0, 0, StorageClass::StorageBuffer, block);
    let divide = b.begin_function(void, &[int]);
    let (numbers, index) = (b.member(buffer, 0), b.builtin(BuiltIn::LocalInvocationIndex, uint));
    let index = b.load(index);
    let slot = b.access_chain(numbers, &[index]);
    let (number, divisor) = (b.load(slot), b.parameter(0));
    let quotient = b.div(Sign::Signed, number, divisor);
    b.store(slot, quotient);
    b.end_function();
    b.link(divide, "divide", LinkageType::Export);
    let library = b.finish()?;

    let mut b = Builder::new(Target::Universal1_5);
    let (divisor, void) = (b.constant(-3), b.void());
    let main = b.begin_function(void, &[]);
    let divide = b.declare_function(void, &[b.type_of(divisor)]);
    b.link(divide, "divide", LinkageType::Import);
    b.call(divide, &[divisor]);
    b.end_function();
    b.entry_point(ExecutionModel::GLCompute, main, "main");
    b.execution_mode(main, ExecutionMode::LocalSize, operands![3, 1, 1]);
    let program = b.finish()?;

    let linked = transform::link(
        &[("program", &program), ("library", &library)],
        &LinkOptions { use_highest_version: true, ..Default::default() },
    )?;
    assert_eq!(linked.entry_points().next().unwrap().interface().len(), 2);
    assert_eq!(Gpu::new()?.run(Job::new(&linked).buffer(0, 0, &[10, -7, 2]))?.read::<i32>(0, 0), [-3, 2, 0]);
    Ok(())
}
