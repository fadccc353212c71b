//! The egui panels. They read the state and return actions, and know nothing of GL or files.

mod bindings;
mod closing;
mod export;
mod fields;
mod gallery;
mod gizmos;
mod icons;
mod inspector;
mod keyboard;
mod keys;
mod lab;
mod model_menu;
mod notice;
mod overlay;
mod presets;
mod source;
mod status;
mod textures;
pub mod theme;
mod time;
mod top_bar;
mod view_menu;
mod viewport;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use egui::{CentralPanel, Frame, Margin, Panel, Rect, Ui};

use crate::app::{Command, Previews, State};
use crate::lab::export::{FileFormat, Plan};

/// The height that the drawers leave to the picture and its time bar.
const LEAST_PICTURE: f32 = 80.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Shader,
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
}

impl Io<'_> {
    fn send(&mut self, command: Command) {
        self.actions.push(Action::Do(command));
    }

    fn edit_at(&mut self, place: &crate::base::diagnostic::Place) {
        self.actions.push(Action::Edit(place.file.clone(), place.line, place.column));
    }

    fn edit_shader(&mut self) {
        self.actions.push(Action::Edit(self.state.document.main().into(), 1, 1));
    }
}

/// Which panels are open.
#[derive(Default)]
struct Layout {
    shows_bindings: bool,
    shows_source: bool,
    lab: Option<lab::Tab>,
    shows_gallery: bool,
    shows_keys: bool,
    shows_export: bool,
    is_closing: bool,
    wants_search: bool,
}

impl Layout {
    /// Whether some open panel shows the values at a probed pixel.
    fn can_probe(&self) -> bool {
        self.shows_source || self.lab == Some(lab::Tab::Probe)
    }
}

/// What the panels remember from frame to frame.
#[derive(Default)]
pub struct Panels {
    layout: Layout,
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

    pub fn show(&mut self, ui: &mut Ui, state: &State) -> Vec<Action> {
        let dropped = ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        let mut textures = std::mem::take(&mut self.textures);
        let mut io =
            Io { state, actions: Vec::new(), textures: &mut textures, dropped, wants_previews: Previews::None };
        let is_on_picture = self.picture.is_some_and(|picture| ui.rect_contains_pointer(picture));
        self.keyboard.take(ui, &mut io, is_on_picture);
        keys::handle(ui, &mut io, &mut self.layout);
        // Each panel takes its room from what the earlier ones have left, so the order matters.
        Panel::top("top")
            .exact_size(32.0)
            .frame(bare(8, 0))
            .show(ui, |ui| top_bar::show(ui, &mut io, &mut self.layout, &mut self.presets));
        Panel::bottom("status")
            .exact_size(22.0)
            .frame(bare(10, 0))
            .show(ui, |ui| status::show(ui, &mut io, &mut self.overlay));
        self.side_panel(ui, &mut io);
        self.lab_drawer(ui, &mut io);
        self.aim_lab(&mut io);
        self.source_drawer(ui, &mut io);
        if state.uses_time() {
            Panel::bottom("time").exact_size(26.0).frame(bare(8, 0)).show(ui, |ui| time::show(ui, &mut io));
        }
        CentralPanel::no_frame().show(ui, |ui| self.picture_area(ui, &mut io));
        self.dialogs(ui, &mut io);
        if !io.dropped.is_empty() {
            let dropped = std::mem::take(&mut io.dropped);
            io.send(Command::Open(dropped));
        }
        io.send(Command::Hold(ui.input(|input| input.pointer.any_down())));
        let Io { actions, .. } = io;
        textures.forget_dropped();
        self.textures = textures;
        actions
    }

    fn side_panel(&mut self, ui: &mut Ui, io: &mut Io) {
        Panel::right("inspector").default_size(296.0).size_range(280.0..=560.0).frame(bare(8, 6)).show(ui, |ui| {
            ui.take_available_space();
            let search = self.inspector.header(ui, io, &mut self.layout);
            if self.layout.shows_bindings {
                bindings::show(ui, io, &search);
            } else {
                self.inspector.show(ui, io, &search, &mut self.gizmos.selected);
            }
        });
    }

    fn lab_drawer(&mut self, ui: &mut Ui, io: &mut Io) {
        if self.layout.lab.is_none() {
            return;
        }
        let height = ui.available_height();
        let largest_share = if self.layout.shows_source { 0.45 } else { 0.6 };
        Panel::bottom("lab")
            .resizable(true)
            .default_size(0.33 * height)
            .size_range(drawer_heights(largest_share * height))
            .frame(bare(8, 6))
            .show(ui, |ui| lab::drawer(ui, io, &mut self.layout.lab, &mut self.gizmos.selected));
    }

    fn source_drawer(&mut self, ui: &mut Ui, io: &mut Io) {
        if !self.layout.shows_source {
            return;
        }
        let height = ui.available_height();
        Panel::bottom("source")
            .resizable(true)
            .default_size(0.45 * height)
            .size_range(drawer_heights(height - LEAST_PICTURE.max(0.2 * height)))
            .frame(bare(8, 6))
            .show(ui, |ui| self.source.show(ui, io));
    }

    /// The index of the selected light, or else of the first.
    fn current_light(&self, state: &State) -> Option<usize> {
        let lights = state.document.params().map_or(&[][..], |params| &params.lights);
        let selected = lights.iter().position(|light| Some(&light.name) == self.gizmos.selected.as_ref());
        selected.or((!lights.is_empty()).then_some(0))
    }

    /// Tells the lab to measure only what an open panel shows.
    fn aim_lab(&self, io: &mut Io) {
        let shows_plots = self.layout.lab == Some(lab::Tab::Plots);
        let plotted = if shows_plots { self.current_light(io.state) } else { None };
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
        let light = self.current_light(io.state);
        let viewport::Viewport { picture, clicked } = viewport::show(ui, io);
        if lab::is_in_register(&io.state.lab) {
            self.gizmos.show(ui, io, picture);
            if clicked.is_some() && self.layout.can_probe() {
                io.change_lab(|lab| lab.probed = clicked);
            }
        }
        self.lab.over_picture(ui, io, picture, light);
        self.overlay.show(ui, io, picture);
        notice::show(ui, io, picture);
        self.picture = Some(picture);
    }

    fn dialogs(&mut self, ui: &Ui, io: &mut Io) {
        gallery::show(ui, io, &mut self.layout.shows_gallery);
        self.export.show(ui, io, &mut self.layout.shows_export);
        keys::show(ui, &mut self.layout.shows_keys);
        closing::show(ui, io, &mut self.layout.is_closing);
    }
}

/// A frame with no fill. The shell clears the window to the panels' colour, which is much cheaper than painting them.
fn bare(x: i8, y: i8) -> Frame {
    Frame::NONE.inner_margin(Margin::symmetric(x, y))
}

/// A drawer gives way in a short window, so that some of the picture always shows.
fn drawer_heights(most: f32) -> RangeInclusive<f32> {
    let most = most.max(0.0);
    most.min(120.0)..=most
}
