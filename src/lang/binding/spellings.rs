//! What names suggest: every pattern that the rules match a name against.
//!
//! Rows are tried in order, and a row counts only if its role suits the input's type.
//!
//! A row is groups of words: each group must be matched, and one that starts with `!` must not be. See [`Name::fits`].

use super::meaning::{Meaning, Unit};
use super::role::{Role, Space};
use crate::base::interface::Type;
use crate::lang::glsl::name::{Name, is_one_of};

pub const LIGHT: &str = "light|lights|lamp*|sun*|spot*|torch|flash*|lgt|bulb*";
pub const CAMERA: &str = "cam|camera|eye|view|viewer|observer";
pub const MATERIAL: &str = "mat|material*|mtl|surface|object|obj|mesh|k";
pub const POSITION: &str = "pos|posn|position*|loc|location*|origin|center|centre";
pub const DIRECTION: &str = "dir|dirs|direction|directions|axis|forward|front|facing|look|vec|vector";
/// Words that say nothing about which light a name belongs to.
pub const FILLER: &str = "u|g|m|s|f|v|i|uni|uniform|light|lights|local|world|view|eye|camera|cam|model|space|ws|vs|in|base|\
    pos|posn|position*|loc*|dir|direction|directions|col|color*|colour*|intensit*|ambient|diffuse|specular|vec|vector";

pub const AMBIENT: &str = "ambi*|amb";
pub const COLOR: &str = "col|color*|colour*";
pub const HALF: &str = "half";
pub const NORMAL: &str = "norm*";
pub const SPACE: &str = "space";
/// A direction with one of these points at its light.
pub const TOWARD: &str = "to|toward*|reverse*|vec|vector";
/// In a camera's name only these say a space, since "view" and "eye" say whose it is.
pub const OUTSIDE_VIEW: &str = "local|model|object|world";

/// These are the surface's or the air's, even where they stand among a light's members.
pub const SURFACE_TERM: &str = "ka|kd|ks|shin*|fog*|rim|shadow*";
/// These are a light's, even where the name mentions no light.
pub const LIGHT_TERM: &str = "atten*|cut|cutoff|cone";
/// Textbooks write a light's diffuse and specular colours so.
pub const LIGHT_SYMBOL: &str = "ld|ls|id|is";
/// A bound that several lights share is no light's own power.
pub const LIMIT: &str = "max|min !dist*|range|radius";
/// These values of a material are often nothing but the factor of a `mix`.
pub const BLENDING_MATERIAL: &str = "metal*|rough*";
/// The distance to a light is measured against these for the sake of its shadow, not of its range.
pub const SHADOW_DISTANCE: &str = "bias|far|shadow*";
/// An attribute with one of these is added to something in the end, even if it is scaled first.
pub const ADDEND: &str = "offset*|velocity|emis*|emit*|glow*|morph*|delta|disp*|id|ids|index|indices";

pub const LIGHT_COUNT: &str = "num*|count|nr|n light*";
pub const LIGHT_SWITCH: &str = "light*|lamp*|sun*|spot*|flash*|point|dir*|type|kind";
/// A switch for a map that is worth showing from the start.
pub const MAP_SWITCH: &str =
    "tex*|map|maps|albedo !debug*|night|cloud*|shadow*|height|parallax|disp*|emis*|env*|cube*|reflect*";

/// What the two colours of a hemisphere light, or of a shading from cool to warm, are called.
pub const SIDES: &str = "sky|top|up|upper|warm|ground|bottom|down|lower|cool";
pub const DARK_SIDE: &str = "ground|bottom|down|lower|cool|cold|dark*";

