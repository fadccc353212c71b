uniform sampler2DShadow a;
uniform mat4 lightView, lightProjection;

const mat4 B = mat4(
    .5,  0,  0, 0,
     0, .5,  0, 0,
     0,  0, .5, 0,
    .5, .5, .5, 1
);

float lit() {
    return textureProj(a, B * lightProjection * lightView * vec4(P, 1));
}
