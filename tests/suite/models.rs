//! Model files, written here byte by byte.

use image::RgbImage;
use serde_json::{Value as Json, json};

use crate::support::{Folder, Session, assert_near, painted};

pub const FRONT: &str = "--camera 0,0,3 --background 0,0,0";
/// Anticlockwise from the bottom left.
const SQUARE: [[f32; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
pub const OBJ_SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";

pub fn floats<const N: usize>(rows: &[[f32; N]]) -> Vec<u8> {
    rows.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// Red above and green below.
pub fn png() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = RgbImage::from_fn(1, 8, |_, y| if y < 4 { [255, 0, 0] } else { [0, 255, 0] }.into());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// The square as a fan, with a buffer that also holds UVs, colours, indices for a strip and then a fan, and an image.
pub fn gltf(change: impl Fn(&mut Json)) -> (Json, Vec<u8>) {
    let uvs = floats(&[[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]]);
    let views = [floats(&SQUARE), uvs, [0, 51, 255, 255].repeat(4), vec![0, 1, 3, 2, 0, 1, 2, 3], png()];
    let starts = views.iter().scan(0, |at, view| Some(std::mem::replace(at, *at + view.len())));
    let described =
        views.iter().zip(starts).map(|(view, at)| json!({ "buffer": 0, "byteOffset": at, "byteLength": view.len() }));
    let accessor = |view: usize, component: u32, ty: &str| json!({ "bufferView": view, "componentType": component, "count": 4, "type": ty });
    let mut root = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": views.concat().len() }],
        "bufferViews": described.collect::<Vec<_>>(),
        "accessors": [accessor(0, 5126, "VEC3"), accessor(1, 5126, "VEC2"), accessor(2, 5121, "VEC4"), accessor(3, 5121, "SCALAR")],
        "images": [{ "bufferView": 4, "mimeType": "image/png" }],
        "textures": [{ "source": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2 }, "mode": 6 }] }],
        "nodes": [{ "mesh": 0 }],
        "scenes": [{ "nodes": [0] }],
    });
    change(&mut root);
    (root, views.concat())
}

pub fn glb(change: impl Fn(&mut Json)) -> Vec<u8> {
    let (root, buffer) = gltf(change);
    let chunk = |kind: &[u8], mut data: Vec<u8>| {
        data.resize(data.len().next_multiple_of(4), b' ');
        [&(data.len() as u32).to_le_bytes(), kind, &data].concat()
    };
    let chunks = [chunk(b"JSON", root.to_string().into()), chunk(b"BIN\0", buffer)].concat();
    [b"glTF\x02\0\0\0", &(12 + chunks.len() as u32).to_le_bytes()[..], &chunks].concat()
}

pub fn primitive(root: &mut Json) -> &mut Json {
    &mut root["meshes"][0]["primitives"][0]
}

pub fn ply(format: &str, body: &[u8]) -> Vec<u8> {
    let header = format!(
        "ply\r\nformat {format} 1.0\r\nelement vertex 4\r\nproperty float x\r\nproperty float y\r\nproperty float z\r\n\
         element face 1\r\nproperty list uchar uchar vertex_indices\r\nend_header\r\n"
    );
    [header.as_bytes(), body].concat()
}

fn binary_stl() -> Vec<u8> {
    let facet = |[a, b, c]: [usize; 3]| [floats(&[[0.0; 3], SQUARE[a], SQUARE[b], SQUARE[c]]), vec![0; 2]].concat();
    [
        format!("{:<79}\n", "solid as some exporters have it").into(),
        vec![2, 0, 0, 0],
        facet([0, 1, 2]),
        facet([0, 2, 3]),
    ]
    .concat()
}

