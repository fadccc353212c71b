//! Our own handling of shaders, on mutations of our own examples.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use relight::base::interface::Type;
use relight::lang::analysis::PassAnalysis;
use relight::lang::dialects::{self, Choices, Sources};
use relight::lang::glsl::annotation::Annotation;
use relight::lang::glsl::token::Tokens;
use relight::lang::host::{HostSource, write_values};
use relight::lang::rewrite::{Build, Number};
use relight::lang::source::{File, Files, Reader, Text};
use relight::lang::symbols::Index;
use relight::model::params::{Facts, ParamKind, Params, Value, collect};

use crate::fuzzer::fuzz;

/// One text is `/a` with any extension, and also two files that it may include. The examples' includes are there too.
struct Everywhere<'e>(&'e str);

impl Reader for Everywhere<'_> {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        match path.file_name().and_then(|name| name.to_str()) {
            Some(name) if path.file_stem() == Some("a".as_ref()) || name == "b.h" => Ok(self.0.into()),
            Some("c.h") => Ok(self.0.as_bytes()[..self.0.len() / 2].into()),
            _ => std::fs::read(
                Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders").join(path.strip_prefix("/").unwrap_or(path)),
            ),
        }
    }

    fn list(&self, _: &Path) -> std::io::Result<Vec<PathBuf>> {
        Err(std::io::ErrorKind::NotADirectory.into())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.into()
    }
}

/// Every byte that is said to come from a file has a place in it.
fn read(path: &str, text: &str) -> Option<Sources> {
    let sources = dialects::read(&mut Files::new(&Everywhere(text)), &[path.into()], &[], None);
    let sources = sources.map_err(|fault| relight::base::diagnostic::render(&fault, false)).ok()?;
    for own in sources.texts() {
        for (at, letter) in own.as_str().char_indices().step_by(1 + own.as_str().len() / 50) {
            let place = own.place(at..at + letter.len_utf8());
            assert!(place.is_none_or(|place| place.line_text.get(place.marked).is_some()));
        }
    }
    Some(sources)
}

/// All that happens to a text before the driver sees it. It gives the main pass's params, if the text gets that far.
fn params_of(text: &str) -> Option<Params> {
    let sources = read("/a.glsl", text)?;
    let programs = dialects::complete(&sources, &Choices::default(), 450).ok()?;
    let mut all = Vec::new();
    for code in PassAnalysis::of_all(&sources, &programs) {
        // The analysis has a thread of its own, and outlives a panic there.
        assert!(code.unfollowed.as_ref().is_none_or(|lost| !lost.message.contains("analysis failed")));
        let interface = code.declared_interface();
        let params = collect(Facts::of(&code), &interface, &Default::default(), &Default::default());
        for uniform in &interface.uniforms {
            let param = params.get(&uniform.name).unwrap();
            assert!(
                param.ty != uniform.ty || param.ty == Type::Other || param.default.fits(param.ty),
                "{}",
                param.name
            );
        }
        assert_numbers_are_rewritten(&code);
        all.push(params);
    }
    all.into_iter().next()
}

fn analyse(text: &str) {
    params_of(text);
}

/// A changed number is written into the exact build. The uniform variant has it in a uniform, unless it must be a constant.
fn assert_numbers_are_rewritten(code: &PassAnalysis) {
    let text_of = |values: &[&[f64]], build: Build| -> String {
        code.live.texts(values, &build).iter().map(|(_, text)| text.as_str()).collect()
    };
    let mut values: Vec<&[f64]> = code.live.numbers.iter().map(|number| &number.literal.value[..]).collect();
    let exact = text_of(&values, Build::Exact);
    let variant = text_of(&values, Build::Variant);
    let is_plain = |number: &Number| number.literal.ty == Type::FLOAT && number.literal.value[0].abs() < 1000.0;
    let Some(index) = code.live.numbers.iter().position(is_plain) else { return };
    values[index] = &[4321.5];
    let changed = text_of(&values, Build::Exact);
    assert!(changed.matches("4321.5").count() > exact.matches("4321.5").count());
    let changed_variant = text_of(&values, Build::Variant);
    assert!(changed_variant == variant || changed_variant.contains("4321.5"));
}

