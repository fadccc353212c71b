//! The question that the window asks when it is told to close during an export.

use egui::{Id, Modal, ProgressBar, Ui};

use super::{Action, Io, theme};

pub(super) fn show(ui: &Ui, io: &mut Io, is_open: &mut bool) {
    if !*is_open {
        return;
    }
    let Some(progress) = io.state.status.export else {
        *is_open = false;
        // If the export has failed, the window stays to say so.
        if io.state.failure.is_none() {
            io.actions.push(Action::Quit);
        }
        return;
    };
    let modal = Modal::new(Id::unique("closing")).show(ui.ctx(), |ui| {
        ui.set_width(320.0);
        ui.heading("An export is still running");
        ui.label("The window will close when it is done.");
        ui.add(ProgressBar::new(progress).show_percentage());
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if ui.add(theme::primary(ui, "Stay open")).clicked() {
                ui.close();
            }
            if ui.button("Drop the export and close").clicked() {
                io.actions.push(Action::Quit);
            }
        });
    });
    *is_open = !modal.should_close();
}
