#version 330 core
in vec3 point, facing;
#include "lib/lamp.glsl"
uniform Lamp key;
/* é😀 */ uniform vec3 lightColor = vec3(2.0, 1.0, 0.5);
out vec4 color;
void main() {
    /* é😀 */ vec3 N = normalize(facing);
    /* é😀 */ color = vec4(lightColor * shade(key, N), 1.0);
}
