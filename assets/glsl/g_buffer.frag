#version 330 core
// Written by relight for a lighting pass that came without a geometry pass.

in vec3 rlx_position;
in vec3 rlx_normal;
in vec2 rlx_uv;

uniform sampler2D rl_colorMap;

$OUTPUTS
void main() {
    vec4 rlx_albedo = vec4(texture(rl_colorMap, rlx_uv).rgb, 0.5);
$ASSIGNMENTS}
