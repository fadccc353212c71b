// Normals: a geometry shader shows which way the surface faces
// The spikes come from normals.geom. Stretch the model in the Model menu to see what a normal matrix is for.
// It opens with @model(torus) and @camera(0, 1.6, 2.3).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
flat in float isSpike;
out vec4 fragColor;

uniform vec3 toSun = vec3(0.4, 0.8, 0.45);
uniform vec3 sunColor = vec3(0.5, 0.48, 0.45);
uniform vec3 ambient = vec3(0.03, 0.035, 0.05);

void main() {
    vec3 N = normalize(worldNormal);
    vec3 surface = toScreen(0.4 * (ambient + sunColor * lambert(N, normalize(toSun))));
    // A spike's colour is its normal: x is red, y is green and z is blue.
    fragColor = vec4(mix(surface, N * 0.5 + 0.5, isSpike), 1.0);
}
