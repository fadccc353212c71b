//! Stills and animations, from `render` and from the window.

use relight::app::Command;
use relight::base::interface::Size;
use relight::lab::export::{Animation, Motion, Plan};

use crate::shadertoy::tab;
use crate::support::{Folder, Session, assert_near, flat, painted};

fn clock() -> Folder {
    Folder::with("a.frag", flat("uniform float time; uniform float k = 0.0;", "time / 2.55, k, 0"))
}

fn names(folder: &Folder, inner: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(inner)).into_iter().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn colours(folder: &Folder, inner: &str) -> Vec<[u8; 3]> {
    let middle = |name: &String| {
        let image = image::open(folder.path(inner).join(name)).unwrap().into_rgb8();
        image.get_pixel(image.width() / 2, image.height() / 2).0
    };
    names(folder, inner).iter().map(middle).collect()
}

#[test]
fn time_runs_from_the_start_and_a_blend_ends_on_its_preset() {
    let folder = clock();
    folder.succeed("preset save bright a.frag --set k=0.6");
    folder.succeed("render a.frag --size 8x8 --time 1 --duration 0.4 --fps 10 --blend-to bright -o out/f.png");
    assert_eq!(names(&folder, "out"), ["f_0000.png", "f_0001.png", "f_0002.png", "f_0003.png"]);
    assert_eq!(colours(&folder, "out"), [[100, 0, 0], [110, 51, 0], [120, 102, 0], [130, 153, 0]]);
}

#[test]
fn a_turntable_goes_once_around() {
    let folder = Folder::with("a.frag", painted("", "normal * 0.4 + 0.4"));
    folder.succeed(
        "render a.frag --model cube --camera 0,0,4 --size 16x16 --turntable --duration 1 --fps 4 -o out/f.png",
    );
    assert_eq!(colours(&folder, "out"), [[102, 102, 204], [204, 102, 102], [102, 102, 0], [0, 102, 102]]);
}

#[test]
fn a_range_of_frames_is_the_same_as_in_a_whole_run_even_with_feedback() {
    let folder = Folder::with(
        "a.glsl",
        "#iChannel0 'self'\n".to_owned() + &tab("o = fract(c(0) / 255.0 * 1.7 + iTime * p.xyxy / 9.0);"),
    );
    let render =
        |options| folder.succeed(&format!("render a.glsl --size 16x16 --time 0.03 --duration 0.5 --fps 24 {options}"));
    render("-o whole/f.png");
    render("--frames 7..12 -o parts/f.png");
    render("--frames 0..7 -o parts/f.png");
    let read = |inner| {
        names(&folder, inner)
            .iter()
            .map(|name| std::fs::read(folder.path(inner).join(name)).unwrap())
            .collect::<Vec<_>>()
    };
    assert!(read("whole").len() == 12 && read("whole") == read("parts") && read("whole")[10] != read("whole")[11]);
    assert_eq!(folder.run("render a.glsl --duration 1 --frames 20..31 -o f.png").status, 2);
}

#[test]
fn an_exr_keeps_what_a_screen_would_clip() {
    let folder = Folder::with("a.frag", flat("", "-2.5, 1000.0, gl_FragCoord.y"));
    folder.succeed("render a.frag --size 3x2 --exposure 2 -o a.exr");
    assert_eq!(image::open(folder.path("a.exr")).unwrap().into_rgb32f().get_pixel(0, 0).0, [-2.5, 1000.0, 1.5]);
}

#[test]
fn a_gif_keeps_its_pace() {
    let folder = clock();
    folder.succeed("render a.frag --size 8x8 --duration 1 -o a.gif");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames: Vec<_> = options
        .read_info(std::fs::File::open(folder.path("a.gif")).unwrap())
        .unwrap()
        .into_iter()
        .map(Result::unwrap)
        .collect();
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.delay).sum::<u16>()), (30, 100));
    assert_near(*frames[15].buffer.first_chunk().unwrap(), [50, 0, 0]);
}

#[test]
fn an_mp4_of_odd_size_plays_back_with_its_colours() {
    let folder = clock();
    folder.succeed("render a.frag --size 33x17 --time 1 --duration 0.5 --fps 10 --set k=0.8 '--output=-a: b.mp4'");
    let mut decode = std::process::Command::new("ffmpeg");
    decode.arg("-i").arg(folder.path("-a: b.mp4")).args("-v error -f rawvideo -pix_fmt rgb24 -".split(' '));
    let pixels = decode.output().expect("this test needs ffmpeg").stdout;
    assert_eq!(pixels.len(), 5 * 34 * 18 * 3);
    assert!(
        pixels.iter().zip([100_u8, 204, 0]).all(|(found, wanted)| found.abs_diff(wanted) <= 5),
        "{:?}",
        &pixels[..3]
    );
}

#[test]
fn a_failed_export_leaves_the_old_file_and_no_other() {
    let folder = Folder::with(
        "a.frag",
        flat("uniform float time; float f() { float x = 0.0; while (x < 1.0) x += step(time, 0.1); return x; }", "f()"),
    );
    for name in ["a.gif", "a.mp4"] {
        folder.write(&format!("out/{name}"), "old");
        let ran = folder.run(&format!("render a.frag --size 8x8 -o out/{name}"));
        assert!(ran.status == 1 && ran.err.contains("endless-loop") && folder.read(&format!("out/{name}")) == "old");
    }
    let ran = folder.program("render a.frag -o out/b.mp4").env("PATH", "").output().unwrap();
    assert!(String::from_utf8_lossy(&ran.stderr).contains("ffmpeg, which is not installed"));
    assert_eq!(names(&folder, "out"), ["a.gif", "a.mp4"]);
}

#[test]
fn the_window_exports_at_any_size_goes_on_meanwhile_and_can_cancel() {
    let folder = clock();
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::Seek(1.0));
    let plan = Plan { size: Size::new(301, 7), animation: None, frames: None, annotations: Default::default() };
    session.apply(Command::Export(plan.clone(), folder.path("out/still.png")));
    assert_eq!(image::image_dimensions(folder.path("out/still.png")).unwrap(), (301, 7));
    let animation = Some(Animation { motion: Motion::None, seconds: 3000.0, rate: 50.0 });
    session.playground.apply(Command::Export(Plan { animation, ..plan }, folder.path("out/long.gif")));
    session.until(|session| session.state().status.export > Some(0.0));
    session.playground.apply(Command::Play(true));
    let paused = session.colour();
    for _ in 0..40 {
        let frame = session.state().moment.frame;
        session.playground.apply(Command::Shown(std::time::Duration::from_millis(16)));
        session.until(|session| session.state().moment.frame > frame);
    }
    assert!(session.state().status.export.is_some() && session.colour() != paused);
    folder.write("a.frag", flat("", "0.2"));
    session.until_shows([51; 3]);
    session.playground.apply(Command::CancelExport);
    session.until(|session| session.state().status.export.is_none());
    session.rest();
    assert_eq!((names(&folder, "out").len(), colours(&folder, "out")), (1, vec![[100, 0, 0]]));
}
