//! Looks at many queues of one master, with one script.

use super::connection::RedisConnection;
use super::route::Route;
use super::scripts::{self, Lua, Need};
use super::{failure, keys};
use crate::store::contract::{MAX_BATCH, QueueName};
use crate::{Error, Result};
use redis::RedisResult;

/// In the order that `next_visible.lua` expects.
const KEYS: [&str; 4] = ["counter", "waiting", "leased", "next_runs"];

impl RedisConnection {
    /// A queue that is refused fails no other.
    pub(super) fn look_next(&mut self, queues: &[QueueName]) -> Result<Vec<Result<Option<i64>>>> {
        let mut waits = Vec::with_capacity(queues.len());
        // A longer script would hold up the whole server.
        for part in queues.chunks(MAX_BATCH) {
            match self.look_together(part) {
                Ok(found) => waits.extend(found.into_iter().map(Ok)),
                Err(error) if queues.len() == 1 || failure::is_unanswered(&error) => {
                    return Err(self.explain(&error));
                }
                // A slot has moved, or a proxy takes no keys of several shards. A queue alone is always routed well.
                Err(_) => {
                    self.shared
                        .finder
                        .find_masters_again(&mut self.route)
                        .map_err(|error| self.explain(&error))?;
                    for queue in part.chunks(1) {
                        waits.push(match self.look_together(queue) {
                            Err(error) if failure::is_unanswered(&error) => {
                                return Err(self.explain(&error));
                            }
                            Err(error) => Err(self.refusal(&error)),
                            Ok(found) => Ok(found.first().copied().flatten()),
                        });
                    }
                }
            }
        }
        Ok(waits)
    }

    /// A cluster takes declared keys of one slot only, and lets a script read its node's other keys.
    fn look_together(&mut self, queues: &[QueueName]) -> RedisResult<Vec<Option<i64>>> {
        let keys = Vec::from_iter(queues.iter().flat_map(|queue| keys::some_keys_of(queue, KEYS)));
        let is_cluster = matches!(self.route, Route::Cluster { .. });
        let (declared, others) = keys.split_at(if is_cluster { KEYS.len() } else { keys.len() });
        let mut command = scripts::call(Lua::NextVisible, declared, self.shared.need(Need::Read));
        others.iter().for_each(|key| _ = command.arg(&key[..]));
        command.query(self.route.connection())
    }

    /// A look changes nothing, so it is never in doubt.
    fn refusal(&self, error: &redis::RedisError) -> Error {
        match self.explain(error) {
            Error::InDoubt(why) => Error::Unavailable(why),
            error => error,
        }
    }
}
