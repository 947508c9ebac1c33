//! The counters in `order_sequence`. The table may be the program's own, so nothing about it is
//! taken on trust.

use super::error;
use crate::store::contract::{Counter, CounterChange, CounterKey, CounterTrial, Purpose};
use crate::{Error, Result};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Row};

/// Gives the value from before the change. The transaction holds the write lock.
pub fn change(db: &Connection, key: &CounterKey, change: CounterChange) -> Result<Option<i64>> {
    let stored = read(db, key)?;
    match (stored, change.start) {
        (None, None) => return Ok(None),
        (None, Some(purpose)) => {
            db.prepare_cached(sql!("start_counter"))?.execute((&*key.0, purpose as i64))?;
            write(db, key, false, change.applied_to(1))?
        }
        (Some(value), _) if change.applied_to(value) != value => {
            write(db, key, true, change.applied_to(value))?
        }
        (Some(_), _) => {}
    }
    Ok(stored.or(Some(1)))
}

/// The caller must roll the transaction back. Starting two keys shows whether their rows clash, as
/// in a unique column with a default.
pub fn rehearse(db: &Connection, trial: &CounterTrial) -> Result<()> {
    db.prepare_cached(sql!("add_counter")).map_err(|error| {
        unfit(error, "order_sequence needs a unique sequence_key and a sequence_id")
    })?;
    for key in &trial.keys {
        if read(db, key)?.is_none() {
            write(db, key, false, 2)?;
        }
        write(db, key, true, trial.highest)?;
    }
    Ok(())
}

pub fn read(db: &Connection, key: &CounterKey) -> Result<Option<i64>> {
    let refused = |what| Err(Error::Schema(format!("order_sequence has {what} for {key}")));
    let mut statement = db.prepare_cached(sql!("read_counter")).map_err(unreadable)?;
    let found = statement.query_one((&*key.0, as_number(key)), key_and_value).optional();
    match found {
        Ok(Some((_, None))) => refused("a sequence_id that is not a whole number"),
        Ok(Some((stored, value))) if stored == key.0.as_bytes() => Ok(value),
        Ok(Some((stored, _))) => Err(misspelt(key, "order_sequence", &stored)),
        Ok(None) => {
            let other = db.query_row(sql!("counter_spelling"), (&*key.0, as_number(key)), |row| {
                Ok(misspelt(key, row.get_ref(1)?.as_str()?, &text(row.get_ref(0)?)))
            });
            other.optional().map_err(unreadable)?.map_or(Ok(None), Err)
        }
        Err(rusqlite::Error::QueryReturnedMoreThanOneRow) => refused("more than one row"),
        Err(error) => Err(unreadable(error)),
    }
}

/// Collations differ in which keys they take for one, so every store refuses a second spelling.
fn misspelt(key: &CounterKey, table: &str, stored: &[u8]) -> Error {
    Error::Schema(format!("{table} spells the key {key} as {:?}", String::from_utf8_lossy(stored)))
}

pub fn list(db: &Connection) -> Result<Vec<Counter>> {
    let counter = |row: &Row| {
        let (key, next) = key_and_value(row)?;
        Ok(Counter { key, next, purpose: row.get::<_, Option<i64>>(2)?.map(Purpose::stored) })
    };
    let counters =
        db.prepare(sql!("counters")).and_then(|mut all| all.query_map([], counter)?.collect());
    counters.map_err(unreadable)
}

fn key_and_value(row: &Row) -> rusqlite::Result<(Vec<u8>, Option<i64>)> {
    Ok((text(row.get_ref(0)?), whole_number(row.get_ref(1)?)))
}

fn as_number(key: &CounterKey) -> Option<i64> {
    key.0.parse().ok().filter(|number: &i64| number.to_string() == *key.0)
}

/// An INTEGER or REAL column gives a key back as a number.
fn text(value: ValueRef) -> Vec<u8> {
    match value {
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => bytes.to_vec(),
        ValueRef::Integer(number) => number.to_string().into(),
        ValueRef::Real(number) => number.to_string().into(),
        ValueRef::Null => Vec::new(),
    }
}

/// A TEXT or REAL column gives a number back in its own type.
fn whole_number(value: ValueRef) -> Option<i64> {
    match value {
        ValueRef::Integer(number) => Some(number),
        ValueRef::Real(number) => (number.fract() == 0.0).then_some(number as i64),
        ValueRef::Text(digits) => str::from_utf8(digits).ok()?.trim().parse().ok(),
        ValueRef::Null | ValueRef::Blob(_) => None,
    }
}

fn write(db: &Connection, key: &CounterKey, has_row: bool, value: i64) -> Result<()> {
    let refusal = || format!("order_sequence cannot hold the counter {value} for {key}");
    let written = match has_row {
        true => db
            .prepare_cached(sql!("set_counter"))
            .and_then(|mut set| set.execute((&*key.0, as_number(key), value))),
        false => {
            db.prepare_cached(sql!("add_counter")).and_then(|mut add| add.execute((&*key.0, value)))
        }
    };
    written.map_err(|error| unfit(error, &refusal()))?;
    // A trigger can ignore or undo the write, and the same number would then be issued again.
    if read(db, key)? != Some(value) {
        return Err(Error::Schema(format!("{}: the row did not keep it", refusal())));
    }
    Ok(())
}

fn unreadable(error: rusqlite::Error) -> Error {
    unfit(error, "order_sequence cannot be read")
}

/// Tells a fault of the table's definition from a failure of the file.
fn unfit(error: rusqlite::Error, what: &str) -> Error {
    match error.sqlite_error_code() {
        Some(ErrorCode::ConstraintViolation | ErrorCode::TypeMismatch) => {}
        _ if error::is_about_schema(&error) => {}
        _ => return error.into(),
    }
    Error::Schema(format!("{what}: {error}"))
}
