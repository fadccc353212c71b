in vec3 normal;
out vec4 o;

void main() {
    o = vec4(normal.y * 0.4, 0, 0, 0.5);
}
