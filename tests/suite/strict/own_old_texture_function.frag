#version 330 core
uniform sampler2D map; // @default(white)
out vec4 color;
vec4 texture2D(sampler2D image, vec2 uv) { return 0.2 * texture(image, uv); }
void main() {
    color = texture2D(map, vec2(0.5)) * vec4(1.0, 2.0, 3.0, 5.0);
}
