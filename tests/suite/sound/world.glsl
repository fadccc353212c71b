#shader vertex
#version 330 core
in vec3 aPosition, aNormal;
uniform mat4 model, view, projection;
out vec3 position, normal;
void main() {
    position = vec3(model * vec4(aPosition, 1.0));
    normal = mat3(transpose(inverse(model))) * aNormal;
    gl_Position = projection * view * vec4(position, 1.0);
}
#shader fragment
#version 330 core
in vec3 position, normal;
uniform vec3 lightPosition, lightDirection, lightColor, cameraPosition;
uniform mat4 view;
out vec4 color;
void main() {
    vec3 N = normalize(normal);
    vec3 L = normalize(lightPosition - position);
    vec3 V = normalize(cameraPosition - position);
    float diffuse = max(dot(N, L), 0.0);
    float specular = pow(max(dot(reflect(-L, N), V), 0.0), 24.5) * diffuse;
    float d = distance(lightPosition, position);
    float falloff = 1.0 / (1.0 + 0.2 * d * d);
    float cone = clamp((dot(-L, normalize(lightDirection)) - 0.8) / 0.1, 0.0, 1.0);
    color = vec4(0.05 + lightColor * cone * (0.7 * diffuse + specular) * falloff, 1.0);
}
