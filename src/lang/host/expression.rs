//! Works out the constant expressions of a host, and remembers the literal that each number comes from.

use std::cell::Cell;
use std::f64::consts::PI;
use std::ops::Range;

use super::{HostSource, MOST_DEPTH};
use crate::lang::glsl::name::{Name, is_one_of};
use crate::lang::glsl::token::{Token, TokenKind, closing, split, text_at};

/// One evaluation may take this many steps.
const MOST_STEPS: usize = 2000;
/// Functions and types whose result is their arguments, side by side.
const WRAPPERS: &str = "vec*|vector*|float*|f32|f64|double|glfloat|int|color*|colour*|array*|ptr|from|new|uniform|some|ref|slice|\
    tuple|list|into|of|splat|set|point*|f4|tobytes";
const COMPONENTS: [&str; 4] = ["x|r", "y|g", "z|b", "w|a"];

/// What has been done to a literal. The first was done first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Times(f64),
    Plus(f64),
    Reciprocal,
    Cosine,
    /// It is the byte of a colour such as `0xff8000` that is so many bits up.
    Byte(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Component {
    pub value: f64,
    /// The bytes of its literal. It is `None` for a number such as `PI`, which is not the user's to change.
    pub literal: Option<Range<usize>>,
    pub changes: Vec<Change>,
}

impl Component {
    fn changed(mut self, change: Change) -> Self {
        self.value = match change {
            Change::Times(factor) => self.value * factor,
            Change::Plus(addend) => self.value + addend,
            Change::Reciprocal => self.value.recip(),
            Change::Cosine => self.value.cos(),
            Change::Byte(shift) => f64::from((self.value as u32 >> shift) & 255) / 255.0,
        };
        self.changes.push(change);
        self
    }
}

pub type Components = Vec<Component>;

pub fn read_number(text: &str) -> Option<f64> {
    if let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix('#')) {
        return u32::from_str_radix(digits, 16).ok().map(f64::from);
    }
    let text = text.replace('_', "");
    let text = ["f32", "f64", "i32", "u32"].iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(&text);
    text.trim_end_matches(['f', 'F', 'd', 'u', 'U', 'L']).parse().ok()
}

