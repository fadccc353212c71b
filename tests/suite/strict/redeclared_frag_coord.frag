#version 330 core
layout(origin_upper_left) in vec4 gl_FragCoord;
out vec4 color;
void main() {
    color = vec4(0.2, 0.4, 0.6 * gl_FragCoord.y / 4.5, 1.0);
}
