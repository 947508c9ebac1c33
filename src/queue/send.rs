//! Sending.

use super::{Due, Queue};
use crate::store::contract::{
    Action, Body, Change, Group, Key, MAX_BATCH, MAX_BODY, MAX_PRIORITY, Placement, check_size,
};
use crate::{Error, Result};

/// One message of a batch to send.
#[derive(Clone, Copy, Debug)]
pub struct Outgoing<'a> {
    /// Any bytes.
    pub body: &'a [u8],
    /// Unique among the queue's stored messages.
    pub key: Option<&'a [u8]>,
    /// When it may first be received.
    pub due: Due,
}

/// Options for [`Queue::send_with`]. They hold for every message of the call.
#[derive(Clone, Copy, Debug, Default)]
pub struct SendOptions<'a> {
    /// The messages of one group are delivered one at a time, in the order in which they were sent.
    pub group: Option<&'a [u8]>,
    /// From `-MAX_PRIORITY` to `MAX_PRIORITY`. Of the visible messages, the higher is delivered first.
    pub priority: i32,
    /// A stored message with the same key gets the new body and due time, if it was never leased.
    pub replace: bool,
}

impl SendOptions<'_> {
    pub(crate) fn placement(&self) -> Result<Placement> {
        if !(-MAX_PRIORITY..=MAX_PRIORITY).contains(&self.priority) {
            return Err(Error::Invalid(format!(
                "priority is {}, and must be from -{MAX_PRIORITY} to {MAX_PRIORITY}",
                self.priority
            )));
        }
        let group = self.group.map(|group| Group::new(group, "group")).transpose()?;
        Ok(Placement { priority: self.priority, group })
    }
}

impl Queue {
    /// Stores a message. Fails with `Duplicate` or `Closed`.
    pub fn send(&self, body: &[u8], key: Option<&[u8]>, due: Due) -> Result<()> {
        let change = self.to_send(&Outgoing { body, key, due }, Placement::default(), false)?;
        self.0.store.change(change, || self.check_open())
    }

    /// Stores messages in one commit, and says of each whether it was stored or a `Duplicate`.
    pub fn send_many(&self, messages: &[Outgoing]) -> Result<Vec<Result<()>>> {
        self.send_with(messages, &SendOptions::default())
    }

    /// As `send_many`, with options. A message that could not be replaced gives `TooLate`.
    pub fn send_with(
        &self,
        messages: &[Outgoing],
        options: &SendOptions,
    ) -> Result<Vec<Result<()>>> {
        check_size(messages.len(), MAX_BATCH, "count")?;
        let bytes =
            messages.iter().map(|message| message.body.len()).fold(0, usize::saturating_add);
        check_size(bytes, MAX_BODY, "the sum of body_len")?;
        let placement = options.placement()?;
        let changes = messages
            .iter()
            .map(|message| self.to_send(message, placement.clone(), options.replace));
        let changes = changes.collect::<Result<Vec<_>>>()?;
        self.check_open()?;
        self.0.store.change_all(changes)
    }

    pub(crate) fn to_send(
        &self,
        message: &Outgoing,
        placement: Placement,
        replaces: bool,
    ) -> Result<Change> {
        check_size(message.body.len(), MAX_BODY, "body_len")?;
        if replaces && message.key.is_none() {
            return Err(Error::Invalid("a message that replaces another needs a key".into()));
        }
        Ok(self.change(Action::Send {
            key: message.key.map(|key| Key::new(key, "key")).transpose()?,
            due: message.due.checked()?,
            body: Body::new(message.body)?,
            placement,
            replaces,
        }))
    }
}
