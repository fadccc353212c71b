//! Hover, definitions, symbols and completion, from the symbols of the text as it is now.

use serde_json::{Value, json};
use strum::VariantArray;

use super::buffers::Buffers;
use super::hints::{lines_of, same_line};
use super::lanes::Knowledge;
use super::protocol::range;
use crate::base::interface::{Type, pattern};
use crate::lang::binding::Role;
use crate::lang::glsl::annotation::TAGS;
use crate::lang::rewrite::built_ins::{self, BuiltIn};
use crate::lang::source::File;
use crate::lang::symbols::{Cursor, Found, Index, SymbolKind};
use crate::model::params::{Param, ParamKind};

const KEYWORDS: &str = "const uniform in out inout layout flat struct if else for while do break continue return discard switch \
    case default true false void bool int uint float vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 mat2 mat3 \
    mat4 sampler2D sampler3D samplerCube sampler2DShadow sampler2DArray";
const BUILT_IN_VARIABLES: &str = "gl_Position gl_PointSize gl_VertexID gl_InstanceID gl_FragCoord gl_FrontFacing gl_FragDepth gl_PointCoord gl_PrimitiveID";
/// These say how a shader is first shown, and are read apart from the tags of a declaration.
const SCENE_TAGS: [&str; 2] = ["model", "camera"];

/// The protocol's numbers for a kind of thing: as a completion, and as a symbol.
fn kind_numbers(kind: SymbolKind) -> (u8, u8) {
    match kind {
        SymbolKind::Function | SymbolKind::Prototype => (3, 12),
        SymbolKind::Struct => (22, 23),
        SymbolKind::Member => (5, 8),
        SymbolKind::Macro => (21, 14),
        SymbolKind::Local | SymbolKind::Input | SymbolKind::Output | SymbolKind::Global => (6, 13),
    }
}
const KEYWORD: u8 = 14;

fn signatures(name: &str) -> Option<String> {
    let overloads = BuiltIn::named(name)?.overloads();
    let lines = overloads.iter().map(|own| format!("{} {name}({})", own.result, own.parameters.join(", ")));
    Some(lines.collect::<Vec<_>>().join("\n")).filter(|lines| !lines.is_empty())
}

/// The input or the number that a declaration is, or that holds the member.
fn param_of<'k>(knowledge: &'k Knowledge, found: Found) -> Option<&'k Param> {
    let name = &found.symbol.name;
    let declared = found.spot()?.place();
    let is_it = |param: &&Param| {
        let pattern = pattern(&param.name);
        let is_named = pattern.trim_end_matches("[]").rsplit('.').next() == Some(name);
        let is_on_line = || param.spot.as_ref().is_some_and(|spot| spot.place().line_text == declared.line_text);
        is_named && is_on_line()
    };
    knowledge.params.list.iter().chain(&knowledge.params.attributes).find(is_it)
}

