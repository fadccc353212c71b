// Bloom: light too bright for the screen spills around itself
// This pass writes linear light, far above 1 in the highlights. The files bloom.post1.frag to bloom.post3.frag then run
// on the result, in order. Press B to see what each one draws.
// It opens with @camera(0.3, 1.9, 4.2).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
in vec2 uv;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(0.9, 1.7, 1.3);
uniform vec3 lightColor = vec3(5.0, 3.4, 2.0);

uniform vec3 cameraPosition;
uniform sampler2D colorMap;
uniform vec3 ambient = vec3(0.015, 0.018, 0.03);
uniform float shininess = 300.0;

void main() {
    vec3 N = normalize(worldNormal);
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 toLight = lightPosition - worldPosition;
    float d = length(toLight);
    vec3 L = toLight / d;
    vec3 albedo = toLinear(texture(colorMap, uv).rgb);
    // A tighter highlight gathers the same light into less room.
    float highlight = 0.05 * shininess * blinnPhong(N, L, V, shininess);
    fragColor = vec4(ambient * albedo + lightColor * (albedo * lambert(N, L) + highlight) / (1.0 + d * d), 1.0);
}
