in vec3 FragPos, Normal;
out vec4 o;

uniform vec3 lightPos;
uniform float gain;

void main() {
    o = vec4(gain * max(dot(normalize(Normal), normalize(lightPos - FragPos)), 0.0));
}
