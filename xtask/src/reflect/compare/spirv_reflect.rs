//! Compares with the results that SPIRV-Reflect has recorded.

use super::yaml::{self, Dump, Record};
use super::{Tally, lengths};
use anyhow::{Context, Result};
use spvx::binary::Module;
use spvx::reflect::{Binding, DescriptorType, Length, Member, Reflection, TypeIndex, TypeKind, Usage, Variable};
use std::path::Path;

const RUNTIME_SIZE: &str = "a storage block has size 0";
const ROUNDED_SIZE: &str = "a block or structure is rounded up";

struct Comparison<'a> {
    shader: &'a Reflection,
    dump: &'a Dump<'a>,
    tally: Tally,
}

pub fn compare(path: &Path, _: &Module, shader: &Reflection) -> Result<Option<Tally>> {
    let Some(path) = Some(path.with_added_extension("yaml")).filter(|path| path.exists()) else { return Ok(None) };
    let text = std::fs::read_to_string(path)?;
    let dump = &Dump::parse(&text);
    let module = dump.record("module").context("the dump has no module")?;
    let mut comparison = Comparison { shader, dump, tally: Tally::default() };
    comparison.header(module);
    comparison.bindings(&dump.list(module, "descriptor_bindings"))?;
    comparison.push_blocks(&dump.list(module, "push_constants"));
    if let Some(entry) = shader.entry_points.first() {
        comparison.variables("the inputs", &entry.inputs, &dump.list(module, "input_variables"));
        comparison.variables("the outputs", &entry.outputs, &dump.list(module, "output_variables"));
    }
    comparison.heaps(dump.record("entry_point_heap_accesses").context("the dump has no heap accesses")?);
    Ok(Some(comparison.tally))
}

