uniform sampler2DShadow a;
uniform mat4 b;

float lit() {
    return texture(a, (b * vec4(P, 1)).xyz);
}
