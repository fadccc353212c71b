layout(quads) in;

uniform mat4 mvp;

vec3 p(int i) {
    return gl_in[i].gl_Position.xyz;
}

void main() {
    vec3 t = gl_TessCoord;
    vec3 point = mix(mix(p(0), p(1), t.x), mix(p(3), p(2), t.x), t.y);
    gl_Position = mvp * vec4(normalize(point), 1);
}