#[test]
fn every_format_gives_the_same_square_facing_the_same_way() {
    let folder = Folder::with("a.frag", painted("", "normal * 0.5 + 0.5"));
    let solid = |corners: [usize; 3]| {
        let vertices = corners.map(|corner| SQUARE[corner]).map(|[x, y, z]| format!("VERTEX {x} {y} {z}\n")).concat();
        format!("SOLID\nFACET NORMAL 0 0 0\nOUTER LOOP\n{vertices}ENDLOOP\nENDFACET\nENDSOLID\n")
    };
    let big_endian: Vec<u8> =
        SQUARE.as_flattened().iter().flat_map(|number| number.to_be_bytes()).chain([4, 0, 1, 2, 3]).collect();
    let (beside, buffer) = gltf(|root| root["buffers"][0]["uri"] = json!("the%20data.bin"));
    let escaped: String = buffer.iter().map(|byte| format!("%{byte:02x}")).collect();
    folder.write("The Data.BIN", &buffer);
    let sparse = json!({ "count": 4, "indices": { "bufferView": 3, "byteOffset": 4, "componentType": 5121 }, "values": { "bufferView": 0 } });
    let files: [(&str, Vec<u8>); 13] = [
        ("a.obj", format!("{OBJ_SQUARE}f 1 2 3 4").into()),
        ("b.OBJ", format!("\u{feff}{OBJ_SQUARE}f -4 -3 -2 -1 # a comment\r\n").into()),
        ("a.ply", ply("ascii", b"-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n4 0 1 2 3\n")),
        ("b.PLY", ply("binary_big_endian", &big_endian)),
        ("a.stl", (solid([0, 1, 2]) + &solid([0, 2, 3])).into()),
        ("b.Stl", binary_stl()),
        ("fan.GLB", glb(|_| {})),
        ("beside.gltf", beside.to_string().into()),
        (
            "inside.gltf",
            gltf(|root| root["buffers"][0]["uri"] = json!(format!("data:,{escaped}"))).0.to_string().into(),
        ),
        (
            "strip.glb",
            glb(|root| *primitive(root) = json!({ "attributes": { "POSITION": 0 }, "indices": 3, "mode": 5 })),
        ),
        ("mirrored.glb", glb(|root| root["nodes"][0]["scale"] = json!([-3, 3, 1]))),
        (
            "turned and back.glb",
            glb(
                |root| root["nodes"] = json!([{ "children": [1], "rotation": [0.6, 0, 0, 0.8] }, { "mesh": 0, "rotation": [-0.6, 0, 0, 0.8] }]),
            ),
        ),
        (
            "sparse.glb",
            glb(|root| {
                root["accessors"][0] = json!({ "componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse });
            }),
        ),
    ];
    let mut first = None;
    for (name, bytes) in files {
        folder.write(name, bytes);
        let picture = folder.render(&format!("a.frag '{name}' {FRONT}"));
        assert_near(picture.get_pixel(40, 50).0, [128, 128, 255]);
        let first = first.get_or_insert(picture.clone());
        assert!(first.iter().zip(picture.iter()).all(|(a, b)| a.abs_diff(*b) <= 1), "{name}");
    }
}

#[test]
fn a_concave_face_is_not_filled_in() {
    let folder = Folder::with("a.frag", painted("", "1.0"));
    folder.write(
        "u.obj",
        "v -3 -3 0\nv 3 -3 0\nv 3 3 0\nv 1 3 0\nv 1 -1 0\nv -1 -1 0\nv -1 3 0\nv -3 3 0\nf 1 2 3 4 5 6 7 8",
    );
    let picture = folder.render(&format!("a.frag u.obj {FRONT}"));
    assert_eq!([30, 48, 66].map(|x| picture.get_pixel(x, 42)[0]), [255, 0, 255]);
}

#[test]
fn gltf_gives_its_colours_its_images_the_right_way_up_and_its_packed_channels() {
    let material = json!([{ "pbrMetallicRoughness": {
        "baseColorFactor": [1, 0.2, 1, 1], "baseColorTexture": { "index": 0 },
        "metallicRoughnessTexture": { "index": 0 }, "roughnessFactor": 0.4,
    } }]);
    let folder = Folder::with(
        "m.glb",
        glb(|root| (root["materials"], primitive(root)["material"]) = (material.clone(), json!(0))),
    );
    for (declarations, color, above, below) in [
        ("in vec4 color;", "color", [0, 51, 255], [0, 51, 255]),
        (
            "uniform sampler2D albedo; uniform vec3 baseColor;",
            "texture(albedo, uv).rgb * baseColor",
            [255, 0, 0],
            [0, 51, 0],
        ),
        (
            "uniform sampler2D roughnessMap; uniform float roughness;",
            "texture(roughnessMap, uv).r * roughness",
            [0; 3],
            [102; 3],
        ),
        ("uniform sampler2D metallicRoughness;", "texture(metallicRoughness, uv)", [255, 0, 0], [0, 255, 0]),
        ("in vec3 tangent, bitangent;", "tangent.x, bitangent.y, 0", [255, 255, 0], [255, 255, 0]),
    ] {
        folder.write("a.frag", painted(declarations, color));
        let picture = folder.render(&format!("a.frag m.glb {FRONT}"));
        assert_near(picture.get_pixel(48, 34).0, above);
        assert_near(picture.get_pixel(48, 62).0, below);
    }
}

/// The lower right half is orange, and the other has a map.
fn two_materials(shader: &str) -> Folder {
    let folder = Folder::with("a.frag", shader);
    folder.write(
        "m.obj",
        format!("mtllib m.mtl\n{OBJ_SQUARE}vt 0 1\nvt 0 0.8\nusemtl a\nf 1 2 3\nusemtl b\nf 1/2 3/2 4/2"),
    );
    folder.write("m.mtl", "newmtl a\nKd 1 0.6 0\nnewmtl b\nKd 1 1 1\nmap_Kd -s 1 1 C:\\Users\\Paint Job.PNG");
    folder.write("paint job.png", png());
    folder
}

#[test]
fn each_part_feeds_its_own_material_unless_the_user_has_set_one() {
    let halves = |folder: &Folder, options: &str| {
        let picture = folder.render(&format!("a.frag m.obj {FRONT} {options}"));
        [picture.get_pixel(60, 60).0, picture.get_pixel(36, 36).0]
    };
    let by_map = two_materials(&painted("uniform sampler2D diffuseMap;", "texture(diffuseMap, uv)"));
    assert_eq!(halves(&by_map, ""), [[255, 153, 0], [255, 0, 0]]);
    assert_eq!(halves(&by_map, "--set diffuseMap=white"), [[255; 3]; 2]);
    let by_both =
        two_materials(&painted("uniform sampler2D diffuseMap; uniform vec3 Kd;", "Kd * texture(diffuseMap, uv).rgb"));
    assert_eq!(halves(&by_both, "--set Kd=0.2"), [[51; 3], [51, 0, 0]]);
    by_both.succeed("preset save p a.frag m.obj");
    assert_eq!(halves(&by_both, "--preset p"), [[255, 153, 0], [255, 0, 0]]);
}

#[test]
fn a_model_follows_all_its_files_and_no_save_of_the_shader_reloads_it() {
    let shader = |gain| painted("uniform vec3 Kd;", &format!("Kd * {gain}"));
    let folder = two_materials(&shader("1.0"));
    folder.write("m.obj", format!("mtllib m.mtl\n{OBJ_SQUARE}usemtl a\nf 1 2 3 4"));
    let mut session = Session::open(&folder, "a.frag");
    session.apply(relight::app::Command::Open(vec![folder.path("m.obj")]));
    session.until_shows([255, 153, 0]);
    folder.write("m.mtl", "newmtl a\nKd 0 1 1");
    session.until_shows([0, 255, 255]);
    session.rest();
    let loaded = session.state().document.scene().unwrap().model().id;
    folder.write("a.frag", shader("0.2"));
    session.until_shows([0, 51, 51]);
    folder.write("m.obj", "v 0 0 0\nf 1 2 3");
    session.until(|session| session.codes() == ["bad-model"]);
    session.rest();
    assert_eq!((session.state().document.scene().unwrap().model().id, session.colour()), (loaded, Some([0, 51, 51])));
}

#[test]
fn a_model_loads_without_what_is_missing_corrupt_or_on_a_network() {
    let folder = two_materials(&painted("", "1.0"));
    for (map, warning) in [
        ("gone.png", "unreadable gone.png"),
        ("m.obj", "bad-image m.obj"),
        ("\\\\host\\share\\a.png", "bad-model m.mtl"),
    ] {
        folder.write("m.mtl", format!("newmtl a\nnewmtl b\nmap_Kd {map}"));
        assert_eq!((folder.check("a.frag m.obj"), folder.colour("a.frag m.obj")), (vec![warning.to_owned()], [255; 3]));
    }
    std::fs::remove_file(folder.path("m.mtl")).unwrap();
    assert_eq!(
        (folder.check("a.frag m.obj"), folder.colour("a.frag m.obj")),
        (vec!["unreadable m.mtl".to_owned()], [255; 3])
    );
}

#[test]
fn a_bad_model_is_refused_with_its_name_and_the_cause() {
    let folder = Folder::with("a.frag", painted("", "1.0"));
    let huge = json!({ "componentType": 5126, "count": 4_000_000_000_u32, "type": "VEC3", "bufferView": 0 });
    let cases: [(&str, Vec<u8>, &str); 16] = [
        ("a.obj", format!("{OBJ_SQUARE}v 1 x 2").into(), "line 5"),
        ("b.obj", format!("{OBJ_SQUARE}f 1 2 -9").into(), "out of range"),
        ("a.ply", ply("ascii", b"0 0 0\n1 0 0\n0 1 0\n1 1 0\n3 0 1 7\n"), "index 7 is out of range"),
        ("b.ply", ply("binary_little_endian", &[0; 20]), "ends before its last vertex"),
        ("c.ply", b"ply\nformat ascii 1.0\nelement vertex 900000000\nproperty float x\nend_header\n".into(), "limit"),
        ("a.stl", binary_stl()[..150].into(), "ends before its last triangle"),
        ("b.stl", "<html>".into(), "not an STL"),
        ("a.glb", glb(|_| {})[..200].into(), "has 200 bytes"),
        (
            "b.glb",
            glb(|root| root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])),
            "KHR_draco_mesh_compression",
        ),
        ("c.glb", glb(|root| primitive(root)["attributes"]["POSITION"] = json!(9)), "accessor 9 is out of range"),
        ("d.glb", glb(|root| primitive(root)["attributes"]["POSITION"] = json!(1)), "wrong type"),
        ("e.glb", glb(|root| root["nodes"][0]["children"] = json!([0])), "its own ancestor"),
        ("f.glb", glb(|root| root["accessors"][0] = huge.clone()), "limit"),
        ("g.glb", glb(|root| root["buffers"][0]["uri"] = json!("https://example.com/a.bin")), "network"),
        ("i.glb", glb(|root| root["buffers"][0]["uri"] = json!("gone.bin")), "gone.bin: no such file"),
        ("h.glb", glb(|root| root["bufferViews"][0]["byteLength"] = json!(40)), "shorter"),
    ];
    for (name, bytes, cause) in cases {
        folder.write(name, bytes);
        let ran = folder.run(&format!("render a.frag {name} -o out.png"));
        assert!(
            ran.status == 1 && ran.err.contains(&format!("{name}: ")) && ran.err.contains(cause),
            "{name}: {}",
            ran.err
        );
    }
}

