//! Marks a lesson's task, by holding the student's picture beside the solution's from several sides.

use std::path::Path;

use glam::Vec2;

use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Image, Size};
use crate::lang::analysis::Request;
use crate::model::params::Settings;
use crate::render::compose::Shot;
use crate::render::document::Document;
use crate::render::draw::photograph;
use crate::render::gpu::{GoOn, Gpu};

const SIZE: Size = Size::new(96, 64);
/// The camera is turned by these, in radians, from where the solution has it.
const VIEWS: [Vec2; 4] = [Vec2::ZERO, Vec2::new(0.9, 0.15), Vec2::new(-1.2, 0.1), Vec2::new(2.6, 0.45)];
/// Pictures match if their channels differ by no more than this on average, in levels of 255.
const MOST_MEAN: f32 = 0.4;
/// A small highlight hardly moves the mean, so only this share of the pixels may differ by more than `PLAIN_TO_SEE`.
const MOST_OUTLIERS: f32 = 0.002;
const PLAIN_TO_SEE: f32 = 12.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// So many of the views match, out of so many.
    Views { matching: usize, all: usize },
    /// The solution itself cannot be drawn.
    Broken(Diagnostic),
}

impl Mark {
    pub fn is_pass(&self) -> bool {
        matches!(self, Self::Views { matching, all } if matching == all)
    }
}

/// The code is marked as it is written, whatever has been dragged. It is `None` if the marking was called off.
pub fn mark(gpu: &mut Gpu, student: &Document, solution: &Path, go_on: GoOn) -> Option<Mark> {
    let open = |gpu: &mut Gpu, request: Request| {
        let mut document = Document::new(request);
        document.settle(gpu);
        document
    };
    let mut solution = open(gpu, Request { paths: vec![solution.into()], ..Request::clone(&student.request) });
    if let Some(fault) = solution.diagnostics().into_iter().find(Diagnostic::is_error) {
        return Some(Mark::Broken(fault));
    }
    let mut student = open(gpu, Request::clone(&student.request));
    let model = Some(solution.settings.model());
    let first_camera = solution.settings.camera();
    let mut matching = 0;
    for turn in VIEWS {
        let mut picture = |document: &mut Document| {
            let camera = Some(first_camera.orbited(turn));
            document.settings = Settings { camera, model: model.clone(), ..document.settings.clone() };
            photograph(gpu, document.scene()?, Shot::plain(SIZE), go_on).ok()
        };
        matching += usize::from(are_alike(&picture(&mut student)?, &picture(&mut solution)?));
    }
    Some(Mark::Views { matching, all: VIEWS.len() })
}

fn are_alike(first: &Image, second: &Image) -> bool {
    let mut sum = 0.0;
    let mut outliers = 0;
    for (a, b) in first.iter().zip(second.iter()) {
        let difference = 255.0 * (a - b).truncate().abs();
        sum += difference.element_sum() / 3.0;
        outliers += usize::from(difference.max_element() > PLAIN_TO_SEE);
    }
    let count = SIZE.area() as f32;
    sum / count <= MOST_MEAN && outliers as f32 / count <= MOST_OUTLIERS
}
