//! The real window on a private X server, driven with xdotool and judged by its pixels.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::support::{Folder, PATIENCE, example, flat};

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;

/// Killed when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Desktop {
    display: String,
    _server: Running,
    folder: Folder,
}

impl Desktop {
    fn new(folder: Folder) -> Self {
        let screen = format!("{WIDTH}x{HEIGHT}x24");
        let arguments = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &screen, "-fbdir"];
        let mut server = Running(
            Command::new("Xvfb")
                .args(arguments)
                .arg(folder.path(""))
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server, folder }
    }

    fn launch(&self, arguments: &str, scale: &str) -> Running {
        let mut program = self.folder.program(&format!("{arguments} --size {WIDTH}x{HEIGHT}"));
        Running(
            program
                .env("DISPLAY", &self.display)
                .env("WINIT_X11_SCALE_FACTOR", scale)
                // No dialog of the real desktop's is to open.
                .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
                .env("PATH", self.folder.path("bin"))
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    }

    fn xdotool(&self, line: &str) {
        assert!(
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).status().unwrap().success()
        );
    }

    /// Presses at `from`, and holds the button at `to` until the screen shows what is `expected`.
    #[track_caller]
    fn drag(&self, from: (u32, u32), to: (u32, u32), expected: impl Fn(&RgbImage) -> bool) {
        // egui finds what is under the pointer as of the frame before, so the press waits for the hover to show.
        let before = self.screen();
        self.xdotool(&format!("mousemove {} {}", from.0, from.1));
        self.until(|screen| *screen != before);
        let hovered = self.screen();
        self.xdotool("mousedown 1");
        self.until(|screen| *screen != hovered);
        self.xdotool(&format!("mousemove {} {}", to.0, to.1));
        self.until(expected);
        self.xdotool("mouseup 1");
    }

    fn screen(&self) -> RgbImage {
        let dump = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels = dump[dump.len() - (4 * WIDTH * HEIGHT) as usize..].as_chunks::<4>().0;
        RgbImage::from_vec(WIDTH, HEIGHT, pixels.iter().flat_map(|&[blue, green, red, _]| [red, green, blue]).collect())
            .unwrap()
    }

    #[track_caller]
    fn until(&self, condition: impl Fn(&RgbImage) -> bool) -> RgbImage {
        let limit = Instant::now() + PATIENCE;
        loop {
            let screen = self.screen();
            if condition(&screen) {
                return screen;
            }
            assert!(Instant::now() < limit, "the screen never showed it");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

fn share(screen: &RgbImage, color: [u8; 3]) -> f32 {
    screen.pixels().filter(|pixel| pixel.0 == color).count() as f32 / (WIDTH * HEIGHT) as f32
}

/// The middle of the pixels that pass `test`.
fn middle(screen: &RgbImage, test: impl Fn(u32, [u8; 3]) -> bool) -> Option<(u32, u32)> {
    let found: Vec<_> = screen
        .enumerate_pixels()
        .filter(|(x, _, pixel)| test(*x, pixel.0))
        .map(|(x, y, _)| (u64::from(x), u64::from(y)))
        .collect();
    let mean = |sum: u64| sum.checked_div(found.len() as u64).map(|mean| mean as u32);
    mean(found.iter().map(|at| at.0).sum()).zip(mean(found.iter().map(|at| at.1).sum()))
}

const ERROR: [u8; 3] = [255, 115, 110];
const SLIDER: [u8; 3] = [122, 90, 46];

#[test]
fn edit_error_fix_slider_and_a_kill() {
    let desktop = Desktop::new(Folder::with("a.frag", flat("", "1, 0, 0")));
    let program = desktop.launch("a.frag", "1");
    desktop.until(|screen| share(screen, [255, 0, 0]) >= 0.7);

    desktop.folder.write("a.frag", flat("", "vec3(0, 1, 0).xyz"));
    desktop.until(|screen| share(screen, [0, 255, 0]) >= 0.7);

    desktop.folder.write("a.frag", flat("", "oops"));
    let screen = desktop.until(|screen| share(screen, ERROR) > 0.001);
    assert!(share(&screen, [0, 255, 0]) > 0.35 && screen.get_pixel(400, 650).0 != [0, 255, 0]);

    desktop.folder.write("a.frag", flat("uniform float x = 0.6; // @range(0, 1)", "0, 0, x"));
    let screen = desktop.until(|screen| share(screen, [0, 0, 153]) >= 0.7 && share(screen, ERROR) == 0.0);
    let rail = (80..130)
        .find_map(|y| (1100..WIDTH).find(|&x| screen.get_pixel(x, y).0 == SLIDER).map(|x| (x + 10, y + 1)))
        .unwrap();
    desktop.drag(rail, (WIDTH - 2, rail.1), |screen| share(screen, [0, 0, 255]) >= 0.7);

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
}

#[test]
fn dragging_a_light_moves_its_highlight() {
    let desktop = Desktop::new(Folder::new());
    let options = "--model sphere --camera 0,0,6 --light 2,0,2 --set albedo=0 --set ambient=0 --set lightColor=0,9,0 --background 0,0,1";
    let _program = desktop.launch(&format!("'{}' {options}", example("per_pixel")), "1");
    let highlight = |screen: &RgbImage| middle(screen, |x, color| color == [0, 255, 0] && (360..630).contains(&x));
    let bulb = |screen: &RgbImage| middle(screen, |x, color| color == [0, 255, 0] && (700..980).contains(&x));
    let screen = desktop.until(|screen| highlight(screen).is_some_and(|at| at.0 > 520) && bulb(screen).is_some());
    let from = bulb(&screen).unwrap();
    desktop.drag(from, (984 - from.0, from.1), |screen| highlight(screen).is_some_and(|at| at.0 < 465));
}

#[test]
fn at_scale_factor_2_the_picture_has_a_pixel_for_each_of_the_screens() {
    let desktop = Desktop::new(Folder::with("a.frag", flat("", "mod(floor(gl_FragCoord.x), 2.0), 0, 1")));
    let _program = desktop.launch("a.frag", "2");
    let screen = desktop.until(|screen| share(screen, [255, 0, 255]) > 0.2);
    assert!((0..600).all(|x| screen.get_pixel(x, 300).0 == [255 * (x % 2) as u8, 0, 255]));
    assert_ne!(screen.get_pixel(0, 60).0, [0, 0, 255], "the top bar is twice as high");
}

#[cfg(target_os = "linux")]
#[test]
fn dialogs_open_and_export_and_the_lack_of_one_is_reported() {
    let desktop = Desktop::new(Folder::with("a.frag", flat("", "1, 0, 0")));
    let (folder, _program) = (&desktop.folder, desktop.launch("a.frag", "1"));
    desktop.until(|screen| share(screen, [255, 0, 0]) >= 0.7);
    desktop.xdotool("search --name relight windowfocus --sync key ctrl+o");
    desktop.until(|screen| share(screen, ERROR) > 0.001);

    folder.write("b.frag", flat("", "0, 1, 0"));
    folder.write("bin/zenity", "#!/bin/sh\necho \"$PWD/b.frag\"\n");
    std::fs::set_permissions(folder.path("bin/zenity"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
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
}
