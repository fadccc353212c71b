uniform float gain;

struct k {
    float v;
};

float hides() {
    float k = gain;
    return abs(k);
}
