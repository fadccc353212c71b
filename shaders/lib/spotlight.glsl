// A spotlight with a shadow. Every pass that includes this gets the same light: a uniform's name is one value.

uniform vec3 lightPosition = vec3(-1.5, 2.4, -1.1);
uniform vec3 lightDirection = vec3(0.52, -0.72, 0.46);
uniform vec3 lightColor = vec3(5.0, 4.6, 3.8);
uniform float innerCone = 0.9;
uniform float outerCone = 0.85;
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
