#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform mat4 modelView, projection;
uniform mat3 normalMatrix;
out vec3 point, facing;
void main() {
    point = vec3(modelView * vec4(position, 1.0));
    facing = normalMatrix * normal;
    gl_Position = projection * vec4(point, 1.0);
}
