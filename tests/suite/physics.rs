//! The albedo plot against closed forms, and the warnings for shaders that claim to be physically based.

use crate::support::Folder;

const METAL: &str = include_str!("sound/metal.glsl");

/// The albedo at each view angle, for a sun and this reflected colour.
fn albedo(reflected: &str, tone_map: &str) -> Vec<(f32, f32)> {
    let functions = &METAL[METAL.find("const float PI").unwrap()..METAL.rfind("void main").unwrap()];
    let shader = format!(
        "in vec3 FragPos, Normal; uniform vec3 lightDir, lightColor, viewPos; out vec4 o; {functions}
        float ggx(float nl, float nv, float nh, float alpha) {{
            return distribution(nh, alpha) * masking(nl, alpha) * masking(nv, alpha) / (4.0 * nv);
        }}
        void main() {{
            vec3 n = normalize(Normal), l = normalize(-lightDir), v = normalize(viewPos - FragPos);
            float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 0.001), nh = max(dot(n, normalize(l + v)), 0.0);
            vec3 c = 0.03 + lightColor * {reflected};
            o = vec4({tone_map}, 1.0);
        }}"
    );
    let csv = Folder::with("a.frag", shader).succeed("plot a.frag");
    let rows = csv.lines().filter_map(|row| row.strip_prefix("this,albedo,")?.split_once(','));
    rows.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
}

#[test]
fn a_matte_surface_has_its_own_albedo_from_every_angle_whatever_the_tone_map() {
    for tone_map in [
        "c",
        "1.0 - exp(-c)",
        "pow(c / (c + 1.0), vec3(0.4545))",
        "c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14)",
    ] {
        let curve = albedo("0.5 / PI * nl", tone_map);
        assert!(
            curve.len() > 5 && curve.iter().all(|(_, albedo)| (albedo - 0.5).abs() < 0.005),
            "{tone_map}: {curve:?}"
        );
    }
}

/// At alpha 1 the integral is 1 - ln 2. The other figure is what Mitsuba 3 gives.
#[test]
fn ggx_loses_the_energy_that_it_is_known_to() {
    for (alpha, expected) in [("0.25", 0.916), ("1.0", 1.0 - 2_f32.ln())] {
        let (angle, found) = albedo(&format!("ggx(nl, nv, nh, {alpha})"), "sqrt(c)")[0];
        assert!(angle == 0.0 && (found - expected).abs() < 0.004, "{alpha}: {found}");
    }
}

#[test]
fn gain_and_broken_reciprocity_are_reported_and_loss_is_not() {
    for (from, to, expected) in [
        ("4.0 * nl * nv", "nl * nv", &["energy-gain"][..]),
        ("4.0 * nl * nv", "4.0 * nv", &["reciprocity"]),
        ("4.0 * nl * nv", "8.0 * nl * nv", &[]),
    ] {
        let found = Folder::with("a.glsl", METAL.replace(from, to)).check("a.glsl");
        assert_eq!(found.iter().map(|one| one.split(' ').next().unwrap()).collect::<Vec<_>>(), expected, "{to}");
    }
}

#[test]
fn a_shadow_map_has_its_depth_only_in_red_where_core_gl_would() {
    let sound = include_str!("sound/bumps.glsl");
    let lit_pixels = |text: String| {
        let picture = Folder::with("a.glsl", text).render("a.glsl --set lightColor=1 --set lightIntensity=1");
        picture.pixels().filter(|pixel| pixel[0] > 60).count()
    };
    assert!(lit_pixels(sound.into()) > 500);
    assert_eq!(lit_pixels(sound.replace("at.xy).r", "at.xy).b")), 0);
    assert!(lit_pixels(sound.replace("at.xy).r", "at.xy).b").replace("410 core", "410 compatibility")) > 500);
}
