//! The grammar of the command line.

use std::ops::Range;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use glam::IVec2;

use super::scene::{DeviceArgs, Scene};
use super::values::{frames, not_negative, pixel, positive, word};
use crate::lab::values::Form;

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
    /// Draw a picture or an animation into a file. No display is needed
    Render {
        /// A .png, .exr, .gif or .mp4. The frames of an animation as PNG or EXR are numbered
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        #[command(flatten)]
        view: View,
        #[command(flatten)]
        animation: AnimationArgs,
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
        /// Apply the fixes that have been proved, and report what is left
        #[arg(long)]
        fix: bool,
        #[command(flatten)]
        scene: Scene,
    },
    /// Print the uniforms as the shader is fed them, as code to paste into a program
    Values {
        /// The form of the code
        #[arg(long = "as", value_name = "FORMAT", default_value = "c", value_parser = word::<Form>())]
        form: Form,
        #[command(flatten)]
        scene: Scene,
    },
    /// Write the values that --set gives to the places that they came from
    Write {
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
    /// Say of each answer to a task whether it draws what the solution draws
    Mark {
        solution: PathBuf,
        #[arg(required = true, value_name = "ANSWER")]
        answers: Vec<PathBuf>,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// List or save a shader's presets
    #[command(subcommand)]
    Preset(PresetCommand),
    /// Describe this build, the system and its graphics devices, for a bug report
    Info {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Serve an editor by the Language Server Protocol, on standard input and output
    Lsp {
        /// Some editors always pass this
        #[arg(long, hide = true)]
        stdio: bool,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Try the program on standard input, which may crash the driver
    #[command(name = crate::render::gpu::rehearsal::COMMAND, hide = true)]
    Rehearse {
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Print the script that makes a shell complete these commands
    Completions { shell: clap_complete::Shell },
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
    /// Exit with 1 if the two differ by more than this on average, in levels of 255
    #[arg(long, value_name = "LEVELS", requires = "compare", value_parser = not_negative)]
    pub tolerance: Option<f64>,
    /// Write the names of the two on the picture
    #[arg(long, requires = "compare")]
    pub labels: bool,
    /// Draw the lights' gizmos on the picture
    #[arg(long)]
    pub gizmos: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Animation")]
pub struct AnimationArgs {
    /// How long it runs, from --time on [default: 4]
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    pub duration: Option<f64>,
    /// Frames a second [default: 30]
    #[arg(long, value_name = "RATE", value_parser = positive)]
    pub fps: Option<f64>,
    /// The camera goes once around
    #[arg(long)]
    pub turntable: bool,
    /// The settings change into this preset's
    #[arg(long, value_name = "PRESET", conflicts_with = "turntable")]
    pub blend_to: Option<String>,
    /// Make only the frames from A up to but not including B, just as a whole run would
    #[arg(long, value_name = "A..B", value_parser = frames)]
    pub frames: Option<Range<u32>>,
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
