//! The shape in which results are serialized: that of `spvx reflect --json`.

use super::*;
use crate::analysis::evaluate::Scalar;
use serde::{Serialize, Serializer};
use std::borrow::Cow;

enum Json<'a> {
    Null,
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Single(f32),
    Double(f64),
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Object(Vec<(&'static str, Json<'a>)>),
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Json::Null => serializer.serialize_none(),
            Json::Bool(value) => value.serialize(serializer),
            Json::Signed(value) => value.serialize(serializer),
            Json::Unsigned(value) => value.serialize(serializer),
            Json::Single(value) => value.serialize(serializer),
            Json::Double(value) => value.serialize(serializer),
            Json::Text(text) => text.serialize(serializer),
            Json::List(items) => items.serialize(serializer),
            Json::Object(fields) => serializer.collect_map(fields.iter().map(|(key, value)| (key, value))),
        }
    }
}

macro_rules! conversions {
    ($($ty:ty => $convert:expr,)*) => {$(
        impl<'a> From<$ty> for Json<'a> {
            fn from(value: $ty) -> Json<'a> {
                let convert: fn($ty) -> Json<'a> = $convert;
                convert(value)
            }
        }
    )*};
}
conversions! {
    bool => Json::Bool,
    u32 => |number| Json::Unsigned(number.into()),
    u64 => Json::Unsigned,
    String => |text| Json::Text(text.into()),
    &'a str => |text| Json::Text(text.into()),
    &'a Name => |name| name.as_str().into(),
    TypeIndex => |index| index.0.into(),
    Access => |access| list(access.names()),
    Stages => |stages| list(stages.names()),
    Scalar => scalar,
}

impl<'a, T: Into<Json<'a>>> From<Option<T>> for Json<'a> {
    fn from(value: Option<T>) -> Json<'a> {
        value.map_or(Json::Null, T::into)
    }
}

/// An object. `..other` at its end adds the fields of another.
macro_rules! object {
    ($($key:ident: $value:expr),* $(, ..$rest:expr)? $(,)?) => {
        Json::Object(vec![$((stringify!($key), Json::from($value))),*])$(.and($rest))?
    };
}

impl<'a> Json<'a> {
    fn and(mut self, other: Json<'a>) -> Json<'a> {
        if let (Json::Object(fields), Json::Object(more)) = (&mut self, other) {
            fields.extend(more);
        }
        self
    }
}

fn list<'a, T: Into<Json<'a>>>(items: impl IntoIterator<Item = T>) -> Json<'a> {
    Json::List(items.into_iter().map(T::into).collect())
}

fn text(value: impl ToString) -> String {
    value.to_string()
}

fn unless_empty(name: &Name) -> Option<&str> {
    Some(name.as_str()).filter(|name| !name.is_empty())
}

/// JSON has no infinity or NaN, so those are text.
fn scalar<'a>(value: Scalar) -> Json<'a> {
    match (value.to_bool(), value.to_integer(), value.to_float().filter(|float| float.is_finite())) {
        (Some(value), ..) => value.into(),
        (_, Some(integer), _) => u64::try_from(integer).map_or(Json::Signed(integer as i64), Json::Unsigned),
        (.., Some(float)) if value.ty().width == 64 => Json::Double(float),
        (.., Some(float)) => Json::Single(float as f32),
        _ => text(value).into(),
    }
}

impl Serialize for Reflection {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let source = |source: &Source| {
            object! {
                language: text(source.language), version: source.version, file: unless_empty(&source.file).map(text)
            }
        };
        let (tool, version) = (u32::from(self.generator.tool), u32::from(self.generator.version));
        object! {
            version: text(self.version),
            generator: object! { tool: tool, name: self.generator.name(), version: version },
            source: self.source.as_ref().map(source),
            capabilities: list(self.capabilities.iter().map(text)),
            extensions: list(&self.extensions),
            requirements: requirements(&Requirements::of([self])),
            bindings: list(self.bindings.iter().map(|binding| self.binding_json(binding))),
            unbound: list(self.unbound.iter().map(|it| object! { name: &it.name, descriptor_type: it.descriptor_type.name() })),
            push_blocks: list(self.push_blocks.iter().map(|block| self.push_json(block))),
            spec_constants: list(self.spec_constants.iter().map(|constant| object! {
                id: constant.id.0,
                name: &constant.name,
                type: text(constant.default.ty()),
                size: constant.default.ty().size(),
                default: constant.default,
                value: constant.value,
            })),
            entry_points: list(self.entry_points.iter().map(|entry| self.entry_json(entry))),
            types: list(self.types.iter().map(|ty| object! { id: ty.id.0, size: ty.size, ..self.kind_json(&ty.kind) })),
            findings: findings(&self.findings()),
        }
        .serialize(serializer)
    }
}

