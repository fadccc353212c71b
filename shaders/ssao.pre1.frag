// The geometry pass: it lights nothing, and keeps for each pixel what the lighting will need.
#version 330 core

in vec3 worldPosition;
in vec3 worldNormal;
in vec2 uv;

layout(location = 0) out vec3 storedPosition;
layout(location = 1) out vec3 storedNormal;
layout(location = 2) out vec3 storedAlbedo;

uniform sampler2D colorMap;

void main() {
    storedPosition = worldPosition;
    storedNormal = normalize(worldNormal);
    storedAlbedo = texture(colorMap, uv).rgb;
}
