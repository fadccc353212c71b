// The solution to the task in per_pixel.md.
// It opens with @model(lowpoly) and @camera(0, 0.9, 2.9).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(1.8, 1.9, 2.2);
uniform vec3 lightColor = vec3(1.0, 0.95, 0.9);
uniform vec3 cameraPosition;
uniform vec3 albedo = vec3(0.1, 0.25, 0.6);
uniform vec3 ambient = vec3(0.04, 0.04, 0.04);
uniform float shininess = 48.0;

void main() {
    // Halfway between two unit vectors is shorter than 1, so the normal is normalised again.
    vec3 N = normalize(worldNormal);
    vec3 L = normalize(lightPosition - worldPosition);
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 light = ambient * albedo + lightColor * (albedo * lambert(N, L) + blinnPhong(N, L, V, shininess));
    light += 0.5 * pow(1.0 - max(dot(N, V), 0.0), 3.0);
    fragColor = vec4(toScreen(light), 1.0);
}
