//! A private X server for the real window, which is driven with xdotool and judged by its pixels.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::support::{Folder, PATIENCE, windows_build};

pub const WIDTH: u32 = 1280;
pub const HEIGHT: u32 = 720;

/// Killed when dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Desktop {
    pub display: String,
    _server: Running,
    /// Mesa gives its renderer the name of a GPU, so that relight takes the path that it takes on one.
    seems_hardware: bool,
    pub folder: Folder,
}

impl Desktop {
    pub fn new(folder: Folder) -> Self {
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
        Self { display: format!(":{number}"), _server: server, seems_hardware: false, folder }
    }

    /// Pictures reach this one's window as shared textures.
    pub fn with_gpu(folder: Folder) -> Self {
        let mut desktop = Self::new(folder);
        desktop.seems_hardware = true;
        desktop
    }

    /// Runs a test once with pictures that are copied to the window, and once with shared ones.
    pub fn both_ways(folder: impl Fn() -> Folder, test: impl Fn(&Self)) {
        test(&Self::new(folder()));
        test(&Self::with_gpu(folder()));
    }

    pub fn program(&self, arguments: &str) -> Command {
        let mut program = self.folder.program(&format!("{arguments} --size {WIDTH}x{HEIGHT}"));
        program.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1").stderr(Stdio::null());
        if self.seems_hardware {
            program.env("force_gl_renderer", "Some GPU");
        }
        // No dialog of the real desktop's is to open.
        program.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("PATH", self.folder.path("bin"));
        program
    }

    pub fn launch(&self, arguments: &str, scale: &str) -> Running {
        Running(self.program(arguments).env("WINIT_X11_SCALE_FACTOR", scale).spawn().unwrap())
    }

    /// Runs one of X's own programs, and returns what it prints.
    pub fn ask(&self, program: &str, arguments: &[&str]) -> String {
        let output = Command::new(program).args(arguments).env("DISPLAY", &self.display).output().unwrap();
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// The text stays on the clipboard for as long as the result lives.
    pub fn copy(&self, text: &str) -> Running {
        self.folder.write("clipboard.txt", text);
        let mut xclip = Command::new("xclip");
        xclip.args(["-quiet", "-selection", "clipboard"]).arg(self.folder.path("clipboard.txt"));
        let owner = Running(xclip.env("DISPLAY", &self.display).stderr(Stdio::null()).spawn().unwrap());
        self.until(|_| self.ask("xclip", &["-out", "-selection", "clipboard"]) == text);
        owner
    }

    /// Drags the inspector's first slider to its end, until the screen shows what is `expected`.
    #[track_caller]
    pub fn drag_first_slider(&self, expected: impl Fn(&RgbImage) -> bool) {
        let rail = |screen: &RgbImage| {
            (80..160).find_map(|y| (1100..WIDTH).find(|&x| screen.get_pixel(x, y).0 == SLIDER).map(|x| (x + 10, y + 1)))
        };
        let from = rail(&self.until(|screen| rail(screen).is_some())).unwrap();
        self.drag(from, (WIDTH - 2, from.1), expected);
    }

    /// Waits until most of the screen has this colour, and no error is on it.
    #[track_caller]
    pub fn until_shows(&self, color: [u8; 3]) -> RgbImage {
        self.until(|screen| share(screen, color) >= 0.7 && share(screen, ERROR) == 0.0)
    }

    pub fn xdotool(&self, line: &str) {
        assert!(
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).status().unwrap().success()
        );
    }

    /// Presses at `from`, and holds the button at `to` until the screen shows what is `expected`.
    #[track_caller]
    pub fn drag(&self, from: (u32, u32), to: (u32, u32), expected: impl Fn(&RgbImage) -> bool) {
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

    pub fn screen(&self) -> RgbImage {
        let dump = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels = dump[dump.len() - (4 * WIDTH * HEIGHT) as usize..].as_chunks::<4>().0;
        RgbImage::from_vec(WIDTH, HEIGHT, pixels.iter().flat_map(|&[blue, green, red, _]| [red, green, blue]).collect())
            .unwrap()
    }

    #[track_caller]
    pub fn until(&self, condition: impl Fn(&RgbImage) -> bool) -> RgbImage {
        let limit = Instant::now() + PATIENCE;
        loop {
            let screen = self.screen();
            if condition(&screen) {
                return screen;
            }
            if Instant::now() > limit {
                let shot = format!("{}/screen{}.png", env!("CARGO_TARGET_TMPDIR"), self.display.replace(':', "-"));
                screen.save(&shot).unwrap();
                panic!("the screen never showed it: see {shot}");
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Desktop {
    /// Wine's server stays with the first X server that it has met, so each desktop needs a new one.
    fn drop(&mut self) {
        if windows_build().is_some() {
            for option in ["--kill", "--wait"] {
                let _ = Command::new(std::env::var_os("WINESERVER").unwrap()).arg(option).status();
            }
        }
    }
}

pub fn share(screen: &RgbImage, color: [u8; 3]) -> f32 {
    screen.pixels().filter(|pixel| pixel.0 == color).count() as f32 / (WIDTH * HEIGHT) as f32
}

/// The middle of the pixels that pass `test`.
pub fn middle(screen: &RgbImage, test: impl Fn(u32, [u8; 3]) -> bool) -> Option<(u32, u32)> {
    let found: Vec<_> = screen
        .enumerate_pixels()
        .filter(|(x, _, pixel)| test(*x, pixel.0))
        .map(|(x, y, _)| (u64::from(x), u64::from(y)))
        .collect();
    let mean = |sum: u64| sum.checked_div(found.len() as u64).map(|mean| mean as u32);
    mean(found.iter().map(|at| at.0).sum()).zip(mean(found.iter().map(|at| at.1).sum()))
}

pub const ERROR: [u8; 3] = [255, 115, 110];
const SLIDER: [u8; 3] = [122, 90, 46];
