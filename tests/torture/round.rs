//! One round: client processes on one queue, under a series of faults, and then the check.

use crate::checker::{self, History, Rule};
use crate::client::serial_of;
use crate::delivery_client::{DAY, FIRST_RUN, group_of, limit_for};
use crate::faults::Fault;
use crate::history::{self, Answer, Kind, Operation};
use crate::host::Habit;
use crate::joined;
use crate::shim::Shim;
use crate::soak::Soak;
use crate::support::redis_servers::Redis;
use crate::support::{Proxy, Server, Target, eventually, ms, unique_name};
use dueq::{Entry, MAX_BATCH, Queue, QueueOptions, State, Timeout};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};
use tempfile::TempDir;

/// What a loaded machine may add to a call.
const SCHEDULING_SLACK: Duration = ms(2000);

pub enum Site<'a> {
    File(PathBuf),
    /// The server, if it is ours to kill.
    Network(Option<&'a Server>),
    Redis(&'a Redis),
}

#[derive(Clone)]
pub struct Plan {
    /// Each kind of fault, and its weight.
    pub faults: Vec<(Fault, usize)>,
    /// The round goes on until it has had both.
    pub least_faults: u64,
    pub least_operations: u64,
    pub clients: usize,
    pub threads: usize,
    /// How many threads of each client also make transactions of their own.
    pub joining: usize,
    /// The clients also use groups, priorities, the pause and a schedule.
    pub has_groups: bool,
    pub between_faults: Duration,
    pub timeout: Duration,
    pub relaxed: bool,
}

pub struct Report {
    pub faults: BTreeMap<Fault, u64>,
    pub operations: u64,
    pub calls: u64,
    pub done: u64,
    pub unknown: u64,
    pub keys: BTreeSet<u64>,
    /// How many of the clients' own transactions committed.
    pub commits: usize,
    /// How many deliveries were of a message with a group, and of a run, and how many pauses, deferrals and moves there were.
    pub delivery: [usize; 5],
    pub soak: Soak,
    pub violations: Vec<(Rule, Vec<Operation>)>,
}

pub struct Round<'a> {
    pub site: Site<'a>,
    pub shim: &'a Shim,
    pub proxy: Option<Proxy>,
    /// Only a power cut kills the first, so that its resources can be watched.
    pub clients: Vec<Client>,
    pub random: Rng,
    pub history: History,
    pub plan: &'a Plan,
    url: String,
    queue: String,
    pub directory: TempDir,
    started: u64,
}

pub struct Client(pub Child);

impl Drop for Client {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

pub fn run(target: &dyn Target, site: Site, shim: &Shim, plan: &Plan, seed: u64) -> Report {
    drop(target.store());
    if plan.joining > 0 {
        target.connect().unwrap().run(joined::CREATE_TABLE);
    }
    let proxy = (!matches!(site, Site::File(_))).then(|| Proxy::to(target));
    let url = proxy.as_ref().map_or(target.url(), |proxy| proxy.url.clone());
    let history = History {
        deadline: (plan.timeout + SCHEDULING_SLACK).as_micros() as u64,
        has_groups: plan.has_groups,
        limit: plan.has_groups.then(|| limit_for(&target.url())),
        ..History::default()
    };
    let (random, queue, directory) = (Rng::with_seed(seed), unique_name(), TempDir::new().unwrap());
    let mut round = Round {
        site,
        shim,
        proxy,
        clients: Vec::new(),
        random,
        history,
        plan,
        url,
        queue,
        directory,
        started: seed << 16,
    };
    round.start_clients();

    let (mut faults, mut soak) = (BTreeMap::new(), Soak::default());
    let weighted: Vec<_> =
        plan.faults.iter().flat_map(|&(fault, weight)| vec![fault; weight]).collect();
    // Each kind comes once before chance takes over.
    let mut first = plan.faults.iter().map(|(fault, _)| *fault);
    while faults.values().sum::<u64>() < plan.least_faults
        || !round.has_operations(plan.least_operations)
    {
        thread::sleep(plan.between_faults.mul_f64(2.0 * round.random.f64()));
        let fault = first.next().unwrap_or_else(|| weighted[round.random.usize(..weighted.len())]);
        if fault.inflict(&mut round) {
            *faults.entry(fault).or_default() += 1;
        }
        soak.sample(round.clients[0].0.id(), &round.site);
    }
    round.finish(target, faults, soak)
}

impl Round<'_> {
    pub fn start_clients(&mut self) {
        while self.clients.len() < self.plan.clients {
            self.started += 1;
            let Plan { threads, timeout, relaxed, joining, .. } = self.plan;
            let mut command = Command::new(env::current_exe().unwrap());
            command.args(["client", &self.url, &self.queue]).arg(self.directory.path());
            command.args([
                self.started.to_string(),
                threads.to_string(),
                timeout.as_millis().to_string(),
                relaxed.to_string(),
                joining.to_string(),
                self.plan.has_groups.to_string(),
            ]);
            let has = |fault| self.plan.faults.iter().any(|(planned, _)| *planned == fault);
            if has(Fault::ClockStep) {
                command.env("SHIM_SKEW", ["0", "0", "3600", "-3600"][self.started as usize % 4]);
            }
            if has(Fault::PowerCut) {
                command.env("SHIM_POWER", "1");
            }
            self.clients.push(Client(
                command
                    .env("TZ", "UTC0")
                    .stdin(Stdio::piped())
                    .stdout(Stdio::piped())
                    .spawn()
                    .unwrap(),
            ));
        }
    }

