//! Calls the reference's C interface, loaded at run time.

use super::{Answer, Job};
use anyhow::{Context, Result};
use spvx::target::Target;
use spvx::text::{AssembleOptions, DisassembleOptions};
use spvx::validate;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

type Handle = *mut c_void;

/// `spv_text_t`, `spv_binary_t` and `spv_const_binary_t`.
#[repr(C)]
struct Slice<T> {
    data: *const T,
    len: usize,
}

#[repr(C)]
struct Diagnostic {
    line: usize,
    column: usize,
    index: usize,
    message: *const c_char,
}

/// The start of `spv_parsed_instruction_t`.
#[repr(C)]
struct ParsedInstruction {
    words: *const u32,
    word_count: u16,
    opcode: u16,
    set_type_and_result: [u32; 3],
    operands: *const c_void,
    operand_count: u16,
}

type Out<T> = *mut *mut T;
type InstructionCallback = extern "C" fn(&mut usize, &ParsedInstruction) -> c_int;

macro_rules! interface {
    ($($name:ident: fn($($argument:ty),*) $(-> $result:ty)?;)*) => {
        #[allow(non_snake_case)]
        pub struct Library {
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
            library: libloading::Library,
        }

        impl Library {
            pub fn open() -> Result<Library> {
                Library::load(&crate::tools::reference()?.join("lib").join(libloading::library_filename("SPIRV-Tools-shared")))
            }

            /// Any library with the reference's interface.
            pub fn load(path: &std::path::Path) -> Result<Library> {
                // SAFETY: the signatures are those of `libspirv.h`, and the library lives as long as the pointers.
                unsafe {
                    let library = libloading::Library::new(path).with_context(|| format!("cannot load {}", path.display()))?;
                    Ok(Library { $($name: *library.get(stringify!($name).as_bytes())?,)* library })
                }
            }
        }
    };
}

interface! {
    spvParseTargetEnv: fn(*const c_char, *mut c_int) -> bool;
    spvContextCreate: fn(c_int) -> Handle;
    spvContextDestroy: fn(Handle);
    spvBinaryToText: fn(Handle, *const u32, usize, u32, Out<Slice<u8>>, Out<Diagnostic>) -> c_int;
    spvTextToBinaryWithOptions: fn(Handle, *const u8, usize, u32, Out<Slice<u32>>, Out<Diagnostic>) -> c_int;
    spvBinaryParse: fn(Handle, *mut usize, *const u32, usize, *const c_void, InstructionCallback, Out<Diagnostic>) -> c_int;
    spvValidateWithOptions: fn(Handle, Handle, *const Slice<u32>, Out<Diagnostic>) -> c_int;
    spvValidatorOptionsCreate: fn() -> Handle;
    spvValidatorOptionsDestroy: fn(Handle);
    spvValidatorOptionsSetUniversalLimit: fn(Handle, c_int, u32);
    spvTextDestroy: fn(*mut Slice<u8>);
    spvBinaryDestroy: fn(*mut Slice<u32>);
    spvDiagnosticDestroy: fn(*mut Diagnostic);
}

/// A context and options of the reference, set up once for many calls.
pub struct Session<'l> {
    library: &'l Library,
    context: Handle,
    options: Handle,
}

impl Library {
    /// Friendly names are off: they only slow the reference's validator.
    pub fn session(&self, options: &validate::Options) -> Result<Session<'_>> {
        let (name, mut environment) = (CString::new(options.target.name())?, 0);
        let flags = [
            ("FriendlyNames", false),
            ("BeforeHlslLegalization", options.before_hlsl_legalization),
            ("RelaxStoreStruct", options.relax_struct_store),
            ("RelaxLogicalPointer", options.relax_logical_pointer || options.before_hlsl_legalization),
            ("RelaxBlockLayout", options.relax_block_layout),
            ("UniformBufferStandardLayout", options.uniform_buffer_standard_layout),
            ("ScalarBlockLayout", options.scalar_block_layout),
            ("WorkgroupScalarBlockLayout", options.workgroup_scalar_block_layout),
            ("SkipBlockLayout", options.skip_block_layout),
            ("AllowLocalSizeId", options.allow_local_size_id),
            ("AllowOffsetTextureOperand", options.allow_offset_texture_operand),
            ("AllowVulkan32BitBitwise", options.allow_vulkan_32_bit_bitwise),
        ];
        let l = options.limits;
        let limits = [
            l.struct_members,
            l.struct_depth,
            l.local_variables,
            l.global_variables,
            l.switch_branches,
            l.function_args,
            l.control_flow_nesting_depth,
            l.access_chain_indexes,
            l.id_bound,
        ];
        // SAFETY: each pointer is valid for its call, and every setter takes the options and a boolean.
        unsafe {
            anyhow::ensure!((self.spvParseTargetEnv)(name.as_ptr(), &mut environment), "the reference lacks {name:?}");
            let session = Session {
                library: self,
                context: (self.spvContextCreate)(environment),
                options: (self.spvValidatorOptionsCreate)(),
            };
            for (flag, value) in flags {
                let setter = format!("spvValidatorOptionsSet{flag}");
                self.library.get::<unsafe extern "C" fn(Handle, bool)>(setter.as_bytes())?(session.options, value);
            }
            (0..)
                .zip(limits)
                .for_each(|(limit, value)| (self.spvValidatorOptionsSetUniversalLimit)(session.options, limit, value));
            Ok(session)
        }
    }

    /// Does what the reference's program does with a file.
    pub fn run(&self, job: &Job, input: &[u8]) -> Result<Answer> {
        let words: Vec<u32> = input.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect();
        let for_target = |target: Target| self.session(&validate::Options::new(target));
        Ok(match job {
            Job::Assemble(options) => {
                let version = spvx::text::stated_version(input);
                let stated = Target::ALL.iter().copied().find(|target| Some(target.spirv_version()) == version);
                let session = for_target(options.target.or(stated).unwrap_or_default())?;
                session.assemble(input, options, |words| bytemuck::cast_slice(words).to_vec())
            }
            _ if !input.len().is_multiple_of(4) => Err("the size is not a multiple of 4".to_owned()),
            Job::Disassemble(options) => for_target(Target::default())?.disassemble(&words, options, <[u8]>::to_vec),
            Job::Validate(options) => self.session(options)?.validate(&words).map(|()| Vec::new()),
        })
    }
}

