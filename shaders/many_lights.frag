// Many lights: light adds up
// Each light is worked out alone, and the results are summed. Red, green and blue together make white.
// It opens with @camera(0, 3.8, 4.8).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

struct Light {
    vec3 position;
    vec3 color;
};

const int LIGHT_COUNT = 4;
uniform Light lights[LIGHT_COUNT] = Light[](
    Light(vec3(-1.4, 1.3, 1.6), vec3(3.0, 0.2, 0.3)),
    Light(vec3(0.2, 2.0, 1.3), vec3(0.2, 2.2, 0.5)),
    Light(vec3(1.8, 1.2, 1.2), vec3(0.3, 0.6, 4.0)),
    Light(vec3(-0.8, 0.9, -1.8), vec3(3.0, 1.7, 0.4))
);
uniform float quadratic = 1.2;
uniform vec3 ambient = vec3(0.01, 0.01, 0.015);

uniform vec3 cameraPosition;
uniform vec3 albedo = vec3(0.7, 0.7, 0.7);
uniform float shininess = 96.0;

vec3 pointLight(Light light, vec3 N, vec3 V) {
    vec3 toLight = light.position - worldPosition;
    float d = length(toLight);
    vec3 L = toLight / d;
    float attenuation = 1.0 / (1.0 + quadratic * d * d);
    return light.color * attenuation * (albedo * lambert(N, L) + blinnPhong(N, L, V, shininess));
}

void main() {
    vec3 N = normalize(worldNormal);
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 sum = ambient * albedo;
    for (int i = 0; i < LIGHT_COUNT; i++) {
        sum += pointLight(lights[i], N, V);
    }
    fragColor = vec4(toScreen(expose(sum)), 1.0);
}
