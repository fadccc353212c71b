//! The lab's part of the state, and its jobs.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::Vec2;

use super::Playground;
use crate::diagnostic::Diagnostic;
use crate::document::{Adjustments, Demand, Document, Shot, preview};
use crate::export::Other;
use crate::gpu::{Gpu, Timed};
use crate::interface::{Image, Plane, SCENE, SCENE_DEPTH};
use crate::lab::checks::Finding;
use crate::lab::compare::{Rival, Split};
use crate::lab::plots::{self, Curve};
use crate::lab::probe::{self, Probed};
use crate::lab::{Legend, Showing};
use crate::paths::shown_path;
use crate::scene::{BuiltIn, Model, ModelSource, shapes};
use crate::store::{examples, write_atomically};

/// What the user has asked of the lab. None of it is stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lab {
    pub showing: Showing,
    pub rival: Option<Rival>,
    /// From 0 to 1 across the picture, from its bottom left.
    pub probed: Option<Vec2>,
    /// Index of the light whose curves are wanted.
    pub plotted: Option<usize>,
    pub previews: Previews,
    /// The rings of a sphere that stands in for the model.
    pub detail: Option<u32>,
}

/// How often small pictures of the passes are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Previews {
    #[default]
    None,
    NowAndThen,
    EachFrame,
}

/// What the lab has found.
#[derive(Debug, Default)]
pub struct Results {
    pub legend: Option<Legend>,
    pub measured: Measured,
    pub findings: Vec<Finding>,
    /// Of the picture on show.
    pub passes: Vec<Timed>,
}

#[derive(Debug, Default)]
pub struct Measured {
    pub probed: Option<Result<Probed, Diagnostic>>,
    pub curves: Vec<Curve>,
    /// By the name of the pass.
    pub previews: BTreeMap<Arc<str>, Arc<Image>>,
}

/// The comparisons that the gallery offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Lesson {
    #[strum(to_string = "Gouraud against per-pixel")]
    Shading,
    #[strum(to_string = "Phong against Blinn-Phong")]
    Highlight,
}

impl Lab {
    pub(super) fn wants_measuring(&self) -> bool {
        self.probed.is_some() || self.plotted.is_some() || self.previews == Previews::EachFrame
    }

    pub(super) fn measure(
        &self,
        gpu: &mut Gpu,
        (document, rival): (&Document, Option<&Document>),
        shot: Shot,
        passes: &[Timed],
    ) -> Measured {
        let wanted = passes.iter().filter(|_| self.previews != Previews::None);
        let colors = wanted.clone().map(|pass| (Arc::clone(&pass.name), pass, Plane::Color));
        let is_depth_read = document.samplers().any(|param| document.pass_read_by(param) == Some(SCENE_DEPTH));
        let depth = wanted
            .filter(|pass| is_depth_read && *pass.name == *SCENE)
            .map(|pass| (SCENE_DEPTH.into(), pass, Plane::Depth));
        let previews = colors
            .chain(depth)
            .filter_map(|(name, pass, plane)| Some((name, preview(gpu, &pass.surface, plane)?)))
            .collect();
        let size = shot.size.as_vec2();
        let probed = self
            .probed
            .map(|at| probe::pixel(gpu, document, shot, (at * size).clamp(Vec2::ZERO, size - 1.0).as_ivec2()));
        let sides = [document].into_iter().chain(rival).enumerate();
        let curves = sides.filter_map(|(side, document)| Some(plots::measure(gpu, document, self.plotted?, side)));
        Measured { probed, curves: curves.flatten().collect(), previews }
    }
}

impl Playground {
    pub(super) fn set_lab(&mut self, lab: Lab) -> Result<(), Diagnostic> {
        if lab.rival != self.state.lab.rival {
            self.rival = lab.rival.as_ref().map(|rival| rival.open(&self.state.document)).transpose()?;
        }
        if lab.detail != self.state.lab.detail {
            self.state.document.staging = lab.detail.map(|rings| Model::plain(shapes::sphere(rings)).into());
        }
        if !lab.wants_measuring() && lab.previews == Previews::None {
            self.state.results.measured = Measured::default();
        }
        // A row that scrolls into view asks for previews, and that is no reason to draw the picture again.
        if (Lab { previews: lab.previews, ..std::mem::replace(&mut self.state.lab, lab.clone()) }) != lab {
            self.redraw();
        }
        self.schedule.is_measured = false;
        Ok(())
    }

    /// Another choice of the same kind is a new rival all the same.
    pub(super) fn compare(&mut self, rival: Rival) -> Result<(), Diagnostic> {
        let split = if let Showing::Comparison(split) = self.state.lab.showing { split } else { Split::Wipe(0.5) };
        self.state.lab.rival = None;
        self.set_lab(Lab { showing: Showing::Comparison(split), rival: Some(rival), ..self.state.lab.clone() })
    }

    pub(super) fn open_lesson(&mut self, lesson: Lesson) -> Result<(), Diagnostic> {
        let path = |name| Ok::<_, Diagnostic>(examples::named(name)?.path_in(&examples::folder()?));
        let (example, adjustments, rival, detail) = match lesson {
            Lesson::Shading => {
                let adjustments =
                    Adjustments { model: Some(ModelSource::BuiltIn(BuiltIn::Sphere)), ..Adjustments::default() };
                ("gouraud", adjustments, Rival::Shader(path("per_pixel")?), Some(10))
            }
            Lesson::Highlight => {
                let adjustments = Adjustments { preset: Some("phong at a low angle".into()), ..Adjustments::default() };
                ("phong", adjustments, Rival::Preset("blinn at a low angle".into()), None)
            }
        };
        self.open_shader(vec![path(example)?], adjustments);
        let split = if detail.is_some() { Split::SideBySide } else { Split::Wipe(0.5) };
        self.set_lab(Lab { showing: Showing::Comparison(split), rival: Some(rival), detail, ..Lab::default() })
    }

    /// The other side of the comparison, in this document's scene.
    pub(super) fn follower(&self) -> Option<Document> {
        self.other().map(|(rival, document)| rival.following(&self.state.document, document))
    }

    pub(super) fn other(&self) -> Other<'_> {
        self.state.lab.rival.as_ref().zip(self.rival.as_ref().filter(|rival| rival.shader.is_some()))
    }

    pub(super) fn can_be_reduced(&self) -> bool {
        self.rival.iter().chain([&self.state.document]).all(Document::can_be_reduced)
    }

    /// The rival, unless it is pinned and so follows no file.
    pub(super) fn live_rival(&mut self) -> Option<&mut Document> {
        self.rival.as_mut().filter(|_| self.state.lab.rival != Some(Rival::Pinned))
    }

    pub(super) fn is_rival_due(&self) -> bool {
        self.rival.as_ref().is_some_and(|rival| rival.needs_rebuild(Demand::Exact) || rival.next_load().is_some())
    }

    pub(super) fn absorb_rival(&mut self, before: &Arc<crate::document::Request>, mut settled: Document) {
        // The user may have chosen another meanwhile, or saved this one again.
        if let Some(rival) = self.rival.as_mut().filter(|rival| Arc::ptr_eq(&rival.request, before)) {
            settled.set_stale(rival.is_stale());
            *rival = settled;
            self.schedule.spoil_picture();
        }
    }

    pub(super) fn export_plots(&mut self, path: &Path) -> Result<(), Diagnostic> {
        write_atomically(path, plots::csv(&self.state.results.measured.curves).as_bytes())?;
        self.tell(format!("Exported {}", shown_path(path)));
        Ok(())
    }
}
