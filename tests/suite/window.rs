//! The real window.

use image::RgbImage;

use crate::desktop::{Desktop, ERROR, HEIGHT, WIDTH, middle, share};
use crate::support::{Folder, example, flat};

#[test]
fn edit_error_fix_slider_and_a_kill() {
    Desktop::both_ways(
        || Folder::with("a.frag", flat("", "1, 0, 0")),
        |desktop| {
            let program = desktop.launch("a.frag", "1");
            desktop.until(|screen| share(screen, [255, 0, 0]) >= 0.7);

            desktop.folder.write("a.frag", flat("", "vec3(0, 1, 0).xyz"));
            desktop.until(|screen| share(screen, [0, 255, 0]) >= 0.7);

            desktop.folder.write("a.frag", flat("", "oops"));
            let screen = desktop.until(|screen| share(screen, ERROR) > 0.001);
            assert!(share(&screen, [0, 255, 0]) > 0.35 && screen.get_pixel(400, 650).0 != [0, 255, 0]);

            desktop.folder.write("a.frag", flat("uniform float x = 0.6; // @range(0, 1)", "0, 0, x"));
            desktop.until_shows([0, 0, 153]);
            desktop.drag_first_slider(|screen| share(screen, [0, 0, 255]) >= 0.7);

            let remembered = || {
                std::fs::read_dir(desktop.folder.path("home/state/relight/shaders"))
                    .unwrap()
                    .flatten()
                    .filter_map(|entry| std::fs::read_to_string(entry.path()).ok())
                    .collect::<String>()
            };
            desktop.until(|_| remembered().contains("x = { value = 1,"));
            drop(program);
            desktop.until(|screen| share(screen, [0, 0, 255]) == 0.0);
            let _program = desktop.launch("a.frag", "1");
            desktop.until(|screen| share(screen, [0, 0, 255]) >= 0.7);
        },
    );
}

#[test]
fn dragging_a_light_moves_its_highlight() {
    Desktop::both_ways(Folder::new, |desktop| {
        let options = "--model sphere --camera 0,0,6 --light 2,0,2 --set albedo=0 --set ambient=0 --set lightColor=0,9,0 --background 0,0,1";
        let _program = desktop.launch(&format!("'{}' {options}", example("per_pixel")), "1");
        let highlight = |screen: &RgbImage| middle(screen, |x, color| color == [0, 255, 0] && (360..630).contains(&x));
        let bulb = |screen: &RgbImage| middle(screen, |x, color| color == [0, 255, 0] && (700..980).contains(&x));
        let screen = desktop.until(|screen| highlight(screen).is_some_and(|at| at.0 > 520) && bulb(screen).is_some());
        let from = bulb(&screen).unwrap();
        desktop.drag(from, (984 - from.0, from.1), |screen| highlight(screen).is_some_and(|at| at.0 < 465));
    });
}

#[test]
fn at_scale_factor_2_the_picture_has_a_pixel_for_each_of_the_screens() {
    Desktop::both_ways(
        || Folder::with("a.frag", flat("", "mod(floor(gl_FragCoord.x), 2.0), 0, 1")),
        |desktop| {
            let _program = desktop.launch("a.frag", "2");
            let screen = desktop.until(|screen| share(screen, [255, 0, 255]) > 0.2);
            assert!((0..600).all(|x| screen.get_pixel(x, 300).0 == [255 * (x % 2) as u8, 0, 255]));
            assert_ne!(screen.get_pixel(0, 60).0, [0, 0, 255], "the top bar is twice as high");
        },
    );
}

