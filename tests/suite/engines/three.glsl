#shader vertex
varying vec3 point, facing;
void main() {
    point = (modelViewMatrix * vec4(position, 1.0)).xyz;
    facing = normalMatrix * normal;
    gl_Position = projectionMatrix * vec4(point, 1.0);
}
#shader fragment
#include <common>
#include <lights_pars_begin>
varying vec3 point, facing;
void main() {
    gl_FragColor = vec4(vec3(saturate(dot(normalize(facing), normalize(pointLights[0].position - point)))), 1.0);
}
