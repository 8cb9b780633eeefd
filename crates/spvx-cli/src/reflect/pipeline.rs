//! Describes a pipeline's layout, its needs and its findings in tables.

use super::module::count;
use super::table::table;
use spvx::reflect::{Finding, Pipeline, Reflection, Requirements};

pub fn describe(pipeline: &Pipeline, requirements: &Requirements) -> String {
    let bindings = pipeline.sets.iter().flat_map(|set| {
        set.bindings.iter().map(|it| {
            let access = if it.is_used { it.access.to_string() } else { "only listed".into() };
            let (kind, stages) = (it.descriptor_type.to_string(), it.stages.to_string());
            [set.set.to_string(), it.binding.to_string(), kind, count(it.count), it.name.to_string(), stages, access]
        })
    });
    let ranges =
        pipeline.push_ranges.iter().map(|it| [it.offset.to_string(), it.size.to_string(), it.stages.to_string()]);
    let sections = [
        "Pipeline\n".into(),
        table("Set layouts", ["set", "binding", "descriptor", "count", "name", "stages", "access"], bindings),
        table("Push-constant ranges", ["offset", "size", "stages"], ranges),
        device(requirements),
        findings(&pipeline.findings),
    ];
    sections.concat()
}

/// The needs and findings of a module that is not part of a pipeline.
pub fn alone(module: &Reflection) -> String {
    device(&Requirements::of([module])) + &findings(&module.findings())
}

fn device(requirements: &Requirements) -> String {
    let needs = requirements.needs.iter().flat_map(|need| {
        let first = need.any_of.first().map_or("not in Vulkan, or newer than spvx".into(), ToString::to_string);
        let others = need.any_of.iter().skip(1).map(|support| [String::new(), format!("or {support}")]);
        std::iter::once([need.cause.to_string(), first]).chain(others)
    });
    let version = ["version".into(), format!("Vulkan {} or later", requirements.version)];
    table("Device requirements", ["", ""], std::iter::once(version).chain(needs))
}

fn findings(findings: &[Finding]) -> String {
    let rows = findings.iter().map(|it| [if it.is_error { "error" } else { "warning" }.into(), it.to_string()]);
    table("Findings", ["", ""], rows)
}
