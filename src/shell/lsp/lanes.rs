//! The two threads that compile. Each takes only the newest job, so a burst of typing builds only its last text.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use super::server::Event;
use super::subject::{Finder, Options, Subject};
use crate::base::diagnostic::Diagnostic;
use crate::base::link::Shown;
use crate::base::stack::spawn_worker;
use crate::lab::checks::{self, Named};
use crate::lang::analysis::{Basis, Reading};
use crate::lang::dialects;
use crate::lang::source::{File, Unsaved};
use crate::model::params::{Facts, Params, collect};
use crate::render::compile::first_errors;
use crate::render::document::Document;
use crate::render::gpu::{Driver, Gpu, next_job};

/// The changes of one paste or one command come closer together than this.
const QUICK_PAUSE: Duration = Duration::from_millis(1);
/// Most people's keystrokes come closer together than this.
const THOROUGH_PAUSE: Duration = Duration::from_millis(250);
/// With no driver to ask, shaders are read as for the newest GLSL.
const NEWEST_GLSL: u32 = 460;

#[derive(Clone)]
pub struct Job {
    /// It counts the editor's changes.
    pub revision: u64,
    pub newest_revision: Arc<AtomicU64>,
    /// It counts the times that the files on disk may have changed.
    pub disk_revision: u64,
    /// The one that was changed last comes first.
    pub open: Vec<Arc<File>>,
    pub texts: Unsaved,
    pub options: Options,
    pub windows: Vec<Shown>,
}

impl Job {
    fn is_current(&self) -> bool {
        self.newest_revision.load(Ordering::Relaxed) == self.revision
    }
}

/// What a thorough check knows beside its diagnostics.
#[derive(Default)]
pub struct Knowledge {
    pub params: Params,
    pub types: Vec<Named>,
}

#[derive(Clone)]
pub enum Findings {
    /// These are all the errors that the compiler has found.
    Quick(Vec<Diagnostic>),
    /// There is no knowledge of a shader that does not compile.
    Thorough(Vec<Diagnostic>, Option<Arc<Knowledge>>),
}

/// The newest job, once no other has come for `pause`. It is `None` when the server has gone.
fn newest<T>(jobs: &Receiver<T>, pause: Duration) -> Option<T> {
    let first = next_job(jobs, || {})?;
    Some(std::iter::from_fn(|| jobs.recv_timeout(pause).ok()).last().unwrap_or(first))
}

/// A bug that one shader finds must not end the service of the others.
fn guarded<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}

/// A context that has been lost is made again.
fn renew(gpu: &mut Option<Gpu>) {
    if let Some(driver) = gpu.as_mut().and_then(|gpu| gpu.reset().map(|_| gpu.driver.clone())) {
        *gpu = None;
        *gpu = Gpu::new(&driver).inspect_err(|fault| log::warn!("{}", fault.message)).ok();
    }
}

/// Runs the quick lane on this thread, until the server has gone.
pub fn serve(gpu_name: Option<&str>, jobs: &Receiver<Job>, events: &Sender<Event>) {
    let post = |event| _ = events.send(event);
    let mut gpu = Gpu::for_command(gpu_name).map_err(|fault| post(Event::NoGl(fault))).ok();
    let (thorough_jobs, waiting) = channel();
    let (driver, own_events) = (gpu.as_ref().map(|gpu| gpu.driver.clone()), events.clone());
    let thorough = spawn_worker("thorough".into(), move || serve_thoroughly(driver, &waiting, &own_events));

    let mut includers = BTreeMap::new();
    let mut disk_revision = 0;
    let mut compiled: BTreeMap<Subject, Basis> = BTreeMap::new();
    while let Some(job) = newest(jobs, QUICK_PAUSE) {
        renew(&mut gpu);
        if disk_revision != job.disk_revision {
            disk_revision = job.disk_revision;
            includers.clear();
        }
        let mut finder =
            Finder { texts: &job.texts, options: &job.options, windows: &job.windows, includers: &mut includers };
        let mut by_file: Vec<(PathBuf, Vec<Subject>)> = Vec::new();
        for file in &job.open {
            by_file.push((file.path.clone(), guarded(|| Some(finder.subjects_of(file))).unwrap_or_default()));
        }
        let mut subjects: Vec<Subject> = Vec::new();
        for subject in by_file.iter().flat_map(|(_, own)| own) {
            if !subjects.contains(subject) {
                subjects.push(subject.clone());
            }
        }
        // Requests need these, so they do not wait for a compile.
        post(Event::Subjects(by_file));
        for subject in &subjects {
            if let Some(errors) = guarded(|| quick_errors(gpu.as_ref(), subject, &job, &mut compiled)) {
                post(Event::Found(job.revision, subject.clone(), Findings::Quick(errors)));
            }
        }
        compiled.retain(|subject, _| subjects.contains(subject));
        let _ = thorough_jobs.send((job, subjects));
    }
    // A driver that is unloaded in the middle of a call crashes.
    drop(thorough_jobs);
    if !thorough.is_ok_and(|thread| thread.join().is_ok()) {
        log::warn!("the thorough lane has failed");
    }
}

