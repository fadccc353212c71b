#version 330 core
// Copies a picture of the target's own size, with its colours scaled.

out vec4 color;

uniform sampler2D picture;
uniform float gain;

void main() {
    color = gain * texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
}