impl<'f> HostSource<'f> {
    /// All the numbers of a list of expressions that stands near the token `from`.
    pub(super) fn evaluate(&self, tokens: &[Token<'f>], from: usize) -> Option<Components> {
        Evaluator { host: self, from, depth: 0, steps: &Cell::new(0) }.list(tokens)
    }
}

#[derive(Clone, Copy)]
struct Evaluator<'e, 'f> {
    host: &'e HostSource<'f>,
    from: usize,
    depth: usize,
    steps: &'e Cell<usize>,
}

impl<'f> Evaluator<'_, 'f> {
    fn list(self, tokens: &[Token<'f>]) -> Option<Components> {
        let deeper = Self { depth: self.depth + 1, ..self };
        let mut all = Vec::new();
        for item in split(tokens, ",").filter(|item| !item.is_empty()) {
            all.extend(deeper.sum(without_label(item))?);
        }
        Some(all)
    }

    fn sum(self, tokens: &[Token<'f>]) -> Option<Components> {
        self.steps.set(self.steps.get() + tokens.len());
        if self.depth > 4 * MOST_DEPTH || self.steps.get() > MOST_STEPS {
            return None;
        }
        for operators in [["+", "-"], ["*", "/"]] {
            let Some(at) = last_operator(tokens, operators) else { continue };
            let deeper = Self { depth: self.depth + 1, ..self };
            return combined(deeper.sum(&tokens[..at])?, tokens[at].text, deeper.sum(&tokens[at + 1..])?);
        }
        self.signed(tokens)
    }

    fn signed(self, tokens: &[Token<'f>]) -> Option<Components> {
        let [first, rest @ ..] = tokens else { return None };
        let deeper = Self { depth: self.depth + 1, ..self };
        match (first.text, rest) {
            ("-", [number]) if number.kind == TokenKind::Number => Some(vec![Component {
                value: -read_number(number.text)?,
                literal: Some(first.start..number.end()),
                changes: Vec::new(),
            }]),
            ("-", _) => Some(each(deeper.sum(rest)?, Change::Times(-1.0))),
            ("&" | "+" | "*" | "new" | "ref", [_, ..]) => deeper.sum(rest),
            // This is a cast, as in `(float) x` or `(float[3]){ 1, 0, 0 }`.
            ("(", [name, ..])
                if Name::new(name.text).has(WRAPPERS)
                    && !matches!(text_at(tokens, 2), "(" | ",")
                    && closing(tokens, 0) + 1 < tokens.len() =>
            {
                deeper.sum(&tokens[closing(tokens, 0) + 1..])
            }
            _ => self.with_suffixes(tokens),
        }
    }

    fn with_suffixes(self, tokens: &[Token<'f>]) -> Option<Components> {
        let (mut value, mut at) = self.primary(tokens)?;
        while at < tokens.len() {
            let name = text_at(tokens, at + 1);
            let is_call = text_at(tokens, at + 2) == "(";
            (value, at) = match tokens[at].text {
                "as" => (value, tokens.len()),
                // `&color[0]` is the whole array, and `color[0]` one of its numbers.
                "[" if name == "0" && text_before_start(self.host, tokens) == "&" => (value, at + 3),
                "[" => (vec![value.get(name.parse::<usize>().ok()?)?.clone()], at + 3),
                "." if is_call => {
                    let end = closing(tokens, at + 2);
                    (applied(name, if end > at + 3 { self.list(tokens.get(at + 3..end)?)? } else { value })?, end + 1)
                }
                "." if name == "x" && text_before_start(self.host, tokens) == "&" => (value, at + 2),
                "." => (
                    vec![value.get(COMPONENTS.iter().position(|own| is_one_of(&name.to_lowercase(), own))?)?.clone()],
                    at + 2,
                ),
                _ => return None,
            };
        }
        Some(value)
    }

    /// The value that `tokens` start with, and how many of them it takes.
    fn primary(self, tokens: &[Token<'f>]) -> Option<(Components, usize)> {
        let first = tokens.first()?;
        let literal = |value, span| Some((vec![Component { value, literal: Some(span), changes: Vec::new() }], 1));
        match (first.kind, first.text) {
            (TokenKind::Number, text) => literal(read_number(text)?, first.span()),
            (TokenKind::Path, text) if text.len() == 9 && text.as_bytes()[1] == b'#' => {
                literal(read_number(text.get(1..8)?)?, first.start + 1..first.end() - 1)
            }
            (_, "true" | "True" | "GL_TRUE") => literal(1.0, first.span()),
            (_, "false" | "False" | "GL_FALSE") => literal(0.0, first.span()),
            (_, "(" | "[" | "{") => Some((self.list(tokens.get(1..closing(tokens, 0))?)?, closing(tokens, 0) + 1)),
            (TokenKind::Word, _) => self.named(tokens),
            _ => None,
        }
    }

    fn named(self, tokens: &[Token<'f>]) -> Option<(Components, usize)> {
        let mut end = 1;
        while matches!(text_at(tokens, end), "." | "::" | "->") && tokens.get(end + 1).is_some_and(Token::is_word) {
            end += 2;
        }
        // The longest start of the path that is a constant wins, since the rest may pick from it or call its methods.
        for length in (1..=end).rev().step_by(2).filter(|&length| text_at(tokens, length) != "(") {
            let owner = Some(text_at(tokens, length.wrapping_sub(3)))
                .filter(|own| !own.is_empty() && text_at(tokens, length - 2) != "::");
            if let Some(value) = self.constant(tokens[length - 1].text, owner) {
                return Some((value, length));
            }
        }
        let name = tokens[end - 1].text;
        let open = end
            + usize::from(text_at(tokens, end) == "!")
            + 2 * usize::from(text_at(tokens, end) == "[" && text_at(tokens, end + 1) == "]");
        match text_at(tokens, open) {
            "(" | "{" | "[" if text_at(tokens, open) != "[" || open > end => {
                let close = closing(tokens, open);
                // A last argument such as `dtype=np.float32` is no number.
                let arguments = tokens.get(open + 1..close)?;
                let numbers =
                    arguments.iter().position(|token| token.text == "dtype").map_or(arguments, |at| &arguments[..at]);
                let is_color = tokens[..end].iter().any(|token| token.text == "Color");
                Some((applied(if is_color { "Color" } else { name }, self.list(numbers)?)?, close + 1))
            }
            _ if is_one_of(&name.to_lowercase(), "pi|m_pi") => {
                Some((vec![Component { value: PI, literal: None, changes: Vec::new() }], end))
            }
            _ => None,
        }
    }

    fn constant(self, name: &str, owner: Option<&str>) -> Option<Components> {
        let host = self.host;
        let value = match host.constant(name, owner, self.from) {
            Some(start) => {
                host.value_from(start, host.language != super::Language::Python || !host.starts_line(start - 2))
            }
            None => host.member(host.constant(owner?, None, self.from)?, name)?,
        };
        Self { from: value.start, depth: self.depth + 3, ..self }.list(&host.tokens[value])
    }
}

impl HostSource<'_> {
    /// The tokens of one member in the initialiser of a struct or an object that starts at `start`.
    fn member(&self, start: usize, name: &str) -> Option<Range<usize>> {
        let open = (start..start + 4).find(|&at| matches!(self.text(at), "{" | "("))?;
        let mut starts = vec![open + 1];
        while let Some(next) =
            starts.last().map(|&last| self.value_from(last, true).end).filter(|&end| self.text(end) == ",")
        {
            starts.push(next + 1);
        }
        let is_labelled = |&at: &usize| {
            let at = at + usize::from(self.text(at) == ".");
            self.text(at) == name && matches!(self.text(at + 1), ":" | "=")
        };
        let own = starts
            .iter()
            .copied()
            .find(is_labelled)
            .or_else(|| starts.get(self.place_in_struct(start, name)?).copied())?;
        Some(self.value_from(own, true))
    }

    /// Which member of its struct `name` is, for the variable whose value starts at `start`.
    fn place_in_struct(&self, start: usize, name: &str) -> Option<usize> {
        let ty = self.text(start.checked_sub(if self.text(start - 1) == "=" { 3 } else { 2 })?);
        let open = (2..self.tokens.len()).find(|&at| {
            self.text(at) == "{"
                && ((self.text(at - 1) == ty && self.text(at - 2) == "struct")
                    || (self.text(at - 1) == "struct" && self.text(closing(&self.tokens, at) + 1) == ty))
        })?;
        let body = self.tokens.get(open + 1..closing(&self.tokens, open))?;
        let members = split(body, ";")
            .flat_map(|line| split(line, ","))
            .filter_map(|part| part.iter().take_while(|token| !matches!(token.text, "[" | "=")).last());
        members.map(|token| token.text).position(|own| own == name)
    }
}

fn text_before_start<'f>(host: &HostSource<'f>, tokens: &[Token]) -> &'f str {
    let before = host.file.text[..tokens[0].start].trim_end();
    &before[before.floor_char_boundary(before.len().saturating_sub(1))..]
}

/// An item without its `name:` or its `.name =`.
fn without_label<'t, 'f>(item: &'t [Token<'f>]) -> &'t [Token<'f>] {
    let name = usize::from(text_at(item, 0) == ".");
    if matches!(text_at(item, name + 1), ":" | "=") { &item[name + 2..] } else { item }
}

/// The last of these operators that stands between two operands, outside all brackets.
fn last_operator(tokens: &[Token], operators: [&str; 2]) -> Option<usize> {
    let mut depth = 0;
    (1..tokens.len()).rev().find(|&at| {
        depth += crate::lang::glsl::token::nesting(&tokens[at]);
        let follows_operand =
            tokens[at - 1].kind != TokenKind::Punctuation || matches!(tokens[at - 1].text, ")" | "]" | "}");
        depth == 0 && follows_operand && operators.contains(&tokens[at].text)
    })
}

fn each(components: Components, change: Change) -> Components {
    components.into_iter().map(|own| own.changed(change)).collect()
}

/// The result follows the literal on the left, unless the right has more of them.
fn combined(left: Components, operator: &str, right: Components) -> Option<Components> {
    let count = left.len().max(right.len());
    if left.len().min(right.len()) != 1 && left.len() != right.len() {
        return None;
    }
    let one = |index: usize| {
        let (a, b) = (left[index % left.len()].clone(), right[index % right.len()].clone());
        let follows_left = a.literal.is_some() && left.len() >= right.len();
        match (operator, follows_left) {
            ("+", true) => a.changed(Change::Plus(b.value)),
            ("-", true) => a.changed(Change::Plus(-b.value)),
            ("*", true) => a.changed(Change::Times(b.value)),
            (_, true) => a.changed(Change::Times(b.value.recip())),
            ("+", _) => b.changed(Change::Plus(a.value)),
            ("-", _) => b.changed(Change::Times(-1.0)).changed(Change::Plus(a.value)),
            ("*", _) => b.changed(Change::Times(a.value)),
            _ => b.changed(Change::Reciprocal).changed(Change::Times(a.value)),
        }
    };
    Some((0..count).map(one).collect())
}

/// What the function or the constructor `name` makes of its arguments.
fn applied(name: &str, arguments: Components) -> Option<Components> {
    let words = Name::new(name);
    match &arguments[..] {
        [packed] if name == "Color" && packed.value > 1.0 => {
            Some([16, 8, 0].map(|shift| packed.clone().changed(Change::Byte(shift))).into())
        }
        _ if words.has("cos|cosf") => Some(each(arguments, Change::Cosine)),
        _ if words.words().last().is_some_and(|last| is_one_of(last, "rad|radian|radians|deg2rad")) => {
            Some(each(arguments, Change::Times(PI / 180.0)))
        }
        _ if words.has("normalize*|normalise*") => {
            let length = arguments.iter().map(|own| own.value * own.value).sum::<f64>().sqrt();
            Some(each(arguments, Change::Times(length.recip())))
        }
        _ => words.has(WRAPPERS).then_some(arguments),
    }
}
