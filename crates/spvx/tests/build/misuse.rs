//! Misuse is an error that names the call, and never a panic.

use crate::with_main;
use spvx::analysis::LayoutRule;
use spvx::build::{Builder, Comparison, Function, Label, Operand, Sign, Type, Value};
use spvx::operands;
use spvx::spirv::*;
use spvx::target::Target;

/// The call, a part of the message, and the misuse. It gets the constants `1u32` and `1f32`.
type Case = (&'static str, &'static str, fn(&mut Builder, Value, Value));

const CASES: &[Case] = &[
    ("add", "must be u32, but %8 is f32", |b, int, float| _ = b.add(int, float)),
    ("and", "does not apply to f32", |b, _, float| _ = b.and(float, float)),
    ("load", "must be a typed pointer", |b, int, _| _ = b.load(int)),
    ("begin_if", "must be bool", |b, int, _| b.begin_if(int)),
    ("end_if", "no `begin_if`", |b, _, _| b.end_if()),
    ("break_out", "no loop", |b, _, _| b.break_out()),
    ("end_function", "`begin_loop` at", |b, _, _| b.begin_loop()),
    ("ret_value", "no value can be void", |b, int, _| b.ret_value(int)),
    ("neg", "has its terminator", |b, int, _| _ = (b.ret(), b.neg(int))),
    ("neg", "must follow a case", |b, int, _| _ = (b.begin_switch(int), b.neg(int))),
    ("end_switch", "case 3 is given twice", |b, int, _| {
        _ = (b.begin_switch(int), b.case(3), b.case(3), b.end_switch())
    }),
    ("op", "lacks its Operand 2", |b, int, _| _ = b.op(Op::IAdd, b.type_of(int), operands![int])),
    ("op", "takes no further operand", |b, int, _| _ = b.op(Op::Not, b.type_of(int), operands![int, int])),
    ("op", "must be an id, but is the literal 2", |b, int, _| _ = b.op(Op::IAdd, b.type_of(int), operands![int, 2])),
    ("op", "not in the grammar", |b, int, _| _ = b.op(Op(60_000), b.type_of(int), &[])),
    ("op", "needs SPIR-V 1.4", |b, int, _| _ = b.op(Op::CopyLogical, b.type_of(int), operands![int])),
    ("op", "is for kernels", |b, _, float| _ = b.op(Op::IsFinite, b.type_of(float), operands![float])),
    ("statement", "needs a result type", |b, int, _| b.statement(Op::Not, operands![int])),
    ("declare_type", "must be a StorageClass, but is a Scope", |b, int, _| {
        _ = b.declare_type(Op::TypePointer, operands![Scope::Device, b.type_of(int)])
    }),
    ("decorate", "lacks its Location", |b, int, _| b.decorate(int, Decoration::Location)),
    ("decorate", "part of a type's identity", |b, int, _| b.decorate(b.type_of(int), Decoration::Block)),
    ("constant_of", "does not fit in 32 bits", |b, int, _| _ = b.constant_of(b.type_of(int), 1u64 << 32)),
    ("name", "nul character", |b, int, _| b.name(int, "a\0b")),
    ("name", "the limit is 65535", |b, int, _| b.name(int, &"a".repeat(300_000))),
    ("swizzle", "no component 2", |b, int, _| {
        let pair = b.splat(int, 2);
        b.swizzle(pair, &[2, 0]);
    }),
    ("not", "belongs to another function", |b, int, _| {
        let (local, void) = (b.neg(int), b.void());
        _ = (b.begin_function(void, &[]), b.not(local));
    }),
    ("laid_out", "bool has no layout", |b, _, _| {
        let boolean = b.bool();
        b.laid_out(boolean, LayoutRule::Base);
    }),
    ("array", "nest deeper", |b, int, _| _ = (0..1000).fold(b.type_of(int), |ty, _| b.array(ty, 1))),
    ("forward", "never resolved", |b, int, _| {
        let later = b.forward(b.type_of(int));
        b.neg(later);
    }),
    ("label", "has no terminator", |b, _, _| {
        let nowhere = b.label();
        b.branch(nowhere);
    }),
    ("declare_function", "has no body", |b, int, _| _ = b.declare_function(b.type_of(int), &[])),
];

