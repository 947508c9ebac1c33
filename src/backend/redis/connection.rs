//! Each round trip, as one atomic script.

use super::address::Topology;
use super::keys::{self, ORDERS_KEY, STARTED_KEY, VERSION_KEY};
use super::route::Route;
use super::scan::QueueScan;
use super::scripts::{self, Lua, Need};
use super::wire::{self, parse};
use super::{Shared, diagnostics, failure, safety};
use crate::store::contract::{
    self, Action, Answers, Batch, Claim, Committed, Connection, Counter, CounterChange, CounterKey,
    Limit, PhaseCount, Purpose, QueueName, REVISION, Row, ScheduleRow, Selection, Setting, Version,
};
use crate::{Diagnostic, Error, Result};
use redis::{Cmd, FromRedisValue, RedisError, Value};
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct RedisConnection {
    pub route: Route,
    pub shared: Arc<Shared>,
}

impl RedisConnection {
    /// `None` until a library has upgraded every queue, which includes finding that there are none.
    pub fn store_version(&mut self) -> Result<Option<Version>> {
        let mut command = redis::cmd("HMGET");
        command.arg((VERSION_KEY, "version", "revision", "min_library"));
        Ok(match self.query(&command)? {
            (Some(format), Some(revision), Some(min_library)) => {
                Some(Version { format, revision, min_library })
            }
            (format, ..) => format.map(Version::of_format),
        })
    }

    /// If a crash or a failover undoes this, the next open only searches for queues again.
    pub fn upgrade_store(&mut self) -> Result<()> {
        self.query(&scripts::call(Lua::UpgradeStore, &[VERSION_KEY.into()], Need::Relaxed))
    }

    /// Gives the number of its messages, or 0 if it was up to date.
    pub fn upgrade_queue(&mut self, queue: &QueueName) -> Result<u64> {
        self.query(&self.on_queue(Lua::UpgradeQueue, queue, Need::Write))
    }

    fn on_counters(&mut self, lua: Lua, need: Need) -> Result<Cmd> {
        if !self.is_single() {
            return Err(self.explain(&safety::no_counters()));
        }
        Ok(scripts::call(lua, &[VERSION_KEY, ORDERS_KEY, STARTED_KEY].map(Into::into), need))
    }

    pub fn create_counters(&mut self) -> Result<()> {
        // A server that is unsynced or replicated today may be fit for counters tomorrow.
        self.query(&scripts::call(Lua::CreateCounters, &[ORDERS_KEY.into()], Need::Relaxed))
    }

    pub fn next_queues(&mut self, scan: &mut QueueScan) -> Result<Option<Vec<Vec<u8>>>> {
        scan.next_page(&mut self.route).map_err(|error| match error.code() {
            // The command has been renamed away, which is another way to forbid it.
            Some("ERR") => Error::Denied(self.explain(&error).to_string()),
            _ => self.explain(&error),
        })
    }

    pub fn is_single(&self) -> bool {
        matches!(self.shared.finder.address.topology, Topology::Single)
    }

    fn on_queue(&self, lua: Lua, queue: &QueueName, need: Need) -> Cmd {
        scripts::call(lua, &keys::keys_of(queue), self.shared.need(need))
    }

    fn query<T: FromRedisValue>(&mut self, command: &Cmd) -> Result<T> {
        let answer = command.query(self.route.connection());
        parse(answer.map_err(|error| self.explain(&error))?)
    }

    pub(super) fn explain(&self, error: &RedisError) -> Error {
        failure::explain(error, &self.shared.finder.address)
    }
}

impl Connection for RedisConnection {
    fn ping(&mut self) -> Result<()> {
        for master in 0..self.route.masters() {
            self.route
                .ask_master(master, &redis::cmd("PING"))
                .map_err(|error| self.explain(&error))?;
        }
        Ok(())
    }

    fn unix_ms(&mut self) -> Result<i64> {
        let time =
            self.route.ask_master(0, &redis::cmd("TIME")).map_err(|error| self.explain(&error))?;
        let (seconds, micros): (i64, i64) = parse(time)?;
        Ok(seconds * 1000 + micros / 1000)
    }

    fn commit(&mut self, Batch { changes, claims, .. }: &Batch) -> Result<Committed> {
        let queue = changes.first().map_or_else(|| &claims[0].queue, |change| &change.queue);
        let sends = changes.iter().filter_map(|change| change.action.sent_bytes()).count();
        let repeats =
            changes.iter().filter(|change| matches!(change.action, Action::Repeat(..))).count();
        let token = contract::new_token();
        // A batch with a send always writes, and a claim that finds nothing promises nothing.
        let need = if sends > 0 || changes.is_empty() { Need::Write } else { Need::Lookup };
        let mut command = self.on_queue(Lua::Apply, queue, need);
        command.arg(queue.as_bytes()).arg((
            token,
            sends,
            sends + repeats,
            self.shared.may_upgrade(),
        ));
        changes.iter().for_each(|change| wire::push(&mut command, &change.action));
        for Claim { max, room, policy, .. } in claims {
            command.arg((
                "claim",
                max,
                room,
                policy.lease_ms,
                policy.last_attempt,
                policy.counts_suspects,
            ));
        }
        let mut answers = self.query::<Vec<Value>>(&command)?.into_iter();
        let changes = answers.by_ref().take(changes.len());
        let changes = changes.map(|status| contract::Status(parse(status)?).outcome()).collect();
        let claims = answers.map(|answer| wire::claimed(answer, token)).collect();
        // The script has published a notice if a group advanced.
        Ok(Committed::Yes(Answers { changes, claims, advanced: Vec::new() }))
    }

