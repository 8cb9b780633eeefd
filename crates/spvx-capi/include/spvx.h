// The C interface of spvx. Generated from the Rust source by tests/header.rs; do not edit.
//
// Each function may be called from any thread. What a function returns belongs to the caller, who frees it with the
// function that is named for it. An array whose count is zero must not be read.

#ifndef SPVX_H
#define SPVX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The core of SPIRV-Tools' libspirv.h. If that header came first, its declarations stand.
#ifndef INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_
#define INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_

// The default of `spv_validator_limit_max_id_bound`.
#define kDefaultMaxIdBound 4194303

// The environment whose rules and version of SPIR-V apply.
typedef enum spv_target_env {
  SPV_ENV_UNIVERSAL_1_0,
  SPV_ENV_VULKAN_1_0,
  SPV_ENV_UNIVERSAL_1_1,
  SPV_ENV_OPENCL_2_1,
  SPV_ENV_OPENCL_2_2,
  SPV_ENV_OPENGL_4_0,
  SPV_ENV_OPENGL_4_1,
  SPV_ENV_OPENGL_4_2,
  SPV_ENV_OPENGL_4_3,
  SPV_ENV_OPENGL_4_5,
  SPV_ENV_UNIVERSAL_1_2,
  SPV_ENV_OPENCL_1_2,
  SPV_ENV_OPENCL_EMBEDDED_1_2,
  SPV_ENV_OPENCL_2_0,
  SPV_ENV_OPENCL_EMBEDDED_2_0,
  SPV_ENV_OPENCL_EMBEDDED_2_1,
  SPV_ENV_OPENCL_EMBEDDED_2_2,
  SPV_ENV_UNIVERSAL_1_3,
  SPV_ENV_VULKAN_1_1,
  SPV_ENV_WEBGPU_0,
  SPV_ENV_UNIVERSAL_1_4,
  SPV_ENV_VULKAN_1_1_SPIRV_1_4,
  SPV_ENV_UNIVERSAL_1_5,
  SPV_ENV_VULKAN_1_2,
  SPV_ENV_UNIVERSAL_1_6,
  SPV_ENV_VULKAN_1_3,
  SPV_ENV_VULKAN_1_4,
  SPV_ENV_MAX,
} spv_target_env;

// The outcome of a call. Failures are negative.
typedef enum spv_result_t {
  SPV_SUCCESS = 0,
  SPV_UNSUPPORTED = 1,
  SPV_END_OF_STREAM = 2,
  SPV_WARNING = 3,
  SPV_FAILED_MATCH = 4,
  SPV_REQUESTED_TERMINATION = 5,
  SPV_ERROR_INTERNAL = -1,
  SPV_ERROR_OUT_OF_MEMORY = -2,
  SPV_ERROR_INVALID_POINTER = -3,
  SPV_ERROR_INVALID_BINARY = -4,
  SPV_ERROR_INVALID_TEXT = -5,
  SPV_ERROR_INVALID_TABLE = -6,
  SPV_ERROR_INVALID_VALUE = -7,
  SPV_ERROR_INVALID_DIAGNOSTIC = -8,
  SPV_ERROR_INVALID_LOOKUP = -9,
  SPV_ERROR_INVALID_ID = -10,
  SPV_ERROR_INVALID_CFG = -11,
  SPV_ERROR_INVALID_LAYOUT = -12,
  SPV_ERROR_INVALID_CAPABILITY = -13,
  SPV_ERROR_INVALID_DATA = -14,
  SPV_ERROR_MISSING_EXTENSION = -15,
  SPV_ERROR_WRONG_VERSION = -16,
  SPV_ERROR_FNVAR = -17,
  SPV_FORCE_32BIT_spv_result_t = 2147483647,
} spv_result_t;

// A universal limit of the specification.
typedef enum spv_validator_limit {
  spv_validator_limit_max_struct_members,
  spv_validator_limit_max_struct_depth,
  spv_validator_limit_max_local_variables,
  spv_validator_limit_max_global_variables,
  spv_validator_limit_max_switch_branches,
  spv_validator_limit_max_function_args,
  spv_validator_limit_max_control_flow_nesting_depth,
  spv_validator_limit_max_access_chain_indexes,
  spv_validator_limit_max_id_bound,
} spv_validator_limit;

// The byte order of a binary.
typedef enum spv_endianness_t {
  SPV_ENDIANNESS_LITTLE,
  SPV_ENDIANNESS_BIG,
  SPV_FORCE_32BIT_spv_endianness_t = 2147483647,
} spv_endianness_t;

// An extended instruction set.
typedef enum spv_ext_inst_type_t {
  SPV_EXT_INST_TYPE_NONE = 0,
  SPV_EXT_INST_TYPE_GLSL_STD_450,
  SPV_EXT_INST_TYPE_OPENCL_STD,
  SPV_EXT_INST_TYPE_SPV_AMD_SHADER_EXPLICIT_VERTEX_PARAMETER,
  SPV_EXT_INST_TYPE_SPV_AMD_SHADER_TRINARY_MINMAX,
  SPV_EXT_INST_TYPE_SPV_AMD_GCN_SHADER,
  SPV_EXT_INST_TYPE_SPV_AMD_SHADER_BALLOT,
  SPV_EXT_INST_TYPE_DEBUGINFO,
  SPV_EXT_INST_TYPE_OPENCL_DEBUGINFO_100,
  SPV_EXT_INST_TYPE_NONSEMANTIC_CLSPVREFLECTION,
  SPV_EXT_INST_TYPE_NONSEMANTIC_GRAPH_DEBUGINFO,
  SPV_EXT_INST_TYPE_NONSEMANTIC_SHADER_DEBUGINFO_100,
  SPV_EXT_INST_TYPE_NONSEMANTIC_VKSPREFLECTION,
  SPV_EXT_INST_TYPE_TOSA_001000_1,
  SPV_EXT_INST_TYPE_ARM_MOTION_ENGINE_100,
  SPV_EXT_INST_TYPE_ARM_EXPERIMENTAL_ML_OPERATIONS,
  SPV_EXT_INST_TYPE_NONSEMANTIC_DEBUGPRINTF,
  SPV_EXT_INST_TYPE_NONSEMANTIC_UNKNOWN,
  SPV_FORCE_32BIT_spv_ext_inst_type_t = 2147483647,
} spv_ext_inst_type_t;

