// The classes SpirvTools and ValidatorOptions of SPIRV-Tools' C++ interface, inline, on the functions of spvx.h.

#ifndef SPVX_LIBSPIRV_HPP
#define SPVX_LIBSPIRV_HPP

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "../spvx.h"

namespace spvtools {
// This keeps the symbols apart from those of SPIRV-Tools, which another part of the program may use.
inline namespace spvx {

using MessageConsumer =
    std::function<void(spv_message_level_t, const char* source, const spv_position_t&, const char* message)>;
using HeaderParser = std::function<spv_result_t(spv_endianness_t, const spv_parsed_header_t&)>;
using InstructionParser = std::function<spv_result_t(const spv_parsed_instruction_t&)>;

class ValidatorOptions {
 public:
  operator spv_validator_options() const { return options_.get(); }

  void SetUniversalLimit(spv_validator_limit which, uint32_t most) {
    spvValidatorOptionsSetUniversalLimit(*this, which, most);
  }
  void SetRelaxStructStore(bool on) { spvValidatorOptionsSetRelaxStoreStruct(*this, on); }

#define SPVX_FLAG(name) \
  void Set##name(bool on) { spvValidatorOptionsSet##name(*this, on); }
  SPVX_FLAG(AllowLocalSizeId)
  SPVX_FLAG(AllowOffsetTextureOperand)
  SPVX_FLAG(AllowVulkan32BitBitwise)
  SPVX_FLAG(BeforeHlslLegalization)
  SPVX_FLAG(FriendlyNames)
  SPVX_FLAG(RelaxBlockLayout)
  SPVX_FLAG(RelaxLogicalPointer)
  SPVX_FLAG(ScalarBlockLayout)
  SPVX_FLAG(SkipBlockLayout)
  SPVX_FLAG(UniformBufferStandardLayout)
  SPVX_FLAG(WorkgroupScalarBlockLayout)
#undef SPVX_FLAG

#define SPVX_LAYOUT(name) \
  void Set##name(uint32_t size, uint32_t alignment) { spvValidatorOptionsSet##name(*this, size, alignment); }
  SPVX_LAYOUT(BufferDescriptorLayout)
  SPVX_LAYOUT(ImageDescriptorLayout)
  SPVX_LAYOUT(SamplerDescriptorLayout)
  SPVX_LAYOUT(TensorDescriptorLayout)
#undef SPVX_LAYOUT

 private:
  std::shared_ptr<spv_validator_options_t> options_{spvValidatorOptionsCreate(), spvValidatorOptionsDestroy};
};

// Each call says whether it succeeded, and gives the diagnostic of a failure to the message consumer.
class SpirvTools {
  template <typename T>
  using Owned = std::unique_ptr<T, void (*)(T*)>;

 public:
  enum {
    kDefaultAssembleOption = SPV_TEXT_TO_BINARY_OPTION_NONE,
    kDefaultDisassembleOption = SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
  };

  explicit SpirvTools(spv_target_env env) : context_(spvContextCreate(env), spvContextDestroy) {}

  bool IsValid() const { return context_ != nullptr; }

  void SetMessageConsumer(MessageConsumer consumer) { consumer_ = std::move(consumer); }

  bool Assemble(const std::string& text, std::vector<uint32_t>* words,
                uint32_t options = kDefaultAssembleOption) const {
    return Assemble(text.data(), text.size(), words, options);
  }

  bool Assemble(const char* text, size_t length, std::vector<uint32_t>* words,
                uint32_t options = kDefaultAssembleOption) const {
    spv_binary made = nullptr;
    spv_diagnostic fault;
    spv_result_t result = spvTextToBinaryWithOptions(context_.get(), text, length, options, &made, &fault);
    Owned<spv_binary_t> binary(made, spvBinaryDestroy);
    if (binary) words->assign(binary->code, binary->code + binary->wordCount);
    return Conclude(result, fault);
  }

  bool Disassemble(const std::vector<uint32_t>& words, std::string* text,
                   uint32_t options = kDefaultDisassembleOption) const {
    return Disassemble(words.data(), words.size(), text, options);
  }

  bool Disassemble(const uint32_t* words, size_t count, std::string* text,
                   uint32_t options = kDefaultDisassembleOption) const {
    spv_text made = nullptr;
    spv_diagnostic fault;
    spv_result_t result = spvBinaryToText(context_.get(), words, count, options, &made, &fault);
    Owned<spv_text_t> listing(made, spvTextDestroy);
    if (listing) text->assign(listing->str, listing->length);
    return Conclude(result, fault);
  }

  // A `diagnostic` takes the place of the message consumer.
  bool Parse(const std::vector<uint32_t>& words, const HeaderParser& header, const InstructionParser& instruction,
             spv_diagnostic* diagnostic = nullptr) const {
    Parsers parsers{header, instruction, nullptr};
    spv_diagnostic fault = nullptr;
    spv_result_t result = spvBinaryParse(context_.get(), &parsers, words.data(), words.size(), Parsers::OnHeader,
                                         Parsers::OnInstruction, diagnostic ? diagnostic : &fault);
    if (parsers.thrown) std::rethrow_exception(parsers.thrown);
    return Conclude(result, fault);
  }

  bool Validate(const std::vector<uint32_t>& words) const { return Validate(words.data(), words.size()); }

  bool Validate(const uint32_t* words, size_t count, spv_validator_options options = nullptr) const {
    spv_const_binary_t binary{words, count};
    spv_diagnostic fault;
    spv_result_t result = spvValidateWithOptions(context_.get(), options, &binary, &fault);
    return Conclude(result, fault);
  }

 private:
  struct Parsers {
    const HeaderParser& header;
    const InstructionParser& instruction;
    // An exception must not pass through the library, so it waits here.
    std::exception_ptr thrown;

    template <typename Parser, typename... Arguments>
    spv_result_t Call(const Parser& parser, const Arguments&... arguments) {
#ifdef __cpp_exceptions
      try {
        return parser(arguments...);
      } catch (...) {
        thrown = std::current_exception();
        return SPV_REQUESTED_TERMINATION;
      }
#else
      return parser(arguments...);
#endif
    }

    static spv_result_t OnHeader(void* data, spv_endianness_t endian, uint32_t magic, uint32_t version,
                                 uint32_t generator, uint32_t bound, uint32_t reserved) {
      Parsers* self = static_cast<Parsers*>(data);
      return self->Call(self->header, endian, spv_parsed_header_t{magic, version, generator, bound, reserved});
    }

    static spv_result_t OnInstruction(void* data, const spv_parsed_instruction_t* parsed) {
      Parsers* self = static_cast<Parsers*>(data);
      return self->Call(self->instruction, *parsed);
    }
  };

  bool Conclude(spv_result_t result, spv_diagnostic fault) const {
    Owned<spv_diagnostic_t> diagnostic(fault, spvDiagnosticDestroy);
    if (diagnostic && consumer_) consumer_(SPV_MSG_ERROR, "input", diagnostic->position, diagnostic->error);
    return result == SPV_SUCCESS;
  }

  Owned<spv_context_t> context_;
  MessageConsumer consumer_;
};

}  // namespace spvx
}  // namespace spvtools

#endif  // SPVX_LIBSPIRV_HPP