const EXAMPLES: [&str; 6] = [
    include_str!("../../shaders/torch.frag"),
    include_str!("../../shaders/spot_shadow.frag"),
    include_str!("../../shaders/many_lights.frag"),
    include_str!("sound/old.glsl"),
    include_str!("sound/view.glsl"),
    "#define S(x) sin(x * 2.)\nvoid mainImage(out vec4 o, vec2 p) { float a; for (int i = 0; i < 3; i++) a += S(p.x); o = texture(iChannel0, p) * a; }",
];

#[test]
fn the_seeds_reach_the_end_of_the_analysis() {
    for seed in EXAMPLES {
        let params = params_of(seed).unwrap();
        assert!(params.list.iter().any(|param| param.kind == ParamKind::Uniform), "{seed}");
    }
}

#[test]
fn includes() {
    let seed = "#pragma once\n#include \"b.h\"\n#ifndef G\n#define G\n#if 0\n#include <c.h>\n#elif defined(G)\n#include \"x\"\n#endif\n#endif\nvoid main() {}\n";
    let words = "#include \"b.h\"|#include \"c.h\"|#include |#pragma once|#if |#ifdef G|#else|#endif|#undef G|#define G G G|defined|&&|<<|/|%|!|../";
    fuzz(&[seed, &seed.replace("#include \"x\"", "")], words, |text| drop(read("/a.glsl", text)));
}

#[test]
fn stage_splitting() {
    let marked = "#version 330\n#shader vertex\nvoid main() { gl_Position = vec4(1); }\n#shader fragment\nout vec4 o;\nvoid main() { o = vec4(1); }\n";
    let selected = marked.replace("#shader vertex", "#ifdef VERTEX").replace("#shader fragment", "#else") + "#endif\n";
    let words = "#shader vertex|#type fragment|#pragma stage geometry|// vertex|#version 120|#version 300 es|#ifdef FRAGMENT|#endif|EmitVertex();|layout(|#extension |#line 9";
    fuzz(&[marked, &selected], words, analyse);
}

#[test]
fn host_files() {
    let seed = r#"const N = 2; vec3 warm[] = { vec3(1, .5f, 0) * N };
        a = "uniform vec3 tint; uniform float cone;\n" "void main() { gl_FragColor = vec4(tint, cone); }";
        b = `void main() { gl_Position = vec4(${N}); }`; <script id="c">void main() {}</script>
        set("tint", warm[0]); at = getUniformLocation(p, "cone"); uniform1f(at, cos(radians(N)));"#;
    let words =
        "'|`|\"\"\"|R\"x(|)x\"|r#\"|@\"|$\"|f\"|${|\\u{|\\x|\\|+|=|.join(|.value|<script|</script>|<!--|N|warm|0xff";
    fuzz(&[seed], words, |text| {
        for extension in ["cpp", "py", "js", "html", "rs", "java", "kt", "cs", "go"] {
            let path = format!("/a.{extension}");
            read(&path, text);
            let file = Arc::new(File::new(Path::new(&path), text.into()));
            let type_of = |name: &str| Type::named(if name == "tint" { "vec3" } else { "float" });
            let values: Vec<_> = HostSource::new(&file).unwrap().values(&type_of).into_iter().map(Arc::new).collect();
            for value in &values {
                assert_eq!(value.numbers().len(), value.ty.rows());
                // A refusal is as good as an edit here.
                drop(write_values(&values, &[(value, vec![0.25; value.ty.rows()])]));
            }
        }
    });
}

#[test]
fn engines() {
    let seeds = [
        include_str!("engines/three.glsl"),
        include_str!("engines/vulkan.glsl"),
        include_str!("engines/storage.glsl"),
        include_str!("../../shaders/deferred.frag"),
        include_str!("../../shaders/deferred.pre.frag"),
        include_str!("engines/instance_columns.glsl"),
    ];
    let words = "buffer |layout(|set = 0|constant_id = 1|texture2D |sampler2D(|subpassLoad(|.length()|[]|in mat4 |#pragma unroll_loop_start";
    fuzz(&seeds, words, analyse);
}

