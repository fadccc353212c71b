//! GL's fixed state, all of which is set for each pass.

use glow::HasContext;

use super::object::Gl;
use crate::base::interface::{Blending, Culling, Raster};

/// Texels' worth of slope by which a shadow map's depths are pushed back, so that a surface does not shade itself where
/// a shader reads a texel or two aside. The second figure is in the smallest steps of depth.
const CASTER_OFFSET: (f32, f32) = (2.5, 64.0);

pub fn apply(gl: &Gl, raster: Raster) {
    // SAFETY: the context is current.
    unsafe {
        for (feature, is_on) in [
            (glow::TEXTURE_CUBE_MAP_SEAMLESS, true),
            (glow::PROGRAM_POINT_SIZE, true),
            (glow::DEPTH_TEST, raster.tests_depth),
            (glow::CULL_FACE, raster.culling != Culling::Off),
            (glow::POLYGON_OFFSET_FILL, raster.casts),
            (glow::DEPTH_CLAMP, raster.casts),
        ] {
            if is_on { gl.enable(feature) } else { gl.disable(feature) }
        }
        // The colour alone: a loop guard's report must not be blended.
        match raster.blending {
            Blending::Off => gl.disable_draw_buffer(glow::BLEND, 0),
            _ => gl.enable_draw_buffer(glow::BLEND, 0),
        }
        match raster.blending {
            Blending::Add => gl.blend_func(glow::ONE, glow::ONE),
            _ => gl.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA),
        }
        // Light that is added hides nothing. With alpha, most of a model is usually opaque, and must.
        gl.depth_mask(raster.blending != Blending::Add);
        gl.cull_face(if raster.culling == Culling::Front { glow::FRONT } else { glow::BACK });
        gl.front_face(if raster.is_mirrored { glow::CW } else { glow::CCW });
        gl.polygon_offset(CASTER_OFFSET.0, CASTER_OFFSET.1);
    }
}
