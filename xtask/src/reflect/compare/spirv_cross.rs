//! Compares with `spirv-cross --reflect`.

use super::{Tally, lengths};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use spvx::analysis::evaluate::{ScalarKind, ScalarType};
use spvx::binary::Module;
use spvx::reflect::{Binding, DescriptorType, EntryPoint, Length, Reflection, TypeIndex, TypeKind, Variable};
use spvx::spirv::{ExecutionMode, Version};
use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

const MADE_UP_NAME: &str = "it makes up a name from the id";
const SIZE_BY_ID: &str = "it gives 0 for a LocalSizeId that is a plain constant";
const UNLISTED: &str = "it shows an output that the entry point does not list";

struct Comparison<'a> {
    module: &'a Module<'a>,
    shader: &'a Reflection,
    peer: &'a Value,
    compared: HashSet<TypeIndex>,
    tally: Tally,
}

pub fn compare(path: &Path, module: &Module, shader: &Reflection) -> Result<Option<Tally>> {
    let output = Command::new("spirv-cross").arg(path).arg("--reflect").output().context("cannot run spirv-cross")?;
    let Ok(peer) = &serde_json::from_slice::<Value>(&output.stdout) else { return Ok(None) };
    let mut comparison = Comparison { module, shader, peer, compared: HashSet::new(), tally: Tally::default() };
    let entry = shader.entry_points.first().context("the peer has found an entry point")?;
    comparison.entry_points();
    comparison.variables("inputs", &entry.inputs);
    comparison.variables("outputs", &entry.outputs);
    comparison.bindings(entry);
    comparison.spec_constants();
    Ok(Some(comparison.tally))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The list in which the peer puts a kind of descriptor.
fn category(shader: &Reflection, binding: &Binding) -> &'static str {
    match binding.descriptor_type {
        _ if matches!(shader[shader.without_arrays(binding.ty)].kind, TypeKind::SampledImage(_)) => "textures",
        DescriptorType::Sampler => "separate_samplers",
        DescriptorType::StorageImage | DescriptorType::StorageTexelBuffer => "images",
        DescriptorType::UniformBuffer => "ubos",
        DescriptorType::StorageBuffer => "ssbos",
        DescriptorType::InputAttachment => "subpass_inputs",
        DescriptorType::AccelerationStructure => "acceleration_structures",
        _ => "separate_images",
    }
}

const CATEGORIES: [&str; 8] = [
    "textures",
    "separate_samplers",
    "images",
    "ubos",
    "ssbos",
    "subpass_inputs",
    "acceleration_structures",
    "separate_images",
];

/// The name in GLSL of a scalar, vector or matrix.
fn glsl_name(kind: &TypeKind) -> Option<String> {
    let names = |scalar: &ScalarType| {
        let (name, prefix) = match (scalar.kind, scalar.width) {
            (ScalarKind::Bool, _) => ("bool", "b"),
            (ScalarKind::Float(_), 64) => ("double", "d"),
            (ScalarKind::Float(_), 32) => ("float", ""),
            (ScalarKind::Float(_), _) => ("float", "f"),
            (ScalarKind::Signed, _) => ("int", "i"),
            (ScalarKind::Unsigned, _) => ("uint", "u"),
        };
        match scalar.width {
            width if width != 32 && name != "double" => (format!("{name}{width}_t"), format!("{prefix}{width}")),
            _ => (name.into(), prefix.into()),
        }
    };
    Some(match kind {
        TypeKind::Scalar(scalar) => names(scalar).0,
        TypeKind::Vector { component, lanes } => format!("{}vec{lanes}", names(component).1),
        TypeKind::Matrix { component, columns, rows } if columns == rows => format!("{}mat{rows}", names(component).1),
        TypeKind::Matrix { component, columns, rows } => format!("{}mat{columns}x{rows}", names(component).1),
        _ => return None,
    })
}

