//! The open window: egui's input and output, and when to draw.

use std::time::{Duration, Instant};

use egui::{ClippedPrimitive, Rect, TexturesDelta, Theme, ViewportId, epaint::ClippedShape};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowLevel};

use super::damage::Damage;
use super::icon;
use super::painter::{Painter, WindowFrame};
use crate::app::State;
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{LONGEST_SIDE, Size};
use crate::base::paths::file_name;
use crate::render::gpu::{GlWindow, WindowDriver};
use crate::shell::ui::{Action, EditorOffer, Panels, theme};

/// A driver may give no context until it has recovered from a reset. The window keeps asking for this long.
const RECOVERY_TIME: Duration = Duration::from_secs(20);
const RECOVERY_PAUSE: Duration = Duration::from_millis(100);
/// A software renderer takes longer to compile for the first panels than for most shaders. So the panels wait for the
/// first picture, but no longer than this.
const PANELS_PATIENCE: Duration = Duration::from_millis(120);
/// egui makes its atlas of glyphs as wide as it may, and most of a wider one would stay empty.
const LONGEST_TEXTURE_SIDE: usize = 4096;

pub struct View {
    panels: Panels,
    input: egui_winit::State,
    /// It is `None` between a GPU reset and the recovery from it.
    painter: Option<Painter>,
    /// A new context is waiting to be offered to the playground, which is then to share its pictures with it.
    pub offer: Option<WindowDriver>,
    /// Since when no frame has reached the screen.
    failing_since: Option<Instant>,
    /// These have been built, and are waiting to be painted.
    built: (Vec<ClippedPrimitive>, TexturesDelta),
    /// The last build was made of these.
    shapes: Vec<ClippedShape>,
    /// A redraw has been asked for since the last build, and no event has come in between.
    is_fresh: bool,
    /// The panels have changed since the last paint.
    has_changed: bool,
    /// They have changed within this.
    damage: Damage,
    /// The system has asked for a redraw since the last paint, so it may have lost what the window showed.
    pub is_exposed: bool,
    /// The panels are left out until then, or until a picture has been shown.
    panels_due: Option<Instant>,
    next_frame: Option<Instant>,
    last_frame: Instant,
    pub frame_interval: Duration,
    is_occluded: bool,
    pub is_visible: bool,
    /// The title, and whether the window is kept on top.
    dressed: (String, bool),
    gl_window: GlWindow,
}

impl View {
    /// `size` is in pixels, and goes before the size that was `kept`, which is in points.
    pub fn open(events: &ActiveEventLoop, size: Option<Size>, kept: Option<[u32; 2]>) -> Result<Self, Diagnostic> {
        let attributes = icon::add_to(Window::default_attributes().with_title("relight"));
        let attributes = match size {
            Some(size) => attributes.with_inner_size(PhysicalSize::new(size.width, size.height)),
            None => {
                let [width, height] = kept.unwrap_or([1280, 720]).map(|side| side.clamp(320, LONGEST_SIDE));
                attributes
                    .with_inner_size(LogicalSize::new(width, height))
                    .with_min_inner_size(LogicalSize::new(480, 320))
            }
        };
        let gl_window = GlWindow::open(events, attributes)?;
        let painter = Painter::new(&gl_window)?;
        let context = egui::Context::default();
        let window = &*gl_window.window;
        theme::apply(&context, Theme::Dark);
        let input = egui_winit::State::new(
            context,
            ViewportId::ROOT,
            window,
            Some(window.scale_factor() as f32),
            None,
            Some(painter.egui.max_texture_side().min(LONGEST_TEXTURE_SIDE)),
        );
        let millihertz = window
            .current_monitor()
            .and_then(|monitor| monitor.refresh_rate_millihertz())
            .filter(|rate| *rate >= 24_000)
            .unwrap_or(60_000);
        let now = Instant::now();
        let view = Self {
            panels: Default::default(),
            input,
            offer: Some(painter.screen.driver()),
            panels_due: painter.screen.retains().then(|| now + PANELS_PATIENCE),
            painter: Some(painter),
            failing_since: None,
            built: Default::default(),
            shapes: Default::default(),
            is_fresh: false,
            has_changed: true,
            damage: Damage::EVERYTHING,
            is_exposed: true,
            next_frame: Some(now),
            last_frame: now,
            frame_interval: Duration::from_secs(1000) / millihertz,
            is_occluded: false,
            is_visible: true,
            dressed: Default::default(),
            gl_window,
        };
        Ok(view)
    }

