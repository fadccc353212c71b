uniform vec3 lightPos, spotDir;
uniform float cutOff = 0.6;

float shade() {
    vec3 l = normalize(lightPos - P);
    return dot(-l, spotDir) > cutOff ? dot(normalize(N), l) : 0.0;
}
