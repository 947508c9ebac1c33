//! A connection whose schema has been checked, and the one way in which it calls a procedure.

use super::driver::{Column, Record, Value};
use super::inventory::{Info, Inventory};
use super::request::Request;
use super::server::Server;
use crate::backend::sql_schema::Part;
use crate::store::contract::{
    Answers, Batch, Committed, Connection, Counter, CounterChange, CounterKey, CounterTrial,
    Diagnostic, MAX_PRIORITY, MAX_WATCHED, PhaseCount, QueueName, REVISION, Row, ScheduleRow,
    Selection, Setting,
};
use crate::time::Deadline;
use crate::{Error, Result};

/// Room in a packet for all but a request's items and data.
const PACKET_OVERHEAD: usize = 1024;

pub struct OdbcConnection {
    pub server: Server,
    pub info: Info,
}

/// One of the library's procedures.
#[derive(Clone, Copy)]
pub struct Procedure(pub Part, pub &'static str);

impl OdbcConnection {
    pub fn open(mut server: Server) -> Result<Self> {
        let info = Info::read(&mut server)?;
        info.version.check_usable()?;
        if let Some(why) = info.unsynced.filter(|_| !server.settings.options.relaxed) {
            return Err(Error::Unsupported(format!(
                "{why}. DUEQ_STORE_RELAXED accepts that for queues"
            )));
        }
        Ok(Self { server, info })
    }

    /// Calls a procedure that changes nothing. `name` is that of a queue or a counter.
    pub fn read(
        &mut self,
        procedure: Procedure,
        name: &[u8],
        request: &Request,
        columns: &[Column],
    ) -> Result<Vec<Record>> {
        // A list may come as one result for each priority.
        let results = [columns; 2 * MAX_PRIORITY as usize + 1];
        Ok(self.call(procedure, name, request, &results, false)?.into_iter().flatten().collect())
    }

    /// Calls a procedure that commits. Gives the numbers with which it answered, and then any rows
    /// with these `columns` that it selected after its commit.
    pub fn write(
        &mut self,
        procedure: Procedure,
        name: &[u8],
        request: &Request,
        columns: &[Column],
    ) -> Result<(Vec<i64>, Vec<Record>)> {
        let mut results =
            self.call(procedure, name, request, &[&[Column::Text], columns], true)?.into_iter();
        // The numbers come as text, in one row or in several.
        let numbers = results.next().and_then(|rows| {
            let texts = rows.iter().map(|row| row.bytes(0)).filter(|text| !text.is_empty());
            let words = texts.flat_map(|text| text.split(|&byte| byte == b','));
            words.map(|word| str::from_utf8(word).ok()?.parse().ok()).collect()
        });
        let no_answer = || Error::InDoubt(format!("{} gave no answer", procedure.1));
        Ok((numbers.ok_or_else(no_answer)?, results.next().unwrap_or_default()))
    }

    fn call(
        &mut self,
        Procedure(part, procedure): Procedure,
        name: &[u8],
        request: &Request,
        results: &[&[Column]],
        writes: bool,
    ) -> Result<Vec<Vec<Record>>> {
        self.server.was_blocked = false;
        self.info.check_enabled(part)?;
        let (items, data) = (request.items(), request.data()?);
        // The server would drop the connection, which leaves a call in doubt.
        let (size, limit) = (items.len() + data.len() + PACKET_OVERHEAD, self.info.max_request);
        if size > limit {
            return Err(Error::TooLarge(format!(
                "the call needs {size} bytes, and the server's max_allowed_packet is {limit}: raise that setting"
            )));
        }
        let count = request.count() as i64;
        let values = [
            Value::Integer(REVISION),
            Value::Bytes(name),
            Value::Integer(count),
            Value::Bytes(items.as_bytes()),
            Value::Bytes(&data),
        ];
        self.server.call(procedure, &values, results, writes)
    }
}

impl Connection for OdbcConnection {
    fn set_deadline(&mut self, deadline: Deadline) {
        self.server.deadline = deadline;
    }

    fn has_survived(&self) -> bool {
        self.server.was_blocked
    }

    fn ping(&mut self) -> Result<()> {
        self.server.ping()
    }

    fn unix_ms(&mut self) -> Result<i64> {
        Ok(Info::read(&mut self.server)?.now_ms)
    }

    fn commit(&mut self, Batch { changes, claims, was_blocked }: &Batch) -> Result<Committed> {
        let committed = match changes.is_empty() {
            true => self
                .claim(claims)
                .map(|claims| Committed::Yes(Answers { claims, ..Answers::default() })),
            false => self.change(changes, *was_blocked),
        };
        match committed {
            Err(Error::Unavailable(why)) if self.server.was_blocked => Ok(Committed::Blocked(why)),
            committed => committed,
        }
    }

    fn next_visible(&mut self, queues: &[QueueName]) -> Result<Vec<Result<Option<i64>>>> {
        let mut waits = Vec::with_capacity(queues.len());
        for queues in queues.chunks(MAX_WATCHED) {
            waits.extend(self.look_next(queues)?.into_iter().map(Ok));
        }
        Ok(waits)
    }

    fn select(
        &mut self,
        queue: &QueueName,
        selection: &Selection,
        room: usize,
    ) -> Result<Vec<Row>> {
        self.look_at(queue, selection, room)
    }

    fn count_phases(&mut self, queue: &QueueName) -> Result<[PhaseCount; 4]> {
        self.look_count(queue)
    }

    fn setting(&mut self, queue: &QueueName) -> Result<Setting> {
        self.look_setting(queue)
    }

    fn schedules(&mut self, queue: &QueueName, only_due: bool) -> Result<Vec<ScheduleRow>> {
        self.look_schedules(queue, only_due)
    }

    fn queues(&mut self) -> Result<Vec<Vec<u8>>> {
        self.look_queues()
    }

    fn read_counter(&mut self, key: &CounterKey) -> Result<Option<i64>> {
        self.look_counter(key)
    }

    fn change_counter(&mut self, key: &CounterKey, change: CounterChange) -> Result<Option<i64>> {
        self.count(key, change)
    }

    fn try_counters(&mut self, trial: &CounterTrial) -> Result<()> {
        self.try_counter(trial)
    }

    fn counters(&mut self) -> Result<Vec<Counter>> {
        self.look_counters()
    }

    fn diagnostics(&mut self) -> Result<Vec<Diagnostic>> {
        let faults = Inventory::read(&mut self.server)?.faults(&self.info);
        let repair = |fault| Diagnostic::warning("schema", fault, "Run `dueq migrate`.");
        let disabled = Part::ALL.into_iter().filter_map(|part| self.info.check_enabled(part).err());
        let note = |error: Error| Diagnostic {
            is_warning: false,
            ..Diagnostic::warning("schema", error.to_string(), "The other parts work without it.")
        };
        Ok(faults.into_iter().map(repair).chain(disabled.map(note)).collect())
    }
}
