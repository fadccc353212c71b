//! A scratch folder, the program run in it, pictures, and a playground without a window.

use std::path::{Path, PathBuf};
use std::process::Command as Process;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use glam::{Vec3, vec3};
use image::RgbImage;
use relight::app::{Command, Playground, State, Surroundings};
use relight::base::interface::Size;
use relight::base::watch::Method;
use relight::lang::analysis::Request;
use relight::model::params::Value;
use relight::model::store::state::UserFolders;
use relight::render::document::Adjustments;

/// How long a condition may take before the test fails. Nothing waits for this long when all is well.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A fragment shader that covers the picture with `color`.
pub fn flat(declarations: &str, color: &str) -> String {
    format!("#version 330 core\n{declarations}\nout vec4 o;\nvoid main() {{\n    o = vec4(vec3({color}), 1.0);\n}}\n")
}

/// A fragment shader that paints the model with `color`, from its `uv`, its `normal` or its `position`.
pub fn painted(declarations: &str, color: &str) -> String {
    flat(&format!("in vec3 position, normal; in vec2 uv; {declarations}"), &format!("{color}) + 0.0 * vec3(normal"))
}

#[track_caller]
pub fn assert_near(found: [u8; 3], wanted: [u8; 3]) {
    assert!(found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) <= 2), "{found:?} is not {wanted:?}");
}

pub fn example(name: &str) -> String {
    format!("{}/shaders/{name}.frag", env!("CARGO_MANIFEST_DIR"))
}

/// `scripts/other-systems` names the Windows program here. The tests then run that one, under Wine.
pub fn windows_build() -> Option<PathBuf> {
    std::env::var_os("RELIGHT_WINDOWS_BUILD").map(PathBuf::from)
}

/// The files in one of the folders beside the tests, by name.
pub fn fixtures(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite").join(folder)).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

/// Holds Mesa to the OpenGL that has this version of GLSL.
pub fn hold_to(process: &mut Process, glsl: u32) -> &mut Process {
    process.env("MESA_GL_VERSION_OVERRIDE", format!("{}.{}", glsl / 100, glsl % 100 / 10));
    process.env("MESA_GLSL_VERSION_OVERRIDE", glsl.to_string())
}

/// The mean difference between two pictures' channels, in levels of 255.
pub fn mean_difference(first: &RgbImage, second: &RgbImage) -> f64 {
    assert_eq!(first.dimensions(), second.dimensions());
    let sum: u64 = first.iter().zip(second.iter()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum();
    sum as f64 / first.len() as f64
}

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(process: &mut Process) -> Self {
        let output = process.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap_or_else(|| panic!("{output:?}")),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("relight é ").tempdir().unwrap())
    }

    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, content);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program, to be run here with a home of its own and no display. `line` is split as a shell would.
    pub fn program(&self, line: &str) -> Process {
        let Some(build) = windows_build() else { return self.native_program(line) };
        let mut process = Process::new(std::env::var_os("WINE").unwrap());
        process.arg(build).args(shlex::split(line).unwrap()).current_dir(self.path(""));
        process
    }

    /// As [`Folder::program`], but never the Windows build.
    pub fn native_program(&self, line: &str) -> Process {
        let mut process = Process::new(env!("CARGO_BIN_EXE_relight"));
        process
            .args(shlex::split(line).unwrap())
            .current_dir(self.path(""))
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        process.env("XDG_STATE_HOME", self.path("home/state")).env("XDG_DATA_HOME", self.path("home/data"));
        process
    }

    /// Paths in the output have forward slashes, whichever build has printed them.
    pub fn run(&self, line: &str) -> Ran {
        let mut ran = Ran::of(&mut self.program(line));
        if windows_build().is_some() {
            let separator = if line.contains("--json") { r"\\" } else { r"\" };
            ran.out = ran.out.replace(separator, "/");
            ran.err = ran.err.replace('\\', "/");
        }
        ran
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    #[track_caller]
    pub fn succeed(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.status, 0, "{line}: {}", ran.err);
        ran.out
    }

    #[track_caller]
    pub fn render(&self, arguments: &str) -> RgbImage {
        self.succeed(&format!(
            "render -o out.png {arguments}{}",
            if arguments.contains("--size") { "" } else { " --size 96x96" }
        ));
        self.picture("out.png")
    }

    #[track_caller]
    pub fn colour(&self, arguments: &str) -> [u8; 3] {
        self.render(arguments).get_pixel(48, 48).0
    }

    /// Each diagnostic of `check`, as `code file:line:column`.
    pub fn check(&self, arguments: &str) -> Vec<String> {
        let report: serde_json::Value =
            serde_json::from_str(&self.run(&format!("check --json {arguments}")).out).unwrap();
        let describe = |one: &serde_json::Value| {
            format!(
                "{} {}:{}:{}",
                one["code"].as_str().unwrap(),
                one["file"].as_str().unwrap_or(""),
                one["line"],
                one["column"]
            )
        };
        report["diagnostics"].as_array().unwrap().iter().map(|one| describe(one).replace(":null", "")).collect()
    }

    /// As [`Folder::check`], but without the warning that an older driver gives for a shader's `#version`.
    pub fn check_on_any_driver(&self, arguments: &str) -> Vec<String> {
        self.check(arguments).into_iter().filter(|own| !own.starts_with("version-lowered")).collect()
    }

    pub fn inspect(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeed(&format!("inspect --json {arguments}"))).unwrap()
    }

    pub fn parameter(&self, arguments: &str, name: &str) -> serde_json::Value {
        let all = self.inspect(arguments);
        all["parameters"]
            .as_array()
            .unwrap()
            .iter()
            .find(|one| one["name"] == name)
            .unwrap_or_else(|| panic!("no {name} in {all:#}"))
            .clone()
    }
}

