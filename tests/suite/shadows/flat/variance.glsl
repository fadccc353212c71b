uniform sampler2D shadowMap;
uniform mat4 b;

float lit() {
    vec4 c = b * vec4(P, 1);
    vec3 p = c.xyz / c.w;
    vec2 m = texture(shadowMap, p.xy).rg;
    float v = max(m.y - m.x * m.x, 1e-7);
    float d = max(p.z - m.x, 0.0);
    return v / (v + d * d);
}
