//! Describes one module in tables.

use super::table::{join, or, table, when};
use super::{File, byte_map};
use crate::render;
use spvx::diagnostic::printable;
use spvx::reflect::{Binding, BindingIndex, EntryPoint, Interpolation, Length, Reflection, TypeIndex, Usage, Variable};

pub fn describe(File { path, module }: &File) -> String {
    let generator = module.generator.name().map_or_else(|| format!("tool {}", module.generator.tool), String::from);
    let source = module.source.as_ref().map(|it| format!("{} {} {}", it.language, it.version, it.file));
    let header = [
        ("version", format!("SPIR-V {}", module.version)),
        ("generator", format!("{generator}, version {}", module.generator.version)),
        ("source", source.unwrap_or_default()),
        ("capabilities", join(&module.capabilities)),
        ("extensions", join(&module.extensions)),
    ];
    let constants = module.spec_constants.iter().map(|it| {
        let value = or(Some(it.value).filter(|&value| value != it.default), "");
        [it.id.to_string(), it.name.to_string(), it.default.ty().to_string(), it.default.to_string(), value]
    });
    let bindings = module.bindings.iter().map(|binding| binding_row(module, binding));
    let unbound = module.unbound.iter().map(|it| [format!("{} {}", it.id, it.name), it.descriptor_type.to_string()]);
    let sections = [
        facts(&render::path(path), header).trim_start().into(),
        table("Specialization constants", ["id", "name", "type", "default", "value"], constants),
        table("Bindings", ["set", "binding", "descriptor", "count", "name", "type", ""], bindings),
        table("Variables without a binding", ["variable", "descriptor"], unbound),
        byte_map::describe(module),
    ];
    sections.into_iter().chain(module.entry_points.iter().map(|entry| entry_point(module, entry))).collect()
}

/// A table of those facts that have a value.
fn facts<const N: usize>(title: &str, facts: [(&str, String); N]) -> String {
    let rows = facts.into_iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| [key.into(), value]);
    Some(table(title, ["", ""], rows)).filter(|text| !text.is_empty()).unwrap_or_else(|| format!("\n{title}\n"))
}

pub fn count(count: Length) -> String {
    if count == Length::Unbounded { "unbounded".into() } else { count.to_string() }
}

fn label(module: &Reflection, index: BindingIndex) -> String {
    let binding = &module[index];
    format!("{}:{} {}", binding.set, binding.binding, printable(module.label(binding))).trim_end().into()
}

fn binding_row(module: &Reflection, binding: &Binding) -> [String; 7] {
    let notes = [
        when(matches!(binding.count, Length::Specialized(_)), "specialized count"),
        when(binding.descriptor_type.is_storage() && !binding.is_writable, "read-only"),
        when(!binding.is_readable, "write-only"),
        when(binding.is_aliased, "aliased"),
        binding.input_attachment_index.map(|index| format!("attachment {index}")),
        binding.counter.map(|counter| format!("counter in {}", label(module, counter))),
        when(!binding.user_type.is_empty(), &binding.user_type.to_string()),
    ];
    [
        binding.set.to_string(),
        binding.binding.to_string(),
        binding.descriptor_type.to_string(),
        count(binding.count),
        binding.name.to_string(),
        module.type_name(binding.ty),
        join(notes.into_iter().flatten()),
    ]
}

