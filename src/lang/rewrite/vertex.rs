//! Writes the vertex shader for a fragment shader that came without one.

use super::Versions;
use crate::base::interface::{Stage, Type, user_spelling};
use crate::lang::binding::{self, Role, Space, VectorUse, spellings};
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
    One,
}

impl Supply {
    /// What a name asks for, if it says.
    pub(super) fn named(name: &Name) -> Option<Self> {
        let (is_light, is_camera) = (name.has(spellings::LIGHT), name.has(spellings::CAMERA));
        let is_line = name.has(spellings::DIRECTION) || name.has("to|2");
        Some(match spellings::attribute(name) {
            _ if name.has("tbn") => Self::Frame,
            _ if name.has("shadow*") || (is_light && name.has("space|frag*|coord*")) => Self::InLightSpace,
            Some(Role::VertexColor) => Self::Color,
            _ if (is_light && is_line) || name.has("l") => Self::ToLight,
            _ if is_camera && is_line && !name.has("norm*") => Self::ToCamera,
            _ if is_light => Self::Light,
            _ if name.has("cam|camera") && !name.has("space|norm*") => Self::Camera,
            _ if name.has(spellings::POSITION) => Self::Position,
            Some(Role::Position) => Self::Position,
            Some(Role::Normal) => Self::Normal,
            Some(Role::Tangent) => Self::Tangent,
            Some(Role::Bitangent) => Self::Bitangent,
            Some(Role::Uv) => Self::Uv,
            _ => return None,
        })
    }

    /// As a variable of the templates, and how to fill it out to four components.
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
            Self::One => ("1.0", ""),
        }
    }
}

struct Wanted {
    /// As the vertex shader assigns to it.
    target: String,
    /// As the analysis of the fragment shader knows it.
    input: String,
    ty: Type,
    name: Name,
    supply: Option<Supply>,
}

pub fn supply(fragment: &Text, versions: Versions, wish: Wish) -> (Text, Coverage) {
    let tokens = active_tokens(fragment.as_str());
    let outline = Outline::new(&tokens.code);
    let inputs: Vec<&Variable> = outline.inputs().collect();
    let mut wanted: Vec<Wanted> = inputs.iter().flat_map(|input| leaves(input)).collect();
    let is_read = |wanted: &Wanted| {
        let own = wanted.target.trim_end_matches("[0]").rsplit('.').next();
        tokens.runs().flatten().filter(|token| Some(token.text) == own).count() > 1
    };
    let needs_surface =
        |wanted: &Wanted| wanted.ty.rows() > 2 && !matches!(wanted.supply, Some(Supply::Uv | Supply::Color));
    let reads_surface =
        wanted.iter().any(|wanted| is_read(wanted) && (wish == Wish::Textured || needs_surface(wanted)));
    let coverage =
        if wish == Wish::Model || (reads_surface && wish != Wish::Screen) { Coverage::Model } else { Coverage::Screen };
    let space = if coverage == Coverage::Model { settle_by_use(fragment, &mut wanted) } else { Space::World };
    let assignment = |wanted: &Wanted| {
        let (value, filler) = match wanted.supply {
            _ if wanted.ty.rows() == 2 && !wanted.ty.is_matrix() => Supply::Uv,
            Some(supply)
                if !wanted.ty.is_scalar()
                    && (supply == Supply::Frame) == wanted.ty.is_matrix()
                    && (coverage == Coverage::Model || !needs_surface(wanted)) =>
            {
                supply
            }
            _ => Supply::One,
        }
        .expression();
        let is_world = wanted.supply == Some(Supply::Position)
            && coverage == Coverage::Model
            && spellings::space(&wanted.name) == Some(Space::World)
            && !wanted.ty.is_matrix();
        let value = if is_world {
            "rlx_world".to_owned()
        } else if filler.is_empty() {
            value.to_owned()
        } else {
            format!("vec4({value}{filler})")
        };
        format!("    {} = {}({value});\n", wanted.target, wanted.ty)
    };
    let template = match coverage {
        Coverage::Model => include_str!("../../../assets/glsl/surface.vert"),
        Coverage::Screen | Coverage::Corners(_) => include_str!("../../../assets/glsl/screen.vert"),
    };
    let text = template
        .replace("$TO_LIGHTING", if space == Space::View { "rl_viewMatrix * rl_modelMatrix" } else { "rl_modelMatrix" })
        .replace("$OUTPUTS", &inputs.iter().map(|input| output_for(input)).collect::<String>())
        .replace("$ASSIGNMENTS", &wanted.iter().map(assignment).collect::<String>());
    // The stages must agree on the version for `layout(location)` to mean the same in both.
    (Text::generated(&text.replacen("#version 330 core", versions.preamble().trim_end(), 1)), coverage)
}

