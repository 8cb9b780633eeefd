//! Runs a compute shader without a layout written by hand.
//!
//! `build.rs` generates `Scene`, `SceneElement` and `Step` from the shader, and `Gpu::run` builds the pipeline layout
//! from its reflection.

use anyhow::{Context, Result};
use spvx::analysis::evaluate::{SpecId, Specialization};
use spvx::binary::Module;
use spvx::reflect::Reflection;
use spvx_examples::{Gpu, Job};

include!(concat!(env!("OUT_DIR"), "/particles.rs"));
const SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/particles.spv"));

const COUNT: u32 = 8;
const WORKGROUP_WIDTH: u32 = 4;

fn simulate() -> Result<Vec<SceneElement>> {
    let module = Module::from_bytes(SHADER)?;
    let shader = Reflection::specialized(&module, &Specialization::new().with(SpecId(0), WORKGROUP_WIDTH))?;
    let [width, ..] = shader.entry_points[0].local_size().context("the shader has no workgroup size")?;
    let (set, binding) = (shader.bindings[0].set, shader.bindings[0].binding);

    let mut scene = bytemuck::bytes_of(&Scene { gravity: [0.0, -10.0, 0.0], ..Scene::ZERO }).to_vec();
    for x in 0..COUNT {
        let (position, velocity) = ([x as f32, 100.0, 0.0], [0.0, 0.0, 2.0 * x as f32]);
        scene.extend(bytemuck::bytes_of(&SceneElement { position, velocity, ..SceneElement::ZERO }));
    }
    let job = Job::new(&module)
        .specialize(0, WORKGROUP_WIDTH)
        .buffer(set, binding, &scene)
        .push_constants(&[Step { seconds: 0.5, ..Step::ZERO }])
        .groups([COUNT / width, 1, 1]);
    let scene = Gpu::new()?.run(job)?.read::<u8>(set, binding);
    Ok(scene[Scene::RUNTIME_OFFSET..].chunks(Scene::RUNTIME_STRIDE).map(bytemuck::pod_read_unaligned).collect())
}

fn main() -> Result<()> {
    simulate()?.iter().for_each(|particle| println!("{:?} at {:?}", particle.velocity, particle.position));
    Ok(())
}

#[test]
#[ignore = "needs a Vulkan device"]
fn particles_fall() {
    let found: Vec<_> = simulate().unwrap().iter().map(|particle| (particle.position, particle.velocity)).collect();
    let expected = (0..COUNT).map(|x| x as f32).map(|x| ([x, 97.5, x], [0.0, -5.0, 2.0 * x]));
    assert_eq!(found, expected.collect::<Vec<_>>());
}
