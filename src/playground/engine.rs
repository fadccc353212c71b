//! The thread that owns the GPU, so that no compile or draw ever holds up the window.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::jobs::Event;
use crate::diagnostic::{Code, Diagnostic};
use crate::gpu::{Driver, Gpu};

/// Drivers' compilers recurse as deep as the shader nests.
const STACK: usize = 64 << 20;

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
    /// The window's driver, and the name of its renderer.
    Offer(Driver, String),
}

pub struct Engine {
    orders: Option<Sender<Order>>,
    thread: Option<std::thread::JoinHandle<()>>,
}

impl Engine {
    pub fn start(outbox: Outbox) -> Self {
        let (orders, inbox) = channel();
        let failed = outbox.clone();
        let thread =
            std::thread::Builder::new().name("gpu".into()).stack_size(STACK).spawn(move || work(&inbox, &outbox));
        let thread = thread.map_err(|error| {
            failed.post(Event::Failed(Diagnostic::error(Code::NoGl, format!("cannot start a thread: {error}"))))
        });
        Self { orders: Some(orders), thread: thread.ok() }
    }

    pub fn run(&self, job: Job) {
        self.send(Order::Run(job));
    }

    pub fn offer(&self, driver: Driver, renderer: String) {
        self.send(Order::Offer(driver, renderer));
    }

    fn send(&self, order: Order) {
        // A thread that never started has been reported already.
        let _ = self.orders.as_ref().map(|orders| orders.send(order));
    }
}

impl Drop for Engine {
    /// A driver that is unloaded in the middle of a call crashes.
    fn drop(&mut self) {
        self.orders = None;
        let _ = self.thread.take().map(std::thread::JoinHandle::join);
    }
}

fn work(orders: &Receiver<Order>, outbox: &Outbox) {
    // Where it can be had, a driver connection of our own starts while the window is still opening. On a software
    // renderer it also has its own threads, so that the window's draws never queue behind the shader's.
    let mut driver = if cfg!(all(unix, not(target_os = "macos"))) { Driver::headless().ok() } else { None };
    let (mut gpu, mut waiting) = (driver.as_ref().map(Gpu::new), Vec::new());
    for order in orders {
        match order {
            Order::Run(job) => waiting.push(job),
            Order::Offer(offered, renderer) => {
                if !matches!(&gpu, Some(Ok(own)) if own.renderer == renderer || !own.is_software()) {
                    drop(gpu.take());
                    (gpu, driver) = (Some(Gpu::new(&offered)), Some(offered));
                }
            }
        }
        while let Some((current, job)) = gpu.as_mut().and_then(|gpu| Some((gpu, waiting.pop()?))) {
            let bug = |_| {
                Event::Failed(Diagnostic::error(
                    Code::NoGl,
                    "relight has a bug that this shader has found; the terminal has details",
                ))
            };
            let event = current.as_mut().map_or_else(
                |fault| Event::Failed(fault.clone()),
                |gpu| catch_unwind(AssertUnwindSafe(|| job(gpu))).unwrap_or_else(bug),
            );
            outbox.post(event);
            if current.as_mut().is_ok_and(|gpu| !gpu.tidy()) {
                // Everything in the lost context is made again as it is needed.
                drop(gpu.take());
                gpu = driver.as_ref().map(Gpu::new);
            }
        }
    }
}
