//! Small copies of images, for egui to show.

use std::sync::{Arc, Weak};

use egui::{ColorImage, Context, TextureHandle, TextureId, TextureOptions};

use crate::base::interface::Image;
use crate::model::scene::images::rgb_rows;

const LONGEST_SIDE: f32 = 288.0;

#[derive(Default)]
pub struct Textures(Vec<(Weak<Image>, TextureHandle)>);

impl Textures {
    pub fn of(&mut self, context: &Context, image: &Arc<Image>) -> TextureId {
        self.within(context, image, LONGEST_SIDE)
    }

    /// An image keeps the size that it was first asked for in.
    pub fn within(&mut self, context: &Context, image: &Arc<Image>, longest_side: f32) -> TextureId {
        if let Some((_, texture)) = self.0.iter().find(|(own, _)| own.as_ptr() == Arc::as_ptr(image)) {
            return texture.id();
        }
        let longest_side = longest_side.min(context.input(|input| input.max_texture_side) as f32);
        let size = image.size.scaled((longest_side / image.size.as_vec2().max_element()).min(1.0));
        let small = ColorImage::from_rgb([size.width as usize, size.height as usize], &rgb_rows(image, size));
        let texture = context.load_texture(
            "thumbnail",
            small,
            TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear)),
        );
        self.0.push((Arc::downgrade(image), texture.clone()));
        texture.id()
    }

    pub fn forget_dropped(&mut self) {
        self.0.retain(|(image, _)| image.strong_count() > 0);
    }
}
