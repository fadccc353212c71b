//! The many ways in which exporters write the same model, and the warnings for what is left out of one.

use glam::{Vec2, Vec3, Vec4};
use image::RgbImage;
use relight::app::Command;
use relight::base::interface::Mesh;
use relight::model::scene::load::load;
use relight::model::scene::{Material, Model, ModelSource, Quantity};
use serde_json::json;

use crate::gltf_forms::add_accessor;
use crate::models::{FRONT, OBJ_SQUARE, floats, glb, ply, png, primitive};
use crate::support::{Folder, Session, assert_near, painted};

const MAPPED_SQUARE: &str = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4\n";

pub struct Opened {
    pub model: Model,
    /// The messages of all its warnings.
    pub warnings: String,
}

impl Opened {
    #[track_caller]
    pub fn of(folder: &Folder, name: &str) -> Self {
        let attempt = load(&folder.path(name), &Default::default());
        let warnings = attempt.warnings.iter().map(|warning| format!("{}\n", warning.message)).collect();
        Self { model: attempt.model.unwrap(), warnings }
    }

    #[track_caller]
    pub fn from_bytes(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self::of(&Folder::with(name, bytes), name)
    }

    pub fn mesh(&self) -> &Mesh {
        &self.model.parts[0].mesh
    }

    pub fn material(&self) -> &Material {
        &self.model.parts[0].material
    }

    /// The position of each corner of each triangle, scaled so that the square runs from -1 to 1.
    pub fn corners(&self) -> Vec<[i32; 3]> {
        let corner = |index: &u32| (self.mesh().positions[*index as usize] * 2_f32.sqrt()).round().as_ivec3().into();
        self.mesh().indices.iter().map(corner).collect()
    }
}

pub const SQUARE_CORNERS: [[i32; 3]; 6] = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, -1, 0], [1, 1, 0], [-1, 1, 0]];

/// The square, with the material `a` from a library of that text. `a.png` is red above and green below.
fn with_library(text: &str) -> Folder {
    let folder = Folder::with("m.obj", format!("mtllib m.mtl\n{OBJ_SQUARE}{MAPPED_SQUARE}"));
    folder.write("m.mtl", text);
    folder.write("a.png", png());
    folder
}

/// What one sampler shows on the square, at four heights from the top down.
pub fn down_the_square(folder: &Folder, model: &str, sampler: &str) -> [[u8; 3]; 4] {
    folder.write("a.frag", painted(&format!("uniform sampler2D {sampler};"), &format!("textureLod({sampler}, uv, 0)")));
    let picture = folder.render(&format!("a.frag {model} {FRONT}"));
    [27, 41, 54, 68].map(|y| picture.get_pixel(48, y).0.map(|level| if level > 127 { 255 } else { 0 }))
}

pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];

#[test]
fn every_spelling_of_an_obj_gives_the_same_square_and_no_warning() {
    let plain = format!("{OBJ_SQUARE}f 1 2 3 4\n");
    for text in [
        plain.replace("2 3", "2 \\\n 3"),
        plain.replace("2 3", "2\\ \r\n3"),
        plain.replace('\n', "\r"),
        plain.replace(' ', "\t "),
        plain.to_uppercase(),
        plain.replace(" 0\n", " 0 0.5\n"),
        plain.replace(" 0\n", " 0,0# a comment\n"),
        plain.replace("1 1 0", "1. +1e0 .0"),
        format!("# from C:\\models\\\n{plain}\u{1a}"),
        format!("usemtl \ng\no\ns\n{plain}"),
        format!("f 1 2 3 4\n{OBJ_SQUARE}"),
        format!("{OBJ_SQUARE}f 1/1/1 2/2/2 3/3/3 4/4/4"),
        format!("{OBJ_SQUARE}vt 0\nvt 1 0 0\nvn -1.#IND00 nan 0\nf 1/1/1 2/2/1 3/1/ 4/1"),
        "v 100000001 1 0\nv 100000003 1 0\nv 100000003 3 0\nv 100000001 3 0\nf 1 2 3 4".to_owned(),
    ] {
        let opened = Opened::from_bytes("a.obj", &text);
        assert_eq!(opened.corners(), SQUARE_CORNERS, "{text}");
        assert!(opened.mesh().normals.iter().all(|normal| normal.abs_diff_eq(Vec3::Z, 1e-6)), "{text}");
        assert!(opened.mesh().colors.is_empty(), "{text}");
        assert_eq!(opened.warnings, "", "{text}");
    }
}

