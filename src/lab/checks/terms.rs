//! Every term of a light scales with its falloff, its colour and its power, once, and leaves alpha alone.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::VISIBLE;
use super::trial::{Fault, Remedy, Trial};
use crate::base::diagnostic::Code;
use crate::lab::albedo::Reflectance;
use crate::lab::stage::{Setup, Variation};
use crate::lab::types::{AMBIENT, COLOR, COLOR_MAP, LIGHT, MATERIAL_COLOR, METALLIC, NORMAL, POWER, Typed};
use crate::lang::binding::{LightKind, Role};
use crate::lang::glsl::machine::{Op, Run, Span, StepId};
use crate::lang::glsl::name::Name;

/// No falloff leaves anything at this distance, even after gamma.
const FAR: f32 = 1e4;
/// The distance at which a falloff is still expected to leave most of the light.
const NEAR: f32 = 0.7;
/// A value has vanished if no more than this share of it is left.
const VANISHED: f32 = 0.01;

/// What is left of the shading in a scene where all of it should have gone.
#[derive(Default)]
pub struct Escape {
    /// Where the first term that is left gets its value.
    pub span: Option<Span>,
    pub remedies: Vec<Remedy>,
}

/// Compares the run in which a light should give nothing with one in which it shines. `factors` are tried beside the
/// names whose values have vanished.
pub fn escape(trial: &Trial, [lit, dark]: [Setup; 2], factors: &[String]) -> Option<Escape> {
    let (typed, dark) = (trial.typed(lit)?, trial.meter.run(dark)?);
    let run = &*typed.run;
    let share = |id: StepId| dark.value_of(&run[id]).map_or(0.0, |value| value.level() / run[id].value.level());
    let is_shading = |id: StepId| typed.has(id, LIGHT | NORMAL) && !typed.is_typed(id) && run[id].value.level() > 1e-6;
    let has_vanished = |id: StepId| share(id) < VANISHED;
    let is_term = in_proportion(run);
    let tone_mapped = Reflectance::new(trial.meter, trial.light).linear.and_then(|key| run.find(key));
    let is_joined = |&id: &StepId| run[id].op == Op::Add && is_term[id] && tone_mapped.is_none_or(|first| id <= first);
    let mut terms: Vec<(StepId, StepId)> = Vec::new();
    for sum in typed.used().filter(is_joined).filter(|&sum| is_shading(sum)) {
        // A material's own colour is a term where the cosine is applied only to the sum.
        let counts = |arg: StepId| {
            is_shading(arg) || (!factors.is_empty() && typed.has(arg, COLOR) && run[arg].value.level() > 0.0)
        };
        let is_left = |&arg: &StepId| counts(arg) && share(arg) > 0.7 && run[run.origin(arg)].op != Op::Add;
        terms.extend(run[sum].args.iter().copied().filter(is_left).map(|term| (term, sum)));
    }
    // A term beside one that has vanished is the likeliest, and then the largest part of the colour.
    let has_vanished_fellow = |sum: StepId| run[sum].args.iter().any(|&arg| is_shading(arg) && has_vanished(arg));
    terms.sort_by_key(|&(term, sum)| (!has_vanished_fellow(sum), !is_shading(term), Reverse(term)));
    terms.retain(|&(term, _)| factors.is_empty() || !typed.has(term, METALLIC));
    let mut escape = Escape::default();
    let mut together: BTreeMap<String, Remedy> = BTreeMap::new();
    for &(term, sum) in terms.iter().take(4) {
        let site = site_of_term(trial, &typed, term, sum, &has_vanished);
        let parts = typed.slice(term);
        escape.span.get_or_insert(run[site].span);
        for place in [site, term] {
            let mut names = trial.names_in_scope(&typed, run[place].span);
            names.retain(|&(_, id)| has_vanished(id) && !typed.has(id, NORMAL) && !typed.is_typed(id));
            // A part of the term that has the factor already would get it twice.
            names.retain(|&(_, id)| !parts.contains(&run.origin(id)));
            for name in names.into_iter().map(|(name, _)| name).chain(factors.iter().cloned()) {
                let Some(remedy) = trial.wrapped(run, place, &format!("{{}} * {name}")) else { continue };
                let is_innermost = !terms.iter().any(|(other, _)| *other != term && parts.contains(other));
                if place == site && is_innermost {
                    together.entry(name).or_default().extend(remedy.clone());
                }
                escape.remedies.push(remedy);
            }
        }
    }
    escape.remedies.extend(together.into_values());
    Some(escape)
}

