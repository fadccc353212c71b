//! Starts every variable at zero, as WebGL does. Shaders from the web rely on it, and desktop drivers do not promise it.

use crate::glsl::token::{Token, Tokens, closing, nesting, split, text_at};
use crate::interface::Type;
use crate::source::{Splice, Text};

pub fn zeroed(text: &Text) -> Text {
    let tokens = Tokens::new(text.as_str());
    let is_numeric = |word: &str| Type::named(word).is_some_and(|ty| ty.components() > 0);
    let aliases =
        tokens.named("define").filter(|define| define.arguments.len() == 2 && is_numeric(define.arguments[1].text));
    let aliases: Vec<&str> = aliases.map(|define| define.first()).collect();
    let mut splices = Vec::new();
    for run in tokens.runs() {
        let mut at = 0;
        while let Some(token) = run.get(at) {
            let before = |steps: usize| at.checked_sub(steps).map_or("", |index| run[index].text);
            let starts = matches!(before(1), "" | ";" | "{" | "}" | "highp" | "mediump" | "lowp")
                || (before(2), before(1)) == ("for", "(");
            let is_qualified = before(1).ends_with('p') && !matches!(before(2), "" | ";" | "{" | "}");
            if token.text == "{" && ([before(1), before(2)].contains(&"struct") || before(2) == "uniform") {
                at = closing(run, at);
            } else if starts && !is_qualified && (is_numeric(token.text) || aliases.contains(&token.text)) {
                let bare = declarators(&run[at + 1..]).filter(|name| name.len() == 1 && name[0].is_word());
                splices.extend(bare.map(|name| Splice::insert(name[0].end(), format!(" = {}(0)", token.text))));
            }
            at += 1;
        }
    }
    text.spliced(splices)
}

/// Those of the declaration that `rest` starts with. A function has none.
fn declarators<'t, 'a>(rest: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut depth = 0;
    let ends = |token: &Token| {
        depth += nesting(token);
        depth < 0 || matches!(token.text, ";" | "{")
    };
    let end = rest.iter().position(ends).filter(|&end| text_at(rest, end) == ";");
    split(&rest[..end.unwrap_or(0)], ",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_variables_with_no_value_are_given_one() {
        let text = "#define V vec2\nstruct S { float a; }; uniform highp int u; float g, f(float p, int q);
            void h(out vec3 o) { V v; for (float i, d = max(1., 2.), e[2];;) vec3(x, y); }";
        let added: Vec<_> = zeroed(&Text::generated(text)).as_str().split(" = ").map(str::to_owned).collect();
        let ends: String = added.iter().filter_map(|part| part.chars().last()).collect();
        assert_eq!((ends.as_str(), &added[2][..4]), ("gvid}", "V(0)"));
    }
}
