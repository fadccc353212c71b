#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform mat4 model, view, projection;
out vec3 point, facing;
void main() {
    point = vec3(model * vec4(position, 1.0));
    facing = transpose(inverse(mat3(model))) * normal;
    gl_Position = projection * view * vec4(point, 1.0);
}
