//! Joins reflection, analysis and annotations into the params of one program.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Light, Param, ParamKind, Params, Picture, Section, Starts, Value, placement, widget};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::is_counted;
use crate::base::interface::{Interface, Type, first_index, pattern};
use crate::lang::binding::{Binding, Bindings, Meaning, Role, Unit, bind};
use crate::lang::dialects::Convention;
use crate::lang::glsl::Site;
use crate::lang::glsl::annotation::Annotation;
use crate::lang::glsl::graph::{Graph, Input, InputKind};
use crate::lang::glsl::numbers::Form;
use crate::lang::rewrite::{Live, Number};
use crate::lang::source::Spot;

/// What is known of a program from its text.
#[derive(Clone, Copy)]
pub struct Facts<'f> {
    /// The shader's own file.
    pub main: &'f Path,
    pub live: &'f Live,
    /// Empty if the text could not be followed.
    pub graph: &'f Graph,
    /// By the declaration that each one follows.
    pub annotations: &'f FxHashMap<Site, Annotation>,
    pub conventions: &'f [Convention],
}

impl Facts<'_> {
    fn convention(&self, pattern: &str) -> Option<&Convention> {
        self.conventions.iter().find(|convention| convention.name == pattern)
    }

    fn annotated(&self, sites: &[Site]) -> Option<(Site, &Annotation)> {
        let all = sites.iter().filter_map(|site| Some((*site, self.annotations.get(site)?)));
        // A member's comment says more than that of the variable around it, unless only the latter has tags.
        all.rev().max_by_key(|(_, annotation)| annotation.has_tags)
    }

    fn spot(&self, site: Site, length: usize) -> Option<Spot> {
        self.live.text(site.stage)?.spot(site.offset..site.offset + length)
    }

    fn sites(&self, input: &Input) -> Vec<Site> {
        let number = || {
            self.live
                .numbers
                .iter()
                .find(|number| number.name == input.name)
                .filter(|number| number.literal.form != Form::Bare)
        };
        if input.kind == InputKind::Number {
            number().map(Number::site).into_iter().collect()
        } else {
            input.sites.clone()
        }
    }
}

pub fn collect(facts: Facts, interface: &Interface, overruled: &BTreeMap<String, Meaning>, starts: &Starts) -> Params {
    let mut inputs = facts.graph.inputs.clone();
    let mut ids: FxHashMap<(String, ParamKind), usize> = FxHashMap::default();
    let kinds = [
        (InputKind::Uniform, ParamKind::Uniform),
        (InputKind::Attribute, ParamKind::Attribute),
        (InputKind::Number, ParamKind::Number),
    ];
    ids.extend(inputs.iter().enumerate().map(|(id, input)| ((input.name.clone(), kinds[input.kind as usize].1), id)));
    let uniforms = interface.uniforms.iter().map(|uniform| (&uniform.name, uniform.ty, kinds[0]));
    for (name, ty, (kind, own_kind)) in
        uniforms.chain(interface.attributes.iter().map(|attribute| (&attribute.name, attribute.ty, kinds[1])))
    {
        ids.entry((pattern(name), own_kind)).or_insert_with(|| {
            inputs.push(Input {
                name: pattern(name),
                kind,
                ty,
                owners: String::new(),
                has_initialiser: false,
                value: Vec::new(),
                sites: Vec::new(),
                node: 0,
            });
            inputs.len() - 1
        });
    }
    for input in inputs.iter_mut().filter(|input| input.kind == InputKind::Uniform) {
        input.has_initialiser |= facts.annotated(&input.sites).is_some_and(|(_, own)| own.default.is_some());
    }
    let by_annotation = |input: &Input| {
        let sites =
            if is_counted(&input.name) || facts.annotations.is_empty() { Vec::new() } else { facts.sites(input) };
        facts.annotated(&sites)?.1.role.as_ref()?.parse().ok()
    };
    let bindings = bind(facts.graph, &inputs, &|input| {
        overruled
            .get(&input.name)
            .map(|meaning| (*meaning, "your choice"))
            .or_else(|| Some((by_annotation(input)?, "its @role")))
            .or_else(|| {
                Some((
                    facts.convention(&input.name).filter(|_| input.kind == InputKind::Uniform)?.role?.into(),
                    "what its name means in this kind of shader",
                ))
            })
    });
    let mut collector = Collector {
        facts,
        inputs: &inputs,
        bindings: &bindings,
        starts,
        params: Params::default(),
        slots: BTreeMap::new(),
        covers: Vec::new(),
    };
    let id_of = |name: &str, kind| ids.get(&(pattern(name), kind)).copied();
    let mut uniforms: Vec<_> = interface
        .uniforms
        .iter()
        .filter_map(|uniform| Some((id_of(&uniform.name, ParamKind::Uniform)?, uniform)))
        .collect();
    // In the order of the source, with each element of an array of structs kept together.
    let root = |id: usize| inputs[id].name.split(['.', '[']).next();
    let firsts: FxHashMap<_, usize> = (0..inputs.len()).rev().map(|id| (root(id), id)).collect();
    uniforms.sort_by_key(|(id, uniform)| (firsts[&root(*id)], first_index(&uniform.name), *id));
    for (id, uniform) in &uniforms {
        let is_declared_with_value = facts.graph.inputs.get(*id).is_some_and(|input| input.has_initialiser);
        let has_initialiser = is_declared_with_value || uniform.initial.iter().any(|number| *number != 0.0);
        let authored = has_initialiser.then(|| Value::of(uniform.ty, uniform.initial.iter().copied()));
        collector.add(&uniform.name, ParamKind::Uniform, uniform.ty, Some(*id), &inputs[*id].sites, authored);
    }
    for number in &facts.live.numbers {
        collector.add_number(number, id_of(&number.name, ParamKind::Number));
    }
    for attribute in &interface.attributes {
        let id = id_of(&attribute.name, ParamKind::Attribute);
        collector.add(
            &attribute.name,
            ParamKind::Attribute,
            attribute.ty,
            id,
            id.map_or(&[], |id| &inputs[id].sites),
            None,
        );
    }
    let active: FxHashSet<usize> = uniforms.iter().map(|(id, _)| *id).collect();
    collector.finish(&active)
}

