//! The window's panels over a real playground, with no window.

use egui::{Key, Modifiers, Role, Vec2, vec2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, Node};
use relight::shell::ui::{Action, Panels, theme};

use crate::support::{Folder, Session, flat};

pub struct App {
    pub session: Session,
    pub panels: Panels,
    /// What was left for the shell to do.
    pub for_shell: Vec<Action>,
}

pub struct Window<'w> {
    pub harness: Harness<'w, App>,
    pub folder: Folder,
}

impl Window<'_> {
    pub fn open(folder: Folder, name: &str) -> Self {
        let app = App { session: Session::open(&folder, name), panels: Panels::default(), for_shell: Vec::new() };
        let show = |ui: &mut egui::Ui, app: &mut App| {
            for action in app.panels.show(ui, app.session.state()) {
                match action {
                    Action::Do(command) => app.session.playground.apply(command),
                    other => app.for_shell.push(other),
                }
            }
        };
        let mut harness = Harness::builder().with_size(vec2(900.0, 600.0)).build_ui_state(show, app);
        theme::apply(&harness.ctx, egui::Theme::Dark);
        harness.run_steps(3);
        Self { harness, folder }
    }

    pub fn with(declarations: &str, color: &str) -> Self {
        Self::open(Folder::with("a.frag", flat(declarations, color)), "a.frag")
    }

    pub fn session(&mut self) -> &mut Session {
        self.harness.run_steps(3);
        self.harness.state_mut().session.rest();
        self.harness.run_steps(2);
        &mut self.harness.state_mut().session
    }

    #[track_caller]
    pub fn node<'n>(&'n self, role: Role, label: &'n str) -> Node<'n> {
        self.harness.get_by_role_and_label(role, label)
    }

    #[track_caller]
    pub fn click(&mut self, role: Role, label: &str) {
        self.node(role, label).click();
        self.harness.run_steps(4);
    }

    #[track_caller]
    pub fn type_into(&mut self, role: Role, label: &str, text: &str) {
        self.click(role, label);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.into()));
        self.harness.key_press(Key::Enter);
        self.harness.run_steps(3);
    }

    #[track_caller]
    pub fn drag(&mut self, role: Role, label: &str, by: Vec2) {
        let from = self.node(role, label).rect().center();
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        (1..=4).for_each(|step| self.harness.hover_at(from + by * step as f32 / 4.0));
        self.harness.drop_at(from + by);
        self.harness.run_steps(3);
    }
}