fn leaves(input: &Variable) -> Vec<Wanted> {
    let leaf = |variable: &Variable, instance: &str, block: &str| {
        let (ty, name) = (Type::named(variable.ty)?, Name::new(&user_spelling(variable.name)));
        let path = |outer: &str| {
            if instance.is_empty() { variable.name.to_owned() } else { format!("{outer}.{}", variable.name) }
        };
        let target = path(instance) + if variable.array.is_empty() { "" } else { "[0]" };
        let supply = if ty.is_matrix() { Some(Supply::Frame) } else { Supply::named(&name) };
        Some(Wanted { target, input: user_spelling(&path(block)), ty, name, supply })
    };
    if input.members.is_empty() {
        leaf(input, "", "").into_iter().collect()
    } else {
        input.members.iter().filter_map(|member| leaf(member, input.name, input.ty)).collect()
    }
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

/// Decides the inputs whose names say nothing, and the space that the shader lights in.
fn settle_by_use(fragment: &Text, wanted: &mut [Wanted]) -> Space {
    let graph =
        trace(&[(Stage::Fragment, fragment.as_str(), &active_tokens(fragment.as_str()))], &[]).unwrap_or_default();
    for index in 0..wanted.len() {
        if !wanted[index].ty.is_spatial() {
            continue;
        }
        let own = &wanted[index];
        let has = |supply| wanted.iter().any(|other| other.supply == Some(supply));
        let vector_use = binding::vector_use(&graph, &own.input);
        let is_line = vector_use == VectorUse::Direction && !binding::is_seen_from_origin(&graph, &own.input);
        // What is in a light's space is projected, and so has four components unless its name says so.
        let may_be_light = own.ty.rows() == 3 && !own.name.has("shadow*|space|coord*");
        wanted[index].supply = Some(match (own.supply, vector_use) {
            (Some(Supply::Light | Supply::InLightSpace), VectorUse::Direction) if may_be_light => Supply::ToLight,
            (Some(Supply::InLightSpace), VectorUse::Point) if may_be_light && has(Supply::Position) => Supply::Light,
            (Some(Supply::Camera), VectorUse::Direction) => Supply::ToCamera,
            (Some(named), _) => named,
            (None, VectorUse::Direction | VectorUse::Other) if !has(Supply::Normal) => Supply::Normal,
            (None, _) if is_line && !has(Supply::ToLight) && !own.name.has(spellings::CAMERA) => Supply::ToLight,
            (None, _) if is_line && has(Supply::ToLight) && !has(Supply::ToCamera) => Supply::ToCamera,
            (None, _) if has(Supply::Position) => Supply::Color,
            (None, _) => Supply::Position,
        });
    }
    let is_in_view = |wanted: &Wanted| match wanted.supply {
        Some(Supply::Position) if binding::is_seen_from_origin(&graph, &wanted.input) => true,
        Some(Supply::Position | Supply::Normal) => {
            spellings::space(&wanted.name) == Some(Space::View) && !wanted.input.starts_with("vs")
        }
        _ => false,
    };
    let is_old = fragment.as_str().contains("gl_LightSource");
    if is_old || wanted.iter().any(is_in_view) { Space::View } else { Space::World }
}
