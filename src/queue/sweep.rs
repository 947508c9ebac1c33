//! Purges and redrives of many messages. They work in small batches, so that live traffic goes on.
//!
//! A sweep begins at the end of one millisecond of the store's clock. It takes a message only if
//! that was in one of its states then, and has not been sent, moved, claimed, ended or made the
//! first of its group since.

use super::scan::{self, Position, Scan};
use super::{Queue, State, Tried};
use crate::store::contract::{Action, MAX_BATCH, Phase, Row, Selection};
use crate::sys::thread;
use crate::time::Deadline;
use crate::{Error, Result};
use std::mem;
use std::time::Duration;

/// Time moves a message only from leased or delayed to ready or dead, so none slips between them.
/// Those that are behind go first, or removing the first of a group would change the next and so save it.
const ORDER: [State; 5] = [State::Behind, State::Leased, State::Delayed, State::Ready, State::Dead];
/// A coarse clock ticks every 16 ms. One that has stopped is not waited for beyond this.
const TICK_WAIT: Duration = Duration::from_millis(100);
/// A change that is this far in the future was made before the store's clock was set back.
const FAR_AHEAD_MS: i64 = 60_000;
/// With this many messages locked, the whole table probably is, and the sweep waits for them.
const MAX_BLOCKED: usize = 4 * MAX_BATCH;
const BLOCKED_PAUSE: Duration = Duration::from_millis(50);

/// A purge or redrive that has begun. It leaves alone whatever is sent or changed from now on.
#[must_use = "nothing changes until it is run"]
pub struct Sweep {
    queue: Queue,
    states: Vec<State>,
    action: fn(&Row) -> Action,
    /// The last millisecond before it began, or `None` if no message was in those states.
    began_ms: Option<i64>,
}

/// What a running sweep has done, and what it has put off.
struct Tally<'a> {
    changed: u64,
    blocked: Vec<Action>,
    progress: &'a mut dyn FnMut(u64),
}

impl Queue {
    /// Redrives the messages that are dead now, and says how many. `progress` hears of each batch.
    pub fn redrive_all(&self, progress: impl FnMut(u64)) -> Result<u64> {
        self.begin_redrive()?.run(progress)
    }

    /// Removes the messages that are in `state` now and stay in it, and says how many. `progress`
    /// hears of each batch.
    pub fn purge_all(&self, state: State, progress: impl FnMut(u64)) -> Result<u64> {
        self.begin_purge(&[state])?.run(progress)
    }

    /// Begins a redrive of the messages that are dead now.
    pub fn begin_redrive(&self) -> Result<Sweep> {
        Sweep::begin(self, &[State::Dead], |row| Action::Redrive(row.receipt))
    }

    /// Begins a purge of the messages that are in one of `states` now.
    pub fn begin_purge(&self, states: &[State]) -> Result<Sweep> {
        Sweep::begin(self, states, |row| Action::Purge {
            receipt: row.receipt,
            changed_ms: row.changed_ms,
            lapsed: row.visible_ms <= row.now_ms,
        })
    }
}

impl Sweep {
    fn begin(queue: &Queue, states: &[State], action: fn(&Row) -> Action) -> Result<Self> {
        let states = ORDER.into_iter().filter(|state| states.contains(state)).collect();
        let mut sweep = Self { queue: queue.clone(), states, action, began_ms: None };
        sweep.began_ms = sweep.read_clock()?;
        if let Some(began_ms) = sweep.began_ms {
            // Until the clock has ticked, a new change cannot be told from an old one.
            let deadline = Deadline::after(TICK_WAIT);
            while sweep.read_clock()?.is_none_or(|now| now == began_ms) && !deadline.has_passed() {
                thread::sleep(Duration::from_micros(200));
            }
        }
        Ok(sweep)
    }

    /// Does the work, and says how many messages it changed. `progress` hears of each batch.
    /// It fails with `InDoubt` if it stopped part way.
    pub fn run(self, mut progress: impl FnMut(u64)) -> Result<u64> {
        let Some(began_ms) = self.began_ms else { return Ok(0) };
        let mut tally = Tally { changed: 0, blocked: Vec::new(), progress: &mut progress };
        let swept = self
            .parts()
            .try_for_each(|(phase, lapsed)| self.sweep_part(phase, lapsed, began_ms, &mut tally))
            .and_then(|()| self.finish_blocked(&mut tally));
        match (swept, tally.changed) {
            (Ok(()), changed) => Ok(changed),
            (Err(error), 0) => Err(error),
            (Err(error), changed) => {
                Err(Error::InDoubt(format!("it stopped after {changed} messages: {error}")))
            }
        }
    }

