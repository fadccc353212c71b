uniform samplerCubeShadow a;
uniform float k;

float lit() {
    vec3 d = P - lightPos;
    return texture(a, vec4(d, length(d) / k));
}
