// Tests the spvx_ functions, wrong calls, and threads. It is C and C++ at once.

#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <spvx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(text, expected) (strcmp(text, expected) == 0)

static const char compute[] =
    "OpCapability Shader  OpCapability Float64  OpMemoryModel Logical GLSL450\n"
    "OpEntryPoint GLCompute %main \"main\" %lights %push %image\n"
    "OpExecutionModeId %main LocalSizeId %count %one %one\n"
    "OpName %lights \"the_lights_with_a_name_too_long_to_be_short\"  OpName %Lights \"Lights\"\n"
    "OpMemberName %Lights 0 \"turn\"  OpMemberName %Lights 1 \"all\"  OpName %count \"größe\"\n"
    "OpDecorate %count SpecId 7  OpDecorate %Lights Block  OpDecorate %floats ArrayStride 8\n"
    "OpMemberDecorate %Lights 0 Offset 0  OpMemberDecorate %Lights 0 RowMajor\n"
    "OpMemberDecorate %Lights 0 MatrixStride 16  OpMemberDecorate %Lights 1 Offset 48\n"
    "OpDecorate %lights DescriptorSet 1  OpDecorate %lights Binding 2\n"
    "OpDecorate %image DescriptorSet 0  OpDecorate %image Binding 5\n"
    "OpDecorate %Push Block  OpMemberDecorate %Push 0 Offset 12\n"
    "%void = OpTypeVoid  %action = OpTypeFunction %void  %uint = OpTypeInt 32 0  %float = OpTypeFloat 32\n"
    "%zero = OpConstant %uint 0  %one = OpConstant %uint 1  %count = OpSpecConstant %uint 4\n"
    "%vec3 = OpTypeVector %float 3  %mat = OpTypeMatrix %vec3 2  %floats = OpTypeRuntimeArray %float\n"
    "%Lights = OpTypeStruct %mat %floats  %Push = OpTypeStruct %float\n"
    "%Image = OpTypeImage %float 2D 0 1 0 2 Rgba8  %Images = OpTypeArray %Image %count\n"
    "%to_lights = OpTypePointer StorageBuffer %Lights  %to_float = OpTypePointer StorageBuffer %float\n"
    "%to_push = OpTypePointer PushConstant %Push  %to_images = OpTypePointer UniformConstant %Images\n"
    "%lights = OpVariable %to_lights StorageBuffer  %push = OpVariable %to_push PushConstant\n"
    "%image = OpVariable %to_images UniformConstant\n"
    "%main = OpFunction %void None %action  %start = OpLabel\n"
    "%pushed = OpLoad %Push %push  %value = OpCompositeExtract %float %pushed 0\n"
    "%slot = OpAccessChain %to_float %lights %one %zero  OpStore %slot %value\n"
    "OpReturn  OpFunctionEnd\n";

static const char faulty[] =
    "OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Vertex %main \"main\"\n"
    "%file = OpString \"a.vert\"  OpName %half \"half\"\n"
    "%void = OpTypeVoid  %uint = OpTypeInt 32 0\n"
    "%float = OpTypeFloat 32  %half = OpConstant %float 0.5  %long = OpTypeInt 64 0  %plain = OpTypeFunction %void\n"
    "%main = OpFunction %void None %plain  %start = OpLabel\n"
    "OpLine %file 9 3  %sum = OpIAdd %uint %half %half  OpReturn  OpFunctionEnd\n";

#define LINKED(linkage)                                                                            \
  "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450\n"                     \
  "OpDecorate %seed LinkageAttributes \"seed\" " linkage "\n"                                      \
  "%uint = OpTypeInt 32 0  %pointer = OpTypePointer Private %uint  %seed = OpVariable %pointer Private"

static spv_context context;
static spv_binary shader;
static spv_diagnostic diagnostic;

static spv_binary assemble(const char *text) {
  spv_binary binary = NULL;
  assert(spvTextToBinary(context, text, strlen(text), &binary, NULL) == SPV_SUCCESS);
  return binary;
}

static void expect_failure(spv_result_t result, spv_result_t expected, const char *part) {
  assert(result == expected && strstr(diagnostic->error, part));
  spvDiagnosticDestroy(diagnostic);
}

