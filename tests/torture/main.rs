//! Real processes against real servers, with things going wrong, and a check of all that they saw.
//!
//! `make test` runs a slice, and `make torture` the long form. DUEQ_TORTURE_SEED picks the calls
//! and faults; their timing is the machine's.

#[allow(dead_code, unused_imports, unused_macros)]
#[path = "../support/mod.rs"]
mod support;

mod accidents;
mod async_client;
mod checker;
mod checker_cases;
mod client;
mod delivery_checker;
mod delivery_client;
mod faults;
mod history;
mod host;
mod joined;
mod round;
mod shim;
mod soak;

use accidents::Accident::*;
use checker::Rule;
use faults::Fault::{self, *};
use libtest_mimic::{Arguments, Trial};
use round::{Plan, Report, Site};
use shim::Shim;
use std::env;
use std::process::ExitCode;
use std::sync::Arc;
use support::redis_servers::Redis;
use support::sql::{Sql, loopback_port};
use support::{Sqlite, Target, ms};

const OF_CLIENTS: [(Fault, usize); 3] = [(KillClient, 60), (StopClient, 80), (TooManyFiles, 10)];
const OF_JOINED_CLIENTS: [(Fault, usize); 4] =
    [(KillClient, 30), (StopClient, 20), (Cut, 40), (CutMidway, 30)];
const OF_NETWORKS: [(Fault, usize); 4] =
    [(Cut, 120), (CutMidway, 80), (Stall, 10), (BrokenLogin, 20)];
const OF_FILES: [(Fault, usize); 3] = [(FullDisk, 20), (ReadOnlyFile, 15), (FailedSync, 15)];
const OF_SERVERS: [(Fault, usize); 3] = [(KillServer, 2), (FullDisk, 1), (ReadOnlyFile, 1)];
const ACCIDENTS_TO_FILES: [(Fault, usize); 8] = [
    (Accident(ReadFiles), 30),
    (Accident(CloseDescriptors), 30),
    (Accident(PauseCheckpoints), 30),
    (Accident(RemoveLog), 40),
    (Accident(DamageSideFiles), 20),
    (Accident(RemoveDatabase), 20),
    (Accident(ReplaceDatabase), 20),
    (Accident(LinkDatabase), 20),
];

struct Torture {
    shim: Shim,
    seed: u64,
    is_long: bool,
}

impl Torture {
    /// The counts are those of the long form.
    fn plan(&self, faults: &[&[(Fault, usize)]], least_faults: u64, least_operations: u64) -> Plan {
        let share = if self.is_long { 1 } else { 25 };
        Plan {
            faults: faults.concat(),
            least_faults: least_faults / share,
            least_operations: least_operations / share / share,
            clients: 4,
            threads: 6,
            joining: 0,
            has_groups: false,
            between_faults: ms(15),
            timeout: ms(1000),
            relaxed: false,
        }
    }

    fn run(&self, target: &dyn Target, site: Site, plan: &Plan) -> Report {
        let report = round::run(target, site, &self.shim, plan, self.seed);
        let Report { faults, operations, calls, done, unknown, .. } = &report;
        println!("\n  {} faults: {faults:?}", faults.values().sum::<u64>());
        println!(
            "  {operations} operations in {calls} calls: {done} done, {unknown} of unknown outcome"
        );
        report
    }

    fn pass(&self, target: &dyn Target, site: Site, plan: &Plan) -> Report {
        let report = self.run(target, site, plan);
        report.violations.iter().take(5).for_each(|violation| println!("{violation:#?}"));
        assert_eq!(report.violations.len(), 0, "violations, with seed {}", self.seed);
        report
    }

    fn soak(&self, target: &dyn Target, site: Site, plan: &Plan) {
        let soak = self.pass(target, site, plan).soak;
        println!("  peaks of the first and second half: {soak}");
        assert!(soak.is_flat() || !self.is_long);
    }

    /// Clocks an hour apart step back and forth across midnight on 31 December.
    fn new_year(&self, target: &dyn Target, site: Site) {
        let plan = self.plan(&[&[(ClockStep, 9), (KillClient, 1)]], 500, 50_000);
        let plan = Plan {
            clients: 32,
            threads: 1,
            timeout: ms(5000),
            least_operations: plan.least_operations.max(10_000),
            ..plan
        };
        let keys = self.pass(target, site, &plan).keys;
        assert!(keys.is_superset(&[2030, 2031, 20301231, 20310101].into()), "{keys:?}");
    }

