//! The egui panels. They read the state and return actions, and know nothing of GL or files.

mod annotate;
mod bindings;
mod closing;
mod editors;
mod export;
mod fields;
mod gallery;
mod gizmos;
mod icons;
mod inspector;
mod keyboard;
mod keys;
mod lab;
mod layout;
mod lesson;
mod message;
mod model_menu;
mod notice;
mod overlay;
mod presets;
mod shader_menu;
mod source;
mod status;
mod steering;
mod textures;
pub mod theme;
mod time;
mod top_bar;
mod view_menu;
mod viewport;
mod welcome;

use std::path::PathBuf;

pub use annotate::annotate;
pub use editors::{EditorChoice, EditorOffer};
use egui::{CentralPanel, Frame, Margin, Panel, Rect, Response, Ui};
use layout::{LEAST_PICTURE, Layout, sizes};

use crate::app::{Command, Previews, State};
use crate::base::diagnostic::Place;
use crate::lab::export::{FileFormat, Plan};

const TIME_BAR: f32 = 26.0;
const LEAST_INSPECTOR: f32 = 280.0;
const LEAST_SOURCE: f32 = 220.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Shader,
    NewShader,
    SaveAs,
    Model,
    /// An image for the sampler of this name.
    Image(String),
    Environment,
    Export(Plan, FileFormat),
    FullSource,
    /// A shader to compare with.
    Reference,
    Plots,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Do(Command),
    Ask(Dialog),
    /// Opens the clipboard as a new shader.
    PasteShader,
    /// Opens the user's editor at a file, line and column.
    Edit(PathBuf, usize, usize),
    /// Hands a file or a folder to the program that the system has for it.
    OpenWithSystem(PathBuf),
    Quit,
}

/// What a panel gets: the state to show, and somewhere to put what the user asks for.
struct Io<'i> {
    state: &'i State,
    actions: Vec<Action>,
    textures: &'i mut textures::Textures,
    /// Files dropped in this frame that no widget has taken yet.
    dropped: Vec<PathBuf>,
    wants_previews: Previews,
    /// The source is to open at this line of this file.
    revealed: Option<(PathBuf, usize)>,
}

impl<'i> Io<'i> {
    fn new(state: &'i State, textures: &'i mut textures::Textures) -> Self {
        Self {
            state,
            actions: Vec::new(),
            textures,
            dropped: Vec::new(),
            wants_previews: Previews::None,
            revealed: None,
        }
    }

    fn send(&mut self, command: Command) {
        self.actions.push(Action::Do(command));
    }

    fn edit_at(&mut self, place: &Place) {
        self.actions.push(Action::Edit(place.file.clone(), place.line, place.column));
    }

    fn edit_shader(&mut self) {
        self.actions.push(Action::Edit(self.state.document.main().into(), 1, 1));
    }
}

/// What the panels remember from frame to frame.
#[derive(Default)]
pub struct Panels {
    layout: Layout,
    is_restored: bool,
    editors: editors::EditorDialog,
    inspector: inspector::Inspector,
    export: export::ExportDialog,
    keyboard: keyboard::Keyboard,
    gizmos: gizmos::Gizmos,
    lab: lab::LabView,
    overlay: overlay::Overlay,
    presets: presets::PresetMenu,
    source: source::SourceView,
    textures: textures::Textures,
    /// Where the picture goes, in points. The shell draws it there, under the panels.
    pub picture: Option<Rect>,
}

impl Panels {
    /// Makes the next frame upload each of its thumbnails again.
    pub fn forget_textures(&mut self) {
        self.textures = Default::default();
    }

    /// Takes the user's wish to close the window. [`Action::Quit`] follows once nothing would be lost by it.
    pub fn close_after_export(&mut self) {
        self.layout.is_closing = true;
    }

