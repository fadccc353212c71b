#version 330 core
// Places the model for relight's own passes.

in vec3 position;
in vec3 normal;

uniform mat4 toWorld;
uniform mat4 toClip; // From the world

out vec3 worldNormal;

void main() {
    vec3 worldPosition = vec3(toWorld * vec4(position, 1.0));
    worldNormal = transpose(inverse(mat3(toWorld))) * normal;
    gl_Position = toClip * vec4(worldPosition, 1.0);
}
