uniform samplerCube a;

float lit() {
    vec3 d = P - lightPos;
    return step(length(d), texture(a, d).r);
}
