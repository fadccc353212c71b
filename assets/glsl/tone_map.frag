#version 330 core
// The view settings: exposure, then tone mapping, then sRGB.

in vec2 uv;
out vec4 color;

uniform sampler2D picture;
uniform vec4 background; // Is left as it is, unless its alpha is 0
uniform float gain;
uniform int toneMap; // Off, Reinhard, ACES
uniform bool srgb;
uniform sampler2D depths; // The G-buffer's, in a deferred pipeline
uniform vec3 empty;

void main() {
    vec3 drawn = texture(picture, uv).rgb;
    vec3 light = drawn * gain;
    if (toneMap > 0) light = clamp(light, 0.0, 1e6);
    if (toneMap == 1) light /= 1.0 + light;
    // Narkowicz's fit of the ACES curve.
    if (toneMap == 2) light *= (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
    if (srgb) light = mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light, lessThan(light, vec3(0.0031308)));
    color = vec4(vec4(drawn, 1.0) == background ? drawn : light, 1.0);
    // Where a G-buffer is empty, lighting mostly gives black or no number. The background shows there instead.
    if ($IS_DEFERRED && texture(depths, uv).r == 1.0 && (any(isnan(drawn)) || drawn == vec3(0.0))) color.rgb = empty;
}
