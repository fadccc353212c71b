// Gouraud shading: the vertices are lit, and the colour is interpolated
// The lighting is in gouraud.vert. It is cheap, but a highlight that falls between vertices is lost.
// It opens with @model(lowpoly) and @camera(0, 0.9, 2.9).
#version 330 core
#include "lib/color.glsl"

in vec3 light;
out vec4 fragColor;

void main() {
    fragColor = vec4(toScreen(light), 1.0);
}
