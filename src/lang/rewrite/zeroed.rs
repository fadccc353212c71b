//! Starts every variable at zero, as WebGL does. Shaders from the web rely on it, and desktop drivers do not promise it.

use rustc_hash::FxHashMap;

use crate::base::interface::Type;
use crate::lang::glsl::token::{Token, Tokens, closing, nesting, split, text_at, text_before};
use crate::lang::source::{Splice, Text};

const PRECISIONS: [&str; 3] = ["highp", "mediump", "lowp"];
/// Structs that hold several of each other grow exponentially, so a variable gets no more statements than this.
const MOST_STATEMENTS: usize = 256;

/// A variable, a member or a parameter that is declared with no value.
#[derive(Clone, Copy)]
struct Bare<'a> {
    ty: &'a str,
    name: Token<'a>,
    is_array: bool,
}

struct Zeroer<'a> {
    entry: &'a str,
    /// The macros that stand for a numeric type.
    aliases: Vec<&'a str>,
    structs: FxHashMap<&'a str, Vec<Bare<'a>>>,
    splices: Vec<Splice>,
}

/// `entry` is the function that the host calls. Its outputs are left alone, since the host gives them their values.
pub fn zeroed(text: &Text, entry: &str) -> Text {
    let tokens = Tokens::new(text.as_str());
    let mut zeroer = Zeroer { entry, aliases: Vec::new(), structs: FxHashMap::default(), splices: Vec::new() };
    for define in tokens.named("define") {
        if define.arguments.len() == 2 && zeroer.is_numeric(define.arguments[1].text) {
            zeroer.aliases.push(define.first());
        }
    }
    zeroer.walk(&tokens.code, false);
    for define in tokens.named("define") {
        zeroer.walk(&define.arguments, true);
    }
    text.spliced(zeroer.splices)
}

impl<'a> Zeroer<'a> {
    fn is_numeric(&self, word: &str) -> bool {
        Type::named(word).is_some_and(|ty| ty.components() > 0) || self.aliases.contains(&word)
    }

    fn is_type(&self, word: &str) -> bool {
        self.is_numeric(word) || self.structs.contains_key(word)
    }

