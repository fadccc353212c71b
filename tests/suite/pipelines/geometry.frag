#version 330 core
in vec3 point, facing;
uniform vec3 albedo = vec3(0.7, 0.5, 0.3);
layout(location = 0) out vec3 one;
layout(location = 1) out vec3 two;
layout(location = 2) out vec3 three;
void main() {
    one = albedo;
    two = normalize(facing) * 0.5 + 0.5;
    three = point;
}
