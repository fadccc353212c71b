//! The probe, the plots and comparisons, against formulas worked out here.

use glam::{Vec2, Vec3};
use relight::app::{Command, Comparison, Lab};
use relight::lab::Split;
use relight::lab::compare::Reference;
use relight::lab::{Legend, Showing};

use crate::support::{EYE, Folder, LIGHT, ON_SPHERE, Session, example, flat, on_sphere};

/// Each name with its line and value.
fn probe(folder: &Folder, arguments: &str) -> Vec<(String, u64, Vec<f32>)> {
    let report: serde_json::Value =
        serde_json::from_str(&folder.succeed(&format!("probe --json {arguments}"))).unwrap();
    let one = |one: &serde_json::Value| {
        (
            one["name"].as_str().unwrap().into(),
            one["line"].as_u64().unwrap(),
            serde_json::from_value(one["value"].clone()).unwrap(),
        )
    };
    report["values"].as_array().unwrap().iter().map(one).collect()
}

#[test]
fn probed_values_match_the_maths_and_the_picture() {
    let (folder, scene) = (Folder::new(), format!("'{}' {ON_SPHERE}", example("per_pixel")));
    let picture = folder.render(&scene);
    for (x, y) in [(100, 100), (71, 54), (120, 83)] {
        let values = probe(&folder, &format!("{scene} --pixel {x},{y}"));
        let of = |name: &str| Vec3::from_slice(&values.iter().find(|value| value.0 == name).unwrap().2);
        let (at, n) = (of("worldPosition"), of("worldNormal").normalize());
        assert!(at.distance(on_sphere(EYE, &picture, x, y).unwrap()) < 2e-3);
        let (l, v) = ((LIGHT - at).normalize(), (EYE - at).normalize());
        let (albedo, cosine) = (Vec3::new(0.1, 0.25, 0.6), n.dot(l).max(0.0));
        let light =
            0.04 * albedo + Vec3::new(1.0, 0.95, 0.9) * (albedo + n.dot((l + v).normalize()).powf(48.0)) * cosine;
        for (name, wanted) in [("main.N", n), ("main.L", l), ("main.V", v), ("main.light", light)] {
            assert!(of(name).abs_diff_eq(wanted, 1e-4), "{name}: {} and {wanted}", of(name));
        }
        assert!((of("main.fragColor") * 255.0).abs_diff_eq(Vec3::from(picture.get_pixel(x, y).0.map(f32::from)), 1.5));
    }
}

#[test]
fn calls_turns_and_branches_are_told_apart() {
    let text = "struct Pair { int a; bool b; };
        float twice(float x) { return 2.0 * x; }
        void main() {
            float sum = 0.0, unset;
            for (int i = 1; i < 3; i++) { sum += twice(float(i)); }
            if (sum > 9.0) sum = -1.0; else sum++;
            while (sum < 8.0 + dFdx(gl_FragCoord.x)) sum *= 2.0;
            Pair pair = Pair(3, true);
            vec2 at = gl_FragCoord.xy;
            gl_FragColor = vec4(sum);
        }";
    let values = probe(&Folder::with("a.frag", text), "a.frag --size 40x30 --pixel 7,4");
    let told: Vec<String> = values.iter().map(|(name, line, value)| format!("{line} {name} {value:?}")).collect();
    let wanted = [
        "4 main.sum [0.0]",
        "5 main.i [1.0]",
        "2 twice.x [1.0]",
        "5 main.sum [2.0]",
        "5 main.i [2.0]",
        "2 twice.x [2.0]",
        "5 main.sum [6.0]",
        "6 main.sum [7.0]",
        "7 main.sum [14.0]",
        "8 main.pair.a [3.0]",
        "8 main.pair.b [1.0]",
        "9 main.at [7.5, 25.5]",
        "10 main.gl_FragColor [14.0, 14.0, 14.0, 14.0]",
    ];
    assert_eq!(told, wanted);
}

#[test]
fn chained_assignments_and_out_arguments_are_noted_behind_an_output_that_a_macro_declares() {
    let text = "#version 330\n#define OUTPUT(n) layout(location = n) out vec4 o\nOUTPUT(0);
        float give(out float x) { x = 4.0; return 5.0; }
        void main() { float a, b; a = b = 8.0; float c = give(b); o = vec4(a, b, c, 1); }";
    let values = probe(&Folder::with("a.frag", text), "a.frag --pixel 1,1");
    let told: Vec<String> = values.iter().map(|(name, _, value)| format!("{name} {}", value[0])).collect();
    assert_eq!(told, ["main.a 8", "main.b 8", "give.x 4", "main.b 4", "main.c 5"]);
}

