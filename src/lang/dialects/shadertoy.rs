//! Shadertoy: each tab is a `mainImage` that the host declares uniforms for, and calls.

use super::{Convention, Host, Program, Slot, Turn};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::is_pass_name;
use crate::lang::binding::Role;
use crate::lang::glsl::name::Name;
use crate::lang::glsl::outline::Outline;
use crate::lang::glsl::token::{Token, Tokens, text_at};
use crate::lang::glsl::{active_tokens, trace};
use crate::lang::rewrite::{Home, declarations_start, zeroed};
use crate::lang::source::{Channel, Splice, Tab, Toy};

/// The site runs on WebGL 2.
pub(super) const HOME: Home = Home::Es(300);

const TEMPLATE: &str = include_str!("../../../assets/glsl/shadertoy.glsl");

pub(super) fn programs(host: &Host, toy: &Toy) -> Result<Vec<Program>, Diagnostic> {
    let last = toy.tabs.len() - 1;
    let program = |(index, tab): (usize, &Tab)| {
        let turn = if index == last { Turn::Main } else { Turn::Before };
        let guessed = program(host, tab, turn)?;
        with_cubes(tab, &guessed).map_or(Ok(guessed), |tab| program(host, &tab, turn))
    };
    let mut programs = toy.tabs.iter().enumerate().map(program).collect::<Result<Vec<_>, _>>()?;
    programs[last].notes.extend(toy.notes.iter().cloned());
    Ok(programs)
}

/// `tab` again, if `program` looks up a channel of unknown type by a direction. That makes it a cube.
fn with_cubes(tab: &Tab, program: &Program) -> Option<Tab> {
    let (stage, text) = program.stages.last()?;
    let open = (0..4)
        .filter(|&index| tab.channels[index].ty.is_none() && tab.text.as_str().contains(&format!("iChannel{index}")));
    let open = Some(open.collect::<Vec<usize>>()).filter(|open| !open.is_empty())?;
    let graph = trace(&[(*stage, text.as_str(), &active_tokens(text.as_str()))], &[]).ok()?;
    let lookups = graph
        .nodes
        .iter()
        .filter(|node| node.is_lookup() && !node.callee().contains("Proj") && graph[node.args[1]].ty.rows() == 3);
    let names: Vec<&str> =
        lookups.filter_map(|node| Some(&*graph.inputs[graph.input_at(node.args[0])?].name)).collect();
    let mut changed = tab.clone();
    for index in open.into_iter().filter(|index| names.iter().any(|name| name.ends_with(&format!("iChannel{index}")))) {
        changed.channels[index] = Channel::standing_in("cubemap", "", "a cube map that the file does not name".into());
    }
    (changed.channels != tab.channels).then_some(changed)
}

fn program(host: &Host, tab: &Tab, turn: Turn) -> Result<Program, Diagnostic> {
    let text = zeroed(&tab.text);
    let tokens = Tokens::new(text.as_str());
    let outline = Outline::new(&tokens.code);
    // Uniforms of one name are one value in all passes, but each pass has channels of its own.
    let prefix =
        tab.name.strip_prefix("buffer-").map_or(String::new(), |letter| format!("buffer{}_", letter.to_uppercase()));
    let mut defines = vec!["HW_PERFORMANCE=0".to_owned(), format!("iChannelResolution={prefix}iChannelResolution")];
    let (uniforms, main) = TEMPLATE.split_once("//: main").unwrap_or_default();
    let mut declarations: Vec<String> = uniforms.lines().map(str::to_owned).collect();
    let mut conventions = vec![Convention::new(&format!("{prefix}iChannelResolution[]"), Role::MapSize, None)];
    for (index, channel) in tab.channels.iter().enumerate() {
        let own = format!("iChannel{index}");
        declarations.push(format!("uniform {} {own};", channel.ty.unwrap_or("sampler2D")));
        defines.push(format!("{own}={prefix}{own}"));
        let place = tokens.runs().flatten().find(|token| token.text == own).and_then(|token| text.place(token.span()));
        let mut convention = convention(&format!("{prefix}{own}"), channel, is_noise(&tokens.code, &outline, &own));
        convention.note = convention.note.map(|note| note.in_file(&host.sources.main).at(place));
        conventions.push(convention);
    }
    defines.truncate(if prefix.is_empty() { 1 } else { defines.len() });
    declarations
        .retain(|line| !outline.variables.iter().any(|own| line.split([' ', ';', '[']).nth(2) == Some(own.name)));
    let has_header = tokens.named("version").chain(tokens.named("extension")).next().is_some();
    let mut splices = vec![
        Splice::insert(if has_header { declarations_start(text.as_str()) } else { 0 }, declarations.join("\n") + "\n"),
        Splice::insert(
            text.as_str().len(),
            main.replace("$ALPHA", if turn == Turn::Main { "1.0" } else { "rlx_own.a" }),
        ),
    ];
    // The colour starts with a value on the site, and code adds to it.
    let outs = tokens
        .runs()
        .flat_map(|run| run.windows(3))
        .filter(|w| (w[0].text, w[1].text, w[2].text) == ("mainImage", "(", "out"));
    splices.extend(outs.map(|w| Splice::new(w[2].span(), "inout")));
    let mut program = host.covering(Slot::new(&tab.name, turn), text.spliced(splices), &defines)?;
    program.conventions.extend(conventions);
    Ok(program)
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
