//! The two threads that own GL contexts, so that no compile or draw ever holds up the window.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use super::event::{Ending, Event, Outbox, Stepped};
use super::schedule::Lane;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::stack::spawn_worker;
use crate::render::gpu::{Driver, Gpu, Pace, Reset, WindowDriver, next_job};

/// A driver may give no context until it has recovered from a reset, which takes a few seconds.
const RECOVERY_PAUSE: Duration = Duration::from_millis(100);
const RECOVERY_TRIES: usize = 100;

/// How the device to draw on is chosen.
#[derive(Clone, Debug, Default)]
pub struct DeviceChoice {
    /// This is a part of its renderer's name.
    pub name: Option<String>,
    /// A window is opening, and will offer its driver.
    pub has_window: bool,
}

pub type Job = Box<dyn FnOnce(&mut Gpu) -> Ending + Send>;

enum ForegroundOrder {
    Run(Job),
    Offer(WindowDriver),
}

enum BackgroundOrder {
    Run(Job),
    /// The foreground has settled on this driver, or has found none.
    Use(Result<Driver, Diagnostic>),
}

pub struct Engine {
    /// It is `None` once the engine has been stopped.
    orders: Option<(Sender<ForegroundOrder>, Sender<BackgroundOrder>)>,
    threads: Vec<JoinHandle<()>>,
    compiles: Arc<AtomicUsize>,
}

impl Engine {
    pub fn start(outbox: &Outbox, choice: DeviceChoice) -> Self {
        let (to_foreground, foreground_orders) = channel();
        let (to_background, background_orders) = channel();
        let compiles = Arc::new(AtomicUsize::new(0));
        let foreground = {
            let (outbox, background, compiles) = (outbox.clone(), to_background.clone(), Arc::clone(&compiles));
            move || Foreground { outbox, choice, background, compiles, gpu: None }.serve(&foreground_orders)
        };
        let background = {
            let outbox = outbox.clone();
            move || Background { outbox, driver: None, gpu: None }.serve(&background_orders)
        };
        let threads = [spawn(Lane::Foreground, foreground, outbox), spawn(Lane::Background, background, outbox)];
        Self {
            orders: Some((to_foreground, to_background)),
            threads: threads.into_iter().flatten().collect(),
            compiles,
        }
    }

    pub fn run(&self, lane: Lane, job: Job) {
        let Some((foreground, background)) = &self.orders else { return };
        let is_sent = match lane {
            Lane::Foreground => foreground.send(ForegroundOrder::Run(job)).is_ok(),
            Lane::Background => background.send(BackgroundOrder::Run(job)).is_ok(),
        };
        if !is_sent {
            log::warn!("a job is dropped, because the {lane:?} lane has no thread");
        }
    }

    pub fn offer(&self, driver: WindowDriver) {
        if self.orders.as_ref().is_none_or(|(foreground, _)| foreground.send(ForegroundOrder::Offer(driver)).is_err()) {
            log::warn!("the window's driver is not used, because the foreground has no thread");
        }
    }

    /// How many programs the foreground has compiled.
    pub fn compiles(&self) -> usize {
        self.compiles.load(Ordering::Relaxed)
    }

    /// Waits for the running jobs to end. A driver that is unloaded in the middle of a call crashes.
    pub fn stop(&mut self) {
        self.orders = None;
        for thread in self.threads.drain(..) {
            if thread.join().is_err() {
                log::warn!("a GPU thread had panicked");
            }
        }
    }
}

fn spawn(lane: Lane, work: impl FnOnce() + Send + 'static, outbox: &Outbox) -> Option<JoinHandle<()>> {
    let spawned = spawn_worker(format!("{lane:?}").to_lowercase(), work);
    if let Err(error) = &spawned {
        let fault = Diagnostic::error(Code::NoGl, format!("cannot start a thread: {error}"));
        outbox.post(Event::Ended(lane, Ending::Failed(fault)));
    }
    spawned.ok()
}

/// Runs a job. After a reset, `slot` holds a new context, in which everything is made again as it is needed.
fn perform(slot: &mut Option<Result<Gpu, Diagnostic>>, job: Job) -> Ending {
    let gpu = match slot {
        Some(Ok(gpu)) => gpu,
        Some(Err(fault)) => return Ending::Failed(fault.clone()),
        None => return Ending::Failed(Diagnostic::error(Code::NoGl, "no device has been opened")),
    };
    // If it is lost already, nothing of ours was running, whatever the driver says.
    let mut reset = Reset::Innocent;
    if gpu.reset().is_none() {
        let ending = catch_unwind(AssertUnwindSafe(|| job(gpu))).unwrap_or_else(|_| {
            let message = "relight has a bug that this shader has found; the terminal has details";
            Ending::Failed(Diagnostic::error(Code::NoGl, message))
        });
        // An export that has ended has checked each of its frames, and its file is whole.
        match gpu.reset().filter(|_| !matches!(ending, Ending::Exported(Stepped::Done(_)))) {
            Some(own) => reset = own,
            None => return ending,
        }
    }
    let driver = gpu.driver.clone();
    // A thread can have only one context.
    *slot = None;
    *slot = Some(reopen(&driver));
    Ending::Reset(reset)
}