impl Comparison<'_> {
    fn entry_points(&mut self) {
        let theirs = items(&self.peer["entryPoints"]);
        self.tally.same("the module", "entry points", self.shader.entry_points.len(), theirs.len());
        for entry in &self.shader.entry_points {
            let modes = [
                "vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh", "rgen", "rahit", "rchit", "rmiss",
                "rint", "rcall",
            ];
            let mode = modes.get(entry.stage().0.trailing_zeros() as usize).unwrap_or(&"???");
            let found =
                theirs.iter().find(|it| it["name"] == *entry.name && (it["mode"] == *mode || it["mode"] == "???"));
            self.tally.same(&entry.name, "presence", true, found.is_some());
            let Some((size, found)) = entry.workgroup_size.zip(found.filter(|it| it["workgroup_size"].is_array()))
            else {
                continue;
            };
            let ours = json!(size.map(|extent| extent.spec_id.map(|id| id.0).or(extent.value)));
            let is_by_id = entry.modes.iter().any(|mode| mode.mode == ExecutionMode::LocalSizeId);
            let excuse = (
                is_by_id && json!(size.map(|extent| extent.spec_id.map_or(0, |id| id.0))) == found["workgroup_size"],
                SIZE_BY_ID,
            );
            self.tally.same_unless(&entry.name, "workgroup size", &ours, &found["workgroup_size"], &[excuse]);
        }
    }

    fn variables(&mut self, key: &str, ours: &[Variable]) {
        let is_user =
            |it: &&Variable| it.built_in.is_none() && it.members.iter().all(|member| member.built_in.is_none());
        let (mut ours, theirs) = (ours.iter().filter(is_user).collect::<Vec<_>>(), items(&self.peer[key]));
        let lists_nothing = self.module.entry_points().all(|entry| entry.interface().len() == 0);
        self.tally.same_unless(key, "count", ours.len(), theirs.len(), &[(lists_nothing, UNLISTED)]);
        ours.sort_by_key(|variable| self.module.definition_offset(variable.id));
        for (variable, theirs) in ours.into_iter().zip(theirs) {
            let place = &format!("{} {}", variable.id, variable.name);
            self.tally.same(place, "location", json!(variable.location), theirs["location"].clone());
            self.ty(place, variable.ty, variable.per_vertex, theirs);
        }
    }

    fn bindings(&mut self, entry: &EntryPoint) {
        let shader = self.shader;
        let is_listed = |binding: &&Binding| {
            let mut known = entry.bindings.iter().map(|used| used.binding).chain(entry.listed_bindings.iter().copied());
            // From version 1.4 on, the peer shows only the interface of the first entry point.
            shader.version < Version::V1_4 || known.any(|index| shader[index].id == binding.id)
        };
        for key in CATEGORIES {
            let ours: Vec<_> =
                shader.bindings.iter().filter(|it| category(shader, it) == key).filter(is_listed).collect();
            let mut theirs: Vec<_> = items(&self.peer[key]).iter().filter(|it| it["binding"].is_u64()).collect();
            theirs.sort_by_key(|it| (it["set"].as_u64().unwrap_or(0), it["binding"].as_u64()));
            self.tally.same(key, "count", ours.len(), theirs.len());
            ours.into_iter().zip(theirs).for_each(|(binding, theirs)| self.binding(binding, theirs));
        }
        let listed = entry.push_constants.as_ref().map(|used| &used.block);
        let listed = listed.or(entry.listed_push_block.map(|place| &shader.push_blocks[place as usize]));
        let ours: Vec<_> =
            shader.push_blocks.iter().filter(|&it| shader.version < Version::V1_4 || Some(it) == listed).collect();
        let theirs = items(&self.peer["push_constants"]);
        self.tally.same("push constants", "count", ours.len(), theirs.len());
        ours.iter().zip(theirs).for_each(|(block, theirs)| self.ty("push constants", block.ty, None, theirs));
    }

    fn binding(&mut self, binding: &Binding, theirs: &Value) {
        let place = &format!("{} {}", binding.id, binding.name);
        let number = |key| theirs[key].as_u64();
        self.tally.same(
            place,
            "slot",
            (binding.set.into(), Some(binding.binding.into())),
            (number("set").unwrap_or(0), number("binding")),
        );
        self.tally.same(
            place,
            "attachment",
            binding.input_attachment_index.map(u64::from),
            number("input_attachment_index"),
        );
        if let Some(block) = binding.block {
            self.tally.same(place, "size", block.size, number("block_size"));
        } else {
            let name = theirs["name"].as_str().unwrap_or_default();
            let excuse = (binding.name.is_empty() && name == format!("_{}", binding.id.0), MADE_UP_NAME);
            self.tally.same_unless(place, "name", binding.name.as_str(), name, &[excuse]);
        }
        if binding.descriptor_type.is_storage() {
            let ours = (!binding.is_writable, !binding.is_readable);
            self.tally.same(place, "qualifiers", ours, (theirs["readonly"] == true, theirs["writeonly"] == true));
        }
        self.ty(place, binding.ty, None, theirs);
    }

    fn ty(&mut self, place: &str, ty: TypeIndex, outer: Option<Length>, theirs: &Value) {
        let (shader, leaf) = (self.shader, self.shader.without_arrays(ty));
        if let TypeKind::Pointer { .. } = shader[leaf].kind {
            return;
        }
        // The peer lists lengths from the innermost, and gives an id for one that is not a literal.
        let ours = outer.into_iter().chain(lengths(shader, ty)).rev();
        let ours = ours.map(|length| if let Length::Specialized(_) = length { None } else { length.get().or(Some(0)) });
        let literals = items(&theirs["array"]).iter().zip(items(&theirs["array_size_is_literal"]));
        let literals = literals.map(|(length, is_literal)| length.as_u64().filter(|_| *is_literal == true));
        self.tally.same(place, "array lengths", ours.collect::<Vec<_>>(), literals.collect());
        let name = theirs["type"].as_str().unwrap_or_default();
        if let Some(ours) = glsl_name(&shader[leaf].kind) {
            self.tally.same(place, "type", &*ours, name);
        } else if matches!(shader[leaf].kind, TypeKind::Struct { .. }) && self.compared.insert(leaf) {
            self.members(place, leaf, items(&self.peer["types"][name]["members"]));
        }
    }

    fn members(&mut self, place: &str, ty: TypeIndex, theirs: &[Value]) {
        let shader = self.shader;
        self.tally.same(place, "member count", shader.members(ty).len(), theirs.len());
        for (member, theirs) in shader.members(ty).iter().zip(theirs) {
            let place = &format!("{place}.{}", member.name);
            self.ty(place, member.ty, None, theirs);
            if !member.name.is_empty() {
                self.tally.same(place, "name", Some(member.name.as_str()), theirs["name"].as_str());
            }
            // The members of inputs and outputs have no layout.
            let Some(offset) = theirs["offset"].as_u64() else { continue };
            self.tally.same(place, "offset", member.offset, Some(offset));
            let matrix = theirs["matrix_stride"].as_u64().map(|stride| (stride, theirs["row_major"] == true));
            self.tally.same(place, "matrix", member.matrix.map(|it| (it.stride.into(), it.row_major)), matrix);
            if let TypeKind::Array { stride, .. } = shader[member.ty].kind {
                self.tally.same(place, "stride", stride, theirs["array_stride"].as_u64());
            }
        }
    }

    fn spec_constants(&mut self) {
        let (ours, theirs) = (&self.shader.spec_constants, items(&self.peer["specialization_constants"]));
        self.tally.same("specialization constants", "count", ours.len(), theirs.len());
        for constant in ours {
            let place = &format!("constant {}", constant.id);
            let Some(theirs) = theirs.iter().find(|it| it["variable_id"] == constant.result.0) else { continue };
            self.tally.same(place, "id", Some(constant.id.0.into()), theirs["id"].as_u64());
            self.tally.same(
                place,
                "type",
                glsl_name(&TypeKind::Scalar(constant.default.ty())).as_deref(),
                theirs["type"].as_str(),
            );
            let (value, default) = (constant.default, &theirs["default_value"]);
            match value.to_float() {
                _ if default.is_null() => {}
                Some(float) => {
                    self.tally.same(place, "default", Some(float as f32), default.as_f64().map(|it| it as f32))
                }
                None => self.tally.same(place, "default", value.to_string(), default.to_string()),
            }
        }
    }
}
