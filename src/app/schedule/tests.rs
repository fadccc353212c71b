//! The scheduler, with no GL and a clock that the test moves.

use super::*;

const EXACT: ProgramKey = ProgramKey(1);
const VARIANT: ProgramKey = ProgramKey(2);
const MILLISECOND: Duration = Duration::from_millis(1);

struct Rig {
    scheduler: Scheduler,
    needs: Needs,
    start: Instant,
    now: Instant,
    /// What a whole frame takes to draw.
    cost: Duration,
}

impl Rig {
    /// A pipeline has just been compiled.
    fn new() -> Self {
        let now = Instant::now();
        let mut scheduler = Scheduler::new(now);
        scheduler.note_new_programs();
        let needs = Needs { can_draw: true, can_be_reduced: true, ..Needs::default() };
        Self { scheduler, needs, start: now, now, cost: 5 * MILLISECOND }
    }

    fn at_rest() -> Self {
        let mut rig = Self::new();
        rig.run_all();
        rig
    }

    fn next(&self, lane: Lane) -> Option<(Task, Instant)> {
        self.scheduler.next(lane, &self.needs, self.now)
    }

    /// Waits for a lane's next task, and starts it.
    fn begin(&mut self, lane: Lane) -> Task {
        let (task, from) = self.next(lane).unwrap();
        self.now = self.now.max(from);
        self.scheduler.start(task.clone(), self.now);
        task
    }

    fn end(&mut self, lane: Lane) {
        self.now += MILLISECOND;
        match self.scheduler.finish(lane, self.now).unwrap().task {
            Task::Rebuild(demand) => {
                self.needs.is_stale = false;
                self.needs.needs_exact_program &= demand == Demand::Quick;
                self.scheduler.note_new_programs();
            }
            Task::Draft(scale) => {
                let share = f64::from(scale * scale);
                self.scheduler.note_picture(share, self.cost.mul_f64(share), true);
            }
            Task::Refine(finish) => self.scheduler.note_picture(1.0, self.cost, finish == Finish::Full),
            _ => {}
        }
    }

    fn run(&mut self, lane: Lane) -> Task {
        let task = self.begin(lane);
        self.end(lane);
        task
    }

    /// Runs the tasks of both lanes in the order that they fall due, until there are none.
    fn run_all(&mut self) -> Vec<Task> {
        let mut tasks = Vec::new();
        while let Some((task, _)) = Lane::BOTH.into_iter().filter_map(|lane| self.next(lane)).min_by_key(|due| due.1) {
            tasks.push(self.run(task.lane()));
            assert!(tasks.len() < 50, "it never rests: {tasks:?}");
        }
        tasks
    }

    fn save(&mut self) {
        self.needs.is_stale = true;
        self.scheduler.note_activity(self.now);
    }

    fn change_a_value(&mut self) {
        self.scheduler.note_activity(self.now);
        self.scheduler.spoil_picture();
    }
}

#[test]
fn a_picture_is_drafted_at_once_and_finished_when_the_user_is_idle() {
    let mut rig = Rig::new();
    assert_eq!(rig.next(Lane::Foreground), Some((Task::Draft(1.0), rig.start)));
    assert_eq!(rig.run_all(), [Task::Draft(1.0), Task::Refine(Finish::Smooth), Task::Explain, Task::Check]);
    assert!(rig.now - rig.start >= Duration::from_secs(1));
}

#[test]
fn a_save_does_not_wait_for_a_compile_or_a_check_in_the_background() {
    for variants in [vec![VARIANT], vec![]] {
        let mut rig = Rig::new();
        rig.needs.variants = variants;
        rig.run(Lane::Foreground);
        assert!(matches!(rig.begin(Lane::Background), Task::Precompile(VARIANT) | Task::Check));
        rig.save();
        assert_eq!(rig.next(Lane::Foreground), Some((Task::Rebuild(Demand::Quick), rig.now)));
    }
}

