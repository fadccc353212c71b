//! Reads a declaration's trailing comment: `// @range(1, 256) @log How tight the highlight is`.

use std::ops::Range;

use super::token::Token;
use crate::base::diagnostic::suggestion;

pub const TAGS: [&str; 12] =
    ["allow", "scale", "range", "log", "step", "enum", "default", "role", "color", "angle", "group", "hide"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotation {
    pub range: Option<(f64, f64)>,
    pub log: bool,
    pub step: Option<f64>,
    pub choices: Vec<String>,
    /// Numbers or an image's name, which only the declared type can tell apart.
    pub default: Option<String>,
    pub role: Option<String>,
    pub color: bool,
    /// The unit that the angle is stored in. Empty when it is left to be worked out.
    pub angle: Option<String>,
    pub group: Option<String>,
    pub hide: bool,
    pub has_tags: bool,
    pub tooltip: String,
    /// The comment in the text.
    pub span: Range<usize>,
    /// Each malformed tag, and what is wrong with it.
    pub faults: Vec<(Range<usize>, String)>,
}

/// One `@name` or `@name(...)` in a comment.
struct Tag<'a> {
    name: &'a str,
    arguments: Arguments<'a>,
    /// Where the tag stands in the comment's text.
    span: Range<usize>,
}

enum Arguments<'a> {
    Absent,
    Closed(&'a str),
    Unclosed,
}

/// The text of a comment without the mark that closes it.
fn body_of<'a>(comment: &Token<'a>) -> &'a str {
    comment.text.trim_end_matches("*/")
}

/// The tags in a comment. An `@` in prose, as in an address, is none.
fn tags<'a>(comment: &Token<'a>) -> Vec<Tag<'a>> {
    let body = body_of(comment);
    let mut tags = Vec::new();
    let mut at = 0;
    while let Some(found) = body[at..].find('@') {
        let start = at + found;
        let after_mark = &body[start + 1..];
        let name_length = after_mark.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after_mark.len());
        let (name, rest) = after_mark.split_at(name_length);
        let (arguments, length) = match rest.strip_prefix('(').map(|inside| inside.split_once(')')) {
            None => (Arguments::Absent, 0),
            Some(None) => (Arguments::Unclosed, rest.len()),
            Some(Some((inside, _))) => (Arguments::Closed(inside.trim()), inside.len() + "()".len()),
        };
        at = start + 1 + name_length + length;
        let is_in_word = name.is_empty() || body[..start].ends_with(char::is_alphanumeric);
        let is_like_a_tag = !matches!(arguments, Arguments::Absent)
            || TAGS.iter().any(|tag| strsim::damerau_levenshtein(tag, name) <= 1);
        if !is_in_word && is_like_a_tag {
            tags.push(Tag { name, arguments, span: start..at });
        }
    }
    tags
}

/// What is in the brackets of each `@name(...)` in the comments, with its comment.
pub fn tagged<'t, 'a>(comments: &'t [Token<'a>], name: &str) -> Vec<(&'t Token<'a>, &'a str)> {
    let mut found = Vec::new();
    for comment in comments.iter().filter(|comment| comment.text.contains(name)) {
        for tag in tags(comment).into_iter().filter(|tag| tag.name == name) {
            match tag.arguments {
                Arguments::Closed(arguments) => found.push((comment, arguments)),
                // The caller says what the brackets should have held.
                Arguments::Unclosed => found.push((comment, "")),
                Arguments::Absent => {}
            }
        }
    }
    found
}

/// Whether a comment says `@allow(code)`.
pub fn allows(comments: &[Token], code: &str) -> bool {
    tagged(comments, "allow").iter().flat_map(|(_, codes)| codes.split(',')).any(|own| own.trim() == code)
}

impl Annotation {
    /// The annotation on the line of `offset`, after it.
    pub fn after(text: &str, comments: &[Token], offset: usize) -> Option<Self> {
        let comment = comments.get(comments.partition_point(|comment| comment.start < offset))?;
        (!text.get(offset..comment.start)?.contains('\n')).then(|| Self::new(comment))
    }

