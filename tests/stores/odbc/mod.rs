//! The ODBC store: on a throwaway MariaDB, and on any servers that the environment names.

mod classic;
mod connections;
mod counter;
mod delivery;
mod innodb;
mod innodb_groups;
mod joining;
mod locks;
mod mariadb;
mod mariadb_settings;
mod mysql;
mod parts;
mod permissions;
mod procedures;
mod program;
mod programs;
mod repair;
mod schema;
mod sql_server;
mod transactions;
mod tsql_races;

use crate::conformance::{self};
use crate::support::sql::{self, Session, Sql};
use crate::support::{Group, Suite};
use crate::{event_loop, network, network_loops, network_programs};
use dueq::Dialect;
use std::env;

pub fn register(suite: &mut Suite) {
    any_server(suite.group("mariadb", Sql::start_mariadb))
        .shared(&[network::CASES, network_loops::CASES])
        .with_programs(|group| {
            group.shared(&[network_programs::CASES]).cases(programs::on_mariadb::CASES)
        })
        .cases(permissions::CASES)
        .cases(innodb::CASES)
        .cases(innodb_groups::CASES)
        .cases(locks::CASES)
        .cases(mysql::CASES);
    suite.group("mariadb", Sql::start_mariadb).cases(mariadb::CASES).cases(connections::CASES);
    suite
        .group("mariadb", Sql::start_mariadb)
        .with_programs(|group| group.shared(&[event_loop::CASES]));
    suite.group("mariadb", || ()).cases(mariadb_settings::CASES);

    for (name, variable, dialect) in [
        ("mysql", "DUEQ_TEST_MYSQL", Dialect::MySql),
        ("sqlserver", "DUEQ_TEST_SQLSERVER", Dialect::SqlServer),
    ] {
        let given = env::var(variable).unwrap_or_default();
        let start = || {
            let given = given.clone();
            move || Sql::given(dialect, &given)
        };
        let unset = format!("all tests, since {variable} is not set to a connection string");
        let group = any_server(suite.group(name, start()).needs(!given.is_empty(), &unset));
        let not_local = "the network tests, since the server is not at 127.0.0.1 with a port";
        group
            .needs(sql::loopback_port(&given).is_some(), not_local)
            .shared(&[network::CASES, network_loops::CASES])
            .with_programs(|group| group.shared(&[network_programs::CASES]));
        suite
            .group(name, start())
            .needs(!given.is_empty(), &unset)
            .needs(sql::loopback_port(&given).is_some(), not_local)
            .with_programs(|group| group.shared(&[event_loop::CASES]));

        if dialect == Dialect::SqlServer {
            suite.group(name, start()).needs(!given.is_empty(), &unset).cases(tsql_races::CASES);
            let is_real = Session::open(&given)
                .is_ok_and(|server| !server.run("SELECT @@VERSION")[0].contains("Babelfish"));
            let not_real = "isolation levels, snapshots, triggers and permissions, which need SQL Server itself";
            suite
                .group(name, start())
                .needs(is_real, not_real)
                .cases(sql_server::CASES)
                .cases(permissions::CASES);
        } else {
            suite
                .group(name, start())
                .needs(!given.is_empty(), &unset)
                .cases(permissions::CASES)
                .cases(innodb::CASES)
                .cases(innodb_groups::CASES)
                .cases(locks::CASES)
                .cases(mysql::CASES);
        }
    }
}

fn any_server(group: Group<'_, Sql>) -> Group<'_, Sql> {
    let group = group
        .shared(conformance::QUEUES)
        .shared(conformance::NUMBERS)
        .shared(&[conformance::joined::CASES, conformance::joined_delivery::CASES]);
    let group = group
        .cases(classic::CASES)
        .cases(counter::CASES)
        .cases(delivery::CASES)
        .cases(joining::CASES)
        .cases(parts::CASES)
        .cases(procedures::CASES)
        .cases(repair::CASES)
        .cases(schema::CASES)
        .cases(transactions::CASES);
    group.with_programs(|group| {
        group
            .shared(&[crate::programs::CASES, crate::order_events::CASES, crate::shop::CASES])
            .cases(programs::CASES)
    })
}