/// For an input that neither the scene nor a widget gives a value.
fn unfed_warning(param: &Param) -> Option<Diagnostic> {
    let name = &param.name;
    let warning = if param.ty == Type::Other {
        Diagnostic::warning(Code::UnfedInput, format!("nothing feeds `{name}`: relight has no values of its type"))
    } else if param.role() == Role::ShadowMap
        && param.ty.sampler().is_some_and(|sampler| !sampler.layout.holds_shadows())
    {
        Diagnostic::warning(
            Code::UnfedInput,
            format!("`{name}` reads \"lit\": relight draws no shadows into a {}", param.ty),
        )
    } else if param.kind == ParamKind::Attribute && param.role() == Role::None && !name.starts_with("gl_") {
        let number = if param.default.numbers().first() == Some(&1.0) { "one" } else { "zero" };
        let value = if param.ty.is_matrix() { "the identity" } else { number };
        Diagnostic::warning(Code::UnfedInput, format!("nothing feeds the attribute `{name}`, so it is {value}"))
            .with_help(
                "give it a role, as with // @role(vertex.normal), or say that it has none with // @role(none)"
                    .to_owned(),
            )
    } else {
        return None;
    };
    Some(warning.at(param.spot.as_ref().map(Spot::place)))
}

struct Collector<'c> {
    facts: Facts<'c>,
    inputs: &'c [Input],
    bindings: &'c Bindings,
    starts: &'c Starts,
    params: Params,
    /// The members of each light, by its pattern and its slot.
    slots: BTreeMap<(usize, usize), Vec<usize>>,
    /// Each param that covers lights, with the patterns that it covers.
    covers: Vec<(usize, &'c [usize])>,
}