// The kind of an operand. A parsed operand never has an `OPTIONAL` or `VARIABLE` kind.
typedef enum spv_operand_type_t {
  SPV_OPERAND_TYPE_NONE = 0,
  SPV_OPERAND_TYPE_ID,
  SPV_OPERAND_TYPE_TYPE_ID,
  SPV_OPERAND_TYPE_RESULT_ID,
  SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID,
  SPV_OPERAND_TYPE_SCOPE_ID,
  SPV_OPERAND_TYPE_LITERAL_INTEGER,
  SPV_OPERAND_TYPE_EXTENSION_INSTRUCTION_NUMBER,
  SPV_OPERAND_TYPE_SPEC_CONSTANT_OP_NUMBER,
  SPV_OPERAND_TYPE_TYPED_LITERAL_NUMBER,
  SPV_OPERAND_TYPE_LITERAL_FLOAT,
  SPV_OPERAND_TYPE_LITERAL_STRING,
  SPV_OPERAND_TYPE_SOURCE_LANGUAGE,
  SPV_OPERAND_TYPE_EXECUTION_MODEL,
  SPV_OPERAND_TYPE_ADDRESSING_MODEL,
  SPV_OPERAND_TYPE_MEMORY_MODEL,
  SPV_OPERAND_TYPE_EXECUTION_MODE,
  SPV_OPERAND_TYPE_STORAGE_CLASS,
  SPV_OPERAND_TYPE_DIMENSIONALITY,
  SPV_OPERAND_TYPE_SAMPLER_ADDRESSING_MODE,
  SPV_OPERAND_TYPE_SAMPLER_FILTER_MODE,
  SPV_OPERAND_TYPE_SAMPLER_IMAGE_FORMAT,
  SPV_OPERAND_TYPE_IMAGE_CHANNEL_ORDER,
  SPV_OPERAND_TYPE_IMAGE_CHANNEL_DATA_TYPE,
  SPV_OPERAND_TYPE_FP_ROUNDING_MODE,
  SPV_OPERAND_TYPE_LINKAGE_TYPE,
  SPV_OPERAND_TYPE_ACCESS_QUALIFIER,
  SPV_OPERAND_TYPE_FUNCTION_PARAMETER_ATTRIBUTE,
  SPV_OPERAND_TYPE_DECORATION,
  SPV_OPERAND_TYPE_BUILT_IN,
  SPV_OPERAND_TYPE_GROUP_OPERATION,
  SPV_OPERAND_TYPE_KERNEL_ENQ_FLAGS,
  SPV_OPERAND_TYPE_KERNEL_PROFILING_INFO,
  SPV_OPERAND_TYPE_CAPABILITY,
  SPV_OPERAND_TYPE_FPENCODING,
  SPV_OPERAND_TYPE_IMAGE,
  SPV_OPERAND_TYPE_FP_FAST_MATH_MODE,
  SPV_OPERAND_TYPE_SELECTION_CONTROL,
  SPV_OPERAND_TYPE_LOOP_CONTROL,
  SPV_OPERAND_TYPE_FUNCTION_CONTROL,
  SPV_OPERAND_TYPE_MEMORY_ACCESS,
  SPV_OPERAND_TYPE_FRAGMENT_SHADING_RATE,
  SPV_OPERAND_TYPE_OPTIONAL_ID,
  SPV_OPERAND_TYPE_OPTIONAL_IMAGE,
  SPV_OPERAND_TYPE_OPTIONAL_MEMORY_ACCESS,
  SPV_OPERAND_TYPE_OPTIONAL_LITERAL_INTEGER,
  SPV_OPERAND_TYPE_OPTIONAL_LITERAL_NUMBER,
  SPV_OPERAND_TYPE_OPTIONAL_TYPED_LITERAL_INTEGER,
  SPV_OPERAND_TYPE_OPTIONAL_LITERAL_STRING,
  SPV_OPERAND_TYPE_OPTIONAL_ACCESS_QUALIFIER,
  SPV_OPERAND_TYPE_OPTIONAL_CIV,
  SPV_OPERAND_TYPE_OPTIONAL_FPENCODING,
  SPV_OPERAND_TYPE_VARIABLE_ID,
  SPV_OPERAND_TYPE_VARIABLE_LITERAL_INTEGER,
  SPV_OPERAND_TYPE_VARIABLE_LITERAL_INTEGER_ID,
  SPV_OPERAND_TYPE_VARIABLE_ID_LITERAL_INTEGER,
  SPV_OPERAND_TYPE_DEBUG_INFO_FLAGS,
  SPV_OPERAND_TYPE_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING,
  SPV_OPERAND_TYPE_DEBUG_COMPOSITE_TYPE,
  SPV_OPERAND_TYPE_DEBUG_TYPE_QUALIFIER,
  SPV_OPERAND_TYPE_DEBUG_OPERATION,
  SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_INFO_FLAGS,
  SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING,
  SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_COMPOSITE_TYPE,
  SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_TYPE_QUALIFIER,
  SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_OPERATION,
  SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_IMPORTED_ENTITY,
  SPV_OPERAND_TYPE_FPDENORM_MODE,
  SPV_OPERAND_TYPE_FPOPERATION_MODE,
  SPV_OPERAND_TYPE_QUANTIZATION_MODES,
  SPV_OPERAND_TYPE_OVERFLOW_MODES,
  SPV_OPERAND_TYPE_RAY_FLAGS,
  SPV_OPERAND_TYPE_RAY_QUERY_INTERSECTION,
  SPV_OPERAND_TYPE_RAY_QUERY_COMMITTED_INTERSECTION_TYPE,
  SPV_OPERAND_TYPE_RAY_QUERY_CANDIDATE_INTERSECTION_TYPE,
  SPV_OPERAND_TYPE_PACKED_VECTOR_FORMAT,
  SPV_OPERAND_TYPE_OPTIONAL_PACKED_VECTOR_FORMAT,
  SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_OPERANDS,
  SPV_OPERAND_TYPE_OPTIONAL_COOPERATIVE_MATRIX_OPERANDS,
  SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_LAYOUT,
  SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_USE,
  SPV_OPERAND_TYPE_INITIALIZATION_MODE_QUALIFIER,
  SPV_OPERAND_TYPE_HOST_ACCESS_QUALIFIER,
  SPV_OPERAND_TYPE_LOAD_CACHE_CONTROL,
  SPV_OPERAND_TYPE_STORE_CACHE_CONTROL,
  SPV_OPERAND_TYPE_NAMED_MAXIMUM_NUMBER_OF_REGISTERS,
  SPV_OPERAND_TYPE_RAW_ACCESS_CHAIN_OPERANDS,
  SPV_OPERAND_TYPE_OPTIONAL_RAW_ACCESS_CHAIN_OPERANDS,
  SPV_OPERAND_TYPE_TENSOR_CLAMP_MODE,
  SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_REDUCE,
  SPV_OPERAND_TYPE_TENSOR_ADDRESSING_OPERANDS,
  SPV_OPERAND_TYPE_MATRIX_MULTIPLY_ACCUMULATE_OPERANDS,
  SPV_OPERAND_TYPE_OPTIONAL_MATRIX_MULTIPLY_ACCUMULATE_OPERANDS,
  SPV_OPERAND_TYPE_COOPERATIVE_VECTOR_MATRIX_LAYOUT,
  SPV_OPERAND_TYPE_COMPONENT_TYPE,
  SPV_OPERAND_TYPE_KERNEL_PROPERTY_FLAGS,
  SPV_OPERAND_TYPE_SHDEBUG100_BUILD_IDENTIFIER_FLAGS,
  SPV_OPERAND_TYPE_SHDEBUG100_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING,
  SPV_OPERAND_TYPE_SHDEBUG100_DEBUG_COMPOSITE_TYPE,
  SPV_OPERAND_TYPE_SHDEBUG100_DEBUG_IMPORTED_ENTITY,
  SPV_OPERAND_TYPE_SHDEBUG100_DEBUG_INFO_FLAGS,
  SPV_OPERAND_TYPE_SHDEBUG100_DEBUG_OPERATION,
  SPV_OPERAND_TYPE_SHDEBUG100_DEBUG_TYPE_QUALIFIER,
  SPV_OPERAND_TYPE_TENSOR_OPERANDS,
  SPV_OPERAND_TYPE_OPTIONAL_TENSOR_OPERANDS,
  SPV_OPERAND_TYPE_OPTIONAL_CAPABILITY,
  SPV_OPERAND_TYPE_VARIABLE_CAPABILITY,
  SPV_OPERAND_TYPE_GATHER_MODES,
  SPV_OPERAND_TYPE_NUM_OPERAND_TYPES,
  SPV_FORCE_32BIT_spv_operand_type_t = 2147483647,
} spv_operand_type_t;