    fn new(comment: &Token) -> Self {
        let mut annotation = Self { span: comment.span(), ..Self::default() };
        let body = body_of(comment);
        let mut at = body.len() - body.trim_start_matches(['/', '*']).len();
        let mut tooltip = String::new();
        for Tag { name, arguments, span } in tags(comment) {
            tooltip += &body[at..span.start];
            at = span.end;
            let outcome = match arguments {
                Arguments::Absent => annotation.apply(name, ""),
                Arguments::Closed(arguments) => annotation.apply(name, arguments),
                Arguments::Unclosed => Err(format!("`@{name}(` is never closed")),
            };
            if let Err(fault) = outcome {
                annotation.faults.push((comment.start + span.start..comment.start + span.end, fault));
            }
        }
        annotation.tooltip = (tooltip + &body[at..]).split_whitespace().collect::<Vec<_>>().join(" ");
        annotation
    }

    fn apply(&mut self, tag: &str, arguments: &str) -> Result<(), String> {
        let number =
            |text: &str| text.trim().trim_end_matches('f').parse().ok().filter(|number: &f64| number.is_finite());
        let numbers: Vec<f64> = arguments.split(',').map(number).collect::<Option<_>>().unwrap_or_default();
        self.has_tags = true;
        match (tag, &numbers[..]) {
            ("range", &[low, high]) if low < high => self.range = Some((low, high)),
            ("range", _) => return Err("`@range` takes two numbers, the lower first: `@range(0, 10)`".into()),
            ("step", &[step]) if step > 0.0 => self.step = Some(step),
            ("step", _) => return Err("`@step` takes one positive number: `@step(0.25)`".into()),
            ("enum" | "default" | "role" | "group", _) if arguments.is_empty() => {
                return Err(format!("`@{tag}` needs something in brackets"));
            }
            ("enum", _) => self.choices = arguments.split(',').map(|choice| choice.trim().into()).collect(),
            ("default", _) => self.default = Some(arguments.into()),
            ("role", _) => self.role = Some(arguments.into()),
            ("group", _) => self.group = Some(arguments.into()),
            ("angle", _) => self.angle = Some(arguments.into()),
            ("log", _) => self.log = true,
            ("color", _) => self.color = true,
            ("hide", _) => self.hide = true,
            // These hold for a whole file or shader, and are read with `tagged`.
            ("allow" | "scale" | "model" | "camera", _) => {}
            _ => {
                return Err(format!("unknown annotation `@{tag}`{}", suggestion(tag, TAGS)));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::glsl::token::Tokens;

    fn read(text: &str) -> Option<Annotation> {
        Annotation::after(text, &Tokens::new(text).comments, 0)
    }

    #[test]
    fn what_is_not_a_tag_is_the_tooltip() {
        let annotation = read("float x; // @range(1, 256) How @log tight, see a@b.c or @note").unwrap();
        assert_eq!((annotation.range, annotation.log), (Some((1.0, 256.0)), true));
        assert_eq!((annotation.tooltip.as_str(), annotation.faults.len()), ("How tight, see a@b.c or @note", 0));
    }

    #[test]
    fn a_comment_on_the_next_line_belongs_to_something_else() {
        assert_eq!(read("float x;\n// @hide"), None);
    }

    #[test]
    fn each_malformed_tag_is_one_fault_and_spoils_no_other() {
        for tag in ["@range(2, 1)", "@range(a)", "@range", "@rnage(0, 1)", "@step(0)", "@enum()", "@colour", "@group(x"]
        {
            let text = format!("float x; /* @hide {tag}*/");
            let annotation = read(&text).unwrap();
            assert!(annotation.hide);
            assert_eq!(annotation.faults.iter().map(|fault| &text[fault.0.clone()]).collect::<Vec<_>>(), [tag]);
        }
    }
}
