// Specular maps: an image says where a surface shines
// The tiles are polished and the joints between them are not. One shininess cannot show that.
// It opens with @model(plane) and @camera(-0.6, 1.9, 2.6).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
in vec2 uv;
out vec4 fragColor;

uniform vec3 lightPosition = vec3(1.0, 1.5, -2.2);
uniform vec3 lightColor = vec3(1.0, 0.9, 0.75);
uniform vec3 cameraPosition;
uniform sampler2D colorMap;
uniform sampler2D specularMap; // Not a colour, so it is not gamma-decoded
uniform vec3 ambient = vec3(0.06, 0.07, 0.1);
uniform float shininess = 40.0;
uniform float diffuseStrength = 0.4;

void main() {
    vec3 N = normalize(worldNormal);
    vec3 L = normalize(lightPosition - worldPosition);
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 albedo = toLinear(texture(colorMap, uv).rgb);
    float gloss = texture(specularMap, uv).r;
    vec3 reflected = diffuseStrength * albedo * lambert(N, L) + gloss * blinnPhong(N, L, V, shininess);
    fragColor = vec4(toScreen(ambient * albedo + lightColor * reflected), 1.0);
}
