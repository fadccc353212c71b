// The solution to the task in spot.md.
// It opens with @camera(1.5, 3.4, 4.6).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(-0.9, 2.4, 1.4);
uniform vec3 lightDirection = vec3(0.3, -0.85, -0.43);
uniform vec3 lightColor = vec3(1.8, 1.7, 1.5);
uniform float outerCone = 0.83; // Nothing outside this
uniform float quadratic = 0.1;

uniform vec3 cameraPosition;
uniform vec3 albedo = vec3(0.7, 0.7, 0.7);
uniform vec3 ambient = vec3(0.01, 0.01, 0.015);
uniform float shininess = 64.0;

vec3 spotLight(vec3 N, vec3 V) {
    vec3 toLight = lightPosition - worldPosition;
    float d = length(toLight);
    vec3 L = toLight / d;
    float cosAngle = dot(-L, normalize(lightDirection));
    float cone = step(outerCone, cosAngle);
    float attenuation = 1.0 / (1.0 + quadratic * d * d);
    return lightColor * cone * attenuation * (albedo * lambert(N, L) + blinnPhong(N, L, V, shininess));
}

void main() {
    vec3 N = normalize(worldNormal);
    vec3 V = normalize(cameraPosition - worldPosition);
    fragColor = vec4(toScreen(ambient * albedo + spotLight(N, V)), 1.0);
}
