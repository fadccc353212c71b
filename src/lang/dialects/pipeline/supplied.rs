//! What relight supplies to a pipeline: the passes that it lacks, and the inputs that its host would work out.

use std::f32::consts::PI;

use super::super::conventions::Convention;
use super::super::host::Host;
use super::super::program::{Slot, Turn};
use super::flow::Content;
use super::part::{Part, Read};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Stage, Type};
use crate::lang::binding::{Role, spellings};
use crate::lang::glsl::graph::{Graph, InputId};
use crate::lang::glsl::name::Name;
use crate::lang::rewrite::vertex::Wish;
use crate::lang::source::{StageText, Text};

/// A kernel with more samples than this has the rest at zero.
const MOST_SAMPLES: u32 = 256;

/// A geometry pass that writes what `readers` read, in the space and the packing that they expect.
pub fn geometry_for(host: &Host, readers: &[Part]) -> Result<Part, Diagnostic> {
    let mut reads: Vec<&Read> = Vec::new();
    for read in readers.iter().filter(|part| part.reads_g_buffer()).flat_map(|part| &part.reads) {
        let is_drawn_later = readers.len() > 1 && read.content == Content::Scalar;
        if !is_drawn_later && reads.iter().all(|own| own.sampler != read.sampler) {
            reads.push(read);
        }
    }
    let stops_at_view = |read: &&Read| {
        let is_projection =
            |name: &String| spellings::matrix(&Name::new(name)).is_some_and(|own| own.role == Role::Projection);
        read.content == Content::Depth && read.unprojecting_matrices.iter().all(is_projection)
    };
    let is_camera = |name: &String| spellings::scene(&Name::new(name), Type::vector(3)) == Some(Role::CameraPosition);
    let knows_camera = readers.iter().flat_map(|part| &part.uniforms).any(is_camera);
    let is_point = |read: &&Read| matches!(read.content, Content::Position | Content::Depth);
    let is_in_view = !readers[0].is_lighting
        || reads.iter().any(|read| is_point(read) && read.is_seen_from_origin)
        || (!knows_camera && reads.iter().any(stops_at_view));

    let mut values: Vec<(&str, &str)> =
        reads.iter().filter_map(|read| Some((&*read.sampler, value_for(read)?))).collect();
    if values.len() < 2 {
        values.push(("albedo", "rlx_albedo"));
    }
    let (mut outputs, mut assignments) = (String::new(), String::new());
    for (location, (name, value)) in values.into_iter().enumerate().take(super::outputs::MOST_OUTPUTS) {
        outputs += &format!("layout(location = {location}) out vec4 {name};\n");
        assignments += &format!("    {name} = {value};\n");
    }
    let to_lighting = if is_in_view { "rl_viewMatrix * rl_modelMatrix" } else { "rl_modelMatrix" };
    let vertex = include_str!("../../../../assets/glsl/g_buffer.vert").replace("$TO_LIGHTING", to_lighting);
    let fragment = include_str!("../../../../assets/glsl/g_buffer.frag");
    let fragment = fragment.replace("$OUTPUTS", &outputs).replace("$ASSIGNMENTS", &assignments);
    let stages = [(Stage::Vertex, vertex), (Stage::Fragment, fragment)];
    let stages = stages.map(|(stage, text)| StageText::new(stage, Text::generated(&text)));
    Ok(Part::new(host, host.program(Slot::new("", Turn::After), &stages, &[], Wish::Model)?, true))
}

/// It is `None` for the depth, which needs no output.
fn value_for(read: &Read) -> Option<&'static str> {
    Some(match (read.content, spellings::sampler(&Name::new(&read.sampler))) {
        (Content::Depth, _) => return None,
        (Content::Position, _) => "vec4(rlx_position, 1.0)",
        (Content::Normal, _) if read.is_packed => "vec4(normalize(rlx_normal) * 0.5 + 0.5, 0.5)",
        (Content::Normal, _) => "vec4(normalize(rlx_normal), 0.5)",
        _ if Name::new(&read.sampler).has("albedo|diff*|base") => "rlx_albedo",
        (_, Some(Role::SpecularMap | Role::RoughnessMap)) => "vec4(0.5)",
        (_, Some(Role::MetallicMap | Role::EmissionMap)) => "vec4(0.0)",
        (Content::Scalar, _) => "vec4(1.0)",
        _ => "rlx_albedo",
    })
}

/// A pass that shows the outputs of a geometry pass side by side.
pub fn sheet_of(host: &Host, geometry: &Part) -> Result<Part, Diagnostic> {
    let across = (1..).find(|across| across * across >= geometry.outputs.len()).unwrap_or(1);
    let (mut samplers, mut cells) = (String::new(), String::new());
    for (cell, output) in geometry.outputs.iter().enumerate() {
        let shown = match output.content {
            Content::Position => "* 0.25 + 0.5",
            Content::Normal => "* 0.5 + 0.5",
            _ => "",
        };
        samplers += &format!("uniform sampler2D rl_output{cell};\n");
        cells +=
            &format!("    if (rlx_cell == {cell}) rlx_color.rgb = texture(rl_output{cell}, rlx_place).rgb {shown};\n");
    }
    let text = include_str!("../../../../assets/glsl/sheet.frag").replace("$ACROSS", &across.to_string());
    let text = Text::generated(&text.replace("$SAMPLERS", &samplers).replace("$CELLS", &cells));
    let mut sheet = Part::new(host, host.covering(Slot::new("", Turn::After), text, &[])?, false);
    for (index, read) in sheet.reads.iter_mut().enumerate() {
        read.source = Some(super::part::Source::Output(0, index));
    }
    Ok(sheet)
}

/// The digits of `index` in that base, mirrored behind the point. Any first few of these are spread evenly from 0 to 1.
fn radical_inverse(index: u32, base: u32) -> f32 {
    if index == 0 { 0.0 } else { ((index % base) as f32 + radical_inverse(index / base, base)) / base as f32 }
}

/// The kernel of an ambient occlusion pass, and the noise that turns it.
///
/// The samples fill the unit hemisphere around +Z, more densely near its centre.
pub fn occlusion_inputs(graph: &Graph, kernel: InputId) -> Vec<Convention> {
    let kernel = &graph.inputs[kernel];
    let mut conventions = vec![Convention::new(&kernel.name, Role::None, None)];
    for index in 0..MOST_SAMPLES {
        let [turn, spread, reach] = [2, 3, 5].map(|base| radical_inverse(index + 1, base));
        let (sine, cosine) = (2.0 * PI * turn).sin_cos();
        let length = 0.1 + 0.9 * reach * reach;
        let sample = [spread.sqrt() * cosine, spread.sqrt() * sine, (1.0 - spread).sqrt(), 0.0];
        let numbers: Vec<String> =
            sample[..kernel.ty.rows()].iter().map(|own| format!("{:.3}", own * length)).collect();
        conventions.push(Convention::new(
            &kernel.name.replace("[]", &format!("[{index}]")),
            None,
            Some(&numbers.join(",")),
        ));
    }
    let samplers = graph.inputs.iter().filter(|input| input.ty == Type::SAMPLER_2D);
    for noise in samplers.filter(|input| Name::new(&input.name).has("noise*|rand*|rotation*")) {
        conventions.push(Convention::new(&noise.name, Role::NoiseMap, Some("rotations, repeat, nearest")));
    }
    conventions
}
