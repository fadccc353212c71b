//! The connections between windows and language servers, on this machine and for this user alone.
//!
//! Each program listens first, and then connects to all of the other kind. So they meet whichever starts first, and
//! again after either restarts. Two that start together may meet twice, which does no harm. No call here waits for a peer.

mod address;
mod messages;

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::mem::discriminant;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use interprocess::local_socket::Stream;
use interprocess::local_socket::prelude::*;
pub use messages::*;

use address::Address;

/// This is room for many unsaved files of the largest size.
const MOST_MESSAGE_BYTES: u64 = 64 << 20;

const FAREWELL: &str = "\n";

pub type PeerId = u64;

pub enum PeerEvent<M> {
    Joined(PeerId),
    Said(PeerId, M),
    Left(PeerId),
}

/// The messages that wait for one peer, and the way to wake the thread that writes them.
struct Outbox<M> {
    queue: Arc<Mutex<VecDeque<M>>>,
    wake: SyncSender<()>,
}

struct Shared<Out> {
    outboxes: Mutex<BTreeMap<PeerId, Outbox<Out>>>,
    next_id: AtomicU64,
    is_closed: AtomicBool,
}

pub struct Link<Out> {
    shared: Arc<Shared<Out>>,
    address: Address,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<Out: Message> Link<Out> {
    /// `state` is the user's folder for what relight remembers. `report` is called from other threads.
    pub fn open<In: Message>(
        state: &Path,
        report: impl Fn(PeerEvent<In>) + Clone + Send + 'static,
    ) -> io::Result<Self> {
        let folder = state.join("links");
        let (address, listener) = Address::listen(&folder, Out::SENDER)?;
        let shared = Arc::new(Shared { outboxes: Mutex::default(), next_id: 0.into(), is_closed: false.into() });
        let own = Arc::clone(&shared);
        std::thread::spawn(move || {
            let earlier = address::connect_to_all(&folder, In::SENDER);
            let earlier = earlier.inspect_err(|error| log::warn!("cannot look for peers: {error}")).unwrap_or_default();
            let later = listener.incoming().map_while(Result::ok);
            for stream in earlier.into_iter().chain(later).take_while(|_| !own.is_closed.load(Ordering::Relaxed)) {
                serve(stream, &own, report.clone());
            }
        });
        Ok(Self { shared, address })
    }

    pub fn send(&self, peer: PeerId, message: Out) {
        let outboxes = locked(&self.shared.outboxes);
        let Some(outbox) = outboxes.get(&peer) else { return };
        let mut queue = locked(&outbox.queue);
        if message.is_state() {
            queue.retain(|earlier| discriminant(earlier) != discriminant(&message));
        }
        queue.push_back(message);
        // If this fails, the thread has been woken already.
        let _ = outbox.wake.try_send(());
    }

    pub fn send_to_all(&self, message: &Out) {
        let peers: Vec<PeerId> = locked(&self.shared.outboxes).keys().copied().collect();
        for peer in peers {
            self.send(peer, message.clone());
        }
    }
}

impl<Out> Drop for Link<Out> {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, Ordering::Relaxed);
        locked(&self.shared.outboxes).clear();
        // The thread that accepts peers looks at the flag only when one comes.
        if let Err(error) = self.address.connect() {
            log::debug!("the listener has ended already: {error}");
        }
    }
}

fn serve<In: Message, Out: Message>(
    stream: Stream,
    shared: &Arc<Shared<Out>>,
    report: impl Fn(PeerEvent<In>) + Send + 'static,
) {
    let peer = shared.next_id.fetch_add(1, Ordering::Relaxed);
    let stream = Arc::new(stream);
    let writer = Arc::clone(&stream);
    let queue = Arc::<Mutex<VecDeque<Out>>>::default();
    let (wake, woken) = sync_channel(1);
    locked(&shared.outboxes).insert(peer, Outbox { queue: Arc::clone(&queue), wake });
    std::thread::spawn(move || {
        for message in woken.iter().flat_map(|()| std::iter::from_fn(|| locked(&queue).pop_front())) {
            if let Err(error) = write(&writer, &message) {
                log::info!("a message to a peer is lost: {error}");
            }
        }
        // The link has been closed. The reading thread still holds the stream, so the peer is told by an empty line.
        let _ = (&*writer).write_all(FAREWELL.as_bytes());
    });
    let shared = Arc::clone(shared);
    std::thread::spawn(move || {
        report(PeerEvent::Joined(peer));
        let mut reader = BufReader::new(&*stream);
        let mut line = String::new();
        while (&mut reader).take(MOST_MESSAGE_BYTES).read_line(&mut line).is_ok()
            && line.ends_with('\n')
            && line != FAREWELL
        {
            // A peer of another version may say more than this one knows.
            match serde_json::from_str(&line) {
                Ok(message) => report(PeerEvent::Said(peer, message)),
                Err(error) => log::info!("a peer's message is not understood: {error}"),
            }
            line.clear();
        }
        locked(&shared.outboxes).remove(&peer);
        report(PeerEvent::Left(peer));
    });
}

/// Each message is one line of JSON.
fn write(mut stream: &Stream, message: &impl Message) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    stream.write_all(&line)
}
