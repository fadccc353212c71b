// The solution to the task in area.md.
// It opens with @camera(-3.2, 2.4, 5).
#version 330 core
#include "lib/color.glsl"
#include "lib/panel.glsl"
#include "lib/reflection.glsl"

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

uniform vec3 cameraPosition;
uniform vec3 albedo = vec3(0.5, 0.12, 0.08);
uniform vec3 ambient = vec3(0.015, 0.018, 0.03);
uniform float shininess = 120.0;

const int CELLS = 6; // Along each side. A sharper highlight needs more

void main() {
    vec3 N = normalize(worldNormal);
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 facing = normalize(lightDirection);
    vec3 across = acrossPanel();
    vec3 up = cross(across, facing);

    vec3 sum = vec3(0.0);
    for (int i = 0; i < CELLS * CELLS; i++) {
        vec2 cell = ((vec2(i % CELLS, i / CELLS) + 0.5) / float(CELLS) - 0.5) * panelSize;
        vec3 toCell = lightPosition - worldPosition + cell.x * across + cell.y * up;
        vec3 L = normalize(toCell);
        // Seen at a slant, a cell looks smaller. From behind it is dark.
        float arriving = pow(lambert(facing, -L), 8.0) / dot(toCell, toCell);
        sum += arriving * (albedo * lambert(N, L) + 2.0 * blinnPhong(N, L, V, shininess));
    }
    fragColor = vec4(toScreen(expose(ambient * albedo + lightColor * sum / float(CELLS * CELLS))), 1.0);
}
