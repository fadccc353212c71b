#version 330 core
uniform sampler2D positions, normals, albedos;
uniform vec3 lightPositions[16];
uniform vec3 eye;
out vec4 color;
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 point = texelFetch(positions, pixel, 0).xyz;
    vec3 normal = texelFetch(normals, pixel, 0).xyz;
    vec3 albedo = texelFetch(albedos, pixel, 0).rgb;
    vec3 sum = 0.3 * albedo;
    for (int i = 0; i < 16; i++) {
        vec3 toLight = normalize(lightPositions[i] - point);
        float highlight = pow(max(dot(normal, normalize(toLight + normalize(eye - point))), 0.0), 32.5);
        sum += 0.04 * max(dot(normal, toLight), 0.0) * (albedo + highlight);
    }
    color = vec4(sum, 1.0);
}
