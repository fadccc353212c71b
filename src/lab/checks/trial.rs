//! The table of laws, and what they share while they examine one light.

use glam::{Mat4, Quat, vec3};

use super::{Named, feeding, highlights, idle, lengths, maps, nan, physics, shading, spaces, terms, transforms};
use crate::base::diagnostic::Code;
use crate::lab::point::PointMeter;
use crate::lab::stage::{Setup, way};
use crate::lab::types::{LIGHT, Space, Typed};
use crate::lang::analysis::PassAnalysis;
use crate::lang::binding::{LightKind, Role};
use crate::lang::glsl::machine::{Op, Span, StepId};
use crate::lang::source::Spot;
use crate::model::params::{Light, Params};

pub type Law = fn(&Trial) -> Vec<Fault>;

/// These judge the vectors. While one of them is broken, a light may not be where the other laws put it.
const OF_VECTORS: [Law; 8] = [
    spaces::mixed,
    transforms::wrong_product,
    transforms::stretched_normal,
    spaces::misused_points,
    lengths::not_unit,
    shading::light_reversed,
    highlights::misplaced,
    maps::tangent_frame,
];

const OF_SHADING: [Law; 18] = [
    nan::negative_base,
    shading::negative_light,
    shading::cone_reversed,
    shading::rising_falloff,
    idle::constant_factor,
    highlights::leak,
    terms::escapes_falloff,
    terms::escapes_power,
    terms::ambient_per_light,
    terms::counted_twice,
    terms::untinted_ambient,
    terms::lit_alpha,
    maps::shadow_channel,
    maps::self_shadow,
    physics::metal_diffuse,
    physics::implausible,
    feeding::unusual,
    idle::overwritten_in_loop,
];

/// Replacements for parts of the stages' texts.
pub type Remedy = Vec<(Span, String)>;

pub struct Fault {
    pub code: Code,
    pub message: String,
    pub help: String,
    /// The likeliest place, until a fix shows the true one.
    pub spot: Option<Spot>,
    /// The scenes in which it was found, and what to look for there.
    pub scenes: Option<([Setup; 2], &'static str)>,
    /// The likeliest comes first.
    pub remedies: Vec<Remedy>,
    /// A fix must not put out the light in these scenes.
    pub kept: Vec<Setup>,
    /// The law that has found it.
    pub law: Law,
}

impl Fault {
    pub fn seen_in(self, scenes: [Setup; 2], caption: &'static str) -> Self {
        Self { scenes: Some((scenes, caption)), ..self }
    }

    pub fn mended_by(self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        let mut all = self.remedies;
        for remedy in remedies {
            if !remedy.is_empty() && !all.contains(&remedy) {
                all.push(remedy);
            }
        }
        Self { remedies: all, ..self }
    }

    /// Whether the lighting is wrong even on a flat patch that is not transformed.
    pub fn spoils_shading(&self) -> bool {
        matches!(self.code, Code::MixedSpaces | Code::DirectionLength | Code::LightReversed | Code::HighlightDirection)
    }
}

pub struct Trial<'t> {
    pub meter: &'t PointMeter,
    pub params: &'t Params,
    pub analysis: &'t PassAnalysis,
    pub light: usize,
    /// The run on the facet, with the model turned and moved. Most laws look at nothing else.
    pub facet: Typed,
}