// How the bits of a literal number are read.
typedef enum spv_number_kind_t {
  SPV_NUMBER_NONE = 0,
  SPV_NUMBER_UNSIGNED_INT,
  SPV_NUMBER_SIGNED_INT,
  SPV_NUMBER_FLOATING,
} spv_number_kind_t;

// The encoding that a float type names.
typedef enum spv_fp_encoding_t {
  SPV_FP_ENCODING_UNKNOWN = 0,
  SPV_FP_ENCODING_IEEE754_BINARY16,
  SPV_FP_ENCODING_IEEE754_BINARY32,
  SPV_FP_ENCODING_IEEE754_BINARY64,
  SPV_FP_ENCODING_BFLOAT16,
  SPV_FP_ENCODING_FLOAT8_E4M3,
  SPV_FP_ENCODING_FLOAT8_E5M2,
  SPV_FP_ENCODING_FLOAT6_E2M3,
  SPV_FP_ENCODING_FLOAT6_E3M2,
  SPV_FP_ENCODING_FLOAT4_E2M1,
  SPV_FP_ENCODING_FLOAT8_UNSIGNED_E8M0,
  SPV_FP_ENCODING_MXINT8,
} spv_fp_encoding_t;

// The severity of a message.
typedef enum spv_message_level_t {
  SPV_MSG_FATAL,
  SPV_MSG_INTERNAL_ERROR,
  SPV_MSG_ERROR,
  SPV_MSG_WARNING,
  SPV_MSG_INFO,
  SPV_MSG_DEBUG,
} spv_message_level_t;

// The bits of the options of `spvTextToBinaryWithOptions`.
typedef enum spv_text_to_binary_options_t {
  SPV_TEXT_TO_BINARY_OPTION_NONE = 1,
  SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS = 2,
  SPV_FORCE_32BIT_spv_text_to_binary_options_t = 2147483647,
} spv_text_to_binary_options_t;

// The bits of the options of `spvBinaryToText`.
typedef enum spv_binary_to_text_options_t {
  SPV_BINARY_TO_TEXT_OPTION_NONE = 1,
  SPV_BINARY_TO_TEXT_OPTION_PRINT = 2,
  SPV_BINARY_TO_TEXT_OPTION_COLOR = 4,
  SPV_BINARY_TO_TEXT_OPTION_INDENT = 8,
  SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET = 16,
  SPV_BINARY_TO_TEXT_OPTION_NO_HEADER = 32,
  SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES = 64,
  SPV_BINARY_TO_TEXT_OPTION_COMMENT = 128,
  SPV_BINARY_TO_TEXT_OPTION_NESTED_INDENT = 256,
  SPV_BINARY_TO_TEXT_OPTION_REORDER_BLOCKS = 512,
  SPV_BINARY_TO_TEXT_OPTION_HANDLE_UNKNOWN_OPCODES = 1024,
  SPV_FORCE_32BIT_spv_binary_to_text_options_t = 2147483647,
} spv_binary_to_text_options_t;

// Holds a target environment. It never changes, so any number of threads may share it.
typedef struct spv_context_t spv_context_t;

// What a module is validated against, besides its environment. Threads may share options that none of them sets.
typedef struct spv_validator_options_t spv_validator_options_t;

// A place in the input.
typedef struct spv_position_t {
  // In a text, counting from 0.
  size_t line;
  // In a text, counting from 0.
  size_t column;
  // In a text, the byte. In a binary, the instruction counting from 1, or 0 for none.
  size_t index;
} spv_position_t;

// Why a call failed. A function that takes a `spv_diagnostic *` stores null there, or a diagnostic that the caller
// must destroy. That pointer may itself be null.
typedef struct spv_diagnostic_t {
  struct spv_position_t position;
  char *error;
  bool isTextSource;
} spv_diagnostic_t;

