//! What a log hears about one message. Users' bytes are quoted and escaped, so each notice is one line.

use crate::{Error, Message};
use std::ffi::CStr;
use std::time::Duration;

/// `None` unless the delivery has made its message dead.
pub fn of_death(message: &Message) -> Option<Error> {
    let reason =
        message.take_death()?.as_ref().map(|reason| format!(": {}", quoted(reason.as_c_str())));
    let group = message.group().map(|group| format!(", and holds the group {}", quoted(group)));
    Some(Error::Died(format!(
        "{} is dead after attempt {}{}{}",
        name(message),
        message.attempt(),
        group.unwrap_or_default(),
        reason.unwrap_or_default()
    )))
}

pub fn of_overrun(message: &Message, max_run: Duration) -> Error {
    let fate = match (message.has_ended(), message.dies_by_lapse()) {
        (true, _) => "though it has ended its delivery",
        _ if message.was_acked_in_transaction() => {
            "so its lease is no longer extended, in case its ack is rolled back"
        }
        (false, true) => "so its lease is no longer extended: it is dead when that lapses",
        (false, false) => "so its lease is no longer extended: it comes again when that lapses",
    };
    Error::Overran(format!(
        "the callback for {} has run for more than {} ms, {fate}",
        name(message),
        max_run.as_millis()
    ))
}

fn name(message: &Message) -> String {
    let key = message.key().map(|key| format!(" (key {})", quoted(key))).unwrap_or_default();
    format!("message {}{key} of the queue {}", message.id(), quoted(message.queue_name()))
}

fn quoted(text: &CStr) -> String {
    format!("{:?}", text.to_string_lossy())
}
