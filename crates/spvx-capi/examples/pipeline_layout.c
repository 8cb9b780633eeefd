// Loads the stages of a pipeline as an engine would: it validates them, and fills Vulkan's structures from reflection.
//
//     cc pipeline_layout.c $(pkg-config --cflags --libs spvx) -o pipeline_layout
//     ./pipeline_layout shader.vert.spv shader.frag.spv

#include <spvx.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan_core.h>

enum { MAX_STAGES = 8, BINDLESS_DESCRIPTORS = 4096 };

static uint32_t *read_words(const char *path, size_t *count) {
  FILE *file = fopen(path, "rb");
  if (!file) return perror(path), NULL;
  long size = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
  uint32_t *words = size < 0 ? NULL : malloc((size_t)size + 1);
  rewind(file);
  if (words) *count = fread(words, sizeof *words, (size_t)size / sizeof *words, file);
  else perror(path);
  fclose(file);
  return words;
}

static spvx_reflection *load(spv_const_context context, const char *path, const VkSpecializationInfo *values) {
  size_t count;
  uint32_t *words = read_words(path, &count);
  if (!words) return NULL;
  spvx_reflection *reflection = NULL;
  spvx_report *report;
  spv_diagnostic diagnostic = NULL;
  if (spvx_validate(context, NULL, words, count, &report) == SPV_SUCCESS) {
    spvx_reflect(words, count, (const spvx_specialization *)values, &reflection, &diagnostic);
  }
  for (size_t i = 0; report && i < report->finding_count; i++) {
    fprintf(stderr, "%s: %s\n", path, report->findings[i].message);
  }
  if (diagnostic) fprintf(stderr, "%s: %s\n", path, diagnostic->error);
  spvDiagnosticDestroy(diagnostic);
  spvx_report_destroy(report);
  free(words);
  return reflection;
}

// An array or a matrix takes an attribute for each element or column.
static void vertex_input(const spvx_entry_point *entry) {
  uint32_t offset = 0;
  for (const spvx_variable *input = entry->inputs; input != entry->inputs + entry->input_count; input++) {
    if (input->built_in != SPVX_NONE) continue;
    const spvx_type *leaf = input->type;
    while (leaf->kind == SPVX_TYPE_ARRAY) leaf = leaf->element;
    uint32_t bytes = leaf->scalar.width / 8 * (leaf->rows ? leaf->rows : 1);
    for (uint32_t i = 0; i < input->location_count; i += bytes > 16 ? 2 : 1, offset += bytes) {
      VkVertexInputAttributeDescription it = {input->location + i, 0, (VkFormat)input->format, offset};
      printf("attribute %s: location %u, format %d, offset %u\n", input->name, it.location, it.format, it.offset);
    }
  }
}

static void set_layout(const spvx_set_layout *set) {
  for (const spvx_layout_binding *from = set->bindings; from != set->bindings + set->binding_count; from++) {
    VkDescriptorSetLayoutBinding it = {
        .binding = from->binding,
        .descriptorType = (VkDescriptorType)from->descriptor_type,
        .descriptorCount = from->count.kind == SPVX_LENGTH_UNBOUNDED ? BINDLESS_DESCRIPTORS : (uint32_t)from->count.value,
        .stageFlags = from->stages,
    };
    printf("descriptor %s: set %u, binding %u, type %d, count %u, stages %#x\n", from->name, set->set, it.binding,
           it.descriptorType, it.descriptorCount, it.stageFlags);
  }
}

static bool layout(const spvx_shader *shaders, size_t count) {
  spvx_pipeline *pipeline;
  spv_diagnostic diagnostic;
  if (spvx_merge(shaders, count, &pipeline, &diagnostic) != SPV_SUCCESS) {
    spvDiagnosticPrint(diagnostic);
    spvDiagnosticDestroy(diagnostic);
    return false;
  }
  bool fits = true;
  for (size_t i = 0; i < pipeline->misfit_count; i++) {
    fprintf(stderr, "%s\n", pipeline->misfits[i].message);
    fits &= !pipeline->misfits[i].is_error;
  }
  for (size_t i = 0; i < count; i++) {
    const spvx_entry_point *entry = &shaders[i].reflection->entry_points[shaders[i].entry_point];
    if (entry->stage == VK_SHADER_STAGE_VERTEX_BIT) vertex_input(entry);
  }
  for (size_t i = 0; i < pipeline->set_count; i++) set_layout(&pipeline->sets[i]);
  for (size_t i = 0; i < pipeline->push_range_count; i++) {
    VkPushConstantRange it = {pipeline->push_ranges[i].stages, pipeline->push_ranges[i].offset, pipeline->push_ranges[i].size};
    printf("push constants: offset %u, size %u, stages %#x\n", it.offset, it.size, it.stageFlags);
  }
  printf("Vulkan 1.%u\n", VK_API_VERSION_MINOR(pipeline->vulkan_version));
  spvx_pipeline_destroy(pipeline);
  return fits;
}

int main(int argc, char **argv) {
  size_t count = (size_t)argc - 1;
  if (count < 1 || count > MAX_STAGES) return fprintf(stderr, "usage: %s STAGE.spv...\n", argv[0]), 2;
  const int32_t shadow_maps = 3;
  VkSpecializationMapEntry entry = {.constantID = 0, .offset = 0, .size = sizeof shadow_maps};
  VkSpecializationInfo values = {1, &entry, sizeof shadow_maps, &shadow_maps};

  spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
  spvx_reflection *reflections[MAX_STAGES];
  spvx_shader shaders[MAX_STAGES];
  bool is_loaded = true;
  for (size_t i = 0; i < count; i++) {
    reflections[i] = load(context, argv[i + 1], &values);
    shaders[i] = (spvx_shader){reflections[i], 0};
    is_loaded &= reflections[i] != NULL;
  }
  bool is_made = is_loaded && layout(shaders, count);
  for (size_t i = 0; i < count; i++) spvx_reflection_destroy(reflections[i]);
  spvContextDestroy(context);
  return !is_made;
}
