#version 300 es
precision highp float;
layout(location = 0) out vec4 colour;
void split(in vec2 whole, out vec2 cell, inout vec2 rest) { cell = floor(whole); rest += whole - cell; }
void main() {
    vec2 cell, rest = vec2(0.125);
    split(gl_FragCoord.xy / 8.0, cell, rest);
#line 40
    colour = vec4(unpackUnorm2x16(packUnorm2x16(cell / 4.0)).x, rest.y * 0.5, float(__LINE__) / 255.0, 1.0);
}
