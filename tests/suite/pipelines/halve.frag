#version 330 core
in vec2 uv;
uniform sampler2D picture;
out vec4 color;
void main() {
    color = vec4(0.5 * texture(picture, uv).rgb, 1.0);
}