#[test]
fn no_cut_or_changed_byte_makes_a_loader_panic() {
    let folder = Folder::new();
    let textured = glb(|root| {
        root["materials"] = json!([{ "normalTexture": { "index": 0 } }]);
        (primitive(root)["material"], primitive(root)["indices"]) = (json!(0), json!(3));
    });
    let text = ply("ascii", b"-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n4 0 1 2 3\n");
    for (name, whole) in [
        ("a.glb", textured),
        ("a.stl", binary_stl()),
        ("a.ply", text),
        ("a.obj", format!("{OBJ_SQUARE}f 1 2 3 4").into()),
    ] {
        let mut loaded = [0; 2];
        for at in 0..whole.len() {
            let changed = |byte| [&whole[..at], &[byte], &whole[at + 1..]].concat();
            for bytes in [whole[..at].to_vec(), changed(b'0'), changed(b'9')] {
                folder.write(name, bytes);
                loaded[usize::from(
                    relight::model::scene::load::load(&folder.path(name), &Default::default()).model.is_ok(),
                )] += 1;
            }
        }
        assert!(loaded[0] > 0 && loaded[1] > 0, "{name}");
    }
}

#[test]
fn a_dense_model_is_drawn_whole() {
    const CELLS: usize = 240;
    let vertices = (0..=CELLS).flat_map(|y| (0..=CELLS).map(move |x| format!("v {x} {y} 0\n")));
    let corners = (0..CELLS).flat_map(|y| (0..CELLS).map(move |x| y * (CELLS + 1) + x + 1));
    let faces = corners.map(|at| format!("f {at} {} {} {}\n", at + 1, at + CELLS + 2, at + CELLS + 1));
    let folder = Folder::with("dense.obj", vertices.chain(faces).collect::<String>());
    folder.write("coarse.obj", format!("{OBJ_SQUARE}f 1 2 3 4"));
    folder.write("a.frag", painted("", "1.0"));
    assert!(
        folder.render(&format!("a.frag dense.obj {FRONT}")) == folder.render(&format!("a.frag coarse.obj {FRONT}"))
    );
}

#[test]
fn a_plys_faces_may_have_texture_coordinates_of_their_own() {
    let text = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement face 1\n\
        property list uchar int vertex_indices\nproperty list uchar float texcoord\nend_header\n\
        -1 -1 0\n1 -1 0\n0 1 0\n3 0 1 2 6 0.2 0.4 0.2 0.4 0.2 0.4\n";
    let folder = Folder::with("a.ply", text);
    folder.write("a.frag", painted("", "uv, 0"));
    assert_eq!(folder.colour("a.frag a.ply --camera 0,0,3"), [51, 102, 0]);
}

#[test]
fn a_material_that_its_library_lacks_is_a_warning() {
    let folder = Folder::with("a.obj", "mtllib a.mtl\nusemtl oak\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("a.mtl", "newmtl ash\nKd 1 0 0\n");
    folder.write("a.frag", painted("", "1.0"));
    assert!(folder.run("check a.frag a.obj").err.contains("no material `oak`"));
}
