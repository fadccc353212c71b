//! The reload pipeline: files to code, code to a program, and the program's inputs to params.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::advice::Adviser;
use super::code::strings;
use super::locate::locate;
use super::paint::{Shot, Unpainted};
use super::{Code, Document, Read, Rebuilt, Shader, first_picture};
use crate::base::diagnostic::{self, Diagnostic};
use crate::base::interface::{ProgramKey, ProgramText, Size};
use crate::lang::binding::Meaning;
use crate::lang::dialects;
use crate::lang::rewrite::Build;
use crate::lang::source::{Disk, File, Files};
use crate::model::params::collect;
use crate::render::gpu::{Gpu, Linked};

/// Large enough to meet an endless loop, and small enough to survive one.
const TRIAL_SIZE: Size = Size::new(24, 16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// A uniform variant will do, if one is at hand.
    Quick,
    Exact,
}

/// What the settings ask of a program.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Attempt {
    keys: Vec<ProgramKey>,
    roles: BTreeMap<String, Meaning>,
}

impl Attempt {
    pub fn new(document: &Document) -> Self {
        Self { keys: document.keys(&Build::Exact), roles: document.settings.roles.clone() }
    }
}

impl Document {
    /// Reads the files again if need be, and gets a program for them. With `Demand::Quick`, a uniform variant that is at hand will do.
    pub fn rebuild(&self, gpu: &mut Gpu, demand: Demand) -> Rebuilt {
        let (attempt, choices) = (Attempt::new(self), self.choices());
        let again = |gpu: &mut Gpu| self.shader.as_ref().map(|shader| self.build(gpu, &shader.codes(), demand));
        if !self.is_stale && self.read.choices == choices {
            return Rebuilt { shader: again(gpu), read: None, attempt };
        }
        // Another function is another shader, and a place that suited one's light may not suit the other's.
        if self.shader.is_some() && self.read.choices.entry != choices.entry && !self.starts.is_empty() {
            return Self { starts: Arc::default(), ..self.clone() }.rebuild(gpu, demand);
        }
        let mut files = Files::new(&Disk);
        let sources = dialects::read(&mut files, &self.request.paths, &self.request.include_folders);
        let main = sources.as_ref().map_or(self.main(), |sources| &sources.main).to_owned();
        let mut all: Vec<Arc<File>> = files.loaded().cloned().collect();
        all.sort_by_key(|file| (file.path != main, file.path.parent() != main.parent()));
        let glsl_version = gpu.device.glsl_version;
        let read = Read { main, files: all, wanted: files.wanted, choices, glsl_version, faults: Vec::new() };
        let is_same = sources.is_ok()
            && read.files == self.read.files
            && read.choices == self.read.choices
            && read.glsl_version == self.read.glsl_version;
        let shader = (!is_same).then(|| {
            let programs = sources
                .and_then(|sources| dialects::complete(&sources, &read.choices, glsl_version))
                .map_err(|fault| vec![fault])?;
            let codes = Code::of_all(&read.main, &programs);
            // If it is a dragged number that does not compile, the save itself is good, and the number is blamed next.
            let mut outcome = self.build(gpu, &codes, demand);
            if outcome.is_err() && !self.is_as_written(&codes) {
                let mut as_written = self.clone();
                as_written.settings.values.clear();
                outcome = as_written.build(gpu, &codes, demand);
            }
            outcome.map_err(|faults| {
                // Where the stages do not even compile, that comes before whatever else has been found.
                let errors = Adviser::errors(gpu, &self.request, &read.choices, &codes);
                let notes = codes.iter().flat_map(|code| &code.notes);
                let lowered = notes.filter(|note| note.code == diagnostic::Code::VersionLowered).cloned();
                if errors.is_empty() { faults } else { errors }.into_iter().chain(lowered).collect()
            })
        });
        Rebuilt { shader, read: Some(read), attempt }
    }

    fn is_as_written(&self, codes: &[Arc<Code>]) -> bool {
        codes.iter().all(|code| code.changed_numbers(&self.settings).is_empty())
    }

    /// For each pass, as it would be built that way.
    fn keys(&self, build: &Build) -> Vec<ProgramKey> {
        let passes = self.shader.iter().flat_map(|shader| shader.passes());
        passes.map(|pass| pass.code.live.key(&pass.code.values(&self.settings), build)).collect()
    }

    /// All of the passes build, or none does. Those that have not changed are found in the cache.
    fn build(&self, gpu: &mut Gpu, codes: &[Arc<Code>], demand: Demand) -> Result<Arc<Shader>, Vec<Diagnostic>> {
        let (mut passes, mut faults) = (Vec::new(), Vec::new());
        for code in codes {
            match self.build_pass(gpu, code, demand) {
                Ok(pass) => passes.push(pass),
                Err(own) => faults.extend(own.into_iter().filter(|fault| !faults.contains(fault)).collect::<Vec<_>>()),
            }
        }
        if passes.len() < codes.len() {
            return Err(faults);
        }
        let mut shader = passes.remove(0);
        for other in &passes {
            shader.params.clash(&other.params).map_or(Ok(()), |fault| Err(vec![fault]))?;
            shader.params.absorb(&other.params, &other.code.slot.name);
            shader.warnings.extend(
                other.warnings.iter().filter(|own| !shader.warnings.contains(own)).cloned().collect::<Vec<_>>(),
            );
            shader.was_compiled |= other.was_compiled;
        }
        let mut trial = self.drawing_with(Shader { others: passes, ..shader });
        first_picture::improve(gpu, &mut trial);
        // A loop that is endless as written is a broken save. With the user's own values, or with nothing to fall back
        // on, the program is kept, so that there are widgets to mend it with.
        let has_guards = codes.iter().any(|code| code.live.has_guards(&code.values(&self.settings)));
        if has_guards && self.shader.is_some() && self.is_as_written(codes) {
            trial.settings.values.clear();
            if let Err(Unpainted::Fault(fault)) = trial.paint(gpu, Shot::plain(TRIAL_SIZE), &|_| true) {
                return Err(vec![fault]);
            }
        }
        trial.shader.ok_or_else(Vec::new)
    }

