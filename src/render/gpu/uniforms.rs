//! Reads and writes uniform values of every numeric type.

use glow::{HasContext, UniformLocation};

use super::object::Gl;
use crate::base::interface::{Scalar, Type};

type SetDoubles = unsafe extern "system" fn(location: i32, count: i32, values: *const f64);
type GetDoubles = unsafe extern "system" fn(program: u32, location: i32, values: *mut f64);

pub fn component_size(ty: Type) -> usize {
    if ty.scalar() == Some(Scalar::Double) { 8 } else { 4 }
}

/// Into the program in use. `values` of the wrong length are ignored.
pub fn set(gl: &Gl, location: UniformLocation, ty: Type, values: &[f64]) {
    let Some(scalar) = ty.scalar().filter(|_| values.len() == ty.components()) else { return };
    let at = Some(&location);
    let padded: [f64; 16] = std::array::from_fn(|index| values.get(index).copied().unwrap_or_default());
    let (floats, ints, uints) =
        (padded.map(|value| value as f32), padded.map(|value| value as i32), padded.map(|value| value as u32));
    let (floats, ints, uints) = (&floats[..values.len()], &ints[..values.len()], &uints[..values.len()]);
    // SAFETY: the context is current, each slice holds one value of the uniform's type, and a driver that has reported
    // a double has the functions for it.
    unsafe {
        match (scalar, ty.columns(), ty.rows()) {
            (Scalar::Double, _, rows) => std::mem::transmute::<*const std::ffi::c_void, SetDoubles>(
                gl.doubles[rows - 1],
            )(location.0 as i32, 1, padded.as_ptr()),
            (Scalar::Float, 1, 1) => gl.uniform_1_f32_slice(at, floats),
            (Scalar::Float, 1, 2) => gl.uniform_2_f32_slice(at, floats),
            (Scalar::Float, 1, 3) => gl.uniform_3_f32_slice(at, floats),
            (Scalar::Float, 1, _) => gl.uniform_4_f32_slice(at, floats),
            (Scalar::Float, 2, 2) => gl.uniform_matrix_2_f32_slice(at, false, floats),
            (Scalar::Float, 2, 3) => gl.uniform_matrix_2x3_f32_slice(at, false, floats),
            (Scalar::Float, 2, _) => gl.uniform_matrix_2x4_f32_slice(at, false, floats),
            (Scalar::Float, 3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, floats),
            (Scalar::Float, 3, 3) => gl.uniform_matrix_3_f32_slice(at, false, floats),
            (Scalar::Float, 3, _) => gl.uniform_matrix_3x4_f32_slice(at, false, floats),
            (Scalar::Float, _, 2) => gl.uniform_matrix_4x2_f32_slice(at, false, floats),
            (Scalar::Float, _, 3) => gl.uniform_matrix_4x3_f32_slice(at, false, floats),
            (Scalar::Float, ..) => gl.uniform_matrix_4_f32_slice(at, false, floats),
            (Scalar::Uint, _, 1) => gl.uniform_1_u32_slice(at, uints),
            (Scalar::Uint, _, 2) => gl.uniform_2_u32_slice(at, uints),
            (Scalar::Uint, _, 3) => gl.uniform_3_u32_slice(at, uints),
            (Scalar::Uint, ..) => gl.uniform_4_u32_slice(at, uints),
            (.., 1) => gl.uniform_1_i32_slice(at, ints),
            (.., 2) => gl.uniform_2_i32_slice(at, ints),
            (.., 3) => gl.uniform_3_i32_slice(at, ints),
            _ => gl.uniform_4_i32_slice(at, ints),
        }
    }
}

pub fn get(gl: &Gl, program: glow::Program, location: UniformLocation, ty: Type) -> Vec<f64> {
    let (mut floats, mut ints, mut uints, mut all) = ([0.0; 16], [0; 16], [0; 16], [0.0; 16]);
    // SAFETY: the context is current, no type has more than 16 components, and a driver that has reported a double has
    // the functions for it.
    unsafe {
        match ty.scalar() {
            Some(Scalar::Double) => std::mem::transmute::<*const std::ffi::c_void, GetDoubles>(gl.doubles[4])(
                program.0.get(),
                location.0 as i32,
                all.as_mut_ptr(),
            ),
            Some(Scalar::Float) => gl.get_uniform_f32(program, &location, &mut floats),
            Some(Scalar::Uint) => gl.get_uniform_u32(program, &location, &mut uints),
            Some(Scalar::Int | Scalar::Bool) => gl.get_uniform_i32(program, &location, &mut ints),
            None => {}
        }
    }
    (0..ty.components())
        .map(|index| all[index] + f64::from(floats[index]) + f64::from(ints[index]) + f64::from(uints[index]))
        .collect()
}

/// Into the bytes of a uniform block.
pub fn pack(block: &mut [u8], offset: usize, strides: [usize; 2], ty: Type, values: &[f64]) {
    for (index, &value) in values.iter().enumerate().take(ty.components()) {
        let bytes: &[u8] = match ty.scalar() {
            Some(Scalar::Double) => &value.to_ne_bytes(),
            Some(Scalar::Float) => &(value as f32).to_ne_bytes(),
            Some(Scalar::Uint) => &(value as u32).to_ne_bytes(),
            _ => &(value as i32).to_ne_bytes(),
        };
        let start = offset + index / ty.rows() * strides[0] + index % ty.rows() * strides[1];
        if let Some(place) = block.get_mut(start..start + bytes.len()) {
            place.copy_from_slice(bytes);
        }
    }
}
