//! Describes operands and extended sets in the terms of `libspirv.h`.

use super::spv_ext_inst_type_t::{self, *};
use super::spv_fp_encoding_t::{self, *};
use super::spv_number_kind_t::{self, *};
use super::spv_operand_type_t::{self, *};
use spvx::binary::{Module, NumberKind, NumberType};
use spvx::grammar::{ExtSet, Grammar, Import, OperandClass, OperandInfo, OperandKind};
use spvx::spirv::{FPEncoding, Id};

/// Where an operand is within its instruction, and what it is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct spv_parsed_operand_t {
    /// In words, from the start of the instruction.
    pub offset: u16,
    pub num_words: u16,
    pub r#type: spv_operand_type_t,
    /// These three describe a literal number, and are zero for anything else.
    pub number_kind: spv_number_kind_t,
    pub number_bit_width: u32,
    pub fp_encoding: spv_fp_encoding_t,
}

impl spv_parsed_operand_t {
    /// An operand of one word that is no typed literal. `set` is that of an extended instruction.
    #[inline(always)]
    pub fn new(info: OperandInfo, word: usize, set: spv_ext_inst_type_t) -> Self {
        let is_integer = info.class() == OperandClass::Integer;
        spv_parsed_operand_t {
            offset: word as u16,
            num_words: 1,
            r#type: operand_type(info, set),
            number_kind: if is_integer { SPV_NUMBER_UNSIGNED_INT } else { SPV_NUMBER_NONE },
            number_bit_width: if is_integer { 32 } else { 0 },
            fp_encoding: SPV_FP_ENCODING_UNKNOWN,
        }
    }

    #[inline]
    pub fn with_number(self, ty: NumberType) -> Self {
        let (number_kind, encoding) = match ty.kind {
            NumberKind::Unsigned => (SPV_NUMBER_UNSIGNED_INT, None),
            NumberKind::Signed => (SPV_NUMBER_SIGNED_INT, None),
            NumberKind::Float(encoding) => (SPV_NUMBER_FLOATING, encoding),
        };
        let fp_encoding = match encoding {
            Some(FPEncoding::BFloat16KHR) => SPV_FP_ENCODING_BFLOAT16,
            Some(FPEncoding::Float8E4M3EXT) => SPV_FP_ENCODING_FLOAT8_E4M3,
            Some(FPEncoding::Float8E5M2EXT) => SPV_FP_ENCODING_FLOAT8_E5M2,
            _ => SPV_FP_ENCODING_UNKNOWN,
        };
        Self { num_words: ty.word_count() as u16, number_kind, number_bit_width: ty.width, fp_encoding, ..self }
    }
}

#[inline(always)]
fn operand_type(info: OperandInfo, set: spv_ext_inst_type_t) -> spv_operand_type_t {
    match (info.class(), info.kind()) {
        (OperandClass::Id, OperandKind::IdScope) => SPV_OPERAND_TYPE_SCOPE_ID,
        (OperandClass::Id, OperandKind::IdMemorySemantics) => SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID,
        (OperandClass::Id, _) => SPV_OPERAND_TYPE_ID,
        (OperandClass::ResultType, _) => SPV_OPERAND_TYPE_TYPE_ID,
        (OperandClass::Result, _) => SPV_OPERAND_TYPE_RESULT_ID,
        (OperandClass::Integer, _) => SPV_OPERAND_TYPE_LITERAL_INTEGER,
        (OperandClass::Float, _) => SPV_OPERAND_TYPE_LITERAL_FLOAT,
        (OperandClass::String, _) => SPV_OPERAND_TYPE_LITERAL_STRING,
        (OperandClass::Constant | OperandClass::CaseValue, _) => SPV_OPERAND_TYPE_TYPED_LITERAL_NUMBER,
        (OperandClass::ExtInst, _) => SPV_OPERAND_TYPE_EXTENSION_INSTRUCTION_NUMBER,
        (OperandClass::Opcode, _) => SPV_OPERAND_TYPE_SPEC_CONSTANT_OP_NUMBER,
        (OperandClass::Enumerant | OperandClass::Mask, kind) => enumeration_type(kind, set),
    }
}