#[cfg(target_os = "linux")]
#[test]
fn dialogs_open_and_export_and_the_lack_of_one_is_reported() {
    Desktop::both_ways(
        || Folder::with("a.frag", flat("", "1, 0, 0")),
        |desktop| {
            let (folder, _program) = (&desktop.folder, desktop.launch("a.frag", "1"));
            desktop.until(|screen| share(screen, [255, 0, 0]) >= 0.7);
            desktop.xdotool("search --name relight windowfocus --sync key ctrl+o");
            desktop.until(|screen| share(screen, ERROR) > 0.001);

            folder.write("b.frag", flat("", "0, 1, 0"));
            folder.write("bin/zenity", "#!/bin/sh\necho \"$PWD/b.frag\"\n");
            std::fs::set_permissions(folder.path("bin/zenity"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
                .unwrap();
            desktop.xdotool("key ctrl+o");
            desktop.until(|screen| share(screen, [0, 255, 0]) >= 0.7 && share(screen, ERROR) == 0.0);

            // The user types a name with no extension, so the dialog sees no file to warn of.
            folder.write("bin/zenity", "#!/bin/sh\necho \"$PWD/shot\"\n");
            folder.write("shot.png", "mine");
            desktop.xdotool("key ctrl+e");
            desktop.until(|screen| share(screen, [0, 255, 0]) < 0.1);
            desktop.xdotool("key Return");
            desktop.until(|_| folder.path("shot2.png").exists());
            assert_eq!(folder.read("shot.png"), "mine");
        },
    );
}

#[test]
fn the_window_has_an_icon() {
    let desktop = Desktop::new(Folder::with("a.frag", flat("", "1, 0, 0")));
    let _program = desktop.launch("a.frag", "1");
    desktop.until_shows([255, 0, 0]);
    let icon = desktop.ask("xprop", &["-name", "a.frag - relight", "-notype", "32c", "_NET_WM_ICON"]);
    assert!(icon.contains(" = 64, 64, "), "{icon}");
}

#[test]
fn a_draft_of_a_slow_animation_is_stretched_smoothly_over_the_whole_picture() {
    let declarations = "uniform float time; uniform vec2 resolution;
        float slow() { float x = gl_FragCoord.y; for (int i = 0; i < 3000; i++) x = sin(x + time); return x; }";
    // It is red only while it is reduced, and its green has a stripe for each of its own pixels.
    let text = flat(declarations, "step(resolution.x, 600.0), mod(floor(gl_FragCoord.x), 2.0), step(2.0, slow())");
    Desktop::both_ways(
        || Folder::with("a.frag", &text),
        |desktop| {
            let _program = desktop.launch("a.frag", "1");
            let is_draft = |screen: &RgbImage, x, y| matches!(screen.get_pixel(x, y).0, [255, _, 0]);
            let screen = desktop.until(|screen| is_draft(screen, 4, 40) && is_draft(screen, 975, 660));
            assert!((100..200).any(|x| (40..215).contains(&screen.get_pixel(x, 300).0[1])));
        },
    );
}

/// In software, the window paints only what has changed since its last frame.
#[test]
fn nothing_is_left_behind_by_a_save_a_dialog_a_resize_or_hiding_the_window() {
    let text = |left: u32| {
        flat("", &format!("all(lessThan(abs(gl_FragCoord.xy - vec2({left}.0, 200.0) - 50.0), vec2(50.0))), 0, 1"))
    };
    let shows_square_at = |screen: &RgbImage, left: u32| {
        let is_picture = |x, y| matches!(screen.get_pixel(x, y).0, [0 | 255, 0, 255]);
        let square = middle(screen, |_, color| color == [255, 0, 255]);
        let has_square = share(screen, [255, 0, 255]) == 10_000.0 / (WIDTH * HEIGHT) as f32;
        has_square
            && square.is_some_and(|(x, _)| x == left + 49)
            && (0..900).all(|x| (100..600).all(|y| is_picture(x, y)))
    };
    Desktop::both_ways(
        || Folder::with("a.frag", text(100)),
        |desktop| {
            let on_window = |action: &str| desktop.xdotool(&format!("search --name relight {action}"));
            let _program = desktop.launch("a.frag", "1");
            desktop.until(|screen| shows_square_at(screen, 100));
            desktop.folder.write("a.frag", text(533));
            desktop.until(|screen| shows_square_at(screen, 533));

            on_window("windowfocus --sync key F1");
            desktop.until(|screen| share(screen, [0, 0, 255]) < 0.6);
            desktop.xdotool("key Escape");
            desktop.until(|screen| shows_square_at(screen, 533));

            on_window("windowsize --sync 800 500");
            desktop.until(|screen| screen.get_pixel(2, 250).0 == [0, 0, 255] && screen.get_pixel(790, 250).0[2] < 100);
            on_window("windowsize --sync 1280 720");
            desktop.until(|screen| shows_square_at(screen, 533));

            on_window("windowunmap --sync");
            desktop.until(|screen| share(screen, [0, 0, 255]) == 0.0);
            on_window("windowmap --sync");
            desktop.until(|screen| shows_square_at(screen, 533) && screen.get_pixel(WIDTH - 5, 600).0 != [0; 3]);
        },
    );
}
