//! Memory for what is no descriptor: buffers with addresses, and images.

use super::Run;
use anyhow::{Context, Result};
use ash::vk;

impl Run<'_> {
    pub(super) fn allocate(
        &mut self,
        needs: vk::MemoryRequirements,
        wanted: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let kinds = &self.gpu.memory;
        let fits = |&kind: &u32| {
            needs.memory_type_bits >> kind & 1 != 0 && kinds.memory_types[kind as usize].property_flags.contains(wanted)
        };
        let kind = (0..kinds.memory_type_count).find(fits).context("the device has no such memory")?;
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
        // SAFETY: the structures outlive the call.
        let memory = unsafe { self.gpu.device.allocate_memory(&info.push_next(&mut flags), None)? };
        Ok(self.own(memory, ash::Device::free_memory))
    }

    /// A buffer that holds `bytes`, and where the host sees them while the run lasts.
    pub(super) fn host_buffer(&mut self, bytes: &[u8], usage: vk::BufferUsageFlags) -> Result<(vk::Buffer, *mut u8)> {
        let (device, info) = (&self.gpu.device, vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage));
        let wanted = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the memory meets the buffer's requirements, so it holds `bytes`.
        unsafe {
            let buffer = self.own(device.create_buffer(&info, None)?, ash::Device::destroy_buffer);
            let memory = self.allocate(device.get_buffer_memory_requirements(buffer), wanted)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u8>();
            mapped.copy_from(bytes.as_ptr(), bytes.len());
            Ok((buffer, mapped))
        }
    }
}
