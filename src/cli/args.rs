//! The grammar of the command line.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use glam::{IVec2, Vec3};

use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Adjustments, PathKind, Request};
use crate::interface::Size;
use crate::scene::ModelSource;

const LONGEST_SIDE: u32 = 8192;

/// A live GLSL lighting playground: save a shader, and see it lit.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: WindowArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write an editable example. Nothing is overwritten
    New {
        dir: PathBuf,
        /// Which one, such as point, spot or ggx
        #[arg(long, value_name = "EXAMPLE", default_value = "default")]
        from: String,
    },
    /// Draw the picture into a PNG. No display is needed
    Render {
        #[arg(short, long, value_name = "OUT.png")]
        output: PathBuf,
        #[command(flatten)]
        view: View,
        #[command(flatten)]
        scene: Scene,
    },
    /// Report errors and warnings
    Check {
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Fail on warnings too
        #[arg(long)]
        strict: bool,
        #[command(flatten)]
        scene: Scene,
    },
    /// List the inputs and numbers, each with its role and the reason for it
    Inspect {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        scene: Scene,
    },
    /// Print the value of every input and local of the fragment shader at one pixel
    Probe {
        /// From the top left
        #[arg(long, value_name = "X,Y", value_parser = pixel)]
        pixel: IVec2,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        scene: Scene,
    },
    /// Print a light's measured curves as CSV
    Plot {
        /// Which light, as `inspect` names it. The default is the first
        #[arg(long, value_name = "LIGHT")]
        of: Option<String>,
        #[command(flatten)]
        scene: Scene,
    },
    /// List or save a shader's presets
    #[command(subcommand)]
    Preset(PresetCommand),
}

#[derive(Subcommand)]
pub enum PresetCommand {
    /// Print their names
    List {
        #[command(flatten)]
        scene: Scene,
    },
    /// Save the scene options as a preset
    Save {
        name: String,
        /// Replace a preset of that name
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        scene: Scene,
    },
}

#[derive(Args)]
pub struct View {
    /// Show a variable in false colour
    #[arg(long, value_name = "FUNCTION.VARIABLE", group = "showing")]
    pub show: Option<String>,
    /// Mark NaN, infinite, negative and clipped pixels
    #[arg(long, group = "showing")]
    pub faults: bool,
    /// Another shader, or a preset of this one, for the right-hand side
    #[arg(long, value_name = "OTHER", group = "showing")]
    pub compare: Option<PathBuf>,
    /// How to show the two
    #[arg(long, requires = "compare", value_enum, default_value = "side-by-side")]
    pub split: Split,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Split {
    SideBySide,
    Wipe,
    Difference,
}

#[derive(Args)]
pub struct WindowArgs {
    /// Look at the files now and then, for mounts that send no change events
    #[arg(long)]
    pub poll: bool,
    /// How to open a file at a line, such as "code -g {file}:{line}:{column}"
    #[arg(long, value_name = "COMMAND", env = "RELIGHT_EDITOR")]
    pub editor: Option<String>,
    #[command(flatten)]
    pub scene: Scene,
}

#[derive(Args)]
#[command(next_help_heading = "Scene options")]
pub struct Scene {
    /// A shader stage, a folder of shaders, a model or an image. One stage finds its partner
    #[arg(value_name = "PATH", help_heading = None::<&str>)]
    paths: Vec<PathBuf>,
    /// Pixels of the window or the image
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<Size>,
    /// scene, sphere, plane, cube, torus, lowpoly, or an OBJ file
    #[arg(long, value_name = "NAME|FILE")]
    model: Option<PathBuf>,
    /// The eye, which looks at the origin
    #[arg(long, value_name = "X,Y,Z", value_parser = eye, allow_hyphen_values = true)]
    camera: Option<Vec3>,
    /// Put every light there, aimed at the origin
    #[arg(long, value_name = "X,Y,Z", value_parser = triple, allow_hyphen_values = true)]
    light: Option<Vec3>,
    /// Set a uniform, a sampler's image or a number in the code
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Apply a preset before the other options
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Which function to show, in a file with no `main`
    #[arg(long, value_name = "FUNCTION")]
    entry: Option<String>,
    /// The moment to show
    #[arg(long, value_name = "SECONDS", value_parser = number, allow_hyphen_values = true)]
    time: Option<f64>,
    /// From 0 to 1
    #[arg(long, value_name = "R,G,B", value_parser = color)]
    background: Option<Vec3>,
    /// Also look for includes here
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = define)]
    define: Vec<String>,
}