impl<'c> Collector<'c> {
    fn add(
        &mut self,
        name: &str,
        kind: ParamKind,
        ty: Type,
        id: Option<usize>,
        sites: &[Site],
        mut authored: Option<Value>,
    ) -> Option<&mut Param> {
        let (unbound, unannotated) = (Binding::default(), Annotation::default());
        let binding = id.map_or(&unbound, |id| &self.bindings.inputs[id]);
        let facts = self.facts;
        let annotation = facts.annotated(sites).map_or(&unannotated, |found| found.1);
        let folder = facts.main.parent().unwrap_or(Path::new(""));
        if let Some(convention) = facts.convention(name).filter(|_| kind == ParamKind::Uniform && authored.is_none()) {
            authored = convention.default.as_ref().and_then(|text| Value::parse(text, ty, 1.0, folder).ok());
            self.params.stand_ins.extend(convention.note.clone().map(|note| (name.into(), note)));
        }
        if let Some(text) = annotation.default.as_ref().filter(|_| kind == ParamKind::Uniform) {
            let choice = annotation.choices.iter().position(|choice| choice == text).map(|index| index.to_string());
            match Value::parse(choice.as_ref().unwrap_or(text), ty, 1.0, folder) {
                Ok(value) => authored = Some(value),
                Err(fault) => self.warn(sites, format!("`@default`: {fault}")),
            }
        }
        let role = annotation.role.as_ref().map(|role| role.parse::<Meaning>());
        match (role, &annotation.angle) {
            (Some(Err(fault)), _) => self.warn(sites, fault),
            (Some(Ok(meaning)), _) if !meaning.role.suits(ty, kind == ParamKind::Attribute) => {
                self.warn(sites, format!("a {ty} {kind} cannot be a `{}`", meaning.role))
            }
            (_, Some(unit)) if !unit.is_empty() && unit.parse::<Unit>().is_err() => {
                self.warn(sites, format!("`{unit}` is not `degrees`, `radians` or `cosine`"))
            }
            _ => {}
        }
        let remembered = self.starts.get(name).filter(|start| start.fits(ty));
        let chosen = || {
            if ty.sampler().is_some() {
                Picture::Auto.into()
            } else {
                Value::of(ty, binding.start.iter().copied().chain(std::iter::repeat(0.0)).take(ty.components()))
            }
        };
        let default = authored.clone().or(remembered.cloned()).unwrap_or_else(chosen);
        let (role, line) = (binding.meaning.role, binding.site.and_then(|site| facts.spot(site, 1)));
        let at_line = line.map(|spot| {
            if spot.file.path == facts.main {
                format!(", line {}", spot.line())
            } else {
                format!(", {}:{}", spot.file.name(), spot.line())
            }
        });
        let section = match &annotation.group {
            _ if annotation.hide => Section::Hidden,
            _ if binding.is_unused => Section::Unused,
            _ if role.is_fed() && kind == ParamKind::Uniform => Section::Fed,
            Some(group) => Section::Named(group.clone()),
            None if role.is_of_light() => Section::AllLights,
            None if role.is_of_surface() => Section::Material,
            None => Section::Other,
        };
        let own_name = name.rsplit('.').next().unwrap_or(name).split('[').next().unwrap_or(name);
        let param = Param {
            name: name.into(),
            kind,
            ty,
            widget: widget::choose(name, ty, binding.meaning, default.numbers(), &binding.choices, annotation),
            is_new: kind == ParamKind::Uniform
                && authored.is_none()
                && remembered.is_none()
                && !role.is_fed()
                && ty != Type::Other,
            default,
            authored,
            context: None,
            meaning: binding.meaning,
            reason: if binding.reason.is_empty() {
                "nothing in its name or use says what it is".into()
            } else {
                binding.reason.clone() + &at_line.unwrap_or_default()
            },
            section,
            tooltip: annotation.tooltip.clone(),
            spot: sites.first().and_then(|&site| facts.spot(site, own_name.len())),
            light: None,
            choices: binding.choices.clone(),
            covers: Vec::new(),
            is_doubtful: binding.is_doubtful,
            keeps_own_value: binding.keeps_own_value,
        };
        if !binding.is_unused && !binding.is_overruled {
            self.params.warnings.extend(unfed_warning(&param).map(|warning| warning.in_file(facts.main)));
        }
        if kind == ParamKind::Attribute {
            self.params.attributes.push(param);
            return None;
        }
        let index = self.params.list.len();
        if let Some(light) = binding.light {
            self.slots.entry((light, first_index(name).unwrap_or(0))).or_default().push(index);
        }
        self.covers
            .extend(id.map(|id| (index, &self.bindings.inputs[id].covers[..])).filter(|covers| !covers.1.is_empty()));
        self.params.index.entry(param.name.clone()).or_insert(index);
        self.params.list.push(param);
        self.params.list.last_mut()
    }

