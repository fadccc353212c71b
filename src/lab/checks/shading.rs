//! Experiments on one point of a flat patch.

use glam::{Vec2, Vec3};

use super::{Finding, Proof, Trial, VISIBLE};
use crate::base::diagnostic::Code;
use crate::base::interface::Stage;
use crate::lab::stage::{DISTANCE, Setup, Surface, way};
use crate::lang::binding::LightKind;

/// No falloff leaves anything at this distance, even after gamma.
const FAR: f32 = 1e5;

impl Trial<'_, '_> {
    pub(super) fn shading(&mut self, kind: LightKind, can_switch: bool) -> Vec<Finding> {
        let has_distance = kind != LightKind::Directional;
        // A long direction makes highlights so steep that no other measurement can be trusted.
        if let Some(finding) = has_distance.then(|| self.light_length()).flatten() {
            return vec![finding];
        }
        let mut findings = vec![self.negative_light(kind, can_switch), self.specular_leak()];
        match self.view_length() {
            Some(finding) => findings.push(Some(finding)),
            None => findings.extend([self.normal_length(), self.interpolated_direction()]),
        }
        if has_distance {
            findings.push(self.no_falloff());
        }
        if kind == LightKind::Spot {
            findings.push(self.cone_reversed());
        }
        findings.into_iter().flatten().collect()
    }

    /// The light and the camera are tilted from the normal by so many degrees, on opposite sides if the signs differ.
    fn setup(&self, light: f32, eye: f32) -> Setup {
        Setup::new(self.light, way(light, 0.0), way(eye, 0.0))
    }

    /// How much brighter the first is.
    fn gain(&mut self, [a, b]: [Setup; 2]) -> Option<f32> {
        Some(self.meter.brightness(a)? - self.meter.brightness(b)?)
    }

    /// A light in the mirror direction, and the same light swung to the side: only a highlight tells them apart.
    fn mirror_pair(&self, light: f32, eye: f32) -> [Setup; 2] {
        [self.setup(-light, eye), Setup::new(self.light, way(light, 60.0), way(eye, 0.0))]
    }

    /// Switching a light off can change more than its own share, so it must be darker than at a `graze` too.
    fn darkens(&mut self, setup: Setup, graze: Option<Setup>, can_switch: bool) -> Option<bool> {
        let off = if can_switch { self.meter.color(Setup { is_on: false, ..setup })? } else { Vec3::ZERO };
        let least = graze.map_or(Some(off), |graze| Some(off.min(self.meter.color(graze)?)))?;
        Some((self.meter.color(setup)? - least).min_element() < -VISIBLE)
    }

    fn negative_light(&mut self, kind: LightKind, can_switch: bool) -> Option<Finding> {
        let (overhead, graze) = (self.setup(0.0, 60.0), self.setup(90.0, 60.0));
        let (outside, far) = (overhead.aimed_off(100.0), overhead.at_distance(300.0));
        let (shown, place, what, fix) = if self.darkens(self.setup(170.0, 60.0), Some(graze), can_switch)? {
            let sphere = Setup::sphere(self.light, Vec3::new(-2.0, 1.0, 1.0));
            (
                sphere,
                self.suspects.diffuse(),
                "a surface that faces away from it",
                "clamp the cosine: max(dot(N, L), 0.0)",
            )
        } else if kind == LightKind::Spot && self.darkens(outside, None, can_switch)? {
            (
                outside,
                self.suspects.cone(),
                "what is outside its cone",
                "clamp the cone's factor to between 0.0 and 1.0",
            )
        } else if kind != LightKind::Directional && self.darkens(far, Some(graze.at_distance(300.0)), can_switch)? {
            (far, self.suspects.falloff(), "what is far from it", "clamp the falloff so that it cannot go below 0.0")
        } else {
            return None;
        };
        let caption = "The light is on at the left and off at the right. Nowhere should it take light away.";
        let proof = Proof { scenes: [shown, Setup { is_on: false, ..shown }], caption };
        self.found(Code::NegativeLight, [&format!("the light darkens {what}"), fix], place, proof)
    }

    fn specular_leak(&mut self) -> Option<Finding> {
        let scenes = self.mirror_pair(93.0, 85.0);
        // A highlight that is faded out across the horizon has gone a few degrees further on.
        (self.gain(scenes)? > 2.0 * VISIBLE && self.gain(self.mirror_pair(96.5, 82.0))? > 1e-5).then_some(())?;
        // Wrapped, two-sided and translucent surfaces are meant to be lit from behind.
        let behind = self.gain([self.setup(-160.0, 25.0), self.setup(110.0, 25.0)])?;
        let wrapped = self.gain([self.setup(93.0, 80.0), self.setup(110.0, 80.0)])?;
        (behind.max(wrapped) < VISIBLE).then_some(())?;
        let words = [
            "a highlight shows on the side that faces away from the light",
            "multiply the highlight by max(dot(N, L), 0.0), or add it only where that is above zero",
        ];
        let caption = "The light is behind the surface in both. Neither should have a highlight.";
        let scenes = self.mirror_pair(94.0, 75.0);
        self.found(Code::SpecularLeak, words, self.suspects.highlight(), Proof { scenes, caption })
    }