impl Scene {
    /// With no shader among the paths, the request has none.
    pub fn read(&self) -> Result<(Request, Adjustments), Diagnostic> {
        let absolute =
            |path: &PathBuf| std::path::absolute(path).map_err(|error| Diagnostic::about(path, Code::WrongCall, error));
        let mut request = Request {
            paths: Vec::new(),
            include_folders: self.include.iter().map(absolute).collect::<Result<_, _>>()?,
            defines: self.define.clone(),
        };
        let model = match &self.model {
            Some(model) => Some(
                model
                    .to_str()
                    .and_then(|name| name.parse().ok())
                    .map_or(ModelSource::File(absolute(model)?), ModelSource::BuiltIn),
            ),
            None => None,
        };
        let Self { preset, camera, light, entry, time, background, .. } = self;
        let mut adjustments = Adjustments {
            preset: preset.clone(),
            model,
            camera: *camera,
            light: *light,
            entry: entry.clone(),
            time: *time,
            background: *background,
            values: self.set.clone(),
            images: Vec::new(),
        };
        for path in &self.paths {
            match PathKind::of(path) {
                PathKind::Shader => request.paths.push(absolute(path)?),
                PathKind::Image => adjustments.images.push(absolute(path)?),
                PathKind::Model if adjustments.model.is_some() => return Err(second_model(path)),
                PathKind::Model => adjustments.model = Some(ModelSource::File(absolute(path)?)),
            }
        }
        Ok((request, adjustments))
    }
}

fn second_model(path: &Path) -> Diagnostic {
    Diagnostic::about(path, Code::WrongCall, "only one model can be shown, and another is given")
}

fn number(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() < 1e18)
        .ok_or(format!("`{text}` is not a finite number"))
}

fn triple(text: &str) -> Result<Vec3, String> {
    match text.split(',').map(number).collect::<Result<Vec<_>, _>>()?[..] {
        [x, y, z] => Ok(Vec3::new(x as f32, y as f32, z as f32)),
        _ => Err("give three numbers with commas between them".into()),
    }
}

fn eye(text: &str) -> Result<Vec3, String> {
    Some(triple(text)?)
        .filter(|eye| eye.length() > 0.0)
        .ok_or("the camera looks at the origin, so it cannot be there".into())
}

fn color(text: &str) -> Result<Vec3, String> {
    Some(triple(text)?)
        .filter(|color| color.min_element() >= 0.0 && color.max_element() <= 1.0)
        .ok_or("colours run from 0 to 1".into())
}

fn size(text: &str) -> Result<Size, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(Size::new(side(width)?, side(height)?)));
    size.ok_or(format!("give a width and a height from 1 to {LONGEST_SIDE}, as in 1280x720"))
}

fn pixel(text: &str) -> Result<IVec2, String> {
    let whole = |text: &str| text.trim().parse::<u16>().ok().map(i32::from);
    let pixel = text.split_once(',').and_then(|(x, y)| Some(IVec2::new(whole(x)?, whole(y)?)));
    pixel.ok_or("give two whole numbers, as in 640,360".into())
}

fn assignment(text: &str) -> Result<(String, String), String> {
    text.split_once('=').map(|(name, value)| (name.trim().into(), value.trim().into())).ok_or("give NAME=VALUE".into())
}

fn define(text: &str) -> Result<String, String> {
    let is_valid = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && !text.contains(['\n', '\r']);
    if is_valid { Ok(text.into()) } else { Err("give NAME or NAME=VALUE, on one line".into()) }
}
