uniform sampler2D a;
uniform mat4 b;

float lit() {
    vec4 c = b * vec4(P, 1);
    vec3 p = c.xyz / c.w * 0.5 + 0.5;
    return p.z > texture(a, p.xy).r ? 0.0 : 1.0;
}