impl Comparison<'_> {
    fn header(&mut self, module: &Record) {
        let (shader, entry) = (self.shader, self.shader.entry_points.first());
        let source = shader.source.as_ref().map_or((0, 0), |source| (source.language.0, source.version));
        let numbers = [
            ("generator", shader.generator.tool.into()),
            ("source_language", source.0),
            ("source_language_version", source.1),
            ("entry_point_id", entry.map_or(0, |entry| entry.function.0)),
            ("spirv_execution_model", entry.map_or(0, |entry| entry.model.0)),
        ];
        for (key, ours) in numbers {
            self.tally.same("the module", key, Some(ours.into()), module.number(key));
        }
        let stage = format!("{:#010x}", entry.map_or(0, |entry| entry.stage().0));
        self.tally.same("the module", "stage", Some(&*stage), module.raw("shader_stage").get(..10));
        self.tally.same(
            "the module",
            "entry point",
            entry.map_or("", |entry| &entry.name),
            module.text("entry_point_name"),
        );
        let ours =
            shader.spec_constants.iter().map(|it| (Some(it.id.0.into()), Some(it.result.0.into()), it.name.as_str()));
        let theirs = module.all("constant_id").iter().zip(module.all("spirv_id")).zip(module.all("name"));
        let theirs =
            theirs.map(|((id, result), name)| (yaml::number(id), yaml::number(result), name.trim_matches('"')));
        self.tally.same("the module", "specialization constants", sorted(ours), sorted(theirs));
    }

    fn bindings(&mut self, theirs: &[&Record]) -> Result<()> {
        let shader = self.shader;
        let ids = sorted(shader.bindings.iter().map(|binding| Some(binding.id.0.into())));
        self.tally.same("the module", "bindings", ids, sorted(theirs.iter().map(|record| record.number("spirv_id"))));
        for binding in &shader.bindings {
            if let Some(record) = theirs.iter().find(|record| record.number("spirv_id") == Some(binding.id.0.into())) {
                self.binding(binding, record)?;
            }
        }
        Ok(())
    }

    fn binding(&mut self, binding: &Binding, record: &Record) -> Result<()> {
        let (shader, place) = (self.shader, &format!("{} {}", binding.id, binding.name));
        let uses = shader.entry_points.iter().flat_map(|entry| &entry.bindings);
        let uses: Vec<&Usage> =
            uses.filter(|used| shader[used.binding].id == binding.id).map(|used| &used.usage).collect();
        let numbers = [
            ("set", Some(binding.set)),
            ("binding", Some(binding.binding)),
            ("descriptor_type", Some(binding.descriptor_type as u32)),
            ("input_attachment_index", binding.input_attachment_index.or(Some(0))),
            ("uav_counter_id", binding.counter.map(|counter| shader[counter].id.0)),
            ("accessed", Some((!uses.is_empty()).into())),
        ];
        for (key, ours) in numbers {
            self.tally.same(place, key, ours.map(u64::from), record.number(key));
        }
        self.tally.same(place, "name", binding.name.as_str(), record.text("name"));
        self.lengths(place, binding.ty, record);
        if let TypeKind::Image(image) | TypeKind::SampledImage(image) = shader[shader.without_arrays(binding.ty)].kind {
            let depth = image.is_depth.map_or(2, u32::from);
            let ours = [image.dim.0, depth, image.is_arrayed.into(), image.is_multisampled.into(), image.format.0];
            let theirs = ["dim", "depth", "arrayed", "ms", "image_format"].map(|key| record.inner("image", key));
            self.tally.same(place, "image", ours.map(|number| Some(number.into())), theirs);
        }
        if let Some(block) = binding.block {
            let record = self.dump.record(record.raw("block")).context("a buffer has no block")?;
            let (size, is_storage) = (record.number("size"), binding.descriptor_type == DescriptorType::StorageBuffer);
            let excuses = [(is_storage && size == Some(0), RUNTIME_SIZE), (is_rounded(block.size, size), ROUNDED_SIZE)];
            self.tally.same_unless(place, "size", block.size, size, &excuses);
            self.members(place, block.ty, record, &uses, &[]);
        }
        Ok(())
    }

    fn push_blocks(&mut self, theirs: &[&Record]) {
        let shader = self.shader;
        self.tally.same("the module", "push blocks", shader.push_blocks.len(), theirs.len());
        for (block, record) in shader.push_blocks.iter().zip(theirs) {
            let (end, size) = (Some((block.offset + block.size).into()), record.number("size"));
            self.tally.same("a push block", "offset", Some(block.offset.into()), record.number("offset"));
            self.tally.same_unless("a push block", "end", end, size, &[(is_rounded(end, size), ROUNDED_SIZE)]);
            let uses = shader.entry_points.iter().filter_map(|entry| entry.push_constants.as_ref());
            let uses: Vec<&Usage> = uses.filter(|used| used.block.id == block.id).map(|used| &used.usage).collect();
            self.members("a push block", block.ty, record, &uses, &[]);
        }
    }

    fn lengths(&mut self, place: &str, ty: TypeIndex, record: &Record) {
        let (ours, theirs) = (lengths(self.shader, ty), record.numbers("array"));
        let numbers = ours.iter().map(|length| length.get().unwrap_or(0)).collect();
        self.tally.same(place, "array lengths", numbers, theirs);
    }

    fn members(&mut self, place: &str, ty: TypeIndex, record: &Record, uses: &[&Usage], path: &[u32]) {
        let (ours, theirs) = (self.shader.members(ty), self.dump.list(record, "members"));
        self.tally.same(place, "member count", ours.len(), theirs.len());
        for ((member, record), index) in ours.iter().zip(theirs).zip(0..) {
            self.member(&format!("{place}.{}", member.name), member, record, uses, &[path, &[index]].concat());
        }
    }

    fn member(&mut self, place: &str, member: &Member, record: &Record, uses: &[&Usage], path: &[u32]) {
        let (shader, size) = (self.shader, record.number("size"));
        let leaf = shader.without_arrays(member.ty);
        self.tally.same(place, "name", member.name.as_str(), record.text("name"));
        self.tally.same(place, "offset", member.offset, record.number("offset"));
        let is_struct = !shader.members(member.ty).is_empty();
        self.tally.same_unless(
            place,
            "size",
            member.size,
            size,
            &[(is_struct && is_rounded(member.size, size), ROUNDED_SIZE)],
        );
        let is_used = uses.iter().any(|usage| usage.member(path).is_some());
        self.tally.same(place, "use", is_used, !record.raw("flags").contains("UNUSED"));
        self.lengths(place, member.ty, record);
        if let Some(matrix) = member.matrix {
            self.tally.same(place, "matrix stride", Some(matrix.stride.into()), record.inner("matrix", "stride"));
            self.tally.same(place, "majorness", matrix.row_major, record.raw("decorations").contains("ROW_MAJOR"));
        }
        if let TypeKind::Array { stride, .. } = shader[member.ty].kind {
            self.tally.same(place, "stride", stride, record.inner("array", "stride"));
        }
        if let TypeKind::Struct { .. } = shader[leaf].kind {
            self.members(place, leaf, record, uses, path);
        }
    }

    fn variables(&mut self, place: &str, ours: &[Variable], theirs: &[&Record]) {
        self.tally.same(place, "count", ours.len(), theirs.len());
        for (variable, record) in ours.iter().zip(theirs) {
            let (place, location) = (&format!("{} {}", variable.id, variable.name), record.number("location"));
            self.tally.same(place, "name", variable.name.as_str(), record.text("name"));
            self.tally.same(place, "location", variable.location.map(u64::from), location);
            self.tally.same(place, "semantic", variable.semantic.as_str(), record.text("semantic"));
            if variable.members.is_empty() {
                self.tally.same(place, "built-in", variable.built_in.map(|it| it.0.into()), record.number("built_in"));
                let format = Some(variable.format.map_or(0, |format| format.number() as u64));
                self.tally.same(place, "format", format, record.number("format"));
            } else {
                self.variables(place, &variable.members, &self.dump.list(record, "members"));
            }
        }
    }

    fn heaps(&mut self, record: &Record) {
        let uses = || self.shader.entry_points.iter().flat_map(|entry| &entry.heap_uses);
        let kinds = uses().filter_map(|used| used.descriptor_type).filter(|&kind| kind != DescriptorType::Sampler);
        let theirs = record.all("descriptor_type").iter().map(|kind| yaml::number(kind));
        let names = record.all("heap_name").iter().map(|name| name.trim_matches('"'));
        self.tally.same("the heaps", "descriptor types", sorted(kinds.map(|kind| Some(kind as u64))), sorted(theirs));
        self.tally.same("the heaps", "names", sorted(uses().map(|used| used.name.as_str())), sorted(names));
    }
}

fn is_rounded(ours: Option<u64>, theirs: Option<u64>) -> bool {
    ours.map(|size| size.next_multiple_of(16)) == theirs
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort();
    items
}
