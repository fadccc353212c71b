#version 330 core
// As default.vert, and with the tangent: the way in which u grows along the surface.

in vec3 position;
in vec3 normal;
in vec4 tangent; // w is -1 where the texture is mirrored
in vec2 texCoord;

uniform mat4 model;
uniform mat4 view;
uniform mat4 projection;

out vec3 worldPosition;
out vec3 worldNormal;
out vec4 worldTangent;
out vec2 uv;

void main() {
    worldPosition = vec3(model * vec4(position, 1.0));
    worldNormal = transpose(inverse(mat3(model))) * normal;
    // A tangent lies in the surface, so it is stretched with it.
    worldTangent = vec4(mat3(model) * tangent.xyz, tangent.w);
    uv = texCoord;
    gl_Position = projection * view * vec4(worldPosition, 1.0);
}
