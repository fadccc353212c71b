uniform sampler2DShadow a;
uniform mat4 b;

float lit() {
    return textureProj(a, b * vec4(P, 1));
}
