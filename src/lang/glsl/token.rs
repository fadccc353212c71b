//! Cuts text into words, numbers, punctuation, comments and directives. Works on any text, however broken.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Punctuation,
    Comment,
    /// The file name of an `#include`, with its quotes. `//` and `/*` start no comment in it.
    Path,
    /// A character that GLSL allows only in comments.
    Foreign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }
}

#[derive(Clone, Debug)]
pub struct Directive<'a> {
    /// The word after the `#`.
    pub name: &'a str,
    pub arguments: Vec<Token<'a>>,
    /// The span runs from the `#` to the end of the last argument.
    pub span: Range<usize>,
}

impl<'a> Directive<'a> {
    pub fn first(&self) -> &'a str {
        text_at(&self.arguments, 0)
    }

    pub fn is_include(&self) -> bool {
        self.name == "include" || (self.name == "pragma" && self.first() == "include")
    }

    pub fn opens_branch(&self) -> bool {
        matches!(self.name, "if" | "ifdef" | "ifndef")
    }

    /// 1 for an `#if` of any kind, -1 for an `#endif`.
    pub fn nesting(&self) -> i32 {
        i32::from(self.opens_branch()) - i32::from(self.name == "endif")
    }

    pub fn is_condition(&self) -> bool {
        self.opens_branch() || self.name == "elif"
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tokens<'a> {
    /// All that is neither a comment nor part of a directive.
    pub code: Vec<Token<'a>>,
    pub directives: Vec<Directive<'a>>,
    pub comments: Vec<Token<'a>>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self { code: Vec::with_capacity(text.len() / 4), ..Self::default() };
        let mut at = 0;
        let mut line_is_blank = true;
        let mut in_directive = false;
        while let Some(&byte) = text.as_bytes().get(at) {
            let rest = &text[at..];
            if byte == b'\\' && (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
                at += rest.find('\n').unwrap_or_default() + 1;
                continue;
            }
            if byte.is_ascii_whitespace() {
                if byte == b'\n' {
                    line_is_blank = true;
                    in_directive = false;
                }
                at += 1;
                continue;
            }
            let is_in_include = in_directive && tokens.directives.last().is_some_and(Directive::is_include);
            let path = quoted_length(rest).filter(|_| is_in_include);
            let (kind, length) = path.map_or_else(|| measure(rest), |length| (TokenKind::Path, length));
            let token = Token { kind, text: &rest[..length], start: at };
            at += length;
            match tokens.directives.last_mut() {
                _ if kind == TokenKind::Comment => tokens.comments.push(token),
                Some(directive) if in_directive => {
                    directive.span.end = at;
                    if directive.name.is_empty() && token.is_word() {
                        directive.name = token.text;
                    } else {
                        directive.arguments.push(token);
                    }
                }
                _ if byte == b'#' && line_is_blank => {
                    tokens.directives.push(Directive { name: "", arguments: Vec::new(), span: token.span() });
                    in_directive = true;
                }
                _ => tokens.code.push(token),
            }
            line_is_blank &= matches!(kind, TokenKind::Comment | TokenKind::Foreign);
        }
        tokens
    }

    pub fn named(&self, name: &'static str) -> impl Iterator<Item = &Directive<'a>> {
        self.directives.iter().filter(move |directive| directive.name == name)
    }

    /// The code, then the arguments of each `#define`: every run of tokens that can reach the compiler.
    pub fn runs(&self) -> impl Iterator<Item = &[Token<'a>]> {
        std::iter::once(self.code.as_slice()).chain(self.named("define").map(|define| define.arguments.as_slice()))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.runs().flatten().any(|token| token.text == word)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.named("define").any(|define| define.first() == name)
    }

    /// The name in each `void NAME (`.
    pub fn procedures(&self, name: &'static str) -> impl Iterator<Item = Token<'a>> {
        self.code.windows(3).filter(move |w| w[1].text == name && w[0].text == "void" && w[2].text == "(").map(|w| w[1])
    }
}

/// The text of a token, or nothing past either end.
pub fn text_at<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    tokens.get(index).map_or("", |token| token.text)
}

