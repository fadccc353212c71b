uniform vec3 lightDir;

float shade() {
    return dot(normalize(N), -lightDir);
}
