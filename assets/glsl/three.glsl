// Stand-ins for the common chunks of three.js, used where the user has no copy of it. They have its names and
// interfaces. A line that starts with `//: ` lists the chunks that the text after it stands in for.

//: common
#define PI 3.14159265358979
#define PI2 (2.0 * PI)
#define PI_HALF (0.5 * PI)
#define RECIPROCAL_PI (1.0 / PI)
#define RECIPROCAL_PI2 (0.5 / PI)
#define EPSILON 0.000001
#ifndef saturate
#define saturate(value) clamp(value, 0.0, 1.0)
#endif
struct IncidentLight { vec3 color; vec3 direction; bool visible; };
struct ReflectedLight { vec3 directDiffuse; vec3 directSpecular; vec3 indirectDiffuse; vec3 indirectSpecular; };
float pow2(float base) { return base * base; }
vec3 pow2(vec3 base) { return base * base; }
float pow3(float base) { return base * pow2(base); }
float pow4(float base) { return pow2(pow2(base)); }
float max3(vec3 three) { return max(three.x, max(three.y, three.z)); }
float average(vec3 three) { return (three.x + three.y + three.z) / 3.0; }
float rand(vec2 seed) { return fract(sin(seed.x * 127.1 + seed.y * 311.7) * 24634.6345); }
vec3 transformDirection(vec3 way, mat4 by) { return normalize(mat3(by) * way); }
vec3 inverseTransformDirection(vec3 way, mat4 by) { return normalize(way * mat3(by)); }
vec3 BRDF_Lambert(vec3 albedo) { return albedo / PI; }
vec3 F_Schlick(vec3 facing, float grazing, float cosine) { return mix(facing, vec3(grazing), pow(1.0 - cosine, 5.0)); }

//: bsdfs
vec3 BRDF_BlinnPhong(vec3 toLight, vec3 toEye, vec3 facing, vec3 tint, float sharpness) {
    vec3 between = normalize(toLight + toEye);
    float lobe = (sharpness + 2.0) / (8.0 * PI) * pow(saturate(dot(facing, between)), sharpness);
    return lobe * F_Schlick(tint, 1.0, saturate(dot(toEye, between)));
}

//: packing
vec3 packNormalToRGB(vec3 facing) { return 0.5 + 0.5 * normalize(facing); }
vec3 unpackRGBToNormal(vec3 texel) { return texel * 2.0 - 1.0; }
float unpackRGBAToDepth(vec4 texel) { return texel.r; }
float viewZToOrthographicDepth(float z, float near, float far) { return (-z - near) / (far - near); }
float perspectiveDepthToViewZ(float depth, float near, float far) { return -1.0 / mix(1.0 / near, 1.0 / far, depth); }

//: lights_pars_begin
uniform vec3 ambientLightColor;
const bool receiveShadow = true;
vec3 getAmbientLightIrradiance(vec3 level) { return level; }
float getDistanceAttenuation(float span, float reach, float decay) {
    float window = reach > 0.0 ? pow2(saturate(1.0 - pow4(span / reach))) : 1.0;
    return window / max(pow(span, decay), 0.01);
}
float getSpotAttenuation(float outer, float inner, float cosine) { return smoothstep(outer, inner, cosine); }
#if NUM_DIR_LIGHTS > 0
struct DirectionalLight { vec3 direction; vec3 color; };
uniform DirectionalLight directionalLights[NUM_DIR_LIGHTS];
void getDirectionalLightInfo(DirectionalLight sun, out IncidentLight arriving) {
    arriving = IncidentLight(sun.color, sun.direction, true);
}
#endif
#if NUM_POINT_LIGHTS > 0
struct PointLight { vec3 position; vec3 color; float distance; float decay; };
uniform PointLight pointLights[NUM_POINT_LIGHTS];
void getPointLightInfo(PointLight lamp, vec3 place, out IncidentLight arriving) {
    vec3 ray = lamp.position - place;
    arriving = IncidentLight(lamp.color * getDistanceAttenuation(length(ray), lamp.distance, lamp.decay), normalize(ray), true);
}
#endif
#if NUM_SPOT_LIGHTS > 0
struct SpotLight { vec3 position; vec3 direction; vec3 color; float distance; float decay; float coneCos; float penumbraCos; };
uniform SpotLight spotLights[NUM_SPOT_LIGHTS];
void getSpotLightInfo(SpotLight spot, vec3 place, out IncidentLight arriving) {
    vec3 ray = spot.position - place;
    float cone = getSpotAttenuation(spot.coneCos, spot.penumbraCos, dot(normalize(ray), spot.direction));
    arriving = IncidentLight(spot.color * cone * getDistanceAttenuation(length(ray), spot.distance, spot.decay), normalize(ray), true);
}
#endif
#if NUM_HEMI_LIGHTS > 0
struct HemisphereLight { vec3 direction; vec3 skyColor; vec3 groundColor; };
uniform HemisphereLight hemisphereLights[NUM_HEMI_LIGHTS];
vec3 getHemisphereLightIrradiance(HemisphereLight sky, vec3 facing) {
    return mix(sky.groundColor, sky.skyColor, 0.5 + 0.5 * dot(facing, sky.direction));
}
#endif

