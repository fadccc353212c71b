//! Joins reflection, analysis and annotations into the params of one program.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::grouping::Grouping;
use super::{Opening, Param, ParamKind, Params, Picture, Section, Starts, Value, placement, widget};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::is_counted;
use crate::base::interface::{Interface, Type, first_index, pattern};
use crate::lang::analysis::SceneTag;
use crate::lang::binding::{Binding, Bindings, Meaning, Role, Space, Unit, bind, spellings};
use crate::lang::dialects::Convention;
use crate::lang::glsl::Site;
use crate::lang::glsl::annotation::Annotation;
use crate::lang::glsl::graph::{Graph, Input, InputKind};
use crate::lang::glsl::name::Name;
use crate::lang::glsl::numbers::Form;
use crate::lang::host::HostValue;
use crate::lang::rewrite::{Live, Number};
use crate::lang::source::Spot;

/// What is known of a program from its text.
#[derive(Clone, Copy)]
pub struct Facts<'f> {
    /// The shader's own file.
    pub main: &'f Path,
    pub live: &'f Live,
    /// The graph is empty if the text could not be followed.
    pub graph: &'f Graph,
    /// Each annotation is keyed by the declaration that it follows.
    pub annotations: &'f FxHashMap<Site, Annotation>,
    pub conventions: &'f [Convention],
    pub scene_tags: &'f [SceneTag],
    pub host_values: &'f [Arc<HostValue>],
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
        if input.kind != InputKind::Number {
            return input.sites.clone();
        }
        let number = self.live.numbers.iter().find(|number| number.name == input.name);
        number.map(declaration_sites).unwrap_or_default()
    }

    /// The meaning that an input's `@role` gives it.
    fn annotated_meaning(&self, input: &Input) -> Option<Meaning> {
        if is_counted(&input.name) || self.annotations.is_empty() {
            return None;
        }
        let (_, annotation) = self.annotated(&self.sites(input))?;
        annotation.role.as_ref()?.parse().ok()
    }

    /// Whether a number is in an included file, and not in one of the shader's own stages.
    fn is_in_library(&self, number: &Number) -> bool {
        let path = &number.file.path;
        let is_in_stage =
            self.live.stages.iter().any(|(_, text)| text.files().last().is_some_and(|own| own.path == *path));
        !is_in_stage && path != self.main
    }

    /// Says why an input has its role, and names the line that shows it.
    fn reason(&self, binding: &Binding) -> String {
        if binding.reason.is_empty() {
            return "nothing in its name or use says what it is".into();
        }
        let reason = &binding.reason;
        match binding.site.and_then(|site| self.spot(site, 1)) {
            Some(spot) if spot.file.path == self.main => format!("{reason}, line {}", spot.line()),
            Some(spot) => format!("{reason}, {}:{}", spot.file.name(), spot.line()),
            None => reason.clone(),
        }
    }
}

/// A bare literal has no declaration, and so no site.
fn declaration_sites(number: &Number) -> Vec<Site> {
    if number.literal.form == Form::Bare { Vec::new() } else { vec![number.site()] }
}

/// The index of each input, by its name with empty brackets and its kind.
type InputIds = FxHashMap<(String, ParamKind), usize>;

fn param_kind(kind: InputKind) -> ParamKind {
    match kind {
        InputKind::Uniform => ParamKind::Uniform,
        InputKind::Attribute => ParamKind::Attribute,
        InputKind::Number => ParamKind::Number,
    }
}

