//! Actions as the arguments of a script, and its answers as the contract's types.

use crate::store::contract::{
    Action, Body, Claimed, Label, Lease, Phase, Placement, Receipt, Row, Rule, ScheduleRow, When,
};
use crate::{Error, Result};
use redis::{Cmd, FromRedisValue, Value};

type Bytes = Vec<u8>;

/// Adds an action's arguments, in the order in which its function in Lua reads them.
pub fn push(command: &mut Cmd, action: &Action) {
    fn or_empty<const MAX: usize>(label: &Option<Label<MAX>>) -> &[u8] {
        label.as_ref().map_or(&[], Label::as_bytes)
    }
    let time = |when: &When| match when {
        When::After(delay) => format!("+{delay}"),
        When::At(time) => time.to_string(),
    };
    match action {
        Action::Send { body, key, due, placement, replaces } if action.has_send_options() => {
            command.arg(("send_with", or_empty(key), body.as_bytes(), time(due)));
            command.arg((or_empty(&placement.group), placement.priority, replaces))
        }
        Action::Send { body, key, due, .. } => {
            command.arg(("send", or_empty(key), body.as_bytes(), time(due)))
        }
        Action::Ack(Receipt { id, token }) => command.arg(("ack", id, token)),
        Action::End { receipt: Receipt { id, token }, phase, delay_ms, attempts, reason } => {
            command.arg((
                "end_delivery",
                id,
                token,
                *phase as i64,
                delay_ms,
                attempts,
                or_empty(reason),
            ))
        }
        Action::Extend { receipt: Receipt { id, token }, lease_ms, phase, attempts } => {
            command.arg(("extend", id, token, lease_ms, *phase as i64, attempts))
        }
        Action::Purge { receipt: Receipt { id, token }, changed_ms, lapsed } => {
            command.arg(("purge", id, token, changed_ms, lapsed))
        }
        Action::Redrive(Receipt { id, token }) => command.arg(("redrive", id, token)),
        Action::Repeat(receipt, due) => {
            command.arg(("resend", receipt.id, receipt.token, time(due)))
        }
        Action::Cancel(key) => command.arg(("cancel", key.as_bytes())),
        Action::Delete(key) => command.arg(("delete", key.as_bytes())),
        Action::Reschedule { key, due, only_later, even_retrying } => {
            command.arg(("reschedule", key.as_bytes(), time(due), only_later, even_retrying))
        }
        Action::Pause(until) => command.arg(("pause", time(until))),
        Action::Limit(limit) => command.arg(("limit", limit.count, limit.per_ms)),
        Action::Schedule { name, rule, body, next_ms, latest_ms } => command.arg((
            "schedule",
            name.as_bytes(),
            &rule.time_zone,
            &rule.cron,
            body.as_bytes(),
            next_ms,
            latest_ms,
        )),
        Action::Run { name, token, key, next_ms } => {
            command.arg(("run", name.as_bytes(), token, key.as_bytes(), next_ms))
        }
        Action::Unschedule { name, runs } => {
            command.arg(("unschedule", name.as_bytes(), runs.start.as_bytes(), runs.end.as_bytes()))
        }
    };
}

pub fn claimed(answer: Value, token: i64) -> Result<Claimed> {
    if let Value::Int(bytes) = answer {
        return Ok(Claimed::NeedsRoom(bytes as usize));
    }
    let (has_due_schedule, messages): (bool, Vec<Value>) = parse(answer)?;
    let leases = messages.into_iter().map(|message| lease(message, token)).collect::<Result<_>>();
    let leases = leases.map_err(|error| Error::InDoubt(error.to_string()))?;
    Ok(Claimed::Leases { leases, has_due_schedule })
}

fn lease(message: Value, token: i64) -> Result<Lease> {
    let mut fields: Vec<Value> = parse(message)?;
    // A seventh field is there only for a message that is not plain.
    let rest = (fields.len() > 6).then(|| fields.swap_remove(6));
    let (priority, group, reason): (i32, Bytes, Bytes) =
        rest.map(parse).transpose()?.unwrap_or_default();
    let (id, due_ms, attempt, is_suspect, key, body): (i64, i64, i64, bool, Bytes, Bytes) =
        parse(Value::Array(fields))?;
    Ok(Lease {
        receipt: Receipt { id, token },
        key: Label::stored(&key)?,
        placement: Placement { priority, group: Label::stored(&group)? },
        reason: Label::stored(&reason)?,
        body: Body::new(&body)?,
        due_ms,
        attempt,
        is_suspect,
    })
}

pub fn row(value: Value) -> Result<Row> {
    type Fields = ([i64; 10], Option<i64>, Bytes, Bytes, Bytes, Option<Bytes>);
    let (numbers, head_id, key, group, reason, body): Fields = parse(value)?;
    let [now_ms, id, token, phase, visible_ms, due_ms, changed_ms, attempts, body_len, priority] =
        numbers;
    Ok(Row {
        receipt: Receipt { id, token },
        phase: Phase::stored(phase)?,
        visible_ms,
        due_ms,
        changed_ms,
        attempts,
        key: Label::stored(&key)?,
        placement: Placement { priority: priority as i32, group: Label::stored(&group)? },
        head_id,
        reason: Label::stored(&reason)?,
        body_len: body_len as usize,
        body: body.as_deref().map(Body::new).transpose()?,
        now_ms,
    })
}

pub fn schedule(value: Value) -> Result<ScheduleRow> {
    type Fields = (i64, i64, i64, usize, Bytes, Bytes, Bytes);
    let (now_ms, next_ms, token, body_len, name, cron, time_zone): Fields = parse(value)?;
    Ok(ScheduleRow {
        name,
        rule: Rule::stored(&cron, &time_zone),
        next_ms,
        token,
        body_len,
        now_ms,
    })
}

pub fn parse<T: FromRedisValue>(value: Value) -> Result<T> {
    T::from_redis_value(value)
        .map_err(|_| Error::InDoubt("Redis: the answer had an unexpected form".into()))
}
