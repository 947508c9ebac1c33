//! Reads that change nothing. None leaves a statement open, which would pin the WAL.

use super::setting::Allowance;
use crate::Result;
use crate::store::contract::{
    Body, Label, MAX_BATCH, MAX_PRIORITY, Phase, PhaseCount, Placement, QueueName, Receipt, Row,
    Rule, ScheduleRow, Selection, Setting,
};
use crate::time::unix_millis;
use rusqlite::{Connection, OptionalExtension};

pub fn select(db: &Connection, queue: &QueueName, selection: &Selection) -> Result<Vec<Row>> {
    // While this statement is open, all the others see one state of the file.
    let mut snapshot = db.prepare_cached(sql!("version"))?;
    let mut open = snapshot.query([])?;
    open.next()?;

    let (queue, now) = (queue.as_bytes(), unix_millis());
    let ids = match selection {
        &Selection::Id(id) => vec![id],
        Selection::Key(key) => {
            let mut by_key = db.prepare_cached(sql!("by_key"))?;
            Vec::from_iter(
                by_key.query_row((queue, key.as_bytes()), |row| row.get::<_, i64>(0)).optional()?,
            )
        }
        &Selection::Range { phase, lapsed, after, max } => {
            let (after, until) =
                if lapsed { (after, now) } else { (after.max((now, i64::MAX)), i64::MAX) };
            let (mut range, mut positions) = (db.prepare_cached(sql!("select_range"))?, Vec::new());
            for priority in -MAX_PRIORITY..=MAX_PRIORITY {
                let values = (queue, phase as i64, priority, after.0, after.1, until, max as i64);
                for position in range.query_map(values, |row| <(i64, i64)>::try_from(row))? {
                    positions.push(position?);
                }
            }
            positions.sort_unstable();
            positions.into_iter().take(max).map(|(_, id)| id).collect()
        }
    };
    let with_body = !matches!(selection, Selection::Range { .. });
    let (mut statement, mut found) = (db.prepare_cached(sql!("select_one"))?, Vec::new());
    for id in ids {
        let mut rows = statement.query((queue, id, with_body, Phase::Behind as i64))?;
        found.extend(rows.next()?.map(|one| row(one, now)).transpose()?);
    }
    Ok(found)
}

fn row(row: &rusqlite::Row, now_ms: i64) -> Result<Row> {
    Ok(Row {
        receipt: Receipt { id: row.get(0)?, token: row.get(1)? },
        phase: Phase::stored(row.get(2)?)?,
        visible_ms: row.get(3)?,
        due_ms: row.get(4)?,
        changed_ms: row.get(5)?,
        attempts: row.get(6)?,
        key: label(row, 7)?,
        reason: label(row, 8)?,
        placement: Placement { priority: row.get(9)?, group: label(row, 10)? },
        head_id: row.get(11)?,
        body_len: row.get::<_, u32>(12)? as usize,
        body: row.get_ref(13)?.as_bytes_or_null()?.map(Body::new).transpose()?,
        now_ms,
    })
}

pub fn count_phases(db: &Connection, queue: &QueueName) -> Result<[PhaseCount; 4]> {
    let mut statement = db.prepare_cached(sql!("census"))?;
    let values = (queue.as_bytes(), unix_millis(), Phase::Leased as i64, Phase::Last as i64);
    let mut rows = statement.query(values)?;
    let mut phases = [PhaseCount::default(); 4];
    while let Some(row) = rows.next()? {
        phases[Phase::stored(row.get(0)?)? as usize] = PhaseCount {
            all: row.get(1)?,
            lapsed: row.get(2)?,
            oldest_age_ms: row.get(3)?,
            oldest_lease_age_ms: row.get::<_, Option<i64>>(4)?.unwrap_or(0),
        };
    }
    Ok(phases)
}

pub fn setting(db: &Connection, queue: &QueueName) -> Result<Setting> {
    Ok(Allowance::read(db, queue.as_bytes(), unix_millis())?.setting)
}

pub fn schedules(db: &Connection, queue: &QueueName, only_due: bool) -> Result<Vec<ScheduleRow>> {
    let now_ms = unix_millis();
    let (until, max) = if only_due { (now_ms, MAX_BATCH as i64) } else { (i64::MAX, i64::MAX) };
    let mut statement = db.prepare_cached(sql!("schedules"))?;
    let rows = statement.query_and_then((queue.as_bytes(), until, max), |row| {
        Ok(ScheduleRow {
            name: blob(row, 0)?.to_vec(),
            rule: Rule::stored(blob(row, 1)?, blob(row, 2)?),
            next_ms: row.get(3)?,
            token: row.get(4)?,
            body_len: row.get::<_, u32>(5)? as usize,
            now_ms,
        })
    });
    rows?.collect()
}

pub fn queues(db: &Connection) -> Result<Vec<Vec<u8>>> {
    let mut statement = db.prepare_cached(sql!("queues"))?;
    statement.query_and_then([], |row| Ok(blob(row, 0)?.to_vec()))?.collect()
}

/// NULL reads as no bytes.
pub fn blob<'a>(row: &'a rusqlite::Row, column: usize) -> Result<&'a [u8]> {
    Ok(row.get_ref(column)?.as_bytes_or_null()?.unwrap_or_default())
}

pub fn label<const MAX: usize>(row: &rusqlite::Row, column: usize) -> Result<Option<Label<MAX>>> {
    Label::stored(blob(row, column)?)
}
