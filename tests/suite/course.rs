//! Each example against its formula, worked out here from the maths.

use std::f32::consts::PI;

use glam::{Vec3, vec3};
use relight::model::store::examples;

use crate::support::{EYE, Folder, LIGHT, ON_SPHERE, assert_matches, example};

/// The unit vectors at a point of the unit sphere, and the distance to the light.
struct At {
    n: Vec3,
    l: Vec3,
    v: Vec3,
    d: f32,
}

impl At {
    fn diffuse(&self) -> f32 {
        self.n.dot(self.l).max(0.0)
    }

    fn half(&self) -> Vec3 {
        (self.l + self.v).normalize()
    }

    fn blinn(&self, shininess: f32) -> f32 {
        self.n.dot(self.half()).max(0.0).powf(shininess) * self.diffuse()
    }

    /// The cosine of the angle from the axis of a light that aims at the origin.
    fn on_axis(&self) -> f32 {
        self.l.dot(LIGHT.normalize())
    }
}

fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn expose(light: Vec3) -> Vec3 {
    1.0 - (-light).exp()
}

/// `formula` gives linear light.
#[track_caller]
fn check(name: &str, options: &str, formula: impl Fn(At) -> Vec3) {
    let picture = Folder::new().render(&format!("'{}' {ON_SPHERE} {options}", example(name)));
    assert_matches(&picture, |n| {
        formula(At { n, l: (LIGHT - n).normalize(), v: (EYE - n).normalize(), d: LIGHT.distance(n) }).powf(1.0 / 2.2)
    });
}

const BLUE: Vec3 = vec3(0.1, 0.25, 0.6);
const WARM: Vec3 = vec3(1.0, 0.95, 0.9);
const GLOOM: Vec3 = vec3(0.01, 0.01, 0.015);

#[test]
fn default() {
    check("default", "--set colorMap=white --set specularMap=white --set shininess=20", |at| {
        let lamp = vec3(5.0, 2.3, 0.8) / (1.0 + 1.4 * at.d * at.d);
        let spot = vec3(1.0, 1.7, 3.0) * smoothstep(0.85, 0.92, at.on_axis()) / (1.0 + 0.15 * at.d * at.d);
        expose(vec3(0.016, 0.02, 0.036) + (lamp + spot) * (at.diffuse() + 2.5 * at.blinn(20.0)))
    });
}

#[test]
fn ambient() {
    check("ambient", "", |at| 0.8 * vec3(0.22, 0.1, 0.04).lerp(vec3(0.45, 0.62, 0.95), (at.n.y + 1.0) / 2.0));
}

#[test]
fn directional() {
    check("directional", "--set colorMap=white", |at| {
        vec3(0.04, 0.06, 0.1) + vec3(1.0, 0.92, 0.8) * at.n.dot(LIGHT.normalize()).max(0.0)
    });
}

#[test]
fn point_attenuates_diffuse_and_specular_alike() {
    check("point", "", |at| {
        0.7 * GLOOM
            + vec3(2.0, 1.7, 1.2) * (0.7 * at.diffuse() + at.blinn(64.0)) / (1.0 + 0.1 * at.d + 0.6 * at.d * at.d)
    });
}

#[test]
fn spot_with_a_soft_and_a_hard_edge() {
    for (inner, outer) in [(0.99_f32, 0.96), (0.97, 0.97)] {
        check("spot", &format!("--set innerCone={inner} --set outerCone={outer}"), |at| {
            let cone = if inner == outer {
                f32::from(at.on_axis() > outer)
            } else {
                ((at.on_axis() - outer) / (inner - outer)).clamp(0.0, 1.0)
            };
            0.7 * GLOOM + vec3(1.8, 1.7, 1.5) * cone * (0.7 * at.diffuse() + at.blinn(64.0)) / (1.0 + 0.1 * at.d * at.d)
        });
    }
}

#[test]
fn torch() {
    check("torch", "--set colorMap=white --set beamColor=2,2,1", |at| {
        let cone = 1.0 - smoothstep(8.5, 17.0, at.v.angle_between(EYE).to_degrees());
        vec3(0.004, 0.005, 0.01)
            + vec3(2.0, 2.0, 1.0) * cone * at.n.dot(at.v) / (1.0 + 0.2 * EYE.distance_squared(at.n))
    });
}

#[test]
fn phong_and_blinn_phong() {
    let mirrored = |at: &At| (2.0 * at.n.dot(at.l) * at.n - at.l).dot(at.v).max(0.0);
    check("phong", "--set highlight=Phong", |at| {
        0.04 * BLUE + WARM * at.diffuse() * (BLUE + 0.8 * mirrored(&at).powf(48.0))
    });
    check("phong", "", |at| 0.04 * BLUE + WARM * (BLUE * at.diffuse() + 0.8 * at.blinn(48.0)));
}

