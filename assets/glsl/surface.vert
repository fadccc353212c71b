#version 330 core
// Written by relight for a fragment shader that came without a vertex shader.

in vec3 rl_aPosition;
in vec3 rl_aNormal;
in vec4 rl_aTangent;
in vec2 rl_aTexCoord;
in vec4 rl_aColor;

uniform mat4 rl_modelMatrix;      // @role(matrix.model)
uniform mat4 rl_viewMatrix;       // @role(matrix.view)
uniform mat4 rl_projectionMatrix; // @role(matrix.projection)
uniform mat4 rl_lightMatrix;      // @role(matrix.light)
uniform vec3 rl_cameraPosition;   // @role(camera.position)
uniform vec3 rl_lightPosition;    // @role(light.position)

$OUTPUTS
void main() {
    mat4 rlx_toLighting = $TO_LIGHTING;
    mat3 rlx_forNormals = transpose(inverse(mat3(rlx_toLighting)));
    vec4 rlx_world = rl_modelMatrix * vec4(rl_aPosition, 1.0);
    vec3 rlx_position = vec3(rlx_toLighting * vec4(rl_aPosition, 1.0));
    vec3 rlx_normal = normalize(rlx_forNormals * rl_aNormal);
    vec3 rlx_tangent = normalize(mat3(rlx_toLighting) * rl_aTangent.xyz);
    vec3 rlx_bitangent = cross(rlx_normal, rlx_tangent) * rl_aTangent.w;
    mat3 rlx_frame = mat3(rlx_tangent, rlx_bitangent, rlx_normal);
    vec3 rlx_toLight = rl_lightPosition - rlx_position;
    vec3 rlx_toCamera = rl_cameraPosition - rlx_position;
$ASSIGNMENTS    gl_Position = rl_projectionMatrix * rl_viewMatrix * rlx_world;
}
