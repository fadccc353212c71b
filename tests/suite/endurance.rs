//! Long use, two windows at once, and a disk with no room. `tests/bench/soak.py` does the first in the real window.

use relight::app::Command;
use relight::base::interface::Size;
use relight::lang::analysis::Request;
use relight::render::compose::Shot;
use relight::render::document::Document;
use relight::render::draw::photograph;
use relight::render::gpu::Gpu;

use crate::support::{Folder, Session, flat};

#[test]
fn gl_objects_do_not_pile_up() {
    let saves: usize = std::env::var("RELIGHT_SOAK_SAVES").map_or(240, |text| text.parse().unwrap());
    let folder = Folder::new();
    let mut gpu = Gpu::headless(None).unwrap();
    let mut document = Document::new(Request { paths: vec![folder.path("a.frag")], ..Request::default() });
    let save = |count: usize| {
        let text = flat(&format!("uniform sampler2D map{count};"), &format!("texture(map{count}, vec2(0.5))"));
        match count % 4 {
            0 | 1 => folder.write("a.frag", text),
            2 => folder.write("a.frag", &text[..text.len() / 2]),
            _ => std::fs::remove_file(folder.path("a.frag")).unwrap(),
        }
        document.sources.is_stale = true;
        document.settle(&mut gpu);
        assert!(
            photograph(&mut gpu, document.scene().unwrap(), Shot::plain(Size::new(8 + count as u32 % 4, 8)), &|_| true)
                .is_ok()
        );
        gpu.tidy();
        gpu.objects()
    };
    let counts: Vec<usize> = (0..saves).map(save).collect();
    println!("{} objects at most", counts.iter().max().unwrap());
    assert_eq!(counts[..saves / 2].iter().max(), counts[saves / 2..].iter().max());
}

#[test]
fn two_windows_on_one_folder_keep_each_others_presets() {
    let folder = Folder::with("a.frag", flat("uniform float level;", "level"));
    let mut windows = [0.2, 0.4].map(|level| {
        let mut session = Session::open(&folder, "a.frag");
        session.set("level", &[level]);
        session
    });
    let save = |name: &str| Command::SavePreset(name.into());
    windows[0].apply(save("one"));
    windows[1].apply(save("two"));
    windows[1].apply(save("one"));
    assert_eq!(windows[1].codes(), ["preset-exists"]);
    assert_eq!(["one", "two"].map(|name| folder.colour(&format!("a.frag --preset {name}"))[0]), [51, 102]);
    // The first cannot take back its save once the second has written over it.
    windows[1].apply(Command::UpdatePreset("one".into()));
    windows[0].apply(Command::Undo);
    assert_eq!(folder.colour("a.frag --preset one")[0], 102);
}

#[cfg(unix)]
#[test]
fn a_write_with_no_room_leaves_the_old_file_whole() {
    let folder = Folder::with("a.frag", flat("uniform float level;", "level"));
    folder.succeed("preset save kept a.frag --set level=0.2");
    folder.write("out.png", "old");
    let before = folder.read("presets/a/kept.toml");
    for line in ["preset save kept a.frag --force --set level=1", "render a.frag --size 8x8 -o out.png"] {
        let script = format!("trap '' XFSZ; ulimit -f 0; MESA_SHADER_CACHE_DISABLE=true exec \"$0\" {line}");
        let mut shell = std::process::Command::new("sh");
        let output =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_relight")]).current_dir(folder.path("")).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"), "{output:?}");
    }
    assert_eq!([folder.read("presets/a/kept.toml"), folder.read("out.png")], [before, "old".into()]);
    assert_eq!(std::fs::read_dir(folder.path("presets/a")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_shader_that_the_driver_cannot_hold_is_an_error_and_a_large_one_that_it_can_is_drawn() {
    let array = "mat4 a[999999]; uniform int k;";
    let folder = Folder::with("a.frag", flat(array, "(a[k] = mat4(gl_FragCoord.x), a[int(gl_FragCoord.y)][0])"));
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        "ulimit -c 0; ulimit -v 1000000; LP_NUM_THREADS=2 MALLOC_ARENA_MAX=2 exec \"$0\" render a.frag -o a.png",
        env!("CARGO_BIN_EXE_relight"),
    ]);
    let ran = crate::support::Ran::of(shell.current_dir(folder.path("")));
    assert!(ran.status == 1 && ran.err.contains("is too large for") && ran.err.contains("a.frag"), "{}", ran.err);

    folder.write("a.frag", flat("float a[3000];", "(a[2999] = 0.4)"));
    assert_eq!(folder.colour("a.frag"), [102; 3]);
}
