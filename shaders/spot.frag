// Spot: a cone of light with a hard or a soft edge
// The cones are stored as cosines, so a dot product can be compared with them directly.
// A cosine shrinks as its angle grows, which makes the inner cone the larger number.
// It opens with @camera(1.5, 3.4, 4.6).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(-0.9, 2.4, 1.4);
uniform vec3 lightDirection = vec3(0.3, -0.85, -0.43);
uniform vec3 lightColor = vec3(1.8, 1.7, 1.5);
uniform float innerCone = 0.9;  // Full strength inside this
uniform float outerCone = 0.83; // Nothing outside this
uniform float quadratic = 0.1;

uniform vec3 cameraPosition;
uniform vec3 albedo = vec3(0.7, 0.7, 0.7);
uniform vec3 ambient = vec3(0.01, 0.01, 0.015);
uniform float shininess = 64.0;

vec3 spotLight(vec3 N, vec3 V) {
    vec3 toLight = lightPosition - worldPosition;
    float d = length(toLight);
    vec3 L = toLight / d;
    float cosAngle = dot(-L, normalize(lightDirection));
    // Equal cones make a hard edge. The 0.0001 keeps that from dividing by zero.
    float cone = clamp((cosAngle - outerCone) / max(innerCone - outerCone, 0.0001), 0.0, 1.0);
    float attenuation = 1.0 / (1.0 + quadratic * d * d);
    return lightColor * cone * attenuation * (albedo * lambert(N, L) + blinnPhong(N, L, V, shininess));
}

void main() {
    vec3 N = normalize(worldNormal);
    vec3 V = normalize(cameraPosition - worldPosition);
    fragColor = vec4(toScreen(ambient * albedo + spotLight(N, V)), 1.0);
}