#[test]
fn the_foreground_takes_up_no_program_before_the_background_has_compiled_it() {
    let mut rig = Rig::new();
    rig.needs.needs_exact_program = true;
    rig.needs.exact_programs = vec![EXACT];
    rig.needs.variants = vec![VARIANT];
    let tasks = rig.run_all();
    let place = |task: Task| tasks.iter().position(|own| *own == task).unwrap();
    assert!(place(Task::Precompile(EXACT)) < place(Task::Rebuild(Demand::Exact)));
    assert!(place(Task::Precompile(VARIANT)) < place(Task::WarmUp(VARIANT)));
    assert!(place(Task::Rebuild(Demand::Exact)) < place(Task::Refine(Finish::Smooth)));
}

#[test]
fn of_a_burst_of_saves_only_the_first_and_the_last_are_built() {
    let mut rig = Rig::at_rest();
    rig.save();
    rig.begin(Lane::Foreground);
    for _ in 0..10 {
        rig.save();
        assert_eq!(rig.next(Lane::Foreground), None);
    }
    rig.end(Lane::Foreground);
    rig.save();
    let tasks = rig.run_all();
    assert_eq!(tasks[..2], [Task::Rebuild(Demand::Quick), Task::Draft(1.0)]);
    assert!(!tasks[1..].contains(&Task::Rebuild(Demand::Quick)));
}

#[test]
fn a_slow_frame_is_reduced_and_sooner_in_a_drag() {
    for (milliseconds, is_dragging, scale) in [(45, false, 1.0), (30, true, 0.5), (150, false, 0.5), (10, true, 1.0)] {
        let mut rig = Rig::new();
        rig.cost = milliseconds * MILLISECOND;
        rig.run_all();
        rig.scheduler.note_pointer(is_dragging);
        rig.change_a_value();
        assert_eq!(rig.run(Lane::Foreground), Task::Draft(scale));
    }
}

#[test]
fn while_a_button_is_held_only_the_resolution_is_restored() {
    let mut rig = Rig::new();
    rig.cost = 30 * MILLISECOND;
    rig.run_all();
    rig.needs.variants = vec![VARIANT];
    rig.scheduler.note_pointer(true);
    rig.change_a_value();
    assert_eq!(rig.run_all(), [Task::Draft(0.5), Task::Refine(Finish::Full)]);
}

#[test]
fn an_animation_stops_while_the_window_shows_none_of_its_frames() {
    let mut rig = Rig::at_rest();
    rig.scheduler.note_shown(16 * MILLISECOND);
    rig.needs.is_moving = true;
    assert_eq!(rig.run_all(), [Task::Draft(1.0), Task::Draft(1.0)]);
    rig.scheduler.note_shown(16 * MILLISECOND);
    rig.needs.last_tick = Some(rig.now);
    assert_eq!(rig.next(Lane::Foreground), Some((Task::Draft(1.0), rig.now + 16 * MILLISECOND)));
}

#[test]
fn an_export_takes_turns_with_an_animation() {
    let mut rig = Rig::at_rest();
    rig.needs.is_moving = true;
    rig.needs.is_exporting = true;
    let mut tasks = Vec::new();
    for _ in 0..4 {
        rig.scheduler.note_shown(Duration::ZERO);
        tasks.push(rig.run(Lane::Foreground));
    }
    assert_eq!(tasks, [Task::Export, Task::Draft(1.0), Task::Export, Task::Draft(1.0)]);
}

#[test]
fn checks_that_a_change_has_overtaken_are_run_again() {
    let mut rig = Rig::new();
    rig.run(Lane::Foreground);
    assert_eq!(rig.begin(Lane::Background), Task::Check);
    rig.change_a_value();
    rig.end(Lane::Background);
    assert!(rig.run_all().contains(&Task::Check));
}

#[test]
fn nothing_runs_without_gl_until_the_user_acts() {
    let mut rig = Rig::new();
    rig.scheduler.note_no_gl();
    assert_eq!(rig.run_all(), []);
    rig.save();
    assert_eq!(rig.run(Lane::Foreground), Task::Rebuild(Demand::Quick));
}