    fn build_pass(&self, gpu: &mut Gpu, code: &Arc<Code>, demand: Demand) -> Result<Shader, Vec<Diagnostic>> {
        let values = code.values(&self.settings);
        let builds = [Build::Exact].into_iter().chain(self.variants(code).filter(|_| demand == Demand::Quick));
        let at_hand = builds.into_iter().find(|build| gpu.linked(code.live.key(&values, build)).is_some());
        let (was_compiled, build) = (at_hand.is_none(), at_hand.unwrap_or(Build::Exact));
        let unwritten = code.unwritten_inputs();
        if !unwritten.is_empty() {
            return Err(unwritten);
        }
        let linked = self.link(gpu, code, &build)?;
        let params = collect(code.facts(), &linked.interface, &self.settings.roles, &self.starts);
        let warnings = code.notes.iter().chain(&code.unfollowed).chain(&params.warnings).cloned().collect();
        Ok(Shader {
            code: Arc::clone(code),
            build,
            program: linked.text,
            interface: linked.interface,
            params,
            warnings,
            was_compiled,
            others: Vec::new(),
            values: values.iter().map(|value| value.to_vec()).collect(),
            roles: self.settings.roles.clone(),
        })
    }

    /// The program, from the cache if it is there.
    fn link(&self, gpu: &mut Gpu, code: &Code, build: &Build) -> Result<Linked, Vec<Diagnostic>> {
        let values = code.values(&self.settings);
        let key = code.live.key(&values, build);
        if let Some(linked) = gpu.linked(key) {
            return Ok(linked);
        }
        let texts = code.live.texts(&values, build);
        gpu.link(&Arc::new(ProgramText { key, stages: strings(&texts) })).map_err(|messages| {
            locate(&messages, &texts, &code.main).into_iter().map(|located| located.diagnostic).collect()
        })
    }

    /// What the driver warns of in the last program that built. It takes a compile, so a save does not wait for it.
    pub fn driver_warnings(&self, gpu: &Gpu) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for code in self.shader.iter().flat_map(|shader| shader.codes()) {
            let texts = code.live.texts(&code.values(&self.settings), &Build::Exact);
            for located in locate(&gpu.compile(&ProgramText::verbatim(strings(&texts))), &texts, &code.main) {
                if !located.diagnostic.is_error() && !warnings.contains(&located.diagnostic) {
                    warnings.push(located.diagnostic);
                }
            }
        }
        warnings
    }

    /// The uniform variants that can serve changes to the numbers of `code`, the fastest first.
    fn variants(&self, code: &Code) -> impl DoubleEndedIterator<Item = Build> {
        let is_lately_changed =
            code.live.numbers.iter().any(|number| number.is_liftable() && self.lately_changed.contains(&number.name));
        let narrow = is_lately_changed.then(|| Build::NarrowVariant(Arc::clone(&self.lately_changed)));
        narrow.into_iter().chain(code.live.has_variant().then_some(Build::Variant))
    }

    /// The uniform variants that are worth building, the most useful first, each with the index of its pass and its key.
    pub fn wanted_variants(&self) -> Vec<(usize, Build, ProgramKey)> {
        let variants = |(index, pass): (usize, &Shader)| {
            let key = |build: &Build| pass.code.live.key(&pass.code.values(&self.settings), build);
            self.variants(&pass.code).rev().map(|build| (index, build.clone(), key(&build))).collect::<Vec<_>>()
        };
        self.shader.iter().flat_map(|shader| shader.passes().enumerate()).flat_map(variants).collect()
    }

    /// A copy that draws one of its passes with that uniform variant. Without one, numbers are simply compiled.
    pub fn variant(&self, gpu: &mut Gpu, pass: usize, build: Build) -> Option<Self> {
        let mut shader = Shader::clone(self.shader.as_ref()?);
        let own = if pass == 0 { &mut shader } else { shader.others.get_mut(pass - 1)? };
        (own.program, own.build) = (self.link(gpu, &own.code, &build).ok()?.text, build);
        Some(self.drawing_with(shader))
    }

    /// Compiles a uniform variant, and draws with it once: most of a compile is put off until then.
    pub fn prepare_variant(&self, gpu: &mut Gpu, pass: usize, build: Build) {
        let _ = self.variant(gpu, pass, build).map(|variant| variant.paint(gpu, Shot::plain(TRIAL_SIZE), &|_| true));
    }
}
