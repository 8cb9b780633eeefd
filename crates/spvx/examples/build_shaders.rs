//! Builds shaders for a target and prints them: `cargo run --example build_shaders -- vulkan1.3`.

#[path = "shaders/collatz.rs"]
mod collatz;
#[path = "shaders/triangle.rs"]
mod triangle;

use spvx::build::Options;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = Options::new(std::env::args().nth(1).as_deref().unwrap_or("vulkan1.3").parse()?);
    let mut modules = vec![collatz::compute(options.clone())?];
    if !options.is_kernel() {
        modules.extend([triangle::vertex(options.clone())?, triangle::fragment(options)?]);
    }
    for module in modules {
        println!("{}", spvx::text::disassemble(&module, &Default::default())?);
    }
    Ok(())
}
