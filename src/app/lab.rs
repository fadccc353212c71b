//! The lab's part of the state, and its jobs.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::Vec2;

use super::Playground;
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Image, Plane, SCENE, SCENE_DEPTH};
use crate::base::paths::shown_path;
use crate::lab::checks::Finding;
use crate::lab::compare::{Reference, Split};
use crate::lab::export::Other;
use crate::lab::plots::{self, Curve};
use crate::lab::probe::{self, Probed};
use crate::lab::{Legend, Showing};
use crate::model::scene::{BuiltIn, Model, ModelSource, shapes};
use crate::model::store::{examples, write_atomically};
use crate::render::document::{Adjustments, Demand, Document, Shot, preview};
use crate::render::gpu::{Gpu, Timed};

/// What the user has asked of the lab. None of it is stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lab {
    pub showing: Showing,
    pub reference: Option<Reference>,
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
        (document, reference): (&Document, Option<&Document>),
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
        let sides = [document].into_iter().chain(reference).enumerate();
        let curves = sides.filter_map(|(side, document)| Some(plots::measure(gpu, document, self.plotted?, side)));
        Measured { probed, curves: curves.flatten().collect(), previews }
    }
}

impl Playground {
    pub(super) fn set_lab(&mut self, lab: Lab) -> Result<(), Diagnostic> {
        if lab.reference != self.state.lab.reference {
            self.reference =
                lab.reference.as_ref().map(|reference| reference.open(&self.state.document)).transpose()?;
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

    /// Another choice of the same kind is a new reference all the same.
    pub(super) fn compare(&mut self, reference: Reference) -> Result<(), Diagnostic> {
        let split = if let Showing::Comparison(split) = self.state.lab.showing { split } else { Split::Wipe(0.5) };
        self.state.lab.reference = None;
        self.set_lab(Lab { showing: Showing::Comparison(split), reference: Some(reference), ..self.state.lab.clone() })
    }

    pub(super) fn open_lesson(&mut self, lesson: Lesson) -> Result<(), Diagnostic> {
        let path = |name| Ok::<_, Diagnostic>(examples::named(name)?.path_in(&examples::folder()?));
        let (example, adjustments, reference, detail) = match lesson {
            Lesson::Shading => {
                let adjustments =
                    Adjustments { model: Some(ModelSource::BuiltIn(BuiltIn::Sphere)), ..Adjustments::default() };
                ("gouraud", adjustments, Reference::Shader(path("per_pixel")?), Some(10))
            }
            Lesson::Highlight => {
                let adjustments = Adjustments { preset: Some("phong at a low angle".into()), ..Adjustments::default() };
                ("phong", adjustments, Reference::Preset("blinn at a low angle".into()), None)
            }
        };
        self.open_shader(vec![path(example)?], adjustments);
        let split = if detail.is_some() { Split::SideBySide } else { Split::Wipe(0.5) };
        self.set_lab(Lab { showing: Showing::Comparison(split), reference: Some(reference), detail, ..Lab::default() })
    }

    /// The other side of the comparison, in this document's scene.
    pub(super) fn follower(&self) -> Option<Document> {
        self.other().map(|(reference, document)| reference.following(&self.state.document, document))
    }

    pub(super) fn other(&self) -> Other<'_> {
        self.state.lab.reference.as_ref().zip(self.reference.as_ref().filter(|reference| reference.shader.is_some()))
    }

    pub(super) fn can_be_reduced(&self) -> bool {
        self.reference.iter().chain([&self.state.document]).all(Document::can_be_reduced)
    }

    /// The reference, unless it is pinned and so follows no file.
    pub(super) fn live_reference(&mut self) -> Option<&mut Document> {
        self.reference.as_mut().filter(|_| self.state.lab.reference != Some(Reference::Pinned))
    }

    pub(super) fn is_reference_due(&self) -> bool {
        self.reference
            .as_ref()
            .is_some_and(|reference| reference.needs_rebuild(Demand::Exact) || reference.next_load().is_some())
    }

    pub(super) fn absorb_reference(&mut self, before: &Arc<crate::render::document::Request>, mut settled: Document) {
        // The user may have chosen another meanwhile, or saved this one again.
        if let Some(reference) = self.reference.as_mut().filter(|reference| Arc::ptr_eq(&reference.request, before)) {
            settled.set_stale(reference.is_stale());
            *reference = settled;
            self.schedule.spoil_picture();
        }
    }

    pub(super) fn export_plots(&mut self, path: &Path) -> Result<(), Diagnostic> {
        write_atomically(path, plots::csv(&self.state.results.measured.curves).as_bytes())?;
        self.tell(format!("Exported {}", shown_path(path)));
        Ok(())
    }
}
