//! Times reflection, from the words to the dropped result, beside its peers.

use crate::bench::{self, Bench};
use anyhow::{Context, Result};
use libloading::Library;
use spvx::binary::Module;
use spvx::reflect::Reflection;
use std::hint::black_box;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// SPIRV-Reflect as a shared library, built with -O3 -DNDEBUG
    #[arg(long, value_name = "LIBRARY")]
    spirv_reflect: Option<PathBuf>,
    #[command(flatten)]
    bench: bench::Args,
}

pub fn run(args: Args) -> Result<()> {
    let peer = args.spirv_reflect.map(SpirvReflect::open).transpose()?;
    // The Rust peers panic on some modules, which then count as refused.
    std::panic::set_hook(Box::new(|_| {}));
    bench::for_each_set(&args.bench, |bench| {
        if let Some(peer) = &peer {
            race(bench, "reflect, SPIRV-Reflect", |words| peer.reflect(words))?;
        }
        race(bench, "reflect, spirq", |words| black_box(spirq::ReflectConfig::new().spv(words).reflect()).is_ok())?;
        race(bench, "reflect, rspirv-reflect", |words| {
            let Ok(module) = rspirv_reflect::Reflection::new_from_spirv(bytemuck::cast_slice(words)) else {
                return false;
            };
            black_box((module.get_compute_group_size(), module.get_push_constant_range().is_ok()));
            black_box(module.get_descriptor_sets()).is_ok()
        })
    })
}

fn race(bench: &Bench, job: &str, peer: impl Fn(&[u32]) -> bool + std::panic::RefUnwindSafe) -> Result<()> {
    bench.race(
        job,
        Some,
        |words| std::panic::catch_unwind(|| peer(words)).unwrap_or(false),
        |&words| Module::from_words(words).is_ok_and(|module| black_box(Reflection::new(&module)).is_ok()),
    )
}

/// More room than `SpvReflectShaderModule` takes, which is under 2 KiB.
type Storage = std::mem::MaybeUninit<[u64; 1024]>;

pub struct SpirvReflect {
    create: unsafe extern "C" fn(flags: u32, size: usize, code: *const u32, module: *mut Storage) -> i32,
    destroy: unsafe extern "C" fn(module: *mut Storage),
    _library: Library,
}

impl SpirvReflect {
    const NO_COPY: u32 = 1;

    pub fn open(path: PathBuf) -> Result<SpirvReflect> {
        // SAFETY: the caller names SPIRV-Reflect, whose header gives these signatures.
        unsafe {
            let library = Library::new(&path).with_context(|| format!("cannot load {}", path.display()))?;
            let (create, destroy) =
                (*library.get(b"spvReflectCreateShaderModule2")?, *library.get(b"spvReflectDestroyShaderModule")?);
            Ok(SpirvReflect { create, destroy, _library: library })
        }
    }

    pub fn reflect(&self, words: &[u32]) -> bool {
        let mut module = Storage::uninit();
        // SAFETY: the words outlive the module, which is destroyed only if it was made.
        unsafe {
            let is_made = (self.create)(Self::NO_COPY, size_of_val(words), words.as_ptr(), &mut module) == 0;
            if is_made {
                (self.destroy)(&mut module);
            }
            is_made
        }
    }
}
