//! Puts the user's passes in order, with relight's own for the backdrop, the normals and the view settings.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec4};

use super::built_in::{self, numbers};
use super::feed::Feeder;
use super::pyramid;
use super::scene::Scene;
use super::shot::{Scope, Shot, UNDRAWN};
use super::wiring::{Readers, Wiring};
use crate::base::interface::{
    Blending, Culling, Feed, Filter, Format, Frame, Pass, Plane, Precision, Raster, SCENE_NORMAL, Sampling, Surface,
    Wrap,
};
use crate::lang::binding::Space;
use crate::lang::dialects::{Duty, Turn};
use crate::model::params::View;
use crate::render::compile::PassId;

/// `jitter` shifts the model by that many pixels.
pub fn compose(scene: Scene, shot: Shot, jitter: Vec2) -> Frame {
    let pipeline = scene.pipeline;
    let wiring = Wiring::new(pipeline, scene.settings);
    let feeder = Feeder::new(scene, &wiring, shot, jitter);
    let mut passes = Vec::new();
    let last = match shot.scope {
        Scope::Main => Some(pipeline.main_id),
        Scope::Feedback => wiring.last_fed_back(),
        Scope::Whole => Some(pipeline.last_id()),
    };
    let Some(last) = last else { return Frame { passes } };
    let view = if shot.precision == Precision::Bytes { scene.settings.view } else { View::default() };
    let is_deferred = pipeline.main().analysis.is_stand_in();
    let needs_view_pass = shot.scope == Scope::Whole
        && (is_deferred
            || feeder.blending(last) != Blending::Off
            || feeder.choices(last).format.is_some()
            || view.is_tone_mapped()
            || wiring.readers(last) != Readers::None
            || feeder.size(last) != shot.size);
    let last_draws_picture = shot.scope != Scope::Feedback && !needs_view_pass;
    for id in pipeline.ids().filter(|id| *id <= last) {
        let mut surface = feeder.surface(id, 0);
        if id == last && last_draws_picture {
            surface =
                Surface::new(Format { color: Some(shot.precision), size: shot.size, outputs: 1, ..surface.format });
        }
        feeder.add_pass(id, surface, &mut passes);
    }
    if needs_view_pass {
        let mut pass = view_pass(feeder.surface(last, 0), view, shot, last == pipeline.main_id);
        if is_deferred {
            let depths = Feed::Drawn(
                feeder.surface(pipeline.model_id(), 0),
                Plane::Depth,
                Sampling::new(Wrap::Clamp, Filter::Nearest),
            );
            pass.feeds.extend([("depths".into(), depths), numbers("empty", scene.settings.view.background.as_ref())]);
            pass.program = Arc::clone(&built_in::DEFERRED_TONE_MAP);
        }
        passes.push(pass);
    }
    Frame { passes }
}

/// Makes the picture of what the last pass has `drawn`, with the exposure and the tone map.
fn view_pass(drawn: Surface, view: View, shot: Shot, spares_background: bool) -> Pass {
    let filter = if drawn.format.size == shot.size { Filter::Nearest } else { Filter::Linear };
    let feeds = vec![
        ("picture".into(), Feed::Drawn(drawn, Plane::COLOR, Sampling::new(Wrap::Clamp, filter))),
        numbers("background", view.background.extend(spares_background.into()).as_ref()),
        numbers("gain", &[view.exposure.exp2() as f32]),
        numbers("toneMap", &[f32::from(view.tone_map as u8)]),
        numbers("srgb", &[view.srgb.into()]),
    ];
    built_in::cover("view", &built_in::TONE_MAP, Surface::new(Format::flat(shot.size, shot.precision)), feeds)
}

