// Torch: a spotlight held at the camera
// It needs no position of its own. Orbit the scene, and the beam goes where you look.
// It opens with @camera(-1.5, 1.9, 4.2).
#version 330 core
#include "lib/color.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
in vec2 uv;
out vec4 fragColor;

uniform vec3 cameraPosition;
uniform vec3 cameraDirection;
uniform float time;

uniform vec3 beamColor = vec3(7.0, 6.2, 4.6); // @group(Beam)
uniform float beamAngle = 17.0;               // @group(Beam) @angle(degrees) @range(1, 45) From its axis to its edge
uniform float softness = 0.5;                 // @group(Beam) @range(0.01, 1) The share of that angle over which it fades
uniform float flicker = 0.0;                  // @group(Beam) @range(0, 1)

uniform sampler2D colorMap;
uniform vec3 ambient = vec3(0.004, 0.005, 0.01);

void main() {
    vec3 N = normalize(worldNormal);
    vec3 toCamera = cameraPosition - worldPosition;
    float d = length(toCamera);
    vec3 L = toCamera / d;

    // Rounding can take a dot product just past 1, where acos has no answer.
    float angle = degrees(acos(min(dot(-L, cameraDirection), 1.0)));
    float cone = 1.0 - smoothstep(beamAngle * (1.0 - softness), beamAngle, angle);
    // Two waves with unrelated speeds never quite repeat.
    float waver = 1.0 - flicker * (0.5 + 0.5 * sin(13.0 * time) * sin(29.3 * time));
    vec3 beam = beamColor * cone * waver / (1.0 + 0.2 * d * d);

    vec3 albedo = toLinear(texture(colorMap, uv).rgb);
    fragColor = vec4(toScreen(albedo * (ambient + beam * lambert(N, L))), 1.0);
}