#[test]
fn vertex_colours_may_be_shares_or_bytes() {
    for color in ["1 0.2 0", "255 51 0", "255 51 0 255"] {
        let opened = Opened::from_bytes("a.obj", OBJ_SQUARE.replace(" 0\n", &format!(" 0 {color}\n")) + "f 1 2 3 4");
        assert_eq!(opened.mesh().colors, [Vec4::new(1.0, 0.2, 0.0, 1.0); 4]);
    }
}

#[test]
fn lines_points_and_curves_are_named_and_never_filled() {
    let rest = "l 1 2 3 4 1\np 1\ncstype bezier\nshadow_obj a.obj\n";
    let opened = Opened::from_bytes("a.obj", format!("{OBJ_SQUARE}{rest}f 1 2 3"));
    assert_eq!(opened.model.triangles(), 1);
    assert!(opened.warnings.ends_with("left out: `shadow_obj`, curves and curved surfaces, lines, points\n"));

    let folder = Folder::with("a.obj", format!("{OBJ_SQUARE}l 1 2 3 4 1"));
    let fault = load(&folder.path("a.obj"), &Default::default()).model.unwrap_err();
    assert!(fault.message.ends_with("there are no triangles in it, and the rest is left out: lines"));
}

#[test]
fn smoothing_groups_decide_which_edges_are_sharp() {
    // Two faces meet along the Y axis, at 90° when the depth is 1 and at 23° when it is 0.2.
    for (depth, first, second, is_smooth) in [
        (1.0, "", "", false),
        (0.2, "", "", true),
        (1.0, "s 1", "", true),
        (1.0, "s 1", "g other\nusemtl default", true),
        (0.2, "s 1", "s 2", false),
        (0.2, "s off", "", false),
    ] {
        let text = format!("v 0 0 0\nv 0 1 0\nv -1 0 -{depth}\nv 1 0 -{depth}\n{first}\nf 1 2 3\n{second}\nf 2 1 4");
        let opened = Opened::from_bytes("a.obj", &text);
        let on_the_edge = opened.mesh().normals[opened.mesh().indices[0] as usize];
        assert_eq!(on_the_edge.abs_diff_eq(Vec3::Z, 1e-5), is_smooth, "{text}");
    }
}

#[test]
fn faces_with_normals_keep_them_beside_faces_with_none() {
    let opened = Opened::from_bytes("a.obj", format!("{OBJ_SQUARE}vn 1 0 0\nf 1//1 2//1 3//1\nf 1 3 4"));
    assert_eq!(opened.mesh().normals, [[Vec3::X; 3], [Vec3::Z; 3]].concat());
}

#[test]
fn every_spelling_of_a_colour_is_read() {
    for (text, color) in [
        ("newmtl a\nKd 0.5", [0.5, 0.5, 0.5, 1.0]),
        ("NEWMTL A\r\n\tKD 1 .5 0 # orange\r\n", [1.0, 0.5, 0.0, 1.0]),
        ("newmtl a\nKd 1 \\\n0 0\nmap_Kd \nd -halo 0.25", [1.0, 0.0, 0.0, 0.25]),
        ("Kd 0 0 1\nnewmtl a # red\nKd 1 0 0\nTr 0.25\nillum 2\nNi 1.45\nPc 0", [1.0, 0.0, 0.0, 0.75]),
    ] {
        let opened = Opened::of(&with_library(text), "m.obj");
        assert_eq!(opened.material().value(Quantity::Color), Some(color.into()), "{text}");
        assert_eq!(opened.warnings, "", "{text}");
    }
}

#[test]
fn a_statement_that_is_not_understood_costs_only_itself() {
    let text = "newmtl a\nKs spectral sun.rfl\nKd 0 1 0\nmap_Ns a.png\nmap_Kd -boost 2 a.png";
    let opened = Opened::of(&with_library(text), "m.obj");
    assert_eq!(opened.material().value(Quantity::Color), Some(Vec4::new(0.0, 1.0, 0.0, 1.0)));
    assert!(opened.material().map(Quantity::Color).is_some());
    assert!(opened.warnings.contains("m.mtl: line 2: `spectral` is not a number"), "{}", opened.warnings);
    assert!(opened.warnings.contains("m.mtl: left out: `map_Ns`, the map option `-boost`"), "{}", opened.warnings);
}

