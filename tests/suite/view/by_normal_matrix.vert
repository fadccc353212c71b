in vec3 pos, nor;
out vec3 N;

uniform mat4 model, viewProj;
uniform mat3 normalMatrix;

void main() {
    N = normalMatrix * nor;
    gl_Position = viewProj * model * vec4(pos, 1);
}
