// Stand-ins for the built-in state of OpenGL 2, which a core context lacks.
// Each `//:` line lists the names that bring in the text below it, and may name the one stage that it is for.

//: vertex gl_Vertex ftransform
in vec4 gl_Vertex;
//: vertex gl_Normal
in vec3 gl_Normal;
//: vertex gl_Color
in vec4 gl_Color;
//: vertex gl_MultiTexCoord0 gl_MultiTexCoord1 gl_MultiTexCoord2
in vec4 gl_MultiTexCoord0, gl_MultiTexCoord1, gl_MultiTexCoord2;
//: vertex gl_FrontColor gl_BackColor
out vec4 gl_FrontColor, gl_BackColor;
//: vertex gl_FrontSecondaryColor
out vec4 gl_FrontSecondaryColor;
//: vertex gl_TexCoord
out vec4 gl_TexCoord[4];
//: vertex gl_FogFragCoord
out float gl_FogFragCoord;
//: vertex gl_ClipVertex
vec4 gl_ClipVertex;
//: fragment gl_Color
in vec4 gl_FrontColor;
#define gl_Color gl_FrontColor
//: fragment gl_SecondaryColor
in vec4 gl_FrontSecondaryColor;
#define gl_SecondaryColor gl_FrontSecondaryColor
//: fragment gl_TexCoord
in vec4 gl_TexCoord[4];
//: fragment gl_FogFragCoord
in float gl_FogFragCoord;
//: fragment gl_FragColor
layout(location = 0) out vec4 gl_FragColor;
//: fragment gl_FragData
layout(location = 0) out vec4 gl_FragData[4];
//: gl_ModelViewMatrix
uniform mat4 gl_ModelViewMatrix; // @role(matrix.model_view)
//: gl_ModelViewMatrixInverse
uniform mat4 gl_ModelViewMatrixInverse; // @role(matrix.model_view, inverse)
//: gl_ModelViewMatrixInverseTranspose
uniform mat4 gl_ModelViewMatrixInverseTranspose; // @role(matrix.normal, view)
//: gl_ProjectionMatrix
uniform mat4 gl_ProjectionMatrix; // @role(matrix.projection)
//: gl_ModelViewProjectionMatrix ftransform
uniform mat4 gl_ModelViewProjectionMatrix; // @role(matrix.model_view_projection)
//: gl_NormalMatrix
uniform mat3 gl_NormalMatrix; // @role(matrix.normal, view)
//: gl_TextureMatrix
uniform mat4 gl_TextureMatrix[8]; // @role(none)
//: vertex ftransform
vec4 ftransform() { return gl_ModelViewProjectionMatrix * gl_Vertex; }
//: gl_MaxLights
const int gl_MaxLights = 8;
//: gl_LightSource gl_LightSourceParameters gl_FrontLightProduct gl_BackLightProduct
struct gl_LightSourceParameters {
    vec4 ambient;
    vec4 diffuse;
    vec4 specular;
    vec4 position;
    vec4 halfVector; // @role(light.half_vector, view)
    vec3 spotDirection;
    float spotExponent;
    float spotCutoff; // @default(30)
    float spotCosCutoff;
    float constantAttenuation;
    float linearAttenuation;
    float quadraticAttenuation;
};
uniform gl_LightSourceParameters gl_LightSource[8];
//: gl_FrontMaterial gl_BackMaterial gl_MaterialParameters gl_FrontLightProduct gl_BackLightProduct gl_FrontLightModelProduct
struct gl_MaterialParameters {
    vec4 emission;
    vec4 ambient;
    vec4 diffuse;
    vec4 specular;
    float shininess;
};
uniform gl_MaterialParameters gl_FrontMaterial;
#define gl_BackMaterial gl_FrontMaterial
//: gl_LightModel gl_FrontLightModelProduct
struct gl_LightModelParameters { vec4 ambient; };
uniform gl_LightModelParameters gl_LightModel; // @role(ambient)
//: gl_FrontLightModelProduct
struct gl_LightModelProducts { vec4 sceneColor; };
#define gl_FrontLightModelProduct gl_LightModelProducts(gl_FrontMaterial.emission + gl_FrontMaterial.ambient * gl_LightModel.ambient)
//: gl_FrontLightProduct gl_BackLightProduct gl_LightProducts
struct gl_LightProducts { vec4 ambient; vec4 diffuse; vec4 specular; };
gl_LightProducts gl_FrontLightProduct(int i) {
    return gl_LightProducts(gl_LightSource[i].ambient * gl_FrontMaterial.ambient,
                            gl_LightSource[i].diffuse * gl_FrontMaterial.diffuse,
                            gl_LightSource[i].specular * gl_FrontMaterial.specular);
}
#define gl_BackLightProduct gl_FrontLightProduct
//: gl_Fog
struct gl_FogParameters { vec4 color; float density; float start; float end; float scale; };
uniform gl_FogParameters gl_Fog;
//: shadow2D shadow2DProj
vec4 shadow2D(sampler2DShadow map, vec3 at) { return vec4(texture(map, at)); }
vec4 shadow2DProj(sampler2DShadow map, vec4 at) { return vec4(textureProj(map, at)); }
