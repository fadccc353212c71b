// Flat shading: one normal for each triangle
// It shows the mesh as it really is. Compare it with the Gouraud and per-pixel examples.
// It opens with @model(lowpoly) and @camera(0, 0.9, 2.9).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(1.8, 1.9, 2.2);
uniform vec3 lightColor = vec3(1.0, 0.95, 0.9);
uniform vec3 cameraPosition;
uniform vec3 albedo = vec3(0.1, 0.25, 0.6);
uniform vec3 ambient = vec3(0.04, 0.04, 0.04);
uniform float shininess = 48.0;

void main() {
    // The steps to the neighbouring pixels both lie in the triangle, so their cross product is its normal.
    vec3 N = normalize(cross(dFdx(worldPosition), dFdy(worldPosition)));
    vec3 L = normalize(lightPosition - worldPosition);
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 light = ambient * albedo + lightColor * (albedo * lambert(N, L) + blinnPhong(N, L, V, shininess));
    fragColor = vec4(toScreen(light), 1.0);
}
