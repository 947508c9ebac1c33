//! A batch of changes, as one call of their verb's procedure.

use super::connection::{OdbcConnection, Procedure};
use super::request::Request;
use crate::backend::sql_schema::Part;
use crate::store::contract::{Action, Answers, Change, Committed, Key, Receipt, Status, new_token};
use crate::{Error, Result};
use std::collections::HashSet;
use std::mem;

/// How a change names its message.
#[derive(PartialEq, Eq, Hash)]
enum Target<'a> {
    Key(&'a Key),
    Receipt(Receipt),
}

impl OdbcConnection {
    /// One statement cannot change a row twice, so no two items of a request name one message. A
    /// second send or ack is bound to fail, and is answered here. Other changes must be mixed or go apart.
    pub(super) fn change(&mut self, changes: &[Change], was_blocked: bool) -> Result<Committed> {
        let (mut request, mut seen, mut procedure) = (Request::default(), HashSet::new(), "");
        let mut known = Vec::with_capacity(changes.len());
        let is_mixed = is_mixed(changes);
        for Change { action, .. } in changes {
            let is_repeated =
                !is_mixed && target(action).is_some_and(|target| !seen.insert(target));
            known.push(match action {
                _ if !is_repeated => {
                    procedure = add(request.add_item(), action);
                    match action {
                        Action::Cancel(_) if is_mixed => _ = request.number("cancels", true),
                        Action::Reschedule { .. } if is_mixed => {
                            _ = request.number("reschedules", true)
                        }
                        _ => {}
                    }
                    if was_blocked {
                        request.number("was_blocked", true);
                    }
                    None
                }
                Action::Send { .. } => Some(Err(Error::Duplicate)),
                Action::Ack(_) | Action::End { .. } => Some(Err(Error::LeaseLost)),
                _ => {
                    return Ok(Committed::Blocked("another call was changing that message".into()));
                }
            });
        }
        if self.server.is_joined() {
            procedure = in_callers_transaction(&changes[0].action);
        } else if is_mixed {
            procedure = "dueq_batch_mixed";
        }
        let queue = &changes[0].queue;
        let (statuses, _) =
            self.write(Procedure(Part::Queues, procedure), queue.as_bytes(), &request, &[])?;
        let advanced = Vec::from_iter(statuses.contains(&Status::ADVANCED).then(|| queue.clone()));
        let mut outcomes = statuses.into_iter().map(|status| Status(status).outcome());
        let changes =
            known.into_iter().map_while(|known| known.or_else(|| outcomes.next())).collect();
        Ok(Committed::Yes(Answers { changes, advanced, claims: Vec::new() }))
    }
}

/// Whether the batch needs the procedure that takes its items one by one.
fn is_mixed(changes: &[Change]) -> bool {
    let (first, mut seen) = (mem::discriminant(&changes[0].action), HashSet::new());
    changes.iter().any(|Change { action, .. }| match action {
        Action::Cancel(key) | Action::Reschedule { key, .. } if !seen.insert(key) => true,
        _ => action.has_send_options() || mem::discriminant(action) != first,
    })
}

fn target(action: &Action) -> Option<Target<'_>> {
    match action {
        Action::Send { key, .. } => key.as_ref().map(Target::Key),
        Action::Cancel(key) | Action::Delete(key) | Action::Reschedule { key, .. } => {
            Some(Target::Key(key))
        }
        Action::Ack(receipt)
        | Action::End { receipt, .. }
        | Action::Extend { receipt, .. }
        | Action::Repeat(receipt, _)
        | Action::Purge { receipt, .. }
        | Action::Redrive(receipt) => Some(Target::Receipt(*receipt)),
        Action::Pause(_)
        | Action::Limit(_)
        | Action::Schedule { .. }
        | Action::Run { .. }
        | Action::Unschedule { .. } => None,
    }
}

/// Names the procedure that reads the same request, and leaves the commit to the caller.
fn in_callers_transaction(action: &Action) -> &'static str {
    match action {
        Action::Send { .. } => "dueq_joined_send",
        Action::Cancel(_) => "dueq_joined_cancel",
        Action::Reschedule { .. } => "dueq_joined_reschedule",
        Action::Ack(_) => "dueq_joined_ack",
        _ => unreachable!("a joined store makes no other change"),
    }
}

/// Fills in an item, and names the procedure that reads it.
fn add<'a>(item: &mut Request<'a>, action: &'a Action) -> &'static str {
    match *action {
        Action::Send { ref body, ref key, due, ref placement, replaces } => {
            item.label("key", key.as_ref()).bytes("body", body.as_bytes()).due(due);
            if action.has_send_options() {
                item.label("group", placement.group.as_ref())
                    .number("priority", placement.priority);
                item.number("replaces", replaces);
            }
            "dueq_batch_send"
        }
        Action::Ack(receipt) => {
            item.receipt(receipt);
            "dueq_batch_ack"
        }
        Action::End { receipt, phase, delay_ms, attempts, ref reason } => {
            item.receipt(receipt).number("phase", phase as i64).number("attempts", attempts);
            item.number("delay_ms", delay_ms).label("reason", reason.as_ref());
            item.number("new_token", new_token());
            "dueq_batch_end"
        }
        Action::Extend { receipt, lease_ms, phase, attempts } => {
            item.receipt(receipt).number("phase", phase as i64).number("attempts", attempts);
            item.number("lease_ms", lease_ms);
            "dueq_batch_extend"
        }
        Action::Repeat(receipt, due) => {
            item.receipt(receipt).due(due);
            "dueq_batch_repeat"
        }
        Action::Cancel(ref key) => {
            item.bytes("key", key.as_bytes());
            "dueq_batch_cancel"
        }
        Action::Reschedule { ref key, due, only_later, even_retrying } => {
            item.bytes("key", key.as_bytes()).due(due).number("only_later", only_later);
            item.number("even_retrying", even_retrying);
            "dueq_batch_reschedule"
        }
        Action::Delete(ref key) => {
            item.bytes("key", key.as_bytes());
            "dueq_batch_delete"
        }
        Action::Purge { receipt, changed_ms, lapsed } => {
            item.receipt(receipt).number("changed_ms", changed_ms).number("lapsed", lapsed);
            "dueq_batch_purge"
        }
        Action::Redrive(receipt) => {
            item.receipt(receipt).number("new_token", new_token());
            "dueq_batch_redrive"
        }
        Action::Pause(until) => {
            item.due(until);
            "dueq_setting_pause"
        }
        Action::Limit(limit) => {
            item.number("count", limit.count).number("per_ms", limit.per_ms);
            "dueq_setting_limit"
        }
        Action::Schedule { ref name, ref rule, ref body, next_ms, latest_ms } => {
            item.number("latest_ms", latest_ms);
            item.bytes("name", name.as_bytes()).bytes("body", body.as_bytes());
            item.bytes("cron", rule.cron.as_bytes()).bytes("time_zone", rule.time_zone.as_bytes());
            item.number("next_ms", next_ms).number("new_token", new_token());
            "dueq_schedule_set"
        }
        Action::Run { ref name, token, ref key, next_ms } => {
            item.bytes("name", name.as_bytes()).bytes("key", key.as_bytes()).number("token", token);
            item.number("next_ms", next_ms).number("new_token", new_token());
            "dueq_schedule_run"
        }
        Action::Unschedule { ref name, ref runs } => {
            item.bytes("name", name.as_bytes());
            item.bytes("key", runs.start.as_bytes()).bytes("past_key", runs.end.as_bytes());
            "dueq_schedule_remove"
        }
    }
}
