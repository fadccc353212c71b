#version 330 core
// Two lamps, lit in view space.
struct Light { vec3 position; vec3 color; };
uniform Light lights[2];
uniform float shininess;
in vec3 point, facing;
out vec4 color;
void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 2; i++) {
        vec3 toLight = normalize(lights[i].position - point);
        float diffuse = max(dot(normalize(facing), toLight), 0.0);
        float specular = pow(max(dot(normalize(facing), normalize(toLight - normalize(point))), 0.0), shininess);
        sum += lights[i].color * diffuse * (0.5 + specular);
    }
    color = vec4(sum, 1.0);
}
