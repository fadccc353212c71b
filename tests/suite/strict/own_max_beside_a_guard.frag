#version 330 core
uniform int turns = 2;
out vec4 color;
const float max = 0.1;
void main() {
    float sum = 0.0;
    for (int i = 0; i < turns; i++) sum += max;
    color = vec4(sum, 0.4, 0.6, 1.0);
}
