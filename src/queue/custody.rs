//! What workers and feeds need to know about a delivery between its claim and its end.

use super::delivery::{Custody, Delivery};
use super::message::LAPSE_REASON;
use super::{Message, Queue};
use crate::store::contract::{Action, Phase, Reason};
use crate::wait::lock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// It does not keep the delivery alive.
pub(crate) struct WeakMessage(Weak<Delivery>);

impl WeakMessage {
    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }

    pub fn upgrade(&self) -> Option<Message> {
        self.0.upgrade().map(Message)
    }
}

impl Message {
    pub(crate) fn downgrade(&self) -> WeakMessage {
        WeakMessage(Arc::downgrade(&self.0))
    }

    pub(crate) fn queue(&self) -> &Queue {
        &self.0.queue
    }

    pub(crate) fn mark_renewed(&self, at: Instant) {
        *lock(&self.0.custody.renewed_at) = Some(at);
    }

    pub(crate) fn lease_age(&self) -> Duration {
        lock(&self.0.custody.renewed_at).map_or(Duration::ZERO, |at| at.elapsed())
    }

    /// True once only.
    pub(crate) fn begins_to_end(&self) -> bool {
        !self.0.custody.is_ending.swap(true, SeqCst)
    }

    /// Whether its lease had lapsed, and it must be charged and shown alone.
    pub(crate) fn is_suspect(&self) -> bool {
        self.0.lease.is_suspect && !self.0.queue.0.policy.counts_suspects
    }

    /// Counts a suspect's attempt. The next renewal stores that.
    pub(crate) fn charge(&self) {
        self.0.custody.is_charged.store(true, SeqCst);
    }

    pub(super) fn stored_attempts(&self) -> i64 {
        self.0.lease.attempt + i64::from(self.0.custody.is_charged.load(SeqCst))
    }

    /// Whether the message is dead if this lease lapses.
    pub(crate) fn dies_by_lapse(&self) -> bool {
        let queue = &self.0.queue.0;
        let is_charged = self.0.custody.is_charged.load(SeqCst);
        let last_attempt = if is_charged { queue.last_attempt } else { queue.policy.last_attempt };
        self.stored_attempts() >= last_attempt
    }

    pub(crate) fn shown_at(&self) -> Option<Instant> {
        self.0.custody.shown_at.get().copied()
    }

    /// A plain receive gives its messages to the program at once, so this is false for those.
    pub(super) fn is_unshown(&self) -> bool {
        self.0.queue.0.parent.is_some() && self.shown_at().is_none()
    }

    pub(crate) fn is_extended_past_a_renewal(&self) -> bool {
        self.own_extension() > self.0.queue.lease()
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.0.custody.has_ended.load(SeqCst)
    }

    pub(crate) fn was_acked_in_transaction(&self) -> bool {
        self.0.custody.was_acked_in_transaction.load(SeqCst)
    }

    pub(super) fn mark_acked_in_transaction(&self) {
        self.0.custody.was_acked_in_transaction.store(true, SeqCst);
    }

    /// Whether it can neither cause a crash nor be killed by one.
    pub(crate) fn is_at_rest(&self) -> bool {
        let Custody { is_in_handler, is_set_aside, .. } = &self.0.custody;
        // A suspect that was never shown is set aside only if its charge could not be stored.
        let may_die = self.dies_by_lapse() && !self.is_unshown();
        let is_safe = self.has_ended() || (is_set_aside.load(SeqCst) && !may_die);
        is_safe && !is_in_handler.load(SeqCst)
    }

    pub(crate) fn mark_shown(&self) {
        self.0.custody.shown_at.get_or_init(Instant::now);
        self.0.queue.deliveries_changed().notify();
    }

    /// A handler that has ended its delivery may still go on to crash.
    pub(crate) fn set_in_handler(&self, is_in_handler: bool) {
        self.set(&self.0.custody.is_in_handler, is_in_handler);
    }

    pub(crate) fn mark_set_aside(&self) {
        self.set(&self.0.custody.is_set_aside, true);
    }

    pub(crate) fn mark_ended(&self) {
        self.set(&self.0.custody.has_ended, true);
    }

    /// Call it once the store has made `ending`.
    pub(crate) fn mark_ended_by(&self, ending: &Action) {
        if let Action::End { phase: Phase::Last, reason, .. } = ending {
            self.0.custody.died_of.get_or_init(|| reason.clone());
        }
        self.mark_ended();
    }

    pub(crate) fn mark_dead_by_lapse(&self) {
        self.0
            .custody
            .died_of
            .get_or_init(|| Reason::stored(LAPSE_REASON.to_bytes()).ok().flatten());
    }

    /// The reason, or the lack of one, with which this delivery has made its message dead. It gives that once.
    pub(crate) fn take_death(&self) -> Option<&Option<Reason>> {
        self.0.custody.died_of.get().filter(|_| !self.0.custody.was_death_taken.swap(true, SeqCst))
    }

    /// True once only, when its handler has run for longer than `max_run`.
    pub(crate) fn starts_to_overrun(&self, max_run: Duration) -> bool {
        let starts = self.is_in_handler()
            && !self.has_overrun()
            && self.shown_at().is_some_and(|shown_at| shown_at.elapsed() > max_run);
        if starts {
            self.set(&self.0.custody.has_overrun, true);
        }
        starts
    }

    pub(crate) fn has_overrun(&self) -> bool {
        self.0.custody.has_overrun.load(SeqCst)
    }

    /// What is left of the lease that the program last asked for itself.
    pub(crate) fn own_extension(&self) -> Duration {
        lock(&self.0.custody.extended_until).map_or(Duration::ZERO, |until| until.remaining())
    }

    pub(crate) fn is_in_handler(&self) -> bool {
        self.0.custody.is_in_handler.load(SeqCst)
    }

    fn set(&self, flag: &AtomicBool, value: bool) {
        flag.store(value, SeqCst);
        self.0.queue.deliveries_changed().notify();
    }
}
