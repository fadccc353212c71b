//! Paints the window's gizmos and labels on an exported picture. It needs no display, so it fills the triangles itself.

use egui::epaint::{Mesh, Primitive, Vertex};
use egui::{Color32, ColorImage, Context, Pos2, RawInput, Rect, Theme, vec2};
use glam::Vec4;

use super::gizmos::Gizmos;
use super::{Io, lab, theme};
use crate::app::State;
use crate::base::interface::{Image, Texels, bytes_of};
use crate::lab::export::Annotated;

/// In a picture taller than this, the annotations grow with it.
const USUAL_HEIGHT: f32 = 720.0;

pub fn annotate(image: &mut Image, annotated: &Annotated) {
    let size = vec2(image.size.width as f32, image.size.height as f32);
    let scale = (size.y / USUAL_HEIGHT).max(1.0);
    let picture = Rect::from_min_size(Pos2::ZERO, size / scale);
    let mut state = State::new(annotated.document.clone(), Default::default(), false);
    state.lab.showing = annotated.showing.clone();
    state.lab.reference = annotated.reference.cloned();

    let context = Context::default();
    theme::apply(&context, Theme::Dark);
    let mut input = RawInput { screen_rect: Some(picture), ..RawInput::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
    let mut output = context.run_ui(input, |ui| {
        let mut textures = Default::default();
        let mut io = Io::new(&state, &mut textures);
        if annotated.annotations.gizmos && lab::is_in_register(&state.lab) {
            Gizmos::default().show(ui, &mut io, picture);
        }
        if annotated.annotations.labels {
            lab::comparison_labels(ui, &state, picture, 12.0);
        }
    });
    output.textures_delta.clear();
    let primitives = context.tessellate(output.shapes, scale);
    let atlas = context.fonts(|fonts| fonts.image());
    for clipped in primitives {
        if let Primitive::Mesh(mesh) = clipped.primitive {
            fill(image, &mesh, &atlas, scale);
        }
    }
}

fn channels(color: Color32) -> Vec4 {
    Vec4::from(color.to_normalized_gamma_f32())
}

/// Twice the area of a triangle, with the sign of its winding.
fn area(a: Pos2, b: Pos2, c: Pos2) -> f32 {
    (b - a).x * (c - a).y - (b - a).y * (c - a).x
}

/// egui's colours are multiplied by their alpha, and its triangles bring their own soft edges.
fn fill(image: &mut Image, mesh: &Mesh, atlas: &ColorImage, scale: f32) {
    let (width, height) = (image.size.width, image.size.height);
    let Texels::Bytes(texels) = &mut image.texels else { return };
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let corners: [Vertex; 3] = triangle.map(|index| mesh.vertices[index as usize]);
        let [a, b, c] = corners.map(|corner| corner.pos * scale);
        let bounds = Rect::from_points(&[a, b, c]);
        for y in (bounds.min.y as u32)..(bounds.max.y.ceil() as u32).min(height) {
            for x in (bounds.min.x as u32)..(bounds.max.x.ceil() as u32).min(width) {
                // The middle is nudged, so that no pixel lies on an edge that two triangles share.
                let at = Pos2::new(x as f32 + 0.5013, y as f32 + 0.5007);
                let weights = [area(at, b, c), area(a, at, c), area(a, b, at)].map(|part| part / area(a, b, c));
                if !weights.iter().all(|weight| (0.0..=1.0).contains(weight)) {
                    continue;
                }
                let color = shade(&corners, weights, atlas);
                let texel = &mut texels[((height - 1 - y) * width + x) as usize];
                let behind = Vec4::from(texel.map(f32::from)) / 255.0;
                *texel = bytes_of(color + behind * (1.0 - color.w));
            }
        }
    }
}

fn shade(corners: &[Vertex; 3], weights: [f32; 3], atlas: &ColorImage) -> Vec4 {
    let mut color = Vec4::ZERO;
    let mut uv = egui::Vec2::ZERO;
    for (corner, weight) in corners.iter().zip(weights) {
        color += channels(corner.color) * weight;
        uv += corner.uv.to_vec2() * weight;
    }
    let column = ((uv.x * atlas.width() as f32) as usize).min(atlas.width() - 1);
    let row = ((uv.y * atlas.height() as f32) as usize).min(atlas.height() - 1);
    color * channels(atlas[(column, row)])
}