#[test]
fn one_line_may_name_several_libraries_and_folders_may_differ_in_case() {
    let folder = Folder::with("m.obj", format!("mtllib one.mtl the other.MTL\n{OBJ_SQUARE}{MAPPED_SQUARE}"));
    folder.write("one.mtl", "newmtl b");
    folder.write("the other.mtl", "newmtl a\nmap_kd MAPS\\A.png");
    folder.write("maps/a.png", png());
    assert_eq!(down_the_square(&folder, "m.obj", "diffuseMap"), [RED, RED, GREEN, GREEN]);
    assert_eq!(Opened::of(&folder, "m.obj").warnings, "");
}

#[test]
fn each_map_of_an_mtl_has_its_own_scale_and_offset() {
    for (of_color, of_specular, color, specular) in [
        ("-s 1 2", "-s 1 2", [RED, GREEN, RED, GREEN], [RED, GREEN, RED, GREEN]),
        ("-o 0 0.5 0", "", [GREEN, GREEN, RED, RED], [RED, RED, GREEN, GREEN]),
        ("-s 1 2 1", "", [RED, GREEN, RED, GREEN], [RED, RED, GREEN, GREEN]),
        ("-s 1 2 -o 0 0.5", "-s 1 0.4", [GREEN, RED, GREEN, RED], [GREEN; 4]),
        ("", "-clamp on -s 1 2", [RED, RED, GREEN, GREEN], [RED, RED, RED, GREEN]),
    ] {
        let folder = with_library(&format!("newmtl a\nmap_Kd {of_color} a.png\nmap_Ks {of_specular} a.png"));
        assert_eq!(down_the_square(&folder, "m.obj", "diffuseMap"), color, "{of_color}");
        assert_eq!(down_the_square(&folder, "m.obj", "specularMap"), specular, "{of_specular}");
    }
}

#[test]
fn a_maps_levels_and_steepness_are_applied() {
    let folder = with_library("newmtl a\nmap_Kd -mm 0.2 0.4 a.png\nbump -bm 0.5 slope.png");
    // The normal (0.6, 0, 0.8).
    RgbImage::from_pixel(2, 2, [204, 128, 230].into()).save(folder.path("slope.png")).unwrap();
    let opened = Opened::of(&folder, "m.obj");
    let first_texel = |quantity| opened.material().map(quantity).unwrap().0.texel(0, 0).truncate();
    assert!(first_texel(Quantity::Color).abs_diff_eq(Vec3::new(0.2, 0.6, 0.2), 0.01));
    assert!(first_texel(Quantity::Normal).abs_diff_eq(Vec3::new(0.3, 0.0, 0.8).normalize() * 0.5 + 0.5, 0.01));
}

#[test]
fn tangents_point_apart_on_the_two_sides_of_a_mirrored_seam() {
    let vertices =
        "v -1 -1 0\nv 0 -1 0\nv 1 -1 0\nv -1 1 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\n";
    let folder = Folder::with("m.obj", format!("{vertices}f 1/1/1 2/2/1 5/3/1 4/4/1\nf 2/2/1 3/1/1 6/4/1 5/3/1"));
    folder.write("a.frag", painted("in vec3 tangent, bitangent;", "vec3(tangent.x, bitangent.y, 0) * 0.5 + 0.5"));
    let picture = folder.render(&format!("a.frag m.obj {FRONT}"));
    assert_near(picture.get_pixel(46, 48).0, [255, 255, 128]);
    assert_near(picture.get_pixel(50, 48).0, [0, 255, 128]);
}

#[test]
fn a_spherical_map_does_not_run_backwards_behind_the_model() {
    let opened =
        Opened::from_bytes("a.obj", "v -1 -1 -4\nv 1 -1 -4\nv 1 1 -4\nv 0 0 4\nv 1 0 4\nv 0 1 4\nf 3 2 1\nf 4 5 6");
    let [a, b, c] = opened.mesh().triangles()[0].map(|index| opened.mesh().uvs[index as usize].x);
    let width = 2.0 * 0.25_f32.atan() / std::f32::consts::TAU;
    assert!((a.max(b).max(c) - a.min(b).min(c) - width).abs() < 1e-4);
}

