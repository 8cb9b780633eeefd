//! The built-in functions that piglit leaves out or only touches, and memory that work-items share.

use crate::{compile, compile_with};
use fastrand::Rng;
use half::f16;
use spvx_cc::Options;
use spvx_examples::{Gpu, Launch};

const MODES: [&str; 4] = ["rte", "rtz", "rtp", "rtn"];

/// Checks that each of `facts` holds. `one` is a 1 that the compiler does not know.
fn holds(options: &Options, facts: &[&str]) {
    let body: String = facts.iter().enumerate().map(|(at, fact)| format!("out[{at}] = ({fact});\n")).collect();
    let source = format!(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        #define NEAR(a, b) (fabs((float)(a) / (b) - 1) < 2e-3f)
        kernel void test(global int *out, float one) {{ int i = one; half h = one, whole; {body} }}"
    );
    let module = compile_with(&source, options);
    let launch = Launch::new(&module, "test").buffer("out", &vec![0; facts.len()]).value("one", 1f32);
    let found = Gpu::new().unwrap().launch(launch).unwrap().read::<i32>("out");
    let wrong: Vec<_> = facts.iter().zip(found).filter(|row| row.1 != 1).map(|row| row.0).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn geometric_relational_and_half_functions() {
    let facts = [
        "dot((float4)(1, 2, 3, one), (float4)(4, 5, 6, 7)) == 39 && dot(one, 3.0f) == 3",
        "all(cross((float3)(one, 2, 3), (float3)(4, 5, 6)) == (float3)(-3, 6, -3))",
        "all(cross((float4)(one, 0, 0, 9), (float4)(0, 1, 0, 9)) == (float4)(0, 0, 1, 0))",
        "length((float2)(3, 4) * one) == 5 && distance((double3)(one, 1, 1), (double3)(3, 4, 7)) == 7",
        "NEAR(length((float2)(3e30f, 4e30f) * one), 5e30f) && NEAR(length((float2)(3e-30f, 4e-30f) * one), 5e-30f)",
        "NEAR(normalize((float2)(3e30f, -4e30f) * one).y, -0.8f) && NEAR(normalize(-1e-30f * one), -1)",
        "all(normalize((float3)(one - 1)) == 0) && all(normalize((float2)(one, -INFINITY)) == (float2)(0, -1))",
        "NEAR(fast_length((float2)(3, 4) * one), 5) && NEAR(fast_normalize((float2)(0, 2 * one)).y, 1)",
        "NEAR(fast_distance(one, 4.0f), 3) && NEAR(length((half2)(300, 400) * h), 500)",
        "any((char3)(0, 0, -i)) && !any((long2)(i)) && all((int16)(-i)) && !all((short8)((short4)(-1), (short4)(i)))",
        "select(1.0f, 2.0f, i) == 2 && all(select((int2)(1), (int2)(2), (uint2)(i, ~0u)) == (int2)(1, 2))",
        "isnan(nan((uint)i)) && isnan(nan((ulong)i))",
        "isinf((double2)(one / (one - 1))).y == -1",
        "({ float n = (one - 1) / (i - 1); n != n && !(n == n) && !(n < 1) && !(n >= 1) && n && !(!n); })",
        "as_int(ldexp(3 * one, -150)) == 2 && ilogb(as_float(i)) == -149 && as_int(fmod(as_float(7 * i), as_float(4))) == 3",
        "as_int(fma(0x1.000002p-75f * one, 0x1.fffffcp-76f, as_float(0x400001))) == 0x400001 && isfinite(log(as_float(i)))",
        "signbit(-h) && isnormal(h)",
        "NEAR(sin(h), 0.8415f) && NEAR(pow((half4)(2), h + 2).z, 8) && sqrt(4 * h) == 2 && fma(h, h, h) == 2",
        "as_ushort(nextafter(h, (half)2)) == 0x3C01 && as_ushort(nextafter(h - h, -h)) == 0x8001",
        "fract(-h / 8192, &whole) < 1 && whole == -1 && ilogb(8 * h) == 3",
        "NEAR(native_sin(one), 0.8415f) && NEAR(native_exp10(one), 10) && NEAR(native_log10(100 * one), 2)",
        "NEAR(native_powr(2 * one, 3), 8) && NEAR(native_recip(4 * one), 0.25f) && NEAR(native_divide(one, 8), 0.125f)",
        "NEAR(half_cos(1000 * one), 0.5624f) && NEAR(half_rsqrt(4 * one), 0.5f) && NEAR(half_divide(one, 2), 0.5f)",
        "ldexp((float8)(one), 3).s7 == 8 && clamp((int4)(9 * i), 1, 5).w == 5 && step(2.0f, (float2)(one, 3)).y == 1",
        "convert_uchar4_sat((int4)(-i, 300, 7, 0)).y == 255 && convert_long_sat(ULONG_MAX * i) == LONG_MAX",
        "convert_ulong_sat(-i) == 0 && convert_char(300 * i) == 44 && convert_int16(-(float16)(2.7f * one)).sf == -2",
        "convert_short_sat(65504 * h) == SHRT_MAX && convert_half_rtz(100000 * i) == 65504 && convert_half_rtp(2049 * i) == 2050",
    ];
    holds(&Options::default(), &facts);
}

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn relaxed_maths_is_near() {
    let facts = [
        "NEAR(sin(one), 0.8415f)",
        "NEAR(half_exp(one), M_E_F)",
        "NEAR(erf(one), 0.8427f)",
        "NEAR(log(2.0 * one), M_LN2)",
        "NEAR(cos(h), 0.5403f)",
    ];
    holds(&Options { fast_math: true, ..Options::default() }, &facts);
}

/// Runs `statement` for each input `x` and each mode, with `MODE` in it replaced. It sets `out[i]`.
fn in_each_mode<T: bytemuck::Pod, R: bytemuck::Pod>(types: [&str; 2], statement: &str, inputs: &[T]) -> Vec<[R; 4]> {
    let [from, to] = types;
    let body = MODES.map(|mode| format!("{}; i++;", statement.replace("MODE", mode))).concat();
    let module = compile(&format!(
        "kernel void test(global {to} *out, global {from} *in) {{ size_t i = 4 * get_global_id(0); {from} x = in[i / 4]; {body} }}"
    ));
    let launch = Launch::new(&module, "test").groups([inputs.len() as u32, 1, 1]).buffer("in", inputs);
    Gpu::new().unwrap().launch(launch.buffer("out", &vec![R::zeroed(); 4 * inputs.len()])).unwrap().read("out")
}

/// The results of the four modes, from the nearest, its neighbours, and how it compares with the exact value.
fn roundings<T: Copy>([below, nearest, above]: [T; 3], order: std::cmp::Ordering, is_negative: bool) -> [T; 4] {
    let (up, down) = (if order.is_lt() { above } else { nearest }, if order.is_gt() { below } else { nearest });
    [nearest, if is_negative { up } else { down }, up, down]
}

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn conversions_round_and_saturate() {
    let mut rng = Rng::with_seed(7);
    let mut longs = vec![i64::MAX, i64::MIN, 0, (1 << 24) + 1, -(1 << 24) - 3];
    longs.resize_with(2000, || rng.i64(..) >> rng.u8(..64));
    for (&x, found) in
        longs.iter().zip(in_each_mode::<_, f32>(["long", "float"], "out[i] = convert_float_MODE(x)", &longs))
    {
        let near = x as f32;
        assert_eq!(
            found,
            roundings([near.next_down(), near, near.next_up()], (near as i128).cmp(&x.into()), x < 0),
            "{x}"
        );
    }

    let mut doubles = vec![1e300, -1e300, f64::INFINITY, 0.0, 0.5, -1.5, 2.5, 2147483647.5, -2147483648.5];
    doubles.resize_with(2000, || (rng.f64() - 0.5) * 2f64.powi(rng.i32(-30..70)));
    for (&x, found) in
        doubles.iter().zip(in_each_mode::<_, f32>(["double", "float"], "out[i] = convert_float_MODE(x)", &doubles))
    {
        let near = x as f32;
        assert_eq!(
            found,
            roundings([near.next_down(), near, near.next_up()], f64::from(near).total_cmp(&x), x < 0.0),
            "{x}"
        );
    }
    doubles.push(f64::NAN);
    let wholes = |x: f64| [x.round_ties_even(), x.trunc(), x.ceil(), x.floor()];
    let ints = in_each_mode::<_, i32>(["double", "int"], "out[i] = convert_int_sat_MODE(x)", &doubles);
    let ulongs = in_each_mode::<_, u64>(["double", "ulong"], "out[i] = convert_ulong_sat_MODE((float)x)", &doubles);
    for ((&x, ints), ulongs) in doubles.iter().zip(ints).zip(ulongs) {
        assert_eq!(
            (ints, ulongs),
            (wholes(x).map(|it| it as i32), wholes((x as f32).into()).map(|it| it as u64)),
            "{x}"
        );
    }
}

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn halves_load_and_store_exactly() {
    let halves: Vec<u16> = (0..=u16::MAX).step_by(7).chain([0x7C00, 0xFC00, 0x7BFF, 0x8000, 1]).collect();
    let loaded = in_each_mode::<_, f32>(["ushort", "float"], "out[i] = vload_half(i / 4, (global half *)in)", &halves);
    for (&bits, [found, ..]) in halves.iter().zip(&loaded) {
        let expected = f16::from_bits(bits).to_f32();
        assert!(found.to_bits() == expected.to_bits() || found.is_nan() && expected.is_nan(), "{bits:#x}");
    }

    // Each half, the tie after it, and the floats beside both.
    let exact = halves
        .iter()
        .filter(|&&bits| bits & 0x7FFF < 0x7C00)
        .map(|&bits| [bits, bits + 1].map(|it| f16::from_bits(it).to_f32()));
    let points = exact.flat_map(|[a, b]| [a, (a + b) / 2.0]).chain([65520.0, 1e9, -1e9, 1e-30]);
    let floats: Vec<_> = points.flat_map(|x| [x.next_down(), x, x.next_up()]).filter(|x| !x.is_subnormal()).collect();
    for cast in ["float", "double"] {
        let statement = format!("vstore_half_MODE(({cast})x, i, (global half *)out)");
        for (&x, found) in floats.iter().zip(in_each_mode::<_, u16>(["float", "ushort"], &statement, &floats)) {
            let (near, step) = (f16::from_f32(x), if x < 0.0 { -1 } else { 1 });
            let around = [-step, 0, step].map(|step| near.to_bits().wrapping_add_signed(step));
            assert_eq!(found, roundings(around, near.to_f32().total_cmp(&x), x < 0.0), "{x:e}");
        }
    }
}

#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn work_items_share_memory() {
    let source = "
        void add(volatile global float *sum, float term) {
            for (uint old = 0, seen; (seen = atomic_cmpxchg((volatile global uint *)sum, old, as_uint(as_float(old) + term))) != old;) old = seen;
        }
        kernel void test(global float *sums, global uint *mixed, global int4 *lanes, global const int2 *in, global int2 *out, local int *scratch) {
            size_t id = get_local_id(0);
            local int2 staged[64], turned[64];
            add(sums, id);
            if (id == 0) atomic_xchg(sums + 1, 2.5f);
            atomic_inc(mixed);
            ((global uchar *)(mixed + 1))[id] = id;
            switch (id & 3) { case 0: lanes[id / 4].xz = 1; break; case 1: lanes[id / 4].y = 2; }

            event_t copied = async_work_group_strided_copy(staged, in, 64, 2, 0);
            ((local ushort *)scratch)[id] = id;
            wait_group_events(1, &copied);
            local int2 *from = staged, *to = turned;
            for (int turn = 0; turn < 3; turn++) {
                to[id] = from[(id + 1) % 64];
                barrier(CLK_LOCAL_MEM_FENCE);
                local int2 *last = from; from = to; to = last;
            }
            from[id].y = scratch[id / 2];
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            copied = async_work_group_copy(out, from, 64, 0);
            wait_group_events(1, &copied);
        }";
    for options in crate::native::variants() {
        let (module, input) = (compile_with(source, &options), (0..256).collect::<Vec<i32>>());
        let launch =
            Launch::new(&module, "test").local_size([64, 1, 1]).constant("scratch", 32u32).buffer("in", &input);
        let launch = launch.buffer("sums", &[0f32; 2]).buffer("mixed", &[0u32; 17]).buffer("lanes", &[9; 64]);
        let result = Gpu::new().unwrap().launch(launch.buffer("out", &[0; 128])).unwrap();
        assert_eq!(result.read::<f32>("sums"), [2016.0, 2.5]);
        assert_eq!(result.read::<u8>("mixed"), [64, 0, 0, 0].into_iter().chain(0..64).collect::<Vec<_>>());
        assert_eq!(result.read::<[i32; 4]>("lanes"), [[1, 2, 1, 9]; 16]);
        let expected: Vec<_> = (0..64).map(|id| [(id + 3) % 64 * 4, (id & !1) + ((id | 1) << 16)]).collect();
        assert_eq!(result.read::<[i32; 2]>("out"), expected);
    }
}
