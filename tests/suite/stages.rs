//! Geometry and tessellation shaders.

use crate::support::{Folder, flat};

const SCENE: &str = "a.frag --model lowpoly --camera 0,0,4 --background 0,0,0 --size 200x200";

fn white_pair() -> Folder {
    let folder = Folder::with("a.frag", flat("", "1.0"));
    folder.write("a.vert", "in vec3 pos; void main() { gl_Position = vec4(pos, 1); }");
    folder
}

fn coverage(folder: &Folder) -> f32 {
    folder.render(SCENE).pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum()
}

#[test]
fn tessellation_rounds_a_coarse_sphere_or_says_that_the_driver_lacks_it() {
    let blend = [
        ("triangles", 3, "t.x * p(0) + t.y * p(1) + t.z * p(2)"),
        ("quads", 4, "mix(mix(p(0), p(1), t.x), mix(p(3), p(2), t.x), t.y)"),
    ];
    for (domain, corners, point) in blend {
        let folder = white_pair();
        let levels: String =
            (0..4).map(|side| format!("gl_TessLevelOuter[{side}] = gl_TessLevelInner[{}] = 8.0;", side % 2)).collect();
        let copy = "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;";
        folder.write("a.tesc", format!("layout(vertices = {corners}) out; void main() {{ {copy} {levels} }}"));
        let evaluation = format!(
            "layout({domain}) in; uniform mat4 mvp; vec3 p(int i) {{ return gl_in[i].gl_Position.xyz; }}
            void main() {{ vec3 t = gl_TessCoord; gl_Position = mvp * vec4(normalize({point}), 1); }}"
        );
        folder.write("a.tese", evaluation);
        let old = folder.program("check a.frag").env("MESA_GL_VERSION_OVERRIDE", "3.3").output().unwrap();
        assert!(String::from_utf8_lossy(&old.stderr).contains("needs OpenGL 4.0") || old.status.success());
        if folder.run("check a.frag").err.contains("needs OpenGL 4.0") {
            continue;
        }
        let radius = 100.0 / (15_f32.sqrt() * 22.5_f32.to_radians().tan());
        let share = coverage(&folder) / (std::f32::consts::PI * radius * radius);
        assert!((0.995..1.005).contains(&share), "{domain}: {share}");
    }
}

#[test]
fn a_geometry_shader_gets_points_lines_or_triangles() {
    let folder = white_pair();
    let covered = [("points", "points", 1), ("lines", "line_strip", 2), ("triangles", "triangle_strip", 3)].map(|(input, output, count)| {
        let geometry = format!(
            "layout({input}) in; layout({output}, max_vertices = 3) out; uniform mat4 mvp;
            void main() {{ for (int i = 0; i < {count}; i++) {{ gl_Position = mvp * gl_in[i].gl_Position; EmitVertex(); }} }}"
        );
        folder.write("a.geom", geometry);
        coverage(&folder)
    });
    assert!(covered[0] > 20.0 && covered[1] > 10.0 * covered[0] && covered[2] > 2.0 * covered[1], "{covered:?}");
}

#[test]
fn a_stage_that_cannot_run_says_why() {
    let folder = white_pair();
    folder.write(
        "a.geom",
        "layout(triangles_adjacency) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }",
    );
    assert_eq!(folder.check("a.frag"), ["no-shader a.geom:1:8"]);
    assert!(folder.run("check a.frag a.geom").err.contains("needs a vertex shader"));
}
