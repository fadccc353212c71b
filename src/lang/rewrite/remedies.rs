//! Edits that might mend a compile error, the likeliest first. None is offered until the driver has accepted it.

use std::sync::Arc;

use super::braces::Braces;
use super::built_ins;
use super::declared::Declared;
use super::fixes::{declaration, same_input, type_by_name};
use super::macro_slips::{self, Slip};
use crate::base::diagnostic::Place;
use crate::base::interface::{HIDDEN, Stage, Type, user_spelling};
use crate::lang::binding::spellings;
use crate::lang::glsl::active_tokens;
use crate::lang::glsl::complaint::Complaint;
use crate::lang::glsl::name::Name;
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::{Token, Tokens, closing, nesting, text_at, text_before};
use crate::lang::source::{File, Splice, Spot, Text};

const KEYWORDS: &str = "uniform const return else while struct discard void float int bool vec2 vec3 vec4 ivec2 ivec3 \
    mat2 mat3 mat4 sampler2D samplerCube layout varying attribute precision";
const BUILT_IN_VARIABLES: &str =
    "gl_Position gl_PointSize gl_FragCoord gl_FragColor gl_FragDepth gl_FrontFacing true false";
/// HLSL's words, and GLSL's for them.
const TRANSLATIONS: [(&str, &str); 11] = [
    ("lerp", "mix"),
    ("frac", "fract"),
    ("rsqrt", "inversesqrt"),
    ("atan2", "atan"),
    ("fmod", "mod"),
    ("tex2D", "texture"),
    ("float2", "vec2"),
    ("float3", "vec3"),
    ("float4", "vec4"),
    ("float3x3", "mat3"),
    ("float4x4", "mat4"),
];
/// They are tried in this order when the type that a name suggests does not compile.
const USUAL_TYPES: [&str; 8] = ["vec3", "float", "vec4", "vec2", "mat4", "mat3", "int", "sampler2D"];

/// A compile error at a token of the user's.
#[derive(Clone, Debug)]
pub struct Symptom {
    pub complaint: Complaint,
    pub stage: Stage,
    /// The name that the driver has quoted.
    pub name: String,
    pub spot: Spot,
    /// The file ended too soon, and `spot` is its last token.
    pub is_at_end: bool,
}

#[derive(Clone, Debug)]
pub struct Remedy {
    /// No edit adds or removes a line, so the errors before and after can be compared by their lines.
    pub edits: Vec<(Arc<File>, Splice)>,
    pub help: Option<String>,
    /// What the mistake turns out to be, and where, if this mends it.
    pub mistake: Option<(String, Place)>,
}

