//! Opens a Vulkan 1.3 device with a compute queue.

use anyhow::{Context, Result};
use ash::vk;

/// The first Vulkan device, with every core feature that it has.
pub struct Gpu {
    /// It keeps the loader's library open.
    _entry: ash::Entry,
    instance: ash::Instance,
    pub(crate) device: ash::Device,
    pub(crate) memory: vk::PhysicalDeviceMemoryProperties,
    pub(crate) queue_family: u32,
}

impl Gpu {
    /// Opens the device. `VK_ICD_FILENAMES` chooses the driver.
    pub fn new() -> Result<Gpu> {
        // SAFETY: the library is the system's Vulkan loader, and each structure outlives the call that reads it.
        unsafe {
            let entry = ash::Entry::load().context("cannot load the Vulkan loader")?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = entry
                .create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)
                .context("cannot find a Vulkan driver")?;
            let physical = *instance.enumerate_physical_devices()?.first().context("there is no Vulkan device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let computes = |family: &vk::QueueFamilyProperties| family.queue_flags.contains(vk::QueueFlags::COMPUTE);
            let queue_family = families.iter().position(computes).context("the device cannot compute")? as u32;

            let mut of_1_1 = vk::PhysicalDeviceVulkan11Features::default();
            let mut of_1_2 = vk::PhysicalDeviceVulkan12Features::default();
            let mut of_1_3 = vk::PhysicalDeviceVulkan13Features::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut of_1_1)
                .push_next(&mut of_1_2)
                .push_next(&mut of_1_3);
            instance.get_physical_device_features2(physical, &mut features);
            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;
            let memory = instance.get_physical_device_memory_properties(physical);
            Ok(Gpu { _entry: entry, instance, device, memory, queue_family })
        }
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: each run has waited for its work and destroyed its objects.
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
