//! Asks when some queues will next have something.

use super::Store;
use crate::Result;
use crate::store::contract::QueueName;
use crate::time::Deadline;
use std::collections::BTreeMap;
use std::time::Duration;

impl Store {
    /// How long it is until a claim would find something in each queue. It fails if every look does.
    /// The caller holds a fork pass.
    pub(super) fn try_look(
        &self,
        names: &[QueueName],
        deadline: Deadline,
    ) -> Result<Vec<Result<Duration>>> {
        let mut shards = BTreeMap::<_, Vec<_>>::new();
        for (place, name) in names.iter().enumerate() {
            shards.entry(self.0.backend.shard_of(name)).or_default().push(place);
        }
        // A shard that is silent must leave time for the others.
        let share = if shards.len() > 1 { self.timeout() / 4 } else { Duration::MAX };
        let mut waits = vec![Ok(Duration::MAX); names.len()];
        for places in shards.into_values() {
            let own_deadline = Deadline::after(share).min(deadline);
            let part = Vec::from_iter(places.iter().map(|&place| names[place].clone()));
            let found =
                self.try_read(own_deadline, move |connection| connection.next_visible(&part));
            let found = found.unwrap_or_else(|error| vec![Err(error); places.len()]);
            for (place, millis) in places.into_iter().zip(found) {
                waits[place] = millis.map(|millis| {
                    millis
                        .map_or(Duration::MAX, |millis| Duration::from_millis(millis.max(0) as u64))
                });
            }
        }
        match &waits[..] {
            [Err(error), ..] if waits.iter().all(Result::is_err) => Err(error.clone()),
            _ => Ok(waits),
        }
    }
}
