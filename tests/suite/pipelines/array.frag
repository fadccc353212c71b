#version 330 core
#include "shade.glsl"
in vec4 clipPosition;
uniform sampler2D buffers[3];
out vec4 color;
void main() {
    vec2 uv = clipPosition.xy / clipPosition.w * 0.5 + 0.5;
    vec3 normal = texture(buffers[1], uv).xyz * 2.0 - 1.0;
    color = vec4(shade(texture(buffers[0], uv).xyz, normal, texture(buffers[2], uv).rgb), 1.0);
}
