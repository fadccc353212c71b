in vec3 pos, nor;
out vec3 P, N;

uniform mat4 model, viewProj;

void main() {
    P = vec3(model * vec4(pos, 1));
    N = mat3(model) * nor;
    gl_Position = viewProj * vec4(P, 1);
}