impl Serialize for Pipeline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sets = self.sets.iter().map(|set| {
            let bindings = set.bindings.iter().map(|binding| {
                object! {
                    binding: binding.binding,
                    name: &binding.name,
                    descriptor_type: binding.descriptor_type.name(),
                    count: binding.count.get(),
                    unbounded: binding.count == Length::Unbounded,
                    stages: binding.stages,
                    access: binding.access,
                    used: binding.is_used,
                }
            });
            object! { set: set.set, bindings: list(bindings) }
        });
        let ranges = self.push_ranges.iter().map(|it| object! { stages: it.stages, offset: it.offset, size: it.size });
        object! { sets: list(sets), push_constant_ranges: list(ranges), findings: findings(&self.findings) }
            .serialize(serializer)
    }
}

impl Serialize for Requirements {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        requirements(self).serialize(serializer)
    }
}

fn findings(findings: &[Finding]) -> Json<'static> {
    list(findings.iter().map(|finding| {
        object! {
            kind: finding.kind.name(),
            severity: if finding.is_error { "error" } else { "warning" },
            shaders: list(finding.shaders.map(|index| index as u64)),
            message: finding.message.clone(),
        }
    }))
}

fn requirements(requirements: &Requirements) -> Json<'static> {
    let support = |support: &Support| {
        object! {
            vulkan: text(support.version),
            extension: support.extension,
            structure: support.query.map(|query| query.structure),
            member: support.query.map(|query| query.member),
            value: support.query.and_then(|query| query.value),
        }
    };
    let needs = requirements
        .needs
        .iter()
        .map(|need| object! { cause: text(&need.cause), any_of: list(need.any_of.iter().map(support)) });
    object! { vulkan: text(requirements.version), needs: list(needs) }
}

fn image_json(image: &Image) -> Json<'static> {
    object! {
        dim: text(image.dim),
        format: text(image.format),
        component: image.component.map(text),
        depth: image.is_depth,
        arrayed: image.is_arrayed,
        multisampled: image.is_multisampled,
    }
}

