//! Experiments on one point of a flat patch.

use glam::{Vec2, Vec3};

use super::{Finding, Proof, Trial, VISIBLE};
use crate::base::diagnostic::Code;
use crate::base::interface::Stage;
use crate::lab::stage::{DISTANCE, Setup, Surface, way};
use crate::lang::binding::LightKind;

/// No falloff leaves anything at this distance, even after gamma.
const FAR: f32 = 1e5;
/// The distance at which a falloff is still expected to leave most of the light.
const NEAR: f32 = 0.7;

/// How much one term of the lighting adds with the light near, and with it very far away.
struct Reach {
    near: f32,
    far: f32,
}

impl Reach {
    fn falls_off(&self) -> bool {
        self.near > VISIBLE && self.far < 0.3 * self.near
    }

    fn escapes_falloff(&self) -> bool {
        self.far > 2.0 * VISIBLE && self.far > 0.7 * self.near
    }
}

impl Trial<'_, '_> {
    pub(super) fn shading(&mut self, kind: LightKind, can_switch: bool) -> Vec<Finding> {
        let has_distance = kind != LightKind::Directional;
        // A long direction makes highlights so steep that no other measurement can be trusted.
        if has_distance && let Some(finding) = self.light_length() {
            return vec![finding];
        }
        let mut findings = Vec::new();
        findings.extend(self.negative_light(kind, can_switch));
        findings.extend(self.specular_leak());
        if let Some(finding) = self.view_length() {
            findings.push(finding);
        } else {
            findings.extend(self.normal_length());
            findings.extend(self.interpolated_direction());
        }
        if has_distance {
            findings.extend(self.no_falloff());
        }
        if kind == LightKind::Spot {
            findings.extend(self.cone_reversed());
        }
        findings
    }

    /// The light and the camera are tilted from the normal by so many degrees, on opposite sides if the signs differ.
    fn setup(&self, light: f32, eye: f32) -> Setup {
        Setup::new(self.light, way(light, 0.0), way(eye, 0.0))
    }

