layout(triangles) in;

uniform mat4 mvp;

vec3 p(int i) {
    return gl_in[i].gl_Position.xyz;
}

void main() {
    vec3 t = gl_TessCoord;
    vec3 point = t.x * p(0) + t.y * p(1) + t.z * p(2);
    gl_Position = mvp * vec4(normalize(point), 1);
}