impl Reflection {
    fn typed(&self, ty: TypeIndex) -> Json<'_> {
        object! { type: self.type_name(ty), type_index: ty }
    }

    fn slot(&self, index: BindingIndex) -> Json<'_> {
        object! { set: self[index].set, binding: self[index].binding, index: index.0 }
    }

    fn members_json<'a>(&'a self, members: &'a [Member]) -> Json<'a> {
        list(members.iter().map(|member| {
            object! {
                name: &member.name,
                offset: member.offset,
                size: member.size,
                array_stride: if let TypeKind::Array { stride, .. } = self[member.ty].kind { stride } else { None },
                matrix_stride: member.matrix.map(|matrix| matrix.stride),
                row_major: member.matrix.map(|matrix| matrix.row_major),
                readable: member.is_readable,
                writable: member.is_writable,
                ..self.typed(member.ty)
            }
        }))
    }

    fn block_json(&self, block: Block) -> Json<'_> {
        object! {
            name: self.struct_name(block.ty),
            type_index: block.ty,
            size: block.size,
            runtime_stride: block.runtime_stride,
            members: self.members_json(self.members(block.ty)),
        }
    }

    fn push_json<'a>(&'a self, block: &'a PushBlock) -> Json<'a> {
        let members = self.members_json(self.members(block.ty));
        object! { name: &block.name, offset: block.offset, size: block.size, members: members, ..self.typed(block.ty) }
    }

    fn binding_json<'a>(&'a self, binding: &'a Binding) -> Json<'a> {
        let image = match &self[self.without_arrays(binding.ty)].kind {
            TypeKind::Image(image) | TypeKind::SampledImage(image) => Some(image_json(image)),
            _ => None,
        };
        object! {
            set: binding.set,
            binding: binding.binding,
            name: &binding.name,
            id: binding.id.0,
            descriptor_type: binding.descriptor_type.name(),
            count: binding.count.get(),
            unbounded: binding.count == Length::Unbounded,
            specialized: matches!(binding.count, Length::Specialized(_) | Length::Unknown),
            readable: binding.is_readable,
            writable: binding.is_writable,
            aliased: binding.is_aliased,
            image: image,
            input_attachment_index: binding.input_attachment_index,
            counter: binding.counter.map(|counter| self.slot(counter)),
            user_type: unless_empty(&binding.user_type),
            block: binding.block.map(|block| self.block_json(block)),
            ..self.typed(binding.ty)
        }
    }

    fn usage_json<'a>(&'a self, usage: &'a Usage, block: Option<TypeIndex>) -> Json<'a> {
        let members = usage.members().filter_map(|used| {
            let name = self.path_name(block?, used.path);
            Some(object! { name: name, path: list(used.path.iter().copied()), access: used.access })
        });
        object! { access: usage.access, used_members: list(members) }
    }

    fn variable_json<'a>(&'a self, variable: &'a Variable) -> Json<'a> {
        object! {
            name: &variable.name,
            location: variable.location,
            locations: variable.locations,
            component: variable.component,
            index: variable.index,
            format: variable.format.map(text),
            built_in: variable.built_in.map(text),
            interpolation: variable.interpolation.name(),
            centroid: variable.is_centroid,
            per_sample: variable.is_per_sample,
            per_patch: variable.is_per_patch,
            per_primitive: variable.is_per_primitive,
            per_vertex: variable.per_vertex.is_some(),
            vertices: variable.per_vertex.and_then(Length::get),
            semantic: unless_empty(&variable.semantic),
            used: variable.is_used,
            members: list(variable.members.iter().map(|member| self.variable_json(member))),
            ..self.typed(variable.ty)
        }
    }

    fn entry_json<'a>(&'a self, entry: &'a EntryPoint) -> Json<'a> {
        let modes = entry.modes.iter().map(|mode| {
            object! {
                name: text(mode.mode), operands: list(mode.operands.iter().map(|operand| operand.value))
            }
        });
        let bindings = entry.bindings.iter().map(|used| {
            self.slot(used.binding).and(self.usage_json(&used.usage, self[used.binding].block.map(|block| block.ty)))
        });
        let heap_uses = entry.heap_uses.iter().map(|used| {
            object! {
                heap: text(used.heap),
                name: &used.name,
                descriptor_type: used.descriptor_type.map(DescriptorType::name),
                type_index: used.ty,
                stride: used.stride,
                block: used.block.map(|block| self.block_json(block)),
                ..self.usage_json(&used.usage, used.block.map(|block| block.ty))
            }
        });
        let push =
            |used: &'a PushUse| self.push_json(&used.block).and(self.usage_json(&used.usage, Some(used.block.ty)));
        object! {
            name: &entry.name,
            stage: entry.stage_name().into_owned(),
            execution_model: text(entry.model),
            execution_modes: list(modes),
            workgroup_size: entry.workgroup_size.map(|size| list(size.map(|extent| extent.value))),
            workgroup_size_spec_ids: entry.workgroup_size.map(|size| list(size.map(|it| it.spec_id.map(|id| id.0)))),
            workgroup_memory: entry.workgroup_memory,
            inputs: list(entry.inputs.iter().map(|input| self.variable_json(input))),
            outputs: list(entry.outputs.iter().map(|output| self.variable_json(output))),
            bindings: list(bindings),
            push_constants: entry.push_constants.as_ref().map(push),
            listed_bindings: list(entry.listed_bindings.iter().map(|&index| self.slot(index))),
            listed_push_block: entry.listed_push_block,
            shader_record: entry.shader_record.map(|block| self.block_json(block)),
            samplings: list(entry.samplings.iter().map(|it| object! { image: self.slot(it.image), sampler: self.slot(it.sampler) })),
            heap_uses: list(heap_uses),
        }
    }

    fn kind_json<'a>(&'a self, kind: &'a TypeKind) -> Json<'a> {
        match *kind {
            TypeKind::Scalar(scalar) => object! { kind: "scalar", component: text(scalar) },
            TypeKind::Vector { component, lanes } => {
                object! { kind: "vector", component: text(component), lanes: lanes }
            }
            TypeKind::Matrix { component, columns, rows } => {
                object! { kind: "matrix", component: text(component), columns: columns, rows: rows }
            }
            TypeKind::Array { element, length, stride } => object! {
                kind: "array", element: element, length: length.get(), unbounded: length == Length::Unbounded, stride: stride
            },
            TypeKind::Struct { ref name, ref members } => {
                object! { kind: "struct", name: name, members: self.members_json(members) }
            }
            TypeKind::Pointer { storage, pointee, stride } => {
                object! { kind: "pointer", storage_class: text(storage), pointee: pointee, stride: stride }
            }
            TypeKind::Image(ref image) => object! { kind: "image", storage: image.is_storage, ..image_json(image) },
            TypeKind::SampledImage(ref image) => object! { kind: "sampled_image", ..image_json(image) },
            TypeKind::Sampler => object! { kind: "sampler" },
            TypeKind::AccelerationStructure => object! { kind: "acceleration_structure" },
            TypeKind::Tensor { element, rank, ref shape } => {
                object! { kind: "tensor", component: element.map(text), rank: rank, shape: list(shape.iter().copied()) }
            }
            TypeKind::Other(op) => object! { kind: "other", opcode: text(op) },
        }
    }
}
