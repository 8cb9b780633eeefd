//! The environments for which a module can be assembled and validated.
//!
//! ```
//! use spvx::{spirv::Version, target::Target};
//!
//! let target: Target = "vulkan1.2".parse()?;
//! assert_eq!(target.spirv_version(), Version::V1_5);
//! # Ok::<(), spvx::target::UnknownTarget>(())
//! ```

use crate::spirv::Version;
use std::fmt;
use std::str::FromStr;

/// The API that consumes a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// None in particular: only the SPIR-V specification applies.
    Universal,
    /// Vulkan.
    Vulkan,
    /// OpenCL, in its full or embedded profile.
    OpenCl,
    /// OpenGL.
    OpenGl,
}

macro_rules! targets {
    ($($target:ident = $name:literal, $api:ident $major:literal $minor:literal, $spirv:ident;)*) => {
        /// An API and its version, as `--target-env` names them. The default is `spv1.6`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Target {
            $(#[doc = concat!("`", $name, "`")] $target,)*
        }

        impl Target {
            /// Every target, each API by rising version.
            pub const ALL: &[Target] = &[$(Target::$target),*];

            #[inline]
            const fn row(self) -> (&'static str, Api, (u8, u8), Version) {
                match self {
                    $(Target::$target => ($name, Api::$api, ($major, $minor), Version::$spirv),)*
                }
            }
        }
    };
}

targets! {
    Universal1_0 = "spv1.0", Universal 1 0, V1_0;
    Universal1_1 = "spv1.1", Universal 1 1, V1_1;
    Universal1_2 = "spv1.2", Universal 1 2, V1_2;
    Universal1_3 = "spv1.3", Universal 1 3, V1_3;
    Universal1_4 = "spv1.4", Universal 1 4, V1_4;
    Universal1_5 = "spv1.5", Universal 1 5, V1_5;
    Universal1_6 = "spv1.6", Universal 1 6, V1_6;
    Vulkan1_0 = "vulkan1.0", Vulkan 1 0, V1_0;
    Vulkan1_1 = "vulkan1.1", Vulkan 1 1, V1_3;
    Vulkan1_1Spirv1_4 = "vulkan1.1spv1.4", Vulkan 1 1, V1_4;
    Vulkan1_2 = "vulkan1.2", Vulkan 1 2, V1_5;
    Vulkan1_3 = "vulkan1.3", Vulkan 1 3, V1_6;
    Vulkan1_4 = "vulkan1.4", Vulkan 1 4, V1_6;
    OpenCl1_2 = "opencl1.2", OpenCl 1 2, V1_0;
    OpenCl2_0 = "opencl2.0", OpenCl 2 0, V1_0;
    OpenCl2_1 = "opencl2.1", OpenCl 2 1, V1_0;
    OpenCl2_2 = "opencl2.2", OpenCl 2 2, V1_2;
    OpenClEmbedded1_2 = "opencl1.2embedded", OpenCl 1 2, V1_0;
    OpenClEmbedded2_0 = "opencl2.0embedded", OpenCl 2 0, V1_0;
    OpenClEmbedded2_1 = "opencl2.1embedded", OpenCl 2 1, V1_0;
    OpenClEmbedded2_2 = "opencl2.2embedded", OpenCl 2 2, V1_2;
    OpenGl4_0 = "opengl4.0", OpenGl 4 0, V1_0;
    OpenGl4_1 = "opengl4.1", OpenGl 4 1, V1_0;
    OpenGl4_2 = "opengl4.2", OpenGl 4 2, V1_0;
    OpenGl4_3 = "opengl4.3", OpenGl 4 3, V1_0;
    OpenGl4_5 = "opengl4.5", OpenGl 4 5, V1_0;
}

impl Target {
    /// The name that `--target-env` takes.
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    /// The API.
    #[inline]
    pub const fn api(self) -> Api {
        self.row().1
    }

    /// The major and minor version of the API.
    #[inline]
    pub const fn api_version(self) -> (u8, u8) {
        self.row().2
    }

    /// The newest version of SPIR-V that the target takes.
    #[inline]
    pub const fn spirv_version(self) -> Version {
        self.row().3
    }

    /// Whether this is an embedded profile of OpenCL.
    pub fn is_embedded(self) -> bool {
        self.name().ends_with("embedded")
    }
}

#[allow(clippy::derivable_impls)] // The variants come from the table above.
impl Default for Target {
    fn default() -> Self {
        Target::Universal1_6
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(name: &str) -> Result<Target, UnknownTarget> {
        Target::ALL.iter().copied().find(|target| target.name() == name).ok_or_else(|| UnknownTarget(name.to_owned()))
    }
}

/// A name that is no target's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownTarget(String);

impl fmt::Display for UnknownTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = Target::ALL.iter().map(|target| target.name()).collect();
        write!(f, "unknown target {:?}; the targets are {}", self.0, names.join(", "))
    }
}

impl std::error::Error for UnknownTarget {}
