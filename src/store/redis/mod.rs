//! Redis and Valkey: on one server, under Sentinel, or in a cluster.

mod address;
mod connection;
mod failure;
mod listener;
mod node;
mod route;
mod safety;
mod scripts;

use super::StoreOptions;
use super::backend::{Backend, Connection, Profile, Sharing};
use super::bells::{Bells, Notifier};
use super::pool::Pool;
use crate::Result;
use crate::sys::fork::{self, Scope};
use crate::time::Deadline;
use crate::wait::lock;
use address::Address;
use connection::RedisConnection;
use listener::Listener;
use route::Finder;
use scripts::{Need, Scripts};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Only a missed notice leaves anything for a poll to find. `apply.lua` counts on this interval.
const POLL: Duration = Duration::from_secs(1);

pub struct Redis {
    shared: Arc<Shared>,
    is_opening: AtomicBool,
    listener: Mutex<Option<Listener>>,
}

struct Shared {
    finder: Finder,
    scripts: Scripts,
    read: Need,
    write: Need,
    bells: Bells,
}

impl Redis {
    pub fn new(scheme: &str, rest: &[u8], options: &StoreOptions) -> Result<Self> {
        let (read, write) = match options.relaxed {
            true => (Need::RelaxedRead, Need::RelaxedWrite),
            false => (Need::Read, Need::Write),
        };
        let finder = Finder::new(Address::parse(scheme, rest)?, options);
        let shared =
            Shared { finder, scripts: Scripts::new(), read, write, bells: Bells::default() };
        Ok(Self {
            shared: Arc::new(shared),
            is_opening: AtomicBool::new(true),
            listener: Mutex::default(),
        })
    }
}

impl Backend for Redis {
    fn profile(&self) -> Profile {
        Profile { remote: true, sharing: Sharing::OneQueue, poll: POLL..=POLL }
    }

    fn connect(&self, _deadline: Deadline) -> Result<Box<dyn Connection>> {
        let Shared { finder, write, .. } = &*self.shared;
        let explain = |error| failure::explain(&error, &finder.address);
        let route = finder.route(*write).map_err(explain)?;
        // Later, each node of a cluster is checked as it is used.
        if self.is_opening.swap(false, Ordering::Relaxed) {
            finder.check_masters(*write).map_err(explain)?;
        }
        Ok(Box::new(RedisConnection { route, shared: Arc::clone(&self.shared) }))
    }

    fn notifier(&self) -> &dyn Notifier {
        &self.shared.bells
    }

    fn expect_notices(&self, pool: &Arc<Pool>) {
        let _pass = fork::enter(Scope::Local);
        let mut listener = lock(&self.listener);
        if !listener.as_ref().is_some_and(Listener::is_running) {
            *listener = Listener::start(Arc::clone(&self.shared), Arc::clone(pool));
        }
    }
}
