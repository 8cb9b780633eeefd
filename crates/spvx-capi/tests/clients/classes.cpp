// Uses the C++ classes, and prints what they answer. It is built with each library's own header in turn.

#include <iostream>
#include <spirv-tools/libspirv.hpp>

int main() {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_3);
  tools.SetMessageConsumer([](spv_message_level_t level, const char*, const spv_position_t& at, const char* message) {
    std::cout << "level " << level << " at " << at.line << ':' << at.column << ':' << at.index << ", "
              << (std::string(message).find("Int64") != std::string::npos) << '\n';
  });
  const std::string start = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";
  std::vector<uint32_t> words;
  std::string text;
  for (const char* end : {"%a = OpTypeInt 64 0", "%a = OpTypeInt x", "%a = OpTypeInt 32 0 %b = OpTypeStruct %a %a"}) {
    std::cout << tools.Assemble(start + end, &words) << '\n';
    std::cout << tools.Validate(words) << '\n';
    std::cout << tools.Disassemble(words, &text) << text;
  }
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  options.SetUniversalLimit(spv_validator_limit_max_struct_members, 1);
  std::cout << tools.Validate(words.data(), words.size(), options) << '\n';

  auto header = [](spv_endianness_t, const spv_parsed_header_t& it) { return std::cout << it.bound << '\n', SPV_SUCCESS; };
  auto list = [](const spv_parsed_instruction_t& it) { return std::cout << it.opcode << '\n', SPV_SUCCESS; };
  std::cout << tools.Parse(words, header, list) << '\n';
  try {
    tools.Parse(words, header, [](const spv_parsed_instruction_t&) -> spv_result_t { throw 7; });
  } catch (int thrown) {
    std::cout << "caught " << thrown << '\n';
  }
}
