//! `list` and `show`.

use crate::cursor::Cursor;
use crate::open::Opened;
use crate::{controls, text, when};
use anyhow::Result;
use dueq::{Entry, MAX_BATCH, State};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::ffi::CStr;
use std::io::Write;

pub struct Page {
    /// Empty for all.
    pub states: Vec<State>,
    pub limit: usize,
    pub after: Option<Cursor>,
}

/// The state of each message that one of the entries is behind, unless it has gone since.
struct Heads(HashMap<u64, Option<State>>);

impl Heads {
    fn of(opened: &Opened, entries: &[Entry]) -> Result<Self> {
        let mut heads =
            HashMap::from_iter(entries.iter().filter_map(|entry| Some((entry.behind_id()?, None))));
        for (&id, state) in &mut heads {
            *state = match opened.queue.find_id(id) {
                Err(dueq::Error::NotFound) => None,
                found => Some(found?.state()),
            };
        }
        Ok(Self(heads))
    }

    fn state(&self, entry: &Entry) -> Option<State> {
        self.0[&entry.behind_id()?]
    }

    fn describe(&self, entry: &Entry) -> String {
        let state = self.state(entry).map_or("gone".into(), |state| state.to_string());
        entry.behind_id().map_or("-".into(), |id| format!("{id} ({state})"))
    }
}

pub fn list(opened: &Opened, page: &Page, json: bool, out: &mut dyn Write) -> Result<()> {
    // One more than the page holds shows whether there is another.
    let mut entries = fetch(opened, page, page.limit + 1)?;
    let has_more = entries.len() > page.limit;
    entries.truncate(page.limit);
    let next = entries
        .last()
        .filter(|_| has_more)
        .map(|last| format!("{}:{}:{}", last.state(), last.visible_unix_ms(), last.id()));
    if entries.is_empty() {
        opened.check_exists()?;
    }
    let (heads, controls) = (Heads::of(opened, &entries)?, opened.queue.controls()?);
    if json {
        let messages: Value = entries.iter().map(|entry| as_json(entry, &heads)).collect();
        let page = json!({ "messages": messages, "next": next });
        return Ok(text::write_json(&controls::add_to_json(page, controls), out)?);
    }
    let row = |entry: &Entry| {
        let (id, state, attempts, bytes) =
            (entry.id(), entry.state(), entry.attempts(), entry.body_len());
        let (key, due) = (label(entry.key()), when::show_time(entry.due_unix_ms()));
        let (priority, group, head) =
            (entry.priority(), label(entry.group()), heads.describe(entry));
        format!(
            "{id}\t{state}\t{key}\t{attempts}\t{due}\t{bytes}\t{priority}\t{group}\t{head}\t{}",
            reason(entry)
        )
    };
    let heading =
        "ID\tSTATE\tKEY\tATTEMPTS\tDUE\tBYTES\tPRIORITY\tGROUP\tBEHIND\tREASON".to_owned();
    text::write_table([heading].into_iter().chain(entries.iter().map(row)), out)?;
    controls::tell(controls);
    next.inspect(|next| text::tell(&format!("for the next page, add --after {next}")));
    Ok(())
}

fn fetch(opened: &Opened, page: &Page, count: usize) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let states = State::ALL
        .into_iter()
        .skip_while(|state| page.after.is_some_and(|cursor| cursor.0 != *state));
    for state in states.filter(|state| page.states.is_empty() || page.states.contains(state)) {
        let mut after = page.after.filter(|cursor| cursor.0 == state).map(|cursor| cursor.1);
        while let batch @ [.., last] =
            &opened.queue.list(state, after, MAX_BATCH.min(count - entries.len()))?[..]
        {
            after = Some((last.visible_unix_ms(), last.id()));
            entries.extend_from_slice(batch);
        }
    }
    Ok(entries)
}

pub fn show(opened: &Opened, entry: &Entry, json: bool, out: &mut dyn Write) -> Result<()> {
    const PREVIEW: usize = 2000;
    let heads = Heads::of(opened, std::slice::from_ref(entry))?;
    let controls = opened.queue.controls()?;
    if json {
        return Ok(text::write_json(
            &controls::add_to_json(as_json(entry, &heads), controls),
            out,
        )?);
    }
    let body = entry.body().unwrap_or_default();
    let more = if body.len() > PREVIEW { " ... (--body prints it all)" } else { "" };
    let visible = match entry.state() {
        State::Ready => "ready since",
        State::Delayed => "ready at",
        State::Leased => "lease ends",
        State::Dead => "dead since",
        State::Behind => "not before",
    };
    let lines = [
        format!("id\t{}", entry.id()),
        format!("key\t{}", label(entry.key())),
        format!("state\t{}", entry.state()),
        format!("priority\t{}", entry.priority()),
        format!("group\t{}", label(entry.group())),
        format!("behind\t{}", heads.describe(entry)),
        format!("attempts\t{}", entry.attempts()),
        format!("due\t{}", when::show_time(entry.due_unix_ms())),
        format!("{visible}\t{}", when::show_time(entry.visible_unix_ms())),
        format!("reason\t{}", reason(entry)),
        format!("bytes\t{}", body.len()),
        format!("body\t{}{more}", text::escape(&body[..body.len().min(PREVIEW)])),
    ];
    text::write_table(lines, out)?;
    controls::tell(controls);
    Ok(())
}

pub fn label(label: Option<&CStr>) -> String {
    label.map_or("-".into(), |label| text::escape(label.to_bytes()))
}

fn reason(entry: &Entry) -> String {
    match entry.reason() {
        None if entry.state() == State::Dead => "(out of attempts, or buried without one)".into(),
        reason => label(reason),
    }
}

fn as_json(entry: &Entry, heads: &Heads) -> Value {
    let mut object = json!({
        "id": entry.id(),
        "state": entry.state().to_string(),
        "attempts": entry.attempts(),
        "due_unix_ms": entry.due_unix_ms(),
        "visible_unix_ms": entry.visible_unix_ms(),
        "body_len": entry.body_len(),
        "priority": entry.priority(),
        "behind_id": entry.behind_id(),
        "behind_state": heads.state(entry).map(|state| state.to_string()),
    });
    text::set_bytes(&mut object, "group", entry.group().map(CStr::to_bytes));
    text::set_bytes(&mut object, "key", entry.key().map(CStr::to_bytes));
    text::set_bytes(&mut object, "reason", entry.reason().map(CStr::to_bytes));
    if entry.body().is_some() {
        text::set_bytes(&mut object, "body", entry.body());
    }
    object
}
