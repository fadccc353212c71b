//! Joins each sampler to the earlier output that holds what it is used as. Names and order only break ties.

use std::cmp::Reverse;

use super::super::conventions::Convention;
use super::super::program::Duty;
use super::flow::Content;
use super::part::{Part, Read, Source};
use crate::base::interface::{DEPTH_OUTPUT, SCENE, SCENE_DEPTH, SCENE_NORMAL, output_name};
use crate::lang::glsl::name::{Name, is_one_of};
use crate::lang::glsl::token::Tokens;
use crate::lang::source::Splice;

// These are the points that a source scores for a sampler.
const FOR_THE_SAME_GEOMETRY: i32 = 100;
/// An output that is named as the depth is preferred to the depth buffer, which this is for.
const FOR_THE_DEPTH_BUFFER: i32 = 80;
const FOR_THE_LIKELY_COLOR: i32 = 50;
const FOR_ANOTHER_COLOR: i32 = 25;
const FOR_THE_SAME_NAME: i32 = 60;
const FOR_THE_SAME_NUMBER: i32 = 4;
/// With fewer, a sampler is left to get an image.
const FEWEST: i32 = 20;

const FILLERS: &str =
    "g|u|s|t|o|f|fs|in|input|out|output|tex|text|texture|map|sampler|buf|buff|buffer|gbuffer|data|frag";
const ALBEDO: &str = "albedo|diff*|col|color*|colour*|base";

/// The words that say what a name holds, each cut to a stem.
fn stems(name: &str) -> Vec<String> {
    let name = Name::new(name);
    let stem = |word: &str| if is_one_of(word, ALBEDO) { "albedo".to_owned() } else { word.chars().take(3).collect() };
    name.words().filter(|word| !is_one_of(word, FILLERS)).map(stem).collect()
}

fn likeness(first: &str, second: &str) -> i32 {
    let is_exact = Name::new(first).words().any(|word| !is_one_of(word, FILLERS) && Name::new(second).has(word));
    let (first, second) = (stems(first), stems(second));
    let shared = first.iter().filter(|stem| second.contains(stem)).count();
    FOR_THE_SAME_NAME * 2 * shared as i32 / (first.len() + second.len()).max(1) as i32 + i32::from(is_exact)
}

/// `earlier` are the parts before the reader.
fn score(earlier: &[Part], reader: &Part, read: &Read, source: Source) -> i32 {
    let (index, output) = match (source, read.content) {
        (Source::Output(index, output), _) => (index, &earlier[index].outputs[output]),
        (Source::Depth, Content::Depth) => return FOR_THE_DEPTH_BUFFER,
        (Source::Normals, Content::Normal) => return FOR_THE_LIKELY_COLOR,
        _ => return 0,
    };
    let is_g_buffer = earlier[index].writes_g_buffer();
    let is_unread = earlier.iter().flat_map(|part| &part.reads).all(|own| own.source != Some(source));
    let wants_material = reader.reads.iter().any(|own| own.content == Content::Normal);
    let for_content = match (read.content, output.content) {
        (Content::Position, Content::Position) | (Content::Normal, Content::Normal) => FOR_THE_SAME_GEOMETRY,
        (Content::Position | Content::Normal, _) | (_, Content::Position | Content::Normal) => 0,
        (Content::Depth, _) if is_g_buffer => FOR_ANOTHER_COLOR,
        (Content::Depth, _) => 0,
        (_, _) if is_g_buffer && wants_material => FOR_THE_LIKELY_COLOR,
        (_, _) if is_g_buffer => FEWEST,
        // A lighting pass reads the lights before it only if there is nothing else, since those add up anyway.
        (Content::Color, _) if wants_material => FEWEST - 1,
        (_, _) if is_unread => FOR_THE_LIKELY_COLOR + 5,
        (_, _) => FOR_ANOTHER_COLOR,
    };
    // Most passes call their one output a colour, whatever it holds.
    let has_telling_name = earlier[index].outputs.len() > 1;
    if !has_telling_name {
        return for_content;
    }
    let is_numbered_alike = Name::new(&read.sampler).has(&output.location.to_string());
    for_content + likeness(&read.sampler, &output.name) + if is_numbered_alike { FOR_THE_SAME_NUMBER } else { 0 }
}

