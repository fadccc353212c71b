// Blurs that downwards. @scale(0.25)
#version 330 core
#include "lib/blur.glsl"

in vec2 uv;
out vec4 fragColor;

uniform sampler2D previous;

void main() {
    fragColor = vec4(blurred(previous, uv, vec2(0.0, 1.0), 0.0), 1.0);
}
