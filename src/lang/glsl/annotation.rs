//! Reads a declaration's trailing comment: `// @range(1, 256) @log How tight the highlight is`.

use std::ops::Range;

use super::token::Token;
use crate::base::diagnostic::suggestion;

const TAGS: [&str; 12] =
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

/// What is in the brackets of each `@tag(...)` in the comments, with its comment.
pub fn tagged<'t, 'a>(comments: &'t [Token<'a>], tag: &str) -> Vec<(&'t Token<'a>, &'a str)> {
    let opening = format!("@{tag}(");
    let mut found = Vec::new();
    for comment in comments {
        let rests = comment.text.split(&opening).skip(1);
        found.extend(rests.map(|rest| (comment, rest.split(')').next().unwrap_or_default().trim())));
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
        let body = comment.text.trim_end_matches("*/");
        let (mut at, mut tooltip) = (body.len() - body.trim_start_matches(['/', '*']).len(), String::new());
        while let Some(found) = body[at..].find('@') {
            let start = at + found;
            tooltip += &body[at..start];
            let name_end =
                body[start + 1..].find(|c: char| !c.is_ascii_alphabetic()).map_or(body.len(), |end| start + 1 + end);
            let (name, rest) = (&body[start + 1..name_end], &body[name_end..]);
            let arguments = rest.strip_prefix('(').map(|inside| inside.split_once(')').map(|(inside, _)| inside));
            at = name_end + arguments.map_or(0, |closed| closed.map_or(rest.len(), |inside| inside.len() + 2));
            let is_prose = name.is_empty() || body[..start].ends_with(char::is_alphanumeric);
            let outcome = match arguments {
                _ if is_prose
                    || (arguments.is_none() && !TAGS.iter().any(|tag| strsim::damerau_levenshtein(tag, name) <= 1)) =>
                {
                    tooltip += &body[start..at];
                    Ok(())
                }
                Some(None) => Err(format!("`@{name}(` is never closed")),
                _ => annotation.apply(name, arguments.flatten().unwrap_or_default().trim()),
            };
            if let Err(fault) = outcome {
                annotation.faults.push((comment.start + start..comment.start + at, fault));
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
            ("allow" | "scale", _) => {}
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
