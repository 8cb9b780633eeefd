//! Runs programs on the device and, compiled by clang, on the CPU. Both must leave the same bytes.
//!
//! A program defines `void run(global int *out, global int *in)`, and `PUT` appends a result.

use spvx::target::Target;
use spvx_cc::Options;
use spvx_examples::{Gpu, Launch};
use std::process::Command;

const WORDS: usize = 1024;
const PRELUDE: &str = "#define PUT(value) (*out++ = (value))\n#line 1\n";
const KERNEL: &str = "\nkernel void test(global int *out, global int *in) { run(out, in); }";
const HOST: &str = "#include <stdio.h>
    void run(int *, int *);
    _Alignas(128) int out[1024], in[1024];
    int main(void) {
        for (int i = 0; i < 1024; i++) in[i] = i < 16 ? i : i * 2654435761u;
        run(out, in);
        return fwrite(out, sizeof out, 1, stdout) + fwrite(in, sizeof in, 1, stdout) != 2;
    }";

fn on_cpu(source: &str) -> Vec<i32> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("program.cl"), source).unwrap();
    std::fs::write(folder.path().join("host.c"), HOST).unwrap();
    let mut clang = Command::new("clang-19");
    let flags = ["-w", "-fwrapv", "-ffp-contract=off", "-O0", "program.cl", "host.c", "-o", "program"];
    assert!(clang.args(flags).current_dir(&folder).status().unwrap().success(), "{source}");
    let output = Command::new(folder.path().join("program")).output().unwrap();
    assert!(output.status.success(), "{source}");
    bytemuck::pod_collect_to_vec(&output.stdout)
}

pub fn compare(gpu: &mut Gpu, program: &str, variants: &[Options]) {
    let source = format!("{PRELUDE}{program}");
    let expected = on_cpu(&source);
    assert!(expected[..WORDS].iter().any(|&word| word != 0));
    let input: Vec<u32> = (0..WORDS as u32).map(|i| if i < 16 { i } else { i.wrapping_mul(2_654_435_761) }).collect();
    for options in variants {
        let module = crate::compile_with(&format!("{source}{KERNEL}"), options);
        let result = gpu.launch(Launch::new(&module, "test").buffer("out", &[0; WORDS]).buffer("in", &input)).unwrap();
        let found = [result.read::<i32>("out"), result.read("in")].concat();
        if let Some(at) = found.iter().zip(&expected).position(|(a, b)| a != b) {
            panic!("word {at} is {:#x}, not {:#x}, with {options:?}\n{program}", found[at], expected[at]);
        }
    }
}

pub fn variants() -> [Options; 3] {
    [
        Options::default(),
        Options { target: Target::Vulkan1_1, vulkan_memory_model: true, device_addresses: true, ..Options::default() },
        Options { target: Target::OpenGl4_5, source_lines: true, ..Options::default() },
    ]
}

macro_rules! programs {
    ($($name:ident)*) => {$(
        #[test]
        #[ignore = "needs clang, spirv-val and a Vulkan device"]
        fn $name() {
            compare(&mut Gpu::new().unwrap(), include_str!(concat!("programs/", stringify!($name), ".cl")), &variants());
        }
    )*};
}

programs!(operators vectors control initializers structures pointers casts);

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn addresses() {
    compare(&mut Gpu::new().unwrap(), include_str!("programs/addresses.cl"), &variants()[1..2]);
}
