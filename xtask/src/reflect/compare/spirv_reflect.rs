//! Compares with the results that SPIRV-Reflect has recorded.

use super::yaml::{self, Dump, Record};
use super::{Tally, arrays, lengths};
use anyhow::{Context, Result};
use spvx::binary::Module;
use spvx::reflect::{Binding, DescriptorType, Length, Member, Reflection, TypeIndex, TypeKind, Usage, Variable};
use spvx::spirv::Op;
use std::path::Path;

const STORAGE_SIZE: &str = "it gives a storage block the size 0";
const ROUNDED_SIZE: &str = "it rounds the size of a block or structure up to 16";
const RUNTIME_ARRAY: &str = "it describes a runtime array as one element, without a stride";
const INNER_STRIDE: &str = "it gives the innermost stride of an array of arrays";
const POINTERS: &str = "it drops pointers whose pointee it has met before, and the length of an array of pointers";
const OPERATION: &str = "it takes the opcode of an OpSpecConstantOp for an array's length";
const BOOLEAN: &str = "it leaves out boolean specialization constants";
const MISSED_USE: &str = "it misses members that are copied, in a runtime array or behind an in-bounds chain";
const BROKEN_INDEX: &str = "it takes an undefined index for 0, where spvx counts the whole block as used";
const WHOLE_USE: &str = "it counts all of a nested structure as used when a chain passes through it";
const MEMBER_FIELDS: &str = "it leaves fields of the members of inputs and outputs empty or zero";
const BLOCK_LOCATION: &str = "it gives no location to a block whose members have them";
const QCOM_IMAGE: &str = "it calls a weight image a sampled image";
const HEAP_BLOCKS: &str = "it lists the buffers in a heap once, whatever their blocks";

struct Comparison<'a> {
    module: &'a Module<'a>,
    shader: &'a Reflection,
    dump: &'a Dump<'a>,
    tally: Tally,
}

