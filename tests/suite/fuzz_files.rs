//! Our own readers of models, presets, lessons and pasted pages, on mutations of our own examples.

use std::path::Path;

use relight::lang::source::{File, page};
use relight::model::scene::load::load;
use relight::model::store::lesson::Lesson;
use relight::model::store::{decode, encode};

use crate::fuzzer::fuzz;
use crate::models::{OBJ_SQUARE, gltf, ply};
use crate::support::Folder;

#[test]
fn models() {
    let folder = Folder::new();
    let (root, buffer) = gltf(|root| root["buffers"][0]["uri"] = "a.bin".into());
    folder.write("a.bin", buffer);
    let library = "newmtl a\nKd 1 0 0\nmap_Kd -s 1 2 -o 1 a.png\n";
    let seeds = [
        &format!("mtllib a.mtl\n{OBJ_SQUARE}vt 0 0\nvn 0 0 1\ns 1\nusemtl a\nf 1/1/1 2/1/1 3/1/1 -1/1/1\n{library}"),
        &String::from_utf8(ply("ascii", b"-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n4 0 1 2 3\n")).unwrap(),
        "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n",
        &root.to_string(),
    ];
    // Whichever formats take the text must give a mesh whose indices are in range.
    let formats_that_take = |text: &str| {
        folder.write("a.mtl", text);
        let takes = |name: &&str| {
            folder.write(name, text);
            let Ok(model) = load(&folder.path(name), &Default::default()).model else { return false };
            for mesh in model.parts.iter().map(|part| &part.mesh) {
                assert!(mesh.indices.iter().all(|&index| (index as usize) < mesh.positions.len()));
            }
            true
        };
        ["a.obj", "a.ply", "a.stl", "a.gltf"].into_iter().filter(takes).count()
    };
    for seed in seeds {
        assert!(formats_that_take(seed) > 0, "{seed}");
    }
    let words = "f 1 2|/|v |-bm|element face 9|property list int int a|binary_little_endian|vertex |\"count\":0,|9";
    fuzz(&seeds, words, |text| _ = formats_that_take(text));
}

#[test]
fn presets() {
    let manual = include_str!("../../docs/presets.md");
    let (seed, _) = manual.split_once("```toml\n").unwrap().1.split_once("```").unwrap();
    let read = |text: &str| decode(&File::new(Path::new("/a.toml"), text.into()), Path::new("/"));
    assert!(read(seed).is_ok());
    fuzz(&[seed], "[values]|[[view]]|a = |{ value = 1 }|inf|true|'|a.b|1979-05-27", |text| {
        let Ok(stored) = read(text) else { return };
        let written = encode(&stored, Path::new("/"), text);
        assert!(read(&written).is_ok(), "{written}");
    });
}

#[test]
fn lessons_and_pages() {
    let folder = Folder::new();
    let lesson = include_str!("../../shaders/spot.md");
    let article = format!("{lesson}\nThe shader:\n{}\nThat is all.", include_str!("../../shaders/point.frag"));
    assert!(page::code_in(&article).is_some());
    fuzz(&[lesson, &article], "```|`|**|- |> |[a](b)|## |void main() {|#version 330|12 ", |text| {
        folder.write("a.md", text);
        assert!(Lesson::beside(&folder.path("a.frag")).unwrap().is_some());
        assert!(page::code_in(text).is_none_or(|code| !code.trim().is_empty()));
    });
}