    /// Asks which editor to use, since none has been found or the chosen one has failed.
    pub fn offer_editors(&mut self, offer: EditorOffer) {
        self.editors.offer(offer);
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State) -> Vec<Action> {
        if !self.is_restored {
            self.is_restored = true;
            self.layout.restore(&state.preferences.layout);
        }
        let mut textures = std::mem::take(&mut self.textures);
        let mut io = Io::new(state, &mut textures);
        io.dropped = ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        let is_on_picture = self.picture.is_some_and(|picture| ui.rect_contains_pointer(picture));
        self.keyboard.take(ui, &mut io, is_on_picture);
        keys::handle(ui, &mut io, &mut self.layout);
        steering::handle(ui, &mut io, &mut self.gizmos.selected);
        // Each panel takes its room from what the earlier ones have left, so the order matters.
        Panel::top("top")
            .exact_size(32.0)
            .frame(bare(8, 0))
            .show(ui, |ui| top_bar::show(ui, &mut io, &mut self.layout, &mut self.presets));
        Panel::bottom("status")
            .exact_size(22.0)
            .frame(bare(10, 0))
            .show(ui, |ui| status::show(ui, &mut io, &mut self.layout));
        self.inspector_panel(ui, &mut io);
        self.lab_drawer(ui, &mut io);
        self.aim_lab(&mut io);
        self.reading_panel(ui, &mut io);
        if state.uses_time() {
            Panel::bottom("time").exact_size(TIME_BAR).frame(bare(8, 0)).show(ui, |ui| time::show(ui, &mut io));
        }
        CentralPanel::no_frame().show(ui, |ui| self.picture_area(ui, &mut io));
        self.dialogs(ui, &mut io);
        theme::focus_ring(ui);
        self.finish_frame(ui, &mut io);
        let Io { actions, .. } = io;
        textures.forget_dropped();
        self.textures = textures;
        actions
    }

    /// Passes on what no panel has taken.
    fn finish_frame(&mut self, ui: &Ui, io: &mut Io) {
        if let Some((file, line)) = io.revealed.take() {
            self.layout.shows_source = true;
            self.source.reveal(file, line);
        }
        if !io.dropped.is_empty() {
            let dropped = std::mem::take(&mut io.dropped);
            io.send(Command::Open(dropped));
        }
        let before = &io.state.preferences.layout;
        let layout = self.layout.kept(before);
        if layout != *before {
            io.send(Command::KeepLayout(layout));
        }
        io.send(Command::Hold(ui.input(|input| input.pointer.any_down())));
    }

    fn shows_lesson(&self, state: &State) -> bool {
        self.layout.shows_lesson && state.lesson.is_some()
    }

    fn inspector_panel(&mut self, ui: &mut Ui, io: &mut Io) {
        let has_reading = self.layout.shows_source || self.shows_lesson(io.state);
        let room = ui.available_width() - LEAST_PICTURE.x - if has_reading { LEAST_SOURCE } else { 0.0 };
        let panel = Panel::right("inspector")
            .default_size(self.layout.inspector_width.unwrap_or(296.0))
            .size_range(LEAST_INSPECTOR..=room.clamp(LEAST_INSPECTOR, 560.0))
            .frame(bare(8, 6));
        let shown = panel.show(ui, |ui| {
            ui.take_available_space();
            welcome::show(ui, io, &mut self.layout);
            let search = self.inspector.header(ui, io, &mut self.layout);
            if self.layout.shows_bindings {
                bindings::show(ui, io, &search);
            } else {
                self.inspector.show(ui, io, &search, &mut self.gizmos.selected);
            }
        });
        keep_size(&shown.response, shown.response.rect.width(), &mut self.layout.inspector_width);
    }

    fn lab_drawer(&mut self, ui: &mut Ui, io: &mut Io) {
        if self.layout.lab.is_none() {
            return;
        }
        let height = ui.available_height();
        let room = height - LEAST_PICTURE.y - if io.state.uses_time() { TIME_BAR } else { 0.0 };
        let shown = Panel::bottom("lab")
            .resizable(true)
            .default_size(self.layout.lab_height.unwrap_or((0.3 * height).max(200.0)))
            .size_range(sizes(120.0, room, height))
            .frame(bare(8, 6))
            .show(ui, |ui| lab::drawer(ui, io, &mut self.layout.lab, &mut self.gizmos.selected));
        keep_size(&shown.response, shown.response.rect.height(), &mut self.layout.lab_height);
    }

