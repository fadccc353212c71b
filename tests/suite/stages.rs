//! Geometry and tessellation shaders.

use crate::support::{Folder, flat};

const SCENE: &str = "a.frag --model lowpoly --camera 0,0,4 --background 0,0,0 --size 200x200";

fn white_pair() -> Folder {
    let folder = Folder::with("a.frag", flat("", "1.0"));
    folder.write("a.vert", include_str!("stages/unplaced.vert"));
    folder
}

fn coverage(folder: &Folder) -> f32 {
    folder.render(SCENE).pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum()
}

#[test]
fn tessellation_rounds_a_coarse_sphere_or_says_that_the_driver_lacks_it() {
    for (domain, control, evaluation) in [
        ("triangles", include_str!("stages/triangles.tesc"), include_str!("stages/triangles.tese")),
        ("quads", include_str!("stages/quads.tesc"), include_str!("stages/quads.tese")),
    ] {
        let folder = white_pair();
        folder.write("a.tesc", control);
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
    let shaders =
        [include_str!("stages/points.geom"), include_str!("stages/lines.geom"), include_str!("stages/triangles.geom")];
    let covered = shaders.map(|geometry| {
        folder.write("a.geom", geometry);
        coverage(&folder)
    });
    assert!(covered[0] > 20.0 && covered[1] > 10.0 * covered[0] && covered[2] > 2.0 * covered[1], "{covered:?}");
}

#[test]
fn a_stage_that_cannot_run_says_why() {
    let folder = white_pair();
    folder.write("a.geom", include_str!("stages/adjacency.geom"));
    assert_eq!(folder.check("a.frag"), ["no-shader a.geom:1:8"]);
    assert!(folder.run("check a.frag a.geom").err.contains("needs a vertex shader"));
}
