//! Asks the driver what a linked program reads, and where each input goes.

use std::ops::RangeInclusive;

use glow::HasContext;
use rustc_hash::FxHashMap;

use super::object::{Gl, Object};
use super::uniforms;
use crate::base::interface::{Attribute, HIDDEN, Interface, Type, Uniform, user_spelling};

const MOST_UNIFORMS: usize = 65_536;

const TYPES: &[(u32, &str)] = &[
    (glow::FLOAT, "float"),
    (glow::FLOAT_VEC2, "vec2"),
    (glow::FLOAT_VEC3, "vec3"),
    (glow::FLOAT_VEC4, "vec4"),
    (glow::DOUBLE, "double"),
    (glow::DOUBLE_VEC2, "dvec2"),
    (glow::DOUBLE_VEC3, "dvec3"),
    (glow::DOUBLE_VEC4, "dvec4"),
    (glow::INT, "int"),
    (glow::INT_VEC2, "ivec2"),
    (glow::INT_VEC3, "ivec3"),
    (glow::INT_VEC4, "ivec4"),
    (glow::UNSIGNED_INT, "uint"),
    (glow::UNSIGNED_INT_VEC2, "uvec2"),
    (glow::UNSIGNED_INT_VEC3, "uvec3"),
    (glow::UNSIGNED_INT_VEC4, "uvec4"),
    (glow::BOOL, "bool"),
    (glow::BOOL_VEC2, "bvec2"),
    (glow::BOOL_VEC3, "bvec3"),
    (glow::BOOL_VEC4, "bvec4"),
    (glow::FLOAT_MAT2, "mat2"),
    (glow::FLOAT_MAT3, "mat3"),
    (glow::FLOAT_MAT4, "mat4"),
    (glow::FLOAT_MAT2x3, "mat2x3"),
    (glow::FLOAT_MAT2x4, "mat2x4"),
    (glow::FLOAT_MAT3x2, "mat3x2"),
    (glow::FLOAT_MAT3x4, "mat3x4"),
    (glow::FLOAT_MAT4x2, "mat4x2"),
    (glow::FLOAT_MAT4x3, "mat4x3"),
    (glow::SAMPLER_1D, "sampler1D"),
    (glow::SAMPLER_2D, "sampler2D"),
    (glow::SAMPLER_3D, "sampler3D"),
    (glow::SAMPLER_CUBE, "samplerCube"),
    (glow::SAMPLER_2D_RECT, "sampler2DRect"),
    (glow::SAMPLER_2D_ARRAY, "sampler2DArray"),
    (glow::SAMPLER_1D_SHADOW, "sampler1DShadow"),
    (glow::SAMPLER_2D_SHADOW, "sampler2DShadow"),
    (glow::SAMPLER_CUBE_SHADOW, "samplerCubeShadow"),
    (glow::SAMPLER_2D_RECT_SHADOW, "sampler2DRectShadow"),
    (glow::SAMPLER_2D_ARRAY_SHADOW, "sampler2DArrayShadow"),
];

/// The codes of the integer, buffer and multisample samplers, which nothing feeds.
const UNFED_SAMPLERS: [RangeInclusive<u32>; 6] = [
    glow::SAMPLER_1D_ARRAY..=glow::SAMPLER_1D_ARRAY,
    glow::SAMPLER_BUFFER..=glow::SAMPLER_1D_ARRAY_SHADOW,
    glow::INT_SAMPLER_1D..=glow::INT_SAMPLER_BUFFER,
    glow::UNSIGNED_INT_SAMPLER_1D..=glow::UNSIGNED_INT_SAMPLER_BUFFER,
    glow::SAMPLER_CUBE_MAP_ARRAY..=glow::UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY,
    glow::SAMPLER_2D_MULTISAMPLE..=glow::UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
];

fn type_of(code: u32) -> Type {
    TYPES.iter().find(|row| row.0 == code).and_then(|row| Type::named(row.1)).unwrap_or(Type::Other)
}

#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Plain(glow::UniformLocation),
    /// A texture unit.
    Unit(u32),
    /// The bytes between one column and the next are in `strides[0]`, and between rows in `strides[1]`.
    InBlock {
        block: usize,
        offset: usize,
        strides: [usize; 2],
    },
}

#[derive(Default)]
pub struct Reflection {
    /// By the user's spelling, under which one of ours may share a name with one of theirs.
    pub slots: FxHashMap<String, Vec<(Type, Slot)>>,
    /// The buffer and size of each uniform block. Its index is its binding point.
    pub blocks: Vec<(Object<glow::Buffer>, usize)>,
    /// The location of each of the interface's attributes.
    pub locations: Vec<u32>,
}

