//! From the files of a shader to the text of each of its stages.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::files::Files;
use super::include::Search;
use super::pairing::{self, StageFile};
use super::text::Text;
use super::{include, split};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Stage;
use crate::base::paths::shown_path;

#[derive(Clone, Debug)]
pub struct StageText {
    pub stage: Stage,
    pub text: Text,
    /// The macro that selects this stage in a file that holds several.
    pub selector: Option<String>,
    /// What the user should know of how it was read.
    pub notes: Vec<Diagnostic>,
}

impl StageText {
    pub fn new(stage: Stage, text: Text) -> Self {
        Self { stage, text, selector: None, notes: Vec::new() }
    }
}

/// The stages in `chosen`, in pipeline order and with includes resolved. The last is always the fragment stage.
pub fn read_stages(files: &mut Files, chosen: &[StageFile], search: Search) -> Result<Vec<StageText>, Diagnostic> {
    let main = chosen.last().map_or(Path::new(""), |last| &last.file.path);
    let mut stages = Vec::new();
    for own in chosen {
        stages.extend(stages_of(files, own, search)?);
    }
    if let [fragment] = &stages[..]
        && let Some(file) = pairing::vertex_by_varyings(files, main, fragment.text.as_str())
    {
        stages.extend(stages_of(files, &StageFile { stage: Stage::Vertex, file }, search)?);
    }
    stages.sort_by_key(|stage| stage.stage);
    if let Some(twice) = stages.windows(2).find(|pair| pair[0].stage == pair[1].stage) {
        let names: Vec<_> = chosen.iter().map(|own| shown_path(&own.file.path)).collect();
        let message = format!("there is more than one {} shader in {}", twice[0].stage, names.join(" and "));
        return Err(Diagnostic::error(Code::NoShader, message).in_file(main));
    }
    if stages.last().is_none_or(|last| last.stage != Stage::Fragment) {
        let fault = Diagnostic::about(main, Code::NoShader, "no fragment shader goes with it");
        return Err(fault.with_help("name the fragment shader too".to_owned()));
    }
    Ok(stages)
}

fn stages_of(files: &mut Files, own: &StageFile, search: Search) -> Result<Vec<StageText>, Diagnostic> {
    let whole: Range<usize> = 0..own.file.text.len();
    let sections = split::sections(&own.file.text).unwrap_or_else(|| vec![(own.stage, vec![whole])]);
    let mut stages = Vec::new();
    for (stage, spans) in sections {
        let parts: Vec<_> = spans.into_iter().map(|span| (Arc::clone(&own.file), span)).collect();
        let text = include::expand(files, &parts, search)?;
        let Some(selectors) = split::selectors(text.as_str()) else {
            stages.push(StageText::new(stage, text));
            continue;
        };
        for (stage, selector) in selectors {
            stages.push(StageText { selector, ..StageText::new(stage, text.clone()) });
        }
    }
    Ok(stages)
}