impl Feeder<'_> {
    fn add_pass(&self, id: PassId, surface: Surface, passes: &mut Vec<Pass>) {
        let slot = &self.scene.pipeline[id].analysis.slot;
        match slot.turn {
            Turn::Behind => {}
            Turn::Main if slot.duty == Duty::StandIn && self.shot.scope != Scope::Main => {}
            _ if slot.duty == Duty::Geometry && self.shot.scope != Scope::Main => {
                self.add_geometry_pass(id, surface, passes)
            }
            Turn::Main => self.add_main_pass(surface, passes),
            Turn::Before | Turn::After => {
                let mut pass = self.pass(id, surface, passes);
                if slot.is_filled {
                    passes.extend(pyramid::filled(pass, id.index(), &self.buffers));
                    return;
                }
                // A buffer keeps the pixels that it discards.
                pass.raster.blending = self.blending(id);
                pass.clear = (slot.turn == Turn::After && pass.raster.blending == Blending::Off).then_some(Vec4::ZERO);
                passes.push(pass);
            }
        }
    }

    /// A G-buffer is drawn again only when its own inputs have changed, which a light is not.
    fn add_geometry_pass(&self, id: PassId, surface: Surface, passes: &mut Vec<Pass>) {
        let mut pass = self.pass(id, surface, passes);
        pass.raster = Raster { blending: Blending::Off, ..self.model_raster() };
        pass.clear = Some(Vec4::ZERO);
        let mut hasher = DefaultHasher::new();
        (
            self.geometry,
            pass.raster.culling as u8,
            &pass.streams.iter().map(|own| format!("{own:?}")).collect::<String>(),
        )
            .hash(&mut hasher);
        self.rig.placement.to_cols_array().map(f32::to_bits).hash(&mut hasher);
        self.hash_inputs(&pass, &mut hasher);
        // A shadow map may have changed within one frame of the clock.
        let reads_a_pass = pass.feeds.iter().any(|(_, feed)| matches!(feed, Feed::Drawn(..)));
        pass.content_hash = (!reads_a_pass).then(|| hasher.finish());
        if self.wiring.reads_normals {
            passes.push(self.normals(pass.raster));
        }
        passes.push(pass);
    }

    fn model_raster(&self) -> Raster {
        let view = self.scene.settings.view;
        let is_model = self.scene.pipeline.draws_model();
        Raster {
            tests_depth: is_model,
            blending: if self.shot.scope == Scope::Main { Blending::Off } else { view.blending },
            culling: if is_model && self.scene.bench().is_none() { view.culling } else { Culling::Off },
            is_mirrored: self.rig.placement.determinant() < 0.0,
            casts: false,
        }
    }

    /// Adds the main pass, with what lies behind it and what later passes want to know of it.
    fn add_main_pass(&self, surface: Surface, passes: &mut Vec<Pass>) {
        let view = self.scene.settings.view;
        let is_measured = self.shot.scope == Scope::Main;
        let mut main = self.pass(self.scene.pipeline.main_id, surface.clone(), passes);
        main.raster = self.model_raster();
        let clear = Some(view.background.extend(if is_measured { UNDRAWN } else { 1.0 }));
        let behind = if is_measured { None } else { self.behind(surface, passes) };
        match behind {
            Some(behind) => passes.push(Pass { clear, ..behind }),
            None => main.clear = clear,
        }
        if self.wiring.reads_normals && !is_measured {
            passes.push(self.normals(Raster { blending: Blending::Off, ..main.raster }));
        }
        passes.push(main);
    }

    /// The shader's own background, or else the backdrop if that is on.
    fn behind(&self, surface: Surface, passes: &mut Vec<Pass>) -> Option<Pass> {
        let pipeline = self.scene.pipeline;
        if let Some(id) = pipeline.ids().find(|&id| pipeline[id].analysis.slot.turn == Turn::Behind) {
            return Some(self.pass(id, surface, passes));
        }
        if !self.scene.settings.view.backdrop || !pipeline.draws_model() {
            return None;
        }
        let turn = Mat4::from_mat3(Mat3::from_mat4(self.rig.camera.view()));
        let feeds = vec![
            numbers("fromClip", (self.projection * turn).inverse().as_ref()),
            ("panorama".into(), Feed::Image(self.scene.panorama(), Sampling::PANORAMA)),
        ];
        Some(built_in::cover("backdrop", &built_in::BACKDROP, surface, feeds))
    }

    fn normals(&self, raster: Raster) -> Pass {
        let to_view = self.rig.to_space(Some(Space::View));
        let feeds = vec![numbers("view", to_view.as_ref())];
        let blank = built_in::cover(SCENE_NORMAL, &built_in::NORMALS, self.normals_surface(), feeds);
        Pass { raster, ..built_in::on_parts(blank, &self.parts, self.rig.placement, self.projection * to_view) }
    }
}