fn entry_point(module: &Reflection, entry: &EntryPoint) -> String {
    let modes = entry.modes.iter().map(|mode| {
        mode.operands.iter().fold(mode.mode.to_string(), |text, operand| format!("{text} {}", or(operand.value, "?")))
    });
    let size = entry
        .workgroup_size
        .iter()
        .flatten()
        .map(|extent| or(extent.value, "?") + &or(extent.spec_id.map(|id| format!(" (constant {id})")), ""));
    let push = entry.push_constants.as_ref().map(|used| &used.block);
    let summary = [
        ("modes", join(modes)),
        ("workgroup size", size.collect::<Vec<_>>().join(" x ")),
        (
            "workgroup memory",
            or(when(entry.workgroup_memory != Some(0), &format!("{} bytes", or(entry.workgroup_memory, "?"))), ""),
        ),
        (
            "push constants",
            or(push.map(|it| format!("{}, offset {}, size {}", module.type_name(it.ty), it.offset, it.size)), ""),
        ),
        ("shader record", or(entry.shader_record.map(|block| module.type_name(block.ty)), "")),
        ("listed, not used", join(entry.listed_bindings.iter().map(|&index| label(module, index)))),
    ];
    let mut uses = Vec::new();
    for used in &entry.bindings {
        uses.extend(use_rows(
            module,
            label(module, used.binding),
            &used.usage,
            module[used.binding].block.map(|it| it.ty),
        ));
    }
    if let Some(used) = &entry.push_constants {
        uses.extend(use_rows(module, "push constants".into(), &used.usage, Some(used.block.ty)));
    }
    for used in &entry.heap_uses {
        let name = format!(
            "{} {} {}",
            used.heap,
            or(used.descriptor_type, "data"),
            or(used.ty.map(|ty| module.type_name(ty)), "")
        );
        uses.extend(use_rows(module, name, &used.usage, used.block.map(|it| it.ty)));
    }
    let samplings = entry.samplings.iter().map(|it| [label(module, it.image), label(module, it.sampler)]);
    let parts = [
        interface(module, "Inputs", &entry.inputs),
        interface(module, "Outputs", &entry.outputs),
        table("Uses", ["resource", "access"], uses),
        table("Sampling", ["image", "sampler"], samplings),
    ];
    let indented =
        parts.iter().flat_map(|part| part.lines()).map(|line| format!("  {line}").trim_end().to_owned() + "\n");
    facts(&format!("Entry point {} ({})", entry.name, entry.stage_name()), summary) + &indented.collect::<String>()
}

fn use_rows(
    module: &Reflection,
    name: String,
    usage: &Usage,
    block: Option<TypeIndex>,
) -> impl Iterator<Item = [String; 2]> {
    let members = usage.members().filter(|used| !used.path.is_empty());
    let members = members
        .filter_map(move |used| Some([format!("  .{}", module.path_name(block?, used.path)), used.access.to_string()]));
    std::iter::once([name, usage.access.to_string()]).chain(members)
}

fn interface(module: &Reflection, title: &str, variables: &[Variable]) -> String {
    let mut sorted: Vec<&Variable> = variables.iter().collect();
    sorted.sort_by_key(|variable| (variable.location.is_none(), variable.location, variable.component));
    let rows = sorted.into_iter().flat_map(|variable| {
        let members = variable.members.iter().map(|member| variable_row(module, member, "  ."));
        std::iter::once(variable_row(module, variable, "")).chain(members)
    });
    table(title, ["location", "name", "type", "format", ""], rows)
}

fn variable_row(module: &Reflection, variable: &Variable, prefix: &str) -> [String; 5] {
    let place = match (variable.location, variable.locations) {
        (Some(first), Some(count @ 2..)) => format!("{first}-{}", first.saturating_add(count - 1)),
        (location, _) => or(location, ""),
    };
    let notes = [
        variable.built_in.map(|built_in| format!("built-in {built_in}")),
        when(variable.component != 0, &format!("component {}", variable.component)),
        when(variable.index != 0, &format!("index {}", variable.index)),
        variable.per_vertex.map(|length| format!("arrayed [{length}]")),
        when(variable.interpolation != Interpolation::Smooth, variable.interpolation.name()),
        when(variable.is_centroid, "centroid"),
        when(variable.is_per_sample, "per sample"),
        when(variable.is_per_patch, "per patch"),
        when(variable.is_per_primitive, "per primitive"),
        when(!variable.semantic.is_empty(), &variable.semantic.to_string()),
        when(!variable.is_used && prefix.is_empty(), "unused"),
    ];
    let format = or(variable.format.filter(|_| variable.built_in.is_none()), "");
    [
        place,
        format!("{prefix}{}", variable.name),
        module.type_name(variable.ty),
        format,
        join(notes.into_iter().flatten()),
    ]
}
