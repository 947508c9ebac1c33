//! What became of a message, and so how its delivery ends.

use crate::store::contract::Action;
use crate::{MAX_REASON, Message, Result};
use std::time::Duration;

/// What became of a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Acknowledge it.
    Done,
    /// It failed for this reason, which is cut to fit. See [`Message::fail`].
    Retry(Vec<u8>),
    /// Make it dead, for this reason, which is cut to fit.
    Bury(Vec<u8>),
    /// Hand it back now, without counting the attempt.
    Release,
    /// As `Release`, but it comes again after this delay.
    Defer(Duration),
}

impl Outcome {
    pub(super) fn action(&self, message: &Message) -> Result<Action> {
        match self {
            Self::Done => Ok(message.ack_action()),
            Self::Retry(reason) => message.fail_action(cut(reason)),
            Self::Bury(reason) => message.bury_action(cut(reason)),
            Self::Release => Ok(message.release_action()),
            Self::Defer(delay) => message.defer_action(*delay),
        }
    }
}

fn cut(reason: &[u8]) -> &[u8] {
    let reason = reason.split(|&byte| byte == 0).next().unwrap_or_default();
    &reason[..reason.len().min(MAX_REASON)]
}
