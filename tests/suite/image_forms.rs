//! The many ways in which programs store the same picture, and the same cube map.

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, WritableImage};
use glam::{Vec3, Vec4};
use image::{ImageEncoder, Rgb, RgbImage, imageops};
use relight::base::interface::Image;
use relight::model::scene::images::{decode, load, load_with_warnings};

use crate::support::{Folder, Session, assert_near, flat, painted};

/// Three texels by two, all different.
fn picture() -> RgbImage {
    RgbImage::from_fn(3, 2, |x, y| Rgb([64 * x as u8, 128 * y as u8, 128]))
}

#[track_caller]
fn assert_is_the_picture(image: &Image, context: &str) {
    assert_eq!([image.size.width, image.size.height], [3, 2], "{context}");
    for (x, y, wanted) in picture().enumerate_pixels() {
        let wanted = Vec3::from(wanted.0.map(f32::from)) / 255.0;
        assert!(image.texel(x, 1 - y).truncate().abs_diff_eq(wanted, 0.01), "{context}: at {x},{y}");
    }
}

/// The picture with its rows stored from the side that EXIF's `orientation` names.
fn stored(orientation: u8) -> RgbImage {
    let (width, height) = if orientation > 4 { (2, 3) } else { (3, 2) };
    RgbImage::from_fn(width, height, |column, row| {
        let [x, y] = match orientation {
            1 => [column, row],
            2 => [2 - column, row],
            3 => [2 - column, 1 - row],
            4 => [column, 1 - row],
            5 => [row, column],
            6 => [2 - row, column],
            7 => [2 - row, 1 - column],
            _ => [row, 1 - column],
        };
        *picture().get_pixel(x, y)
    })
}

fn exif(orientation: u8) -> Vec<u8> {
    [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6]].concat()
}

fn encode(mut encoder: impl ImageEncoder, image: &RgbImage, orientation: u8) {
    encoder.set_exif_metadata(exif(orientation)).unwrap();
    encoder.write_image(image, image.width(), image.height(), image::ExtendedColorType::Rgb8).unwrap();
}

#[test]
fn a_picture_is_turned_as_its_exif_says() {
    for orientation in 1..=8 {
        let mut webp = Vec::new();
        encode(image::codecs::webp::WebPEncoder::new_lossless(&mut webp), &stored(orientation), orientation);
        assert_is_the_picture(&decode(&webp, None).unwrap().image, &format!("WebP {orientation}"));
        let mut jpeg = Vec::new();
        encode(image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 100), &stored(orientation), orientation);
        assert_is_the_picture(&decode(&jpeg, None).unwrap().image, &format!("JPEG {orientation}"));
    }
}

#[test]
fn an_hdr_may_have_any_signature_and_any_order_of_rows() {
    let orders =
        ["-Y 2 +X 3", "-Y 2 -X 3", "+Y 2 -X 3", "+Y 2 +X 3", "+X 3 -Y 2", "-X 3 -Y 2", "-X 3 +Y 2", "+X 3 +Y 2"];
    for (order, orientation) in orders.into_iter().zip(1..) {
        let mut bytes = format!("#?RGBE\r\nmade by a program\nFORMAT=32-bit_rle_rgbe\n\n{order}\n").into_bytes();
        bytes.extend(stored(orientation).pixels().flat_map(|&Rgb([red, green, blue])| [red, green, blue, 128]));
        assert_is_the_picture(&decode(&bytes, None).unwrap().image, order);
    }
}

#[test]
fn an_exr_may_have_any_channels_and_those_that_are_not_read_are_named() {
    let folder = Folder::new();
    let cases: [(&[&str], [f32; 4], &str); 6] = [
        (&["Y"], [1.0, 1.0, 1.0, 1.0], ""),
        (&["depth", "A"], [1.0, 1.0, 1.0, 2.0], ""),
        (&["R"], [1.0, 1.0, 1.0, 1.0], ""),
        (&["R", "G"], [1.0, 2.0, 0.0, 1.0], ""),
        (&["R", "G", "B", "Z"], [1.0, 2.0, 3.0, 1.0], "left out: the channel `Z`"),
        (&["View.Combined.R", "View.Combined.G", "View.Combined.B"], [1.0, 2.0, 3.0, 1.0], ""),
    ];
    for (names, texel, warning) in cases {
        // The first channel is 1 in the top row, the second is 2, and so on.
        let channel = |(name, level): (&&str, u8)| AnyChannel::new(*name, FlatSamples::F32(vec![level.into(), 0.0]));
        let channels = AnyChannels::sort(names.iter().zip(1..).map(channel).collect());
        exr::image::Image::from_channels((1, 2), channels).write().to_file(folder.path("a.exr")).unwrap();
        let mut warnings = Vec::new();
        let image = load_with_warnings(&folder.path("a.exr"), &mut warnings).unwrap();
        assert_eq!(image.texel(0, 1), Vec4::from(texel), "{names:?}");
        assert_eq!(warnings.first().map_or("", |own| own.message.split_once(".exr: ").unwrap().1), warning);
    }
}