    /// Returns whether the window can be seen, if that has changed.
    pub fn handle(&mut self, event: &WindowEvent) -> Option<bool> {
        if self.input.on_window_event(&self.gl_window.window, event).repaint {
            // A mouse can report a thousand times a second.
            self.want_frame(self.last_frame + self.frame_interval / 2);
            self.is_fresh = false;
        }
        match event {
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::Resized(_) if let Some(painter) = &mut self.painter => painter.screen.forget_size(),
            WindowEvent::Resized(_) | WindowEvent::Focused(_) => {}
            _ => return None,
        }
        self.look_if_visible()
    }

    fn look_if_visible(&mut self) -> Option<bool> {
        let window = &self.gl_window.window;
        let is_visible = !self.is_occluded
            && window.is_minimized() != Some(true)
            && window.inner_size().width.min(window.inner_size().height) > 0;
        let has_changed = is_visible != self.is_visible;
        self.is_visible = is_visible;
        has_changed.then_some(is_visible)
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
        if self.has_changed || !self.shows_picture(state) {
            self.is_fresh = true;
            self.gl_window.window.request_redraw();
        }
    }

    pub fn shows_picture(&self, state: &State) -> bool {
        self.painter.as_ref().is_some_and(|painter| painter.screen.shows(state.picture.as_ref()))
    }

    /// Whether a redraw can do with the last build.
    pub fn take_fresh(&mut self) -> bool {
        std::mem::take(&mut self.is_fresh)
    }

    pub fn close_after_export(&mut self) {
        self.panels.close_after_export();
        self.want_frame(Instant::now());
    }

    pub fn offer_editors(&mut self, offer: EditorOffer) {
        self.panels.offer_editors(offer);
        self.want_frame(Instant::now());
    }

    /// The window's size in points, unless it is minimised or fills the screen for now.
    pub fn size_to_keep(&self) -> Option<[u32; 2]> {
        let window = &self.gl_window.window;
        let size: LogicalSize<u32> = window.inner_size().to_logical(window.scale_factor());
        let is_own_size = !window.is_maximized() && window.fullscreen().is_none() && size.width.min(size.height) > 0;
        is_own_size.then_some([size.width, size.height])
    }

    pub fn clipboard(&mut self) -> String {
        self.input.clipboard_text().unwrap_or_default()
    }

    pub fn build(&mut self, state: &State) -> Vec<Action> {
        let context = self.input.egui_ctx().clone();
        let mut actions = Vec::new();
        self.last_frame = Instant::now();
        self.next_frame = None;
        let layout = (self.panels.picture, context.theme(), context.pixels_per_point());
        let wanted = if state.preferences.light_theme { Theme::Light } else { Theme::Dark };
        if context.theme() != wanted {
            theme::apply(&context, wanted);
        }
        let output = context.run_ui(self.input.take_egui_input(&self.gl_window.window), |ui| {
            actions.extend(self.panels.show(ui, state))
        });
        self.input.handle_platform_output(&self.gl_window.window, output.platform_output);
        let delay = output
            .viewport_output
            .get(&ViewportId::ROOT)
            .map(|viewport| viewport.repaint_delay.max(self.frame_interval));
        if let Some(at) = delay.and_then(|delay| self.last_frame.checked_add(delay)) {
            self.want_frame(at);
        }
        if output.shapes != self.shapes || !output.textures_delta.is_empty() {
            self.built.0 = context.tessellate(output.shapes.clone(), output.pixels_per_point);
            // A texture that is replaced whole changes every shape that shows it. New glyphs change none.
            let has_new_image = output.textures_delta.set.values().flatten().any(|delta| delta.is_whole());
            let is_like_before =
                layout == (self.panels.picture, context.theme(), output.pixels_per_point) && !has_new_image;
            match self.panels.picture.filter(|_| is_like_before) {
                Some(picture) => self.damage.add(&self.shapes, &output.shapes, picture),
                None => self.damage = Damage::EVERYTHING,
            }
            self.built.1.append(output.textures_delta);
            self.shapes = output.shapes;
            self.has_changed = true;
        }
        self.dress(state);
        actions
    }