//: shadowmap_pars_vertex
#if NUM_DIR_LIGHT_SHADOWS > 0
uniform mat4 directionalShadowMatrix[1];
varying vec4 vDirectionalShadowCoord[1];
#endif

//: shadowmap_vertex
#if NUM_DIR_LIGHT_SHADOWS > 0
vDirectionalShadowCoord[0] = directionalShadowMatrix[0] * (modelMatrix * vec4(transformed, 1.0));
#endif

//: shadowmap_pars_fragment
#if NUM_DIR_LIGHT_SHADOWS > 0
struct DirectionalLightShadow { float shadowIntensity; float shadowBias; float shadowNormalBias; float shadowRadius; vec2 shadowMapSize; };
uniform DirectionalLightShadow directionalLightShadows[1];
uniform sampler2D directionalShadowMap[1];
varying vec4 vDirectionalShadowCoord[1];
float getShadow(sampler2D depths, vec2 size, float bias, float radius, vec4 fromLight) {
    vec3 at = fromLight.xyz / fromLight.w;
    return at.z - 0.002 > texture2D(depths, at.xy).r ? 0.0 : 1.0;
}
float getShadow(sampler2D depths, vec2 size, float strength, float bias, float radius, vec4 fromLight) {
    return getShadow(depths, size, bias, radius, fromLight);
}
#endif

//: shadowmask_pars_fragment
float getShadowMask() {
#if NUM_DIR_LIGHT_SHADOWS > 0
    return getShadow(directionalShadowMap[0], vec2(1.0), 0.0, 1.0, vDirectionalShadowCoord[0]);
#else
    return 1.0;
#endif
}

//: begin_vertex
vec3 transformed = position;

//: beginnormal_vertex
vec3 objectNormal = normal;

//: defaultnormal_vertex
vec3 transformedNormal = normalMatrix * objectNormal;

//: normal_pars_vertex normal_pars_fragment
varying vec3 vNormal;

//: normal_vertex
vNormal = normalize(transformedNormal);

//: normal_fragment_begin
vec3 normal = normalize(vNormal);

//: project_vertex
vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0);
gl_Position = projectionMatrix * mvPosition;

//: worldpos_vertex
#ifdef USE_SHADOWMAP
vec4 worldPosition = modelMatrix * vec4(transformed, 1.0);
#endif

//: opaque_fragment output_fragment
gl_FragColor = vec4(outgoingLight, diffuseColor.a);

//: alpha* aomap* batching* bumpmap* clipping* color_* colorspace* displacementmap* dithering* emissivemap* encodings* envmap* fog_* lightmap* logdepthbuf* map_* morph* normalmap* normal_fragment_maps premultiplied* skin* specularmap_pars* tonemapping* uv_* uv2_*
// These do something only for a feature that a material switches on.
