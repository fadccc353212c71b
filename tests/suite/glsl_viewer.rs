//! glslViewer's uniforms, macros and passes.

use crate::support::{Folder, assert_near};

/// `branches` set `c`, in levels of 255.
fn shader(declarations: &str, branches: &str) -> Folder {
    let text = format!(
        "uniform vec2 u_resolution;\nuniform int u_frame;\n{declarations}\nvoid main() {{\n    vec2 st = gl_FragCoord.xy / u_resolution;
    vec4 c = vec4(0.0);\n{branches}\n    gl_FragColor = c / 255.0;\n}}\n"
    );
    Folder::with("a.frag", text.replace("read(", "255.0 * texture2D("))
}

#[test]
fn buffers_run_before_double_buffers_and_each_has_its_own_size() {
    let declarations = "uniform sampler2D u_doubleBuffer0;\nuniform sampler2D u_buffer1; // 0.25\nuniform sampler2D u_buffer0; // 40x8";
    let branches = "#ifdef DOUBLE_BUFFER_0
        c = read(u_doubleBuffer0, st) + vec4(1.0);
    #elif defined( BUFFER_1 )
        c = vec4(read(u_buffer0, st).r + u_resolution.x, read(u_doubleBuffer0, st).r, 0.0, 0.0);
    #elif defined(BUFFER_0)
        c = vec4(u_resolution.x + float(u_frame));
    #else
        c = vec4(read(u_buffer1, st).rg, read(u_doubleBuffer0, st).a, 0.0);
    #endif";
    assert_eq!(shader(declarations, branches).colour("a.frag --time 0.1"), [40 + 6 + 24, 6, 7]);
}

#[test]
fn the_background_lies_behind_the_model_and_post_processing_sees_both() {
    let declarations =
        "uniform sampler2D u_scene, u_sceneDepth;\n#ifdef MODEL_VERTEX_NORMAL\nvarying vec3 v_normal;\n#endif";
    let branches = "#if defined(BACKGROUND)
        c.r = 50.0;
    #elif defined(POSTPROCESSING)
        c = 2.0 * read(u_scene, st) + vec4(0.0, 0.0, read(u_sceneDepth, st).r < 255.0 ? 9.0 : 0.0, 0.0);
    #else
        c.g = 100.0 * v_normal.z;
    #endif";
    let picture = shader(declarations, branches).render("a.frag --model cube --camera 0,0,5");
    assert_eq!([picture.get_pixel(2, 2).0, picture.get_pixel(48, 48).0], [[100, 0, 0], [0, 200, 9]]);
}

#[test]
fn images_go_to_textures_by_number_and_a_missing_one_has_no_size() {
    let declarations = "uniform sampler2D u_tex1, u_tex0; uniform vec2 u_tex0Resolution, u_tex1Resolution;";
    let folder = shader(
        declarations,
        "c.r = u_tex0Resolution.x * read(u_tex0, st).a / 255.0; if (u_tex1Resolution != vec2(0.0)) c.g = read(u_tex1, st).g;",
    );
    image::RgbImage::new(31, 2).save(folder.path("0.png")).unwrap();
    image::RgbImage::from_pixel(2, 2, [77; 3].into()).save(folder.path("1.png")).unwrap();
    assert_eq!([folder.colour("a.frag 0.png"), folder.colour("a.frag 0.png 1.png")], [[31, 0, 0], [31, 77, 0]]);
}

#[test]
fn vertex_colours_are_defined_only_for_a_model_that_has_them() {
    let folder = shader(
        "#ifdef MODEL_VERTEX_COLOR\nvarying vec4 v_color;\n#endif",
        "c.b = 99.0;\n#ifdef MODEL_VERTEX_COLOR\nc = 255.0 * v_color;\n#endif",
    );
    folder.write("red.obj", "v -1 -1 0 1 0 0\nv 1 -1 0 1 0 0\nv 0 1 0 1 0 0\nf 1 2 3");
    assert_eq!([folder.colour("a.frag red.obj"), folder.colour("a.frag --model cube")], [[255, 0, 0], [0, 0, 99]]);
}

#[test]
fn a_pyramid_fills_in_between_what_is_opaque() {
    let branches = "#ifdef PYRAMID_0\nif (abs(st.x - 0.5) > 0.4) c = vec4(st.x > 0.5 ? 200.0 : 0.0, 80.0, 0.0, 255.0);\n#else\nc = read(u_pyramid0, st);\n#endif";
    let picture = shader("uniform sampler2D u_pyramid0;", branches).render("a.frag --size 128x128");
    assert_near(picture.get_pixel(2, 64).0, [0, 80, 0]);
    let across = [20, 64, 108].map(|x| picture.get_pixel(x, 64).0);
    assert!(
        across.iter().all(|colour| colour[1] == 80)
            && across[0][0] < 40
            && (70..160).contains(&across[1][0])
            && across[2][0] > 170,
        "{across:?}"
    );
}

#[test]
fn lygia_comes_from_the_users_own_copy() {
    let folder = shader("#include \"lygia/math/k.glsl\"", "c = vec4(K);");
    assert!(folder.run("check a.frag").err.contains("LYGIA's licence"));
    folder.write(
        "libs/lygia/math/k.glsl",
        "#ifdef UNSET\n#include \"../base.glsl\"\n#include \"gone.glsl\"\n#endif\n#include \"../base.glsl\"",
    );
    folder.write("libs/lygia/base.glsl", "const float K = 12.0;");
    assert_eq!([folder.colour("a.frag -I libs"), folder.colour("a.frag -I libs/lygia")], [[12; 3]; 2]);
}

#[test]
fn an_error_in_one_pass_is_at_its_line() {
    let folder =
        shader("uniform sampler2D u_buffer0;", "#ifdef BUFFER_0\nc = oops;\n#else\nc = read(u_buffer0, st);\n#endif");
    assert_eq!(folder.check("a.frag"), ["compile a.frag:8:5"]);
}

#[test]
fn a_library_that_asks_about_the_model_does_not_bring_one() {
    let library = "vec3 n() {\n#ifdef MODEL_VERTEX_NORMAL\nreturn v_normal;\n#else\nreturn vec3(1, 0, 0);\n#endif\n}\n";
    let folder = Folder::with("n.glsl", library);
    folder.write("a.frag", "uniform float u_time;\n#include \"n.glsl\"\nvoid main() { gl_FragColor = vec4(n(), 1); }");
    assert_eq!(folder.render("a.frag").get_pixel(0, 0).0, [255, 0, 0]);
}
