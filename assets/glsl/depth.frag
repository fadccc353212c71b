#version 330 core
// A flat shadow map. It has a colour only for a shader that reads moments.

out vec2 moments;

void main() {
    moments = vec2(gl_FragCoord.z, gl_FragCoord.z * gl_FragCoord.z);
}
