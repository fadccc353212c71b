//! The command line: its options, its exit status, and the files that it takes.

use serde_json::json;

use crate::support::{Folder, flat};

#[test]
fn set_reaches_every_type_of_uniform() {
    for (declaration, color, assignment) in [
        ("uniform float x;", "x", "x=0.2"),
        ("uniform int x;", "x / -10.0", "x=-2"),
        ("uniform uint x;", "(x - 4000000000u) / 5.0", "x=4000000001"),
        ("uniform bool x = true;", "x ? 1.0 : 0.2", "x=false"),
        ("uniform bvec2 x;", "x.y && !x.x ? 0.2 : 1.0", "x=false,true"),
        ("uniform ivec3 x;", "x.z / 10.0", "x=0,0,2"),
        ("uniform vec4 x;", "x.w", "x=0,0,0,0.2"),
        ("uniform mat2x3 x;", "x[1][0]", "x=0,0,0,0.2,0,0"),
        ("uniform float x[3];", "x[2]", "x[2]=0.2"),
        ("struct A { float y[2]; }; struct B { A a; }; uniform B x[2];", "x[1].a.y[1]", "x[1].a.y[1]=0.2"),
        ("uniform Block { bool pad; vec3 v; float w[2]; } x;", "x.w[1]", "Block.w[1]=0.2"),
        ("layout(std140, row_major) uniform Block { float pad; mat3x2 m; };", "m[2][0]", "m=0,0,0,0,0.2,0"),
    ] {
        assert_eq!(
            Folder::with("a.frag", flat(declaration, color)).colour(&format!("a.frag --set {assignment}")),
            [51; 3],
            "{declaration}"
        );
    }
}

#[test]
fn an_image_feeds_any_kind_of_sampler() {
    for (ty, at) in [
        ("sampler2D", "vec2(0.5)"),
        ("sampler1D", "0.5"),
        ("sampler3D", "vec3(0.5)"),
        ("samplerCube", "vec3(1)"),
        ("sampler2DArray", "vec3(0)"),
    ] {
        let folder = Folder::with("a.frag", flat(&format!("uniform {ty} t;"), &format!("texture(t, {at})")));
        image::RgbImage::from_pixel(3, 3, [10, 20, 30].into()).save(folder.path("t.png")).unwrap();
        assert_eq!([folder.colour("a.frag --set t=t.png"), folder.colour("a.frag t.png")], [[10, 20, 30]; 2], "{ty}");
    }
}

#[test]
fn images_are_upright_and_pictures_opaque() {
    let folder = Folder::with(
        "a.frag",
        "uniform sampler2D t; uniform vec2 u_resolution; void main() { gl_FragColor = vec4(texture2D(t, gl_FragCoord.xy / u_resolution).rgb, 0.0); }",
    );
    image::RgbImage::from_fn(8, 8, |_, y| if y < 4 { [255, 0, 0] } else { [0, 0, 255] }.into())
        .save(folder.path("t.png"))
        .unwrap();
    let picture = folder.render("a.frag t.png");
    assert_eq!([picture.get_pixel(48, 24).0, picture.get_pixel(48, 72).0], [[255, 0, 0], [0, 0, 255]]);
}

#[test]
fn defines_include_folders_and_time_reach_the_shader() {
    let folder = Folder::with("a.frag", flat("#include \"g.glsl\"\nuniform float u_time;", "RED, green(), u_time"));
    folder.write("inc/g.glsl", "float green() { return 0.4; }");
    assert_eq!(folder.colour("a.frag -D RED=0.2 -I inc --time 0.6"), [51, 102, 153]);
}

#[test]
fn a_wrong_call_exits_with_2_and_suggests_the_nearest_name() {
    let folder = Folder::with("a.frag", flat("uniform float gain;", "gain"));
    let ran = folder.run("render a.frag -o o.png --set gian=1");
    assert!(ran.status == 2 && ran.err.contains("did you mean `gain`"), "{}", ran.err);
    for options in ["--set gain=1,2", "--size 0x5", "--camera 0,0,0", "--entry f", "--background 255,0,0"] {
        assert_eq!(folder.run(&format!("render a.frag -o o.png {options}")).status, 2, "{options}");
    }
    assert!(!folder.path("o.png").exists());
}