impl Session<'_> {
    pub fn disassemble<T>(
        &self,
        words: &[u32],
        options: &DisassembleOptions,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, String> {
        let o = options;
        let flags = [
            o.color,
            o.indent,
            o.offsets,
            !o.header,
            o.friendly_names,
            o.comments,
            o.nested_indent,
            o.reorder_blocks,
            o.unknown_opcodes,
        ];
        let bits = (2..).zip(flags).map(|(bit, set)| u32::from(set) << bit).sum();
        let mut text = null_mut();
        // SAFETY: on success `text` is a live buffer, which is read before it is destroyed.
        unsafe {
            self.call(|fault| {
                (self.library.spvBinaryToText)(self.context, words.as_ptr(), words.len(), bits, &mut text, fault)
            })?;
            let result = read(std::slice::from_raw_parts((*text).data, (*text).len));
            (self.library.spvTextDestroy)(text);
            Ok(result)
        }
    }

    pub fn assemble<T>(
        &self,
        text: &[u8],
        options: &AssembleOptions,
        read: impl FnOnce(&[u32]) -> T,
    ) -> Result<T, String> {
        let (bits, mut binary) = (u32::from(options.preserve_numeric_ids) << 1, null_mut());
        let assemble = self.library.spvTextToBinaryWithOptions;
        // SAFETY: on success `binary` is a live buffer, which is read before it is destroyed.
        unsafe {
            self.call(|fault| assemble(self.context, text.as_ptr(), text.len(), bits, &mut binary, fault))?;
            let result = read(std::slice::from_raw_parts((*binary).data, (*binary).len));
            (self.library.spvBinaryDestroy)(binary);
            Ok(result)
        }
    }

    /// Decodes every operand, and counts them.
    pub fn parse(&self, words: &[u32]) -> Result<usize, String> {
        extern "C" fn count(total: &mut usize, instruction: &ParsedInstruction) -> c_int {
            *total += usize::from(instruction.operand_count);
            0
        }
        let mut total = 0;
        // SAFETY: the words and the counter outlive the call.
        self.call(|fault| unsafe {
            (self.library.spvBinaryParse)(self.context, &mut total, words.as_ptr(), words.len(), null(), count, fault)
        })?;
        Ok(total)
    }

    pub fn validate(&self, words: &[u32]) -> Result<(), String> {
        let binary = Slice { data: words.as_ptr(), len: words.len() };
        // SAFETY: the words outlive the call.
        self.call(|fault| unsafe { (self.library.spvValidateWithOptions)(self.context, self.options, &binary, fault) })
    }

    fn call(&self, call: impl FnOnce(Out<Diagnostic>) -> c_int) -> Result<(), String> {
        let mut diagnostic = null_mut();
        let code = call(&mut diagnostic);
        // SAFETY: the diagnostic is null or live, and its message is a C string.
        unsafe {
            let message =
                diagnostic.as_ref().map(|d| format!("{}: {}", d.index, CStr::from_ptr(d.message).to_string_lossy()));
            (self.library.spvDiagnosticDestroy)(diagnostic);
            if code == 0 { Ok(()) } else { Err(message.unwrap_or_default()) }
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        // SAFETY: both were made by this library and are not used again.
        unsafe {
            (self.library.spvValidatorOptionsDestroy)(self.options);
            (self.library.spvContextDestroy)(self.context);
        }
    }
}
