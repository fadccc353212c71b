// Beam: a spotlight's shaft of light in fog
// This pass lights the surfaces, in linear light. The file beam.post.frag then adds what the fog in front of them
// scatters towards the eye.
// It opens with @camera(0.4, 1.8, 6).
#version 330 core
#include "lib/reflection.glsl"
#include "lib/spotlight.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

uniform vec3 albedo = vec3(0.6, 0.6, 0.6);
uniform vec3 ambient = vec3(0.02, 0.025, 0.04);

void main() {
    vec3 L = normalize(lightPosition - worldPosition);
    fragColor = vec4(albedo * (ambient + arriving(worldPosition) * lambert(normalize(worldNormal), L)), 1.0);
}
