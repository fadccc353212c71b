#version 100
#extension GL_OES_standard_derivatives : enable
precision mediump float;
void main() {
    gl_FragColor = vec4(0.0, 0.0, 0.0, 1.0);
#if defined(GL_ES) && !defined(GL_core_profile) && !defined(GL_ARB_texture_rectangle)
    gl_FragColor.r = 0.2;
#endif
#ifdef GL_OES_standard_derivatives
    gl_FragColor.g = 0.4 * fwidth(gl_FragCoord.x);
#endif
    gl_FragColor.b = 0.006 * float(__VERSION__);
}
