// Ambient occlusion: creases get less of the sky
// The passes ssao.pre1.frag to ssao.pre3.frag draw the G-buffer, measure the occlusion, and blur it.
// It opens with @camera(1.5, 2.2, 5).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec2 uv;
out vec4 fragColor;

uniform sampler2D positions;
uniform sampler2D normals;
uniform sampler2D albedos;
uniform sampler2D occlusion;

uniform vec3 ambient = vec3(0.5, 0.55, 0.65);
uniform vec3 lightPosition = vec3(2.5, 3.0, 2.0);
uniform vec3 lightColor = vec3(0.3, 0.25, 0.2);

void main() {
    vec3 N = texture(normals, uv).xyz;
    vec3 L = normalize(lightPosition - texture(positions, uv).xyz);
    vec3 albedo = toLinear(texture(albedos, uv).rgb);
    float open = texture(occlusion, uv).r;
    fragColor = vec4(toScreen(albedo * (ambient * pow(open, 4.0) + lightColor * lambert(N, L))), 1.0);
}