fn reopen(driver: &Driver) -> Result<Gpu, Diagnostic> {
    for _ in 0..RECOVERY_TRIES {
        match Gpu::new(driver) {
            Ok(gpu) => return Ok(gpu),
            Err(fault) => log::info!("the driver has not recovered yet: {}", fault.message),
        }
        std::thread::sleep(RECOVERY_PAUSE);
    }
    Gpu::new(driver)
}

struct Foreground {
    outbox: Outbox,
    choice: DeviceChoice,
    background: Sender<BackgroundOrder>,
    compiles: Arc<AtomicUsize>,
    /// It is `None` until the window has told which device to use.
    gpu: Option<Result<Gpu, Diagnostic>>,
}

impl Foreground {
    fn serve(mut self, orders: &Receiver<ForegroundOrder>) {
        if !self.choice.has_window {
            self.adopt(Gpu::headless(self.choice.name.as_deref()));
        } else if self.choice.name.is_none()
            && let Some(gpu) = Gpu::before_window()
        {
            self.adopt(Ok(gpu));
        }
        // The scheduler sends one job at a time, which may come before there is a device.
        let mut waiting = None;
        while let Some(order) = next_job(orders, || {}) {
            match order {
                ForegroundOrder::Run(job) => waiting = Some(job),
                ForegroundOrder::Offer(window) => self.consider(window),
            }
            if let Some(job) = waiting.take_if(|_| self.gpu.is_some()) {
                self.run(job);
            }
        }
    }

    fn consider(&mut self, window: WindowDriver) {
        let name = self.choice.name.as_deref();
        if name.is_none() && matches!(&self.gpu, Some(Ok(gpu)) if gpu.suits(&window)) {
            return;
        }
        // A thread can have only one context.
        self.gpu = None;
        self.adopt(Gpu::for_window(window, name));
    }

    fn adopt(&mut self, gpu: Result<Gpu, Diagnostic>) {
        let opened = gpu.as_ref().map_err(Diagnostic::clone);
        if let Ok(gpu) = opened {
            let way = if gpu.shares_pictures() { "as shared textures" } else { "as copies" };
            log::info!("drawing on {}; pictures reach the window {way}", gpu.device.renderer);
        }
        if self.background.send(BackgroundOrder::Use(opened.clone().map(|gpu| gpu.driver.clone()))).is_err() {
            log::warn!("the background has no thread");
        }
        self.outbox.post(Event::Opened(opened.map(|gpu| gpu.device.clone())));
        self.gpu = Some(gpu);
    }

    fn run(&mut self, job: Job) {
        let ending = perform(&mut self.gpu, job);
        if let Some(Ok(gpu)) = &mut self.gpu {
            self.compiles.fetch_add(std::mem::take(&mut gpu.compiles), Ordering::Relaxed);
        }
        self.outbox.post(Event::Ended(Lane::Foreground, ending));
        if let Some(Ok(gpu)) = &mut self.gpu {
            gpu.pace = Pace::Urgent;
            gpu.tidy();
        }
    }
}

/// Its context shares nothing with the others, and is made when a job needs it.
struct Background {
    outbox: Outbox,
    gpu: Option<Result<Gpu, Diagnostic>>,
    driver: Option<Result<Driver, Diagnostic>>,
}

impl Background {
    fn serve(mut self, orders: &Receiver<BackgroundOrder>) {
        let mut waiting = None;
        while let Some(order) = next_job(orders, || self.rest()) {
            match order {
                BackgroundOrder::Run(job) => waiting = Some(job),
                BackgroundOrder::Use(driver) => {
                    self.gpu = None;
                    self.driver = Some(driver);
                }
            }
            if let Some(job) = waiting.take_if(|_| self.driver.is_some()) {
                self.run(job);
            }
        }
    }

    /// A software renderer keeps its programs and surfaces in main memory, and makes a new context in a few milliseconds.
    /// A GPU's driver may hold up the other contexts while it makes one, so there the context stays.
    fn rest(&mut self) {
        self.gpu.take_if(|gpu| gpu.as_ref().is_ok_and(|gpu| gpu.device.is_software()));
    }

    fn run(&mut self, job: Job) {
        // It has nothing to lose by a reset that came between its jobs.
        self.gpu.take_if(|gpu| gpu.as_mut().map_or(true, |gpu| gpu.reset().is_some()));
        if self.gpu.is_none() {
            self.gpu = self.driver.clone().map(|driver| Gpu::new(&driver?));
        }
        if let Some(Ok(gpu)) = &mut self.gpu {
            gpu.pace = Pace::Idle;
        }
        let ending = perform(&mut self.gpu, job);
        self.outbox.post(Event::Ended(Lane::Background, ending));
        if let Some(Ok(gpu)) = &mut self.gpu {
            // A large model is not kept on the GPU twice.
            gpu.forget_uploads();
            gpu.tidy();
        }
    }
}
