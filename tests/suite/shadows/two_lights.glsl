// The test puts a declaration in place of MAPS, and an expression in place of LOOKUP.

in vec3 P, N;

struct L {
    vec3 position;
    mat4 lightSpace;
};

uniform L lights[2];
uniform MAPS;

#define FACING(i) dot(normalize(N), normalize(lights[i].position - P))
#define LIT(i) (q = lights[i].lightSpace * vec4(P, 1), q /= q.w, LOOKUP) * FACING(i)

vec3 lit() {
    vec4 q;
    float a = LIT(0);
    float b = LIT(1);
    return vec3(a, b, 0);
}
