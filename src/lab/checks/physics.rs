//! What a shader must obey that claims to be physically based. Losing energy is allowed, since every simple model does.

use super::VISIBLE;
use super::terms::{Escape, escape};
use super::trial::{Fault, Trial};
use crate::base::diagnostic::Code;
use crate::lab::albedo::Reflectance;
use crate::lab::stage::{Variation, way};
use crate::lab::types::{Kind, LIGHT, METALLIC, NORMAL};
use crate::lang::binding::Role;
use crate::lang::glsl::machine::{Op, StepId};

/// A white surface may seem to reflect this much more than a matte one, which loses a little to its own highlight.
const MOST_GAIN: f32 = 1.35;
/// Corrections for light that scatters more than once break reciprocity by less than this factor.
const MOST_ASYMMETRY: f32 = 1.4;

fn material(metallic: f32, roughness: f32) -> Variation {
    Variation::Material { metallic, roughness, albedo: 1.0 }
}

impl Trial<'_> {
    fn has_metals(&self) -> bool {
        self.facet.run.output.is_some_and(|output| self.facet.has(output, METALLIC))
    }

    fn has_roughness(&self) -> bool {
        self.params.has(Role::Roughness) || self.params.has(Role::RoughnessMap)
    }
}

pub fn metal_diffuse(trial: &Trial) -> Vec<Fault> {
    if !trial.has_metals() || !trial.has_roughness() {
        return Vec::new();
    }
    // With the light behind the eye and both far from the normal, a smooth surface has no highlight.
    let reflectance = Reflectance::new(trial.meter, trial.light);
    let grey = |metallic, roughness| Variation::Material { metallic, roughness, albedo: 0.6 };
    let diffuse = |metallic, roughness| {
        reflectance.at(way(55.0, 0.0), way(55.0, 0.0), grey(metallic, roughness)).unwrap_or_default()
    };
    // If the material cannot be set, as with a packed map of an unknown order, nothing can be said.
    let peak = |roughness| reflectance.at(way(-30.0, 0.0), way(30.0, 0.0), grey(1.0, roughness)).unwrap_or_default();
    if peak(0.2).max(peak(0.8)) < 1.5 * peak(0.2).min(peak(0.8)) {
        return Vec::new();
    }
    // What is called roughness may be its opposite.
    let is_diffuse = |roughness| diffuse(1.0, roughness) > (0.1 * VISIBLE).max(0.5 * diffuse(0.0, roughness));
    // The edge of a highlight grows with roughness, and diffuse light hardly does.
    let [smooth, rough] = [0.02, 0.98].map(|roughness| diffuse(1.0, roughness));
    if !is_diffuse(0.02) || !is_diffuse(0.98) || smooth.min(rough) < 0.25 * smooth.max(rough) {
        return Vec::new();
    }
    let scenes = [0.0, 1.0].map(|metallic| trial.patch(55.0, 55.0).with(grey(metallic, 0.1)));
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let is_share = |id: StepId| run[id].value.ty.is_scalar() && typed.has(id, METALLIC) && !typed.has(id, LIGHT);
    let shares = typed.used().filter(|&id| run[id].op == Op::Read && is_share(id)).filter_map(|id| trial.code(run, id));
    let mut factors: Vec<String> = shares.map(|name| format!("(1.0 - {name})")).collect();
    factors.dedup();
    let Escape { span, remedies } = escape(trial, scenes, &factors).unwrap_or_default();
    let blends: Vec<StepId> =
        typed.used().filter(|&id| run[id].callee() == "mix" && is_share(run[id].args[2])).collect();
    let products = typed
        .used()
        .filter(|&id| run[id].op == Op::Multiply)
        .flat_map(|id| run[id].args.clone())
        .filter(|&id| is_share(id));
    let fault = trial.fault(
        Code::MetalDiffuse,
        span,
        "a metal gets diffuse light",
        "multiply the diffuse term by `1.0 - metallic`",
    );
    let fault = Fault { kept: vec![trial.patch(-30.0, 30.0).with(grey(1.0, 0.3))], ..fault };
    let caption = "The sphere on the right is a smooth metal, which should be dark outside its highlight.";
    let fault =
        fault.seen_in(scenes, caption).mended_by(blends.into_iter().rev().filter_map(|id| trial.swapped(run, id)));
    vec![fault.mended_by(products.filter_map(|id| trial.wrapped(run, id, "(1.0 - {})"))).mended_by(remedies)]
}