static spvx_reflection *reflect(spv_binary binary, const spvx_specialization *values) {
  spvx_reflection *reflection;
  assert(spvx_reflect(binary->code, binary->wordCount, values, &reflection, NULL) == SPV_SUCCESS);
  return reflection;
}

static void findings(void) {
  spvx_report *report;
  assert(spvx_validate(context, NULL, shader->code, shader->wordCount, &report) == SPV_SUCCESS && !report);
  assert(spvx_validate(context, NULL, shader->code, 3, &report) == SPV_ERROR_INVALID_BINARY);
  assert(report->finding_count == 1 && !report->findings[0].place);
  spvx_report_destroy(report);

  spv_binary wrong = assemble(faulty);
  spv_result_t result = spvx_validate(context, NULL, wrong->code, wrong->wordCount, &report);
  assert(result == spvValidateBinary(context, wrong->code, wrong->wordCount, &diagnostic));
  assert(diagnostic->position.index == report->findings[0].place->instruction);
  expect_failure(result, report->findings[0].result, report->findings[0].message);
  spvBinaryDestroy(wrong);
  assert(report->finding_count == 2 && !report->is_truncated);
  const spvx_finding *capability = &report->findings[0], *sum = &report->findings[1];
  assert(IS(capability->rule, "type-capability") && strstr(capability->help, "Int64") && !capability->vuid);
  assert(IS(sum->rule, "operand-type") && sum->place->word == 3);
  assert(strncmp(sum->place->text + sum->place->mark_start, "%half", sum->place->mark_end - sum->place->mark_start) == 0);
  assert(IS(sum->place->source_file, "a.vert") && sum->place->source_line == 9 && !sum->place->source_text);
  assert(sum->related_count > 0 && strstr(sum->related[0].place.text, "OpConstant"));
  spvx_report_destroy(report);
}

static void options(void) {
  spv_const_binary_t binary = {shader->code, shader->wordCount};
  spv_validator_options options = spvValidatorOptionsCreate();
  spvValidatorOptionsSetUniversalLimit(options, spv_validator_limit_max_global_variables, 3);
  assert(spvValidateWithOptions(context, options, &binary, NULL) == SPV_SUCCESS);
  spvValidatorOptionsSetUniversalLimit(options, spv_validator_limit_max_global_variables, 2);
  assert(spvValidateWithOptions(context, options, &binary, NULL) < 0);
  spvValidatorOptionsDestroy(options);
}

static void reflection(void) {
  uint32_t nine = 9;
  spvx_specialization_entry entry = {7, 0, sizeof nine};
  spvx_specialization values = {1, &entry, sizeof nine, &nine};
  spv_binary copy = assemble(compute);
  spvx_reflection *it = reflect(copy, &values);
  spvBinaryDestroy(copy);

  assert(it->version == 0x10600 && it->source_language == SPVX_NONE && it->capability_count == 2);
  assert(it->spec_constant_count == 1 && IS(it->spec_constants[0].name, "größe"));
  assert(it->spec_constants[0].default_bits == 4 && it->spec_constants[0].bits == 9);
  const spvx_binding *image = &it->bindings[0], *lights = &it->bindings[1];
  assert(it->binding_count == 2 && image->binding == 5 && image->descriptor_type == 3 && IS(image->name, ""));
  assert(image->count.kind == SPVX_LENGTH_SPECIALIZED && image->count.value == 9 && !image->block.type);
  assert(image->type->element->image->is_arrayed && image->type->element->scalar.kind == SPVX_SCALAR_FLOAT);
  assert(IS(lights->name, "the_lights_with_a_name_too_long_to_be_short") && IS(lights->block.type->name, "Lights"));
  assert(lights->set == 1 && lights->block.size == 48 && lights->block.runtime_stride == 8);
  const spvx_member *turn = &lights->type->members[0], *all = &lights->type->members[1];
  assert(IS(turn->name, "turn") && turn->is_row_major && turn->matrix_stride == 16 && turn->size == 48);
  assert(turn->type->kind == SPVX_TYPE_MATRIX && turn->type->rows == 3 && turn->type->columns == 2);
  assert(all->offset == 48 && all->type->length.kind == SPVX_LENGTH_UNBOUNDED && all->type->element->size == 4);

  const spvx_entry_point *point = &it->entry_points[0];
  assert(IS(point->name, "main") && point->stage == 0x20 && point->mode_count == 1);
  assert(point->workgroup_size[0].value == 9 && point->workgroup_size[0].spec_id == 7);
  assert(point->workgroup_size[1].value == 1 && point->workgroup_size[1].spec_id == SPVX_NONE);
  const spvx_usage *usage = &point->bindings[0].usage;
  assert(point->binding_count == 1 && point->bindings[0].binding == lights && usage->access == SPVX_ACCESS_WRITE);
  assert(usage->member_count == 1 && usage->members[0].path_length == 1 && usage->members[0].path[0] == 1);
  assert(point->listed_binding_count == 1 && point->listed_bindings[0] == image);
  assert(point->push_constants->offset == 12 && point->push_usage.access == SPVX_ACCESS_READ);

  spvx_shader stage = {it, 1};
  spvx_pipeline *pipeline;
  expect_failure(spvx_merge(&stage, 1, &pipeline, &diagnostic), SPV_ERROR_INVALID_VALUE, "no entry point 1");
  stage.entry_point = 0;
  assert(spvx_merge(&stage, 1, &pipeline, NULL) == SPV_SUCCESS);
  spvx_reflection_destroy(it);
  assert(pipeline->set_count == 2 && pipeline->sets[1].bindings[0].access == SPVX_ACCESS_WRITE);
  assert(pipeline->push_ranges[0].offset == 12 && pipeline->push_ranges[0].size == 4 && pipeline->misfit_count == 0);
  assert(pipeline->vulkan_version == (1u << 22 | 3u << 12) && IS(pipeline->needs[0].any_of[0].member, "shaderFloat64"));
  spvx_pipeline_destroy(pipeline);

  entry.size = 2;
  spv_result_t result = spvx_reflect(shader->code, shader->wordCount, &values, &it, &diagnostic);
  expect_failure(result, SPV_ERROR_INVALID_VALUE, "2 bytes");
  assert(!it);
}