#[inline]
fn enumeration_type(kind: OperandKind, set: spv_ext_inst_type_t) -> spv_operand_type_t {
    match kind {
        OperandKind::ImageOperands => SPV_OPERAND_TYPE_IMAGE,
        OperandKind::FPFastMathMode => SPV_OPERAND_TYPE_FP_FAST_MATH_MODE,
        OperandKind::SelectionControl => SPV_OPERAND_TYPE_SELECTION_CONTROL,
        OperandKind::LoopControl => SPV_OPERAND_TYPE_LOOP_CONTROL,
        OperandKind::FunctionControl => SPV_OPERAND_TYPE_FUNCTION_CONTROL,
        OperandKind::MemoryAccess => SPV_OPERAND_TYPE_MEMORY_ACCESS,
        OperandKind::KernelProfilingInfo => SPV_OPERAND_TYPE_KERNEL_PROFILING_INFO,
        OperandKind::RayFlags => SPV_OPERAND_TYPE_RAY_FLAGS,
        OperandKind::FragmentShadingRate => SPV_OPERAND_TYPE_FRAGMENT_SHADING_RATE,
        OperandKind::RawAccessChainOperands => SPV_OPERAND_TYPE_RAW_ACCESS_CHAIN_OPERANDS,
        OperandKind::SourceLanguage => SPV_OPERAND_TYPE_SOURCE_LANGUAGE,
        OperandKind::ExecutionModel => SPV_OPERAND_TYPE_EXECUTION_MODEL,
        OperandKind::AddressingModel => SPV_OPERAND_TYPE_ADDRESSING_MODEL,
        OperandKind::MemoryModel => SPV_OPERAND_TYPE_MEMORY_MODEL,
        OperandKind::ExecutionMode => SPV_OPERAND_TYPE_EXECUTION_MODE,
        OperandKind::StorageClass => SPV_OPERAND_TYPE_STORAGE_CLASS,
        OperandKind::Dim => SPV_OPERAND_TYPE_DIMENSIONALITY,
        OperandKind::SamplerAddressingMode => SPV_OPERAND_TYPE_SAMPLER_ADDRESSING_MODE,
        OperandKind::SamplerFilterMode => SPV_OPERAND_TYPE_SAMPLER_FILTER_MODE,
        OperandKind::ImageFormat => SPV_OPERAND_TYPE_SAMPLER_IMAGE_FORMAT,
        OperandKind::ImageChannelOrder => SPV_OPERAND_TYPE_IMAGE_CHANNEL_ORDER,
        OperandKind::ImageChannelDataType => SPV_OPERAND_TYPE_IMAGE_CHANNEL_DATA_TYPE,
        OperandKind::FPRoundingMode => SPV_OPERAND_TYPE_FP_ROUNDING_MODE,
        OperandKind::FPDenormMode => SPV_OPERAND_TYPE_FPDENORM_MODE,
        OperandKind::QuantizationModes => SPV_OPERAND_TYPE_QUANTIZATION_MODES,
        OperandKind::FPOperationMode => SPV_OPERAND_TYPE_FPOPERATION_MODE,
        OperandKind::OverflowModes => SPV_OPERAND_TYPE_OVERFLOW_MODES,
        OperandKind::LinkageType => SPV_OPERAND_TYPE_LINKAGE_TYPE,
        OperandKind::AccessQualifier => SPV_OPERAND_TYPE_ACCESS_QUALIFIER,
        OperandKind::HostAccessQualifier => SPV_OPERAND_TYPE_HOST_ACCESS_QUALIFIER,
        OperandKind::FunctionParameterAttribute => SPV_OPERAND_TYPE_FUNCTION_PARAMETER_ATTRIBUTE,
        OperandKind::Decoration => SPV_OPERAND_TYPE_DECORATION,
        OperandKind::BuiltIn => SPV_OPERAND_TYPE_BUILT_IN,
        OperandKind::GroupOperation => SPV_OPERAND_TYPE_GROUP_OPERATION,
        OperandKind::KernelEnqueueFlags => SPV_OPERAND_TYPE_KERNEL_ENQ_FLAGS,
        OperandKind::Capability => SPV_OPERAND_TYPE_CAPABILITY,
        OperandKind::PackedVectorFormat => SPV_OPERAND_TYPE_PACKED_VECTOR_FORMAT,
        OperandKind::CooperativeMatrixOperands => SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_OPERANDS,
        OperandKind::CooperativeMatrixReduce => SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_REDUCE,
        OperandKind::TensorAddressingOperands => SPV_OPERAND_TYPE_TENSOR_ADDRESSING_OPERANDS,
        OperandKind::InitializationModeQualifier => SPV_OPERAND_TYPE_INITIALIZATION_MODE_QUALIFIER,
        OperandKind::LoadCacheControl => SPV_OPERAND_TYPE_LOAD_CACHE_CONTROL,
        OperandKind::StoreCacheControl => SPV_OPERAND_TYPE_STORE_CACHE_CONTROL,
        OperandKind::NamedMaximumNumberOfRegisters => SPV_OPERAND_TYPE_NAMED_MAXIMUM_NUMBER_OF_REGISTERS,
        OperandKind::MatrixMultiplyAccumulateOperands => SPV_OPERAND_TYPE_MATRIX_MULTIPLY_ACCUMULATE_OPERANDS,
        OperandKind::FPEncoding => SPV_OPERAND_TYPE_FPENCODING,
        OperandKind::TensorOperands => SPV_OPERAND_TYPE_TENSOR_OPERANDS,
        _ => debug_type(Grammar::builtin().kind_name(kind), set == SPV_EXT_INST_TYPE_OPENCL_DEBUGINFO_100),
    }
}

