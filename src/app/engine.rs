//! The thread that owns the GPU, so that no compile or draw ever holds up the window.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use super::exports::Stepped;
use super::jobs::Event;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::render::gpu::{Gpu, Reset, WindowDriver};

/// Drivers' compilers recurse as deep as the shader nests.
const STACK: usize = 64 << 20;

/// A driver may give no context until it has recovered from a reset, which takes a few seconds.
const RECOVERY_PAUSE: Duration = Duration::from_millis(100);
const RECOVERY_TRIES: usize = 100;

/// How the device to draw on is chosen.
#[derive(Clone, Debug, Default)]
pub struct DeviceChoice {
    /// A part of its renderer's name.
    pub name: Option<String>,
    /// A window is opening, and will offer its driver.
    pub has_window: bool,
}

pub type Job = Box<dyn FnOnce(&mut Gpu) -> Event + Send>;

#[derive(Clone)]
pub struct Outbox {
    pub sender: Sender<Event>,
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

impl Outbox {
    pub fn post(&self, event: Event) {
        if self.sender.send(event).is_ok() {
            (self.wake)();
        }
    }
}

enum Order {
    Run(Job),
    Offer(WindowDriver),
}

pub struct Engine {
    orders: Option<Sender<Order>>,
    thread: Option<std::thread::JoinHandle<()>>,
}

impl Engine {
    pub fn start(outbox: Outbox, choice: DeviceChoice) -> Self {
        let (orders, inbox) = channel();
        let failed = outbox.clone();
        let work = move || Worker { outbox, choice, gpu: None, waiting: None }.serve(&inbox);
        let thread = std::thread::Builder::new().name("gpu".into()).stack_size(STACK).spawn(work);
        let thread = thread.map_err(|error| {
            failed.post(Event::Failed(Diagnostic::error(Code::NoGl, format!("cannot start a thread: {error}"))))
        });
        Self { orders: Some(orders), thread: thread.ok() }
    }

    pub fn run(&self, job: Job) {
        self.send(Order::Run(job));
    }

    pub fn offer(&self, driver: WindowDriver) {
        self.send(Order::Offer(driver));
    }

    /// Waits for the running job to end. A driver that is unloaded in the middle of a call crashes.
    pub fn stop(&mut self) {
        self.orders = None;
        if let Some(thread) = self.thread.take() {
            // A panic has been printed already.
            let _ = thread.join();
        }
    }

    fn send(&self, order: Order) {
        // A thread that never started has been reported already.
        let _ = self.orders.as_ref().map(|orders| orders.send(order));
    }
}

/// What lives on the GPU's thread.
struct Worker {
    outbox: Outbox,
    choice: DeviceChoice,
    /// `None` until the window has told which device to use.
    gpu: Option<Result<Gpu, Diagnostic>>,
    /// A job that came before there was a device. The scheduler sends one at a time.
    waiting: Option<Job>,
}

impl Worker {
    fn serve(mut self, orders: &Receiver<Order>) {
        if !self.choice.has_window {
            self.adopt(Gpu::headless(self.choice.name.as_deref()));
        } else if self.choice.name.is_none()
            && let Some(gpu) = Gpu::before_window()
        {
            self.adopt(Ok(gpu));
        }
        for order in orders {
            match order {
                Order::Run(job) => self.waiting = Some(job),
                Order::Offer(window) => {
                    let early = self.gpu.take().and_then(Result::ok);
                    self.adopt(Gpu::for_window(window, self.choice.name.as_deref(), early));
                }
            }
            if self.gpu.is_some()
                && let Some(job) = self.waiting.take()
            {
                self.perform(job);
            }
        }
    }

    fn adopt(&mut self, gpu: Result<Gpu, Diagnostic>) {
        let device = gpu.as_ref().map(|gpu| gpu.device.clone()).map_err(Diagnostic::clone);
        self.outbox.post(Event::Opened(device));
        self.gpu = Some(gpu);
    }

    /// Answers the job with exactly one event.
    fn perform(&mut self, job: Job) {
        let gpu = match &mut self.gpu {
            Some(Ok(gpu)) => gpu,
            Some(Err(fault)) => return self.outbox.post(Event::Failed(fault.clone())),
            None => return,
        };
        if gpu.reset().is_some() {
            // Nothing of ours was running, whatever the driver says.
            return self.recover(Reset::Innocent);
        }
        let event = catch_unwind(AssertUnwindSafe(|| job(gpu))).unwrap_or_else(|_| {
            let message = "relight has a bug that this shader has found; the terminal has details";
            Event::Failed(Diagnostic::error(Code::NoGl, message))
        });
        match gpu.reset() {
            // An export that has ended has checked each of its frames, and its file is whole.
            Some(reset) if !matches!(event, Event::Exported(Stepped::Done(_))) => {
                drop(event);
                self.recover(reset);
            }
            _ => {
                self.outbox.post(event);
                gpu.tidy();
            }
        }
    }

    /// Replaces the lost context. Whatever was in it is made again as it is needed.
    fn recover(&mut self, reset: Reset) {
        let Some(Ok(lost)) = self.gpu.take() else { return };
        let driver = lost.driver.clone();
        drop(lost);
        let mut gpu = Gpu::new(&driver);
        for _ in 0..RECOVERY_TRIES {
            if gpu.is_ok() {
                break;
            }
            std::thread::sleep(RECOVERY_PAUSE);
            gpu = Gpu::new(&driver);
        }
        self.gpu = Some(gpu);
        self.outbox.post(Event::Reset(reset));
    }
}
