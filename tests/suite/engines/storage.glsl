#shader vertex
#version 430
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(std430, binding = 0) readonly buffer Instances { mat4 models[]; };
uniform mat4 view, projection;
out vec3 point, facing;
void main() {
    mat4 toWorld = models[gl_InstanceID];
    point = vec3(toWorld * vec4(position, 1.0));
    facing = transpose(inverse(mat3(toWorld))) * normal;
    gl_Position = projection * view * vec4(point, 1.0);
}
#shader fragment
#version 430
in vec3 point, facing;
struct Light { vec4 position; };
layout(std430, binding = 1) readonly buffer Lights { Light lights[]; };
out vec4 color;
void main() {
    color = vec4(vec3(max(dot(normalize(facing), normalize(lights[0].position.xyz - point)), 0.0)), 1.0);
}
