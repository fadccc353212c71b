//! Follows attributes through products with matrices, so that each matrix can be known by its place in them.

use std::rc::Rc;

use super::binder::{Binder, Budget};
use super::meaning::Vectors;
use super::role::{Role, Space};
use super::spellings;
use crate::lang::glsl::graph::{InputId, InputKind, NodeId, Op};

/// A product longer than this is not a chain of transforms.
const MOST_FACTORS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Factor {
    pub input: InputId,
    pub inverse: bool,
    pub transposed: bool,
}

/// Where `factor` leads from and to, by its role. Transposing a rotation turns it back, as inverting does.
pub fn route(binder: &Binder, factor: Factor) -> Option<(Space, Space)> {
    let meaning = binder.meaning(factor.input);
    let is_backwards = factor.inverse ^ factor.transposed ^ (meaning.vectors == Some(Vectors::Rows));
    let (from, to) = meaning.route()?;
    Some(if is_backwards { (to, from) } else { (from, to) })
}

/// For a vector, the attribute that it started as and the matrices that it has been through, in that order.
/// For a matrix, its factors in the order that they would act on a column.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub base: Option<InputId>,
    pub factors: Vec<Factor>,
}

impl Path {
    pub fn transposed(&self) -> Vec<Factor> {
        self.factors.iter().rev().map(|&factor| Factor { transposed: !factor.transposed, ..factor }).collect()
    }

    fn inverted(&self) -> Vec<Factor> {
        self.factors.iter().rev().map(|&factor| Factor { inverse: !factor.inverse, ..factor }).collect()
    }
}

/// A product of a matrix and a vector.
pub struct Application {
    pub vector: NodeId,
    pub matrix: NodeId,
    /// The matrix's factors, in the order that they act.
    pub factors: Vec<Factor>,
}

pub struct Paths(Vec<Option<Rc<Path>>>);

impl Paths {
    pub fn new(binder: &Binder) -> Self {
        let mut paths = Self(Vec::with_capacity(binder.graph.nodes.len()));
        for id in 0..binder.graph.nodes.len() {
            let mut path = paths.work_out(binder, id);
            if let Some(too_long) = path.take_if(|path| path.factors.len() > MOST_FACTORS) {
                for factor in &too_long.factors {
                    binder.ran_out(factor.input, Budget::Factors);
                }
            }
            paths.0.push(path);
        }
        paths
    }

    pub fn of(&self, node: NodeId) -> Option<&Path> {
        self.0[node].as_deref()
    }

    pub fn factors(&self, node: NodeId) -> Vec<Factor> {
        self.of(node).map(|path| path.factors.clone()).unwrap_or_default()
    }

    pub fn application(&self, binder: &Binder, id: NodeId) -> Option<Application> {
        let graph = binder.graph;
        let (Op::Multiply, &[left, right]) = (&graph[id].op, &graph[id].args[..]) else { return None };
        let is_vector = |node: NodeId| !graph[node].ty.is_matrix() && graph[node].ty.rows() > 1;
        if graph[left].ty.is_matrix() && is_vector(right) {
            Some(Application { vector: right, matrix: left, factors: self.factors(left) })
        } else if is_vector(left) && graph[right].ty.is_matrix() {
            let factors = self.of(right).map(Path::transposed).unwrap_or_default();
            Some(Application { vector: left, matrix: right, factors })
        } else {
            None
        }
    }

    fn work_out(&self, binder: &Binder, id: NodeId) -> Option<Rc<Path>> {
        let graph = binder.graph;
        let node = &graph[id];
        let made = |base, factors| Some(Rc::new(Path { base, factors }));
        if let Some(product) = self.application(binder, id) {
            let before = self.of(product.vector)?;
            return made(before.base, [before.factors.clone(), product.factors].concat());
        }
        match (&node.op, &node.args[..]) {
            (&Op::Input(input), _) if node.ty.is_matrix() => {
                // Bones have a matrix each, and the identity suits them all. An instance's is the model matrix.
                let is_of_instance = binder.leaves[input].fits(spellings::INSTANCE_MATRICES);
                let is_single =
                    binder.is_uniform(input) && (is_of_instance || !binder.inputs[input].name.ends_with("[]"));
                let factor = Factor { input, inverse: false, transposed: false };
                made(None, if is_single { vec![factor] } else { Vec::new() })
            }
            (&Op::Input(input), _) if binder.inputs[input].kind == InputKind::Attribute && node.ty.rows() > 1 => {
                made(Some(input), Vec::new())
            }
            (Op::Multiply, &[left, right]) if graph[left].ty.is_matrix() && graph[right].ty.is_matrix() => {
                made(None, [self.factors(right), self.factors(left)].concat())
            }
            (Op::Call(name), &[matrix]) if name == "inverse" => made(None, self.of(matrix)?.inverted()),
            (Op::Call(name), &[matrix]) if name == "transpose" => made(None, self.of(matrix)?.transposed()),
            // This is `mat3(m[0].xyz, m[1].xyz, m[2].xyz)`, unless the columns are attributes.
            (Op::Construct, &[first, _, ..]) if node.ty.is_matrix() => {
                let nested = std::iter::successors(Some(first), |&part| graph[part].args.first().copied());
                let matrix = nested.take(4).find(|&part| graph[part].ty.is_matrix())?;
                self.0[matrix].clone().filter(|_| self.of(first).is_none())
            }
            // A function that we cannot see into, such as a hand-written inverse, makes no path.
            (Op::Call(name), _) if !matches!(name.as_str(), "normalize" | "mix") => None,
            (Op::Compare(_) | Op::Element, _) => None,
            _ => self.of_main_argument(binder, id),
        }
    }

    /// Any other operation goes on with the path of one argument: a position's, or else the longest.
    fn of_main_argument(&self, binder: &Binder, id: NodeId) -> Option<Rc<Path>> {
        let graph = binder.graph;
        let may_be_position =
            |base: InputId| matches!(spellings::attribute(&binder.leaves[base]), None | Some(Role::Position));
        let alike = graph[id].args.iter().filter(|&&arg| graph[arg].ty.is_matrix() == graph[id].ty.is_matrix());
        let paths = alike.filter_map(|&arg| self.0[arg].clone());
        paths.rev().max_by_key(|path| (path.base.is_some_and(may_be_position), path.factors.len()))
    }
}
