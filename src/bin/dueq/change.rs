//! `send`, `receive`, `cancel`, `reschedule`, `retry-now` and `delete`.

use crate::arguments::{OneMessage, Sending, StoreArguments, Which};
use crate::open::Opened;
use crate::{controls, stdio, text, when};
use anyhow::{Context, Result, bail};
use dueq::{Due, MAX_BODY, Outgoing, Queue, RescheduleOptions, SendOptions, State};
use std::ffi::OsStr;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

pub fn send(
    store: &StoreArguments,
    name: &OsStr,
    key: Option<&OsStr>,
    due: Due,
    sending: &Sending,
) -> Result<()> {
    let (opened, body) = (store.create(name)?, read_body()?);
    let message = Outgoing { body: &body, key: key.map(OsStr::as_encoded_bytes), due };
    let group = sending.group.as_deref().map(OsStr::as_encoded_bytes);
    let options = SendOptions { group, priority: sending.priority, replace: sending.replace };
    opened.telling_if_new(|queue| queue.send_with(&[message], &options)?.swap_remove(0))?;
    tell_if_past(due);
    Ok(())
}

pub fn read_body() -> Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        text::tell("type the body, and end it with Ctrl-D");
    }
    let body = stdio::read_input(MAX_BODY as u64 + 1)?;
    if body.len() > MAX_BODY {
        bail!("the body is larger than the limit of {MAX_BODY} bytes");
    }
    Ok(body)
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
    let received = opened.queue.receive(wait.into());
    if matches!(received, Err(dueq::Error::Empty)) {
        controls::tell(opened.queue.controls()?);
    }
    let message = opened.checked(received)?;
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

pub fn retry_now(opened: &Opened, which: &Which) -> Result<()> {
    let entry = opened.find(which)?;
    let refuse = |why: String| Err(anyhow::Error::from(dueq::Error::Busy).context(why));
    match (entry.state(), entry.key()) {
        (State::Ready, _) => {}
        (State::Leased, _) => return refuse("a receiver has it now".into()),
        (State::Dead, _) => return refuse("it is dead: `dueq redrive` makes it ready".into()),
        (State::Behind, _) => {
            let head = entry.behind_id().unwrap_or_default();
            return refuse(format!("it waits behind message {head}, which must go first"));
        }
        (State::Delayed, Some(key)) => {
            let options = RescheduleOptions { even_retrying: true, only_later: false };
            opened.queue.reschedule_with(key.to_bytes(), Due::NOW, options)?
        }
        (State::Delayed, None) => opened.queue.retry_now(&entry).context("it changed meanwhile")?,
    }
    controls::tell(opened.queue.controls()?);
    Ok(())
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
