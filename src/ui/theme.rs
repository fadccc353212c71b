//! Colours, sizes, and the few small widgets that every panel uses.

use egui::{
    Button, Color32, Context, CornerRadius, FontId, Frame, Label, Margin, Response, RichText, Shadow, Stroke,
    TextStyle, Theme, Ui, Visuals, WidgetInfo, vec2,
};

pub const PANEL: Color32 = Color32::from_rgb(24, 25, 29);
pub const CARD: Color32 = Color32::from_rgb(33, 35, 40);
pub const FIELD: Color32 = Color32::from_rgb(47, 50, 57);
pub const LINE: Color32 = Color32::from_rgb(52, 55, 62);
pub const TEXT: Color32 = Color32::from_rgb(218, 220, 226);
pub const FAINT: Color32 = Color32::from_rgb(148, 153, 165);
pub const ACCENT: Color32 = Color32::from_rgb(245, 180, 90);
pub const ERROR: Color32 = Color32::from_rgb(255, 115, 110);
pub const WARNING: Color32 = Color32::from_rgb(238, 205, 100);
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(240, 105, 105), Color32::from_rgb(130, 210, 110), Color32::from_rgb(105, 160, 250)];
pub const ROW: f32 = 20.0;

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        let sizes =
            [(TextStyle::Body, 13.0), (TextStyle::Button, 13.0), (TextStyle::Small, 11.5), (TextStyle::Heading, 17.0)];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        (style.spacing.item_spacing, style.spacing.button_padding, style.spacing.interact_size) =
            (vec2(5.0, 4.0), vec2(6.0, 2.0), vec2(30.0, ROW));
        (style.spacing.slider_rail_height, style.interaction.selectable_labels) = (4.0, false);
        let mut visuals = Visuals {
            panel_fill: PANEL,
            window_fill: CARD,
            window_stroke: Stroke::new(1.0, LINE),
            weak_text_color: Some(FAINT),
            ..Visuals::dark()
        };
        (visuals.window_shadow, visuals.popup_shadow, visuals.hyperlink_color) = (Shadow::NONE, Shadow::NONE, TEXT);
        (visuals.extreme_bg_color, visuals.slider_trailing_fill, visuals.handle_shape) =
            (Color32::from_rgb(16, 17, 20), true, egui::style::HandleShape::Rect { aspect_ratio: 0.45 });
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (Color32::from_rgb(122, 90, 46), Stroke::new(1.0, Color32::from_rgb(255, 226, 180)));
        // A blinking cursor would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        for (widget, fill) in [
            (&mut widgets.inactive, FIELD),
            (&mut widgets.hovered, Color32::from_rgb(64, 68, 78)),
            (&mut widgets.active, Color32::from_rgb(78, 83, 95)),
            (&mut widgets.open, FIELD),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke, widget.corner_radius, widget.expansion) =
                (fill, fill, Stroke::NONE, CornerRadius::same(4), 0.0);
            widget.fg_stroke.color = TEXT;
        }
        (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke.color) = (TEXT, LINE);
        style.visuals = visuals;
    });
}

pub(super) fn card() -> Frame {
    Frame::NONE.fill(CARD).corner_radius(6).inner_margin(Margin::symmetric(6, 5))
}

pub(super) fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}

pub(super) fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(faint(text).small()).wrap())
}

/// A button that has a frame only while it is pointed at or chosen.
pub(super) fn quiet<'a>(text: impl egui::IntoAtoms<'a>, is_chosen: bool) -> Button<'a> {
    Button::selectable(is_chosen, text)
}

/// A row of buttons, of which one is chosen, after a label.
pub(super) fn choice<T: Copy + PartialEq + std::fmt::Display>(ui: &mut Ui, label: &str, chosen: &mut T, all: &[T]) {
    labelled(ui, label, |ui| {
        for &own in all {
            if named(ui.add(quiet(own.to_string(), *chosen == own)), egui::Role::Button, &format!("{label} {own}"))
                .clicked()
            {
                *chosen = own;
            }
        }
    });
}

/// A row of a menu, whose widgets line up with those of the others.
pub(super) fn labelled<T>(ui: &mut Ui, label: &str, widgets: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let (_, place) = ui.allocate_space(vec2(76.0, ROW));
        let font = TextStyle::Body.resolve(ui.style());
        ui.painter().text(place.left_center(), egui::Align2::LEFT_CENTER, label, font, FAINT);
        // A menu takes the frames off its widgets.
        ui.visuals_mut().widgets.inactive.weak_bg_fill = FIELD;
        widgets(ui)
    });
    row.inner
}

/// Gives a widget that shows no text of its own a name, for screen readers and tests.
pub(super) fn named(response: Response, kind: egui::Role, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(kind, response.enabled(), name));
    response
}
