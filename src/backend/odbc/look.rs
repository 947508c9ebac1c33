//! The calls that only look at queues.

use super::connection::{OdbcConnection, Procedure};
use super::driver::Column::{self, Bytes, Integer};
use super::driver::Record;
use super::request::Request;
use crate::Result;
use crate::backend::sql_schema::Part;
use crate::store::contract::{
    Body, Label, Limit, Phase, PhaseCount, Placement, QueueName, Receipt, Row, Rule, ScheduleRow,
    Selection, Setting,
};

/// A list leaves out the last, which is the body.
const ROW: [Column; 15] = [
    Integer, Integer, Integer, Integer, Integer, Integer, Integer, Integer, Integer, Integer,
    Integer, Bytes, Bytes, Bytes, Bytes,
];
const SCHEDULE: [Column; 7] = [Integer, Integer, Integer, Integer, Bytes, Bytes, Bytes];

impl OdbcConnection {
    pub(super) fn look_next(&mut self, queues: &[QueueName]) -> Result<Vec<Option<i64>>> {
        let (mut request, mut waits) = (Request::default(), vec![None; queues.len()]);
        queues.iter().for_each(|queue| _ = request.add_item().bytes("queue", queue.as_bytes()));
        for record in self.look("dueq_look_next", b"", &request, &[Integer; 2])? {
            if let Some(wait) = record.integer(0).and_then(|place| waits.get_mut(place as usize)) {
                *wait = wait.iter().copied().chain(record.integer(1)).min();
            }
        }
        Ok(waits)
    }

    pub(super) fn look_at(
        &mut self,
        queue: &QueueName,
        selection: &Selection,
        room: usize,
    ) -> Result<Vec<Row>> {
        let mut request = Request::single();
        let (procedure, room) = match *selection {
            Selection::Id(id) => {
                request.number("id", id).number("room", room as i64);
                ("dueq_look_find", Some(room))
            }
            Selection::Key(ref key) => {
                request.bytes("key", key.as_bytes()).number("room", room as i64);
                ("dueq_look_find", Some(room))
            }
            Selection::Range { phase, lapsed, after, max } => {
                request
                    .number("phase", phase as i64)
                    .number("lapsed", lapsed)
                    .number("max", max as i64);
                request.number("after_ms", after.0).number("after_id", after.1);
                ("dueq_look_list", None)
            }
        };
        let columns = &ROW[..ROW.len() - usize::from(room.is_none())];
        let records = self.look(procedure, queue.as_bytes(), &request, columns)?;
        let mut rows =
            records.iter().map(|record| row(record, room)).collect::<Result<Vec<_>>>()?;
        if let Selection::Range { max, .. } = *selection {
            rows.sort_by_key(|row| (row.visible_ms, row.receipt.id));
            rows.truncate(max);
        }
        Ok(rows)
    }

    pub(super) fn look_count(&mut self, queue: &QueueName) -> Result<[PhaseCount; 4]> {
        let mut phases = [PhaseCount::default(); 4];
        for record in
            self.look("dueq_look_count", queue.as_bytes(), &Request::single(), &[Integer; 5])?
        {
            let [phase, all, lapsed, oldest_age_ms, oldest_lease_age_ms] = record.integers();
            phases[Phase::stored(phase)? as usize] =
                PhaseCount { all, lapsed, oldest_age_ms, oldest_lease_age_ms };
        }
        Ok(phases)
    }

    pub(super) fn look_setting(&mut self, queue: &QueueName) -> Result<Setting> {
        let records =
            self.look("dueq_look_setting", queue.as_bytes(), &Request::single(), &[Integer; 4])?;
        let [now_ms, paused_until_ms, count, per_ms] =
            records.first().map(Record::integers).unwrap_or_default();
        Ok(Setting { paused_until_ms, limit: Limit { count, per_ms }, now_ms })
    }

    pub(super) fn look_schedules(
        &mut self,
        queue: &QueueName,
        only_due: bool,
    ) -> Result<Vec<ScheduleRow>> {
        let mut request = Request::single();
        request.number("only_due", only_due);
        let schedule = |record: &Record| {
            let [now_ms, next_ms, token, body_len] = record.integers();
            let (name, rule) =
                (record.bytes(4).to_vec(), Rule::stored(record.bytes(5), record.bytes(6)));
            ScheduleRow { name, rule, next_ms, token, body_len: body_len as usize, now_ms }
        };
        let records = self.look("dueq_look_schedules", queue.as_bytes(), &request, &SCHEDULE)?;
        Ok(records.iter().map(schedule).collect())
    }

    pub(super) fn look_queues(&mut self) -> Result<Vec<Vec<u8>>> {
        let records = self.look("dueq_look_queues", b"", &Request::single(), &[Bytes])?;
        Ok(records.iter().map(|record| record.bytes(0).to_vec()).collect())
    }

    fn look(
        &mut self,
        procedure: &'static str,
        queue: &[u8],
        request: &Request,
        columns: &[Column],
    ) -> Result<Vec<Record>> {
        self.read(Procedure(Part::Queues, procedure), queue, request, columns)
    }
}

fn row(record: &Record, room: Option<usize>) -> Result<Row> {
    let [now_ms, id, token, phase, visible_ms, due_ms, changed_ms, attempts, body_len, priority] =
        record.integers();
    let has_body = room.is_some_and(|room| body_len as usize <= room);
    Ok(Row {
        receipt: Receipt { id, token },
        phase: Phase::stored(phase)?,
        visible_ms,
        due_ms,
        changed_ms,
        attempts,
        key: Label::stored(record.bytes(11))?,
        placement: Placement { priority: priority as i32, group: Label::stored(record.bytes(12))? },
        head_id: record.integer(10),
        reason: Label::stored(record.bytes(13))?,
        body_len: body_len as usize,
        body: has_body.then(|| Body::new(record.bytes(14))).transpose()?,
        now_ms,
    })
}
