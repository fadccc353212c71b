//! Image files, the ways to read them, and the environment.

use image::{DynamicImage, ImageBuffer, Luma, Rgb, RgbImage};

use crate::support::{Folder, assert_near, flat, painted};

fn reading(at: &str) -> Folder {
    Folder::with("a.frag", flat("uniform sampler2D t;", &format!("texture(t, vec2({at}))")))
}

#[test]
fn every_format_reads_the_right_way_up_at_an_odd_width() {
    let folder = reading("gl_FragCoord.xy / 96.0");
    let image =
        DynamicImage::from(RgbImage::from_fn(33, 32, |_, y| if y < 16 { [204, 51, 0] } else { [0, 51, 204] }.into()));
    for name in ["a.png", "a.JPG", "a.tga", "a.bmp", "a.hdr", "deep.png"] {
        let own = match name {
            "a.hdr" => image.to_rgb32f().into(),
            "deep.png" => image.to_rgb16().into(),
            _ => image.clone(),
        };
        own.save(folder.path(name)).unwrap();
        let picture = folder.render(&format!("a.frag {name}"));
        assert_near(picture.get_pixel(70, 20).0, [204, 51, 0]);
        assert_near(picture.get_pixel(70, 76).0, [0, 51, 204]);
    }
}

#[test]
fn grey_is_the_same_in_every_channel_and_sixteen_bits_are_kept() {
    let folder =
        Folder::with("a.frag", flat("uniform sampler2D t; uniform float gain = 1.0;", "texture(t, vec2(0.5)) * gain"));
    ImageBuffer::from_pixel(3, 3, Luma([77_u8])).save(folder.path("grey.png")).unwrap();
    ImageBuffer::from_pixel(3, 3, Luma([100_u16])).save(folder.path("deep.png")).unwrap();
    assert_eq!(
        [folder.colour("a.frag grey.png"), folder.colour("a.frag deep.png --set gain=257")],
        [[77; 3], [100; 3]]
    );
}

#[test]
fn each_sampler_has_its_own_wrap_filter_flip_and_srgb() {
    // The texels' middles are at 0.25 and 0.75.
    for (at, options, level) in [
        ("1.25, 0.25", "", 0),
        ("1.25, 0.25", ",clamp", 200),
        ("1.75, 0.25", ",mirror", 0),
        ("0.4, 0.25", "", 60),
        ("0.4, 0.25", ",nearest", 0),
        ("0.25, 0.25", ",flip", 128),
        ("0.25, 0.25", ",flip,srgb", 55),
    ] {
        let folder = reading(at);
        ImageBuffer::<Luma<u8>, _>::from_raw(2, 2, vec![128, 128, 0, 200]).unwrap().save(folder.path("a.png")).unwrap();
        folder.succeed(&format!("preset save p a.frag --set t=a.png{options}"));
        assert_near(folder.colour("a.frag --preset p"), [level; 3]);
    }
}

#[test]
fn a_cube_a_panorama_and_the_backdrop_agree_on_the_way_to_each_colour() {
    let folder = Folder::new();
    let colour = |x: u32, y: u32| {
        let way = relight::base::interface::way_in_panorama(
            (glam::vec2(x as f32, 63.0 - y as f32) + 0.5) / glam::vec2(128.0, 64.0),
        );
        Rgb((way * 0.5 + 0.5).to_array())
    };
    ImageBuffer::from_fn(128, 64, colour).save(folder.path("ways.hdr")).unwrap();
    folder.write("cube.frag", painted("uniform samplerCube sky;", "texture(sky, normal)"));
    let by_angles = "texture(skyMap, vec2(atan(normal.z, normal.x) / 6.28318, asin(normal.y) / 3.14159) + 0.5)";
    folder.write("flat.frag", painted("uniform sampler2D skyMap;", by_angles));
    folder.write("matte.frag", painted("uniform samplerCube irradiance;", "texture(irradiance, normal)"));
    folder.write("none.frag", painted("", "1.0"));
    let scene = "--model sphere --camera 2,1,-2 ways.hdr";
    assert_near(folder.colour(&format!("cube.frag {scene}")), [212, 170, 43]);
    assert_near(folder.colour(&format!("flat.frag {scene}")), [212, 170, 43]);
    // A matte surface gathers two thirds of what grows evenly in one direction.
    assert_near(folder.colour(&format!("matte.frag {scene}")), [184, 156, 71]);
    assert_near(folder.colour(&format!("none.frag {scene} --move 0,50,0")), [43, 85, 212]);
}

#[test]
fn a_misspelt_texture_or_option_gets_the_nearest() {
    let folder = reading("0.5");
    for (value, meant) in [("chequer", "`checker`"), ("wood,clmap", "`clamp`"), ("a.png,flip,neerest", "`nearest`")] {
        let ran = folder.run(&format!("check a.frag --set t={value}"));
        assert!(ran.status == 1 && ran.err.contains(meant), "{}", ran.err);
    }
    assert!(!folder.run("check a.frag --set t=a,b.png").err.contains("help"));
}
