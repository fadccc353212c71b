#version 330 core
// Shows the outputs of a geometry pass side by side, from the top left.

in vec2 uv;
out vec4 rlx_color;

$SAMPLERS
void main() {
    vec2 rlx_place = fract(uv * float($ACROSS));
    int rlx_cell = int(uv.x * float($ACROSS)) + $ACROSS * int((1.0 - uv.y) * float($ACROSS));
    rlx_color = vec4(0.0, 0.0, 0.0, 1.0);
$CELLS}
