//! Barriers, scopes and memory semantics.

use super::prelude::*;
use crate::spirv::{MemoryModel, MemorySemantics as M, Scope};
use crate::target::Target;
use crate::validate::report::Reported;

pub const EXECUTION: Want = by(execution_scope);
pub const MEMORY: Want = by(memory_scope);
pub const SEMANTICS: Want = by(semantics);

pub const TABLE: Table = table! { Op:
    ControlBarrier => needs(&[EXECUTION, MEMORY, SEMANTICS]).then(control_barrier),
    ControlBarrierArriveINTEL | ControlBarrierWaitINTEL => needs(&[by(split_scope), MEMORY, SEMANTICS]),
    MemoryBarrier => needs(&[MEMORY, SEMANTICS]),
    NamedBarrierInitialize => gives(kind(Op::TypeNamedBarrier), &[of(INT32)]),
    MemoryNamedBarrier => needs(&[kind(Op::TypeNamedBarrier), MEMORY, SEMANTICS]),
    BeginInvocationInterlockEXT | EndInvocationInterlockEXT => UNCHECKED.only_in(&INTERLOCK),
};

const SHARING: Stages = Stages::WORKGROUP.or(Stages::TESS_CONTROL);
static INTERLOCK: StageLimit = StageLimit::only(Stages::FRAGMENT).nor(Stages::NO_INTERLOCK);
static OLD_BARRIER: StageLimit =
    StageLimit::only(SHARING.or(Stages::KERNEL)).because("OpControlBarrier before SPIR-V 1.3", 0);
static WIDE_BARRIER: StageLimit = StageLimit::only(SHARING.or(Stages::KERNEL).or(Stages::CALLABLE))
    .because("a barrier for more than a subgroup", 4682);
static WORKGROUP_EXECUTION: StageLimit = StageLimit::only(SHARING).because("the execution scope Workgroup", 4637);
static WORKGROUP_MEMORY: StageLimit = StageLimit::only(SHARING).because("the memory scope Workgroup", 7321);
static PATCH_MEMORY: StageLimit =
    StageLimit::not(Stages::TESS_CONTROL).because("the memory scope Workgroup in the GLSL450 memory model", 7320);
static SHADER_CALL: StageLimit = StageLimit::only(Stages::RAY).because("the memory scope ShaderCallKHR", 4640);
static SPLIT_BARRIER: StageLimit =
    StageLimit::only(Stages::COMPUTE.or(Stages::KERNEL)).because("a split barrier", 13552);

fn control_barrier(s: &Site) -> Check {
    if s.cx.version < Version::V1_3 {
        s.limit_stages(&OLD_BARRIER);
    }
    Ok(())
}

/// The value of a scope or of memory semantics; `None` where the module may leave it open.
fn constant_word(s: &Site, word: usize) -> Result<Option<u32>, Reported> {
    s.expect(word, INT32)?;
    let value = s.cx.word_constant(s.id(word));
    if value.is_none() && s.cx.shader {
        if s.cx.has(Capability::CooperativeMatrixNV) {
            s.expect_constant(word, Rule::ConstantOperand)?;
        } else {
            s.expect_def(word, &[Op::Constant])?;
        }
    }
    Ok(value)
}

pub fn scope(s: &Site, word: usize) -> Result<Option<Scope>, Reported> {
    let scope = constant_word(s, word)?.map(Scope);
    require!(
        scope.is_none_or(|scope| scope.name().is_some()),
        s.at(word),
        Rule::Scope,
        "{} is {}, which is not a scope",
        s.subject(word),
        scope.unwrap_or_default()
    );
    Ok(scope)
}