    fn parts(&self) -> impl Iterator<Item = (Phase, bool)> {
        self.states.iter().flat_map(|state| state.ranges())
    }

    /// The time comes with a row, since the nodes of a cluster each have their own clock.
    fn read_clock(&self) -> Result<Option<i64>> {
        for (phase, lapsed) in self.parts() {
            if let Some(row) = self.select(phase, lapsed, scan::START, 1)?.first() {
                return Ok(Some(row.now_ms));
            }
        }
        Ok(None)
    }

    fn select(&self, phase: Phase, lapsed: bool, after: Position, max: usize) -> Result<Vec<Row>> {
        let range = Selection::Range { phase, lapsed, after, max };
        self.queue.0.store.select(&self.queue.0.name, &range)
    }

    fn sweep_part(
        &self,
        phase: Phase,
        lapsed: bool,
        began_ms: i64,
        tally: &mut Tally,
    ) -> Result<()> {
        // A row that lapsed after the beginning counts only if its earlier state is swept too.
        let ends_at_beginning = lapsed && !self.states.contains(&State::of(phase, false));
        let mut scan =
            Scan::up_to(if ends_at_beginning { (began_ms, i64::MAX) } else { scan::END });
        let position = |row: &Row| (row.visible_ms, row.receipt.id);
        while let Some((after, last)) = scan.next_page() {
            let page = self.select(phase, lapsed, after, MAX_BATCH)?;
            if page.iter().any(|row| row.now_ms < began_ms) {
                return Err(Error::Unavailable("the store's clock went back".into()));
            }
            let old = page.iter().filter(|row| position(row) <= last && is_older(row, began_ms));
            let actions: Vec<_> = old.map(self.action).collect();
            // A renewal could move a leased message out of a range that was skipped.
            let should_skip = actions.is_empty() && State::of(phase, lapsed) != State::Leased;
            scan.advance(page.get(MAX_BATCH - 1).map(position), should_skip);

            let mut tried = Vec::new();
            let applied = self.queue.apply_in_parts(&actions, &mut tried);
            tally.record(actions.into_iter().zip(tried));
            applied?;
            if tally.blocked.len() >= MAX_BLOCKED {
                self.finish_blocked(tally)?;
            }
        }
        Ok(())
    }

    /// Waits for the locked messages, until none has come free for the store's timeout.
    fn finish_blocked(&self, tally: &mut Tally) -> Result<()> {
        let mut deadline = Deadline::after(self.queue.store_timeout());
        while !tally.blocked.is_empty() {
            thread::sleep(BLOCKED_PAUSE);
            let mut untried = mem::take(&mut tally.blocked).into_iter();
            while let Some(action) = untried.next() {
                let tried = self.queue.apply_alone(action.clone())?;
                match &tried {
                    Tried::Blocked(why) if deadline.has_passed() => {
                        let count = tally.blocked.len() + 1 + untried.len();
                        return Err(Error::Unavailable(format!(
                            "{count} messages stayed locked: {why}"
                        )));
                    }
                    Tried::Blocked(_) => {}
                    _ => deadline = Deadline::after(self.queue.store_timeout()),
                }
                tally.record([(action, tried)]);
            }
        }
        Ok(())
    }
}

impl Tally<'_> {
    fn record(&mut self, results: impl IntoIterator<Item = (Action, Tried)>) {
        let before = self.changed;
        for (action, tried) in results {
            match tried {
                Tried::Made => self.changed += 1,
                Tried::Lost => {}
                Tried::Blocked(_) => self.blocked.push(action),
            }
        }
        if self.changed > before {
            (self.progress)(self.changed - before);
        }
    }
}

/// Whether the row was last changed before the sweep began.
fn is_older(row: &Row, began_ms: i64) -> bool {
    row.changed_ms <= began_ms || row.changed_ms > row.now_ms + FAR_AHEAD_MS
}