pub fn implausible(trial: &Trial) -> Vec<Fault> {
    let claims_it = trial.has_metals() && trial.has_roughness();
    let reflectance = claims_it.then(|| Reflectance::new(trial.meter, trial.light));
    reflectance
        .and_then(|own| energy_gain(trial, &own).or_else(|| broken_reciprocity(trial, &own)))
        .into_iter()
        .collect()
}

/// The light's unit is not known, so a matte surface stands for all of it.
fn energy_gain(trial: &Trial, reflectance: &Reflectance) -> Option<Fault> {
    let aside = |variation| reflectance.at(way(60.0, 0.0), way(60.0, 0.0), variation);
    let grey = |metallic| Variation::Material { metallic, roughness: 0.3, albedo: 0.6 };
    // A shader that mistakes which of the two is matte is left to the law for that.
    if 5.0 * aside(grey(0.0))? < aside(grey(1.0))? {
        return None;
    }
    let matte = std::f32::consts::PI * aside(material(0.0, 0.3))? / 60_f32.to_radians().cos();
    let most = [0.3, 0.9]
        .into_iter()
        .filter_map(|roughness| reflectance.albedo(0.0, material(1.0, roughness)))
        .fold(0.0, f32::max);
    if matte < 1e-4 || most < MOST_GAIN * matte {
        return None;
    }
    let message = format!("a white metal reflects {:.1} times as much light as a white matte surface", most / matte);
    let help = "no surface reflects more than it gets. Look at the factors of π and 4, and at the visibility term";
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let is_term = |&id: &StepId| run[id].is_store() && run[id].value.ty.is_scalar() && typed.has(id, LIGHT | NORMAL);
    let terms = typed.used().filter(is_term).map(|id| run[id].args[0]);
    // The term that joins the light's cosine with the eye's is the one for visibility.
    let has_cosine = |id: StepId, kind| {
        typed.slice(id).into_iter().any(|own| {
            run[own].callee() == "dot"
                && run[own].args.iter().any(|&arg| typed.is(arg, kind))
                && run[own].args.iter().any(|&arg| typed.is(arg, Kind::Normal))
        })
    };
    let visibility = terms.into_iter().find(|&id| has_cosine(id, Kind::ToLight) && has_cosine(id, Kind::ToEye));
    Some(trial.fault(Code::EnergyGain, visibility.map(|id| run[id].span), message, help))
}

fn broken_reciprocity(trial: &Trial, reflectance: &Reflectance) -> Option<Fault> {
    let (steep, low) = (way(15.0, 0.0), way(-65.0, 0.0));
    let ratio = |metallic| {
        let variation = material(metallic, 0.7);
        Some(reflectance.at(steep, low, variation)? / steep.z / (reflectance.at(low, steep, variation)? / low.z))
    };
    let is_broken = |ratio: f32| ratio.is_normal() && ratio > 0.0 && ratio.max(ratio.recip()) > MOST_ASYMMETRY;
    if !is_broken(ratio(0.0)?) && !is_broken(ratio(1.0)?) {
        return None;
    }
    let run = &trial.facet.run;
    let diffuse = trial.cosines().find(|&(_, pair)| {
        [Kind::Normal, Kind::ToLight].iter().all(|&kind| pair.iter().any(|&own| trial.facet.is(own, kind)))
    });
    let message = "the surface reflects differently when the light and the eye change places";
    let help = "each term is multiplied by `dot(N, L)` exactly once, and the rest treats L and V alike";
    Some(trial.fault(Code::Reciprocity, diffuse.map(|(id, _)| run[id].span), message, help))
}
