//! The uniforms exactly as the shader is fed them, as code that the user's own program can take.

use serde_json::json;

use crate::base::interface::{Scalar, Size, Type};
use crate::lang::binding::{Role, Space};
use crate::model::params::{Param, ParamKind, Section};
use crate::render::compose::{Scene, Shot, with_uniforms};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Form {
    C,
    /// The wrappers that many tutorials write, such as `setVec3`.
    Setters,
    Webgl,
    Three,
    Moderngl,
    Glow,
    Json,
}

impl Form {
    pub fn title(self) -> &'static str {
        match self {
            Self::C => "C: glUniform",
            Self::Setters => "C++: setVec3",
            Self::Webgl => "WebGL",
            Self::Three => "three.js",
            Self::Moderngl => "Python: moderngl",
            Self::Glow => "Rust: glow",
            Self::Json => "JSON",
        }
    }
}

struct Fed<'p> {
    param: &'p Param,
    numbers: Vec<f32>,
    /// It is a member of a block, which no call of `glUniform` can set.
    is_in_block: bool,
}

impl Fed<'_> {
    fn remark(&self) -> Option<&'static str> {
        let meaning = self.param.meaning;
        let is_of_camera = meaning.space >= Some(Space::View)
            || meaning.route().is_some_and(|(from, to)| from.max(to) >= Space::View)
            || matches!(
                meaning.role,
                Role::CameraPosition | Role::CameraDirection | Role::CameraDistance | Role::HalfVector
            );
        match () {
            () if is_of_camera => Some("depends on the camera"),
            () if meaning.role.is_of_time() => Some("changes with time"),
            () => None,
        }
    }

    /// Its components, with `suffix` after each float and these words for the two booleans.
    fn list(&self, suffix: &str, booleans: [&str; 2]) -> String {
        let spell = |number: &f32| match self.param.ty.scalar() {
            Some(Scalar::Bool) => booleans[usize::from(*number != 0.0)].to_owned(),
            Some(Scalar::Int | Scalar::Uint) => number.to_string(),
            _ => format!("{number:?}{suffix}"),
        };
        self.numbers.iter().map(spell).collect::<Vec<_>>().join(", ")
    }

    /// The same, in these brackets if there is more than one.
    fn literal(&self, booleans: [&str; 2], [open, close]: [char; 2]) -> String {
        let list = self.list("", booleans);
        if self.numbers.len() == 1 { list } else { format!("{open}{list}{close}") }
    }
}

/// `size` is that of the picture, which the projection depends on. Samplers are left out.
pub fn as_code(scene: Scene, size: Size, form: Form) -> String {
    let graph = &scene.pipeline.main().analysis.graph;
    let has_numbers = |param: &&Param| {
        param.kind == ParamKind::Uniform && param.ty.components() > 0 && param.section != Section::Unused
    };
    let all: Vec<Fed> = with_uniforms(scene, Shot::plain(size), |numbers_of| {
        let fed = |param| {
            // Adding zero turns a negative zero into a plain one.
            let numbers = numbers_of(param).into_iter().map(|number| number as f32 + 0.0).collect();
            let name = crate::base::interface::pattern(&param.name);
            Fed { param, numbers, is_in_block: graph.block_members.contains(&name) }
        };
        scene.pipeline.params.list.iter().filter(has_numbers).map(fed).collect()
    });
    match form {
        Form::Json => as_json(&all),
        Form::Three => as_three(&all),
        _ => all.iter().map(|fed| statement(fed, form) + "\n").collect(),
    }
}

fn as_json(all: &[Fed]) -> String {
    let entry = |fed: &Fed| format!("  {}: {}", json!(&*fed.param.name), fed.literal(["0", "1"], ['[', ']']));
    format!("{{\n{}\n}}\n", all.iter().map(entry).collect::<Vec<_>>().join(",\n"))
}

/// `3`, or `3x4` for a matrix that is not square.
fn shape(ty: Type) -> String {
    if ty.is_matrix() && ty.columns() != ty.rows() {
        format!("{}x{}", ty.columns(), ty.rows())
    } else {
        ty.rows().to_string()
    }
}

