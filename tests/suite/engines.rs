//! The ways in which engines write shaders: three.js, Vulkan, storage blocks and instancing. Each fixture is Lambert's law
//! for a point light, so each must give the same formula.

use glam::Vec3;

use crate::support::{Folder, LIGHT, ON_SPHERE, assert_matches, fixtures};

#[test]
fn each_engines_form_of_a_diffuse_light_gives_lamberts_law() {
    let all = fixtures("engines");
    assert!(!all.is_empty());
    for file in all {
        println!("{}", file.display());
        let folder = Folder::with("a.glsl", std::fs::read(file).unwrap());
        let picture = folder.render(&format!("a.glsl {ON_SPHERE}"));
        assert_matches(&picture, |point| Vec3::splat(point.dot((LIGHT - point).normalize()).max(0.0)));
        assert_eq!(folder.check_on_any_driver("a.glsl"), [""; 0]);
    }
}

#[test]
fn a_specialisation_constant_is_a_value_to_set() {
    let shader = "#version 450\nlayout(constant_id = 0) const float LEVEL = 0.2;\nlayout(location = 0) out vec4 o;\nvoid main() { o = vec4(LEVEL); }";
    let folder = Folder::with("a.frag", shader);
    assert_eq!([folder.colour("a.frag"), folder.colour("a.frag --set LEVEL=0.4")], [[51; 3], [102; 3]]);
}

#[test]
fn a_chunk_comes_from_the_users_own_three_js() {
    let folder = Folder::with("src/a.frag", "#include <common>\nvoid main() { gl_FragColor = vec4(RECIPROCAL_PI); }");
    assert_eq!(folder.colour("src/a.frag"), [81; 3]);
    let chunk = "node_modules/three/src/renderers/shaders/ShaderChunk/common.glsl.js";
    folder.write(chunk, "export default /* glsl */`\n#define RECIPROCAL_PI 0.2\n`;");
    assert_eq!(folder.colour("src/a.frag"), [51; 3]);
}

#[test]
fn a_compute_stage_among_the_files_is_skipped_with_a_note() {
    let folder = Folder::with("a.frag", "void main() { gl_FragColor = vec4(0.2); }");
    folder.write("cull.comp", "#version 430\nlayout(local_size_x = 8) in;\nvoid main() {}");
    assert_eq!(folder.colour("cull.comp a.frag"), [51; 3]);
    assert_eq!(folder.check("cull.comp a.frag"), ["skipped-pass cull.comp"]);
}

#[test]
fn vertex_colours_are_turned_down_where_nothing_else_can_be() {
    let shader = include_str!("hosts/lit.frag").replace("lightColor * (", "3.0 * vertexColor * (");
    let folder = Folder::with(
        "a.frag",
        shader.replace("facing;", "facing, vertexColor;").replace("facing", "normal").replace("point", "position"),
    );
    let picture = folder.render("a.frag");
    assert!(picture.pixels().filter(|pixel| pixel[0] == 255).count() < 96 * 96 / 10);
    assert!(picture.pixels().any(|pixel| pixel[0] > 128));
}