typedef struct spv_diagnostic_t *spv_diagnostic;

// Is shown the header, and returns `SPV_SUCCESS` to go on.
typedef enum spv_result_t (*spv_parsed_header_fn_t)(void *user_data,
                                                    enum spv_endianness_t endian,
                                                    uint32_t magic,
                                                    uint32_t version,
                                                    uint32_t generator,
                                                    uint32_t id_bound,
                                                    uint32_t reserved);

// Where an operand is within its instruction, and what it is.
typedef struct spv_parsed_operand_t {
  // In words, from the start of the instruction.
  uint16_t offset;
  uint16_t num_words;
  enum spv_operand_type_t type;
  // These three describe a literal number, and are zero for anything else.
  enum spv_number_kind_t number_kind;
  uint32_t number_bit_width;
  enum spv_fp_encoding_t fp_encoding;
} spv_parsed_operand_t;

// One instruction. It and its arrays last only until the callback returns.
typedef struct spv_parsed_instruction_t {
  // In this machine's byte order.
  const uint32_t *words;
  uint16_t num_words;
  uint16_t opcode;
  // The set of an extended instruction.
  enum spv_ext_inst_type_t ext_inst_type;
  // Zero if it has none.
  uint32_t type_id;
  // Zero if it has none.
  uint32_t result_id;
  const struct spv_parsed_operand_t *operands;
  uint16_t num_operands;
} spv_parsed_instruction_t;

// Is shown an instruction, and returns `SPV_SUCCESS` to go on.
typedef enum spv_result_t (*spv_parsed_instruction_fn_t)(void *user_data,
                                                         const struct spv_parsed_instruction_t *parsed_instruction);

// A module for `spvBinaryDestroy` to free.
typedef struct spv_binary_t {
  uint32_t *code;
  size_t wordCount;
} spv_binary_t;

typedef struct spv_binary_t *spv_binary;

// A text for `spvTextDestroy` to free.
typedef struct spv_text_t {
  const char *str;
  // Without the nul that follows it.
  size_t length;
} spv_text_t;

typedef struct spv_text_t *spv_text;

// A module that the caller owns.
typedef struct spv_const_binary_t {
  const uint32_t *code;
  size_t wordCount;
} spv_const_binary_t;

// The five words of a header.
typedef struct spv_parsed_header_t {
  uint32_t magic;
  uint32_t version;
  uint32_t generator;
  uint32_t bound;
  uint32_t reserved;
} spv_parsed_header_t;

typedef struct spv_const_binary_t *spv_const_binary;

typedef struct spv_position_t *spv_position;

typedef struct spv_context_t *spv_context;

typedef const struct spv_context_t *spv_const_context;

typedef struct spv_validator_options_t *spv_validator_options;

typedef const struct spv_validator_options_t *spv_const_validator_options;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A new context, or null if `env` is not a target environment.
struct spv_context_t *spvContextCreate(enum spv_target_env env);

// Frees a context. Like each function that destroys something, it takes null too.
void spvContextDestroy(struct spv_context_t *context);

// The release of SPIRV-Tools whose interface this is.
const char *spvSoftwareVersionString(void);

// The version of spvx, and that release.
const char *spvSoftwareVersionDetailsString(void);

// A target environment in words; empty if `env` is none.
const char *spvTargetEnvDescription(enum spv_target_env env);

// Finds the environment whose name, such as "vulkan1.3", `s` starts with. If there is none, this returns false and
// stores `SPV_ENV_UNIVERSAL_1_0`.
bool spvParseTargetEnv(const char *s, enum spv_target_env *env);

// Finds the oldest Vulkan environment that has both versions. The first is as `VK_MAKE_API_VERSION` packs it, and
// the second as a module's header does.
bool spvParseVulkanEnv(uint32_t vulkan_ver, uint32_t spirv_ver, enum spv_target_env *env);

// The name of an opcode without its "Op", or "unknown".
const char *spvOpcodeString(uint32_t opcode);

// A diagnostic with copies of the position and the message.
spv_diagnostic spvDiagnosticCreate(const struct spv_position_t *position, const char *message);

// Frees a diagnostic.
void spvDiagnosticDestroy(spv_diagnostic diagnostic);

// Prints a diagnostic to standard error.
enum spv_result_t spvDiagnosticPrint(const struct spv_diagnostic_t *diagnostic);

// New options: the limits of the specification, and nothing relaxed.
struct spv_validator_options_t *spvValidatorOptionsCreate(void);

// Frees options.
void spvValidatorOptionsDestroy(struct spv_validator_options_t *options);

// Sets the most that a valid module may have of something.
void spvValidatorOptionsSetUniversalLimit(struct spv_validator_options_t *options,
                                          enum spv_validator_limit limit_type,
                                          uint32_t limit);

// Permits a store between different structure types of the same layout.
void spvValidatorOptionsSetRelaxStoreStruct(struct spv_validator_options_t *options, bool val);

// Permits variables that hold pointers, and functions that return them, under logical addressing.
void spvValidatorOptionsSetRelaxLogicalPointer(struct spv_validator_options_t *options, bool val);

// `VK_KHR_relaxed_block_layout`, which Vulkan 1.1 and later always have.
void spvValidatorOptionsSetRelaxBlockLayout(struct spv_validator_options_t *options, bool val);

// `VK_KHR_uniform_buffer_standard_layout`.
void spvValidatorOptionsSetUniformBufferStandardLayout(struct spv_validator_options_t *options, bool val);

// `VK_EXT_scalar_block_layout`.
void spvValidatorOptionsSetScalarBlockLayout(struct spv_validator_options_t *options, bool val);

// The scalar layout for blocks in workgroup memory.
void spvValidatorOptionsSetWorkgroupScalarBlockLayout(struct spv_validator_options_t *options, bool val);

// Leaves the offsets and strides of blocks unchecked.
void spvValidatorOptionsSetSkipBlockLayout(struct spv_validator_options_t *options, bool val);

// Permits `LocalSizeId` before Vulkan 1.3, as `VK_KHR_maintenance4` does.
void spvValidatorOptionsSetAllowLocalSizeId(struct spv_validator_options_t *options, bool val);

// Permits the `Offset` image operand beyond gathers, as `VK_KHR_maintenance8` does.
void spvValidatorOptionsSetAllowOffsetTextureOperand(struct spv_validator_options_t *options, bool val);

