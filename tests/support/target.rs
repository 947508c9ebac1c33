//! A store under test. Tests share it, each with queues of its own.

use super::{Own, Server};
use dueq::{Queue, QueueOptions, Store, StoreOptions};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub trait Target: Send + Sync {
    fn url(&self) -> String;

    /// Sets a counter behind dueq's back, or removes it.
    fn set_sequence(&self, _key: &str, _next: Option<i64>) {
        panic!("this store keeps no counters")
    }

    fn set_counter(&self, year: i16, next: Option<i64>) {
        self.set_sequence(&year.to_string(), next)
    }

    /// A program's own connection to the store's database, if it has one.
    fn connect(&self) -> Option<Own> {
        None
    }

    /// Its one server, if the tests started that.
    #[allow(dead_code, reason = "the fault harness does not use it")]
    fn server(&self) -> Option<&Server> {
        None
    }

    /// The server's port on loopback, and the URL that reaches it through another port.
    fn rerouted(&self, _through: u16) -> (u16, String) {
        panic!("this store has no port")
    }

    /// A new pool of connections, as another process would have.
    fn store(&self) -> Store {
        self.store_with(&StoreOptions::default())
    }

    fn store_with(&self, options: &StoreOptions) -> Store {
        Store::open(self.url(), options).unwrap()
    }

    fn open(&self, name: &str) -> Queue {
        Queue::open(&self.store(), name, &QueueOptions::default()).unwrap()
    }

    fn queue(&self) -> Queue {
        self.open(&unique_name())
    }

    fn queue_with(&self, lease: Duration, max_attempts: u32) -> Queue {
        Queue::open(
            &self.store(),
            unique_name(),
            &QueueOptions { lease, max_attempts, ..QueueOptions::default() },
        )
        .unwrap()
    }

    /// There is one counter a year, so tests that use it take turns.
    fn own_counters(&self) -> MutexGuard<'static, ()> {
        static COUNTERS: Mutex<()> = Mutex::new(());
        COUNTERS.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn unique_name() -> String {
    format!("test-{:016x}", fastrand::u64(..))
}