    fn next_visible(&mut self, queues: &[QueueName]) -> Result<Vec<Result<Option<i64>>>> {
        self.look_next(queues)
    }

    fn select(
        &mut self,
        queue: &QueueName,
        selection: &Selection,
        room: usize,
    ) -> Result<Vec<Row>> {
        let is_range = matches!(selection, Selection::Range { .. });
        let need = if is_range { Need::Read } else { Need::Lookup };
        let mut command = self.on_queue(Lua::Select, queue, need);
        match *selection {
            Selection::Id(id) => command.arg(("id", id, room)),
            Selection::Key(ref key) => command.arg(("key", key.as_bytes(), room)),
            Selection::Range { phase, lapsed, after, max } => {
                command.arg(("range", phase as i64, lapsed, after, max))
            }
        };
        self.query::<Vec<Value>>(&command)?.into_iter().map(wire::row).collect()
    }

    fn count_phases(&mut self, queue: &QueueName) -> Result<[PhaseCount; 4]> {
        // Leases are read a page at a time, since a long script would hold up the whole server.
        let (mut counts, mut page) = ([PhaseCount::default(); 4], 0);
        loop {
            let mut command = self.on_queue(Lua::CountPhases, queue, Need::Read);
            let (phases, has_more): ([[i64; 4]; 4], bool) = self.query(command.arg(page))?;
            for (count, [all, lapsed, oldest_age_ms, lease_age_ms]) in counts.iter_mut().zip(phases)
            {
                let oldest_lease_age_ms = count.oldest_lease_age_ms.max(lease_age_ms);
                *count = PhaseCount { all, lapsed, oldest_age_ms, oldest_lease_age_ms };
            }
            if !has_more {
                return Ok(counts);
            }
            page += 1;
        }
    }

    fn setting(&mut self, queue: &QueueName) -> Result<Setting> {
        let [now_ms, paused_until_ms, count, per_ms] =
            self.query(&self.on_queue(Lua::LookSetting, queue, Need::Read))?;
        Ok(Setting { paused_until_ms, limit: Limit { count, per_ms }, now_ms })
    }

    fn schedules(&mut self, queue: &QueueName, only_due: bool) -> Result<Vec<ScheduleRow>> {
        let mut command = self.on_queue(Lua::ListSchedules, queue, Need::Read);
        self.query::<Vec<Value>>(command.arg(only_due))?.into_iter().map(wire::schedule).collect()
    }

    fn queues(&mut self) -> Result<Vec<Vec<u8>>> {
        self.shared
            .finder
            .find_masters_again(&mut self.route)
            .map_err(|error| self.explain(&error))?;
        let (mut names, mut scan) = (Vec::new(), QueueScan::default());
        while let Some(page) = self.next_queues(&mut scan)? {
            names.extend(page);
        }
        Ok(names)
    }

    fn diagnostics(&mut self) -> Result<Vec<Diagnostic>> {
        let mut found = diagnostics::of_servers(&mut self.route);
        let is_upgraded = |version: Version| version.revision >= REVISION;
        if self.store_version().is_ok_and(|version| !version.is_some_and(is_upgraded)) {
            found.push(diagnostics::not_upgraded());
        }
        Ok(found)
    }

    fn read_counter(&mut self, key: &CounterKey) -> Result<Option<i64>> {
        self.change_counter(
            key,
            CounterChange { floor: 0, add: 0, raise_to: 0, end: 0, start: None },
        )
    }

    fn change_counter(&mut self, key: &CounterKey, change: CounterChange) -> Result<Option<i64>> {
        let CounterChange { floor, add, raise_to, end, start } = change;
        let start = start.map_or(String::new(), |purpose| (purpose as i64).to_string());
        let mut command = self.on_counters(Lua::Counter, Need::Counter)?;
        self.query(command.arg((&*key.0, floor, add, raise_to, end, start)))
    }

    fn counters(&mut self) -> Result<Vec<Counter>> {
        // A scan may give a key twice.
        let (mut counters, mut cursor) = (BTreeMap::new(), 0u64);
        loop {
            let mut command = self.on_counters(Lua::ListCounters, Need::Relaxed)?;
            let page: Vec<(Vec<u8>, Option<i64>, Option<i64>)>;
            (cursor, page) = self.query(command.arg(cursor))?;
            for (key, next, purpose) in page {
                counters.insert(
                    key.clone(),
                    Counter { key, next, purpose: purpose.map(Purpose::stored) },
                );
            }
            if cursor == 0 {
                return Ok(counters.into_values().collect());
            }
        }
    }
}