/// These patterns are for the inputs of a fragment shader that came without a vertex shader.
pub mod varying {
    pub const FRAME: &str = "tbn";
    pub const SHADOW: &str = "shadow*";
    /// Beside a word for a light, these name the surface as that light sees it.
    pub const IN_LIGHT_SPACE: &str = "space|frag*|coord*";
    /// These say so beyond doubt.
    pub const PROJECTED: &str = "shadow*|space|coord*";
    pub const LINE: &str = "to|2";
    pub const TO_LIGHT: &str = "l";
    pub const CAMERA_PLACE: &str = "cam|camera !space|norm*";
    pub const TANGENT_SPACE: &str = "tan|tang*|ts|tbn";
    /// The amount of light that was worked out for each vertex.
    pub const LIGHTING: [&str; 4] = ["lighting|lambert*|illum*", "ndotl|nl", "ndot|dot l", "light weight*"];
    /// A number with one of these is that too, if the shader has no normal to work it out from.
    pub const BRIGHTNESS: &str = "intens*|diff|diffuse|light|shade|shading|bright* !atten*|dist*|spec*|fog*";
}

pub const CONES: &[(&str, Role)] = &[("inner", Role::InnerCone), ("outer", Role::OuterCone)];

const UNITS: &[(&str, Unit)] = &[("cos*", Unit::Cosine), ("deg*", Unit::Degrees), ("rad|radians", Unit::Radians)];

pub const SHADOW_SIZES: &[(&str, Role)] = &[
    ("texel size|step", Role::ShadowTexel),
    ("shadow* inv* size|res|resolution", Role::ShadowTexel),
    ("shadow* size|res|resolution|width|height|dim* !filter|kernel|offset|light|pcf|sample*|blur", Role::ShadowSize),
];

/// These starts count for the whole path too, as in `fog.density`.
const FOG_STARTS: &[(&str, f64)] = &[
    ("fog* density", 0.02),
    ("fog* start|near|min|begin", 20.0),
    ("fog* end|far|max|dist*", 80.0),
    ("fog* col*", 0.5),
];

/// Starting values for uniforms that have no role.
const STARTS: &[(&str, f64)] = &[
    ("gamma", 2.2),
    ("far", 25.0),
    ("variance", 0.00002),
    ("bleed*", 0.2),
    ("bias|epsilon", 0.005),
    ("height|parallax|disp* scale|factor|amount|strength", 0.02),
    ("alpha|opacity|ao|occlusion|exposure !cut*|threshold|test|ref", 1.0),
    ("transparen*|offset*|shift|translat*|add", 0.0),
    ("level*|band*|steps|shades|samples", 4.0),
    ("ior|eta|refract*", 1.5),
    ("cut*|threshold", 0.1),
    ("pow*|exp|exponent", 3.0),
    ("f0|r0|fresnel", 0.04),
    ("rim", 0.2),
    ("outline|ink|edge|wire*|shadow* col*|tint", 0.1),
    ("col|color*|colour* !map", 0.8),
];

/// An array of matrices with such a name places the instances of a model.
pub const INSTANCE_MATRICES: &str = "model*|instance*|world !bone*|joint*|skin*|light*|shadow*";
/// An attribute with such a name picks the joints of a vertex. At rest, any joint will do.
pub const JOINTS: &str = "bone*|joint*";

const ATTRIBUTES: &[(&str, Role)] = &[
    ("bitan*|binorm*", Role::Bitangent),
    ("bi tan*|norm*", Role::Bitangent),
    ("tan|tang*", Role::Tangent),
    ("norm*|nor|nrm|nml|n|vn", Role::Normal),
    ("weight*", Role::Weights),
    ("instance*|offset*|bone*|joint*|id|ids|index|indices|velocity|emis*|emit*|glow*", Role::None),
    ("tex*|txt|uv*|st|tc|vt", Role::Uv),
    ("col|color*|colour*|rgb*|diffuse|tint", Role::VertexColor),
    ("pos|posn|position*|vert|vertex|vertices|coord*|point|vp|xyz", Role::Position),
];

