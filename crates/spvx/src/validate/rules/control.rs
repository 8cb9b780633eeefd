//! Branches, merges and phis, each by itself. `whole/flow` judges the graph that they make.

use super::prelude::*;
use crate::spirv::LoopControl as Loop;

const LABELS: Marks = Marks::FORWARD.or(Marks::UNTYPED);

pub const TABLE: Table = table! { Op:
    Label | Unreachable => UNCHECKED,
    Branch | SelectionMerge => rule(|s| label(s, 1)).taking(LABELS),
    BranchConditional => needs(&[of(BOOL), by(label), by(label)]).then(conditional).taking(LABELS),
    Switch => needs(&[of(INT)]).then(switch).taking(LABELS),
    LoopMerge => needs(&[by(label), by(label)]).then(loop_merge).taking(LABELS),
    Phi => rule(phi).taking(LABELS),
    Kill | TerminateInvocation | DemoteToHelperInvocation => UNCHECKED.only_in(&FRAGMENT_ONLY),
    AbortKHR => rule(abort).taking(Marks::TYPE.or(Marks::UNTYPED)),
};

static DISTINCT_TARGETS: StageLimit =
    StageLimit::not(Stages::MAXIMAL_RECONVERGENCE).because("a conditional branch with one target twice", 0);

#[inline(always)]
fn label(s: &Site, word: usize) -> Check {
    s.expect_def(word, &[Op::Label])
}

#[inline(always)]
fn conditional(s: &Site) -> Check {
    require!(
        matches!(s.word_count(), 4 | 6),
        s.at(4),
        Rule::BranchOperands,
        "a conditional branch has two weights or none, not {}",
        s.word_count() - 4
    );
    if s.id(2) == s.id(3) {
        require!(
            s.cx.version < Version::V1_6,
            s.at(3),
            Rule::BranchOperands,
            "from SPIR-V 1.6 on, the two targets of a conditional branch must differ"
        );
        s.limit_stages(&DISTINCT_TARGETS);
    }
    Ok(())
}

fn switch(s: &Site) -> Check {
    let (mut outcome, mut targets) = (Ok(()), 0);
    s.cx.module.for_each_target(s.instruction, |word, _| {
        targets += 1;
        if outcome.is_ok() {
            outcome = label(s, word);
        }
    });
    outcome?;
    s.expect_within(targets - 1, s.cx.options.limits.switch_branches, "the number of cases", "switch-branches")
}

fn loop_merge(s: &Site) -> Check {
    let (control, cause) = (Loop(s.word(3)), Rule::LoopControl);
    require!(s.id(1) != s.id(2), s.at(2), Rule::MergeBlock, "a loop's merge block and continue target must differ");
    for other in [Loop::Unroll, Loop::PeelCount, Loop::PartialCount] {
        require!(
            !(control.intersects(Loop::DontUnroll) && control.intersects(other)),
            s.at(3),
            cause,
            "DontUnroll contradicts {other}"
        );
    }
    if control.intersects(Loop::IterationMultiple) {
        let word = 4
            + (control.0 & (Loop::DependencyLength | Loop::MinIterations | Loop::MaxIterations).0).count_ones()
                as usize;
        require!(s.word(word) != 0, s.at(word), cause, "IterationMultiple must be at least 1");
    }
    Ok(())
}

fn phi(s: &Site) -> Check {
    let (cx, result) = (s.cx, s.result());
    super::composite::not_void(s, 1)?;
    if result.is_pointer() {
        super::pointers::check_selection(s)?;
    } else if matches!(result.op, Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage)
        && !cx.options.before_hlsl_legalization
    {
        s.at(1).expect_capability(
            &[Capability::BindlessTextureNV],
            Rule::TypeCapability,
            "a phi of images or samplers",
        )?;
    }
    for word in (3..s.word_count()).step_by(2) {
        s.expect_type(word, result.id, "the result type")?;
        label(s, word + 1)?;
    }
    Ok(())
}

fn abort(s: &Site) -> Check {
    let has_no_bits = Contents::BOOL
        .or(Contents::LOGICAL_POINTER)
        .or(Contents::TEXTURE)
        .or(Contents::DESCRIPTOR)
        .or(Contents::OPAQUE);
    require!(
        !s.declared(1).holds(has_no_bits),
        s.at(1),
        Rule::OperandKind,
        "a message is made of numbers, which {} is not",
        s.shown(1)
    );
    if super::composite::types_match(s.cx, s.id(1), s.type_id(2), false) {
        return Ok(());
    }
    s.mismatch(2, format_args!("have the members and lengths of {}", s.shown(1)))
}
