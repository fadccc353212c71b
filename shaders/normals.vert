#version 330 core
// Leaves each vertex in the world. The geometry shader projects it.

in vec3 position;
in vec3 normal;

uniform mat4 model;
uniform bool inverseTranspose = true; // Switch it off with a stretched model, and the normals lean

out vec3 cornerPosition;
out vec3 cornerNormal;

void main() {
    cornerPosition = vec3(model * vec4(position, 1.0));
    mat3 forNormals = inverseTranspose ? transpose(inverse(mat3(model))) : mat3(model);
    cornerNormal = normalize(forNormals * normal); // @allow(normal-transform)
}
