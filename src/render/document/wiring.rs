//! Which pass reads which, and the surfaces that they draw on.
//!
//! A pass that is read by itself or by an earlier one has two surfaces, and draws on them in turn. So a frame can be
//! drawn again, with other values or from another angle, and still starts from what the frame before it left.

use std::sync::Arc;

use super::paint::Shot;
use super::{Document, Shader};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{
    Format, KEYBOARD, LONGEST_SIDE, PREVIOUS, Plane, Precision, SCENE, SCENE_DEPTH, SCENE_NORMAL, Size, Surface,
    SurfaceOwner,
};
use crate::lang::dialects::{Extent, Turn};
use crate::model::params::{Param, Picture, Value};

/// Something that a pass can read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Pass(usize, Plane),
    Normals,
}

pub(super) struct Wiring<'w> {
    /// In the order that they run.
    pub passes: Vec<&'w Shader>,
    pub main: usize,
    /// For each pass, whether any reads it, and whether one does so before it has been drawn.
    is_read: Vec<(bool, bool)>,
    pub reads_normals: bool,
    pub owner: Arc<SurfaceOwner>,
    shot: Shot,
}

impl<'w> Wiring<'w> {
    pub fn new(document: &Document, shader: &'w Shader, shot: Shot) -> Self {
        let mut passes: Vec<&Shader> = shader.passes().collect();
        passes.sort_by_key(|pass| pass.code.slot.turn);
        let main = passes.iter().position(|pass| pass.code.slot.turn == Turn::Main).unwrap_or_default();
        let owner = if shot.moment.is_some() { Arc::clone(&document.surfaces) } else { Arc::default() };
        let mut wiring =
            Self { is_read: vec![(false, false); passes.len()], passes, main, reads_normals: false, owner, shot };
        for reader in 0..wiring.passes.len() {
            let samplers =
                wiring.passes[reader].interface.uniforms.iter().filter(|uniform| uniform.ty.sampler().is_some());
            for param in samplers.filter_map(|uniform| shader.params.get(&uniform.name)) {
                let Value::Picture(Picture::Pass(name), _) = document.settings.value(param) else { continue };
                match wiring.source(reader, name) {
                    Some(Source::Pass(read, _)) => {
                        wiring.is_read[read] = (true, wiring.is_read[read].1 || reader <= read)
                    }
                    source => wiring.reads_normals |= source.is_some(),
                }
            }
        }
        wiring
    }

    fn source(&self, reader: usize, name: &str) -> Option<Source> {
        let is_model = self.passes[self.main].draws_model();
        match name {
            SCENE => Some(Source::Pass(self.main, Plane::Color)),
            SCENE_DEPTH => is_model.then_some(Source::Pass(self.main, Plane::Depth)),
            SCENE_NORMAL => is_model.then_some(Source::Normals),
            PREVIOUS => Some(Source::Pass(reader.checked_sub(1)?, Plane::Color)),
            _ => Some(Source::Pass(self.passes.iter().position(|pass| pass.code.slot.name == name)?, Plane::Color)),
        }
        .filter(|source| !matches!(source, Source::Pass(read, _) if self.passes[*read].code.slot.turn == Turn::Behind))
    }

    /// The last pass that a later frame reads.
    pub fn last_fed_back(&self) -> Option<usize> {
        self.is_read.iter().zip(&self.passes).rposition(|(read, pass)| read.1 || pass.code.slot.discards)
    }

    pub fn is_read(&self, pass: usize) -> bool {
        self.is_read[pass].0
    }

    pub fn size(&self, pass: usize) -> Size {
        match self.passes[pass].code.slot.extent {
            Extent::Share(share) => {
                self.shot.size.scaled(share.min(LONGEST_SIDE as f32 / self.shot.size.as_vec2().max_element()))
            }
            Extent::Fixed(size) => size,
        }
    }

    fn kept(&self, index: usize, format: Format) -> Surface {
        Surface { home: Some((Arc::clone(&self.owner), index)), format }
    }

    /// Where `pass` drew that many frames ago.
    pub fn surface(&self, pass: usize, frames_ago: u32) -> Surface {
        let frame = self.shot.moment.map_or(0, |moment| moment.frame);
        let turn = usize::from(self.is_read[pass].1 && frame % 2 != frames_ago % 2);
        let has_depth = self.passes[pass].draws_model();
        self.kept(1 + 2 * pass + turn, Format { has_depth, ..Format::flat(self.size(pass), Precision::Floats) })
    }

    pub fn normals(&self) -> Surface {
        self.kept(0, Format { has_depth: true, ..Format::flat(self.shot.size, Precision::Floats) })
    }

    /// What `reader` gets by that name: this frame's if it has been drawn, and otherwise the last one's.
    pub fn read(&self, reader: usize, name: &str) -> Option<(Surface, Plane)> {
        Some(match self.source(reader, name)? {
            Source::Pass(read, plane) => (self.surface(read, u32::from(reader <= read)), plane),
            Source::Normals => (self.normals(), Plane::Color),
        })
    }
}

impl Document {
    /// Whether a frame depends on those before it.
    pub fn has_feedback(&self) -> bool {
        let wiring = self.shader.as_ref().map(|shader| Wiring::new(self, shader, Shot::plain(Size::new(1, 1))));
        wiring.is_some_and(|wiring| wiring.last_fed_back().is_some())
    }

    /// Starts every buffer again from zeros.
    pub fn forget_frames(&mut self) {
        self.surfaces = Arc::default();
    }

    /// The pass that a sampler reads. For `previous`, that is as its first reader sees it.
    pub fn pass_read_by(&self, param: &Param) -> Option<&str> {
        let (shader, Value::Picture(Picture::Pass(name), _)) = (self.shader.as_ref()?, self.settings.value(param))
        else {
            return None;
        };
        let wiring = Wiring::new(self, shader, Shot::plain(Size::new(1, 1)));
        let reads = |pass: &&Shader| pass.interface.uniforms.iter().any(|uniform| *uniform.name == *param.name);
        match wiring.source(wiring.passes.iter().position(reads)?, name)? {
            Source::Pass(_, Plane::Depth) => Some(SCENE_DEPTH),
            Source::Pass(read, _) => Some(&wiring.passes[read].code.slot.name),
            Source::Normals => Some(SCENE_NORMAL),
        }
    }

    /// A warning for each sampler that the user has set to a pass that there is not.
    pub(super) fn dead_ends(&self) -> impl Iterator<Item = Diagnostic> {
        self.samplers().filter_map(|param| match self.settings.own(param)? {
            Value::Picture(Picture::Pass(name), _) if name != KEYBOARD && self.pass_read_by(param).is_none() => {
                let cause = format!("`{}` is set to `{name}`, and there is no such pass for it to read", param.name);
                Some(Diagnostic::warning(Code::SkippedPass, cause).in_file(self.main()))
            }
            _ => None,
        })
    }

    /// All that a sampler could read beside images.
    pub fn pass_names(&self) -> Vec<String> {
        let Some(shader) = &self.shader else { return Vec::new() };
        let passes = shader
            .passes()
            .map(|pass| &pass.code.slot)
            .filter(|slot| slot.turn != Turn::Behind)
            .map(|slot| &*slot.name);
        let has_posts = shader.passes().any(|pass| pass.code.slot.turn == Turn::After);
        let of_scene = [PREVIOUS, SCENE_DEPTH, SCENE_NORMAL].into_iter().filter(|_| has_posts);
        passes.chain(of_scene).chain([KEYBOARD]).map(str::to_owned).collect()
    }
}
