//! A bounded set of connections, opened on demand and closed before a fork.

use super::backend::{Backend, Connection};
use super::link::Link;
use crate::sys::fork::{self, ForkAware};
use crate::sys::fork_local::ForkLocal;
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
    max: usize,
    state: ForkLocal<Mutex<State>>,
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
}

/// A login in progress.
pub struct Login<'a>(&'a Pool);

impl Pool {
    pub fn new(max: usize) -> Arc<Self> {
        let pool = Arc::new(Self { max, state: ForkLocal::default(), returned: Condvar::new() });
        fork::register(Arc::downgrade(&pool) as _);
        pool
    }

    /// Makes one try at a round trip. The caller holds a fork pass.
    pub fn call<T: Send + 'static>(
        &self,
        backend: &Arc<dyn Backend>,
        access: Access,
        deadline: Deadline,
        call: impl FnOnce(&mut dyn Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (mut place, login) = self.take_place(deadline)?;
        let mut link = match place.idle.take().and_then(|idle| self.vet(idle, access, deadline)) {
            Some(link) => link,
            None => {
                let _login = login.map_or_else(|| self.begin_login(deadline), Ok)?;
                Link::connect(backend, deadline)?
            }
        };
        let result = link.call(deadline, call);
        if matches!(result, Ok(_) | Err(Error::Unsupported(_))) || link.has_survived() {
            place.idle = Some(Idle { link, worked_at: Some(Instant::now()) });
        } else {
            self.discard(link, deadline);
        }
        match result {
            Err(Error::InDoubt(why)) if access == Access::Read => Err(Error::Unavailable(why)),
            result => result,
        }
    }

    /// Waits until another login is within the limit.
    pub fn begin_login(&self, deadline: Deadline) -> Result<Login<'_>> {
        let is_at_limit = |state: &mut State| state.logins == MAX_LOGINS;
        let woken =
            self.returned.wait_timeout_while(lock(&self.state), deadline.remaining(), is_at_limit);
        let mut state = woken.unwrap_or_else(PoisonError::into_inner).0;
        if is_at_limit(&mut state) {
            return Err(slow_logins());
        }
        Ok(Login::begin(self, &mut state))
    }

    /// A place comes with an idle connection, or else with the right to log in.
    fn take_place(&self, deadline: Deadline) -> Result<(Place<'_>, Option<Login<'_>>)> {
        let mut state = lock(&self.state);
        while state.in_use == self.max || (state.idle.is_empty() && state.logins == MAX_LOGINS) {
            if deadline.has_passed() {
                let busy = format!("all {} connections (max_connections) stayed busy", self.max);
                let is_full = state.in_use == self.max;
                return Err(if is_full { Error::Unavailable(busy) } else { slow_logins() });
            }
            state.waiting += 1;
            let woken = self.returned.wait_timeout(state, deadline.remaining());
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
            state.waiting -= 1;
        }
        state.in_use += 1;
        let idle = state.idle.pop();
        let login = idle.is_none().then(|| Login::begin(self, &mut state));
        Ok((Place { pool: self, idle }, login))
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

    /// Closes a connection that failed. A server's others are pinged before their next use. A file's
    /// others are closed too, since a log that was removed is replaced only once all have let go.
    fn discard(&self, link: Link, deadline: Deadline) {
        if matches!(link, Link::Local(_)) {
            self.close_idle(deadline);
        }
        link.close(deadline);
        lock(&self.state).idle.iter_mut().for_each(|idle| idle.worked_at = None);
    }

    /// The caller holds a fork pass.
    pub fn close_idle(&self, deadline: Deadline) {
        let idle = mem::take(&mut lock(&self.state).idle);
        Link::close_all(idle.into_iter().map(|idle| idle.link), deadline);
    }
}

impl ForkAware for Pool {
    fn before_fork(&self, deadline: Deadline) {
        self.close_idle(deadline);
    }
}

impl<'a> Login<'a> {
    fn begin(pool: &'a Pool, state: &mut State) -> Self {
        state.logins += 1;
        Self(pool)
    }
}

impl Drop for Login<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).logins -= 1;
        self.0.returned.notify_all();
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.pool.state);
        state.in_use -= 1;
        state.idle.extend(self.idle.take());
        if state.waiting > 0 {
            self.pool.returned.notify_all();
        }
    }
}

fn slow_logins() -> Error {
    Error::Unavailable("the store did not accept a connection in time".into())
}
