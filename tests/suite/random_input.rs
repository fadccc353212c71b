//! Seeded random keys, clicks, drags and window sizes through the panels. Nothing may panic, and a picture remains.

use egui::{Event, Key, Modifiers, MouseWheelUnit, Pos2, TouchPhase, Vec2, pos2, vec2};
use fastrand::Rng;

use crate::panel_harness::Window;
use crate::support::Folder;

const STEPS: usize = 120;
/// The window's own least size is 480 by 320, but a tiling window manager does not heed that.
const WIDTHS: [f32; 5] = [120.0, 480.0, 600.0, 900.0, 1400.0];
const HEIGHTS: [f32; 6] = [60.0, 200.0, 320.0, 400.0, 600.0, 900.0];
const TEXTS: [&str; 6] = ["0", "-1e30", "nan", "é", "1,2", "../x"];

fn random_point(rng: &mut Rng, size: Vec2) -> Pos2 {
    pos2(rng.f32() * size.x, rng.f32() * size.y)
}

fn act(window: &mut Window, rng: &mut Rng) {
    let harness = &mut window.harness;
    let size = harness.ctx.content_rect().size();
    let point = random_point(rng, size);
    match rng.u8(..10) {
        0 | 1 => _ = harness.set_size(vec2(rng.choice(WIDTHS).unwrap(), rng.choice(HEIGHTS).unwrap())),
        2 => harness.key_press(*rng.choice(Key::ALL).unwrap()),
        3 => harness.key_press(rng.choice([Key::S, Key::M, Key::Escape, Key::Tab, Key::Enter]).unwrap()),
        4 => harness.event(Event::Text(rng.choice(TEXTS).unwrap().into())),
        5 => {
            harness.hover_at(point);
            let delta = vec2(0.0, rng.f32() * 4000.0 - 2000.0);
            let unit = MouseWheelUnit::Point;
            harness.event(Event::MouseWheel {
                unit,
                delta,
                phase: TouchPhase::Move,
                modifiers: Modifiers::NONE,
                source: egui::MouseWheelSource::Wheel,
            });
        }
        _ => {
            let end = if rng.bool() { point } else { random_point(rng, size * 1.2) };
            harness.hover_at(point);
            harness.drag_at(point);
            harness.hover_at(end);
            harness.drop_at(end);
        }
    }
    harness.run_steps(2);
    harness.state_mut().session.playground.poll(std::time::Instant::now());
}

fn open(example: &str) -> Window<'static> {
    let folder = Folder::new();
    folder.succeed(&format!("new own --from {example}"));
    Window::open(folder, "own")
}

#[test]
fn the_panels_survive_random_input() {
    let seeds = std::env::var("RELIGHT_FUZZ_SECONDS").map_or(2, |seconds| seconds.parse::<u64>().unwrap() / 4);
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let mut window = open(["torch", "many_lights"][seed as usize % 2]);
        println!("seed {seed}");
        for _ in 0..STEPS {
            act(&mut window, &mut rng);
        }
        window.harness.state_mut().session.until(|session| session.colour().is_some());
    }
}

#[test]
fn some_of_the_picture_shows_under_both_drawers_at_every_size() {
    let mut window = open("torch");
    window.harness.key_press(Key::S);
    window.harness.key_press(Key::M);
    for height in HEIGHTS {
        window.harness.set_size(vec2(900.0, height));
        window.harness.run_steps(3);
        let picture = window.harness.state().panels.picture.unwrap();
        assert!(height < 320.0 || picture.height() >= 16.0, "{height}: {picture:?}");
    }
}
