//! Colour literals, for the editor's picker. A colour brighter than 1 is picked by its hue, and keeps its brightness.

use std::ops::Range;

use serde_json::{Value, json};

use super::lanes::Knowledge;
use super::protocol::range;
use crate::lang::glsl::name::Name;
use crate::lang::glsl::token::{Token, TokenKind, Tokens, closing, split, text_at};
use crate::lang::source::File;
use crate::lang::symbols::Index;
use crate::model::params::Widget;

/// A literal that is given to something with such a name is a colour, even while the shader does not compile.
const COLOR_NAMES: &str = "col|color*|colour*|tint|albedo|ambient|diffuse|specular|emissi*|rgb";

/// A constructor of three or four numbers, or of one that stands for three.
struct Literal<'t, 'a> {
    tokens: &'t [Token<'a>],
    numbers: Vec<f64>,
}

impl<'t, 'a> Literal<'t, 'a> {
    fn at(code: &'t [Token<'a>], start: usize) -> Option<Self> {
        if !matches!(code.get(start)?.text, "vec3" | "vec4") || text_at(code, start + 1) != "(" {
            return None;
        }
        let tokens = code.get(start..=closing(code, start + 1))?;
        let number = |part: &[Token]| match part {
            [only] if only.kind == TokenKind::Number => only.text.trim_end_matches(['f', 'F']).parse().ok(),
            _ => None,
        };
        let mut numbers: Vec<f64> = split(&tokens[2..tokens.len() - 1], ",").map(number).collect::<Option<_>>()?;
        let count = if tokens[0].text == "vec3" { 3 } else { 4 };
        if let [only] = numbers[..] {
            numbers = vec![only; count];
        }
        (numbers.len() == count).then_some(Self { tokens, numbers })
    }

    fn span(&self) -> Range<usize> {
        self.tokens[0].start..self.tokens[self.tokens.len() - 1].end()
    }

    fn brightness(&self) -> f64 {
        self.numbers[..3].iter().copied().fold(1.0, f64::max)
    }
}

pub fn colors<'k>(
    index: &Index,
    is_it: impl Fn(&File) -> bool,
    knowledge: impl Iterator<Item = &'k Knowledge>,
) -> Vec<Value> {
    let params = knowledge.flat_map(|own| &own.params.list).filter(|param| param.widget == Widget::Color);
    let known: Vec<&[f64]> = params.filter_map(|param| Some(param.authored.as_ref()?.numbers())).collect();
    let mut all = Vec::new();
    for stage in &index.0 {
        let tokens = Tokens::new(stage.text.as_str());
        for code in tokens.runs() {
            for (at, literal) in (0..code.len()).filter_map(|at| Some((at, Literal::at(code, at)?))) {
                let Some(spot) = stage.text.whole_spot(literal.span()).filter(|spot| is_it(&spot.file)) else {
                    continue;
                };
                let is_given = matches!(text_at(code, at.wrapping_sub(1)), "=" | "+=" | "*=");
                let target = text_at(code, at.wrapping_sub(if is_given { 2 } else { 1 }));
                let is_same =
                    |own: &&[f64]| own.iter().map(|&own| own as f32).eq(literal.numbers.iter().map(|&own| own as f32));
                let is_grey = literal.numbers[..3].iter().all(|number| *number == literal.numbers[0]);
                // Greys such as `vec3(1.0)` are too common to be known by their numbers.
                if Name::new(target).has(COLOR_NAMES) || (!is_grey && known.iter().any(is_same)) {
                    let [red, green, blue] = [0, 1, 2].map(|index| literal.numbers[index] / literal.brightness());
                    let alpha = literal.numbers.get(3).map_or(1.0, |alpha| alpha.min(1.0));
                    let color = json!({ "red": red, "green": green, "blue": blue, "alpha": alpha });
                    let own = json!({ "range": range(&spot.file, spot.span.clone()), "color": color });
                    if !all.contains(&own) {
                        all.push(own);
                    }
                }
            }
        }
    }
    all
}

/// The literal that takes the place of `written`, for a colour that has been picked.
pub fn presentation(written: &str, color: &Value) -> Option<String> {
    let code = Tokens::new(written).code;
    let literal = Literal::at(&code, 0)?;
    let suffix = if literal.tokens[2].text.ends_with('f') { "f" } else { "" };
    let channels = ["red", "green", "blue", "alpha"].into_iter().take(literal.numbers.len());
    let picked = ["red", "green", "blue"].map(|channel| color[channel].as_f64().unwrap_or(0.0));
    let largest = picked.into_iter().fold(0.0, f64::max);
    let is_bright = literal.brightness() > 1.0 && largest > 0.0;
    let spelled = channels.map(|channel| {
        let scale = if is_bright && channel != "alpha" { literal.brightness() / largest } else { 1.0 };
        let rounded = (color[channel].as_f64().unwrap_or(0.0) * scale * 1000.0).round() / 1000.0;
        format!("{rounded:?}{suffix}")
    });
    Some(format!("{}({})", literal.tokens[0].text, spelled.collect::<Vec<_>>().join(", ")))
}