/// `offset` is that of the cursor in `file`.
pub fn hover(cursor: Cursor, knowledge: Option<&Knowledge>, file: &File, offset: usize) -> Option<Value> {
    if cursor.comment_before().is_some() {
        return None;
    }
    let found = cursor.declaration();
    let code = found.map(|found| found.symbol.declaration.clone()).or_else(|| signatures(cursor.word()))?;
    let mut paragraphs = vec![format!("```glsl\n{code}\n```")];
    if let Some((knowledge, found)) = knowledge.zip(found) {
        // A variable may hold other things as the code goes on, so the nearest line before the cursor counts.
        let lines = lines_of(file);
        let first_line = found.spot().filter(|_| found.symbol.kind == SymbolKind::Local).map_or(0, |spot| spot.line());
        let named =
            knowledge.types.iter().filter(|own| own.name == cursor.word() && own.spot.file.name() == file.name());
        let placed =
            named.filter_map(|own| Some((same_line(&lines, own.spot.line(), &own.spot.place().line_text)?, own)));
        let here = file.line_of(offset);
        let nearest =
            placed.filter(|(line, _)| *line >= first_line).min_by_key(|(line, _)| (*line > here, line.abs_diff(here)));
        paragraphs.extend(nearest.map(|(_, own)| capitalised(&own.description)));
        if let Some(param) = param_of(knowledge, found) {
            if param.role() != Role::None || param.kind != ParamKind::Number {
                paragraphs.push(format!("**{}**: {}", param.meaning, param.reason));
            }
            paragraphs.extend(Some(param.tooltip.clone()).filter(|tooltip| !tooltip.is_empty()));
        }
    }
    Some(json!({ "contents": { "kind": "markdown", "value": paragraphs.join("\n\n") } }))
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn definition(cursor: Cursor, buffers: &Buffers) -> Option<Value> {
    let spot = cursor.definition()?.spot()?;
    Some(json!({ "uri": buffers.uri_of(&spot.file.path), "range": range(&spot.file, spot.span.clone()) }))
}

/// What is declared at file scope in the file that `is_it` picks, with the members of each struct.
pub fn symbols(index: &Index, is_it: impl Fn(&File) -> bool) -> Vec<Value> {
    let mut all: Vec<Value> = Vec::new();
    for stage in &index.0 {
        let entry = |symbol: &crate::lang::symbols::Symbol| {
            let name = stage.text.spot(symbol.span.clone()).filter(|spot| is_it(&spot.file))?;
            let whole =
                stage.text.whole_spot(symbol.span.start..symbol.end).filter(|own| own.span.end >= name.span.end);
            Some(json!({
                "name": symbol.name,
                "detail": symbol.declaration,
                "kind": kind_numbers(symbol.kind).1,
                "range": range(&name.file, whole.map_or(name.span.clone(), |whole| whole.span)),
                "selectionRange": range(&name.file, name.span.clone()),
            }))
        };
        for symbol in stage.symbols.iter().filter(|own| !matches!(own.kind, SymbolKind::Local | SymbolKind::Member)) {
            let Some(mut own) = entry(symbol) else { continue };
            if symbol.kind == SymbolKind::Struct {
                let members = stage.symbols.iter().filter(|member| member.owner.as_ref() == Some(&symbol.name));
                own["children"] = members.filter_map(entry).collect();
            }
            all.push(own);
        }
    }
    // A file that holds several stages is in each of them.
    all.sort_by_key(|own| ["line", "character"].map(|key| own["selectionRange"]["start"][key].as_u64()));
    all.dedup();
    all
}

fn plain<'w>(words: impl IntoIterator<Item = &'w str>, kind: u8) -> Vec<Value> {
    words.into_iter().map(|word| json!({ "label": word, "kind": kind })).collect()
}

fn items(found: Vec<Found>) -> Vec<Value> {
    let mut names = rustc_hash::FxHashSet::default();
    let visible = found.into_iter().filter(|own| names.insert(&own.symbol.name)).map(|own| own.symbol);
    visible
        .map(|own| json!({ "label": own.name, "kind": kind_numbers(own.kind).0, "detail": own.declaration }))
        .collect()
}

pub fn completions(cursor: Cursor) -> Vec<Value> {
    if let Some(comment) = cursor.comment_before() {
        return annotations(comment);
    }
    if cursor.is_after_dot() {
        let Some(ty) = cursor.type_before_dot() else { return Vec::new() };
        let Some(rows) = Type::named(ty).filter(|ty| !ty.is_matrix()).map(Type::rows) else {
            return items(cursor.members_of(ty));
        };
        let single =
            ["xyzw", "rgba"].into_iter().flat_map(|letters| (0..rows).map(move |index| &letters[index..=index]));
        let several = ["xyzw", "rgba"].into_iter().flat_map(|letters| (2..=rows).map(move |count| &letters[..count]));
        return plain(single.chain(several), kind_numbers(SymbolKind::Member).0);
    }
    let mut all = items(cursor.in_scope());
    for name in built_ins::names() {
        let first = signatures(name).and_then(|lines| lines.lines().next().map(str::to_owned));
        all.push(json!({ "label": name, "kind": kind_numbers(SymbolKind::Function).0, "detail": first }));
    }
    all.extend(plain(BUILT_IN_VARIABLES.split(' '), kind_numbers(SymbolKind::Global).0));
    all.extend(plain(KEYWORDS.split_whitespace(), KEYWORD));
    all
}

/// `comment` runs up to the cursor.
fn annotations(comment: &str) -> Vec<Value> {
    let Some((_, tag)) = comment.rsplit_once('@').filter(|(_, tag)| !tag.contains(')')) else { return Vec::new() };
    match tag.split_once('(') {
        None if !tag.contains(' ') => plain(TAGS.into_iter().chain(SCENE_TAGS), KEYWORD),
        Some(("role", typed)) => {
            // An editor takes a dot for the end of a word, so what has been typed up to the last one is left out.
            let done = typed.rfind('.').map_or("", |dot| &typed[..=dot]);
            plain(Role::VARIANTS.iter().filter_map(|role| <&str>::from(role).strip_prefix(done)), KEYWORD)
        }
        Some(("angle", _)) => plain(["degrees", "radians", "cosine"], KEYWORD),
        _ => Vec::new(),
    }
}
