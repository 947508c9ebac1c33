//! Large bodies, which have a table of their own so that changing a message does not rewrite them.

use super::look::blob;
use crate::store::contract::Body;
use crate::{Error, Result};
use rusqlite::Connection;

/// Up to this size, rewriting a body costs about as much as keeping a second row would.
pub const MAX_SMALL: usize = 4096;

/// Stores `body` for the message with this id, in place of any small body.
pub fn attach(db: &Connection, id: i64, body: &Body) -> Result<()> {
    // This comes first, so that the new row can reuse the pages that it frees.
    db.prepare_cached(sql!("set_body_id"))?.execute((id, id))?;
    db.prepare_cached(sql!("add_body"))?.execute((id, body.as_bytes()))?;
    Ok(())
}

/// Gives the message with this id another body, whatever the sizes of the two.
pub fn replace(db: &Connection, id: i64, body: &Body) -> Result<()> {
    db.prepare_cached(sql!("delete_body"))?.execute([id])?;
    if body.as_bytes().len() > MAX_SMALL {
        return attach(db, id, body);
    }
    db.prepare_cached(sql!("set_small_body"))?.execute((id, body.as_bytes()))?;
    Ok(())
}

/// Lets the large body of the message with this id outlive that message.
pub fn detach(db: &Connection, id: i64) -> Result<()> {
    db.prepare_cached(sql!("set_body_id"))?.execute((id, None::<i64>))?;
    Ok(())
}

pub fn read(db: &Connection, message_id: i64, body_id: i64) -> Result<Body> {
    let mut statement = db.prepare_cached(sql!("body"))?;
    let mut rows = statement.query([body_id])?;
    let missing =
        || Error::Store(format!("the body of message {message_id} is not in dueq_body: purge it"));
    Body::new(blob(rows.next()?.ok_or_else(missing)?, 0)?)
}

/// The first message after this id that holds a large body in its own row, as in format 1.
pub fn next_to_move(db: &Connection, after: i64) -> Result<Option<(i64, Body)>> {
    let mut statement = db.prepare_cached(sql!("next_large_body"))?;
    let mut rows = statement.query((after, MAX_SMALL as i64))?;
    rows.next()?.map(|row| Ok((row.get(0)?, Body::new(blob(row, 1)?)?))).transpose()
}
