//! Post-processing, and passes and time in the window.

use glam::Vec3;
use relight::app::{Command, Lab, Previews};
use relight::base::interface::Size;
use relight::model::params::View;

use crate::shadertoy::tab;
use crate::support::{Folder, ON_SPHERE, Session, assert_matches, assert_near, flat, painted};

#[test]
fn post_files_run_in_order_on_unclamped_light_and_share_uniforms() {
    let folder = Folder::with("a.frag", painted("uniform float gain = 2.0;", "gain"));
    let post = |declarations: &str, color| flat(&format!("in vec2 uv; uniform vec2 resolution; {declarations}"), color);
    folder
        .write("a.post1.frag", post("uniform sampler2D t; // @scale(0.5)", "texture(t, uv).r * 10.0, resolution.x, 0"));
    folder
        .write("a.post2.frag", post("uniform sampler2D previous; uniform float gain;", "texture(previous, uv) + gain"));
    let last = "vec3(texture(post1, uv).g, texture(previous, uv).r, texture(scene, uv).r) / 255.0";
    folder.write("a.post3.frag", post("uniform sampler2D previous, post1, scene;", last));
    for path in ["a.frag", "a.post2.frag", "."] {
        assert_eq!(folder.colour(&format!("{path} --model sphere --set gain=3")), [48, 33, 3], "{path}");
    }
    assert_eq!(folder.colour("a.frag a.post2.frag --model sphere --set gain=0.2"), [102; 3]);
    folder.write("a.post2.frag", post("", "oops"));
    assert_eq!(folder.check("a.frag"), ["compile a.post2.frag:5:19"]);
}

#[test]
fn a_post_file_gets_the_scenes_depth_and_normals() {
    let folder = Folder::with("a.frag", painted("", "1.0"));
    let declarations = include_str!("passes/place_from_depth.glsl");
    for color in ["place()", "mat3(invView) * texture(sceneNormal, uv).xyz"] {
        folder.write("a.post.frag", flat(declarations, &format!("0.5 + 0.5 * {color}")));
        assert_matches(&folder.render(&format!("a.frag {ON_SPHERE}")), |point| point * 0.5 + Vec3::splat(0.5));
    }
}

/// It counts its frames in red, and shows the time in tenths of a second in green.
fn counter() -> (Folder, Session) {
    let folder = Folder::with("Buffer A.glsl", tab("float rate = 1.0; o = (c(0) + rate) / 255.0;"));
    folder.write("Image.glsl", tab("o = vec4(c(0).r, floor(10.0 * iTime), 0, 0) / 255.0;"));
    let session = Session::open(&folder, "Image.glsl");
    (folder, session)
}

fn step(session: &mut Session, frames: usize) {
    for _ in 0..frames {
        session.apply(Command::Step);
    }
}

#[test]
fn a_paused_frame_is_drawn_again_from_the_one_before_it() {
    let (_folder, mut session) = counter();
    session.apply(Command::Rewind);
    for _ in 0..3 {
        session.playground.apply(Command::Step);
    }
    session.rest();
    assert_eq!(session.colour(), Some([4, 0, 0]));
    for rate in [10, 20] {
        session.set("mainImage.rate", &[rate.into()]);
        assert_eq!(session.colour(), Some([3 + rate, 0, 0]));
    }
    session.apply(Command::Seek(2.0));
    assert_eq!(session.colour(), Some([23, 20, 0]));
    session.apply(Command::Rewind);
    assert_eq!(session.colour(), Some([20, 0, 0]));
}

#[test]
fn a_save_keeps_the_buffers_compiles_only_its_own_pass_and_swaps_all_or_none() {
    let (folder, mut session) = counter();
    session.apply(Command::Rewind);
    step(&mut session, 4);
    let programs = |session: &Session| {
        session
            .state()
            .document
            .pipeline
            .as_ref()
            .unwrap()
            .passes()
            .iter()
            .map(|pass| pass.program.clone())
            .collect::<Vec<_>>()
    };
    let before = programs(&session);
    folder.write("Image.glsl", tab("o = vec4(0, 0, c(0).r, 0) / 255.0;"));
    session.until_shows([0, 0, 5]);
    session.rest();
    let same: Vec<bool> =
        programs(&session).iter().zip(&before).map(|(now, then)| std::sync::Arc::ptr_eq(now, then)).collect();
    assert_eq!(same, [true, false], "the buffer runs first, and the image has changed");
    folder.write("Buffer A.glsl", tab("oops"));
    folder.write("Image.glsl", tab("o = vec4(0, c(0).r, 0, 0) / 255.0;"));
    session.until(|session| session.codes() == ["compile"]);
    session.rest();
    assert_eq!(session.colour(), Some([0, 0, 5]));
    folder.write("Buffer A.glsl", tab("o = c(0) * 2.0 / 255.0;"));
    session.until_shows([0, 8, 0]);
}

#[test]
fn resizing_keeps_the_pixels_of_a_buffer_that_still_fit() {
    let (_folder, mut session) = counter();
    session.apply(Command::Rewind);
    step(&mut session, 2);
    session.apply(Command::Resize(Size::new(150, 96)));
    assert_eq!([95, 96].map(|x| session.picture().unwrap().get_pixel(x, 0)[0]), [3, 1]);
}

#[test]
fn time_runs_at_its_speed_and_a_loop_starts_the_buffers_again() {
    let (_folder, mut session) = counter();
    session.apply(Command::SetView(View { speed: 1e4, period: 3.0, ..View::default() }));
    session.playground.apply(Command::Play(true));
    let mut times = Vec::new();
    for _ in 0..8 {
        let before = session.state().picture.clone().unwrap();
        session.playground.apply(Command::Shown(std::time::Duration::from_millis(5)));
        session.until(|session| !std::sync::Arc::ptr_eq(session.state().picture.as_ref().unwrap(), &before));
        times.push(session.state().document.settings.view.time);
    }
    // Each frame is longer than the loop.
    assert!(times.iter().all(|time| (0.0..3.0).contains(time)) && times.iter().any(|time| *time > 0.0), "{times:?}");
    assert_eq!(session.colour().map(|colour| colour[0]), Some(1));
}