#[test]
fn annotations() {
    let seed = "uniform float a; // @range(0, 1) @log @step(0.1) @default(0.5) @group(Some name) Text @angle(degrees) @hide\nuniform int b; /* @enum(x, y) @role(light.kind) */";
    let with_main = |text: &str| format!("{text}\nvoid main() {{ gl_FragColor = vec4(a * float(b)); }}");
    assert_eq!(params_of(&with_main(seed)).unwrap().warnings, []);
    fuzz(&[seed], "@|@range(|@default(|@enum(|@role(|@step(0)|@scale(|..", |text| {
        let tokens = Tokens::new(text);
        for annotation in tokens.code.iter().filter_map(|token| Annotation::after(text, &tokens.comments, token.start))
        {
            assert!(annotation.faults.iter().all(|(span, _)| text.get(span.clone()).is_some()));
            assert!(annotation.range.is_none_or(|(low, high)| low < high && (high - low).is_finite()));
        }
        analyse(&with_main(text));
    });
}

#[test]
fn literal_rewriting() {
    let words = "1.0|2u|0.5e-3|vec3(|vec4(1.)|mat3|const |float |uniform |struct |for (;;)|while (|if (|else |return |#define N 3|#define F(x) F(x)|N|[2]|[]|*|=|?|++|.xyz|.x|##|main()|texture(|dot(|pow(|normalize(|switch (|case 1:|in |out ";
    fuzz(&EXAMPLES, words, analyse);
}

#[test]
fn symbols() {
    fuzz(&EXAMPLES, "struct |uniform |in |float |vec3 a, b|for (int i;;)|#define |a.b[1].|void f(|=", |text| {
        let file = Arc::new(File::new(Path::new("/a.frag"), text.into()));
        let mut whole = Text::default();
        whole.push_copy(&file, 0..file.text.len());
        let index = Index::new([&whole]);
        for (offset, _) in file.text.char_indices().step_by(1 + text.len() / 20) {
            let Some(cursor) = index.cursor(|_| true, offset) else { continue };
            assert!(cursor.comment_before().is_none_or(|comment| file.text[..offset].ends_with(comment)));
            for found in cursor.in_scope().into_iter().chain(cursor.definition()) {
                assert_eq!(file.text[found.symbol.span.clone()], found.symbol.name);
            }
        }
    });
}

#[test]
fn shadertoy_exports() {
    let seed = crate::shadertoy::site_export().to_string();
    let words = r#"\n|\u00e9|\ud83d|\"|"id":1|"channel":9|"type":"cubemap"|"code":"",|null|"inputs":[{}],"#;
    assert!(read("/a.json", &seed).is_some());
    fuzz(&[&seed], words, |text| drop(read("/a.json", text)));
}

#[test]
fn what_long_runs_have_found() {
    let pasting = [
        "#define S(x) x##\"\nvoid main() {}\n",
        "void main() {}\n#define CAT(a, b) a##b",
        "void main() {}\n#if 1\n#endif\n#define CAT(a) a##\\",
    ];
    analyse("a = (b * c);\nvec3 shade(vec3 n) { return a * n; }");
    for text in ["void main() { float a, b, c; out vec4 o; }"].into_iter().chain(pasting) {
        analyse(text);
    }
}

#[test]
fn driver_logs() {
    let seed = "0:12(5): error: `x' undeclared\n0(7) : warning C7050: \"y\" might be used\nERROR: 0:3: 'z' : syntax error\nerror: linking\n  more\n";
    fuzz(&[seed], "error|ERROR: |warning|0:|(5)| : |99999999999999999999", |text| {
        assert!(!relight::render::gpu::log::parse(text, None, true).is_empty());
    });
}

#[test]
fn values_to_set() {
    fuzz(
        &["1,2,3", "#ff8000", "vec3(1, 0.5, -2)", "true", "30deg", "wall.png, clamp, srgb"],
        "vec4(|#|deg|inf|,flip|e|f",
        |text| {
            for ty in ["float", "int", "uint", "bool", "vec3", "ivec4", "mat3", "sampler2D"]
                .map(|name| Type::named(name).unwrap())
            {
                let value = Value::parse(text, ty, 1.0, Path::new("/"));
                assert!(
                    value.is_err()
                        || value.is_ok_and(|value| value.fits(ty) && value.numbers().iter().all(|own| own.is_finite()))
                );
            }
        },
    );
}