impl<'t> Trial<'t> {
    pub fn new(meter: &'t PointMeter, light: usize) -> Option<Self> {
        let pipeline = meter.document.pipeline.as_deref()?;
        let placed = |angle, shift| {
            let turn = Quat::from_axis_angle(vec3(0.3, 0.8, -0.52).normalize(), angle);
            let rigid = Mat4::from_rotation_translation(turn, shift);
            Setup::facet(light, if pipeline.params.can_place() { rigid } else { Mat4::IDENTITY })
        };
        let second = Setup { eye: vec3(1.7, 1.5, 2.6), ..placed(-0.3, vec3(-0.2, 0.3, 0.35)) }.at_distance(2.6);
        let facet = Typed::new(meter, placed(0.45, vec3(0.4, 0.25, -0.3)))?.confirmed_by(&Typed::new(meter, second)?);
        Some(Self { meter, params: &pipeline.params, analysis: &pipeline.main().analysis, light, facet })
    }

    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = self.by(&OF_VECTORS);
        if self.own_light().is_some() && !faults.iter().any(Fault::spoils_shading) {
            faults.extend(self.by(&OF_SHADING));
        }
        faults.extend(self.by(&[idle::unused_value, idle::unreachable]));
        faults
    }

    fn by(&self, laws: &[Law]) -> Vec<Fault> {
        laws.iter().flat_map(|&law| law(self).into_iter().map(move |fault| Fault { law, ..fault })).collect()
    }

    pub fn fault(
        &self,
        code: Code,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Fault {
        let spot = span.into().and_then(|span| self.spot(span));
        Fault {
            code,
            message: message.into(),
            help: help.into(),
            spot,
            scenes: None,
            remedies: Vec::new(),
            kept: Vec::new(),
            law: |_| Vec::new(),
        }
    }

    pub fn own_light(&self) -> Option<&'t Light> {
        self.params.lights.get(self.light)
    }

    pub fn kind(&self) -> LightKind {
        let kind = self.meter.document.rig().zip(self.own_light()).map(|(rig, light)| rig.kind(light));
        kind.unwrap_or(LightKind::Directional)
    }

    /// The role of the input or of the map that a step reads.
    pub fn role(&self, op: &Op) -> Role {
        let (Op::Input(name) | Op::Lookup(name)) = op else { return Role::None };
        crate::lab::types::named(self.params, name).map_or(Role::None, |param| param.role())
    }

    /// The patch, with the light and the camera tilted from its normal by so many degrees. They are on opposite sides if
    /// the signs differ.
    pub fn patch(&self, light: f32, eye: f32) -> Setup {
        Setup::new(self.light, way(light, 0.0), way(eye, 0.0))
    }

    /// A light in the mirror direction, and the same light swung to the side: only a highlight tells them apart.
    pub fn mirror_pair(&self, light: f32, eye: f32) -> [Setup; 2] {
        [self.patch(-light, eye), Setup::new(self.light, way(light, 60.0), way(eye, 0.0))]
    }

    pub fn typed(&self, setup: Setup) -> Option<Typed> {
        Typed::new(self.meter, setup)
    }

    /// The dot products on the facet that the light has a part in.
    pub fn cosines(&self) -> impl Iterator<Item = (StepId, [StepId; 2])> {
        let run = &self.facet.run;
        self.facet.used().filter_map(|id| match (run[id].callee(), &run[id].args[..]) {
            ("dot", &[a, b]) if self.facet.has(id, LIGHT) && run.origin(a) != run.origin(b) => Some((id, [a, b])),
            _ => None,
        })
    }

    /// Whether the vertex shader puts the facet where the camera sees it.
    pub fn draws_point_in_place(&self) -> bool {
        let run = &self.facet.run;
        run.ids().any(|id| self.facet.is_in(id, Space::Clip) && run[id].value.vec4() == run.position)
    }

    /// It is `None` for code that relight has added.
    pub fn spot(&self, span: Span) -> Option<Spot> {
        self.analysis.live.text(span.stage)?.whole_spot(span.range())
    }

    /// The code as the user has spelled it.
    pub fn text(&self, span: Span) -> Option<String> {
        self.spot(span).map(|spot| spot.file.text[spot.span].to_owned())
    }

    /// What a message calls a step of the facet: its own code if that is short, and otherwise what it is.
    pub fn name(&self, id: StepId) -> String {
        match self.text(self.facet.run[id].span).filter(|text| text.len() <= 40 && !text.contains('\n')) {
            Some(text) => format!("`{text}`"),
            None => self.facet.types(id).first().map_or("a vector".into(), |own| format!("the {}", own.kind)),
        }
    }

    pub fn variables(&self) -> Vec<Named> {
        let named = |id: StepId| {
            let step = &self.facet.run[id];
            let name = match &step.op {
                Op::Store { name, .. } if name != "return" => name.to_string(),
                Op::Read => self.text(step.span).filter(|text| !text.contains('('))?,
                _ => return None,
            };
            Some(Named {
                is_given: step.is_store(),
                name,
                description: self.facet.describe(id)?,
                space: self.facet.types(id).first().map(|own| own.space.to_string()),
                spot: self.spot(step.span)?,
            })
        };
        self.facet.run.ids().filter_map(named).collect()
    }
}
