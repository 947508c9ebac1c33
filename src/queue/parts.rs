//! Changes that need not be one commit, so that one message cannot hold up the rest.

use super::Queue;
use crate::store::contract::{Action, Change, Committed, MAX_BATCH};
use crate::store::runtime::Company;
use crate::time::Deadline;
use crate::{Error, Result};

/// What came of one change.
pub(crate) enum Tried {
    Made,
    /// The delivery has ended, or the message has changed.
    Lost,
    /// Another transaction has locked the message, and nothing was done. The text is the store's.
    Blocked(String),
}

impl Tried {
    /// Adds a commit's answers to `tried`, up to any that is a failure.
    pub fn add_all(answers: Vec<Result<()>>, tried: &mut Vec<Self>) -> Result<()> {
        for answer in answers {
            tried.push(match answer {
                Ok(()) => Self::Made,
                Err(error) if error.is_failure() => return Err(error),
                Err(_) => Self::Lost,
            });
        }
        Ok(())
    }
}

impl Queue {
    /// Tries actions of one kind on receipts, and adds what came of each to `tried`. After a
    /// failure, `tried` covers those that came before it.
    pub(crate) fn apply_in_parts(&self, actions: &[Action], tried: &mut Vec<Tried>) -> Result<()> {
        let changes: Vec<_> = actions.iter().map(|action| self.change(action.clone())).collect();
        self.change_in_parts(&changes, tried)
    }

    /// As `apply_in_parts`, for changes of any queues whose commits this one's may share.
    pub(crate) fn change_in_parts(&self, changes: &[Change], tried: &mut Vec<Tried>) -> Result<()> {
        let halve_until = Deadline::after(self.store_timeout() / 4);
        changes
            .chunks(MAX_BATCH)
            .try_for_each(|part| self.apply_part(part, Company::Shared, halve_until, tried))
    }

    /// Tries an action that was blocked before. It shares no commit, since it may be blocked again.
    pub(crate) fn apply_alone(&self, action: Action) -> Result<Tried> {
        let mut tried = Vec::new();
        self.apply_part(&[self.change(action)], Company::Alone, Deadline::Never, &mut tried)?;
        Ok(tried.swap_remove(0))
    }

    /// A batch that is blocked is halved to find the locked messages, but only until `halve_until`,
    /// since the whole table may be locked. It is also halved if the store refuses it,
    /// since a full disk may still have room for a smaller one.
    fn apply_part(
        &self,
        part: &[Change],
        company: Company,
        halve_until: Deadline,
        tried: &mut Vec<Tried>,
    ) -> Result<()> {
        let halve = |tried: &mut Vec<Tried>| {
            let mut halves = part.chunks(part.len().div_ceil(2));
            halves.try_for_each(|half| self.apply_part(half, Company::Alone, halve_until, tried))
        };
        match self.0.store.change_unless_blocked(part, company) {
            Ok(Committed::Blocked(_)) if part.len() > 1 && !halve_until.has_passed() => {
                halve(tried)?
            }
            Err(Error::Store(_)) if part.len() > 1 => halve(tried)?,
            Ok(Committed::Blocked(why)) => {
                tried.extend(part.iter().map(|_| Tried::Blocked(why.clone())))
            }
            Ok(Committed::Yes(answers)) => Tried::add_all(answers.changes, tried)?,
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
