// The solution to the task in bloom.md.
#version 330 core
#include "lib/color.glsl"

in vec2 uv;
out vec4 fragColor;

uniform sampler2D scene;
uniform sampler2D previous;
uniform sampler2D sceneDepth;
uniform float glow = 1.0; // @range(0, 4)

void main() {
    // Where nothing was drawn there is the background, which is a colour of the screen's.
    vec3 drawn = texture(scene, uv).rgb;
    vec3 tinted = glow * vec3(0.2, 0.5, 3.0) * texture(previous, uv).rgb;
    vec3 light = (texture(sceneDepth, uv).r < 1.0 ? drawn : toLinear(drawn)) + tinted;
    fragColor = vec4(toScreen(expose(light)), 1.0);
}
