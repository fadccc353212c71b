#version 330 core
#include "shade.glsl"
in vec2 uv;
uniform sampler2D a, b, c;
uniform mat4 inverseViewProjection;
out vec4 color;
void main() {
    vec4 point = inverseViewProjection * vec4(vec3(uv, texture(c, uv).r) * 2.0 - 1.0, 1.0);
    color = vec4(shade(point.xyz / point.w, texture(a, uv).xyz * 2.0 - 1.0, texture(b, uv).rgb), 1.0);
}
