//! Finds the shader in a whole page of a tutorial, whether that was copied as text, as Markdown or as HTML.

use super::stage_words::stage_of_code;
use crate::base::interface::{Stage, Type};
use crate::lang::glsl::name::is_one_of;
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::{TokenKind, Tokens, nesting};

/// A statement at file scope starts with a type or with one of these.
const FIRST_WORDS: &str = "void|uniform|in|out|layout|const|struct|attribute|varying|precision|flat|smooth";
/// Code with one of these is the host program's, or has been cut short for the reader.
const NOT_SHADER_CODE: [&str; 5] = ["::", "->", "\"", "...", "…"];
/// This many plain words in a row are prose.
const LONGEST_DECLARATION: usize = 6;
/// A function is taken to have no end after this many lines.
const MOST_LINES: usize = 1000;

/// The code in `page`. Text that is all code comes back as it is, and text with none gives `None`.
pub fn code_in(page: &str) -> Option<String> {
    let text = without_markup(page);
    if text == page && !has_prose(page) {
        return page.contains('{').then(|| page.to_owned());
    }
    let listings = listings(&text);
    let last_of = |stage| listings.iter().rfind(|own| has_main(own) && stage_of_code(own) == stage);
    if let Some(fragment) = last_of(Stage::Fragment) {
        let inputs = names(fragment, |outline| outline.inputs().map(|input| input.name).collect());
        let supplies_it = |vertex: &&String| {
            let outputs = names(vertex, |outline| outline.outputs().map(|output| output.name).collect());
            has_main(vertex) && stage_of_code(vertex) == Stage::Vertex && inputs.iter().all(|own| outputs.contains(own))
        };
        return Some(
            listings.iter().rfind(supplies_it).map(|vertex| format!("{vertex}\n")).unwrap_or_default() + fragment,
        );
    }
    // A page that builds a function up step by step has its best version last.
    let defined = |listing: &str| {
        names(listing, |outline| {
            let variables = outline.variables.iter().map(|own| if own.name.is_empty() { own.ty } else { own.name });
            outline.functions.iter().map(|function| function.name).chain(variables).collect()
        })
    };
    let parts: Vec<&String> = listings.iter().filter(|listing| !has_main(listing)).collect();
    let all: Vec<Vec<String>> = parts.iter().map(|part| defined(part)).collect();
    let is_superseded = |index: usize| all[index + 1..].iter().flatten().any(|name| all[index].contains(name));
    let kept: Vec<&str> =
        (0..parts.len()).filter(|&index| !is_superseded(index)).map(|index| &**parts[index]).collect();
    kept.iter().any(|part| part.contains('{')).then(|| kept.join("\n"))
}

fn has_main(code: &str) -> bool {
    Tokens::new(code).procedures("main").next().is_some()
}

fn names(code: &str, choose: impl for<'a> Fn(&'a Outline<'a>) -> Vec<&'a str>) -> Vec<String> {
    choose(&Outline::new(&Tokens::new(code).code)).into_iter().map(str::to_owned).collect()
}

/// Whether some line outside all brackets is a run of words that no declaration could be.
fn has_prose(text: &str) -> bool {
    let tokens = Tokens::new(text);
    let mut run = 0;
    for token in &tokens.code {
        run = if token.kind == TokenKind::Word { run + 1 } else { 0 };
        if run > LONGEST_DECLARATION {
            return true;
        }
    }
    text.lines().any(|line| line.trim_start().starts_with("```"))
}

/// Takes the tags out of HTML, and spells its entities out. Any other text comes back as it is.
fn without_markup(page: &str) -> String {
    if !page.contains("</pre>") && !page.contains("</code>") {
        return page.to_owned();
    }
    let mut parts = page.split('<');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('>').filter(|_| part.starts_with(|c: char| c.is_ascii_alphabetic() || "/!".contains(c))) {
            Some((tag, rest)) => {
                let name = tag.trim_start_matches('/').split(' ').next().unwrap_or_default();
                text += if is_one_of(name, "span|a|b|i|em|strong|var") { "" } else { "\n" };
                text += rest;
            }
            None => text += &format!("<{part}"),
        }
    }
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", " "), ("&amp;", "&")];
    entities.into_iter().fold(text, |text, (entity, plain)| text.replace(entity, plain))
}

