// The solution to the task in normal_map.md.
// It opens with @model(cube) and @camera(1.3, 1.3, 2.5).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
in vec4 worldTangent;
in vec2 uv;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(1.6, 1.5, 1.6);
uniform vec3 lightColor = vec3(4.0, 3.6, 3.0);

uniform sampler2D colorMap;   // @default(brick)
uniform sampler2D normalMap;  // @default(brick-normal)
uniform float depth = 1.0;    // @range(0, 3) 0 is the smooth surface
uniform vec3 cameraPosition;
uniform vec3 ambient = vec3(0.03, 0.035, 0.05);
uniform float shininess = 32.0;

vec3 bumped() {
    vec3 N = normalize(worldNormal);
    vec3 T = normalize(worldTangent.xyz);
    vec3 B = cross(N, T) * worldTangent.w;
    // A texel holds 0 to 1, and a normal runs from -1 to 1.
    vec3 local = texture(normalMap, uv).xyz * 2.0 - 1.0;
    local.y = -local.y;
    return normalize(mat3(T * depth, B * depth, N) * local);
}

void main() {
    vec3 N = bumped();
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 toLight = lightPosition - worldPosition;
    float d = length(toLight);
    vec3 L = toLight / d;
    // No bump can catch a light that is behind the surface itself.
    float facing = smoothstep(0.0, 0.1, dot(normalize(worldNormal), L));
    vec3 albedo = toLinear(texture(colorMap, uv).rgb);
    vec3 reflected = albedo * lambert(N, L) + 0.15 * blinnPhong(N, L, V, shininess);
    fragColor = vec4(toScreen(ambient * albedo + lightColor * facing * reflected / (1.0 + 0.4 * d * d)), 1.0);
}