const SAMPLERS: &[(&str, Role)] = &[
    ("shadow*|depth*", Role::ShadowMap),
    ("brdf|dfg", Role::BrdfMap),
    ("env*|ibl diff*", Role::IrradianceMap),
    ("env*|ibl spec*", Role::EnvironmentMap),
    ("norm*|nrm|bump*", Role::NormalMap),
    ("spec*|gloss*|shin*", Role::SpecularMap),
    ("rough*|mra|orm|arm|rmo|rma", Role::RoughnessMap),
    ("metal*", Role::MetallicMap),
    ("emis*|emit*|glow*|illum*", Role::EmissionMap),
    ("ao|ssao|occlusion|alpha|opacity|mask|cookie|gobo|proj*", Role::OcclusionMap),
    ("height*|disp*|parallax", Role::HeightMap),
    ("noise*|random", Role::NoiseMap),
    ("irr|irradiance", Role::IrradianceMap),
    ("env*|sky*|prefilter*|radiance|reflection|equirect*|panorama|hdri", Role::EnvironmentMap),
    ("diff*|albedo|base|color*|colour*", Role::ColorMap),
];

/// What the scene feeds, by the name alone.
const SCENE: &[(&str, Role)] = &[
    ("time|elapsed|seconds !delta|scale|speed|step|life*|fog|start|max|offset", Role::Time),
    ("inv*|rcp resolution|screen|viewport|frame !shadow*|map", Role::Texel),
    ("viewport !size|res*|dim*|inv*", Role::Viewport),
    ("resolution !tex*|shadow*|map|channel", Role::Resolution),
    ("screen|window|viewport|canvas size|res|dim*", Role::Resolution),
    ("mouse", Role::Mouse),
    ("near !fog|light|shadow*", Role::CameraNear),
    ("far !fog|light|shadow*", Role::CameraFar),
];

/// For inputs that belong to a light.
const OF_LIGHT: &[(&str, Role)] = &[
    ("half", Role::HalfVector),
    ("target|lookat", Role::LightTarget),
    ("ambi*|amb|la|ia", Role::LightAmbient),
    ("spec* pow*|exp|exponent", Role::Shininess),
    ("spec*|ls|is", Role::LightSpecular),
    ("diff*|ld|id", Role::LightDiffuse),
    ("const*|kc", Role::ConstantFalloff),
    ("lin|linear|kl", Role::LinearFalloff),
    ("quad*|kq", Role::QuadraticFalloff),
    ("att|atten*|falloff !col|color*|colour*", Role::Falloff),
    ("att|atten*|falloff", Role::QuadraticFalloff),
    ("inner", Role::InnerCone),
    ("outer|cut|cutoff|cone|angle", Role::OuterCone),
    ("exp|exponent|focus", Role::SpotExponent),
    ("range|radius|reach|distance|dist", Role::LightRange),
    ("col|color*|colour*|rgb|tint|radiance", Role::LightColor),
    ("intens*|power|strength|bright*|energy|luminosity|l", Role::LightIntensity),
    ("enable*|on|active|used", Role::LightEnabled),
    (POSITION, Role::LightPosition),
    (DIRECTION, Role::LightDirection),
];

const OF_SURFACE: &[(&str, Role)] = &[
    ("fog*|rim|outline|edge|wire*|fresnel|clip|shadow*", Role::None),
    ("shin*|ns|gloss*|hardness", Role::Shininess),
    ("spec* pow*|exp*", Role::Shininess),
    ("rough*", Role::Roughness),
    ("metal*", Role::Metallic),
    ("emis*|emit*|ke|glow*", Role::Emission),
    ("ka", Role::MaterialAmbient),
    ("k a", Role::MaterialAmbient),
    ("ambi*|amb mat|material*|mtl|surface|k", Role::MaterialAmbient),
    ("ambi*|amb|ia|la !occlusion", Role::Ambient),
    ("spec*|ks|reflectance|reflectivity", Role::MaterialSpecular),
    ("k s", Role::MaterialSpecular),
    ("diff*|dif|kd|albedo|col|color*|colour*|tint !add|background|clear", Role::MaterialColor),
    ("k d", Role::MaterialColor),
];

