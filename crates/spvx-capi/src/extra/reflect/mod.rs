//! Reflection as plain structures.

mod entry;
mod resources;
mod types;

pub use types::spvx_length;

use super::SPVX_NONE;
use super::arena::{Arena, Owned};
use super::specialization::{self, spvx_specialization};
use crate::boundary::{self, call, put, required};
use crate::libspirv::{spv_diagnostic, spv_result_t};
use entry::spvx_entry_point;
use resources::{spvx_binding, spvx_push_block, spvx_spec_constant, spvx_unbound};
use spvx::binary::Module;
use spvx::drop_in::{Code, Diagnostic};
use spvx::reflect::{BindingIndex, Error, Name, Reflection, TypeIndex};
use std::ffi::c_char;
use std::sync::Arc;
use types::spvx_type;

/// The description of one module. It outlives the module's words, and any number of threads may read it.
///
/// A name is UTF-8, and empty where the module gives none. Enumerants have their numbers in SPIR-V, unless a comment
/// names a type of Vulkan.
#[repr(C)]
pub struct spvx_reflection {
    /// As in the header.
    pub version: u32,
    pub generator: u32,
    /// `SPVX_NONE` without an `OpSource`.
    pub source_language: u32,
    pub source_version: u32,
    pub source_file: *const c_char,
    pub capabilities: *const u32,
    pub capability_count: usize,
    pub extensions: *const *const c_char,
    pub extension_count: usize,
    /// Every variable with a binding, used or not, by set and binding.
    pub bindings: *const spvx_binding,
    pub binding_count: usize,
    /// The variables that need descriptors, but have no binding.
    pub unbound: *const spvx_unbound,
    pub unbound_count: usize,
    /// Every push-constant variable, used or not.
    pub push_blocks: *const spvx_push_block,
    pub push_block_count: usize,
    /// By id.
    pub spec_constants: *const spvx_spec_constant,
    pub spec_constant_count: usize,
    pub entry_points: *const spvx_entry_point,
    pub entry_point_count: usize,
    /// The types that the rest points to.
    pub types: *const spvx_type,
    pub type_count: usize,
}

/// Names and paths are not copied: the structures point into the reflection. Unlike a `Box`, an `Arc` may move
/// while such pointers live.
type Store = (Arc<Reflection>, Arena);

/// Describes a module, which need not be valid, and stores the reflection or null. `specialization` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_reflect(
    words: *const u32,
    word_count: usize,
    specialization: Option<&spvx_specialization>,
    mut reflection: Option<&mut *mut spvx_reflection>,
    diagnostic: Option<&mut spv_diagnostic>,
) -> spv_result_t {
    put(reflection.as_deref_mut(), std::ptr::null_mut());
    call(diagnostic, || {
        let reflection = required(reflection, "reflection")?;
        // SAFETY: the caller passes that many words, and arrays of their stated lengths.
        let (words, values) = unsafe { (boundary::words(words, word_count)?, specialization::read(specialization)?) };
        let shader = Arc::new(Reflection::specialized(&Module::from_words(words)?, &values).map_err(|error| {
            let code = if matches!(error, Error::Specialization(_)) { Code::InvalidValue } else { Code::InvalidData };
            Diagnostic::new(code, error)
        })?);
        let arena = Arena::with_capacity(expected_bytes(&shader));
        let view = Converter::new(&arena, &shader).reflection(&shader);
        *reflection = Owned::<_, Store>::give_away(view, (shader, arena));
        Ok(())
    })
}

/// Frees a reflection, and all that it points to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_reflection_destroy(reflection: *mut spvx_reflection) {
    // SAFETY: `spvx_reflect` made it so.
    unsafe { Owned::<_, Store>::destroy(reflection) }
}

/// # Safety
///
/// `reflection` is null, or came from [`spvx_reflect`] and lives as long as the result is used.
pub unsafe fn reflection_of<'a>(reflection: *const spvx_reflection) -> Option<&'a Reflection> {
    // SAFETY: the caller says so.
    unsafe { Owned::<_, Store>::store(reflection) }.map(|store| &*store.0)
}

/// Enough for most modules, so that the arena allocates once.
fn expected_bytes(shader: &Reflection) -> usize {
    2048 + 2 * (shader.types.len() * size_of::<spvx_type>() + shader.bindings.len() * size_of::<spvx_binding>())
}

struct Converter<'a> {
    arena: &'a Arena,
    types: *mut spvx_type,
    bindings: *mut spvx_binding,
}

#[inline]
fn name(name: &Name) -> *const c_char {
    name.as_bytes_with_nul().as_ptr().cast()
}

impl<'a> Converter<'a> {
    fn new(arena: &'a Arena, shader: &Reflection) -> Self {
        let this = Converter {
            arena,
            types: arena.reserve(shader.types.len()),
            bindings: arena.reserve(shader.bindings.len()),
        };
        for (index, ty) in shader.types.iter().enumerate() {
            // SAFETY: there is room for each type.
            unsafe { this.types.add(index).write(this.convert_type(ty)) };
        }
        for (index, binding) in shader.bindings.iter().enumerate() {
            // SAFETY: there is room for each binding.
            unsafe { this.bindings.add(index).write(this.convert_binding(binding)) };
        }
        this
    }

    #[inline]
    fn ty(&self, index: impl Into<Option<TypeIndex>>) -> *const spvx_type {
        index.into().map_or(std::ptr::null(), |index| self.types.wrapping_add(index.0 as usize))
    }

    #[inline]
    fn binding(&self, index: impl Into<Option<BindingIndex>>) -> *const spvx_binding {
        index.into().map_or(std::ptr::null(), |index| self.bindings.wrapping_add(index.0 as usize))
    }

    fn reflection(&self, shader: &Reflection) -> spvx_reflection {
        let (arena, source) = (self.arena, shader.source.as_ref());
        let push_blocks = arena.array(&shader.push_blocks, |block| self.push_block(block));
        spvx_reflection {
            version: shader.version.0,
            generator: u32::from(shader.generator.tool) << 16 | u32::from(shader.generator.version),
            source_language: source.map_or(SPVX_NONE, |source| source.language.0),
            source_version: source.map_or(0, |source| source.version),
            source_file: source.map_or(c"".as_ptr(), |source| name(&source.file)),
            capabilities: arena.array(&shader.capabilities, |capability| capability.0),
            capability_count: shader.capabilities.len(),
            extensions: arena.array(&shader.extensions, name),
            extension_count: shader.extensions.len(),
            bindings: self.bindings,
            binding_count: shader.bindings.len(),
            unbound: arena.array(&shader.unbound, spvx_unbound::from),
            unbound_count: shader.unbound.len(),
            push_blocks,
            push_block_count: shader.push_blocks.len(),
            spec_constants: arena.array(&shader.spec_constants, spvx_spec_constant::from),
            spec_constant_count: shader.spec_constants.len(),
            entry_points: arena.array(&shader.entry_points, |entry| self.entry_point(entry, push_blocks)),
            entry_point_count: shader.entry_points.len(),
            types: self.types,
            type_count: shader.types.len(),
        }
    }
}
