//! Builds a compute pipeline from a module's reflection, and runs it once.

mod draw;
pub mod launch;
mod memory;

use crate::{Buffers, Gpu, Job};
use anyhow::{Context, Result, ensure};
use ash::vk;
use spvx::analysis::evaluate::Specialization;
use spvx::reflect::{DescriptorType, Pipeline, Reflection, Stages};
use std::ffi::CString;

impl Gpu {
    /// Runs `job`, whose module must be valid, and returns its buffers as the shader left them.
    pub fn run(&mut self, job: Job) -> Result<Buffers> {
        let shader =
            Reflection::specialized(job.module, &Specialization::from_bytes(&job.spec_entries, &job.spec_data)?)?;
        let entry = job.entry.map_or(shader.entry_points.first(), |name| shader.entry_point(name));
        let entry = entry.filter(|entry| entry.stage() == Stages::COMPUTE).context("no such compute entry point")?;
        let layout = Pipeline::new(&[(&shader, entry)]);

        let mut run = Run { gpu: self, undo: Vec::new(), mapped: Vec::new() };
        let (set_layouts, sets) = run.descriptor_sets(&layout, &job.buffers)?;
        let ranges = layout.push_ranges.iter().map(|range| vk::PushConstantRange {
            stage_flags: vk::ShaderStageFlags::from_raw(range.stages.0),
            offset: range.offset,
            size: range.size,
        });
        let ranges: Vec<_> = ranges.collect();
        let pipeline = run.pipeline(&job, &entry.name, &set_layouts, &ranges)?;
        run.dispatch(&job, pipeline, &sets, ranges.first())?;

        let mut buffers = job.buffers;
        for &(slot, element, memory) in &run.mapped {
            let contents = &mut buffers.0.entry(slot).or_default()[element];
            // SAFETY: the memory is mapped, coherent and as long as `contents`, and the device is idle.
            unsafe { memory.copy_to(contents.as_mut_ptr(), contents.len()) };
        }
        Ok(buffers)
    }
}

type Undo = Box<dyn FnOnce(&ash::Device)>;

/// The objects of one run.
struct Run<'g> {
    gpu: &'g Gpu,
    /// Destroys each object, last first.
    undo: Vec<Undo>,
    /// The set and binding, element and memory of each buffer.
    mapped: Vec<((u32, u32), usize, *mut u8)>,
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

