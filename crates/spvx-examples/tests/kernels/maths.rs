//! Measures the error of each maths function against a reference on the CPU. `--nocapture` prints the largest.

use fastrand::Rng;
use spvx_examples::{Gpu, Launch};
use std::f64::consts::PI;

/// The call, its reference, and the most ulps that it may be off. `n` is `y` as an `int`.
type Row = (&'static str, fn(f64, f64) -> f64, f64);

/// The sine and cosine of `pi * x`, with an exact reduction.
fn half_turns(x: f64) -> (f64, f64) {
    let count = (x % 2.0 * 2.0).round();
    let rest = x % 2.0 - count / 2.0;
    let (angle, lost) = (rest * PI, rest.mul_add(PI, -(rest * PI)) + rest * 1.224_646_799_147_353_2e-16);
    let (s, c) = (angle.sin() + lost * angle.cos(), angle.cos() - lost * angle.sin());
    let (s, c) = [(s, c), (c, -s), (-s, -c), (-c, s)][(count as i32 & 3) as usize];
    (if s == 0.0 { 0f64.copysign(x) } else { s }, c + 0.0)
}

fn integer(y: f64) -> i32 {
    (y as i32).clamp(-999, 999)
}

fn root(x: f64, y: f64) -> f64 {
    let n = integer(y);
    let rough = x.abs().powf(1.0 / f64::from(n));
    let excess = rough.powf(n.into()) / x.abs();
    let refined = if excess.is_normal() { rough - rough * (excess - 1.0) / f64::from(n) } else { rough };
    match n & 1 {
        _ if n == 0 => f64::NAN,
        1 => refined.copysign(x),
        _ if x < 0.0 => f64::NAN,
        _ => refined,
    }
}

fn positive_power(x: f64, y: f64) -> f64 {
    let is_undefined = x < 0.0 || y == 0.0 && (x == 0.0 || x.is_infinite()) || x == 1.0 && y.is_infinite();
    if is_undefined || x.is_nan() || y.is_nan() { f64::NAN } else { x.abs().powf(y) }
}

const ROWS: &[Row] = &[
    ("exp(x)", |x, _| x.exp(), 1.0),
    ("exp2(x)", |x, _| x.exp2(), 1.0),
    ("exp10(x)", |x, _| 10f64.powf(x), 1.0),
    ("expm1(x)", |x, _| x.exp_m1(), 2.0),
    ("log(x)", |x, _| x.ln(), 1.0),
    ("log2(x)", |x, _| x.log2(), 1.0),
    ("log10(x)", |x, _| x.log10(), 1.0),
    ("log1p(x)", |x, _| x.ln_1p(), 1.0),
    ("pow(x, y)", f64::powf, 2.0),
    ("powr(x, y)", positive_power, 2.0),
    ("pown(x, n)", |x, y| x.powf(integer(y).into()), 2.0),
    ("rootn(x, n)", root, 2.0),
    ("cbrt(x)", |x, _| x.cbrt(), 1.0),
    ("hypot(x, y)", f64::hypot, 1.0),
    ("sinh(x)", |x, _| x.sinh(), 1.0),
    ("cosh(x)", |x, _| x.cosh(), 1.0),
    ("tanh(x)", |x, _| x.tanh(), 1.0),
    ("asinh(x)", |x, _| libm::asinh(x), 1.0),
    ("acosh(x)", |x, _| if x < 1.0 { f64::NAN } else { libm::acosh(x) }, 1.0),
    ("atanh(x)", |x, _| libm::atanh(x), 1.0),
    ("sin(x)", |x, _| x.sin(), 1.0),
    ("cos(x)", |x, _| x.cos(), 1.0),
    ("tan(x)", |x, _| x.tan(), 2.0),
    ("(sincos(x, &y), y)", |x, _| x.cos(), 1.0),
    ("sinpi(x)", |x, _| half_turns(x).0, 2.0),
    ("cospi(x)", |x, _| half_turns(x).1, 2.0),
    ("tanpi(x)", |x, _| half_turns(x).0 / half_turns(x).1, 2.0),
    ("asin(x)", |x, _| x.asin(), 1.0),
    ("acos(x)", |x, _| x.acos(), 1.0),
    ("atan(x)", |x, _| x.atan(), 1.0),
    ("atan2(x, y)", f64::atan2, 1.0),
    ("asinpi(x)", |x, _| x.asin() / PI, 2.0),
    ("acospi(x)", |x, _| x.acos() / PI, 2.0),
    ("atanpi(x)", |x, _| x.atan() / PI, 2.0),
    ("atan2pi(x, y)", |x, y| x.atan2(y) / PI, 2.0),
    ("erf(x)", |x, _| libm::erf(x), 2.0),
    ("erfc(x)", |x, _| libm::erfc(x), 4.0),
    ("tgamma(x)", |x, _| libm::tgamma(x), 4.0),
    (
        "fabs(lgamma(x)) < 1 ? 0 : lgamma(x)",
        |x, _| Some(libm::lgamma(x)).filter(|it| it.abs() >= 1.0 || it.is_nan()).unwrap_or(0.0),
        2.0,
    ),
    ("fmod(x, y)", |x, y| x % y, 0.0),
    ("remainder(x, y)", libm::remainder, 0.0),
    ("(remquo(x, y, &n), n % 8)", |x, y| (libm::remquo(x, y).1 % 8).into(), 0.0),
    ("ldexp(x, n)", |x, y| libm::ldexp(x, integer(y)), 0.0),
    ("frexp(x, &n)", |x, _| libm::frexp(x).0, 0.0),
    ("(frexp(x, &n), n)", |x, _| libm::frexp(x).1.into(), 0.0),
    ("modf(x, &y)", |x, _| libm::modf(x).0, 0.0),
    ("round(x)", |x, _| x.round(), 0.0),
    ("rint(x)", |x, _| x.round_ties_even(), 0.0),
];

/// A float format: `float` or `double`.
#[derive(Clone, Copy)]
struct Format {
    name: &'static str,
    digits: i32,
    max_exponent: i32,
}

const FLOAT: Format = Format { name: "float", digits: 24, max_exponent: 127 };
const DOUBLE: Format = Format { name: "double", digits: 53, max_exponent: 1023 };

impl Format {
    fn round(self, value: f64) -> f64 {
        if self.digits == 24 { f64::from(value as f32) } else { value }
    }

    fn least(self) -> f64 {
        2f64.powi(1 - self.max_exponent)
    }

    /// Normal numbers of every size, with more of those where the functions change most.
    fn sample(self, rng: &mut Rng) -> f64 {
        let magnitude = match rng.u8(..8) {
            0 => (1.0 + rng.f64()) * 2f64.powi(rng.i32(1 - self.max_exponent..=self.max_exponent)),
            1 => 1.0 + (rng.f64() - 0.5) * 2f64.powi(-rng.i32(0..self.digits)),
            2 => f64::from(rng.u16(..80)) / 2.0,
            3 => f64::from(rng.u32(..) >> rng.u8(..32)) * PI / 2.0,
            4 => rng.f64() * f64::from(self.max_exponent),
            5 => (1.0 + rng.f64()) * 2f64.powi(rng.i32(-60..60)),
            _ => rng.f64() * 4.0,
        };
        self.round(if rng.u8(..3) == 0 { -magnitude } else { magnitude })
    }

    fn run(self, gpu: &mut Gpu, call: &str, inputs: &[[f64; 3]]) -> Vec<f64> {
        let source = format!(
            "kernel void test(global double *out, global double *in) {{
                size_t i = get_global_id(0);
                {} x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2];
                int n = clamp(convert_int_sat(y), -999, 999);
                out[i] = {call};
            }}",
            self.name
        );
        let module = crate::compile(&source);
        let launch = Launch::new(&module, "test").local_size([64, 1, 1]).groups([inputs.len() as u32 / 64, 1, 1]);
        gpu.launch(launch.buffer("in", inputs).buffer("out", &vec![0f64; inputs.len()])).unwrap().read("out")
    }

    /// A device may flush a subnormal result to zero.
    fn ulps(self, found: f64, exact: f64) -> f64 {
        let rounded = self.round(exact);
        if found.to_bits() == rounded.to_bits()
            || found.is_nan() && exact.is_nan()
            || found == 0.0 && exact != 0.0 && exact.abs() < self.least()
        {
            return 0.0;
        }
        let error =
            (found - exact).abs() / libm::ldexp(1.0, libm::frexp(exact.abs().max(self.least())).1 - self.digits);
        if error.is_nan() || exact == 0.0 { f64::INFINITY } else { error }
    }

    /// `slack` is for the reference's own error.
    fn check(self, slack: f64) {
        let (mut gpu, mut rng) = (Gpu::new().unwrap(), Rng::with_seed(7));
        let largest = self.round(2f64.powi(self.max_exponent) * (2.0 - 2f64.powi(1 - self.digits)));
        let special = [0.0, 0.5, 1.0, 2.0, 3.0, self.least(), largest, f64::INFINITY].map(|it| [it, -it]).concat();
        let special = [&special[..], &[f64::NAN]].concat();
        let mut inputs: Vec<_> = special.iter().flat_map(|&x| special.iter().map(move |&y| [x, y, 0.0])).collect();
        inputs.resize_with(1 << 15, || [self.sample(&mut rng), self.sample(&mut rng), 0.0]);
        let mut faults = Vec::new();
        for &(call, reference, bound) in ROWS {
            let errors = self.run(&mut gpu, call, &inputs).into_iter().zip(&inputs).map(|(found, &[x, y, _])| {
                let exact = reference(x, y);
                (self.ulps(found, exact), [x, y, found, exact])
            });
            let (worst, [x, y, found, exact]) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            // The reference for tgamma is itself up to about 10 ulp off.
            let slack = if call == "tgamma(x)" { 5.0 * slack } else { slack };
            println!("{} {call}: {worst:.2} ulp", self.name);
            if worst > if bound == 0.0 { 0.0 } else { bound + slack } {
                faults.push(format!("{call} of {x:e}, {y:e} is {found:e}, not {exact:e}: {worst:.2} ulp"));
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn floats_are_precise() {
    FLOAT.check(0.0);
}

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn doubles_are_precise() {
    DOUBLE.check(2.0);
}

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn fma_rounds_once() {
    let (mut gpu, mut rng) = (Gpu::new().unwrap(), Rng::with_seed(7));
    for format in [FLOAT, DOUBLE] {
        let input = |_| {
            // Factors of few digits make ties, which the addend then breaks.
            let short = |rng: &mut Rng| f64::from(rng.u32(1..1 << (format.digits / 2 + 1)));
            let [x, y] = [0; 2].map(|_| if rng.bool() { short(&mut rng) } else { format.sample(&mut rng) });
            let near = -x * y * if rng.bool() { 1.0 } else { 2f64.powi(rng.i32(-150..60)) };
            let z = format.round(if rng.bool() { near } else { format.sample(&mut rng) });
            [x, y, if z.abs() < format.least() { 0.0 } else { z }]
        };
        let inputs: Vec<_> = (0..1 << 16).map(input).collect();
        for (found, [x, y, z]) in format.run(&mut gpu, "fma(x, y, z)", &inputs).into_iter().zip(inputs) {
            let exact =
                if format.digits == 24 { (x as f32).mul_add(y as f32, z as f32).into() } else { x.mul_add(y, z) };
            assert_eq!(format.ulps(found, exact), 0.0, "fma({x:e}, {y:e}, {z:e}) is {found:e}, not {exact:e}");
        }
    }
}
