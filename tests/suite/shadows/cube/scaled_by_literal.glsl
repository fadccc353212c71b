uniform samplerCube a;

float lit() {
    vec3 d = P - lightPos;
    return length(d) / 40.0 > texture(a, d).r ? 0.0 : 1.0;
}
