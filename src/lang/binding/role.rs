//! What an input can stand for, and the types that can carry each role.

use super::Space;
use crate::base::interface::Type;

/// The types that can carry a role.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Carrier {
    Any,
    Matrix,
    Point,
    Pair,
    /// A number, or one for each side.
    Extent,
    /// A colour, or one number for all its channels.
    Shade,
    Number,
    Switch,
    Sampler,
    Attribute,
}

macro_rules! roles {
    ($($(#[$doc:meta])* $role:ident $name:literal $carrier:ident,)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(strum::EnumString, strum::IntoStaticStr, strum::Display, strum::VariantArray)]
        pub enum Role { $($(#[$doc])* #[strum(serialize = $name)] $role,)* }

        impl Role {
            fn carrier(self) -> Carrier {
                match self { $(Self::$role => Carrier::$carrier,)* }
            }
        }
    };
}

roles! {
    #[default] None "none" Any,
    Model "matrix.model" Matrix,
    View "matrix.view" Matrix,
    Projection "matrix.projection" Matrix,
    ModelView "matrix.model_view" Matrix,
    ViewProjection "matrix.view_projection" Matrix,
    ModelViewProjection "matrix.model_view_projection" Matrix,
    /// Its space is the one that it takes normals to.
    NormalMatrix "matrix.normal" Matrix,
    /// Its space is the one that it takes positions from, on their way to a light's view.
    LightMatrix "matrix.light" Matrix,
    CameraPosition "camera.position" Point,
    CameraDirection "camera.direction" Point,
    CameraNear "camera.near" Number,
    CameraFar "camera.far" Number,
    CameraDistance "camera.distance" Number,
    /// Half the diagonal of the box around the model.
    ModelRadius "model.radius" Number,
    /// The texels along a side of a flat shadow map.
    ShadowSize "shadow.size" Extent,
    ShadowTexel "shadow.texel" Extent,
    Time "time" Number,
    TimeStep "time.step" Number,
    Frame "frame" Number,
    FrameRate "frame.rate" Number,
    Date "date" Point,
    /// Of the pass that reads it.
    Resolution "resolution" Pair,
    /// One over that.
    Texel "texel" Pair,
    /// Of the sampler whose name is this one's without "Resolution".
    MapSize "size" Pair,
    /// As that, but zero until an image has been chosen for the sampler.
    ChosenSize "size.chosen" Pair,
    /// As Shadertoy has it.
    Drag "mouse.drag" Pair,
    Mouse "mouse" Pair,
    LightPosition "light.position" Point,
    LightDirection "light.direction" Point,
    LightTarget "light.target" Point,
    LightColor "light.color" Shade,
    LightIntensity "light.intensity" Shade,
    LightAmbient "light.ambient" Shade,
    LightDiffuse "light.diffuse" Shade,
    LightSpecular "light.specular" Shade,
    InnerCone "light.inner_cone" Number,
    OuterCone "light.outer_cone" Number,
    SpotExponent "light.spot_exponent" Number,
    ConstantFalloff "light.constant" Number,
    LinearFalloff "light.linear" Number,
    QuadraticFalloff "light.quadratic" Number,
    /// Several terms in one vector.
    Falloff "light.falloff" Pair,
    LightRange "light.range" Number,
    LightKind "light.kind" Switch,
    LightEnabled "light.enabled" Switch,
    LightCount "light.count" Switch,
    LightMask "light.mask" Switch,
    HalfVector "light.half_vector" Point,
    /// The distance that a shadow cube stores as 1.
    ShadowFar "shadow.far" Number,
    Ambient "ambient" Shade,
    MaterialColor "material.color" Shade,
    MaterialAmbient "material.ambient" Shade,
    MaterialSpecular "material.specular" Shade,
    Emission "material.emission" Shade,
    Shininess "material.shininess" Number,
    Roughness "material.roughness" Number,
    Metallic "material.metallic" Number,
    ColorMap "map.color" Sampler,
    SpecularMap "map.specular" Sampler,
    NormalMap "map.normal" Sampler,
    RoughnessMap "map.roughness" Sampler,
    MetallicMap "map.metallic" Sampler,
    EmissionMap "map.emission" Sampler,
    OcclusionMap "map.occlusion" Sampler,
    HeightMap "map.height" Sampler,
    NoiseMap "map.noise" Sampler,
    /// A table that is looked up by the amount of light.
    RampMap "map.ramp" Sampler,
    /// The table of scale and bias that goes with a prefiltered environment.
    BrdfMap "map.brdf" Sampler,
    /// What a pass has drawn.
    PassMap "map.pass" Sampler,
    ShadowMap "map.shadow" Sampler,
    /// The environment, as a matte surface gathers it.
    IrradianceMap "map.irradiance" Sampler,
    EnvironmentMap "map.environment" Sampler,
    Position "vertex.position" Attribute,
    Normal "vertex.normal" Attribute,
    Uv "vertex.uv" Attribute,
    VertexColor "vertex.color" Attribute,
    Tangent "vertex.tangent" Attribute,
    Bitangent "vertex.bitangent" Attribute,
    Weights "vertex.weights" Attribute,
}

/// Each plain matrix, with the spaces that it leads from and to.
pub const ROUTES: [(Role, Space, Space); 6] = [
    (Role::Model, Space::Model, Space::World),
    (Role::View, Space::World, Space::View),
    (Role::Projection, Space::View, Space::Clip),
    (Role::ModelView, Space::Model, Space::View),
    (Role::ViewProjection, Space::World, Space::Clip),
    (Role::ModelViewProjection, Space::Model, Space::Clip),
];

impl Role {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn suits(self, ty: Type, is_attribute: bool) -> bool {
        let is_vector = ty.columns() == 1;
        match self.carrier() {
            Carrier::Any => true,
            Carrier::Attribute => is_attribute && is_vector,
            _ if is_attribute => false,
            Carrier::Matrix => ty.columns() >= 3 && ty.rows() >= 3,
            Carrier::Point => ty.is_spatial(),
            Carrier::Pair => is_vector && ty.rows() >= 2,
            Carrier::Extent => is_vector && ty.rows() <= 2 && ty != Type::BOOL,
            Carrier::Shade => ty.is_spatial() || (ty.is_scalar() && ty.is_real()),
            Carrier::Number => ty.is_scalar() && ty != Type::BOOL,
            Carrier::Switch => ty.is_scalar(),
            Carrier::Sampler => ty.sampler().is_some(),
        }
    }

    pub fn is_of_light(self) -> bool {
        (Self::LightPosition..=Self::HalfVector).contains(&self)
    }

    pub fn is_of_surface(self) -> bool {
        (Self::Ambient..=Self::EnvironmentMap).contains(&self)
    }

    /// A value that a model's file can give.
    pub fn is_of_material(self) -> bool {
        (Self::MaterialColor..=Self::Metallic).contains(&self)
    }

    /// The scene supplies it afresh for each frame.
    pub fn is_fed(self) -> bool {
        (Self::Model..=Self::Mouse).contains(&self)
            || matches!(self, Self::LightCount | Self::LightMask | Self::HalfVector)
    }

    /// It changes from frame to frame while time runs.
    pub fn is_of_time(self) -> bool {
        (Self::Time..=Self::Date).contains(&self)
    }

    pub fn is_shade(self) -> bool {
        self.carrier() == Carrier::Shade
    }

    /// It says how much a light gives, so zero puts that much of the light out.
    pub fn is_power(self) -> bool {
        self.is_of_light() && self.is_shade()
    }

    pub fn is_cone(self) -> bool {
        matches!(self, Self::InnerCone | Self::OuterCone)
    }

    pub fn is_falloff(self) -> bool {
        (Self::ConstantFalloff..=Self::Falloff).contains(&self)
    }

    pub fn has_space(self) -> bool {
        (self.carrier() == Carrier::Point && self != Self::Date)
            || matches!(self, Self::NormalMatrix | Self::LightMatrix)
    }

    pub fn route(self) -> Option<(Space, Space)> {
        ROUTES.iter().find(|route| route.0 == self).map(|route| (route.1, route.2))
    }
}
