//! Rings a queue's bell when the server publishes a notice for it. One thread a store, from its
//! first blocked receive on. A notice that is missed costs a second at most, since receivers also look.

use super::Shared;
use super::scripts::WAKE_CHANNEL;
use crate::store::QueueName;
use crate::sys::{fork, thread};
use crate::time::Deadline;
use redis::cluster::Connect;
use redis::{RedisResult, Value};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How soon it notices that it must stop, or let a fork through.
const TICK: Duration = Duration::from_millis(25);
/// After this long with no word it sends a ping, and after twice as long it reconnects.
const QUIET: Duration = Duration::from_secs(3);
const TICKS_BETWEEN_TRIES: u32 = 8;

pub struct Listener {
    thread: Option<thread::Thread>,
    stop: Arc<AtomicBool>,
}

impl Listener {
    pub fn start(shared: Arc<Shared>) -> Option<Self> {
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = Arc::clone(&stop);
        let thread = thread::spawn("dueq-notices", move || {
            while !stopped.load(Relaxed) {
                if listen(&shared, &stopped).is_err() {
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
fn listen(shared: &Shared, stopped: &AtomicBool) -> RedisResult<()> {
    let _pass = fork::enter();
    let mut node = shared.finder.any_master()?;
    node.set_read_timeout(Some(TICK))?;
    node.send_packed_command(&redis::cmd("SUBSCRIBE").arg(WAKE_CHANNEL).get_packed_command())?;
    let (mut heard_at, mut pinged) = (Instant::now(), false);
    while !stopped.load(Relaxed) && !fork::is_waiting() {
        match node.recv_response() {
            Ok(value) => {
                (heard_at, pinged) = (Instant::now(), false);
                ring(shared, &value.extract_error()?);
            }
            Err(error) if !error.is_timeout() || heard_at.elapsed() > 2 * QUIET => {
                return Err(error);
            }
            Err(_) if !pinged && heard_at.elapsed() > QUIET => {
                pinged = true;
                node.send_packed_command(&redis::cmd("PING").get_packed_command())?;
            }
            Err(_) => {}
        }
    }
    Ok(())
}

fn ring(shared: &Shared, value: &Value) {
    match value.as_sequence().unwrap_or_default() {
        [_, _, Value::BulkString(name)] => {
            QueueName::new(name, "name").iter().for_each(|queue| shared.bells.of(queue).notify());
        }
        // The subscription has begun, and anything may have been sent before it.
        [_, _, Value::Int(_)] => shared.bells.ring_all(),
        _ => {}
    }
}
