in vec2 uv;

uniform sampler2D sceneDepth, sceneNormal;
uniform mat4 invViewProj, invView;

vec3 place() {
    vec4 p = invViewProj * vec4(vec3(uv, texture(sceneDepth, uv).r) * 2.0 - 1.0, 1);
    return p.xyz / p.w;
}
