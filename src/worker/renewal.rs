//! Renews the leases of all the consumers of one store.

use super::lease_keeper::Client;
use crate::queue::Tried;
use crate::store::contract::{Change, Committed, MAX_BATCH};
use crate::store::runtime::Company;
use crate::time::Deadline;
use crate::wait::lock;
use crate::{Error, Message, Result, Store};
use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

const LEAST_PATIENCE: Duration = Duration::from_secs(1);

/// It gives false if some could not reach the store, and are to be tried again soon. It does not
/// wait for that, since another queue may be on a server that works.
pub fn renew_all(store: &Store, clients: &[Arc<Client>]) -> bool {
    let mut due = Vec::new();
    for client in clients {
        client.visit(|consumer| {
            due.extend(consumer.leases.to_renew().into_iter().map(|message| (&**client, message)))
        });
    }
    due.sort_by(|(_, one), (_, other)| one.queue_name().cmp(other.queue_name()));
    let shared = due.chunk_by(|(_, one), (_, next)| {
        store.mixes_queues() || one.queue_name() == next.queue_name()
    });
    let (mut silent, mut is_done) = (HashSet::new(), true);
    for batch in shared.flat_map(|alike| alike.chunks(MAX_BATCH)) {
        let queue = batch[0].1.queue();
        let shard = store.shard_of(queue.name());
        if silent.contains(&shard) {
            is_done = false;
        } else if batch.iter().any(|(client, _)| client.is_kept()) {
            // A shard that is silent must not use up the leases on the others.
            let patience = shard.map_or(Duration::MAX, |_| (queue.lease() / 6).max(LEAST_PATIENCE));
            if let Err(Error::Unavailable(_) | Error::InDoubt(_)) = renew(store, batch, patience) {
                silent.insert(shard);
                is_done = false;
            }
        }
    }
    is_done
}

fn renew(store: &Store, batch: &[(&Client, Message)], patience: Duration) -> Result<()> {
    let renewal = |message: &Message| message.queue().change(message.renew_action());
    let changes: Vec<Change> = batch.iter().map(|(_, message)| renewal(message)).collect();
    let (began, deadline, mut tried) =
        (Instant::now(), Deadline::after(patience.min(store.timeout())), Vec::new());
    let result = match store.try_changes(changes.clone(), Company::Shared, deadline) {
        Ok(Committed::Yes(answers)) => Tried::add_all(answers.changes, &mut tried),
        Ok(Committed::Blocked(_)) | Err(Error::Store(_)) => {
            batch[0].1.queue().change_in_parts(&changes, &mut tried)
        }
        Err(error) => Err(error),
    };
    let is_postponed = matches!(result, Err(Error::Unavailable(_)));
    let mut tried = tried.into_iter();
    for ((client, message), change) in batch.iter().zip(changes) {
        let tried = tried.next();
        if !is_postponed || tried.is_some() {
            message.mark_renewed(began);
        } else if message.lease_age() < message.queue().lease() / 3 + store.timeout() {
            // Any other call would still be trying, so this is no outage yet.
            continue;
        }
        client.visit(|consumer| {
            consumer.report_renewal(message.queue(), &result);
            match tried {
                Some(Tried::Blocked(_)) => {
                    lock(&consumer.leases.blocked).push_back((message.clone(), change.action))
                }
                Some(tried) => note(message, &tried),
                None => {}
            }
        });
    }
    result
}

/// A message that has been lost to another receiver, or removed, must not be shown any more.
pub fn note(message: &Message, tried: &Tried) {
    if matches!(tried, Tried::Lost) && message.shown_at().is_none() {
        message.mark_ended();
    }
}
