//! Scalars, vectors and matrices, and their arithmetic.

use glam::{Mat4, Vec3, Vec4};

use crate::base::interface::{Scalar, Type};

/// The components go column by column. Integers and booleans are held as floats too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbers {
    pub ty: Type,
    components: [f32; 16],
}

impl Numbers {
    pub fn from_fn(ty: Type, component: impl Fn(usize) -> f32) -> Self {
        let mut components = [0.0; 16];
        for (index, own) in components.iter_mut().enumerate().take(ty.components()) {
            *own = match ty.scalar() {
                Some(Scalar::Int | Scalar::Uint) => component(index).trunc(),
                Some(Scalar::Bool) => f32::from(component(index) != 0.0),
                _ => component(index),
            };
        }
        Self { ty, components }
    }

    pub fn float(value: f32) -> Self {
        Self::from_fn(Type::FLOAT, |_| value)
    }

    pub fn boolean(holds: bool) -> Self {
        Self::from_fn(Type::BOOL, |_| holds.into())
    }

    pub fn of_vector(ty: Type, vector: Vec4) -> Self {
        Self::from_fn(ty, |index| vector[index % 4])
    }

    /// The upper left of `matrix`.
    pub fn of_matrix(ty: Type, matrix: Mat4) -> Self {
        Self::from_fn(ty, |index| matrix.col(index / ty.rows())[index % ty.rows()])
    }

    pub fn all(&self) -> &[f32] {
        &self.components[..self.ty.components()]
    }

    /// A scalar stands for all the components of whatever it meets.
    pub fn at(&self, index: usize) -> f32 {
        self.components[if self.ty.is_scalar() { 0 } else { index % 16 }]
    }

    pub fn x(&self) -> f32 {
        self.components[0]
    }

    /// The components that it lacks are zero.
    pub fn vec4(&self) -> Vec4 {
        Vec4::from_slice(&self.components)
    }

    pub fn xyz(&self) -> Vec3 {
        Vec3::from_slice(&self.components)
    }

    /// The greatest magnitude among its first three components.
    pub fn level(&self) -> f32 {
        self.xyz().abs().max_element()
    }

    /// The rest is filled from the identity.
    pub fn mat4(&self) -> Mat4 {
        let (columns, rows) = (self.ty.columns(), self.ty.rows());
        let entry = |column: usize, row: usize| {
            if column < columns && row < rows { self.components[column * rows + row] } else { f32::from(column == row) }
        };
        Mat4::from_cols_array(&std::array::from_fn(|index| entry(index / 4, index % 4)))
    }

    pub(super) fn set(&mut self, index: usize, value: f32) {
        self.components[index % 16] = value;
    }

    /// The type that an operation on these gives, component by component.
    pub(super) fn widest(all: &[Self]) -> Type {
        let shape = all.iter().map(|own| own.ty).max_by_key(|ty| ty.components()).unwrap_or(Type::Other);
        match shape {
            Type::Numeric { columns, rows, .. } if all.iter().any(|own| own.ty.is_real()) => {
                Type::matrix(columns, rows)
            }
            other => other,
        }
    }

    pub(super) fn zip(self, other: Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        Self::from_fn(Self::widest(&[self, other]), |index| operation(self.at(index), other.at(index)))
    }

    /// What `*` gives.
    pub(super) fn times(self, other: Self) -> Self {
        let is_linear = (self.ty.is_matrix() || other.ty.is_matrix()) && !self.ty.is_scalar() && !other.ty.is_scalar();
        if !is_linear {
            return self.zip(other, |a, b| a * b);
        }
        // A vector on the left is a row.
        let rows = if self.ty.is_matrix() { self.ty.rows() } else { 1 };
        let inner = other.ty.rows();
        let columns = other.ty.columns();
        let ty = if rows == 1 { Type::vector(columns as u8) } else { Type::matrix(columns as u8, rows as u8) };
        Self::from_fn(ty, |index| {
            (0..inner).map(|k| self.at(k * rows + index % rows) * other.at(index / rows * inner + k)).sum()
        })
    }

    /// What the constructor of `ty` makes of the arguments.
    pub(super) fn construct(ty: Type, args: &[Self]) -> Self {
        match args {
            [one] if ty.is_matrix() && one.ty.is_matrix() => Self::of_matrix(ty, one.mat4()),
            [one] if ty.is_matrix() && one.ty.is_scalar() => Self::of_matrix(ty, Mat4::IDENTITY * one.x()),
            [one] => Self::from_fn(ty, |index| one.at(index)),
            _ => {
                let all: Vec<f32> = args.iter().flat_map(Self::all).copied().collect();
                Self::from_fn(ty, |index| all.get(index).copied().unwrap_or_default())
            }
        }
    }
}
