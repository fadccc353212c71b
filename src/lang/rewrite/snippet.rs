//! Completes a pasted function: declares what it reads, and gives it a `main`.

use std::collections::BTreeSet;

use super::declarations_start;
use super::fixes::{declaration, near_miss, type_by_name};
use super::vertex::Supply;
use crate::base::diagnostic::{Code, Diagnostic, suggestion};
use crate::base::interface::{HIDDEN, Type};
use crate::lang::glsl::active_tokens;
use crate::lang::glsl::name::Name;
use crate::lang::glsl::outline::{Function, Outline, Variable};
use crate::lang::glsl::token::{Token, Tokens, closing, nesting, text_at, text_before};
use crate::lang::source::{Splice, Text};

const KEYWORDS: &str = "if else for while do switch case default break continue return discard true false const in out inout \
    uniform struct void layout location flat smooth highp mediump lowp precision";
/// The length of an array that the function only indexes.
const ARRAY_LENGTH: usize = 4;

/// What was made of a file with no `main`.
#[derive(Clone, Debug)]
pub struct Snippet {
    /// The functions that can be shown.
    pub entries: Vec<String>,
    pub entry: String,
    /// Each name that the file lacked, with the declaration that was supplied for it.
    pub supplied: Vec<(String, String)>,
}

impl Snippet {
    /// The edit that writes into `text` those of the supplied declarations that it still lacks.
    pub fn writing_in(&self, text: &str) -> Option<Splice> {
        let tokens = Tokens::new(text);
        let outline = Outline::new(&tokens.code);
        let is_declared = |name: &str| {
            let is_own = |variable: &Variable| variable.name == name || (variable.is("struct") && variable.ty == name);
            tokens.defines(name) || outline.variables.iter().any(is_own)
        };
        let lacking = self.supplied.iter().filter(|(name, _)| tokens.mentions(name) && !is_declared(name));
        let lines: String = lacking.map(|(_, declaration)| declaration.replace(HIDDEN, "type_")).collect();
        let at = if tokens.named("version").next().is_some() { declarations_start(text) } else { 0 };
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        (!lines.is_empty()).then(|| Splice::insert(at, (lines + "\n").replace('\n', line_end)))
    }
}

/// Adds a `main` to a text that has none. Returns `None` if the text has no function to call.
pub fn complete(text: &Text, entry: Option<&str>) -> Result<Option<(Text, Snippet)>, Diagnostic> {
    let tokens = active_tokens(text.as_str());
    let outline = Outline::new(&tokens.code);
    let is_users = |function: &&Function| text.origin(tokens.code[function.tokens.start + 1].span()).is_some();
    let shown: Vec<&Function> = outline
        .functions
        .iter()
        .filter(is_users)
        .filter(|function| Type::named(function.returns).is_some_and(|ty| ty.is_real() && ty.columns() == 1))
        .collect();
    // A helper that the others call is not what the user came to see.
    let is_called = |function: &Function| tokens.code.iter().filter(|token| token.text == function.name).count() > 1;
    let Some(&first) = shown.iter().find(|function| !is_called(function)).or(shown.first()) else { return Ok(None) };
    let entries: Vec<String> = shown.iter().map(|function| function.name.to_owned()).collect();
    let mut chosen = first;
    if let Some(name) = entry {
        let Some(&named) = shown.iter().find(|function| function.name == name) else {
            let near = suggestion(name, entries.iter().map(String::as_str));
            return Err(Diagnostic::error(Code::WrongCall, format!("there is no function `{name}` to show{near}")));
        };
        chosen = named;
    }
    let snippet = Scan::new(&tokens, &outline);
    for &at in &snippet.missing {
        let token = tokens.code[at];
        if let Some(meant) = near_miss(token.text, &snippet.declared) {
            let message = format!("`{}` is not declared, and looks like a typo for `{meant}`", token.text);
            let help = format!("write `{meant}`, or declare `{}` yourself", token.text);
            return Err(Diagnostic::error(Code::Typo, message).at(text.place(token.span())).with_help(help));
        }
    }
    let types = snippet.missing_types.iter().map(|&ty| (ty, snippet.struct_for(ty, &snippet.variables_of(ty))));
    let variables = snippet.missing.iter().map(|&at| (tokens.code[at].text, snippet.declare(at)));
    let supplied: Vec<(String, String)> = types.chain(variables).map(|(name, line)| (name.into(), line)).collect();
    let header: String = supplied.iter().map(|(_, declaration)| declaration.as_str()).collect();
    let splices = vec![
        Splice::insert(declarations_start(text.as_str()), header),
        Splice::insert(text.as_str().len(), snippet.main_for(chosen)),
    ];
    Ok(Some((text.spliced(splices), Snippet { entries, entry: chosen.name.into(), supplied })))
}

