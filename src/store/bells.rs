//! Events that say "look at this queue again".

use super::bytes::QueueName;
use crate::wait::Event;

/// Queues whose names hash alike share a bell, which costs them only a needless look.
#[repr(transparent)]
pub(crate) struct Bells([Event; 256]);

impl Default for Bells {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Event::default()))
    }
}

impl Bells {
    pub fn ring_all(&self) {
        self.0.iter().for_each(Event::notify);
    }

    /// Every process that shares the bells must agree on this hash, whatever its version.
    pub fn of(&self, queue: &QueueName) -> &Event {
        let mix = |hash: u8, &byte: &u8| hash.wrapping_mul(31).wrapping_add(byte);
        &self.0[usize::from(queue.as_bytes().iter().fold(0, mix))]
    }
}
