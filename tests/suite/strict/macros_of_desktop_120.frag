#version 120
#define HERE float(__LINE__)
void main() {
    float red = float(__LINE__) / 20.0;
#line 39
    float green = HERE / 100.0;
#if __VERSION__ == 120 && !defined(GL_ES)
    gl_FragColor = vec4(red, green, 0.6, 1.0);
#endif
}