/// A point of the unit sphere, which is its normal too, as seen by `--camera`.
pub fn on_sphere(eye: Vec3, picture: &RgbImage, x: u32, y: u32) -> Option<Vec3> {
    let forward = -eye.normalize();
    let (right, spread) = (forward.cross(Vec3::Y).normalize(), 22.5_f32.to_radians().tan());
    let [across, down] = [x, y].map(|at| ((at as f32 + 0.5) / picture.width() as f32 * 2.0 - 1.0) * spread);
    let ray = (forward + right * across - right.cross(forward) * down).normalize();
    let (nearest, miss) = (-ray.dot(eye), eye.reject_from(ray).length());
    (miss < 0.93).then(|| eye + ray * (nearest - (1.0 - miss * miss).sqrt()))
}

pub const EYE: Vec3 = vec3(2.0, 1.0, 2.5);
pub const LIGHT: Vec3 = vec3(0.5, 2.0, 2.5);
pub const ON_SPHERE: &str = "--model sphere --camera 2,1,2.5 --light 0.5,2,2.5 --size 200x200";

/// Asserts that a picture taken `ON_SPHERE` is within 2 levels of `formula`. Where the formula bends by more than that
/// from one pixel to the next, as at a hard edge, no one value is right for a pixel and it is left out.
#[track_caller]
pub fn assert_matches(picture: &RgbImage, formula: impl Fn(Vec3) -> Vec3) {
    let level = |x, y| on_sphere(EYE, picture, x, y).map(|point| formula(point).clamp(Vec3::ZERO, Vec3::ONE) * 255.0);
    let (mut compared, mut range) = (0, (255.0_f32, 0.0_f32));
    for (x, y, pixel) in picture.enumerate_pixels().filter(|(x, y, _)| *x > 0 && *y > 0) {
        let around = [(x - 1, y - 1), (x + 1, y + 1), (x + 1, y - 1), (x - 1, y + 1)].map(|(x, y)| level(x, y));
        let (Some(wanted), [Some(a), Some(b), Some(c), Some(d)]) = (level(x, y), around) else { continue };
        if [a + b, c + d].iter().all(|pair| (*pair - 2.0 * wanted).abs().max_element() < 2.0) {
            let error = (Vec3::from(pixel.0.map(f32::from)) - wanted).abs().max_element();
            assert!(error <= 2.0, "at {x},{y} the picture has {:?} and the formula {wanted}", pixel.0);
            (compared, range) = (compared + 1, (range.0.min(wanted.max_element()), range.1.max(wanted.max_element())));
        }
    }
    assert!(compared > 12_000 && range.1 - range.0 > 40.0, "only {compared} pixels, from {range:?}, were compared");
}