    /// A caller's own connection has no timeout, so none of these faults stalls it.
    fn joined(&self, target: &dyn Target, site: Site, plan: Plan) {
        let plan = Plan { threads: 3, joining: 2, timeout: plan.timeout.max(ms(5000)), ..plan };
        let commits = self.pass(target, site, &plan).commits;
        println!("  {commits} transactions committed");
        assert!(commits > 0);
    }

    /// Where it can, it also has callers with transactions of their own.
    fn groups(&self, target: &dyn Target, site: Site, plan: Plan) {
        let joining = usize::from(target.connect().is_some());
        let least_faults = plan.least_faults.max(60);
        let plan = Plan {
            has_groups: true,
            joining,
            least_faults,
            timeout: plan.timeout.max(ms(5000)),
            ..plan
        };
        let [grouped, runs, pauses, deferrals, moves] = self.pass(target, site, &plan).delivery;
        println!(
            "  {grouped} deliveries in groups, {runs} of runs, {pauses} pauses, {deferrals} deferrals, {moves} moves"
        );
        assert!(grouped > 0 && runs > 0 && pauses > 0 && deferrals > 0 && moves > 0);
    }

    fn on_sql_server(&self, faults: &[&[(Fault, usize)]]) -> (Sql, Plan) {
        let sql = Sql::given(dueq::Dialect::SqlServer, &env::var("DUEQ_TEST_SQLSERVER").unwrap());
        let plan = self.plan(faults, 100, 10_000);
        // Babelfish takes about a second to warm each connection up.
        (
            sql,
            Plan { clients: 2, threads: 3, between_faults: ms(1000), timeout: ms(10_000), ..plan },
        )
    }

    fn power_cuts(&self) -> Plan {
        Plan {
            between_faults: ms(40),
            timeout: ms(5000),
            ..self.plan(&[&[(PowerCut, 2), (KillClient, 1)]], 750, 0)
        }
    }
}

