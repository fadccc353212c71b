//! The open window: egui's input and output, and when to draw.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{ClippedPrimitive, TexturesDelta, Theme, ViewportId, epaint::ClippedShape};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowLevel};

use crate::diagnostic::{Code, Diagnostic};
use crate::gpu::Screen;
use crate::interface::Size;
use crate::paths::file_name;
use crate::playground::State;
use crate::ui::{Action, Panels, theme};

pub struct View {
    panels: Panels,
    input: egui_winit::State,
    painter: egui_glow::Painter,
    /// Built, and waiting to be painted.
    built: (Vec<ClippedPrimitive>, TexturesDelta),
    /// What that was made of.
    shapes: Vec<ClippedShape>,
    /// A redraw has been asked for since the last build, and no event has come in between.
    is_fresh: bool,
    /// Since the last paint.
    has_changed: bool,
    next_frame: Option<Instant>,
    last_frame: Instant,
    pub frame_interval: Duration,
    is_occluded: bool,
    pub is_visible: bool,
    /// The title, and whether the window is kept on top.
    dressed: (String, bool),
    pub screen: Screen,
}

impl View {
    pub fn open(events: &ActiveEventLoop, size: Option<Size>) -> Result<Self, Diagnostic> {
        let attributes = Window::default_attributes().with_title("relight");
        let attributes = match size {
            Some(size) => attributes.with_inner_size(PhysicalSize::new(size.width, size.height)),
            None => {
                attributes.with_inner_size(LogicalSize::new(1280, 720)).with_min_inner_size(LogicalSize::new(480, 320))
            }
        };
        let screen = Screen::open(events, attributes)?;
        let painter = egui_glow::Painter::new(Arc::clone(&screen.gl), "", None, false)
            .map_err(|error| Diagnostic::error(Code::NoGl, format!("cannot draw the panels: {error}")))?;
        let (context, window) = (egui::Context::default(), &screen.window);
        theme::apply(&context, Theme::Dark);
        let input = egui_winit::State::new(
            context,
            ViewportId::ROOT,
            window,
            Some(window.scale_factor() as f32),
            None,
            Some(painter.max_texture_side()),
        );
        let millihertz = window
            .current_monitor()
            .and_then(|monitor| monitor.refresh_rate_millihertz())
            .filter(|rate| *rate >= 24_000)
            .unwrap_or(60_000);
        let (now, frame_interval) = (Instant::now(), Duration::from_secs(1000) / millihertz);
        let (panels, built, shapes, dressed) = Default::default();
        Ok(Self {
            panels,
            input,
            painter,
            built,
            shapes,
            is_fresh: false,
            has_changed: true,
            next_frame: Some(now),
            last_frame: now,
            frame_interval,
            is_occluded: false,
            is_visible: true,
            dressed,
            screen,
        })
    }

    /// Returns whether the window can be seen, if that has changed.
    pub fn handle(&mut self, event: &WindowEvent) -> Option<bool> {
        if self.input.on_window_event(&self.screen.window, event).repaint {
            // A mouse can report a thousand times a second.
            self.want_frame(self.last_frame + self.frame_interval / 2);
            self.is_fresh = false;
        }
        match event {
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::Resized(_) | WindowEvent::Focused(_) => {}
            _ => return None,
        }
        self.look_if_visible()
    }

    fn look_if_visible(&mut self) -> Option<bool> {
        let window = &self.screen.window;
        let is_visible = !self.is_occluded
            && window.is_minimized() != Some(true)
            && window.inner_size().width.min(window.inner_size().height) > 0;
        (std::mem::replace(&mut self.is_visible, is_visible) != is_visible).then_some(is_visible)
    }

    pub fn want_frame(&mut self, at: Instant) {
        self.next_frame = Some(self.next_frame.map_or(at, |next| next.min(at)));
    }

    /// When the panels are next to be built.
    pub fn next_frame(&self) -> Option<Instant> {
        self.next_frame.filter(|_| self.is_visible)
    }

    /// Call after a build. egui asks for a few frames after each event, which mostly come out the same, and on a software
    /// renderer each would take time from the picture.
    pub fn redraw_if_changed(&mut self, state: &State) {
        if self.has_changed || !self.screen.shows(state.picture.as_ref()) {
            self.is_fresh = true;
            self.screen.window.request_redraw();
        }
    }

    /// Whether a redraw can do with the last build.
    pub fn take_fresh(&mut self) -> bool {
        std::mem::take(&mut self.is_fresh)
    }

    pub fn clipboard(&mut self) -> String {
        self.input.clipboard_text().unwrap_or_default()
    }

    pub fn build(&mut self, state: &State) -> Vec<Action> {
        let (context, mut actions) = (self.input.egui_ctx().clone(), Vec::new());
        (self.last_frame, self.next_frame) = (Instant::now(), None);
        let wanted = if state.preferences.light_theme { Theme::Light } else { Theme::Dark };
        if context.theme() != wanted {
            theme::apply(&context, wanted);
        }
        let output = context
            .run_ui(self.input.take_egui_input(&self.screen.window), |ui| actions.extend(self.panels.show(ui, state)));
        self.input.handle_platform_output(&self.screen.window, output.platform_output);
        let delay = output
            .viewport_output
            .get(&ViewportId::ROOT)
            .map(|viewport| viewport.repaint_delay.max(self.frame_interval));
        delay.and_then(|delay| self.last_frame.checked_add(delay)).into_iter().for_each(|at| self.want_frame(at));
        if output.shapes != self.shapes || !output.textures_delta.is_empty() {
            self.built.0 = context.tessellate(output.shapes.clone(), output.pixels_per_point);
            self.built.1.append(output.textures_delta);
            (self.shapes, self.has_changed) = (output.shapes, true);
        }
        self.dress(state);
        actions
    }

    pub fn paint(&mut self, state: &State) -> Result<(), Diagnostic> {
        self.has_changed = false;
        let scale = self.input.egui_ctx().pixels_per_point();
        let area = self.panels.picture.map_or([0; 4], |rect| {
            [rect.left(), rect.top(), rect.right(), rect.bottom()].map(|edge| (edge * scale).round() as i32)
        });
        let [red, green, blue, _] = theme::palette(self.input.egui_ctx().theme()).panel.to_normalized_gamma_f32();
        self.screen.begin(
            state.picture.as_ref(),
            area,
            [[red, green, blue], state.document.settings.view.background.into()],
        );
        self.painter.paint_and_update_textures(
            self.screen.window.inner_size().into(),
            scale,
            &self.built.0,
            &mut self.built.1,
        );
        self.screen.finish()
    }

    fn dress(&mut self, state: &State) {
        let wanted = (format!("{} - relight", file_name(state.document.main())), state.preferences.on_top);
        if wanted != self.dressed {
            self.screen.window.set_title(&wanted.0);
            self.screen.window.set_window_level(if wanted.1 { WindowLevel::AlwaysOnTop } else { WindowLevel::Normal });
            self.dressed = wanted;
        }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}
