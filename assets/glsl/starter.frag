#version 330 core
// Edit anything and save. Each uniform gets a widget, and the light gets a handle in the picture.

in vec3 worldPosition;
in vec3 worldNormal;
out vec4 fragColor;

uniform vec3 lightPosition;
uniform vec3 lightColor;
uniform vec3 cameraPosition;
uniform vec3 albedo;
uniform float shininess = 64.0;

void main() {
    vec3 N = normalize(worldNormal);
    vec3 L = normalize(lightPosition - worldPosition);
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 H = normalize(L + V);

    float diffuse = max(dot(N, L), 0.0);
    float specular = 0.5 * pow(max(dot(N, H), 0.0), shininess) * diffuse;
    vec3 ambient = 0.1 * albedo;
    fragColor = vec4(ambient + lightColor * (albedo * diffuse + specular), 1.0);
}
