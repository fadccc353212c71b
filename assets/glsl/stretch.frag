#version 330 core
// Shows a picture at another size.

in vec2 uv;
out vec4 color;

uniform sampler2D picture;

void main() {
    color = texture(picture, uv);
}
