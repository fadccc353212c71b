//! Deferred shading and other pipelines. Each form of one shader must give the picture of its forward form.

use glam::Vec2;
use image::RgbImage;
use relight::render::compose::compose;

use crate::support::{Folder, ON_SPHERE, Session, example, fixtures};

const GEOMETRY: &str = "surface.vert geometry.frag";

fn all_files() -> Folder {
    let folder = Folder::new();
    for file in fixtures("pipelines") {
        folder.write(file.file_name().unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
    }
    folder
}

/// The model is turned and moved, so that a light in the wrong space would show.
fn draw(folder: &Folder, files: &str) -> RgbImage {
    folder.render(&format!("{files} {ON_SPHERE} --turn 20,50,0 --move 0.2,0,0 --background 0,0,0"))
}

#[track_caller]
fn assert_same(folder: &Folder, files: &str, wanted: &RgbImage) {
    let picture = draw(folder, files);
    let worst = picture.iter().zip(wanted.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    assert!(worst <= 2, "{files} differs by {worst}");
}

fn forward(folder: &Folder) -> RgbImage {
    let picture = draw(folder, "surface.vert forward.frag");
    assert!(picture.get_pixel(100, 100)[0] > 100);
    picture
}

#[test]
fn a_deferred_version_gives_the_forward_picture_whatever_its_names() {
    let folder = all_files();
    let wanted = forward(&folder);
    folder.write("second.frag", folder.read("volume.frag"));
    for lighting in ["quad.vert stored.frag", "quad.vert from_depth.frag", "volume.vert volume.frag second.frag"] {
        assert_same(&folder, &format!("{GEOMETRY} {lighting}"), &wanted);
    }
    assert_same(&folder, "geometry.frag surface.vert stored.frag quad.vert", &wanted);
    assert_same(&folder, "surface.vert switched.frag", &wanted);
    assert_same(&folder, &format!("{GEOMETRY} volume.vert array.frag"), &wanted);
}

#[test]
fn a_folder_or_a_host_that_holds_a_pipeline_opens_it() {
    let folder = all_files();
    let wanted = forward(&folder);
    let mut script = String::new();
    for name in ["surface.vert", "geometry.frag", "quad.vert", "stored.frag"] {
        let text = folder.read(name).replace("#include \"shade.glsl\"", &folder.read("shade.glsl"));
        script += &format!("const {} = `{text}`;\n", name.replace('.', "_"));
        folder.write(&format!("only/{name}"), text);
    }
    folder.write("a.js", script);
    assert_same(&folder, "only", &wanted);
    assert_same(&folder, "a.js", &wanted);
}

#[test]
fn a_lighting_pass_alone_gets_a_g_buffer_in_the_form_that_it_reads() {
    let folder = all_files();
    let wanted = draw(&folder, "surface.vert forward.frag --set albedo=1");
    for lighting in ["stored.frag", "from_depth.frag"] {
        assert_same(&folder, &format!("quad.vert {lighting} --set colorMap=white"), &wanted);
    }
}

#[test]
fn a_geometry_pass_alone_shows_its_outputs_side_by_side() {
    let picture = all_files().render(&format!("{GEOMETRY} --model sphere --camera 0,0,3 --size 200x200"));
    crate::support::assert_near(picture.get_pixel(50, 50).0, [179, 128, 77]);
    assert!(picture.get_pixel(150, 50)[2] > 250 && picture.get_pixel(50, 150)[2].abs_diff(191) < 3);
}

#[test]
fn any_file_can_follow_a_forward_or_a_deferred_shader() {
    let folder = all_files();
    let wanted = draw(&folder, "surface.vert forward.frag --set lightColor=0.45");
    assert_same(&folder, "surface.vert forward.frag halve.frag", &wanted);
    assert_same(&folder, &format!("{GEOMETRY} quad.vert stored.frag halve.frag"), &wanted);
}

#[test]
fn the_probe_and_the_checks_work_in_the_lighting_pass() {
    let folder = all_files();
    let files = format!("{GEOMETRY} quad.vert stored.frag");
    let diffuse = |files: &str| {
        let probed = folder.succeed(&format!("probe {files} {ON_SPHERE} --pixel 90,110 --json"));
        let probed: serde_json::Value = serde_json::from_str(&probed).unwrap();
        let found = probed["values"].as_array().unwrap().iter().find(|own| own["name"] == "shade.diffuse");
        found.unwrap()["value"][0].as_f64().unwrap()
    };
    assert!((diffuse(&files) - diffuse("surface.vert forward.frag")).abs() < 1e-4);
    assert_eq!(folder.check(&files), [""; 0]);

    folder.write("surface.vert", folder.read("surface.vert").replace("mat3(model)", "mat3(view * model)"));
    let ran = folder.run(&format!("check {files}"));
    assert!(
        ["mixed-spaces", "surface.vert:8", "surface.vert:7"].iter().all(|part| ran.err.contains(part)),
        "{}",
        ran.err
    );
}

#[test]
fn a_preset_keeps_the_wiring_the_format_and_the_blending() {
    let folder = all_files();
    let files = format!("{GEOMETRY} volume.vert volume.frag second.frag");
    folder.write("second.frag", folder.read("volume.frag"));
    folder.write(
        "presets/second/a.toml",
        "version = 1\n[passes]\npass-3 = { blending = \"off\", format = \"rgba16f\" }\n",
    );
    folder.succeed(&format!("preset save b {files} --preset a --set albedo=1"));
    let wanted = draw(&folder, "surface.vert forward.frag --set lightColor=0.45 --set albedo=1");
    let picture = draw(&folder, &format!("{files} --preset b"));
    crate::support::assert_near(picture.get_pixel(100, 100).0, wanted.get_pixel(100, 100).0);

    let files = format!("{GEOMETRY} quad.vert stored.frag halve.frag");
    folder.succeed(&format!("preset save albedo {files} --set picture=pass-1:one"));
    assert_eq!(folder.colour(&format!("{files} --preset albedo --model sphere")), [89, 64, 38]);
}

#[test]
fn a_save_compiles_only_its_own_pass_and_a_light_leaves_the_g_buffer_alone() {
    let folder = all_files();
    folder.write("stored.pre.frag", folder.read("geometry.frag"));
    let mut session = Session::open(&folder, "stored.frag");
    session.rest();
    session.set("lightColor", &[0.5, 0.2, 0.2]);
    session.rest();
    let pipeline = |session: &Session| session.state().document.pipeline.clone().unwrap();
    let before = pipeline(&session);
    folder.write(
        "stored.frag",
        folder.read("stored.frag").replace("color = vec4", "color = sqrt(vec4").replace("1.0);\n}", "1.0));\n}"),
    );
    session.until(|session| pipeline(session).passes()[2].program.key != before.passes()[2].program.key);
    let after = pipeline(&session);
    assert!(after.passes()[..2].iter().all(|pass| !pass.was_compiled));

    let mut hash_with = |name: &str, level: f64| {
        session.set(name, &[level; 3]);
        let state = session.state();
        compose(state.document.scene().unwrap(), state.shot(), Vec2::ZERO).passes[0].content_hash.unwrap()
    };
    let first = hash_with("lightColor", 0.1);
    assert_eq!(hash_with("lightColor", 0.9), first);
    assert_ne!(hash_with("albedo", 0.9), first);
}

#[test]
fn a_syntax_error_in_any_stage_is_an_error_in_that_file() {
    let names = ["surface.vert", "geometry.frag", "quad.vert", "stored.frag", "halve.frag"];
    for broken in names {
        let folder = all_files();
        let text = folder.read(broken);
        let (before, after) = text.rsplit_once(';').unwrap();
        folder.write(broken, format!("{before}{after}"));
        let found = folder.check(&names.join(" "));
        assert!(found.len() == 1 && found[0].starts_with(&format!("compile {broken}:")), "{broken}: {found:?}");
    }
}

#[test]
fn two_shaders_that_each_shade_the_model_are_no_pipeline() {
    let folder = all_files();
    folder.write("other.frag", folder.read("forward.frag"));
    let ran = folder.run("check surface.vert forward.frag other.frag");
    assert!(ran.status == 2 && ran.err.contains("other.frag") && ran.err.contains("one at a time"), "{}", ran.err);
}

#[test]
fn the_probe_has_the_users_own_names() {
    let values = Folder::new().succeed(&format!("probe '{}' {ON_SPHERE} --pixel 100,100", example("deferred")));
    assert!(values.contains(" main.") && !values.contains("rlx_"), "{values}");
}

#[test]
fn a_window_size_that_is_written_into_the_code_follows_the_picture() {
    let folder = all_files();
    let fixed =
        folder.read("stored.frag").replace("main() {", "main() { vec2 uv = gl_FragCoord.xy / vec2(1920, 1080);");
    folder.write("stored.frag", fixed);
    assert_same(&folder, &format!("{GEOMETRY} quad.vert stored.frag"), &forward(&folder));
}
