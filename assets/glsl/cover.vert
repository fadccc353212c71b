#version 330 core
// Covers the picture, for relight's own passes.

in vec3 position;
out vec2 uv;

void main() {
    uv = position.xy * 0.5 + 0.5;
    gl_Position = vec4(position, 1.0);
}