    /// How much brighter the first setup is than the second.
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
        let least = match graze {
            Some(graze) => off.min(self.meter.color(graze)?),
            None => off,
        };
        Some((self.meter.color(setup)? - least).min_element() < -VISIBLE)
    }

    fn negative_light(&mut self, kind: LightKind, can_switch: bool) -> Option<Finding> {
        let overhead = self.setup(0.0, 60.0);
        let graze = self.setup(90.0, 60.0);
        if self.darkens(self.setup(170.0, 60.0), Some(graze), can_switch)? {
            let sphere = Setup::sphere(self.light, Vec3::new(-2.0, 1.0, 1.0));
            let words =
                ["the light darkens a surface that faces away from it", "clamp the cosine: max(dot(N, L), 0.0)"];
            return self.found(Code::NegativeLight, words, self.suspects.diffuse(), on_and_off(sphere));
        }
        let outside = overhead.aimed_off(100.0);
        if kind == LightKind::Spot && self.darkens(outside, None, can_switch)? {
            let words =
                ["the light darkens what is outside its cone", "clamp the cone's factor to between 0.0 and 1.0"];
            return self.found(Code::NegativeLight, words, self.suspects.cone(), on_and_off(outside));
        }
        let far = overhead.at_distance(300.0);
        if kind != LightKind::Directional && self.darkens(far, Some(graze.at_distance(300.0)), can_switch)? {
            let words = ["the light darkens what is far from it", "clamp the falloff so that it cannot go below 0.0"];
            return self.found(Code::NegativeLight, words, self.suspects.falloff(), on_and_off(far));
        }
        None
    }

    fn specular_leak(&mut self) -> Option<Finding> {
        let shines_past_horizon = self.gain(self.mirror_pair(93.0, 85.0))? > 2.0 * VISIBLE;
        // A highlight that is faded out across the horizon has gone a few degrees further on.
        let leaks = shines_past_horizon && self.gain(self.mirror_pair(96.5, 82.0))? > 1e-5;
        if !leaks {
            return None;
        }
        // Wrapped, two-sided and translucent surfaces are meant to be lit from behind.
        let behind = self.gain([self.setup(-160.0, 25.0), self.setup(110.0, 25.0)])?;
        let wrapped = self.gain([self.setup(93.0, 80.0), self.setup(110.0, 80.0)])?;
        let is_dark_behind = behind.max(wrapped) < VISIBLE;
        if !is_dark_behind {
            return None;
        }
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
        let is_lit_per_pixel = self.suspects.calls(Stage::Fragment, &["dot"]) && !self.suspects.meet_in_vertex_stage();
        if !is_lit_per_pixel {
            return None;
        }
        for lit in [self.setup(55.0, 20.0), self.setup(-40.0, 44.0)] {
            let [straight, along_x, along_y] = [Vec2::ZERO, Vec2::X, Vec2::Y]
                .map(|splay| Setup { surface: Surface::Quad { half_side: 0.3, splay }, ..lit });
            let change = self.gain([straight, along_x])?.abs();
            let is_visible = change > VISIBLE.max(0.03 * self.meter.brightness(straight)?);
            if is_visible && self.gain([along_x, along_y])?.abs() < 0.03 * change {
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
        if self.suspects.normalises_light() {
            return None;
        }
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
        let change = self.gain(scenes)?;
        let lit = self.gain([scenes[0], steps(self.setup(-91.0, 40.0))[0]])?;
        let highlight_changes = change > (0.1 * lit).max(1e-4);
        let only_highlight_changes =
            highlight_changes && self.gain(steps(self.setup(70.0, 70.0)))?.abs() < 0.02 * change;
        if !only_highlight_changes {
            return None;
        }
        let words =
            ["the direction to the camera is used without normalising it", "use normalize(cameraPosition - position)"];
        let caption = "The camera is nearer at the right. The middle of the highlight should be as bright.";
        self.found(Code::DirectionLength, words, self.suspects.highlight(), Proof { scenes, caption })
    }

    /// Unit directions from the corners of a large quad interpolate to a short one.
    fn interpolated_direction(&mut self) -> Option<Finding> {
        // Any other sum that is done per vertex would differ between the two surfaces too.
        let lights_per_vertex = self.suspects.calls(Stage::Vertex, &["dot", "length", "distance", "reflect"]);
        if lights_per_vertex || !self.suspects.has_unit_varying() {
            return None;
        }
        let overhead = self.setup(0.0, 0.0);
        let scenes = [overhead, Setup { surface: Surface::Quad { half_side: 3.0, splay: Vec2::ZERO }, ..overhead }];
        let quad_is_darker = self.gain(scenes)? > 2.0 * VISIBLE;
        if !quad_is_darker {
            return None;
        }
        let words = [
            "an interpolated direction is used without normalising it",
            "call normalize on it in the fragment shader: between vertices it is shorter than 1",
        ];
        let caption = "The same flat square, cut into other triangles. The middles should match.";
        self.found(Code::DirectionLength, words, self.suspects.diffuse(), Proof { scenes, caption })
    }

    /// Measures the term that makes the first of a pair brighter than the second.
    fn reach(&mut self, pair: [Setup; 2]) -> Option<Reach> {
        let near = self.gain(pair.map(|setup| setup.at_distance(NEAR)))?;
        let far = self.gain(pair.map(|setup| setup.at_distance(FAR)))?;
        Some(Reach { near, far })
    }

    fn no_falloff(&mut self) -> Option<Finding> {
        let behind = self.setup(180.0, 60.0);
        let diffuse_pair = [self.setup(60.0, 60.0), behind];
        let specular_pair = self.mirror_pair(50.0, 50.0);
        let diffuse = self.reach(diffuse_pair)?;
        let specular = self.reach(specular_pair)?;
        let ambient = self.reach([behind, Setup { is_on: false, ..behind }])?;
        let (term, lit) = if diffuse.escapes_falloff() {
            ("diffuse", diffuse_pair[0])
        } else if specular.escapes_falloff() {
            ("specular", specular_pair[0])
        } else {
            return None;
        };
        let has_falloff =
            [diffuse, specular, ambient].iter().any(Reach::falls_off) || self.suspects.has_unused_falloff();
        if !has_falloff {
            return None;
        }
        let cause = format!("the code works out a falloff with distance, but the {term} term escapes it");
        let fix = "multiply both the diffuse and the specular term by the falloff";
        let caption = "The light is near at the left, and very far at the right, where it should give nothing.";
        let proof = Proof { scenes: [lit.at_distance(NEAR), lit.at_distance(FAR)], caption };
        self.found(Code::NoFalloff, [&cause, fix], self.suspects.escape(), proof)
    }

    fn cone_reversed(&mut self) -> Option<Finding> {
        let overhead = self.setup(0.0, 45.0);
        let aside = overhead.aimed_off(80.0);
        let is_reversed = self.gain([aside, overhead])? > VISIBLE;
        if !is_reversed {
            return None;
        }
        let words = [
            "the spotlight is brighter outside its cone than inside",
            "a cosine grows towards the axis: the inner cone's is the larger, and inside means greater than the limit",
        ];
        let caption = "The spotlight aims at the middle on the left, and away from it on the right.";
        self.found(Code::ConeReversed, words, self.suspects.cone(), Proof { scenes: [overhead, aside], caption })
    }
}

fn on_and_off(lit: Setup) -> Proof {
    let caption = "The light is on at the left and off at the right. Nowhere should it take light away.";
    Proof { scenes: [lit, Setup { is_on: false, ..lit }], caption }
}
