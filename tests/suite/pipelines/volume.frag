#version 330 core
#include "shade.glsl"
uniform sampler2D a, b, c;
out vec4 color;
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 normal = texelFetch(b, pixel, 0).xyz * 2.0 - 1.0;
    color = vec4(0.5 * shade(texelFetch(a, pixel, 0).xyz, normal, texelFetch(c, pixel, 0).rgb), 1.0);
}
