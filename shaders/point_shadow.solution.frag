// The solution to the task in point_shadow.md.
// It opens with @camera(0.4, 5.6, 4.2).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
in vec2 uv;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(-0.55, 1.15, 1.45);
uniform vec3 lightColor = vec3(5.0, 3.6, 2.2);
uniform samplerCube shadowCube;
uniform float bias = 0.01; // @range(-0.1, 0.5) Too little speckles the surface, and too much parts a shadow from its caster

uniform vec3 cameraPosition;
uniform sampler2D colorMap;
uniform vec3 ambient = vec3(0.015, 0.018, 0.03);
uniform float shininess = 64.0;

void main() {
    vec3 N = normalize(worldNormal);
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 fromLight = worldPosition - lightPosition;
    float d = length(fromLight);
    vec3 L = -fromLight / d;

    float nearest = texture(shadowCube, fromLight).r;
    float unshadowed = exp(-2.0 * max(d - bias - nearest, 0.0));

    vec3 albedo = toLinear(texture(colorMap, uv).rgb);
    vec3 arriving = lightColor * unshadowed / (1.0 + 0.5 * d * d);
    vec3 light = ambient * albedo + arriving * (albedo * lambert(N, L) + blinnPhong(N, L, V, shininess));
    fragColor = vec4(toScreen(expose(light)), 1.0);
}