fn execution_scope(s: &Site, word: usize) -> Check {
    let Some(scope) = scope(s, word)? else { return Ok(()) };
    let (cx, op, site) = (s.cx, s.op(), s.at(word));
    let is_non_uniform =
        (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op) || op == Op::GroupNonUniformRotateKHR;
    if cx.vulkan {
        let is_fit = !is_non_uniform || scope == Scope::Subgroup || cx.options.target == Target::Vulkan1_0;
        require!(is_fit, site, Rule::ScopeEnvironment.vuid(4642), "in Vulkan {op} has the scope Subgroup, not {scope}");
        require!(
            matches!(scope, Scope::Workgroup | Scope::Subgroup),
            site,
            Rule::ScopeEnvironment.vuid(4636),
            "in Vulkan an execution scope is Workgroup or Subgroup, not {scope}"
        );
        if scope == Scope::Workgroup {
            s.limit_stages(if op == Op::ControlBarrier { &WIDE_BARRIER } else { &WORKGROUP_EXECUTION });
            s.limit_stages(&WORKGROUP_EXECUTION);
        }
    }
    let is_fit = !is_non_uniform
        || scope == Scope::Subgroup
        || (scope == Scope::Workgroup && op == Op::GroupNonUniformRotateKHR);
    require!(is_fit, site, Rule::Scope, "{op} has the scope Subgroup, not {scope}");
    Ok(())
}

fn split_scope(s: &Site, word: usize) -> Check {
    if s.cx.vulkan {
        let scope = scope(s, word)?.unwrap_or(Scope::Workgroup);
        require!(
            matches!(scope, Scope::Workgroup | Scope::Subgroup),
            s.at(word),
            Rule::ScopeEnvironment.vuid(13553),
            "in Vulkan a split barrier has the scope Workgroup or Subgroup, not {scope}"
        );
        s.limit_stages(&SPLIT_BARRIER);
    }
    execution_scope(s, word)
}

pub fn memory_scope(s: &Site, word: usize) -> Check {
    let Some(scope) = scope(s, word)? else { return Ok(()) };
    let (cx, site) = (s.cx, s.at(word));
    match scope {
        Scope::QueueFamily => {
            site.expect_capability(&[Capability::VulkanMemoryModel], Rule::Capability, "the scope QueueFamily")?
        }
        Scope::Device if cx.has(Capability::VulkanMemoryModel) => {
            site.expect_capability(
                &[Capability::VulkanMemoryModelDeviceScope],
                Rule::Capability,
                "the scope Device in the Vulkan memory model",
            )?;
        }
        _ if !cx.vulkan => {}
        Scope::CrossDevice => site
            .fault(Rule::ScopeEnvironment.vuid(4638), format_args!("Vulkan does not have the memory scope CrossDevice"))
            .report()?,
        Scope::Subgroup if cx.options.target == Target::Vulkan1_0 => {
            let has_subgroups = cx.has_any(&[
                Capability::SubgroupBallotKHR,
                Capability::SubgroupVoteKHR,
                Capability::GroupNonUniformPartitionedEXT,
            ]);
            require!(
                has_subgroups,
                site,
                Rule::ScopeEnvironment.vuid(7951),
                "Vulkan 1.0 has the memory scope Subgroup only with SubgroupBallotKHR or SubgroupVoteKHR"
            );
        }
        Scope::ShaderCallKHR => s.limit_stages(&SHADER_CALL),
        Scope::Workgroup => {
            s.limit_stages(&WORKGROUP_MEMORY);
            if cx.memory_model == Some(MemoryModel::GLSL450) {
                s.limit_stages(&PATCH_MEMORY);
            }
        }
        _ => {}
    }
    Ok(())
}

const ACQUIRES: M = M(M::Acquire.0 | M::AcquireRelease.0);
const RELEASES: M = M(M::Release.0 | M::AcquireRelease.0);
const ORDERS: M = M(ACQUIRES.0 | RELEASES.0 | M::SequentiallyConsistent.0);
const VULKAN_STORAGE: M = M(M::UniformMemory.0 | M::WorkgroupMemory.0 | M::ImageMemory.0 | M::OutputMemory.0);