fn statement(fed: &Fed, form: Form) -> String {
    let (name, ty) = (&fed.param.name, fed.param.ty);
    let comment = if form == Form::Moderngl { "#" } else { "//" };
    if fed.is_in_block {
        return format!("{comment} In a block: {ty} {name} = {}", fed.list("", ["0", "1"]));
    }
    let (letter, rust_type) = match ty.scalar() {
        Some(Scalar::Int | Scalar::Bool) => ("i", "i32"),
        Some(Scalar::Uint) => ("ui", "u32"),
        _ => ("f", "f32"),
    };
    let shape = shape(ty);
    let (floats, plain) = (fed.list("f", ["0", "1"]), fed.list("", ["0", "1"]));
    let in_c = format!("glGetUniformLocation(program, \"{name}\")");
    let in_webgl = format!("gl.getUniformLocation(program, \"{name}\")");
    let in_glow = format!("gl.get_uniform_location(program, \"{name}\").as_ref()");
    let code = match (form, ty.is_matrix()) {
        (Form::C, true) => {
            format!("{{ const float m[] = {{{floats}}}; glUniformMatrix{shape}fv({in_c}, 1, GL_FALSE, m); }}")
        }
        (Form::C, false) => format!("glUniform{shape}{letter}({in_c}, {floats});"),
        (Form::Webgl, true) => format!("gl.uniformMatrix{shape}fv({in_webgl}, false, [{plain}]);"),
        (Form::Webgl, false) => format!("gl.uniform{shape}{letter}({in_webgl}, {plain});"),
        (Form::Glow, true) => format!("gl.uniform_matrix_{shape}_f32_slice({in_glow}, false, &[{plain}]);"),
        (Form::Glow, false) => format!("gl.uniform_{shape}_{rust_type}({in_glow}, {plain});"),
        (Form::Moderngl, _) => return with_remark(moderngl(fed), comment, fed),
        _ => {
            let mut setter = ty.to_string();
            setter[..1].make_ascii_uppercase();
            let list = fed.list("f", ["false", "true"]);
            let value = if ty.is_scalar() { list } else { format!("glm::{ty}({list})") };
            format!("shader.set{setter}(\"{name}\", {value});")
        }
    };
    with_remark(code, comment, fed)
}

fn with_remark(code: String, comment: &str, fed: &Fed) -> String {
    match fed.remark() {
        Some(remark) => format!("{code}  {comment} {remark}"),
        None => code,
    }
}

/// moderngl has an array of plain values as one uniform, which holds a list.
fn moderngl(fed: &Fed) -> String {
    let value = fed.literal(["False", "True"], ['(', ')']);
    match fed.param.name.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        Some((array, index)) => format!(
            "values = list(program[\"{array}\"].value); values[{index}] = {value}; program[\"{array}\"].value = values"
        ),
        None => format!("program[\"{}\"].value = {value}", fed.param.name),
    }
}

/// three.js feeds the matrices and the camera itself, and takes structs and arrays as objects and arrays.
fn as_three(all: &[Fed]) -> String {
    let own: Vec<(Vec<&str>, &Fed)> = all
        .iter()
        .filter(|fed| !fed.param.ty.is_matrix() || !fed.param.is_fed())
        .filter(|fed| &*fed.param.name != "cameraPosition")
        .map(|fed| (fed.param.name.split(['.', '[']).collect(), fed))
        .collect();
    let mut text = "uniforms: {\n".to_owned();
    for uniform in own.chunk_by(|a, b| a.0[0] == b.0[0]) {
        let line = format!("  {}: {{ value: {} }},", uniform[0].0[0], nested(uniform, 1));
        let remarked = uniform.iter().map(|(_, fed)| *fed).find(|fed| fed.remark().is_some()).unwrap_or(uniform[0].1);
        text += &(with_remark(line, "//", remarked) + "\n");
    }
    text + "},\n"
}

/// The value of some uniforms whose names agree in their first `depth` parts.
fn nested(uniforms: &[(Vec<&str>, &Fed)], depth: usize) -> String {
    let (path, fed) = &uniforms[0];
    let Some(part) = path.get(depth) else {
        let list = fed.list("", ["false", "true"]);
        return match fed.param.ty {
            ty if ty.is_scalar() => list,
            ty if ty.is_matrix() => format!("new THREE.Matrix{}().fromArray([{list}])", ty.rows()),
            ty => format!("new THREE.Vector{}({list})", ty.rows()),
        };
    };
    let mut sorted = uniforms.to_vec();
    sorted.sort_by_key(|(path, _)| path.get(depth).map(|part| (part.len(), *part)));
    let groups = sorted.chunk_by(|a, b| a.0.get(depth) == b.0.get(depth));
    if part.ends_with(']') {
        return format!("[{}]", groups.map(|group| nested(group, depth + 1)).collect::<Vec<_>>().join(", "));
    }
    let members = groups.map(|group| format!("{}: {}", group[0].0[depth], nested(group, depth + 1)));
    format!("{{ {} }}", members.collect::<Vec<_>>().join(", "))
}
