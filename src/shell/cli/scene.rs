//! The options that every command shares.

use std::path::{Path, PathBuf};

use clap::Args;
use glam::Vec3;

use super::values::{assignment, color, define, eye, number, scale, size, triple, word};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{Blending, Culling, Size};
use crate::lang::analysis::Request;
use crate::lang::host::is_host;
use crate::model::params::ToneMap;
use crate::model::scene::ModelSource;
use crate::model::store::examples;
use crate::render::document::{Adjustments, PathKind};

#[derive(Args)]
#[command(next_help_heading = "Scene options")]
pub struct Scene {
    /// A shader stage, a program's source, a Shadertoy export, a folder of shaders, a model or an image. One stage finds its partner
    #[arg(value_name = "PATH", help_heading = None::<&str>)]
    paths: Vec<PathBuf>,
    /// Pixels of the window or the image
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<Size>,
    /// scene, sphere, plane, cube, torus, lowpoly, or a glTF, GLB, OBJ, PLY or STL file
    #[arg(long, value_name = "NAME|FILE")]
    model: Option<PathBuf>,
    /// Move the model there
    #[arg(long = "move", value_name = "X,Y,Z", value_parser = triple, allow_hyphen_values = true)]
    position: Option<Vec3>,
    /// Turn the model: degrees about X, then Y, then Z
    #[arg(long, value_name = "X,Y,Z", value_parser = triple, allow_hyphen_values = true)]
    turn: Option<Vec3>,
    /// Scale the model, evenly or along each axis
    #[arg(long, value_name = "X[,Y,Z]", value_parser = scale, allow_hyphen_values = true)]
    scale: Option<Vec3>,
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
    /// Which program to show, of those in the strings of a source file
    #[arg(long, value_name = "NAME")]
    program: Option<String>,
    /// Take the uniforms' values from this program's source
    #[arg(long, value_name = "FILE")]
    host: Option<PathBuf>,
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
    #[command(flatten)]
    pub device: DeviceArgs,
    #[command(flatten)]
    view: ViewSettings,
}

#[derive(Args)]
pub struct DeviceArgs {
    /// Draw on the device whose renderer has NAME in it. `relight info` lists them
    #[arg(long, value_name = "NAME")]
    pub gpu: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "View settings")]
struct ViewSettings {
    /// Brighten the picture, or darken it
    #[arg(long, value_name = "STOPS", value_parser = number, allow_hyphen_values = true)]
    exposure: Option<f64>,
    /// Squeeze bright light into what the screen can show
    #[arg(long, value_name = "CURVE", value_parser = word::<ToneMap>())]
    tone_map: Option<ToneMap>,
    /// Take the shader's colours for linear light, and encode them
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    srgb: Option<bool>,
    /// Mix what the shader writes with what is behind it
    #[arg(long, value_name = "MODE", value_parser = word::<Blending>())]
    blending: Option<Blending>,
    /// Leave out these faces
    #[arg(long, value_name = "FACES", value_parser = word::<Culling>())]
    culling: Option<Culling>,
    /// A panorama or a cube map, in place of the generated sky
    #[arg(long, value_name = "IMAGE")]
    environment: Option<PathBuf>,
    /// Show the environment behind the model
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    backdrop: Option<bool>,
    /// Stand the model on a floor
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    floor: Option<bool>,
}

impl Scene {
    /// The size of the image that a command draws.
    pub fn size(&self) -> Size {
        self.size.unwrap_or(Size::new(1280, 720))
    }

    /// Whether `--set` names it.
    pub fn sets(&self, name: &str) -> bool {
        self.set.iter().any(|(own, _)| own == name)
    }

    /// With no shader among the paths, the examples are opened.
    pub fn read(&self) -> Result<(Request, Adjustments), Diagnostic> {
        let mut request = Request {
            include_folders: self.include.iter().map(|folder| absolute(folder)).collect::<Result<_, _>>()?,
            defines: self.define.clone(),
            ..Request::default()
        };
        let mut adjustments = self.adjustments()?;
        for path in &self.paths {
            match PathKind::of(path) {
                PathKind::Shader => request.paths.push(absolute(path)?),
                PathKind::Image => adjustments.images.push(absolute(path)?),
                PathKind::Model if adjustments.model.is_some() => return Err(second_model(path)),
                PathKind::Model => adjustments.model = Some(ModelSource::File(absolute(path)?)),
            }
        }
        if let Some(host) = &self.host {
            if !is_host(host) {
                return Err(Diagnostic::about(
                    host,
                    Code::WrongCall,
                    "by its name, this is in no language that relight reads",
                ));
            }
            request.paths.push(absolute(host)?);
        }
        if request.paths.is_empty() {
            request.paths.push(examples::opening_path()?);
        }
        Ok((request, adjustments))
    }

    fn adjustments(&self) -> Result<Adjustments, Diagnostic> {
        Ok(Adjustments {
            preset: self.preset.clone(),
            model: self.model.as_deref().map(model_source).transpose()?,
            camera: self.camera,
            light: self.light,
            entry: self.entry.clone(),
            program: self.program.clone(),
            time: self.time,
            background: self.background,
            exposure: self.view.exposure,
            tone_map: self.view.tone_map,
            srgb: self.view.srgb,
            blending: self.view.blending,
            culling: self.view.culling,
            backdrop: self.view.backdrop,
            floor: self.view.floor,
            environment: self.view.environment.as_deref().map(absolute).transpose()?,
            position: self.position,
            turn: self.turn,
            scale: self.scale,
            values: self.set.clone(),
            images: Vec::new(),
        })
    }
}

fn absolute(path: &Path) -> Result<PathBuf, Diagnostic> {
    std::path::absolute(path).map_err(|error| Diagnostic::about(path, Code::WrongCall, error))
}

/// Reads `--model`, which names a built-in model or else a file.
fn model_source(model: &Path) -> Result<ModelSource, Diagnostic> {
    if let Some(name) = model.to_str()
        && let Ok(built_in) = name.parse()
    {
        return Ok(ModelSource::BuiltIn(built_in));
    }
    Ok(ModelSource::File(absolute(model)?))
}

fn second_model(path: &Path) -> Diagnostic {
    Diagnostic::about(path, Code::WrongCall, "only one model can be shown, and another is given")
}