/// Gouraud shading agrees with per-pixel on a fine mesh, and flat shading on flat faces. On a coarse sphere neither does.
#[test]
fn per_pixel_gouraud_and_flat_shading() {
    check("per_pixel", "", |at| 0.04 * BLUE + WARM * (BLUE * at.diffuse() + at.blinn(48.0)));
    check("gouraud", "--set shininess=4 --set ambient=0.6 --set lightColor=0.4", |at| {
        0.6 * BLUE + 0.4 * (BLUE * at.diffuse() + at.blinn(4.0))
    });
    let [flat, per_pixel] = ["flat", "per_pixel"]
        .map(|name| Folder::new().render(&format!("'{}' --model cube --camera 2,2,3", example(name))));
    assert!(flat.iter().zip(per_pixel.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
    let [flat, gouraud, per_pixel] = ["flat", "gouraud", "per_pixel"]
        .map(|name| Folder::new().render(&format!("'{}' --preset coarse", example(name))));
    for other in [flat, gouraud] {
        assert!(other.iter().zip(per_pixel.iter()).any(|(a, b)| a.abs_diff(*b) > 25));
    }
}

#[test]
fn specular_map() {
    for (map, gloss) in [("black", 0.0), ("white", 1.0)] {
        check("specular_map", &format!("--set colorMap=white --set specularMap={map}"), |at| {
            vec3(0.06, 0.07, 0.1) + vec3(1.0, 0.9, 0.75) * (0.4 * at.diffuse() + gloss * at.blinn(40.0))
        });
    }
}

#[test]
fn many_lights_add_up() {
    check("many_lights", "", |at| {
        expose(0.7 * GLOOM + vec3(6.5, 4.7, 5.2) * (0.7 * at.diffuse() + at.blinn(96.0)) / (1.0 + 1.2 * at.d * at.d))
    });
}

#[test]
fn toon() {
    check("toon", "", |at| {
        vec3(0.9, 0.3, 0.08) * (vec3(0.1, 0.08, 0.2) + (3.0 * at.diffuse()).ceil() / 3.0)
            + f32::from(at.blinn(90.0) >= 0.5)
    });
}

#[test]
fn ggx() {
    for metallic in [0.0, 1.0] {
        check("ggx", &format!("--set metallic={metallic} --set roughness=0.5"), |at| {
            let albedo = vec3(0.7, 0.08, 0.05);
            let alpha = 0.25_f32;
            let h = at.half();
            let tangent_squared = |way: Vec3| at.n.angle_between(way).tan().powi(2);
            let d = alpha.powi(2) / (PI * at.n.dot(h).powi(4) * (alpha.powi(2) + tangent_squared(h)).powi(2));
            let g: f32 = [at.l, at.v]
                .iter()
                .map(|way| 2.0 / (1.0 + (1.0 + alpha.powi(2) * tangent_squared(*way)).sqrt()))
                .product();
            let f = Vec3::splat(0.04).lerp(albedo, metallic).lerp(Vec3::ONE, (1.0 - at.v.dot(h)).powi(5));
            let brdf = f * d * g / (4.0 * at.n.dot(at.l) * at.n.dot(at.v)) + (1.0 - f) * (1.0 - metallic) * albedo / PI;
            expose(vec3(0.03, 0.03, 0.04) * albedo + brdf * vec3(40.0, 38.0, 35.0) * at.diffuse() / (at.d * at.d))
        });
    }
}

/// On a lone sphere, all that is in shadow faces away from the light.
#[test]
fn the_shadow_examples_leave_the_lit_side_alone() {
    let dusk = vec3(0.015, 0.018, 0.03);
    let lit = |at: &At| 0.7 * at.diffuse() + at.blinn(64.0);
    check("spot_shadow", "--set softness=0.001", |at| {
        0.7 * dusk + vec3(2.4, 2.2, 1.9) * lit(&at) / (1.0 + 0.12 * at.d * at.d)
    });
    check("projector", "--set pattern=white --set lightColor=1", |at| {
        0.7 * (dusk + at.diffuse() / (1.0 + 0.12 * at.d * at.d))
    });
    check("point_shadow", "--set colorMap=white --set bias=0.2", |at| {
        expose(dusk + vec3(5.0, 3.6, 2.2) * (at.diffuse() + at.blinn(64.0)) / (1.0 + 0.5 * at.d * at.d))
    });
}

#[test]
fn a_small_area_light_is_a_point_that_shines_one_way() {
    check("area", "--set panelSize=0.001", |at| {
        let albedo = vec3(0.5, 0.12, 0.08);
        let arriving = vec3(9.0, 8.6, 8.0) * at.on_axis() / (at.d * at.d);
        expose(vec3(0.015, 0.018, 0.03) * albedo + arriving * (albedo * at.diffuse() + 2.0 * at.blinn(120.0)))
    });
}

#[test]
fn every_example_and_each_of_its_presets_is_free_of_warnings() {
    let folder = Folder::new();
    for lesson in examples::all() {
        let path = example(lesson.name);
        let presets = folder.succeed(&format!("preset list '{path}'"));
        assert!((2..=3).contains(&presets.lines().count()) && !lesson.summary.is_empty(), "{}", lesson.name);
        for preset in presets.lines() {
            folder.succeed(&format!("check --strict '{path}' --preset '{preset}'"));
        }
    }
}
