//! Makes a whole program of each tab, by adding what the site adds.

use super::tabs::{Channel, IMAGE, Tab, Toy};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::is_pass_name;
use crate::lang::binding::Role;
use crate::lang::dialects::conventions::Convention;
use crate::lang::dialects::host::Host;
use crate::lang::dialects::program::{Program, Slot, Turn};
use crate::lang::glsl::name::Name;
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::{Token, Tokens, text_at};
use crate::lang::glsl::{active_tokens, trace};
use crate::lang::rewrite::{declarations_start, zeroed};
use crate::lang::source::{Splice, Text};

const TEMPLATE: &str = include_str!("../../../../assets/glsl/shadertoy.glsl");
const ENTRY: &str = "mainImage";
const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

pub fn programs(host: &Host, toy: &Toy) -> Result<Vec<Program>, Diagnostic> {
    let mut programs = Vec::new();
    for tab in &toy.tabs {
        let turn = if tab.name == IMAGE { Turn::Main } else { Turn::Before };
        let mut program = program_of(host, tab, turn)?;
        if let Some(corrected) = with_cubes(tab, &program) {
            program = program_of(host, &corrected, turn)?;
        }
        if turn == Turn::Main {
            program.notes.extend(toy.notes.iter().cloned());
        }
        programs.push(program);
    }
    Ok(programs)
}

/// `tab` again, if `program` looks up a channel of unknown type by a direction. That makes it a cube.
fn with_cubes(tab: &Tab, program: &Program) -> Option<Tab> {
    let is_open = |index: &usize| tab.channels[*index].ty.is_none() && tab.text.as_str().contains(CHANNELS[*index]);
    let open: Vec<usize> = (0..CHANNELS.len()).filter(is_open).collect();
    if open.is_empty() {
        return None;
    }
    let (stage, text) = program.stages.last()?;
    // If the analysis cannot follow the code, the build says so later.
    let graph = trace(&[(*stage, text.as_str(), &active_tokens(text.as_str()))], &[]).ok()?;
    let mut changed = tab.clone();
    for node in graph.nodes.iter().filter(|node| node.is_lookup()) {
        let is_by_direction = !node.callee().contains("Proj") && graph[node.args[1]].ty.rows() == 3;
        if is_by_direction
            && let Some(sampler) = graph.input_at(node.args[0])
            && let Some(&index) = open.iter().find(|&&index| graph.inputs[sampler].name.ends_with(CHANNELS[index]))
        {
            let lacks = "a cube map that the file does not name".into();
            changed.channels[index] = Channel::standing_in("cubemap", "", lacks);
        }
    }
    (changed.channels != tab.channels).then_some(changed)
}

fn program_of(host: &Host, tab: &Tab, turn: Turn) -> Result<Program, Diagnostic> {
    let text = zeroed(&tab.text, ENTRY);
    let tokens = Tokens::new(text.as_str());
    let outline = Outline::new(&tokens.code);
    let mut defines = vec!["HW_PERFORMANCE=0".to_owned()];
    // Uniforms of one name are one value in all passes, but each pass has channels of its own.
    let mut prefix = String::new();
    if let Some(letter) = tab.name.strip_prefix("buffer-") {
        prefix = format!("buffer{}_", letter.to_uppercase());
        for name in ["iChannelResolution"].into_iter().chain(CHANNELS) {
            defines.push(format!("{name}={prefix}{name}"));
        }
    }
    let whole = with_hosts_code(tab, turn, &text, &tokens, &outline);
    let mut program = host.covering(Slot::new(&tab.name, turn), whole, &defines)?;
    program.conventions.push(Convention::new(&format!("{prefix}iChannelResolution[]"), Role::MapSize, None));
    for (name, channel) in CHANNELS.into_iter().zip(&tab.channels) {
        let first_use = tokens.runs().flatten().find(|token| token.text == name);
        let place = first_use.and_then(|token| text.place(token.span()));
        let mut convention = convention(&format!("{prefix}{name}"), channel, is_noise(&tokens.code, &outline, name));
        convention.note = convention.note.map(|note| note.in_file(host.main).at(place));
        program.conventions.push(convention);
    }
    Ok(program)
}

/// `text` with the uniforms that it does not declare itself, and with a `main`.
fn with_hosts_code(tab: &Tab, turn: Turn, text: &Text, tokens: &Tokens, outline: &Outline) -> Text {
    let (uniforms, main) = TEMPLATE.split_once("//: main").unwrap_or_default();
    let mut declarations: Vec<String> = uniforms.lines().map(str::to_owned).collect();
    for (name, channel) in CHANNELS.into_iter().zip(&tab.channels) {
        declarations.push(format!("uniform {} {name};", channel.ty.unwrap_or("sampler2D")));
    }
    declarations.retain(|line| {
        let name = line.split([' ', ';', '[']).nth(2);
        outline.variables.iter().all(|own| Some(own.name) != name)
    });
    let has_header = tokens.named("version").chain(tokens.named("extension")).next().is_some();
    let start = if has_header { declarations_start(text.as_str()) } else { 0 };
    let alpha = if turn == Turn::Main { "1.0" } else { "rlx_own.a" };
    let mut splices = vec![
        Splice::insert(start, declarations.join("\n") + "\n"),
        Splice::insert(text.as_str().len(), main.replace("$ALPHA", alpha)),
    ];
    // The colour starts with a value on the site, and code adds to it.
    for three in tokens.runs().flat_map(|run| run.windows(3)) {
        if three[0].text == ENTRY && three[1].text == "(" && three[2].text == "out" {
            splices.push(Splice::new(three[2].span(), "inout"));
        }
    }
    text.spliced(splices)
}

fn convention(name: &str, channel: &Channel, is_noise: bool) -> Convention {
    let picture = match channel.picture.as_deref() {
        Some(picture) => picture,
        None if channel.ty == Some("samplerCube") => "sky",
        None if is_noise => "noise",
        None => "brick",
    };
    let role = if is_pass_name(picture) { Role::PassMap } else { Role::ColorMap };
    let note = channel.lacks.as_ref().map(|lacks| {
        Diagnostic::warning(Code::StandIn, format!("`{name}` reads {lacks}, so the generated `{picture}` stands in"))
            .with_help(format!("choose what it reads in the inspector, or with --set {name}=FILE"))
    });
    Convention { note, ..Convention::new(name, role, Some(&format!("{picture}{}", channel.options))) }
}

/// Whether a function that makes noise reads the channel.
fn is_noise(code: &[Token], outline: &Outline, channel: &str) -> bool {
    let mut makers = outline.functions.iter().filter(|function| Name::new(function.name).has("noise*|hash*|rand*|fbm"));
    makers.any(|function| function.tokens.clone().any(|at| text_at(code, at) == channel))
}