static void edits(void) {
  spvx_rename rename = {"main", "shine"};
  spvx_rebind rebind = {1, 2, 3, 4};
  spvx_edits edits;
  memset(&edits, 0, sizeof edits);
  spv_binary edited;
  assert(spvx_edit(shader->code, shader->wordCount, &edits, &edited, NULL) == SPV_SUCCESS);
  assert(edited->wordCount == shader->wordCount && memcmp(edited->code, shader->code, 4 * shader->wordCount) == 0);
  spvBinaryDestroy(edited);

  edits.freeze_specs = edits.compact_ids = true;
  edits.strip = SPVX_STRIP_ALL;
  edits.entry_point = "main";
  edits.renames = &rename, edits.rename_count = 1;
  edits.rebinds = &rebind, edits.rebind_count = 1;
  assert(spvx_edit(shader->code, shader->wordCount, &edits, &edited, NULL) == SPV_SUCCESS);
  assert(spvValidateBinary(context, edited->code, edited->wordCount, NULL) == SPV_SUCCESS);
  spvx_reflection *it = reflect(edited, NULL);
  const spvx_binding *lights = it->entry_points[0].bindings[0].binding;
  assert(IS(it->entry_points[0].name, "shine") && it->spec_constant_count == 0);
  assert(lights->set == 3 && lights->binding == 4 && IS(lights->name, ""));
  spvx_reflection_destroy(it);
  spvBinaryDestroy(edited);

  edits.entry_point = "other";
  expect_failure(spvx_edit(shader->code, shader->wordCount, &edits, &edited, &diagnostic), SPV_ERROR_INVALID_VALUE, "`main`");
  edits.strip = 0x100;
  expect_failure(spvx_edit(shader->code, shader->wordCount, &edits, &edited, &diagnostic), SPV_ERROR_INVALID_VALUE, "0x100");
  assert(!edited);
}

static void linking(void) {
  spv_binary user = assemble(LINKED("Import")), library = assemble(LINKED("Export")), linked;
  spvx_link_input inputs[] = {{"user.spv", user->code, user->wordCount}, {NULL, library->code, library->wordCount}};
  assert(spvx_link(inputs, 2, SPVX_LINK_CREATE_LIBRARY, &linked, NULL) == SPV_SUCCESS);
  assert(linked->wordCount == library->wordCount);
  spvBinaryDestroy(linked);
  expect_failure(spvx_link(inputs, 1, 0, &linked, &diagnostic), SPV_ERROR_INVALID_BINARY, "imported by user.spv");
  inputs[1].word_count = 2;
  expect_failure(spvx_link(inputs, 2, 0, &linked, &diagnostic), SPV_ERROR_INVALID_BINARY, "module 2");
  spvBinaryDestroy(user);
  spvBinaryDestroy(library);
}

