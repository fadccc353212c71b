#version 330 core
// Sums up a block of a picture in each texel, so that only a small image has to be read back. $MEASURE becomes
// DIFFERENCE, RANGE or FAULTS.
#define $MEASURE

out vec4 summary;

uniform sampler2D first;
uniform sampler2D second;
uniform int side;       // Of a block, in texels
uniform int components; // How many of them a variable has, up to three

$CLASSES

void main() {
    ivec2 low = ivec2(gl_FragCoord.xy) * side;
    ivec2 high = min(low + side, textureSize(first, 0));
    summary = vec4(0.0);
    for (int y = low.y; y < high.y; y++) {
        for (int x = low.x; x < high.x; x++) {
            vec4 texel = texelFetch(first, ivec2(x, y), 0);
#if defined(DIFFERENCE)
            // The sum of the differences, and the largest, in levels of 255.
            vec3 levels = round(255.0 * abs(texel.rgb - texelFetch(second, ivec2(x, y), 0).rgb));
            summary.x += levels.r + levels.g + levels.b;
            summary.y = max(summary.y, max(levels.r, max(levels.g, levels.b)));
#elif defined(RANGE)
            // The least and the greatest value, with zero among them.
            if (texel.a != 1.0 || !isFinite(texel.rgb)) continue;
            vec3 used = texel.rgb * vec3(lessThan(ivec3(0, 1, 2), ivec3(components)));
            summary.x = min(summary.x, min(used.x, min(used.y, used.z)));
            summary.y = max(summary.y, max(used.x, max(used.y, used.z)));
#else
            // The number of pixels with each kind of fault.
            summary += vec4(equal(ivec4(faultOf(texel.rgb)), ivec4(0, 1, 2, 3)));
#endif
        }
    }
}