    fn add_number(&mut self, number: &Number, id: Option<usize>) {
        let (literal, facts) = (&number.literal, self.facts);
        let sites: Vec<Site> = (literal.form != Form::Bare).then(|| number.site()).into_iter().collect();
        let is_library = !facts
            .live
            .stages
            .iter()
            .any(|(_, text)| text.files().last().is_some_and(|own| own.path == number.file.path))
            && number.file.path != facts.main;
        let is_run = id.is_some()
            || facts.graph.nodes.is_empty()
            || literal.stem.split_once('.').is_some_and(|(function, _)| facts.graph.functions.contains(function));
        let is_pi = [0.5, 1.0, 2.0].iter().any(|times| (literal.value[0] / std::f64::consts::PI - times).abs() < 1e-3);
        let Some(param) = self.add(
            &number.name,
            ParamKind::Number,
            literal.ty,
            id,
            &sites,
            Some(Value::of(literal.ty, literal.value.iter().copied())),
        ) else {
            return;
        };
        param.spot = Some(Spot { file: number.file.clone(), span: literal.span.clone() });
        param.context.clone_from(&number.context);
        let is_grabbable = param.role().is_cone()
            || matches!(param.role(), Role::LightPosition | Role::LightDirection | Role::LightTarget);
        // The rest can still be dragged in the source view.
        if !is_grabbable && (literal.form == Form::Bare || literal.is_seed || !is_run || is_pi) {
            param.section = Section::Hidden;
        } else if is_library && !is_grabbable && param.section != Section::Hidden {
            param.section = Section::Library(number.file.name());
        }
    }

    fn warn(&mut self, sites: &[Site], message: String) {
        let place = self.facts.annotated(sites).and_then(|(site, annotation)| {
            self.facts.spot(Site { offset: annotation.span.start, ..site }, annotation.span.len())
        });
        let warning = Diagnostic::warning(Code::Annotation, message).at(place.map(|spot| spot.place()));
        if !self.params.warnings.contains(&warning) {
            self.params.warnings.push(warning);
        }
    }

    fn finish(mut self, active: &FxHashSet<usize>) -> Params {
        let unused = self
            .inputs
            .iter()
            .enumerate()
            .filter(|(id, input)| input.kind == InputKind::Uniform && !active.contains(id));
        let placed =
            unused.filter_map(|(_, input)| Some((input.name.clone(), self.facts.spot(*input.sites.last()?, 1)?)));
        self.params.inactive = placed.collect();
        let mut patterns = Vec::new();
        for ((pattern_index, slot), members) in std::mem::take(&mut self.slots) {
            let (light, list) = (&self.bindings.lights[pattern_index], &mut self.params.list);
            let anchor = &self.inputs[light.anchor].name;
            let Some(anchor) =
                members.iter().map(|&member| &list[member]).find(|param| pattern(&param.name) == *anchor)
            else {
                continue;
            };
            let owner =
                |name: &str| name.find("].").map(|end| end + 1).or(name.find('.')).map(|end| name[..end].to_owned());
            let name = owner(&anchor.name)
                .filter(|_| anchor.kind == ParamKind::Uniform)
                .filter(|name| self.params.lights.iter().all(|other| other.name != *name))
                .unwrap_or(anchor.name.to_string());
            let is_covered = self
                .covers
                .iter()
                .any(|(index, covered)| list[*index].role().is_of_light() && covered.contains(&pattern_index));
            let is_dimmable = members.iter().any(|&member| {
                list[member].kind == ParamKind::Uniform
                    && (list[member].role().is_power() || list[member].role() == Role::LightEnabled)
            });
            let starts_on = slot == 0 || anchor.authored.is_some() || !(is_dimmable || is_covered);
            members.iter().for_each(|&member| list[member].light = Some(self.params.lights.len()));
            self.params.lights.push(Light {
                name,
                kind: light.kind,
                slot,
                members,
                can_switch: is_dimmable || is_covered,
                starts_on,
            });
            patterns.push(pattern_index);
        }
        for (index, covered) in &self.covers {
            let covered: BTreeSet<_> = covered.iter().collect();
            self.params.list[*index].covers =
                (0..patterns.len()).filter(|&light| covered.contains(&patterns[light])).collect();
        }
        placement::place_new_lights(&mut self.params);
        self.params
    }
}
