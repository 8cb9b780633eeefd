//! Runs a compute shader on a Vulkan device, with a pipeline layout that comes from reflection alone.
//!
//! ```no_run
//! use spvx_examples::{Gpu, Job};
//!
//! let module = spvx_examples::compile_glsl("comp", "#version 450
//!     layout(binding = 0) buffer Data { uint values[]; };
//!     void main() { values[gl_GlobalInvocationID.x] *= 2; }")?;
//! let job = Job::new(&module).buffer(0, 0, &[1u32, 2, 3]).groups([3, 1, 1]);
//! assert_eq!(Gpu::new()?.run(job)?.read::<u32>(0, 0), [2, 4, 6]);
//! # Ok::<(), anyhow::Error>(())
//! ```

mod glsl;
mod gpu;
mod job;
mod run;

pub use glsl::compile_glsl;
pub use gpu::Gpu;
pub use job::{Buffers, Job};
pub use run::launch::{Arguments, Launch};
