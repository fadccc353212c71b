//! What an input can stand for, and the types that can carry each role.

use crate::base::interface::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Space {
    Model,
    World,
    View,
    Clip,
}

/// What a role describes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Scene,
    Clock,
    Light,
    Material,
    /// The maps and the ambient light, which colour a surface but are no values of its material.
    Surface,
    Other,
}

/// The types that can carry a role.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Carrier {
    Any,
    Matrix,
    Point,
    Pair,
    Rectangle,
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
    ($($(#[$doc:meta])* $role:ident $name:literal $carrier:ident $family:ident,)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(strum::EnumString, strum::IntoStaticStr, strum::Display, strum::VariantArray)]
        pub enum Role { $($(#[$doc])* #[strum(serialize = $name)] $role,)* }

        impl Role {
            fn carrier(self) -> Carrier {
                match self { $(Self::$role => Carrier::$carrier,)* }
            }

            fn family(self) -> Family {
                match self { $(Self::$role => Family::$family,)* }
            }
        }
    };
}

roles! {
    #[default] None "none" Any Other,
    Model "matrix.model" Matrix Scene,
    View "matrix.view" Matrix Scene,
    Projection "matrix.projection" Matrix Scene,
    ModelView "matrix.model_view" Matrix Scene,
    ViewProjection "matrix.view_projection" Matrix Scene,
    ModelViewProjection "matrix.model_view_projection" Matrix Scene,
    /// Its space is the one that it takes normals to.
    NormalMatrix "matrix.normal" Matrix Scene,
    /// Its space is the one that it takes positions from, on their way to a light's view.
    LightMatrix "matrix.light" Matrix Scene,
    CameraPosition "camera.position" Point Scene,
    CameraDirection "camera.direction" Point Scene,
    CameraNear "camera.near" Number Scene,
    CameraFar "camera.far" Number Scene,
    CameraDistance "camera.distance" Number Scene,
    /// Half the diagonal of the box around the model.
    ModelRadius "model.radius" Number Scene,
    /// The texels along a side of a flat shadow map.
    ShadowSize "shadow.size" Extent Scene,
    ShadowTexel "shadow.texel" Extent Scene,
    Time "time" Number Clock,
    TimeStep "time.step" Number Clock,
    Frame "frame" Number Clock,
    FrameRate "frame.rate" Number Clock,
    Date "date" Point Clock,
    /// The size in pixels of the pass that reads it.
    Resolution "resolution" Pair Scene,
    /// The corner and the size of that pass, as `glViewport` takes them.
    Viewport "viewport" Rectangle Scene,
    /// One over the resolution.
    Texel "texel" Pair Scene,
    /// The size of the sampler whose name is this one's without "Resolution".
    MapSize "size" Pair Scene,
    /// The same size, but zero until an image has been chosen for the sampler.
    ChosenSize "size.chosen" Pair Scene,
    /// Where a drag is and where it began, as Shadertoy has them.
    Drag "mouse.drag" Pair Scene,
    Mouse "mouse" Pair Scene,
    LightPosition "light.position" Point Light,
    LightDirection "light.direction" Point Light,
    LightTarget "light.target" Point Light,
    LightColor "light.color" Shade Light,
    LightIntensity "light.intensity" Shade Light,
    LightAmbient "light.ambient" Shade Light,
    LightDiffuse "light.diffuse" Shade Light,
    LightSpecular "light.specular" Shade Light,
    InnerCone "light.inner_cone" Number Light,
    OuterCone "light.outer_cone" Number Light,
    SpotExponent "light.spot_exponent" Number Light,
    ConstantFalloff "light.constant" Number Light,
    LinearFalloff "light.linear" Number Light,
    QuadraticFalloff "light.quadratic" Number Light,
    /// Several terms in one vector.
    Falloff "light.falloff" Pair Light,
    LightRange "light.range" Number Light,
    LightKind "light.kind" Switch Light,
    LightEnabled "light.enabled" Switch Light,
    LightCount "light.count" Switch Light,
    LightMask "light.mask" Switch Light,
    HalfVector "light.half_vector" Point Light,
    /// The distance that a shadow cube stores as 1.
    ShadowFar "shadow.far" Number Other,
    /// What a depth is shifted by before it is compared with a shadow map.
    ShadowBias "shadow.bias" Number Other,
    Ambient "ambient" Shade Surface,
    MaterialColor "material.color" Shade Material,
    MaterialAmbient "material.ambient" Shade Material,
    MaterialSpecular "material.specular" Shade Material,
    Emission "material.emission" Shade Material,
    Shininess "material.shininess" Number Material,
    Roughness "material.roughness" Number Material,
    Metallic "material.metallic" Number Material,
    ColorMap "map.color" Sampler Surface,
    SpecularMap "map.specular" Sampler Surface,
    NormalMap "map.normal" Sampler Surface,
    RoughnessMap "map.roughness" Sampler Surface,
    MetallicMap "map.metallic" Sampler Surface,
    EmissionMap "map.emission" Sampler Surface,
    OcclusionMap "map.occlusion" Sampler Surface,
    HeightMap "map.height" Sampler Surface,
    NoiseMap "map.noise" Sampler Surface,
    /// A table that is looked up by the amount of light.
    RampMap "map.ramp" Sampler Surface,
    /// The table of scale and bias that goes with a prefiltered environment.
    BrdfMap "map.brdf" Sampler Surface,
    /// What a pass has drawn.
    PassMap "map.pass" Sampler Surface,
    ShadowMap "map.shadow" Sampler Surface,
    /// The environment, as a matte surface gathers it.
    IrradianceMap "map.irradiance" Sampler Surface,
    EnvironmentMap "map.environment" Sampler Surface,
    Position "vertex.position" Attribute Other,
    Normal "vertex.normal" Attribute Other,
    Uv "vertex.uv" Attribute Other,
    VertexColor "vertex.color" Attribute Other,
    Tangent "vertex.tangent" Attribute Other,
    Bitangent "vertex.bitangent" Attribute Other,
    Weights "vertex.weights" Attribute Other,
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
            Carrier::Rectangle => is_vector && ty.rows() == 4,
            Carrier::Extent => is_vector && ty.rows() <= 2 && ty != Type::BOOL,
            Carrier::Shade => ty.is_spatial() || (ty.is_scalar() && ty.is_real()),
            Carrier::Number => ty.is_scalar() && ty != Type::BOOL,
            Carrier::Switch => ty.is_scalar(),
            Carrier::Sampler => ty.sampler().is_some(),
        }
    }

    pub fn is_of_light(self) -> bool {
        self.family() == Family::Light
    }

    pub fn is_of_surface(self) -> bool {
        matches!(self.family(), Family::Surface | Family::Material)
    }

    /// A value that a model's file can give.
    pub fn is_of_material(self) -> bool {
        self.family() == Family::Material
    }

    /// The scene supplies it afresh for each frame.
    pub fn is_fed(self) -> bool {
        matches!(self.family(), Family::Scene | Family::Clock)
            || matches!(self, Self::LightCount | Self::LightMask | Self::HalfVector)
    }

    /// It changes from frame to frame while time runs.
    pub fn is_of_time(self) -> bool {
        self.family() == Family::Clock
    }

    pub fn is_shade(self) -> bool {
        self.carrier() == Carrier::Shade
    }

    /// It says how much a light gives, so zero puts that much of the light out.
    pub fn is_power(self) -> bool {
        self.is_of_light() && self.is_shade()
    }

    pub fn is_switch(self) -> bool {
        self.carrier() == Carrier::Switch
    }

    pub fn is_cone(self) -> bool {
        matches!(self, Self::InnerCone | Self::OuterCone)
    }

    pub fn is_falloff(self) -> bool {
        matches!(self, Self::ConstantFalloff | Self::LinearFalloff | Self::QuadraticFalloff | Self::Falloff)
    }

    pub fn has_space(self) -> bool {
        (self.carrier() == Carrier::Point && self != Self::Date)
            || matches!(self, Self::NormalMatrix | Self::LightMatrix)
    }

    pub fn route(self) -> Option<(Space, Space)> {
        ROUTES.iter().find(|(role, ..)| *role == self).map(|&(_, from, to)| (from, to))
    }
}
