//! Draws a fragment shader with none of relight's code, in the kind of context that its version belongs to.
#![allow(unsafe_code)]

use std::ffi::CString;

use glow::HasContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::prelude::GlDisplay;
use image::{DynamicImage, RgbImage, RgbaImage};

pub const SIDE: i32 = 32;

/// `fragment` starts with its `#version`.
pub fn drawn_as_written(fragment: &str) -> RgbImage {
    let version = fragment.lines().next().unwrap();
    let is_es = version.ends_with("100") || version.ends_with("es");
    let input = if version.contains(" 1") { "attribute" } else { "in" };
    let vertex = format!("{version}\n{input} vec2 corner; void main() {{ gl_Position = vec4(corner, 0, 1); }}");
    // A core context takes GLSL ES as it is, through ARB_ES3_compatibility.
    let profile = if is_es || input == "in" { GlProfile::Core } else { GlProfile::Compatibility };
    let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
    let attributes = ContextAttributesBuilder::new().with_context_api(api).with_profile(profile);
    let device = Device::query_devices().unwrap().next().unwrap();
    let template =
        ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(ConfigSurfaceTypes::empty()).build();
    // SAFETY: no window is involved, and the context is current on this thread for as long as `gl` is used.
    unsafe {
        let display = Display::with_device(&device, None).unwrap();
        let config = display.find_configs(template).unwrap().next().unwrap();
        let context = display.create_context(&config, &attributes.build(None)).unwrap();
        let _current = context.make_current_surfaceless().unwrap();
        let gl = glow::Context::from_loader_function(|name| display.get_proc_address(&CString::new(name).unwrap()));
        draw(&gl, &vertex, fragment)
    }
}

fn draw(gl: &glow::Context, vertex: &str, fragment: &str) -> RgbImage {
    let mut pixels = RgbaImage::new(SIDE as u32, SIDE as u32);
    let corners: [f32; 6] = [-1.0, -1.0, 3.0, -1.0, -1.0, 3.0];
    // SAFETY: the context is current, the draw reads the three corners, and `pixels` has the target's size.
    unsafe {
        let program = gl.create_program().unwrap();
        for (stage, text) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
            let shader = gl.create_shader(stage).unwrap();
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            assert!(gl.get_shader_compile_status(shader), "{}", gl.get_shader_info_log(shader));
            gl.attach_shader(program, shader);
        }
        gl.bind_attrib_location(program, 0, "corner");
        gl.link_program(program);
        assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
        gl.use_program(Some(program));

        let target = gl.create_renderbuffer().ok();
        gl.bind_renderbuffer(glow::RENDERBUFFER, target);
        gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA8, SIDE, SIDE);
        gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
        gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::RENDERBUFFER, target);
        gl.viewport(0, 0, SIDE, SIDE);

        gl.bind_vertex_array(gl.create_vertex_array().ok());
        gl.bind_buffer(glow::ARRAY_BUFFER, gl.create_buffer().ok());
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&corners), glow::STATIC_DRAW);
        gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
        gl.enable_vertex_attrib_array(0);
        gl.draw_arrays(glow::TRIANGLES, 0, 3);
        let into = glow::PixelPackData::Slice(Some(&mut pixels));
        gl.read_pixels(0, 0, SIDE, SIDE, glow::RGBA, glow::UNSIGNED_BYTE, into);
    }
    DynamicImage::from(pixels).flipv().into_rgb8()
}
