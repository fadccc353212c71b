#version 330 core
// The scene's normals in view space, for the passes that come after it. Alpha is 0 where there is nothing.

in vec3 worldNormal;
out vec4 normal;

uniform mat4 view;

void main() {
    normal = vec4(normalize(mat3(view) * worldNormal), 1.0);
}
