//! What cannot be compiled is refused at its line, with the reason.

use spvx::target::Target;
use spvx_cc::{Error, Options, Severity};

/// The fault is on the second line of each.
const REFUSALS: &[(&str, &str)] = &[
    (
        "int odd(int); int even(int n) { return n ? odd(n - 1) : 1; }\nint odd(int n) { return even(n - 1); } K { *p = even(*p); }",
        "recursion",
    ),
    ("K { again: *p += 1;\nif (*p < 9) goto again; }", "`goto`"),
    ("K { switch (*p) { case 0: do { p++;\ncase 1: p++; } while (*p); } }", "a jump into a loop"),
    ("K { switch (*p) { if (p[1]) {\ncase 1: p++; } } }", "a jump into a loop"),
    ("kernel void k(\nread_only image2d_t image) {}", "images"),
    ("K {\n*(global int *)(size_t)*p = 1; }", "made from an integer"),
    ("K {\n*p = (size_t)p; }", "has no address"),
    (
        "typedef struct { global int *to; } Link; K {\n*((global Link *)p)->to = 1; }",
        "buffer of a pointer in it is unknown",
    ),
    ("K { union { global int *to; int bits; } pun;\npun.to = p; }", "buffer of a pointer in it is unknown"),
    ("kernel void k(global int *a, global int *b) {\n*a = a == b; }", "one buffer"),
    ("K { struct { global int *to; int a[4]; } s; int *q = s.a; q[*p] = 1;\ns.to = p; }", "a variable of its own"),
    ("K {\nprintf(\"%d\", *p); }", "`printf`"),
    ("int elsewhere(int); K {\n*p = elsewhere(1); }", "never defined"),
    ("K { atomic_inc(p);\natom_inc((global long *)p + 1); }", "atomics of 32 and of 64 bits"),
    ("K { bool b = *p;\n*(global int4 *)p = (int4)b; }", "1 or -1"),
    ("K {\nint a[4] = {[0 ... 2] = 1}; *p = a[*p]; }", "range of indexes"),
    ("K {\n*p = missing; }", "undeclared identifier"),
    ("K { const int n spvx_spec_id(4) = 1; switch (*p) {\ncase n:; } }", "cannot be specialized"),
    ("constant int n spvx_spec_id(4) = 8;\nconstant int m = n * 2; K { local int a[m]; }", "cannot size a type"),
    ("K {\nint n spvx_spec_id(4) = *p; }", "specialization constant is"),
    ("\nspvx_set(1 + 1) K {}", "takes literals"),
    ("\n__attribute__((annotate(\"aclspv_sett(1)\"))) K {}", "is unknown"),
    ("spvx_vertex void v(spvx_output int *out) {\n*out = get_global_id(0); }", "no work-items"),
    ("spvx_vertex void v(spvx_output int *out) {\nout[1] = 0; }", "single object"),
    ("spvx_instruction(128) int add(int); K {\n*p = add(1); }", "SPIR-V cannot express"),
    ("spvx_instruction(128) float add(int, int); K { *p = 0;\n*p = add(*p, 1); }", "does not allow"),
];

fn refusal(source: &str, options: &Options) -> (u32, String) {
    let source = format!("#include <spvx.h>\n#define K kernel void k(global int *p)\n{source}");
    let Err(Error::Source(messages)) = spvx_cc::compile("test.cl", source.as_bytes(), options) else {
        panic!("{source}")
    };
    let error = messages.into_iter().find(|message| message.severity == Severity::Error).unwrap();
    (error.place.map_or(0, |place| place.line - 2), error.message)
}

#[test]
#[ignore = "needs clang"]
fn each_refusal_has_its_line_and_reason() {
    let found = REFUSALS.iter().map(|&(source, reason)| (source, reason, refusal(source, &Options::default())));
    let wrong: Vec<_> = found.filter(|(_, reason, (line, message))| *line != 2 || !message.contains(reason)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs clang"]
fn sizes_that_vulkan_1_1_would_override_are_refused() {
    let source =
        "spvx_workgroup_size(2, 1, 1) kernel void a() {} spvx_workgroup_size(4, 1, 1) kernel void b() {}\nK {}";
    let (line, message) = refusal(source, &Options { target: Target::Vulkan1_1, ..Options::default() });
    assert!(line == 2 && message.contains("--kernel"), "{message}");
}

#[test]
#[ignore = "needs clang"]
fn nesting_has_a_limit() {
    let sum = |terms: usize| format!("kernel void k(global int *p, int x) {{\n*p = x{}; }}", " + x".repeat(terms));
    assert!(spvx_cc::compile("test.cl", sum(9_000).as_bytes(), &Options::default()).is_ok());
    assert!(refusal(&sum(11_000), &Options::default()).1.contains("nests more than"));
}

#[test]
fn a_target_without_shaders_is_a_wrong_call() {
    let outcome = spvx_cc::compile("test.cl", b"", &Options { target: Target::OpenCl1_2, ..Options::default() });
    assert!(matches!(outcome, Err(Error::Setup(message)) if message.contains("opencl1.2")));
}
