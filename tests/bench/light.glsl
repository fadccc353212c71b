
uniform vec3 position$;
uniform vec3 direction$;
uniform vec3 color$;
uniform float inner$, outer$;
uniform float linear$, quadratic$;
uniform float shininess$; // How tight its highlight is

// One soft spotlight.
vec3 light$(vec3 N, vec3 V) {
    vec3 toLight = position$ - worldPosition;
    float d = length(toLight);
    vec3 L = toLight / d;
    float cone = smoothstep(outer$, inner$, dot(-L, direction$));
    float falloff = 1.0 / (1.0 + linear$ * d + quadratic$ * d * d);
    float diffuse = max(dot(N, L), 0.0);
    float specular = pow(max(dot(N, normalize(L + V)), 0.0), shininess$);
    return color$ * cone * falloff * (diffuse + 0.5 * specular);
}
