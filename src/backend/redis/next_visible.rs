//! Looks at many queues, with one script for each master.

use super::connection::RedisConnection;
use super::route::Route;
use super::scripts::{self, Lua, Need};
use super::{failure, keys};
use crate::store::contract::{MAX_BATCH, QueueName};
use crate::{Error, Result};
use redis::RedisResult;

/// In the order that `next_visible.lua` expects.
const KEYS: [&str; 4] = ["counter", "waiting", "leased", "next_runs"];

type Keys = [Vec<u8>; KEYS.len()];

impl RedisConnection {
    /// A master that is down, or a queue that is refused, fails no other.
    pub(super) fn look_next(&mut self, queues: &[QueueName]) -> Result<Vec<Result<Option<i64>>>> {
        let keys = Vec::from_iter(queues.iter().map(|queue| keys::some_keys_of(queue, KEYS)));
        if let [one] = &keys[..] {
            let waits = self.look_together(&[one]).map_err(|error| self.explain(&error))?;
            return Ok(waits.into_iter().map(Ok).collect());
        }
        let mut by_master = vec![Vec::new(); self.route.masters()];
        (0..keys.len())
            .for_each(|place| by_master[self.route.master_of(&keys[place][0])].push(place));
        let mut waits = vec![Ok(None); keys.len()];
        for places in by_master {
            let mut lost = None;
            // A longer script would hold up the whole server.
            for places in places.chunks(MAX_BATCH) {
                let part = Vec::from_iter(places.iter().map(|&place| &keys[place]));
                let found = self.look_on_master(&part, &mut lost)?;
                places.iter().zip(found).for_each(|(&place, wait)| waits[place] = wait);
            }
        }
        Ok(waits)
    }

    /// Once the master has failed to answer, `lost` says why, and it is asked no more.
    fn look_on_master(
        &mut self,
        queues: &[&Keys],
        lost: &mut Option<Error>,
    ) -> Result<Vec<Result<Option<i64>>>> {
        if let Some(error) = lost {
            return Ok(vec![Err(error.clone()); queues.len()]);
        }
        match self.look_together(queues) {
            Ok(waits) => Ok(waits.into_iter().map(Ok).collect()),
            Err(error) if failure::is_unanswered(&error) && self.route.masters() == 1 => {
                Err(self.explain(&error))
            }
            Err(error) if failure::is_unanswered(&error) => {
                *lost = Some(Error::Unavailable(self.explain(&error).to_string()));
                let route = self.shared.finder.route(self.shared.need(Need::Write));
                self.route = route.map_err(|error| self.explain(&error))?;
                self.look_on_master(queues, lost)
            }
            Err(error) if queues.len() == 1 => Ok(vec![Err(match self.explain(&error) {
                Error::InDoubt(why) => Error::Unavailable(why),
                error => error,
            })]),
            // A slot has moved, or a proxy takes no keys of several shards. A queue alone is always routed well.
            Err(_) => {
                self.route.find_masters_again().map_err(|error| self.explain(&error))?;
                let alone = queues.iter().map(|queue| self.look_on_master(&[queue], lost));
                Ok(alone.collect::<Result<Vec<_>>>()?.concat())
            }
        }
    }

    /// A cluster takes declared keys of one slot only, and lets a script read its node's other keys.
    fn look_together(&mut self, queues: &[&Keys]) -> RedisResult<Vec<Option<i64>>> {
        let keys = Vec::from_iter(queues.iter().flat_map(|keys| keys.iter().cloned()));
        let (declared, others) =
            keys.split_at(if self.is_cluster() { KEYS.len() } else { keys.len() });
        let mut command = scripts::call(Lua::NextVisible, declared, self.shared.need(Need::Read));
        others.iter().for_each(|key| _ = command.arg(&key[..]));
        command.query(self.route.connection())
    }

    fn is_cluster(&self) -> bool {
        matches!(self.route, Route::Cluster { .. })
    }
}
