uniform vec3 lightPosition;
uniform vec3 lightColor = vec3(0.9);
uniform vec3 eye;
vec3 shade(vec3 point, vec3 normal, vec3 albedo) {
    vec3 toLight = normalize(lightPosition - point);
    float diffuse = max(dot(normal, toLight), 0.0);
    float specular = pow(max(dot(normal, normalize(toLight + normalize(eye - point))), 0.0), 16.0);
    return lightColor * diffuse * (albedo + 0.3 * specular);
}
