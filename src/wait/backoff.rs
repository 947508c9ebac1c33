//! Waiting for a lock that is held for nanoseconds, unless its holder has lost the processor.

use crate::sys::{spin_loop, thread};
use std::time::Duration;

const SPINS: u32 = 2;
const YIELDS: u32 = 16;

#[derive(Default)]
pub(crate) struct Backoff {
    step: u32,
}

impl Backoff {
    /// Spins, then yields, then sleeps: only a sleep lets a holder of lower priority run.
    pub fn pause(&mut self) {
        match self.step {
            ..SPINS => spin_loop(),
            SPINS..YIELDS => thread::yield_now(),
            YIELDS.. => thread::sleep(Duration::from_micros(50)),
        }
        self.step = self.step.saturating_add(1);
    }
}
