// Phong and Blinn-Phong: two ways to make a highlight
// Blinn's is wider for the same shininess, and stretches towards the eye at low angles, as on a wet road.
// Phong's stays round, and with a low shininess it is cut off where R is 90 degrees from V.
// It opens with @model(plane) and @camera(0, 1.3, 3.1).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(0.0, 0.7, -1.5);
uniform vec3 lightColor = vec3(1.0, 0.95, 0.9);
uniform vec3 cameraPosition;
uniform vec3 albedo = vec3(0.1, 0.25, 0.6);
uniform vec3 ambient = vec3(0.04, 0.04, 0.04);
uniform float shininess = 48.0;
uniform float specularStrength = 0.8;
uniform int highlight = 1; // @enum(Phong, Blinn-Phong) @group(Model)

void main() {
    vec3 N = normalize(worldNormal);
    vec3 L = normalize(lightPosition - worldPosition);
    vec3 V = normalize(cameraPosition - worldPosition);
    float specular = highlight == 0 ? phong(N, L, V, shininess) : blinnPhong(N, L, V, shininess);
    vec3 light = ambient * albedo + lightColor * (albedo * lambert(N, L) + specularStrength * specular);
    fragColor = vec4(toScreen(light), 1.0);
}
