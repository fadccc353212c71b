// The solution to the task in beam.md.
#version 330 core
#include "lib/color.glsl"
#include "lib/spotlight.glsl"

in vec2 uv;
out vec4 fragColor;

uniform sampler2D scene;
uniform sampler2D sceneDepth;
uniform mat4 inverseViewProjection;
uniform vec3 cameraPosition;
uniform float fog = 0.04; // @range(0, 0.5) The share of light that one unit of air scatters

const int STEPS = 24;

void main() {
    // The depth and the pixel's place, taken back through the camera, give the surface's place in the world.
    float depth = texture(sceneDepth, uv).r;
    vec4 surface = inverseViewProjection * vec4(vec3(uv, depth) * 2.0 - 1.0, 1.0);
    vec3 ray = surface.xyz / surface.w - cameraPosition;
    float reach = min(length(ray), 9.0);
    vec3 stride = normalize(ray) * reach / float(STEPS);

    // Each pixel starts a little farther along than its neighbour, which turns bands into a fine grain.
    float start = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698)));
    vec3 scattered = vec3(0.0);
    for (int i = 0; i < STEPS; i++) {
        scattered += arriving(cameraPosition + stride * (float(i) + start)) * fog * length(stride);
    }
    vec3 behind = depth < 1.0 ? texture(scene, uv).rgb : toLinear(texture(scene, uv).rgb);
    fragColor = vec4(toScreen(expose(behind * exp(-fog * reach) + vec3(0.3, 0.6, 1.5) * scattered)), 1.0);
}
