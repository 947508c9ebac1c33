//! Redis and Valkey: on one server, under Sentinel, or in a cluster.

mod address;
mod aof;
mod connection;
mod diagnostics;
mod failure;
mod info;
mod keys;
mod listener;
mod migrator;
mod next_visible;
mod node;
mod pipeline;
mod replicas;
mod route;
mod safety;
mod scan;
mod scripts;
mod slots;
mod wire;

use crate::Result;
use crate::StoreOptions;
use crate::store::contract::notifier::Notifier;
use crate::store::contract::{
    Backend, Connection, LoginLimit, Migrator, Profile, QueueName, Sharing, Version,
};
use crate::store::runtime::LocalNotifier;
use crate::sys::fork::{self, Scope};
use crate::time::Deadline;
use crate::wait::lock;
use address::Address;
use connection::RedisConnection;
use listener::Listener;
use migrator::RedisMigrator;
use route::Finder;
use scripts::Need;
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
    options: StoreOptions,
    notifier: LocalNotifier,
}

impl Shared {
    /// What a call on a queue needs of this store.
    fn need(&self, unless_relaxed: Need) -> Need {
        if self.options.relaxed { Need::Relaxed } else { unless_relaxed }
    }

    fn may_upgrade(&self) -> bool {
        self.options.upgrade || self.options.migrate
    }
}

impl Redis {
    pub fn new(scheme: &str, rest: &[u8], options: &StoreOptions) -> Result<Self> {
        let finder = Finder::new(Address::parse(scheme, rest)?, options);
        let shared =
            Shared { finder, options: options.clone(), notifier: LocalNotifier::default() };
        Ok(Self {
            shared: Arc::new(shared),
            is_opening: AtomicBool::new(true),
            listener: Mutex::default(),
        })
    }

    fn log_in(&self) -> Result<RedisConnection> {
        let finder = &self.shared.finder;
        let route = finder.route(self.shared.need(Need::Write));
        let route = route.map_err(|error| failure::explain(&error, &finder.address))?;
        Ok(RedisConnection { route, shared: Arc::clone(&self.shared) })
    }

    /// Says whether every master answered. Later, each node of a cluster is checked as it is used.
    fn check_masters(&self) -> Result<bool> {
        let finder = &self.shared.finder;
        let checked = finder.check_masters(self.shared.need(Need::Write));
        checked.map_err(|error| failure::explain(&error, &finder.address))
    }
}

impl Backend for Redis {
    fn profile(&self) -> Profile {
        Profile { remote: true, sharing: Sharing::OneQueue, poll: POLL..=POLL }
    }

    fn connect(&self, _deadline: Deadline) -> Result<Box<dyn Connection>> {
        let mut connection = self.log_in()?;
        let is_opening = self.is_opening.swap(false, Ordering::Relaxed);
        // A store that may be upgraded has had these checks from `migrator`.
        if is_opening && !self.shared.may_upgrade() && self.check_masters()? {
            let version = connection.store_version().unwrap_or_default();
            version.map_or(Ok(()), Version::check_not_too_new)?;
        }
        Ok(Box::new(connection))
    }

    fn migrator(&self, _deadline: Deadline) -> Result<Option<Box<dyn Migrator>>> {
        if !self.shared.may_upgrade() {
            return Ok(None);
        }
        let (connection, options) = (self.log_in()?, &self.shared.options);
        // A master that is down must not keep a service from the queues of the others.
        if !self.check_masters()? && !options.migrate {
            return Ok(None);
        }
        Ok(RedisMigrator::new(connection, options)?.map(|migrator| Box::new(migrator) as _))
    }

    fn shard_of(&self, queue: &QueueName) -> Option<usize> {
        self.shared.finder.master_of(queue)
    }

    fn notifier(&self) -> &dyn Notifier {
        &self.shared.notifier
    }

    fn expect_notices(&self, logins: Arc<dyn LoginLimit>) {
        let _pass = fork::enter(Scope::Local);
        let mut listener = lock(&self.listener);
        if !listener.as_ref().is_some_and(Listener::is_running) {
            *listener = Listener::start(Arc::clone(&self.shared), logins);
        }
    }
}
