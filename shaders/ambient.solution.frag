// The solution to the task in ambient.md.
// It opens with @model(torus) and @camera(0, 1.5, 2.3).
#version 330 core
#include "lib/color.glsl"

in vec3 worldNormal;
out vec4 fragColor;

uniform vec3 albedo = vec3(0.8, 0.8, 0.8);
uniform vec3 skyColor = vec3(0.45, 0.62, 0.95);   // @role(ambient) From above
uniform vec3 groundColor = vec3(0.22, 0.1, 0.04); // @role(ambient) From below

void main() {
    float up = 0.5 + 0.5 * normalize(worldNormal).x;
    vec3 ambient = mix(groundColor, skyColor, up);
    fragColor = vec4(toScreen(albedo * ambient), 1.0);
}
