//! The same world, presented in other coordinates, must give the same picture.

use std::f32::consts::PI;

use glam::{Mat4, Vec3, vec3};

use super::{Finding, Proof, SIZE, Trial, VISIBLE};
use crate::base::diagnostic::Code;
use crate::lab::stage::{Setup, Surface, brightness};
use crate::lang::binding::{Role, Space};
use crate::render::compose::UNDRAWN;

/// Two pairs of places for a light: left and right, and above and below, as the camera of [`Setup::sphere`] sees them.
const PAIRS: [[Vec3; 2]; 2] =
    [[vec3(-1.2, 0.8, 2.7), vec3(2.9, 0.5, -0.7)], [vec3(0.6, 2.9, 0.9), vec3(1.5, -1.9, 1.8)]];

/// Averages away noise and fine patterns, which no two draws sample alike.
fn in_blocks(pixels: &[f32]) -> Vec<f32> {
    const SIDE: usize = 5;
    let width = SIZE.width as usize;
    let mut blocks = vec![0.0; pixels.len() / SIDE.pow(2)];
    for (index, level) in pixels.iter().enumerate() {
        let row = index / width / SIDE;
        let column = index % width / SIDE;
        blocks[row * (width / SIDE) + column] += level / SIDE.pow(2) as f32;
    }
    blocks
}

impl Trial<'_, '_> {
    /// For each pixel, how much brighter the first place of a pair makes it than the second. That cancels ambient light.
    fn contrast(&mut self, pair: [Vec3; 2], change: impl Fn(Setup) -> Setup) -> Option<Vec<f32>> {
        let [a, b] = pair.map(|position| change(Setup::sphere(self.light, position)).applied(&self.meter.document));
        let a = self.meter.picture(&a, SIZE)?;
        let b = self.meter.picture(&b, SIZE)?;
        let level = |texel: glam::Vec4| {
            if texel.w == UNDRAWN || texel.is_nan() { 0.0 } else { brightness(texel.truncate()).clamp(0.0, 1.0) }
        };
        Some(a.iter().zip(b.iter()).map(|(a, b)| level(a) - level(b)).collect())
    }

    /// Rolling the camera is the one move that changes no highlight, reflection or fog either.
    pub(super) fn mixed_spaces(&mut self) -> Option<Finding> {
        let rolled = |setup| Setup { roll: PI, ..setup };
        let before = in_blocks(&self.contrast(PAIRS[0], |setup| setup)?);
        let after = in_blocks(&self.contrast(PAIRS[0], rolled)?);
        let change: f32 = before.iter().zip(after.iter().rev()).map(|(a, b)| (a - b).abs()).sum();
        let total: f32 = before.iter().chain(&after).map(|level| level.abs()).sum();
        let has_changed = change > 0.12 * total && change > VISIBLE * before.len() as f32 / 4.0;
        if !has_changed {
            return None;
        }
        let plain = Setup::sphere(self.light, PAIRS[0][0]);
        let words = [
            "the light changes when only the camera moves",
            "put the normal, the position and the light in one space: all in world space, or all in view space",
        ];
        let caption = "On the right the camera is upside down. The picture should be too, and otherwise the same.";
        self.found(Code::MixedSpaces, words, self.suspects.diffuse(), Proof { scenes: [plain, rolled(plain)], caption })
    }

    /// Which light of a pair is the brighter depends on a normal's direction, but not on its length or on any pattern.
    pub(super) fn normal_transform(&mut self) -> Option<Finding> {
        let params = self.document.params()?;
        let has_model_matrix =
            [Role::Model, Role::ModelView, Role::NormalMatrix].into_iter().any(|role| params.has(role));
        if !has_model_matrix {
            return None;
        }
        let place = self.suspects.normal_transform()?;
        let turn = Mat4::from_axis_angle(vec3(0.3, 0.8, -0.52).normalize(), 1.1);
        let mut placements = vec![
            (turn, "normals go wrong when the model is turned"),
            (Mat4::from_translation(vec3(1.5, 1.0, -2.0)), "normals go wrong when the model is moved"),
        ];
        // Lighting in model space cannot keep its angles under a stretch, and nobody who chose it expects that.
        let is_in_model_space =
            params.members(&params.lights[self.light]).any(|param| param.meaning.space == Some(Space::Model));
        if !is_in_model_space {
            placements
                .push((turn * Mat4::from_scale(vec3(2.0, 0.6, 1.0)), "normals go wrong when the model is stretched"));
        }
        for pair in PAIRS {
            let before = self.contrast(pair, |setup| setup)?;
            for (placement, cause) in &placements {
                let placed = |setup| Setup { surface: Surface::Sphere(*placement), ..setup };
                let after = self.contrast(pair, placed)?;
                let flipped =
                    before.iter().zip(&after).filter(|(a, b)| *a * *b < 0.0 && a.abs().min(b.abs()) > VISIBLE);
                if flipped.count() > SIZE.area() / 80 {
                    let plain = Setup::sphere(self.light, pair[0]);
                    let fix = "multiply the normal by mat3(transpose(inverse(model))), or by a normal matrix";
                    let caption = "The same sphere twice. On the right its model matrix is not the identity.";
                    let proof = Proof { scenes: [plain, placed(plain)], caption };
                    return self.found(Code::NormalTransform, [cause, fix], Some(place), proof);
                }
            }
        }
        None
    }
}