    /// Normals that lean apart, along X or along Y, interpolate to the same short one. Lighting per vertex tells the two
    /// apart, and is let off.
    fn normal_length(&mut self) -> Option<Finding> {
        (self.suspects.calls(Stage::Fragment, &["dot"]) && !self.suspects.meet_in_vertex_stage()).then_some(())?;
        for lit in [self.setup(55.0, 20.0), self.setup(-40.0, 44.0)] {
            let [straight, along_x, along_y] = [Vec2::ZERO, Vec2::X, Vec2::Y]
                .map(|splay| Setup { surface: Surface::Quad { half_side: 0.3, splay }, ..lit });
            let change = self.gain([straight, along_x])?.abs();
            if change > VISIBLE.max(0.03 * self.meter.brightness(straight)?)
                && self.gain([along_x, along_y])?.abs() < 0.03 * change
            {
                let words = [
                    "the interpolated normal is used without normalising it",
                    "call normalize on it in the fragment shader: between vertices it is shorter than 1",
                ];
                let scenes = [straight, along_x];
                let caption =
                    "In the middle of both squares the normal points the same way, so they should match there.";
                return self.found(Code::NormalLength, words, self.suspects.diffuse(), Proof { scenes, caption });
            }
        }
        None
    }

    /// The diffuse term must not grow with distance.
    fn light_length(&mut self) -> Option<Finding> {
        // A pattern or a large source can grow brighter with distance too.
        (!self.suspects.normalises_light()).then_some(())?;
        let lit = self.setup(65.0, 65.0);
        for distances in [[0.4, 0.05], [1.5, 0.4]] {
            let scenes = distances.map(|distance| lit.at_distance(distance));
            // Such a light blows the picture out, and so has often been turned right down.
            let whole = self.gain([scenes[0], self.setup(91.0, 65.0).at_distance(distances[0])])?;
            if whole > 1e-4 && self.gain(scenes)? > 0.2 * whole {
                let words = [
                    "the direction to the light is used without normalising it",
                    "use normalize(lightPosition - position)",
                ];
                let caption = "The light is farther away at the left, and yet the middle is brighter there.";
                return self.found(Code::DirectionLength, words, self.suspects.diffuse(), Proof { scenes, caption });
            }
        }
        None
    }

    /// Backing away along the line of sight must not change the highlight. Fog would change the rest as well.
    fn view_length(&mut self) -> Option<Finding> {
        let steps = |setup: Setup| [1.0, 0.5].map(|distance| Setup { eye: setup.eye / DISTANCE * distance, ..setup });
        let scenes = steps(self.setup(-40.0, 40.0));
        let (change, lit) = (self.gain(scenes)?, self.gain([scenes[0], steps(self.setup(-91.0, 40.0))[0]])?);
        (change > (0.1 * lit).max(1e-4) && self.gain(steps(self.setup(70.0, 70.0)))?.abs() < 0.02 * change)
            .then_some(())?;
        let words =
            ["the direction to the camera is used without normalising it", "use normalize(cameraPosition - position)"];
        let caption = "The camera is nearer at the right. The middle of the highlight should be as bright.";
        self.found(Code::DirectionLength, words, self.suspects.highlight(), Proof { scenes, caption })
    }

    /// Unit directions from the corners of a large quad interpolate to a short one.
    fn interpolated_direction(&mut self) -> Option<Finding> {
        // Any other sum that is done per vertex would differ between the two surfaces too.
        (!self.suspects.calls(Stage::Vertex, &["dot", "length", "distance", "reflect"])).then_some(())?;
        self.suspects.has_unit_varying().then_some(())?;
        let overhead = self.setup(0.0, 0.0);
        let scenes = [overhead, Setup { surface: Surface::Quad { half_side: 3.0, splay: Vec2::ZERO }, ..overhead }];
        (self.gain(scenes)? > 2.0 * VISIBLE).then_some(())?;
        let words = [
            "an interpolated direction is used without normalising it",
            "call normalize on it in the fragment shader: between vertices it is shorter than 1",
        ];
        let caption = "The same flat square, cut into other triangles. The middles should match.";
        self.found(Code::DirectionLength, words, self.suspects.diffuse(), Proof { scenes, caption })
    }

    fn no_falloff(&mut self) -> Option<Finding> {
        let behind = self.setup(180.0, 60.0);
        let terms = [
            [self.setup(60.0, 60.0), behind],
            self.mirror_pair(50.0, 50.0),
            [behind, Setup { is_on: false, ..behind }],
        ];
        // The diffuse, specular and ambient terms, near and far.
        let mut levels = [[0.0; 2]; 3];
        for (level, pair) in levels.iter_mut().zip(terms) {
            *level = [
                self.gain(pair.map(|setup| setup.at_distance(0.7)))?,
                self.gain(pair.map(|setup| setup.at_distance(FAR)))?,
            ];
        }
        let falls = levels.iter().any(|&[near, far]| near > VISIBLE && far < 0.3 * near);
        let term = levels[..2].iter().position(|&[near, far]| far > 2.0 * VISIBLE && far > 0.7 * near)?;
        (falls || self.suspects.has_unused_falloff()).then_some(())?;
        let cause = format!(
            "the code works out a falloff with distance, but the {} term escapes it",
            ["diffuse", "specular"][term]
        );
        let caption = "The light is near at the left, and very far at the right, where it should give nothing.";
        let proof = Proof { scenes: [0.7, FAR].map(|distance| terms[term][0].at_distance(distance)), caption };
        self.found(
            Code::NoFalloff,
            [&cause, "multiply both the diffuse and the specular term by the falloff"],
            self.suspects.escape(),
            proof,
        )
    }

    fn cone_reversed(&mut self) -> Option<Finding> {
        let overhead = self.setup(0.0, 45.0);
        (self.gain([overhead.aimed_off(80.0), overhead])? > VISIBLE).then_some(())?;
        let words = [
            "the spotlight is brighter outside its cone than inside",
            "a cosine grows towards the axis: the inner cone's is the larger, and inside means greater than the limit",
        ];
        let caption = "The spotlight aims at the middle on the left, and away from it on the right.";
        self.found(
            Code::ConeReversed,
            words,
            self.suspects.cone(),
            Proof { scenes: [overhead, overhead.aimed_off(80.0)], caption },
        )
    }
}
