//! What all the copies of one `Message` share.

use super::Queue;
use crate::store::contract::{Lease, Reason};
use crate::time::Deadline;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

pub(super) struct Delivery {
    pub queue: Queue,
    /// Its `attempt` is what an ordinary failure stores. For a suspect that leaves out the charge,
    /// which forgives the lapse.
    pub lease: Lease,
    pub custody: Custody,
    pub generation: u32,
}

#[derive(Default)]
pub(super) struct Custody {
    /// When workers or a feed gave it to the program.
    pub shown_at: OnceLock<Instant>,
    /// It is a suspect, and the attempt that its claim left out now counts.
    pub is_charged: AtomicBool,
    /// When workers or a feed claimed it, or last renewed its lease.
    pub renewed_at: Mutex<Option<Instant>>,
    /// A feed has been given its ending.
    pub is_ending: AtomicBool,
    pub is_in_handler: AtomicBool,
    /// Its handler has run for too long, so its lease is no longer renewed.
    pub has_overrun: AtomicBool,
    /// The end of the lease that the program last asked for itself.
    pub extended_until: Mutex<Option<Deadline>>,
    /// The program is done with it, but its ending waits for a row that is locked.
    pub is_set_aside: AtomicBool,
    /// It was acknowledged in the caller's transaction, which may since have committed or not.
    pub was_acked_in_transaction: AtomicBool,
    /// This process knows that the delivery is over.
    pub has_ended: AtomicBool,
    /// It is set if the delivery ended by making its message dead.
    pub died_of: OnceLock<Option<Reason>>,
    pub was_death_taken: AtomicBool,
}

impl Drop for Delivery {
    fn drop(&mut self) {
        self.queue.deliveries_changed().notify();
    }
}