    fn walk(&mut self, run: &[Token<'a>], is_macro: bool) {
        let mut depth = 0;
        let mut at = 0;
        while let Some(token) = run.get(at) {
            let before = |steps: usize| text_at(run, at.wrapping_sub(steps));
            let first = if PRECISIONS.contains(&before(1)) { 2 } else { 1 };
            let starts_statement = matches!(before(first), "" | ";" | "{" | "}");
            let starts_loop = before(first) == "(" && before(first + 1) == "for";
            if token.text == "{" && ([before(1), before(2)].contains(&"struct") || before(2) == "uniform") {
                let end = closing(run, at);
                if before(2) == "struct" {
                    let members = split(&run[at + 1..end], ";").flat_map(bare_names).collect();
                    self.structs.insert(before(1), members);
                }
                at = end + 1;
                continue;
            }
            if token.text == "(" && depth == 0 && !is_macro && before(1) != self.entry {
                self.zero_outputs(run, at);
            } else if (starts_statement || starts_loop) && self.is_type(token.text) {
                let may_add_statements = starts_statement && !is_macro;
                self.zero_declaration(&run[at..], may_add_statements, depth == 0);
            }
            depth += nesting(token);
            at += 1;
        }
    }

    /// `rest` starts with the type.
    fn zero_declaration(&mut self, rest: &[Token<'a>], may_add_statements: bool, is_global: bool) {
        let mut depth = 0;
        let ends = |token: &Token| {
            depth += nesting(token);
            depth < 0 || matches!(token.text, ";" | "{")
        };
        let Some(end) = rest.iter().position(ends).filter(|&end| rest[end].text == ";") else { return };
        let mut statements = Vec::new();
        for bare in bare_names(&rest[..end]) {
            if self.is_numeric(bare.ty) && !bare.is_array {
                self.splices.push(Splice::insert(bare.name.end(), format!(" = {}(0)", bare.ty)));
            } else if may_add_statements {
                self.clear(bare.name.text, bare, 0, &mut statements);
            }
        }
        if statements.is_empty() {
            return;
        }
        let mut code = statements.concat();
        if is_global {
            // A global can be given its value only by an initialiser.
            let id = rest[end].start;
            code = format!(" bool rlx_clear{id}() {{{code} return true; }} bool rlx_cleared{id} = rlx_clear{id}();");
        }
        self.splices.push(Splice::insert(rest[end].end(), code));
    }

    /// `open` is the index of a bracket at file scope, which may hold a function's parameters.
    fn zero_outputs(&mut self, run: &[Token<'a>], open: usize) {
        let close = closing(run, open);
        if text_at(run, close + 1) != "{" {
            return;
        }
        let mut statements = Vec::new();
        for parameter in split(&run[open + 1..close], ",").filter(|parameter| text_at(parameter, 0) == "out") {
            for bare in bare_names(&parameter[1..]) {
                self.clear(bare.name.text, bare, 0, &mut statements);
            }
        }
        if !statements.is_empty() {
            self.splices.push(Splice::insert(run[close + 1].end(), statements.concat()));
        }
    }

    /// Adds the statements that set `target` to zero. `level` counts the structs around it.
    fn clear(&self, target: &str, bare: Bare, level: usize, statements: &mut Vec<String>) {
        if statements.len() >= MOST_STATEMENTS || level > self.structs.len() {
            return;
        }
        if bare.is_array {
            let index = format!("rlx_i{level}");
            statements.push(format!(" for (int {index} = 0; {index} < {target}.length(); {index}++) {{"));
            self.clear(&format!("{target}[{index}]"), Bare { is_array: false, ..bare }, level, statements);
            statements.push(" }".into());
        } else if self.is_numeric(bare.ty) {
            statements.push(format!(" {target} = {}(0);", bare.ty));
        } else {
            for &member in self.structs.get(bare.ty).into_iter().flatten() {
                self.clear(&format!("{target}.{}", member.name.text), member, level + 1, statements);
            }
        }
    }
}

/// The names that `declaration` gives no value to. It has no `;`. A function's prototype has none.
fn bare_names<'a>(declaration: &[Token<'a>]) -> Vec<Bare<'a>> {
    let ty_at = usize::from(PRECISIONS.contains(&text_at(declaration, 0)));
    let is_array_type = text_at(declaration, ty_at + 1) == "[";
    let names_at = if is_array_type { closing(declaration, ty_at + 1) + 1 } else { ty_at + 1 };
    let mut names = Vec::new();
    for declarator in split(declaration.get(names_at..).unwrap_or_default(), ",") {
        let has_brackets = text_at(declarator, 1) == "[";
        let length = if has_brackets { closing(declarator, 1) + 1 } else { 1 };
        let is_sized = !has_brackets || text_before(declarator, length - 1) != "[";
        if declarator.len() == length && declarator[0].is_word() && is_sized {
            names.push(Bare {
                ty: declaration[ty_at].text,
                name: declarator[0],
                is_array: is_array_type || has_brackets,
            });
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_variables_with_no_value_are_given_one() {
        for (text, wanted) in [
            ("uniform highp int u; float g, f(float p);", "uniform highp int u; float g = float(0), f(float p);"),
            ("#define V vec2\nvoid h() { V v; }", "#define V vec2\nvoid h() { V v = V(0); }"),
            (
                "void h() { for (float i, d = max(1., 2.);;) vec3(x, y); }",
                "void h() { for (float i = float(0), d = max(1., 2.);;) vec3(x, y); }",
            ),
            ("void h(out vec3 o, inout int i) { }", "void h(out vec3 o, inout int i) { o = vec3(0); }"),
            ("struct S { int a; }; void h() { S s; }", "struct S { int a; }; void h() { S s; s.a = int(0); }"),
        ] {
            assert_eq!(zeroed(&Text::generated(text), "main").as_str(), wanted);
        }
    }
}
