// The solution to the task in projector.md.
// It opens with @camera(0.9, 4.8, 4.4).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(0.9, 3.0, 2.2);
uniform vec3 lightDirection = vec3(-0.23, -0.8, -0.55);
uniform vec3 lightColor = vec3(3.0, 2.9, 2.7);
uniform float outerCone = 0.8; // The pattern grows with it

uniform sampler2D pattern; // @default(window) Any image will do
uniform sampler2DShadow shadowMap;
uniform mat4 lightMatrix;

uniform vec3 albedo = vec3(0.7, 0.7, 0.7);
uniform vec3 ambient = vec3(0.015, 0.018, 0.03);

void main() {
    vec3 N = normalize(worldNormal);
    vec3 toLight = lightPosition - worldPosition;
    float d = length(toLight);
    vec3 L = toLight / d;

    vec4 clip = lightMatrix * vec4(worldPosition, 1.0);
    vec3 inMap = clip.xyz / clip.w * 0.5 + 0.5;
    vec3 slide = 1.0 - toLinear(texture(pattern, inMap.xy).rgb);
    // Without the cone it would throw a second pattern backwards.
    float cone = step(outerCone, dot(-L, normalize(lightDirection)));

    vec3 arriving = lightColor * cone * slide * texture(shadowMap, inMap) / (1.0 + 0.12 * d * d);
    fragColor = vec4(toScreen(albedo * (ambient + arriving * lambert(N, L))), 1.0);
}
