//! What the commands print.

use std::io::Write;

use serde_json::{Value as Json, json};

use crate::base::diagnostic::{Diagnostic, Edit};
use crate::base::interface::Scalar;
use crate::base::paths::shown_path;
use crate::lab::probe::{Probed, Reading};
use crate::lang::binding::Role;
use crate::model::params::{Light, Param, ParamKind, Picture, Value};
use crate::render::compose::Shot;
use crate::render::document::Document;

/// Prints one line or more to standard output. A reader that has gone away, as `head` does, is no fault.
pub fn say(text: &str) {
    if let Err(error) = writeln!(std::io::stdout(), "{text}") {
        log::debug!("cannot print: {error}");
    }
}

pub fn diagnostics_json(diagnostics: &[Diagnostic]) -> String {
    let edit = |edit: &Edit| {
        let [[line, column], [end_line, end_column]] = edit.ends;
        let file = shown_path(&edit.file);
        json!({ "file": file, "line": line, "column": column, "end_line": end_line, "end_column": end_column, "text": edit.text })
    };
    let one = |diagnostic: &Diagnostic| {
        json!({
            "severity": <&str>::from(diagnostic.severity),
            "code": diagnostic.code.to_string(),
            "file": diagnostic.file.as_deref().map(shown_path),
            "line": diagnostic.place.as_ref().map(|place| place.line),
            "column": diagnostic.place.as_ref().map(|place| place.column),
            "message": diagnostic.message,
            "help": diagnostic.help,
            "edits": diagnostic.fix.iter().flat_map(|fix| &fix.edits).map(edit).collect::<Vec<_>>(),
        })
    };
    format!("{:#}", json!({ "diagnostics": diagnostics.iter().map(one).collect::<Vec<_>>() }))
}

/// JSON has no NaN or infinity, so those are the strings "NaN", "inf" and "-inf".
pub fn probe_json(probed: &Probed, main: &std::path::Path) -> String {
    let number = |value: &f32| {
        // Going through text keeps the short spelling of the `f32`.
        let text = value.to_string();
        match text.parse::<f64>() {
            Ok(number) if number.is_finite() => json!(number),
            _ => json!(text),
        }
    };
    let one = |reading: &Reading| {
        let place = reading.spot.as_ref().map(|spot| spot.place());
        json!({
            "name": reading.name,
            "file": shown_path(place.as_ref().map_or(main, |place| &place.file)),
            "line": place.map(|place| place.line),
            "visit": reading.visit,
            "value": reading.value.iter().map(number).collect::<Vec<_>>(),
        })
    };
    format!(
        "{:#}",
        json!({ "values": probed.readings.iter().map(one).collect::<Vec<_>>(), "left_out": probed.left_out })
    )
}

pub fn probe(probed: &Probed) -> String {
    let line = |reading: &Reading| {
        let place = reading.spot.as_ref().map(|spot| format!("{}:{}", spot.file.name(), spot.line()));
        let value: Vec<String> = reading.value.iter().map(f32::to_string).collect();
        format!("{:<24} {} = {}", place.unwrap_or_default(), reading.label(), value.join(", "))
    };
    let mut lines: Vec<String> = probed.readings.iter().map(line).collect();
    if probed.left_out > 0 {
        lines.push(format!("{} more values are left out.", probed.left_out));
    } else if lines.is_empty() {
        lines.push("Nothing is drawn at that pixel.".to_owned());
    }
    lines.join("\n")
}

fn value_json(value: &Value, param: &Param) -> Json {
    let number = |&number: &f64| match param.ty.scalar() {
        Some(Scalar::Bool) => json!(number != 0.0),
        Some(Scalar::Int | Scalar::Uint) => json!(number as i64),
        _ => json!(number),
    };
    match value {
        Value::Picture(Picture::File(path), options) => json!(format!("{}{options}", shown_path(path))),
        Value::Picture(..) => json!(value.as_glsl(param.ty)),
        Value::Numbers(numbers) if numbers.len() == 1 => number(&numbers[0]),
        Value::Numbers(numbers) => numbers.iter().map(number).collect(),
    }
}

