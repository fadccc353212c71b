//! What the window could not do when it was asked, such as write a file. It is kept apart from the shader's problems.

use egui::{Align, Align2, Area, Id, Label, Layout, Order, Rect, Stroke, Ui, vec2};

use super::Io;
use super::icons::{self, Icon};
use super::theme::{self, colors, with_code};
use crate::app::Command;

const WIDEST: f32 = 460.0;
const MARGIN: f32 = 10.0;

pub(super) fn show(ui: &Ui, io: &mut Io, picture: Rect) {
    let Some(failure) = &io.state.failure else { return };
    let area = Area::new(Id::unique("failure")).order(Order::Foreground).pivot(Align2::CENTER_TOP);
    area.fixed_pos(picture.center_top() + vec2(0.0, MARGIN)).show(ui.ctx(), |ui| {
        let card = theme::card(ui).fill(colors(ui).panel).stroke(Stroke::new(1.0, colors(ui).error)).inner_margin(10);
        card.show(ui, |ui| {
            ui.set_width((picture.width() - 4.0 * MARGIN).clamp(100.0, WIDEST));
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                if icons::button(ui, Icon::Close, "Close the notice", false).clicked() {
                    io.send(Command::DismissFailure);
                }
                ui.vertical(|ui| {
                    ui.add(Label::new(with_code(ui, &failure.message, colors(ui).error)).selectable(true).wrap());
                    if let Some(help) = &failure.help {
                        ui.add(Label::new(with_code(ui, help, colors(ui).faint)).selectable(true).wrap());
                    }
                });
            });
        });
    });
}
