//! The view settings and the model's placement.

use crate::support::{Folder, assert_near, flat, painted};

#[test]
fn exposure_tone_mapping_and_srgb_follow_their_formulas_and_spare_the_background() {
    let folder = Folder::with("a.frag", painted("", "0.2, 1.0, 3.0"));
    for (options, wanted) in [
        ("", [51, 255, 255]),
        ("--exposure -2", [13, 64, 191]),
        ("--tone-map reinhard", [43, 128, 191]),
        ("--tone-map aces", [76, 205, 243]),
        ("--exposure -2 --srgb", [63, 137, 225]),
    ] {
        folder.succeed(&format!("preset save p a.frag --force --model sphere --background 0.2,0.4,0.6 {options}"));
        let picture = folder.render("a.frag --preset p");
        assert_near(picture.get_pixel(48, 48).0, wanted);
        assert_eq!(picture.get_pixel(0, 0).0, [51, 102, 153]);
    }
    assert_near(folder.colour("a.frag --preset p --srgb=false"), [13, 64, 191]);
}

#[test]
fn alpha_counts_only_with_blending() {
    let folder = Folder::with("a.frag", include_str!("view/half_transparent.frag"));
    for (mode, wanted) in [("off", [102, 0, 0]), ("alpha", [77, 26, 26]), ("add", [153, 51, 51])] {
        assert_near(folder.colour(&format!("a.frag --model plane --background 0.2,0.2,0.2 --blending {mode}")), wanted);
    }
}

#[test]
fn culling_leaves_out_the_same_faces_of_a_mirrored_model() {
    let folder = Folder::with("a.frag", painted("", "normal.z, -normal.z, 0.2"));
    for scale in ["1", "-1,1,1"] {
        let seen =
            |faces| folder.colour(&format!("a.frag --model cube --camera 0,0,3 --scale {scale} --culling {faces}"));
        assert_eq!([seen("back"), seen("front")], [[255, 0, 51], [0, 255, 51]]);
    }
}

#[test]
fn an_uneven_scale_tells_a_normal_matrix_from_the_model_matrix() {
    let folder = Folder::with("a.frag", flat("in vec3 N; uniform vec3 lightDir;", "dot(normalize(N), lightDir)"));
    for (vertex, level) in
        [(include_str!("view/by_normal_matrix.vert"), 247), (include_str!("view/by_model_matrix.vert"), 62)]
    {
        folder.write("a.vert", vertex);
        // The camera looks at the point where the unit sphere's normal is halfway between +Y and +Z.
        assert_near(
            folder.colour("a.frag --model sphere --scale 1,0.25,1 --camera 0,0.5,2 --light 0,5,0 --size 97x97"),
            [level; 3],
        );
    }
}

#[test]
fn a_shader_with_no_model_matrix_says_that_the_model_cannot_move() {
    let folder = Folder::with("a.frag", flat("", "1.0"));
    assert_eq!(folder.check("a.frag --turn 0,90,0"), ["unfed-input a.frag"]);
}
