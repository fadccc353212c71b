#version 300 es
precision highp float;
precision highp int;
uniform vec2 pair; // @default(0.2, -0.4)
out vec4 color;
void main() {
    bool bitsAreRight = packHalf2x16(pair * 5.0) == 0xC0003C00u
        && packHalf2x16(vec2(1.0 / 65536.0, 65504.0)) == 0x7BFF0100u
        && unpackHalf2x16(0x7BFF0100u) == vec2(1.0 / 65536.0, 65504.0)
        && packSnorm2x16(pair * 5.0) == 0x80017FFFu
        && packUnorm2x16(pair * 5.0) == 0x0000FFFFu;
    float red = unpackUnorm2x16(packUnorm2x16(pair)).x;
    float green = -unpackSnorm2x16(packSnorm2x16(pair)).y;
    float blue = -1.5 * unpackHalf2x16(packHalf2x16(pair)).y;
    color = bitsAreRight ? vec4(red, green, blue, 1.0) : vec4(0.0);
}
