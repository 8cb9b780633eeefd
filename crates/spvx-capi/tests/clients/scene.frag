#version 460
layout(constant_id = 0) const int SHADOW_MAPS = 1;
layout(set = 0, binding = 0) uniform Camera { mat4 view; } camera;
layout(set = 1, binding = 2) uniform sampler2D shadows[SHADOW_MAPS];
layout(push_constant) uniform Push { layout(offset = 16) float gain; } push;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

float weigh(int index) {
    switch (index) {
    case 0: return 0.5;
    default: return exp2(-float(index));
    }
}

void main() {
    color = camera.view[0];
    for (int i = 0; i < SHADOW_MAPS; i++) {
        color += texture(shadows[i], uv) * weigh(i) * push.gain;
    }
}
