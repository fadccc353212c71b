// A Gaussian blur along one line. One across and then one down make a round blur, for far fewer taps.

uniform float glowRadius = 0.035; // @range(0, 0.1) In heights of the picture
uniform vec2 resolution;

const int BLUR_TAPS = 12; // To each side

// Of what is above `least` in `image`. `way` is (1, 0) or (0, 1).
vec3 blurred(sampler2D image, vec2 at, vec2 way, float least) {
    vec3 sum = vec3(0.0);
    float weights = 0.0;
    for (int i = -BLUR_TAPS; i <= BLUR_TAPS; i++) {
        float along = float(i) / float(BLUR_TAPS);
        float weight = exp(-5.0 * along * along);
        vec2 offset = 2.0 * glowRadius * along * way * resolution.y / resolution;
        sum += weight * max(texture(image, at + offset).rgb - least, 0.0);
        weights += weight;
    }
    return sum / weights;
}
