//! Joins a geometry pass and its lighting passes into one forward shader, the stand-in.
//!
//! Each pass's `main` becomes a function, its outputs become variables, and a lookup of an output reads that variable. The
//! text keeps its line map, so whatever is found in it is shown in the user's own files.

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::host::Host;
use super::super::program::{Duty, Program, Slot, Turn};
use super::part::{Output, Part, Source, fragment_of};
use crate::base::interface::{OF_PASS, SCENE, Stage, user_spelling};
use crate::lang::glsl::active_tokens;
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::{Token, Tokens, closing, text_at, text_before};
use crate::lang::rewrite::declarations::{Declaration, at_file_scope, span_of};
use crate::lang::rewrite::{Home, Versions};
use crate::lang::source::{Splice, Text};

/// The surface's point in clip space, from which a lighting pass's own place and depth follow.
const CLIP: &str = "rlx_clip";

pub fn stand_in(host: &Host, parts: &[Part]) -> Program {
    let mut program =
        Program { slot: Slot { duty: Duty::StandIn, ..Slot::new(SCENE, Turn::Main) }, ..parts[0].program.clone() };
    program.stages.pop();
    let mut head = header(host, parts);
    if let [(_, vertex)] = &mut program.stages[..] {
        *vertex = handing_on_clip(vertex);
        head += &format!("in vec4 {CLIP};\n");
    } else {
        head += &format!("const vec4 {CLIP} = vec4(0.0, 0.0, 0.0, 1.0);\n");
    }
    let mut fused = Text::generated(&head);
    let mut declared = FxHashMap::default();
    let (mut calls, mut sum) = (String::new(), String::new());
    for (index, part) in parts.iter().enumerate().filter(|(index, part)| *index == 0 || part.is_lighting) {
        let text = fragment_of(&part.program);
        let tokens = active_tokens(text.as_str());
        let mut joiner = Joiner { parts, index, tokens: &tokens, splices: Vec::new(), renamed: FxHashSet::default() };
        let starts = joiner.declarations(&mut declared);
        fused = fused.followed_by(&text.spliced(joiner.finish()));
        for define in tokens.named("define") {
            fused.push_generated(&format!("\n#undef {}", define.first()));
        }
        calls += &format!("{starts}    {}();\n", own_name(index, "main"));
        if let Some(output) = part.outputs.first().filter(|_| index > 0) {
            let earlier = if part.program.slot.duty == Duty::Added { format!("{sum} + ") } else { String::new() };
            sum = earlier + &as_texel(index, output);
            program.conventions.extend(part.program.conventions.iter().cloned());
        }
    }
    fused.push_generated(&format!(
        "\nlayout(location = 0) out vec4 rlx_color;\nvoid main() {{\n{calls}    rlx_color = {sum};\n}}\n"
    ));
    program.stages.push((Stage::Fragment, fused));
    program
}

/// The newest version among the passes, and all their extensions.
fn header(host: &Host, parts: &[Part]) -> String {
    let texts = || parts.iter().map(|part| fragment_of(&part.program).as_str());
    let versions = texts().filter_map(|text| Versions::of(&Tokens::new(text), Home::Unstated, host.newest));
    let mut header = versions.max_by_key(|own| own.compiled).unwrap_or(Versions::unknown(host.newest)).preamble();
    for text in texts() {
        for extension in active_tokens(text).named("extension") {
            if !header.contains(extension.first()) {
                header += &format!("{}\n", text[extension.span.clone()].trim_end());
            }
        }
    }
    header
}

fn handing_on_clip(vertex: &Text) -> Text {
    let tokens = active_tokens(vertex.as_str());
    let renamed = tokens.procedures("main").map(|name| Splice::new(name.span(), "rlx_vertex"));
    let main = format!("out vec4 {CLIP};\nvoid main() {{ rlx_vertex(); {CLIP} = gl_Position; }}\n");
    vertex.spliced(renamed.collect()).followed_by(&Text::generated(&main))
}

