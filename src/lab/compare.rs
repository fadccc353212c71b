//! Two documents in one picture, under one camera and one set of lights.

use std::path::PathBuf;
use std::sync::Arc;

use super::{GoOn, Legend};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Image, Size, Texels};
use crate::base::paths::file_name;
use crate::lang::binding::Role;
use crate::model::params::{LightState, Motion, Param, ParamKind, Rig, Value, View};
use crate::render::document::{Document, Request, Shot, Unpainted};
use crate::render::gpu::{Drawn, Gpu};

const MOST_GAIN: u8 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    /// The share of the width, from the left, that shows the first.
    Wipe(f32),
    SideBySide,
    Difference,
}

/// The other side of a comparison.
#[derive(Clone, Debug, PartialEq)]
pub enum Reference {
    Shader(PathBuf),
    Preset(String),
    /// The shader and its values as they were at one moment.
    Pinned,
}

impl Reference {
    /// It has yet to be settled.
    pub fn open(&self, leader: &Document) -> Result<Document, Diagnostic> {
        // With a request of its own, by which it is told from an earlier reference.
        let mut reference = leader.apart();
        reference.request = Arc::new(Request::clone(&leader.request));
        match self {
            Self::Shader(path) => {
                reference = Document::new(Request { paths: vec![path.clone()], ..Request::clone(&leader.request) })
            }
            Self::Preset(name) => reference.load_preset(leader.presets().load(name)?),
            Self::Pinned => reference.set_stale(false),
        }
        Ok(reference)
    }

    pub fn label(&self) -> String {
        match self {
            Self::Shader(path) => file_name(path),
            Self::Preset(name) => name.clone(),
            Self::Pinned => "pinned".into(),
        }
    }

    /// Both sides share the moment and the surroundings. A preset keeps its own way of showing the light.
    fn view(&self, leader: View, own: View) -> View {
        let View { time, background, floor, backdrop, .. } = leader;
        if matches!(self, Self::Preset(_)) { View { time, background, floor, backdrop, ..own } } else { leader }
    }

    /// `reference` in the scene of `leader`, with its lights in the same places. Another shader also takes the lights' colours
    /// and shapes, and what the user has set under the same name.
    pub fn following(&self, leader: &Document, reference: &Document) -> Document {
        let shares_values = matches!(self, Self::Shader(_));
        let mut follower = reference.clone();
        follower.staging = Some(leader.model().into());
        follower.settings.camera = Some(leader.settings.camera());
        follower.settings.view = self.view(leader.settings.view, reference.settings.view);
        follower.settings.placement = leader.settings.placement;
        let (Some(rig), Some(params)) = (leader.rig(), reference.params()) else { return follower };
        let (mut free, mut values): (Vec<_>, Vec<(&Param, Value)>) = (rig.params.lights.iter().collect(), Vec::new());
        for param in
            params.list.iter().filter(|param| shares_values && param.light.is_none() && param.ty.components() > 0)
        {
            let set =
                rig.params.get(&param.name).filter(|own| own.ty == param.ty).and_then(|own| leader.settings.own(own));
            values.extend(set.map(|value| (param, value.clone())));
        }
        let settings = follower.settings.clone();
        let as_set = Rig::new(params, &settings);
        let mut still = settings.clone();
        still.lights.clear();
        let own_rig = Rig::new(params, &still);
        for light in &params.lights {
            let alike = free
                .iter()
                .position(|other| other.name == light.name)
                .or(free.iter().position(|other| other.kind == light.kind));
            let Some(other) = alike.or((!free.is_empty()).then_some(0)).map(|index| free.remove(index)) else { break };
            // Which lights are on is a part of what a preset shows.
            let shines = if matches!(self, Self::Preset(_)) { as_set.shines(light) } else { rig.shines(other) };
            // Moving a light to where it is would round its values, and make its direction of unit length.
            let is_in_place = as_set.pose(light) == rig.pose(other);
            let motion = if is_in_place { as_set.state(light).motion } else { Motion::Still };
            follower.settings.lights.insert(light.name.clone(), LightState { on: Some(shines), solo: false, motion });
            if !is_in_place {
                values.extend(own_rig.moved(light, rig.pose(other)));
            }
            for param in params.members(light).filter(|_| shares_values) {
                let Some(same) = rig.params.member(other, param.role()).filter(|same| same.ty == param.ty) else {
                    continue;
                };
                match param.role() {
                    role if role.is_cone() => values.push((param, param.cone_of(rig.cone(same)))),
                    role if role.is_power()
                        || matches!(
                            role,
                            Role::ConstantFalloff | Role::LinearFalloff | Role::QuadraticFalloff | Role::LightRange
                        ) =>
                    {
                        values.push((param, leader.settings.value(same).clone()))
                    }
                    _ => {}
                }
            }
        }
        // What is written in the reference's code is what is being compared.
        for (param, value) in
            values.into_iter().filter(|(param, value)| param.kind == ParamKind::Uniform && value.fits(param.ty))
        {
            follower.settings.set(param, value);
        }
        follower
    }
}

pub(super) fn paint(
    gpu: &mut Gpu,
    sides: [&Document; 2],
    split: Split,
    shot: Shot,
    go_on: GoOn,
) -> Result<(Drawn, Option<Legend>), Unpainted> {
    let width = shot.size.width as usize;
    let each = if split == Split::SideBySide { width.div_ceil(2) } else { width };
    let own_shot = Shot { size: Size::new(each as u32, shot.size.height), ..shot };
    let (left, right) = (sides[0].paint(gpu, own_shot, go_on)?, sides[1].paint(gpu, own_shot, go_on)?);
    let (Texels::Bytes(a), Texels::Bytes(b)) = (&left.image.texels, &right.image.texels) else {
        return Ok((left, None));
    };
    let differences = || a.iter().zip(b).map(|(a, b)| [0, 1, 2].map(|channel| a[channel].abs_diff(b[channel])));
    let (sum, most) =
        differences().flatten().fold((0_u64, 0), |(sum, most), level| (sum + u64::from(level), level.max(most)));
    let gain = if split == Split::Difference { (u8::MAX / most.max(1)).clamp(4, MOST_GAIN) } else { 1 };
    let rows = a.chunks(each).zip(b.chunks(each));
    let texels = match split {
        Split::Wipe(share) => {
            let edge = (share.clamp(0.0, 1.0) * width as f32).round() as usize;
            rows.flat_map(|(a, b)| a[..edge].iter().chain(&b[edge..])).copied().collect()
        }
        Split::SideBySide => rows.flat_map(|(a, b)| a.iter().chain(&b[..width - each])).copied().collect(),
        Split::Difference => differences()
            .map(|levels| levels.map(|level| level.saturating_mul(gain)))
            .map(|[r, g, b]| [r, g, b, 255])
            .collect(),
    };
    let legend = Legend::Difference { mean: sum as f32 / (3 * a.len()) as f32, most, gain };
    Ok((
        Drawn {
            image: Image { size: shot.size, texels: Texels::Bytes(texels) },
            cost: left.cost + right.cost,
            passes: left.passes,
        },
        Some(legend),
    ))
}
