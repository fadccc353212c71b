#version 330 core
// Lights each vertex. Between vertices, only the result is blended.
#include "lib/reflection.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
out vec3 light;

uniform mat4 model;
uniform mat4 view;
uniform mat4 projection;

uniform vec3 lightPosition = vec3(1.8, 1.9, 2.2);
uniform vec3 lightColor = vec3(1.0, 0.95, 0.9);
uniform vec3 albedo = vec3(0.1, 0.25, 0.6);
uniform vec3 ambient = vec3(0.04, 0.04, 0.04);

void main() {
    vec3 worldPosition = vec3(model * vec4(position, 1.0));
    vec3 N = normalize(transpose(inverse(mat3(model))) * normal);
    vec3 L = normalize(lightPosition - worldPosition);
    light = ambient * albedo + lightColor * albedo * lambert(N, L);
    gl_Position = projection * view * vec4(worldPosition, 1.0);
}
