// Keeps what is too bright, and blurs it across. A blur has no detail, so a quarter of the size will do: @scale(0.25)
#version 330 core
#include "lib/blur.glsl"

in vec2 uv;
out vec4 fragColor;

uniform sampler2D scene;
uniform float threshold = 1.0; // @range(0, 4) Only light above this glows

void main() {
    fragColor = vec4(blurred(scene, uv, vec2(1.0, 0.0), threshold), 1.0);
}
