//! Wakes a queue's receivers when the server publishes a notice for it. Each store starts one such
//! thread at its first blocked receive. A missed notice costs a second at most, since receivers poll too.

use super::keys::WAKE_CHANNEL;
use super::{Shared, failure};
use crate::store::contract::notifier::Notifier;
use crate::store::contract::{LoginLimit, QueueName};
use crate::sys::fork::{self, Scope};
use crate::sys::thread;
use crate::time::Deadline;
use redis::{RedisResult, Value};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How soon it notices that it must stop, or let a fork through.
const TICK: Duration = Duration::from_millis(25);
/// After this long with no word it checks the link.
const QUIET: Duration = Duration::from_secs(3);
const PING_TIMEOUT: Duration = Duration::from_secs(1);
const TICKS_BETWEEN_TRIES: u32 = 8;

pub struct Listener {
    thread: Option<thread::Thread>,
    stop: Arc<AtomicBool>,
}

impl Listener {
    pub fn start(shared: Arc<Shared>, logins: Arc<dyn LoginLimit>) -> Option<Self> {
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = Arc::clone(&stop);
        let thread = thread::spawn("dueq-notices", move || {
            while !stopped.load(Relaxed) {
                if listen(&shared, &*logins, &stopped).is_err() {
                    (0..TICKS_BETWEEN_TRIES)
                        .take_while(|_| !stopped.load(Relaxed))
                        .for_each(|_| thread::sleep(TICK));
                }
            }
        });
        Some(Self { thread: Some(thread.ok()?), stop })
    }

    /// False in a forked child.
    pub fn is_running(&self) -> bool {
        self.thread.as_ref().is_some_and(thread::Thread::is_ours)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
        if let Some(thread) = self.thread.take() {
            thread.join(Deadline::after(20 * TICK));
        }
    }
}

/// Holds the fork gate for as long as it has a socket.
fn listen(shared: &Shared, logins: &dyn LoginLimit, stopped: &AtomicBool) -> RedisResult<()> {
    let _pass = fork::enter(Scope::Remote);
    let login = logins.begin_login(Deadline::after(TICK)).map_err(failure::unavailable)?;
    let mut connection = shared.finder.any_master()?.into_connection();
    drop(login);
    // Dropping it would wait to unsubscribe, and the connection is about to close anyway.
    let mut notices = ManuallyDrop::new(connection.as_pubsub());
    notices.subscribe(WAKE_CHANNEL)?;
    // Anything may have been sent before the subscription began.
    shared.notifier.notify_all();
    let mut heard_at = Instant::now();
    notices.set_read_timeout(Some(TICK))?;
    while !stopped.load(Relaxed) && !fork::is_waiting() {
        match notices.get_message() {
            Ok(notice) => {
                let queue = QueueName::new(notice.get_payload_bytes(), "name");
                queue.iter().for_each(|queue| shared.notifier.notify(queue));
            }
            Err(error) if !error.is_timeout() => return Err(error),
            Err(_) if heard_at.elapsed() < QUIET => continue,
            Err(_) => {
                notices.set_read_timeout(Some(PING_TIMEOUT))?;
                notices.ping::<Value>()?;
                notices.set_read_timeout(Some(TICK))?;
            }
        }
        heard_at = Instant::now();
    }
    Ok(())
}
