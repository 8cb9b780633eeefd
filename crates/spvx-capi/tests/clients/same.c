// Prints what a library answers through libspirv.h, for fixed calls and for each file that standard input names.
// It is compiled against the reference's header, and linked to each library in turn.

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define SHOW(number) printf("%s: %ld\n", #number, (long)(number))

static const char *subject = "no file";
static uint64_t digest;

static void absorb(uint64_t value) { digest = (digest ^ value) * 0x100000001B3u; }

static void absorb_bytes(const void *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) absorb(((const unsigned char *)bytes)[i]);
}

// The wording of a diagnostic is each library's own.
static void report(const char *job, unsigned variant, spv_result_t result, spv_diagnostic diagnostic, bool has_place) {
  printf("%s: %s %u: result %d, digest %016llx", subject, job, variant, result, (unsigned long long)digest);
  if (diagnostic) printf(", %s diagnostic", diagnostic->isTextSource ? "text" : "binary");
  if (diagnostic && has_place) {
    printf(" at %zu:%zu:%zu", diagnostic->position.line, diagnostic->position.column, diagnostic->position.index);
  }
  puts("");
  spvDiagnosticDestroy(diagnostic);
  digest = 0;
}

// The user data counts the callbacks that may still succeed.
static spv_result_t go_on(void *left) { return (*(long *)left)-- ? SPV_SUCCESS : SPV_REQUESTED_TERMINATION; }

static spv_result_t on_header(void *left, spv_endianness_t endian, uint32_t magic, uint32_t version, uint32_t generator,
                              uint32_t bound, uint32_t reserved) {
  uint32_t all[] = {endian, magic, version, generator, bound, reserved};
  absorb_bytes(all, sizeof all);
  return go_on(left);
}

static spv_result_t on_instruction(void *left, const spv_parsed_instruction_t *it) {
  uint32_t all[] = {it->num_words, it->opcode, it->ext_inst_type, it->type_id, it->result_id, it->num_operands};
  absorb_bytes(all, sizeof all);
  absorb_bytes(spvOpcodeString(it->opcode), strlen(spvOpcodeString(it->opcode)));
  absorb_bytes(it->words, it->num_words * sizeof *it->words);
  absorb_bytes(it->operands, it->num_operands * sizeof *it->operands);
  return go_on(left);
}

static void parse(spv_context context, const uint32_t *words, size_t count, long callbacks, unsigned variant) {
  spv_diagnostic diagnostic;
  spv_result_t result = spvBinaryParse(context, &callbacks, words, count, on_header, on_instruction, &diagnostic);
  report("parse", variant, result, diagnostic, true);
}

static void assemble(spv_context context, const char *text, size_t length, uint32_t options, bool has_place) {
  spv_binary binary = NULL;
  spv_diagnostic diagnostic;
  spv_result_t result = spvTextToBinaryWithOptions(context, text, length, options, &binary, &diagnostic);
  // Word 2 names the tool.
  for (size_t i = 0; binary && i < binary->wordCount; i++) absorb(i == 2 ? 0 : binary->code[i]);
  report("assemble", options, result, diagnostic, has_place);
  spvBinaryDestroy(binary);
}

static void disassemble(spv_context context, const uint32_t *words, size_t count, uint32_t options, bool and_back) {
  spv_text text = NULL;
  spv_diagnostic diagnostic;
  spv_result_t result = spvBinaryToText(context, words, count, options, &text, &diagnostic);
  if (text) absorb_bytes(text->str, text->length + 1);
  report("disassemble", options, result, diagnostic, true);
  if (text && and_back) assemble(context, text->str, text->length, SPV_TEXT_TO_BINARY_OPTION_NONE, true);
  spvTextDestroy(text);
}

// Where one fault shows in several instructions, the libraries may point to different ones.
static void validate(const uint32_t *words, size_t count, spv_target_env env, bool is_relaxed) {
  spv_context context = spvContextCreate(env);
  spv_validator_options options = spvValidatorOptionsCreate();
  spvValidatorOptionsSetFriendlyNames(options, false);
  spvValidatorOptionsSetScalarBlockLayout(options, is_relaxed);
  spv_const_binary_t binary = {words, count};
  spv_diagnostic diagnostic;
  spv_result_t result = spvValidateWithOptions(context, options, &binary, &diagnostic);
  report("validate", env, result, diagnostic, false);
  spvValidatorOptionsDestroy(options);
  spvContextDestroy(context);
}

static void read_module(spv_context context, uint32_t *words, size_t count, unsigned number) {
  validate(words, count, SPV_ENV_VULKAN_1_4, true);
  validate(words, count, (spv_target_env[]){SPV_ENV_UNIVERSAL_1_6, SPV_ENV_VULKAN_1_1}[number % 2], false);
  parse(context, words, count, -1, 0);
  parse(context, words, count, number % 20, 1);
  disassemble(context, words, count, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT, true);
  // The files take turns at every other combination.
  disassemble(context, words, count, number % 512 << 2, false);
  parse(context, words, (number * 7919u) % count, -1, 2);
  size_t place = (number * 104729u) % count;
  words[place] = number % 2 ? 0 : words[place] + 1;
  parse(context, words, count, -1, 3);
}

