//! Makes a fragment shader note each value that it reads or works out, so that one of them can be asked for.

use crate::base::interface::{HIDDEN, Type, user_spelling};
use crate::lang::glsl::active_tokens;
use crate::lang::glsl::outline::{Function, Outline, Variable};
use crate::lang::glsl::token::{Token, closing, nesting, split, text_at, text_before};
use crate::lang::source::{Splice, Spot, Text};

const TEMPLATE: &str = include_str!("../../../assets/glsl/probe.glsl");
/// Structs inside structs are followed this deep.
const DEEPEST: usize = 4;

/// A place in the code at which a variable has a new value.
#[derive(Clone, Debug)]
pub struct Note {
    /// `function.variable`, or an input's own name.
    pub name: String,
    /// The index of the first note with this name.
    pub variable: usize,
    pub components: usize,
    pub spot: Option<Spot>,
}

/// The text, and its notes in the order of their numbers.
pub fn instrumented(text: &Text) -> (Text, Vec<Note>) {
    let tokens = active_tokens(text.as_str());
    let code = &tokens.code;
    let outline = Outline::new(&tokens.code);
    let (head, main) = TEMPLATE.split_once("//: main").unwrap_or_default();
    let mut writer = Writer {
        text,
        outline: &outline,
        visible: outline.variables.clone(),
        splices: vec![
            Splice::insert(super::declarations_start(text.as_str()), head),
            Splice::insert(text.as_str().len(), main),
        ],
        notes: Vec::new(),
        first_notes: Default::default(),
    };
    let mut at = 0;
    for function in &outline.functions {
        writer.demote_outputs(&code[at..function.tokens.start]);
        writer.function(function, code);
        at = function.tokens.end;
    }
    writer.demote_outputs(&code[at..]);
    for define in tokens.named("define") {
        let layout = define.arguments.iter().position(|token| token.text == "layout");
        writer.demote_outputs(layout.map_or(&[], |at| &define.arguments[at..]));
    }
    let Writer { mut splices, notes, .. } = writer;
    splices.extend(tokens.procedures("main").map(|name| Splice::new(name.span(), "rlx_probed")));
    let pairs =
        tokens.runs().flat_map(|run| run.iter().enumerate().map(move |(at, token)| (text_before(run, at), token)));
    let coordinates = pairs.filter(|(before, token)| token.text == "gl_FragCoord" && *before != "vec4");
    splices.extend(coordinates.map(|(_, token)| Splice::new(token.span(), "(gl_FragCoord + rlx_shift)")));
    (text.spliced(splices), notes)
}

struct Writer<'w, 'a> {
    text: &'w Text,
    outline: &'w Outline<'a>,
    /// The innermost last.
    visible: Vec<Variable<'a>>,
    splices: Vec<Splice>,
    notes: Vec<Note>,
    first_notes: rustc_hash::FxHashMap<String, usize>,
}

