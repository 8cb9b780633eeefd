//! Seeded random programs, compared with the CPU: nested control flow over integers, vectors and punned pointers.

use crate::native::{compare, variants};
use fastrand::Rng;
use spvx_examples::Gpu;

const TYPES: [&str; 8] = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"];
/// Each object has at least 128 bytes from where a pointer may be, and no padding.
const OBJECTS: &str = "
    typedef struct { int a; short b[2]; long c; int4 d; uchar e[32]; } S;
    S s[3] __attribute__((aligned(128))) = {{1, {2, 3}, 4}};
    int4 quads[12] __attribute__((aligned(128))) = {5, 6};
    short shorts[96] __attribute__((aligned(128))) = {7, 8, 9};
    void *p = s; global void *g = in + 32; int8 wide = in[17]; uchar4 narrow = as_uchar4(in[18]);";

struct Writer(Rng);

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.0.usize(..choices.len())]
    }

    fn object(&mut self, depth: u32) -> String {
        let (ty, index) =
            (self.pick(&TYPES), if depth == 0 { self.0.u8(..).to_string() } else { self.value(depth - 1) });
        match self.0.u8(..12) {
            0 => format!("(({ty} *)p)[{index} & 15]"),
            1 => format!("((global {ty} *)g)[{index} & 15]"),
            2 => format!("(({ty}2 *)p)[{index} & 7].{}", self.pick(&["x", "y"])),
            3 => format!("s[{index} & 1].{}", self.pick(&["a", "b[1]", "c", "d.z", "e[v_int & 31]"])),
            4 => format!("((global S *)g)[{index} & 1].{}", self.pick(&["a", "b[v_int & 1]", "c", "d.y", "e[9]"])),
            5 => format!("wide.{}", self.pick(&["s0", "s6", "hi.y", "odd.z"])),
            6 => format!("narrow[{index} & 3]"),
            _ => format!("v_{ty}"),
        }
    }

    fn value(&mut self, depth: u32) -> String {
        if depth == 0 {
            return if self.0.u8(..4) == 0 { format!("({})", self.0.i32(-99..300)) } else { self.object(0) };
        }
        let (a, b) = (self.value(depth - 1), self.value(depth - 1));
        match self.0.u8(..10) {
            0 => format!("({a} {} (({b} & 62) - 31 | 2) * 2)", self.pick(&["/", "%"])),
            1 => format!("({a} {} {b})", self.pick(&["<", ">=", "==", "&&", "||"])),
            2 => format!("({a} & 4 ? {b} : {})", self.value(depth - 1)),
            3 => format!("({}){}{a}", self.pick(&TYPES), self.pick(&["", "-", "~", "!"])),
            4 => self.object(depth),
            _ => format!("({a} {} {b})", self.pick(&["+", "-", "*", "^", "|", "<<", ">>"])),
        }
    }

    fn block(&mut self, depth: u32, in_loop: bool) -> String {
        (0..self.0.u8(1..4)).map(|_| self.statement(depth, in_loop) + "\n").collect()
    }

    fn statement(&mut self, depth: u32, in_loop: bool) -> String {
        let (value, i) = (self.value(2), format!("i{depth}"));
        match self.0.u8(if depth == 0 { 4..14 } else { 0..14 }) {
            0 => format!(
                "if ({value} & 1) {{ {} }} else {{ {} }}",
                self.block(depth - 1, in_loop),
                self.block(depth - 1, in_loop)
            ),
            1 => format!("for (int {i} = 0; {i} < ({value} & 3); {i}++) {{ {} }}", self.block(depth - 1, true)),
            2 => format!("{{ int {i} = 0; do {{ {} }} while (++{i} < 3 && {value}); }}", self.block(depth - 1, true)),
            3 => {
                let mut labels = ["case 0", "case 1", "case 3", "default"];
                self.0.shuffle(&mut labels);
                let cases = labels
                    .map(|it| format!("{it}:; {} {}", self.block(depth - 1, in_loop), self.pick(&["", "break;"])));
                format!("switch ({value} & 3) {{ {} }}", cases.join("\n"))
            }
            4 if in_loop => format!("if ({value} & 2) {};", self.pick(&["break", "continue"])),
            5 => format!("p = {};", self.pick(&["s", "s + 1", "quads + (v_int & 3)", "shorts + 16", "&s->d"])),
            6 => format!("g = {};", self.pick(&["in + 64", "(global int4 *)in + 4 + (v_uint & 15)", "out + 512"])),
            7 => format!("wide {}= wide.s73625140 + (int)({value});", self.pick(&["+", "^", "*", ">>"])),
            8 => format!("narrow.wx += (narrow.lo >> (uchar)({value})) ^ as_uchar2(narrow.hi > narrow.lo);"),
            _ => format!("{} {}= {value};", self.object(1), self.pick(&["", "+", "-", "*", "^", "^", ">>"])),
        }
    }

    fn program(&mut self) -> String {
        let variables = TYPES.map(|ty| format!("{ty} v_{ty} = in[{}];", self.0.u8(16..))).concat();
        let body: String = (0..5).map(|_| self.block(2, false)).collect();
        let scalars = TYPES.map(|ty| format!("PUT(v_{ty} ^ v_{ty} >> 31 >> 1);")).concat();
        format!(
            "void run(global int *out, global int *in) {{ {OBJECTS}\n{variables}\n{body}{scalars}
                for (int i = 0; i < 48; i++) {{ PUT(((int *)s)[i]); PUT(quads[i / 4][i % 4]); PUT(shorts[2 * i] + wide[i & 7]); }}
                PUT(as_int(narrow));
            }}"
        )
    }
}

/// `SPVX_SEEDS=500` tries more.
#[test]
#[ignore = "needs clang, spirv-val and a Vulkan device"]
fn random_programs_match_the_cpu() {
    let (mut gpu, variants) = (Gpu::new().unwrap(), variants());
    for seed in 0..std::env::var("SPVX_SEEDS").map_or(9, |count| count.parse().unwrap()) {
        compare(&mut gpu, &Writer(Rng::with_seed(seed)).program(), &variants[seed as usize % 3..][..1]);
    }
}
