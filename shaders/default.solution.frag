// The solution to the task in default.md.
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
in vec2 uv;
out vec4 fragColor;

uniform vec3 cameraPosition;
uniform sampler2D colorMap;
uniform sampler2D specularMap;
uniform float shininess = 140.0; // How tight the highlights are
uniform vec3 ambient = vec3(0.016, 0.02, 0.036);

struct PointLight {
    vec3 position;
    vec3 color;
    float falloff; // How fast it fades with distance
};

struct SpotLight {
    vec3 position;
    vec3 direction;
    vec3 color;
    float innerCone; // Full strength inside this
    float outerCone; // Nothing outside this
};

uniform PointLight lamp = PointLight(vec3(1.5, 1.25, 1.35), vec3(5.0, 2.3, 0.8), 1.4);
uniform SpotLight spot = SpotLight(vec3(-1.6, 2.3, 1.4), vec3(0.4, -0.83, -0.39), vec3(1.0, 1.7, 3.0), 0.92, 0.85);

// What each light sees, which relight draws for it. The two shadow lessons in the gallery explain these.
uniform samplerCube lampShadow;
uniform sampler2DShadow spotShadow;
uniform mat4 spotMatrix;

// What the surface sends to the eye, of white light that comes from the direction L.
vec3 reflected(vec3 L, vec3 albedo) {
    vec3 N = normalize(worldNormal);
    vec3 V = normalize(cameraPosition - worldPosition);
    float gloss = 2.5 * texture(specularMap, uv).r;
    return albedo * lambert(N, L) + gloss * blinnPhong(N, L, V, shininess);
}

vec3 pointLight(PointLight light, vec3 albedo) {
    vec3 toLight = light.position - worldPosition;
    float d = length(toLight);
    float attenuation = 1.0 / (1.0 + light.falloff * d * d);
    float unshadowed = step(d, texture(lampShadow, -toLight).r);
    return light.color * attenuation * unshadowed * reflected(toLight / d, albedo);
}

vec3 spotLight(SpotLight light, vec3 albedo) {
    vec3 toLight = light.position - worldPosition;
    float d = length(toLight);
    vec3 L = toLight / d;
    // The cosine of the angle between the spotlight's axis and this point. The cones are cosines too.
    float cosAngle = dot(-L, normalize(light.direction));
    float cone = smoothstep(light.outerCone, light.innerCone, cosAngle);
    float attenuation = 1.0 / (1.0 + 0.15 * d * d);
    float unshadowed = textureProj(spotShadow, spotMatrix * vec4(worldPosition, 1.0));
    return light.color * cone * attenuation * unshadowed * reflected(L, albedo);
}

void main() {
    vec3 albedo = toLinear(texture(colorMap, uv).rgb);
    vec3 light = ambient * albedo + pointLight(lamp, albedo);
    fragColor = vec4(toScreen(expose(light)), 1.0);
}
