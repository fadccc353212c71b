//! What a frame knows beyond the settings: its number, the date, the pointer and the keys.

use std::sync::Arc;

use glam::{Vec2, Vec4, vec4};

use crate::base::interface::{Image, Size, Texels};

/// Frames to a second, wherever there is no screen to set the pace.
pub const STEPS_A_SECOND: f64 = 60.0;

/// A bit for each of JavaScript's key codes.
type KeySet = [u64; 4];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    pub frame: u32,
    /// Seconds since the frame before.
    pub step: f32,
    /// The year, the month from 0, the day, and seconds since midnight.
    pub date: Vec4,
    /// It runs, as the places below do, from 0 to 1 across the picture, from its bottom left.
    pub pointer: Vec2,
    /// Where the button was last held, and where it went down.
    drag: [Vec2; 2],
    is_held: bool,
    is_clicked: bool,
    /// The keys that are held, those pressed in this frame, and those toggled.
    keys: [KeySet; 3],
}

impl Moment {
    /// With no input, on a date that never changes, so that a command gives the same picture every day.
    pub fn at(time: f64) -> Self {
        let frame = (time * STEPS_A_SECOND + 1e-6) as u32;
        let step = (1.0 / STEPS_A_SECOND) as f32;
        Self { frame, step, date: vec4(2000.0, 0.0, 1.0, time.rem_euclid(86_400.0) as f32), ..Self::default() }
    }

    /// `None` is a button that is up.
    pub fn press(&mut self, at: Option<Vec2>) {
        if let Some(at) = at {
            self.drag = [at, if self.is_held { self.drag[1] } else { at }];
            self.is_clicked |= !self.is_held;
        }
        self.is_held = at.is_some();
    }

    pub fn key(&mut self, code: u8, is_down: bool) {
        let word = usize::from(code / 64);
        let bit = 1 << (code % 64);
        let [held, pressed, toggled] = self.keys.each_mut().map(|set| &mut set[word]);
        if is_down && *held & bit == 0 {
            *pressed |= bit;
            *toggled ^= bit;
        }
        *held = if is_down { *held | bit } else { *held & !bit };
    }

    pub fn release_keys(&mut self) {
        self.keys[0] = KeySet::default();
    }

    /// Forgets the presses that `drawn` has shown to the shader.
    pub fn outlive(&mut self, drawn: &Self) {
        self.is_clicked &= !drawn.is_clicked;
        for (own, seen) in self.keys[1].iter_mut().zip(drawn.keys[1]) {
            *own &= !seen;
        }
    }

    /// Where the button was last held and where it went down, in whole pixels. The signs of the click's place say that the button is held, and has just
    /// gone down.
    pub fn mouse(&self, size: Size) -> Vec4 {
        let [last, click] = self.drag.map(|at| (at * size.as_vec2()).floor());
        let [held, clicked] =
            [self.is_held || self.is_clicked, self.is_clicked].map(|is_so| if is_so { 1.0 } else { -1.0 });
        vec4(last.x, last.y, held * click.x, clicked * click.y) + 0.0
    }

    pub fn keyboard(&self) -> Arc<Image> {
        let bits = self.keys.as_flattened().iter().flat_map(|word| (0..64).map(move |bit| word >> bit & 1 == 1));
        let texels = bits.map(|is_set| [if is_set { 255 } else { 0 }, 0, 0, 255]).collect();
        Arc::new(Image { size: Size::new(256, 3), texels: Texels::Bytes(texels) })
    }
}
