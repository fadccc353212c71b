//! A JSON export, as the site writes it or as its API does.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::tabs::{BUFFERS, Channel, IMAGE, Tab, Toy};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::lang::source::{File, Files, Text};

/// The ids of buffers A to D, on the site and in the API.
const BUFFER_IDS: [[&str; 2]; 4] = [["4dXGR8", "257"], ["XsXGR8", "258"], ["4sXGR8", "259"], ["XdfGR8", "260"]];

/// The shader, or one of the wrappers around it.
#[derive(Deserialize)]
struct Export<'e> {
    #[serde(borrow)]
    renderpass: Option<Vec<Pass<'e>>>,
    #[serde(rename = "Shader", borrow)]
    shader: Option<Box<Self>>,
    #[serde(default, borrow)]
    shaders: Vec<Self>,
}

#[derive(Deserialize)]
struct Pass<'e> {
    #[serde(rename = "type")]
    kind: Option<String>,
    name: Option<String>,
    #[serde(borrow)]
    code: &'e RawValue,
    inputs: Option<Vec<Json>>,
    outputs: Option<Vec<Json>>,
}

impl<'e> Export<'e> {
    fn passes(self) -> Option<Vec<Pass<'e>>> {
        self.renderpass.or_else(|| self.shader.map(|inner| *inner).or(self.shaders.into_iter().next())?.passes())
    }
}

impl Pass<'_> {
    /// The oldest exports have one pass, which says nothing of its kind.
    fn kind(&self) -> &str {
        self.kind.as_deref().filter(|kind| !kind.is_empty()).unwrap_or(IMAGE)
    }

    fn id(&self) -> Option<String> {
        word(self.outputs.as_ref()?.first()?, &["id"])
    }
}

/// The first of `keys` that has a value, whether that is written as a string, a number or a boolean.
fn word(object: &Json, keys: &[&str]) -> Option<String> {
    let value = keys.iter().map(|key| &object[key]).find(|value| !value.is_null())?;
    Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn not_an_export(file: &File, cause: &str) -> Diagnostic {
    Diagnostic::about(&file.path, Code::NoShader, format!("this is not a Shadertoy export: {cause}"))
}

pub fn read(files: &mut Files, file: &Arc<File>) -> Result<Toy, Diagnostic> {
    let fault = |cause: &str| not_an_export(file, cause);
    let parsed = if file.text.trim_start().starts_with('[') {
        serde_json::from_str::<Vec<Export>>(&file.text)
    } else {
        serde_json::from_str(&file.text).map(|one| vec![one])
    };
    let exports = parsed.map_err(|error| fault(&error.to_string()))?;
    let passes = exports.into_iter().next().and_then(Export::passes).ok_or_else(|| fault("it has no `renderpass`"))?;
    let of_kind = |kind: &'static str| passes.iter().filter(move |pass| pass.kind() == kind);
    let buffers = named(of_kind("buffer").collect()).ok_or_else(|| fault("it has more than four buffers"))?;
    let image = of_kind(IMAGE).next().ok_or_else(|| fault("it has no image pass"))?;
    let common = match of_kind("common").next() {
        Some(pass) => text_of(files, file, pass, "Common")?,
        None => Text::default(),
    };
    let mut toy = Toy { tabs: Vec::new(), notes: Vec::new() };
    for &(name, pass) in buffers.iter().chain([&(IMAGE, image)]) {
        let title = match name.strip_prefix("buffer-") {
            Some(letter) => format!("Buffer {}", letter.to_uppercase()),
            None => "Image".to_owned(),
        };
        let channels = [0, 1, 2, 3].map(|index: usize| {
            let input = pass.inputs.iter().flatten().find(|input| input["channel"] == index);
            input.map_or(Channel::of("black", ""), |input| channel(input, &buffers))
        });
        let text = common.followed_by(&text_of(files, file, pass, &title)?);
        toy.tabs.push(Tab { name: name.into(), text, channels });
    }
    for pass in passes.iter().filter(|pass| !["common", "buffer", IMAGE].contains(&pass.kind())) {
        let note = Diagnostic::warning(Code::SkippedPass, format!("its {} pass is not run", pass.kind()));
        toy.notes.push(note.in_file(&file.path));
    }
    Ok(toy)
}

/// The code of a pass, as a file of its own inside the export.
fn text_of(files: &mut Files, export: &Arc<File>, pass: &Pass, title: &str) -> Result<Text, Diagnostic> {
    let quoted = pass.code.get();
    let Ok(code) = serde_json::from_str::<String>(quoted) else {
        return Err(not_an_export(export, "the code of a pass is not text"));
    };
    // The raw value is a slice of the export's text, and the code starts after its opening quote.
    let start = quoted.as_ptr() as usize - export.text.as_ptr() as usize + 1;
    let inner = files.adopt(File::inside(export, title, code, start));
    let mut text = Text::default();
    text.push_copy(&inner, 0..inner.text.len());
    Ok(text)
}

/// Each buffer with its name, which comes from its id, or else from the last letter of its title, or is the first free.
fn named<'p, 'e>(buffers: Vec<&'p Pass<'e>>) -> Option<Vec<(&'static str, &'p Pass<'e>)>> {
    let mut named: Vec<(&str, &Pass)> = Vec::new();
    for pass in buffers {
        let by_id = pass.id().and_then(|id| BUFFER_IDS.iter().position(|ids| ids.contains(&id.as_str())));
        let by_title = pass.name.as_ref().and_then(|title| "ABCD".find(title.chars().last()?));
        let mut names = by_id.into_iter().chain(by_title).chain(0..4).map(|index| BUFFERS[index]);
        named.push((names.find(|name| named.iter().all(|known| known.0 != *name))?, pass));
    }
    Some(named)
}

fn channel(input: &Json, buffers: &[(&str, &Pass)]) -> Channel {
    let id = word(input, &["id"]);
    let sampler = &input["sampler"];
    let known = |key, words: &[&str]| word(sampler, &[key]).filter(|word| words.contains(&word.as_str()));
    let options = [known("filter", &["nearest", "linear", "mipmap"]), known("wrap", &["clamp", "repeat"])];
    let options: String = options.iter().flatten().map(|word| format!(", {word}")).collect();
    let kind = word(input, &["ctype", "type"]).unwrap_or_default();
    match buffers.iter().find(|(_, pass)| id.is_some() && pass.id() == id) {
        Some((name, _)) => Channel::of(name, &options),
        None if kind == "keyboard" => Channel::of("keyboard", ", nearest, clamp"),
        None if kind == "buffer" => Channel::of("black", ""),
        None => {
            // These two are for whichever image the user puts in its place.
            let flip = known("vflip", &["false"]).filter(|_| kind != "cubemap").map_or("", |_| ", flip");
            let srgb = known("srgb", &["true"]).map_or("", |_| ", srgb");
            Channel::standing_in(
                &kind,
                &format!("{options}{flip}{srgb}"),
                "media of the site's, which exports leave out".into(),
            )
        }
    }
}