#[test]
fn webp_gif_and_tiff_are_images_on_the_command_line() {
    let folder = Folder::with("a.frag", flat("uniform sampler2D t;", "texture(t, vec2(0.5))"));
    for name in ["a.webp", "a.gif", "a.TIF"] {
        RgbImage::from_pixel(2, 2, Rgb([204, 51, 0])).save(folder.path(name)).unwrap();
        assert_eq!(folder.colour(&format!("a.frag {name}")), [204, 51, 0]);
    }
    folder.write("a.ktx2", [0; 64]);
    assert_eq!(folder.check("a.frag a.ktx2"), ["bad-image a.ktx2"]);
}

#[test]
fn an_animation_shows_its_first_frame_and_says_so() {
    let folder = Folder::with("a.frag", flat("uniform sampler2D t;", "texture(t, vec2(0.5))"));
    let frames = [[255, 0, 0, 255], [0, 0, 255, 255]].map(|color| image::RgbaImage::from_pixel(2, 2, color.into()));
    let mut bytes = Vec::new();
    image::codecs::gif::GifEncoder::new(&mut bytes).encode_frames(frames.map(image::Frame::new)).unwrap();
    folder.write("a.gif", bytes);
    assert_eq!(load(&folder.path("a.gif")).unwrap().texel(0, 0), Vec4::new(1.0, 0.0, 0.0, 1.0));
    assert_eq!(folder.check("a.frag a.gif"), ["left-out a.gif"]);
}

#[test]
fn no_cut_or_changed_byte_in_an_hdr_or_an_exr_makes_a_decoder_panic() {
    for format in [image::ImageFormat::Hdr, image::ImageFormat::OpenExr] {
        let mut file = std::io::Cursor::new(Vec::new());
        image::DynamicImage::from(picture()).to_rgb32f().write_to(&mut file, format).unwrap();
        let whole = file.into_inner();
        assert_is_the_picture(&decode(&whole, None).unwrap().image, "unchanged");
        for at in 0..whole.len() {
            assert!(decode(&whole[..at], None).is_err(), "{format:?} cut at {at}");
            for byte in [0, b'9', 255] {
                let changed = [&whole[..at], &[byte], &whole[at + 1..]].concat();
                assert!(decode(&changed, None).ok().is_none_or(|decoded| decoded.image.size.area() > 0));
            }
        }
    }
}

const SIDE: u32 = 16;

/// The faces of a cube whose colour is its direction, by the table in OpenGL's specification.
fn faces() -> [RgbImage; 6] {
    [0, 1, 2, 3, 4, 5].map(|face| {
        RgbImage::from_fn(SIDE, SIDE, |x, y| {
            let [s, t] = [x, y].map(|at| (at as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0);
            let ways = [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]];
            Rgb(color_of(ways[face].into()))
        })
    })
}

fn color_of(way: Vec3) -> [u8; 3] {
    (way.normalize() * 127.5 + 128.0).to_array().map(|level| level as u8)
}

/// Six pixels, each of which looks off the middle of one face.
const LOOKING: &str = "
    vec3 way() {
        int face = int(gl_FragCoord.x);
        vec3 way = vec3(0.3, 0.5, -0.2);
        way[face / 2] = face % 2 == 0 ? 1.0 : -1.0;
        return normalize(way);
    }";

#[track_caller]
fn assert_shows_the_cube(folder: &Folder, arguments: &str) {
    let picture = folder.render(&format!("{arguments} --size 6x1"));
    for face in 0..6 {
        let mut way = Vec3::new(0.3, 0.5, -0.2);
        way[face / 2] = if face % 2 == 0 { 1.0 } else { -1.0 };
        assert_near(picture.get_pixel(face as u32, 0).0, color_of(way));
    }
}

fn looking_at_a_cube() -> Folder {
    let folder =
        Folder::with("cube.frag", flat(&format!("uniform samplerCube sky; {LOOKING}"), "textureLod(sky, way(), 0)"));
    let by_angles = "textureLod(skyMap, vec2(atan(way().z, way().x) / 6.28318, asin(way().y) / 3.14159) + 0.5, 0)";
    folder.write("flat.frag", flat(&format!("uniform sampler2D skyMap; {LOOKING}"), by_angles));
    folder
}

