void mainImage(out vec4 color, in vec2 pixel) {
#if defined(GL_ES) && __VERSION__ == 300
    color = vec4(0.2, 0.4, 0.6, 1.0);
#endif
}
