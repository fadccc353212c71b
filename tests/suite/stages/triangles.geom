layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

uniform mat4 mvp;

void main() {
    for (int i = 0; i < 3; i++) {
        gl_Position = mvp * gl_in[i].gl_Position;
        EmitVertex();
    }
}
