#version 330 core
in vec3 position;
in vec3 normal;
in vec2 uv;
out vec4 color;

uniform vec3 lightPosition;
uniform vec3 lightColor;
uniform sampler2D albedoMap;
uniform bool useAmbient;
uniform int bands = 8;
const float AMBIENT = 0.1;

void main() {
    float diffuse = max(dot(normalize(normal), normalize(lightPosition - position)), 0.0);
    float banded = floor(diffuse * float(bands)) / float(bands);
    float gain = 0.9;
    color = vec4(texture(albedoMap, uv).rgb * lightColor * (banded * gain + (useAmbient ? AMBIENT : 0.0)), 1.0);
}