pub fn text_before<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    text_at(tokens, index.wrapping_sub(1))
}

/// The index of the bracket that closes the one at `open`, or the length if none does.
pub fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += nesting(token);
        depth <= 0
    };
    tokens.get(open..).and_then(|rest| rest.iter().position(closes)).map_or(tokens.len(), |length| open + length)
}

/// 1 for an opening bracket of any kind, -1 for a closing one.
pub fn nesting(token: &Token) -> i32 {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// Splits at each `separator` that is outside all brackets.
pub fn split<'t, 'a>(tokens: &'t [Token<'a>], separator: &'static str) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += nesting(token);
        depth == 0 && token.text == separator
    })
}

/// Web pages curl their quotes.
const PATH_QUOTES: [char; 8] = ['"', '<', '>', '\'', '“', '”', '‘', '’'];

/// The length of the quoted name that `rest` starts with, if the quotes close on that line.
fn quoted_length(rest: &str) -> Option<usize> {
    let inside = rest.strip_prefix(PATH_QUOTES)?;
    let is_double = rest.starts_with(['"', '“', '”']);
    let closes = |c: char| if is_double { matches!(c, '"' | '“' | '”') } else { PATH_QUOTES.contains(&c) };
    let (at, quote) = inside.lines().next()?.char_indices().find(|(_, c)| closes(*c))?;
    Some(rest.len() - inside.len() + at + quote.len_utf8())
}

fn measure(rest: &str) -> (TokenKind, usize) {
    let bytes = rest.as_bytes();
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let run = |goes_on: &dyn Fn(usize) -> bool| (1..bytes.len()).find(|&i| !goes_on(i)).unwrap_or(bytes.len());
    match bytes {
        [b'/', b'/', ..] => (TokenKind::Comment, rest.find(['\r', '\n']).unwrap_or(rest.len())),
        [b'/', b'*', ..] => (TokenKind::Comment, rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
        [b'0', b'x' | b'X', ..] => (TokenKind::Number, run(&|i| is_word(bytes[i]))),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let is_exponent_sign = |i: usize| matches!(bytes[i - 1..=i], [b'e' | b'E', b'+' | b'-']);
            (TokenKind::Number, run(&|i| is_word(bytes[i]) || bytes[i] == b'.' || is_exponent_sign(i)))
        }
        [first, ..] if is_word(*first) => (TokenKind::Word, run(&|i| is_word(bytes[i]))),
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => (TokenKind::Punctuation, 3),
        [first, b'=', ..] if b"+-*/%<>=!&|^".contains(first) => (TokenKind::Punctuation, 2),
        [first, second, ..] if first == second && b"+-<>&|^".contains(first) => (TokenKind::Punctuation, 2),
        [first, ..] if first.is_ascii_punctuation() => (TokenKind::Punctuation, 1),
        _ => (TokenKind::Foreign, rest.ceil_char_boundary(1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
        tokens.iter().map(|token| token.text).collect()
    }

    #[test]
    fn numbers_and_operators_stay_whole() {
        assert_eq!(
            texts(&Tokens::new("x+=1.e-3f- -.5;0xE+1").code),
            ["x", "+=", "1.e-3f", "-", "-", ".5", ";", "0xE", "+", "1"]
        );
    }

    #[test]
    fn a_directive_runs_to_the_end_of_its_continued_line() {
        let tokens = Tokens::new("/* #no */ # define A \\\r\n 2 // why\nA");
        assert_eq!(texts(&tokens.named("define").next().unwrap().arguments), ["A", "2"]);
        assert_eq!((texts(&tokens.code), tokens.comments.len()), (vec!["A"], 2));
    }
}
