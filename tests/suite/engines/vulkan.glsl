#shader vertex
#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(set = 0, binding = 0) uniform Camera { mat4 view; mat4 projection; } camera;
layout(push_constant) uniform Push { mat4 model; } push;
layout(location = 0) out vec3 outPoint;
layout(location = 1) out vec3 outNormal;
void main() {
    outPoint = vec3(push.model * vec4(position, 1.0));
    outNormal = transpose(inverse(mat3(push.model))) * normal;
    gl_Position = camera.projection * camera.view * vec4(outPoint, 1.0);
}
#shader fragment
#version 450
layout(location = 0) in vec3 inPoint;
layout(location = 1) in vec3 inNormal;
layout(set = 1, binding = 0) uniform Light { vec4 position; } light;
layout(location = 0) out vec4 color;
void main() {
    color = vec4(vec3(max(dot(normalize(inNormal), normalize(light.position.xyz - inPoint)), 0.0)), 1.0);
}
