// The solution to the task in ggx.md.
// It opens with @model(sphere) and @camera(0, 0.8, 3).
#version 330 core
#include "lib/color.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

const float PI = 3.14159265;

uniform vec3 lightPosition = vec3(1.8, 1.9, 2.2);
uniform vec3 lightColor = vec3(40.0, 38.0, 35.0);
uniform vec3 cameraPosition;
uniform vec3 albedo = vec3(0.7, 0.08, 0.05);
uniform float roughness = 0.35; // @range(0.05, 1) At 0, a point light's highlight would be infinitely small
uniform float metallic = 0.0;
uniform vec3 ambient = vec3(0.03, 0.03, 0.04);

float distribution(float NdotH, float alpha) {
    float a2 = alpha * alpha;
    float d = NdotH * NdotH * (a2 - 1.0) + 1.0;
    return a2 / (PI * d * d);
}

// Smith's G for one direction, divided by 2 NdotX. Two of these carry the BRDF's whole denominator.
float visibility(float NdotX, float alpha) {
    float a2 = alpha * alpha;
    return 1.0 / (NdotX + sqrt(a2 + (1.0 - a2) * NdotX * NdotX));
}

// Schlick's fit: every surface is a mirror at a grazing angle.
vec3 fresnel(float VdotH, vec3 F0) {
    return F0 + (1.0 - F0) * pow(clamp(1.0 - VdotH, 0.0, 1.0), 5.0);
}

void main() {
    vec3 toLight = lightPosition - worldPosition;
    vec3 N = normalize(worldNormal);
    vec3 L = normalize(toLight);
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 H = normalize(L + V);
    float NdotL = max(dot(N, L), 0.0);
    float NdotV = max(dot(N, V), 0.0);

    float alpha = roughness * roughness;
    // Head-on, diamond reflects 17%.
    vec3 F = fresnel(dot(V, H), mix(vec3(0.17), albedo, metallic));
    vec3 specular = F * distribution(max(dot(N, H), 0.0), alpha) * visibility(NdotL, alpha) * visibility(NdotV, alpha);
    vec3 diffuse = (1.0 - F) * (1.0 - metallic) * albedo / PI;

    vec3 irradiance = lightColor * NdotL / dot(toLight, toLight);
    fragColor = vec4(toScreen(expose(ambient * albedo + (diffuse + specular) * irradiance)), 1.0);
}
