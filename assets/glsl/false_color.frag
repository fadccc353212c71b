#version 330 core
// Shows a picture of floats in colours that can be read.

out vec4 color;

uniform sampler2D picture;
uniform int components; // Of the variable that is shown. With none, faults are marked.
uniform vec2 range;
uniform float undrawn;  // The alpha of the background
uniform vec3 background;
uniform vec3 faultColors[4];
uniform vec3 ramp[4];

// This is where the shader draws, but never reaches the variable.
const vec3 UNREACHED = vec3(0.25);

$CLASSES

vec3 ofFaults(vec3 value) {
    int fault = faultOf(value);
    return fault >= 0 ? faultColors[fault] : vec3(0.25 * (value.r + value.g + value.b));
}

vec3 ofVariable(vec4 texel) {
    if (texel.a == undrawn) return background;
    if (texel.a == 0.0) return UNREACHED;
    if (!isFinite(texel.rgb)) return faultColors[faultOf(texel.rgb)];
    vec3 scaled = (texel.rgb - range.x) / (range.y - range.x);
    if (components > 1) return vec3(scaled.xy, components == 2 ? 0.0 : scaled.z);
    float along = 3.0 * clamp(scaled.x, 0.0, 1.0);
    int stop = min(int(along), 2);
    return mix(ramp[stop], ramp[stop + 1], along - float(stop));
}

void main() {
    vec4 texel = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    color = vec4(components == 0 ? ofFaults(texel.rgb) : ofVariable(texel), 1.0);
}