static void names(void) {
  for (int env = 0; env < SPV_ENV_MAX; env++) {
    spv_context context = spvContextCreate((spv_target_env)env);
    printf("environment %d: %s\n", env, context ? spvTargetEnvDescription((spv_target_env)env) : "none");
    if (context) assemble(context, "OpNop", 5, 0, true);
    spvContextDestroy(context);
  }
  const char *texts[] = {"spv1.3", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2x", "opencl2.0embedded", "gl", "", NULL};
  for (size_t i = 0; i < COUNT(texts); i++) {
    spv_target_env env = SPV_ENV_MAX;
    SHOW(spvParseTargetEnv(texts[i], &env) && spvParseTargetEnv(texts[i], NULL));
    SHOW(env);
  }
  for (uint32_t i = 0; i < 6 * 8 * 2; i++) {
    spv_target_env env = SPV_ENV_MAX;
    SHOW(spvParseVulkanEnv(1u << 22 | i % 6 << 12 | i / 48, 1u << 16 | i / 6 % 8 << 8, &env));
    SHOW(env);
  }
  for (uint32_t opcode = 0; opcode < 4096; opcode++) puts(spvOpcodeString(opcode));
}

static void odd_calls(spv_context context) {
  uint32_t words[] = {0x07230203, 0x00010000, 0, 3, 0, 0x00020013, 1, 0x00020013, 1};
  for (size_t count = 0; count <= COUNT(words); count++) {
    parse(context, words, count, -1, 0);
    disassemble(context, words, count, 0, false);
    disassemble(context, words, count, SPV_BINARY_TO_TEXT_OPTION_PRINT, false);
    validate(words, count, SPV_ENV_UNIVERSAL_1_0, false);
  }
  uint32_t swapped[] = {0x03022307, 0x00000100, 0, 0x02000000, 0, 0x13000200, 0x01000000};
  parse(context, swapped, COUNT(swapped), -1, 0);
  parse(context, NULL, 9, -1, 0);
  disassemble(context, NULL, 0, 0, false);
  validate(NULL, 0, SPV_ENV_UNIVERSAL_1_0, false);
  SHOW(spvBinaryParse(context, NULL, words, 7, NULL, NULL, NULL));
  SHOW(spvValidateBinary(context, words, 9, NULL));
  SHOW(spvValidate(context, &(spv_const_binary_t){words, 9}, NULL));
  words[1] = 0x00010700;
  parse(context, words, 7, -1, 0);
  validate(words, 7, SPV_ENV_UNIVERSAL_1_6, false);

  const char *texts[] = {"", "; only this", "OpNop\n  OpNope", "%a = OpTypeInt 32 x", "%9 = OpTypeVoid", "OpName %a 1"};
  for (size_t i = 0; i < 2 * COUNT(texts); i++) assemble(context, texts[i / 2], strlen(texts[i / 2]), i % 2 << 1, true);
  assemble(context, "OpNop\0OpNope", 12, 0, true);
  assemble(context, "OpNop OpNope", 5, 0, true);
  assemble(context, NULL, 0, 0, true);
  spv_diagnostic diagnostic;
  spv_result_t result = spvTextToBinary(context, "OpNop", 5, NULL, &diagnostic);
  report("no binary", 0, result, diagnostic, true);

  diagnostic = spvDiagnosticCreate(&(spv_position_t){1, 2, 3}, "a message");
  SHOW(spvDiagnosticPrint(diagnostic));
  diagnostic->position.index = 0;
  SHOW(spvDiagnosticPrint(diagnostic));
  diagnostic->isTextSource = true;
  SHOW(spvDiagnosticPrint(diagnostic));
  SHOW(spvDiagnosticPrint(NULL));
  report(diagnostic->error, 0, SPV_SUCCESS, diagnostic, true);
  spvContextDestroy(NULL);
  spvValidatorOptionsDestroy(NULL);
}

int main(void) {
  spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
  names();
  odd_calls(context);
  char path[4096];
  for (unsigned number = 0; fgets(path, sizeof path, stdin); number++) {
    path[strcspn(path, "\n")] = 0;
    FILE *file = fopen(subject = path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) return perror(path), 1;
    size_t size = (size_t)ftell(file);
    uint32_t *contents = malloc(size + 1);
    rewind(file);
    if (fread(contents, 1, size, file) != size || fclose(file)) return perror(path), 1;
    if (size >= 4 && contents[0] == 0x07230203) {
      read_module(context, contents, size / 4, number);
    } else {
      assemble(context, (const char *)contents, size, number % 2 << 1, false);
    }
    free(contents);
  }
  spvContextDestroy(context);
  return 0;
}