pub fn compare(path: &Path, binary: &Module, shader: &Reflection) -> Result<Option<Tally>> {
    let Some(path) = Some(path.with_added_extension("yaml")).filter(|path| path.exists()) else { return Ok(None) };
    let text = std::fs::read_to_string(path)?;
    let dump = &Dump::parse(&text);
    let module = dump.record("module").context("the dump has no module")?;
    let mut comparison = Comparison { module: binary, shader, dump, tally: Tally::default() };
    comparison.header(module);
    comparison.bindings(&dump.list(module, "descriptor_bindings"))?;
    comparison.push_blocks(&dump.list(module, "push_constants"));
    if let Some(entry) = shader.entry_points.first() {
        comparison.variables("the inputs", &entry.inputs, &dump.list(module, "input_variables"), false);
        comparison.variables("the outputs", &entry.outputs, &dump.list(module, "output_variables"), false);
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
        for constant in &shader.spec_constants {
            let place =
                module.all("spirv_id").iter().position(|&id| yaml::number(id) == Some(constant.result.0.into()));
            let id = place.and_then(|place| yaml::number(module.all("constant_id").get(place)?));
            let excuse = (id.is_none() && constant.default.to_bool().is_some(), BOOLEAN);
            self.tally.same_unless(&constant.name, "id", Some(constant.id.0.into()), id, &[excuse]);
        }
        let has_all = module.all("spirv_id").len() <= shader.spec_constants.len();
        self.tally.same("the module", "all specialization constants", has_all, true);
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
            ("input_attachment_index", binding.input_attachment_index.or(Some(0))),
            ("uav_counter_id", binding.counter.map(|counter| shader[counter].id.0)),
            ("accessed", Some((!uses.is_empty()).into())),
        ];
        for (key, ours) in numbers {
            self.tally.same(place, key, ours.map(u64::from), record.number(key));
        }
        let kind = record.number("descriptor_type");
        let excuse = (binding.descriptor_type == DescriptorType::SampleWeightImage && kind == Some(2), QCOM_IMAGE);
        self.tally.same_unless(place, "descriptor type", Some(binding.descriptor_type as u64), kind, &[excuse]);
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
            let excuses = [(is_storage && size == Some(0), STORAGE_SIZE), (is_rounded(block.size, size), ROUNDED_SIZE)];
            self.tally.same_unless(place, "size", block.size, size, &excuses);
            self.members(place, block.ty, record, &Reach { uses: &uses, path: Vec::new(), is_in_runtime_array: false });
        }
        Ok(())
    }

    fn push_blocks(&mut self, theirs: &[&Record]) {
        let shader = self.shader;
        self.tally.same("the module", "push blocks", shader.push_blocks.len(), theirs.len());
        for (block, record) in shader.push_blocks.iter().zip(theirs) {
            let (end, size) = (Some((block.offset + block.size).into()), record.number("size"));
            self.tally.same("a push block", "offset", Some(block.offset.into()), record.number("offset"));
            self.tally.same_unless(
                "a push block",
                "end",
                end,
                size,
                &[
                    (is_rounded(end, size), ROUNDED_SIZE),
                    (size == Some(0) && shader.members(block.ty).iter().all(|it| is_pointer(shader, it.ty)), POINTERS),
                ],
            );
            let uses = shader.entry_points.iter().filter_map(|entry| entry.push_constants.as_ref());
            let uses: Vec<&Usage> = uses.filter(|used| used.block.id == block.id).map(|used| &used.usage).collect();
            self.members(
                "a push block",
                block.ty,
                record,
                &Reach { uses: &uses, path: Vec::new(), is_in_runtime_array: false },
            );
        }
    }

    fn lengths(&mut self, place: &str, ty: TypeIndex, record: &Record) {
        let (ours, theirs) = (lengths(self.shader, ty), record.numbers("array"));
        let length = self.module.def(self.module.def(self.shader[ty].id).id(3));
        let excuses = [
            (theirs.is_empty() && ours.first() == Some(&Length::Unbounded), RUNTIME_ARRAY),
            (theirs.is_empty() && is_pointer(self.shader, ty), POINTERS),
            (length.op() == Op::SpecConstantOp && theirs == [u64::from(length.word(3))], OPERATION),
        ];
        let ours = ours.iter().map(|length| length.get().unwrap_or(0)).collect();
        self.tally.same_unless(place, "array lengths", ours, theirs, &excuses);
    }

    fn members(&mut self, place: &str, ty: TypeIndex, record: &Record, outer: &Reach) {
        let (all, theirs) = (self.shader.members(ty), self.dump.list(record, "members"));
        let is_dropped = |member: &Member| {
            is_pointer(self.shader, member.ty) && theirs.iter().all(|it| it.number("offset") != member.offset)
        };
        let ours: Vec<usize> = (0..all.len()).filter(|&index| !is_dropped(&all[index])).collect();
        self.tally.same_unless(
            place,
            "member count",
            all.len(),
            theirs.len(),
            &[(ours.len() == theirs.len(), POINTERS)],
        );
        for (index, record) in ours.into_iter().zip(theirs) {
            let member = &all[index];
            let is_in_runtime_array =
                outer.is_in_runtime_array || lengths(self.shader, member.ty).contains(&Length::Unbounded);
            let reach =
                Reach { uses: outer.uses, path: [&outer.path[..], &[index as u32]].concat(), is_in_runtime_array };
            self.member(&format!("{place}.{}", member.name), member, record, &reach);
        }
    }

    fn member(&mut self, place: &str, member: &Member, record: &Record, reach: &Reach) {
        let (shader, size) = (self.shader, record.number("size"));
        let leaf = shader.without_arrays(member.ty);
        let is_runtime = lengths(shader, member.ty).contains(&Length::Unbounded);
        self.tally.same(place, "name", member.name.as_str(), record.text("name"));
        self.tally.same(place, "offset", member.offset, record.number("offset"));
        let excuses = [
            (leaf == member.ty && !shader.members(leaf).is_empty() && is_rounded(member.size, size), ROUNDED_SIZE),
            (is_runtime && size == shader[leaf].size, RUNTIME_ARRAY),
            (size == Some(0) && is_pointer(shader, leaf), POINTERS),
        ];
        self.tally.same_unless(place, "size", member.size, size, &excuses);
        self.usage(place, reach, !record.raw("flags").contains("UNUSED"));
        self.lengths(place, member.ty, record);
        if let Some(matrix) = member.matrix {
            self.tally.same(place, "matrix stride", Some(matrix.stride.into()), record.inner("matrix", "stride"));
            self.tally.same(place, "majorness", matrix.row_major, record.raw("decorations").contains("ROW_MAJOR"));
        }
        let strides: Vec<_> = arrays(shader, member.ty).map(|(_, stride)| stride).collect();
        if let Some(&ours) = strides.first() {
            let theirs = record.inner("array", "stride");
            let excuses = [
                (theirs == Some(0) && is_runtime, RUNTIME_ARRAY),
                (theirs == Some(0) && is_pointer(shader, leaf), POINTERS),
                (strides.last() == Some(&theirs), INNER_STRIDE),
            ];
            self.tally.same_unless(place, "stride", ours, theirs, &excuses);
        }
        if let TypeKind::Struct { .. } = shader[leaf].kind {
            self.members(place, leaf, record, reach);
        }
    }

    fn usage(&mut self, place: &str, reach: &Reach, theirs: bool) {
        let is_used = |path| reach.uses.iter().any(|usage| usage.member(path).is_some());
        let is_hard = self.module.code().any(|it| matches!(it.op(), Op::InBoundsAccessChain | Op::CopyMemory));
        let is_undefined = |id| self.module.definition(id).is_none();
        let is_broken = self.module.code().any(|it| it.op() == Op::AccessChain && it.ids_from(4).any(is_undefined));
        let excuses = [
            (!theirs && is_broken, BROKEN_INDEX),
            (!theirs && (reach.is_in_runtime_array || is_hard), MISSED_USE),
            (theirs && reach.path.len() > 1 && is_used(&reach.path[..reach.path.len() - 1]), WHOLE_USE),
        ];
        self.tally.same_unless(place, "use", is_used(&reach.path), theirs, &excuses);
    }

    fn variables(&mut self, place: &str, ours: &[Variable], theirs: &[&Record], are_members: bool) {
        self.tally.same(place, "count", ours.len(), theirs.len());
        for (variable, record) in ours.iter().zip(theirs) {
            let (place, name) = (&format!("{} {}", variable.id, variable.name), record.text("name"));
            self.tally.same_unless(
                place,
                "name",
                variable.name.as_str(),
                name,
                &[(are_members && name.is_empty(), MEMBER_FIELDS)],
            );
            self.tally.same(place, "semantic", variable.semantic.as_str(), record.text("semantic"));
            let numbers = [
                ("location", variable.location),
                ("built_in", variable.built_in.map(u32::from)),
                ("format", Some(variable.format.map_or(0, |format| format.number() as u32))),
            ];
            for (key, ours) in numbers.into_iter().take(if variable.members.is_empty() { 3 } else { 1 }) {
                let theirs = record.number(key);
                let excuses = [
                    (are_members && theirs == Some(0), MEMBER_FIELDS),
                    (!variable.members.is_empty() && theirs.is_none(), BLOCK_LOCATION),
                ];
                self.tally.same_unless(place, key, ours.map(u64::from), theirs, &excuses);
            }
            if !are_members {
                self.variables(place, &variable.members, &self.dump.list(record, "members"), true);
            }
        }
    }

    fn heaps(&mut self, record: &Record) {
        let uses = self.shader.entry_points.iter().flat_map(|entry| &entry.heap_uses);
        let (samplers, resources): (Vec<_>, Vec<_>) =
            uses.map(|used| used.descriptor_type).partition(|&kind| kind == Some(DescriptorType::Sampler));
        let their_samplers = record.all("sampler_heap_access_count").iter().filter_map(|count| yaml::number(count));
        self.tally.same("the heaps", "samplers", samplers.len() as u64, their_samplers.sum());
        let ours = sorted(resources.into_iter().map(|kind| Some(kind? as u64)));
        let theirs = sorted(record.all("descriptor_type").iter().map(|kind| yaml::number(kind)));
        let mut distinct = ours.clone();
        distinct.dedup_by(|a, b| a == b && *a == Some(DescriptorType::StorageBuffer as u64));
        self.tally.same_unless("the heaps", "descriptor types", &ours, &theirs, &[(distinct == theirs, HEAP_BLOCKS)]);
    }
}

/// Where a member is in its block, and what the entry points do with that block.
struct Reach<'a> {
    uses: &'a [&'a Usage],
    path: Vec<u32>,
    is_in_runtime_array: bool,
}

fn is_pointer(shader: &Reflection, ty: TypeIndex) -> bool {
    matches!(shader[shader.without_arrays(ty)].kind, TypeKind::Pointer { .. })
}

fn is_rounded(ours: Option<u64>, theirs: Option<u64>) -> bool {
    ours.map(|size| size.next_multiple_of(16)) == theirs
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort();
    items
}
