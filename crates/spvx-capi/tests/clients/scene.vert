#version 460
layout(set = 0, binding = 0) uniform Camera { mat4 view; } camera;
layout(push_constant) uniform Push { vec4 shift; } push;
layout(location = 0) in vec3 position;
layout(location = 1) in mat2 turn;
layout(location = 0) out vec2 uv;

void main() {
    uv = turn * position.xy;
    gl_Position = camera.view * vec4(position, 1) + push.shift;
}
