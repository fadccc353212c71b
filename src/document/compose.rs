//! From a document to the list of passes that makes one frame.

use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2};

use super::Document;
use super::feed::Feeder;
use super::paint::{Shot, UNDRAWN, Unpainted};
use super::stock::{self, numbers};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Coverage;
use crate::interface::{Feed, Filter, Format, Frame, Pass, Plane, Precision, Raster, Sampling, Surface, Wrap};

impl Document {
    /// `jitter` shifts the model by that many pixels.
    pub fn frame(&self, shot: Shot, jitter: Vec2) -> Result<Frame, Unpainted> {
        let shader = self.shader.as_ref().ok_or_else(|| {
            Unpainted::Fault(Diagnostic::about(self.main(), Code::NoShader, "there is no program to draw with"))
        })?;
        let (feeder, view, mut passes) = (Feeder::new(self, shader, shot, jitter), self.settings.view, Vec::new());
        let (has_depth, picture) = (shader.code.coverage == Coverage::Model, Format::flat(shot.size, shot.precision));
        let develops = shot.is_whole && view.develops() && shot.precision == Precision::Bytes;
        let scene = match develops {
            true => Surface {
                home: Some((Arc::clone(&self.surfaces), 0)),
                format: Format { color: Some(Precision::Floats), has_depth, ..picture },
            },
            false => Surface { home: None, format: Format { has_depth, ..picture } },
        };
        let mut main = feeder.pass("Scene", scene.clone(), &mut passes);
        main.clear = Some(view.background.extend(if shot.is_whole { 1.0 } else { UNDRAWN }));
        main.raster = Raster {
            tests_depth: has_depth,
            blending: if shot.is_whole { view.blending } else { Default::default() },
            culling: if self.bench().is_none() && has_depth { view.culling } else { Default::default() },
            is_mirrored: feeder.rig.placement.determinant() < 0.0,
            casts: false,
        };
        if shot.is_whole && view.backdrop && has_depth {
            passes.push(self.backdrop(&feeder, scene.clone()));
            main.clear = None;
        }
        passes.push(main);
        if develops {
            passes.push(self.development(scene, picture));
        }
        Ok(Frame { passes })
    }

    fn backdrop(&self, feeder: &Feeder, scene: Surface) -> Pass {
        let turn = Mat4::from_mat3(Mat3::from_mat4(feeder.rig.camera.view()));
        let sampling = Sampling { wrap: [Wrap::Repeat, Wrap::Clamp], ..Sampling::new(Wrap::Repeat, Filter::Linear) };
        let feeds = vec![
            numbers("fromClip", (feeder.projection * turn).inverse().as_ref()),
            ("panorama".into(), Feed::Image(self.environment(), sampling)),
        ];
        stock::cover("Backdrop", &stock::BACKDROP, scene, feeds)
    }

    fn development(&self, drawn: Surface, picture: Format) -> Pass {
        let view = self.settings.view;
        let feeds = vec![
            ("picture".into(), Feed::Drawn(drawn, Plane::Color, Sampling::new(Wrap::Clamp, Filter::Nearest))),
            numbers("background", view.background.extend(1.0).as_ref()),
            numbers("gain", &[view.exposure.exp2() as f32]),
            numbers("toneMap", &[f32::from(view.tone_map as u8)]),
            numbers("srgb", &[view.srgb.into()]),
        ];
        stock::cover("View settings", &stock::DEVELOP, Surface { home: None, format: picture }, feeds)
    }
}
