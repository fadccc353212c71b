//! Gives the program in use its uniforms and textures.

use glow::HasContext;

use super::program::Program;
use super::reflect::Slot;
use super::textures::Texture;
use super::{Gpu, uniforms};
use crate::base::interface::{Feed, Feeds, Plane};

impl Gpu {
    /// `blocks` has the bytes of each uniform block so far. The surfaces that are read must exist already.
    pub(super) fn feed(&mut self, program: &Program, feeds: &Feeds, blocks: &mut [Vec<u8>]) -> Result<(), String> {
        let gl = &self.gl;
        for (name, feed) in feeds {
            for &(ty, slot) in program.reflection.slots.get(&**name).into_iter().flatten() {
                match (feed, slot, ty.sampler()) {
                    (Feed::Numbers(values), Slot::Plain(location), _) => uniforms::set(gl, location, ty, values),
                    (Feed::Numbers(values), Slot::InBlock { block, offset, strides }, _) => {
                        uniforms::pack(&mut blocks[block], offset, strides, ty, values)
                    }
                    (Feed::Image(image, sampling), Slot::Unit(unit), Some(sampler)) => {
                        let upload = || Texture::of(gl, image, sampler, sampling.decoding);
                        let texture = self.textures.get(image, (sampler, sampling.decoding), upload)?;
                        self.samplers.bind(gl, unit, &texture, *sampling, sampler.compares)?;
                    }
                    (Feed::Drawn(surface, plane, sampling), Slot::Unit(unit), Some(sampler)) => {
                        let target = self.surfaces.find(surface);
                        if let Some(texture) = target.as_ref().and_then(|target| target.texture(*plane)) {
                            self.samplers.bind(gl, unit, texture, *sampling, sampler.compares)?;
                            if *plane == Plane::Depth {
                                texture.read_depth_as(gl, sampling.decoding);
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
        if !feeds.iter().any(|(_, feed)| matches!(feed, Feed::Numbers(_))) {
            return Ok(());
        }
        for (binding, ((buffer, _), bytes)) in program.reflection.blocks.iter().zip(blocks).enumerate() {
            // SAFETY: the context is current.
            unsafe {
                gl.bind_buffer_base(glow::UNIFORM_BUFFER, binding as u32, Some(buffer.id));
                gl.buffer_data_u8_slice(glow::UNIFORM_BUFFER, bytes, glow::STREAM_DRAW);
            }
        }
        Ok(())
    }
}
