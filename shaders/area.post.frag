// Draws the panel: where the ray through a pixel meets it before any surface, the pixel shows its glow.
#version 330 core
#include "lib/color.glsl"
#include "lib/panel.glsl"

in vec2 uv;
out vec4 fragColor;

uniform sampler2D scene;
uniform sampler2D sceneDepth;
uniform mat4 inverseViewProjection;
uniform vec3 cameraPosition;

void main() {
    vec4 surface = inverseViewProjection * vec4(vec3(uv, texture(sceneDepth, uv).r) * 2.0 - 1.0, 1.0);
    vec3 ray = surface.xyz / surface.w - cameraPosition;

    // The ray meets the panel's plane this far along, where 1 is the surface.
    vec3 facing = normalize(lightDirection);
    float along = dot(lightPosition - cameraPosition, facing) / dot(ray, facing);
    vec3 fromMiddle = cameraPosition + along * ray - lightPosition;
    vec3 across = acrossPanel();
    vec2 onPanel = abs(vec2(dot(fromMiddle, across), dot(fromMiddle, cross(across, facing))));
    bool isHit = along > 0.0 && along < 1.0 && all(lessThan(onPanel, panelSize / 2.0));

    // Its back is not drawn, so that it never hides what it lights.
    bool isFront = dot(ray, facing) < 0.0;
    fragColor = vec4(isHit && isFront ? toScreen(expose(lightColor)) : texture(scene, uv).rgb, 1.0);
}
