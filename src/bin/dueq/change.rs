//! `send`, `receive`, `cancel`, `reschedule` and `delete`.

use crate::arguments::{OneMessage, StoreArguments, Which};
use crate::open::Opened;
use crate::{stdio, text, when};
use anyhow::{Context, Result, bail};
use dueq::{Due, MAX_BODY, Queue};
use std::ffi::OsStr;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

pub fn send(store: &StoreArguments, name: &OsStr, key: Option<&OsStr>, due: Due) -> Result<()> {
    let opened = Opened::new(&store.open(&store.for_creating())?, name.as_encoded_bytes())?;
    if io::stdin().is_terminal() {
        text::tell("type the body, and end it with Ctrl-D");
    }
    let body = stdio::read_input(MAX_BODY as u64 + 1)?;
    if body.len() > MAX_BODY {
        bail!("the body is larger than the limit of {MAX_BODY} bytes");
    }
    // Listing the queues can be slow, so scripts go without.
    let is_new = io::stderr().is_terminal() && !opened.exists()?;
    opened.queue.send(&body, key.map(OsStr::as_encoded_bytes), due)?;
    if is_new {
        text::tell(&format!("created the queue {}", text::escape(&opened.name)));
    }
    tell_if_past(due);
    Ok(())
}

pub fn tell_if_past(due: Due) {
    if let Due::At(time) = due
        && time < jiff::Timestamp::now().as_millisecond()
    {
        text::tell(&format!("{} has passed, so that is due now", when::show_time(time)));
    }
}

/// A message whose body could not be written is handed back.
pub fn receive(opened: &Opened, wait: Duration, release: bool, out: &mut dyn Write) -> Result<()> {
    stdio::check_output()?;
    let message = opened.checked(opened.queue.receive(wait.into()))?;
    let written = text::write_body(message.body(), out);
    if release || written.is_err() {
        message.release()?
    } else {
        message.ack()?
    }
    Ok(written?)
}

pub fn by_key(
    store: &StoreArguments,
    message: &OneMessage,
    call: impl Fn(&Queue, &[u8]) -> dueq::Result<()>,
) -> Result<()> {
    let opened = store.change(&message.queue)?;
    let key = match &message.which.key {
        Some(key) => key.as_encoded_bytes().to_vec(),
        None => opened
            .find(&message.which)?
            .key()
            .context("this needs a message that has a key")?
            .to_bytes()
            .to_vec(),
    };
    opened.checked(call(&opened.queue, &key))
}

pub fn delete(opened: &Opened, which: &Which) -> Result<()> {
    if let Some(key) = &which.key {
        return opened.checked(opened.queue.delete(key.as_encoded_bytes()));
    }
    // If a delivery begins or ends between the look and the purge, look again.
    loop {
        match opened.queue.purge(&opened.find(which)?) {
            Err(dueq::Error::NotFound) => {}
            result => return Ok(result?),
        }
    }
}
