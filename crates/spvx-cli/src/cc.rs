//! `spvx cc`: compiles OpenCL C.

use crate::failure::{Failure, Outcome, Status};
use crate::{input, output, render};
use annotate_snippets::{AnnotationKind, Group, Level};
use spvx::diagnostic::{Excerpt, printable};
use spvx::target::Target;
use spvx_cc::{Diagnostic, Error, Options, Severity};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The OpenCL C 1.2 source, or `-` for standard input
    #[arg(required_unless_present = "print_header")]
    file: Option<PathBuf>,
    /// Where to write the module, or `-` for standard output
    #[arg(short, long, value_name = "OUT", required_unless_present = "print_header")]
    output: Option<PathBuf>,
    /// vulkan1.1 to vulkan1.4, or opengl4.5
    #[arg(long, value_name = "ENV", default_value_t = Options::default().target)]
    target_env: Target,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Look for included files in this folder
    #[arg(short = 'I', value_name = "FOLDER")]
    include_folders: Vec<String>,
    /// Control clang's warnings: -Wall, -Werror, -Wno-unused-value
    #[arg(short = 'W', value_name = "WARNING")]
    warnings: Vec<String>,
    /// Record the source line of each statement
    #[arg(short = 'g')]
    source_lines: bool,
    /// Compile only this entry point; may be repeated
    #[arg(long = "kernel", value_name = "NAME")]
    kernels: Vec<String>,
    /// Use the Vulkan memory model
    #[arg(long)]
    vulkan_memory_model: bool,
    /// Make global pointers buffer device addresses, which arrive as push constants
    #[arg(long)]
    device_addresses: bool,
    /// Use the device's own sin, exp, log and the like, and let it reorder float arithmetic
    #[arg(long, alias = "cl-fast-relaxed-math")]
    fast_math: bool,
    /// Take a literal such as 1.0 for a float, so that it needs no doubles
    #[arg(long, alias = "cl-single-precision-constant")]
    single_precision_constants: bool,
    /// Print the bundled <spvx.h>, for editors and other compilers
    #[arg(long, exclusive = true)]
    print_header: bool,
}

pub fn run(args: Args) -> Outcome {
    let (Some(file), Some(destination)) = (args.file, args.output) else {
        return output::write(Path::new("-"), spvx_cc::HEADER.as_bytes());
    };
    let options = Options {
        target: args.target_env,
        defines: args.defines,
        include_folders: args.include_folders,
        warnings: args.warnings,
        kernels: args.kernels,
        source_lines: args.source_lines,
        vulkan_memory_model: args.vulkan_memory_model,
        device_addresses: args.device_addresses,
        fast_math: args.fast_math,
        single_precision_constants: args.single_precision_constants,
    };
    // On its own thread, libclang overflows a small stack where code nests deeply. The compiler's thread has room.
    // SAFETY: the program has started no other thread.
    unsafe { std::env::set_var("LIBCLANG_NOTHREADS", "1") };
    let path = if file == Path::new("-") { "<stdin>".into() } else { file.to_string_lossy() };
    match spvx_cc::compile(&path, &input::read(&file)?, &options) {
        Ok(compiled) => {
            // The module matters more than a warning that cannot be shown.
            _ = output::message(&show(&compiled.warnings));
            output::write_binary(&destination, &compiled.module.to_bytes())
        }
        Err(Error::Setup(message)) => Err(Failure::usage(message)),
        Err(Error::Source(diagnostics)) => Err(Failure { status: Status::BadInput, text: show(&diagnostics) }),
    }
}

fn show(diagnostics: &[Diagnostic]) -> String {
    let show = |Diagnostic { severity, message, place }: &Diagnostic| {
        let level = match severity {
            Severity::Note => Level::NOTE,
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let title = level.primary_title(printable(message));
        let Some(place) = place else { return render::report(&[Group::with_title(title)]) };
        let start = place.column.saturating_sub(1) as usize;
        let excerpt = Excerpt { line: place.line as usize, ..Excerpt::new(place.text.as_bytes(), start..start + 1) };
        let snippet = render::snippet(printable(&place.file).into(), &excerpt, AnnotationKind::Primary, None);
        render::report(&[title.element(snippet)])
    };
    diagnostics.iter().map(show).collect()
}
