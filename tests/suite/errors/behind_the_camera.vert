in vec3 p;
in float heat;
out float h;

uniform mat4 mvp;

void main() {
    h = heat;
    gl_Position = -(mvp * vec4(p, 1));
}