const SPACES: &[(&str, Space)] = &[
    ("model|object|obj|local space", Space::Model),
    ("local|os", Space::Model),
    ("world|ws|wc", Space::World),
    ("view|eye|camera|cam|vs|ec|es", Space::View),
];

const MATRIX_SPACES: [(&str, Space); 4] = [
    ("model*|object|obj|local|transform*|m", Space::Model),
    ("world|w", Space::World),
    ("view*|camera|cam|eye|look*|v", Space::View),
    ("proj*|clip|persp*|ortho*|screen|ndc|p", Space::Clip),
];

/// Prefixes that say only that a name is a uniform's, or what its type is.
const PREFIXES: &str = "u|g|i|m|f|v|in|uni|uniform|gl|osg|rl";

/// All the words that the standard names of a role are made of.
fn standard_words(role: Role) -> &'static str {
    match role {
        Role::Time => "time|elapsed|seconds|global|current|total",
        Role::Resolution | Role::Texel => "resolution|screen|window|viewport|canvas|size|res|dim*|inv|inverse|rcp",
        Role::Mouse => "mouse|pos|position",
        Role::CameraNear | Role::CameraFar => "near|far|z|plane|clip|cam|camera",
        Role::CameraPosition | Role::CameraDirection => "cam|camera|eye|view|viewer|world|pos|position|dir|direction",
        Role::LightCount => "num|n|nr|number|of|count|active|light|lights|point|spot|dir|directional",
        role if role.is_of_material() => {
            "mat|material|object|base|k|a|d|s|ka|kd|ks|ke|color|colour|albedo|diffuse|ambient|specular|emissive|\
            emission|shininess|roughness|metallic|metalness|factor"
        }
        _ => "model|world|view|proj|projection|normal|mvp|mv|vp|p|inv|inverse|mat|matrix|light|space|half|vector",
    }
}

/// Whether a name says `role` and nothing else: `u_time` does, and `timeOfDay` does not.
pub fn is_standard(name: &Name, role: Role) -> bool {
    // Any range can have a near and a far end, so it takes another word to make them the camera's.
    let is_ambiguous = matches!(role, Role::CameraNear | Role::CameraFar) && !name.has("z|plane|clip|cam|camera");
    !is_ambiguous && name.words().all(|word| is_one_of(word, PREFIXES) || is_one_of(word, standard_words(role)))
}

/// Tells `lightAmbient`, which is a term of one light, from `ambientLight`.
pub fn has_light_before_ambient(name: &Name) -> bool {
    name.words().find(|word| word.starts_with("amb") || *word == "light") == Some("light")
}

pub fn unit(name: &Name) -> Unit {
    name.look_up(UNITS).unwrap_or(Unit::Cosine)
}

/// The starting value that the last part of a uniform's name suggests, or else its whole path.
pub fn start(leaf: &Name, path: &Name) -> Option<f64> {
    leaf.look_up(FOG_STARTS).or(leaf.look_up(STARTS)).or(path.look_up(FOG_STARTS))
}

fn suited(table: &[(&str, Role)], name: &Name, ty: Type, is_attribute: bool) -> Option<Role> {
    table.iter().find(|(words, role)| role.suits(ty, is_attribute) && name.fits(words)).map(|row| row.1)
}

pub fn attribute(name: &Name) -> Option<Role> {
    name.look_up(ATTRIBUTES)
}

pub fn sampler(name: &Name) -> Option<Role> {
    name.look_up(SAMPLERS)
}

pub fn scene(name: &Name, ty: Type) -> Option<Role> {
    let is_camera = name.has(CAMERA) && !name.has(LIGHT) && ty.is_spatial();
    match suited(SCENE, name, ty, false) {
        Some(Role::Time) if !ty.is_real() => None,
        None if is_camera && name.has(DIRECTION) => Some(Role::CameraDirection),
        None if is_camera
            && (name.has(POSITION) || name.words().last().is_some_and(|last| is_one_of(last, CAMERA))) =>
        {
            Some(Role::CameraPosition)
        }
        role => role,
    }
}

