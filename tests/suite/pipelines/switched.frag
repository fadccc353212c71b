#version 330 core
#include "shade.glsl"
in vec3 point, facing;
uniform vec3 albedo = vec3(0.7, 0.5, 0.3);
uniform sampler2D a, b, c;
uniform int Pass;
layout(location = 0) out vec4 color;
layout(location = 1) out vec3 one;
layout(location = 2) out vec3 two;
layout(location = 3) out vec3 three;
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (Pass == 1) {
        one = point;
        two = normalize(facing);
        three = albedo;
    } else if (Pass == 2) {
        color = vec4(shade(texelFetch(a, pixel, 0).xyz, texelFetch(b, pixel, 0).xyz, texelFetch(c, pixel, 0).rgb), 1.0);
    }
}