/// What the window runs, without the window.
pub struct Session {
    pub playground: Playground,
    woken: Receiver<()>,
}

impl Session {
    pub fn start(folder: &Folder, path: &Path, method: Method) -> Self {
        let (wake, woken) = channel();
        let folders = UserFolders { state: folder.path("home/state/relight"), data: folder.path("home/data") };
        let surroundings = Surroundings {
            folders,
            method,
            device: Default::default(),
            annotator: relight::shell::ui::annotate,
            wake: Arc::new(move || _ = wake.send(())),
        };
        let mut session = Self {
            playground: Playground::new(
                Request { paths: vec![path.into()], ..Request::default() },
                Adjustments::default(),
                surroundings,
            ),
            woken,
        };
        session.playground.apply(Command::Resize(Size::new(96, 96)));
        session.playground.apply(Command::Play(false));
        session.rest();
        session
    }

    pub fn open(folder: &Folder, name: &str) -> Self {
        Self::start(folder, &folder.path(name), Method::Events)
    }

    pub fn state(&self) -> &State {
        &self.playground.state
    }

    #[track_caller]
    pub fn until(&mut self, condition: impl Fn(&Self) -> bool) {
        let limit = Instant::now() + PATIENCE;
        loop {
            let now = Instant::now();
            self.playground.poll(now);
            if condition(self) {
                return;
            }
            assert!(now < limit, "it never happened. Problems: {:#?}", self.state().problems);
            // A condition may hang on the clock, which wakes nobody.
            let wait = self.playground.deadline(now).unwrap_or(limit).saturating_duration_since(now);
            let _ = self.woken.recv_timeout(wait.min(Duration::from_millis(50)));
        }
    }

    #[track_caller]
    pub fn rest(&mut self) {
        self.until(|session| session.playground.is_at_rest());
    }

    /// As one whole gesture.
    #[track_caller]
    pub fn apply(&mut self, command: Command) {
        self.playground.apply(command);
        self.playground.apply(Command::Hold(false));
        self.rest();
    }

    pub fn set(&mut self, name: &str, numbers: &[f64]) {
        self.apply(Command::Set(name.into(), Value::Numbers(numbers.into())));
    }

    #[track_caller]
    pub fn value(&self, name: &str) -> Vec<f64> {
        let document = &self.state().document;
        document.settings.value(document.params().unwrap().require(name).unwrap()).numbers().into()
    }

    pub fn picture(&self) -> Option<RgbImage> {
        let picture = &self.state().picture.as_ref()?.copied_image()?;
        RgbImage::from_raw(
            picture.size.width,
            picture.size.height,
            relight::model::scene::images::rgb_rows(picture, picture.size),
        )
    }

    pub fn colour(&self) -> Option<[u8; 3]> {
        self.picture().map(|picture| picture.get_pixel(picture.width() / 2, picture.height() / 2).0)
    }

    #[track_caller]
    pub fn until_shows(&mut self, colour: [u8; 3]) {
        self.until(|session| session.colour() == Some(colour));
    }

    pub fn codes(&self) -> Vec<String> {
        self.state().problems.iter().chain(&self.state().failure).map(|problem| problem.code.to_string()).collect()
    }
}