#[test]
fn each_pass_has_a_timing_and_a_thumbnail() {
    let (_folder, mut session) = counter();
    session.apply(Command::Rewind);
    session.apply(Command::SetLab(Lab { previews: Previews::EachFrame, ..Default::default() }));
    let results = &session.state().results;
    assert_eq!(results.passes.iter().map(|pass| &*pass.name).collect::<Vec<_>>(), ["buffer-a", "image"]);
    assert!(results.passes.iter().all(|pass| !pass.cost.is_zero()));
    assert_eq!((results.measured.previews["buffer-a"].texel(5, 5).x * 255.0).round(), 1.0);
}

#[test]
fn a_post_files_names_mean_what_they_do_there_whatever_the_scene_calls_its_own() {
    let folder = Folder::with("a.frag", painted("uniform sampler2D tex;", "0.2 + 0.2 * texture(tex, uv).r"));
    let post = |declarations: &str, color| flat(&format!("in vec2 uv; {declarations}"), color);
    folder.write(
        "a.post1.frag",
        post("uniform sampler2D tex; uniform vec2 texelSize;", "texture(tex, uv).r, 48.0 * texelSize.x, 0"),
    );
    let color = "exposure * texture(hdrBuffer, uv).rg, 24.0 * invResolution.y";
    folder.write(
        "a.post2.frag",
        post("uniform sampler2D hdrBuffer; uniform vec2 invResolution; uniform float exposure;", color),
    );
    assert_near(folder.colour("a.frag --model sphere --set tex=white"), [102, 128, 64]);
    assert!(folder.run("check a.frag --set tex=post-7").err.contains("no such pass"));
}

#[test]
fn a_uniform_with_two_types_is_an_error() {
    let folder = Folder::with("a.frag", flat("uniform float tint;", "tint"));
    folder.write("a.post.frag", flat("uniform vec3 tint;", "tint"));
    assert_eq!(folder.check("a.frag"), ["link a.post.frag:2:14"]);
}

#[test]
fn a_buffer_that_discards_is_run_from_the_start() {
    let folder = Folder::with("Buffer A.glsl", tab("if (iFrame > 5) discard; o = vec4(iFrame) / 255.0;"));
    folder.write("Image.glsl", tab("o = c(0) / 255.0;"));
    assert_eq!(folder.colour("Image.glsl --time 1"), [5; 3]);
}

#[test]
fn both_sides_of_a_comparison_run_their_feedback() {
    let picture = counter().0.render("Image.glsl --compare Image.glsl --time 1");
    assert_eq!([24, 72].map(|x| picture.get_pixel(x, 48).0), [[61, 10, 0]; 2]);
}

#[test]
fn a_new_buffer_starts_the_frames_again() {
    let (folder, mut session) = counter();
    step(&mut session, 3);
    assert_eq!(session.colour().unwrap()[0], 4);
    folder.write("Buffer B.glsl", tab("o = vec4(1);"));
    session.until(|session| session.colour().unwrap()[0] == 1);
}

#[test]
fn the_thumbnail_of_the_scenes_depth_shows_nearness() {
    let folder = Folder::with("a.frag", painted("", "1, 0, 0"));
    folder.write("a.post.frag", flat("in vec2 uv; uniform sampler2D depth;", "texture(depth, uv).r"));
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::SetLab(Lab { previews: Previews::EachFrame, ..Lab::default() }));
    let previews = &session.state().results.measured.previews;
    let [near, far] = [5, 200].map(|row| previews["scene-depth"].texel(20, row));
    assert!(near.x == near.y && near.x > far.x, "{near} {far}");
    assert_eq!(previews["scene"].texel(20, 5).truncate(), glam::Vec3::X);
}

#[test]
fn a_post_file_with_no_shader_says_what_it_needs() {
    let ran = Folder::with("a.post.frag", flat("", "1")).run("check a.post.frag");
    assert!(ran.err.contains("a.frag: no such file") && ran.err.contains("a.post.frag runs on"), "{}", ran.err);
}

#[test]
fn a_pass_can_have_several_outputs_and_a_later_one_reads_any_of_them() {
    use relight::base::interface::{Feed, Format, Frame, Plane, Precision, Sampling, Size, Surface};
    use relight::render::compose::built_in::{cover, covering};

    let format = Format::flat(Size::new(2, 2), Precision::Floats);
    let both = Surface::new(Format { outputs: 2, ..format });
    let writing = covering(
        "#version 330\nlayout(location = 0) out vec4 a; layout(location = 1) out vec4 b; void main() { a = vec4(1); b = vec4(2); }",
    );
    let reading =
        covering("#version 330\nuniform sampler2D b; out vec4 c; void main() { c = 3.0 * texture(b, vec2(0.5)); }");
    let second = ("b".into(), Feed::Drawn(both.clone(), Plane::Color(1), Sampling::default()));
    let passes = vec![
        cover("both", &writing, both.clone(), Vec::new()),
        cover("last", &reading, Surface::new(format), vec![second]),
    ];
    let mut gpu = relight::render::gpu::Gpu::headless(None).unwrap();
    let drawn = gpu.draw(&Frame { passes }, &|_| true).unwrap();
    assert_eq!(gpu.read(&both).unwrap().texel(0, 0).x, 1.0);
    assert_eq!(gpu.read(&drawn.surface).unwrap().texel(0, 0).x, 6.0);
}