    /// Paints the last build. If the GPU has been reset, it makes a new context instead, and asks for another frame.
    pub fn paint(&mut self, state: &State) -> Result<(), Diagnostic> {
        let outcome = match self.painter.take().filter(|painter| !painter.screen.is_lost()) {
            Some(painter) => self.paint_with(painter, state),
            None => self.recover(),
        };
        if self.painter.is_some() {
            return Ok(());
        }
        let now = Instant::now();
        self.want_frame(now + RECOVERY_PAUSE);
        if now - *self.failing_since.get_or_insert(now) < RECOVERY_TIME { Ok(()) } else { outcome }
    }

    /// Keeps the painter only if its frame has reached the screen.
    fn paint_with(&mut self, mut painter: Painter, state: &State) -> Result<(), Diagnostic> {
        let panels_due = self.panels_due.filter(|due| Instant::now() < *due);
        self.panels_due = panels_due.filter(|_| state.picture.is_none());
        self.has_changed = panels_due.is_some();
        let [red, green, blue, _] = theme::palette(self.input.egui_ctx().theme()).panel.to_normalized_gamma_f32();
        let frame = WindowFrame {
            size: self.gl_window.window.inner_size().into(),
            scale: self.input.egui_ctx().pixels_per_point(),
            primitives: if panels_due.is_some() { &[] } else { &self.built.0 },
            damage: self.damage,
            is_exposed: std::mem::take(&mut self.is_exposed),
            picture: state.picture.as_ref(),
            picture_rect: self.panels.picture.unwrap_or(Rect::ZERO),
            panel_color: [red, green, blue],
            margin_color: state.document.settings.view.background.into(),
        };
        self.damage = Damage::NOTHING;
        painter.paint(frame, &mut self.built.1)?;
        if panels_due.is_some() {
            self.damage = Damage::EVERYTHING;
            self.want_frame(self.panels_due.unwrap_or_else(Instant::now));
        }
        if !painter.screen.is_lost() {
            self.painter = Some(painter);
            self.failing_since = None;
        }
        Ok(())
    }

    /// Makes a new context, and gives it egui's textures again.
    fn recover(&mut self) -> Result<(), Diagnostic> {
        let mut painter = Painter::new(&self.gl_window)?;
        // The pending changes are to textures that are gone. The fonts are uploaded whole, and the rest on demand.
        self.built.1.clear();
        self.built.0.clear();
        self.shapes.clear();
        self.damage = Damage::EVERYTHING;
        painter.upload_fonts(self.input.egui_ctx());
        self.panels.forget_textures();
        self.offer = Some(painter.screen.driver()).filter(WindowDriver::can_share);
        self.painter = Some(painter);
        self.want_frame(Instant::now());
        Ok(())
    }

    fn dress(&mut self, state: &State) {
        let wanted = (format!("{} - relight", file_name(state.document.main())), state.preferences.on_top);
        if wanted != self.dressed {
            self.gl_window.window.set_title(&wanted.0);
            self.gl_window.window.set_window_level(if wanted.1 {
                WindowLevel::AlwaysOnTop
            } else {
                WindowLevel::Normal
            });
            self.dressed = wanted;
        }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        // egui insists that changes which were never painted are discarded on purpose.
        self.built.1.clear();
    }
}
