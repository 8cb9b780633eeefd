//! Compiles the OpenCL C beside this file, runs it on a Vulkan device, and compares each result with the CPU's.

use anyhow::{Result, ensure};
use spvx_cc::{Options, compile};
use spvx_examples::{Gpu, Launch};

fn saxpy(gpu: &mut Gpu, options: &Options) -> Result<()> {
    let module = compile("saxpy.cl", include_bytes!("saxpy.cl"), options)?.module;
    let (x, y): (Vec<f32>, Vec<f32>) = (0..1000).map(|i| (i as f32 / 7.0, 500.0 - i as f32)).unzip();
    let launch = Launch::new(&module, "saxpy").local_size([64, 1, 1]).groups([16, 1, 1]);
    let result = gpu.launch(launch.buffer("x", &x).buffer("y", &y).value("a", 2.5f32).value("count", 1000u32))?;
    let expected: Vec<f32> = x.iter().zip(&y).map(|(x, y)| y + 2.5 * x).collect();
    ensure!(result.read::<f32>("y") == expected, "saxpy differs");
    Ok(())
}

fn product(gpu: &mut Gpu, options: &Options) -> Result<()> {
    let module = compile("product.cl", include_bytes!("product.cl"), options)?.module;
    let [rows, inner, columns] = [19u32, 37, 26];
    // Small whole numbers make every order of summing exact.
    let matrix = |count: u32, modulus: u32| (0..count).map(|i| (i * i % modulus) as f32 - 5.0).collect::<Vec<_>>();
    let (a, b) = (matrix(rows * inner, 11), matrix(inner * columns, 13));
    let element = |i: u32| {
        (0..inner).map(|k| a[(i / columns * inner + k) as usize] * b[(k * columns + i % columns) as usize]).sum()
    };
    let expected: Vec<f32> = (0..rows * columns).map(element).collect();
    let launch = Launch::new(&module, "product").groups([columns.div_ceil(8), rows.div_ceil(8), 1]);
    let launch = launch.buffer("a", &a).buffer("b", &b).buffer("c", &vec![f32::NAN; expected.len()]);
    let result = gpu.launch(launch.value("rows", rows).value("inner", inner).value("columns", columns))?;
    ensure!(result.read::<f32>("c") == expected, "the product differs");
    Ok(())
}

fn reduce(gpu: &mut Gpu, options: &Options) -> Result<()> {
    let module = compile("reduce.cl", include_bytes!("reduce.cl"), options)?.module;
    let values: Vec<i32> = (0..100_000i32).map(|i| i.wrapping_mul(i).wrapping_mul(48_271)).collect();
    let launch = Launch::new(&module, "reduce").local_size([128, 1, 1]).groups([5, 1, 1]).constant("partial", 128u32);
    let result = gpu.launch(launch.buffer("values", &values).buffer("sums", &[0i64; 5]).value("count", 100_000u32))?;
    let expected: i64 = values.into_iter().map(i64::from).sum();
    ensure!(result.read::<i64>("sums").iter().sum::<i64>() == expected, "the sum differs");
    Ok(())
}

fn histogram(gpu: &mut Gpu, options: &Options) -> Result<()> {
    let module = compile("histogram.cl", include_bytes!("histogram.cl"), options)?.module;
    let (bytes, mut expected): (Vec<u8>, _) = ((0..50_001u32).map(|i| ((i * i) >> 7) as u8).collect(), [0u32; 256]);
    bytes.iter().for_each(|&byte| expected[usize::from(byte)] += 1);
    let launch = Launch::new(&module, "histogram").local_size([96, 1, 1]).groups([7, 1, 1]);
    let result = gpu.launch(launch.buffer("bytes", &bytes).buffer("counts", &[0u32; 256]).value("count", 50_001u32))?;
    ensure!(result.read::<u32>("counts") == expected, "the histogram differs");
    Ok(())
}

fn price(gpu: &mut Gpu, options: &Options) -> Result<()> {
    let module = compile("options.cl", include_bytes!("options.cl"), options)?.module;
    let calls: Vec<[f32; 3]> = (0..256).map(|i| [100.0, 60.0 + i as f32 / 3.0, 0.1 + (i % 9) as f32]).collect();
    let launch = Launch::new(&module, "price").local_size([64, 1, 1]).groups([4, 1, 1]).buffer("options", &calls);
    let result =
        gpu.launch(launch.buffer("prices", &[0f32; 256]).value("rate", 0.03f32).value("volatility", 0.25f32))?;
    for (found, call) in result.read::<f32>("prices").into_iter().zip(calls) {
        let ([spot, strike, years], below) = (call.map(f64::from), |x: f64| libm::erfc(-x / 2f64.sqrt()) / 2.0);
        let spread = 0.25 * years.sqrt();
        let upper = ((spot / strike).ln() + 0.03 * years) / spread + spread / 2.0;
        let expected = spot * below(upper) - strike * (-0.03 * years).exp() * below(upper - spread);
        ensure!((f64::from(found) - expected).abs() < 1e-4, "the price of {call:?} is {found}, not {expected}");
    }
    Ok(())
}

fn triangle(gpu: &mut Gpu, options: &Options) -> Result<()> {
    const SIDE: u32 = 32;
    let module = compile("triangle.cl", include_bytes!("triangle.cl"), options)?.module;
    // Red at the top left, green at the top right, and blue halfway down the left edge.
    let corners = [[-1.0f32, -1.0, 1.0, 0.0, 0.0], [1.0, -1.0, 0.0, 1.0, 0.0], [-1.0, 0.0, 0.0, 0.0, 1.0]];
    for (pixel, at) in gpu.draw(&module, &corners, SIDE)?.into_iter().zip(0..) {
        let [x, y] = [at % SIDE, at / SIDE].map(|it| (it as f32 + 0.5) / SIDE as f32);
        let red = 1.0 - x - 2.0 * y;
        let expected = if red > 0.0 { [red, x, 2.0 * y, 1.0] } else { [0.0; 4] };
        let is_close = pixel.iter().zip(expected).all(|(&found, it)| (f32::from(found) - it * 255.0).abs() <= 1.0);
        ensure!(is_close, "pixel {at} is {pixel:?}, not {expected:?}");
    }
    Ok(())
}

fn run_all(gpu: &mut Gpu, options: &Options) -> Result<()> {
    [saxpy, product, reduce, histogram, price].iter().try_for_each(|example| example(gpu, options))?;
    // Vulkan cannot draw with OpenGL's origin.
    if options.target == spvx::target::Target::OpenGl4_5 { Ok(()) } else { triangle(gpu, options) }
}

fn main() -> Result<()> {
    run_all(&mut Gpu::new()?, &Options::default())?;
    println!("saxpy, the matrix product, the sum, the histogram, the prices and the triangle match the CPU");
    Ok(())
}

#[test]
#[ignore = "needs clang and a Vulkan device"]
fn every_target_matches_the_cpu() -> Result<()> {
    use anyhow::Context;
    use spvx::target::Target::*;
    let mut gpu = Gpu::new()?;
    for target in [Vulkan1_1, Vulkan1_2, Vulkan1_3, Vulkan1_4, OpenGl4_5] {
        for flags in 0..if target == OpenGl4_5 { 1 } else { 4 } {
            let (vulkan_memory_model, device_addresses) = (flags & 1 != 0, flags & 2 != 0);
            let options = Options {
                target,
                vulkan_memory_model,
                device_addresses,
                source_lines: flags == 3,
                ..Options::default()
            };
            run_all(&mut gpu, &options).with_context(|| format!("{options:?}"))?;
        }
    }
    Ok(())
}
