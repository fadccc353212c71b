// The solution to the task in directional.md.
// It opens with @model(cube) and @camera(2.1, 1.7, 2.6).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldNormal;
in vec2 uv;
out vec4 fragColor;

uniform vec3 sunDirection = vec3(-0.5, -0.7, -0.5); // The way that its rays travel
uniform vec3 sunColor = vec3(1.0, 0.92, 0.8);
uniform vec3 ambient = vec3(0.04, 0.06, 0.1);
uniform sampler2D colorMap;

void main() {
    vec3 N = normalize(worldNormal);
    vec3 L = -normalize(sunDirection);
    vec3 fromAbove = vec3(0.0, 0.1, 0.5) * lambert(N, vec3(0.0, 1.0, 0.0));
    vec3 albedo = toLinear(texture(colorMap, uv).rgb);
    fragColor = vec4(toScreen(albedo * (ambient + sunColor * lambert(N, L) + fromAbove)), 1.0);
}
