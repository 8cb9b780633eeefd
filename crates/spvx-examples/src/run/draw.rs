//! Draws triangles with a vertex and a fragment shader, and reads the pixels back.

use super::Run;
use crate::Gpu;
use anyhow::{Context, Result};
use ash::vk;
use spvx::binary::Module;
use spvx::reflect::{Reflection, Stages};
use std::ffi::CString;

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

impl Gpu {
    /// Draws with the module's two entry points onto a clear square of `side` pixels, and returns its rows from the top.
    ///
    /// Each vertex has a value for each input of the vertex shader, in order and without padding.
    pub fn draw<V: bytemuck::NoUninit>(&mut self, module: &Module, vertices: &[V], side: u32) -> Result<Vec<[u8; 4]>> {
        let mut run = Run { gpu: self, undo: Vec::new(), mapped: Vec::new() };
        let area = vk::Rect2D::default().extent(vk::Extent2D { width: side, height: side });
        let pipeline = run.graphics_pipeline(module, size_of::<V>() as u32, area)?;
        let (image, view) = run.canvas(area)?;
        let mut pixels = vec![[0u8; 4]; (side * side) as usize];
        let (input, _) = run.host_buffer(bytemuck::cast_slice(vertices), vk::BufferUsageFlags::VERTEX_BUFFER)?;
        let (output, mapped) = run.host_buffer(pixels.as_flattened(), vk::BufferUsageFlags::TRANSFER_DST)?;

        let (Gpu { device, queue_family, .. }, general) = (run.gpu, vk::ImageLayout::GENERAL);
        let barrier = vk::ImageMemoryBarrier::default().image(image).subresource_range(whole()).new_layout(general);
        let barrier = barrier.dst_access_mask(vk::AccessFlags::COLOR_ATTACHMENT_WRITE);
        let memory = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE);
        let memory = [memory.dst_access_mask(vk::AccessFlags::MEMORY_READ)];
        let attachment = vk::RenderingAttachmentInfo::default().image_view(view).image_layout(general);
        let attachments = [attachment.load_op(vk::AttachmentLoadOp::CLEAR).store_op(vk::AttachmentStoreOp::STORE)];
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let copy = vk::BufferImageCopy::default().image_subresource(layers).image_extent(area.extent.into());
        let (all, host) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::PipelineStageFlags::HOST);
        // SAFETY: all objects are alive until the queue is idle, and `mapped` is as long as `pixels`.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(*queue_family);
            let pool = run.own(device.create_command_pool(&info, None)?, ash::Device::destroy_command_pool);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            device.cmd_pipeline_barrier(commands, all, all, Default::default(), &[], &[], &[barrier]);
            let info = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&attachments);
            device.cmd_begin_rendering(commands, &info);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_bind_vertex_buffers(commands, 0, &[input], &[0]);
            device.cmd_draw(commands, vertices.len() as u32, 1, 0, 0);
            device.cmd_end_rendering(commands);
            device.cmd_pipeline_barrier(commands, all, all, Default::default(), &memory, &[], &[]);
            device.cmd_copy_image_to_buffer(commands, image, general, output, &[copy]);
            device.cmd_pipeline_barrier(commands, all, host, Default::default(), &memory, &[], &[]);
            device.end_command_buffer(commands)?;
            let queue = device.get_device_queue(*queue_family, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
            mapped.copy_to(pixels.as_mut_ptr().cast(), size_of_val(&pixels[..]));
        }
        Ok(pixels)
    }
}

fn whole() -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1)
}

impl Run<'_> {
    fn canvas(&mut self, area: vk::Rect2D) -> Result<(vk::Image, vk::ImageView)> {
        let (device, usage) =
            (&self.gpu.device, vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
        let info = vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(FORMAT).usage(usage);
        let info = info.extent(area.extent.into()).mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1);
        // SAFETY: the memory meets the image's requirements.
        unsafe {
            let image = self.own(device.create_image(&info, None)?, ash::Device::destroy_image);
            let memory = self.allocate(device.get_image_memory_requirements(image), Default::default())?;
            device.bind_image_memory(image, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
            let view = device.create_image_view(&info.format(FORMAT).subresource_range(whole()), None)?;
            Ok((image, self.own(view, ash::Device::destroy_image_view)))
        }
    }

    fn graphics_pipeline(&mut self, module: &Module, stride: u32, area: vk::Rect2D) -> Result<vk::Pipeline> {
        let (device, shader) = (&self.gpu.device, Reflection::new(module)?);
        let entry = |stage| shader.entry_points.iter().find(|it| it.stage() == stage).context("a stage is missing");
        let entries = [entry(Stages::VERTEX)?, entry(Stages::FRAGMENT)?];
        let names = [CString::new(entries[0].name.as_str())?, CString::new(entries[1].name.as_str())?];
        let (mut attributes, mut offset) = (Vec::new(), 0);
        let mut inputs: Vec<_> =
            entries[0].inputs.iter().filter_map(|it| Some((it.location?, it.format?, shader[it.ty].size?))).collect();
        inputs.sort_by_key(|input| input.0);
        for (location, format, size) in inputs {
            let raw = vk::Format::from_raw(format.number());
            attributes.push(vk::VertexInputAttributeDescription { location, binding: 0, format: raw, offset });
            offset += size as u32;
        }
        let bindings = [vk::VertexInputBindingDescription::default().stride(stride)];
        let input = vk::PipelineVertexInputStateCreateInfo::default().vertex_binding_descriptions(&bindings);
        let input = input.vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let side = area.extent.width as f32;
        let (viewports, scissors) = ([vk::Viewport::default().width(side).height(side).max_depth(1.0)], [area]);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let writes = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);
        // SAFETY: the module is valid, and each structure outlives the call that reads it.
        unsafe {
            let layout = device.create_pipeline_layout(&Default::default(), None)?;
            let layout = self.own(layout, ash::Device::destroy_pipeline_layout);
            let info = vk::ShaderModuleCreateInfo::default().code(module.words());
            let module = self.own(device.create_shader_module(&info, None)?, ash::Device::destroy_shader_module);
            let stages = [0, 1].map(|at| {
                let stage = vk::ShaderStageFlags::from_raw(entries[at].stage().0);
                vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(&names[at])
            });
            let info =
                vk::GraphicsPipelineCreateInfo::default().stages(&stages).layout(layout).push_next(&mut rendering);
            let info = info.vertex_input_state(&input).input_assembly_state(&assembly).viewport_state(&viewport);
            let info = info.rasterization_state(&raster).multisample_state(&samples).color_blend_state(&blend);
            let pipelines = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
            Ok(self.own(pipelines.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
        }
    }
}
