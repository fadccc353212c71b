#shader vertex
#version 430
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 column0;
layout(location = 3) in vec4 column1;
layout(location = 4) in vec4 column2;
layout(location = 5) in vec4 column3;
uniform mat4 view, projection;
out vec3 point, facing;
void main() {
    mat4 toWorld = mat4(column0, column1, column2, column3);
    point = vec3(toWorld * vec4(position, 1.0));
    facing = transpose(inverse(mat3(toWorld))) * normal;
    gl_Position = projection * view * vec4(point, 1.0);
}
#shader fragment
#version 430
in vec3 point, facing;
uniform vec3 lightPosition;
out vec4 color;
void main() {
    color = vec4(vec3(max(dot(normalize(facing), normalize(lightPosition - point)), 0.0)), 1.0);
}
