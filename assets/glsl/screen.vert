#version 330 core
// Written by relight for a fragment shader that covers the whole picture.

in vec3 rl_aPosition;
in vec2 rl_aTexCoord;
in vec4 rl_aColor;

$OUTPUTS
void main() {
$ASSIGNMENTS    gl_Position = vec4(rl_aPosition, 1.0);
}
