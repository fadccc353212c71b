uniform vec3 lightPos;

float shade() {
    return dot(normalize(N), normalize(lightPos - P));
}
