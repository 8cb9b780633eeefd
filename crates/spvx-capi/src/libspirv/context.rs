//! Contexts, target environments, and the strings that last as long as the process.

use super::spv_target_env::{self, *};
use crate::boundary::{Outcome, number, put, required, string};
use spvx::drop_in::{self, Code, Diagnostic};
use spvx::grammar::Grammar;
use spvx::target::{Api, Target};
use std::ffi::{CString, c_char, c_int};
use std::mem::MaybeUninit;
use std::sync::LazyLock;

/// Holds a target environment. It never changes, so any number of threads may share it.
pub struct spv_context_t(Context);

/// SPIRV-Tools' C++ classes get their contexts from us when the two libraries meet in one process, and then write
/// to them. So this has the layout that they expect.
#[repr(C)]
struct Context {
    environment: c_int,
    /// Room for a `std::function`. Zeros are an empty one.
    message_consumer: [u64; 8],
}

pub type spv_context = *mut spv_context_t;
pub type spv_const_context = *const spv_context_t;

const TARGETS: &[(spv_target_env, Target)] = &[
    (SPV_ENV_UNIVERSAL_1_0, Target::Universal1_0),
    (SPV_ENV_UNIVERSAL_1_1, Target::Universal1_1),
    (SPV_ENV_UNIVERSAL_1_2, Target::Universal1_2),
    (SPV_ENV_UNIVERSAL_1_3, Target::Universal1_3),
    (SPV_ENV_UNIVERSAL_1_4, Target::Universal1_4),
    (SPV_ENV_UNIVERSAL_1_5, Target::Universal1_5),
    (SPV_ENV_UNIVERSAL_1_6, Target::Universal1_6),
    (SPV_ENV_VULKAN_1_0, Target::Vulkan1_0),
    (SPV_ENV_VULKAN_1_1, Target::Vulkan1_1),
    (SPV_ENV_VULKAN_1_1_SPIRV_1_4, Target::Vulkan1_1Spirv1_4),
    (SPV_ENV_VULKAN_1_2, Target::Vulkan1_2),
    (SPV_ENV_VULKAN_1_3, Target::Vulkan1_3),
    (SPV_ENV_VULKAN_1_4, Target::Vulkan1_4),
    (SPV_ENV_OPENCL_1_2, Target::OpenCl1_2),
    (SPV_ENV_OPENCL_2_0, Target::OpenCl2_0),
    (SPV_ENV_OPENCL_2_1, Target::OpenCl2_1),
    (SPV_ENV_OPENCL_2_2, Target::OpenCl2_2),
    (SPV_ENV_OPENCL_EMBEDDED_1_2, Target::OpenClEmbedded1_2),
    (SPV_ENV_OPENCL_EMBEDDED_2_0, Target::OpenClEmbedded2_0),
    (SPV_ENV_OPENCL_EMBEDDED_2_1, Target::OpenClEmbedded2_1),
    (SPV_ENV_OPENCL_EMBEDDED_2_2, Target::OpenClEmbedded2_2),
    (SPV_ENV_OPENGL_4_0, Target::OpenGl4_0),
    (SPV_ENV_OPENGL_4_1, Target::OpenGl4_1),
    (SPV_ENV_OPENGL_4_2, Target::OpenGl4_2),
    (SPV_ENV_OPENGL_4_3, Target::OpenGl4_3),
    (SPV_ENV_OPENGL_4_5, Target::OpenGl4_5),
];

fn row_of(environment: c_int) -> Option<usize> {
    TARGETS.iter().position(|&(known, _)| known as c_int == environment)
}

/// The target of a context that a caller passed.
pub fn target_of(context: Option<&spv_context_t>) -> Outcome<Target> {
    let row = row_of(required(context, "context")?.0.environment);
    Ok(TARGETS[row.ok_or_else(|| Diagnostic::new(Code::InvalidPointer, "`context` is not a context"))?].1)
}

fn c_string(text: impl Into<Vec<u8>>) -> CString {
    CString::new(text).unwrap_or_default()
}

