//! The window: a thin shell that passes events to egui, actions to the playground, and pixels to the screen.

mod damage;
mod dialogs;
pub mod editor;
mod icon;
mod painter;
mod view;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use crate::app::{Command, DeviceChoice, Playground, Surroundings};
use crate::base::diagnostic::{self, Code, Diagnostic};
use crate::base::interface::Size;
use crate::base::watch::Method;
use crate::lang::analysis::Request;
use crate::model::store::state::{UserFolders, WindowLayout};
use crate::render::document::Adjustments;
use crate::shell::ui::{Action, EditorOffer, annotate};
use view::View;

pub struct Launch {
    pub request: Request,
    pub adjustments: Adjustments,
    pub method: Method,
    /// In pixels.
    pub size: Option<Size>,
    /// It goes before the one that is set in the window.
    pub editor: Option<String>,
    /// A part of the name of the device to draw on.
    pub gpu: Option<String>,
}

pub fn run(launch: Launch) -> Result<(), Diagnostic> {
    let no_window = |error| {
        let help = "`relight render` makes a picture without a display".to_owned();
        Diagnostic::error(Code::NoGl, format!("cannot open a window: {error}")).with_help(help)
    };
    let events = EventLoop::with_user_event().build().map_err(no_window)?;
    let (proxy, on_signal) = (events.create_proxy(), events.create_proxy());
    // Ctrl+C is an ordinary way to quit, and must not look like a crash. Without the handler it merely does.
    let _ = ctrlc::set_handler(move || _ = on_signal.send_event(Post::Quit));
    // Sending fails only once the window has closed.
    let wake = Arc::new(move || _ = proxy.send_event(Post::Wake));
    let has_named_gpu = launch.gpu.is_some();
    let device = DeviceChoice { name: launch.gpu, has_window: true };
    let surroundings =
        Surroundings { folders: UserFolders::find()?, method: launch.method, device, annotator: annotate, wake };
    let playground = Playground::new(launch.request, launch.adjustments, surroundings);
    let mut shell = Shell {
        view: None,
        playground,
        proxy: events.create_proxy(),
        size: launch.size,
        editor: launch.editor,
        has_named_gpu,
        printed: Vec::new(),
        outcome: Ok(()),
    };
    events.run_app(&mut shell).map_err(no_window)?;
    shell.outcome
}

/// From another thread.
enum Post {
    Wake,
    Do(Command),
    /// The editor has failed to open this file, line and column, for this reason.
    AskForEditor((PathBuf, usize, usize), String),
    Quit,
}

struct Shell {
    view: Option<View>,
    playground: Playground,
    proxy: EventLoopProxy<Post>,
    size: Option<Size>,
    editor: Option<String>,
    has_named_gpu: bool,
    /// The problems that the terminal has been told of.
    printed: Vec<Diagnostic>,
    outcome: Result<(), Diagnostic>,
}

