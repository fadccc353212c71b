//! The commands that work the lab, and the other side of a comparison.

use std::path::Path;
use std::sync::Arc;

use super::Playground;
use super::schedule::Previews;
use super::state::{Lab, Measured};
use crate::base::diagnostic::Diagnostic;
use crate::base::paths::shown_path;
use crate::lab::compare::Reference;
use crate::lab::export::Other;
use crate::lab::probe::Probed;
use crate::lab::{Showing, Split, plots};
use crate::lang::analysis::Request;
use crate::model::scene::{BuiltIn, Model, ModelSource, shapes};
use crate::model::store::{examples, write_atomically};
use crate::render::compile::Demand;
use crate::render::document::{Adjustments, Document};

/// The comparisons that the gallery offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Comparison {
    #[strum(to_string = "Gouraud against per-pixel")]
    Shading,
    #[strum(to_string = "Phong against Blinn-Phong")]
    Highlight,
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
        if !lab.measures_each_frame() && lab.previews == Previews::None {
            self.state.results.measured = Measured::default();
        }
        if lab.probed != self.state.lab.probed {
            self.state.results.anchor = None;
        }
        // A row that scrolls into view asks for previews, and that is no reason to draw the picture again.
        let changes_picture =
            Lab { previews: lab.previews, enlarged: lab.enlarged.clone(), ..self.state.lab.clone() } != lab;
        self.state.lab = lab;
        if changes_picture {
            self.redraw();
        }
        self.scheduler.spoil_measurements();
        Ok(())
    }

    /// Fixes the probe to the point of the model that it has just read.
    pub(super) fn anchor_probe(&mut self) {
        let Some(rig) = self.state.document.rig().filter(|_| self.state.results.anchor.is_none()) else { return };
        let Some(Ok(Probed { surface: Some((position, _)), .. })) = &self.state.results.measured.probed else { return };
        self.state.results.anchor = Some(rig.placement.inverse().transform_point3(*position));
    }

    /// Keeps the probe on its point while the camera, the model or the window changes.
    pub(super) fn follow_anchor(&mut self) {
        let state = &mut self.state;
        let Some((anchor, rig)) = state.results.anchor.zip(state.document.rig()) else { return };
        let size = state.shot().size.as_vec2();
        if let Some(place) = rig.camera.lens(size.x / size.y).project(rig.placement.transform_point3(anchor)) {
            state.lab.probed = Some(place / 2.0 + 0.5);
        }
    }

    /// Another choice of the same kind is a new reference all the same.
    pub(super) fn compare(&mut self, reference: Reference) -> Result<(), Diagnostic> {
        let split = if let Showing::Comparison(split) = self.state.lab.showing { split } else { Split::Wipe(0.5) };
        self.state.lab.reference = None;
        self.set_lab(Lab { showing: Showing::Comparison(split), reference: Some(reference), ..self.state.lab.clone() })
    }

    pub(super) fn open_comparison(&mut self, comparison: Comparison) -> Result<(), Diagnostic> {
        let path = |name| Ok::<_, Diagnostic>(examples::named(name)?.path_in(&examples::folder()?));
        let (example, adjustments, reference, detail) = match comparison {
            Comparison::Shading => {
                let adjustments =
                    Adjustments { model: Some(ModelSource::BuiltIn(BuiltIn::Sphere)), ..Adjustments::default() };
                ("gouraud", adjustments, Reference::Shader(path("per_pixel")?), Some(10))
            }
            Comparison::Highlight => {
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
        self.state.lab.reference.as_ref().zip(self.reference.as_ref().filter(|reference| reference.pipeline.is_some()))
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

    pub(super) fn absorb_reference(&mut self, before: &Arc<Request>, mut settled: Document) {
        // The user may have chosen another meanwhile, or saved this one again.
        if let Some(reference) = self.reference.as_mut().filter(|reference| Arc::ptr_eq(&reference.request, before)) {
            settled.sources.is_stale = reference.sources.is_stale;
            *reference = settled;
            self.scheduler.spoil_picture();
        }
    }

    pub(super) fn export_plots(&mut self, path: &Path) -> Result<(), Diagnostic> {
        write_atomically(path, plots::csv(&self.state.results.measured.curves).as_bytes())?;
        self.tell(format!("Exported {}", shown_path(path)));
        Ok(())
    }
}