// Permits bit operations on integers of other than 32 bits, as `VK_KHR_maintenance9` does.
void spvValidatorOptionsSetAllowVulkan32BitBitwise(struct spv_validator_options_t *options, bool val);

// Permits what DXC emits before it legalizes a module. This sets the relaxing of logical pointers to `val` too.
void spvValidatorOptionsSetBeforeHlslLegalization(struct spv_validator_options_t *options, bool val);

// Has no effect: messages always use readable names, which cost nothing while a module is valid.
void spvValidatorOptionsSetFriendlyNames(struct spv_validator_options_t *options, bool val);

// Sets the size and alignment of buffer and acceleration structure descriptors in a heap.
void spvValidatorOptionsSetBufferDescriptorLayout(struct spv_validator_options_t *options,
                                                  uint32_t size,
                                                  uint32_t alignment);

// Sets the size and alignment of image and sampled image descriptors in a heap.
void spvValidatorOptionsSetImageDescriptorLayout(struct spv_validator_options_t *options,
                                                 uint32_t size,
                                                 uint32_t alignment);

// Sets the size and alignment of sampler descriptors in a heap.
void spvValidatorOptionsSetSamplerDescriptorLayout(struct spv_validator_options_t *options,
                                                   uint32_t size,
                                                   uint32_t alignment);

// Sets the size and alignment of tensor descriptors in a heap.
void spvValidatorOptionsSetTensorDescriptorLayout(struct spv_validator_options_t *options,
                                                  uint32_t size,
                                                  uint32_t alignment);

// Shows the header and then each instruction to the callbacks, which may be null and must not throw. It stops at
// the first fault. It also stops if a callback returns anything but `SPV_SUCCESS`, and returns that.
enum spv_result_t spvBinaryParse(const struct spv_context_t *context,
                                 void *user_data,
                                 const uint32_t *words,
                                 size_t num_words,
                                 spv_parsed_header_fn_t parse_header,
                                 spv_parsed_instruction_fn_t parse_instruction,
                                 spv_diagnostic *diagnostic);

// Assembles `length` bytes of text, or those before a nul, into a module of the newest version that the context's
// environment takes.
enum spv_result_t spvTextToBinary(const struct spv_context_t *context,
                                  const char *text,
                                  size_t length,
                                  spv_binary *binary,
                                  spv_diagnostic *diagnostic);

// As `spvTextToBinary`, with bits of `spv_text_to_binary_options_t`.
enum spv_result_t spvTextToBinaryWithOptions(const struct spv_context_t *context,
                                             const char *text,
                                             size_t length,
                                             uint32_t options,
                                             spv_binary *binary,
                                             spv_diagnostic *diagnostic);

// Disassembles a module, with bits of `spv_binary_to_text_options_t`. With `SPV_BINARY_TO_TEXT_OPTION_PRINT` the
// text goes to standard output, and `text` is not used.
enum spv_result_t spvBinaryToText(const struct spv_context_t *context,
                                  const uint32_t *binary,
                                  size_t word_count,
                                  uint32_t options,
                                  spv_text *text,
                                  spv_diagnostic *diagnostic);

// Frees a text.
void spvTextDestroy(spv_text text);

// Frees a module.
void spvBinaryDestroy(spv_binary binary);

// Validates a module for the context's environment. The diagnostic is one finding; `spvx_validate` gives all.
enum spv_result_t spvValidateWithOptions(const struct spv_context_t *context,
                                         const struct spv_validator_options_t *options,
                                         const struct spv_const_binary_t *binary,
                                         spv_diagnostic *diagnostic);

// As `spvValidateWithOptions`, with the default options.
enum spv_result_t spvValidate(const struct spv_context_t *context,
                              const struct spv_const_binary_t *binary,
                              spv_diagnostic *diagnostic);

// As `spvValidate`, for bare words.
enum spv_result_t spvValidateBinary(const struct spv_context_t *context,
                                    const uint32_t *words,
                                    size_t num_words,
                                    spv_diagnostic *diagnostic);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  // INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_

// Stands for a 32-bit number that is absent, or cannot be evaluated.
#define SPVX_NONE 4294967295

// Likewise for a size, offset or stride of 64 bits.
#define SPVX_NO_SIZE 18446744073709551615ull

// What decides a length.
typedef enum spvx_length_kind {
  SPVX_LENGTH_FIXED,
  // Specialization does, and the value is the outcome.
  SPVX_LENGTH_SPECIALIZED,
  // The host does.
  SPVX_LENGTH_UNBOUNDED,
  // It cannot be evaluated.
  SPVX_LENGTH_UNKNOWN,
} spvx_length_kind;

// The kinds of type.
typedef enum spvx_type_kind {
  SPVX_TYPE_OTHER,
  SPVX_TYPE_SCALAR,
  SPVX_TYPE_VECTOR,
  SPVX_TYPE_MATRIX,
  SPVX_TYPE_ARRAY,
  SPVX_TYPE_STRUCT,
  // In a block, a buffer device address.
  SPVX_TYPE_POINTER,
  SPVX_TYPE_IMAGE,
  SPVX_TYPE_SAMPLED_IMAGE,
  SPVX_TYPE_SAMPLER,
  SPVX_TYPE_ACCELERATION_STRUCTURE,
  SPVX_TYPE_TENSOR,
} spvx_type_kind;

// How the bits of a scalar are read.
typedef enum spvx_scalar_kind {
  SPVX_SCALAR_NONE,
  SPVX_SCALAR_BOOL,
  SPVX_SCALAR_UNSIGNED,
  SPVX_SCALAR_SIGNED,
  SPVX_SCALAR_FLOAT,
} spvx_scalar_kind;

// How a fragment input comes from the values at the vertices.
typedef enum spvx_interpolation {
  SPVX_INTERPOLATION_SMOOTH,
  SPVX_INTERPOLATION_FLAT,
  SPVX_INTERPOLATION_NO_PERSPECTIVE,
  SPVX_INTERPOLATION_EXPLICIT,
} spvx_interpolation;

// The bits of what is done with a resource. It has none if only its size is asked for.
typedef enum spvx_access {
  SPVX_ACCESS_READ = 1,
  SPVX_ACCESS_WRITE = 2,
  // This does not set the other two.
  SPVX_ACCESS_ATOMIC = 4,
} spvx_access;

