#version 330 core
// Passes each triangle on, and adds a thin spike along the normal of its first corner.

layout(triangles) in;
layout(triangle_strip, max_vertices = 6) out;

in vec3 cornerPosition[];
in vec3 cornerNormal[];

uniform mat4 view;
uniform mat4 projection;
uniform float spikeLength = 0.1; // @range(0, 0.5)

out vec3 worldPosition;
out vec3 worldNormal;
flat out float isSpike;

// `aside` moves it across the screen, so that a spike has a width from every side.
void emit(vec3 position, vec3 normal, vec2 aside, float spike) {
    worldPosition = position;
    worldNormal = normal;
    isSpike = spike;
    gl_Position = projection * (view * vec4(position, 1.0) + vec4(aside, 0.0, 0.0));
    EmitVertex();
}

void main() {
    for (int i = 0; i < 3; i++) {
        emit(cornerPosition[i], cornerNormal[i], vec2(0.0), 0.0);
    }
    EndPrimitive();

    vec3 foot = cornerPosition[0];
    vec3 N = cornerNormal[0];
    vec2 onScreen = (mat3(view) * N).xy;
    vec2 aside = 0.05 * spikeLength * vec2(-onScreen.y, onScreen.x);
    emit(foot, N, aside, 1.0);
    emit(foot, N, -aside, 1.0);
    emit(foot + spikeLength * N, N, vec2(0.0), 1.0);
    EndPrimitive();
}
