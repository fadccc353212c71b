//! Colours, sizes, and the few small widgets that every panel uses.

use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align, Button, Color32, Context, CornerRadius, FontId, Frame, Label, Margin, Response, RichText, Shadow, Stroke,
    StrokeKind, TextStyle, Theme, Ui, Visuals, WidgetInfo, vec2,
};

pub struct Palette {
    pub panel: Color32,
    pub card: Color32,
    pub field: Color32,
    hovered: Color32,
    pressed: Color32,
    /// The colour behind text that is typed.
    well: Color32,
    selection: Color32,
    pub line: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub faint: Color32,
    pub accent: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub success: Color32,
    pub axes: [Color32; 3],
    pub keyword: Color32,
    pub ty: Color32,
    pub call: Color32,
    pub comment: Color32,
    pub number: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// The dark palette also serves for all that is drawn straight on the picture, in either theme.
pub const DARK: Palette = Palette {
    panel: rgb(0x18191d),
    card: rgb(0x212328),
    field: rgb(0x2f3239),
    hovered: rgb(0x40444e),
    pressed: rgb(0x4e535f),
    well: rgb(0x101114),
    selection: rgb(0x7a5a2e),
    line: rgb(0x34373e),
    strong: rgb(0xffffff),
    text: rgb(0xdadce2),
    faint: rgb(0x9499a5),
    accent: rgb(0xf5b45a),
    error: rgb(0xff736e),
    warning: rgb(0xeecd64),
    success: rgb(0x82d26e),
    axes: [rgb(0xf06969), rgb(0x82d26e), rgb(0x69a0fa)],
    keyword: rgb(0xc696eb),
    ty: rgb(0x6ec3cd),
    call: rgb(0x87affa),
    comment: rgb(0x7d8791),
    number: rgb(0xafdc96),
};

const LIGHT: Palette = Palette {
    panel: rgb(0xeeeff2),
    card: rgb(0xfcfcfd),
    field: rgb(0xdfe1e6),
    hovered: rgb(0xced1d8),
    pressed: rgb(0xbec2cb),
    well: rgb(0xffffff),
    selection: rgb(0xf3c98c),
    line: rgb(0xc8cbd2),
    strong: rgb(0x000000),
    text: rgb(0x23252b),
    faint: rgb(0x5a5f6b),
    accent: rgb(0x9c5600),
    error: rgb(0xc0221c),
    warning: rgb(0x806000),
    success: rgb(0x2e7d1e),
    axes: [rgb(0xc62f2f), rgb(0x2e7d1e), rgb(0x1f5fc8)],
    keyword: rgb(0x7d31b5),
    ty: rgb(0x0a6c78),
    call: rgb(0x2153b8),
    comment: rgb(0x68717a),
    number: rgb(0x2f6f12),
};

pub const ROW: f32 = 20.0;

pub fn palette(theme: Theme) -> &'static Palette {
    if theme == Theme::Dark { &DARK } else { &LIGHT }
}

pub(super) fn colors(ui: &Ui) -> &'static Palette {
    palette(ui.ctx().theme())
}

/// Converts one of the picture's colours for a swatch.
pub(super) fn solid(color: glam::Vec3) -> Color32 {
    let [red, green, blue, _] = crate::base::interface::bytes_of(color.extend(1.0));
    Color32::from_rgb(red, green, blue)
}

