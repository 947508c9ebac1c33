//! Listing messages, and changing one that was listed. Looking never leases or changes a message.

use super::message::LAPSE_REASON;
use super::{Queue, State};
use crate::store::contract::{
    Action, Body, Group, Key, MAX_BATCH, Phase, Reason, Row, Selection, check_size,
};
use crate::{Error, Result};
use std::ffi::CStr;

/// A stored message, as it was when looked at.
#[derive(Clone, Debug)]
pub struct Entry(Row);

impl Entry {
    /// Never reused within its queue.
    pub fn id(&self) -> u64 {
        self.0.receipt.id as u64
    }

    /// The key that it was sent with.
    pub fn key(&self) -> Option<&CStr> {
        self.0.key.as_ref().map(Key::as_c_str)
    }

    /// The group that it was sent to.
    pub fn group(&self) -> Option<&CStr> {
        self.0.placement.group.as_ref().map(Group::as_c_str)
    }

    /// The priority that it was sent with.
    pub fn priority(&self) -> i32 {
        self.0.placement.priority
    }

    /// If it is behind, the id of the first message of its group, which holds all the others up.
    pub fn behind_id(&self) -> Option<u64> {
        self.0.head_id.map(|id| id as u64)
    }

    /// Where it stands.
    pub fn state(&self) -> State {
        State::of(self.0.phase, self.0.visible_ms <= self.0.now_ms)
    }

    /// Deliveries so far.
    pub fn attempts(&self) -> u32 {
        self.0.attempts.try_into().unwrap_or(u32::MAX)
    }

    /// Its due time, in Unix milliseconds.
    pub fn due_unix_ms(&self) -> i64 {
        self.0.due_ms
    }

    /// Its due time, lease end, retry time or time of death.
    pub fn visible_unix_ms(&self) -> i64 {
        self.0.visible_ms
    }

    /// Why its last attempt failed: the reason that it was failed or buried with, if any, or that
    /// its lease lapsed.
    pub fn reason(&self) -> Option<&CStr> {
        // A lapse writes nothing, while a burial makes these two times equal.
        let Row { phase, changed_ms, visible_ms, .. } = self.0;
        let has_died_by_lapse =
            self.state() == State::Dead && changed_ms != 0 && visible_ms > changed_ms;
        if has_died_by_lapse || (phase, self.state()) == (Phase::Leased, State::Ready) {
            return Some(LAPSE_REASON);
        }
        self.0.reason.as_ref().map(Reason::as_c_str)
    }

    /// The size of its body.
    pub fn body_len(&self) -> usize {
        self.0.body_len
    }

    /// `None` in a list, which leaves bodies out.
    pub fn body(&self) -> Option<&[u8]> {
        self.0.body.as_ref().map(Body::as_bytes)
    }

    fn position(&self) -> (i64, i64) {
        (self.0.visible_ms, self.0.receipt.id)
    }
}

impl Queue {
    /// Up to `max` messages in `state`, in order of (visible time, id), starting past `after`.
    pub fn list(&self, state: State, after: Option<(i64, u64)>, max: usize) -> Result<Vec<Entry>> {
        check_size(max, MAX_BATCH, "max")?;
        let after = after.map_or((-1, 0), |(time, id)| (time, id.try_into().unwrap_or(i64::MAX)));
        let mut entries = Vec::new();
        for (phase, lapsed) in state.ranges().filter(|_| max > 0) {
            entries.extend(self.select(Selection::Range { phase, lapsed, after, max })?);
        }
        entries.sort_by_key(Entry::position);
        // A message that is behind may have fallen due between two looks, and been in both.
        entries.dedup_by_key(|entry| entry.id());
        entries.truncate(max);
        Ok(entries)
    }

    /// The message with this key, and its body. Fails with `NotFound`.
    pub fn find_key(&self, key: &[u8]) -> Result<Entry> {
        self.select(Selection::Key(Key::new(key, "key")?))?.pop().ok_or(Error::NotFound)
    }

    /// The message with this id, and its body. Fails with `NotFound`.
    pub fn find_id(&self, id: u64) -> Result<Entry> {
        let id = id.try_into().map_err(|_| Error::NotFound)?;
        self.select(Selection::Id(id))?.pop().ok_or(Error::NotFound)
    }

    /// Makes a dead message ready, with no attempts counted.
    /// Fails with `NotFound` unless it was dead when looked at, and has not been redriven since.
    pub fn redrive(&self, entry: &Entry) -> Result<()> {
        match entry.state() {
            State::Dead => self.change_entry(Action::Redrive(entry.0.receipt)),
            _ => Err(Error::NotFound),
        }
    }

    /// Makes a message ready that is waiting to come again, and keeps its attempts and its reason. It
    /// also does so for a delayed one that has no key to reschedule it by. Fails with `NotFound` for any
    /// other, and if it has been delivered since it was looked at.
    pub fn retry_now(&self, Entry(row): &Entry) -> Result<()> {
        let Row { receipt, phase, attempts, .. } = *row;
        if phase != Phase::Waiting || (receipt.token == 0 && row.key.is_some()) {
            return Err(Error::NotFound);
        }
        let reason = row.reason.clone();
        self.change_entry(Action::End { receipt, phase, delay_ms: 0, attempts, reason })
    }

    /// Removes a message. Fails with `NotFound` if a delivery has begun or ended since it was looked at.
    pub fn purge(&self, entry: &Entry) -> Result<()> {
        self.change_entry(Action::Ack(entry.0.receipt))
    }

    fn change_entry(&self, action: Action) -> Result<()> {
        match self.apply(action) {
            Err(Error::LeaseLost) => Err(Error::NotFound),
            result => result,
        }
    }

    fn select(&self, selection: Selection) -> Result<Vec<Entry>> {
        Ok(self.0.store.select(&self.0.name, &selection)?.into_iter().map(Entry).collect())
    }
}