    /// The lesson and the source share a column at the left of the picture.
    fn reading_panel(&mut self, ui: &mut Ui, io: &mut Io) {
        let shows_lesson = self.shows_lesson(io.state);
        if !self.layout.shows_source && !shows_lesson {
            return;
        }
        let width = ui.available_width();
        let panel = Panel::left("reading")
            .default_size(self.layout.source_width.unwrap_or((0.42 * width).min(560.0)))
            .size_range(sizes(LEAST_SOURCE, width - LEAST_PICTURE.x, width))
            .frame(bare(8, 6));
        let shown = panel.show(ui, |ui| {
            ui.take_available_space();
            if !self.layout.shows_source {
                return lesson::show(ui, io, &mut self.layout);
            }
            if shows_lesson {
                let height = ui.available_height();
                Panel::top("lesson")
                    .resizable(true)
                    .default_size(0.5 * height)
                    .size_range(sizes(80.0, height - 80.0, height))
                    .frame(Frame::NONE.inner_margin(Margin { bottom: 6, ..Margin::ZERO }))
                    .show(ui, |ui| lesson::show(ui, io, &mut self.layout));
                ui.add_space(4.0);
            }
            self.source.show(ui, io);
        });
        keep_size(&shown.response, shown.response.rect.width(), &mut self.layout.source_width);
    }

    /// Tells the lab to measure only what an open panel shows.
    fn aim_lab(&self, io: &mut Io) {
        let shows_plots = self.layout.lab == Some(lab::Tab::Plots);
        let plotted = if shows_plots { gizmos::current_light(io.state, &self.gizmos.selected) } else { None };
        let previews = io.wants_previews;
        io.change_lab(|lab| {
            lab.plotted = plotted;
            lab.previews = previews;
            if !self.layout.can_probe() {
                lab.probed = None;
            }
        });
    }

    fn picture_area(&mut self, ui: &mut Ui, io: &mut Io) {
        let light = gizmos::current_light(io.state, &self.gizmos.selected);
        let viewport::Viewport { picture, clicked } = viewport::show(ui, io);
        if lab::is_in_register(&io.state.lab) {
            self.gizmos.show(ui, io, picture);
            if clicked.is_some() && self.layout.can_probe() {
                io.change_lab(|lab| lab.probed = clicked);
            }
        }
        self.lab.over_picture(ui, io, picture, light);
        // The list of problems has the errors too, but not the button that runs a shader that is held back.
        if self.layout.lab != Some(lab::Tab::Problems) || io.state.is_held {
            self.overlay.show(ui, io, picture);
        }
        notice::show(ui, io, picture);
        self.picture = Some(picture);
    }

    fn dialogs(&mut self, ui: &Ui, io: &mut Io) {
        gallery::show(ui, io, &mut self.layout);
        self.editors.show(ui, io);
        self.export.show(ui, io, &mut self.layout.shows_export);
        keys::show(ui, &mut self.layout.shows_keys);
        closing::show(ui, io, &mut self.layout.is_closing);
    }
}

/// A frame with no fill. The shell clears the window to the panels' colour, which is much cheaper than painting them.
fn bare(x: i8, y: i8) -> Frame {
    Frame::NONE.inner_margin(Margin::symmetric(x, y))
}

/// Notes a panel's `size` while its edge is being dragged. One that is only squeezed by a small window is not kept.
fn keep_size(panel: &Response, size: f32, kept: &mut Option<f32>) {
    let previous =
        panel.ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or(panel.id.with("size"), size), size));
    if size != previous && panel.ctx.input(|input| input.pointer.any_down()) {
        *kept = Some(size);
    }
}
