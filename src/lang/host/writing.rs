//! Changes the literals that a host's values come from, and keeps their form.

use std::sync::Arc;

use super::expression::{Change, Component};
use super::{HostSource, HostValue};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::pattern;
use crate::lang::source::{File, Splice, edited_texts};

/// The edits that make the host set each of `changes`. `all` are the values that it sets now.
///
/// The edited host is read again, so a literal that another uniform shares, or that cannot give the value, is an error.
pub fn write_values(
    all: &[Arc<HostValue>],
    changes: &[(&HostValue, Vec<f64>)],
) -> Result<Vec<(Arc<File>, Splice)>, Diagnostic> {
    let refusal = |value: &HostValue, cause: &str| {
        let help = "nothing has been written. Change it by hand, or copy the values as code".to_owned();
        Diagnostic::error(Code::Unwritable, format!("`{}` {cause}", value.name)).at(value.spot.place()).with_help(help)
    };
    let mut edits = Vec::new();
    for (value, numbers) in changes {
        let splices = splices(value, numbers)
            .ok_or_else(|| refusal(value, "is worked out from something that has no literal to change"))?;
        edits.extend(splices.into_iter().map(|splice| (Arc::clone(&value.spot.file), splice)));
    }
    for (path, text) in edited_texts(&edits) {
        let file = Arc::new(File::new(&path, text.into()));
        let type_of = |name: &str| all.iter().find(|own| pattern(&own.name) == name).map(|own| own.ty);
        let written = HostSource::new(&file).map(|host| host.values(&type_of)).unwrap_or_default();
        for value in all {
            let change = changes.iter().find(|(own, _)| own.name == value.name).map(|(_, numbers)| numbers.clone());
            let wanted = change.clone().unwrap_or_else(|| value.numbers());
            let got = written.iter().find(|own| own.name == value.name).map(HostValue::numbers).unwrap_or_default();
            // A colour in bytes is rounded by up to half of one.
            let agrees = got.len() == wanted.len()
                && got.iter().zip(&wanted).all(|(a, b)| (a - b).abs() <= 2.5e-3 * b.abs().max(1.0));
            if !agrees {
                let cause = if change.is_some() {
                    "cannot get this value from its literals, as they are used"
                } else {
                    "would change too, since it shares a literal with another uniform"
                };
                return Err(refusal(value, cause));
            }
        }
    }
    Ok(edits)
}

fn splices(value: &HostValue, numbers: &[f64]) -> Option<Vec<Splice>> {
    let text = &value.spot.file.text;
    let old = value.numbers();
    let mut splices = Vec::new();
    let pairs: Vec<(&Component, (&f64, &f64))> = value.components.iter().zip(old.iter().zip(numbers)).collect();
    for group in pairs.chunk_by(|a, b| a.0.literal == b.0.literal) {
        if group.iter().all(|(_, (old, new))| old == new) {
            continue;
        }
        let span = group[0].0.literal.clone()?;
        let written = &text[span.clone()];
        let literals: Vec<f64> = group.iter().map(|(component, (_, new))| literal_for(component, **new)).collect();
        let mut spellings: Vec<String> =
            literals.iter().map(|literal| spelled_like(written, *literal, value.ty.is_real())).collect();
        if spellings.iter().all(|own| *own == spellings[0]) {
            spellings.truncate(1);
        }
        let new = if matches!(group[0].0.changes.first(), Some(Change::Byte(_))) {
            format!("{}{:06x}", if written.starts_with('#') { "#" } else { "0x" }, literals.iter().sum::<f64>() as u32)
        } else if spellings[0].starts_with('-') && text[..span.start].trim_end().ends_with('-') {
            format!("({})", spellings.join(", "))
        } else {
            spellings.join(", ")
        };
        splices.push(Splice::new(span, new));
    }
    Some(splices)
}

/// What the literal must be for the component to have that value.
fn literal_for(component: &Component, value: f64) -> f64 {
    component.changes.iter().rev().fold(value, |value, change| match *change {
        Change::Times(factor) => value / factor,
        Change::Plus(addend) => value - addend,
        Change::Reciprocal => value.recip(),
        Change::Cosine => value.clamp(-1.0, 1.0).acos(),
        Change::Byte(shift) => (value.clamp(0.0, 1.0) * 255.0).round() * f64::from(1 << shift),
    })
}

/// A number with the suffix that the `old` one has, and with a point if that has one.
fn spelled_like(old: &str, value: f64, is_real: bool) -> String {
    if let Some(words) =
        [["false", "true"], ["False", "True"], ["GL_FALSE", "GL_TRUE"]].iter().find(|words| words.contains(&old))
    {
        return words[usize::from(value != 0.0)].into();
    }
    let suffix = &old[old.find(['f', 'F', 'd', 'u', 'U', 'L', 'i', '_']).unwrap_or(old.len())..];
    // An angle that has been through a cosine and back has lost its last digits.
    let rounded = |digits: usize| format!("{value:.digits$e}").parse::<f64>().unwrap_or(value);
    let short = (0..6).map(rounded).find(|own| (own - value).abs() <= 2e-5 * value.abs()).unwrap_or(rounded(6));
    let needs_point = is_real && (old.contains('.') || !suffix.is_empty());
    if needs_point { format!("{short:?}{suffix}") } else { format!("{short}{suffix}") }
}
