//! The chunks that `#include <name>` brings in: the user's own copy of three.js, or else relight's stand-ins.

use std::path::Path;

use crate::base::diagnostic::Diagnostic;
use crate::lang::host::HostSource;
use crate::lang::source::{Files, Text};

/// Each chunk starts with this comment, and ends with `END`.
pub const MARK: &str = "// three.js chunk ";
const END: &str = "// end of the chunk";
const FOLDER: &str = "node_modules/three/src/renderers/shaders/ShaderChunk";
const STAND_INS: &str = include_str!("../../../../assets/glsl/three.glsl");

/// A heading lists the chunks that the text after it stands in for. One that ends in `*` is the start of several names.
fn stand_in(name: &str) -> Option<&'static str> {
    let sections = STAND_INS.split("\n//: ").skip(1).filter_map(|section| section.split_once('\n'));
    let fits = |own: &str| own.strip_suffix('*').map_or(own == name, |start| name.starts_with(start));
    sections.into_iter().find(|(heading, _)| heading.split(' ').any(fits)).map(|(_, text)| text)
}

pub fn find(files: &mut Files, includer: &Path, name: &str) -> Result<Option<Text>, Diagnostic> {
    if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return Ok(None);
    }
    // relight draws the shadow maps and leaves colours as they are written, so those chunks are always its own.
    let is_ours = ["shadow", "tonemapping", "colorspace", "encodings"].iter().any(|start| name.starts_with(start));
    let folder =
        includer.ancestors().skip(1).map(|folder| folder.join(FOLDER)).find(|folder| files.reader.list(folder).is_ok());
    let file = match folder.filter(|_| !is_ours) {
        Some(folder) => files.find(&folder.join(format!("{name}.glsl.js")))?,
        None => None,
    };
    let installed = file.as_ref().and_then(HostSource::new).and_then(|module| module.longest_text());
    let Some(chunk) = installed.or_else(|| stand_in(name).map(Text::generated)) else { return Ok(None) };
    Ok(Some(Text::generated(&format!("{MARK}{name}")).followed_by(&chunk).followed_by(&Text::generated(END))))
}

/// The code that the user has written.
pub fn without_chunks(text: &str) -> String {
    let mut parts = text.split(MARK);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| all + part.rsplit_once(END).map_or("", |(_, after)| after))
}