/// For each step, whether it adds to the colour or scales it. What is inside a cosine or a divisor does neither.
fn in_proportion(run: &Run) -> Vec<bool> {
    let mut is_term = vec![false; run.steps.len()];
    for (id, step) in run.steps.iter().enumerate().rev() {
        is_term[id] |= run.output == Some(id);
        let passed = match (&step.op, step.callee()) {
            (Op::Lookup(_) | Op::Compare, _) | (_, "dot" | "length" | "normalize" | "reflect") => 0,
            (_, "pow" | "sqrt") if step.value.ty.is_scalar() => 0,
            (Op::Divide, _) => 1,
            _ => step.args.len(),
        };
        if is_term[id] {
            for &arg in &step.args[..passed] {
                is_term[arg] = true;
            }
        }
    }
    is_term
}

/// A factor is missed where the term's fellows get theirs: in the sum itself, or where each is first given its colour.
fn site_of_term(
    trial: &Trial,
    typed: &Typed,
    term: StepId,
    sum: StepId,
    has_vanished: &dyn Fn(StepId) -> bool,
) -> StepId {
    let run = &*typed.run;
    if run[sum].args.iter().any(|&arg| run[arg].op == Op::Multiply && has_vanished(arg)) {
        return term;
    }
    let definition = |id: StepId| {
        trial
            .definition(run, id)
            .filter(|&own| typed.consumers(own, |_| false).len() == 1 && trial.code(run, own).is_some())
    };
    let mut site = definition(term).unwrap_or(term);
    let mut part = site;
    while run[part].op == Op::Multiply {
        let is_shaded_color = |&arg: &StepId| typed.has(arg, LIGHT | NORMAL) && run[arg].value.ty.is_spatial();
        let Some(factor) = run[part].args.iter().copied().find(is_shaded_color) else { break };
        part = definition(factor).inspect(|&own| site = own).unwrap_or(factor);
    }
    site
}

pub fn escapes_falloff(trial: &Trial) -> Vec<Fault> {
    Vec::from_iter(falloff_fault(trial).filter(|_| trial.kind() != LightKind::Directional))
}

fn falloff_fault(trial: &Trial) -> Option<Fault> {
    let behind = trial.patch(180.0, 60.0);
    let pairs =
        [[trial.patch(60.0, 60.0), behind], trial.mirror_pair(50.0, 50.0), [behind, Setup { is_on: false, ..behind }]];
    let mut reaches = Vec::new();
    for pair in pairs {
        let [near, far] = [NEAR, FAR].map(|distance| trial.meter.gain(pair.map(|setup| setup.at_distance(distance))));
        reaches.push((near?, far?));
    }
    let escaping = reaches[..2].iter().position(|&(near, far)| far > 2.0 * VISIBLE && far > 0.7 * near)?;
    let scenes = [NEAR, FAR].map(|distance| pairs[escaping][0].at_distance(distance));
    let (near, far) = (trial.typed(scenes[0])?, trial.meter.run(scenes[1])?);
    let is_unused_falloff = |&id: &StepId| {
        let step = &near.run[id];
        let has_vanished = far.value_of(step).is_some_and(|value| value.x().abs() < VANISHED * step.value.x());
        step.is_store()
            && step.value.ty.is_scalar()
            && near.has(id, LIGHT)
            && !near.has(id, NORMAL)
            && !near.is_used(id)
            && has_vanished
    };
    let unused = near.run.ids().find(is_unused_falloff);
    if unused.is_none() && !reaches.iter().any(|&(near, far)| near > VISIBLE && far < 0.3 * near) {
        return None;
    }
    let Escape { span, remedies } = escape(trial, scenes, &[])?;
    let message = format!(
        "the code works out a falloff with distance, but the {} term escapes it",
        ["diffuse", "specular"][escaping]
    );
    let help = "multiply both the diffuse and the specular term by the falloff";
    let caption = "The light is near at the left, and very far at the right, where it should give nothing.";
    let span = unused.map(|id| near.run[id].span).or(span);
    Some(trial.fault(Code::NoFalloff, span, message, help).seen_in(scenes, caption).mended_by(remedies))
}