/// What a file with no `main` declares, and what it lacks.
struct Scan<'s, 'a> {
    code: &'s [Token<'a>],
    outline: &'s Outline<'a>,
    declared: BTreeSet<&'a str>,
    /// The first use of each undeclared variable.
    missing: Vec<usize>,
    missing_types: BTreeSet<&'a str>,
}

/// The code around one use of a variable. A part that is not there is empty.
struct Use<'a> {
    before: &'a str,
    after: &'a str,
    /// The function in whose arguments the variable stands.
    callee: &'a str,
    swizzle: &'a str,
    /// The type that the statement declares or returns.
    target: &'a str,
}

/// Whether the token could be the name of a variable or of a struct.
fn is_name(token: &Token) -> bool {
    let is_keyword = || KEYWORDS.split_whitespace().any(|word| word == token.text);
    token.is_word() && Type::named(token.text).is_none() && !token.text.starts_with("gl_") && !is_keyword()
}

fn could_be_type(token: &Token) -> bool {
    Type::named(token.text).is_some() || is_name(token) || token.text == "struct"
}

impl<'s, 'a> Scan<'s, 'a> {
    fn new(tokens: &'s Tokens<'a>, outline: &'s Outline<'a>) -> Self {
        let code = &tokens.code[..];
        let macros: BTreeSet<&str> = tokens.named("define").map(|define| define.first()).collect();
        let mut globals = macros.clone();
        let mut structs = BTreeSet::new();
        for variable in &outline.variables {
            globals.insert(variable.name);
            if variable.is("uniform") {
                globals.extend(variable.members.iter().map(|member| member.name));
            }
            if !variable.members.is_empty() {
                structs.insert(variable.ty);
            }
        }
        let mut missing_types = BTreeSet::new();
        for pair in code.windows(2).filter(|pair| pair.iter().all(is_name)) {
            let ty = pair[0].text;
            if !structs.contains(ty) && !macros.contains(ty) {
                missing_types.insert(ty);
            }
        }
        let mut snippet = Self { code, outline, declared: globals.clone(), missing: Vec::new(), missing_types };
        let mut known = globals;
        for function in &outline.functions {
            snippet.scan(function, &mut known);
        }
        snippet
    }

    /// Notes the variables that `function` declares, and those that it lacks. Those that it lacks are added to `known`.
    fn scan(&mut self, function: &Function, known: &mut BTreeSet<&'a str>) {
        let code = self.code;
        let mut locals = BTreeSet::new();
        let mut depth = 0;
        // The depth of the declaration that is being read. A comma at that depth is followed by another name.
        let mut declaring_at = None;
        for at in function.tokens.clone().skip(2) {
            let token = &code[at];
            let before = &code[at - 1];
            depth += nesting(token);
            declaring_at = declaring_at.filter(|&own| token.text != ";" && depth >= own);
            if !is_name(token) {
                continue;
            }
            let is_member = before.text == ".";
            let is_call = text_at(code, at + 1) == "(";
            let is_type = code.get(at + 1).is_some_and(is_name);
            if is_member || is_call || is_type {
                continue;
            }
            let is_listed = before.text == "," && declaring_at == Some(depth);
            if could_be_type(before) || is_listed {
                declaring_at = Some(depth);
                locals.insert(token.text);
            } else if !locals.contains(token.text) && known.insert(token.text) {
                self.missing.push(at);
            }
        }
        self.declared.extend(locals);
    }