pub fn of_light(name: &Name, ty: Type) -> Option<Role> {
    let is_only_light = name.has(LIGHT) && name.words().all(|word| word.len() < 2 || is_one_of(word, LIGHT));
    suited(OF_LIGHT, name, ty, false).or((is_only_light && ty.is_spatial()).then_some(Role::LightPosition))
}

pub fn of_surface(name: &Name, ty: Type) -> Option<Role> {
    suited(OF_SURFACE, name, ty, false)
}

/// The space that the name of a light's or a surface's vector mentions.
pub fn space(name: &Name) -> Option<Space> {
    name.look_up(SPACES)
}

/// What the name of a matrix suggests: `mvp`, `matModel`, `worldToCamera`, `invViewProj`.
pub fn matrix(name: &Name) -> Option<Meaning> {
    if name.has("norm*|nm|n") || name.fits("inv* transpos*") || name.has("it") {
        let space =
            if name.has("view|camera|eye|mv") { Some(Space::View) } else { name.has("world").then_some(Space::World) };
        return Some(Meaning::in_space(Role::NormalMatrix, space));
    }
    if name.has("light*|shadow*|depth|bias*") {
        return Some(Role::LightMatrix.into());
    }
    if name.has("bone*|joint*|skin*|tex|texture*|uv*|color|colour|prev*|last") {
        return Some(Role::None.into());
    }
    // A lone letter is a prefix, as in `m_view`, unless nothing else tells.
    let spaces_of = |word: &str| -> Vec<Space> {
        let space = |word: &str| MATRIX_SPACES.iter().find(|row| is_one_of(word, row.0)).map(|row| row.1);
        let word = if word == "mdv" { "mv" } else { word };
        let initials = word.strip_prefix(['u', 'g']).unwrap_or(word);
        let spelled_out: Option<Vec<Space>> = initials.split_inclusive(|_| true).map(space).collect();
        space(word).map(|space| vec![space]).or(spelled_out).unwrap_or_default()
    };
    let telling: Vec<Space> = name.words().filter(|word| word.len() > 1).flat_map(spaces_of).collect();
    let spaces = if telling.is_empty() { name.words().flat_map(spaces_of).collect() } else { telling };
    let (from, to) = match spaces[..] {
        [from, .., to] if name.has("to|2") => (from, to),
        [to, .., from] if name.has("from") => (from, to),
        _ => {
            // "Transform" names the model matrix only when it stands alone.
            let is_padding = |space: &&Space| {
                **space == Space::Model && spaces.len() > 1 && name.fits("transform* !model*|object|world")
            };
            let steps = spaces.iter().filter(|space| !is_padding(space)).map(|&space| space.max(Space::World));
            let from = match steps.clone().min()? {
                Space::Model | Space::World => Space::Model,
                Space::View => Space::World,
                Space::Clip => Space::View,
            };
            (from, steps.max()?)
        }
    };
    Some(if name.has("inv|invers*|invert*") { Meaning::between(to, from) } else { Meaning::between(from, to) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matrix_names_give_their_route() {
        for (name, meaning) in [
            ("u_modelViewProjectionMatrix", "matrix.model_view_projection"),
            ("gWVP", "matrix.model_view_projection"),
            ("uMVMatrix", "matrix.model_view"),
            ("m_proj_view", "matrix.view_projection"),
            ("u_Transform", "matrix.model"),
            ("viewTransform", "matrix.view"),
            ("V", "matrix.view"),
            ("clipToCameraMatrix", "matrix.projection, inverse"),
            ("invView", "matrix.view, inverse"),
            ("normalModelToCameraMatrix", "matrix.normal, view"),
        ] {
            assert_eq!(matrix(&Name::new(name)).unwrap().to_string(), meaning, "{name}");
        }
    }
}
