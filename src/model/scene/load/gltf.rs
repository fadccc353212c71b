//! glTF and GLB: the default scene at rest, with one part for each material.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Primitive, Semantic};

use super::gltf_accessors::{indices, rows};
use super::gltf_file::Container;
use super::gltf_pose::Pose;
use super::{FLAT, Parts, Reader, check_indices, check_size, gltf_materials, maps, polygons};
use crate::base::diagnostic::Diagnostic;
use crate::base::interface::{Mesh, Tangents};
use crate::model::scene::mesh;

pub fn read(reader: &mut Reader) -> Result<Parts, Diagnostic> {
    let bytes = reader.bytes(reader.path)?;
    // Making meshes of those bytes takes about as long again.
    reader.progress.expect(bytes.len() as u64);
    let container = Container::new(reader, &bytes)?;
    let pose = Pose::of(&container.document).map_err(|cause| reader.fault(cause))?;
    let mut total = 0;
    for primitive in pose.instances.iter().flat_map(|instance| instance.mesh.primitives()) {
        total += size(&primitive);
        check_size(reader, total)?;
        report_unread(reader, &primitive);
    }

    let mut groups: BTreeMap<Option<usize>, (gltf::Material, Vec<Mesh>)> = BTreeMap::new();
    for instance in &pose.instances {
        for primitive in instance.mesh.primitives().filter(|primitive| size(primitive) > 0) {
            let mesh = mesh_of(&container, &primitive).map_err(|cause| reader.fault(cause))?;
            check_indices(reader, &mesh.indices, mesh.positions.len())?;
            let mut mesh = pose.apply(&container, instance, &primitive, mesh).map_err(|cause| reader.fault(cause))?;
            mesh::complete(&mut mesh, FLAT);
            let material = primitive.material();
            groups.entry(material.index()).or_insert((material, Vec::new())).1.push(mesh);
            reader.progress.advance(bytes.len() as u64 * size(&primitive) as u64 / total as u64);
        }
    }

    let mut parts = Parts::new();
    for (own, meshes) in groups.into_values() {
        let mut mesh = mesh::joined(meshes);
        let mut material = gltf_materials::values(&own);
        let own_maps = gltf_materials::maps(reader, &container, &own);
        maps::attach(reader, &mut mesh, &mut material, own_maps);
        parts.push((mesh, material));
    }
    Ok(parts)
}

/// Its triangles or its vertices, whichever are more. Points and lines count for nothing, and are left out.
fn size(primitive: &Primitive) -> usize {
    let vertices = primitive.get(&Semantic::Positions).map_or(0, |accessor| accessor.count());
    let corners = primitive.indices().map_or(vertices, |accessor| accessor.count());
    match primitive.mode() {
        _ if corners < 3 || vertices == 0 => 0,
        Mode::Triangles => vertices.max(corners / 3),
        Mode::TriangleStrip | Mode::TriangleFan => vertices.max(corners),
        _ => 0,
    }
}

fn report_unread(reader: &mut Reader, primitive: &Primitive) {
    match primitive.mode() {
        Mode::Points => reader.leave_out("points"),
        Mode::Lines | Mode::LineLoop | Mode::LineStrip => reader.leave_out("lines"),
        Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => {}
    }
    if primitive.morph_targets().len() > 0 {
        reader.leave_out("morph targets beyond their saved weights");
    }
    let uv_set = gltf_materials::uv_set(&primitive.material());
    for (semantic, _) in primitive.attributes() {
        let is_unread = match semantic {
            Semantic::Extras(_) => true,
            Semantic::Colors(set) => set > 0,
            Semantic::TexCoords(set) => set != uv_set,
            _ => false,
        };
        if is_unread {
            reader.leave_out(format!("the attribute `{}`", semantic.to_string()));
        }
    }
}

fn mesh_of(container: &Container, primitive: &Primitive) -> Result<Mesh, String> {
    let count = primitive.get(&Semantic::Positions).map_or(0, |accessor| accessor.count());
    let mut mesh = Mesh::default();
    if let Some(accessor) = primitive.get(&Semantic::Positions) {
        mesh.positions = bytemuck::cast_vec(rows::<3>(container, &accessor, count)?);
    }
    if let Some(accessor) = primitive.get(&Semantic::Normals) {
        mesh.normals = bytemuck::cast_vec(rows::<3>(container, &accessor, count)?);
    }
    if let Some(accessor) = primitive.get(&Semantic::TexCoords(gltf_materials::uv_set(&primitive.material()))) {
        // glTF counts v from the top.
        mesh.uvs = rows(container, &accessor, count)?.into_iter().map(|[u, v]| Vec2::new(u, 1.0 - v)).collect();
    }
    if let Some(accessor) = primitive.get(&Semantic::Colors(0)) {
        mesh.colors = colors(container, &accessor, count)?;
    }
    if let Some(accessor) = primitive.get(&Semantic::Tangents).filter(|_| !mesh.normals.is_empty()) {
        let tangents = rows::<4>(container, &accessor, count)?.into_iter().map(Vec4::from).collect();
        mesh.tangents = Tangents::new(tangents, &mesh.normals).into();
    }
    let corners = match primitive.indices() {
        Some(accessor) => indices(container, &accessor)?,
        None => (0..count as u32).collect(),
    };
    mesh.indices = triangles(primitive.mode(), corners);
    Ok(mesh)
}

fn colors(container: &Container, accessor: &Accessor, count: usize) -> Result<Vec<Vec4>, String> {
    let mut colors: Vec<Vec4> = match accessor.dimensions() {
        Dimensions::Vec3 => {
            rows(container, accessor, count)?.into_iter().map(|rgb| Vec3::from_array(rgb).extend(1.0)).collect()
        }
        _ => rows(container, accessor, count)?.into_iter().map(Vec4::from_array).collect(),
    };
    // Whole numbers are shares of their range here, even where the file forgets to say so.
    let full = match accessor.data_type() {
        DataType::U8 if !accessor.normalized() => 255.0,
        DataType::U16 if !accessor.normalized() => 65535.0,
        _ => return Ok(colors),
    };
    let full_alpha = if accessor.dimensions() == Dimensions::Vec3 { 1.0 } else { full };
    for color in &mut colors {
        *color /= Vec3::splat(full).extend(full_alpha);
    }
    Ok(colors)
}

fn triangles(mode: Mode, mut corners: Vec<u32>) -> Vec<u32> {
    match mode {
        Mode::TriangleStrip => polygons::of_strip(&corners).flatten().collect(),
        Mode::TriangleFan => polygons::of_fan(&corners).flatten().collect(),
        _ => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
    }
}
