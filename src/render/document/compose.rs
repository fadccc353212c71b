//! From a document to the list of passes that makes one frame.

use glam::{Mat3, Mat4, Vec2, Vec4};

use super::Document;
use super::built_in::{self, numbers};
use super::feed::Feeder;
use super::paint::{Shot, UNDRAWN, Unpainted};
use super::wiring::Wiring;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{
    Feed, Filter, Format, Frame, Pass, Plane, Precision, Raster, SCENE_NORMAL, Sampling, Surface, Wrap,
};
use crate::lang::dialects::Turn;

/// How much of a frame is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Up to the main pass, with nothing behind it or done to it: just what that shader writes, to be measured.
    Main,
    /// What later frames read, and no picture.
    Feedback,
    Whole,
}

impl Document {
    /// `jitter` shifts the model by that many pixels.
    pub fn frame(&self, shot: Shot, jitter: Vec2) -> Result<Frame, Unpainted> {
        let shader = self.shader.as_ref().ok_or_else(|| {
            Unpainted::Fault(Diagnostic::about(self.main(), Code::NoShader, "there is no program to draw with"))
        })?;
        let (wiring, mut passes) = (Wiring::new(self, shader, shot), Vec::new());
        let feeder = Feeder::new(self, &wiring, shot, jitter);
        let last = match shot.reach {
            Reach::Main => Some(wiring.main),
            Reach::Feedback => wiring.last_fed_back(),
            Reach::Whole => Some(wiring.passes.len() - 1),
        };
        let Some(last) = last else { return Ok(Frame { passes }) };
        let is_tone_mapped =
            shot.reach == Reach::Whole && self.settings.view.is_tone_mapped() && shot.precision == Precision::Bytes;
        // The last pass draws the picture itself, unless something still has to be made of it.
        let is_direct = shot.reach == Reach::Main
            || shot.reach == Reach::Whole
                && !(is_tone_mapped || wiring.is_read(last) || wiring.size(last) != shot.size);
        let surface = |index: usize| match wiring.surface(index, 0) {
            Surface { format, .. } if index == last && is_direct => {
                Surface { home: None, format: Format { color: Some(shot.precision), ..format } }
            }
            kept => kept,
        };
        for (index, own) in wiring.passes.iter().enumerate().take(last + 1) {
            match own.code.slot.turn {
                Turn::Behind => {}
                Turn::Main => feeder.scene(surface(index), &mut passes),
                _ if own.code.slot.is_filled => {
                    let pass = feeder.pass(index, surface(index), &mut passes);
                    passes.extend(super::pyramid::filled(pass, index, &wiring.owner));
                }
                _ => {
                    let pass = feeder.pass(index, surface(index), &mut passes);
                    // A buffer keeps the pixels that it discards.
                    passes.push(Pass { clear: (index > wiring.main).then_some(Vec4::ZERO), ..pass });
                }
            }
        }
        if shot.reach == Reach::Whole && !is_direct {
            passes.push(self.tone_mapping(surface(last), shot, last == wiring.main));
        }
        Ok(Frame { passes })
    }

    fn tone_mapping(&self, drawn: Surface, shot: Shot, spares_background: bool) -> Pass {
        let view = if shot.precision == Precision::Bytes { self.settings.view } else { Default::default() };
        let filter = if drawn.format.size == shot.size { Filter::Nearest } else { Filter::Linear };
        let feeds = vec![
            ("picture".into(), Feed::Drawn(drawn, Plane::Color, Sampling::new(Wrap::Clamp, filter))),
            numbers("background", view.background.extend(spares_background.into()).as_ref()),
            numbers("gain", &[view.exposure.exp2() as f32]),
            numbers("toneMap", &[f32::from(view.tone_map as u8)]),
            numbers("srgb", &[view.srgb.into()]),
        ];
        built_in::cover(
            "view",
            &built_in::TONE_MAP,
            Surface { home: None, format: Format::flat(shot.size, shot.precision) },
            feeds,
        )
    }
}

impl Feeder<'_> {
    /// Adds the main pass, with what lies behind it and what later passes want to know of it.
    fn scene(&self, surface: Surface, passes: &mut Vec<Pass>) {
        let (wiring, view, is_measured) = (self.wiring, self.document.settings.view, self.shot.reach == Reach::Main);
        let is_model = wiring.passes[wiring.main].draws_model();
        let mut main = self.pass(wiring.main, surface.clone(), passes);
        main.raster = Raster {
            tests_depth: is_model,
            blending: if is_measured { Default::default() } else { view.blending },
            culling: if self.document.bench().is_none() && is_model { view.culling } else { Default::default() },
            is_mirrored: self.rig.placement.determinant() < 0.0,
            casts: false,
        };
        let own = wiring.passes.iter().position(|pass| pass.code.slot.turn == Turn::Behind);
        let behind = match own {
            _ if is_measured => None,
            Some(index) => Some(self.pass(index, surface, passes)),
            None => (view.backdrop && is_model).then(|| self.backdrop(surface)),
        };
        let clear = Some(view.background.extend(if is_measured { UNDRAWN } else { 1.0 }));
        main.clear = clear.filter(|_| behind.is_none());
        passes.extend(behind.map(|behind| Pass { clear, ..behind }));
        if wiring.reads_normals && !is_measured {
            let to_view = self.rig.to_space(Some(crate::lang::binding::Space::View));
            let blank = built_in::cover(
                SCENE_NORMAL,
                &built_in::NORMALS,
                wiring.normals(),
                vec![numbers("view", to_view.as_ref())],
            );
            let raster = Raster { blending: Default::default(), ..main.raster };
            passes.push(Pass {
                raster,
                ..built_in::on_parts(blank, &self.parts, self.rig.placement, self.projection * to_view)
            });
        }
        passes.push(main);
    }

    fn backdrop(&self, surface: Surface) -> Pass {
        let turn = Mat4::from_mat3(Mat3::from_mat4(self.rig.camera.view()));
        let feeds = vec![
            numbers("fromClip", (self.projection * turn).inverse().as_ref()),
            ("panorama".into(), Feed::Image(self.document.panorama(), Sampling::PANORAMA)),
        ];
        built_in::cover("backdrop", &built_in::BACKDROP, surface, feeds)
    }
}
