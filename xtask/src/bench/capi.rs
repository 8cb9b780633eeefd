//! Times the C library beside its peers, each loaded at run time and called by the same code.

use super::reflect::SpirvReflect;
use crate::bench::{self, Bench};
use crate::reference::Library;
use crate::tools;
use anyhow::Result;
use spvx::binary::Module;
use spvx::target::Target;
use spvx::text::{self, AssembleOptions, DisassembleOptions};
use spvx::validate::Options;
use std::ffi::{c_int, c_void};
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

#[derive(clap::Args)]
pub struct Args {
    /// SPIRV-Reflect as a shared library, built with -O3 -DNDEBUG
    #[arg(long, value_name = "LIBRARY")]
    spirv_reflect: Option<PathBuf>,
    /// Leave out the modules that are larger
    #[arg(long, value_name = "BYTES", default_value_t = usize::MAX, hide_default_value = true)]
    largest: usize,
    #[command(flatten)]
    bench: bench::Args,
}

pub fn run(args: Args) -> Result<()> {
    let path = tools::release_build("spvx-capi")?.join(libloading::library_filename("spvx_capi"));
    let (libraries, reflector) = ([Library::open()?, Library::load(&path)?], Reflector::load(&path)?);
    let spirv_reflect = args.spirv_reflect.map(SpirvReflect::open).transpose()?;
    bench::for_each_set(&args.bench, |bench| {
        core(bench, &libraries, args.largest)?;
        let Some(peer) = &spirv_reflect else { return Ok(()) };
        bench.race(
            "reflect",
            |words| within(args.largest, words),
            |words| peer.reflect(words),
            |words| reflector.reflect(words),
        )
    })
}

fn within(largest: usize, words: &[u32]) -> Option<&[u32]> {
    (size_of_val(words) <= largest).then_some(words)
}

fn core(bench: &Bench, [theirs, ours]: &[Library; 2], largest: usize) -> Result<()> {
    let sessions = |options: &Options| anyhow::Ok((theirs.session(options)?, ours.session(options)?));
    let (peer, spvx) = sessions(&Options::default())?;
    let (chosen, dis, asm) =
        (|words| within(largest, words), DisassembleOptions::default(), AssembleOptions::default());
    bench.race(
        "disassemble",
        chosen,
        |words| peer.disassemble(words, &dis, |text| _ = black_box(text)).is_ok(),
        |words| spvx.disassemble(words, &dis, |text| _ = black_box(text)).is_ok(),
    )?;
    bench.race(
        "assemble",
        |words| text::disassemble_to_bytes(&Module::from_words(chosen(words)?).ok()?, &dis).ok(),
        |text| peer.assemble(text, &asm, |words| _ = black_box(words)).is_ok(),
        |text| spvx.assemble(text, &asm, |words| _ = black_box(words)).is_ok(),
    )?;
    bench.race("parse", chosen, |words| peer.parse(words).is_ok(), |words| spvx.parse(words).is_ok())?;
    // Kernels are not for Vulkan.
    let vulkan = sessions(&Options { scalar_block_layout: true, ..Options::new(Target::Vulkan1_4) })?;
    let (peer, spvx) =
        if bench.modules.iter().any(|words| vulkan.0.validate(words).is_ok()) { vulkan } else { (peer, spvx) };
    bench.race("validate", chosen, |words| peer.validate(words).is_ok(), |words| spvx.validate(words).is_ok())
}

struct Reflector {
    create: unsafe extern "C" fn(*const u32, usize, *const c_void, *mut *mut c_void, *mut c_void) -> c_int,
    destroy: unsafe extern "C" fn(*mut c_void),
    _library: libloading::Library,
}

impl Reflector {
    fn load(path: &Path) -> Result<Reflector> {
        // SAFETY: the signatures are those of `spvx.h`, and the library lives as long as the pointers.
        unsafe {
            let library = libloading::Library::new(path)?;
            let (create, destroy) = (*library.get(b"spvx_reflect")?, *library.get(b"spvx_reflection_destroy")?);
            Ok(Reflector { create, destroy, _library: library })
        }
    }

    fn reflect(&self, words: &[u32]) -> bool {
        let mut reflection = null_mut();
        // SAFETY: the words outlive the call, which stores a reflection or null.
        unsafe {
            let result = (self.create)(words.as_ptr(), words.len(), null(), &mut reflection, null_mut());
            (self.destroy)(reflection);
            result == 0
        }
    }
}
