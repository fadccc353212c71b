#shader vertex
#version 430
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in ivec4 joints;
layout(location = 3) in vec4 weights;
layout(std430, binding = 0) readonly buffer Skin { mat4 jointMatrices[]; };
uniform mat4 model;
uniform mat4 view, projection;
out vec3 point, facing;
void main() {
    mat4 toWorld = model * (weights.x * jointMatrices[joints.x] + weights.y * jointMatrices[joints.y]);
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
