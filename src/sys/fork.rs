//! Makes `fork()` wait for a quiet moment.
//!
//! Code that touches a connection, or any lock of a store, queue or order handle, runs inside
//! the gate. A fork shuts the gate, waits for those inside to leave and has every connection
//! closed. So the child inherits no held lock, no half-made change, no socket and no open
//! database, and both sides simply connect again.
//!
//! These locks come from `std`, whose whole state is the lock's own word. parking_lot keeps its
//! waiters in a process-wide table, which a fork can catch half changed.

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError, Weak};

/// Something that holds what a child must not inherit.
pub(crate) trait BeforeFork: Send + Sync {
    /// Runs on the forking thread, with nobody inside the gate.
    fn before_fork(&self);
}

struct Gate {
    inside: usize,
    /// Forks that are waiting. The gate is shut while there are any.
    forks: usize,
    holders: Vec<Weak<dyn BeforeFork>>,
}

static GATE: Mutex<Gate> = Mutex::new(Gate { inside: 0, forks: 0, holders: Vec::new() });
static CHANGED: Condvar = Condvar::new();
static GENERATION: AtomicU32 = AtomicU32::new(1);

thread_local! {
    /// How many passes this thread holds. Only the first counts at the gate.
    static PASSES: Cell<usize> = const { Cell::new(0) };
    /// The gate's lock, held from before a fork until after it.
    static HELD: Cell<Option<ManuallyDrop<MutexGuard<'static, Gate>>>> = const { Cell::new(None) };
}

/// Never zero, and different in a process and in each of its ancestors.
pub(crate) fn generation() -> u32 {
    GENERATION.load(Ordering::Relaxed)
}

/// Has `before` run ahead of every fork, and `parent` and `child` after it.
pub(crate) fn on_fork(before: extern "C" fn(), parent: extern "C" fn(), child: extern "C" fn()) {
    // SAFETY: the handlers are never unloaded, since the library is linked with `-z nodelete`.
    unsafe { libc::pthread_atfork(Some(before), Some(parent), Some(child)) };
}

pub(crate) fn register(holder: Weak<dyn BeforeFork>) {
    let mut gate = lock();
    gate.holders.retain(|holder| holder.strong_count() > 0);
    gate.holders.push(holder);
}

/// No fork happens while a pass is held, so hold it only for a bounded time.
pub(crate) struct Pass(PhantomData<*const ()>);

pub(crate) fn enter() -> Pass {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| on_fork(before_fork, in_parent, in_child));
    if PASSES.replace(PASSES.get() + 1) == 0 {
        wait_while(lock(), |gate| gate.forks > 0).inside += 1;
    }
    Pass(PhantomData)
}

impl Drop for Pass {
    fn drop(&mut self) {
        if PASSES.replace(PASSES.get() - 1) == 1 {
            let mut gate = lock();
            gate.inside -= 1;
            if gate.forks > 0 {
                CHANGED.notify_all();
            }
        }
    }
}

fn lock() -> MutexGuard<'static, Gate> {
    GATE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wait_while(
    gate: MutexGuard<'static, Gate>,
    condition: impl FnMut(&mut Gate) -> bool,
) -> MutexGuard<'static, Gate> {
    CHANGED.wait_while(gate, condition).unwrap_or_else(PoisonError::into_inner)
}

extern "C" fn before_fork() {
    let mut gate = lock();
    gate.forks += 1;
    let gate = wait_while(gate, |gate| gate.inside > 0);
    // A holder may be dropped here, and would then ask for a pass.
    PASSES.set(PASSES.get() + 1);
    for holder in gate.holders.iter().filter_map(Weak::upgrade) {
        holder.before_fork();
    }
    PASSES.set(PASSES.get() - 1);
    HELD.set(Some(ManuallyDrop::new(gate)));
}

extern "C" fn in_parent() {
    if let Some(mut gate) = HELD.take().map(ManuallyDrop::into_inner) {
        gate.forks -= 1;
        CHANGED.notify_all();
    }
}

extern "C" fn in_child() {
    GENERATION.fetch_add(1, Ordering::Relaxed);
    if let Some(mut gate) = HELD.take().map(ManuallyDrop::into_inner) {
        gate.forks = 0;
    }
}
