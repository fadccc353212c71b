//! A matrix takes a vector from one space to another, and leaves it the same thing.

use glam::{Mat4, vec3};

use super::trial::{Fault, Remedy, Trial};
use crate::base::diagnostic::Code;
use crate::base::interface::Stage;
use crate::lab::stage::Setup;
use crate::lab::types::{CONSTANT, Kind, LIGHT_MATRIX, MATRIX, NORMAL, Space, TANGENT};
use crate::lang::binding::Role;
use crate::lang::glsl::graph::InputKind;
use crate::lang::glsl::machine::{Op, StepId};

const NORMAL_HELP: &str = "a normal takes the inverse transpose of the model matrix, once, and no translation";
const CAPTION: &str =
    "The same sphere twice. On the right its model matrix is not the identity, which should change nothing.";

/// A product that makes of a known vector one that is nothing at all, and so spoils the lighting.
pub fn wrong_product(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let spoilt = trial.cosines().filter(|&(_, [a, b])| !typed.is_typed(a) || !typed.is_typed(b)).map(|(id, _)| id);
    let spoils = run.behind(spoilt, |step| matches!(step.op, Op::Lookup(_)));
    let mut faults = Vec::new();
    for id in typed.used().filter(|&id| spoils[id] && !typed.is_typed(id)) {
        let Some([matrix, vector]) = trial.product(id) else { continue };
        let Some(own) = typed.types(vector).iter().min_by_key(|own| own.is_negated) else { continue };
        let name = trial.name(vector);
        let fault = if typed.has(matrix, NORMAL) {
            if own.space == Space::Tangent || keeps_height(trial, id, matrix, vector) {
                continue;
            }
            let message = format!("the tangent frame does not take {name} into tangent space");
            let help =
                "going into tangent space takes the transpose of the frame, and a frame in the vector's own space";
            let transposed = trial.definition(run, matrix).and_then(|own| trial.wrapped(run, own, "transpose({})"));
            trial
                .fault(Code::TangentFrame, run[id].span, message, help)
                .mended_by(transposed)
                .mended_by(trial.swapped(run, id))
        } else if !typed.has(matrix, MATRIX)
            || typed.has_any(matrix, CONSTANT | LIGHT_MATRIX | TANGENT)
            || own.space == Space::Tangent
        {
            continue;
        } else if own.kind == Kind::Normal {
            let message = format!("{name} is a {own}, but after this product it is no longer the normal");
            trial.fault(Code::NormalTransform, run[id].span, message, NORMAL_HELP)
        } else {
            let message = format!("{name} is a {own}, but after this product it is not that in any space");
            let help = "the matrix must start from the vector's space. A position needs w = 1, and a direction w = 0";
            trial.fault(Code::MixedSpaces, run[id].span, message, help)
        };
        let scenes = [Setup::facet(trial.light, Mat4::IDENTITY), typed.setup];
        faults.push(fault.seen_in(scenes, CAPTION).mended_by(trial.other_transforms(id)));
    }
    faults
}

/// In tangent space the third component is the height over the surface, whichever way the tangents point.
fn keeps_height(trial: &Trial, product: StepId, frame: StepId, vector: StepId) -> bool {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let mut normals = typed.slice(frame).into_iter().filter(|&own| typed.is(own, Kind::Normal));
    let Some(normal) = normals.next() else { return true };
    let height = run[vector].value.xyz().normalize().dot(run[normal].value.xyz().normalize());
    typed.share_a_space(normal, vector) && (run[product].value.xyz().normalize().z - height).abs() < 0.01
}

/// A model that is stretched unevenly has the same normals as one that was made in that shape.
pub fn stretched_normal(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let placement = typed.setup.placement() * Mat4::from_scale(vec3(1.8, 0.6, 1.0));
    let setup = Setup::facet(trial.light, placement);
    let Some(stretched) = trial.typed(setup).filter(|_| trial.params.can_place()) else { return Vec::new() };
    let is_lost = |id: StepId| {
        let is_moved_normal =
            typed.is(id, Kind::Normal) && (typed.is_in(id, Space::World) || typed.is_in(id, Space::View));
        is_moved_normal && stretched.run.find(run[id].key).is_some_and(|own| !stretched.is(own, Kind::Normal))
    };
    let shades = run.behind(trial.cosines().map(|(id, _)| id), |step| matches!(step.op, Op::Lookup(_)));
    let mut faults = Vec::new();
    for id in typed.used().filter(|&id| shades[id] && is_lost(id)) {
        // Where a tangent is involved, the shear of the frame is at fault, which no normal matrix would mend.
        if trial
            .product(id)
            .is_some_and(|[matrix, vector]| !is_lost(vector) && !typed.has_any(matrix, NORMAL | TANGENT))
        {
            let fault = trial.fault(
                Code::NormalTransform,
                run[id].span,
                "normals go wrong when the model is stretched",
                NORMAL_HELP,
            );
            faults.push(
                fault
                    .seen_in([Setup::facet(trial.light, Mat4::IDENTITY), setup], CAPTION)
                    .mended_by(trial.other_transforms(id)),
            );
        }
    }
    faults
}

