#version 330 core
in vec3 point, facing;
uniform vec3 lightPosition, lightColor;
out vec4 color;
void main() {
    float ambient = 0.125;
    float diffuse = max(dot(normalize(facing), normalize(lightPosition - point)), 0.0);
    color = vec4(lightColor * (ambient + diffuse), 1.0);
}
