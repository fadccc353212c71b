#version 330 core
layout(location = 0) in vec3 Normal;
out vec4 color;
void main() {
    color = vec4(vec3(0.2, 0.4, 0.6) * length(normalize(Normal)), 1.0);
}