impl Reflection {
    pub fn new(gl: &Gl, program: glow::Program) -> Result<(Self, Interface), String> {
        let (mut reflection, mut interface) = (Self::default(), Interface::default());
        // SAFETY: the context is current, the program is linked, and every index is below the count that it gives.
        unsafe {
            gl.use_program(Some(program));
            for block in 0..gl.get_program_parameter_i32(program, glow::ACTIVE_UNIFORM_BLOCKS) as u32 {
                gl.uniform_block_binding(program, block, block);
                let size = gl.get_active_uniform_block_parameter_i32(program, block, glow::UNIFORM_BLOCK_DATA_SIZE);
                reflection.blocks.push((Object::new(gl, gl.create_buffer())?, size as usize));
            }
            for attribute in
                (0..gl.get_active_attributes(program)).filter_map(|index| gl.get_active_attribute(program, index))
            {
                if let Some(location) = gl.get_attrib_location(program, &attribute.name) {
                    reflection.locations.push(location);
                    interface
                        .attributes
                        .push(Attribute { name: user_spelling(&attribute.name), ty: type_of(attribute.atype) });
                }
            }
        }
        reflection.find_uniforms(gl, program, &mut interface)?;
        Ok((reflection, interface))
    }

    fn find_uniforms(&mut self, gl: &Gl, program: glow::Program, interface: &mut Interface) -> Result<(), String> {
        // SAFETY: the context is current, the program is linked, and every index is below the count that it gives.
        let (active, [blocks, offsets, array_strides, matrix_strides, row_majors]) = unsafe {
            let indices: Vec<u32> = (0..gl.get_active_uniforms(program)).collect();
            let properties = [
                glow::UNIFORM_BLOCK_INDEX,
                glow::UNIFORM_OFFSET,
                glow::UNIFORM_ARRAY_STRIDE,
                glow::UNIFORM_MATRIX_STRIDE,
                glow::UNIFORM_IS_ROW_MAJOR,
            ];
            let active: Vec<_> = indices.iter().map(|&index| gl.get_active_uniform(program, index)).collect();
            (
                active,
                properties.map(|property| {
                    if indices.is_empty() {
                        Vec::new()
                    } else {
                        gl.get_active_uniforms_parameter(program, &indices, property)
                    }
                }),
            )
        };
        // Two kinds of sampler cannot share a unit, so each sampler gets its own. Unit 0 is kept for uploads. Those that
        // are not fed count down from the last unit, where no program has left a texture.
        let mut next_unit = 1;
        // SAFETY: the context is current.
        let mut unfed_unit = unsafe { gl.get_parameter_i32(glow::MAX_COMBINED_TEXTURE_IMAGE_UNITS) };
        for (index, uniform) in
            active.iter().enumerate().filter_map(|(index, uniform)| Some((index, uniform.as_ref()?)))
        {
            let (ty, array) = (
                type_of(uniform.utype),
                uniform.name.strip_suffix("[0]").or((uniform.size > 1).then_some(&uniform.name)),
            );
            for element in 0..uniform.size as usize {
                let name = array.map_or_else(|| uniform.name.clone(), |array| format!("{array}[{element}]"));
                let slot = if let Ok(block) = usize::try_from(blocks[index]) {
                    let (component, stride) = (uniforms::component_size(ty), matrix_strides[index].max(0) as usize);
                    let strides = if row_majors[index] != 0 && ty.is_matrix() {
                        [component, stride]
                    } else {
                        [stride, component]
                    };
                    Slot::InBlock {
                        block,
                        offset: (offsets[index] + element as i32 * array_strides[index].max(0)) as usize,
                        strides,
                    }
                } else {
                    // SAFETY: as above.
                    let Some(location) = (unsafe { gl.get_uniform_location(program, &name) }) else { continue };
                    if ty.sampler().is_some() {
                        uniforms::set(gl, location, Type::INT, &[f64::from(next_unit)]);
                        next_unit += 1;
                        Slot::Unit(next_unit - 1)
                    } else {
                        if UNFED_SAMPLERS.iter().any(|codes| codes.contains(&uniform.utype)) {
                            unfed_unit -= 1;
                            uniforms::set(gl, location, Type::INT, &[f64::from(unfed_unit)]);
                        }
                        Slot::Plain(location)
                    }
                };
                let initial = if let Slot::Plain(location) = slot {
                    uniforms::get(gl, program, location, ty)
                } else {
                    vec![0.0; ty.components()]
                };
                let (name, is_hidden) = (user_spelling(&name), name.starts_with(HIDDEN));
                let slots = self.slots.entry(name.clone()).or_default();
                if slots.is_empty() && !is_hidden {
                    interface.uniforms.push(Uniform { name, ty, initial });
                }
                slots.push((ty, slot));
                if self.slots.len() > MOST_UNIFORMS {
                    return Err(format!("the program has more than {MOST_UNIFORMS} uniform values"));
                }
            }
        }
        Ok(())
    }
}
