//! A sampler's row: what it reads, a menu of other things to read, and how it reads them.

use egui::{ComboBox, Popup, PopupCloseBehavior, Sense, Ui};

use crate::app::Previews;
use crate::base::interface::{Sampling, pass_and_output};
use crate::lang::binding::Role;
use crate::model::params::{Options, Param, Picture, Value};
use crate::model::scene::textures::Texture;
use crate::render::document::PathKind;
use crate::shell::ui::icons::{self, Icon};
use crate::shell::ui::theme::{self, ROW, named};
use crate::shell::ui::{Action, Dialog, Io};

pub fn show(ui: &mut Ui, io: &mut Io, param: &Param, value: &Value) -> Option<Value> {
    let Value::Picture(picture, options) = value else { return None };
    let scene = io.state.document.scene()?;
    let wiring = io.state.document.wiring()?;
    let name = &*param.name;
    let (image, sampling) = scene.image(param, &scene.chief_part().material);
    let is_drawn = param.role() == Role::ShadowMap && *picture == Picture::Auto;
    let pass = wiring.pass_read_by(param).or(is_drawn.then(|| name.to_owned()));
    if pass.is_some() {
        io.wants_previews = io.wants_previews.max(Previews::NowAndThen);
    }
    let image = pass.and_then(|pass| io.state.results.measured.previews.get(pass.as_str())).unwrap_or(&image);
    let texture = io.textures.of(ui.ctx(), image);
    let shape = image.size.as_vec2() / image.size.as_vec2().max_element();
    let is_aimed_at = ui.rect_contains_pointer(ui.max_rect());
    let (rect, thumbnail) = ui.allocate_exact_size(egui::Vec2::splat(1.5 * ROW), Sense::click());
    egui::Image::new((texture, rect.size())).paint_at(ui, rect);
    let thumbnail = named(thumbnail, egui::Role::Button, &format!("Choose an image for {name}")).on_hover_ui(|ui| {
        ui.image((texture, egui::vec2(shape.x, shape.y) * 224.0));
        let hint = if is_drawn {
            "What the light sees. Nearer is brighter"
        } else {
            "Click to choose an image, or drop one here"
        };
        theme::note(ui, hint);
    });
    let mut chosen = picture.clone();
    let mut wants_file = thumbnail.clicked();
    let width = ui.available_width() - ROW - ui.spacing().item_spacing.x;
    let menu = ui.allocate_ui(egui::vec2(width, ROW), |ui| {
        ComboBox::from_id_salt(name).selected_text(short_label(picture)).truncate().width(width).show_ui(ui, |ui| {
            wants_file |= ui.button("Open an image…").clicked();
            let passes = wiring.pass_names().into_iter().map(Picture::Pass);
            for choice in [Picture::Auto].into_iter().chain(passes).chain(Texture::all().map(Picture::BuiltIn)) {
                ui.selectable_value(&mut chosen, choice.clone(), choice.label());
            }
        })
    });
    named(menu.inner.response, egui::Role::ComboBox, name);
    let mut edited = *options;
    if !is_drawn {
        let button = icons::button(ui, Icon::More, &format!("How {name} is read"), *options != Options::default());
        Popup::menu(&button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| edit(ui, &mut edited, sampling));
    }
    if wants_file {
        io.actions.push(Action::Ask(Dialog::Image(name.into())));
    }
    if is_aimed_at && let Some(path) = io.dropped.pop_if(|path| PathKind::of(path) == PathKind::Image) {
        chosen = Picture::File(path);
    }
    let new = Value::Picture(chosen, edited);
    (new != *value).then_some(new)
}

/// A row has no room for the name of a pass beside that of its output.
fn short_label(picture: &Picture) -> String {
    match picture {
        Picture::Pass(name) => pass_and_output(name).1.unwrap_or(name).into(),
        other => other.label(),
    }
}

/// `now` is how the sampler reads at present.
fn edit(ui: &mut Ui, options: &mut Options, now: Sampling) {
    let mut wrap = now.wrap[0];
    let mut filter = now.filter;
    theme::choice(ui, "Wrap", &mut wrap, &Options::WRAPS);
    theme::choice(ui, "Filter", &mut filter, &Options::FILTERS);
    if wrap != now.wrap[0] {
        options.wrap = Some(wrap);
    }
    if filter != now.filter {
        options.filter = Some(filter);
    }
    ui.checkbox(&mut options.flip, "Flip it upside down");
    ui.checkbox(&mut options.srgb, "Decode sRGB into linear light");
}
