// The solution to the task in normals.md.
// It opens with @model(torus) and @camera(0, 1.6, 2.3).
#version 330 core

in vec3 worldNormal;
out vec4 fragColor;

void main() {
    fragColor = vec4(normalize(worldNormal) * 0.5 + 0.5, 1.0);
}
