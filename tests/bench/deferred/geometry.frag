#version 330 core
in vec3 point, facing;
uniform float u_time;
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 albedo;
void main() {
    position = point;
    normal = normalize(facing);
    albedo = vec3(fract(u_time), 0.5, fract(7.0 * u_time));
}
