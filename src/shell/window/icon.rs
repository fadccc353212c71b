//! The window's icon: a ball under a warm lamp.

use glam::{Vec2, Vec3};
use winit::window::{Icon, WindowAttributes};

const SIDE: u32 = 64;
const TOWARD_LAMP: Vec3 = Vec3::new(-0.5, 0.6, 0.62);
const LAMP: Vec3 = Vec3::new(1.0, 0.66, 0.24);
/// It is light enough for the dark side to show on a dark taskbar.
const AMBIENT: Vec3 = Vec3::new(0.17, 0.17, 0.25);

pub fn add_to(attributes: WindowAttributes) -> WindowAttributes {
    let mut pixels = Vec::new();
    for row in 0..SIDE {
        for column in 0..SIDE {
            let centre = Vec2::new(column as f32, (SIDE - 1 - row) as f32) + 0.5;
            pixels.extend(shade(centre / SIDE as f32 * 2.0 - 1.0));
        }
    }
    let icon =
        Icon::from_rgba(pixels, SIDE, SIDE).inspect_err(|error| log::warn!("the window has no icon: {error}")).ok();
    #[cfg(windows)]
    let attributes = winit::platform::windows::WindowAttributesExtWindows::with_taskbar_icon(attributes, icon.clone());
    attributes.with_window_icon(icon)
}

/// `point` runs from -1 to 1 across the icon.
fn shade(point: Vec2) -> [u8; 4] {
    let normal = point.extend((1.0 - point.length_squared()).max(0.0).sqrt());
    let diffuse = normal.dot(TOWARD_LAMP).max(0.0);
    let highlight = normal.dot((TOWARD_LAMP + Vec3::Z).normalize()).max(0.0).powi(48);
    let coverage = (1.0 - point.length()) * SIDE as f32 / 2.0;
    let color = (AMBIENT + LAMP * diffuse + highlight).extend(coverage);
    // The cast clamps each channel.
    color.to_array().map(|channel| (255.0 * channel) as u8)
}
