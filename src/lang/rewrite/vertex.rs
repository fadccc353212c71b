//! Writes the vertex shader for a fragment shader that came without one.

use super::Versions;
use crate::base::interface::{Stage, Type, user_spelling};
use crate::lang::binding::spellings::{self, varying};
use crate::lang::binding::{self, Role, Space, VectorUse};
use crate::lang::glsl::graph::Graph;
use crate::lang::glsl::name::Name;
use crate::lang::glsl::outline::{Outline, Variable};
use crate::lang::glsl::token::{Tokens, closing, split, text_before};
use crate::lang::glsl::{active_tokens, trace};
use crate::lang::source::Text;

/// What the picture is drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    Model,
    /// One triangle that is larger than the picture, for the vertex shader that relight writes.
    Screen,
    /// The picture's corners, as this many vertices, for a vertex shader of the user's.
    Corners(usize),
}

impl Coverage {
    /// For a vertex shader that covers the picture. One that looks its corners up by `gl_VertexID` gets as many
    /// vertices as its table has entries.
    pub fn of_vertex_shader(tokens: &Tokens) -> Self {
        let code = &tokens.code;
        let opens_table = |at: &usize| matches!((text_before(code, *at), code[*at].text), ("]", "(") | ("=", "{"));
        let entries = |open: usize| split(&code[open + 1..closing(code, open)], ",").filter(|entry| !entry.is_empty());
        let mut lengths = (0..code.len()).filter(opens_table).map(|open| entries(open).count());
        let length = lengths.find(|length| [3, 4, 6].contains(length));
        Self::Corners(length.filter(|_| tokens.mentions("gl_VertexID")).unwrap_or(4))
    }
}

/// What a fragment shader is to be drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// The model, if it reads anything that only a surface has.
    ByInputs,
    /// The model, if it reads any input. The user has chosen one, so texture coordinates are the model's.
    Textured,
    Model,
    Screen,
}

/// What a fragment shader's input can be supplied with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Supply {
    Position,
    Normal,
    Tangent,
    Bitangent,
    Frame,
    Uv,
    Color,
    Light,
    ToLight,
    Camera,
    ToCamera,
    InLightSpace,
    /// The light that a matte surface takes at the vertex.
    Diffuse,
    One,
}

impl Supply {
    /// What a name asks for, if it says.
    pub(super) fn named(name: &Name) -> Option<Self> {
        let is_light = name.has(spellings::LIGHT);
        let is_camera = name.has(spellings::CAMERA);
        let is_line = name.has(spellings::DIRECTION) || name.has(varying::LINE);
        Some(match spellings::attribute(name) {
            _ if name.has(varying::FRAME) => Self::Frame,
            _ if name.has(varying::SHADOW) || (is_light && name.has(varying::IN_LIGHT_SPACE)) => Self::InLightSpace,
            Some(Role::VertexColor) => Self::Color,
            _ if (is_light && is_line) || name.has(varying::TO_LIGHT) => Self::ToLight,
            _ if is_camera && is_line && !name.has(spellings::NORMAL) => Self::ToCamera,
            _ if is_light => Self::Light,
            _ if name.fits(varying::CAMERA_PLACE) => Self::Camera,
            _ if name.has(spellings::POSITION) => Self::Position,
            Some(Role::Position) => Self::Position,
            Some(Role::Normal) => Self::Normal,
            Some(Role::Tangent) => Self::Tangent,
            Some(Role::Bitangent) => Self::Bitangent,
            Some(Role::Uv) => Self::Uv,
            _ => return None,
        })
    }

    /// What a name such as `TangentLightPos` asks for in tangent space. There, "view" can only mean the camera.
    fn in_tangent_space(name: &Name) -> Option<Self> {
        if !name.has(varying::TANGENT_SPACE) {
            return None;
        }
        let is_place = name.has(spellings::POSITION);
        let is_line = !is_place && (name.has(spellings::DIRECTION) || name.has(varying::LINE));
        if name.has(spellings::LIGHT) {
            Some(if is_line { Self::ToLight } else { Self::Light })
        } else if name.has(spellings::CAMERA) && (is_line || is_place) {
            Some(if is_line { Self::ToCamera } else { Self::Camera })
        } else {
            is_place.then_some(Self::Position)
        }
    }

