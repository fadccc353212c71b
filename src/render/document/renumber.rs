//! Recognises a save that has changed nothing but numbers, which can be drawn before it has been analysed.

use std::sync::Arc;

use super::Document;
use crate::lang::glsl::token::{TokenKind, Tokens};
use crate::lang::source::{File, Reader};
use crate::model::params::{Settings, Value};
use crate::render::compile::{Demand, Pipeline, from_cache};
use crate::render::gpu::Gpu;

/// A copy of `document` that draws the files as they now are on disk, with the programs that it has already.
/// It is `None` if the files differ in anything but numbers that those programs read from uniforms.
pub fn with_saved_numbers(gpu: &mut Gpu, document: &Document) -> Option<Document> {
    let pipeline = document.pipeline.as_ref().filter(|_| document.sources.faults().is_empty())?;
    let mut settings = document.settings.clone();
    let mut has_changed = false;
    for file in document.sources.files() {
        let bytes = document.request.unsaved.read(&file.path).ok()?;
        if bytes != file.bytes {
            take_numbers(pipeline, file, &File::new(&file.path, bytes).text, &mut settings)?;
            has_changed = true;
        }
    }
    if !has_changed {
        return None;
    }
    let mut renumbered = Document { settings, ..document.clone() };
    if !pipeline.serves(&renumbered.settings, Demand::Quick) {
        renumbered.pipeline = Some(Arc::new(from_cache(gpu, pipeline, renumbered.recipe())?));
    }
    Some(renumbered)
}

/// Sets each number of `file` to what `saved` has in its place. It fails if the two differ anywhere else.
fn take_numbers(pipeline: &Pipeline, file: &File, saved: &str, settings: &mut Settings) -> Option<()> {
    let mut rest = saved;
    let mut at = 0;
    for number in pipeline.numbers().into_iter().filter(|number| number.file.path == file.path) {
        let literal = &number.literal;
        let mut value = literal.value.clone();
        for (index, part) in literal.parts.iter().enumerate() {
            rest = rest.strip_prefix(file.text.get(at..part.start)?)?;
            at = part.end;
            let written = &file.text[part.clone()];
            let (spelling, after) = split_number(rest)?;
            rest = after;
            if spelling != written {
                let components = if literal.parts.len() == 1 { 0..value.len() } else { index..index + 1 };
                value[components].fill(read_float(spelling).filter(|_| read_float(written).is_some())?);
            }
        }
        if value != literal.value {
            settings.set(pipeline.params.get(&number.name)?, Value::of(literal.ty, value));
        }
    }
    (rest == &file.text[at..]).then_some(())
}

/// Parts the number that `text` starts with, and its sign, from what follows.
fn split_number(text: &str) -> Option<(&str, &str)> {
    const LONGEST_NUMBER: usize = 48;
    let tokens = Tokens::new(&text[..text.floor_char_boundary(LONGEST_NUMBER)]);
    let digits = tokens.code.iter().find(|token| token.text != "-").filter(|token| token.kind == TokenKind::Number)?;
    Some(text.split_at(digits.end()))
}

/// A number with no point may change the type of its expression, so it is left to the analysis.
fn read_float(spelling: &str) -> Option<f64> {
    let number: f64 = spelling.trim_end_matches(['f', 'F']).parse().ok()?;
    (spelling.contains('.') && (number as f32).is_finite()).then_some(number)
}
