// The blur pass: the mean of 4 by 4 pixels takes away the pattern of the rotations.
#version 330 core

in vec2 uv;
out float smoothed;

uniform sampler2D speckled;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(speckled, 0));
    smoothed = 0.0;
    for (int i = 0; i < 16; i++) {
        smoothed += texture(speckled, uv + texel * vec2(i % 4 - 2, i / 4 - 2)).r / 16.0;
    }
}