/// The inputs that analysis found, followed by any that only the driver reports.
fn all_inputs(facts: Facts, interface: &Interface) -> (Vec<Input>, InputIds) {
    let mut inputs = facts.graph.inputs.clone();
    let mut ids = InputIds::default();
    for (id, input) in inputs.iter().enumerate() {
        ids.insert((input.name.clone(), param_kind(input.kind)), id);
    }
    let uniforms = interface.uniforms.iter().map(|uniform| (&uniform.name, uniform.ty, InputKind::Uniform));
    let attributes = interface.attributes.iter().map(|attribute| (&attribute.name, attribute.ty, InputKind::Attribute));
    for (name, ty, kind) in uniforms.chain(attributes) {
        ids.entry((pattern(name), param_kind(kind))).or_insert_with(|| {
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
    (inputs, ids)
}

pub fn collect(facts: Facts, interface: &Interface, overruled: &BTreeMap<String, Meaning>, starts: &Starts) -> Params {
    let (inputs, ids) = all_inputs(facts, interface);
    let bindings = bind(facts.graph, &inputs, &|input| {
        if let Some(meaning) = overruled.get(&input.name) {
            return Some((*meaning, "your choice"));
        }
        if let Some(meaning) = facts.annotated_meaning(input) {
            return Some((meaning, "its @role"));
        }
        let convention = facts.convention(&input.name).filter(|_| input.kind == InputKind::Uniform)?;
        Some((convention.role?.into(), convention.reason))
    });
    let mut collector = Collector {
        facts,
        inputs: &inputs,
        bindings: &bindings,
        starts,
        params: Params::default(),
        grouping: Grouping::default(),
    };
    let id_of = |name: &str, kind| ids.get(&(pattern(name), kind)).copied();
    let mut uniforms: Vec<_> = interface
        .uniforms
        .iter()
        .filter_map(|uniform| Some((id_of(&uniform.name, ParamKind::Uniform)?, uniform)))
        .collect();
    // Uniforms go in the order of the source, with each element of an array of structs kept together.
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

fn needs_no_feed(attribute: &str) -> bool {
    attribute.starts_with("gl_") || Name::new(attribute).has(spellings::JOINTS)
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
    } else if param.kind == ParamKind::Attribute && param.role() == Role::None && !needs_no_feed(name) {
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

fn section_of(binding: &Binding, kind: ParamKind, annotation: &Annotation) -> Section {
    let role = binding.meaning.role;
    if annotation.hide {
        Section::Hidden
    } else if binding.is_unused {
        Section::Unused
    } else if role.is_fed() && kind == ParamKind::Uniform {
        Section::Fed
    } else if let Some(group) = &annotation.group {
        Section::Named(group.clone())
    } else if role.is_of_light() {
        Section::AllLights
    } else if role.is_of_surface() {
        Section::Material
    } else {
        Section::Other
    }
}

/// The value that binding proposes for an input whose source gives none.
fn starting_value(ty: Type, binding: &Binding) -> Value {
    if ty.sampler().is_some() {
        return Picture::Auto.into();
    }
    let padded = binding.start.iter().copied().chain(std::iter::repeat(0.0));
    Value::of(ty, padded.take(ty.components()))
}

struct Collector<'c> {
    facts: Facts<'c>,
    inputs: &'c [Input],
    bindings: &'c Bindings,
    starts: &'c Starts,
    params: Params,
    grouping: Grouping<'c>,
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
        let unbound = Binding::default();
        let unannotated = Annotation::default();
        let binding = id.map_or(&unbound, |id| &self.bindings.inputs[id]);
        let facts = self.facts;
        let annotation = facts.annotated(sites).map_or(&unannotated, |found| found.1);
        if kind == ParamKind::Uniform {
            authored = authored.or_else(|| self.conventional_default(name, ty));
            authored = self.annotated_default(annotation, ty, sites).or(authored);
        }
        // A light in view space moves with the camera, so a constant says nothing of its place in the scene.
        let can_be_given =
            kind == ParamKind::Uniform && !binding.meaning.role.is_fed() && binding.meaning.space < Some(Space::View);
        let from_host = facts.host_values.iter().find(|own| can_be_given && own.name == name && own.ty == ty).cloned();
        authored = from_host.as_ref().map(|own| Value::of(ty, own.numbers())).or(authored);
        self.check_annotation(annotation, ty, kind, sites);
        let remembered = self.starts.get(name).filter(|start| start.fits(ty));
        let default = authored.clone().or(remembered.cloned()).unwrap_or_else(|| starting_value(ty, binding));
        let takes_value = kind == ParamKind::Uniform && !binding.meaning.role.is_fed() && ty != Type::Other;
        let is_from_host = from_host.is_some();
        let own_name = name.rsplit('.').next().unwrap_or(name).split('[').next().unwrap_or(name);
        let param = Param {
            name: name.into(),
            kind,
            ty,
            widget: widget::choose(name, ty, binding.meaning, default.numbers(), &binding.choices, annotation),
            is_new: takes_value && authored.is_none() && remembered.is_none(),
            default,
            authored,
            from_host,
            context: None,
            meaning: binding.meaning,
            reason: facts.reason(binding),
            section: section_of(binding, kind, annotation),
            tooltip: annotation.tooltip.clone(),
            spot: sites.first().and_then(|&site| facts.spot(site, own_name.len())),
            light: None,
            choices: binding.choices.clone(),
            covers: Vec::new(),
            is_doubtful: binding.is_doubtful,
            keeps_own_value: binding.keeps_own_value || is_from_host,
        };
        if !binding.is_unused && !binding.is_overruled {
            self.params.warnings.extend(unfed_warning(&param).map(|warning| warning.in_file(facts.main)));
        }
        if kind == ParamKind::Attribute {
            self.params.attributes.push(param);
            return None;
        }
        let index = self.params.list.len();
        if let Some(id) = id {
            self.grouping.add(index, name, &self.bindings.inputs[id]);
        }
        self.params.index.entry(param.name.clone()).or_insert(index);
        self.params.list.push(param);
        self.params.list.last_mut()
    }

    fn folder(&self) -> &'c Path {
        self.facts.main.parent().unwrap_or(Path::new(""))
    }

    /// The default that a uniform has by its name in this kind of shader.
    fn conventional_default(&mut self, name: &str, ty: Type) -> Option<Value> {
        let convention = self.facts.convention(name)?;
        if let Some(note) = &convention.note {
            self.params.stand_ins.push((name.into(), note.clone()));
        }
        Value::parse(convention.default.as_ref()?, ty, 1.0, self.folder()).ok()
    }

    /// The value of a uniform's `@default`, which may name one of its choices.
    fn annotated_default(&mut self, annotation: &Annotation, ty: Type, sites: &[Site]) -> Option<Value> {
        let text = annotation.default.as_ref()?;
        let choice = annotation.choices.iter().position(|choice| choice == text).map(|index| index.to_string());
        match Value::parse(choice.as_ref().unwrap_or(text), ty, 1.0, self.folder()) {
            Ok(value) => Some(value),
            Err(fault) => {
                self.warn(sites, format!("`@default`: {fault}"));
                None
            }
        }
    }

    /// Warns of a `@role` or an angle's unit that cannot be used.
    fn check_annotation(&mut self, annotation: &Annotation, ty: Type, kind: ParamKind, sites: &[Site]) {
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
    }

    fn add_number(&mut self, number: &Number, id: Option<usize>) {
        let literal = &number.literal;
        let facts = self.facts;
        let sites = declaration_sites(number);
        let is_library = facts.is_in_library(number);
        let is_run = id.is_some()
            || facts.graph.nodes.is_empty()
            || literal.stem.split_once('.').is_some_and(|(function, _)| facts.graph.functions.contains(function));
        let is_pi = [0.5, 1.0, 2.0].iter().any(|times| (literal.value[0] / std::f64::consts::PI - times).abs() < 1e-3);
        let written = Value::of(literal.ty, literal.value.iter().copied());
        let Some(param) = self.add(&number.name, ParamKind::Number, literal.ty, id, &sites, Some(written)) else {
            return;
        };
        param.spot = Some(Spot { file: number.file.clone(), span: literal.span.clone() });
        param.context.clone_from(&number.context);
        let is_grabbable = param.role().is_cone()
            || matches!(param.role(), Role::LightPosition | Role::LightDirection | Role::LightTarget);
        let is_nameless = literal.form == Form::Bare && param.role() == Role::None;
        let is_clutter = is_nameless || literal.is_seed || !is_run || is_pi;
        // A number that the inspector hides can still be dragged in the source view.
        if is_clutter && !is_grabbable {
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
        for (id, input) in self.inputs.iter().enumerate() {
            let is_optimised_away = input.kind == InputKind::Uniform && !active.contains(&id);
            if is_optimised_away && let Some(spot) = input.sites.last().and_then(|&site| self.facts.spot(site, 1)) {
                self.params.inactive.push((input.name.clone(), spot));
            }
        }
        self.grouping.make_lights(&mut self.params, self.inputs, self.bindings);
        placement::place_new_lights(&mut self.params);
        placement::tint_new_lights(&mut self.params);
        self.params.opening = Opening::read(self.facts.scene_tags, self.starts, &mut self.params.warnings);
        self.params
    }
}
