//! Where an export's frames go.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::{Image, Size};
use crate::model::scene::images::{encode_exr, encode_png, rgb_rows};
use crate::model::store::{Unfinished, write_atomically};

/// NeuQuant's speed runs from 1 to 30. Its authors give 10 as the fair trade.
const PALETTE_SPEED: i32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum FileFormat {
    Png,
    Exr,
    Gif,
    Mp4,
}

pub struct Sink {
    path: PathBuf,
    form: Form,
}

enum Form {
    Files { kind: FileFormat, are_numbered: bool },
    Gif { encoder: gif::Encoder<BufWriter<File>>, rate: f64, file: Unfinished },
    Mp4 { ffmpeg: Ffmpeg, file: Unfinished },
}

impl Sink {
    /// `rate` is in frames a second, for an animation.
    pub fn open(path: &Path, kind: FileFormat, size: Size, rate: Option<f64>) -> Result<Self, Diagnostic> {
        let are_numbered = rate.is_some();
        let rate = rate.unwrap_or(1.0);
        let form = match kind {
            FileFormat::Png | FileFormat::Exr => Form::Files { kind, are_numbered },
            FileFormat::Gif => {
                let file = Unfinished::new(path)?;
                let encoder = start_gif(file.path(), size).map_err(|error| Diagnostic::unwritable(path, error))?;
                Form::Gif { encoder, rate, file }
            }
            FileFormat::Mp4 => {
                let program = which::which("ffmpeg").map_err(|_| {
                    Diagnostic::about(path, Code::Export, "an MP4 is made by ffmpeg, which is not installed")
                        .with_help("install it, or export a GIF or numbered PNGs".to_owned())
                })?;
                let file = Unfinished::new(path)?;
                let ffmpeg = Ffmpeg::start(&program, file.path(), size, rate)
                    .map_err(|error| Diagnostic::unwritable(path, error))?;
                Form::Mp4 { ffmpeg, file }
            }
        };
        Ok(Self { path: path.into(), form })
    }

    pub fn add(&mut self, index: u32, image: &Image) -> Result<(), Diagnostic> {
        match &mut self.form {
            Form::Files { kind, are_numbered } => {
                let path = if *are_numbered { numbered(&self.path, index, *kind) } else { self.path.clone() };
                let encoded = if *kind == FileFormat::Exr { encode_exr(image) } else { encode_png(image) };
                write_atomically(&path, &encoded.map_err(|error| Diagnostic::unwritable(&path, error))?)
            }
            Form::Gif { encoder, rate, .. } => {
                let size = image.size;
                let pixels = rgb_rows(image, size);
                // Delays are in whole hundredths, so they vary to keep the pace.
                let [start, end] = [index, index + 1].map(|frame| (100.0 * f64::from(frame) / *rate).round());
                let frame = gif::Frame::from_rgb_speed(size.width as u16, size.height as u16, &pixels, PALETTE_SPEED);
                encoder
                    .write_frame(&gif::Frame { delay: (end - start) as u16, ..frame })
                    .map_err(|error| Diagnostic::unwritable(&self.path, error))
            }
            Form::Mp4 { ffmpeg, .. } => {
                ffmpeg.add(&rgb_rows(image, image.size)).map_err(|cause| Diagnostic::unwritable(&self.path, cause))
            }
        }
    }

    pub fn finish(self) -> Result<(), Diagnostic> {
        match self.form {
            Form::Files { .. } => Ok(()),
            Form::Gif { encoder, file, .. } => {
                end_gif(encoder).map_err(|error| Diagnostic::unwritable(&self.path, error))?;
                file.finish()
            }
            Form::Mp4 { mut ffmpeg, file } => {
                ffmpeg.end().map_err(|cause| Diagnostic::unwritable(&self.path, cause))?;
                file.finish()
            }
        }
    }
}

fn start_gif(path: &Path, size: Size) -> Result<gif::Encoder<BufWriter<File>>, gif::EncodingError> {
    let output = BufWriter::new(File::create(path)?);
    let mut encoder = gif::Encoder::new(output, size.width as u16, size.height as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    Ok(encoder)
}

fn end_gif(encoder: gif::Encoder<BufWriter<File>>) -> Result<(), gif::EncodingError> {
    encoder.into_inner()?.flush()?;
    Ok(())
}

/// `shot.png` becomes `shot_0007.png`.
pub fn numbered(path: &Path, index: u32, kind: FileFormat) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{index:04}.{kind}"));
    path.with_file_name(name)
}

/// The index that `path` would have if it were one of the [`numbered`] files.
pub fn number_in(path: &Path) -> Option<u32> {
    path.file_stem()?.to_string_lossy().rsplit_once('_')?.1.parse().ok()
}

struct Ffmpeg {
    process: Child,
    /// What ffmpeg says goes to a file, since a pipe that nobody reads would fill and stop it.
    log: File,
}

impl Ffmpeg {
    fn start(program: &Path, output: &Path, size: Size, rate: f64) -> std::io::Result<Self> {
        let input =
            format!("-v error -y -f rawvideo -pix_fmt rgb24 -s {}x{} -r {rate} -i pipe:0", size.width, size.height);
        // Players want even sides and 4:2:0, and guess the colours wrongly unless they are told.
        let filters =
            "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709";
        let log = tempfile::tempfile()?;
        let mut command = Command::new(program);
        command.args(format!("{input} {filters} -crf 17 -movflags +faststart -f mp4").split(' ')).arg(output);
        let process = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn()?;
        Ok(Self { process, log })
    }

    fn add(&mut self, pixels: &[u8]) -> Result<(), String> {
        let Some(input) = &mut self.process.stdin else { return Ok(()) };
        if let Err(error) = input.write_all(pixels) {
            // ffmpeg's own reason says more than a broken pipe does.
            self.end()?;
            return Err(format!("ffmpeg has stopped: {error}"));
        }
        Ok(())
    }

    fn end(&mut self) -> Result<(), String> {
        // Waiting closes its input first.
        let status = self.process.wait().map_err(|error| error.to_string())?;
        let mut said = Vec::new();
        if let Err(error) = self.log.rewind().and_then(|()| self.log.read_to_end(&mut said)) {
            log::warn!("cannot read what ffmpeg has said: {error}");
        }
        // With this little logging, whatever it says is an error. Not every version fails for a full disk.
        match String::from_utf8_lossy(&said).lines().next() {
            None if status.success() => Ok(()),
            None => Err(format!("ffmpeg has failed: {status}")),
            Some(line) => Err(format!("ffmpeg has failed: {line}")),
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        if let Err(error) = self.process.kill().and_then(|()| self.process.wait()) {
            log::debug!("cannot stop ffmpeg: {error}");
        }
    }
}
