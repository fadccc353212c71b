#version 330 core
// Places each vertex, and hands the surface to the fragment shader in world space.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texCoord;

uniform mat4 model;
uniform mat4 view;
uniform mat4 projection;

out vec3 worldPosition;
out vec3 worldNormal;
out vec2 uv;

void main() {
    worldPosition = vec3(model * vec4(position, 1.0));
    // The inverse transpose keeps a normal at right angles to a surface that is stretched.
    worldNormal = transpose(inverse(mat3(model))) * normal;
    uv = texCoord;
    gl_Position = projection * view * vec4(worldPosition, 1.0);
}
