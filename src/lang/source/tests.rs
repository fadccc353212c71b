use std::io;
use std::path::{Component, Path, PathBuf};

use super::*;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::Stage;
use crate::base::watch::Wanted;

struct Memory(Vec<(&'static str, &'static str)>);

impl Reader for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.0.iter().find(|file| Path::new(file.0) == self.identity(path));
        found.map(|file| file.1.into()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries: Vec<_> =
            self.0.iter().map(|file| PathBuf::from(file.0)).filter(|path| path.parent() == Some(folder)).collect();
        if entries.is_empty() { Err(io::ErrorKind::NotADirectory.into()) } else { Ok(entries) }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let mut plain = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                plain.pop();
            } else {
                plain.push(part);
            }
        }
        plain
    }
}

const VERTEX: &str = "out vec3 n; void main() { gl_Position = vec4(0); }";
const FRAGMENT: &str = "in vec3 n; void main() {}";

fn gather(files: &mut Files, paths: &[PathBuf], folders: &[PathBuf]) -> Result<Vec<StageText>, Diagnostic> {
    let chosen = pairing::choose(files, paths, |_, _| None)?;
    read_stages(files, &chosen, include::Search::in_folders(folders))
}

/// Opens the first file, with `/inc` as the include folder.
fn open(files: &[(&'static str, &'static str)]) -> Result<Vec<StageText>, Diagnostic> {
    gather(&mut Files::new(&Memory(files.into())), &[files[0].0.into()], &["/inc".into()])
}

fn words(stage: &StageText) -> String {
    stage.text.as_str().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn file_names(stages: &[StageText]) -> Vec<String> {
    stages.iter().map(|stage| stage.text.files().next().unwrap().name()).collect()
}

#[test]
fn either_stage_finds_its_partner_by_name() {
    let pairs = [
        ("/s/a.vert", "/s/a.frag"),
        ("/s/1.2.a.vs", "/s/1.2.a.fs"),
        ("/s/a.vert.glsl", "/s/a.frag.glsl"),
        ("/s/VertexShader.txt", "/s/FragmentShader.txt"),
    ];
    for (vertex, fragment) in pairs {
        let mut files = [(vertex, VERTEX), (fragment, FRAGMENT), ("/s/0.vert", VERTEX), ("/s/0.frag", FRAGMENT)];
        for _ in 0..2 {
            assert_eq!(file_names(&open(&files).unwrap()), [&vertex[3..], &fragment[3..]]);
            files.swap(0, 1);
        }
    }
}

#[test]
fn a_shared_vertex_shader_is_found_by_its_outputs() {
    let files = [("/s/toon.frag", FRAGMENT), ("/s/a.vert", "out vec2 n; void main() {}"), ("/s/common.vert", VERTEX)];
    assert_eq!(file_names(&open(&files).unwrap()), ["common.vert", "toon.frag"]);
}

#[test]
fn one_file_splits_in_each_convention() {
    for text in [
        "#shader vertex\nvoid main() { V; }\n#shader fragment\nvoid main() { F; }",
        "#type pixel\nvoid main() { F; }\n#type vertex\nvoid main() { V; }",
        "#version 330\nvoid main() { gl_Position = V; }\n// Fragment\n#version 330\nvoid main() { F; }",
        "void main() { gl_Position = V; }\nvoid main() { F; }",
    ] {
        let stages = open(&[("/s/a.glsl", text)]).unwrap();
        let seen: Vec<_> = stages
            .iter()
            .map(|stage| (stage.stage, words(stage).contains("V;"), words(stage).contains("F;")))
            .collect();
        assert_eq!(seen, [(Stage::Vertex, true, false), (Stage::Fragment, false, true)], "{text}");
    }
    let stages = open(&[("/s/a.glsl", "#ifdef VS_BUILD\nvoid main() {}\n#else\nvoid main() {}\n#endif")]).unwrap();
    assert_eq!(stages.iter().map(|stage| stage.selector.as_deref()).collect::<Vec<_>>(), [Some("VS_BUILD"), None]);
}

#[test]
fn includes_nest_resolve_from_their_own_file_and_come_once() {
    let files = [
        ("/s/a.frag", "#include \"lib/b.glsl\"\n#include <c.glsl>\n#include “d.glsl”\nA"),
        ("/s/lib/b.glsl", "#include \"..\\c.glsl\"\nB"),
        ("/s/c.glsl", "#pragma once\nC"),
        ("/inc/c.glsl", "wrong"),
        ("/inc/d.glsl", "D"),
    ];
    let stage = &open(&files).unwrap()[0];
    assert_eq!(words(stage), "C B D A");
    let at = stage.text.as_str().find('B').unwrap();
    assert_eq!(stage.text.place(at..at + 1).unwrap().to_string(), "/s/lib/b.glsl:2:1");
}

#[test]
fn a_conditional_include_neither_fails_nor_uses_up_the_file() {
    let files =
        [("/s/a.frag", "#ifdef X\n#include \"b\"\n#include \"gone\"\n#endif\n#include \"b\""), ("/s/b", "BODY")];
    let text = words(&open(&files).unwrap()[0]);
    assert_eq!((text.matches("#define RLX_INCLUDED_0 BODY #endif").count(), text.matches("#error").count()), (2, 1));
}

#[test]
fn a_cycle_is_an_error_unless_it_is_guarded() {
    let error = open(&[("/s/a.frag", "#include \"b\""), ("/s/b", "\n#include \"a.frag\"")]).unwrap_err();
    assert_eq!((error.code, error.place.unwrap().to_string().as_str()), (Code::IncludeCycle, "/s/b:2:1"));
    assert!(open(&[("/s/a.frag", "#include \"b\""), ("/s/b", "#ifndef B\n#define B\n#include \"b\"\n#endif")]).is_ok());
}

#[test]
fn every_place_where_a_missing_include_could_appear_is_wanted() {
    let memory = Memory(vec![("/s/a.frag", "#include \"new.glsl\"")]);
    let mut files = Files::new(&memory);
    assert_eq!(gather(&mut files, &["/s".into()], &["/inc".into()]).unwrap_err().code, Code::MissingInclude);
    assert!(["/s/new.glsl", "/inc/new.glsl"].iter().all(|path| files.wanted.contains(&Wanted::File(path.into()))));
}

#[test]
fn places_survive_splices() {
    let text = open(&[("/s/a.frag", "one two\nthree")]).unwrap().remove(0).text;
    let text =
        text.spliced(vec![Splice::new(4..7, "2\n2"), Splice::insert(0, "zero\n")]).spliced(vec![Splice::new(5..8, "")]);
    let place = |word: &str| {
        text.as_str().find(word).and_then(|at| text.place(at..at + 1)).map(|place| (place.line, place.column))
    };
    assert_eq!([place("zero"), place("2"), place("three")], [None, Some((1, 5)), Some((2, 1))]);
}