impl Run<'_> {
    fn own<T: Copy + 'static>(&mut self, object: T, destroy: Destroy<T>) -> T {
        // SAFETY: this runs once, when the device no longer uses the object.
        self.undo.push(Box::new(move |device| unsafe { destroy(device, object, None) }));
        object
    }

    fn descriptor_sets(
        &mut self,
        layout: &Pipeline,
        buffers: &Buffers,
    ) -> Result<(Vec<vk::DescriptorSetLayout>, Vec<vk::DescriptorSet>)> {
        let (mut layouts, mut sets) = (Vec::new(), Vec::new());
        for set in 0..layout.sets.last().map_or(0, |last| last.set + 1) {
            let (mut bindings, mut contents) = (Vec::new(), Vec::new());
            for binding in layout.set(set) {
                let (slot, kind) = ((set, binding.binding), binding.descriptor_type);
                let is_buffer = matches!(kind, DescriptorType::UniformBuffer | DescriptorType::StorageBuffer);
                let given = buffers.0.get(&slot).map_or(&[][..], Vec::as_slice);
                let count = binding.count.get().unwrap_or(given.len() as u64);
                let is_supplied = is_buffer && given.len() as u64 == count;
                ensure!(is_supplied || !binding.is_used, "set {set}, binding {} needs {count} of {kind}", slot.1);
                bindings.push(
                    vk::DescriptorSetLayoutBinding::default()
                        .binding(binding.binding)
                        .descriptor_type(vk::DescriptorType::from_raw(kind as i32))
                        .descriptor_count(count.try_into()?)
                        .stage_flags(vk::ShaderStageFlags::from_raw(binding.stages.0)),
                );
                let given = given.iter().enumerate().filter(|_| is_supplied);
                contents
                    .push(given.map(|(element, bytes)| self.buffer(slot, element, bytes)).collect::<Result<Vec<_>>>()?);
            }
            let (layout, set) = self.descriptor_set(&bindings, &contents)?;
            layouts.push(layout);
            sets.push(set);
        }
        Ok((layouts, sets))
    }

    fn descriptor_set(
        &mut self,
        bindings: &[vk::DescriptorSetLayoutBinding],
        contents: &[Vec<vk::DescriptorBufferInfo>],
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let device = &self.gpu.device;
        let size = |binding: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
            ty: binding.descriptor_type,
            descriptor_count: binding.descriptor_count.max(1),
        };
        let sizes: Vec<_> = bindings.iter().map(size).collect();
        // SAFETY: the pool has room for the set, and each write fits its binding.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
            let layout =
                self.own(device.create_descriptor_set_layout(&info, None)?, ash::Device::destroy_descriptor_set_layout);
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = self.own(device.create_descriptor_pool(&info, None)?, ash::Device::destroy_descriptor_pool);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set = device.allocate_descriptor_sets(&info.set_layouts(&[layout]))?[0];
            for (binding, buffers) in bindings.iter().zip(contents).filter(|(_, buffers)| !buffers.is_empty()) {
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.binding);
                device.update_descriptor_sets(
                    &[write.descriptor_type(binding.descriptor_type).buffer_info(buffers)],
                    &[],
                );
            }
            Ok((layout, set))
        }
    }

    fn buffer(&mut self, slot: (u32, u32), element: usize, bytes: &[u8]) -> Result<vk::DescriptorBufferInfo> {
        ensure!(!bytes.is_empty(), "the buffer for set {}, binding {} is empty", slot.0, slot.1);
        let Gpu { device, memory: kinds, .. } = self.gpu;
        let usage = vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::STORAGE_BUFFER;
        let wanted = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the memory meets the buffer's requirements, so it holds `bytes`.
        unsafe {
            let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
            let buffer = self.own(device.create_buffer(&info, None)?, ash::Device::destroy_buffer);
            let needs = device.get_buffer_memory_requirements(buffer);
            let fits = |&kind: &u32| {
                needs.memory_type_bits >> kind & 1 != 0
                    && kinds.memory_types[kind as usize].property_flags.contains(wanted)
            };
            let kind = (0..kinds.memory_type_count).find(fits).context("the device has no host memory")?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
            let memory = self.own(device.allocate_memory(&info, None)?, ash::Device::free_memory);
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u8>();
            mapped.copy_from(bytes.as_ptr(), bytes.len());
            self.mapped.push((slot, element, mapped));
            Ok(vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE })
        }
    }

    fn pipeline(
        &mut self,
        job: &Job,
        entry: &str,
        sets: &[vk::DescriptorSetLayout],
        ranges: &[vk::PushConstantRange],
    ) -> Result<(vk::Pipeline, vk::PipelineLayout)> {
        let (device, name) = (&self.gpu.device, CString::new(entry)?);
        let entries = job.spec_entries.iter();
        let entries: Vec<_> = entries
            .map(|it| vk::SpecializationMapEntry { constant_id: it.id.0, offset: it.offset, size: it.size })
            .collect();
        let values = vk::SpecializationInfo::default().map_entries(&entries).data(&job.spec_data);
        // SAFETY: the module is valid, and the layout covers all that it uses.
        unsafe {
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(ranges);
            let layout = self.own(device.create_pipeline_layout(&info, None)?, ash::Device::destroy_pipeline_layout);
            let info = vk::ShaderModuleCreateInfo::default().code(job.module.words());
            let module = self.own(device.create_shader_module(&info, None)?, ash::Device::destroy_shader_module);
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
            let stage = stage.module(module).name(&name).specialization_info(&values);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let pipelines = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            Ok((self.own(pipelines.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline), layout))
        }
    }

    fn dispatch(
        &mut self,
        job: &Job,
        (pipeline, layout): (vk::Pipeline, vk::PipelineLayout),
        sets: &[vk::DescriptorSet],
        range: Option<&vk::PushConstantRange>,
    ) -> Result<()> {
        let (Gpu { device, queue_family, .. }, compute) = (self.gpu, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: all objects are alive until the queue is idle, and `Gpu::run` has the queue to itself.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(*queue_family);
            let pool = self.own(device.create_command_pool(&info, None)?, ash::Device::destroy_command_pool);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            device.cmd_bind_pipeline(commands, compute, pipeline);
            if !sets.is_empty() {
                device.cmd_bind_descriptor_sets(commands, compute, layout, 0, sets, &[]);
            }
            if let Some(range) = range {
                let mut bytes = job.push_constants.clone();
                bytes.resize((range.offset + range.size) as usize, 0);
                device.cmd_push_constants(
                    commands,
                    layout,
                    range.stage_flags,
                    range.offset,
                    &bytes[range.offset as usize..],
                );
            }
            device.cmd_dispatch(commands, job.groups[0], job.groups[1], job.groups[2]);
            let to_host = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::SHADER_WRITE);
            let to_host = [to_host.dst_access_mask(vk::AccessFlags::HOST_READ)];
            let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
            device.cmd_pipeline_barrier(commands, from, to, Default::default(), &to_host, &[], &[]);
            device.end_command_buffer(commands)?;
            let queue = device.get_device_queue(*queue_family, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.undo.drain(..).rev().for_each(|undo| undo(&self.gpu.device));
    }
}
