#version 460
#extension GL_EXT_spirv_intrinsics : require
// The compiler cannot know that OpIAdd takes no floats, so only the validator objects.
spirv_instruction(id = 128) float add_wrongly(float a, float b);
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float value; };

void main() {
    value = add_wrongly(value, 1.0);
}