    /// Its value in the templates, and the arguments that fill that out to four components.
    fn expression(self) -> (&'static str, &'static str) {
        match self {
            Self::Position => ("rlx_position", ", 1.0"),
            Self::Normal => ("rlx_normal", ", 0.0"),
            Self::Tangent => ("rlx_tangent", ", rl_aTangent.w"),
            Self::Bitangent => ("rlx_bitangent", ", 0.0"),
            Self::Frame => ("rlx_frame", ""),
            Self::Uv => ("rl_aTexCoord", ", 0.0, 1.0"),
            Self::Color => ("rl_aColor", ""),
            Self::Light => ("rl_lightPosition", ", 1.0"),
            Self::ToLight => ("rlx_toLight", ", 0.0"),
            Self::Camera => ("rl_cameraPosition", ", 1.0"),
            Self::ToCamera => ("rlx_toCamera", ", 0.0"),
            Self::InLightSpace => ("(rl_lightMatrix * rlx_world)", ""),
            Self::Diffuse => ("vec3(max(dot(rlx_normal, normalize(rlx_toLight)), 0.0))", ", 1.0"),
            Self::One => ("1.0", ""),
        }
    }
}

/// One input of the fragment shader, or one member of its input block.
struct Wanted {
    /// This is its name as the vertex shader assigns to it.
    target: String,
    /// This is its name as the analysis of the fragment shader knows it.
    input: String,
    ty: Type,
    name: Name,
    supply: Option<Supply>,
    is_in_tangent_space: bool,
}

impl Wanted {
    /// `block` is the input that `variable` is a member of.
    fn new(variable: &Variable, block: Option<&Variable>) -> Option<Self> {
        let ty = Type::named(variable.ty)?;
        let name = Name::new(&user_spelling(variable.name));
        let (mut target, input) = match block.filter(|block| !block.name.is_empty()) {
            Some(block) => (format!("{}.{}", block.name, variable.name), format!("{}.{}", block.ty, variable.name)),
            None => (variable.name.to_owned(), variable.name.to_owned()),
        };
        if !variable.array.is_empty() {
            target += "[0]";
        }
        let in_tangent_space = Supply::in_tangent_space(&name).filter(|_| ty.is_spatial());
        let is_lighting = ty.is_real() && ty.rows() != 2 && varying::LIGHTING.iter().any(|words| name.fits(words));
        let supply = if ty.is_matrix() {
            Some(Supply::Frame)
        } else if is_lighting && !name.has(spellings::POSITION) && !name.has(spellings::DIRECTION) {
            Some(Supply::Diffuse)
        } else {
            in_tangent_space.or(Supply::named(&name))
        };
        let is_in_tangent_space = in_tangent_space.is_some();
        Some(Self { target, input: user_spelling(&input), ty, name, supply, is_in_tangent_space })
    }

    /// Its name occurs more often than in its declaration.
    fn is_read(&self, tokens: &Tokens) -> bool {
        let own = self.target.trim_end_matches("[0]").rsplit('.').next();
        tokens.runs().flatten().filter(|token| Some(token.text) == own).count() > 1
    }

    fn needs_surface(&self) -> bool {
        match self.supply {
            Some(Supply::Diffuse) => true,
            Some(Supply::Uv | Supply::Color) => false,
            _ => self.ty.rows() > 2,
        }
    }

    /// What it is given, once its type and the coverage have had their say.
    fn supplied(&self, coverage: Coverage) -> Supply {
        let is_available = coverage == Coverage::Model || !self.needs_surface();
        match self.supply {
            _ if self.ty.rows() == 2 && !self.ty.is_matrix() => Supply::Uv,
            Some(supply) if is_available && (supply == Supply::Diffuse || !self.ty.is_scalar()) => supply,
            _ => Supply::One,
        }
    }

    fn assignment(&self, coverage: Coverage) -> String {
        let supply = self.supplied(coverage);
        let value = match supply.expression() {
            _ if supply == Supply::Frame && !self.ty.is_matrix() => "1.0".to_owned(),
            (value, "") => value.to_owned(),
            (value, filler) if self.is_in_tangent_space => format!("vec4(transpose(rlx_frame) * {value}{filler})"),
            _ if supply == Supply::Position && spellings::space(&self.name) == Some(Space::World) => {
                "rlx_world".to_owned()
            }
            (value, filler) => format!("vec4({value}{filler})"),
        };
        format!("    {} = {}({value});\n", self.target, self.ty)
    }
}

pub fn supply(fragment: &Text, versions: Versions, wish: Wish) -> (Text, Coverage) {
    let tokens = active_tokens(fragment.as_str());
    let outline = Outline::new(&tokens.code);
    let inputs: Vec<&Variable> = outline.inputs().collect();
    let mut wanted = leaves(&inputs);
    settle_brightness(&mut wanted);

    let mut read = wanted.iter().filter(|wanted| wanted.is_read(&tokens));
    let draws_model = match wish {
        Wish::ByInputs => read.any(Wanted::needs_surface),
        Wish::Textured => read.next().is_some(),
        Wish::Model => true,
        Wish::Screen => false,
    };
    let coverage = if draws_model { Coverage::Model } else { Coverage::Screen };
    let template = if draws_model {
        let graph = trace(&[(Stage::Fragment, fragment.as_str(), &tokens)], &[]).unwrap_or_default();
        settle_by_use(&graph, &mut wanted);
        let is_old = fragment.as_str().contains("gl_LightSource");
        let lights_in_view = is_old || wanted.iter().any(|wanted| is_in_view_space(&graph, wanted));
        let to_lighting = if lights_in_view { "rl_viewMatrix * rl_modelMatrix" } else { "rl_modelMatrix" };
        include_str!("../../../assets/glsl/surface.vert").replace("$TO_LIGHTING", to_lighting)
    } else {
        include_str!("../../../assets/glsl/screen.vert").to_owned()
    };

    let outputs: String = inputs.iter().map(|input| output_for(input)).collect();
    let assignments: String = wanted.iter().map(|wanted| wanted.assignment(coverage)).collect();
    let text = template.replace("$OUTPUTS", &outputs).replace("$ASSIGNMENTS", &assignments);
    // The stages must agree on the version for `layout(location)` to mean the same in both.
    let text = text.replacen("#version 330 core", versions.preamble().trim_end(), 1);
    (Text::generated(&text), coverage)
}

