//! Makes `fork()` wait for a quiet moment.
//!
//! Code that touches a connection, or any lock of a store, queue or order handle, runs inside
//! the gate. A fork shuts the gate, waits for those inside to leave and has every connection
//! closed. So the child inherits no held lock, no half-made change, no socket and no open
//! database, and both sides simply connect again.
//!
//! These locks come from `std`, whose whole state is the lock's own word. parking_lot keeps its
//! waiters in a process-wide table, which a fork can catch half changed.

use crate::time::Deadline;
use crate::{Error, Result};
use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, Weak};

/// Something that must know of forks. Both calls run on the forking thread, with nobody inside the gate.
pub(crate) trait ForkAware: Send + Sync {
    fn before_fork(&self) {}
    fn in_child(&self) {}
}

/// Has three functions run before every fork, in the parent after it, and in the child.
///
/// They are installed as the library loads. So no fork can race the installation, and they are
/// the innermost handlers, which lets the host's own handlers call dueq.
macro_rules! on_fork {
    ($before:expr, $parent:expr, $child:expr) => {
        #[used]
        #[unsafe(link_section = ".init_array")]
        static INSTALL: extern "C" fn() = {
            extern "C" fn install() {
                // SAFETY: the handlers are never unloaded: the library is linked with `-z nodelete`.
                unsafe { libc::pthread_atfork(Some($before), Some($parent), Some($child)) };
            }
            install
        };
    };
}
pub(crate) use on_fork;

on_fork!(before_fork, in_parent, in_child);

struct Gate {
    inside: usize,
    /// Forks that are waiting. The gate is shut while there are any.
    forks: usize,
    holders: Vec<Weak<dyn ForkAware>>,
}

static GATE: Mutex<Gate> = Mutex::new(Gate { inside: 0, forks: 0, holders: Vec::new() });
static CHANGED: Condvar = Condvar::new();
static GENERATION: AtomicU32 = AtomicU32::new(1);
/// This process was forked by a signal handler that had interrupted a call, with no quiet moment.
static STRANDED: AtomicBool = AtomicBool::new(false);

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

/// Whether a fork is waiting for those inside the gate to leave.
pub(crate) fn is_waiting() -> bool {
    lock().forks > 0
}

/// Refuses `what` unless it was made in this process, in the generation given.
pub(crate) fn check_own(made_in: u32, what: &str) -> Result<()> {
    if made_in != generation() {
        return Err(Error::Forked(format!(
            "{what} was inherited across fork(), and belongs to the parent"
        )));
    }
    Ok(())
}

pub(crate) fn register(holder: Weak<dyn ForkAware>) {
    let _pass = enter();
    let mut gate = lock();
    gate.holders.retain(|holder| holder.strong_count() > 0);
    gate.holders.push(holder);
}

/// No fork happens while a pass is held, so hold it only for a bounded time.
pub(crate) struct Pass(PhantomData<*const ()>);

pub(crate) fn enter() -> Pass {
    if PASSES.replace(PASSES.get() + 1) == 0 {
        wait_while(lock(), |gate| gate.forks > 0).inside += 1;
    }
    Pass(PhantomData)
}

/// `enter` for a round trip, whose deadline must hold while a fork waits for another store.
pub(crate) fn enter_by(deadline: Deadline) -> Result<Pass> {
    if STRANDED.load(Ordering::Relaxed) {
        return Err(Error::Forked(
            "this process was forked by a signal handler during a dueq call".into(),
        ));
    }
    // Counted first, so that a signal handler that forks meanwhile leaves the lock alone.
    if PASSES.replace(PASSES.get() + 1) == 0 {
        let woken = CHANGED.wait_timeout_while(lock(), deadline.remaining(), |gate| gate.forks > 0);
        let mut gate = woken.unwrap_or_else(PoisonError::into_inner).0;
        if gate.forks > 0 {
            drop(gate);
            PASSES.set(0);
            return Err(Error::Unavailable("a fork() was waiting for another call".into()));
        }
        gate.inside += 1;
    }
    Ok(Pass(PhantomData))
}

impl Drop for Pass {
    fn drop(&mut self) {
        if PASSES.get() == 1 {
            let mut gate = lock();
            gate.inside -= 1;
            if gate.forks > 0 {
                CHANGED.notify_all();
            }
        }
        PASSES.set(PASSES.get() - 1);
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

fn each_holder(gate: &Gate, visit: impl Fn(&dyn ForkAware)) {
    // A holder may ask for a pass, and this thread has the gate's lock.
    PASSES.set(1);
    gate.holders.iter().filter_map(Weak::upgrade).for_each(|holder| visit(&*holder));
    PASSES.set(0);
}

extern "C" fn before_fork() {
    // A signal handler has interrupted a call on this thread, which would wait for itself.
    if PASSES.get() > 0 {
        return;
    }
    let mut gate = lock();
    gate.forks += 1;
    let gate = wait_while(gate, |gate| gate.inside > 0);
    each_holder(&gate, |holder| holder.before_fork());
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
    match HELD.take().map(ManuallyDrop::into_inner) {
        Some(mut gate) => {
            gate.forks = 0;
            each_holder(&gate, |holder| holder.in_child());
        }
        None => STRANDED.store(true, Ordering::Relaxed),
    }
}
