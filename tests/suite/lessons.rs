//! Lessons and their tasks, in the window and from the command line.

use egui::{Key, Role};
use egui_kittest::kittest::Queryable;
use relight::lab::marking::{Mark, mark};
use relight::lang::analysis::Request;
use relight::model::store::examples;
use relight::model::store::lesson::{Block, Lesson};
use relight::render::document::Document;
use relight::render::gpu::Gpu;

use crate::panel_harness::Window;
use crate::support::{Folder, example, mean_difference, painted};

#[test]
fn each_lesson_leads_to_the_next_and_only_its_solution_passes_its_task() {
    let mut gpu = Gpu::headless(None).unwrap();
    let names: Vec<&str> = examples::all().map(|example| example.name).collect();
    for (index, name) in names.iter().enumerate() {
        let starter = example(name).into();
        let lesson = Lesson::beside(example(name).as_ref()).unwrap().unwrap();
        let next = if let Some(Block::Link(_, path)) = lesson.blocks.last() { Some(path.clone()) } else { None };
        assert_eq!(next, names.get(index + 1).map(|next| example(next).into()), "{name}");
        let solution = lesson.solution.unwrap();
        for (answer, passes) in [(starter, false), (solution.clone(), true)] {
            let student = Document::new(Request { paths: vec![answer], ..Request::default() });
            let mark = mark(&mut gpu, &student, &solution, &|_| true).unwrap();
            assert!(matches!(mark, Mark::Views { .. }) && mark.is_pass() == passes, "{name}: {mark:?}");
        }
    }
}

fn teachers_folder() -> Folder {
    let folder = Folder::with("a.frag", painted("// @model(sphere)", "normal"));
    folder.write("a.md", "# Normals\n\n## Task\n\nTake their `abs`.\n\n[Next](b.frag)\n");
    folder.write("a.solution.frag", painted("// @model(sphere)", "abs(normal)"));
    folder.write("b.frag", painted("", "position"));
    folder
}

#[test]
fn the_window_says_when_an_answer_matches_from_every_side() {
    let mut window = Window::open(teachers_folder(), "a.frag");
    window.harness.key_press(Key::T);
    // The second answer is right only from the front.
    for (answer, words) in
        [("normal", "Not yet"), ("abs(normal.xy), max(normal.z, 0.0)", "Nearly"), ("max(normal, -normal)", "Done")]
    {
        window.folder.write("a.frag", painted("", answer) + "\n");
        window.session().until(|session| {
            let is_read = session.state().document.sources.files()[0].text.ends_with(&(painted("", answer) + "\n"));
            is_read && session.state().results.mark.is_some()
        });
        window.session();
        window.harness.get_by_label_contains(words);
    }
    window.click(Role::Button, "Next");
    assert!(window.session().state().document.main().ends_with("b.frag"));
}

#[test]
fn a_tolerance_marks_an_answer_by_its_exit_status() {
    let folder = teachers_folder();
    folder.write("right.frag", painted("// @model(sphere)", "max(normal, -normal)"));
    let run = |answer| folder.run(&format!("render {answer} --compare a.solution.frag --tolerance 0.5 -o out.png"));
    assert_eq!(run("right.frag").status, 0);
    let wrong = run("a.frag");
    assert!(wrong.status == 1 && wrong.err.contains("tolerance is 0.5"), "{}", wrong.err);
}

#[test]
fn a_class_is_marked_in_the_solutions_scene() {
    let folder = teachers_folder();
    folder.write("right.frag", painted("// @model(cube)", "max(normal, -normal)"));
    folder.write("broken.frag", painted("", "oops"));
    let ran = folder.run("mark a.solution.frag a.frag broken.frag right.frag");
    let verdicts: Vec<&str> = ran.out.lines().filter_map(|line| line.split(',').next()).collect();
    assert_eq!(verdicts, ["a.frag: wrong", "broken.frag: gives no picture", "right.frag: right"]);
    assert!(ran.status == 1 && ran.err.contains("broken.frag:5"), "{}", ran.err);
    folder.succeed("mark a.solution.frag right.frag");
    folder.write("copy.frag", "#include \"a.solution.frag\"\n");
    assert_eq!(folder.run("mark a.solution.frag copy.frag").out, "copy.frag: includes the solution\n");
    assert_eq!(folder.run("mark broken.frag right.frag").status, 1);
}

#[test]
fn annotations_choose_the_opening_scene_and_options_overrule_them() {
    let folder = Folder::with("a.frag", painted("// @model(torus) @camera(1, 2, 3)", "normal"));
    folder.write("b.frag", painted("", "normal"));
    assert_eq!(folder.render("a.frag"), folder.render("b.frag --model torus --camera 1,2,3"));
    assert_eq!(folder.render("a.frag --model cube"), folder.render("b.frag --model cube"));
    folder.write("c.frag", painted("// @model(teapot)", "normal"));
    assert_eq!(folder.check("c.frag"), ["annotation c.frag:2:39"]);
}

#[test]
fn an_export_can_have_gizmos_and_labels() {
    let folder = Folder::new();
    let options = "--model sphere --camera 0,0,6 --light 2,0,0 --set lightColor=0,9,0 --size 200x200";
    let scene = format!("'{}' {options}", example("per_pixel"));
    // The light is at 2 / 6 / tan(22.5°) of the way from the middle to the edge.
    assert_eq!(folder.render(&format!("{scene} --gizmos")).get_pixel(180, 100).0, [0, 255, 0]);
    assert_ne!(folder.render(&scene).get_pixel(180, 100).0, [0, 255, 0]);
    let [plain, labelled] = ["", "--labels"].map(|option| folder.render(&format!("{scene} --compare fine {option}")));
    assert!(mean_difference(&plain, &labelled) > 1.0);
}