#[test]
fn every_spelling_of_a_ply_gives_the_same_square_and_no_warning() {
    let plain = String::from_utf8(ply("ascii", b"-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n4 0 1 2 3\n")).unwrap();
    for text in [
        plain.replace("-1 ", "-.5 ").replace("\n1 ", "\n.5 ").replace(" 1 0", " +5e-1 0."),
        plain.replace("element vertex", "Created in a scanner, é\n\ncomment\nobj_info 1\nelement vertex"),
        plain.replace("ascii 1.0", "ascii 1.0 { a remark }").replace("-1 -1 0\n", "\n  -1\t-1 0 { first }\n\n"),
        plain.replace("\r\n", "\n").replace('\n', "\r"),
        plain.replace("float", "float64").replace("vertex_indices", "vertex_index"),
        format!("\u{feff}{}", plain.to_uppercase().trim_end()),
    ] {
        let opened = Opened::from_bytes("a.ply", &text);
        assert_eq!(opened.corners(), SQUARE_CORNERS, "{text}");
        assert_eq!(opened.warnings, "", "{text}");
    }
}

#[test]
fn binary_data_may_start_with_the_byte_of_a_line_feed() {
    let first = f32::from_bits((-1_f32).to_bits() + u32::from(b'\n'));
    let body =
        [floats(&[[first, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]]), vec![4, 0, 1, 2, 3]];
    let header = String::from_utf8(ply("binary_little_endian", b"")).unwrap();
    for ending in ["\r\n", "\n", "\r"] {
        let bytes = [header.replace("\r\n", ending).into_bytes(), body.concat()].concat();
        assert_eq!(Opened::from_bytes("a.ply", bytes).corners(), SQUARE_CORNERS);
    }
}

/// The four vertices of the square with a `quality`, and then other elements.
fn ply_with(declarations: &str, records: &str) -> String {
    format!(
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
         property float quality\n{declarations}\nend_header\n-1 -1 0 1\n1 -1 0 1\n1 1 0 1\n-1 1 0 1\n{records}"
    )
}

#[test]
fn a_ply_may_have_strips_and_names_what_else_it_has() {
    let declarations =
        "element tristrips 1\nproperty list int int vertex_indices\nelement edge 1\nproperty int vertex1";
    let opened = Opened::from_bytes("a.ply", ply_with(declarations, "5 0 1 3 2 -1\n0\n"));
    assert_eq!(opened.mesh().indices, [0, 1, 3, 1, 2, 3]);
    assert!(opened.warnings.ends_with("left out: the element `edge`, the vertex property `quality`\n"));
}

#[test]
fn a_plys_faces_may_have_colours_and_textures_of_their_own() {
    let declarations = "comment TextureFile a.png\ncomment TextureFile b.png\nelement face 2\n\
        property list uchar int vertex_indices\nproperty list uchar float texcoord\nproperty int texnumber\n\
        property uchar red\nproperty uchar green\nproperty uchar blue";
    let records = "3 0 1 2 6 0 0 1 0 1 1 0 255 0 0\n3 0 2 3 6 0 0 1 1 0 1 1 0 0 255\n";
    let folder = Folder::with("a.ply", ply_with(declarations, records));
    RgbImage::new(1, 1).save(folder.path("a.png")).unwrap();
    RgbImage::new(2, 2).save(folder.path("b.png")).unwrap();
    let parts = Opened::of(&folder, "a.ply").model.parts;
    assert_eq!(parts[0].mesh.colors, [Vec4::new(1.0, 0.0, 0.0, 1.0); 3]);
    assert_eq!(parts[1].mesh.colors, [Vec4::new(0.0, 0.0, 1.0, 1.0); 3]);
    assert_eq!(parts[1].mesh.uvs, [Vec2::ZERO, Vec2::ONE, Vec2::Y]);
    assert_eq!(parts[1].material.map(Quantity::Color).unwrap().0.size.width, 2);
}

#[test]
fn every_spelling_of_an_stl_gives_the_same_square() {
    let vertices = OBJ_SQUARE.replace('v', "vertex");
    let plain = format!("solid a b\nfacet normal 0 0 1\nouter loop\n{vertices}endloop\nendfacet\nendsolid a b\n");
    let utf_16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [plain.replace('\n', "\r"), plain.replace("\nv", " v"), plain.replace("0 0 1", "-1.#IND nan 0")];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf_16]) {
        let opened = Opened::from_bytes("a.stl", bytes);
        assert_eq!(opened.corners(), SQUARE_CORNERS);
        assert_eq!(opened.warnings, "");
    }
}