/// `stages` are those of the program, after the rewrites.
pub fn remedies(symptom: &Symptom, stages: &[(Stage, Text)]) -> Vec<Remedy> {
    let Some((_, text)) = stages.iter().find(|(stage, _)| *stage == symptom.stage) else { return Vec::new() };
    let tokens = active_tokens(text.as_str());
    let is_meant = |token: &Token| {
        text.spot(token.span())
            .is_some_and(|spot| spot.file.path == symptom.spot.file.path && spot.span == symptom.spot.span)
    };
    let Some(at) = tokens.code.iter().position(is_meant) else { return Vec::new() };
    let site = ErrorSite { text, tokens: &tokens, declared: Declared::of(&tokens.code), at, symptom };
    match symptom.complaint {
        Complaint::Syntax => [site.for_macros(), site.for_braces(), site.for_syntax()].concat(),
        // Some drivers call an unknown function a variable, or an overload that is missing.
        Complaint::UnknownVariable | Complaint::UnknownFunction | Complaint::NoOverload if site.is_call() => {
            site.for_function()
        }
        Complaint::UnknownVariable => site.for_variable(stages),
        Complaint::UnknownMember => site.renames(&symptom.name, site.declared.variables.iter().copied()),
        Complaint::WrongType => site.for_conversion().unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// Those of `known` that `name` may be a slip for, the nearest first. Another number is a choice, not a slip.
fn near_misses<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> Vec<String> {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| c.is_ascii_digit(), "");
    let most = match name.len() {
        0..3 => 0,
        3..8 => 1,
        _ => 2,
    };
    let mut near: Vec<(usize, String)> = Vec::new();
    for other in known.filter(|other| !other.starts_with(HIDDEN)).map(user_spelling) {
        let distance = strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
        let is_renumbered = distance > 0 && letters(name) == letters(&other) && Type::named(&other).is_none();
        if other != name && distance <= most && !is_renumbered {
            near.push((distance, other));
        }
    }
    near.extend(TRANSLATIONS.iter().filter(|row| row.0 == name).map(|row| (0, row.1.to_owned())));
    near.sort();
    near.dedup();
    near.into_iter().take(3).map(|(_, other)| other).collect()
}

struct ErrorSite<'s, 'a> {
    text: &'a Text,
    tokens: &'s Tokens<'a>,
    declared: Declared<'a>,
    /// The index of the token that the error is at.
    at: usize,
    symptom: &'s Symptom,
}

impl<'a> ErrorSite<'_, 'a> {
    fn code(&self) -> &[Token<'a>] {
        &self.tokens.code
    }

    fn spot(&self, index: usize) -> Option<Spot> {
        self.text.spot(self.code().get(index)?.span())
    }

    fn is_call(&self) -> bool {
        text_at(self.code(), self.at + 1) == "("
    }

    /// The index of the first token of the function or declaration at file scope that holds the error.
    fn item_start(&self) -> usize {
        let mut depth = 0;
        let mut start = 0;
        for (index, token) in self.code()[..self.at].iter().enumerate() {
            depth += nesting(token);
            if depth == 0 && matches!(token.text, ";" | "}") {
                start = index + 1;
            }
        }
        start
    }

    fn line_above(&self, line: &str, advice: &str) -> Option<Remedy> {
        let Spot { file, span } = self.spot(self.item_start())?;
        let edits = vec![(file, Splice::insert(span.start, format!("{line} ")))];
        Some(Remedy { edits, help: Some(format!("{advice}:\n{line}")), mistake: None })
    }

    fn rename(&self, name: &str, new_name: &str, help: String) -> Remedy {
        let uses = self.tokens.runs().flatten().filter(|token| user_spelling(token.text) == name);
        let spots = uses.filter_map(|token| self.text.spot(token.span()));
        let edits = spots.map(|spot| (spot.file, Splice::new(spot.span, new_name))).collect();
        Remedy { edits, help: Some(help), mistake: None }
    }

    fn renames<'k>(&self, name: &str, known: impl Iterator<Item = &'k str>) -> Vec<Remedy> {
        let meant = near_misses(name, known);
        meant.iter().map(|meant| self.rename(name, meant, format!("did you mean `{meant}`?"))).collect()
    }

    /// Puts `missing` after the token at `index`.
    fn insertion(&self, index: usize, missing: &str) -> Option<Remedy> {
        let spot = self.spot(index)?;
        let message = format!("a `{missing}` is missing after `{}`", &spot.file.text[spot.span.clone()]);
        let mistake = Some((message, spot.place()));
        Some(Remedy { edits: vec![(spot.file, Splice::insert(spot.span.end, missing))], help: None, mistake })
    }

    /// Takes out the token at `index`.
    fn removal(&self, index: usize) -> Option<Remedy> {
        let spot = self.spot(index)?;
        let mistake = Some((format!("there is one `{}` too many", self.code()[index].text), spot.place()));
        Some(Remedy { edits: vec![(spot.file, Splice::new(spot.span, ""))], help: None, mistake })
    }

    /// The statements on the error's line. A driver's column means little once it has expanded a macro.
    fn statements_around(&self) -> &[Token<'a>] {
        let code = self.code();
        let is_boundary = |index: usize| {
            let between = code[index].start.min(code[self.at].start)..code[index].start.max(code[self.at].start);
            matches!(code[index].text, ";" | "{" | "}") && self.text.as_str()[between].contains('\n')
        };
        let start = (0..self.at).rev().find(|&index| is_boundary(index)).unwrap_or(0);
        let end = (self.at..code.len()).find(|&index| is_boundary(index)).unwrap_or(code.len());
        &code[start..end]
    }

    fn for_macros(&self) -> Vec<Remedy> {
        let near = macro_slips::behind(self.statements_around(), self.tokens);
        let mut remedies: Vec<Remedy> = near.iter().filter_map(|slip| self.without_slip(slip)).collect();
        // Whoever writes one macro so writes them all so, and the next would hide that this one is mended.
        if let Some(mut together) = remedies.first().cloned() {
            let all = macro_slips::behind(self.code(), self.tokens);
            together.edits = all.iter().filter_map(|slip| self.without_slip(slip)).flat_map(|own| own.edits).collect();
            if all.len() > 1 {
                remedies.push(together);
            }
        }
        remedies
    }

    fn without_slip(&self, slip: &Slip) -> Option<Remedy> {
        let spots: Vec<Spot> = slip.strays.iter().map(|stray| self.text.spot(stray.span())).collect::<Option<_>>()?;
        let strays: Vec<String> = slip.strays.iter().map(|stray| format!("the `{}`", stray.text)).collect();
        let message = format!("the macro `{}` takes {} along to wherever it is used", slip.name, strays.join(" and "));
        let mistake = Some((message, spots.first()?.place()));
        let help = Some(format!("remove {}: a `#define` is just a name and what it stands for", strays.join(" and ")));
        let edits = spots.into_iter().map(|spot| (spot.file, Splice::new(spot.span, ""))).collect();
        Some(Remedy { edits, help, mistake })
    }

    fn for_braces(&self) -> Vec<Remedy> {
        let braces = Braces { text: self.text.as_str(), code: self.code() };
        let mut remedies: Vec<Remedy> =
            braces.extra(self.at).into_iter().filter_map(|index| self.removal(index)).collect();
        // An error before the end of the function is another mistake.
        if let Some(unclosed) = braces.unclosed().filter(|unclosed| unclosed.last <= self.at) {
            remedies.extend(unclosed.outdent.and_then(|index| self.insertion(index, "}")));
            remedies.extend(self.insertion(unclosed.last, &"}".repeat(unclosed.depth)));
        }
        remedies
    }

    fn for_syntax(&self) -> Vec<Remedy> {
        if self.symptom.is_at_end {
            return ["}", ";"].iter().filter_map(|missing| self.insertion(self.at, missing)).collect();
        }
        let code = self.code();
        let before = self.at.wrapping_sub(1);
        let mut remedies = Vec::new();
        // An unknown type or keyword is taken for a variable, and the error comes at the name after it.
        for index in [before, self.at] {
            let Some(spot) = self.spot(index).filter(|_| code[index].is_word() && !self.is_known(code[index].text))
            else {
                continue;
            };
            let known = KEYWORDS.split_whitespace().chain(self.declared.structs.iter().copied());
            let mistake = (format!("`{}` is not a type or a keyword", code[index].text), spot.place());
            let renames = self.renames(code[index].text, known);
            remedies.extend(renames.into_iter().map(|remedy| Remedy { mistake: Some(mistake.clone()), ..remedy }));
        }
        // A `;` would turn the head of a function into a prototype, which only moves the error further down.
        let is_before_block = code[self.at].text == "{" && text_at(code, before) == ")";
        let missing = [";", ")", ",", "]"].into_iter().filter(|missing| *missing != ";" || !is_before_block);
        remedies.extend(missing.filter_map(|missing| self.insertion(before, missing)));
        // A block whose `}` is missing may run on into an `else`, or into the end of a `struct`.
        let statement_end = code[..self.at].iter().rposition(|token| matches!(token.text, ";" | "}"));
        remedies.extend(statement_end.and_then(|end| self.insertion(end, "}")));
        if matches!(code[self.at].text, ")" | "]" | "}" | ",") {
            remedies.extend(self.removal(self.at));
        }
        remedies
    }

    /// Adds a fourth component to the value that the statement assigns or returns, or takes one away.
    fn for_conversion(&self) -> Option<Vec<Remedy>> {
        let code = self.code();
        let is_boundary = |token: &Token| matches!(token.text, ";" | "{" | "}");
        let start = code[..self.at].iter().rposition(is_boundary).map_or(0, |before| before + 1);
        let end = self.at + code[self.at..].iter().position(is_boundary)?;
        let first = self.spot((start..end).find(|&at| matches!(code[at].text, "=" | "return"))? + 1)?;
        let last = self.spot(end - 1)?;
        let wrapped = |(open, close, help): (&str, &str, &str)| {
            let edits = vec![
                (Arc::clone(&first.file), Splice::insert(first.span.start, open)),
                (Arc::clone(&last.file), Splice::insert(last.span.end, close)),
            ];
            Remedy { edits, help: Some(help.into()), mistake: None }
        };
        let forms = [
            ("vec4(", ", 1.0)", "`vec4(value, 1.0)` adds a fourth component: a colour's alpha, or a point's w"),
            ("vec3(", ")", "`vec3(value)` takes the first three components of a vector, or repeats a number"),
        ];
        Some(forms.map(wrapped).into())
    }

    fn is_known(&self, word: &str) -> bool {
        Type::named(word).is_some() || KEYWORDS.split_whitespace().any(|keyword| keyword == word)
    }

    fn for_function(&self) -> Vec<Remedy> {
        let name = self.symptom.name.as_str();
        let code = self.code();
        let outline = Outline::new(code);
        if let Some(later) = outline.functions.iter().find(|own| own.name == name && own.tokens.start > self.at) {
            let head = code[later.tokens.start].start..code[closing(code, later.tokens.start + 2)].end();
            let prototype = self.text.as_str()[head].split_whitespace().collect::<Vec<_>>().join(" ") + ";";
            let advice = "it is defined further down: move it up, or add this line above its use";
            return self.line_above(&user_spelling(&prototype), advice).into_iter().collect();
        }
        if self.declared.functions.contains(name) || built_ins::names().any(|own| own == name) {
            return Vec::new();
        }
        let types = KEYWORDS.split_whitespace().filter(|word| Type::named(word).is_some());
        let own = self.declared.functions.iter().chain(&self.declared.structs).copied();
        self.renames(name, own.chain(built_ins::names().chain(types).map(|name| -> &str { name })))
    }

    fn is_assigned(&self, name: &str) -> bool {
        let code = self.code();
        let is_target = |at: usize| {
            let after = if text_at(code, at + 1) == "." { at + 3 } else { at + 1 };
            matches!(text_at(code, after), "=" | "+=" | "-=" | "*=" | "/=" | "++" | "--")
        };
        (0..code.len()).any(|at| code[at].text == name && text_before(code, at) != "." && is_target(at))
    }

    fn for_variable(&self, stages: &[(Stage, Text)]) -> Vec<Remedy> {
        let name = self.symptom.name.as_str();
        if self.declared.variables.contains(name) {
            // It is declared in another scope, and a second variable of that name would not be the one that is meant.
            return Vec::new();
        }
        let macros = self.tokens.named("define").map(|define| define.first());
        let known = self.declared.variables.iter().copied().chain(macros).chain(BUILT_IN_VARIABLES.split(' '));
        let outline = Outline::new(self.code());
        // To read an output in place of an unknown name would compile, but it is hardly ever what was meant.
        let is_output = |other: &str| outline.variables.iter().any(|own| own.name == other && own.is("out"));
        let is_assigned = self.is_assigned(name);
        let mut remedies = self.renames(name, known.filter(|other| is_assigned || !is_output(other)));
        if let Some(same) = same_input(name, &outline).map(user_spelling).filter(|_| !is_assigned) {
            let help = format!(
                "this shader calls it `{same}`: rename it, or add this line above its use:\n#define {name} {same}"
            );
            remedies.push(self.rename(name, &same, help));
        }
        let by_name = type_by_name(&Name::new(name), false);
        let others = USUAL_TYPES.iter().filter_map(|ty| Type::named(ty)).filter(|ty| *ty != by_name);
        for ty in std::iter::once(by_name).chain(others) {
            let line = self.declaration_as(ty, &outline, stages);
            remedies.extend(self.line_above(&line, "declare it, with this line above its use"));
        }
        remedies
    }

    fn declaration_as(&self, ty: Type, outline: &Outline, stages: &[(Stage, Text)]) -> String {
        let name = self.symptom.name.as_str();
        let stage = self.symptom.stage;
        let mut others = stages.iter().filter(|(other, _)| *other != stage).map(|(_, text)| Tokens::new(text.as_str()));
        let is_varying = others.any(|tokens| {
            let outline = Outline::new(&tokens.code);
            let mut varyings =
                outline.variables.iter().filter(|own| own.is(if stage == Stage::Vertex { "in" } else { "out" }));
            varyings.any(|own| own.name == name)
        });
        let is_only_output = stage == Stage::Fragment && ty == Type::vector(4) && outline.outputs().next().is_none();
        let is_attribute = ty.columns() == 1
            && ty.rows() > 1
            && !Name::new(name).has(spellings::LIGHT)
            && !Name::new(name).has(spellings::CAMERA)
            && spellings::attribute(&Name::new(name)).is_some();
        match (self.is_assigned(name), stage) {
            (true, _) if is_varying || is_only_output => format!("out {ty} {name};"),
            (true, _) => format!("{ty} {name} = {ty}(0);"),
            (false, Stage::Vertex) if is_attribute => format!("in {ty} {name};"),
            (false, Stage::Vertex) => format!("uniform {ty} {name};"),
            (false, _) if is_varying => format!("in {ty} {name};"),
            (false, _) => declaration(name, ty, ""),
        }
    }
}
