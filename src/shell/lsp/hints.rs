//! Inlay hints: the space of each vector, and each line's value at the window's probed pixel.
//!
//! Both were found in an earlier text, so each is shown only while its line is still there as it was.

use serde_json::{Value, json};

use super::protocol::position_on_line;
use crate::base::link::LineValue;
use crate::lab::checks::Named;
use crate::lang::source::File;

/// A line is looked for this far from where it was.
const FARTHEST_MOVE: usize = 200;
/// The protocol's number for a hint that gives a type.
const TYPE: u8 = 1;

pub fn lines_of(file: &File) -> Vec<&str> {
    file.text.lines().collect()
}

/// The number that a line has now. Lines count from 1.
pub fn same_line(lines: &[&str], was_at: usize, text: &str) -> Option<usize> {
    let near = (0..=FARTHEST_MOVE).flat_map(|distance| [was_at + distance, was_at.saturating_sub(distance)]);
    near.into_iter().find(|&line| line > 0 && lines.get(line - 1) == Some(&text))
}

pub fn hints<'h>(
    file: &File,
    types: impl Iterator<Item = &'h Named>,
    values: impl Iterator<Item = &'h LineValue>,
) -> Vec<Value> {
    let lines = lines_of(file);
    let mut hints = Vec::new();
    for named in types.filter(|named| named.is_given) {
        let place = named.spot.place();
        let Some((space, line)) = named.space.as_ref().zip(same_line(&lines, place.line, &place.line_text)) else {
            continue;
        };
        let name = place.line_text[place.marked.start..].find(&named.name).map(|at| place.marked.start + at);
        let Some(start) = name.or_else(|| place.line_text[..place.marked.start].rfind(&named.name)) else { continue };
        let position = position_on_line(line, &place.line_text, start + named.name.len());
        hints.push(
            json!({ "position": position, "label": format!(": {space}"), "kind": TYPE, "tooltip": named.description }),
        );
    }
    for value in values {
        let Some(line) = same_line(&lines, value.line, &value.line_text) else { continue };
        let position = position_on_line(line, &value.line_text, value.line_text.len());
        hints.push(json!({ "position": position, "label": value.label, "paddingLeft": true, "paddingRight": true }));
    }
    hints.sort_by_key(|hint| ["line", "character"].map(|key| hint["position"][key].as_u64()));
    hints.dedup();
    hints
}