impl<'a> Writer<'_, 'a> {
    /// The shader's outputs become plain variables, which leaves the target to the probe.
    fn demote_outputs(&mut self, code: &[Token]) {
        for statement in code.split(|token| token.text == ";") {
            let mut depth = 0;
            let qualifier = statement.iter().find(|token| {
                depth += nesting(token);
                depth == 0 && token.text == "out"
            });
            if let Some(out) = qualifier
                .filter(|_| !statement.iter().any(|token| token.text == crate::base::interface::STUCK_OUTPUT.0))
            {
                self.splices.push(Splice::new(statement[0].start..out.end(), ""));
            }
        }
    }

    fn function(&mut self, function: &Function<'a>, all: &[Token<'a>]) {
        let code = &all[function.tokens.clone()];
        // A loop guard has renamed the user's `main`, and added one of its own.
        let is_guarded = self.outline.functions.iter().any(|own| own.name == "rlx_main");
        let is_main = function.name == if is_guarded { "rlx_main" } else { "main" };
        if !is_main && self.text.spot(code[2].span()).is_none() {
            return;
        }
        let scope = if is_main { "main.".to_owned() } else { format!("{}.", function.name) };
        let named = |tokens: &[Token<'a>], name: &str| tokens.iter().find(|token| token.text == name).copied();
        // What the next block starts by noting.
        let mut opening = Vec::new();
        for input in self.outline.inputs().filter(|_| is_main) {
            let name = if input.name.is_empty() { input.ty } else { input.name };
            opening.extend(named(all, name).into_iter().flat_map(|token| self.calls("", input, token)));
        }
        for parameter in function.parameters.iter().filter(|parameter| !parameter.is("out")) {
            opening
                .extend(named(code, parameter.name).into_iter().flat_map(|token| self.calls(&scope, parameter, token)));
        }
        let outside = self.visible.len();
        let mut blocks = Vec::new();
        self.visible.extend(function.parameters.iter().cloned());
        let mut at = closing(code, 2) + 1;
        let mut start = at;
        while let Some(token) = code.get(at) {
            match token.text {
                "if" | "for" | "while" | "switch" => {
                    let end = closing(code, at + 1);
                    let first = code[at..end].iter().position(|token| token.text == ";");
                    let counters = first.map(|length| self.declare(&scope, &code[at + 2..=at + length]));
                    opening = counters.filter(|_| text_at(code, end + 1) == "{").unwrap_or_default();
                    at = end;
                }
                "{" if at > start => {
                    at = closing(code, at) + 1;
                    continue;
                }
                "{" => {
                    blocks.push(self.visible.len());
                    self.follow(token, std::mem::take(&mut opening));
                }
                "}" => self.visible.truncate(blocks.pop().unwrap_or(outside)),
                ";" => self.statement(&scope, &code[start..=at]),
                "else" | "do" => {}
                ":" if matches!(text_at(code, start), "case" | "default") => {}
                _ => {
                    at += 1;
                    continue;
                }
            }
            at += 1;
            start = at;
        }
        self.visible.truncate(outside);
    }

    /// `statement` ends with its semicolon.
    fn statement(&mut self, scope: &str, statement: &[Token<'a>]) {
        let [first, .., end] = statement else { return };
        let known = self.visible.len();
        let declared = self.declare(scope, statement);
        let mut calls = Vec::new();
        for token in self.changed(statement).into_iter().filter(|_| first.text != "return") {
            let found = self.visible.iter().rposition(|variable| variable.name == token.text).filter(|at| *at < known);
            calls.extend(
                found
                    .map(|at| self.visible[at].clone())
                    .into_iter()
                    .flat_map(|variable| self.calls(scope, &variable, token)),
            );
        }
        if self.visible.len() > known {
            return self.follow(end, [calls, declared].concat());
        }
        // A comma keeps it one statement, which may be the whole body of an `if`.
        self.splices.push(Splice::insert(end.start, calls.iter().flat_map(|call| [", ", call]).collect::<String>()));
    }

    /// The names that a statement assigns to, or passes for an `out` parameter, each once.
    fn changed(&self, statement: &[Token<'a>]) -> Vec<Token<'a>> {
        let mut changed = Vec::new();
        for (at, token) in statement.iter().enumerate().filter(|(_, token)| token.is_word()) {
            let before = text_before(statement, at);
            let mut after = at + 1;
            while matches!(text_at(statement, after), "." | "[") {
                after = if statement[after].text == "." { after + 2 } else { closing(statement, after) + 1 };
            }
            let is_assigned = matches!(text_at(statement, after), "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "++" | "--");
            if before != "." && (is_assigned || matches!(before, "++" | "--")) {
                changed.push(*token);
            }
            let callees = self
                .outline
                .functions
                .iter()
                .filter(|callee| text_at(statement, at + 1) == "(" && callee.name == token.text);
            for callee in callees {
                let arguments = split(statement.get(at + 2..closing(statement, at + 1)).unwrap_or_default(), ",");
                let written = arguments
                    .zip(&callee.parameters)
                    .filter(|(_, parameter)| parameter.is("out") || parameter.is("inout"));
                changed.extend(written.filter_map(|(argument, _)| argument.first()));
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        changed.retain(|token| seen.insert(token.text));
        changed
    }

    /// The calls for those variables of a declaration that are given a value.
    fn declare(&mut self, scope: &str, statement: &[Token<'a>]) -> Vec<String> {
        let mut calls = Vec::new();
        for variable in Outline::new(statement)
            .variables
            .into_iter()
            .filter(|variable| variable.ty != "return" && !variable.name.is_empty())
        {
            let given = statement.windows(2).find(|pair| pair[0].text == variable.name && pair[1].text == "=");
            calls.extend(given.into_iter().flat_map(|pair| self.calls(scope, &variable, pair[0])));
            self.visible.push(variable);
        }
        calls
    }

    fn follow(&mut self, token: &Token, calls: Vec<String>) {
        self.splices
            .push(Splice::insert(token.end(), calls.iter().flat_map(|call| [" ", call, ";"]).collect::<String>()));
    }

    fn calls(&mut self, scope: &str, variable: &Variable, at: Token) -> Vec<String> {
        let mut leaves = Vec::new();
        self.leaves(variable.name, variable, DEEPEST, &mut leaves);
        let call = |(path, components): (String, usize)| {
            let name = user_spelling(&format!("{scope}{path}"));
            let site = self.notes.len();
            let variable = *self.first_notes.entry(name.clone()).or_insert(site);
            self.notes.push(Note { name, variable, components, spot: self.text.spot(at.span()) });
            format!("rlx_note({site}, {variable}, vec4({path}{}))", ", 0.0".repeat(4 - components))
        };
        leaves.into_iter().filter(|leaf| !leaf.0.starts_with(HIDDEN)).map(call).collect()
    }

    /// The scalars and vectors that a variable is made of, each with its number of components. Arrays are left out.
    fn leaves(&self, path: &str, variable: &Variable, depth: usize, leaves: &mut Vec<(String, usize)>) {
        match Type::named(variable.ty).filter(|ty| ty.components() > 0) {
            _ if !variable.array.is_empty() || depth == 0 => {}
            Some(ty) if ty.is_matrix() => {
                leaves.extend((0..ty.columns()).map(|column| (format!("{path}[{column}]"), ty.rows())))
            }
            Some(ty) => leaves.push((path.to_owned(), ty.rows())),
            None => {
                let definition =
                    self.outline.variables.iter().find(|own| own.ty == variable.ty && !own.members.is_empty());
                for member in definition.into_iter().flat_map(|definition| &definition.members) {
                    self.leaves(format!("{path}.{}", member.name).trim_start_matches('.'), member, depth - 1, leaves);
                }
            }
        }
    }
}
