//! An asynchronous call, and one try at a batch of them.

use crate::store::contract::{Change, Committed, QueueName};
use crate::store::runtime::Company;
use crate::time::Deadline;
use crate::{Error, Numbered, OrderId, Orders, Result, Sequence, Store};
use std::ptr;
use std::time::Instant;

/// What came of one asynchronous call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The tag that the call was submitted with.
    pub tag: usize,
    /// What the blocking call would have given.
    pub result: Result<Answer>,
}

/// What a call gives when it succeeds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// For a send, a cancel or a reschedule.
    Done,
    /// For an order number.
    Order(OrderId),
    /// For a number of a sequence.
    Number(Numbered),
}

pub struct Call {
    pub work: Work,
    pub tag: usize,
    pub submitted: Instant,
}

pub enum Work {
    Change(Change),
    /// The id has its fields, and no number yet.
    Order(Orders, OrderId),
    Number(Sequence),
}

/// Calls with equal keys keep their order, and may share a round trip.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum LaneKey {
    AllQueues,
    Queue(QueueName),
    /// The address of an issuer, which its calls keep alive.
    Numbers(usize),
}

pub enum Tried {
    /// The store has made these, and given an answer for each.
    Committed(Vec<Result<Answer>>),
    /// Nothing was done, since one of them needs a row that is locked.
    Blocked(String),
    Failed(Error),
}

impl Work {
    pub fn lane(&self, store: &Store) -> LaneKey {
        match self {
            Self::Change(_) if store.mixes_queues() => LaneKey::AllQueues,
            Self::Change(change) => LaneKey::Queue(change.queue.clone()),
            Self::Order(orders, _) => LaneKey::Numbers(ptr::from_ref(orders.issuer()).addr()),
            Self::Number(sequence) => LaneKey::Numbers(ptr::from_ref(sequence.issuer()).addr()),
        }
    }

    pub fn bytes(&self) -> usize {
        self.change().and_then(|change| change.action.sent_bytes()).unwrap_or(0)
    }

    fn change(&self) -> Option<&Change> {
        if let Self::Change(change) = self { Some(change) } else { None }
    }

    fn order_id(&self) -> Option<OrderId> {
        if let Self::Order(_, id) = self { Some(*id) } else { None }
    }
}

/// The calls are of one lane. There may be fewer answers than calls, and the rest are then still to be made.
pub fn try_batch(store: &Store, calls: &[Call], company: Company, deadline: Deadline) -> Tried {
    let works = calls.iter().map(|call| &call.work);
    let answers = match &calls[0].work {
        Work::Change(_) => {
            match store.try_changes(
                works.filter_map(Work::change).cloned().collect(),
                company,
                deadline,
            ) {
                Ok(Committed::Blocked(why)) => return Tried::Blocked(why),
                Ok(Committed::Yes(answers)) => Ok(answers
                    .changes
                    .into_iter()
                    .map(|made| made.map(|()| Answer::Done))
                    .collect()),
                Err(error) => Err(error),
            }
        }
        Work::Order(orders, _) => orders
            .try_many(&Vec::from_iter(works.filter_map(Work::order_id)), deadline)
            .map(|ids| ids.into_iter().map(|id| Ok(Answer::Order(id))).collect()),
        Work::Number(sequence) => sequence
            .try_many(calls.len(), deadline)
            .map(|numbers| numbers.into_iter().map(|number| Ok(Answer::Number(number))).collect()),
    };
    answers.map_or_else(Tried::Failed, Tried::Committed)
}