#[test]
fn a_wrong_pixel_or_name_is_a_wrong_call_and_the_background_has_no_values() {
    let (folder, scene) = (Folder::new(), format!("'{}' {ON_SPHERE}", example("point")));
    assert_eq!(folder.run(&format!("probe {scene} --pixel 200,0")).status, 2);
    assert_eq!(probe(&folder, &format!("{scene} --pixel 0,0")), []);
    let ran = folder.run(&format!("render -o a.png {scene} --show main.n"));
    assert!(ran.status == 2 && ran.err.contains("did you mean `main.N`"), "{}", ran.err);
}

#[test]
fn a_variable_and_the_faults_can_be_the_picture() {
    let (folder, scene) = (Folder::new(), format!("'{}' {ON_SPHERE}", example("per_pixel")));
    let picture = folder.render(&format!("{scene} --show main.N"));
    let wanted = (on_sphere(EYE, &picture, 80, 90).unwrap() + 1.0) * 127.5;
    assert!(Vec3::from(picture.get_pixel(80, 90).0.map(f32::from)).abs_diff_eq(wanted, 1.5));
    let stripes = "float f(float x) { return x < 1.0 ? sqrt(-x) : x < 3.0 ? 1.0 / floor(x / 3.0) : x < 6.0 ? -x : x < 10.0 ? x : 0.5; }";
    folder.write("a.frag", flat(stripes, "f(gl_FragCoord.x)"));
    assert_eq!(
        folder.succeed("render -o a.png a.frag --size 12x1 --faults"),
        "Pixels: 1 NaN, 2 infinite, 3 negative, 4 clipped\n"
    );
}

#[test]
fn the_plots_of_the_spot_example_are_its_known_curves() {
    let options = "--set lightColor=1 --set ambient=0 --set albedo=0.5 --set quadratic=0.3 --set shininess=40";
    let csv = Folder::new().succeed(&format!("plot '{}' {options}", example("spot")));
    let mut counts = std::collections::BTreeMap::new();
    for row in csv.lines().skip(1).filter(|row| !row.contains("albedo")) {
        let ["this", plot, x, y] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let (x, y): (f32, f32) = (x.parse().unwrap(), y.parse().unwrap());
        // The distance, the angle from the axis, and the tilts of the light and the camera.
        let (d, off, light, eye) = match plot {
            "distance" => (x, 0.0, 0.0, 75.0),
            "degrees from the axis" => (2.0, x, 0.0, 75.0),
            _ => (2.0, 0.0, -30.0, x),
        };
        let cos = |degrees: f32| degrees.to_radians().cos();
        let cone = ((cos(off) - 0.83) / 0.07).clamp(0.0, 1.0);
        let linear = cone * (0.5 + cos((light + eye) / 2.0).powf(40.0)) * cos(light) / (1.0 + 0.3 * d * d);
        assert!((y.powf(2.2) - linear).abs() < 1e-3, "{row}");
        *counts.entry(plot).or_insert(0) += 1;
    }
    assert!(counts.len() == 3 && counts.values().all(|count| *count > 30), "{counts:?}");
}

#[test]
fn the_point_example_fades_by_its_three_terms() {
    let options =
        "--set lightColor=1 --set ambient=0 --set albedo=0.5 --set constant=2 --set linear=0.7 --set quadratic=0.2";
    let csv = Folder::new().succeed(&format!("plot '{}' {options}", example("point")));
    let points: Vec<_> = csv.lines().filter_map(|row| row.strip_prefix("this,distance,")?.split_once(',')).collect();
    assert!(points.len() > 30);
    for (d, y) in points.iter().map(|(x, y)| (x.parse::<f32>().unwrap(), y.parse::<f32>().unwrap())) {
        assert!((y.powf(2.2) - 0.5 / (2.0 + 0.7 * d + 0.2 * d * d)).abs() < 1e-4, "{y} at {d}");
    }
}

