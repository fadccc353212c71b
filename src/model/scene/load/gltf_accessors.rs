//! Reads glTF's accessors, whichever type of number they are stored in. The library takes their types on trust.

use gltf::Accessor;
use gltf::accessor::{DataType, Item, Iter};

use super::gltf_file::Container;

/// The `count` rows of `N` numbers that an accessor must have.
pub fn rows<const N: usize>(container: &Container, accessor: &Accessor, count: usize) -> Result<Vec<[f32; N]>, String>
where
    [i8; N]: Item,
    [u8; N]: Item,
    [i16; N]: Item,
    [u16; N]: Item,
    [f32; N]: Item,
{
    check(accessor, N, count)?;
    match accessor.data_type() {
        DataType::F32 => items(container, accessor, [0.0; N]),
        DataType::I8 => widened(container, accessor, i8::MAX),
        DataType::U8 => widened(container, accessor, u8::MAX),
        DataType::I16 => widened(container, accessor, i16::MAX),
        DataType::U16 => widened(container, accessor, u16::MAX),
        DataType::U32 => Err(wrong_type(accessor)),
    }
}

pub fn indices(container: &Container, accessor: &Accessor) -> Result<Vec<u32>, String> {
    check(accessor, 1, accessor.count())?;
    match accessor.data_type() {
        DataType::U8 => Ok(items(container, accessor, 0_u8)?.into_iter().map(u32::from).collect()),
        DataType::U16 => Ok(items(container, accessor, 0_u16)?.into_iter().map(u32::from).collect()),
        DataType::U32 => items(container, accessor, 0_u32),
        _ => Err(wrong_type(accessor)),
    }
}

/// At least `count` matrices, of which the rest are not read.
pub fn matrices(container: &Container, accessor: &Accessor, count: usize) -> Result<Vec<[[f32; 4]; 4]>, String> {
    check(accessor, 16, accessor.count().max(count))?;
    match accessor.data_type() {
        DataType::F32 => Ok(iterate(container, accessor)?.take(count).collect()),
        _ => Err(wrong_type(accessor)),
    }
}

fn widened<T, const N: usize>(container: &Container, accessor: &Accessor, most: T) -> Result<Vec<[f32; N]>, String>
where
    T: Copy + Default + Into<f32>,
    [T; N]: Item,
{
    let real = |number: T| if accessor.normalized() { (number.into() / most.into()).max(-1.0) } else { number.into() };
    Ok(items(container, accessor, [T::default(); N])?.into_iter().map(|row| row.map(real)).collect())
}

/// An accessor with no data is all zeros.
fn items<T: Item + Copy>(container: &Container, accessor: &Accessor, zero: T) -> Result<Vec<T>, String> {
    if accessor.view().is_none() && accessor.sparse().is_none() {
        return Ok(vec![zero; accessor.count()]);
    }
    let items: Vec<T> = iterate(container, accessor)?.collect();
    if items.len() == accessor.count() { Ok(items) } else { Err(too_short(accessor)) }
}

fn iterate<'c, T: Item>(container: &'c Container, accessor: &Accessor) -> Result<Iter<'c, T>, String> {
    Iter::new(accessor.clone(), |buffer| container.buffer(&buffer)).ok_or_else(|| too_short(accessor))
}

fn check(accessor: &Accessor, components: usize, count: usize) -> Result<(), String> {
    if accessor.dimensions().multiplicity() != components {
        return Err(wrong_type(accessor));
    }
    let sparse = accessor.sparse();
    if accessor.count() != count || count == 0 || sparse.as_ref().is_some_and(|sparse| sparse.count() == 0) {
        return Err(format!("accessor {} has the wrong count", accessor.index()));
    }
    let views = accessor.view().into_iter().chain(sparse.as_ref().map(|sparse| sparse.values().view()));
    if views.filter_map(|view| view.stride()).any(|stride| stride < accessor.size()) {
        return Err(format!("accessor {} has too short a stride", accessor.index()));
    }
    Ok(())
}

fn wrong_type(accessor: &Accessor) -> String {
    format!("accessor {} has the wrong type for its use", accessor.index())
}

fn too_short(accessor: &Accessor) -> String {
    format!("a buffer is shorter than what accessor {} reads from it", accessor.index())
}
