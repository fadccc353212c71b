//! Puts a glTF's meshes in the pose that the file is saved in: by their nodes, their morph weights and their skins.

use glam::{Mat3, Mat4, Vec3, Vec4};
use gltf::{Document, Node, Primitive, Semantic, Skin};

use super::gltf_accessors::{matrices, rows};
use super::gltf_file::Container;
use crate::base::interface::{Mesh, Tangents};
use crate::model::scene::shapes;

/// One use of a mesh in the scene.
pub struct Instance<'d> {
    pub mesh: gltf::Mesh<'d>,
    node: Option<Node<'d>>,
}

pub struct Pose<'d> {
    pub instances: Vec<Instance<'d>>,
    /// The matrix from each node's space to the world's.
    to_world: Vec<Mat4>,
}

impl<'d> Pose<'d> {
    /// The pose of the default scene. With no scene it has every node, and with no node every mesh.
    pub fn of(document: &'d Document) -> Result<Self, String> {
        let mut is_child = vec![false; document.nodes().len()];
        for child in document.nodes().flat_map(|node| node.children()) {
            is_child[child.index()] = true;
        }
        let roots: Vec<Node> = document.nodes().filter(|node| !is_child[node.index()]).collect();
        let scene = document.default_scene().or_else(|| document.scenes().next());
        let shown = scene.as_ref().map_or_else(|| roots.clone(), |scene| scene.nodes().collect());

        // A joint may lie outside the scene, so all nodes are placed.
        let mut to_world = vec![Mat4::IDENTITY; is_child.len()];
        for (node, matrix) in descendants(document, roots)? {
            to_world[node.index()] = matrix;
        }
        let mut instances = Vec::new();
        for (node, matrix) in descendants(document, shown)? {
            to_world[node.index()] = matrix;
            instances.extend(node.mesh().map(|mesh| Instance { mesh, node: Some(node) }));
        }
        if scene.is_none() && instances.is_empty() {
            instances.extend(document.meshes().map(|mesh| Instance { mesh, node: None }));
        }
        Ok(Self { instances, to_world })
    }

    /// `mesh` has been read from `primitive`, which is one of the instance's.
    pub fn apply(
        &self,
        container: &Container,
        instance: &Instance,
        primitive: &Primitive,
        mut mesh: Mesh,
    ) -> Result<Mesh, String> {
        let node = instance.node.as_ref();
        let weights = node.and_then(Node::weights).or(instance.mesh.weights()).unwrap_or_default();
        morph(container, primitive, weights, &mut mesh)?;
        // The joints place a skinned mesh, and its own node does not.
        if let Some(skin) = node.and_then(Node::skin).filter(|_| primitive.get(&Semantic::Joints(0)).is_some()) {
            let joints = self.joints(container, &skin)?;
            let blended = blended_joints(container, primitive, &joints, mesh.positions.len())?;
            return Ok(skinned(mesh, &blended));
        }
        Ok(shapes::placed(mesh, node.map_or(Mat4::IDENTITY, |node| self.to_world[node.index()])))
    }

    /// For each joint, the matrix from the mesh's space to the world's.
    fn joints(&self, container: &Container, skin: &Skin) -> Result<Vec<Mat4>, String> {
        let mut joints: Vec<Mat4> = skin.joints().map(|joint| self.to_world[joint.index()]).collect();
        if let Some(accessor) = skin.inverse_bind_matrices() {
            let inverses = matrices(container, &accessor, joints.len())?;
            for (joint, inverse) in joints.iter_mut().zip(&inverses) {
                *joint *= Mat4::from_cols_array_2d(inverse);
            }
        }
        Ok(joints)
    }
}

/// The roots and all below them, each with the matrix from its space to the world's.
fn descendants<'d>(document: &Document, roots: Vec<Node<'d>>) -> Result<Vec<(Node<'d>, Mat4)>, String> {
    let mut work: Vec<_> = roots.into_iter().map(|node| (node, Mat4::IDENTITY)).collect();
    let mut is_met = vec![false; document.nodes().len()];
    let mut found = Vec::new();
    while let Some((node, outer)) = work.pop() {
        if is_met[node.index()] {
            return Err(format!("node {} has two parents, or is its own ancestor", node.index()));
        }
        is_met[node.index()] = true;
        let matrix = outer * Mat4::from_cols_array_2d(&node.transform().matrix());
        work.extend(node.children().map(|child| (child, matrix)));
        found.push((node, matrix));
    }
    Ok(found)
}

fn morph(container: &Container, primitive: &Primitive, weights: &[f32], mesh: &mut Mesh) -> Result<(), String> {
    let count = mesh.positions.len();
    for (target, &weight) in primitive.morph_targets().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        // They are made afresh for the new shape.
        mesh.tangents.take();
        for (accessor, vectors) in [(target.positions(), &mut mesh.positions), (target.normals(), &mut mesh.normals)] {
            let Some(accessor) = accessor else { continue };
            for (vector, shift) in vectors.iter_mut().zip(rows::<3>(container, &accessor, count)?) {
                *vector += weight * Vec3::from(shift);
            }
        }
    }
    Ok(())
}

/// For each vertex, the mean of its joints' matrices by their weights.
fn blended_joints(
    container: &Container,
    primitive: &Primitive,
    joints: &[Mat4],
    count: usize,
) -> Result<Vec<Mat4>, String> {
    let mut sums = vec![Mat4::ZERO; count];
    let sets = (0..).map_while(|set| primitive.get(&Semantic::Joints(set)).zip(primitive.get(&Semantic::Weights(set))));
    for (indices, weights) in sets {
        let indices = rows::<4>(container, &indices, count)?;
        let weights = rows::<4>(container, &weights, count)?;
        for ((sum, indices), weights) in sums.iter_mut().zip(indices).zip(weights) {
            for (index, weight) in indices.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
                let joint = joints.get(index as usize).ok_or_else(|| format!("the joint {index} is out of range"))?;
                *sum += *joint * weight;
            }
        }
    }
    // The last entry of each matrix is 1, so that of a sum is the total of its weights.
    let mean = |sum: Mat4| if sum.w_axis.w > 0.0 { sum / sum.w_axis.w } else { Mat4::IDENTITY };
    Ok(sums.into_iter().map(mean).collect())
}

fn skinned(mut mesh: Mesh, matrices: &[Mat4]) -> Mesh {
    for (position, matrix) in mesh.positions.iter_mut().zip(matrices) {
        *position = matrix.transform_point3(*position);
    }
    for (normal, matrix) in mesh.normals.iter_mut().zip(matrices) {
        *normal = (Mat3::from_mat4(*matrix).inverse().transpose() * *normal).normalize_or_zero();
    }
    if let Some(Tangents { tangents, .. }) = mesh.tangents.take() {
        let moved = |(own, matrix): (&Vec4, &Mat4)| {
            let handedness = own.w * matrix.determinant().signum();
            matrix.transform_vector3(own.truncate()).normalize_or(Vec3::X).extend(handedness)
        };
        mesh.tangents = Tangents::new(tangents.iter().zip(matrices).map(moved).collect(), &mesh.normals).into();
    }
    for triangle in mesh.indices.chunks_mut(3) {
        if matrices[triangle[0] as usize].determinant() < 0.0 {
            triangle.reverse();
        }
    }
    mesh
}