/// It is `None` if the subject's files are as they were last time.
fn quick_errors(
    gpu: Option<&Gpu>,
    subject: &Subject,
    job: &Job,
    compiled: &mut BTreeMap<Subject, Basis>,
) -> Option<Vec<Diagnostic>> {
    let glsl_version = gpu.map_or(NEWEST_GLSL, |gpu| gpu.device.glsl_version);
    let reading = subject.read(&job.texts, glsl_version);
    if compiled.get(subject).is_some_and(|basis| reading.repeats(basis)) {
        return None;
    }
    compiled.insert(subject.clone(), reading.basis.clone());
    log::debug!("revision {} is compiled", job.revision);
    let errors = reading.sources().and_then(|sources| {
        let stages = dialects::own_stages(sources, &subject.choices(), glsl_version)?;
        Ok(gpu.map(|gpu| first_errors(gpu, &stages, &sources.main)).unwrap_or_default())
    });
    Some(errors.unwrap_or_else(|fault| vec![fault]))
}

/// A shader that is kept from one check to the next, so that its starting values are chosen only once.
struct Kept {
    document: Document,
    /// What was found in these files.
    found: Option<(Vec<Arc<File>>, Findings)>,
}

fn serve_thoroughly(driver: Option<Driver>, jobs: &Receiver<(Job, Vec<Subject>)>, events: &Sender<Event>) {
    let mut gpu = driver.and_then(|driver| Gpu::new(&driver).inspect_err(|fault| log::warn!("{}", fault.message)).ok());
    let mut kept: BTreeMap<Subject, Kept> = BTreeMap::new();
    while let Some((job, subjects)) = newest(jobs, THOROUGH_PAUSE) {
        kept.retain(|subject, _| subjects.contains(subject));
        for subject in subjects.into_iter().take_while(|_| job.is_current()) {
            renew(&mut gpu);
            let findings = guarded(|| match &mut gpu {
                Some(gpu) => {
                    let open = || Kept { document: Document::new(subject.request(&job.texts)), found: None };
                    check(gpu, kept.entry(subject.clone()).or_insert_with(open), &subject, &job)
                }
                None => Some(analysed(subject.read(&job.texts, NEWEST_GLSL))),
            });
            if let Some(findings) = findings {
                let _ = events.send(Event::Found(job.revision, subject, findings));
            }
        }
        if let Some(gpu) = &mut gpu {
            gpu.tidy();
        }
    }
}

/// It is `None` if newer text has come meanwhile.
fn check(gpu: &mut Gpu, kept: &mut Kept, subject: &Subject, job: &Job) -> Option<Findings> {
    let document = &mut kept.document;
    document.settings.program.clone_from(&subject.program);
    document.read_from(subject.request(&job.texts).unsaved);
    document.sources.is_stale = true;
    document.settle(gpu);
    if let Some((_, findings)) = kept.found.as_ref().filter(|(files, _)| files == document.sources.files()) {
        return Some(findings.clone());
    }
    let mut diagnostics = document.diagnostics();
    let mut knowledge = None;
    if let Some(params) = document.params().filter(|_| !document.has_errors()) {
        checks::merge(&checks::run(gpu, document, &|_| job.is_current()), &mut diagnostics);
        knowledge = Some(Arc::new(Knowledge { params: params.clone(), types: checks::types(document) }));
    }
    let findings = job.is_current().then_some(Findings::Thorough(diagnostics, knowledge))?;
    kept.found = Some((document.sources.files().into(), findings.clone()));
    Some(findings)
}

/// What can be told with no driver.
fn analysed(reading: Reading) -> Findings {
    let passes = match reading.analyse().passes {
        Ok(passes) => passes,
        Err(fault) => return Findings::Thorough(vec![fault], None),
    };
    let mut diagnostics = Vec::new();
    for pass in passes.iter().filter(|pass| !pass.is_stand_in()) {
        diagnostics
            .extend(pass.unwritten_inputs().into_iter().chain(pass.unfollowed.clone()).chain(pass.notes.clone()));
    }
    let params = collect(Facts::of(&passes[0]), &passes[0].declared_interface(), &BTreeMap::new(), &Default::default());
    diagnostics.extend(params.warnings.iter().cloned());
    let knowledge = passes[0].unfollowed.is_none().then(|| Arc::new(Knowledge { params, types: Vec::new() }));
    Findings::Thorough(diagnostics, knowledge)
}