const TRIALS: support::Cases<Torture> = &[
    ("checker::each_rule_can_be_broken", |_| checker_cases::each_rule_can_be_broken()),
    ("checker::catches_a_relaxed_store_in_power_cuts", |torture| {
        let (sqlite, plan) =
            (Sqlite::new(), Plan { relaxed: true, least_faults: 30, ..torture.power_cuts() });
        let report = torture.run(&sqlite, Site::File(sqlite.path()), &plan);
        assert!(report.violations.iter().any(|(rule, _)| *rule == Rule::Lost));
        assert!(report.violations.iter().all(|(rule, _)| *rule != Rule::NumberIssuedTwice));
    }),
    ("sqlite::faults", |torture| {
        let sqlite = Sqlite::new();
        torture.soak(
            &sqlite,
            Site::File(sqlite.path()),
            &torture.plan(&[&OF_CLIENTS, &OF_FILES], 3000, 8_000_000),
        );
    }),
    ("sqlite::accidents", |torture| {
        let sqlite = Sqlite::new();
        let plan = torture.plan(&[&OF_CLIENTS, &ACCIDENTS_TO_FILES], 3000, 500_000);
        torture.soak(&sqlite, Site::File(sqlite.path()), &plan);
    }),
    ("sqlite::power_cuts", |torture| {
        let sqlite = Sqlite::new();
        torture.pass(&sqlite, Site::File(sqlite.path()), &torture.power_cuts());
    }),
    ("sqlite::joined", |torture| {
        let sqlite = Sqlite::new();
        let plan = torture.plan(
            &[&[(KillClient, 6), (StopClient, 4), (PowerCut, 2), (FullDisk, 2)]],
            1000,
            200_000,
        );
        torture.joined(&sqlite, Site::File(sqlite.path()), Plan { between_faults: ms(40), ..plan });
    }),
    ("sqlite::groups", |torture| {
        let sqlite = Sqlite::new();
        let plan = torture.plan(
            &[&[(KillClient, 6), (StopClient, 4), (PowerCut, 2), (FullDisk, 2)]],
            1000,
            200_000,
        );
        torture.groups(&sqlite, Site::File(sqlite.path()), Plan { between_faults: ms(40), ..plan });
    }),
    ("sqlite::new_year", |torture| {
        let sqlite = Sqlite::new();
        torture.new_year(&sqlite, Site::File(sqlite.path()));
    }),
    ("mariadb::faults", |torture| {
        let sql = Sql::start_mariadb();
        torture.soak(
            &sql,
            Site::Network(sql.server.as_deref()),
            &torture.plan(&[&OF_CLIENTS, &OF_NETWORKS, &OF_SERVERS], 2500, 300_000),
        );
    }),
    ("mariadb::joined", |torture| {
        let sql = Sql::start_mariadb();
        let plan = torture.plan(&[&OF_JOINED_CLIENTS, &[(KillServer, 1)]], 1000, 100_000);
        torture.joined(
            &sql,
            Site::Network(sql.server.as_deref()),
            Plan { between_faults: ms(40), ..plan },
        );
    }),
    ("mariadb::groups", |torture| {
        let sql = Sql::start_mariadb();
        let plan = torture.plan(&[&OF_JOINED_CLIENTS, &[(KillServer, 1)]], 1000, 100_000);
        torture.groups(
            &sql,
            Site::Network(sql.server.as_deref()),
            Plan { between_faults: ms(40), ..plan },
        );
    }),
    ("mariadb::new_year", |torture| torture.new_year(&Sql::start_mariadb(), Site::Network(None))),
    ("redis::faults", |torture| {
        let redis = Redis::start("auto-aof-rewrite-min-size 8mb");
        torture.soak(
            &redis,
            Site::Network(Some(&redis.0)),
            &torture.plan(&[&OF_CLIENTS, &OF_NETWORKS, &OF_SERVERS], 2500, 1_500_000),
        );
    }),
    // A flush excuses the loss of all that came before it, so rewrites have a round of their own.
    ("redis::flushes", |torture| {
        let (redis, plan) = (
            Redis::start(""),
            torture.plan(&[&OF_CLIENTS, &[(Accident(Flush), 50)]], 750, 100_000),
        );
        torture.pass(&redis, Site::Redis(&redis), &plan);
    }),
    ("redis::rewrites", |torture| {
        let (redis, plan) = (
            Redis::start(""),
            torture.plan(&[&OF_CLIENTS, &[(Accident(Rewrite), 50)]], 750, 100_000),
        );
        torture.pass(&redis, Site::Redis(&redis), &plan);
    }),
    ("redis::groups", |torture| {
        let redis = Redis::start("");
        let plan = torture.plan(&[&OF_CLIENTS, &OF_NETWORKS, &OF_SERVERS], 1000, 200_000);
        torture.groups(
            &redis,
            Site::Network(Some(&redis.0)),
            Plan { between_faults: ms(40), ..plan },
        );
    }),
    ("redis::new_year", |torture| torture.new_year(&Redis::start(""), Site::Network(None))),
    ("sqlserver::faults", |torture| {
        let (sql, plan) = torture.on_sql_server(&[&OF_CLIENTS, &OF_NETWORKS]);
        torture.pass(&sql, Site::Network(None), &plan);
    }),
    ("sqlserver::joined", |torture| {
        let (sql, plan) = torture.on_sql_server(&[&OF_JOINED_CLIENTS]);
        torture.joined(&sql, Site::Network(None), plan);
    }),
    ("sqlserver::groups", |torture| {
        let (sql, plan) = torture.on_sql_server(&[&OF_JOINED_CLIENTS]);
        torture.groups(&sql, Site::Network(None), plan);
    }),
];

fn main() -> ExitCode {
    if let [_, role, arguments @ ..] = &env::args().collect::<Vec<_>>()[..]
        && role == "client"
    {
        client::run(arguments);
        return ExitCode::SUCCESS;
    }
    let seed = env::var("DUEQ_TORTURE_SEED").map_or(1, |seed| seed.parse().unwrap());
    // SAFETY: no thread has been started.
    let shim = unsafe { Shim::install() };
    let torture =
        Arc::new(Torture { shim, seed, is_long: env::var_os("DUEQ_TORTURE_LONG").is_some() });

    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    let has_sql_server =
        env::var("DUEQ_TEST_SQLSERVER").is_ok_and(|given| loopback_port(&given).is_some());
    if !has_sql_server && !arguments.list {
        println!(
            "SKIPPED on sqlserver: DUEQ_TEST_SQLSERVER names no server at 127.0.0.1 with a port"
        );
    }
    let trials = TRIALS.iter().map(|&(name, trial)| {
        let torture = Arc::clone(&torture);
        let run = move || {
            trial(&torture);
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(name.starts_with("sqlserver") && !has_sql_server)
    });
    libtest_mimic::run(&arguments, trials.collect()).exit_code()
}