/// Gives each read its source, and makes a lighting pass add to the one before it if it does not read that.
pub fn join(parts: &mut [Part]) {
    for index in 1..parts.len() {
        let (earlier, [reader, ..]) = parts.split_at_mut(index) else { continue };
        let mut sources = Vec::new();
        // What the lights have added up to is read from the last of them, and the latest pass is the likeliest.
        let is_added_to = |own: usize| earlier.get(own + 1).is_some_and(|next| next.program.slot.duty == Duty::Added);
        for own in (0..index).rev().filter(|&own| !is_added_to(own)) {
            sources.extend((0..earlier[own].outputs.len()).map(|output| Source::Output(own, output)));
        }
        if earlier[0].draws_model {
            sources.push(Source::Depth);
            sources.extend((!earlier[0].writes_g_buffer()).then_some(Source::Normals));
        }
        let mut pairs = Vec::new();
        for (at, read) in reader.reads.iter().enumerate() {
            pairs.extend(sources.iter().map(|&source| (score(earlier, reader, read, source), at, source)));
        }
        pairs.sort_by_key(|&(score, at, _)| (Reverse(score), at));
        for (_, at, source) in pairs.into_iter().take_while(|pair| pair.0 >= FEWEST) {
            if reader.reads[at].source.is_none() && reader.reads.iter().all(|read| read.source != Some(source)) {
                reader.reads[at].source = Some(source);
            }
        }
        let reads_last =
            reader.reads.iter().any(|read| matches!(read.source, Some(Source::Output(own, _)) if own == index - 1));
        if reader.is_lighting && earlier[index - 1].is_lighting && !reads_last {
            reader.program.slot.duty = Duty::Added;
        }
    }
}

/// What a sampler's value calls a source.
fn source_name(parts: &[Part], source: Source) -> String {
    let first = &parts[0].program.slot;
    match source {
        Source::Output(index, output) => match &parts[index].program.slot {
            slot if slot.outputs.is_empty() => slot.name.clone(),
            slot => output_name(&slot.name, &parts[index].outputs[output].name),
        },
        Source::Depth if first.name == SCENE => SCENE_DEPTH.into(),
        Source::Depth => output_name(&first.name, DEPTH_OUTPUT),
        Source::Normals => SCENE_NORMAL.into(),
    }
}

/// Sets each sampler to its source. A name is one value in all passes, so one that has another meaning in an earlier
/// pass gets a name of its own.
pub fn name_samplers(parts: &mut [Part]) {
    for index in 1..parts.len() {
        for at in 0..parts[index].reads.len() {
            let Read { sampler, source: Some(source), .. } = &parts[index].reads[at] else { continue };
            let means_another = |part: &Part| {
                let read = part.reads.iter().find(|read| read.sampler == *sampler);
                part.uniforms.contains(sampler) && read.is_none_or(|read| read.source != Some(*source))
            };
            let is_taken = parts[..index].iter().any(means_another);
            let (sampler, source) = (sampler.clone(), source_name(parts, *source));
            let program = &mut parts[index].program;
            let name = if is_taken { format!("pass{}_{sampler}", index + 1) } else { sampler.clone() };
            for (_, text) in program.stages.iter_mut().filter(|_| is_taken) {
                let tokens = Tokens::new(text.as_str());
                let mentions = tokens.runs().flatten().filter(|token| token.text == sampler);
                *text = text.spliced(mentions.map(|token| Splice::new(token.span(), &name)).collect());
            }
            let reason = "an earlier pass writes what it is used as";
            program.conventions.push(Convention { reason, ..Convention::reading(&name, &source) });
        }
    }
}