    fn variables_of(&self, ty: &str) -> Vec<&'a str> {
        self.code.windows(2).filter(|pair| pair[0].text == ty).map(|pair| pair[1].text).collect()
    }

    /// The index just past the variable at `at` and its subscript.
    fn past(&self, at: usize) -> usize {
        if text_at(self.code, at + 1) == "[" { closing(self.code, at + 1) + 1 } else { at + 1 }
    }

    /// Each member that is read from one of `variables`, at its first use.
    fn members(&self, variables: &[&str]) -> Vec<usize> {
        let is_swizzle = |word: &str| {
            word.len() <= 4 && ["xyzw", "rgba", "stpq"].iter().any(|set| word.chars().all(|c| set.contains(c)))
        };
        let mut seen = BTreeSet::new();
        let uses = (0..self.code.len())
            .filter(|&at| variables.contains(&self.code[at].text) && text_at(self.code, self.past(at)) == ".");
        uses.map(|at| self.past(at) + 1)
            .filter(|&at| !is_swizzle(text_at(self.code, at)) && seen.insert(text_at(self.code, at)))
            .collect()
    }

    fn struct_for(&self, name: &str, variables: &[&str]) -> String {
        let members: String = self
            .members(variables)
            .iter()
            .map(|&at| format!("    {} {};\n", self.type_at(at, true), self.code[at].text))
            .collect();
        format!("struct {name} {{\n{}}};\n", if members.is_empty() { "    float unused;\n" } else { &members })
    }

    fn declare(&self, at: usize) -> String {
        let name = self.code[at].text;
        let array = if text_at(self.code, at + 1) == "[" { format!("[{ARRAY_LENGTH}]") } else { String::new() };
        let is_bound = text_before(self.code, at) == "<" && text_at(self.code, at + 1) == ";";
        match name {
            "PI" | "M_PI" => format!("const float {name} = {:?};\n", std::f32::consts::PI),
            _ if is_bound => format!("const int {name} = {ARRAY_LENGTH};\n"),
            _ if !self.members(&[name]).is_empty() => {
                format!("{}uniform rlx_{name} {name}{array};\n", self.struct_for(&format!("rlx_{name}"), &[name]))
            }
            _ => declaration(name, self.type_at(at, false), &array) + "\n",
        }
    }

    /// The type of an undeclared variable or member, from its name and from all its uses.
    fn type_at(&self, first: usize, is_member: bool) -> Type {
        let code = self.code;
        let name = code[first].text;
        let is_use = |at: &usize| code[*at].text == name && (text_before(code, *at) == ".") == is_member;
        let mut ty = type_by_name(&Name::new(name), is_member);
        for at in (first..code.len()).filter(is_use) {
            let Use { before, after, callee, swizzle, target } = self.use_at(at, is_member);
            let is_in_lookup = callee.starts_with("tex");
            if is_in_lookup && before == "(" && after == "," {
                return Type::SAMPLER_2D;
            }
            if ty.is_matrix() {
                continue;
            }
            if swizzle.contains(['a', 'w']) {
                return Type::vector(4);
            }
            let is_operand = matches!(before, "(" | "," | "-") && matches!(after, ")" | "," | "-");
            let wants_vector = matches!(callee, "dot" | "normalize" | "cross" | "reflect" | "length" | "distance");
            let is_used_as_vector = !swizzle.is_empty() || (is_operand && wants_vector);
            let goes_whole_into_target = callee.is_empty() && swizzle.is_empty();
            if is_in_lookup && is_operand {
                ty = Type::vector(2);
            } else if ty == Type::FLOAT && is_used_as_vector {
                ty = Type::vector(3);
            } else if ty == Type::vector(3) && goes_whole_into_target {
                match target {
                    "vec4" => return Type::vector(4),
                    "float" => return Type::FLOAT,
                    _ => {}
                }
            }
        }
        ty
    }

    fn use_at(&self, at: usize, is_member: bool) -> Use<'a> {
        let code = self.code;
        let is_owner = |owner: &usize| code[*owner].is_word() && self.past(*owner) == at - 1;
        let start = if is_member { (0..at).rev().find(is_owner).unwrap_or(at) } else { at };
        let statement =
            code[..at].iter().rposition(|token| matches!(token.text, ";" | "{" | "}")).map_or(0, |end| end + 1);
        let opens_call_around = |open: &usize| {
            let callee = &code[open - 1];
            code[*open].text == "(" && closing(code, *open) > at && callee.is_word() && callee.text != "return"
        };
        let open = (statement.max(1)..start).rev().find(opens_call_around);
        let mut target = text_at(code, statement);
        if target == "return" {
            let function = self.outline.functions.iter().find(|function| function.tokens.contains(&at));
            target = function.map_or("", |function| function.returns);
        }
        let after = text_at(code, self.past(at));
        Use {
            before: text_before(code, start),
            after,
            callee: open.map_or("", |open| code[open - 1].text),
            swizzle: if after == "." { text_at(code, self.past(at) + 1) } else { "" },
            target,
        }
    }

    fn main_for(&self, function: &Function) -> String {
        let mut declarations = String::new();
        let mut arguments = Vec::new();
        let mut inputs = BTreeSet::new();
        for parameter in &function.parameters {
            let name = Name::new(parameter.name);
            let ty = Type::named(parameter.ty);
            let supply = match (name.words().collect::<Vec<_>>().as_slice(), ty.map(Type::rows)) {
                (["v" | "e"], Some(3)) => Some(Supply::ToCamera),
                (["p"], Some(3)) => Some(Supply::Position),
                (_, Some(2 | 3)) if !name.has("col*") && !name.fits("view|eye pos*") => Supply::named(&name),
                _ => None,
            };
            let (argument, input) = match (supply, parameter.ty) {
                (Some(Supply::Position), "vec3") => ("rl_fragPosition", "vec3 rl_fragPosition"),
                (Some(Supply::Normal), "vec3") => ("normalize(rl_fragNormal)", "vec3 rl_fragNormal"),
                (Some(Supply::ToCamera), "vec3") => ("normalize(rl_toCamera)", "vec3 rl_toCamera"),
                (Some(Supply::ToLight), "vec3") => ("normalize(rl_toLight)", "vec3 rl_toLight"),
                (Some(Supply::Uv), "vec2") => ("rl_fragTexCoord", "vec2 rl_fragTexCoord"),
                _ => {
                    let storage = if parameter.is("out") || parameter.is("inout") { "" } else { "uniform " };
                    declarations += &format!("{storage}{} rl_{}{};\n", parameter.ty, parameter.name, parameter.array);
                    arguments.push(format!("rl_{}", parameter.name));
                    continue;
                }
            };
            arguments.push(argument.into());
            inputs.insert(input);
        }
        declarations.extend(inputs.iter().map(|input| format!("in {input};\n")));
        let call = format!("{}({})", function.name, arguments.join(", "));
        let color = match function.returns {
            "vec4" => call,
            "vec2" => format!("vec4({call}, 0.0, 1.0)"),
            _ => format!("vec4(vec3({call}), 1.0)"),
        };
        let own_output = self.outline.outputs().find(|output| output.ty == "vec4").map(|output| output.name);
        let output = own_output.map_or("out vec4 rl_fragColor;\n", |_| "");
        format!("\n{declarations}{output}void main() {{\n    {} = {color};\n}}\n", own_output.unwrap_or("rl_fragColor"))
    }
}