/// Each run of directives, declarations and functions that no prose interrupts. A `#version` starts a new one.
fn listings(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().collect();
    let mut listings = vec![String::new()];
    let mut at = 0;
    while at < lines.len() {
        let line = lines[at].trim();
        let is_directive =
            ["#version", "#define", "#if", "#else", "#elif", "#endif"].iter().any(|own| line.starts_with(own));
        let item = if is_directive { Some((format!("{line}\n"), 1)) } else { item_at(&lines[at..]) };
        let is_blank = line.is_empty() || line.starts_with("//");
        if line.starts_with("#version") || (item.is_none() && !is_blank) {
            listings.push(String::new());
        }
        let (code, length) = item.unwrap_or((String::new(), 1));
        if let Some(listing) = listings.last_mut() {
            *listing += &code;
        }
        // Prose may follow a listing on its last line.
        if code.lines().last().is_some_and(|last| last.trim() != lines[at + length - 1].trim()) {
            listings.push(String::new());
        }
        at += length;
    }
    listings.retain(|listing| !listing.is_empty() && is_shader_code(listing));
    listings
}

fn is_shader_code(listing: &str) -> bool {
    let tokens = Tokens::new(listing);
    let bare: String = tokens.code.iter().map(|token| token.text).collect();
    // A variable that is worked out from others is an excerpt from inside some function.
    let is_excerpt = !bare.contains('{') && !tokens.mentions("uniform") && !tokens.mentions("in") && bare.contains('=');
    !is_excerpt && !is_host_code(listing)
}

fn is_host_code(code: &str) -> bool {
    let tokens = Tokens::new(code).code;
    let bare: String = tokens.iter().map(|token| token.text).collect();
    let is_gl_call = |word: &str| word.strip_prefix("gl").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    tokens.iter().any(|token| is_gl_call(token.text)) || NOT_SHADER_CODE.iter().any(|sign| bare.contains(sign))
}

/// The declaration or the function that starts on the first of `lines`, and how many lines it takes. Prose that follows
/// its end on the same line is left out.
fn item_at(lines: &[&str]) -> Option<(String, usize)> {
    let first = Tokens::new(lines[0]).code;
    let [start, next, ..] = first[..] else { return None };
    let is_typed = Type::named(start.text).is_some() || is_one_of(start.text, FIRST_WORDS);
    if !is_typed || !(next.is_word() || start.text == "layout") || has_prose(lines[0]) {
        return None;
    }
    let mut code = String::new();
    let mut depth = 0;
    for (index, line) in lines.iter().take(MOST_LINES).enumerate() {
        let tokens = Tokens::new(line).code;
        for (at, token) in tokens.iter().enumerate() {
            depth += nesting(token);
            // A struct or a block goes on to its semicolon, and a function ends at its brace.
            let is_function =
                first.iter().any(|own| own.text == "(") && start.text != "layout" && start.text != "const";
            if depth == 0 && (token.text == ";" || (token.text == "}" && is_function)) {
                let has_tail = at + 1 < tokens.len() && !line.trim_end().ends_with(';');
                code += if has_tail { &line[..token.end()] } else { line };
                return Some((code + "\n", index + 1));
            }
        }
        if depth == 0 && index > 1 {
            return None;
        }
        code += line;
        code.push('\n');
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROSE: &str = "in this part we work out how much of the light arrives (or does not)";
    const LAMP: &str = "vec3 lamp() {\n    return n.x < 1.0 ? a : b; // It is dim.\n}";

    #[test]
    fn code_alone_is_kept_to_the_byte() {
        let code = format!("/* {PROSE} */\r\n{LAMP} oops");
        assert_eq!(code_in(&code), Some(code));
        assert_eq!(code_in(PROSE), None);
    }

    #[test]
    fn the_last_version_of_each_function_is_taken_from_any_form_of_page() {
        let early = "vec3 lamp() { return a; }";
        let host = "void draw() {\n    glDrawArrays(a, b, c);\n}";
        let escaped = LAMP.replace('<', "&lt;").replace("vec3", "<span class=t>vec3</span>");
        for page in [
            format!("{PROSE}\n{early}\n{PROSE}\n{LAMP}Then {PROSE}\n{host}\n{PROSE}\nfloat d = f(x);"),
            format!("# Light\n```glsl\n{early}\n```\nor\n```\n{LAMP}\n```\n"),
            format!("<p>{PROSE}</p><pre><code>{escaped}</code></pre><p>Next</p>"),
        ] {
            assert_eq!(code_in(&page), Some(format!("{LAMP}\n")), "{page}");
        }
    }

    #[test]
    fn a_whole_pair_goes_before_any_excerpt() {
        let vertex = "#version 330\nout vec3 n;\nvoid main()\n{\n    gl_Position = p;\n}\n";
        let fragment = "#version 330\nin vec3 n;\nvoid main() { o = n; }\n";
        let page = format!("{PROSE}\n{vertex}// Then\n{fragment}{PROSE}\nvoid main() {{\n[...]\n}}\n{LAMP}");
        assert_eq!(code_in(&page), Some(format!("{vertex}\n{fragment}")));
    }
}
