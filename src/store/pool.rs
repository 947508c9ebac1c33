//! A bounded set of connections, opened on demand and closed before a fork.

use super::backend::{Backend, Connection};
use super::link::Link;
use crate::sys::fork::{self, ForkAware};
use crate::time::Deadline;
use crate::wait::lock;
use crate::{Error, Result};
use std::mem;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// On a server that is short of CPU, many logins at once all miss their deadlines, and so do their
/// retries. A few at a time finish.
const MAX_LOGINS: usize = 2;

/// Whether a call may be made again when its answer is lost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

impl Access {
    /// A connection that has been idle for longer is pinged first. A write on a connection that
    /// the server has dropped would be in doubt; a read would only have to be repeated.
    fn trusted_idle_time(self) -> Duration {
        match self {
            Self::Write => Duration::from_millis(100),
            Self::Read => Duration::from_secs(5),
        }
    }
}

pub struct Pool {
    backend: Arc<dyn Backend>,
    max: usize,
    state: Mutex<State>,
    returned: Condvar,
}

#[derive(Default)]
struct State {
    /// The last one is the most recently used.
    idle: Vec<Idle>,
    in_use: usize,
    logins: usize,
    waiting: usize,
}

struct Idle {
    link: Link,
    /// `None` once another connection has failed, since this one may have too.
    worked_at: Option<Instant>,
}

/// One of the pool's places, and the connection that goes back with it.
struct Place<'a> {
    pool: &'a Pool,
    idle: Option<Idle>,
    is_logging_in: bool,
}

impl Pool {
    pub fn new(backend: Arc<dyn Backend>, max: usize) -> Arc<Self> {
        let pool =
            Arc::new(Self { backend, max, state: Mutex::default(), returned: Condvar::new() });
        fork::register(Arc::downgrade(&pool) as _);
        pool
    }

    /// Makes one try at a round trip.
    pub fn call<T: Send + 'static>(
        &self,
        access: Access,
        deadline: Deadline,
        call: impl FnOnce(&mut dyn Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let _pass = fork::enter_by(deadline)?;
        let mut place = self.take_place(deadline)?;
        let mut link = match place.idle.take().and_then(|idle| self.vet(idle, access, deadline)) {
            Some(link) => link,
            None => Link::connect(&self.backend, deadline)?,
        };
        place.end_login();
        let result = link.call(deadline, call);
        let was_only_busy =
            matches!((&link, &result), (Link::Local(_), Err(Error::Unavailable(_))));
        if was_only_busy || matches!(result, Ok(_) | Err(Error::Unsupported(_))) {
            place.idle = Some(Idle { link, worked_at: Some(Instant::now()) });
        } else {
            link.close(deadline);
            lock(&self.state).idle.iter_mut().for_each(|idle| idle.worked_at = None);
        }
        match result {
            Err(Error::InDoubt(why)) if access == Access::Read => Err(Error::Unavailable(why)),
            result => result,
        }
    }

    fn take_place(&self, deadline: Deadline) -> Result<Place<'_>> {
        let mut state = lock(&self.state);
        while state.in_use == self.max || (state.idle.is_empty() && state.logins == MAX_LOGINS) {
            if deadline.has_passed() {
                return Err(Error::Unavailable(if state.in_use == self.max {
                    format!("all {} connections (max_connections) stayed busy", self.max)
                } else {
                    "the store did not accept a connection in time".into()
                }));
            }
            state.waiting += 1;
            let woken = self.returned.wait_timeout(state, deadline.remaining());
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
            state.waiting -= 1;
        }
        state.in_use += 1;
        let idle = state.idle.pop();
        let is_logging_in = idle.is_none();
        state.logins += usize::from(is_logging_in);
        Ok(Place { pool: self, idle, is_logging_in })
    }

    /// The connection, unless it turns out to be dead.
    fn vet(&self, idle: Idle, access: Access, deadline: Deadline) -> Option<Link> {
        let Idle { mut link, worked_at } = idle;
        let is_recent = |at: Instant| at.elapsed() < access.trusted_idle_time();
        if matches!(link, Link::Local(_)) || worked_at.is_some_and(is_recent) {
            return Some(link);
        }
        // A firewall may have dropped it silently, so leave time to connect afresh.
        let deadline = Deadline::after(deadline.remaining() / 4);
        if link.call(deadline, |connection| connection.ping()).is_ok() {
            return Some(link);
        }
        link.close(deadline);
        None
    }

    pub fn close_idle(&self) {
        let _pass = fork::enter();
        let idle = mem::take(&mut lock(&self.state).idle);
        idle.into_iter().for_each(|idle| idle.link.close(Deadline::Never));
    }
}

impl ForkAware for Pool {
    fn before_fork(&self) {
        self.close_idle();
    }
}

impl Place<'_> {
    fn end_login(&mut self) {
        if mem::take(&mut self.is_logging_in) {
            lock(&self.pool.state).logins -= 1;
            self.pool.returned.notify_one();
        }
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.pool.state);
        state.in_use -= 1;
        state.logins -= usize::from(self.is_logging_in);
        state.idle.extend(self.idle.take());
        if state.waiting > 0 {
            self.pool.returned.notify_one();
        }
    }
}