pub fn escapes_power(trial: &Trial) -> Vec<Fault> {
    let Some(light) = trial.own_light() else { return Vec::new() };
    let has_own_specular = trial.params.list.iter().any(|param| param.role() == Role::LightSpecular);
    let mut faults = Vec::new();
    for role in [Role::LightColor, Role::LightIntensity] {
        // A factor that is named for one term is meant for that alone.
        let is_general = |name: &str| !Name::new(name).has("diff*|spec*|amb*");
        let Some(power) = trial.params.member(light, role).filter(|own| is_general(&own.name) && !has_own_specular)
        else {
            continue;
        };
        let pairs = [[trial.patch(60.0, 60.0), trial.patch(180.0, 60.0)], trial.mirror_pair(50.0, 50.0)];
        let escapes = |pair: &[Setup; 2]| {
            let [with, without] = [Variation::None, Variation::Without(role)]
                .map(|own| trial.meter.gain(pair.map(|setup| setup.with(own))));
            with.zip(without).is_some_and(|(with, without)| without > 2.0 * VISIBLE && without > 0.5 * with)
        };
        let Some(escaping) = pairs.iter().position(escapes) else { continue };
        let scenes = [pairs[escaping][0], pairs[escaping][0].with(Variation::Without(role))];
        let Some(Escape { span, remedies }) = escape(trial, scenes, &[]) else { continue };
        let message = format!("the {} term does not scale with `{}`", ["diffuse", "specular"][escaping], power.name);
        let help =
            "multiply every term of a light by its colour and its intensity, so that a black light gives nothing";
        let caption = "On the right the light is black, and should give nothing.";
        faults.push(trial.fault(Code::TermEscapes, span, message, help).seen_in(scenes, caption).mended_by(remedies));
    }
    faults
}

/// A loop over lights that are all black adds nothing.
pub fn ambient_per_light(trial: &Trial) -> Vec<Fault> {
    let Some(typed) = trial.typed(trial.patch(10.0, 40.0).with(Variation::AllBlack)) else { return Vec::new() };
    let run = &*typed.run;
    let adds_light = |&id: &StepId| {
        let (Op::Add, &[_, share]) = (&run[id].op, &run[id].args[..]) else { return false };
        run[share].value.ty.is_spatial() && run[share].value.level() > 1e-4 && typed.has(share, POWER)
    };
    let sums: Vec<StepId> = typed.used().filter(adds_light).collect();
    let accumulates = |sum: StepId| {
        sums.iter().any(|&earlier| {
            earlier < sum && run[earlier].span == run[sum].span && run.origin(run[sum].args[0]) >= earlier
        })
    };
    let mut faults = Vec::new();
    let mut blamed = Vec::new();
    for sum in sums.iter().copied().filter(|&sum| accumulates(sum)) {
        // The fault is where something that owes nothing to the light joins what the black light has given.
        let is_black = |id: StepId| typed.has(id, POWER) && run[id].value.level() == 0.0;
        let is_unlit = |id: StepId| !typed.has_any(id, POWER | NORMAL) && run[id].value.level() > 0.0;
        let joins = |&id: &StepId| {
            run[id].value.level() > 0.0
                && run[id].args.iter().any(|&arg| is_black(arg))
                && run[id].args.iter().any(|&arg| is_unlit(arg))
        };
        let Some(join) = typed.slice(run[sum].args[1]).into_iter().find(joins) else { continue };
        if blamed.contains(&run[join].span) {
            continue;
        }
        blamed.push(run[join].span);
        let message = "a light that is black still adds to the colour, so this is added once for each light";
        let fault = trial.fault(
            Code::AmbientPerLight,
            run[join].span,
            message,
            "add the ambient term once, outside the loop over the lights",
        );
        let floor =
            matches!(run[join].callee(), "clamp" | "max").then(|| trial.replaced(run, run[join].args[1], "0.0".into()));
        faults.push(fault.mended_by(floor.flatten()));
    }
    faults
}

