// A glowing rectangle. Every pass that includes this gets the same one: a uniform's name is one value.

uniform vec3 lightPosition = vec3(1.4, 2.0, -0.2);     // The middle of the panel
uniform vec3 lightDirection = vec3(-0.66, -0.7, 0.27); // @role(light.direction, away) The way that it faces
uniform vec3 lightColor = vec3(9.0, 8.6, 8.0);
uniform vec2 panelSize = vec2(2.0, 1.0);

// The way along the panel's width. The 0.001 keeps a panel that faces straight down from having no sides.
vec3 acrossPanel() {
    return normalize(cross(lightDirection, vec3(0.0, 1.0, 0.001)));
}
