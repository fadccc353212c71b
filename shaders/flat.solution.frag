// The solution to the task in flat.md.
// It opens with @model(lowpoly) and @camera(0, 0.9, 2.9).
#version 330 core

in vec3 worldPosition;
out vec4 fragColor;

void main() {
    // The steps to the neighbouring pixels both lie in the triangle, so their cross product is its normal.
    vec3 N = normalize(cross(dFdx(worldPosition), dFdy(worldPosition)));
    fragColor = vec4(N * 0.5 + 0.5, 1.0);
}
