//! Finds the flag or target under which a fault would go, by validating again with it.

use super::log::Entry;
use crate::target::{Api, Target};
use crate::validate::context::Context;
use crate::validate::{Options, Rule, check};

/// A flag, the device feature behind it, the rules that it may relax, and how it is set. The least demanding come first.
type Remedy = (&'static str, &'static str, &'static [Rule], fn(&mut Options));

const LAYOUT: &[Rule] = &[Rule::LayoutAlignment, Rule::LayoutOverlap, Rule::LayoutStraddle, Rule::LayoutStride];

const FLAGS: &[Remedy] = &[
    ("--relax-block-layout", "VK_KHR_relaxed_block_layout", LAYOUT, |o| o.relax_block_layout = true),
    ("--uniform-buffer-standard-layout", "uniformBufferStandardLayout", LAYOUT, |o| {
        o.uniform_buffer_standard_layout = true
    }),
    ("--scalar-block-layout", "scalarBlockLayout", LAYOUT, |o| o.scalar_block_layout = true),
    ("--workgroup-scalar-block-layout", "workgroupMemoryExplicitLayoutScalarBlockLayout", LAYOUT, |o| {
        o.workgroup_scalar_block_layout = true;
    }),
    ("--allow-localsizeid", "maintenance4", &[Rule::ModeEnvironment], |o| o.allow_local_size_id = true),
    ("--allow-offset-texture-operand", "maintenance8", &[Rule::ImageOperandEnvironment], |o| {
        o.allow_offset_texture_operand = true
    }),
    ("--allow-vulkan-32-bit-bitwise", "maintenance9", &[Rule::BitWidth], |o| o.allow_vulkan_32_bit_bitwise = true),
    ("--relax-struct-store", "", &[Rule::StoreType], |o| o.relax_struct_store = true),
    ("--relax-logical-pointer", "", &[Rule::LogicalPointer, Rule::PointerInVariable], |o| {
        o.relax_logical_pointer = true
    }),
    ("--before-hlsl-legalization", "", &[Rule::PointerArgument], |o| o.before_hlsl_legalization = true),
];

pub fn suggest(cx: &Context, entries: &mut [Entry]) {
    for &(flag, feature, rules, set) in FLAGS {
        let device = || if feature.is_empty() { String::new() } else { format!(", on a device with {feature}") };
        try_remedy(cx, entries, rules, set, || format!("this is valid with `{flag}`{}", device()));
    }
    let current = cx.options.target;
    let is_newer = |target: &&Target| {
        let rank = |target: Target| (target.api_version(), target.spirv_version());
        target.api() == current.api() && target.is_embedded() == current.is_embedded() && rank(**target) > rank(current)
    };
    let by_target = [Rule::TargetVersion, Rule::CapabilityEnvironment, Rule::ModeEnvironment, Rule::ScopeEnvironment];
    for &target in Target::ALL.iter().filter(is_newer).filter(|target| target.api() != Api::OpenGl) {
        try_remedy(
            cx,
            entries,
            &by_target,
            |options| options.target = target,
            || format!("this is valid with `--target-env {target}`"),
        );
    }
}

fn try_remedy(
    cx: &Context,
    entries: &mut [Entry],
    rules: &[Rule],
    set: impl Fn(&mut Options),
    help: impl Fn() -> String,
) {
    let is_open = |entry: &Entry| entry.help.is_none() && rules.contains(&entry.cause.rule);
    if !entries.iter().any(is_open) {
        return;
    }
    let mut options = cx.options.clone();
    set(&mut options);
    if options == *cx.options {
        return;
    }
    let log = check(cx.module, &options).log.take();
    for entry in entries.iter_mut().filter(|entry| is_open(entry) && !log.is_full()) {
        if !log.entries.iter().any(|other| other.offset == entry.offset && rules.contains(&other.cause.rule)) {
            entry.help = Some(help());
        }
    }
}
