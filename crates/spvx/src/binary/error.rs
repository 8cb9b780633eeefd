//! Why bytes are not a module.

use crate::limits::MAX_MODULE_BYTES;
use crate::spirv::Op;
use std::fmt;

/// The input cannot be divided into a header and instructions.
///
/// `instruction` counts from 1, and `offset` is in bytes from the start of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum ReadError {
    /// There is no input.
    Empty,
    /// The input is larger than [`MAX_MODULE_BYTES`].
    TooLarge { bytes: usize },
    /// The input does not start with the magic number.
    NotSpirv { start: Vec<u8>, looks_like: Option<Foreign> },
    /// The input ends within the header.
    CutHeader { bytes: usize },
    /// The input ends within a word.
    CutWord { bytes: usize },
    /// An instruction claims to have no words.
    ZeroWordCount { instruction: usize, offset: usize, op: Op },
    /// The input ends within an instruction.
    CutInstruction { instruction: usize, offset: usize, op: Op, claimed: usize, left: usize },
}

impl ReadError {
    pub(super) fn not_spirv(bytes: &[u8]) -> ReadError {
        ReadError::NotSpirv { start: bytes.iter().take(4).copied().collect(), looks_like: Foreign::guess(bytes) }
    }

    /// The instruction at fault, counting from 1.
    pub fn instruction(&self) -> Option<usize> {
        match *self {
            ReadError::ZeroWordCount { instruction, .. } | ReadError::CutInstruction { instruction, .. } => {
                Some(instruction)
            }
            _ => None,
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReadError::Empty => write!(f, "the input is empty; a module has at least a header of 20 bytes"),
            ReadError::TooLarge { bytes } => write!(f, "the module has {bytes} bytes; the limit is {MAX_MODULE_BYTES}"),
            ReadError::NotSpirv { looks_like: Some(foreign), .. } => write!(f, "this is not SPIR-V: {foreign}"),
            ReadError::NotSpirv { start, .. } => {
                let start: Vec<_> = start.iter().map(|byte| format!("{byte:02x}")).collect();
                write!(f, "this is not SPIR-V: byte 0 starts {}, not the magic number 03 02 23 07", start.join(" "))
            }
            ReadError::CutHeader { bytes } => write!(f, "the module is cut off at byte {bytes} of its 20-byte header"),
            ReadError::CutWord { bytes } => {
                write!(f, "the module ends in the middle of a word, at byte {bytes}: it was cut off, or saved as text")
            }
            ReadError::ZeroWordCount { instruction, offset, op } => {
                write!(f, "instruction {instruction} ({op}) at byte {offset} has a word count of zero")
            }
            ReadError::CutInstruction { instruction, offset, op, claimed, left } => write!(
                f,
                "the module is cut off in instruction {instruction} ({op}) at byte {offset}, \
                 which has a word count of {claimed} with {left} left"
            ),
        }
    }
}

impl std::error::Error for ReadError {}

/// A kind of file that is passed for SPIR-V by mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Foreign {
    Dxil,
    LlvmBitcode,
    MetalLibrary,
    Zip,
    Compressed,
    Executable,
    GitLfsPointer,
    ColouredText,
    Glsl,
    Hlsl,
    Wgsl,
    OpenClC,
}

impl Foreign {
    /// Recognizes a container by its first bytes, or source code by a telling word near its start.
    pub fn guess(bytes: &[u8]) -> Option<Foreign> {
        const SIGNATURES: &[(&[u8], Foreign)] = &[
            (b"DXBC", Foreign::Dxil),
            (b"DXIL", Foreign::Dxil),
            (b"BC\xC0\xDE", Foreign::LlvmBitcode),
            (b"MTLB", Foreign::MetalLibrary),
            (b"PK\x03\x04", Foreign::Zip),
            (b"PK\x05\x06", Foreign::Zip),
            (b"\x1F\x8B", Foreign::Compressed),
            (b"\x28\xB5\x2F\xFD", Foreign::Compressed),
            (b"\xFD7zXZ", Foreign::Compressed),
            (b"\x7FELF", Foreign::Executable),
            (b"version https://git-lfs", Foreign::GitLfsPointer),
            (b"\x1B[", Foreign::ColouredText),
        ];
        const WORDS: &[(&[&str], Foreign)] = &[
            (&["#version", "gl_Position", "layout(", "layout ("], Foreign::Glsl),
            (&["SV_", "[numthreads", "cbuffer ", "[shader("], Foreign::Hlsl),
            (&["@vertex", "@fragment", "@compute", "@group("], Foreign::Wgsl),
            (&["__kernel", "kernel void"], Foreign::OpenClC),
            (&["void main"], Foreign::Glsl),
        ];
        let start = &bytes[..bytes.len().min(16 << 10)];
        let holds = |word: &&str| memchr::memmem::find(start, word.as_bytes()).is_some();
        let container = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)).map(|row| row.1);
        container
            .or_else(|| WORDS.iter().find(|(words, _)| !start.contains(&0) && words.iter().any(holds)).map(|row| row.1))
    }
}

impl fmt::Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Foreign::Dxil => "it is a DXIL or DXBC container for Direct3D; compile with `dxc -spirv`",
            Foreign::LlvmBitcode => "it is LLVM bitcode; translate it with `llvm-spirv`",
            Foreign::MetalLibrary => "it is a Metal library",
            Foreign::Zip => "it is a zip archive; unpack it first",
            Foreign::Compressed => "it is a compressed file; unpack it first",
            Foreign::Executable => "it is an ELF executable or library",
            Foreign::GitLfsPointer => "it is a Git LFS pointer; fetch the file with `git lfs pull`",
            Foreign::ColouredText => "it has a terminal's colour codes; write the listing with `--no-color`",
            Foreign::Glsl => "it looks like GLSL source; compile it first, as with `glslang -V`",
            Foreign::Hlsl => "it looks like HLSL or Slang source; compile it first, as with `dxc -spirv`",
            Foreign::Wgsl => "it looks like WGSL source; compile it first, as with `naga`",
            Foreign::OpenClC => "it looks like OpenCL C source; compile it first",
        })
    }
}
