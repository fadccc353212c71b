// The solution to the task in point.md.
// It opens with @camera(0, 4.6, 4.6).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(0.9, 1.3, 1.3);
uniform vec3 lightColor = vec3(2.0, 1.7, 1.2);

uniform vec3 cameraPosition;
uniform vec3 albedo = vec3(0.7, 0.7, 0.7);
uniform vec3 ambient = vec3(0.01, 0.01, 0.015);
uniform float shininess = 64.0;

vec3 pointLight(vec3 N, vec3 V) {
    vec3 toLight = lightPosition - worldPosition;
    float d = length(toLight);
    vec3 L = toLight / d;
    float attenuation = 1.0 / (d * d);
    // Less light arrives, so the diffuse and the specular term both fade.
    return lightColor * attenuation * (albedo * lambert(N, L) + blinnPhong(N, L, V, shininess));
}

void main() {
    vec3 N = normalize(worldNormal);
    vec3 V = normalize(cameraPosition - worldPosition);
    fragColor = vec4(toScreen(ambient * albedo + pointLight(N, V)), 1.0);
}
