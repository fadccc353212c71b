#version 330 core
// The environment, as the camera sees it.

in vec2 uv;
out vec4 color;

uniform mat4 fromClip; // To a direction in the world
uniform sampler2D panorama;

const float PI = 3.14159265;

void main() {
    vec3 way = normalize(vec3(fromClip * vec4(uv * 2.0 - 1.0, 1.0, 1.0)));
    color = vec4(texture(panorama, vec2(atan(way.z, way.x) / (2.0 * PI), asin(way.y) / PI) + 0.5).rgb, 1.0);
}
