// The occlusion pass: it counts how many points around each pixel's surface are inside something.
#version 330 core

in vec2 uv;
out float openness;

uniform sampler2D positions;
uniform sampler2D normals;
uniform sampler2D rotations;
uniform mat4 viewProjection;
uniform vec3 cameraPosition;

const int SAMPLE_COUNT = 16;
uniform vec3 kernel[SAMPLE_COUNT]; // @hide Points in the unit hemisphere around +Z
uniform float radius = 0.9;        // @range(0.05, 2)

void main() {
    vec3 position = texture(positions, uv).xyz;
    vec3 N = texture(normals, uv).xyz;
    openness = 1.0;
    if (N == vec3(0.0)) return;

    // Each pixel turns the kernel another way, so that few samples give fine noise and not bands.
    vec3 turn = vec3(texture(rotations, gl_FragCoord.xy / 4.0).xy, 0.3);
    vec3 T = normalize(cross(N, turn.xzy));
    mat3 frame = mat3(T, cross(N, T), N);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        vec3 point = position + radius * (frame * kernel[i]) + 0.02 * N;
        vec4 clip = viewProjection * vec4(point, 1.0);
        vec2 place = clip.xy / clip.w * 0.5 + 0.5;
        if (texture(normals, place).xyz == vec3(0.0)) continue;
        float inFront = distance(point, cameraPosition) - distance(texture(positions, place).xyz, cameraPosition);
        if (inFront > 0.0 && inFront < radius) openness -= 1.0 / float(SAMPLE_COUNT);
    }
}