fn own_name(part: usize, name: &str) -> String {
    format!("{OF_PASS}{part}_{}", name.trim_start_matches('_'))
}

/// An output as a lookup would give it.
fn as_texel(part: usize, output: &Output) -> String {
    let filler = ["", ", 0.0, 0.0, 1.0", ", 0.0, 1.0", ", 1.0", ""][output.ty.rows()];
    format!("vec4({}{filler})", own_name(part, &output.name))
}

/// Each name at file scope so far, with the tokens that declare it.
type Declared = FxHashMap<String, String>;

/// Rewrites one pass so that it can stand after the earlier ones in one text.
struct Joiner<'j, 'a> {
    parts: &'j [Part],
    index: usize,
    tokens: &'j Tokens<'a>,
    splices: Vec<Splice>,
    renamed: FxHashSet<&'a str>,
}

impl<'a> Joiner<'_, 'a> {
    /// Returns the statements that give a lighting pass's inputs their values.
    fn declarations(&mut self, declared: &mut Declared) -> String {
        let code = &self.tokens.code;
        let mut starts = String::new();
        for declaration in at_file_scope(code) {
            let with_semicolon = code.partition_point(|token| token.start < declaration.0[0].start)..;
            let statement = &code[with_semicolon][..=declaration.0.len()];
            let variables = Outline::new(statement).variables;
            let Some(first) = variables.first() else { continue };
            let is_input = first.is("in") && self.index > 0;
            if first.is("out") || is_input {
                let mut plain = String::new();
                for variable in &variables {
                    let name = own_name(self.index, variable.name);
                    self.renamed.insert(variable.name);
                    if !variable.members.is_empty() {
                        let members =
                            variable.members.iter().map(|own| format!("{} {}{};", own.ty, own.name, own.array));
                        plain += &format!("struct {{ {} }} {name};", members.collect::<String>());
                        continue;
                    }
                    plain += &format!("{} {name}{};", variable.ty, variable.array);
                    let value = match variable.ty {
                        "vec2" if is_input => format!("{CLIP}.xy / {CLIP}.w * 0.5 + 0.5"),
                        "vec4" if is_input => CLIP.into(),
                        _ => "0".into(),
                    };
                    if variable.array.is_empty() {
                        starts += &format!("    {name} = {}({value});\n", variable.ty);
                    }
                }
                self.splices.push(Splice::new(span_of(statement), plain));
            } else if first.is("uniform") && first.members.is_empty() {
                self.uniforms(declaration, statement, declared);
            } else if !first.members.is_empty() {
                // A struct or a block that two passes declare alike is the same one.
                let spelled: String = declaration.0.iter().map(|token| token.text).collect();
                match declared.insert(first.ty.into(), spelled.clone()) {
                    Some(earlier) if earlier == spelled || first.is("uniform") => {
                        self.splices.push(Splice::new(span_of(statement), ""));
                    }
                    Some(_) => drop(self.renamed.insert(first.ty)),
                    None => {}
                }
            } else {
                self.claim(variables.iter().map(|variable| variable.name), declared);
            }
        }
        let functions: FxHashSet<&str> = Outline::new(code).functions.iter().map(|function| function.name).collect();
        self.claim(functions.into_iter(), declared);
        self.renamed.insert("main");
        starts
    }

    /// A name that an earlier pass has is changed in this one.
    fn claim(&mut self, names: impl Iterator<Item = &'a str>, declared: &mut Declared) {
        for name in names {
            if declared.insert(name.into(), String::new()).is_some() {
                self.renamed.insert(name);
            }
        }
    }

    /// A uniform that an earlier pass has declared is the same one, and is not declared again.
    fn uniforms(&mut self, declaration: Declaration, statement: &[Token], declared: &mut Declared) {
        let names: Vec<&str> = Outline::new(statement).variables.iter().map(|variable| variable.name).collect();
        let is_new: Vec<bool> =
            names.iter().map(|&name| declared.insert(name.into(), String::new()).is_none()).collect();
        if !is_new.contains(&true) {
            self.splices.push(Splice::new(span_of(statement), ""));
            return;
        }
        self.splices.extend(declaration.without_qualifiers(|name| matches!(name, "location" | "binding")));
        for (name, _) in names.iter().zip(is_new).filter(|(_, is_new)| !is_new) {
            let declarator = statement.iter().find(|token| token.text == *name);
            self.splices.extend(declarator.map(|token| Splice::new(token.span(), own_name(self.index, name))));
        }
    }

    fn finish(mut self) -> Vec<Splice> {
        let heads = self.tokens.directives.iter().filter(|own| matches!(own.name, "version" | "extension"));
        self.splices.extend(heads.map(|directive| Splice::new(directive.span.clone(), "")));
        let blocks = at_file_scope(&self.tokens.code).into_iter().filter_map(Declaration::block);
        let declarators = blocks.flat_map(|(_, body, _)| body.windows(2).chain(body.last().map(std::slice::from_ref)));
        let ends_name = |pair: &&[Token]| pair.get(1).is_none_or(|next| matches!(next.text, ";" | "," | "["));
        let members: FxHashSet<usize> = declarators.filter(ends_name).map(|pair| pair[0].start).collect();
        for run in self.tokens.runs() {
            for (at, token) in run.iter().enumerate().filter(|(at, _)| text_before(run, *at) != ".") {
                if let Some(splice) = self.lookup(run, at).or_else(|| self.unprojection(run, at)) {
                    self.splices.push(splice);
                } else if self.renamed.contains(token.text) && !members.contains(&token.start) {
                    self.splices.push(Splice::new(token.span(), own_name(self.index, token.text)));
                }
            }
        }
        self.splices
    }

    /// If a lookup of an earlier pass starts at `at`, this puts what that pass wrote in its place.
    fn lookup(&self, run: &[Token], at: usize) -> Option<Splice> {
        let is_lookup = run[at].text.starts_with("tex") && run[at].text != "textureSize" && text_at(run, at + 1) == "(";
        let sampler = user_spelling(is_lookup.then(|| text_at(run, at + 2))?);
        let texel = match self.parts[self.index].reads.iter().find(|read| read.sampler == sampler)?.source? {
            Source::Depth => format!("vec4({CLIP}.z / {CLIP}.w * 0.5 + 0.5)"),
            Source::Output(part, output) if part == 0 || self.parts[part].is_lighting => {
                as_texel(part, &self.parts[part].outputs[output])
            }
            // It is something that depends on other pixels, such as occlusion, and one point is measured without it.
            _ => "vec4(1.0)".into(),
        };
        Some(Splice::new(span_of(run.get(at..=closing(run, at + 1))?), texel))
    }

    /// If the point that is made of the depth starts at `at`, this puts the surface's own in its place. So the way from
    /// the vertex to the light is an unbroken product of matrices, which binding can follow.
    fn unprojection(&self, run: &[Token], at: usize) -> Option<Splice> {
        let reads = self.parts[self.index].reads.iter().filter(|read| read.source == Some(Source::Depth));
        let is_matrix = |word: &str| {
            reads.clone().flat_map(|read| &read.unprojecting_matrices).any(|name| name.rsplit('.').next() == Some(word))
        };
        let matrix = run[..at.checked_sub(1)?].iter().rev().find(|token| token.text != ")")?;
        if run[at - 1].text != "*" || !is_matrix(matrix.text) {
            return None;
        }
        let open = at + usize::from(run[at].is_word());
        let end = if text_at(run, open) == "(" { closing(run, open) } else { at };
        let is_point = text_at(run, end + 1) != "*" && !run.get(at..=end)?.iter().any(|token| is_matrix(token.text));
        (is_point && text_at(run, end + 1) != ".").then(|| Splice::new(span_of(&run[at..=end]), CLIP))
    }
}
