//! The analysis of files that exist only in memory.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::*;
use crate::base::diagnostic::Code;
use crate::lang::dialects::Coverage;

/// Files in the folder `/shaders`, by their names.
pub struct Unsaved<'u>(pub &'u [(&'u str, &'u str)]);

impl Unsaved<'_> {
    fn texts(&self) -> BTreeMap<PathBuf, &str> {
        self.0.iter().map(|(name, text)| (Path::new("/shaders").join(name), *text)).collect()
    }

    fn request(&self) -> Request {
        Request { paths: vec![Path::new("/shaders").join(self.0[0].0)], ..Request::default() }
    }

    /// The analysis of the first file.
    pub fn analysed(&self) -> Analysis {
        analyse(self, &self.request(), &Choices::default(), 330)
    }
}

impl Reader for Unsaved<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.texts().get(path).map(|text| text.as_bytes().to_vec()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        if folder != Path::new("/shaders") {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        Ok(self.texts().into_keys().collect())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.into()
    }
}

const LIT: &str = "#include \"level.glsl\"
    in vec3 normal;
    uniform vec3 lightDirection;
    void main() { gl_FragColor = vec4(LEVEL * dot(normal, lightDirection)); }";
const LEVEL: &str = "const float LEVEL = 0.5;";

#[test]
fn unsaved_text_gives_its_passes_inputs_and_numbers() {
    let post = "uniform sampler2D scene; in vec2 uv; void main() { gl_FragColor = texture(scene, uv); }";
    let analysis = Unsaved(&[("a.frag", LIT), ("level.glsl", LEVEL), ("a.post.frag", post)]).analysed();
    assert_eq!(analysis.basis.files[0].path, Path::new("/shaders/a.frag"));
    let passes = analysis.passes.unwrap();
    let coverages: Vec<Coverage> = passes.iter().map(|pass| pass.coverage).collect();
    assert_eq!(coverages, [Coverage::Model, Coverage::Screen]);
    assert!(passes[0].graph.inputs.iter().any(|input| input.name == "lightDirection"));
    let level = passes[0].live.numbers.iter().find(|number| number.name == "LEVEL").unwrap();
    assert_eq!(level.literal.value, [0.5]);
}

#[test]
fn a_missing_include_is_an_error_and_is_waited_for() {
    let analysis = Unsaved(&[("a.frag", LIT)]).analysed();
    assert_eq!(analysis.passes.unwrap_err().code, Code::MissingInclude);
    assert!(analysis.basis.wanted.contains(&Wanted::File("/shaders/level.glsl".into())));
}

#[test]
fn a_reading_repeats_another_only_with_the_same_text_for_the_same_driver() {
    let before = Unsaved(&[("a.frag", LIT), ("level.glsl", LEVEL)]).analysed().basis;
    for (level, glsl_version, repeats) in [(LEVEL, 330, true), (LEVEL, 410, false), ("#define LEVEL 0.5", 330, false)] {
        let files = Unsaved(&[("a.frag", LIT), ("level.glsl", level)]);
        let reading = Reading::new(&files, &files.request(), &Choices::default(), glsl_version);
        assert_eq!(reading.repeats(&before), repeats);
    }
}

#[test]
fn an_input_that_no_stage_writes_is_found_without_a_driver() {
    let vertex = "in vec4 position; void main() { gl_Position = position; }";
    let analysis = Unsaved(&[("a.frag", LIT), ("level.glsl", LEVEL), ("a.vert", vertex)]).analysed();
    let errors = analysis.passes.unwrap()[0].unwritten_inputs();
    assert_eq!(errors.iter().map(|error| error.place.as_ref().unwrap().line).collect::<Vec<_>>(), [2]);
}
