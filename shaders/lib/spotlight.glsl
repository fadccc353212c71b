// A spotlight with a shadow. Every pass that includes this gets the same light: a uniform's name is one value.

uniform vec3 lightPosition = vec3(-2.3, 2.3, 0.9);
uniform vec3 lightDirection = vec3(0.77, -0.59, -0.24);
uniform vec3 lightColor = vec3(9.0, 7.6, 5.2);
uniform float innerCone = 0.95;
uniform float outerCone = 0.9;
uniform sampler2DShadow shadowMap;
uniform mat4 lightMatrix;

// The light that reaches a point, whether that is on a surface or in the air.
vec3 arriving(vec3 point) {
    vec3 toLight = lightPosition - point;
    float d = length(toLight);
    float cone = smoothstep(outerCone, innerCone, dot(-toLight / d, normalize(lightDirection)));
    float unshadowed = textureProj(shadowMap, lightMatrix * vec4(point, 1.0));
    return lightColor * cone * unshadowed / (1.0 + 0.4 * d * d);
}
