#version 330 core
// Shows two pictures in one: the first up to an edge and the second beyond it, or their difference.

out vec4 color;

uniform sampler2D first;
uniform sampler2D second;
uniform int edge;   // In pixels from the left
uniform int shift;  // The second picture is moved right by this many pixels
uniform float gain; // Of the difference. With none, the pictures themselves are shown.

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 last = textureSize(first, 0) - 1;
    vec3 left = texelFetch(first, min(pixel, last), 0).rgb;
    vec3 right = texelFetch(second, max(pixel - ivec2(shift, 0), 0), 0).rgb;
    color = vec4(gain > 0.0 ? gain * abs(left - right) : pixel.x < edge ? left : right, 1.0);
}