/// The colour of the surface, or of the light, multiplies a sum that already has it in one term.
pub fn counted_twice(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    // A metal's colour is in its Fresnel factor too, by design.
    if [Role::Metallic, Role::MetallicMap, Role::Roughness, Role::RoughnessMap]
        .into_iter()
        .any(|role| trial.params.has(role))
    {
        return Vec::new();
    }
    let is_color = |&id: &StepId| {
        run[id].value.ty.is_spatial()
            && matches!(trial.role(&run[id].op), Role::ColorMap | Role::MaterialColor | Role::LightColor)
    };
    let mut faults = Vec::new();
    for source in typed.used().filter(is_color).take(8) {
        // For each step that is in proportion to the source, this holds the product that first made it so.
        let mut scaled_at: Vec<Option<StepId>> = vec![None; run.steps.len()];
        scaled_at[source] = Some(source);
        let mut is_summed = vec![false; run.steps.len()];
        for id in typed.used().filter(|&id| id > source && run[id].value.ty.is_spatial()) {
            let passes =
                run[id].is_copy() || matches!(run[id].op, Op::Swizzle(0) | Op::Construct | Op::Add | Op::Multiply);
            let carriers: Vec<StepId> =
                run[id].args.iter().copied().filter(|&arg| passes && scaled_at[arg].is_some()).collect();
            let Some(&first) = carriers.first() else { continue };
            is_summed[id] = run[id].op == Op::Add || carriers.iter().any(|&arg| is_summed[arg]);
            scaled_at[id] = if run[id].op == Op::Multiply && scaled_at[first] == Some(source) {
                Some(id)
            } else {
                scaled_at[first]
            };
            let inner = carriers
                .iter()
                .find(|&&arg| is_summed[arg])
                .and_then(|&arg| scaled_at[arg])
                .filter(|&own| own != source);
            let (Op::Multiply, 2, Some(inner)) = (&run[id].op, carriers.len(), inner) else { continue };
            let Some(kept) = run[inner].args.iter().position(|&arg| scaled_at[arg].is_none()) else { continue };
            let name = trial.name(run[inner].args[1 - kept]);
            let message = format!("this term is multiplied by {name} twice: here, and again as a part of the sum");
            let fault = trial.fault(
                Code::CountedTwice,
                run[inner].span,
                message,
                "multiply by a colour either in each term or in their sum",
            );
            let widened = trial
                .code(run, run[inner].args[kept])
                .and_then(|code| trial.replaced(run, inner, format!("{}({code})", run[inner].value.ty)));
            let is_whole = run[run[inner].args[kept]].value.ty == run[inner].value.ty;
            faults.push(fault.mended_by(if is_whole { trial.reduced_to(run, inner, kept) } else { widened }));
            break;
        }
    }
    faults
}

/// Where the surface's colour is a map times a tint, a term that takes the map takes the tint too.
pub fn untinted_ambient(trial: &Trial) -> Vec<Fault> {
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    let is_untinted = |id| typed.has(id, AMBIENT | COLOR_MAP) && !typed.has_any(id, MATERIAL_COLOR | NORMAL);
    let is_tinted = |id| typed.has(id, NORMAL | COLOR_MAP | MATERIAL_COLOR);
    let sums = typed.used().filter(|&id| run[id].op == Op::Add && run[id].args.iter().any(|&arg| is_tinted(arg)));
    let term = sums.flat_map(|sum| run[sum].args.clone()).find(|&arg| is_untinted(arg));
    let Some(term) = term.filter(|_| !trial.params.has(Role::MaterialAmbient)) else { return Vec::new() };
    let site = trial.definition(run, term).unwrap_or(term);
    let mut tints = trial.names_in_scope(typed, run[site].span);
    tints.retain(|&(_, id)| trial.role(&run[run.origin(id)].op) == Role::MaterialColor);
    let Some((tint, _)) = tints.first() else { return Vec::new() };
    let message = format!("the ambient term has the colour map but not `{tint}`, so the dark side has another colour");
    let fault =
        trial.fault(Code::TermEscapes, run[site].span, message, "multiply it by the same colour as the diffuse term");
    vec![fault.mended_by(trial.wrapped(run, site, &format!("{{}} * {tint}")))]
}

pub fn lit_alpha(trial: &Trial) -> Vec<Fault> {
    let scenes = [trial.patch(0.0, 60.0), trial.patch(70.0, 60.0), trial.patch(170.0, 60.0)];
    let alphas = scenes.map(|setup| trial.meter.run(setup).map_or(1.0, |run| run.color().w.clamp(0.0, 1.0)));
    if alphas.iter().all(|alpha| (alpha - alphas[0]).abs() < 0.02) {
        return Vec::new();
    }
    let (typed, run) = (&trial.facet, &*trial.facet.run);
    // Alpha that is worked out on purpose, as for glass or a shadow catcher, has no such product behind it.
    let feeds_alpha =
        run.behind(run.output, |step| step.value.ty.rows() != 4 || (step.op == Op::Construct && step.args.len() > 1));
    let lighting_factor = |id: StepId| {
        let is_product = matches!(run[id].op, Op::Multiply | Op::Divide)
            && run[id].value.ty.rows() == 4
            && feeds_alpha[id]
            && run[id].value.at(3) != 0.0;
        run[id].args.iter().copied().find(|&arg| is_product && run[arg].value.ty.is_scalar() && typed.has(arg, LIGHT))
    };
    let factors: Vec<StepId> = typed.used().filter_map(lighting_factor).collect();
    let Some(&first) = factors.first() else { return Vec::new() };
    let message = "the lighting multiplies alpha as well, so with blending on, the dark side is transparent";
    let fault =
        trial.fault(Code::LitAlpha, run[first].span, message, "light only `.rgb`, and take alpha from the material");
    let mut spared: Remedy =
        factors.iter().filter_map(|&id| trial.wrapped(run, id, "vec4(vec3({}), 1.0)")).flatten().collect();
    spared.dedup();
    vec![fault.mended_by([spared])]
}