// The bits of what `spvx_edit` strips.
typedef enum spvx_strip {
  // Source text and the record of tools.
  SPVX_STRIP_SOURCE = 1,
  SPVX_STRIP_LINES = 2,
  SPVX_STRIP_NAMES = 4,
  // Debug information, and the non-semantic sets that have no bit of their own.
  SPVX_STRIP_NON_SEMANTIC = 8,
  // Semantics, user types and counter buffers.
  SPVX_STRIP_HLSL = 16,
  // All of the above.
  SPVX_STRIP_ALL = 31,
  SPVX_STRIP_DEBUG_PRINTF = 32,
  SPVX_STRIP_CLSPV_REFLECTION = 64,
} spvx_strip;

// The bits of the options of `spvx_link`, which are the flags of `spirv-link`.
typedef enum spvx_link_option {
  SPVX_LINK_CREATE_LIBRARY = 1,
  SPVX_LINK_ALLOW_PARTIAL_LINKAGE = 2,
  SPVX_LINK_ALLOW_POINTER_MISMATCH = 4,
  SPVX_LINK_USE_HIGHEST_VERSION = 8,
} spvx_link_option;

// Has the layout of `VkSpecializationMapEntry`.
typedef struct spvx_specialization_entry {
  uint32_t id;
  uint32_t offset;
  size_t size;
} spvx_specialization_entry;

// Has the layout of `VkSpecializationInfo`, so a pointer to one can be cast. A boolean takes 4 bytes.
typedef struct spvx_specialization {
  uint32_t entry_count;
  const struct spvx_specialization_entry *entries;
  size_t data_size;
  const void *data;
} spvx_specialization;

// A new name for an entry point.
typedef struct spvx_rename {
  const char *from;
  const char *to;
} spvx_rename;

// A new place for a descriptor.
typedef struct spvx_rebind {
  uint32_t from_set;
  uint32_t from_binding;
  uint32_t to_set;
  uint32_t to_binding;
} spvx_rebind;

// Edits, in the order in which they are made. Zeros ask for none.
typedef struct spvx_edits {
  // Constants to freeze, or null. One that the module lacks is an error.
  const struct spvx_specialization *specialization;
  // Freezes all other constants at their defaults.
  bool freeze_specs;
  // Bits of `spvx_strip`.
  uint32_t strip;
  // The one entry point to keep, or null. This prunes too.
  const char *entry_point;
  // Points to its execution model, if several have that name; else null.
  const uint32_t *entry_point_model;
  // Drops unreachable functions and unused variables, types and constants.
  bool prune;
  const struct spvx_rename *renames;
  size_t rename_count;
  const struct spvx_rebind *rebinds;
  size_t rebind_count;
  // Numbers the ids from 1, without gaps.
  bool compact_ids;
} spvx_edits;

// One module to link.
typedef struct spvx_link_input {
  // What messages call it. If this is null, they number it from 1.
  const char *name;
  const uint32_t *words;
  size_t word_count;
} spvx_link_input;

// An instruction, and one of its operands.
typedef struct spvx_place {
  // Counting from 1.
  size_t instruction;
  // Where it starts, in words.
  size_t offset;
  // The word of the operand within it; 0 for the instruction as a whole.
  size_t word;
  // The instruction with readable names.
  const char *text;
  // The bytes of `text` that show the operand.
  size_t mark_start;
  size_t mark_end;
  // The file that it was compiled from, or null if the module does not say.
  const char *source_file;
  // Counting from 1; 0 if it is not known.
  uint32_t source_line;
  uint32_t source_column;
  // That line, or null if the module does not hold the source.
  const char *source_text;
} spvx_place;

// A place that explains a finding.
typedef struct spvx_related {
  // Such as "declared here".
  const char *note;
  struct spvx_place place;
} spvx_related;

// One broken rule. Its strings hold no control characters.
typedef struct spvx_finding {
  // The name that `spvx explain` takes.
  const char *rule;
  // Vulkan's identifier, or null.
  const char *vuid;
  // The code of `libspirv.h` for its kind.
  spv_result_t result;
  const char *message;
  // The option, capability or target under which this would be valid, or null.
  const char *help;
  // Null for the header, and for something that the module lacks.
  const struct spvx_place *place;
  const struct spvx_related *related;
  size_t related_count;
} spvx_finding;

// The independent faults of a module.
typedef struct spvx_report {
  const struct spvx_finding *findings;
  size_t finding_count;
  // Whether validation stopped at its limit of findings.
  bool is_truncated;
} spvx_report;

// How many elements an array has, or how many descriptors a binding.
typedef struct spvx_length {
  enum spvx_length_kind kind;
  // Zero if it is unbounded or unknown.
  uint64_t value;
} spvx_length;

// The type of a scalar.
typedef struct spvx_scalar_type {
  enum spvx_scalar_kind kind;
  // In bits. A boolean has the 32 of a `VkBool32`.
  uint32_t width;
  // The `FPEncoding` of a float that is not IEEE 754; else `SPVX_NONE`.
  uint32_t encoding;
} spvx_scalar_type;

// One member of a structure.
typedef struct spvx_member {
  const char *name;
  const struct spvx_type *type;
  // Within its structure.
  uint64_t offset;
  // For an array or matrix, the stride times the elements or vectors. A runtime array has zero.
  uint64_t size;
  // Zero unless it is a matrix or an array of them.
  uint32_t matrix_stride;
  bool is_row_major;
  bool is_readable;
  bool is_writable;
} spvx_member;

// The shape of an image.
typedef struct spvx_image {
  uint32_t dim;
  // An `ImageFormat` of SPIR-V.
  uint32_t format;
  // 0 for no, 1 for yes, 2 if the module does not say.
  uint32_t depth;
  bool is_arrayed;
  bool is_multisampled;
  bool is_storage;
} spvx_image;

