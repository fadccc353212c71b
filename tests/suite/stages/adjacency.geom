layout(triangles_adjacency) in;
layout(points, max_vertices = 1) out;

void main() {
    EmitVertex();
}
