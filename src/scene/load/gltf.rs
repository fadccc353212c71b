//! glTF and GLB: the default scene at rest, with one part for each material.

use std::collections::BTreeMap;

use glam::{Affine2, Mat4, Vec2, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Primitive, Semantic};

use super::gltf_file::Container;
use super::{Parts, Reader, check_indices, check_size, gltf_materials};
use crate::diagnostic::Diagnostic;
use crate::interface::{Mesh, Tangents};
use crate::scene::{mesh, shapes};

/// Degrees. glTF asks for flat shading where there are no normals.
const CREASE: f32 = 1.0;

pub fn read(reader: &mut Reader) -> Result<Parts, Diagnostic> {
    let bytes = reader.bytes(reader.path)?;
    // Making meshes of those bytes takes about as long again.
    reader.progress.expect(bytes.len() as u64);
    let container = Container::new(reader, &bytes)?;
    let placed = placed_meshes(&container.document).map_err(|cause| reader.fault(cause))?;
    let primitives =
        || placed.iter().flat_map(|(mesh, matrix)| mesh.primitives().map(move |primitive| (primitive, *matrix)));
    let count = primitives().try_fold(0, |count, (primitive, _)| {
        let count = count + size(&primitive);
        check_size(reader, count).map(|()| count)
    })?;
    let mut groups: BTreeMap<Option<usize>, (gltf::Material, Vec<Mesh>)> = BTreeMap::new();
    for (primitive, matrix) in primitives().filter(|(primitive, _)| size(primitive) > 0) {
        let mesh = shapes::placed(mesh_of(reader, &container, &primitive)?, matrix);
        groups.entry(primitive.material().index()).or_insert((primitive.material(), Vec::new())).1.push(mesh);
        reader.progress.advance(bytes.len() as u64 * size(&primitive) as u64 / count as u64);
    }
    let part =
        |(material, meshes)| (mesh::joined(meshes, CREASE), gltf_materials::convert(reader, &container, &material));
    Ok(groups.into_values().map(part).collect())
}

fn placed_meshes(document: &Document) -> Result<Vec<(gltf::Mesh<'_>, Mat4)>, String> {
    let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) else {
        return Ok(document.meshes().map(|mesh| (mesh, Mat4::IDENTITY)).collect());
    };
    let mut work: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut placed, mut is_met) = (Vec::new(), vec![false; document.nodes().len()]);
    while let Some((node, outer)) = work.pop() {
        if std::mem::replace(&mut is_met[node.index()], true) {
            return Err(format!("node {} has two parents, or is its own ancestor", node.index()));
        }
        let matrix = outer * Mat4::from_cols_array_2d(&node.transform().matrix());
        placed.extend(node.mesh().map(|mesh| (mesh, matrix)));
        work.extend(node.children().map(|child| (child, matrix)));
    }
    Ok(placed)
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

/// The library takes an accessor's type on trust.
fn check(accessor: &Accessor, semantic: Option<&Semantic>, vertices: usize) -> Result<(), String> {
    use DataType::{F32, U8, U16, U32};
    let (shapes, types): (&[Dimensions], &[DataType]) = match semantic {
        None => (&[Dimensions::Scalar], &[U8, U16, U32]),
        Some(Semantic::Positions | Semantic::Normals) => (&[Dimensions::Vec3], &[F32]),
        Some(Semantic::Tangents) => (&[Dimensions::Vec4], &[F32]),
        Some(Semantic::TexCoords(_)) => (&[Dimensions::Vec2], &[U8, U16, F32]),
        Some(Semantic::Colors(_)) => (&[Dimensions::Vec3, Dimensions::Vec4], &[U8, U16, F32]),
        Some(_) => return Ok(()),
    };
    let sparse = accessor.sparse();
    let views = accessor.view().into_iter().chain(sparse.as_ref().map(|sparse| sparse.values().view()));
    let fault = if !shapes.contains(&accessor.dimensions()) || !types.contains(&accessor.data_type()) {
        "has the wrong type for its use"
    } else if (semantic.is_some() && accessor.count() != vertices)
        || sparse.as_ref().is_some_and(|sparse| sparse.count() == 0)
    {
        "has the wrong count"
    } else if views.filter_map(|view| view.stride()).any(|stride| stride < accessor.size()) {
        "has too short a stride"
    } else {
        return Ok(());
    };
    Err(format!("accessor {} {fault}", accessor.index()))
}

fn mesh_of(reader: &Reader, container: &Container, primitive: &Primitive) -> Result<Mesh, Diagnostic> {
    let vertices = primitive.get(&Semantic::Positions).map_or(0, |accessor| accessor.count());
    let attributes =
        primitive.attributes().try_for_each(|(semantic, accessor)| check(&accessor, Some(&semantic), vertices));
    let indices = primitive.indices().map_or(Ok(()), |accessor| check(&accessor, None, vertices));
    attributes.and(indices).map_err(|cause| reader.fault(cause))?;
    let (data, (set, transform)) =
        (primitive.reader(|buffer| container.buffer(&buffer)), uv_source(&primitive.material()));
    // glTF counts v from the top.
    let uv = |uv: [f32; 2]| transform.transform_point2(uv.into()) * Vec2::new(1.0, -1.0) + Vec2::Y;
    let mesh = Mesh {
        positions: data.read_positions().into_iter().flatten().map(Vec3::from).collect(),
        normals: data.read_normals().into_iter().flatten().map(Vec3::from).collect(),
        uvs: data.read_tex_coords(set).into_iter().flat_map(|uvs| uvs.into_f32()).map(uv).collect(),
        colors: data.read_colors(0).into_iter().flat_map(|colors| colors.into_rgba_f32()).map(Vec4::from).collect(),
        ..Mesh::default()
    };
    let corners = match primitive.indices() {
        Some(_) => data.read_indices().map(|indices| indices.into_u32().collect()),
        None => Some((0..vertices as u32).collect()),
    };
    let is_whole = mesh.positions.len() == vertices;
    let corners: Vec<u32> =
        corners.filter(|_| is_whole).ok_or_else(|| reader.fault("a buffer is shorter than what is read from it"))?;
    check_indices(reader, &corners, vertices)?;
    let tangents: Vec<Vec4> = data.read_tangents().into_iter().flatten().map(Vec4::from).collect();
    if tangents.len() == vertices && mesh.normals.len() == vertices {
        mesh.tangents.get_or_init(|| Tangents::new(tangents, &mesh.normals));
    }
    Ok(Mesh { indices: triangles(primitive.mode(), corners), ..mesh })
}

fn triangles(mode: Mode, mut corners: Vec<u32>) -> Vec<u32> {
    let threes = corners.windows(3);
    match mode {
        Mode::TriangleStrip => {
            threes.enumerate().flat_map(|(at, own)| [own[0], own[1 + at % 2], own[2 - at % 2]]).collect()
        }
        Mode::TriangleFan => threes.flat_map(|own| [corners[0], own[1], own[2]]).collect(),
        _ => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
    }
}

/// A shader gets one set of coordinates: that of the colour map, with its transform.
fn uv_source(material: &gltf::Material) -> (u32, Affine2) {
    let Some(info) = gltf_materials::color_texture(material) else { return (0, Affine2::IDENTITY) };
    info.texture_transform().map_or((info.tex_coord(), Affine2::IDENTITY), |own| {
        let transform = Affine2::from_scale_angle_translation(own.scale().into(), -own.rotation(), own.offset().into());
        (own.tex_coord().unwrap_or(info.tex_coord()), transform)
    })
}