impl Shell {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), Diagnostic> {
        self.view = Some(View::open(events, self.size, self.playground.state.preferences.layout.size)?);
        self.pass_on_offer();
        Ok(())
    }

    fn pass_on_offer(&mut self) {
        if let Some(driver) = self.view.as_mut().and_then(|view| view.offer.take()) {
            self.playground.offer(driver);
        }
    }

    fn act(&mut self, action: Action) {
        let Some(view) = &mut self.view else { return };
        let state = &self.playground.state;
        let command = match action {
            Action::Do(command) => Some(command),
            Action::PasteShader => Some(Command::Paste(view.clipboard())),
            Action::Edit(file, line, column) => {
                let place = state.document.sources.on_disk(file, line, column);
                if self.playground.show_in_editor(&place.0, place.1, place.2) {
                    return;
                }
                let (proxy, own_place) = (self.proxy.clone(), place.clone());
                let on_failure = move |reason| _ = proxy.send_event(Post::AskForEditor(own_place, reason));
                let command = self.editor.as_ref().unwrap_or(&state.preferences.editor);
                if let Err(reason) = editor::open(command, (&place.0, place.1, place.2), on_failure) {
                    self.ask_for_editor(place, reason);
                }
                None
            }
            Action::OpenWithSystem(path) => open::that_detached(&path).err().map(|error| {
                log::info!("the system cannot open {}: {error}", path.display());
                Command::Report(Diagnostic::about(&path, Code::Editor, "this system has no program that opens it"))
            }),
            Action::Quit => {
                // It fails only if the loop has ended already.
                let _ = self.proxy.send_event(Post::Quit);
                None
            }
            Action::Ask(dialog) => {
                let proxy = self.proxy.clone();
                dialogs::ask(dialog, state.document.main(), move |command| {
                    _ = proxy.send_event(command.map_or(Post::Wake, Post::Do))
                });
                None
            }
        };
        if let Some(command) = command {
            self.playground.apply(command);
        }
    }

    fn ask_for_editor(&mut self, place: (PathBuf, usize, usize), reason: String) {
        // What the user chooses now goes before an option that has failed.
        self.editor = None;
        if let Some(view) = &mut self.view {
            view.offer_editors(EditorOffer { place, reason, installed: editor::installed() });
        }
    }

    /// A size that the command line has asked for is for this launch only.
    fn keep_window_size(&mut self) {
        let Some(size) = self.view.as_ref().and_then(View::size_to_keep).filter(|_| self.size.is_none()) else {
            return;
        };
        let layout = WindowLayout { size: Some(size), ..self.playground.state.preferences.layout.clone() };
        self.playground.apply(Command::KeepLayout(layout));
    }

    /// Builds the panels, and does what they ask for.
    fn build(&mut self) {
        for action in self.view.as_mut().map(|view| view.build(&self.playground.state)).unwrap_or_default() {
            self.act(action);
        }
        // The GPU's thread gets going on whatever was asked for while this one paints.
        if self.playground.poll(Instant::now())
            && let Some(view) = &mut self.view
        {
            view.want_frame(Instant::now() + view.frame_interval);
        }
    }

    fn redraw(&mut self) -> Result<(), Diagnostic> {
        if !self.view.as_mut().is_some_and(View::take_fresh) {
            self.build();
        }
        if let Some(view) = &mut self.view {
            view.is_exposed = true;
        }
        self.paint()
    }

    fn paint(&mut self) -> Result<(), Diagnostic> {
        let Some(view) = self.view.as_mut().filter(|view| view.is_visible) else { return Ok(()) };
        log::trace!("the window is painting");
        view.paint(&self.playground.state)?;
        log::trace!("the window has painted");
        self.playground.apply(Command::Shown(view.frame_interval));
        self.pass_on_offer();
        Ok(())
    }

    fn print_new_problems(&mut self) {
        let state = &self.playground.state;
        let problems = || state.problems.iter().chain(&state.failure);
        if problems().ne(&self.printed) {
            diagnostic::print(
                &problems().filter(|problem| !self.printed.contains(problem)).cloned().collect::<Vec<_>>(),
            );
            self.printed = problems().cloned().collect();
        }
    }

    fn stop(&mut self, events: &ActiveEventLoop, fault: Diagnostic) {
        self.outcome = Err(fault);
        events.exit();
    }
}

impl ApplicationHandler<Post> for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.view.is_none()
            && let Err(fault) = self.open(events)
        {
            self.stop(events, fault);
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, post: Post) {
        match post {
            Post::Wake => {}
            Post::Do(command) => self.playground.apply(command),
            Post::AskForEditor(place, reason) => self.ask_for_editor(place, reason),
            Post::Quit => events.exit(),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested
                if self.playground.state.status.export.is_some()
                    && let Some(view) = &mut self.view =>
            {
                view.close_after_export();
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => self.redraw().unwrap_or_else(|fault| self.stop(events, fault)),
            event => {
                if matches!(event, WindowEvent::Resized(_)) {
                    self.keep_window_size();
                }
                if let Some(is_visible) = self.view.as_mut().and_then(|view| view.handle(&event)) {
                    self.playground.apply(Command::SetVisible(is_visible));
                }
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let now = Instant::now();
        let was_reloading = self.playground.is_reloading();
        let has_news = self.playground.poll(now);
        if let Some(Err(fault)) = self.playground.state.device.clone().filter(|_| self.has_named_gpu) {
            return self.stop(events, fault);
        }
        // The picture that answers a save or a drag goes out under the panels as they were last built, and they catch
        // up in the next frame. An animation's panels change with each picture, so there both go out together.
        let state = &self.playground.state;
        let is_new_picture = self.view.as_ref().is_some_and(|view| !view.shows_picture(state));
        let is_answer = has_news && is_new_picture && (was_reloading || !state.is_playing || !state.uses_time());
        if is_answer {
            self.paint().unwrap_or_else(|fault| self.stop(events, fault));
        }
        if let Some(view) = self.view.as_mut().filter(|_| has_news) {
            view.want_frame(if was_reloading || is_answer { now + view.frame_interval } else { now });
        }
        if self.view.as_ref().and_then(View::next_frame).is_some_and(|due| due <= now) {
            self.build();
            if let Some(view) = &mut self.view {
                view.redraw_if_changed(&self.playground.state);
            }
        }
        self.print_new_problems();
        let next_frame = self.view.as_ref().and_then(View::next_frame);
        events.set_control_flow(
            [next_frame, self.playground.deadline(Instant::now())]
                .into_iter()
                .flatten()
                .min()
                .map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
        );
    }

    /// On macOS, Cmd+Q ends the process straight after this, and nothing is dropped.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Both contexts must go while the connection to the display is still open.
        self.playground.close();
        self.view = None;
    }
}