fn leaves(inputs: &[&Variable]) -> Vec<Wanted> {
    let mut wanted = Vec::new();
    for input in inputs {
        if input.members.is_empty() {
            wanted.extend(Wanted::new(input, None));
        }
        wanted.extend(input.members.iter().filter_map(|member| Wanted::new(member, Some(input))));
    }
    wanted
}

fn output_for(input: &Variable) -> String {
    let plain = |variable: &Variable, storage: &str| {
        let interpolation: String = ["flat", "noperspective", "centroid"]
            .iter()
            .filter(|word| variable.is(word))
            .map(|word| format!("{word} "))
            .collect();
        format!("{interpolation}{storage}{}", variable.ty)
    };
    let members: String =
        input.members.iter().map(|member| format!(" {} {}{};", plain(member, ""), member.name, member.array)).collect();
    let location = input.location.map(|location| format!("layout(location = {location}) ")).unwrap_or_default();
    let body = if members.is_empty() { members } else { format!(" {{{members} }}") };
    format!("{location}{}{body} {}{};\n", plain(input, "out "), input.name, input.array)
}

fn has(wanted: &[Wanted], supply: Supply) -> bool {
    wanted.iter().any(|wanted| wanted.supply == Some(supply))
}

/// A number such as `intensity` is the lighting itself in a shader that has no normal to light with.
fn settle_brightness(wanted: &mut [Wanted]) {
    if has(wanted, Supply::Normal) || has(wanted, Supply::Frame) {
        return;
    }
    for own in wanted {
        if own.ty == Type::FLOAT && own.name.fits(varying::BRIGHTNESS) {
            own.supply = Some(Supply::Diffuse);
        }
    }
}

/// Decides the vectors whose names say nothing, or leave open whether they are a point or a line.
fn settle_by_use(graph: &Graph, wanted: &mut [Wanted]) {
    for index in 0..wanted.len() {
        if wanted[index].ty.is_spatial() {
            wanted[index].supply = Some(supply_by_use(graph, &wanted[index], wanted));
        }
    }
}

fn supply_by_use(graph: &Graph, own: &Wanted, all: &[Wanted]) -> Supply {
    let has = |supply| has(all, supply);
    let vector_use = binding::vector_use(graph, &own.input);
    let is_line = vector_use == VectorUse::Direction && !binding::is_seen_from_origin(graph, &own.input);
    // What is in a light's space is projected, and so has four components unless its name says so.
    let may_be_light = own.is_in_tangent_space || (own.ty.rows() == 3 && !own.name.has(varying::PROJECTED));
    match (own.supply, vector_use) {
        (Some(Supply::Light | Supply::InLightSpace), VectorUse::Direction) if may_be_light => Supply::ToLight,
        (Some(Supply::InLightSpace), VectorUse::Point) if may_be_light && has(Supply::Position) => Supply::Light,
        (Some(Supply::Camera), VectorUse::Direction) => Supply::ToCamera,
        (Some(named), _) => named,
        (None, VectorUse::Direction | VectorUse::Other) if !has(Supply::Normal) => Supply::Normal,
        (None, _) if is_line && !has(Supply::ToLight) && !own.name.has(spellings::CAMERA) => Supply::ToLight,
        (None, _) if is_line && has(Supply::ToLight) && !has(Supply::ToCamera) => Supply::ToCamera,
        (None, _) if has(Supply::Position) => Supply::Color,
        (None, _) => Supply::Position,
    }
}

fn is_in_view_space(graph: &Graph, wanted: &Wanted) -> bool {
    // At the start of a name, "vs" stands for the vertex shader.
    let is_named_so = spellings::space(&wanted.name) == Some(Space::View) && !wanted.input.starts_with("vs");
    match wanted.supply {
        Some(Supply::Position) => is_named_so || binding::is_seen_from_origin(graph, &wanted.input),
        Some(Supply::Normal) => is_named_so,
        _ => false,
    }
}
