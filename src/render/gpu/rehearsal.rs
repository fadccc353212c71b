//! Tries a very large program in a process of its own, before this process's driver sees it.
//!
//! A driver that runs out of stack or memory takes its process with it, and a compile cannot be called off. No limit on
//! the text would suit every driver, since a GPU runs much that a software renderer cannot.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use glow::HasContext;

use super::Gpu;
use super::log::{Message, parse};
use super::program::Program;
use crate::base::interface::{LARGE_MARK, ProgramKey, ProgramText};

/// The hidden command that calls [`rehearse`].
pub const COMMAND: &str = "rehearse";
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(2);

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
/// The last text that was refused, and why. Explaining a failure compiles the same text again.
static REFUSED: Mutex<Option<(ProgramKey, String)>> = Mutex::new(None);

/// Tells that this process's executable has [`COMMAND`]. Until then, nothing is rehearsed.
pub fn enable() {
    match std::env::current_exe() {
        Ok(path) => _ = PROGRAM.set(path),
        Err(error) => log::warn!("large shaders cannot be rehearsed: {error}"),
    }
}

/// Fails if the text is large, and the driver called `renderer` does not survive it. The text's own errors do not count.
pub(super) fn check(text: &ProgramText, renderer: &str) -> Result<(), Vec<Message>> {
    let is_large = text.stages.iter().any(|(_, source)| source.contains(LARGE_MARK));
    let Some(program) = PROGRAM.get().filter(|_| is_large) else { return Ok(()) };
    let key = ProgramText::verbatim(text.stages.clone()).key;
    let refused = || REFUSED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, reason)) = refused().as_ref().filter(|(known, _)| *known == key) {
        return Err(parse(reason, None, true));
    }
    let outcome = run(Command::new(program).args([COMMAND, "--gpu", renderer]), text);
    let cause = match outcome.inspect_err(|error| log::warn!("a rehearsal has not run: {error}")) {
        // With 1, it has found no device, which says nothing of the text.
        Ok(Some(status)) if matches!(status.code(), Some(0 | 1)) => return Ok(()),
        Ok(Some(_)) => "runs out of memory or crashes on it".to_owned(),
        Ok(None) => format!("takes more than {} seconds to compile it", PATIENCE.as_secs()),
        Err(_) => return Ok(()),
    };
    let reason = format!("this shader is too large for {renderer}, which {cause}");
    let messages = parse(&reason, None, true);
    *refused() = Some((key, reason));
    Err(messages)
}

/// It is `None` if the process had to be killed.
fn run(command: &mut Command, text: &ProgramText) -> std::io::Result<Option<ExitStatus>> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let json = serde_json::to_vec(&text.stages)?;
    if let Some(Err(error)) = child.stdin.take().map(|mut input| input.write_all(&json)) {
        log::info!("a rehearsal has ended before it read its text: {error}");
    }
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep(POLL);
    }
    child.kill()?;
    child.wait().map(|_| None)
}

/// Compiles, links and draws the stages on standard input. The process must end after it, which frees what it makes.
pub fn rehearse(gpu: &Gpu) -> std::io::Result<()> {
    // This ends the process if its parent has been killed. A plain exit would wait for the driver's threads.
    std::thread::spawn(|| {
        std::thread::sleep(2 * PATIENCE);
        std::process::abort();
    });
    let text = ProgramText::verbatim(serde_json::from_reader(std::io::stdin().lock())?);
    let Ok(program) = Program::new(&gpu.gl, &Arc::new(text)) else { return Ok(()) };
    let gl = &gpu.gl;
    // Many drivers make machine code only at the first draw.
    // SAFETY: the context is current, every object is its own, and the draw reads no buffer.
    unsafe {
        let pixel = gl.create_renderbuffer().ok();
        gl.bind_renderbuffer(glow::RENDERBUFFER, pixel);
        gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA16F, 1, 1);
        gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
        gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::RENDERBUFFER, pixel);
        gl.use_program(Some(program.object.id));
        gl.draw_arrays(glow::TRIANGLES, 0, 3);
        gl.finish();
    }
    Ok(())
}
