//! Undo and redo. A gesture, however many changes it makes, is one step.

const MOST_STEPS: usize = 200;

/// Each step is whatever takes the state back.
#[derive(Debug)]
pub struct History<Step> {
    past: Vec<Step>,
    future: Vec<Step>,
    in_gesture: bool,
}

impl<Step> Default for History<Step> {
    fn default() -> Self {
        Self { past: Vec::new(), future: Vec::new(), in_gesture: false }
    }
}

impl<Step> History<Step> {
    /// Call before each change. Only the first of a gesture is recorded.
    pub fn record(&mut self, back: impl FnOnce() -> Step) {
        if self.in_gesture {
            return;
        }
        self.in_gesture = true;
        self.future.clear();
        self.past.push(back());
        if self.past.len() > MOST_STEPS {
            self.past.remove(0);
        }
    }

    pub fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// `take` carries a step out and returns its opposite. A step that fails is dropped, so that it blocks no other.
    pub fn travel<E>(&mut self, backwards: bool, take: impl FnOnce(Step) -> Result<Step, E>) -> Result<(), E> {
        self.in_gesture = false;
        let (from, to) =
            if backwards { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        if let Some(step) = from.pop() {
            to.push(take(step)?);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_is_one_step() {
        let mut history = History::default();
        let mut value = 0;
        for next in 1..=3 {
            history.record(|| value);
            value = next;
        }
        let mut travel = |backwards| {
            history.travel(backwards, |step| Ok::<_, ()>(std::mem::replace(&mut value, step))).unwrap();
            value
        };
        assert_eq!([travel(true), travel(true), travel(false)], [0, 0, 3]);
    }
}
