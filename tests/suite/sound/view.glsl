#shader vertex
#version 330
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 vertexNormal;
uniform mat4 modelView, projection;
uniform mat3 normalMatrix;
out Surface { vec3 at; vec3 facing; } surface;
void main() {
    surface.at = (modelView * vec4(vertex, 1.0)).xyz;
    surface.facing = normalize(normalMatrix * vertexNormal);
    gl_Position = projection * modelView * vec4(vertex, 1.0);
}
#shader fragment
#version 330
in Surface { vec3 at; vec3 facing; } surface;
struct Spot { vec3 position, axis, power; float inner, outer, linear; };
uniform Spot spots[2];
uniform sampler2D albedo;
uniform float shininess;
out vec3 result;
vec3 shade(Spot spot, vec3 n, vec3 base) {
    vec3 ray = spot.position - surface.at;
    float fade = 1.0 / (1.0 + spot.linear * length(ray));
    vec3 l = ray / length(ray);
    float beam = smoothstep(spot.outer, spot.inner, dot(-l, spot.axis));
    float lambert = clamp(dot(l, n), 0.0, 1.0);
    vec3 h = normalize(l + normalize(-surface.at));
    float shine = lambert > 0.0 ? pow(max(dot(n, h), 0.0), shininess) : 0.0;
    return beam * spot.power * (base * lambert * fade + 0.4 * shine * fade);
}
void main() {
    vec3 base = texture(albedo, surface.at.xy).rgb;
    result = 0.04 * base;
    for (int i = 0; i < 2; ++i) result += shade(spots[i], normalize(surface.facing), base);
}