pub fn inspection_json(document: &Document, shot: Shot) -> String {
    let Some(rig) = document.rig() else { return String::new() };
    let params = rig.params;
    let one = |param: &Param| {
        json!({
            "name": &*param.name,
            "kind": param.kind.to_string(),
            "type": param.ty.to_string(),
            "value": (param.kind != ParamKind::Attribute).then(|| value_json(&document.current(param, shot), param)),
            "role": param.role().name(),
            "space": param.meaning.space.map(|space| space.to_string()),
            "meaning": param.meaning.to_string(),
            "reason": param.reason,
            "light": param.light.map(|light| &params.lights[light].name),
            "file": param.spot.as_ref().map(|spot| shown_path(&spot.file.path)),
            "line": param.spot.as_ref().map(|spot| spot.line()),
            "from": param.from_host.as_ref().map(|own| json!({ "file": shown_path(&own.spot.file.path), "line": own.spot.line() })),
        })
    };
    let light = |light: &Light| {
        json!({
            "name": light.name,
            "kind": rig.kind(light).to_string(),
            "on": rig.shines(light),
            "can_switch": light.can_switch,
        })
    };
    let report = json!({
        "parameters": params.list.iter().map(one).collect::<Vec<_>>(),
        "attributes": params.attributes.iter().map(one).collect::<Vec<_>>(),
        "lights": params.lights.iter().map(light).collect::<Vec<_>>(),
        "inactive": params.inactive.iter().map(|inactive| &inactive.0).collect::<Vec<_>>(),
        "files": document.sources.files().iter().map(|file| shown_path(&file.path)).collect::<Vec<_>>(),
        "model": { "name": document.settings.model().label(), "triangles": triangles(document) },
    });
    format!("{report:#}")
}

pub fn inspection(document: &Document, shot: Shot) -> String {
    let Some(rig) = document.rig() else { return String::new() };
    let params = rig.params;
    let mut lines = Vec::new();
    for (heading, kind) in [
        ("Attributes", ParamKind::Attribute),
        ("Uniforms", ParamKind::Uniform),
        ("Numbers in the code", ParamKind::Number),
    ] {
        let listed: Vec<&Param> =
            params.attributes.iter().chain(&params.list).filter(|param| param.kind == kind).collect();
        add_section(&mut lines, heading, table(document, shot, &listed));
    }
    let light = |light: &Light| {
        let off = if rig.shines(light) { "" } else { ", off" };
        format!("{}: {}{off}", light.name, rig.kind(light))
    };
    add_section(&mut lines, "Lights", params.lights.iter().map(light).collect());
    let from_host = params.list.iter().filter_map(|param| param.from_host.as_ref());
    add_section(
        &mut lines,
        "From the host",
        from_host.map(|own| format!("{}: {}:{}", own.name, own.spot.file.name(), own.spot.line())).collect(),
    );
    add_section(&mut lines, "Programs, the one on show first", document.sources.programs().into());
    let assumed = document.pipeline.as_ref().and_then(|pipeline| pipeline.main().analysis.assumed);
    add_section(&mut lines, "Taken to be written for", assumed.into_iter().map(str::to_owned).collect());
    let inactive = params.inactive.iter().map(|(name, _)| name.clone());
    add_section(&mut lines, "Declared, but optimised away", inactive.collect());
    lines.push(format!("Model\n  {}: {} triangles", document.settings.model().label(), triangles(document)));
    lines.join("\n")
}

/// Adds a heading with its rows indented under it. With no rows, it adds nothing.
fn add_section(lines: &mut Vec<String>, heading: &str, rows: Vec<String>) {
    if rows.is_empty() {
        return;
    }
    lines.push(heading.to_owned());
    for row in rows {
        lines.push(format!("  {row}"));
    }
}

/// A row for each param, with its declaration in one column and its binding in another.
fn table(document: &Document, shot: Shot, params: &[&Param]) -> Vec<String> {
    let declarations: Vec<String> = params.iter().map(|param| declaration(document, shot, param)).collect();
    let width = declarations.iter().map(String::len).filter(|length| *length < 64).max().unwrap_or(0);
    let mut rows = Vec::new();
    for (param, declaration) in params.iter().zip(declarations) {
        let is_plain_number = param.kind == ParamKind::Number && param.role() == Role::None;
        if is_plain_number {
            rows.push(declaration);
        } else {
            rows.push(format!("{declaration:width$}  {}: {}", param.meaning, param.reason));
        }
    }
    rows
}

fn declaration(document: &Document, shot: Shot, param: &Param) -> String {
    if param.kind == ParamKind::Attribute || param.is_fed() {
        return format!("{} {}", param.ty, param.name);
    }
    format!("{} {} = {}", param.ty, param.name, document.current(param, shot).as_glsl(param.ty))
}

fn triangles(document: &Document) -> usize {
    document.scene().map_or(0, |scene| scene.triangles())
}
