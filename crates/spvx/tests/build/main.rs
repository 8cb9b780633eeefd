//! The builder, its intrinsics, and grammars that are loaded at run time.

#[path = "../../examples/shaders/collatz.rs"]
mod collatz;
#[path = "../../examples/shaders/triangle.rs"]
mod triangle;

mod every_instruction;
mod flow;
#[cfg(feature = "grammar-json")]
mod grammar;
mod intrinsics;
mod misuse;
mod needs;
mod targets;
#[path = "../transform/tools.rs"]
mod tools;
mod types;

use spvx::binary::Module;
use spvx::build::Builder;
use spvx::operands;
use spvx::spirv::{ExecutionMode, ExecutionModel};
use spvx::target::{Api, Target};

/// A compute shader or a kernel whose body `body` emits.
fn with_main(target: Target, body: impl FnOnce(&mut Builder)) -> Builder<'static> {
    let mut b = Builder::new(target);
    let void = b.void();
    let main = b.begin_function(void, &[]);
    body(&mut b);
    b.enter_function(main);
    b.end_function();
    if target.api() == Api::OpenCl {
        b.entry_point(ExecutionModel::Kernel, main, "main");
    } else {
        b.entry_point(ExecutionModel::GLCompute, main, "main");
        b.execution_mode(main, ExecutionMode::LocalSize, operands![1, 1, 1]);
    }
    b
}

fn built(target: Target, body: impl FnOnce(&mut Builder)) -> Module<'static> {
    with_main(target, body).finish().unwrap_or_else(|error| panic!("{error}"))
}

/// The capabilities and extensions, sorted.
fn requirements(module: &Module) -> String {
    let capabilities = module.capabilities().map(|capability| capability.to_string());
    let mut all: Vec<_> = capabilities.chain(module.extensions().map(|name| name.to_string())).collect();
    all.sort();
    all.join(" ")
}
