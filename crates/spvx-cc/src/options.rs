//! What to compile for, and what that means to clang.

use crate::Error;
use spvx::target::{Api, Target};

const HEADER_FOLDER: &str = "/spvx-include";
/// Where clang believes the bundled header to be.
pub const HEADER_PATH: &str = "/spvx-include/spvx.h";

const EXTENSIONS: &str = "-cl-ext=-all,+cl_khr_fp16,+cl_khr_fp64,+cl_khr_byte_addressable_store,\
    +cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_base_atomics,\
    +cl_khr_local_int32_extended_atomics,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics";

/// The flags of `spvx cc`.
#[derive(Clone, Debug)]
pub struct Options {
    /// Vulkan 1.1 or later, or OpenGL 4.5. The default is Vulkan 1.3.
    pub target: Target,
    /// Macros, each `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Where `#include` looks.
    pub include_folders: Vec<String>,
    /// What would follow `-W` for clang: `error`, `all`, `no-unused-value`.
    pub warnings: Vec<String>,
    /// The entry points to compile, or none for all.
    pub kernels: Vec<String>,
    /// Record the source line of each statement.
    pub source_lines: bool,
    /// Use the Vulkan memory model.
    pub vulkan_memory_model: bool,
    /// Make global pointers buffer device addresses.
    pub device_addresses: bool,
    /// `-cl-fast-relaxed-math`: use the device's own float functions, and let it reorder float arithmetic.
    pub fast_math: bool,
    /// `-cl-single-precision-constant`: `1.0` is a `float`.
    pub single_precision_constants: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            target: Target::Vulkan1_3,
            defines: Vec::new(),
            include_folders: Vec::new(),
            warnings: Vec::new(),
            kernels: Vec::new(),
            source_lines: false,
            vulkan_memory_model: false,
            device_addresses: false,
            fast_math: false,
            single_precision_constants: false,
        }
    }
}

impl Options {
    pub(crate) fn is_opengl(&self) -> bool {
        self.target.api() == Api::OpenGl
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let target = self.target;
        if target != Target::OpenGl4_5 && (target.api() != Api::Vulkan || target == Target::Vulkan1_0) {
            return Err(Error::Setup(format!(
                "kernels compile for vulkan1.1 to vulkan1.4 and opengl4.5, not {target}"
            )));
        }
        if self.is_opengl() && (self.vulkan_memory_model || self.device_addresses) {
            return Err(Error::Setup("OpenGL has neither the Vulkan memory model nor device addresses".into()));
        }
        Ok(())
    }

    pub(crate) fn clang_arguments(&self) -> Vec<String> {
        // A `size_t` of 32 bits spares the device 64-bit integers, unless addresses need them anyway.
        let triple = if self.device_addresses { "--target=spir64" } else { "--target=spir" };
        let mut fixed = vec!["-xcl", "-cl-std=CL1.2", triple, "-Xclang", EXTENSIONS, "-isystem", HEADER_FOLDER];
        fixed.extend(["-D__OPENCL_VERSION__=120", "-D__SPVX__=1", "-U__IMAGE_SUPPORT__"]);
        fixed.extend(self.fast_math.then_some("-cl-fast-relaxed-math"));
        fixed.extend(self.single_precision_constants.then_some("-cl-single-precision-constant"));
        let mut arguments: Vec<String> = fixed.into_iter().map(String::from).collect();
        arguments.extend(self.defines.iter().flat_map(|define| ["-D".into(), define.clone()]));
        arguments.extend(self.include_folders.iter().flat_map(|folder| ["-I".into(), folder.clone()]));
        arguments.extend(self.warnings.iter().map(|warning| format!("-W{warning}")));
        arguments
    }
}