#[test]
fn render_compares_in_each_way_under_one_set_of_lights() {
    let folder = Folder::with("a.frag", flat("", "0.2"));
    folder.write("b.frag", flat("", "0.4, 0.2, 0.2"));
    for split in ["wipe", "side-by-side"] {
        let picture = folder.render(&format!("a.frag --compare b.frag --split {split} --size 9x2"));
        assert_eq!([0, 4, 5, 8].map(|x| picture.get_pixel(x, 1)[0]), [51, 51, 102, 102]);
    }
    assert!(
        folder
            .succeed("render -o d.png a.frag --compare b.frag --split difference")
            .contains("mean 17.00, maximum 51 ")
    );
    let lit = |name: &str| {
        format!(
            "in vec3 p, n; uniform vec3 {name}; out vec4 o; void main() {{ o = vec4(dot(normalize(n), normalize({name} - p))); }}"
        )
    };
    folder.write("a.frag", lit("sun"));
    folder.write("b.frag", lit("lamp"));
    assert!(folder.succeed(&format!("render -o d.png a.frag --compare b.frag {ON_SPHERE}")).contains("maximum 0 "));
    folder.write("b.frag", "void main() { oops }");
    assert_eq!(folder.run("render -o d.png a.frag --compare b.frag").status, 1);
}

#[test]
fn both_sides_reload_and_a_pinned_one_stays() {
    let folder = Folder::with("a.frag", flat("", "0.2"));
    folder.write("b.frag", flat("", "0.4"));
    let mut session = Session::open(&folder, "a.frag");
    let shows = |wanted: [u8; 2]| {
        move |session: &Session| {
            session.picture().is_some_and(|picture| [10, 80].map(|x| picture.get_pixel(x, 9)[0]) == wanted)
        }
    };
    session.apply(Command::Compare(Reference::Shader(folder.path("b.frag"))));
    session.until(shows([51, 102]));
    folder.write("b.frag", flat("", "0.6"));
    folder.write("a.frag", flat("", "0.0"));
    session.until(shows([0, 153]));
    session.apply(Command::Compare(Reference::Pinned));
    folder.write("a.frag", flat("", "1.0"));
    session.until(shows([255, 0]));
}

#[test]
fn gouraud_comes_nearer_to_per_pixel_shading_as_the_mesh_gets_finer() {
    let folder = Folder::with("a.frag", flat("", "0.2"));
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::OpenComparison(Comparison::Shading));
    let [coarse, fine] = [5, 64].map(|rings| {
        let lab =
            Lab { showing: Showing::Comparison(Split::Difference), detail: Some(rings), ..session.state().lab.clone() };
        session.apply(Command::SetLab(lab));
        let Some(Legend::Difference { mean, .. }) = session.state().results.legend else { panic!() };
        mean
    });
    assert!(coarse > 0.5 && fine < coarse / 10.0, "{coarse} and {fine}");
}

#[test]
fn the_probe_follows_a_light_and_leaves_the_picture_as_it_is() {
    let folder = Folder::new();
    let mut session = Session::open(&folder, &example("per_pixel"));
    let before = session.picture();
    session.apply(Command::SetLab(Lab { probed: Some(Vec2::splat(0.5)), plotted: Some(0), ..Lab::default() }));
    assert_eq!(session.picture(), before);
    session.set("lightPosition", &[0.0, 1000.0, 0.0]);
    let measured = &session.state().results.measured;
    let probed = measured.probed.as_ref().unwrap().as_ref().unwrap();
    let of = |name: &str| Vec3::from_slice(&probed.readings.iter().find(|reading| reading.name == name).unwrap().value);
    assert!(of("main.L").abs_diff_eq(Vec3::Y, 1e-2) && measured.curves.len() == 4);
    let (position, normal) = probed.surface.unwrap();
    assert!(position.abs_diff_eq(of("worldPosition"), 1e-2) && normal.abs_diff_eq(of("main.N"), 1e-2));
}

#[test]
fn a_broken_save_of_the_other_side_is_not_called_reloaded() {
    let folder = Folder::with("a.frag", flat("", "0.2"));
    folder.write("b.frag", flat("", "0.4"));
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::Compare(Reference::Shader(folder.path("b.frag"))));
    folder.write("b.frag", flat("", "oops"));
    session.until(|session| session.codes() == ["compile"] && !session.playground.is_reloading());
    assert_eq!(session.state().status.news, "Showing the last good version");
}

#[test]
fn the_probe_stays_on_its_surface_when_the_picture_changes_shape() {
    let folder = Folder::new();
    let mut session = Session::open(&folder, &example("point"));
    let place =
        |session: &Session| session.state().results.measured.probed.clone().unwrap().unwrap().surface.unwrap().0;
    session.apply(Command::SetLab(Lab { probed: Some(Vec2::new(0.2, 0.2)), ..Lab::default() }));
    let before = place(&session);
    session.apply(Command::Resize(relight::base::interface::Size::new(288, 96)));
    assert!(place(&session).distance(before) < 0.1);
}
