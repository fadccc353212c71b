#version 330 core
#include "shade.glsl"
in vec3 point, facing;
uniform vec3 albedo = vec3(0.7, 0.5, 0.3);
out vec4 color;
void main() {
    color = vec4(shade(point, normalize(facing), albedo), 1.0);
}
