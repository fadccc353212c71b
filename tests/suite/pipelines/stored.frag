#version 330 core
#include "shade.glsl"
in vec2 uv;
uniform sampler2D a, b, c;
out vec4 color;
void main() {
    color = vec4(shade(texture(a, uv).xyz, texture(b, uv).xyz * 2.0 - 1.0, texture(c, uv).rgb), 1.0);
}
