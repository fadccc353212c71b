//! The strip at the top of the picture while it shows anything but the shader's own: what it is, its legend, the way back.

use std::mem::discriminant;

use egui::{Align2, Area, Id, Rect, Sense, Slider, Ui, vec2};
use glam::Vec3;

use crate::lab::Split;
use crate::lab::checks::Proof;
use crate::lab::{FAULT_COLORS, Legend, Showing, ramp};
use crate::shell::ui::Io;
use crate::shell::ui::icons::{self, Icon};
use crate::shell::ui::theme::{self, faint, quiet};

const SPLITS: [(&str, Split); 3] =
    [("Wipe", Split::Wipe(0.5)), ("Side by side", Split::SideBySide), ("Difference", Split::Difference)];

pub(super) fn show(ui: &Ui, io: &mut Io, picture: Rect, shows_wireframe: &mut bool) {
    let lab = &io.state.lab;
    if lab.showing == Showing::Picture && lab.reference.is_none() {
        return;
    }
    let area = Area::new(Id::unique("strip")).pivot(Align2::LEFT_TOP).fixed_pos(picture.left_top() + vec2(8.0, 8.0));
    area.show(ui.ctx(), |ui| {
        ui.set_max_width(picture.width() - 16.0);
        theme::card(ui).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                if icons::button(ui, Icon::Close, "Back to the picture", false).clicked() {
                    let ends_comparison = matches!(lab.showing, Showing::Comparison(_) | Showing::Picture);
                    io.change_lab(|lab| {
                        lab.showing = Showing::Picture;
                        if ends_comparison {
                            lab.reference = None;
                            lab.detail = None;
                        }
                    });
                }
                match &lab.showing {
                    Showing::Variable(name) => {
                        ui.monospace(name);
                    }
                    Showing::Proof(proof) => {
                        if ui.add(egui::Button::new("Difference").selected(proof.is_difference)).clicked() {
                            let other = Proof { is_difference: !proof.is_difference, ..Proof::clone(proof) };
                            io.change_lab(|lab| lab.showing = Showing::Proof(Box::new(other)));
                        }
                        if !proof.is_difference {
                            ui.add(egui::Label::new(proof.caption).wrap());
                        }
                    }
                    Showing::Faults => {}
                    Showing::Picture | Showing::Comparison(_) => comparison(ui, io, shows_wireframe),
                }
                if let Some(own) = &io.state.results.legend {
                    legend(ui, own);
                }
            });
        });
    });
}

fn comparison(ui: &mut Ui, io: &mut Io, shows_wireframe: &mut bool) {
    for (title, split) in SPLITS {
        // A wipe is the chosen split wherever its line stands.
        let is_chosen = match io.state.lab.showing {
            Showing::Comparison(own) => discriminant(&own) == discriminant(&split),
            _ => false,
        };
        if ui.add(quiet(title, is_chosen)).clicked() {
            io.change_lab(|lab| lab.showing = Showing::Comparison(split));
        }
    }
    ui.checkbox(shows_wireframe, "Wireframe");
    if let Some(mut rings) = io.state.lab.detail
        && ui.add(Slider::new(&mut rings, 3..=64).logarithmic(true).text("Mesh detail")).changed()
    {
        io.change_lab(|lab| lab.detail = Some(rings));
    }
}

fn swatches(ui: &mut Ui, width: f32, colors: &[Vec3]) {
    let (rect, _) = ui.allocate_exact_size(vec2(width * colors.len() as f32, 12.0), Sense::hover());
    for (index, color) in colors.iter().enumerate() {
        let own = Rect::from_min_size(rect.min + vec2(width * index as f32, 0.0), vec2(width + 0.5, 12.0));
        ui.painter().rect_filled(own, 0, theme::solid(*color));
    }
}

fn legend(ui: &mut Ui, legend: &Legend) {
    match *legend {
        Legend::Range { low, high, is_scalar: true } => {
            ui.label(faint(format!("{low:.3}")));
            swatches(ui, 3.0, &(0..40).map(|step| ramp(step as f32 / 39.0)).collect::<Vec<_>>());
            ui.label(faint(format!("{high:.3}")));
        }
        Legend::Faults(counts) => {
            for ((name, color), count) in FAULT_COLORS.into_iter().zip(counts) {
                swatches(ui, 12.0, &[color]);
                ui.label(format!("{count} {name}  "));
            }
        }
        _ => {
            ui.label(faint(legend.to_string()));
        }
    }
}
