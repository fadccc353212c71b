#version 330 core
// What a pass has drawn, made small. $LAYOUT becomes FLAT, LAYERS or CUBE.
#define $LAYOUT

in vec2 uv;
out vec4 color;

#if defined(CUBE)
uniform samplerCube drawn;
#elif defined(LAYERS)
uniform sampler2DArray drawn;
#else
uniform sampler2D drawn;
#endif

void main() {
#if defined(CUBE)
    vec2 angles = (uv - 0.5) * radians(vec2(360.0, 180.0));
    color = texture(drawn, vec3(cos(angles.x) * cos(angles.y), sin(angles.y), sin(angles.x) * cos(angles.y)));
#elif defined(LAYERS)
    color = texture(drawn, vec3(uv, 0.0));
#else
    color = texture(drawn, uv);
#endif
}
