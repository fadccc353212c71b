use std::path::Path;

use super::*;
use crate::base::interface::Type;
use crate::lang::source::edited_texts;

fn file(name: &str, text: &str) -> Arc<File> {
    Arc::new(File::new(Path::new(name), text.into()))
}

fn values_of(file: &Arc<File>) -> Vec<Arc<HostValue>> {
    let type_of = |name: &str| match name {
        "tint" | "lamps[].tint" => Some(Type::vector(3)),
        "cone" => Some(Type::FLOAT),
        _ => None,
    };
    HostSource::new(file).unwrap().values(&type_of).into_iter().map(Arc::new).collect()
}

#[test]
fn a_value_is_found_in_each_way_that_programs_set_one() {
    for (name, code) in [
        ("a.cpp", r#"s.setVec3("tint", 1.0f, .5f, 0);"#),
        ("a.cpp", r#"glUniform3f(glGetUniformLocation(p, "lamps[1].tint"), 1, 1 / 2.f, -0.0);"#),
        (
            "a.cpp",
            r#"const glm::vec3 warm(1, 0.5, 0); int at = glGetUniformLocation(p, "tint"); glUniform3fv(at, 1, &warm[0]);"#,
        ),
        ("a.cpp", r#"struct L { float a; vec3 c; }; L l = { 3, vec3(2, 1, 0) * 0.5f }; set("tint", l.c);"#),
        (
            "a.c",
            r#"int at = GetShaderLocation(s, "tint"); SetShaderValue(s, at, (float[3]){ 1, 0.5f, 0 }, SHADER_UNIFORM_VEC3);"#,
        ),
        ("a.c", "#define HALF 0.5\nL l = { .c = { 1, HALF, 0 } }; set(\"tint\", l.c.x, l.c[1], 0);"),
        (
            "a.js",
            "const at = { t: gl.getUniformLocation(p, 'tint') }\ngl.uniform3fv(at.t, new Float32Array([1, .5, 0]))",
        ),
        ("a.ts", "const half: number = 0.5; m = { uniforms: { tint: { value: new THREE.Vector3(1, half, 0) } } }"),
        ("a.js", "material.uniforms.tint.value.set(1, 0.5, 0);"),
        ("a.py", "self.warm = (1.0, 0.5, 0.0)\nprog['tint'].value = self.warm\nprint(1)"),
        ("a.py", "prog[\"tint\"] = 1, 0.5, 0\nx = 2"),
        ("a.rs", r#"let at = gl.get_uniform_location(p, "tint"); gl.uniform_3_f32(at.as_ref(), 1.0, 0.5_f32, 0.);"#),
        ("a.rs", "let warm = [1.0, 0.5, 0.0f32]; draw(&uniform! { tint: warm });"),
        (
            "a.c",
            r#"a.at = location(p, "x"); b.at = location(p, "tint"); glUniform3f(a.at, 0, 0, 0); glUniform3f(b.at, 1, .5, 0);"#,
        ),
        (
            "a.c",
            r#"at[0] = location(p, "tint"); at[1] = location(p, "x"); glUniform3f(at[1], 0, 0, 0); glUniform3f(at[0], 1, .5, 0);"#,
        ),
        ("a.cs", r#"s.SetVector3("tint", new Vector3(1f, 0.5f, 0f));"#),
        ("a.go", "at := gl.GetUniformLocation(p, gl.Str(\"tint\\x00\"))\ngl.Uniform3f(at, 1, 0.5, 0)"),
    ] {
        let values = values_of(&file(name, code));
        assert_eq!(values.iter().map(|own| own.numbers()).collect::<Vec<_>>(), [[1.0, 0.5, 0.0]], "{code}");
    }
}

#[test]
fn what_is_not_a_constant_gives_no_value() {
    for code in [
        r#"set("cone", camera.angle);"#,
        r#"float a = 1; void f(float a) { set("cone", a); }"#,
        r#"float a = b, b = a; set("cone", a);"#,
        r#"// set("cone", 1);"#,
        r#"set("cone", random(1));"#,
    ] {
        assert!(values_of(&file("a.cpp", code)).is_empty(), "{code}");
    }
}

fn written(name: &str, code: &str, numbers: &[f64]) -> Result<String, String> {
    let values = values_of(&file(name, code));
    let edits = write_values(&values, &[(&values[0], numbers.into())]).map_err(|fault| fault.message)?;
    Ok(edited_texts(&edits).into_values().collect())
}

#[test]
fn a_value_goes_back_in_the_form_that_it_had() {
    let cosine = f64::from(20_f32.to_radians().cos());
    for (name, before, numbers, after) in [
        ("a.cpp", r#"set("cone", cos(radians(12.5f)));"#, &[cosine][..], r#"set("cone", cos(radians(20.0f)));"#),
        (
            "a.js",
            "let a = 30; set('cone', Math.cos(a * Math.PI / 180))",
            &[cosine],
            "let a = 20; set('cone', Math.cos(a * Math.PI / 180))",
        ),
        ("a.cpp", r#"set("tint", vec3(0.5f));"#, &[0.25, 0.25, 0.25], r#"set("tint", vec3(0.25f));"#),
        ("a.cpp", r#"set("tint", vec3(0.5f));"#, &[1.0, 0.5, -2.0], r#"set("tint", vec3(1.0f, 0.5f, -2.0f));"#),
        ("a.py", "p['tint'] = (1.00, -1, 0)", &[1.0, 2.0, 0.5], "p['tint'] = (1.00, 2, 0.5)"),
        (
            "a.js",
            "u = { tint: { value: new Color(0xffffff) } }",
            &[1.0, 0.5, 0.0],
            "u = { tint: { value: new Color(0xff8000) } }",
        ),
    ] {
        assert_eq!(written(name, before, numbers).as_deref(), Ok(after));
    }
}

#[test]
fn a_literal_that_another_uniform_shares_is_not_changed() {
    let code = r#"float k = 0.5; set("cone", k); set("tint", k, 0, 0);"#;
    assert!(written("a.c", code, &[0.7]).unwrap_err().starts_with("`tint` would change too"));
}

#[test]
fn each_fragment_shader_gets_the_vertex_shader_that_writes_its_inputs() {
    let code = "const skyVS = `out vec3 ray; void main() { gl_Position = p; }`, litVertex = `out vec3 n; void main() { gl_Position = q; }`;
        const pattern = /[`']/; const skyFS = `in vec3 ray; void main() {}`;
        const litFragmentSource = ['in vec3 n;', 'void main() { o = dot(n, light); }'].join('\\n');";
    let file = file("a.js", code);
    let programs = HostSource::new(&file).unwrap().programs();
    let vertex = |own: &EmbeddedProgram| own.stages[0].text.as_str()[..11].to_owned();
    let found: Vec<_> = programs.iter().map(|own| (own.name.as_str(), vertex(own), own.lighting_score().0)).collect();
    assert_eq!(found, [("sky", "out vec3 ra".into(), false), ("lit", "out vec3 n;".into(), true)]);
}