/// The two older debug sets each have enumerations of these names.
#[inline(never)]
fn debug_type(name: &str, is_opencl: bool) -> spv_operand_type_t {
    match (name, is_opencl) {
        ("DebugInfoFlags", false) => SPV_OPERAND_TYPE_DEBUG_INFO_FLAGS,
        ("DebugInfoFlags", true) => SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_INFO_FLAGS,
        ("DebugBaseTypeAttributeEncoding", false) => SPV_OPERAND_TYPE_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING,
        ("DebugBaseTypeAttributeEncoding", true) => SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING,
        ("DebugCompositeType", false) => SPV_OPERAND_TYPE_DEBUG_COMPOSITE_TYPE,
        ("DebugCompositeType", true) => SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_COMPOSITE_TYPE,
        ("DebugTypeQualifier", false) => SPV_OPERAND_TYPE_DEBUG_TYPE_QUALIFIER,
        ("DebugTypeQualifier", true) => SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_TYPE_QUALIFIER,
        ("DebugOperation", false) => SPV_OPERAND_TYPE_DEBUG_OPERATION,
        ("DebugOperation", true) => SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_OPERATION,
        ("DebugImportedEntity", _) => SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_IMPORTED_ENTITY,
        _ => SPV_OPERAND_TYPE_NONE,
    }
}

/// The set that `id` imports.
pub fn set_type(module: &Module, id: Id) -> spv_ext_inst_type_t {
    match module.import(id) {
        Some(Import::Known(ExtSet::GlslStd450)) => SPV_EXT_INST_TYPE_GLSL_STD_450,
        Some(Import::Known(ExtSet::OpenClStd)) => SPV_EXT_INST_TYPE_OPENCL_STD,
        Some(Import::Known(ExtSet::AmdVertexParameter)) => SPV_EXT_INST_TYPE_SPV_AMD_SHADER_EXPLICIT_VERTEX_PARAMETER,
        Some(Import::Known(ExtSet::AmdTrinaryMinMax)) => SPV_EXT_INST_TYPE_SPV_AMD_SHADER_TRINARY_MINMAX,
        Some(Import::Known(ExtSet::AmdGcnShader)) => SPV_EXT_INST_TYPE_SPV_AMD_GCN_SHADER,
        Some(Import::Known(ExtSet::AmdShaderBallot)) => SPV_EXT_INST_TYPE_SPV_AMD_SHADER_BALLOT,
        Some(Import::Known(ExtSet::DebugInfo)) => SPV_EXT_INST_TYPE_DEBUGINFO,
        Some(Import::Known(ExtSet::OpenClDebugInfo)) => SPV_EXT_INST_TYPE_OPENCL_DEBUGINFO_100,
        Some(Import::Known(ExtSet::ClspvReflection)) => SPV_EXT_INST_TYPE_NONSEMANTIC_CLSPVREFLECTION,
        Some(Import::Known(ExtSet::ShaderDebugInfo)) => SPV_EXT_INST_TYPE_NONSEMANTIC_SHADER_DEBUGINFO_100,
        Some(Import::Known(ExtSet::VkspReflection)) => SPV_EXT_INST_TYPE_NONSEMANTIC_VKSPREFLECTION,
        Some(Import::Known(ExtSet::Tosa)) => SPV_EXT_INST_TYPE_TOSA_001000_1,
        Some(Import::Known(ExtSet::ArmMotionEngine)) => SPV_EXT_INST_TYPE_ARM_MOTION_ENGINE_100,
        Some(Import::Known(ExtSet::DebugPrintf)) => SPV_EXT_INST_TYPE_NONSEMANTIC_DEBUGPRINTF,
        Some(import) if module.grammar().is_non_semantic(import) => SPV_EXT_INST_TYPE_NONSEMANTIC_UNKNOWN,
        _ => SPV_EXT_INST_TYPE_NONE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A newer grammar may bring kinds and sets, which then need their arms above.
    #[test]
    fn every_operand_and_set_of_the_grammar_has_a_type() {
        fn check(info: OperandInfo) {
            assert_ne!(operand_type(info, SPV_EXT_INST_TYPE_NONE), SPV_OPERAND_TYPE_NONE, "{info:?}");
            Grammar::builtin().enumerants(info.kind()).flat_map(|enumerant| enumerant.operands()).for_each(check);
        }
        let grammar = Grammar::builtin();
        let extended = grammar.sets().flat_map(|set| grammar.ext_instructions(set));
        grammar.instructions().chain(extended).flat_map(|instruction| instruction.operands()).for_each(check);
        for name in grammar.sets().map(|set| grammar.set_name(set)) {
            let text = format!("%1 = OpExtInstImport \"{name}\"");
            let module = spvx::text::assemble(text, &Default::default()).unwrap();
            assert_ne!(set_type(&module, Id(1)), SPV_EXT_INST_TYPE_NONE, "{name}");
        }
    }
}