#[test]
fn a_warning_fails_only_a_strict_check() {
    let folder = Folder::with("a.frag", flat("uniform float x = 0.5; // @range(1)", "x"));
    assert_eq!(folder.check("a.frag"), ["annotation a.frag:2:27"]);
    assert_eq!([folder.run("check a.frag").status, folder.run("check --strict a.frag").status], [0, 1]);
}

#[test]
fn annotations_overrule_the_guesses() {
    let folder = Folder::with(
        "a.frag",
        flat(
            "uniform int mode; // @enum(Off, On) @default(On)\nuniform vec3 sun; // @role(camera.position)",
            "mode * sun",
        ),
    );
    assert_eq!(folder.parameter("a.frag", "mode")["value"], 1);
    assert_eq!(folder.colour("a.frag --camera 0.2,0.4,0.6"), [51, 102, 153]);
}

#[test]
fn an_obj_is_centred_scaled_and_counted() {
    let folder = Folder::with("a.frag", "in vec3 position; out vec4 o; void main() { o = vec4(length(position)); }");
    folder.write("Quad.OBJ", "v 90 90 5\nv 110 90 5\nv 110 110 5\nv 90 110 5\nf 1 2 3 4\n");
    assert_eq!(folder.inspect("a.frag Quad.OBJ")["model"]["triangles"], 2);
    let picture = folder.render("a.frag --model Quad.OBJ --camera 0,0,3 --background 0,0,0");
    let brightest = picture.pixels().map(|pixel| pixel[0]).max().unwrap();
    assert!(picture.get_pixel(48, 48)[0] < 8 && brightest > 240, "{brightest}");
}

#[test]
fn inspect_gives_roles_reasons_and_what_is_optimised_away() {
    let folder = Folder::with(
        "a.frag",
        "in vec3 Normal;\nuniform vec3 q; uniform float idle;\nout vec4 o; void main() { o = vec4(dot(Normal, -q)); }",
    );
    let light = folder.parameter("a.frag", "q");
    assert_eq!(
        [&light["kind"], &light["type"], &light["role"], &light["reason"]],
        ["uniform", "vec3", "light.direction", "dotted with the normal, line 3"]
    );
    assert_eq!(folder.inspect("a.frag")["inactive"], json!(["idle"]));
}

#[test]
fn new_writes_a_working_example_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.succeed("new mine --from spot");
    assert_eq!(folder.check("mine --preset pin"), [""; 0]);
    folder.write("mine/spot.frag", "mine");
    assert_eq!((folder.run("new mine --from spot").status, folder.read("mine/spot.frag").as_str()), (1, "mine"));
    assert_eq!(folder.run("new other --from spto").status, 2);
}

#[test]
#[cfg(target_os = "linux")]
fn installed_it_opens_a_copy_of_the_examples_and_keeps_edits_to_it() {
    let folder = Folder::new();
    assert_eq!(folder.inspect("")["files"][0], "home/data/relight/shaders/default.frag");
    folder.write("home/data/relight/shaders/default.frag", flat("", "0.2"));
    assert_eq!(folder.colour(""), [51; 3]);
}

#[test]
#[cfg(target_os = "linux")]
fn without_gl_or_a_display_it_says_so() {
    let folder = Folder::with("a.frag", flat("", "1"));
    let output = folder.program("check a.frag").env("__EGL_VENDOR_LIBRARY_FILENAMES", "/none.json").output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("no usable OpenGL"));
    assert!(folder.run("a.frag").err.contains("cannot open a window"));
}

#[test]
fn the_commands_that_the_docs_show_all_work() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    // The window's own calls start with a path, or have nothing after the program's name.
    let commands = ["new", "render", "check", "inspect", "preset", "probe", "plot", "completions"];
    let is_command = |line: &&str| commands.contains(&line.split(' ').next().unwrap());
    let mut count = 0;
    for page in pages.filter(|path| path.extension().unwrap() == "md").chain([root.join("README.md")]) {
        let (folder, text) = (Folder::new(), std::fs::read_to_string(page).unwrap());
        // The one page that has its reader write a shader calls it this.
        let shown = text.split("```glsl\n").nth(1).and_then(|rest| rest.split("```").next());
        folder.write("torch.frag", shown.unwrap_or_default());
        let lines = text.lines().filter_map(|line| line.strip_prefix("$ relight ")).filter(is_command);
        for line in lines {
            folder.succeed(line);
            count += 1;
        }
    }
    assert!(count >= 15, "{count}");
}