/// A new context, or null if `env` is not a target environment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvContextCreate(env: MaybeUninit<spv_target_env>) -> Option<Box<spv_context_t>> {
    // SAFETY: it comes from C.
    let environment = unsafe { number(env) };
    row_of(environment).map(|_| Box::new(spv_context_t(Context { environment, message_consumer: [0; 8] })))
}

/// Frees a context. Like each function that destroys something, it takes null too.
#[unsafe(no_mangle)]
pub extern "C" fn spvContextDestroy(context: Option<Box<spv_context_t>>) {
    drop(context);
}

/// The release of SPIRV-Tools whose interface this is.
#[unsafe(no_mangle)]
pub extern "C" fn spvSoftwareVersionString() -> *const c_char {
    static VERSION: LazyLock<CString> = LazyLock::new(|| c_string(drop_in::RELEASE));
    VERSION.as_ptr()
}

/// The version of spvx, and that release.
#[unsafe(no_mangle)]
pub extern "C" fn spvSoftwareVersionDetailsString() -> *const c_char {
    static DETAILS: LazyLock<CString> = LazyLock::new(|| c_string(drop_in::version_details()));
    DETAILS.as_ptr()
}

/// A target environment in words; empty if `env` is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvTargetEnvDescription(env: MaybeUninit<spv_target_env>) -> *const c_char {
    static DESCRIPTIONS: LazyLock<Vec<CString>> =
        LazyLock::new(|| TARGETS.iter().map(|&(_, target)| c_string(drop_in::describe(target))).collect());
    // SAFETY: it comes from C.
    row_of(unsafe { number(env) }).map_or(c"", |row| &DESCRIPTIONS[row]).as_ptr()
}

/// Finds the environment whose name, such as "vulkan1.3", `s` starts with. If there is none, this returns false and
/// stores `SPV_ENV_UNIVERSAL_1_0`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvParseTargetEnv(s: *const c_char, env: *mut spv_target_env) -> bool {
    // SAFETY: the caller passes a string or null.
    let text = unsafe { string(s) }.unwrap_or_default();
    let found = TARGETS.iter().filter(|row| text.starts_with(row.1.name())).max_by_key(|row| row.1.name().len());
    // SAFETY: the caller passes room for an environment, or null.
    unsafe { store(env, Some(found.map_or(SPV_ENV_UNIVERSAL_1_0, |row| row.0))) };
    found.is_some()
}

/// Finds the oldest Vulkan environment that has both versions. The first is as `VK_MAKE_API_VERSION` packs it, and
/// the second as a module's header does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvParseVulkanEnv(vulkan_ver: u32, spirv_ver: u32, env: *mut spv_target_env) -> bool {
    let found = TARGETS.iter().find(|(_, target)| {
        let (major, minor) = target.api_version();
        let packed = u32::from(major) << 22 | u32::from(minor) << 12;
        target.api() == Api::Vulkan && packed >= vulkan_ver && target.spirv_version().0 >= spirv_ver
    });
    // SAFETY: the caller passes room for an environment, or null.
    unsafe { store(env, found.map(|row| row.0)) };
    found.is_some()
}

/// # Safety
///
/// `place` is null or writable. What it holds need not be an environment.
unsafe fn store(place: *mut spv_target_env, environment: Option<spv_target_env>) {
    if let Some(environment) = environment {
        // SAFETY: the caller says so.
        put(unsafe { place.cast::<MaybeUninit<spv_target_env>>().as_mut() }, MaybeUninit::new(environment));
    }
}

/// The name of an opcode without its "Op", or "unknown".
#[unsafe(no_mangle)]
pub extern "C" fn spvOpcodeString(opcode: u32) -> *const c_char {
    static NAMES: LazyLock<Vec<(u32, CString)>> = LazyLock::new(|| {
        let instructions = Grammar::builtin().instructions();
        instructions.map(|info| (info.number(), c_string(info.name().trim_start_matches("Op")))).collect()
    });
    NAMES.binary_search_by_key(&opcode, |row| row.0).map_or(c"unknown", |row| &NAMES[row].1).as_ptr()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_target_has_an_environment() {
        assert!(TARGETS.iter().map(|row| row.1).eq(Target::ALL.iter().copied()));
    }
}