// SPIRV-Tools does not survive these.
static void wrong_calls(void) {
  const spv_result_t null = SPV_ERROR_INVALID_POINTER;
  spv_binary binary;
  expect_failure(spvValidateBinary(NULL, shader->code, shader->wordCount, &diagnostic), null, "context");
  expect_failure(spvValidate(context, NULL, &diagnostic), null, "binary");
  expect_failure(spvBinaryToText(context, shader->code, shader->wordCount, 0, NULL, &diagnostic), null, "text");
  expect_failure(spvx_reflect(shader->code, shader->wordCount, NULL, NULL, &diagnostic), null, "reflection");
  expect_failure(spvx_edit(shader->code, shader->wordCount, NULL, &binary, &diagnostic), null, "edits");
  expect_failure(spvx_link(NULL, 1, 0, &binary, &diagnostic), null, "inputs");
  spvValidatorOptionsSetScalarBlockLayout(NULL, true);
  spvx_report_destroy(NULL);
  spvx_reflection_destroy(NULL);
  spvx_pipeline_destroy(NULL);

  char *bytes = (char *)malloc(4 * shader->wordCount + 1);
  memcpy(bytes + 1, shader->code, 4 * shader->wordCount);
  assert(spvValidateBinary(context, (const uint32_t *)(bytes + 1), shader->wordCount, NULL) == SPV_SUCCESS);
  free(bytes);
}

// The deepest structures that the specification allows, on the stack that musl gives a thread.
static void *deep_nesting(void *unused) {
  static char text[20000];
  char *end = text + sprintf(text, "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450\n");
  end += sprintf(end, "OpDecorate %%deep DescriptorSet 0  OpDecorate %%deep Binding 0  %%s0 = OpTypeFloat 32\n");
  for (int i = 1; i <= 255; i++) end += sprintf(end, "%%s%d = OpTypeStruct %%s%d\n", i, i - 1);
  sprintf(end, "%%pointer = OpTypePointer Uniform %%s255  %%deep = OpVariable %%pointer Uniform");
  spv_binary binary = assemble(text);
  assert(spvValidateBinary(context, binary->code, binary->wordCount, NULL) != SPV_ERROR_INTERNAL);
  spvx_reflection *it = reflect(binary, NULL);
  assert(it->type_count == 256 && it->bindings[0].block.size == 4);
  spvx_reflection_destroy(it);
  spvBinaryDestroy(binary);
  return unused;
}

static void *work(void *unused) {
  for (int round = 0; round < 3; round++) {
    spv_text text;
    assert(spvBinaryParse(context, NULL, shader->code, shader->wordCount, NULL, NULL, NULL) == SPV_SUCCESS);
    assert(spvValidateBinary(context, shader->code, shader->wordCount, NULL) == SPV_SUCCESS);
    assert(spvBinaryToText(context, shader->code, shader->wordCount, 0, &text, NULL) == SPV_SUCCESS);
    spv_binary again = assemble(text->str);
    assert(again->wordCount == shader->wordCount && memcmp(again->code, shader->code, 4 * again->wordCount) == 0);
    spvBinaryDestroy(again);
    spvTextDestroy(text);
  }
  return unused;
}

int main(void) {
  context = spvContextCreate(SPV_ENV_VULKAN_1_3);
  shader = assemble(compute);
  pthread_t threads[8];
  for (int i = 0; i < 8; i++) assert(pthread_create(&threads[i], NULL, work, NULL) == 0);
  for (int i = 0; i < 8; i++) assert(pthread_join(threads[i], NULL) == 0);
  pthread_attr_t small;
  assert(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 128 << 10) == 0);
  assert(pthread_create(threads, &small, deep_nesting, NULL) == 0 && pthread_join(*threads, NULL) == 0);
  findings();
  options();
  reflection();
  edits();
  linking();
  wrong_calls();
  spvBinaryDestroy(shader);
  spvContextDestroy(context);
  return 0;
}