// One type. Only pointers form cycles. Fields that its kind has no use for are zero, null or empty.
typedef struct spvx_type {
  enum spvx_type_kind kind;
  uint32_t id;
  // That of a structure.
  const char *name;
  // In bytes, never rounded up; `SPVX_NO_SIZE` if it is opaque. A matrix in a block has the size of its member.
  uint64_t size;
  // That of a scalar, or of the components of a vector, matrix, image or tensor.
  struct spvx_scalar_type scalar;
  // The components of a vector, or of a matrix's column.
  uint32_t rows;
  uint32_t columns;
  // That of a pointer.
  uint32_t storage_class;
  // An array's element, or a typed pointer's pointee.
  const struct spvx_type *element;
  // An array's length, or a tensor's rank.
  struct spvx_length length;
  // That of an array or a pointer, or `SPVX_NO_SIZE` if it has none.
  uint64_t stride;
  // In the order of declaration.
  const struct spvx_member *members;
  size_t member_count;
  const struct spvx_image *image;
  // A tensor's extents, if the module states them.
  const uint64_t *shape;
  size_t shape_count;
} spvx_type;

// The layout of a buffer.
typedef struct spvx_block {
  // Its structure; null for what is no buffer.
  const struct spvx_type *type;
  // The end of its fixed part, never rounded up: with a runtime array, that array's offset.
  uint64_t size;
  // The stride of its runtime array, or zero.
  uint64_t runtime_stride;
} spvx_block;

// A variable that descriptors back.
typedef struct spvx_binding {
  // A GLSL block without an instance name has none, but its type has.
  const char *name;
  uint32_t id;
  uint32_t set;
  uint32_t binding;
  // A `VkDescriptorType`.
  int32_t descriptor_type;
  // Over all dimensions.
  struct spvx_length count;
  // Arrays included.
  const struct spvx_type *type;
  struct spvx_block block;
  bool is_readable;
  bool is_writable;
  // Whether a neighbour has the same set and binding.
  bool is_aliased;
  // Or `SPVX_NONE`.
  uint32_t input_attachment_index;
  // The buffer that holds the counter of this HLSL buffer, or null.
  const struct spvx_binding *counter;
  // The HLSL type, such as "rwstructuredbuffer:<Light>".
  const char *user_type;
} spvx_binding;

// A variable that needs descriptors, but has no binding.
typedef struct spvx_unbound {
  const char *name;
  uint32_t id;
  // A `VkDescriptorType`.
  int32_t descriptor_type;
} spvx_unbound;

// A push-constant variable, and its range: from the lowest offset of a member to the end of the highest.
typedef struct spvx_push_block {
  const char *name;
  const struct spvx_type *type;
  uint32_t id;
  uint32_t offset;
  uint32_t size;
} spvx_push_block;

// A constant that the host can set.
typedef struct spvx_spec_constant {
  const char *name;
  // The number by which the host sets it.
  uint32_t spec_id;
  uint32_t id;
  struct spvx_scalar_type type;
  // The value in the module, with zeros above its width.
  uint64_t default_bits;
  // The value with specialization applied.
  uint64_t bits;
} spvx_spec_constant;

// A number that is a literal or comes from a constant.
typedef struct spvx_extent {
  // With specialization applied, or `SPVX_NONE`.
  uint32_t value;
  // The number by which the host sets it, or `SPVX_NONE`.
  uint32_t spec_id;
} spvx_extent;

// An execution mode.
typedef struct spvx_mode {
  uint32_t mode;
  const struct spvx_extent *operands;
  size_t operand_count;
} spvx_mode;

// An input or output, or a member of one.
typedef struct spvx_variable {
  const char *name;
  // Without the dimension that `vertices` gives.
  const struct spvx_type *type;
  uint32_t id;
  // The first, or `SPVX_NONE`.
  uint32_t location;
  // How many it takes.
  uint32_t location_count;
  uint32_t component;
  // The input of the blend equation that a fragment output feeds.
  uint32_t index;
  // The `VkFormat` of a scalar or vector, or of each element or column; else zero.
  int32_t format;
  // Or `SPVX_NONE`.
  uint32_t built_in;
  enum spvx_interpolation interpolation;
  // If `is_per_vertex`, the length of the outer array, which takes no locations.
  struct spvx_length vertices;
  bool is_per_vertex;
  bool is_centroid;
  bool is_per_sample;
  bool is_per_patch;
  bool is_per_primitive;
  bool is_used;
  // Its HLSL semantic.
  const char *semantic;
  const struct spvx_variable *members;
  size_t member_count;
} spvx_variable;

// A part of a block that is used as a whole.
typedef struct spvx_member_use {
  // The index of a member at each level of structures; arrays are passed over. Empty for the block itself.
  const uint32_t *path;
  size_t path_length;
  // Bits of `spvx_access`.
  uint32_t access;
} spvx_member_use;

// What an entry point does with one resource.
typedef struct spvx_usage {
  // Bits of `spvx_access`.
  uint32_t access;
  const struct spvx_member_use *members;
  size_t member_count;
} spvx_usage;

// An entry point's use of a binding.
typedef struct spvx_binding_use {
  const struct spvx_binding *binding;
  struct spvx_usage usage;
} spvx_binding_use;

// An image that is read through a sampler.
typedef struct spvx_sampling {
  const struct spvx_binding *image;
  const struct spvx_binding *sampler;
} spvx_sampling;

// One way in which an entry point reads a descriptor heap.
typedef struct spvx_heap_use {
  const char *name;
  // The built-in `ResourceHeapEXT` or `SamplerHeapEXT`.
  uint32_t heap;
  // A `VkDescriptorType`, or -1 for plain data.
  int32_t descriptor_type;
  // That of the descriptor or data, or null.
  const struct spvx_type *type;
  // `SPVX_NO_SIZE` if the device decides.
  uint64_t stride;
  struct spvx_block block;
  struct spvx_usage usage;
} spvx_heap_use;

// One entry point.
typedef struct spvx_entry_point {
  const char *name;
  uint32_t execution_model;
  // A `VkShaderStageFlagBits`; zero for a kernel.
  uint32_t stage;
  const struct spvx_mode *modes;
  size_t mode_count;
  // All `SPVX_NONE` in a stage that has none.
  struct spvx_extent workgroup_size[3];
  // The bytes of the workgroup variables that it uses.
  uint64_t workgroup_memory;
  // Built-ins included.
  const struct spvx_variable *inputs;
  size_t input_count;
  const struct spvx_variable *outputs;
  size_t output_count;
  // The bindings that its code refers to.
  const struct spvx_binding_use *bindings;
  size_t binding_count;
  // The push constants that its code refers to, or null.
  const struct spvx_push_block *push_constants;
  struct spvx_usage push_usage;
  // What its interface lists although its code never refers to it. Vulkan wants these in the layout.
  const struct spvx_binding *const *listed_bindings;
  size_t listed_binding_count;
  const struct spvx_push_block *listed_push_block;
  struct spvx_block shader_record;
  const struct spvx_sampling *samplings;
  size_t sampling_count;
  const struct spvx_heap_use *heap_uses;
  size_t heap_use_count;
} spvx_entry_point;

