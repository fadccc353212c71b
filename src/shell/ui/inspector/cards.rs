//! Sorts the params into cards. This is done once for each shader, not for each frame.

use std::collections::BTreeMap;

use super::labels;
use crate::lang::dialects;
use crate::model::params::{Param, ParamKind, Params, Section, Widget};
use crate::shell::ui::theme::ROW;

/// With more lights than this, their cards start folded.
const MOST_OPEN_LIGHTS: usize = 6;
const LABEL_LINE: f32 = 16.0;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    Light(usize),
    Section(Section),
    Inactive,
}

pub struct Card {
    pub content: Content,
    pub title: String,
    pub starts_open: bool,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// The name of a param, or of a uniform that is optimised away.
    pub name: String,
    /// The name in words, less what the card's title says already.
    pub label: String,
    pub label_width: f32,
    /// The height of its widget.
    pub height: f32,
}

impl Row {
    fn new(name: &str, label: String, height: f32) -> Self {
        Self { name: name.into(), label, label_width: 0.0, height }
    }

    /// A label is never cut. One that is wider than its `column` gets lines of its own, in a row that is `width` wide.
    pub fn height_above(&self, column: f32, width: f32) -> f32 {
        if self.label_width <= column { 0.0 } else { LABEL_LINE * (1.1 * self.label_width / width).ceil() }
    }
}

fn height(param: &Param) -> f32 {
    match param.widget {
        Widget::Numbers(_) if param.ty.is_matrix() => ROW * param.ty.rows() as f32,
        Widget::Direction => 2.0 * ROW + 2.0,
        Widget::Texture => 1.5 * ROW,
        _ => ROW,
    }
}

/// `search` is in lower case. It also finds the numbers that are otherwise only in the source view.
pub fn arrange(params: &Params, search: &str, mut width_of: impl FnMut(&str) -> f32) -> Vec<Card> {
    let mut cards: BTreeMap<Content, Vec<Row>> = BTreeMap::new();
    let matches = |name: &str| search.is_empty() || name.to_lowercase().contains(search);
    for param in params.list.iter().filter(|param| matches(&param.name) || matches(param.role().name())) {
        let content = match (param.light, &param.section) {
            (_, Section::Hidden) if search.is_empty() || param.kind == ParamKind::Uniform => continue,
            (_, Section::Hidden) => Content::Section(Section::Other),
            (Some(light), section) if !matches!(section, Section::Named(_) | Section::Fed | Section::Unused) => {
                Content::Light(light)
            }
            (_, section) => Content::Section(section.clone()),
        };
        let row = Row::new(&param.name, label(params, param, &content), height(param));
        cards.entry(content).or_default().push(row);
    }
    for (name, _) in params.inactive.iter().filter(|(name, _)| matches(name)) {
        cards.entry(Content::Inactive).or_default().push(Row::new(name, String::new(), ROW));
    }
    let mut cards: Vec<Card> = cards.into_iter().map(|(content, rows)| card(params, content, rows)).collect();
    number_repeats(cards.iter_mut().map(|card| &mut card.title).collect());
    for row in cards.iter_mut().flat_map(|card| &mut card.rows) {
        row.label_width = width_of(&row.label);
    }
    cards
}

/// A param's name, less what the title of its card says already.
fn label(params: &Params, param: &Param, content: &Content) -> String {
    let owner = match content {
        Content::Light(light) => Some(params.lights[*light].name.as_str()),
        _ => None,
    };
    let short = match (param.kind, content) {
        (ParamKind::Uniform, _) if let Some(written) = dialects::written_name(&param.name) => Some(written),
        (ParamKind::Number, _) | (_, Content::Section(Section::Material)) => param.name.rsplit('.').next(),
        _ => owner.and_then(|owner| param.name.strip_prefix(owner)?.strip_prefix('.')),
    };
    labels::of_value(short.unwrap_or(&param.name), param.role())
}

/// Tells equal texts apart by a number after each.
fn number_repeats(texts: Vec<&mut String>) {
    let mut counts: BTreeMap<String, Vec<&mut String>> = BTreeMap::new();
    for text in texts {
        counts.entry(text.clone()).or_default().push(text);
    }
    for equal in counts.into_values().filter(|equal| equal.len() > 1) {
        for (number, text) in (1..).zip(equal) {
            *text += &format!(" {number}");
        }
    }
}

fn card(params: &Params, content: Content, mut rows: Vec<Row>) -> Card {
    let (title, starts_open) = match &content {
        Content::Light(light) => {
            let lit = params.lights.iter().filter(|light| light.starts_on).count();
            (labels::of_light(&params.lights[*light].name), lit <= MOST_OPEN_LIGHTS)
        }
        Content::Section(Section::AllLights) => ("All lights".into(), true),
        Content::Section(Section::Material) => ("Material".into(), true),
        Content::Section(Section::Named(name)) => (name.clone(), true),
        Content::Section(Section::Library(file)) => (file.clone(), false),
        Content::Section(Section::Fed) => ("Fed by the scene".into(), false),
        Content::Section(Section::Unused) => ("Not used".into(), false),
        Content::Section(_) => ("Other values".into(), true),
        Content::Inactive => ("Declared, but optimised away".into(), rows.len() <= 3),
    };
    // A short label that two rows share tells neither apart.
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for row in &rows {
        *counts.entry(row.label.clone()).or_default() += 1;
    }
    if content != Content::Inactive {
        for row in rows.iter_mut().filter(|row| counts[&row.label] > 1) {
            let owner = row.name.rsplit_once('.').map(|(owner, _)| labels::of_name(owner));
            row.label = owner.map_or(row.label.clone(), |owner| format!("{owner}: {}", row.label.to_lowercase()));
        }
        number_repeats(rows.iter_mut().map(|row| &mut row.label).collect());
    }
    Card { content, title, starts_open, rows }
}
