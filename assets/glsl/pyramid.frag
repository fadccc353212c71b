#version 330 core
// One level of a convolution pyramid that fills in whatever has no alpha from the colours around it. The weights are
// those for boundary interpolation in Farbman, Fattal and Lischinski, "Convolution Pyramids" (2011).

in vec2 uv;
out vec4 color;

uniform sampler2D finer;   // On the way down the level above, and on the way up this one
uniform sampler2D coarser; // Only on the way up
uniform bool isRising;
uniform vec2 texel;

const vec3 WIDE = vec3(1.0334, 0.6836, 0.1507);
const vec3 NARROW = vec3(0.7753, 0.0312, 0.0);
const float COARSER_SHARE = 0.027;

// Five by five taps, `spacing` texels apart. There is nothing beyond the edges.
vec4 gathered(sampler2D level, vec3 weights, float spacing) {
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 25; tap++) {
        ivec2 offset = ivec2(tap % 5, tap / 5) - 2;
        vec2 at = uv + vec2(offset) * spacing * texel;
        bool isInside = max(abs(at.x - 0.5), abs(at.y - 0.5)) < 0.5;
        sum += float(isInside) * weights[abs(offset.x)] * weights[abs(offset.y)] * texture(level, at);
    }
    return sum;
}

void main() {
    vec4 sum = isRising ? gathered(finer, NARROW, 1.0) + COARSER_SHARE * gathered(coarser, WIDE, 2.0) : gathered(finer, WIDE, 0.5);
    color = sum.a == 0.0 ? sum : sum / sum.a;
}