// The description of one module. It outlives the module's words, and any number of threads may read it.
//
// A name is UTF-8, and empty where the module gives none. Enumerants have their numbers in SPIR-V, unless a comment
// names a type of Vulkan.
typedef struct spvx_reflection {
  // As in the header.
  uint32_t version;
  uint32_t generator;
  // `SPVX_NONE` without an `OpSource`.
  uint32_t source_language;
  uint32_t source_version;
  const char *source_file;
  const uint32_t *capabilities;
  size_t capability_count;
  const char *const *extensions;
  size_t extension_count;
  // Every variable with a binding, used or not, by set and binding.
  const struct spvx_binding *bindings;
  size_t binding_count;
  // The variables that need descriptors, but have no binding.
  const struct spvx_unbound *unbound;
  size_t unbound_count;
  // Every push-constant variable, used or not.
  const struct spvx_push_block *push_blocks;
  size_t push_block_count;
  // By id.
  const struct spvx_spec_constant *spec_constants;
  size_t spec_constant_count;
  const struct spvx_entry_point *entry_points;
  size_t entry_point_count;
  // The types that the rest points to.
  const struct spvx_type *types;
  size_t type_count;
} spvx_reflection;

// One stage of a pipeline.
typedef struct spvx_shader {
  // As `spvx_reflect` gave it.
  const struct spvx_reflection *reflection;
  // A place in its `entry_points`.
  size_t entry_point;
} spvx_shader;

// What a `VkDescriptorSetLayoutBinding` needs.
typedef struct spvx_layout_binding {
  uint32_t binding;
  // A `VkDescriptorType`.
  int32_t descriptor_type;
  // The most descriptors that any stage declares.
  struct spvx_length count;
  // `VkShaderStageFlags`.
  uint32_t stages;
  // Bits of `spvx_access`.
  uint32_t access;
  // False if interfaces list it, but no code refers to it.
  bool is_used;
  const char *name;
} spvx_layout_binding;

// The bindings of a `VkDescriptorSetLayout`, in rising order.
typedef struct spvx_set_layout {
  uint32_t set;
  const struct spvx_layout_binding *bindings;
  size_t binding_count;
} spvx_set_layout;

// Has the layout of `VkPushConstantRange`.
typedef struct spvx_push_range {
  uint32_t stages;
  uint32_t offset;
  uint32_t size;
} spvx_push_range;

// A place where shaders do not fit.
typedef struct spvx_misfit {
  // Such as "binding_conflict" or "missing_output".
  const char *kind;
  // Whether the pipeline is invalid. Otherwise it is likely a mistake, or needs a feature.
  bool is_error;
  // The shaders at odds, by their place in the caller's array.
  size_t shaders[2];
  const char *message;
} spvx_misfit;

// One way to meet a need. All of its parts must hold; those that it lacks are null.
typedef struct spvx_support {
  // As `VK_MAKE_API_VERSION` packs it.
  uint32_t vulkan_version;
  const char *extension;
  // A structure of features or properties, and its member.
  const char *structure;
  const char *member;
  // The value or bit that a property must have.
  const char *value;
} spvx_support;

// One thing that the shaders ask of a device.
typedef struct spvx_need {
  // Such as "capability Float64".
  const char *cause;
  const struct spvx_support *any_of;
  size_t any_of_count;
} spvx_need;

// What several entry points need together.
typedef struct spvx_pipeline {
  // The sets that hold anything, in rising order.
  const struct spvx_set_layout *sets;
  size_t set_count;
  const struct spvx_push_range *push_ranges;
  size_t push_range_count;
  const struct spvx_misfit *misfits;
  size_t misfit_count;
  // The oldest version on which every need can be met, as `VK_MAKE_API_VERSION` packs it.
  uint32_t vulkan_version;
  // The needs that this version alone does not meet.
  const struct spvx_need *needs;
  size_t need_count;
} spvx_pipeline;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Stores an edited copy of a module, in this machine's byte order, for `spvBinaryDestroy` to free; or null.
// Returns `SPV_ERROR_INVALID_VALUE` if the edits do not suit the module.
spv_result_t spvx_edit(const uint32_t *words,
                       size_t word_count,
                       const struct spvx_edits *edits,
                       spv_binary *result,
                       spv_diagnostic *diagnostic);

// Stores the linked module, for `spvBinaryDestroy` to free; or null.
spv_result_t spvx_link(const struct spvx_link_input *inputs,
                       size_t input_count,
                       uint32_t options,
                       spv_binary *result,
                       spv_diagnostic *diagnostic);

// Validates a module, and stores a report unless it is valid or the call is wrong; else it stores null.
// The result is that of `spvValidateWithOptions`. `options` may be null.
spv_result_t spvx_validate(const spv_context_t *context,
                           const spv_validator_options_t *options,
                           const uint32_t *words,
                           size_t word_count,
                           struct spvx_report **report);

// Frees a report, and all that it points to.
void spvx_report_destroy(struct spvx_report *report);

// Merges shaders, which may come in any order, and stores the pipeline or null. Misfits are no failure.
// The pipeline may outlive the reflections.
spv_result_t spvx_merge(const struct spvx_shader *shaders,
                        size_t shader_count,
                        struct spvx_pipeline **pipeline,
                        spv_diagnostic *diagnostic);

// Frees a pipeline, and all that it points to.
void spvx_pipeline_destroy(struct spvx_pipeline *pipeline);

// Describes a module, which need not be valid, and stores the reflection or null. `specialization` may be null.
spv_result_t spvx_reflect(const uint32_t *words,
                          size_t word_count,
                          const struct spvx_specialization *specialization,
                          struct spvx_reflection **reflection,
                          spv_diagnostic *diagnostic);

// Frees a reflection, and all that it points to.
void spvx_reflection_destroy(struct spvx_reflection *reflection);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  // SPVX_H
