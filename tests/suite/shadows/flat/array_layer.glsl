uniform sampler2DArrayShadow a;
uniform mat4 viewProjs[2];

float lit() {
    vec4 c = viewProjs[1] * vec4(P, 1);
    vec3 p = (c.xyz / c.w + 1.0) / 2.0;
    return texture(a, vec4(p.xy, 1, p.z));
}