#[test]
fn a_cross_or_a_strip_is_a_cube_map_and_an_environment() {
    let folder = looking_at_a_cube();
    folder.write("matte.frag", painted("uniform samplerCube irradiance;", "texture(irradiance, normal)"));
    folder.write("none.frag", painted("", "1.0"));
    // Each letter is a face in GL's order. `F` is the last one, upside down.
    for rows in [".c../beaf/.d..", ".c./bea/.d./.F.", "abcdef", "a/b/c/d/e/f"] {
        let rows: Vec<&str> = rows.split('/').collect();
        let mut image = RgbImage::new(SIDE * rows[0].len() as u32, SIDE * rows.len() as u32);
        for (row, letters) in (0..).zip(&rows) {
            for (column, letter) in (0..).zip(letters.bytes()).filter(|cell| cell.1 != b'.') {
                let face = match letter {
                    b'F' => imageops::rotate180(&faces()[5]),
                    _ => faces()[usize::from(letter - b'a')].clone(),
                };
                imageops::replace(&mut image, &face, column * i64::from(SIDE), row * i64::from(SIDE));
            }
        }
        image.save(folder.path("a.png")).unwrap();
        assert_shows_the_cube(&folder, "cube.frag a.png");
        assert_shows_the_cube(&folder, "flat.frag --environment a.png");
    }
    let scene = "--model sphere --camera 2,1,-2 --environment a.png";
    // A matte surface gathers two thirds of what grows evenly in one direction.
    assert_near(folder.colour(&format!("matte.frag {scene}")), [184, 156, 71]);
    assert_near(folder.colour(&format!("none.frag {scene} --backdrop --move 0,50,0")), [43, 85, 212]);
}

#[test]
fn a_panorama_in_the_shape_of_a_cross_is_still_a_panorama() {
    let folder = looking_at_a_cube();
    let way = |x: u32, y: u32| {
        relight::base::interface::way_in_panorama(
            (glam::vec2(x as f32, 95.0 - y as f32) + 0.5) / glam::vec2(128.0, 96.0),
        )
    };
    RgbImage::from_fn(128, 96, |x, y| Rgb(color_of(way(x, y)))).save(folder.path("a.png")).unwrap();
    assert_shows_the_cube(&folder, "cube.frag a.png");
}

fn save_faces(folder: &Folder, names: [&str; 6]) {
    for (name, face) in names.iter().zip(faces()) {
        folder.write(name, "");
        face.save(folder.path(name)).unwrap();
    }
}

#[test]
fn six_files_are_a_cube_map_by_one_of_them_by_all_or_by_their_folder() {
    let folder = looking_at_a_cube();
    let names = ["px.png", "nx.png", "py.png", "ny.png", "pz.png", "nz.png"];
    save_faces(&folder, names);
    save_faces(
        &folder,
        ["Right", "Left", "Top", "Bottom", "Front", "Back"]
            .map(|face| format!("bay/sky{face}.png"))
            .each_ref()
            .map(String::as_str),
    );
    assert_shows_the_cube(&folder, "cube.frag ny.png");
    assert_shows_the_cube(&folder, "cube.frag --set sky=bay");
    assert_shows_the_cube(&folder, "flat.frag --environment bay/skyTop.png");
    assert_eq!(folder.check(&format!("cube.frag {}", names.join(" "))), [""; 0]);

    RgbImage::new(4, 4).save(folder.path("nz.png")).unwrap();
    assert!(folder.run("check cube.frag px.png").err.contains("nz.png: it is 4 by 4"));
    std::fs::remove_file(folder.path("nz.png")).unwrap();
    assert!(folder.run("check cube.frag px.png").err.contains("its cube lacks nz.png"));
}

#[test]
fn a_cube_follows_a_save_of_any_face() {
    let folder = Folder::with("a.frag", flat("uniform samplerCube sky;", "textureLod(sky, vec3(0, 0, -1), 0)"));
    save_faces(&folder, ["posx.png", "negx.png", "posy.png", "negy.png", "posz.png", "negz.png"]);
    let mut session = Session::open(&folder, "a.frag");
    session.apply(relight::app::Command::Open(vec![folder.path("posx.png")]));
    assert_near(session.colour().unwrap(), color_of(Vec3::NEG_Z));
    RgbImage::from_pixel(SIDE, SIDE, Rgb([255, 0, 0])).save(folder.path("negz.png")).unwrap();
    session.until_shows([255, 0, 0]);
}
