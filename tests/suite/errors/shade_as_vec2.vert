#version 330 core
out vec2 shade;

void main() {
    shade = vec2(1);
    gl_Position = vec4(0);
}