pub fn apply(context: &Context, theme: Theme) {
    context.set_theme(theme);
    context.style_mut_of(theme, |style| {
        let sizes =
            [(TextStyle::Body, 13.0), (TextStyle::Button, 13.0), (TextStyle::Small, 11.5), (TextStyle::Heading, 17.0)];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.spacing.item_spacing = vec2(5.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size = vec2(30.0, ROW);
        style.spacing.slider_rail_height = 4.0;
        // A bar that shows at rest is the sign that there is more to see.
        style.spacing.scroll.dormant_handle_opacity = 0.5;
        style.spacing.scroll.floating_width = 3.0;
        style.interaction.selectable_labels = false;
        style.visuals = visuals(theme);
    });
}

fn visuals(theme: Theme) -> Visuals {
    let colors = palette(theme);
    let mut visuals = Visuals {
        panel_fill: colors.panel,
        window_fill: colors.card,
        window_stroke: Stroke::new(1.0, colors.line),
        weak_text_color: Some(colors.faint),
        window_shadow: Shadow::NONE,
        popup_shadow: Shadow::NONE,
        hyperlink_color: colors.text,
        extreme_bg_color: colors.well,
        slider_trailing_fill: true,
        handle_shape: egui::style::HandleShape::Rect { aspect_ratio: 0.45 },
        ..theme.default_visuals()
    };
    visuals.selection.bg_fill = colors.selection;
    visuals.selection.stroke = Stroke::new(1.0, colors.strong);
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.inactive, colors.field),
        (&mut widgets.hovered, colors.hovered),
        (&mut widgets.active, colors.pressed),
        (&mut widgets.open, colors.field),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::NONE;
        widget.corner_radius = CornerRadius::same(4);
        widget.expansion = 0.0;
        widget.fg_stroke.color = colors.text;
    }
    widgets.noninteractive.fg_stroke.color = colors.text;
    widgets.noninteractive.bg_stroke.color = colors.line;
    visuals
}

pub(super) fn card(ui: &Ui) -> Frame {
    Frame::NONE.fill(colors(ui).card).corner_radius(6).inner_margin(Margin::symmetric(6, 5))
}

pub(super) fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).weak()
}

pub(super) fn prose_format(color: Color32) -> TextFormat {
    TextFormat { valign: Align::Center, ..TextFormat::simple(FontId::proportional(13.0), color) }
}

pub(super) fn code_format(ui: &Ui, color: Color32) -> TextFormat {
    TextFormat { font_id: FontId::monospace(12.0), background: colors(ui).field, ..prose_format(color) }
}

/// Sets what `text` has between backticks as code.
pub(super) fn with_code(ui: &Ui, text: &str, color: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    let parts: Vec<&str> = text.split('`').collect();
    for (index, part) in parts.iter().enumerate() {
        // A driver may open a quotation with a backtick, and close it with something else.
        let is_code = index % 2 == 1 && index + 1 < parts.len();
        let gap = if index > 0 && !part.starts_with(['.', ',', ':']) { 2.0 } else { 0.0 };
        job.append(part, gap, if is_code { code_format(ui, color) } else { prose_format(color) });
    }
    job
}

/// Outlines whichever widget has the keyboard, so that none has to do that for itself.
pub(super) fn focus_ring(ui: &Ui) {
    let Some(focused) = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id)) else { return };
    let painter = ui.ctx().layer_painter(focused.layer_id).with_clip_rect(focused.interact_rect.expand(3.0));
    painter.rect_stroke(focused.rect, 4, Stroke::new(1.5, colors(ui).accent), StrokeKind::Middle);
}

pub(super) fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(faint(text).small()).wrap())
}

/// A button that has a frame only while it is pointed at or chosen.
pub(super) fn quiet<'a>(text: impl egui::IntoAtoms<'a>, is_chosen: bool) -> Button<'a> {
    Button::selectable(is_chosen, text)
}

/// The button that does what a dialog or a view is for.
pub(super) fn primary(ui: &Ui, text: impl Into<String>) -> Button<'static> {
    Button::new(RichText::new(text).color(colors(ui).well)).fill(colors(ui).accent)
}

/// A row of buttons, of which one is chosen, after a label.
pub(super) fn choice<T: Copy + PartialEq + std::fmt::Display>(ui: &mut Ui, label: &str, chosen: &mut T, all: &[T]) {
    labelled(ui, label, |ui| {
        for &own in all {
            let button = ui.add(quiet(own.to_string(), *chosen == own));
            if named(button, egui::Role::Button, &format!("{label} {own}")).clicked() {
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
        ui.painter().text(place.left_center(), egui::Align2::LEFT_CENTER, label, font, colors(ui).faint);
        // A menu takes the frames off its widgets.
        ui.visuals_mut().widgets.inactive.weak_bg_fill = colors(ui).field;
        widgets(ui)
    });
    row.inner
}

/// Gives a widget that shows no text of its own a name, for screen readers and tests.
pub(super) fn named(response: Response, kind: egui::Role, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(kind, response.enabled(), name));
    response
}