    /// Waits until each has opened the store and done this.
    pub fn ask_clients(&mut self, habit: Habit) {
        for Client(client) in &mut self.clients {
            client.stdin.as_mut().unwrap().write_all(&[habit as u8]).unwrap();
        }
        for Client(client) in &mut self.clients {
            client.stdout.as_mut().unwrap().read_exact(&mut [0]).expect("a client died by itself");
        }
    }

    fn has_operations(&self, count: u64) -> bool {
        history::operations_at_least(self.directory.path()) >= count
    }

    fn finish(mut self, target: &dyn Target, faults: BTreeMap<Fault, u64>, soak: Soak) -> Report {
        self.shim.set_clock_offset(0);
        for Client(client) in &mut self.clients {
            self.history.survivors.push((client.id(), history::now()));
            drop(client.stdin.take());
        }
        for Client(client) in &mut self.clients {
            eventually("a client to recover and finish", || client.try_wait().unwrap().is_some());
            assert!(client.wait().unwrap().success(), "a client failed: {:?}", client.wait());
        }
        self.proxy = None;
        read_stored(
            &Queue::open(&target.store(), &self.queue, &QueueOptions::default()).unwrap(),
            &mut self.history,
        );
        if self.plan.joining > 0 {
            self.history.own_rows = joined::rows(target.connect().unwrap());
        }

        let (operations, calls) = history::read(self.directory.path());
        let keys = operations
            .iter()
            .filter(|op| op.kind == Kind::Order && op.subject > 0)
            .map(|op| op.subject / 100_000_000)
            .collect();
        let [done, unknown] = [Answer::Done, Answer::Unknown]
            .map(|answer| operations.iter().filter(|op| op.answer == answer).count() as u64);
        let (count, commits) = (operations.len() as u64, self.history.own_rows.len());
        let done_by =
            |kind| operations.iter().filter(move |op| (op.kind, op.answer) == (kind, Answer::Done));
        let delivery = [
            done_by(Kind::Receive)
                .filter(|op| self.plan.has_groups && group_of(op.subject) > 0)
                .count(),
            done_by(Kind::Receive).filter(|op| op.subject >= FIRST_RUN).count(),
            done_by(Kind::Pause).count(),
            done_by(Kind::Defer).count(),
            done_by(Kind::Move).count(),
        ];
        let violations = checker::check(History { operations, ..self.history });
        Report {
            faults,
            operations: count,
            calls,
            done,
            unknown,
            keys,
            commits,
            delivery,
            soak,
            violations,
        }
    }
}

/// Records each message that the queue has, and which of them are behind.
fn read_stored(queue: &Queue, history: &mut History) {
    let note = |history: &mut History, entry: &Entry| {
        let entry = queue.find_id(entry.id()).unwrap();
        history.stored.push((serial_of(entry.body().unwrap(), entry.due_unix_ms()), entry.id()));
    };
    if history.has_groups {
        queue.pause(None).unwrap();
        // They are read in the order of a purge, so that time moves none out of sight.
        let mut entries = BTreeMap::new();
        for state in [State::Behind, State::Leased, State::Delayed, State::Ready, State::Dead] {
            let mut after = None;
            while let page @ [.., last] = &queue.list(state, after, MAX_BATCH).unwrap()[..] {
                after = Some((last.visible_unix_ms(), last.id()));
                entries.extend(page.iter().map(|entry| (entry.id(), entry.clone())));
            }
        }
        entries.values().for_each(|entry| note(history, entry));
        history
            .behind
            .extend(entries.values().filter(|entry| entry.state() == State::Behind).map(Entry::id));
        let is_far_off = |entry: &&Entry| {
            entry.visible_unix_ms() > crate::support::unix_ms() + DAY.as_millis() as i64 / 2
        };
        history.waiting_long.extend(entries.values().filter(is_far_off).map(Entry::id));
        return;
    }
    while queue.stats().unwrap() != dueq::Stats::default() {
        let messages = queue.receive_many(MAX_BATCH, Timeout::ZERO).unwrap_or_default();
        history
            .stored
            .extend(messages.iter().map(|message| (serial_of(message.body(), 0), message.id())));
        dueq::Message::ack_many(&messages.iter().collect::<Vec<_>>()).unwrap();
        for state in [State::Delayed, State::Leased, State::Dead] {
            for entry in queue.list(state, None, MAX_BATCH).unwrap() {
                note(history, &entry);
                queue.purge(&entry).unwrap();
            }
        }
    }
}
