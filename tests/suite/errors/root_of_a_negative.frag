uniform float x = -1.0;

void main() {
    gl_FragColor = vec4(sqrt(x));
}
