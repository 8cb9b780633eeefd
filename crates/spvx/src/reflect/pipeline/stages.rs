//! Holds each stage's inputs against the outputs before it (Vulkan, "Interface Matching").

use super::equivalence::Comparison;
use super::{Finding, FindingKind, Shader, quoted};
use crate::reflect::{Reflection, Stages, TypeKind, Variable};
use std::collections::BTreeMap;

/// The graphics stages, in the order in which data flows.
const ORDER: [Stages; 7] = [
    Stages::VERTEX,
    Stages::TESSELLATION_CONTROL,
    Stages::TESSELLATION_EVALUATION,
    Stages::GEOMETRY,
    Stages::TASK,
    Stages::MESH,
    Stages::FRAGMENT,
];

pub fn check(shaders: &[Shader], findings: &mut Vec<Finding>) {
    let stage = |index: usize| shaders[index].1.stage();
    let mut chain: Vec<usize> = (0..shaders.len()).filter(|&index| ORDER.contains(&stage(index))).collect();
    chain.sort_by_key(|&index| ORDER.iter().position(|&other| other == stage(index)));
    let links = || chain.array_windows().copied();
    let misfits: Vec<Finding> = links().filter_map(|link| misfit(shaders, link)).collect();
    if misfits.is_empty() {
        links()
            .filter(|&[from, _]| stage(from) != Stages::TASK)
            .for_each(|link| match_interface(shaders, link, findings));
    }
    findings.extend(misfits);
}

/// Why one stage cannot feed the next.
fn misfit(shaders: &[Shader], link: [usize; 2]) -> Option<Finding> {
    let [from, to] = link.map(|index| shaders[index].1);
    let message = match (from.stage(), to.stage()) {
        (a, b) if a == b => {
            format!("there are two {a} entry points, `{}` and `{}`, but a pipeline takes one", from.name, to.name)
        }
        (Stages::TASK, Stages::MESH) | (Stages::TESSELLATION_CONTROL, Stages::TESSELLATION_EVALUATION) => return None,
        (a @ (Stages::TASK | Stages::TESSELLATION_CONTROL), b)
        | (a, b @ (Stages::TASK | Stages::MESH | Stages::TESSELLATION_EVALUATION)) => {
            format!("a {b} stage cannot follow a {a} stage")
        }
        _ => return None,
    };
    Some(Finding { kind: FindingKind::StageMismatch, is_error: true, shaders: link, message })
}

/// The variables and members that have a location, by location and component.
fn located(variables: &[Variable]) -> BTreeMap<(u32, u32), &Variable> {
    let parts =
        variables.iter().flat_map(|it| if it.members.is_empty() { std::slice::from_ref(it) } else { &it.members });
    parts.filter_map(|part| Some(((part.location?, part.component), part))).collect()
}

fn match_interface(shaders: &[Shader], link: [usize; 2], findings: &mut Vec<Finding>) {
    let [(producer, from), (consumer, to)] = link.map(|index| shaders[index]);
    let outputs = located(&from.outputs);
    let mut comparison = Comparison::new([producer, consumer], false);
    for (slot @ (location, component), input) in located(&to.inputs) {
        let (kind, is_error, cause) = match outputs.get(&slot) {
            None => (FindingKind::MissingOutput, input.is_used, "no output starts there".into()),
            Some(output) => {
                let has_same_rate =
                    (output.is_per_patch, output.is_per_primitive) == (input.is_per_patch, input.is_per_primitive);
                if has_same_rate && comparison.types(output.ty, input.ty) {
                    continue;
                }
                let is_wider = matches!(
                    (&producer[output.ty].kind, &consumer[input.ty].kind),
                    (TypeKind::Vector { component: a, lanes: m }, TypeKind::Vector { component: b, lanes: n }) if a == b && m > n
                );
                let note = if is_wider && has_same_rate { ", which needs the maintenance4 feature," } else { "" };
                (
                    FindingKind::InterfaceMismatch,
                    note.is_empty(),
                    format!("the output is {}{note}", describe(producer, output)),
                )
            }
        };
        let component = if component == 0 { String::new() } else { format!(", component {component}") };
        let (from, to, input) = (from.stage_name(), to.stage_name(), describe(consumer, input));
        let message =
            format!("location {location}{component}: the {to} stage takes {input}, but {cause} in the {from} stage");
        findings.push(Finding { kind, is_error, shaders: link, message });
    }
}

fn describe(module: &Reflection, variable: &Variable) -> String {
    let rate = match (variable.is_per_patch, variable.is_per_primitive) {
        (true, _) => "per-patch ",
        (_, true) => "per-primitive ",
        _ => "",
    };
    format!("{rate}{}{}", module.type_name(variable.ty), quoted(&variable.name))
}