impl Trial<'_> {
    /// The matrix and the vector, if the step is their product.
    pub fn product(&self, id: StepId) -> Option<[StepId; 2]> {
        let run = &self.facet.run;
        let (Op::Multiply, &[left, right]) = (&run[id].op, &run[id].args[..]) else { return None };
        [[left, right], [right, left]]
            .into_iter()
            .find(|&[matrix, vector]| run[matrix].value.ty.is_matrix() && run[vector].value.ty.is_spatial())
    }

    /// Other ways to transform the vectors that `id` is made from, the nearest first.
    pub fn other_transforms(&self, id: StepId) -> Vec<Remedy> {
        let (typed, run) = (&self.facet, &*self.facet.run);
        let slice = typed.slice(id);
        let mut sites: Vec<StepId> = slice.iter().copied().filter(|&own| self.product(own).is_some()).take(2).collect();
        // A vector that a stage only passes on may be the one that lacks a transform.
        let is_passed_on =
            |&own: &StepId| run[own].is_store() && run[own].span.stage == Stage::Vertex && typed.is_typed(own);
        let unmoved = slice.iter().copied().filter(is_passed_on).map(|store| run[store].args[0]);
        sites.extend(unmoved.filter(|&own| typed.slice(own).iter().all(|&part| self.product(part).is_none())).take(1));
        sites.into_iter().flat_map(|site| self.transforms_at(site)).collect()
    }

    fn transforms_at(&self, site: StepId) -> Vec<Remedy> {
        let (typed, run) = (&self.facet, &*self.facet.run);
        let product = self.product(site);
        let vector = product.map_or(site, |[_, vector]| vector);
        // `vec3(m * vec4(v, 1.0))` is replaced as a whole.
        let is_cut = |&user: &StepId| {
            run[user].value.ty.rows() == 3
                && matches!(run[user].op, Op::Construct | Op::Swizzle(0))
                && run[user].args.len() == 1
        };
        let whole = typed.users(site).iter().copied().find(is_cut).unwrap_or(site);
        let padded = (run[vector].op == Op::Construct && run[vector].args.len() == 2).then(|| &run[vector].args[..]);
        let inner = padded.map_or(vector, |args| args[0]);
        let Some(mut code) = self.operand(run, inner) else { return Vec::new() };
        if run[inner].value.ty.rows() == 4 {
            code += ".xyz";
        }
        let is_point = typed.types(vector).first().is_some_and(|own| own.kind.is_point());
        let mut remedies = Vec::new();
        if let Some(&[_, last]) = padded.filter(|_| !typed.is(vector, Kind::Normal)) {
            remedies.extend(self.replaced(run, last, if is_point { "1.0" } else { "0.0" }.into()));
        }
        if let Some([matrix, _]) =
            product.filter(|&[matrix, _]| matrix == run[site].args[1] || run[matrix].op == Op::Multiply)
        {
            remedies.extend(self.swapped(run, if matrix == run[site].args[1] { site } else { matrix }));
        }
        let mut forms: Vec<String> = if is_point {
            self.matrices().iter().map(|matrix| format!("vec3({matrix} * vec4({code}, 1.0))")).collect()
        } else {
            self.direction_matrices(typed.is(vector, Kind::Normal))
                .iter()
                .map(|matrix| format!("{matrix} * {code}"))
                .collect()
        };
        forms.insert(if typed.is_in(vector, Space::Model) { forms.len() } else { 0 }, code);
        for mut form in forms {
            if run[whole].value.ty.rows() == 4 {
                let last = if is_point { "1.0" } else { "0.0" };
                form = form
                    .strip_prefix("vec3(")
                    .and_then(|rest| rest.strip_suffix(')'))
                    .map_or(format!("vec4({form}, {last})"), str::to_owned);
            }
            remedies.extend(self.replaced(run, whole, form));
        }
        remedies
    }

    fn named(&self, role: Role) -> Option<&str> {
        self.params.list.iter().find(|param| param.role() == role && !param.meaning.inverse).map(|param| &*param.name)
    }

    /// The code for each matrix that leads to world space or to view space.
    fn matrices(&self) -> Vec<String> {
        let (typed, run) = (&self.facet, &*self.facet.run);
        // What moves the position may be a product of several, of which only one has the role.
        let places = |&(id, [_, vector]): &(StepId, [StepId; 2])| {
            typed.is(id, Kind::Position) && typed.is_in(vector, Space::Model) && !typed.is_in(id, Space::Clip)
        };
        let placing = typed.used().filter_map(|id| Some((id, self.product(id)?))).find(places);
        let mut all: Vec<String> = placing.and_then(|(_, [matrix, _])| self.code(run, matrix)).into_iter().collect();
        all.extend([Role::Model, Role::ModelView].into_iter().filter_map(|role| self.named(role)).map(str::to_owned));
        all.extend(
            self.named(Role::View).zip(self.named(Role::Model)).map(|(view, model)| format!("{view} * {model}")),
        );
        all.extend(self.named(Role::View).map(str::to_owned));
        all
    }

    fn direction_matrices(&self, is_normal: bool) -> Vec<String> {
        let mut all = Vec::new();
        if is_normal {
            // A normal matrix that is declared and not used has no role.
            let is_spare = |name: &str| {
                self.params.get(name).is_none_or(|param| matches!(param.role(), Role::NormalMatrix | Role::None))
            };
            let inputs = self
                .analysis
                .graph
                .inputs
                .iter()
                .filter(|input| input.kind == InputKind::Uniform && input.ty.is_matrix() && is_spare(&input.name));
            all.extend(
                inputs.map(
                    |input| if input.ty.rows() == 3 { input.name.clone() } else { format!("mat3({})", input.name) },
                ),
            );
            // Older GLSL has no `inverse`, though relight may compile it as a version that has.
            if self.analysis.is_core {
                all.extend(self.matrices().iter().map(|matrix| format!("mat3(transpose(inverse({matrix})))")));
            }
        }
        all.extend(self.matrices().iter().map(|matrix| format!("mat3({matrix})")));
        all
    }
}
