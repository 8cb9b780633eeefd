//! Runs a kernel from `spvx cc`. Reflection alone tells where each argument goes, by its name.

use super::Run;
use crate::{Gpu, Job};
use anyhow::{Context, Result, ensure};
use ash::vk;
use bytemuck::{NoUninit, Pod};
use spvx::analysis::evaluate::MapEntry;
use spvx::binary::Module;
use spvx::reflect::{Pipeline, Reflection};
use std::collections::BTreeMap;

/// Bytes, by the name of their argument.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arguments(pub BTreeMap<String, Vec<u8>>);

impl Arguments {
    /// The contents of a buffer. It panics if there is none of that name.
    pub fn read<T: Pod>(&self, name: &str) -> Vec<T> {
        self.0[name].chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }
}

/// One run of a kernel.
#[derive(Clone, Debug)]
pub struct Launch<'a> {
    job: Job<'a>,
    buffers: Arguments,
    values: Arguments,
    constants: Arguments,
}

impl<'a> Launch<'a> {
    /// One workgroup of a kernel.
    pub fn new(module: &'a Module<'a>, kernel: &'a str) -> Self {
        let [buffers, values, constants] = Default::default();
        Launch { job: Job::new(module).entry(kernel), buffers, values, constants }
    }

    /// Runs this many workgroups.
    pub fn groups(self, groups: [u32; 3]) -> Self {
        Launch { job: self.job.groups(groups), ..self }
    }

    /// Sets the workgroup size of a kernel that requires none.
    pub fn local_size(self, [x, y, z]: [u32; 3]) -> Self {
        self.constant("local_size_x", x).constant("local_size_y", y).constant("local_size_z", z)
    }

    /// Sets a global or constant pointer.
    pub fn buffer<T: NoUninit>(mut self, name: &str, contents: &[T]) -> Self {
        self.buffers.0.insert(name.into(), bytemuck::cast_slice(contents).to_vec());
        self
    }

    /// Sets a plain argument: a number, an array of the lanes of a vector, or a structure.
    pub fn value<T: NoUninit>(self, name: &str, value: T) -> Self {
        self.value_bytes(name, bytemuck::bytes_of(&value))
    }

    /// Likewise, from its bytes.
    pub fn value_bytes(mut self, name: &str, bytes: &[u8]) -> Self {
        self.values.0.insert(name.into(), bytes.to_vec());
        self
    }

    /// Sets a specialization constant, such as the length of a local argument, if the module has it.
    pub fn constant<T: NoUninit>(mut self, name: &str, value: T) -> Self {
        self.constants.0.insert(name.into(), bytemuck::bytes_of(&value).to_vec());
        self
    }
}

impl Gpu {
    /// Runs a kernel, and returns its buffers as it left them.
    pub fn launch(&mut self, Launch { mut job, mut buffers, values, constants }: Launch) -> Result<Arguments> {
        let shader = Reflection::new(job.module)?;
        let entry = job.entry.and_then(|name| shader.entry_point(name)).context("there is no such kernel")?;
        for constant in &shader.spec_constants {
            if let Some(bytes) = constants.0.get(constant.name.as_str()) {
                job.spec_entries.push(MapEntry {
                    id: constant.id,
                    offset: job.spec_data.len() as u32,
                    size: bytes.len(),
                });
                job.spec_data.extend(bytes);
            }
        }
        let mut run = Run { gpu: self, undo: Vec::new(), mapped: Vec::new() };
        let mut mapped = Vec::new();
        let mut block = |ty| {
            let mut bytes = Vec::new();
            for member in shader.members(ty) {
                let (name, start) = (member.name.as_str(), member.offset.unwrap_or_default() as usize);
                let value = match (values.0.get(name), buffers.0.get(name)) {
                    (Some(value), _) => value.clone(),
                    (None, contents) => {
                        let contents = contents.with_context(|| format!("the argument `{name}` is not set"))?;
                        let (buffer, memory) =
                            run.host_buffer(contents, vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS)?;
                        mapped.push((name, memory));
                        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer);
                        // SAFETY: the buffer is bound, and made for this.
                        unsafe { run.gpu.device.get_buffer_device_address(&info) }.to_le_bytes().into()
                    }
                };
                ensure!(value.len() as u64 >= member.size.unwrap_or_default(), "the argument `{name}` is too small");
                bytes.resize(start, 0);
                bytes.extend(value);
            }
            // A device reads a uniform buffer in whole vectors.
            bytes.resize(bytes.len().next_multiple_of(16), 0);
            Ok(bytes)
        };
        if let Some(push) = &entry.push_constants {
            job.push_constants = block(push.block.ty)?;
        }
        let mut names = BTreeMap::new();
        for binding in entry.bindings.iter().map(|used| &shader[used.binding]) {
            // OpenGL has the plain arguments in a buffer.
            let given = buffers.0.get(binding.name.as_str());
            names.extend(given.map(|_| ((binding.set, binding.binding), binding.name.as_str())));
            let contents = given.map_or_else(|| block(binding.ty), |contents| Ok(contents.clone()))?;
            job = job.buffer(binding.set, binding.binding, &contents);
        }

        let layout = Pipeline::new(&[(&shader, entry)]);
        let (set_layouts, sets) = run.descriptor_sets(&layout, &job.buffers)?;
        let range = layout.push_ranges.first().map(|range| vk::PushConstantRange {
            stage_flags: vk::ShaderStageFlags::COMPUTE,
            offset: range.offset,
            size: range.size.next_multiple_of(4),
        });
        let pipeline = run.pipeline(&job, &entry.name, &set_layouts, range.as_slice())?;
        run.dispatch(&job, pipeline, &sets, range.as_ref())?;

        mapped.extend(run.mapped.iter().filter_map(|(slot, _, memory)| Some((*names.get(slot)?, *memory))));
        for (name, memory) in mapped {
            let contents = buffers.0.entry(name.into()).or_default();
            // SAFETY: the memory is mapped, coherent and as long as `contents`, and the device is idle.
            unsafe { memory.copy_to(contents.as_mut_ptr(), contents.len()) };
        }
        Ok(buffers)
    }
}