/// The memory scope stands in the word before, or for the second semantics of an exchange, two before.
fn semantics(s: &Site, word: usize) -> Check {
    let Some(bits) =
        constant_word(s, word)?.map(M).filter(|bits| bits.0 != 0 || s.op() == Op::MemoryBarrier || word == 6)
    else {
        return Ok(());
    };
    let (cx, op, site) = (s.cx, s.op(), s.at(word));
    let has = |flags: M| bits.intersects(flags);
    let demand = |holds: bool, vuid: u16, demand: &str| {
        require!(holds, site, Rule::MemorySemantics.vuid(vuid), "the semantics are {bits}, but {demand}");
        Ok(())
    };
    if has(M::UniformMemory) {
        site.expect_capability(&[Capability::Shader], Rule::Capability, "UniformMemory")?;
    }
    if has(M::OutputMemory | M::MakeAvailable | M::MakeVisible | M::Volatile) {
        site.expect_capability(
            &[Capability::VulkanMemoryModel],
            Rule::Capability,
            "each of OutputMemory, MakeAvailable, MakeVisible and Volatile",
        )?;
    }
    let is_unequal = word == 6 && matches!(op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak);
    demand((bits.0 & ORDERS.0).count_ones() <= 1, 10865, "there can be only one memory order")?;
    let is_vulkan = cx.vulkan || cx.memory_model == Some(MemoryModel::Vulkan);
    demand(!(is_vulkan && has(M::SequentiallyConsistent)), 10866, "Vulkan does not have SequentiallyConsistent")?;
    demand(!(matches!(op, Op::AtomicStore | Op::AtomicFlagClear) && has(ACQUIRES)), 10867, "a store cannot acquire")?;
    demand(!(op == Op::AtomicLoad && has(RELEASES)), 10868, "a load cannot release")?;
    if is_vulkan {
        demand(op != Op::MemoryBarrier || has(ORDERS), 10869, "a memory barrier needs an order other than Relaxed")?;
        demand(op != Op::ControlBarrierArriveINTEL || !has(ACQUIRES), 13556, "arriving at a barrier can only release")?;
        demand(op != Op::ControlBarrierWaitINTEL || !has(RELEASES), 13557, "waiting at a barrier can only acquire")?;
        demand(
            !has(ORDERS) || has(VULKAN_STORAGE),
            10870,
            "an order needs UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory to apply to",
        )?;
        demand(has(ORDERS) || !has(VULKAN_STORAGE), 10871, "a kind of memory needs an order other than Relaxed")?;
    }
    demand(!has(M::MakeAvailable) || has(RELEASES), 10872, "MakeAvailable needs Release or AcquireRelease")?;
    demand(!has(M::MakeVisible) || has(ACQUIRES), 10873, "MakeVisible needs Acquire or AcquireRelease")?;
    demand(!has(M::Volatile) || super::atomic::is_atomic(op), 13551, "only an atomic can be Volatile")?;
    if is_unequal {
        demand(!has(RELEASES), 10875, "a failed exchange does not write, so it cannot release")?;
        if let Some(equal) = cx.word_constant(s.id(word - 1)).map(M) {
            let is_stronger = (has(M::SequentiallyConsistent) && !equal.intersects(M::SequentiallyConsistent))
                || (has(M::Acquire) && !equal.intersects(ORDERS));
            let beyond = M(bits.0 & !equal.0);
            demand(!is_stronger, 10876, "a failed exchange cannot be ordered more strongly than one that succeeds")?;
            demand(
                !(is_vulkan && beyond.intersects(VULKAN_STORAGE)),
                10877,
                "a failed exchange cannot order more memory than one that succeeds",
            )?;
            demand(
                !(is_vulkan && beyond.intersects(M::MakeVisible)),
                10878,
                "a failed exchange can be MakeVisible only if one that succeeds is",
            )?;
            demand(
                !M(bits.0 ^ equal.0).intersects(M::Volatile),
                10879,
                "both semantics of an exchange must agree on Volatile",
            )?;
        }
    }
    let scope = cx.word_constant(s.id(word - 1 - usize::from(is_unequal))).map(Scope);
    demand(
        !(is_vulkan && has(ORDERS) && scope == Some(Scope::Invocation)),
        4641,
        "the scope Invocation needs the order Relaxed",
    )
}
