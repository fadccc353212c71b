// The solution to the task in toon.md.
// It opens with @camera(1.6, 2.1, 4.6).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(1.8, 1.9, 2.2);
uniform vec3 lightColor = vec3(1.0, 1.0, 1.0);
uniform vec3 cameraPosition;
uniform vec3 albedo = vec3(0.9, 0.3, 0.08);
uniform vec3 ambient = vec3(0.1, 0.08, 0.2);
uniform float shininess = 90.0;
uniform int bands = 3;    // @group(Style) @range(1, 12)
uniform float ink = 0.22; // @group(Style) @range(0, 0.6) Surfaces seen more nearly edge-on than this are black

void main() {
    vec3 N = normalize(worldNormal);
    vec3 L = normalize(lightPosition - worldPosition);
    vec3 V = normalize(cameraPosition - worldPosition);
    float diffuse = floor(lambert(N, L) * float(bands)) / float(bands);
    float specular = step(0.5, blinnPhong(N, L, V, shininess));
    // A flat floor is seen nearly edge-on too, so only a surface that curves is inked.
    bool isCurved = length(fwidth(N)) > 0.0001;
    float outline = isCurved ? step(ink, dot(N, V)) : 1.0;
    vec3 light = ambient * albedo + lightColor * (albedo * diffuse + specular);
    fragColor = vec4(toScreen(outline * light), 1.0);
}
