//! Sorts the params into cards. This is done once for each shader, not for each frame.

use std::collections::BTreeMap;

use crate::base::interface::is_counted;
use crate::lang::dialects;
use crate::model::params::{Param, ParamKind, Params, Section, Widget};
use crate::shell::ui::theme::ROW;

/// With more lights than this, their cards start folded.
const MOST_OPEN_LIGHTS: usize = 6;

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
    /// The name, less what the card's title says already.
    pub label: String,
    pub height: f32,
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
pub fn arrange(params: &Params, search: &str) -> Vec<Card> {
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
        let row =
            Row { name: param.name.to_string(), label: label(params, param, &content).into(), height: height(param) };
        cards.entry(content).or_default().push(row);
    }
    for (name, _) in params.inactive.iter().filter(|(name, _)| matches(name)) {
        cards.entry(Content::Inactive).or_default().push(Row { name: name.clone(), label: name.clone(), height: ROW });
    }
    cards.into_iter().map(|(content, rows)| card(params, content, rows)).collect()
}

/// A param's name, less what the title of its card says already.
fn label<'p>(params: &Params, param: &'p Param, content: &Content) -> &'p str {
    let owner = match content {
        Content::Light(light) => Some(params.lights[*light].name.as_str()),
        _ => None,
    };
    let short = match (param.kind, content) {
        (ParamKind::Uniform, _) if let Some(written) = dialects::written_name(&param.name) => Some(written),
        (ParamKind::Number, Content::Light(_)) if is_counted(&param.name) => param.role().name().strip_prefix("light."),
        (ParamKind::Number, _) | (_, Content::Section(Section::Material)) => param.name.rsplit('.').next(),
        _ => owner.and_then(|owner| param.name.strip_prefix(owner)?.strip_prefix('.')),
    };
    short.unwrap_or(&param.name)
}

fn card(params: &Params, content: Content, mut rows: Vec<Row>) -> Card {
    let (title, starts_open) = match &content {
        Content::Light(light) => {
            let lit = params.lights.iter().filter(|light| light.starts_on).count();
            (params.lights[*light].name.clone(), lit <= MOST_OPEN_LIGHTS)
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
    for row in &mut rows {
        if counts[&row.label] > 1 {
            row.label.clone_from(&row.name);
        }
    }
    Card { content, title, starts_open, rows }
}
