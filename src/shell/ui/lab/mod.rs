//! The lab's drawer, and what it draws over the picture.

mod compare;
mod passes;
mod plots;
mod probe;
mod problems;
mod side_view;
mod strip;

use egui::{Rect, Ui};

use super::Io;
use super::gizmos::current_light;
use super::icons::{self, Icon};
use super::theme::quiet;
use crate::app::{Command, Lab};
use crate::lab::Showing;
pub(super) use compare::{labels as comparison_labels, menu as compare_menu};
pub(super) use probe::beside_line;

#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Tab {
    Problems,
    Probe,
    Plots,
    Passes,
}

#[derive(Default)]
pub struct LabView {
    shows_wireframe: bool,
}

impl Io<'_> {
    /// Several changes in one frame add up.
    pub(super) fn change_lab(&mut self, change: impl FnOnce(&mut Lab)) {
        let sent = self.actions.iter().rev().find_map(|action| match action {
            super::Action::Do(Command::SetLab(lab)) => Some(lab),
            _ => None,
        });
        let before = sent.unwrap_or(&self.state.lab);
        let mut lab = before.clone();
        change(&mut lab);
        if lab != *before {
            self.send(Command::SetLab(lab));
        }
    }
}

pub(super) fn drawer(ui: &mut Ui, io: &mut Io, tab: &mut Option<Tab>, selected: &mut Option<String>) {
    ui.horizontal(|ui| {
        for &own in <Tab as strum::VariantArray>::VARIANTS {
            if ui.add(quiet(own.to_string(), *tab == Some(own))).clicked() {
                *tab = Some(own);
            }
        }
        ui.separator();
        match tab {
            Some(Tab::Plots) => plots::controls(ui, io, selected),
            Some(Tab::Passes) => passes::controls(ui, io),
            Some(Tab::Problems) => problems::controls(ui, io),
            _ => probe::controls(ui, io),
        }
        if icons::last_button(ui, Icon::Close, "Close the lab").clicked() {
            *tab = None;
        }
    });
    match tab {
        Some(Tab::Plots) => plots::show(ui, io),
        Some(Tab::Passes) => passes::show(ui, io),
        Some(Tab::Problems) => problems::show(ui, io),
        _ => probe::show(ui, io, current_light(io.state, selected)),
    }
    ui.take_available_space();
}

/// Whether the picture is still the scene through the user's camera, so that things can be drawn at places in it.
pub(super) fn is_in_register(lab: &Lab) -> bool {
    !matches!(lab.showing, Showing::Proof(_) | Showing::Comparison(crate::lab::Split::SideBySide))
}

impl LabView {
    pub(super) fn over_picture(&mut self, ui: &Ui, io: &mut Io, picture: Rect, selected: Option<usize>) {
        if is_in_register(&io.state.lab) {
            probe::marker(ui, io, picture, selected);
        }
        compare::over_picture(ui, io, picture, self.shows_wireframe);
        strip::show(ui, io, picture, &mut self.shows_wireframe);
    }
}
