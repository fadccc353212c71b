#version 100
precision highp float;
float smooth(float patch) { return patch * patch; }
void main() {
    vec2 uv = gl_FragCoord.xy / 32.0;
#if defined(GL_ES) && GL_FRAGMENT_PRECISION_HIGH == 1
    uv = uv.yx;
#endif
    gl_FragData[0] = vec4(smooth(uv.x), uv.y, float(__VERSION__) / 255.0, 1.0);
}
