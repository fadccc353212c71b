// The solution to the task in spot_shadow.md.
// It opens with @camera(2.6, 3.6, 4).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(-1.9, 2.5, 1.3);
uniform vec3 lightDirection = vec3(0.6, -0.72, -0.35);
uniform vec3 lightColor = vec3(2.4, 2.2, 1.9);
uniform float innerCone = 0.82;
uniform float outerCone = 0.72;

uniform sampler2DShadow shadowMap;
uniform mat4 lightMatrix;
uniform float softness = 0.004; // @range(0, 0.02) The radius of the blur, in widths of the map

uniform vec3 cameraPosition;
uniform vec3 albedo = vec3(0.7, 0.7, 0.7);
uniform vec3 ambient = vec3(0.015, 0.018, 0.03);
uniform float shininess = 64.0;

const int TAPS = 16;

// The share of the light that reaches this point: the mean of several tests around it.
float unshadowed(vec3 N, float d) {
    // The wider the blur, the farther off the surface it must be taken, or the surface would shade itself.
    vec4 clip = lightMatrix * vec4(worldPosition + N * 2.0 * softness * d, 1.0);
    vec3 inMap = clip.xyz / clip.w * 0.5 + 0.5;
    float sum = 0.0;
    for (int i = 0; i < TAPS; i++) {
        // Turning by the golden angle spreads the taps evenly over a disc.
        float angle = 2.39996 * float(i);
        vec2 offset = softness * sqrt(float(i) / float(TAPS)) * vec2(cos(angle), sin(angle));
        sum += texture(shadowMap, vec3(inMap.xy + offset, inMap.z));
    }
    return sum / float(TAPS);
}

void main() {
    vec3 N = normalize(worldNormal);
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 toLight = lightPosition - worldPosition;
    float d = length(toLight);
    vec3 L = toLight / d;
    float cone = smoothstep(outerCone, innerCone, dot(-L, normalize(lightDirection)));
    vec3 arriving = lightColor * cone * mix(0.25, 1.0, unshadowed(N, d)) / (1.0 + 0.12 * d * d);
    vec3 light = ambient * albedo + arriving * (albedo * lambert(N, L) + blinnPhong(N, L, V, shininess));
    fragColor = vec4(toScreen(light), 1.0);
}
