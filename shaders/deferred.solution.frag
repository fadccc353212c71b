// Deferred shading: many lights, each pixel lit once
// deferred.pre.frag draws the surfaces into textures, and this pass lights what is in them.
// It opens with @camera(0, 3.4, 5.2).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec2 uv;
out vec4 fragColor;

uniform sampler2D positions;
uniform sampler2D normals;
uniform sampler2D albedos;

struct Light {
    vec3 position;
    vec3 color;
};

const int LIGHT_COUNT = 12;
uniform Light lights[LIGHT_COUNT] = Light[](
    Light(vec3(1.7, 1.2, 0.0), vec3(3.0, 0.6, 0.6)),
    Light(vec3(2.3, 0.0, 1.0), vec3(0.6, 3.0, 1.8)),
    Light(vec3(0.9, 1.2, 1.2), vec3(3.0, 0.6, 3.0)),
    Light(vec3(0.0, 0.0, 2.1), vec3(1.8, 3.0, 0.6)),
    Light(vec3(-0.8, 1.2, 1.2), vec3(0.6, 0.6, 3.0)),
    Light(vec3(-2.3, 0.0, 1.0), vec3(3.0, 1.8, 0.6)),
    Light(vec3(-1.7, 1.2, 0.0), vec3(0.6, 3.0, 3.0)),
    Light(vec3(-2.3, 0.0, -1.0), vec3(3.0, 0.6, 1.8)),
    Light(vec3(-0.9, 1.2, -1.2), vec3(0.6, 3.0, 0.6)),
    Light(vec3(0.0, 0.0, -2.1), vec3(1.8, 0.6, 3.0)),
    Light(vec3(0.9, 1.2, -1.2), vec3(3.0, 3.0, 0.6)),
    Light(vec3(2.3, 0.0, -1.0), vec3(0.6, 1.8, 3.0))
);
uniform float quadratic = 6.0;
uniform vec3 cameraPosition;
uniform float shininess = 64.0;

void main() {
    vec3 position = texture(positions, uv).xyz;
    vec3 N = texture(normals, uv).xyz;
    vec3 albedo = toLinear(texture(albedos, uv).rgb);
    vec3 V = normalize(cameraPosition - position);
    vec3 sum = 0.01 * albedo;
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 toLight = lights[i].position - position;
        float d = length(toLight);
        if (d > 1.5) continue;
        vec3 L = toLight / d;
        vec3 reflected = albedo * lambert(N, L) + blinnPhong(N, L, V, shininess);
        sum += lights[i].color * reflected / (1.0 + quadratic * d * d);
    }
    fragColor = vec4(toScreen(expose(sum)), 1.0);
}
