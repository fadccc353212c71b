//! Finds the shaders among a host's texts, and pairs their stages.

use super::HostSource;
use crate::base::interface::Stage;
use crate::lang::glsl::name::{Name, is_one_of};
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::Tokens;
use crate::lang::source::{StageText, stage_of_code, stage_of_word};

/// A file with more shaders than this has the rest left out.
const MOST_SHADERS: usize = 256;
/// Words in a variable's name that say nothing of which shader it holds.
const FILLERS: &str = "shader|source|src|code|glsl|text|string|str|get|program";

#[derive(Clone)]
pub struct EmbeddedProgram {
    pub name: String,
    /// They are in pipeline order, and their includes are still to be resolved.
    pub stages: Vec<StageText>,
}

impl EmbeddedProgram {
    /// How much of it is lighting, for choosing among several.
    pub fn lighting_score(&self) -> (bool, usize) {
        let (mut names_a_light, mut products) = (false, 0);
        for stage in &self.stages {
            let tokens = Tokens::new(stage.text.as_str());
            let words = tokens.code.iter().chain(tokens.directives.iter().flat_map(|directive| &directive.arguments));
            for word in words.map(|token| token.text) {
                names_a_light |= word.len() > 2 && Name::new(word).has("light*|sun|lamp|phong");
                products += usize::from(word == "dot");
            }
            products += tokens.directives.iter().filter(|directive| directive.is_include()).count();
        }
        (names_a_light && products > 0, products)
    }
}

struct Found {
    label: String,
    stage: StageText,
    inputs: Vec<String>,
    outputs: Vec<String>,
}

impl HostSource<'_> {
    /// One for each fragment shader, in the order of the file.
    pub fn programs(&self) -> Vec<EmbeddedProgram> {
        let shaders = self.shaders();
        let mut programs: Vec<EmbeddedProgram> = Vec::new();
        for (at, fragment) in shaders.iter().enumerate().filter(|(_, own)| own.stage.stage == Stage::Fragment) {
            let mut stages = vec![fragment.stage.clone()];
            let mut later = fragment;
            // Each stage before it is the one that writes what the next reads, then one of the same name, then the nearest.
            for stage in [Stage::Geometry, Stage::Evaluation, Stage::Control, Stage::Vertex] {
                let supplied = |own: &Found| later.inputs.iter().filter(|input| own.outputs.contains(input)).count();
                let fits =
                    |own: &Found| stage == Stage::Vertex || (supplied(own) > 0 && supplied(own) == later.inputs.len());
                let candidates = shaders.iter().enumerate().filter(|(_, own)| own.stage.stage == stage && fits(own));
                let rank = |&(index, own): &(usize, &Found)| {
                    let is_namesake = !own.label.is_empty() && own.label == fragment.label;
                    (supplied(own), is_namesake, std::cmp::Reverse((index.abs_diff(at), index > at)))
                };
                if let Some((_, earlier)) = candidates.max_by_key(rank) {
                    stages.insert(0, earlier.stage.clone());
                    later = earlier;
                }
            }
            let is_taken = fragment.label.is_empty() || programs.iter().any(|own| own.name == fragment.label);
            let name =
                if is_taken { format!("{} {}", fragment.label, programs.len() + 1) } else { fragment.label.clone() };
            programs.push(EmbeddedProgram { name: name.trim().into(), stages });
        }
        programs
    }

    fn shaders(&self) -> Vec<Found> {
        let mut shaders: Vec<Found> = Vec::new();
        let mut taken_up_to = 0;
        for chain in self.chains() {
            let is_long = |at: usize| self.tokens[at].text.len() > 12 || self.text(at + 1) == "(";
            if self.tokens[chain.start].start < taken_up_to
                || !chain.clone().any(is_long)
                || shaders.len() == MOST_SHADERS
            {
                continue;
            }
            let joined = self.joined(chain.clone());
            let text = joined.text.as_str();
            let tokens = Tokens::new(if text.contains("main") { text } else { "" });
            if tokens.procedures("main").next().is_none() {
                continue;
            }
            taken_up_to = joined.text.spot(text.len() - 1..text.len()).map_or(0, |spot| spot.span.end);
            let name = Name::new(self.label(chain.start));
            let named_stage = name.words().filter(|word| word.len() > 1).find_map(stage_of_word);
            // A vertex shader that is made of chunks need not name `gl_Position` itself.
            let stage = Some(stage_of_code(text)).filter(|stage| *stage != Stage::Fragment);
            let stage = stage
                .or(named_stage.filter(|stage| *stage == Stage::Vertex && !tokens.mentions("gl_FragColor")))
                .unwrap_or(Stage::Fragment);
            let words: Vec<&str> =
                name.words().filter(|word| stage_of_word(word).is_none() && !is_one_of(word, FILLERS)).collect();
            let outline = Outline::new(&tokens.code);
            let key = |own: &crate::lang::glsl::outline::Variable| {
                if own.members.is_empty() { own.name } else { own.ty }.to_owned()
            };
            let (inputs, outputs) = (outline.inputs().map(key).collect(), outline.outputs().map(key).collect());
            let stage = StageText { notes: joined.notes.clone(), ..StageText::new(stage, joined.text.clone()) };
            shaders.push(Found { label: words.join("-"), stage, inputs, outputs });
        }
        shaders
    }
}