/// A square of side 2 with the unit vector `normal`.
fn square_facing(normal: Vec3) -> String {
    let (across, up) = normal.any_orthonormal_pair();
    let corners = [-across - up, across - up, across + up, up - across];
    corners.map(|corner| format!("v {} {} {}\n", corner.x, corner.y, corner.z)).concat() + "f 1 2 3 4"
}

#[test]
fn a_flat_model_is_first_seen_from_its_face_unless_a_camera_is_given() {
    let folder = Folder::with("a.frag", painted("", "gl_FrontFacing, 1, 0"));
    let fronts = |options: &str| {
        let picture = folder.render(&format!("a.frag a.obj {options}"));
        picture.pixels().filter(|pixel| pixel.0 == [255, 255, 0]).count()
    };
    for normal in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_Y, Vec3::NEG_Z, Vec3::new(-0.6, 0.8, 0.0)] {
        folder.write("a.obj", square_facing(normal));
        // From straight ahead it would cover 2,030 pixels.
        assert!(fronts("") > 1800, "{normal}");
    }
    assert_eq!(fronts("--camera 0,-3,0"), 0);
}

#[test]
fn the_camera_turns_to_a_flat_model_in_the_window_and_back_for_the_next() {
    let folder = Folder::with("a.frag", painted("", "1.0"));
    folder.write("side.obj", square_facing(Vec3::X));
    folder.write("front.obj", square_facing(Vec3::Z));
    let mut session = Session::open(&folder, "a.frag");
    for (name, normal) in [("side.obj", Vec3::X), ("front.obj", Vec3::Z)] {
        session.apply(Command::SetModel(ModelSource::File(folder.path(name))));
        assert!(session.state().document.settings.camera().forward().dot(normal) < -0.9, "{name}");
    }
}

#[test]
fn a_presets_camera_is_kept_for_a_flat_model() {
    let folder = Folder::with("a.frag", painted("", "1.0"));
    folder.write("side.obj", square_facing(Vec3::X));
    folder.succeed("preset save p a.frag side.obj --camera 0,0,3");
    let mut session = Session::open(&folder, "a.frag");
    session.apply(Command::SetModel(ModelSource::named("sphere", &folder.path(""))));
    session.apply(Command::LoadPreset("p".into()));
    assert_eq!(session.state().document.scene().unwrap().model().triangles(), 2);
    assert_eq!(session.state().document.settings.camera().eye, Vec3::new(0.0, 0.0, 3.0));
}

#[test]
fn no_cut_or_changed_byte_in_a_library_a_skin_or_a_face_makes_a_loader_panic() {
    let folder = with_library("");
    let library = "newmtl a\nKd 1 é\nmap_Kd -s 1 2 -o 1 -mm 0 1 a.png\nbump -bm 1 -s 3e0 -imfchan r a.png # é";
    let skinned = glb(|root| {
        primitive(root)["attributes"]["JOINTS_0"] = add_accessor(root, &[0; 16], 5121, "VEC4").into();
        primitive(root)["attributes"]["WEIGHTS_0"] = json!(2);
        primitive(root)["targets"] = json!([{ "POSITION": 0, "NORMAL": 0 }]);
        root["nodes"] = json!([{ "mesh": 0, "skin": 0, "weights": [1] }, {}]);
        root["skins"] = json!([{ "joints": [1] }]);
    });
    let declarations = "element face 1\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n\
        property int texnumber\nelement tristrips 1\nproperty list int int vertex_indices";
    for (name, model, whole) in [
        ("m.mtl", "m.obj", library.into()),
        ("a.glb", "a.glb", skinned),
        ("a.ply", "a.ply", ply_with(declarations, "3 0 1 2 6 0 0 1 0 1 1 1\n4 0 1 3 2\n").into_bytes()),
        ("a.obj", "a.obj", format!("{OBJ_SQUARE}vn 0 0 1\ns 1\n{MAPPED_SQUARE}f -1//1 2//-1 3//1").into()),
    ] {
        let mut complaints = 0;
        for at in 0..whole.len() {
            let changed = |byte| [&whole[..at], &[byte], &whole[at + 1..]].concat();
            for bytes in [whole[..at].to_vec(), changed(b'0'), changed(b'9'), changed(b'-')] {
                folder.write(name, bytes);
                let attempt = load(&folder.path(model), &Default::default());
                complaints += usize::from(attempt.model.is_err() || !attempt.warnings.is_empty());
            }
        }
        assert!(complaints > whole.len(), "{name}");
    }
}
