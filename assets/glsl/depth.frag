#version 330 core
// A flat shadow map. It has a colour only for a shader that reads moments.

out vec2 rlx_moments;

void main() {
    rlx_moments = vec2(gl_FragCoord.z, gl_FragCoord.z * gl_FragCoord.z);
}
