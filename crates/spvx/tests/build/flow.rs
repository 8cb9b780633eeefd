//! Control flow, and code that comes in any order.

use crate::built;
use crate::tools::assert_reference_accepts;
use spvx::binary::Module;
use spvx::build::{Builder, Comparison, Sign, Value};
use spvx::spirv::Op;
use spvx::target::Target;

/// Random statements on one variable, with dead code after jumps as a front end would emit it.
struct Program<'b, 'g> {
    b: &'b mut Builder<'g>,
    rng: fastrand::Rng,
    variable: Value,
}

impl Program<'_, '_> {
    fn condition(&mut self) -> Value {
        self.b.allow_dead_code();
        let (value, limit) = (self.b.load(self.variable), self.b.constant(self.rng.i32(..9)));
        self.b.compare(Comparison::Less, Sign::Signed, value, limit)
    }

    fn statements(&mut self, depth: u32, may_break: bool, may_continue: bool) {
        for _ in 0..self.rng.u32(..4) {
            if !self.b.is_reachable() {
                return;
            }
            match self.rng.u32(if depth == 0 { 6..12 } else { 0..12 }) {
                0 | 1 => {
                    let condition = self.condition();
                    self.b.begin_if(condition);
                    self.statements(depth - 1, may_break, may_continue);
                    if self.rng.bool() {
                        self.b.begin_else();
                        self.statements(depth - 1, may_break, may_continue);
                    }
                    self.b.end_if();
                }
                kind @ 2..=4 => {
                    self.b.begin_loop();
                    if kind == 2 {
                        let condition = self.condition();
                        self.b.break_unless(condition);
                    }
                    self.statements(depth - 1, true, true);
                    if kind == 3 {
                        self.b.begin_continuing();
                        let condition = self.condition();
                        self.b.break_unless(condition);
                    }
                    self.b.end_loop();
                }
                5 => {
                    let selector = self.b.load(self.variable);
                    self.b.begin_switch(selector);
                    let default = self.rng.i32(-1..4);
                    for case in -1..self.rng.i32(-1..4) {
                        if case == default {
                            self.b.default_case()
                        } else {
                            self.b.case(case)
                        }
                        self.statements(depth - 1, true, may_continue);
                    }
                    self.b.end_switch();
                }
                6 if may_break => self.b.break_out(),
                7 if may_continue => self.b.continue_loop(),
                8 if depth < 3 => self.b.ret(),
                _ => {
                    let value = self.b.load(self.variable);
                    let doubled = self.b.add(value, value);
                    self.b.store(self.variable, doubled);
                }
            }
        }
    }
}

fn random_programs(target: Target) -> Module<'static> {
    built(target, |b| {
        let (void, int) = (b.void(), b.i32());
        for seed in 0..300 {
            b.begin_function(void, &[]);
            let variable = b.local(int);
            Program { b, rng: fastrand::Rng::with_seed(seed), variable }.statements(4, false, false);
            b.end_function();
        }
    })
}

#[test]
fn random_programs_have_every_construct() {
    let module = random_programs(Target::Vulkan1_3);
    for op in [Op::SelectionMerge, Op::LoopMerge, Op::Switch] {
        assert!(module.code().filter(|instruction| instruction.op() == op).count() > 50);
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn the_reference_accepts_random_programs() {
    [Target::Vulkan1_3, Target::OpenCl2_2]
        .into_iter()
        .for_each(|target| assert_reference_accepts(&random_programs(target), target));
}

#[test]
fn blocks_filled_backwards_and_in_turns_come_out_in_order() {
    let mut labels = Vec::new();
    let module = built(Target::OpenCl2_2, |b| {
        let (entry, uint) = (b.current_label(), b.u32());
        let [last, middle, first, _never_used] = [0; 4].map(|_| b.label());
        let early = b.forward(uint);
        b.enter(last);
        let sum = b.add(early, early);
        b.enter(middle);
        b.branch(last);
        b.enter(first);
        let variable = b.local(uint);
        let value = b.load(variable);
        b.resolve(early, value);
        b.branch(middle);
        b.enter(entry);
        b.branch(first);
        b.enter(last);
        b.store(variable, sum);
        labels = [entry, first, middle, last].map(|label| label.id()).to_vec();
    });
    let blocks: Vec<_> = module.functions().next().unwrap().blocks().collect();
    assert_eq!(blocks.iter().map(|block| block.id()).collect::<Vec<_>>(), labels);
    assert_eq!(blocks[0].instructions().nth(1).unwrap().op(), Op::Variable);
    let add = blocks[3].instructions().nth(1).unwrap();
    assert_eq!(module.def(add.id(3)).op(), Op::Load);
}

#[test]
fn a_function_can_be_written_in_the_middle_of_a_switch() {
    let module = built(Target::Vulkan1_3, |b| {
        let (selector, main) = (b.constant(1u64), b.current_function().unwrap());
        b.begin_switch(selector);
        let helper = b.begin_function(b.type_of(selector), &[]);
        let yes = b.constant(true);
        b.begin_if(yes);
        b.ret_value(selector);
        b.begin_else();
        b.ret_value(selector);
        b.end_if();
        assert!(!b.is_reachable());
        b.end_function();
        b.enter_function(main);
        b.case(u64::MAX);
        b.case(2);
        b.call(helper, &[]);
        b.end_switch();
    });
    let switch = module.code().find(|instruction| instruction.op() == Op::Switch).unwrap();
    assert_eq!(switch.words_from(3), [!0, !0, switch.word(5), 2, 0, switch.word(5)]);
    assert!(module.code().any(|instruction| instruction.op() == Op::Unreachable));
}

#[test]
fn carried_values_come_from_the_end_of_the_continuing_part() {
    let mut back_edge = None;
    let module = built(Target::Vulkan1_3, |b| {
        let (zero, yes) = (b.constant(0u32), b.constant(true));
        let next = b.forward(b.type_of(zero));
        let current =
            b.begin_loop_with(&[(zero, next)], spvx::operands![spvx::spirv::LoopControl::MaxIterations, 8])[0];
        b.break_unless(yes);
        b.begin_continuing();
        b.begin_if(yes);
        b.end_if();
        b.resolve(next, current);
        back_edge = Some(b.current_label().id());
        b.end_loop();
    });
    assert_eq!(module.code().find(|instruction| instruction.op() == Op::Phi).map(|phi| phi.id(6)), back_edge);
}