#[test]
fn each_misuse_names_its_call() {
    for &(call, message, misuse) in CASES {
        let builder = with_main(Target::Vulkan1_1, |b| {
            let (int, float) = (b.constant(1u32), b.constant(1f32));
            misuse(b, int, float);
        });
        let error = builder.finish_unvalidated().expect_err(message);
        assert!(error.call == call && error.message.contains(message), "{call}: {message}: {error}");
        assert!(error.location.file().contains("tests"), "{error}");
    }
}

#[test]
fn a_fault_of_the_whole_is_traced_to_its_call() {
    let mut line = 0;
    let builder = with_main(Target::Vulkan1_3, |b| {
        let (yes, one) = (b.constant(true), b.constant(1u32));
        b.begin_if(yes);
        let inner = b.neg(one);
        b.end_if();
        (_, line) = (b.not(inner), line!());
    });
    let error = builder.finish().unwrap_err();
    assert_eq!((&*error.call, error.location.line()), ("OpNot", line), "{error}");
}

#[test]
#[allow(clippy::unit_arg)]
fn random_calls_never_panic() {
    for seed in 0..std::env::var("SPVX_ROUNDS").map_or(4000, |rounds| rounds.parse().unwrap()) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut b = Builder::new([Target::Vulkan1_3, Target::OpenCl2_2][seed as usize % 2]);
        let (void, one) = (b.void(), b.constant(1u32));
        let mut highest = b.begin_function(void, &[b.type_of(one)]).id().0 + 2;
        for _ in 0..40 {
            let ids = [0; 3].map(|_| Id(rng.u32(..=highest + 1)));
            let ([x, y, z], [t, u, _], n) = (ids.map(Value::from_id), ids.map(Type::from_id), rng.u32(..6));
            let operands: Vec<Operand> = (0..rng.usize(..5))
                .map(|index| [ids[index % 3].into(), n.into(), "s".into()][rng.usize(..5) % 3 % (1 + index)])
                .collect();
            let none = |()| Id::NONE;
            let made = match rng.u32(..44) {
                0 => b.vector(t, n).id(),
                1 => b.array(t, n).id(),
                2 => b.structure("", [t, u]).id(),
                3 => b.laid_out(t, LayoutRule::Base).id(),
                4 => b.matrix(t, n).id(),
                5 => b.constant(n as f32).id(),
                6 => b.constant_of(t, n).id(),
                7 => b.local(t).id(),
                8 => b.load(x).id(),
                9 => none(b.store(x, y)),
                10 => b.access_chain(x, &[y]).id(),
                11 => b.div(Sign::Unsigned, x, y).id(),
                12 => b.compare(Comparison::Less, Sign::Signed, x, y).id(),
                13 => b.convert(x, Sign::Unsigned, u, Sign::Signed).id(),
                14 => b.select(x, y, z).id(),
                15 => b.construct(t, &[y, z]).id(),
                16 => b.extract(x, &[n]).id(),
                17 => b.product(x, y).id(),
                18 => none(b.begin_if(x)),
                19 => none(b.begin_else()),
                20 => none(b.end_if()),
                21 => none(b.begin_loop()),
                22 => none(b.end_loop()),
                23 => none(b.begin_switch(x)),
                24 => none(b.case(n)),
                25 => none(b.end_switch()),
                26 => b.label().id(),
                27 => none(b.enter(Label::from_id(ids[0]))),
                28 => none(b.branch(Label::from_id(ids[0]))),
                29 => b.begin_function(t, &[]).id(),
                30 => none(b.end_function()),
                31 => b.call(Function::from_id(ids[0]), &[]).id(),
                32 => b.forward(t).id(),
                33 => none(b.resolve(x, y)),
                34 => b.forward_pointer(StorageClass::CrossWorkgroup).id(),
                35 => none(b.complete_pointer(t, u)),
                36 => b.decorated(t, Decoration::Block).id(),
                37 => b.spec_constant(n, x).id(),
                _ => {
                    let op = Op(if rng.bool() { rng.u16(..80) } else { rng.u16(..340) });
                    b.emit(
                        op,
                        b.options().grammar.instruction(op).filter(|info| info.has_result_type()).map(|_| u),
                        &operands,
                    )
                }
            };
            highest = highest.max(made.0);
        }
        let had_error = b.error().is_some();
        assert!(b.finish().is_err() || !had_error);
    }
}
