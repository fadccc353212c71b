#version 330 core
in vec3 position;
uniform mat4 volumeMvp;
out vec4 clipPosition;
void main() {
    gl_Position = volumeMvp * vec4(position, 1.0);
    clipPosition = gl_Position;
}
