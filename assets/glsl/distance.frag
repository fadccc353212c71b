#version 330 core
// One face of a shadow cube.

in vec3 worldPosition;
out vec2 moments;

uniform vec3 light;
uniform float colorUnit; // The distance that is stored as 1
uniform float depthUnit;

void main() {
    // Pushed back by how much it changes across two texels, so that a surface does not shade itself.
    float d = distance(worldPosition, light);
    d += min(2.0 * fwidth(d), 0.1 * d) + 0.002 * d;
    moments = vec2(d / colorUnit, d * d / (colorUnit * colorUnit));
    gl_FragDepth = d / depthUnit;
}
